//! A private Postgres cluster in the data folder, for when there is no `DATABASE_URL`.
//!
//! It listens only on a socket in a folder that nobody else can enter. Two locks guard it: the layterm process that
//! runs it holds one, and the Postgres processes inherit the other. So after a crash of either, we know what is alive.

use std::fs::{self, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use rustix::process::{Pid, Signal, geteuid, kill_process};
use sqlx::postgres::PgConnectOptions;

const INSTALL: &str = "Postgres is not installed. Install it with `sudo apt-get install postgresql` (Debian, Ubuntu), \
    `sudo dnf install postgresql-server` (Fedora) or `brew install postgresql@17` (macOS), or set DATABASE_URL";
const USER: &str = "layterm";
const DATABASE: &str = "postgres";
const PORT: u16 = 5432;
const POLL: Duration = Duration::from_millis(20);
/// Recovery after a crash replays up to a gigabyte of log.
const PATIENCE: Duration = Duration::from_secs(300);

/// Stops the cluster when dropped, if this process started it.
pub struct PrivatePostgres {
    folder: PathBuf,
    socket_folder: PathBuf,
    supervisor: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl PrivatePostgres {
    /// Starts the cluster, creating it if need be. With `may_join`, one that another layterm runs is used instead.
    pub fn start(data_dir: &Path, may_join: bool) -> anyhow::Result<PrivatePostgres> {
        let folder = std::path::absolute(data_dir.join("postgres"))?;
        let created = fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        created.with_context(|| format!("cannot create {}; choose another --data-dir", folder.display()))?;
        let ownership = File::create(data_dir.join("lock")).context("cannot write in the data folder")?;
        if ownership.try_lock().is_err() {
            ensure!(may_join, "another layterm is using {}; stop it, or choose another --data-dir", data_dir.display());
            let socket_folder =
                wait_for("the running Postgres", || Ok(PidFile::read(&folder).filter(|file| file.is_ready)))?;
            return Ok(PrivatePostgres { folder, socket_folder: socket_folder.socket_folder, supervisor: None });
        }
        let cluster = Cluster::prepare(folder.clone())?;
        let socket_folder = cluster.sockets.path().to_owned();
        let child = cluster.launch()?;
        let (stop, stopped) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            cluster.supervise(child, &stopped);
            drop(ownership);
        });
        Ok(PrivatePostgres { folder, socket_folder, supervisor: Some((stop, thread)) })
    }

    /// The variables with which Postgres's own programs find it. Those of its version come first on the `PATH`, since
    /// an older `pg_dump` refuses a newer server.
    pub fn environment(&self) -> anyhow::Result<[(&str, std::ffi::OsString); 5]> {
        let programs = find_programs(major_version(&self.folder).as_deref()).ok();
        let server = programs.and_then(|folder| folder.join("postgres").canonicalize().ok());
        let own = server.as_deref().and_then(Path::parent).map(Path::to_owned);
        let path = std::env::var_os("PATH").unwrap_or_default();
        Ok([
            ("PATH", std::env::join_paths(own.into_iter().chain(std::env::split_paths(&path)))?),
            ("PGHOST", self.socket_folder.clone().into()),
            ("PGPORT", PORT.to_string().into()),
            ("PGUSER", USER.into()),
            ("PGDATABASE", DATABASE.into()),
        ])
    }

    pub fn connect_options(&self) -> PgConnectOptions {
        let options = PgConnectOptions::new_without_pgpass().ssl_mode(sqlx::postgres::PgSslMode::Disable);
        options.socket(&self.socket_folder).port(PORT).username(USER).database(DATABASE)
    }

    /// Keeps a pool pointed at a cluster that another process runs, since each start of it has a new socket.
    pub fn follow(&self, pool: sqlx::PgPool) {
        let folder = self.folder.clone();
        let follow = async move {
            loop {
                tokio::time::sleep(Duration::from_secs(1)).await;
                if let Some(running) = PidFile::read(&folder).filter(|file| file.is_ready) {
                    pool.set_connect_options((*pool.connect_options()).clone().socket(running.socket_folder));
                }
            }
        };
        if self.supervisor.is_none() {
            tokio::spawn(follow);
        }
    }
}

impl Drop for PrivatePostgres {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.supervisor.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}

/// The lines of `postmaster.pid` that we need.
struct PidFile {
    pid: Pid,
    socket_folder: PathBuf,
    is_ready: bool,
}

impl PidFile {
    fn read(folder: &Path) -> Option<PidFile> {
        let text = fs::read_to_string(folder.join("data/postmaster.pid")).ok()?;
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let pid = Pid::from_raw(lines.first()?.parse::<i32>().ok()?.max(0))?;
        Some(PidFile { pid, socket_folder: lines.get(4)?.into(), is_ready: lines.get(7) == Some(&"ready") })
    }
}

/// None until the cluster has been made.
fn major_version(folder: &Path) -> Option<String> {
    Some(fs::read_to_string(folder.join("data/PG_VERSION")).ok()?.trim().to_owned())
}

fn wait_for<T>(what: &str, mut poll: impl FnMut() -> anyhow::Result<Option<T>>) -> anyhow::Result<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(value) = poll()? {
            return Ok(value);
        }
        ensure!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(POLL);
    }
}

struct Cluster {
    folder: PathBuf,
    programs: PathBuf,
    /// Postgres refuses to run as root, so root runs it as this user and group.
    account: Option<(u32, u32)>,
    /// A socket's path may be only about 100 bytes long, which the data folder's might exceed.
    sockets: tempfile::TempDir,
}

impl Cluster {
    fn prepare(folder: PathBuf) -> anyhow::Result<Cluster> {
        let version = major_version(&folder);
        let programs = find_programs(version.as_deref())?;
        let account = geteuid().is_root().then(|| account_for(&folder)).transpose()?;
        let private = fs::Permissions::from_mode(0o700);
        let sockets = tempfile::Builder::new().prefix("layterm-").permissions(private).tempdir_in("/tmp")?;
        if let Some((user, group)) = account {
            chown(&folder, Some(user), Some(group))?;
            chown(sockets.path(), Some(user), Some(group))?;
        }
        let cluster = Cluster { folder, programs, account, sockets };
        if version.is_none() {
            cluster.initialise()?;
        }
        Ok(cluster)
    }

    /// Waits until no Postgres process of this cluster is left, and takes the lock that new ones will inherit.
    fn take_over(&self) -> anyhow::Result<File> {
        let lock = File::open(&self.folder)?;
        if lock.try_lock().is_err() {
            if let Some(orphan) = PidFile::read(&self.folder) {
                kill_process(orphan.pid, Signal::INT).ok();
            }
            wait_for("an earlier Postgres to stop", || Ok(lock.try_lock().ok()))?;
        }
        // Postgres would take an unreaped or reused process id in these for a running server.
        if let Some(stale) = PidFile::read(&self.folder) {
            for file in [format!(".s.PGSQL.{PORT}"), format!(".s.PGSQL.{PORT}.lock")] {
                fs::remove_file(stale.socket_folder.join(file)).ok();
            }
            if stale.socket_folder != self.sockets.path() {
                fs::remove_dir(stale.socket_folder).ok();
            }
        }
        fs::remove_file(self.folder.join("data/postmaster.pid")).ok();
        Ok(lock)
    }

    /// A Postgres program that works on a subfolder, and holds the lock as descriptor 9.
    fn command(&self, program: &str, subfolder: &str) -> anyhow::Result<Command> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"exec 9<&0 </dev/null; exec "$@""#, "sh"]).arg(self.programs.join(program));
        // Its own process group keeps Ctrl-C from stopping Postgres before the requests that use it.
        command.stdin(self.take_over()?).env_clear().current_dir("/").process_group(0);
        // On macOS, looking up a missing locale starts a thread, after which Postgres refuses to run.
        command.env("LC_ALL", "C");
        match self.account {
            // The descriptor lets that user in, with no need to open up the folders above, such as /root.
            Some((user, group)) => {
                command.uid(user).gid(group).arg("-D").arg(Path::new("/proc/self/fd/9").join(subfolder))
            }
            None => command.arg("-D").arg(self.folder.join(subfolder)),
        };
        Ok(command)
    }

    /// Builds the cluster under another name, so that it appears whole or not at all.
    fn initialise(&self) -> anyhow::Result<()> {
        let mut initdb = self.command("initdb", "new")?;
        fs::remove_dir_all(self.folder.join("new")).ok();
        let output = initdb.args(["--auth=trust", "--encoding=UTF8", "--locale=C", "--username", USER]).output()?;
        ensure!(output.status.success(), "initdb failed: {}", String::from_utf8_lossy(&output.stderr));
        fs::rename(self.folder.join("new"), self.folder.join("data"))?;
        Ok(File::open(&self.folder)?.sync_all()?)
    }

    fn launch(&self) -> anyhow::Result<Child> {
        let log = self.folder.with_extension("log");
        let mut postgres = self.command("postgres", "data")?;
        postgres.arg("-k").arg(self.sockets.path()).args(["-p", &PORT.to_string()]);
        // Terse errors leave out the rows and parameters, which are health data.
        for setting in ["listen_addresses=", "fsync=on", "log_error_verbosity=terse", "log_min_error_statement=panic"] {
            postgres.args(["-c", setting]);
        }
        let mut child = postgres.stdout(Stdio::null()).stderr(File::create(&log)?).spawn()?;
        drop(postgres);
        wait_for("Postgres to start", || {
            if child.try_wait()?.is_some() {
                bail!("Postgres did not start: {}", fs::read_to_string(&log)?);
            }
            Ok(PidFile::read(&self.folder).filter(|file| file.is_ready))
        })?;
        Ok(child)
    }

    /// Restarts Postgres whenever it dies, until the channel closes.
    fn supervise(&self, mut child: Child, stop: &mpsc::Receiver<()>) {
        while stop.recv_timeout(Duration::from_millis(500)) == Err(mpsc::RecvTimeoutError::Timeout) {
            if let Ok(Some(status)) = child.try_wait() {
                tracing::warn!(%status, "the private Postgres stopped; restarting it");
                match self.launch() {
                    Ok(restarted) => child = restarted,
                    Err(error) => tracing::error!(%error, "cannot restart the private Postgres"),
                }
            }
        }
        if let Ok(None) = child.try_wait() {
            kill_process(Pid::from_child(&child), Signal::INT).ok();
            child.wait().ok();
        }
    }
}

/// The owner of an existing cluster, else the `postgres` account, else `nobody`.
fn account_for(folder: &Path) -> anyhow::Result<(u32, u32)> {
    let owner = fs::metadata(folder)?;
    if owner.uid() != 0 {
        return Ok((owner.uid(), owner.gid()));
    }
    let id = |flag, name| {
        String::from_utf8(Command::new("id").args([flag, name]).output().ok()?.stdout).ok()?.trim().parse().ok()
    };
    let account = ["postgres", "nobody"].into_iter().find_map(|name| id("-u", name).zip(id("-g", name)));
    account.context(
        "Postgres cannot run as root, and there is no `postgres` or `nobody` user; run layterm as another user",
    )
}

/// The folder of `initdb` and `postgres`: of the cluster's major version, or of the newest for a new cluster.
fn find_programs(version: Option<&str>) -> anyhow::Result<PathBuf> {
    let folders: Vec<PathBuf> = match std::env::var_os("LAYTERM_POSTGRES_BIN") {
        Some(folder) => vec![folder.into()],
        None => {
            // Debian, the PGDG packages and Homebrew keep each version in a folder that is not on the PATH.
            let parents = ["/usr/lib/postgresql", "/usr", "/opt/homebrew/opt", "/usr/local/opt"];
            let versioned = parents.iter().filter_map(|parent| fs::read_dir(parent).ok()).flatten().flatten();
            let path = std::env::var_os("PATH").unwrap_or_default();
            versioned.map(|entry| entry.path().join("bin")).chain(std::env::split_paths(&path)).collect()
        }
    };
    let major = |folder: PathBuf| {
        let output = Command::new(folder.join("postgres")).arg("--version").output().ok()?;
        let text = String::from_utf8(output.stdout).ok()?;
        let number = text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?;
        Some((number.parse::<u32>().ok()?, folder))
    };
    let installed: Vec<_> =
        folders.into_iter().filter(|folder| folder.join("initdb").is_file()).filter_map(major).collect();
    ensure!(!installed.is_empty(), "{INSTALL}");
    let fitting = installed.into_iter().filter(|(major, _)| version.is_none_or(|wanted| wanted == major.to_string()));
    let (_, folder) = fitting.max_by_key(|(major, _)| *major).with_context(|| {
        let version = version.unwrap_or_default();
        format!("the data folder was made by Postgres {version}: install that version, or upgrade it as docs/operating.md says")
    })?;
    Ok(folder)
}

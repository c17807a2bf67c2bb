//! A running server, and a client for it.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const ADMIN_KEY: &str = "admin-key-of-the-tests";
pub const POSTS: &str = include_str!("../../assets/sample/posts.jsonl");
pub const VOCABULARY: &str = include_str!("../../assets/sample/vocabulary.tsv");

/// The binary, with nothing of the developer's own setup.
pub fn layterm() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_layterm"));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("LAYTERM_") && name != "LAYTERM_POSTGRES_BIN")
    {
        command.env_remove(name);
    }
    command.env_remove("DATABASE_URL").env_remove("RUST_LOG").env("LAYTERM_ENCODER", "none");
    // A developer's own models and token must not count.
    command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-caches"));
    for name in ["HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "HF_TOKEN_PATH"] {
        command.env_remove(name);
    }
    // No test may reach the real publishers.
    command.env("LAYTERM_MIRROR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-mirror"));
    command.env("LAYTERM_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

/// Polls until there is a value, for at most five minutes, which leaves time to download the encoder.
#[track_caller]
pub fn eventually<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(300);
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

/// One field of every item of a list.
pub fn column<'a>(items: &'a [Value], field: &str) -> Vec<&'a str> {
    items.iter().map(|item| text(&item[field])).collect()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// A child process that is stopped when dropped.
pub struct Process(pub Child);

impl Process {
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    pub fn stop(&mut self, signal: Signal) -> std::process::ExitStatus {
        if self.0.try_wait().unwrap().is_none() {
            self.signal(Signal::CONT);
            self.signal(signal);
        }
        self.0.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop(Signal::TERM);
    }
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub body: String,
}

impl Reply {
    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// Checks that this is a problem whose detail holds some words.
    #[track_caller]
    pub fn expect_problem(&self, status: u16, code: &str, words: &str) {
        let problem = self.expect(status);
        assert_eq!(
            (self.header("content-type"), text(&problem["code"])),
            ("application/problem+json", code),
            "{problem}"
        );
        assert!(text(&problem["detail"]).contains(words), "{problem}");
    }
}

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
}

impl Client {
    pub fn with(&self, name: &'static str, value: &str) -> Client {
        let others = self.headers.iter().filter(|(other, _)| *other != name).cloned();
        Client { url: self.url.clone(), headers: others.chain([(name, value.to_owned())]).collect() }
    }

    pub fn with_key(&self, key: &str) -> Client {
        self.with("authorization", &format!("Bearer {key}"))
    }

    pub fn anonymous(&self) -> Client {
        Client { url: self.url.clone(), headers: Vec::new() }
    }

    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        let (parts, mut body) = agent.run(request.body(body.as_ref()).unwrap()).unwrap().into_parts();
        let body = String::from_utf8_lossy(&body.with_config().limit(u64::MAX).read_to_vec().unwrap()).into_owned();
        Reply { status: parts.status.as_u16(), headers: parts.headers, body }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "")
    }

    /// A client with a new key.
    pub fn holder(&self, name: &str, role: &str) -> Client {
        self.with_key(text(&self.post("/v1/keys", json!({"name": name, "role": role})).expect(201)["key"]))
    }

    /// Every item of a list.
    #[track_caller]
    pub fn all(&self, path: &str) -> Vec<Value> {
        self.all_by(path, 200)
    }

    /// The same, in pages of a size. Each page but the last must be full.
    #[track_caller]
    pub fn all_by(&self, path: &str, limit: usize) -> Vec<Value> {
        let (mut items, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = self
                .get(&format!("{path}{}limit={limit}{cursor}", if path.contains('?') { '&' } else { '?' }))
                .expect(200);
            items.extend_from_slice(list(&page["items"]));
            let Some(next) = page["next_cursor"].as_str() else { return items };
            assert_eq!(list(&page["items"]).len(), limit, "{path}");
            cursor = format!("&cursor={next}");
        }
    }

    /// Uploads a file, and returns the id of what it made.
    #[track_caller]
    pub fn upload(&self, path: &str, content: impl AsRef<[u8]>) -> String {
        text(&self.send("POST", &format!("/v1/{path}"), content).expect(201)["id"]).to_owned()
    }

    /// Uploads the starter vocabulary as `starter` and the synthetic posts, and returns the request that mines them.
    pub fn upload_sample(&self) -> Value {
        self.upload("vocabularies?name=starter", VOCABULARY);
        json!({"corpora": [self.upload("corpora?name=posts", POSTS)], "vocabulary": "starter"})
    }

    /// Submits a job, and returns its path.
    #[track_caller]
    pub fn submit(&self, request: &Value) -> String {
        format!("/v1/jobs/{}", text(&self.post("/v1/jobs", request.clone()).expect(202)["id"]))
    }

    pub fn finished(&self, job: &str) -> Value {
        eventually(|| {
            Some(self.get(job).expect(200)).filter(|job| !matches!(text(&job["status"]), "queued" | "running"))
        })
    }

    /// Runs a job to its success, and returns its path.
    #[track_caller]
    pub fn mine(&self, request: &Value) -> String {
        let path = self.submit(request);
        let job = self.finished(&path);
        assert_eq!(job["status"], "succeeded", "{job}");
        path
    }
}

/// A request with more fields.
pub fn extended(request: &Value, more: Value) -> Value {
    let mut request = request.clone();
    request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    request
}

pub struct TestApp {
    pub server: Process,
    admin: Client,
    environment: Vec<(String, String)>,
    pub folder: TempDir,
}

impl std::ops::Deref for TestApp {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.admin
    }
}

impl TestApp {
    pub fn start() -> TestApp {
        TestApp::start_with(&[])
    }

    pub fn start_with(environment: &[(&str, &str)]) -> TestApp {
        let folder = TempDir::new().unwrap();
        let environment: Vec<_> =
            environment.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        let (server, admin) = Self::serve(folder.path(), &environment);
        TestApp { server, admin, environment, folder }
    }

    fn serve(folder: &Path, environment: &[(String, String)]) -> (Process, Client) {
        let log = std::fs::File::options().create(true).append(true).open(folder.join("log")).unwrap();
        let mut command = layterm();
        command.args(["serve", "--listen", "127.0.0.1:0"]).env("LAYTERM_DATA_DIR", folder.join("data"));
        command.env("LAYTERM_ADMIN_KEY", ADMIN_KEY).envs(environment.iter().cloned());
        let mut server = Process(command.stdout(Stdio::piped()).stderr(log).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("Listening on ");
        let url = url.unwrap_or_else(|| panic!("no server: {}", std::fs::read_to_string(folder.join("log")).unwrap()));
        (server, Client { url: url.to_owned(), headers: Vec::new() }.with_key(ADMIN_KEY))
    }

    /// Stops the server with a signal, and starts it again with more settings.
    pub fn restart(&mut self, signal: Signal, environment: &[(&str, &str)]) {
        self.server.stop(signal);
        self.environment.extend(environment.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
        (self.server, self.admin) = Self::serve(self.folder.path(), &self.environment);
    }

    pub fn data_dir(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Another command on the same data folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = layterm();
        command.args(arguments).env("LAYTERM_DATA_DIR", self.data_dir());
        command
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// The lines of Postgres's `postmaster.pid`: the first is its process id, and the fifth its socket's folder.
    pub fn postmaster(&self) -> Vec<String> {
        let file = std::fs::read_to_string(self.data_dir().join("postgres/data/postmaster.pid")).unwrap();
        file.lines().map(str::to_owned).collect()
    }

    pub fn database_url(&self) -> String {
        format!("postgres://layterm@localhost/postgres?host={}", self.postmaster()[4])
    }

    /// Runs statements, and returns the rows that they give.
    pub fn try_execute(&self, statements: &str) -> sqlx::Result<Vec<sqlx::postgres::PgRow>> {
        let run = async {
            let mut connection = <sqlx::PgConnection as sqlx::Connection>::connect(&self.database_url()).await?;
            sqlx::raw_sql(sqlx::AssertSqlSafe(statements)).fetch_all(&mut connection).await
        };
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(run)
    }

    pub fn execute(&self, statements: &str) {
        self.try_execute(statements).unwrap();
    }

    /// The first value that a query gives, as text.
    pub fn sql(&self, query: &str) -> String {
        let rows = self.try_execute(&format!("WITH answer (value) AS ({query}) SELECT value::text FROM answer"));
        sqlx::Row::get(&rows.unwrap()[0], 0)
    }

    /// How many rows some tables hold together.
    pub fn rows(&self, tables: &[&str]) -> u64 {
        tables.iter().map(|table| self.sql(&format!("SELECT count(*) FROM {table}")).parse::<u64>().unwrap()).sum()
    }
}

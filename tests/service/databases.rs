//! Postgres as people run it. Either layterm works there, or its start names what is missing.

use std::process::Command;

use crate::app::{Process, TestApp, eventually, layterm};

/// A cluster for other servers to use.
fn cluster() -> TestApp {
    TestApp::start_with(&[("LAYTERM_WORKERS", "0")])
}

fn url(cluster: &TestApp, role: &str, database: &str) -> String {
    format!("postgres://{role}@localhost/{database}?host={}", cluster.postmaster()[4])
}

#[track_caller]
fn refusal(url: &str) -> String {
    let output = layterm().args(["key", "list"]).env("DATABASE_URL", url).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

fn mines_and_publishes(url: &str) {
    let app = TestApp::start_with(&[("DATABASE_URL", url)]);
    app.mine(&app.upload_sample());
    let decision = serde_json::json!({"items": [{"term": "doesn’t sleep", "verdict": "accept"}]});
    app.post("/v1/vocabularies/starter/decisions", decision).expect(201);
    app.send("POST", "/v1/vocabularies/starter/versions", "").expect(201);
}

#[test]
fn an_unfit_database_is_refused_by_name() {
    let cluster = cluster();
    cluster.execute("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'");
    assert!(refusal(&url(&cluster, "layterm", "latin")).contains("encoding is LATIN1"));
    cluster.execute("CREATE DATABASE replica");
    cluster.execute("ALTER DATABASE replica SET default_transaction_read_only = on");
    assert!(refusal(&url(&cluster, "layterm", "replica")).contains("read-only"));
    cluster.execute("CREATE DATABASE bytes TEMPLATE template0 ENCODING 'SQL_ASCII'");
    mines_and_publishes(&url(&cluster, "layterm", "bytes"));
}

#[test]
fn a_limited_role_works_once_it_has_what_the_start_asks_for() {
    let cluster = cluster();
    cluster.execute("CREATE DATABASE shared");
    let as_superuser = |statement: &str| {
        let mut psql = cluster.command(&["postgres", "psql", "--dbname=shared", "--command", statement]);
        assert!(psql.output().unwrap().status.success(), "{statement}");
    };
    as_superuser("CREATE ROLE first LOGIN; CREATE ROLE second LOGIN; REVOKE ALL ON SCHEMA public FROM PUBLIC");
    as_superuser("REVOKE TEMPORARY ON DATABASE shared FROM PUBLIC; CREATE TABLE someone_elses (id integer)");
    let (first, second) = (url(&cluster, "first", "shared"), url(&cluster, "second", "shared"));

    let advice = refusal(&first);
    as_superuser(advice.split('`').nth(1).unwrap_or_else(|| panic!("{advice}")));
    assert!(layterm().args(["key", "list"]).env("DATABASE_URL", &first).output().unwrap().status.success());

    as_superuser("GRANT USAGE ON SCHEMA public TO second");
    let advice = refusal(&second);
    assert!(!advice.contains("someone_elses"), "{advice}");
    as_superuser(advice.split_once('\n').unwrap().1);
    mines_and_publishes(&second);
}

#[test]
fn pgbouncer_works_in_session_mode_and_is_refused_in_transaction_mode() {
    let cluster = cluster();
    let (folder, sockets) = (tempfile::tempdir().unwrap(), &cluster.postmaster()[4]);
    let target = format!("host={sockets} dbname=postgres user=layterm");
    let settings = format!(
        "[databases]\nsessions = {target}\ntransactions = {target} pool_mode=transaction\n\
         [pgbouncer]\nauth_type = any\nlisten_port = 6432\nunix_socket_dir = {sockets}\n"
    );
    std::fs::write(folder.path().join("pgbouncer.ini"), settings).unwrap();
    let program = ["/usr/sbin/pgbouncer"].into_iter().find(|path| std::fs::exists(path).unwrap());
    let mut pgbouncer = Command::new(program.unwrap_or("pgbouncer"));
    if rustix::process::geteuid().is_root() {
        // Like Postgres, it refuses to run as root.
        let owner = std::fs::metadata(sockets).unwrap();
        use std::os::unix::{fs::MetadataExt, process::CommandExt};
        std::os::unix::fs::chown(folder.path(), Some(owner.uid()), None).unwrap();
        pgbouncer.uid(owner.uid()).gid(owner.gid());
    }
    let started = pgbouncer.arg("--quiet").arg(folder.path().join("pgbouncer.ini")).spawn();
    let _pgbouncer = Process(started.expect("`scripts/install.sh pgbouncer` installs it"));
    eventually(|| std::fs::exists(format!("{sockets}/.s.PGSQL.6432")).unwrap().then_some(()));

    let through = |database| url(&cluster, "layterm", database) + "&port=6432";
    assert!(refusal(&through("transactions")).contains("pool_mode = session"));
    mines_and_publishes(&through("sessions"));
}

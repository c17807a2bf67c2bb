//! What is promised when things break. `LAYTERM_FAULT` holds a debug build's worker at a stage, or makes it panic there.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use rand::prelude::*;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::app::{ADMIN_KEY, Process, TestApp, eventually, extended, text};

const STAGES: [&str; 7] = ["analysing", "counting", "gathering", "clustering", "ranking", "mapping", "storing"];
const RESULTS: [&str; 4] = ["suggestions", "rankings", "clusters", "seeds"];

fn without_workers() -> (TestApp, Value) {
    let app = TestApp::start_with(&[("LAYTERM_WORKERS", "0")]);
    let request = extended(&app.upload_sample(), json!({"methods": ["simiterm"]}));
    (app, request)
}

fn worker(app: &TestApp, fault: &str) -> Process {
    Process(
        app.command(&["worker", "--connections", "6"])
            .env("LAYTERM_FAULT", fault)
            .env("RUST_LOG", "off")
            .spawn()
            .unwrap(),
    )
}

/// A new job, and a new worker that has reached a stage of it and stays there.
fn held_at(app: &TestApp, request: &Value, stage: &str) -> (String, Process) {
    let (job, worker) = (app.submit(request), worker(app, &format!("hold:{stage}")));
    eventually(|| (app.get(&job).expect(200)["stage"] == stage).then_some(()));
    (job, worker)
}

/// Checks that the jobs have the result of an undisturbed run, and that nothing else is stored.
#[track_caller]
fn expect_one_result_each(app: &TestApp, request: &Value, jobs: &[String]) {
    assert!(jobs.iter().all(|job| app.finished(job)["status"] == "succeeded"));
    let (before, reference) = (app.rows(&RESULTS), app.mine(request));
    assert_eq!(before, jobs.len() as u64 * (app.rows(&RESULTS) - before));
    let expected = app.all(&format!("{reference}/suggestions"));
    assert!(jobs.iter().all(|job| app.all(&format!("{job}/suggestions")) == expected));
}

#[test]
fn a_job_survives_a_crash_at_any_stage() {
    let (app, request) = without_workers();
    let (jobs, mut workers): (Vec<_>, Vec<_>) = STAGES.iter().map(|stage| held_at(&app, &request, stage)).unzip();
    workers.iter_mut().for_each(|worker| assert!(!worker.stop(Signal::KILL).success()));
    let _healthy = worker(&app, "");
    expect_one_result_each(&app, &request, &jobs);
}

#[test]
fn a_worker_that_stops_gracefully_hands_its_job_back_however_often() {
    let (app, request) = without_workers();
    let job = app.submit(&request);
    for _ in 0..10 {
        let mut stopping = worker(&app, "hold:analysing");
        eventually(|| (app.get(&job).expect(200)["stage"] == "analysing").then_some(()));
        assert!(stopping.stop(Signal::TERM).success());
        assert_eq!(app.get(&job).expect(200)["status"], "queued");
    }
    assert_eq!(app.sql("SELECT interruptions FROM jobs"), "0");
    let _healthy = worker(&app, "");
    expect_one_result_each(&app, &request, &[job]);
}

#[test]
fn a_worker_that_lost_its_job_cannot_commit() {
    let (app, request) = without_workers();
    // The lock lets the worker get as far as copying its rows in, which is past its last look at the job.
    let lock = "SELECT 1 FROM pg_advisory_lock(1), pg_sleep(600)";
    app.execute("CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END';
        CREATE TRIGGER wait AFTER INSERT ON clusters EXECUTE FUNCTION wait()");
    std::thread::scope(|scope| {
        scope.spawn(|| app.try_execute(lock).unwrap_err());
        let holders = |granted| {
            app.sql(&format!(
                "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 1 AND granted = {granted}"
            ))
        };
        eventually(|| (holders(true) == "1").then_some(()));
        let (job, mut paused) = (app.submit(&request), worker(&app, ""));
        eventually(|| (holders(false) == "1").then_some(()));
        paused.signal(Signal::STOP);
        app.execute("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
        let _other = worker(&app, "");
        let finished = app.finished(&job);
        paused.signal(Signal::CONT);
        eventually(|| (app.sql("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == "0").then_some(()));
        assert!(paused.stop(Signal::TERM).success());
        assert_eq!(app.get(&job).expect(200), finished);
        expect_one_result_each(&app, &request, &[job]);
    });
}

#[test]
fn a_worker_that_lost_its_job_leaves_it_in_the_queue() {
    let (app, request) = without_workers();
    let (job, mut paused) = held_at(&app, &request, "ranking");
    paused.signal(Signal::STOP);
    let mut second = worker(&app, "hold:mapping");
    eventually(|| (app.get(&job).expect(200)["stage"] == "mapping").then_some(()));
    paused.signal(Signal::CONT);
    // The first worker has given the job up by the time that it has run another.
    app.delete(&app.mine(&request)).expect(204);
    assert!(paused.stop(Signal::TERM).success() && second.stop(Signal::TERM).success());
    let _third = worker(&app, "");
    expect_one_result_each(&app, &request, &[job]);
}

#[test]
fn a_worker_follows_the_private_postgres_through_a_restart() {
    let (mut app, request) = without_workers();
    let _worker = worker(&app, "");
    app.mine(&request);
    app.restart(Signal::TERM, &[]);
    app.mine(&request);
}

#[test]
fn a_bad_job_stops_with_its_reason_and_the_next_one_runs() {
    let app = TestApp::start_with(&[("LAYTERM_FAULT", "panic:ranking"), ("LAYTERM_MEMORY_BUDGET_MIB", "8")]);
    let request = app.upload_sample();
    let error = |request: &Value| text(&app.finished(&app.submit(request))["error"]).to_owned();
    assert!(error(&request).contains("panicked"));
    assert!(error(&extended(&request, json!({"parameters": {"min_frequency": 1}}))).contains("memory budget of 8 MiB"));
    // A job that has outlived four workers, and whose fifth has just died.
    app.execute("ALTER TABLE jobs ALTER interruptions SET DEFAULT 4, ALTER status SET DEFAULT 'running'");
    assert!(error(&request).contains("died during each of 5 attempts"));
    app.execute("ALTER TABLE jobs ALTER interruptions SET DEFAULT 0, ALTER status SET DEFAULT 'queued'");
    assert_eq!(app.rows(&RESULTS), 0);
    app.mine(&request);
}

#[test]
fn a_cancelled_job_shows_nothing_and_frees_its_worker_at_any_stage() {
    let (app, request) = without_workers();
    for stage in STAGES {
        let (job, _worker) = held_at(&app, &request, stage);
        app.delete(&format!("/v1/corpora/{}", text(&request["corpora"][0]))).expect_problem(409, "in_use", "cancel");
        app.delete("/v1/vocabularies/starter").expect_problem(409, "in_use", "cancel");
        assert_eq!(app.send("POST", &format!("{job}/cancel"), "").expect(200)["status"], "cancelled");
        app.delete(&app.mine(&request)).expect(204);
        app.get(&format!("{job}/suggestions")).expect_problem(409, "job_not_finished", "cancelled");
        assert_eq!(app.rows(&RESULTS), 0);
    }
}

#[test]
fn a_hundred_jobs_survive_random_kills() {
    let (app, request) = without_workers();
    let request = extended(&request, json!({"parameters": {"min_frequency": 7}}));
    let mut random = StdRng::seed_from_u64(1);
    // The first victim is sure to die in the middle of a job, whatever the machine's speed.
    let (first, held) = held_at(&app, &request, STAGES.choose(&mut random).unwrap());
    let jobs: Vec<String> = [first].into_iter().chain((1..100).map(|_| app.submit(&request))).collect();
    let mut workers = [held, worker(&app, "")];
    for (done, victim) in (5..90).step_by(8).zip([0, 1].into_iter().cycle()) {
        eventually(|| {
            (app.sql(&format!("SELECT count(*) >= {done} FROM jobs WHERE status = 'succeeded'")) == "true")
                .then_some(())
        });
        std::thread::sleep(std::time::Duration::from_millis(random.gen_range(0..100)));
        let victim = &mut workers[victim];
        victim.stop(Signal::KILL);
        *victim = worker(&app, "");
    }
    expect_one_result_each(&app, &request, &jobs);
    assert_ne!(app.sql("SELECT sum(interruptions) FROM jobs"), "0");
}

/// Passes TCP connections on to a Postgres socket, unless it is cut.
struct Proxy {
    port: u16,
    /// None while it is cut.
    connections: Arc<Mutex<Option<Vec<TcpStream>>>>,
}

impl Proxy {
    fn to(socket: String) -> Proxy {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy =
            Proxy { port: listener.local_addr().unwrap().port(), connections: Arc::new(Mutex::new(Some(Vec::new()))) };
        let connections = proxy.connections.clone();
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut connections = connections.lock().unwrap();
                let (Some(open), Ok(server)) = (connections.as_mut(), UnixStream::connect(&socket)) else { continue };
                open.push(client.try_clone().unwrap());
                client.set_nodelay(true).unwrap();
                let (to_client, to_server) = (client.try_clone().unwrap(), server.try_clone().unwrap());
                std::thread::spawn(move || (relay(&client, &to_server), to_server.shutdown(Shutdown::Both)));
                std::thread::spawn(move || (relay(&server, &to_client), to_client.shutdown(Shutdown::Both)));
            }
        });
        proxy
    }

    fn set_open(&self, is_open: bool) {
        let open = std::mem::replace(&mut *self.connections.lock().unwrap(), is_open.then(Vec::new));
        open.into_iter().flatten().for_each(|client| drop(client.shutdown(Shutdown::Both)));
    }
}

fn relay(mut from: impl Read, mut to: impl Write) -> std::io::Result<()> {
    let mut buffer = [0; 1 << 16];
    while let count @ 1.. = from.read(&mut buffer)? {
        to.write_all(&buffer[..count])?;
    }
    Ok(())
}

#[test]
fn a_database_outage_gives_503_and_then_passes() {
    let (database, request) = without_workers();
    let proxy = Proxy::to(format!("{}/.s.PGSQL.5432", database.postmaster()[4]));
    let url = format!("postgres://layterm@127.0.0.1:{}/postgres?sslmode=disable", proxy.port);
    let app = TestApp::start_with(&[("DATABASE_URL", &url)]);
    let job = app.submit(&request);
    proxy.set_open(false);
    for path in ["/readyz", &job] {
        let reply = app.get(path);
        reply.expect_problem(503, "database_unavailable", "try again");
        assert_eq!(reply.header("retry-after"), "5");
    }
    app.get("/healthz").expect(200);
    proxy.set_open(true);
    eventually(|| (app.get("/readyz").status == 200).then_some(()));
    assert_eq!(app.finished(&job)["status"], "succeeded");
    app.mine(&request);
}

#[test]
fn a_long_outage_is_no_workers_death() {
    let (database, request) = without_workers();
    let proxy = Proxy::to(format!("{}/.s.PGSQL.5432", database.postmaster()[4]));
    let url = format!("postgres://layterm@127.0.0.1:{}/postgres?sslmode=disable", proxy.port);
    let app =
        TestApp::start_with(&[("DATABASE_URL", &url), ("LAYTERM_WORKERS", "2"), ("LAYTERM_FAULT", "hold:ranking")]);
    let job = app.submit(&request);
    eventually(|| (app.get(&job).expect(200)["stage"] == "ranking").then_some(()));
    let attempt = || database.sql("SELECT (status, attempt, interruptions) FROM jobs");
    let before = attempt();
    proxy.set_open(false);
    // The database is out for every process.
    database.server.signal(Signal::STOP);
    std::thread::sleep(std::time::Duration::from_secs(14));
    proxy.set_open(true);
    database.server.signal(Signal::CONT);
    let heartbeats = || database.sql("SELECT heartbeats FROM jobs").parse::<u64>().unwrap();
    let resumed = heartbeats();
    eventually(|| (heartbeats() > resumed + 12).then_some(()));
    assert_eq!(attempt(), before);
}

/// Sends the head of an upload, and the start of its body.
pub fn begin_upload(app: &TestApp, length: u64) -> TcpStream {
    let mut stream = TcpStream::connect(app.url.trim_start_matches("http://")).unwrap();
    let head = format!(
        "POST /v1/corpora HTTP/1.1\r\nHost: test\r\nConnection: close\r\nAuthorization: Bearer {ADMIN_KEY}\r\nContent-Length: {length}\r\n\r\n"
    );
    stream.write_all((head + "My knee aches.\n").as_bytes()).unwrap();
    stream
}

pub fn status_of(mut stream: TcpStream) -> String {
    let mut line = [0; 12];
    stream.read_exact(&mut line).unwrap();
    String::from_utf8_lossy(&line[9..]).into_owned()
}

#[test]
fn a_broken_upload_stores_nothing_and_holds_no_connection() {
    let mut app = TestApp::start_with(&[("LAYTERM_CONNECTIONS", "6")]);
    let slow: Vec<TcpStream> = (0..30).map(|_| begin_upload(&app, 1000)).collect();
    app.delete(&format!("/v1/corpora/{}", app.upload("corpora", "This one gets through."))).expect(204);
    for stream in slow {
        stream.shutdown(Shutdown::Write).unwrap();
        assert_eq!(status_of(stream), "400");
    }
    app.restart(Signal::TERM, &[("LAYTERM_STALL_SECONDS", "1")]);
    assert_eq!(status_of(begin_upload(&app, 1000)), "408");
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Pid, Resource, Rlimit, prlimit};
        // To the server, a limit on the size of its files is a full disk.
        prlimit(Some(Pid::from_child(&app.server.0)), Resource::Fsize, Rlimit { current: Some(50_000), maximum: None })
            .unwrap();
        app.send("POST", "/v1/corpora", crate::app::POSTS).expect_problem(507, "disk_full", "nothing was stored");
    }
    assert_eq!(app.rows(&["corpora", "documents"]), 0);
    app.upload("corpora", "The server carries on.");
}

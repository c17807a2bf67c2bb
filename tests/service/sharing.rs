//! No client can hurt another. `bench/fairness.py` measures by how much; these check the bounds.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::app::{Client, TestApp, VOCABULARY, eventually, list, text};

fn connect(client: &Client) -> TcpStream {
    TcpStream::connect(client.url.trim_start_matches("http://")).unwrap()
}

/// Sends a request's head and all but the last `withheld` bytes of its body, and reads nothing.
fn begin(client: &Client, path: &str, body: &Value, withheld: usize) -> TcpStream {
    let (mut stream, body) = (connect(client), body.to_string());
    let headers: String = client.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("POST {path} HTTP/1.1\r\nHost: test\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
    stream.write_all((head + &body[..body.len() - withheld]).as_bytes()).unwrap();
    stream
}

/// The bytes that come before the server closes the connection.
fn rest_of(mut stream: TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).ok();
    bytes
}

const ANNOTATE: &str = "/v1/vocabularies/wordy/annotate";

/// A server on which each `sore` of a text makes about 10 kB of an answer, and two app keys.
fn wordy(environment: &[(&str, &str)]) -> (TestApp, Client, Client) {
    let app = TestApp::start_with(&[environment, &[("LAYTERM_APP_RATE_LIMIT", "0")]].concat());
    let rows: String = (1..=50).map(|number| format!("sore,C{number:07},{}\n", "long name ".repeat(8))).collect();
    app.upload("vocabularies?name=wordy", format!("term,cui,name\n{rows}"));
    let (heavy, light) = (app.holder("heavy", "app"), app.holder("light", "app"));
    (app, heavy, light)
}

fn sores(count: usize) -> Value {
    json!({"text": "sore ".repeat(count), "everything": true})
}

#[test]
fn an_answer_has_a_limit_and_is_compressed() {
    let (_app, client, _) = wordy(&[("LAYTERM_MAX_ANSWER_BYTES", "1000000")]);
    let plain = client.post(ANNOTATE, sores(50));
    assert_eq!(list(&plain.expect(200)["matches"]).len(), 50);
    assert_eq!(plain.header("content-length"), plain.body.len().to_string());
    for too_many in [500, 6000] {
        client.post(ANNOTATE, sores(too_many)).expect_problem(413, "too_large", "max_answer_bytes");
    }

    let request = ureq::post(format!("{}{ANNOTATE}", client.url)).config().proxy(None).build();
    let request = request.header("authorization", &client.headers[0].1).header("accept-encoding", "gzip");
    let packed = request.send(sores(50).to_string()).unwrap().body_mut().read_to_vec().unwrap();
    assert_eq!(std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap(), plain.body);
    assert!(packed.len() < plain.body.len() / 8);
}

#[test]
fn unread_answers_count_against_their_key_alone_until_it_leaves() {
    let (_app, heavy, light) = wordy(&[]);
    let mut unread = Vec::new();
    let refusal = eventually(|| {
        let mut stream = begin(&heavy, ANNOTATE, &sores(2000), 0);
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        unread.push(stream);
        assert!(unread.len() < 10, "a key holds 64 MiB, and each answer has about 20 MB");
        (!status.ends_with(b"200")).then_some(status)
    });
    assert!(refusal.ends_with(b"429"));
    heavy.post(ANNOTATE, sores(1)).expect(200);
    light.post(ANNOTATE, sores(2000)).expect(200);
    drop(unread);
    eventually(|| (heavy.post(ANNOTATE, sores(2000)).status == 200).then_some(()));
}

#[test]
fn a_key_has_only_so_many_requests_under_way_and_so_many_bytes_of_them() {
    let (_app, heavy, light) = wordy(&[]);
    let padded = json!({"text": "sore", "padding": " ".repeat(8_000_000)});
    for (count, body, words) in [(256, sores(1), "256 requests"), (8, padded.clone(), "large requests")] {
        let mut unfinished = Vec::new();
        let refusal = eventually(|| {
            // One that came in beside the probe may have been refused in its place.
            unfinished
                .extend((unfinished.len()..count.max(unfinished.len() + 1)).map(|_| begin(&heavy, ANNOTATE, &body, 1)));
            Some(heavy.post(ANNOTATE, body.clone())).filter(|reply| reply.status == 429)
        });
        refusal.expect_problem(429, "rate_limited", words);
        light.post(ANNOTATE, padded.clone()).expect_problem(422, "invalid_request", "padding");
        drop(unfinished);
        eventually(|| (heavy.post(ANNOTATE, padded.clone()).status == 422).then_some(()));
    }
}

#[test]
fn idle_and_stalled_connections_are_closed() {
    let (_app, heavy, _) = wordy(&[("LAYTERM_STALL_SECONDS", "1")]);
    let mut unread = begin(&heavy, ANNOTATE, &sores(3000), 0);
    unread.read_exact(&mut [0]).unwrap();
    for sent in ["", "GET /heal", "GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n"] {
        let mut stream = connect(&heavy);
        stream.write_all(sent.as_bytes()).unwrap();
        assert_eq!(rest_of(stream).starts_with(b"HTTP/1.1 200"), sent.ends_with('\n'));
    }
    assert!(!rest_of(unread).ends_with(b"]}"), "the answer was cut off");
}

#[test]
fn idle_connections_give_way_to_new_ones_and_to_busy_ones() {
    let (app, client, _) = wordy(&[("LAYTERM_MAX_HTTP_CONNECTIONS", "20"), ("LAYTERM_STALL_SECONDS", "3600")]);
    let mut busy = begin(&client.with("expect", "100-continue").with("connection", "close"), ANNOTATE, &sores(1), 1);
    // Once it is told to continue, its handler is at work.
    busy.peek(&mut [0]).ok();
    let mut kept_alive = connect(&client);
    kept_alive.write_all(b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
    kept_alive.peek(&mut [0]).unwrap();
    let mut idle: Vec<TcpStream> = (0..100).map(|_| connect(&client)).collect();
    client.anonymous().get("/healthz").expect(200);
    assert_eq!(rest_of(idle.remove(0)), b"");
    kept_alive.write_all(b"GET /nowhere HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n").unwrap();
    assert!(String::from_utf8_lossy(&rest_of(kept_alive)).contains("HTTP/1.1 404"));
    busy.write_all(b"}").unwrap();
    assert!(String::from_utf8_lossy(&rest_of(busy)).contains("HTTP/1.1 200"));
    assert_eq!(app.log().matches("too many connections").count(), 1);
}

#[test]
fn a_map_call_stops_when_its_client_leaves() {
    let (app, heavy, light) = wordy(&[("LAYTERM_FAULT", "hold:mapping")]);
    let (path, phrases) = ("/v1/vocabularies/wordy/map", json!({"phrases": vec!["sore"; 1000]}));
    // The first of them holds all of the key's threads for as long as its client stays, and 31 more may wait.
    let waiting: Vec<TcpStream> = (0..33).map(|_| begin(&heavy, path, &phrases, 0)).collect();
    let is_refused = |stream: &TcpStream| {
        let mut status = [0; 12];
        stream.set_nonblocking(true).and_then(|()| stream.peek(&mut status)).is_ok() && status.ends_with(b"429")
    };
    eventually(|| (waiting.iter().any(is_refused) && app.log().contains("version loaded")).then_some(()));
    light.post(ANNOTATE, sores(2000)).expect(200);
    drop(waiting);
    eventually(|| (heavy.post(path, phrases.clone()).status == 200).then_some(()));
}

fn publish(app: &TestApp, term: &str) -> String {
    app.post("/v1/vocabularies/v/decisions", json!({"items": [{"term": term, "verdict": "accept"}]})).expect(201);
    text(&app.send("POST", "/v1/vocabularies/v/versions", "").expect(201)["id"]).to_owned()
}

fn version_served(client: &Client, vocabulary: &str) -> Value {
    client.get(&format!("/v1/vocabularies/{vocabulary}/lookup?q=asthma")).expect(200)["vocabulary"]["version"].take()
}

#[test]
fn old_versions_push_out_neither_the_latest_nor_another_keys() {
    let app = TestApp::start_with(&[("LAYTERM_LOADED_VERSIONS", "2")]);
    let pinned = app.upload("vocabularies?name=v", VOCABULARY);
    let newer = ["one", "two", "three", "four"].map(|word| publish(&app, &format!("term {word}")));
    let (heavy, light) = (app.holder("heavy", "app"), app.holder("light", "app"));
    let loads_of =
        |id: &str| app.log().lines().filter(|line| line.contains("version loaded") && line.contains(id)).count();
    assert_eq!((version_served(&light, "v"), version_served(&light, &pinned)), (json!(5), json!(1)));
    let before = (loads_of(&newer[3]), loads_of(&pinned), loads_of(&newer[0]));
    for old in [&newer[..3], &newer[..3]].concat() {
        version_served(&heavy, &old);
    }
    assert_eq!((version_served(&light, "v"), version_served(&light, &pinned)), (json!(5), json!(1)));
    assert_eq!((loads_of(&newer[3]), loads_of(&pinned), loads_of(&newer[0])), (before.0, before.1, before.2 + 2));
}

#[test]
fn a_version_that_only_reviews_used_goes_when_the_next_is_loaded() {
    let app = TestApp::start();
    let first = app.upload("vocabularies?name=v", VOCABULARY);
    publish(&app, "term one");
    publish(&app, "term two");
    let loads = || app.log().lines().filter(|line| line.contains("version loaded") && line.contains(&first)).count();
    let before = loads();
    assert_eq!((version_served(&app.holder("app", "app"), &first), loads()), (json!(1), before + 1));
}

#[test]
fn a_new_version_is_loaded_before_it_is_switched_in() {
    let app = TestApp::start();
    let other = TestApp::start_with(&[("DATABASE_URL", &app.database_url())]);
    app.upload("vocabularies?name=v", VOCABULARY);
    let client = app.holder("app", "app");
    let elsewhere = Client { url: other.url.clone(), ..client.clone() };
    assert_eq!((version_served(&client, "v"), version_served(&elsewhere, "v")), (json!(1), json!(1)));

    other.server.signal(rustix::process::Signal::STOP);
    let second = publish(&app, "brain fog");
    assert_eq!(version_served(&client, "v"), 2);
    std::thread::scope(|scope| {
        // The lock holds the other server's load up.
        scope.spawn(|| app.try_execute("BEGIN; LOCK concept_facts; SELECT pg_sleep(600)").unwrap_err());
        let has =
            |event| app.sql(&format!("SELECT count(*) FROM pg_stat_activity WHERE wait_event = '{event}'")) != "0";
        eventually(|| has("PgSleep").then_some(()));
        other.server.signal(rustix::process::Signal::CONT);
        eventually(|| has("relation").then_some(()));
        let meanwhile = version_served(&elsewhere, "v");
        app.execute("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
        assert_eq!(meanwhile, 1);
    });
    eventually(|| (version_served(&elsewhere, "v") == 2).then_some(()));

    app.delete(&format!("/v1/vocabularies/{second}")).expect(204);
    assert_eq!(version_served(&client, "v"), 1);
    eventually(|| (version_served(&elsewhere, "v") == 1).then_some(()));
}

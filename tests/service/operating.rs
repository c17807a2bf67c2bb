//! Limits, privacy, metrics, logs and backups.

use std::io::Write;

use serde_json::{Value, json};

use crate::app::{POSTS, TestApp, VOCABULARY, column, list, text};
use crate::cli::output;
use crate::faults::{begin_upload, status_of};

#[test]
fn health_text_reaches_no_log_metric_export_or_reader() {
    const MARKER: &str = "zqxmarker";
    let app = TestApp::start_with(&[("LAYTERM_LOG_FORMAT", "json"), ("RUST_LOG", "debug")]);
    app.upload("vocabularies?name=v", VOCABULARY);
    // One author writes it often, always beside a term that is suggested.
    let planted = (0..200).map(|day| {
        json!({"author": MARKER, "text": format!("day {day} of brain fog and {MARKER} again")}).to_string() + "\n"
    });
    let corpus = app.upload("corpora", planted.collect::<String>() + POSTS + &format!("broken {MARKER}\n"));
    let job = app.mine(&json!({"corpora": [corpus], "vocabulary": "v"}));
    let detail =
        format!("{job}/suggestions/{}", text(&app.all(&format!("{job}/suggestions?q=brain+fog&words=2"))[0]["id"]));
    assert!(app.get(&detail).body.contains(MARKER), "a curator sees it");

    let reader = app.holder("reader", "reader");
    for path in ["lookup?q=", "complete?q=", "concepts/", "lookup?", "nowhere/"] {
        reader.get(&format!("/v1/vocabularies/v/{path}{MARKER}"));
    }
    for (route, body) in [
        ("annotate", json!({"text": MARKER})),
        ("map", json!({"phrases": [MARKER]})),
        ("map", json!({"phrases": MARKER})),
    ] {
        reader.post(&format!("/v1/vocabularies/v/{route}"), body);
    }
    reader.get(&format!("{job}/suggestions?q={MARKER}")).expect(200);
    let lists =
        ["suggestions", "clusters", "seeds"].map(|part| json!(reader.all(&format!("{job}/{part}"))).to_string());
    let reads = [
        &detail,
        &format!("{job}/export"),
        "/v1/corpora",
        "/v1/jobs",
        "/metrics",
        "/v1/vocabularies/v/export?format=csv",
    ]
    .map(|path| {
        let reply = reader.get(path);
        assert_eq!(reply.status, 200, "{path}");
        reply.body
    });
    let logs = [app.log(), std::fs::read_to_string(app.data_dir().join("postgres.log")).unwrap()];
    assert_eq!(lists.iter().chain(&reads).chain(&logs).position(|seen| seen.contains(MARKER)), None);

    assert!(reads[4].contains(
        r#"layterm_http_requests_total{method="GET",route="/v1/vocabularies/{vocabulary}/complete",status="200"} 1"#
    ));
    assert!(reads[4].contains(r#"layterm_jobs{status="succeeded"} 1"#), "{}", reads[4]);
    let lines: Vec<Value> = logs[0].lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines.iter().any(|line| line["route"] == "/v1/vocabularies/{vocabulary}/annotate" && line["status"] == 200)
    );
}

#[test]
fn each_key_has_its_own_rate_limit() {
    let app = TestApp::start_with(&[("LAYTERM_APP_RATE_LIMIT", "2")]);
    let with_limit = |role, limit: Option<u16>| {
        app.with_key(text(
            &app.post("/v1/keys", json!({"name": "x", "role": role, "rate_limit": limit})).expect(201)["key"],
        ))
    };
    let refusal =
        |client: crate::app::Client| (0..50).map(|_| client.get("/v1/session")).find(|reply| reply.status != 200);
    let refused = refusal(with_limit("app", None)).unwrap();
    refused.expect_problem(429, "rate_limited", "2 requests a second");
    assert_eq!(refused.header("retry-after"), "1");
    assert!(refusal(with_limit("app", Some(0))).is_none() && refusal(with_limit("reader", None)).is_none());
    assert!(refusal(with_limit("reader", Some(1))).is_some());
}

#[test]
fn a_dry_run_shows_what_would_be_read_and_stores_nothing() {
    let app = TestApp::start();
    let corpus = app.send("POST", "/v1/corpora?dry_run=true", "Title;Body;User\r\nKnee;It aches;u1\r\n").expect(200);
    assert_eq!(
        (&corpus["preview"], &corpus["text_fields"], &corpus["with_author"]),
        (&json!(["Knee\nIt aches"]), &json!(["Title", "Body"]), &json!(1))
    );
    let vocabulary = app.send("POST", "/v1/vocabularies?dry_run=true", "term,cui\nNA,C1\nnull,C1\n").expect(200);
    assert_eq!(
        (column(list(&vocabulary["preview"]), "term"), &vocabulary["concepts"]),
        (vec!["NA", "null"], &json!(1))
    );
    assert_eq!(app.rows(&["corpora", "documents", "vocabularies", "imported_entries"]), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn endless_input_is_refused_within_a_gigabyte_of_memory() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    // mimalloc would otherwise set aside a whole gigabyte of addresses, which this limit counts.
    let app = TestApp::start_with(&[("MIMALLOC_ARENA_RESERVE", "64MiB"), ("TOKIO_WORKER_THREADS", "2")]);
    prlimit(Some(Pid::from_child(&app.server.0)), Resource::Data, Rlimit { current: Some(1 << 30), maximum: None })
        .unwrap();
    // Members of a gzip file are read as one, so a gigabyte takes no time to make.
    let gigabytes = |text: &str, count: usize| {
        let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
        member.write_all(text.repeat((1 << 20) / text.len()).as_bytes()).unwrap();
        member.finish().unwrap().repeat(count << 10)
    };
    assert_eq!(status_of(begin_upload(&app, 5 << 30)), "413");
    app.send("POST", "/v1/corpora", gigabytes("word ", 1)).expect_problem(413, "too_large", "max_document_bytes");
    app.send("POST", "/v1/corpora", gigabytes(&("word ".repeat(2000) + "\n"), 2)).expect_problem(
        413,
        "too_large",
        "max_compression_ratio",
    );
    app.send("POST", "/v1/corpora", r#"{"replies":["#.repeat(100_000)).expect_problem(
        413,
        "too_large",
        "max_json_depth",
    );
    app.send("POST", "/v1/jobs", "[".repeat(1_000_000)).expect(422);
    app.send("POST", "/v1/imports", "[null, null]").expect(422);
    assert_eq!(app.rows(&["documents"]), 0);
    app.upload("corpora", "The server carries on.");
}

#[test]
fn a_backup_made_as_the_manual_says_restores_everything() {
    let app = TestApp::start();
    let request = app.upload_sample();
    let job = app.mine(&request);
    app.post("/v1/vocabularies/starter/votes", json!({"term": "brain fog", "verdict": "accept"})).expect(201);
    let (folder, manual) = (tempfile::tempdir().unwrap(), include_str!("../../docs/operating.md"));
    let restored_dir = folder.path().join("restored");
    // Another version's `pg_dump` may come first on the PATH.
    std::os::unix::fs::symlink("/usr/bin/false", folder.path().join("pg_dump")).unwrap();
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    for (program, data_dir) in [("pg_dump", app.data_dir()), ("pg_restore", restored_dir.clone())] {
        let line = manual
            .lines()
            .find_map(|line| line.strip_prefix("layterm ").filter(|line| line.contains(program)))
            .unwrap();
        output(
            app.command(&line.split(' ').collect::<Vec<_>>())
                .env("LAYTERM_DATA_DIR", data_dir)
                .env("PATH", &path)
                .current_dir(folder.path()),
        );
    }
    let restored = TestApp::start_with(&[("LAYTERM_DATA_DIR", restored_dir.to_str().unwrap())]);
    for path in [&format!("{job}/suggestions"), "/v1/vocabularies/starter/reviews", "/v1/keys"] {
        assert_eq!(restored.all(path), app.all(path));
    }
    restored.mine(&request);
}

//! What format 1 stored opens whole. `scripts/make_format_1_dump.sh` made the dump, and shows what is in it.

use std::io::Read;

use flate2::read::GzDecoder;
use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::app::{TestApp, column, layterm, list, text};

const V: &str = "/v1/vocabularies/starter";

/// The ids that format 1 gave.
const LOCAL_IDS: [(&str, &str); 6] = [
    ("brain fog", "CL518638368591"),
    ("ER-", "CL840745797376"),
    ("grade 3 tear", "CL977504374145"),
    ("grade III tear", "CL037055052188"),
    ("stage IV pain", "CL676973287186"),
    ("type II flare", "CL580971713655"),
];

/// A server on the restored dump, and the folder that holds its data.
fn upgraded() -> (TestApp, TempDir) {
    upgraded_after("")
}

fn upgraded_after(statements: &str) -> (TestApp, TempDir) {
    let mut dump = String::new();
    GzDecoder::new(&include_bytes!("../fixtures/format_1.sql.gz")[..]).read_to_string(&mut dump).unwrap();
    let folder = TempDir::new().unwrap();
    let script = folder.path().join("dump.sql");
    // A database that has been in use has statistics.
    std::fs::write(&script, dump + statements + "ANALYZE;").unwrap();
    let data_dir = folder.path().join("data");
    let mut restore = layterm();
    restore.args(["postgres", "psql", "--set=ON_ERROR_STOP=1", "--file"]).arg(script);
    let restored = restore.env("LAYTERM_DATA_DIR", &data_dir).output().unwrap();
    assert!(restored.status.success(), "{}", String::from_utf8_lossy(&restored.stderr));
    (TestApp::start_with(&[("LAYTERM_DATA_DIR", data_dir.to_str().unwrap())]), folder)
}

fn review(app: &TestApp, term: &str) -> Value {
    let mut reviews = app.all(&format!("{V}/reviews?term={}", term.replace('+', "%2B").replace(' ', "+")));
    assert_eq!(reviews.len(), 1, "{term}");
    reviews.remove(0)
}

fn check_reviews(app: &TestApp) {
    for (term, status, ballots) in [
        ("brain fog", "accepted", 3),
        ("beta agonist", "open", 1),
        ("last week", "open", 1),
        ("headache", "rejected", 1),
        ("type 2 flare", "accepted", 1),
        ("grade 3 tear", "accepted", 2),
        ("ER+", "accepted", 1),
        ("ER-", "accepted", 1),
        ("stage 4 pain", "accepted", 1),
    ] {
        let review = review(app, term);
        assert_eq!((text(&review["status"]), list(&review["history"]).len()), (status, ballots), "{term}");
    }
    assert_eq!(app.all(&format!("{V}/reviews")).len(), 9);
    assert_eq!(review(app, "last week")["history"][0]["undone_by"], "third");
    // Only `stage IV pain` was decided after the last publication.
    assert_eq!(app.get(&format!("{V}/review")).expect(200)["decided_since"], 1);
}

fn check_job(app: &TestApp) {
    let job = format!("/v1/jobs/{}", text(&app.all("/v1/jobs")[0]["id"]));
    app.get(&format!("{job}/conflicts")).expect_problem(422, "invalid_request", "mine its corpora again");
    let cluster = &app.all(&format!("{job}/clusters"))[0];
    assert!(text(&cluster["name"]).starts_with(text(&cluster["seeds"][0])), "{cluster}");
    let accepted = app.all(&format!("{job}/suggestions?status=accepted"));
    assert!(column(&accepted, "term").contains(&"type II flare"), "{accepted:?}");
    app.post(&format!("{V}/decisions"), json!({"items": [{"term": "beta agonist", "verdict": "reject"}]})).expect(201);
    assert_eq!(column(&app.all(&format!("{job}/suggestions?status=rejected")), "term"), ["β-agonist"]);
    app.post(&format!("{V}/undo"), json!({})).expect(200);
    for suggestion in app.all(&format!("{job}/suggestions")) {
        let detail = app.get(&format!("{job}/suggestions/{}", text(&suggestion["id"]))).expect(200);
        assert!(!list(&detail["examples"]).is_empty(), "{}", suggestion["term"]);
    }
}

#[test]
fn format_1_is_restored_upgraded_read_and_published_from() {
    let (mut app, _folder) = upgraded();
    let versions = app.all("/v1/vocabularies");
    assert_eq!(Vec::from_iter(versions.iter().map(|version| &version["terms"])), [454, 453, 449]);
    check_reviews(&app);
    app.restart(Signal::TERM, &[]);
    check_reviews(&app);
    check_job(&app);

    let make = |request| app.post(&format!("{V}/local-concepts"), request).expect(201)["cui"].take();
    assert_eq!(make(json!({"name": "HER2- breast cancer", "explanation": "Lacks HER2."})), "CL568492055751");
    assert_eq!(make(json!({"name": "AIDS"})), "CL790311011883");
    assert_ne!(make(json!({"name": "aid"})), "CL790311011883");
    assert_ne!(make(json!({"name": "HER2 breast cancer"})), "CL568492055751");

    let draft = text(&versions[0]["id"]);
    app.send("POST", &format!("/v1/vocabularies/{draft}/versions"), "").expect(201);
    assert_eq!(column(&app.all(&format!("{V}/changes")), "term"), ["ER+", "stage IV pain"]);
    let export = app.get(&format!("{V}/export?format=chv")).body;
    for (term, cui) in LOCAL_IDS {
        assert!(export.contains(&format!("{cui}\t{term}\t")), "{term}");
        assert_eq!(export.matches(&format!("{cui}\t")).count(), 1, "{term}");
    }
    assert!(list(&app.get(&format!("{V}/lookup?q=headache")).expect(200)["concepts"]).is_empty());
    app.server.stop(Signal::TERM);
}

#[test]
fn the_upgrade_clears_the_statistics_on_text() {
    let (mut app, folder) = upgraded();
    let mut query = layterm();
    query.args(["postgres", "psql", "-Atc", "SELECT attname FROM pg_stats WHERE tablename = 'documents'"]);
    let columns = query.env("LAYTERM_DATA_DIR", folder.path().join("data")).output().unwrap().stdout;
    let columns = String::from_utf8(columns).unwrap();
    assert!(columns.contains("number") && !columns.contains("text"), "{columns}");
    app.server.stop(Signal::TERM);
}

#[test]
fn a_job_that_format_1_left_unfinished_runs() {
    let unfinished = |status| {
        format!(
            r#"INSERT INTO public.jobs (id, status, corpora, vocabulary, vocabulary_name, "references", methods, parameters, models)
            SELECT gen_random_uuid(), '{status}', corpora, vocabulary, vocabulary_name, "references", methods, parameters, models
            FROM public.jobs LIMIT 1;"#
        )
    };
    let (mut app, _folder) = upgraded_after(&(unfinished("queued") + &unfinished("running")));
    let jobs = app.all("/v1/jobs");
    assert_eq!(jobs.len(), 3);
    for id in column(&jobs, "id") {
        assert_eq!(app.finished(&format!("/v1/jobs/{id}"))["status"], "succeeded");
    }
    app.server.stop(Signal::TERM);
}

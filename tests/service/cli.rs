use std::process::Command;

use serde_json::Value;

use crate::app::{TestApp, layterm};

pub const SAMPLE: [&str; 3] = ["assets/sample/posts.jsonl", "--vocabulary", "assets/sample/vocabulary.tsv"];

#[track_caller]
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn mine_gives_what_the_server_gives() {
    let app = TestApp::start();
    let served = app.all(&format!("{}/suggestions", app.mine(&app.upload_sample())));
    let mined = output(layterm().arg("mine").args(SAMPLE).args(["--top", "0", "--format", "json"]));
    assert_eq!(serde_json::from_str::<Vec<Value>>(&mined).unwrap(), served);
    let csv = output(layterm().arg("mine").args(SAMPLE).args(["--top", "2", "--format", "csv"]));
    assert!(csv.starts_with("rank,term,") && csv.lines().count() == 3, "{csv}");
}

#[test]
fn mine_names_what_is_wrong() {
    assert!(failure(layterm().args(["mine", "missing.csv"]).args(&SAMPLE[1..])).contains("cannot read missing.csv"));
    assert!(failure(layterm().args(["mine", SAMPLE[0], "--vocabulary", SAMPLE[0]])).contains("corpus"));
    assert!(failure(layterm().arg("mine").args(SAMPLE).args(["--min-frequency", "500"])).contains("too few seeds"));
}

#[test]
fn the_demo_runs_anywhere_and_again() {
    let folder = tempfile::tempdir().unwrap();
    let demo =
        || output(layterm().args(["demo", "--once", "--data-dir", "relative folder"]).current_dir(folder.path()));
    let first = demo();
    assert!(first.contains("  15  "), "{first}");
    assert!(first.contains("RXNORM:1991307 Ozempic, a brand of semaglutide"), "{first}");
    assert_eq!(demo(), first);
    assert!(
        !output(layterm().args(["key", "list", "--data-dir", "relative folder"]).current_dir(folder.path()))
            .contains("valid")
    );
}

#[test]
fn keys_are_managed_beside_a_running_server() {
    let app = TestApp::start();
    let key = output(&mut app.command(&["key", "create", "--role", "reader", "--name", "analyst"]));
    let reader = app.with_key(key.trim());
    reader.get("/v1/jobs").expect(200);
    let listed = output(&mut app.command(&["key", "list"]));
    let (id, rest) = listed.split_once('\t').unwrap();
    assert!(rest.starts_with("reader\tvalid\tanalyst\n"));
    output(&mut app.command(&["key", "revoke", id]));
    crate::app::eventually(|| (reader.get("/v1/jobs").status == 401).then_some(()));
}

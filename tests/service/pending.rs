//! What publishing would change, and that it changes exactly that.

use std::cell::Cell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::app::{Reply, TestApp, column, extended, list, text};
use crate::mining::seeded;

const V: &str = "/v1/vocabularies/v";
const TABLE: &str = "term,cui,name,consumer_name
headache,C0018681,cephalgia,headache
cold,C0009443,acute coryza,common cold
colds,C0009443,acute coryza,common cold
cold,C0234192,cold sensation,feeling cold
pile,C0019112,hemorrhoids,piles
piles,C0019112,hemorrhoids,piles
hemorrhoids,C0019112,hemorrhoids,piles
";

fn start() -> TestApp {
    let app = TestApp::start();
    app.upload("vocabularies?name=v", TABLE);
    app
}

fn accept(term: &str, cuis: &[&str]) -> Value {
    let concepts: Vec<Value> = cuis.iter().map(|cui| json!({"cui": cui})).collect();
    json!({"term": term, "verdict": "accept", "concepts": concepts})
}

fn reject(term: &str) -> Value {
    json!({"term": term, "verdict": "reject"})
}

#[track_caller]
fn decide(app: &TestApp, items: &[Value]) -> Value {
    app.post(&format!("{V}/decisions"), json!({"items": items})).expect(201)
}

fn pending(app: &TestApp, version: &str) -> Value {
    app.get(&format!("{version}/pending")).expect(200)
}

fn publish(app: &TestApp, version: &str, preview: &Value) -> Reply {
    app.post(&format!("{version}/versions"), json!({"digest": preview["digest"]}))
}

#[track_caller]
fn publish_pending(app: &TestApp) {
    publish(app, V, &pending(app, V)).expect(201);
}

fn described(changes: &Value) -> Vec<String> {
    let describe = |change: &Value| ["change", "term", "consumer_name"].map(|field| text(&change[field])).join(": ");
    list(changes).iter().map(describe).collect()
}

fn meanings(app: &TestApp, term: &str) -> Vec<Value> {
    list(&app.get(&format!("{V}/lookup?q={term}")).expect(200)["concepts"]).to_vec()
}

#[test]
fn a_preview_names_every_change_and_only_that_is_published() {
    let app = start();
    publish(&app, V, &pending(&app, V)).expect_problem(409, "conflict", "nothing would change");
    let relabelled = extended(&accept("pile", &["C0019112"]), json!({"labels": ["disparaged"]}));
    let batch = decide(&app, &[accept("sore head", &["C0018681"]), accept("headache", &["C0234192"]), relabelled]);
    assert_eq!(batch["items"][0]["history"][0]["batch_size"], 3);
    let early = pending(&app, V);
    app.send("PUT", &format!("{V}/wordings/C0009443"), r#"{"consumer_name": "head cold"}"#).expect(200);
    publish(&app, V, &early).expect_problem(409, "changed", "no longer those");

    let preview = pending(&app, V);
    let expected = [
        "reworded: : head cold",
        "removed: headache: headache",
        "added: headache: feeling cold",
        "changed: pile: piles",
        "added: sore head: headache",
    ];
    assert_eq!(described(&preview["items"]), expected);
    assert_eq!(preview["totals"], json!({"added": 2, "removed": 1, "changed": 1, "reworded": 1, "remapped_terms": 1}));
    assert_eq!(preview["items"][0]["before"]["consumer_name"], "common cold");
    assert_eq!([&preview["items"][3]["before"]["disparaged"], &preview["items"][3]["disparaged"]], [false, true]);
    assert_eq!(app.all_by(&format!("{V}/pending"), 2), list(&preview["items"]));
    assert_eq!(column(&app.all(&format!("{V}/pending?change=removed")), "term"), ["headache"]);
    assert_eq!(publish(&app, V, &preview).expect(201)["version"], 2);
    assert_eq!(app.all(&format!("{V}/changes")), list(&preview["items"]));

    // An undo is no newer decision, but it changes the next version.
    app.post(&format!("{V}/undo"), json!({})).expect(200);
    assert_eq!(pending(&app, V)["totals"]["removed"], 2);
    assert!(app.all(&format!("{V}/reviews?status=open")).is_empty());
    assert_eq!(app.get(&format!("{V}/review")).expect(200)["open"], 0);
}

#[test]
fn a_draft_follows_later_decisions_and_can_be_mended() {
    let app = start();
    decide(&app, &[accept("chilly", &["C0234192"])]);
    publish_pending(&app);
    let table = TABLE.replace("cold,C0234192,cold sensation,feeling cold", "chills,C0085593,rigor,chills");
    let draft = format!("/v1/vocabularies/{}", app.upload("vocabularies?name=v", table));
    decide(&app, &[reject("headache")]);
    assert_eq!(column(&app.all(&format!("{draft}/changes?change=removed")), "term"), ["chilly", "cold", "headache"]);

    let curator = app.holder("first", "curator");
    let flagged = curator.all(&format!("{draft}/reviews?flagged=true"));
    assert_eq!((column(&flagged, "term"), &flagged[0]["is_settled"]), (vec!["chilly"], &json!(true)));
    assert_eq!(curator.get(&format!("{draft}/concepts?q=rigor")).expect(200)["items"][0]["cui"], "C0085593");
    app.post(&format!("{draft}/decisions"), json!({"items": [accept("chilly", &["C0085593"])]})).expect(201);
    assert!(app.all(&format!("{draft}/reviews?flagged=true")).is_empty());
    publish(&app, &draft, &pending(&app, &draft)).expect(201);
    assert_eq!(column(&meanings(&app, "chilly"), "cui"), ["C0085593"]);
}

#[test]
fn a_retired_term_names_nothing_and_can_be_given_a_concept_of_its_own() {
    for term in ["pile", "piles"] {
        let app = start();
        decide(&app, &[reject("piles"), reject("headache"), accept("sore head", &["C0018681"])]);
        publish_pending(&app);
        let skos = app.get(&format!("{V}/export?format=skos")).body;
        assert!(skos.contains("skos:prefLabel \"sore head\"") && skos.contains("skos:prefLabel \"hemorrhoids\""));
        assert!(!skos.contains("\"piles\"") && !skos.contains("\"headache\""), "{skos}");

        decide(&app, &[accept(term, &[])]);
        publish_pending(&app);
        let found = meanings(&app, term);
        assert!(found.len() == 1 && text(&found[0]["cui"]).starts_with("CL"), "{term}: {found:?}");
    }
}

#[test]
fn a_decision_overrules_only_what_was_seen() {
    let app = start();
    let other = app.holder("other admin", "admin");
    let settle = |item: Value, seen: &[&Value]| {
        other.post(&format!("{V}/decisions"), json!({"items": [reject("week"), item], "seen": seen}))
    };
    let first = decide(&app, &[accept("sore head", &["C0018681"])])["items"][0]["revision"].take();
    settle(reject("sore heads"), &[]).expect_problem(409, "changed", "`sore head` has changed meanwhile");
    let second = decide(&app, &[accept("sore head", &["C0009443"])])["items"][0]["revision"].take();
    settle(reject("sore head"), &[&first]).expect_problem(409, "changed", "accepted by admin");
    settle(accept("fog", &["C9999999"]), &[]).expect_problem(422, "invalid_request", "`fog`: neither");
    assert_eq!(app.rows(&["ballots"]), 2);
    settle(reject("sore head"), &[&second]).expect(201);
}

#[test]
fn a_local_concept_agrees_with_none_and_can_be_edited() {
    let app = start();
    let concepts = format!("{V}/local-concepts");
    let vote = |name, cuis: &[&str]| app.holder(name, "curator").post(&format!("{V}/votes"), accept("zaps", cuis));
    vote("first", &[]).expect(201);
    vote("second", &[]).expect(201);
    let zaps = app.post(&concepts, json!({"name": "Zaps"})).expect(201)["cui"].take();
    assert_eq!(vote("third", &[text(&zaps)]).expect(201)["status"], "accepted");
    decide(&app, &[accept("food noise", &[])]);
    publish_pending(&app);

    let noise = text(&meanings(&app, "food+noise")[0]["cui"]).to_owned();
    let edit = |cui: &str, edit: Value| app.send("PATCH", &format!("{concepts}/{cui}"), edit.to_string());
    edit(text(&zaps), json!({"name": "cranial dysesthesia", "consumer_name": "brain zaps"})).expect(200);
    edit(&noise, json!({"explanation": "Thinking about food all day."})).expect(200);
    edit(&noise, json!({"name": "cranial dysesthesia"})).expect_problem(409, "conflict", "is taken");
    edit("C0018681", json!({"name": "other"})).expect_problem(404, "not_found", "reworded");
    assert_eq!(described(&pending(&app, V)["items"]), ["changed: food noise: food noise", "changed: zaps: brain zaps"]);
    publish_pending(&app);
    let found = &meanings(&app, "zaps")[0];
    assert_eq!((&found["cui"], text(&found["name"])), (&zaps, "cranial dysesthesia"));
}

#[test]
fn curators_find_concepts_by_name_and_every_row_of_a_term() {
    let app = start();
    let found = |q: &str| column(list(&app.get(&format!("{V}/concepts?q={q}")).expect(200)["items"]), "cui").join(" ");
    assert_eq!(["Acute+Coryza", "c0018681", "cold", "x"].map(found), ["C0009443", "C0018681", "C0009443 C0234192", ""]);
    let rows = app.get(&format!("{V}/entries?term=colds")).expect(200);
    assert_eq!(column(list(&rows["items"]), "term"), ["cold", "colds", "cold"]);
}

const TERMS: [&str; 8] = ["cold", "colds", "AIDS", "aid", "pile", "piles", "sore head", "zaps"];
const CUIS: [&str; 4] = ["C0000001", "C0000002", "C0000003", "C0000004"];

#[derive(Clone, Debug)]
enum Step {
    Decide(Value),
    Undo,
    /// Makes a draft of this table, which the next publication uses.
    Import(String),
    Publish,
}

fn tables() -> impl Strategy<Value = String> {
    let pairs: Vec<_> = TERMS.into_iter().flat_map(|term| CUIS.map(|cui| (term, cui))).collect();
    (subsequence(pairs, 4..12), 0..2).prop_map(|(pairs, edition)| {
        let row = |(term, cui)| format!("{term},{cui},name {edition} of {cui}\n");
        "term,cui,name\n".to_owned() + &pairs.into_iter().map(row).collect::<String>()
    })
}

fn steps() -> impl Strategy<Value = Step> {
    let judgement = (
        select(&TERMS[..]),
        select(&["accept", "accept", "reject"][..]),
        subsequence(&CUIS[..], 0..3),
        select(&["exact", "broad"][..]),
        subsequence(&["disparaged"][..], 0..=1),
    );
    let decision = judgement.prop_map(|(term, verdict, cuis, relation, labels)| {
        let concepts: Vec<Value> = cuis.iter().map(|cui| json!({"cui": cui, "relation": relation})).collect();
        Step::Decide(json!({"term": term, "verdict": verdict, "concepts": concepts, "labels": labels}))
    });
    prop_oneof![6 => decision, 2 => Just(Step::Undo), 1 => tables().prop_map(Step::Import), 3 => Just(Step::Publish)]
}

/// By term and concept: the name, the relation, and whether it is disparaged.
type Rows = BTreeMap<(String, String), (String, String, bool)>;

/// A version's rows as its export has them, which owes nothing to how changes are worked out.
fn exported(app: &TestApp, version: &str) -> Rows {
    let table = app.get(&format!("{version}/export?format=csv")).body;
    let read = |row: BTreeMap<String, String>| {
        let is_disparaged = matches!(row["disparaged"].as_str(), "yes" | "true");
        ((row["term"].clone(), row["cui"].clone()), (row["name"].clone(), row["relation"].clone(), is_disparaged))
    };
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(|row| read(row.unwrap())).collect()
}

/// Checks that each change is one, and makes it.
fn with_changes(mut rows: Rows, changes: &[Value]) -> Rows {
    let state = |row: &Value| (text(&row["name"]).into(), text(&row["relation"]).into(), row["disparaged"] == true);
    for change in changes {
        let sense = (text(&change["term"]).to_owned(), text(&change["cui"]).to_owned());
        match text(&change["change"]) {
            "added" => assert_eq!(rows.insert(sense, state(change)), None, "{change}"),
            "removed" => assert_eq!(rows.remove(&sense), Some(state(change)), "{change}"),
            _ => assert_eq!(rows.insert(sense, state(change)), Some(state(&change["before"])), "{change}"),
        }
    }
    rows
}

#[test]
fn each_version_differs_from_the_last_by_exactly_its_preview() {
    let app = TestApp::start();
    let vocabularies = Cell::new(0);
    let changes_seen = Cell::new(0);
    let story = |(table, steps): (String, Vec<Step>)| {
        let name = format!("v{}", vocabularies.replace(vocabularies.get() + 1));
        let latest = format!("/v1/vocabularies/{name}");
        let upload = |table: String| app.upload(&format!("vocabularies?name={name}"), table);
        upload(table);
        let mut base = latest.clone();
        for step in steps.into_iter().chain([Step::Publish]) {
            // A decision may name a concept that is nowhere, and there may be nothing to undo.
            let check = |reply: Reply| assert!([200, 201, 404, 422].contains(&reply.status), "{}", reply.body);
            match step {
                Step::Decide(item) => check(app.post(&format!("{base}/decisions"), json!({"items": [item]}))),
                Step::Undo => check(app.post(&format!("{latest}/undo"), json!({}))),
                Step::Import(table) => base = format!("/v1/vocabularies/{}", upload(table)),
                Step::Publish => {
                    let before = exported(&app, &latest);
                    let preview = pending(&app, &base);
                    let changes = list(&preview["items"]);
                    let reply = publish(&app, &base, &preview);
                    if changes.is_empty() && base == latest {
                        reply.expect_problem(409, "conflict", "nothing would change");
                        app.send("POST", &format!("{latest}/versions"), "").expect(201);
                    } else {
                        reply.expect(201);
                    }
                    prop_assert_eq!(exported(&app, &latest), with_changes(before, changes));
                    prop_assert_eq!(&app.all(&format!("{latest}/changes"))[..], changes);
                    changes_seen.set(changes_seen.get() + changes.len());
                    base.clone_from(&latest);
                }
            }
        }
        Ok(())
    };
    let config = ProptestConfig { max_shrink_iters: 50, ..seeded(12) };
    TestRunner::new(config).run(&(tables(), prop::collection::vec(steps(), 10..25)), story).unwrap();
    assert!(changes_seen.get() > 100, "only {} changes were checked", changes_seen.get());
}

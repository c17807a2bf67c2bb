//! The UMLS and other reference vocabularies.

use layterm::discovery::suggestions::References;
use layterm::vocabulary::{Entry, Record};
use serde_json::{Value, json};

use crate::app::{Client, TestApp, column, extended, text};
use crate::mining::{counting_all, posts, vocabulary, with_context};
use crate::uploads::{MULTIPART, multipart};

fn atom(cui: &str, source: &str, term: &str, restriction: u8) -> String {
    format!("{cui}|ENG|P|L1|PF|S1|Y|A1||||{source}|PT|1|{term}|{restriction}|N||\n")
}

const TYPES: &str = "C9000001|T184|A2|Sign or Symptom|AT1||\nC9000002|T074|A1|Medical Device|AT2||\n";

/// Uploads made-up UMLS files, in which a licence restricts all of one concept and one term of another.
pub fn upload_umls(client: &Client, query: &str) -> Value {
    let atoms = [
        atom("C9000001", "MSH", "Mental clouding", 0),
        atom("C9000001", "LIC", "BRAIN FOG", 3),
        atom("C9000002", "LIC", "DEXCOM", 9),
        atom("C9000003", "CHV", "hiccups", 0),
        "C9000004|ENG|cut short\n".to_owned(),
    ];
    let form = multipart(&[("MRSTY.RRF", TYPES), ("MRCONSO.RRF", &atoms.concat())]);
    client.with("content-type", MULTIPART).send("POST", &format!("/v1/vocabularies?{query}"), form).expect(201)
}

#[test]
fn the_umls_is_imported_by_source_and_its_faults_are_named() {
    let app = TestApp::start();
    let umls = upload_umls(&app, "name=umls");
    assert_eq!((&umls["terms"], &umls["skipped"][0]["first_lines"]), (&json!(4), &json!([5])), "{umls}");
    assert_eq!(upload_umls(&app, "name=chv&source=CHV")["terms"], 1);
    app.send("POST", "/v1/vocabularies?name=types", TYPES).expect_problem(
        422,
        "unreadable_file",
        "together with MRCONSO.RRF",
    );
}

#[test]
fn references_add_concepts_types_and_features_and_restricted_strings_stop_at_curators() {
    let mut app = TestApp::start();
    upload_umls(&app, "name=umls");
    let job = app.mine(&extended(&app.upload_sample(), json!({"references": ["umls"]})));
    let marked = app.all(&format!("{job}/suggestions?in_references=true"));
    let mut matched: Vec<_> = marked.iter().map(|item| text(&item["mappings"][0]["matched_term"])).collect();
    matched.sort();
    assert_eq!(matched, ["BRAIN FOG", "DEXCOM"]);
    for filter in ["T184", "sign+or+symptom"] {
        assert_eq!(column(&app.all(&format!("{job}/suggestions?semantic_type={filter}")), "term")[0], "brain fog");
    }
    let detail = format!("{job}/suggestions/{}", text(&marked[0]["id"]));
    let features = app.get(&detail).expect(200)["features"].take();
    assert!(
        ["reference_similarity", "contains_reference", "context_T184"].iter().all(|name| features[name].is_number()),
        "{features}"
    );

    let shown_to_readers = |app: &TestApp| {
        let reader = app.holder("reader", "reader");
        let mapped = reader.post("/v1/vocabularies/umls/map", json!({"phrases": ["brain fog", "dexcom"]})).expect(200);
        [json!(reader.all(&format!("{job}/suggestions"))), reader.get(&detail).expect(200), mapped]
            .map(|answer| answer.to_string())
    };
    let is_restricted = |answer: &String| answer.contains("BRAIN FOG") || answer.contains("DEXCOM");
    let withheld = shown_to_readers(&app);
    assert!(!withheld.iter().any(is_restricted) && withheld[0].contains("Mental clouding"));
    app.restart(rustix::process::Signal::TERM, &[("LAYTERM_ALLOW_RESTRICTED", "1")]);
    assert!(shown_to_readers(&app).iter().all(is_restricted));
}

#[test]
fn of_a_large_reference_the_rows_nearest_to_the_corpus_are_kept() {
    let none = vocabulary(&[]);
    with_context(&posts(&["my brain fog is bad"]), &none, &counting_all(), |context| {
        let mut references = References::keeping(2, context.table);
        for term in ["fracture of femur", "zygote", "chronic brain fog", "Fog, brain", "fog, brain", "renal cyst"] {
            references.add(Record::Entry(Entry { cui: "C9000001".into(), term: term.into(), ..Entry::default() }));
        }
        assert_eq!(
            references.finish(&none).terms().iter().map(|term| &*term.text).collect::<Vec<_>>(),
            ["chronic brain fog", "Fog, brain"]
        );
    });
}

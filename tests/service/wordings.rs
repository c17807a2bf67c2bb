//! Curators' own words for a concept.

use serde_json::{Value, json};

use crate::app::TestApp;

const TABLE: &str = "term,cui\nmelena,C0025222\n";
const V: &str = "/v1/vocabularies/v";

#[test]
fn a_concept_is_reworded_without_losing_its_cui() {
    let app = TestApp::start();
    app.upload("vocabularies?name=v", TABLE);
    let curator = app.holder("ada", "curator");
    let path = format!("{V}/wordings/C0025222");
    let reword = |body: Value| curator.send("PUT", &path, body.to_string());
    let publish = |version: &str| app.send("POST", &format!("/v1/vocabularies/{version}/versions"), "").expect(201);
    let shown = || {
        let concept = app.get(&format!("{V}/lookup?q=melena")).expect(200)["concepts"][0].take();
        json!([concept["cui"], concept["consumer_name"], concept["explanation"]])
    };
    let imported = shown();

    reword(json!({"consumer_name": " black poo ", "explanation": "Old blood in the stool."})).expect(200);
    assert_eq!(shown(), imported);
    assert_eq!(curator.get(&format!("{V}/review")).expect(200)["decided_since"], 1);
    assert_eq!(curator.get(&format!("{V}/wordings?cui=C0025222")).expect(200)["items"][0]["edited_by"], "ada");
    publish("v");
    let edited = json!(["C0025222", "black poo", "Old blood in the stool."]);
    assert_eq!(shown(), edited);
    let glossed = app.post(&format!("{V}/simplify"), json!({"text": "no melena", "style": "gloss"})).expect(200);
    assert_eq!(glossed["text"], "no melena (black poo)");

    publish(&app.upload("vocabularies?name=v", TABLE));
    assert_eq!(shown(), edited);

    reword(json!({})).expect(200);
    publish("v");
    assert_eq!(shown(), imported);

    reword(json!({"consumer_name": " "})).expect_problem(422, "invalid_request", "a name holds a word");
    curator.send("PUT", &format!("{V}/wordings/C0"), "{}").expect_problem(404, "not_found", "lookup");
    app.holder("bo", "reader").send("PUT", &path, "{}").expect(403);
}

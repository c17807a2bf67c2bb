//! The standard vocabulary: fetching it, its references, its errata and its codes.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::process::{Command, Output};

use layterm::formats::read::{InputFile, read_vocabulary};
use layterm::vocabulary::Record;
use serde_json::{Value, json};

use crate::app::{Client, POSTS, TestApp, column, layterm, list, text};
use crate::mirror::Mirror;
use crate::real_data::real_file;

const CHV: &str = "/v1/vocabularies/chv";
const DIABETES: &str = "C0011860";
const OZEMPIC: &str = "RXNORM:9003";

fn command(mirror: &Mirror, arguments: &[&str]) -> Command {
    let mut command = layterm();
    command.args(arguments).env("LAYTERM_MIRROR", mirror.folder()).env("LAYTERM_CACHE_DIR", mirror.cache());
    command.env("no_proxy", "127.0.0.1").env("NO_PROXY", "127.0.0.1");
    command
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

fn server(mirror: &Mirror) -> TestApp {
    let (folder, cache) = (mirror.folder(), mirror.cache());
    TestApp::start_with(&[("LAYTERM_MIRROR", folder.to_str().unwrap()), ("LAYTERM_CACHE_DIR", cache.to_str().unwrap())])
}

fn import(client: &Client) -> Value {
    let job = client.send("POST", "/v1/imports", "").expect(202);
    client.finished(&format!("/v1/jobs/{}", text(&job["id"])))
}

fn imported() -> (TestApp, Mirror) {
    let mirror = Mirror::new();
    let app = server(&mirror);
    let job = import(&app);
    assert_eq!(job["status"], "succeeded", "{job}");
    (app, mirror)
}

fn senses(client: &Client, vocabulary: &str, term: &str) -> Vec<String> {
    let found = client.get(&format!("/v1/vocabularies/{vocabulary}/lookup?q={term}")).expect(200);
    column(list(&found["concepts"]), "cui").into_iter().map(str::to_owned).collect()
}

fn decide_and_publish(app: &TestApp, items: Value) {
    app.post(&format!("{CHV}/decisions"), json!({"items": items})).expect(201);
    app.send("POST", &format!("{CHV}/versions"), "").expect(201);
}

fn sense(term: &str, verdict: &str, cui: &str) -> Value {
    json!({"term": term, "verdict": verdict, "concepts": [{"cui": cui, "relation": "exact"}]})
}

#[track_caller]
fn assert_ozempic_is_mapped(suggestions: &[Value]) {
    let found = suggestions.iter().find(|item| text(&item["term"]).eq_ignore_ascii_case("ozempic")).unwrap();
    let concept = &found["mappings"][0];
    assert_eq!(concept["codes"], json!([{"system": "RXNORM", "code": "9003"}]));
    assert_eq!(concept["ingredients"], json!([{"cui": "RXNORM:9002", "name": "semaglutide"}]));
    assert_eq!(found["in_references"], true);
}

#[test]
fn mining_needs_no_vocabulary_and_fetches_only_once() {
    let mirror = Mirror::new();
    let mine =
        || printed(&mut command(&mirror, &["mine", "assets/sample/posts.jsonl", "--format", "json", "--top", "0"]));
    let first = mine();
    assert_ozempic_is_mapped(list(&serde_json::from_str(&first).unwrap()));
    std::fs::remove_dir_all(mirror.folder()).unwrap();
    std::fs::write(mirror.cache().join("vocabularies/rxnorm/records.bin"), [0; 100]).unwrap();
    assert_eq!(mine(), first);
}

#[test]
fn a_download_is_retried_and_resumed() {
    let mirror = Mirror::new();
    let (url, offsets) = mirror.serve_unreliably();
    let report = printed(command(&mirror, &["fetch", "mesh", "hpo"]).env("LAYTERM_MIRROR", url));
    assert!(report.contains(&Mirror::mesh_name()) && report.contains("hpo 2030-01-02"), "{report}");
    assert_eq!(*offsets.lock().unwrap(), [&Mirror::mesh_name(), "hp.obo"].map(|name| mirror.read(name).len() / 2));
    assert_eq!(std::fs::read(mirror.cache().join("vocabularies/hpo/hp.obo")).unwrap(), mirror.read("hp.obo"));
}

#[test]
fn a_bad_file_is_named_with_its_remedy_and_not_kept() {
    let mirror = Mirror::new();
    let cut = |name: &str| mirror.read(name).split_last_chunk::<9>().unwrap().0.to_vec();
    let (mesh, rxnorm) = (Mirror::mesh_name(), "RxNorm_full_prescribe_current.zip");
    for (source, name, content, cause) in [
        ("mesh", mesh.as_str(), cut(&mesh), "cut short"),
        ("rxnorm", rxnorm, cut(rxnorm), "cut short"),
        ("hpo", "hp.obo", cut("hp.obo"), "cut short"),
        ("mondo", "mondo.obo", b"term,cui\nitch,X1\n".to_vec(), "not laid out"),
        ("chv", "CHV_flatfiles_all.zip", b"<html><p>Moved</p></html>".to_vec(), "no such file"),
    ] {
        mirror.write(name, content);
        let output = command(&mirror, &["fetch", source]).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        let is_clear =
            [&format!("cannot fetch {source}"), cause, "LAYTERM_MIRROR"].iter().all(|words| error.contains(words));
        assert!(!output.status.success() && is_clear, "{error}");
        let kept = std::fs::read_dir(mirror.cache().join("vocabularies").join(source)).unwrap();
        assert_eq!(kept.map(|file| file.unwrap().file_name()).collect::<Vec<_>>(), ["lock"]);
    }
}

#[test]
fn an_import_stores_all_or_nothing_and_reuses_what_is_unchanged() {
    let mirror = Mirror::new();
    let (app, hpo) = (server(&mirror), mirror.read("hp.obo"));
    mirror.write("hp.obo", &hpo[..hpo.len() - 9]);
    assert!(text(&import(&app)["error"]).contains("cannot fetch hpo"));
    assert_eq!(app.rows(&["vocabularies", "imported_entries", "imported_facts"]), 0);

    mirror.write("hp.obo", &hpo);
    app.upload("vocabularies?name=mesh", "term\nhernia mesh\n");
    let curator = app.holder("curator", "curator");
    let job = import(&curator);
    let first = app.get(CHV).expect(200);
    assert_eq!((&first["id"], &first["terms"]), (&job["vocabulary"], &json!(40)));
    assert_eq!(column(list(&first["references"]), "name"), ["rxnorm", "standard-mesh", "mondo", "hpo"]);
    assert_eq!(first["references"][0]["origin"]["release"], "2030-01-02");
    assert_eq!((app.all("/v1/imports").len(), app.all("/v1/jobs").len()), (2, 0));
    curator.send("POST", "/v1/imports", "").expect_problem(403, "forbidden", "admin");

    mirror.write("hp.obo", [&hpo[..], b"\n[Term]\nid: HP:9000009\nname: Elbow itch\n"].concat());
    import(&app);
    let second = app.get(CHV).expect(200);
    assert_eq!(
        list(&second["references"]).iter().map(|each| each["version"].as_u64().unwrap()).collect::<Vec<_>>(),
        [1, 1, 1, 2]
    );
    assert_eq!(senses(&app, "chv", "elbow+itch"), ["HP:9000009"]);
    assert!(senses(&app, text(&first["id"]), "elbow+itch").is_empty());
    app.delete("/v1/vocabularies/rxnorm").expect_problem(409, "in_use", "attached");
}

#[test]
fn every_route_sees_the_references() {
    let (app, _mirror) = imported();
    let diabetes = app.get(&format!("{CHV}/concepts/MONDO:9000001")).expect(200);
    assert_eq!(
        [&diabetes["cui"], &diabetes["group"], &diabetes["parents"][0]["cui"]],
        [DIABETES, "condition", "MESH:D9002"]
    );
    assert_eq!(column(list(&diabetes["codes"]), "code"), ["MONDO:9000001", "D9001", "9001", "E99"]);
    assert_eq!(senses(&app, "chv", "grown-up+diabetes"), [DIABETES]);

    let ask = |route: &str, body: Value| app.post(&format!("{CHV}/{route}"), body).expect(200);
    let completed = app.get(&format!("{CHV}/complete?q=ozem")).expect(200);
    let annotated = ask("annotate", json!({"text": "I take Ozempic"}));
    let mapped = ask("map", json!({"phrases": ["ozempic"]}));
    let expanded = ask("expand", json!({"text": "ozempic or semaglutide"}));
    for brand in [
        &completed["items"][0],
        &annotated["matches"][0]["concepts"][0],
        &mapped["results"][0]["mappings"][0],
        &expanded["terms"][0]["concepts"][0],
    ] {
        assert_eq!([&brand["cui"], &brand["ingredients"][0]["name"]], [OZEMPIC, "semaglutide"]);
    }
    assert_eq!(expanded["terms"][1]["concepts"][0]["brands"], json!([{"cui": OZEMPIC, "name": "Ozempic"}]));
    let note = json!({"text": "hearing impairment and urinary urgency"});
    assert_eq!(app.post("/v1/vocabularies/hpo/simplify", note.clone()).expect(200)["text"], note["text"]);

    let job = app.mine(&json!({"corpora": [app.upload("corpora?name=posts", POSTS)], "vocabulary": "chv"}));
    assert_ozempic_is_mapped(&app.all(&format!("{job}/suggestions")));
    assert!(app.get(&format!("{job}/export")).body.contains("drug,RXNORM:9003,,RXNORM:9002,semaglutide"));
}

#[test]
fn references_are_attached_by_upload_and_changed_by_publishing() {
    let app = TestApp::start();
    app.upload("vocabularies?name=drugs", include_str!("../../assets/sample/drugs.tsv"));
    app.upload(
        "vocabularies?name=meddra",
        "19000001$Wing itch$19000001$$$$$$$Y$$\n19000002$Secret itch$19000001$$$$$$$Y$$\n",
    );
    let own = "term,cui\nwing itch,C9000001\n";
    app.send("POST", "/v1/vocabularies?name=own&reference=nope", own).expect_problem(
        404,
        "not_found",
        "GET /v1/vocabularies",
    );
    app.upload("vocabularies?name=own&reference=drugs&reference=meddra", own);
    let concept = app.get("/v1/vocabularies/own/concepts/C9000001").expect(200);
    assert_eq!(
        (&concept["codes"][0]["code"], column(list(&concept["terms"]), "term")),
        (&json!("19000001"), vec!["wing itch"])
    );

    let draft = app.upload("vocabularies?name=own", own);
    assert_eq!(senses(&app, &draft, "glucophage").len(), 1);
    let publish = |references: Value| app.post("/v1/vocabularies/own/versions", json!({"references": references}));
    publish(json!(["own"])).expect_problem(422, "invalid_request", "its own reference");
    publish(json!([draft])).expect_problem(422, "invalid_request", "draft");
    publish(json!([])).expect(201);
    assert!(senses(&app, "own", "glucophage").is_empty());
}

#[test]
fn errata_are_ours_and_curators_overrule_them() {
    let (app, mirror) = imported();
    assert_eq!([senses(&app, "chv", "belly"), senses(&app, "chv", "tired")], [["C0000726"], ["C0015672"]]);
    assert_eq!(app.get(&format!("{CHV}/lookup?q=belly")).expect(200)["concepts"][0]["erratum"], true);
    assert_eq!(app.get(&format!("{CHV}/concepts/C1009534")).expect(200)["errata"]["withdrawn_terms"], json!(["belly"]));
    let official = mirror.read("CHV_flatfiles_all.zip");
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(&official)).unwrap();
    assert_eq!(
        app.get(&format!("{CHV}/export?format=chv")).body,
        std::io::read_to_string(archive.by_index(0).unwrap()).unwrap()
    );
    app.upload("vocabularies?name=plain&errata=false", &official);
    assert_eq!(senses(&app, "plain", "belly"), ["C1009534"]);

    let nausea = json!({"term": "nausea", "verdict": "reject"});
    decide_and_publish(
        &app,
        json!([sense("belly", "accept", "C1009534"), sense("tired", "reject", "C0015672"), nausea]),
    );
    assert_eq!(senses(&app, "chv", "belly"), ["C1009534"]);
    assert!(senses(&app, "chv", "tired").is_empty() && senses(&app, "chv", "nausea").is_empty());
}

#[test]
fn curators_use_the_references_concepts_and_give_codes_to_their_own() {
    let (app, _mirror) = imported();
    let make = |codes: Value| app.post(&format!("{CHV}/local-concepts"), json!({"name": "pump rash", "codes": codes}));
    make(json!([{"system": "nope", "code": "1"}])).expect_problem(422, "invalid_request", "SNOMEDCT");
    let local = text(&make(json!([{"system": "snomed", "code": "77"}])).expect(201)["cui"]).to_owned();
    let hearing = sense("cloth ears", "accept", "HP:9000002");
    decide_and_publish(
        &app,
        json!([sense("Ozempic", "accept", OZEMPIC), hearing, sense("pump rash", "accept", &local)]),
    );
    let found = app.get(&format!("{CHV}/lookup?q=ozempic")).expect(200);
    let [brand] = list(&found["concepts"]) else { panic!("{found}") };
    assert_eq!((&brand["local"], &brand["ingredients"][0]["name"]), (&json!(true), &json!("semaglutide")));
    assert_eq!([senses(&app, "chv", "cloth+ears"), senses(&app, "chv", "deafness")], [["HP:9000002"]; 2]);

    let codes = || app.get(&format!("{CHV}/concepts/{local}")).expect(200)["codes"].take();
    assert_eq!(codes(), json!([{"system": "SNOMEDCT", "code": "77"}]));
    let recoded = json!({"codes": [{"system": "ICD10CM", "code": "L99"}]});
    app.send("PATCH", &format!("{CHV}/local-concepts/{local}"), recoded.to_string()).expect(200);
    app.send("POST", &format!("{CHV}/versions"), "").expect(201);
    assert_eq!(codes(), recoded["codes"]);
}

#[test]
fn codes_come_out_in_the_exports_and_in_fhir() {
    let (app, _mirror) = imported();
    for (format, expected) in [
        ("csv", "condition,MONDO:9000001|MESH:D9001|SNOMEDCT:9001|ICD10CM:E99,"),
        ("sssom", "UMLS:C0027497\tnausea\tskos:closeMatch\tSNOMEDCT:9002\t"),
        ("skos", "skos:exactMatch <http://snomed.info/id/9001>"),
    ] {
        let export = app.get(&format!("{CHV}/export?format={format}")).body;
        assert!(export.contains(expected), "{export}");
    }
    let translate = |query: &str| -> Vec<String> {
        let answer = app.get(&format!("/fhir/ConceptMap/$translate?{query}")).expect(200);
        let matches = list(&answer["parameter"]).iter().filter(|parameter| parameter["name"] == "match");
        let describe =
            |parts: &Value| format!("{} {}", text(&parts[0]["valueCode"]), text(&parts[1]["valueCoding"]["code"]));
        let found: Vec<String> = matches.map(|found| describe(&found["part"])).collect();
        assert_eq!(answer["parameter"][0]["valueBoolean"], !found.is_empty());
        found
    };
    let snomed = "http://snomed.info/sct";
    assert_eq!(
        translate(&format!("system=urn:layterm:chv&code={DIABETES}&targetsystem={snomed}")),
        ["equivalent 9001"]
    );
    assert_eq!(translate(&format!("system={snomed}&code=9002&targetsystem=urn:layterm:chv")), ["relatedto C0027497"]);
    assert_eq!(translate(&format!("url=chv&system={snomed}&code=9001&targetsystem=ICD10CM")), ["equivalent E99"]);
    assert!(translate("system=chv&code=none").is_empty());
    app.get(&format!("/fhir/ConceptMap/$translate?system={snomed}&code=9001")).expect(400);
}

#[test]
#[ignore = "needs real data"]
fn no_two_terms_of_a_real_ontology_share_a_concept() {
    for name in ["vocabularies/hp.obo.gz", "vocabularies/doid.obo.gz", "vocabularies/open/mirror/mondo.obo.gz"] {
        let path = real_file(name);
        let mut names = HashMap::new();
        let mut check = |record| {
            if let Record::Entry(entry) = record {
                assert_eq!(*names.entry(entry.cui).or_insert(entry.name.clone()), entry.name);
            }
            ControlFlow::Continue(())
        };
        read_vocabulary(&[InputFile { path, name: name.into() }], &Default::default(), &Default::default(), &mut check)
            .unwrap();
        assert!(names.len() > 5_000);
    }
}

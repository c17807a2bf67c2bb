//! Exports and FHIR. `tests/outside` gives the same files to other people's parsers.

use std::io::{Read, Write};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::app::{ADMIN_KEY, Client, TestApp, VOCABULARY, column, eventually, list, text};
use crate::real_data::{CHV, real_file};

const FORMATS: [&str; 6] = ["chv", "csv", "sssom", "synonyms", "skos", "fhir"];
const HEART_ATTACK: &str = "C0027051";

#[track_caller]
fn export(client: &Client, vocabulary: &str, query: &str) -> String {
    let reply = client.get(&format!("/v1/vocabularies/{vocabulary}/export?format={query}"));
    reply.expect(200);
    reply.body
}

#[track_caller]
fn assert_holds(file: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(file.contains(part), "no {part:?} in\n{file}"));
}

/// Version 2 of `starter` has the additions.
fn curated() -> TestApp {
    let app = TestApp::start();
    app.upload("vocabularies?name=starter", VOCABULARY);
    let accept = |term, relation, labels: &[&str]| json!({"term": term, "verdict": "accept", "labels": labels, "concepts": [{"cui": HEART_ATTACK, "relation": relation}]});
    let items = [
        accept("ticker, #1 => \"bad\" \\ stop", "exact", &[]),
        accept("=cmd()", "exact", &[]),
        accept("hart atack", "exact", &["disparaged"]),
        accept("widowmaker", "broad", &[]),
        accept("heart trouble", "narrow", &[]),
        json!({"term": "dawn phenomenon", "verdict": "accept"}),
    ];
    app.post("/v1/vocabularies/starter/decisions", json!({"items": items})).expect(201);
    app.post("/v1/vocabularies/starter/versions", json!({})).expect(201);
    app
}

fn chv_row(cui: &str, term: &str, name: &str) -> String {
    format!("{cui}\t{term}\t{name}\t{name}\t\tno\tno\tno\t-1\t-1\t-1\t0.5\t\\N\t0000000001\t0000000002\n")
}

#[test]
#[ignore = "needs real data"]
fn the_official_flat_file_comes_back_as_it_was() {
    let path = real_file(CHV);
    let mut archive = zip::ZipArchive::new(std::fs::File::open(&path).unwrap()).unwrap();
    let largest = (0..archive.len()).max_by_key(|&at| archive.by_index(at).unwrap().size()).unwrap();
    let official = std::io::read_to_string(archive.by_index(largest).unwrap()).unwrap();
    let app = TestApp::start();
    app.upload("vocabularies?name=chv", std::fs::read(path).unwrap());
    let exported = export(&app, "chv", "chv");
    assert_eq!(exported.lines().count(), 158_519);
    assert_eq!(official.lines().zip(exported.lines()).find(|(before, after)| before != after), None);
}

#[test]
fn additions_are_marked_and_only_exact_ones_are_synonyms() {
    let app = curated();
    let [chv, csv, sssom, synonyms, skos, fhir] =
        FORMATS.map(|format| export(&app, "starter", &format!("{format}&additions=true")));
    for file in [&chv, &csv, &sssom, &synonyms, &skos, &fhir] {
        assert!(file.contains("accepted by admin on 20") && !file.contains("alopecia"), "{file}");
    }
    assert_eq!((chv.lines().count(), csv.lines().count()), (6, 7));
    assert_holds(&csv, &["\n'=cmd(),C0027051,", ",broad,LOCAL,accepted by", ",starter,2\n"]);
    assert_holds(&sssom, &["widowmaker\tskos:broadMatch\tUMLS:C0027051", "trouble\tskos:narrowMatch", "concept:CL"]);
    assert_holds(&synonyms, &[r#"ticker\, \#1 \=\> "bad" \\ stop"#, "\nhart atack => hart atack, heart attack, "]);
    assert!(!synonyms.contains("widowmaker") && !synonyms.contains("trouble"), "{synonyms}");
    assert_holds(
        &skos,
        &["hiddenLabel \"hart atack\"@en", "\"widowmaker\"@en ;\n  skos:broadMatch <urn:layterm:starter:"],
    );
    assert!(!skos.contains("concept/CL"), "{skos}");
    let fhir: Value = serde_json::from_str(&fhir).unwrap();
    let concept = list(&fhir["concept"]).iter().find(|concept| concept["code"] == HEART_ATTACK).unwrap();
    assert_eq!((text(&fhir["content"]), text(&fhir["version"])), ("fragment", "2"));
    assert_eq!(list(&concept["designation"]).iter().filter(|name| name["use"]["code"] == "local").count(), 2);
    assert!(list(&concept["property"]).contains(&json!({"code": "narrower-term", "valueString": "widowmaker"})));

    app.upload("vocabularies?name=copy", export(&app, "starter", "chv"));
    assert_eq!(export(&app, "copy", "chv&additions=true"), chv);
    assert_holds(&export(&app, "copy", "csv"), &[",broad,LOCAL,", ",exact,table,"]);
}

#[test]
fn apps_get_no_stop_concept_or_wrong_mapping_and_search_gets_no_noise() {
    let rows = [
        ("C0000001", "indium", "indium"),
        ("C0000001", "in", "indium"),
        ("C0000002", "common cold", "common cold"),
        ("C0000002", "acute coryza", "common cold"),
        ("C0000002", "cold", "common cold"),
        ("C0000002", "wrongly listed", "common cold"),
        ("C0000003", "cold", "low temperature"),
        ("C0000003", "low temperature", "low temperature"),
        ("C0000004", "multiple sclerosis", "multiple sclerosis"),
        ("C0000004", "ms", "multiple sclerosis"),
        ("C0000005", "stopped thing", "stopped thing"),
    ];
    let flat: String = rows.iter().map(|(cui, term, name)| chv_row(cui, term, name)).collect();
    let files = [
        &flat,
        "CUI\tUMLS_NAME\nC0000005\tstopped thing\n",
        "CUI\tUMLS_PREF\tINCORRECT\nC0000002\tx\twrongly listed\n",
    ];
    let part = |file| format!("--b\r\ncontent-disposition: form-data; name=\"file\"\r\n\r\n{file}\r\n");
    let app = TestApp::start();
    let form = app.with("content-type", "multipart/form-data; boundary=b");
    form.upload("vocabularies?name=noisy", files.map(part).concat() + "--b--\r\n");
    assert_eq!(export(&app, "noisy", "chv"), flat);
    assert_eq!(export(&app, "noisy", "synonyms"), "# noisy, version 1\ncommon cold, acute coryza\n");
    for file in ["sssom", "skos", "fhir"].map(|format| export(&app, "noisy", format)) {
        assert!(file.contains("coryza") && !file.contains("stopped") && !file.contains("wrongly"), "{file}");
    }
}

#[test]
fn restricted_rows_are_in_no_export_unless_the_operator_allows_it() {
    let row = |cui, term, level| format!("{cui}|ENG|P|L1|PF|S1|Y|A1||||SRC{level}|PT|1|{term}|{level}|N||\n");
    let rows =
        [row("C0000001", "licensed name", 3), row("C0000001", "open name", 0), row("C0000002", "licensed only", 3)];
    let mut app = TestApp::start();
    app.upload("vocabularies?name=umls&filename=MRCONSO.RRF", rows.concat());
    let shown = |app: &TestApp| FORMATS.map(|format| export(app, "umls", format).contains("licensed"));
    assert_eq!(shown(&app), [false; 6]);
    app.get("/fhir/CodeSystem/$lookup?system=umls&code=C0000002").expect(404);
    assert!(!app.get("/fhir/ValueSet/$expand?url=umls&includeDesignations=true").body.contains("licensed"));
    app.restart(Signal::TERM, &[("LAYTERM_ALLOW_RESTRICTED", "true")]);
    assert_eq!(shown(&app), [true; 6]);
}

#[test]
fn a_download_has_a_plain_name_and_an_etag() {
    let app = TestApp::start();
    app.upload("vocabularies?name=sant%C3%A9%20v.1", VOCABULARY);
    let path = "/v1/vocabularies/sant%C3%A9%20v.1/export?format=fhir";
    let reply = app.get(path);
    assert_eq!(reply.header("content-disposition"), "attachment; filename=\"sant__v_1-v1.json\"");
    let url = reply.expect(200)["url"].clone();
    assert_eq!(url, "urn:layterm:sant%C3%A9%20v.1");
    app.get(&format!("/fhir/ValueSet/$expand?url={}", text(&url).replace('%', "%25"))).expect(200);
    app.with("if-none-match", reply.header("etag")).get(path).expect(304);
    assert_eq!(app.get(&format!("{path}&additions=true")).expect(200).get("concept"), None);
    app.get(&format!("{path}x")).expect_problem(400, "bad_request", "sssom");
}

#[test]
fn a_slow_client_holds_no_connection_and_a_failure_breaks_its_download() {
    let app = TestApp::start();
    // Far more than the sockets' buffers hold.
    let name = "n".repeat(400);
    let rows: String = (0..40_000).map(|at| chv_row("C0000001", &format!("term {at}"), &name)).collect();
    let id = app.upload("vocabularies?name=large", rows);
    let mut socket = std::net::TcpStream::connect(app.url.trim_start_matches("http://")).unwrap();
    let headers = format!("host: test\r\nauthorization: Bearer {ADMIN_KEY}\r\nconnection: close");
    write!(socket, "GET /v1/vocabularies/large/export?format=chv HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
    socket.read_exact(&mut [0; 4096]).unwrap();
    let busy = "SELECT count(*) FROM pg_stat_activity
        WHERE state <> 'idle' AND query LIKE '%FROM imported_entries%' AND pid <> pg_backend_pid()";
    eventually(|| (app.sql(busy) == "0").then_some(()));
    app.delete(&format!("/v1/vocabularies/{id}")).expect(204);
    let mut rest = Vec::new();
    socket.read_to_end(&mut rest).ok();
    assert!(!rest.ends_with(b"\r\n0\r\n\r\n") && app.log().contains("an export was broken off"));
}

fn parameter<'a>(parameters: &'a Value, name: &str) -> &'a Value {
    list(&parameters["parameter"]).iter().find(|parameter| parameter["name"] == name).unwrap_or(&Value::Null)
}

fn operate(client: &Client, operation: &str, parameters: Value) -> Value {
    client
        .post(&format!("/fhir/{operation}"), json!({"resourceType": "Parameters", "parameter": parameters}))
        .expect(200)
}

#[test]
fn fhir_looks_up_validates_and_expands() {
    let server = curated();
    let app = server.holder("form", "app");
    assert_eq!(app.get("/fhir/metadata?_format=application/fhir+json").expect(200)["fhirVersion"], "4.0.1");

    let lookup = "/fhir/CodeSystem/$lookup?system=urn:layterm:starter&code=C0027051&displayLanguage=en";
    let (latest, first) = (app.get(lookup), app.get(&format!("{lookup}&version=1")));
    assert_eq!(latest.header("content-type"), "application/fhir+json");
    assert_eq!(parameter(&latest.expect(200), "display")["valueString"], "heart attack");
    assert!(latest.body.contains("widowmaker") && !latest.body.contains("admin") && !first.body.contains("widowmaker"));
    let coding = json!({"system": "starter", "version": "1", "code": HEART_ATTACK});
    assert_eq!(
        operate(&app, "CodeSystem/$lookup", json!([{"name": "coding", "valueCoding": coding}])),
        first.expect(200)
    );

    for (query, is_valid) in [
        ("code=C0027051", true),
        ("code=C0027051&display=Myocardial+Infarction", true),
        ("code=C0027051&display=widowmaker", false),
        ("code=C9%00", false),
        ("coding=urn:layterm:starter%7CC0027051", true),
        ("coding=urn:other%7CC0027051", false),
    ] {
        let answer = app.get(&format!("/fhir/CodeSystem/$validate-code?url=starter&{query}")).expect(200);
        assert_eq!(parameter(&answer, "result")["valueBoolean"], is_valid, "{query}");
    }
    let both = json!({"coding": [{"system": "urn:other", "code": "1"}, {"system": "urn:layterm:starter", "code": HEART_ATTACK}]});
    let answer =
        operate(&app, "CodeSystem/$validate-code", json!([{"name": "codeableConcept", "valueCodeableConcept": both}]));
    assert_eq!(parameter(&answer, "result")["valueBoolean"], true);

    let expand = |query: &str| {
        app.get(&format!("/fhir/ValueSet/$expand?url=urn:layterm:starter?fhir_vs&{query}")).expect(200)["expansion"]
            .take()
    };
    let (all, page) = (expand("filter=diab"), expand("filter=diab&count=2&offset=1"));
    assert_eq!(column(list(&page["contains"]), "code"), column(list(&all["contains"]), "code")[1..3]);
    assert_eq!(expand("filter=diab&count=0")["total"], list(&all["contains"]).len());
    assert_eq!(page["total"], all["total"]);
    assert_eq!(expand("filter=myocardial+inf")["contains"][0]["display"], "heart attack");
    assert_eq!(expand("filter=%25").get("contains"), None);
    assert_eq!(expand("count=0")["total"], server.get("/v1/vocabularies/starter").expect(200)["concepts"]);
    let posted = json!([{"name": "url", "valueUri": "starter|2"}, {"name": "filter", "valueString": "diab"},
        {"name": "count", "valueInteger": 2}, {"name": "offset", "valueInteger": 1}]);
    assert_eq!(operate(&app, "ValueSet/$expand", posted)["expansion"], page);
}

/// The requests are those of HAPI's `RemoteTerminologyServiceValidationSupport`.
#[test]
fn fhir_answers_a_remote_validator_whose_key_is_in_its_base_url() {
    let app = TestApp::start();
    app.upload("vocabularies?name=starter", VOCABULARY);
    let based = |role| {
        let made = app.post("/v1/keys", json!({"name": role, "role": role})).expect(201);
        crate::app::Client { url: format!("{}/fhir/{}", app.url, text(&made["key"])), headers: Vec::new() }
    };
    let (validator, system) = (based("app"), "urn:layterm:starter");
    validator.get("/metadata").expect(200);
    for (search, found) in [
        ("CodeSystem?url=urn%3Alayterm%3Astarter&_summary=true", Some(system)),
        ("CodeSystem?url=urn%3Alayterm%3Astarter%5C%7C1", Some(system)),
        ("CodeSystem?url=urn%3Alayterm%3Astarter&version=2", None),
        ("CodeSystem?url=http%3A%2F%2Floinc.org", None),
        ("ValueSet?url=urn%3Alayterm%3Astarter%3Ffhir_vs&_summary=false", Some("urn:layterm:starter?fhir_vs")),
        ("ValueSet?url=http%3A%2F%2Fhl7.org%2Ffhir%2FValueSet%2Flanguages%7C4.0.1", None),
    ] {
        let bundle = validator.get(&format!("/{search}")).expect(200);
        assert_eq!(bundle["entry"][0]["resource"]["url"].as_str(), found, "{search}");
        assert_eq!(bundle["total"], found.iter().count());
    }
    for (claimed, code, display, is_valid) in [
        (system, HEART_ATTACK, "heart attack", true),
        ("urn:layterm:starter|1", HEART_ATTACK, "heart attack", true),
        (system, HEART_ATTACK, "asthma", false),
        (system, "C1", "heart attack", false),
        ("http://loinc.org", HEART_ATTACK, "heart attack", false),
    ] {
        let asked = json!({"resourceType": "Parameters", "parameter": [
            {"name": "url", "valueUri": "urn:layterm:starter?fhir_vs"}, {"name": "code", "valueString": code},
            {"name": "system", "valueUri": claimed}, {"name": "display", "valueString": display}]});
        let answer = validator.post("/ValueSet/$validate-code", asked).expect(200);
        assert_eq!(parameter(&answer, "result")["valueBoolean"], is_valid, "{claimed} {code} {display}");
    }
    validator.get("/CodeSystem/%24lookup?code=C0027051&system=starter&language=en").expect(200);
    based("reader").get("/CodeSystem?url=starter").expect(403);
    app.anonymous().get("/fhir/lt_unknown/CodeSystem?url=starter").expect(401);
    assert!(!app.log().contains("lt_"));
}

#[test]
fn fhir_errors_are_operation_outcomes() {
    let app = TestApp::start();
    let [_, draft] = [(); 2].map(|()| app.upload("vocabularies?name=starter", VOCABULARY));
    let lookup = |query: &str| app.get(&format!("/fhir/CodeSystem/$lookup?{query}"));
    let stranger = app.anonymous().get("/fhir/ValueSet/$expand?url=starter");
    assert_eq!(stranger.header("www-authenticate"), "Bearer");
    let unknown = json!({"resourceType": "Parameters", "parameter": [{"name": "filtr", "valueString": "x"}]});
    for (reply, status, code) in [
        (stranger, 401, "login"),
        (app.get("/fhir/Patient"), 404, "not-found"),
        (app.delete("/fhir/metadata"), 405, "not-supported"),
        (app.get("/fhir/metadata?_format=xml"), 400, "invalid"),
        (lookup("system=starter"), 400, "invalid"),
        (lookup("system=starter&cod=1"), 400, "invalid"),
        (lookup("system=starter&code=C1"), 404, "not-found"),
        (lookup("system=starter&code=C0027051&version=2"), 404, "not-found"),
        (lookup(&format!("system={draft}&code=C0027051")), 404, "not-found"),
        (app.post("/fhir/ValueSet/$expand", unknown), 400, "invalid"),
        (app.post("/fhir/ValueSet/$expand", json!({"resourceType": "Patient"})), 422, "invalid"),
    ] {
        assert_eq!(reply.expect(status)["issue"][0]["code"], code, "{}", reply.body);
        assert_eq!(reply.header("content-type"), "application/fhir+json");
    }
}

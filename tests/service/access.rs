use serde_json::json;

use crate::app::{TestApp, column, text};

const ROLES: [&str; 4] = ["app", "reader", "curator", "admin"];

/// Every route, with the least role that may call it. `V` is one vocabulary.
const ROUTES: &str = "
    open    GET /healthz, GET /readyz, GET /fhir/metadata
    app     POST V/map, GET V/lookup, GET V/complete, GET V/concepts/{cui}, POST V/annotate, POST V/expand, POST V/simplify
    app     GET /v1/session, GET /fhir/ValueSet/$expand, POST /fhir/ValueSet/$expand
    app     GET /fhir/CodeSystem/$lookup, POST /fhir/CodeSystem/$lookup
    app     GET /fhir/CodeSystem/$validate-code, POST /fhir/CodeSystem/$validate-code
    app     GET /fhir/CodeSystem, GET /fhir/ValueSet, GET /fhir/ValueSet/$validate-code, POST /fhir/ValueSet/$validate-code
    app     GET /fhir/ConceptMap/$translate, POST /fhir/ConceptMap/$translate
    reader  GET V/export, GET /v1/imports
    curator POST /v1/imports, PATCH V/local-concepts/{cui}
    reader  POST /v1/session, DELETE /v1/session, GET /metrics, GET V/changes, GET /v1/jobs/{id}/export
    curator POST V/votes, POST V/undo, GET V/reviews, GET V/agreement, GET V/review, GET V/local-concepts, POST V/local-concepts
    curator GET V/wordings, PUT V/wordings/{cui}
    curator GET V/pending, GET V/concepts, GET V/entries, POST /v1/uploads, DELETE /v1/uploads/{id}
    admin   POST V/decisions, POST V/versions, PATCH V/review
    reader  GET /v1/vocabularies, GET /v1/vocabularies/{vocabulary}, GET /v1/corpora, GET /v1/corpora/{id}
    reader  GET /v1/jobs, GET /v1/jobs/{id}, GET /v1/jobs/{id}/clusters, GET /v1/jobs/{id}/seeds
    reader  GET /v1/jobs/{id}/trends, GET /v1/jobs/{id}/timeline, GET /v1/jobs/{id}/groups, GET /v1/jobs/{id}/coverage
    reader  GET /v1/jobs/{id}/conflicts, GET /v1/jobs/{id}/conflicts/{rank}
    curator POST V/votes/batch
    reader  GET /v1/evaluations, GET /v1/evaluations/{id}, GET /v1/evaluations/{id}/export
    curator POST /v1/evaluations, POST /v1/evaluations/{id}/cancel
    admin   DELETE /v1/evaluations/{id}
    reader  GET /v1/jobs/{id}/suggestions, GET /v1/jobs/{id}/suggestions/{suggestion}
    curator POST /v1/vocabularies, POST /v1/corpora, POST /v1/jobs, POST /v1/jobs/{id}/cancel
    admin   POST /v1/keys, GET /v1/keys, GET /v1/keys/{id}, DELETE /v1/keys/{id}
    admin   DELETE /v1/vocabularies/{vocabulary}, DELETE /v1/corpora/{id}, DELETE /v1/jobs/{id}";

fn routes() -> Vec<(String, &'static str)> {
    let lines = ROUTES.lines().filter_map(|line| line.trim().split_once(' '));
    lines
        .flat_map(|(role, routes)| {
            routes.split(',').map(move |route| (route.trim().replace(" V/", " /v1/vocabularies/{vocabulary}/"), role))
        })
        .collect()
}

#[test]
fn the_table_lists_every_documented_route() {
    let (mut documented, mut path) = (Vec::new(), "");
    for line in include_str!("../../openapi.yaml").lines() {
        if line.starts_with("  /") {
            path = line.trim().trim_end_matches(':');
        } else if let Some(method @ ("get:" | "post:" | "put:" | "patch:" | "delete:")) = line.strip_prefix("    ") {
            documented.push(format!("{} {path}", method.trim_end_matches(':').to_uppercase()));
        }
    }
    let mut listed: Vec<_> = routes().into_iter().map(|(route, _)| route).collect();
    listed.sort();
    documented.sort();
    assert_eq!(listed, documented);
}

#[test]
fn only_the_right_role_gets_in() {
    let app = TestApp::start();
    let clients = ROLES.map(|role| app.holder(role, role));
    for (route, least) in routes() {
        let (method, path) = route.split_once(' ').unwrap();
        let path = path.replace(['{', '}'], "");
        let least = ROLES.iter().position(|&role| role == least);
        for stranger in [app.anonymous(), app.with_key("wrong")] {
            assert_eq!(stranger.send(method, &path, "").status == 401, least.is_some(), "{route} without a key");
        }
        for (role, client) in clients.iter().enumerate() {
            let status = client.send(method, &path, "").status;
            assert_eq!(status == 403, least.is_some_and(|least| role < least), "{route} as {}", ROLES[role]);
            assert!(status != 401 && status < 500, "{route} gave {status}");
        }
    }
}

#[test]
fn a_key_is_shown_once_stored_hashed_and_can_be_revoked() {
    let app = TestApp::start();
    let made = app.post("/v1/keys", json!({"name": "search team", "role": "reader"})).expect(201);
    let (reader, path) = (app.with_key(text(&made["key"])), format!("/v1/keys/{}", text(&made["id"])));
    reader.get("/v1/jobs").expect(200);
    assert_eq!(column(&app.all("/v1/keys"), "name"), ["search team", "admin"]);
    let stored = app.sql("SELECT json_agg(keys) FROM keys") + &app.get(&path).body;
    assert!(!stored.contains(text(&made["key"])));
    app.delete(&path).expect(204);
    reader.get("/v1/jobs").expect_problem(401, "unauthenticated", "revoked");
}

#[test]
fn the_last_admin_stays() {
    let app = TestApp::start();
    let own = format!("/v1/keys/{}", text(&app.get("/v1/session").expect(200)["id"]));
    app.delete(&own).expect_problem(409, "in_use", "last admin");
    app.holder("successor", "admin");
    app.delete(&own).expect(204);
}

#[test]
fn bad_requests_say_what_to_change() {
    let app = TestApp::start();
    app.get("/v1/jobs?limt=3").expect_problem(
        400,
        "unknown_parameter",
        "`limt`; this route takes status, limit, cursor",
    );
    app.get("/v1/jobs?limit=201").expect_problem(400, "bad_request", "from 1 to 200");
    app.get("/v1/jobs?limit=many").expect_problem(400, "bad_request", "limit");
    app.get("/v1/jobs?cursor=x").expect_problem(400, "bad_request", "next_cursor");
    app.get("/v1/jobs/nope").expect_problem(404, "not_found", "GET /v1/jobs lists them");
    app.get("/v1/vocabularies/a%00b").expect_problem(404, "not_found", "GET /v1/vocabularies");
    app.send("POST", "/v1/corpora?dry_run", "A post.").expect_problem(400, "bad_request", "`dry_run` has no value");
    app.get("/v1/vocabularies?limit=").expect_problem(400, "bad_request", "`limit` has no value");
    app.get("/v1/vocabularies?name=a%00b").expect_problem(422, "invalid_request", "NUL");
    app.get("/nowhere").expect_problem(404, "not_found", "/docs");
    app.send("PUT", "/v1/jobs", "").expect_problem(405, "method_not_allowed", "/docs");
    app.send("POST", "/v1/jobs", "{").expect_problem(400, "bad_request", "not JSON");
    app.post("/v1/keys", json!({"name": "x", "role": "boss"})).expect_problem(
        422,
        "invalid_request",
        "role: unknown variant",
    );
    app.post("/v1/keys", json!({"name": "x", "role": "app", "ttl": 1})).expect_problem(422, "invalid_request", "ttl");
}

#[test]
fn the_log_has_the_pattern_and_the_request_id_but_not_the_uri() {
    let app = TestApp::start();
    let reply = app.get("/v1/jobs/private-id/suggestions?q=private-words");
    let log = app.log();
    assert!(log.contains("/v1/jobs/{id}/suggestions") && log.contains(reply.header("x-request-id")), "{log}");
    assert!(!reply.header("x-request-id").is_empty() && !log.contains("private-"), "{log}");
}

//! Votes, decisions and publishing.

use serde_json::{Value, json};

use crate::app::{Client, TestApp, column, extended, list, text};

const V: &str = "/v1/vocabularies/v";
const TABLE: &str =
    "term,cui\nheadache,C0018681\ncold,C0009443\ncold,C0009264\nAIDS,C0001175\naid,C0557034\nconfusion,C0009676\n";

fn accept(term: &str, cui: &str) -> Value {
    json!({"term": term, "verdict": "accept", "concepts": [{"cui": cui, "relation": "exact"}]})
}

fn reject(term: &str) -> Value {
    json!({"term": term, "verdict": "reject"})
}

#[track_caller]
fn vote(client: &Client, vote: Value) -> Value {
    client.post(&format!("{V}/votes"), vote).expect(201)
}

#[track_caller]
fn decide(app: &TestApp, items: &[Value]) -> Value {
    app.post(&format!("{V}/decisions"), json!({"items": items})).expect(201)
}

#[track_caller]
fn publish(app: &TestApp) -> Value {
    app.send("POST", &format!("{V}/versions"), "").expect(201)
}

fn senses(app: &TestApp, term: &str) -> Vec<String> {
    column(list(&app.get(&format!("{V}/lookup?q={term}")).expect(200)["concepts"]), "cui")
        .into_iter()
        .map(str::to_owned)
        .collect()
}

fn start() -> (TestApp, [Client; 3]) {
    let app = TestApp::start();
    app.upload("vocabularies?name=v", TABLE);
    let curators = ["first", "second", "third"].map(|name| app.holder(name, "curator"));
    (app, curators)
}

#[test]
fn votes_are_blind_and_a_dispute_waits_for_an_admin() {
    let (app, [first, second, third]) = start();
    vote(&first, extended(&accept("brain fog", "C0009676"), json!({"comment": "an aside"})));
    // One holder has one vote, with however many keys.
    assert_eq!(vote(&app.holder("first", "curator"), accept("Brain-fogs", "C0009676"))["votes"], 1);
    let unseen = second.all(&format!("{V}/reviews"));
    assert_eq!(
        (&unseen[0]["history"], &unseen[0]["votes"], &unseen[0]["status"]),
        (&json!([]), &json!(1), &json!("open"))
    );
    assert_eq!(list(&vote(&second, accept("brain fog", "C0009676"))["history"]).len(), 3);
    assert_eq!(vote(&third, accept("brain fog", "C0018681"))["status"], "disputed");
    assert_eq!(vote(&third, accept("brain fog", "C0009676"))["decision"]["by"], json!(["first", "second", "third"]));

    let undone = third.post(&format!("{V}/undo"), json!({})).expect(200);
    assert_eq!(
        (&undone["items"][0]["status"], &undone["items"][0]["history"][4]["undone_by"]),
        (&json!("disputed"), &json!("third"))
    );
    let settled = decide(&app, &[reject("brain fog"), reject("week")]);
    assert_eq!(column(&app.all(&format!("{V}/reviews?status=rejected")), "term"), ["brain fog", "week"]);
    first.post(&format!("{V}/undo"), json!({"action": settled["action"]})).expect_problem(
        404,
        "not_found",
        "nothing of yours",
    );
    app.post(&format!("{V}/undo"), json!({"action": settled["action"]})).expect(200);
    assert_eq!(column(&app.all(&format!("{V}/reviews")), "status"), ["disputed", "open"]);

    vote(&first, reject("week"));
    vote(&second, accept("week", "C0018681"));
    let agreement = first.get(&format!("{V}/agreement")).expect(200);
    assert_eq!(
        agreement["pairs"][0],
        json!({"curators": ["first", "second"], "terms": 2, "observed": 0.5, "cohen_kappa": 0.0})
    );
    vote(&first, reject("day"));
    assert_eq!(app.send("PATCH", &format!("{V}/review"), r#"{"quorum": 1}"#).expect(200)["rejected"], 1);
}

#[test]
fn a_bad_judgement_stores_nothing() {
    let (app, _) = start();
    let refused = |item| app.post(&format!("{V}/decisions"), json!({"items": [reject("week"), item]}));
    refused(accept("fog", "C9999999")).expect_problem(422, "invalid_request", "local-concepts");
    refused(reject("Weeks")).expect_problem(422, "invalid_request", "items[1]: an earlier item");
    refused(reject("?!")).expect_problem(422, "invalid_request", "must hold a word");
    refused(json!({"term": "caused by", "verdict": "accept", "labels": ["relation"]})).expect_problem(
        422,
        "invalid_request",
        "never a term",
    );
    refused(json!({"term": "x", "verdict": "reject", "comment": "a\0b"})).expect_problem(422, "invalid_request", "NUL");
    assert_eq!(app.rows(&["reviews", "ballots"]), 0);
}

#[test]
fn publishing_adds_retires_and_remaps_and_all_of_it_can_be_undone() {
    let (app, _) = start();
    let first = app.get(V).expect(200);
    let local = app.post(&format!("{V}/local-concepts"), json!({"name": "post-COVID condition"})).expect(201);
    crate::references::upload_umls(&app, "name=umls");
    let action = decide(
        &app,
        &[
            accept("long covid", text(&local["cui"])),
            accept("brain fog", "C9000001"),
            json!({"term": "zaps", "verdict": "accept"}),
            accept("headache", "C0009676"),
            json!({"term": "cold", "verdict": "reject", "concepts": [{"cui": "C0009264"}]}),
            reject("aid"),
        ],
    );
    app.delete("/v1/vocabularies/umls").expect(204);
    assert!(senses(&app, "brain+fog").is_empty());
    let second = publish(&app);
    assert_eq!((&second["version"], &second["terms"]), (&json!(2), &json!(7)));
    assert_eq!(
        ["headache", "cold", "AIDS"].map(|term| senses(&app, term).join(" ")),
        ["C0009676", "C0009443", "C0001175"]
    );
    let added = app.get(&format!("{V}/lookup?q=brain+fog")).expect(200);
    assert_eq!(
        (&added["concepts"][0]["name"], &added["concepts"][0]["local"]),
        (&json!("Mental clouding"), &json!(true))
    );
    assert!(senses(&app, "zaps")[0].starts_with("CL") && senses(&app, "long+covid") == [text(&local["cui"])]);

    let changes = app.all(&format!("{V}/changes"));
    let shown: Vec<_> =
        changes.iter().map(|change| format!("{} {}", text(&change["change"]), text(&change["term"]))).collect();
    assert_eq!(
        shown,
        [
            "removed aid",
            "added brain fog",
            "removed cold",
            "added headache",
            "removed headache",
            "added long covid",
            "added zaps"
        ]
    );
    assert!(changes[1]["source"] == "LOCAL" && text(&changes[1]["provenance"]).starts_with("accepted by admin on 20"));
    assert_eq!(app.all(&format!("{V}/changes?since=1")), changes);
    assert_eq!(
        list(&app.get(&format!("/v1/vocabularies/{}/lookup?q=cold", text(&first["id"]))).expect(200)["concepts"]).len(),
        2
    );

    app.post(&format!("{V}/undo"), json!({"action": action["action"]})).expect(200);
    publish(&app);
    assert_eq!((app.all(&format!("{V}/changes?since=1")).len(), app.all(&format!("{V}/changes")).len()), (0, 7));
}

#[test]
fn decisions_outlive_an_import_and_a_dropped_concept_is_flagged() {
    let (app, [curator, ..]) = start();
    decide(&app, &[accept("brain fog", "C0009676"), accept("sore head", "C0018681"), reject("migraine")]);
    publish(&app);
    let draft = format!(
        "/v1/vocabularies/{}",
        app.upload("vocabularies?name=v", "term,cui\nheadache,C0018681\nmigraine,C0149931\n")
    );
    app.holder("app", "app").get(&format!("{draft}/lookup?q=headache")).expect(404);
    assert_eq!(list(&curator.get(&format!("{draft}/lookup?q=sore+head")).expect(200)["concepts"]).len(), 1);
    assert!(app.all(&format!("{V}/reviews?flagged=true")).is_empty());

    assert_eq!(app.send("POST", &format!("{draft}/versions"), "").expect(201)["version"], 3);
    assert_eq!(["sore+head", "migraine", "brain+fog"].map(|term| senses(&app, term).len()), [1, 1, 0]);
    let flagged = app.all(&format!("{V}/reviews?flagged=true"));
    assert_eq!(
        (flagged.len(), &flagged[0]["status"], &flagged[0]["missing_concepts"]),
        (1, &json!("accepted"), &json!(["C0009676"]))
    );
    app.get(&draft).expect(404);
}

#[test]
fn a_decision_changes_only_what_it_was_about() {
    let (app, [curator, ..]) = start();
    let retire_cold = |cui| json!({"term": "cold", "verdict": "reject", "concepts": [{"cui": cui}]});
    decide(&app, &[reject("aid"), reject("migraine"), retire_cold("C0009443"), accept("brain fog", "C0009676")]);
    publish(&app);
    let slip = decide(&app, &[accept("AIDS", "C0018681")]);
    app.post(&format!("{V}/undo"), json!({"action": slip["action"]})).expect(200);
    decide(&app, &[retire_cold("C0009264")]);
    publish(&app);
    assert_eq!(["aid", "cold"].map(|term| senses(&app, term).join(" ")), ["C0001175", ""]);
    decide(&app, &[reject("AIDS")]);
    // A retired entry is still what a vote is about.
    assert_eq!(vote(&curator, accept("aid", "C0557034"))["status"], "rejected");

    // This import lists the rejected suggestion, and drops the concept of the accepted one.
    let table = TABLE.replace("confusion,C0009676", "migraine,C0149931");
    let draft = app.upload("vocabularies?name=v", table);
    app.send("POST", &format!("/v1/vocabularies/{draft}/versions"), "").expect(201);
    assert_eq!(vote(&curator, accept("migraine", "C0149931"))["status"], "open");
    curator.post(&format!("{V}/votes"), accept("fog", "C0009676")).expect_problem(422, "invalid_request", "C0009676");
    publish(&app);
    assert_eq!(["aid", "migraine", "brain+fog"].map(|term| senses(&app, term).join(" ")), ["", "C0149931", ""]);
}

#[test]
fn an_accepted_decision_always_shows_in_the_next_version() {
    let (app, [first, second, _]) = start();
    let draft = app.upload("vocabularies?name=v", format!("{TABLE}zaps,\n"));
    app.send("POST", &format!("/v1/vocabularies/{draft}/versions"), "").expect(201);
    let broad =
        json!({"term": "headache", "verdict": "accept", "concepts": [{"cui": "C0018681", "relation": "broad"}]});
    decide(&app, &[broad, json!({"term": "zaps", "verdict": "accept"})]);
    for (quorum, voter) in [(1, &first), (3, &second)] {
        app.send("PATCH", &format!("{V}/review"), json!({"quorum": quorum}).to_string()).expect(200);
        assert_eq!(vote(voter, accept("brain fog", "C0009676"))["status"], "accepted");
    }
    publish(&app);
    let found = app.get(&format!("{V}/lookup?q=headache")).expect(200);
    assert_eq!(column(list(&found["concepts"]), "relation"), ["broad"]);
    assert!(senses(&app, "zaps")[0].starts_with("CL") && senses(&app, "brain+fog") == ["C0009676"]);

    // A dissent that is undone leaves the decision as it was, and a concept that publishing made can be named.
    assert_eq!(vote(&second, reject("brain fog"))["status"], "disputed");
    assert_eq!(second.post(&format!("{V}/undo"), json!({})).expect(200)["items"][0]["status"], "accepted");
    decide(&app, &[accept("brain zaps", &senses(&app, "zaps")[0]), reject("aid")]);
    let draft = app.upload("vocabularies?name=v", TABLE.replace("aid,C0557034\n", ""));
    app.send("POST", &format!("/v1/vocabularies/{draft}/versions"), "").expect(201);
    assert_eq!(["AIDS", "brain+zaps"].map(|term| senses(&app, term).len()), [1, 1]);

    app.delete(V).expect_problem(409, "in_use", "by its id");
    for version in app.all("/v1/vocabularies") {
        app.delete(&format!("/v1/vocabularies/{}", text(&version["id"]))).expect(204);
    }
    first.send("POST", "/v1/vocabularies?name=v", TABLE).expect_problem(403, "forbidden", "only an admin");
}

#[test]
fn nobody_judges_a_term_twice() {
    let app = TestApp::start();
    let request = app.upload_sample();
    let job = app.mine(&extended(&request, json!({"parameters": {"max_words": 1}})));
    let (curator, votes) = (app.holder("first", "curator"), "/v1/vocabularies/starter/votes");
    let queue = |client: &Client, job: &str| client.all(&format!("{job}/suggestions?status=open&unvoted=true"));
    let before = queue(&curator, &job);
    curator.post(votes, reject(text(&before[0]["term"]))).expect(201);
    app.post("/v1/vocabularies/starter/decisions", json!({"items": [reject(text(&before[1]["term"]))]})).expect(201);
    assert_eq!(queue(&curator, &job), before[2..]);
    let others = queue(&app.holder("second", "curator"), &job);
    assert_eq!(others[..2], [extended(&before[0], json!({"votes": 1})), before[2].clone()]);
    assert_eq!(app.all(&format!("{job}/suggestions?status=rejected"))[0]["decision"]["by"], json!(["admin"]));

    let next = app.mine(&request);
    app.delete(&format!("/v1/corpora/{}", text(&request["corpora"][0]))).expect(204);
    let rejected = app.all(&format!("{next}/suggestions?status=rejected"));
    assert_eq!((rejected.len(), &rejected[0]["term"], &rejected[0]["score"]), (1, &before[1]["term"], &json!(0.0)));
    let new = app.all(&format!("{next}/suggestions?new_since={}", job.rsplit('/').next().unwrap()));
    assert_eq!(new.len() + before.len(), app.all(&format!("{next}/suggestions")).len());
    assert!(column(&new, "term").iter().all(|term| term.contains([' ', '-'])));
    assert_eq!(app.get(&format!("{next}/export?words=1")).body.lines().count(), before.len() + 1);
    app.get(&format!("{next}/export?semantic_type=a%00")).expect_problem(422, "invalid_request", "NUL");
}

#[test]
fn simultaneous_votes_and_publications_lose_nothing() {
    let (app, curators) = start();
    let terms: Vec<String> = (0..25).map(|number| format!("term {number}")).collect();
    std::thread::scope(|scope| {
        for curator in &curators {
            scope.spawn(|| terms.iter().for_each(|term| drop(vote(curator, accept(term, "C0018681")))));
        }
        for _ in 0..3 {
            scope.spawn(|| [(); 2].map(|()| publish(&app)));
        }
    });
    assert_eq!(app.get(&format!("{V}/review")).expect(200)["accepted"], 25);
    assert_eq!(publish(&app)["version"], 8);
    let versions = app.all("/v1/vocabularies");
    let added: usize = versions
        .iter()
        .map(|version| app.all(&format!("/v1/vocabularies/{}/changes", text(&version["id"]))).len())
        .sum();
    assert_eq!((versions.len(), added, app.rows(&["ballots"])), (8, 25, 75));
}

#[test]
fn reviews_outlive_a_change_in_how_terms_are_normalised() {
    let (mut app, [first, second, _]) = start();
    vote(&first, reject("weeks"));
    app.sql("UPDATE reviews SET key = 'an older key' RETURNING id");
    vote(&second, reject("week"));
    app.restart(rustix::process::Signal::TERM, &[]);
    assert_eq!(app.all(&format!("{V}/reviews?term=week"))[0]["votes"], 2);
    assert_eq!(app.rows(&["reviews"]), 1);
}

#[test]
fn a_session_cookie_is_private_resists_forms_and_ends() {
    let (app, [curator, ..]) = start();
    let reply = curator.send("POST", "/v1/session", "");
    let cookie = reply.header("set-cookie");
    assert!(cookie.ends_with("HttpOnly; SameSite=Strict"), "{cookie}");
    let (name, token) = cookie.split(';').next().unwrap().split_once('=').unwrap();
    let browser = app.anonymous().with("cookie", &format!("other=1; {name}={token}"));
    assert_eq!(browser.get("/v1/session").expect(200)["name"], "first");
    browser.post(&format!("{V}/votes"), reject("week")).expect_problem(403, "forbidden", "X-Requested-With");
    app.with_key(token).get("/v1/session").expect(401);
    let from = |name, value: &str| browser.with(name, value).post(&format!("{V}/votes"), reject("week"));
    from("origin", "http://elsewhere.example").expect(403);
    from("sec-fetch-site", "same-site").expect(403);
    from("origin", &browser.url).expect(201);
    from("sec-fetch-site", "same-origin").expect(201);
    let page = browser.with("x-requested-with", "fetch");
    let stale = page.with("x-expected-key", text(&app.get("/v1/session").expect(200)["id"]));
    stale.post(&format!("{V}/votes"), reject("week")).expect_problem(409, "wrong_caller", "first has since signed in");
    vote(&page, reject("week"));
    page.delete("/v1/session").expect(204);
    browser.get("/v1/session").expect(401);
    assert!(
        app.anonymous()
            .get("/")
            .header("content-security-policy")
            .starts_with("default-src 'none'; script-src 'self';")
    );
}

#[test]
fn versions_share_their_import_and_any_of_them_can_go_first() {
    let (app, _) = start();
    let export = |id: &str| app.get(&format!("/v1/vocabularies/{id}/export?format=csv")).body;
    for order in [[0, 1, 2, 3], [3, 1, 0, 2]] {
        let mut ids = vec![text(&app.all("/v1/vocabularies")[0]["id"]).to_owned()];
        for decision in [accept("sore head", "C0018681"), reject("confusion"), accept("chill", "C0009264")] {
            decide(&app, &[decision]);
            ids.push(text(&publish(&app)["id"]).to_owned());
        }
        assert_eq!(app.rows(&["imported_entries"]), 6);
        let mut left: Vec<(&String, String)> = ids.iter().map(|id| (id, export(id))).collect();
        assert!(left[3].1.contains("headache") && left[3].1.contains("chill") && !left[3].1.contains("confusion"));
        for at in order {
            app.delete(&format!("/v1/vocabularies/{}", ids[at])).expect(204);
            left.retain(|(id, _)| **id != ids[at]);
            left.iter().for_each(|(id, rows)| assert_eq!(export(id), *rows));
        }
        assert_eq!(app.rows(&["imported_entries", "curated_entries", "retired_entries"]), 0);
        app.upload("vocabularies?name=v", TABLE);
    }
}

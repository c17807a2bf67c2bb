//! Every list pages to its true end, and a count is a count.

use std::collections::BTreeSet;

use layterm::discovery::mining::{Corpus, Document, PhraseTable};
use layterm::progress::Progress;
use regex::Regex;
use serde_json::json;

use crate::app::{TestApp, extended};
use crate::mining::{counting_all, reader, vocabulary};

#[test]
fn every_list_pages_to_its_end_at_any_size() {
    let app = TestApp::start();
    let request = crate::upkeep::upload_forum(&app);
    let job = app.mine(&extended(&request, json!({"parameters": {"min_authors": 5}})));
    for name in ["one", "two", "three"] {
        app.holder(name, "reader");
        app.upload("corpora", "A post.");
        // The tests' mirror is empty, so this fails, and is listed.
        let import = app.post("/v1/imports", json!({})).expect(202)["id"].take();
        app.finished(&format!("/v1/jobs/{}", import.as_str().unwrap()));
        app.upload(&format!("vocabularies?name={name}"), "term,cui\nheadache,C0018681\n");
        app.post("/v1/vocabularies/starter/local-concepts", json!({"name": name})).expect(201);
        let items = [json!({"term": format!("fog {name}"), "verdict": "accept"})];
        app.post("/v1/vocabularies/starter/decisions", json!({"items": items})).expect(201);
        for (path, more) in [("/v1/jobs", json!({})), ("/v1/evaluations", json!({"protocol": "he2017"}))] {
            let id = app.post(path, extended(&request, more)).expect(202)["id"].take();
            let path = format!("{path}/{}", id.as_str().unwrap());
            app.send("POST", &format!("{path}/cancel"), "");
            app.finished(&path);
        }
    }
    for cui in ["C0018681", "C0002170", "C0027051"] {
        let wording = json!({"explanation": "In the curators' own words."}).to_string();
        app.send("PUT", &format!("/v1/vocabularies/starter/wordings/{cui}"), wording).expect(200);
    }
    app.send("POST", "/v1/vocabularies/starter/versions", "").expect(201);
    // Seeds that few people use are not listed, and the gaps that they leave must not end the list.
    assert_ne!(app.sql("SELECT max(number) + 1 FROM seeds"), app.sql("SELECT count(*) FROM seeds"));

    let of_job = |table| format!("{table} WHERE attempt = (SELECT min(attempt) FROM jobs)");
    let lists = [
        ("/v1/keys", "keys".to_owned()),
        ("/v1/corpora", "corpora".to_owned()),
        ("/v1/vocabularies", "vocabularies".to_owned()),
        ("/v1/jobs", "jobs WHERE design IS NULL AND import IS NULL".to_owned()),
        ("/v1/imports", "jobs WHERE import IS NOT NULL".to_owned()),
        ("/v1/evaluations", "jobs WHERE design IS NOT NULL".to_owned()),
        ("/v1/jobs/{id}/suggestions", of_job("suggestions")),
        ("/v1/jobs/{id}/clusters", of_job("clusters")),
        ("/v1/jobs/{id}/seeds", of_job("seeds")),
        ("/v1/jobs/{id}/groups", of_job("suggestion_groups")),
        ("/v1/jobs/{id}/conflicts", of_job("conflicts")),
        ("/v1/jobs/{id}/trends", "rising_terms, unnest(terms) WHERE period = 10".to_owned()),
        ("/v1/vocabularies/{vocabulary}/reviews", "reviews".to_owned()),
        ("/v1/vocabularies/{vocabulary}/local-concepts", "own_concepts".to_owned()),
        ("/v1/vocabularies/{vocabulary}/wordings", "concept_wordings".to_owned()),
        ("/v1/vocabularies/{vocabulary}/changes", "changes".to_owned()),
    ];
    for (route, rows) in &lists {
        let path = route.replace("/v1/jobs/{id}", &job).replace("{vocabulary}", "starter");
        let whole = app.all(&path);
        assert!(whole.len() >= 3, "{route}");
        assert_eq!(whole.len() as u64, app.rows(&[rows]), "{route}");
        for limit in [1, 2, 3, 7, 50] {
            assert_eq!(app.all_by(&path, limit), whole, "{route} by {limit}");
        }
    }

    let reference = app.get("/openapi.yaml").body;
    let routes = Regex::new(r"(?m)^  (/\S+):$").unwrap();
    let starts: Vec<_> = routes.captures_iter(&reference).map(|found| found.get(1).unwrap()).collect();
    let ends = starts.iter().skip(1).map(|route| route.start()).chain([reference.len()]);
    let paged = starts.iter().zip(ends).filter(|(route, end)| reference[route.end()..*end].contains("name: cursor"));
    let paged: BTreeSet<&str> = paged.map(|(route, _)| route.as_str()).collect();
    // No table holds the pending changes. Their own test pages them.
    let tested = lists.iter().map(|&(route, _)| route).chain(["/v1/vocabularies/{vocabulary}/pending"]);
    assert_eq!(paged, tested.collect(), "each paged route belongs in this test");
}

#[test]
fn authors_are_counted_exactly() {
    let post = |number: u64| Document {
        number,
        text: format!("brain fog {number}"),
        author: Some(number % 1358),
        ..Document::default()
    };
    let documents: Vec<Document> = (0..5000).map(post).collect();
    let parameters = counting_all();
    let progress = Progress::default();
    let corpus = Corpus::in_shards_of(20_000, reader(&documents), &parameters, usize::MAX, &progress).unwrap();
    let table = PhraseTable::mine(&corpus, &vocabulary(&[])).unwrap();
    let phrase = table.phrases.iter().find(|phrase| phrase.term == "brain fog").unwrap();
    assert_eq!(phrase.evidence.authors(), 1358);
}

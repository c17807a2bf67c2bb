use std::io::Write;

use serde_json::json;

use crate::app::{POSTS, TestApp, VOCABULARY, column};

pub fn gzip(content: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

pub fn multipart(files: &[(&str, &str)]) -> String {
    let part = |(name, content): &(&str, &str)| {
        format!("--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n{content}\r\n")
    };
    files.iter().map(part).collect::<String>() + "--edge--\r\n"
}

pub const MULTIPART: &str = "multipart/form-data; boundary=edge";

#[test]
fn a_corpus_is_counted_and_its_authors_are_hashed() {
    let app = TestApp::start();
    let lines = "{\"text\": \"my knee aches\", \"author\": \"some-handle\"}\nnot json\n{\"text\": \"mine too\"}\n";
    let corpus = app.send("POST", "/v1/corpora?filename=knees.jsonl.gz", gzip(lines)).expect(201);
    assert_eq!((&corpus["name"], &corpus["documents"], &corpus["words"]), (&json!("knees"), &json!(2), &json!(5)));
    assert_eq!((&corpus["skipped"][0]["count"], &corpus["skipped"][0]["first_lines"]), (&json!(1), &json!([2])));
    assert_eq!(app.sql("SELECT count(author) FROM documents"), "1");
    assert!(!app.sql("SELECT json_agg(documents) FROM documents").contains("some-handle"));

    let form =
        multipart(&[("a.csv", "id,story,other\n1,it hurts,x\n"), ("b.csv", "id,story,other\n2,it still hurts,y\n")]);
    let corpus = app.with("content-type", MULTIPART).send("POST", "/v1/corpora?text_field=story", form).expect(201);
    assert_eq!((&corpus["documents"], &corpus["words"]), (&json!(2), &json!(5)));
    let first = app.get("/v1/corpora?limit=1").expect(200);
    let second =
        app.get(&format!("/v1/corpora?limit=1&cursor={}", crate::app::text(&first["next_cursor"]))).expect(200);
    assert_eq!((&first["items"][0]["name"], &second["items"][0]["name"]), (&json!("a"), &json!("knees")));
    assert!(second["next_cursor"].is_null());
}

#[test]
fn a_failed_upload_leaves_nothing() {
    let app = TestApp::start_with(&[("LAYTERM_MAX_UPLOAD_BYTES", "1000000")]);
    app.send("POST", "/v1/corpora", "").expect_problem(422, "unreadable_file", "empty");
    app.send("POST", "/v1/corpora", "%PDF-1.7\n").expect_problem(422, "unreadable_file", "PDF");
    app.send("POST", "/v1/vocabularies?name=v", POSTS).expect_problem(422, "unreadable_file", "corpus");
    app.send("POST", "/v1/vocabularies", VOCABULARY).expect_problem(400, "bad_request", "?name=");
    // Several batches of this one have been copied in by the time that its end is found missing.
    let archive = gzip(&POSTS.repeat(25));
    app.send("POST", "/v1/corpora", &archive[..archive.len().min(1_000_000) - 20]).expect_problem(
        422,
        "unreadable_file",
        "cut short",
    );
    let refusal = std::io::read_to_string(crate::faults::begin_upload(&app, 1_000_001)).unwrap();
    assert!(refusal.starts_with("HTTP/1.1 413") && refusal.contains("max_upload_bytes"), "{refusal}");
    assert_eq!(app.rows(&["corpora", "documents", "vocabulary_names", "vocabularies", "imported_entries"]), 0);
}

#[test]
fn only_an_admin_uploads_under_an_existing_name_and_that_makes_a_draft() {
    let app = TestApp::start();
    let curator = app.holder("curator", "curator");
    let first = curator.upload("vocabularies?name=starter", VOCABULARY);
    curator.send("POST", "/v1/vocabularies?name=starter", VOCABULARY).expect_problem(403, "forbidden", "admin");
    let draft =
        app.send("POST", "/v1/vocabularies?name=starter", "term,cui\nknee,C0022742\nknees,C0022742\n").expect(201);
    assert_eq!((&draft["terms"], &draft["concepts"], &draft["published_at"]), (&json!(2), &json!(1), &json!(null)));
    assert_eq!(app.get("/v1/vocabularies/starter").expect(200)["id"], first);
    assert_eq!(column(&app.all("/v1/vocabularies?name=starter"), "name").len(), 2);
    app.delete(&format!("/v1/vocabularies/{first}")).expect(204);
    assert_eq!(app.rows(&["imported_entries"]), 2);
}

#[test]
fn a_repeated_request_creates_one_thing() {
    let app = TestApp::start();
    let request = app.upload_sample();
    let cases = [
        ("/v1/corpora", POSTS.to_owned(), "corpora"),
        ("/v1/vocabularies?name=other", VOCABULARY.to_owned(), "vocabularies"),
        ("/v1/jobs", request.to_string(), "jobs"),
        ("/v1/keys", json!({"name": "x", "role": "app"}).to_string(), "keys"),
    ];
    for (path, body, table) in cases {
        let (client, before) = (app.with("idempotency-key", table), app.rows(&[table]));
        let id =
            || serde_json::from_str::<serde_json::Value>(&client.send("POST", path, &body).body).unwrap()["id"].clone();
        let ids = std::thread::scope(|scope| [(); 3].map(|()| scope.spawn(id)).map(|thread| thread.join().unwrap()));
        assert!(ids[0].is_string() && ids.iter().all(|other| *other == id()), "{path}: {ids:?}");
        assert_eq!(app.rows(&[table]), before + 1);
    }
    let reused = app.with("idempotency-key", "corpora").send("POST", "/v1/corpora", "another text altogether");
    reused.expect_problem(422, "idempotency_key_reused", "new one");
}

#[test]
fn a_count_column_is_mined_as_its_whole_log_would_be() {
    let app = TestApp::start();
    let request = app.upload_sample();
    let counted = [("why is my knee clicking", 40), ("clicking jaw", 12), ("sore knee clicking", 1)];
    let table: String = counted.iter().map(|(query, count)| format!("{query},{count}\n")).collect();
    let table = format!("Top searches,Hits\n{table}");
    let log: String = counted.iter().map(|(query, count)| format!("{query}\n").repeat(*count)).collect();
    let mine = |corpus: String| {
        let job = app.mine(&crate::app::extended(&request, json!({"corpora": [corpus], "methods": ["frequency"]})));
        let suggestions = app.all(&format!("{job}/suggestions"));
        Vec::from_iter(suggestions.iter().map(|item| json!([item["term"], item["frequency"], item["authors"]])))
    };
    let weighed = mine(app.upload("corpora?kind=queries&count_field=Hits", &table));
    assert!(weighed.contains(&json!(["knee clicking", 41, 41])), "{weighed:?}");
    assert_eq!(weighed, mine(app.upload("corpora?kind=queries", log)));
    app.send("POST", "/v1/corpora?count_field=Hits", table).expect_problem(422, "invalid_request", "queries");
}

#[test]
fn a_file_is_sent_once_and_offers_its_columns() {
    let app = TestApp::start();
    let table = "who,\"What, if anything, hurts\"\nfirst one,my knee\nsecond one,sore throat\n";
    let id = app.send("POST", "/v1/uploads?filename=survey.csv", table).expect(201)["id"].take();
    let id = id.as_str().unwrap();
    let columns = json!(["who", "What, if anything, hurts"]);
    let unclear = app.send("POST", &format!("/v1/corpora?upload={id}&dry_run=true"), "");
    assert_eq!(unclear.expect(422)["columns"], columns);

    let chosen = format!("/v1/corpora?upload={id}&text_field=What%2C+if+anything%2C+hurts");
    assert_eq!(app.send("POST", &format!("{chosen}&dry_run=true"), "").expect(200)["columns"], columns);
    app.holder("other", "curator").send("POST", &chosen, "").expect_problem(404, "upload_expired", "send it again");
    let stored = app.send("POST", &chosen, "").expect(201);
    assert_eq!((&stored["name"], &stored["documents"]), (&json!("survey"), &json!(2)));
    app.delete(&format!("/v1/uploads/{id}")).expect(204);
    app.send("POST", &chosen, "").expect(404);
}

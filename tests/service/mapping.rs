//! The default ranking and the mapper. The first run downloads an ONNX encoder.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};

use layterm::discovery::ranking::{Decision, Knowledge, Method, RankingContext};
use serde_json::{Value, json};

use crate::app::{POSTS, TestApp, VOCABULARY, column, extended, layterm, list, text};
use crate::cli::{SAMPLE, failure, output};
use crate::mining::{sample_posts, starter_vocabulary, with_context};

const BUILTIN: (&str, &str) = ("LAYTERM_ENCODER", "builtin");
const ONNX: (&str, &str) = ("LAYTERM_ENCODER", layterm::ml::encoder::MINILM);

fn map(app: &TestApp, vocabulary: &str, phrases: &[&str]) -> Vec<Value> {
    list(&app.post(&format!("/v1/vocabularies/{vocabulary}/map"), json!({"phrases": phrases})).expect(200)["results"])
        .to_vec()
}

#[test]
fn a_job_with_the_encoder_puts_real_terms_first_and_says_what_each_is() {
    let app = TestApp::start_with(&[BUILTIN]);
    let job = app.mine(&app.upload_sample());
    assert_eq!(app.get(&job).expect(200)["models"]["encoder"], "builtin");
    let suggestions = app.all(&format!("{job}/suggestions"));
    let of = |term: &str| suggestions.iter().find(|item| text(&item["term"]).eq_ignore_ascii_case(term)).unwrap();
    for (term, kind, long_form) in [
        ("keytones", "misspelling", json!("ketones")),
        ("endo", "abbreviation", json!("endocrinologist")),
        ("blood work", "synonym", json!(null)),
        ("ozempic", "unmapped", json!(null)),
    ] {
        let item = of(term);
        assert_eq!(
            (text(&item["kind"]), &item["long_form"], text(&item["mapped_by"])),
            (kind, &long_form, "encoder"),
            "{item}"
        );
        assert!(item["rank"].as_u64() < of("weeks")["rank"].as_u64() && item["rank"].as_u64() < Some(80), "{item}");
    }
    let detail = app.get(&format!("{job}/suggestions/{}", text(&of("a1c")["id"]))).expect(200);
    assert!(text(&detail["reasons"][0]).contains("whole health term"), "{detail}");

    let phrases = ["my head is hurting me", " Dostarlimab ", "", "my head is pounding"];
    let results = map(&app, "starter", &phrases);
    assert_eq!(column(&results, "phrase"), phrases);
    assert_eq!(results[3]["mappings"][0]["consumer_name"], "headache");
    assert_eq!(results[0]["mappings"][0]["consumer_name"], "headache");
    assert_eq!(results[0]["proposal"], extended(&results[0]["mappings"][0], json!({"relation": "exact"})));
    assert_eq!((&results[1]["proposal"], &results[2]["mappings"]), (&Value::Null, &json!([])));

    let csv = app.get(&format!("{job}/export")).body;
    let rows: Vec<HashMap<String, String>> = csv::Reader::from_reader(csv.as_bytes()).deserialize().flatten().collect();
    assert_eq!(rows.len(), suggestions.len());
    for (row, item) in rows.iter().zip(&suggestions) {
        for field in ["cui", "relation"] {
            assert_eq!(row[field], item["proposal"][field].as_str().unwrap_or_default(), "{item}");
        }
        assert_eq!(row["authors"], item["authors"].to_string());
    }
}

#[test]
fn only_new_strings_are_encoded_and_no_phrase_is_kept() {
    let cache = tempfile::tempdir().unwrap();
    let shared = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache/models");
    std::fs::create_dir_all(&shared).unwrap();
    std::os::unix::fs::symlink(shared, cache.path().join("models")).unwrap();
    let app = TestApp::start_with(&[ONNX, ("LAYTERM_CACHE_DIR", cache.path().to_str().unwrap())]);
    let vectors = || {
        let folder = std::fs::read_dir(cache.path().join("vectors")).unwrap().next().unwrap().unwrap().path();
        std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() / (16 + 384)
    };
    app.upload("vocabularies?name=first", VOCABULARY);
    let (fresh, kept) = (map(&app, "first", &["tummy hurts"]), vectors());
    app.upload("vocabularies?name=second", format!("{VOCABULARY}zygomatic arch\tC0162485\t\t\n"));
    assert_eq!(
        map(&app, "second", &["a new phrase", "tummy hurts"])[1]["mappings"][0]["cui"],
        fresh[0]["mappings"][0]["cui"]
    );
    assert_eq!(vectors(), kept + 1);
}

#[test]
fn an_encoder_that_cannot_be_had_names_the_other_options() {
    let hub = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", hub.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in hub.incoming().flatten() {
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            (&stream).write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\nConnection: close\r\n\r\nwrong").unwrap();
        }
    });
    let cache = tempfile::tempdir().unwrap();
    for (encoder, cause) in [(ONNX.1, "not the pinned one"), ("./nowhere", "holds no model.onnx")] {
        let mut command = layterm();
        command
            .arg("mine")
            .args(SAMPLE)
            .args(["--encoder", encoder])
            .env("HF_ENDPOINT", &address)
            .env("LAYTERM_CACHE_DIR", cache.path());
        let error = failure(&mut command);
        assert!([cause, "a folder", "`none`"].iter().all(|words| error.contains(words)), "{error}");
    }
}

#[test]
fn spam_signatures_and_reposts_lift_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let spam = (0..300).flat_map(|number| {
        [
            json!({"author": format!("bot-{number}"), "text": format!("Order {number} now: try our miracle glucose cleanse today at {number} off")}),
            json!({"author": format!("fan-{number}"), "text": format!("Me too, {number} times.\nAsk me about thyroid detox therapy")}),
        ]
    });
    let path = folder.path().join("posts.jsonl");
    std::fs::write(&path, spam.fold(POSTS.to_owned(), |all, post| all + &post.to_string() + "\n")).unwrap();
    let top = output(layterm().arg("mine").arg(path).args(&SAMPLE[1..]).args(["--top", "50"]));
    assert!(
        top.contains("brain fog") && !["cleanse", "detox", "miracle"].iter().any(|word| top.contains(word)),
        "{top}"
    );
}

#[test]
fn the_next_job_learns_from_decisions() {
    with_context(&sample_posts(), &starter_vocabulary(), &Default::default(), |context| {
        let ranks = |decisions: &[Decision]| {
            let context =
                RankingContext::new(context.corpus, context.table, Knowledge { decisions, ..context.knowledge });
            let order = Method::Default.rank(&context).unwrap().order;
            ["brain fog", "brain zap"]
                .map(|key| *order.iter().find(|(id, _)| context.table[*id].key == key).map(|(_, score)| score).unwrap())
        };
        let rejected =
            ["brain fog", "brain zapping", "zaps", "head zaps", "brain buzz"].map(|term| Decision::new(term, false));
        let (before, after) = (ranks(&[]), ranks(&rejected));
        assert!(before[0] > 0.0 && after[0] == 0.0 && after[1] < before[1], "{before:?} {after:?}");
        // A rejection covers what was judged, and an acceptance its other word orders too.
        assert!(ranks(&[Decision::new("fog brain", false)])[0] > 0.0);
        assert_eq!(ranks(&[Decision::new("fog brain", true)])[0], 0.0);
    });
}

#[test]
#[ignore = "needs real data"]
fn the_chv_never_offers_a_stop_concept_or_a_known_wrong_mapping() {
    let chv = crate::real_data::real_file(crate::real_data::CHV);
    let app = TestApp::start();
    // With our errata, a twin may rightly list what the CHV calls wrong for the concept that it is merged into.
    app.upload("vocabularies?name=chv&errata=false", std::fs::read(chv).unwrap());
    let results = map(&app, "chv", &["chrons disease", "dostarlimab"]);
    assert_eq!((text(&results[0]["mappings"][0]["cui"]), &results[1]["confident"]), ("C0010346", &json!(false)));
    let facts: Vec<[String; 3]> =
        serde_json::from_str(&app.sql("SELECT json_agg(ARRAY[kind, cui, text]) FROM concept_facts")).unwrap();
    assert!(facts.len() > 7000);
    for facts in facts.chunks(1000) {
        for ([kind, cui, term], result) in
            facts.iter().zip(map(&app, "chv", &facts.iter().map(|[.., term]| term.as_str()).collect::<Vec<_>>()))
        {
            assert!(!column(list(&result["mappings"]), "cui").contains(&cui.as_str()), "{kind}: {term} → {cui}");
        }
    }
}

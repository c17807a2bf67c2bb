//! The routes that apps call.

use std::sync::{Arc, LazyLock};

use layterm::apps::{Index, Selection, Style, Unit};
use layterm::formats::read::{InputFile, read_vocabulary};
use layterm::vocabulary::{Entry, Record};
use proptest::prelude::*;
use serde_json::json;

use crate::app::{TestApp, column, eventually, list, text};
use crate::mining::{seeded, vocabulary};

fn index(terms: &[&str]) -> Index {
    Index::new(Arc::new(vocabulary(terms)), false)
}

fn found<'a>(index: &'a Index, text: &'a str) -> Vec<&'a str> {
    index.annotate(text, Selection::EXACT, Unit::Codepoints).into_iter().map(|found| found.text).collect()
}

#[test]
fn annotate_matches_spellings_and_respects_acronyms() {
    for (terms, text, expected) in [
        (&["beta-blocker"][..], "my beta blocker", &["beta blocker"][..]),
        (
            &["Parkinson's disease"],
            "Parkinsons disease, parkinson’s disease",
            &["Parkinsons disease", "parkinson’s disease"],
        ),
        (&["AIDS"], "hearing aids", &[]),
        (&["AIDS"], "has AIDS", &["AIDS"]),
        (&["MS", "ALL", "MI"], "I have MS", &["MS"]),
        (&["MS", "ALL", "MI"], "all of it. ALL OF IT", &[]),
        (&["MRI"], "two MRIs and an M.R.I", &["MRIs", "M.R.I"]),
        (&["in", "but", "this", "chest"], "but this is in my chest", &["chest"]),
        (&["chest", "pain", "chest pain"], "chest pain", &["chest pain"]),
        (&["chest", "pain", "chest pain"], "my chest. Pain, too", &["chest", "Pain"]),
        (
            &["HIV/AIDS", "chest pain", "long QT (LQT)"],
            "HIV/AIDS, chest, pain, long QT (LQT)",
            &["HIV/AIDS", "long QT (LQT)"],
        ),
        (&["pain"], "Spain, painting, https://pain.example", &[]),
    ] {
        assert_eq!(found(&index(terms), text), expected, "{text}");
    }
    let nested = index(&["chest", "pain", "chest pain", "oxygen"]);
    let spans = |text, overlaps| {
        nested
            .annotate(text, Selection { overlaps, ..Selection::default() }, Unit::Codepoints)
            .iter()
            .map(|found| (found.start, found.end))
            .collect::<Vec<_>>()
    };
    assert_eq!(spans("chest pain", true), [(0, 10), (0, 5), (6, 10)]);
    assert_eq!(spans("‘ oxygen", false), [(2, 8)]);
}

proptest! {
    #![proptest_config(seeded(256))]
    #[test]
    fn offsets_slice_back_to_the_match_in_every_unit(
        pieces in prop::collection::vec(prop::sample::select(&["chest", "Pain", "Ménière's", "😷", "é\u{301}", "’", "&amp;", "<br>", "-", ".", "\n", "中"]), 0..20),
    ) {
        let (index, text) = (index(&["chest", "pain", "chest pain", "meniere"]), format!("😷 pain {}", pieces.join(" ")));
        let all = |unit| index.annotate(&text, Selection { overlaps: true, ..Selection::default() }, unit);
        let (points, units): (Vec<char>, Vec<u16>) = (text.chars().collect(), text.encode_utf16().collect());
        prop_assert!(!all(Unit::Utf8).is_empty());
        for ((bytes, by_point), by_unit) in all(Unit::Utf8).iter().zip(all(Unit::Codepoints)).zip(all(Unit::Utf16)) {
            prop_assert_eq!(&text[bytes.start..bytes.end], bytes.text);
            prop_assert_eq!(String::from_iter(&points[by_point.start..by_point.end]), bytes.text);
            prop_assert_eq!(String::from_utf16(&units[by_unit.start..by_unit.end]).unwrap(), bytes.text);
        }
    }
}

#[test]
fn simplify_keeps_case_number_and_articles_and_leaves_what_is_unsure() {
    let names = [
        ("myocardial infarction", "heart attack"),
        ("otalgia", "earache"),
        ("renal calculus", "kidney stones"),
        ("contusion", "bruise"),
        ("neoplasm", "tumor"),
        ("neoplasm", "growth"),
    ];
    let entry = |(name, lay): (&str, &str)| Entry {
        cui: lay.into(),
        term: name.into(),
        name: name.into(),
        consumer_name: lay.into(),
        ..Entry::default()
    };
    let index = Index::new(Arc::new(names.into_iter().map(entry).map(Record::Entry).collect()), false);
    for (text, expected) in [
        ("Myocardial infarctions follow a myocardial infarction.", "Heart attacks follow a heart attack."),
        ("MYOCARDIAL INFARCTION: see Myocardial Infarction", "HEART ATTACK: see Heart Attack"),
        ("An otalgia, an otalgia or a contusion", "An earache, an earache or a bruise"),
        ("a renal calculus, two renal calculi", "a kidney stone, two kidney stones"),
        ("a neoplasm has two senses", "a neoplasm has two senses"),
        ("post-myocardial infarction care", "post-myocardial infarction care"),
    ] {
        assert_eq!(index.simplify(text, Style::Replace, Unit::Codepoints).text, expected);
    }
}

static CHV: LazyLock<Index> = LazyLock::new(|| {
    let (files, mut records) =
        ([InputFile { path: crate::real_data::real_file(crate::real_data::CHV), name: String::new() }], Vec::new());
    let mut keep = |record| {
        records.push(record);
        std::ops::ControlFlow::Continue(())
    };
    read_vocabulary(&files, &Default::default(), &Default::default(), &mut keep).unwrap();
    Index::new(Arc::new(records.into_iter().collect()), false)
});

#[test]
#[ignore = "needs real data"]
fn the_chv_is_annotated_without_its_noise() {
    let chv = &*CHV;
    assert_eq!(found(chv, "but this is in my chest"), ["chest"]);
    assert_eq!(
        found(chv, "People told us that it aids the sleep, all day. He has AIDS and MS"),
        ["sleep", "AIDS", "MS"]
    );
    assert_eq!(found(chv, "As a result of lung cancer and 3 groups of bones"), ["lung cancer", "bones"]);
    let unsure = "an earache, chickenpox, hemorrhages, nerve tissue";
    assert_eq!(chv.simplify(unsure, Style::Replace, Unit::Utf8).text, unsure);
    assert_eq!(chv.simplify("hypertension", Style::Replace, Unit::Utf8).text, "high blood pressure");
    let cold = ["C0009264", "C0009443", "C0235150"];
    assert_eq!(chv.lookup("cold").iter().map(|sense| sense.meaning.cui).collect::<Vec<_>>(), cold);
    assert_eq!(
        chv.annotate("a cold", Selection::EXACT, Unit::Utf8)[0]
            .concepts
            .iter()
            .map(|sense| &*sense.cui)
            .collect::<Vec<_>>(),
        cold
    );
    assert_eq!(
        chv.simplify("He had a myocardial infarction.", Style::Replace, Unit::Utf8).text,
        "He had a heart attack."
    );
}

#[test]
#[ignore = "needs real data"]
fn the_chv_completes_the_exact_term_first_and_offers_no_disparaged_spelling() {
    let chv = &*CHV;
    for typed in ["heart attack", "heart att", "hea attac", "haert attack", "heart atack"] {
        assert_eq!(chv.complete(typed, 10)[0].term, "heart attack", "{typed}");
    }
    for disparaged in chv.vocabulary().terms().iter().filter(|term| term.is_disparaged).step_by(20) {
        let offered = chv.complete(&disparaged.text, 10);
        let is_proper = |offer: &layterm::apps::Completion| {
            chv.concept(offer.cui).is_some()
                && chv
                    .vocabulary()
                    .with_key(&layterm::text::term_key(offer.term))
                    .any(|row| *row.text == *offer.term && !row.is_disparaged)
        };
        assert!(offered.iter().all(is_proper), "{}", disparaged.text);
        assert_eq!(
            offered.iter().map(|offer| offer.cui).collect::<std::collections::HashSet<_>>().len(),
            offered.len()
        );
    }
}

#[test]
fn the_routes_name_their_version_and_keep_to_their_limits() {
    let app = TestApp::start_with(&[("LAYTERM_CORS_ORIGINS", "https://app.example"), ("LAYTERM_LOADED_VERSIONS", "1")]);
    app.upload_sample();
    app.upload("vocabularies?name=other", "term,cui\nknee,C0022742\n");
    let (client, v) = (app.holder("app", "app").with("origin", "https://app.example"), "/v1/vocabularies/starter");
    let reply = client.get(&format!("{v}/lookup?q=Heart+attacks"));
    let answer = reply.expect(200);
    assert_eq!((&answer["vocabulary"]["version"], &answer["concepts"][0]["cui"]), (&json!(1), &json!("C0027051")));
    assert_eq!(reply.header("access-control-allow-origin"), "https://app.example");
    assert_eq!(
        client.with("origin", "https://other.example").get("/healthz").header("access-control-allow-origin"),
        ""
    );
    client.with("if-none-match", reply.header("etag")).get(&format!("{v}/lookup?q=Heart+attacks")).expect(304);
    assert_eq!(client.get("/v1/vocabularies/other/complete?q=kn").expect(200)["items"][0]["term"], "knee");

    assert!(
        column(list(&client.get(&format!("{v}/concepts/C0027051")).expect(200)["terms"]), "term")
            .contains(&"heart attack")
    );
    client.get(&format!("{v}/concepts/C0")).expect_problem(404, "not_found", "lookup");
    let expanded = client.post(&format!("{v}/expand"), json!({"text": "😷 heart attack signs"})).expect(200);
    assert_eq!(expanded["terms"][0]["concepts"][0]["professional"][0], "myocardial infarction");
    let annotated = client.post(&format!("{v}/annotate?offsets=utf16"), json!({"text": "😷\0 headache"})).expect(200);
    assert_eq!(annotated["matches"][0]["start"], 4);
    assert_eq!(
        client.post(&format!("{v}/simplify"), json!({"text": "a myocardial infarction"})).expect(200)["text"],
        "a heart attack"
    );
    assert_eq!(client.get(&format!("{v}/complete?q=%00%25")).expect(200)["items"], json!([]));
    client.post(&format!("{v}/annotate"), json!({"text": "x".repeat((1 << 20) + 1)})).expect_problem(
        413,
        "too_large",
        "max_text_bytes",
    );
    client.post(&format!("{v}/map"), json!({"phrases": vec!["x"; 1001]})).expect_problem(
        413,
        "too_large",
        "max_phrases",
    );
}

#[test]
fn a_publication_and_a_revocation_reach_every_server() {
    let app = TestApp::start();
    let other = TestApp::start_with(&[("DATABASE_URL", &app.database_url())]);
    app.upload("vocabularies?name=v", "term,cui\nconfusion,C0009676\n");
    let key = app.post("/v1/keys", json!({"name": "app", "role": "app"})).expect(201);
    let (client, lookup) = (other.with_key(text(&key["key"])), "/v1/vocabularies/v/lookup?q=brain+fog");
    let cached = client.with("if-none-match", client.get(lookup).header("etag"));
    app.post("/v1/vocabularies/v/decisions", json!({"items": [{"term": "brain fog", "verdict": "accept"}]}))
        .expect(201);
    app.send("POST", "/v1/vocabularies/v/versions", "").expect(201);
    assert_eq!(
        list(&eventually(|| Some(cached.get(lookup)).filter(|reply| reply.status == 200)).expect(200)["concepts"])
            .len(),
        1
    );
    app.delete(&format!("/v1/keys/{}", text(&key["id"]))).expect(204);
    eventually(|| (client.get(lookup).status == 401).then_some(()));
}

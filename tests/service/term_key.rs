//! What makes two terms the same, in annotation, completion, mining, review and exports.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use layterm::apps::{Index, Selection, Unit};
use layterm::formats::read::{InputFile, read_vocabulary};
use layterm::text::{Family, TokenKind, term_key, tokenize};
use layterm::vocabulary::{Entry, Record};
use proptest::prelude::*;
use proptest::sample::select;
use regex::Regex;
use serde_json::json;

use crate::app::{TestApp, column, list};
use crate::mining::{counting_all, posts, seeded, vocabulary, with_context};
use crate::real_data::{CHV, real_file};

const TERMS: &[&str] = &[
    "HER2+",
    "HER2-",
    "pr-",
    "er- breast cancer",
    "er+ breast cancer",
    "ER",
    "HIV",
    "x-ray",
    "beta blocker",
    "type 1 diabetes",
    "type 2 diabetes",
    "stage 4",
    "IV fluids",
    "Guillain-Barre syndrome",
    "Hodgkin lymphoma",
    "non-Hodgkin lymphoma",
    "small cell lung cancer",
    "non-small cell lung cancer",
    "hepatitis",
    "hepatitis A",
    "hepatitis A vaccine",
    "vitamin",
    "a vitamin",
    "high blood pressure",
    "covid-19",
];

/// Each term is a concept of its own, whose CUI is the term.
fn index() -> Index {
    Index::new(Arc::new(vocabulary(TERMS)), false)
}

#[test]
fn annotate_keeps_the_meaning() {
    let index = index();
    for (text, expected) in [
        ("my tumor is PR positive", &[][..]),
        ("it is HER2-", &["HER2-"]),
        ("it is HER2− and PR-, not HER2+ve", &["HER2-", "pr-", "HER2+"]),
        ("HER2 was tested", &[]),
        ("er- breast cancer", &["er- breast cancer"]),
        ("HIV+ since May", &["HIV"]),
        ("my PR- it was a record", &[]),
        ("the ER - an x-ray\n- HIV", &["ER", "x-ray", "HIV"]),
        ("non–small cell lung cancer", &["non-small cell lung cancer"]),
        ("non-\nsmall cell lung cancer", &["non-small cell lung cancer"]),
        ("non–Hodgkin lymphoma", &["non-Hodgkin lymphoma"]),
        ("Guillain–Barre syndrome", &["Guillain-Barre syndrome"]),
        ("I had hepatitis a year ago", &["hepatitis"]),
        ("I HAD HEPATITIS A FEW YEARS AGO", &["hepatitis"]),
        ("is hepatitis a serious thing", &["hepatitis"]),
        ("I had hepatitis a years ago", &["hepatitis A"]),
        ("I had hepatitis a.", &["hepatitis A"]),
        ("the hepatitis a vaccine", &["hepatitis A vaccine"]),
        ("take a vitamin", &["vitamin"]),
        ("on a β-blocker", &["beta blocker"]),
        ("type II diabetes, type I diabetes", &["type 2 diabetes", "type 1 diabetes"]),
        ("stage IV, on IV fluids", &["stage 4", "IV fluids"]),
        ("4 fluids", &[]),
        ("high blood\npressure", &["high blood pressure"]),
        ("- high blood\n- pressure", &[]),
        ("high blood\nPressure at work", &[]),
    ] {
        let matches = index.annotate(text, Selection::default(), Unit::Utf8);
        let concepts: Vec<&str> = matches.iter().flat_map(|found| &found.concepts).map(|sense| &*sense.cui).collect();
        assert_eq!(concepts, expected, "{text}");
    }
    let expanded = index.expand("er- breast cancer", Unit::Utf8);
    let senses: Vec<&str> = expanded.iter().flat_map(|term| &term.concepts).map(|sense| sense.meaning.cui).collect();
    assert_eq!(senses, ["er- breast cancer"]);
}

#[test]
fn completion_keeps_the_meaning() {
    let index = index();
    for (typed, expected) in [
        ("her2", &["HER2+", "HER2-"][..]),
        ("her2-", &["HER2-"]),
        ("er+ br", &["er+ breast cancer"]),
        ("covid-", &["covid-19"]),
        ("β-bl", &["beta blocker"]),
        ("type II dia", &["type 2 diabetes"]),
    ] {
        let offered: Vec<&str> = index.complete(typed, 10).iter().map(|item| item.term).collect();
        assert_eq!(offered, expected, "{typed}");
    }
    let row = |term: &str| Record::Entry(Entry { cui: "C0010346".into(), term: term.into(), ..Entry::default() });
    let crohn = Index::new(Arc::new(["crohns's", "crohns", "Crohn's"].map(row).into_iter().collect()), false);
    assert_eq!(crohn.complete("crohn’s", 1)[0].term, "Crohn's");
}

#[test]
fn mining_keeps_signs_and_letters_and_merges_notations() {
    let texts = ["ER+ tumor", "ER- tumor", "vitamin a level", "type II", "type 2", "β-blocker", "beta blocker"];
    let documents: Vec<String> = (0..3).flat_map(|copy| texts.map(|text| format!("{copy}. my {text}"))).collect();
    let known = vocabulary(&["vitamin level"]);
    let frequencies: BTreeMap<String, u32> = with_context(&posts(&documents), &known, &counting_all(), |context| {
        let candidates = context.candidates.iter().map(|&id| &context.table[id]);
        let checked = candidates.inspect(|phrase| assert_eq!(phrase.key, term_key(&phrase.term)));
        checked.map(|phrase| (phrase.term.clone(), phrase.frequency())).collect()
    });
    for (term, frequency) in
        [("ER+", 3), ("ER-", 3), ("ER- tumor", 3), ("vitamin a level", 3), ("type II", 6), ("β-blocker", 6)]
    {
        assert_eq!(frequencies.get(term), Some(&frequency), "{term} in {frequencies:?}");
    }
}

#[test]
fn opposite_signs_are_decided_and_exported_apart() {
    let app = TestApp::start();
    let table = "term,cui\nreceptor positive,C9000001\nreceptor negative,C9000002\ntype 2 diabetes,C9000003\n\
        type II diabetes,C9000003\n";
    app.upload("vocabularies?name=v", table);
    let accept = |term, cui| json!({"term": term, "verdict": "accept", "concepts": [{"cui": cui}]});
    let items = [accept("ER+", "C9000001"), accept("ER-", "C9000002")];
    app.post("/v1/vocabularies/v/decisions", json!({"items": items})).expect(201);
    app.post("/v1/vocabularies/v/decisions", json!({"items": [items[1]]})).expect(201);
    app.send("POST", "/v1/vocabularies/v/versions", "").expect(201);
    for (query, cui) in [("ER%2B", "C9000001"), ("ER-", "C9000002")] {
        let found = app.get(&format!("/v1/vocabularies/v/lookup?q={query}")).expect(200);
        assert_eq!(column(list(&found["concepts"]), "cui"), [cui]);
    }
    let export = |format| app.get(&format!("/v1/vocabularies/v/export?format={format}")).body;
    assert!(export("chv").contains("C9000001\tER+\t") && export("chv").contains("C9000002\tER-\t"));
    // A search engine drops signs, and does not read numerals.
    let synonyms = export("synonyms");
    assert!(!synonyms.contains("er+") && synonyms.contains("type 2 diabetes, type ii diabetes"), "{synonyms}");
}

#[test]
fn local_concepts_of_different_meanings_are_two_and_a_taken_name_says_so() {
    let app = TestApp::start();
    app.upload("vocabularies?name=v", "term,cui\nheadache,C0018681\n");
    let make = |name: &str, explanation: &str| {
        app.post("/v1/vocabularies/v/local-concepts", json!({"name": name, "explanation": explanation}))
    };
    for name in ["HER2- breast cancer", "HER2+ breast cancer", "AIDS", "aid"] {
        let made = make(name, "The first.").expect(201);
        assert_eq!(made["name"], name);
        assert_eq!(make(name, "The first.").expect(201), made);
    }
    make("her2+ breast cancers", "The second.").expect_problem(409, "conflict", "`HER2+ breast cancer`");
    assert_eq!(app.all("/v1/vocabularies/v/local-concepts").len(), 4);
}

/// Pairs of templates that say opposite things of `{}`.
const OPPOSITES: [(&str, &str); 10] = [
    ("{}+", "{}-"),
    ("{}+", "{}−"),
    ("{} +ve", "{} -ve"),
    ("{}(+)", "{}(-)"),
    ("{}", "non-{}"),
    ("{}", "non–{}"),
    ("{}", "no {}"),
    ("hyper{}", "hypo{}"),
    ("pre-{}", "post-{}"),
    ("{}+ PR-", "{}- PR+"),
];

fn are_apart(one: &str, other: &str) -> bool {
    Family::of_key(&term_key(one)) != Family::of_key(&term_key(other))
}

proptest! {
    #![proptest_config(seeded(512))]
    #[test]
    fn opposites_share_neither_key_nor_family(
        before in "([a-z]{3,8} )?",
        word in "[A-Za-z]{2,10}[0-9]?",
        after in "( [a-z]{3,8})?",
        (one, other) in select(&OPPOSITES),
    ) {
        let [one, other] = [one, other].map(|template| format!("{before}{}{after}", template.replace("{}", &word)));
        prop_assert!(are_apart(&one, &other), "{one} and {other}");
    }
}

#[test]
#[ignore = "needs real data"]
fn no_opposites_share_a_key_in_real_vocabularies() {
    let mut terms = Vec::new();
    for name in [CHV, "vocabularies/hp.obo.gz", "vocabularies/doid.obo.gz"] {
        let file = InputFile { path: real_file(name), name: name.to_owned() };
        let mut keep = |record| {
            if let Record::Entry(entry) = record {
                terms.push(entry.term);
            }
            ControlFlow::Continue(())
        };
        read_vocabulary(&[file], &Default::default(), &Default::default(), &mut keep).unwrap();
    }
    // Polarity is read here without the tokeniser.
    let polarity = Regex::new(r"(?i)\b(non|no|hyper|hypo|pre|post)|[a-z0-9](\+)(?: |$)|^\w{1,2}(-)$").unwrap();
    let mut by_key = BTreeMap::<String, (Vec<String>, &str)>::new();
    let mut merged = Vec::new();
    for term in &terms {
        let marks = polarity.captures_iter(term).filter_map(|found| found.iter().skip(1).flatten().next());
        let marks: Vec<String> = marks.map(|mark| mark.as_str().to_lowercase()).collect();
        let (first_marks, first) = by_key.entry(term_key(term)).or_insert((marks.clone(), term));
        if *first_marks != marks {
            merged.push(format!("{first} and {term}"));
        }
        let ends_in_word = tokenize(term).last().is_some_and(|last| last.kind == TokenKind::Word);
        let can_take_sign = ends_in_word && term.ends_with(char::is_alphanumeric);
        for (one, other) in OPPOSITES.into_iter().filter(|_| can_take_sign) {
            if !are_apart(&one.replace("{}", term), &other.replace("{}", term)) {
                merged.push(one.replace("{}", term));
            }
        }
    }
    assert_eq!(merged, [""; 0]);
    assert!(by_key.len() > 100_000);
}

//! Reading a text as its writer meant it. The lines in `data/` are made up.

use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use layterm::apps::{Annotation, Index, Method, Selection, Style, Unit};
use layterm::formats::read::{InputFile, read_vocabulary};
use layterm::vocabulary::{Entry, FactKind, Record, SemanticGroup, VocabularyBuilder};
use proptest::prelude::*;
use serde_json::json;

use crate::app::{TestApp, column, list};
use crate::mining::seeded;
use crate::real_data::{CHV, real_file};

const CONCEPTS: [(&str, &str, &str); 24] = [
    ("C0042963", "vomiting", "symptom"),
    ("C0027497", "nausea", "symptom"),
    ("C0917801", "insomnia", "symptom"),
    ("C0000737", "abdominal pain", "symptom"),
    ("C0015967", "fever", "symptom"),
    ("C0011991", "diarrhea", "symptom"),
    ("C0038454", "stroke", "condition"),
    ("C0010200", "cough", "symptom"),
    ("C0018681", "headache", "symptom"),
    ("C0151315", "stiff neck", "symptom"),
    ("C0002170", "alopecia", "condition"),
    ("C0009443", "common cold", "condition"),
    ("C0036572", "seizure", "symptom"),
    ("C0004604", "back pain", "symptom"),
    ("C0007859", "neck pain", "symptom"),
    ("C0015230", "rash", "symptom"),
    ("C0020615", "hypoglycemia", "condition"),
    ("C0005802", "blood sugar", "substance"),
    ("C0020740", "ibuprofen", "drug"),
    ("C0424000", "suicidal ideation", "symptom"),
    ("C0008031", "chest pain", "symptom"),
    ("C0013404", "dyspnea", "symptom"),
    ("C0019080", "hemorrhage", "condition"),
    ("C0027051", "heart attack", "condition"),
];

static SMALL: LazyLock<Index> = LazyLock::new(|| {
    let records = CONCEPTS.into_iter().flat_map(|(cui, name, group)| {
        let [term, name, consumer_name] = [name; 3].map(String::from);
        let entry = Entry { cui: cui.into(), term, name, consumer_name, ..Entry::default() };
        [Record::Entry(entry), Record::fact(cui, FactKind::Group, group)]
    });
    Index::new(Arc::new(records.collect()), false)
});

fn annotate<'a>(index: &'a Index, text: &'a str) -> Vec<Annotation<'a>> {
    index.annotate(text, Selection::default(), Unit::Utf8)
}

/// Each match's first concept, after `-` if it is denied and `+` if it is somebody else's.
fn read(text: &str) -> String {
    let shown = |found: &Annotation| {
        let name = SMALL.concept(&found.concepts[0].cui).unwrap().meaning.name;
        let mark = |flag, mark| if flag == Some(true) { mark } else { "" };
        format!("{}{}{name}", mark(found.other_person, "+"), mark(found.negated, "-"))
    };
    annotate(&SMALL, text).iter().map(shown).collect::<Vec<_>>().join(", ")
}

#[test]
fn everyday_phrasing_is_understood() {
    for (text, expected) in [
        (
            "I cant sleep and my tummy hurts, no fever though. Got the runs. My mom had a stroke.",
            "insomnia, abdominal pain, -fever, diarrhea, +stroke",
        ),
        ("my hair is falling out and my neck has been so stiff", "alopecia, stiff neck"),
        ("low blood sugar", "hypoglycemia"),
        ("my neck and back hurt", "neck pain, back pain"),
        ("took ibuprofin for a heaadche", "ibuprofen, headache"),
        ("vomiting, and a bit pukey", "vomiting, nausea"),
        ("treated myself when the gas bill fell", ""),
        ("caught a cold", "common cold"),
        ("had a stroke the other day", "stroke"),
        ("a cold beer, a stroke of luck, and the jeans fit", ""),
        ("the commute was a headache and a pain in the neck", ""),
        ("the pain came back after two runs", ""),
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
    let methods = annotate(&SMALL, "fever, tummy hurts, neck has been stiff, ibuprofne");
    let methods: Vec<Method> = methods.iter().filter_map(|found| found.method).collect();
    assert_eq!(methods, [Method::Term, Method::Paraphrase, Method::WordsApart, Method::Typo]);
}

#[test]
fn a_denial_reaches_only_what_it_denies() {
    for (text, expected) in [
        ("cant stop coughing", "cough"),
        ("no fever, cough or rash", "-fever, -cough, -rash"),
        ("tested negative for stroke and fever", "-stroke, -fever"),
        ("coughing, but can't see any rash", "cough, -rash"),
        ("no fever, just a cough", "-fever, cough"),
        ("no fever and my head hurts", "-fever, headache"),
        ("my head doesn't hurt", "-headache"),
        ("the rash is gone", "-rash"),
        ("the rash hasn't gone", "rash"),
        ("the fever has gone up", "fever"),
        ("ibuprofen didn't help my headache", "ibuprofen, headache"),
        ("never had a headache this bad", "headache"),
        ("not sure if it's a rash", "rash"),
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

#[test]
fn a_finding_belongs_to_whom_its_clause_is_about() {
    for (text, expected) in [
        ("my son has a fever and I have a cough", "+fever, cough"),
        ("the baby has been coughing", "+cough"),
        ("Priya has a fever", "+fever"),
        ("she doesn't have a rash", "+-rash"),
        ("worried about dad's stroke and cant sleep", "+stroke, insomnia"),
        ("visited my sister and got a headache", "headache"),
        ("my wife says it's a rash", "rash"),
        ("family history of stroke", "+stroke"),
        ("pain in my chest", "chest pain"),
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

#[test]
fn what_is_urgent_is_caught_in_any_wording() {
    for (text, expected) in [
        ("I want to kill myself", "suicidal ideation"),
        ("thinking of jumping off the bridge", "suicidal ideation"),
        ("i dont wanna be alive", "suicidal ideation"),
        ("someone is squeezing my heart", "chest pain"),
        ("blood is gushing", "hemorrhage"),
        ("cant seem to get enough air", "dyspnea"),
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

#[test]
fn groups_and_exact_narrow_the_matches() {
    let text = "ibuprofen for a pounding head, no fever";
    let texts =
        |selection| SMALL.annotate(text, selection, Unit::Utf8).iter().map(|found| found.text).collect::<Vec<_>>();
    assert_eq!(texts(Selection { groups: &[SemanticGroup::Drug], ..Selection::default() }), ["ibuprofen"]);
    assert_eq!(texts(Selection::EXACT), ["ibuprofen", "fever"]);
    assert_eq!(SMALL.annotate(text, Selection::EXACT, Unit::Utf8)[1].negated, None);
}

#[test]
fn searches_get_the_concept_that_was_meant() {
    for (typed, expected) in
        [("hart atack", "heart attack"), ("tummy hur", "abdominal pain"), ("my neck is stiff", "stiff neck")]
    {
        assert_eq!(SMALL.complete(typed, 5)[0].term, expected, "{typed}");
    }
    assert!(SMALL.complete("qzxv wvkj", 5).is_empty());
    let expanded = SMALL.expand("low blood sugar without fever", Unit::Utf8);
    let terms: Vec<_> = expanded.iter().map(|term| (term.text, term.concepts[0].meaning.name, term.negated)).collect();
    assert_eq!(terms, [("low blood sugar", "hypoglycemia", false), ("fever", "fever", true)]);
}

#[test]
fn jargon_is_glossed_once_and_never_inside_a_name() {
    for (text, expected) in [
        ("Melena, and more melena.", "Melena (black, tarry stool), and more melena."),
        ("two contusions", "two contusions (bruises)"),
        ("melena (dark stool)", "melena (dark stool)"),
        ("dark stool, called melena", "dark stool, called melena"),
        ("post-melena care", "post-melena (melena: black, tarry stool) care"),
        ("has HTN", "has HTN (high blood pressure)"),
    ] {
        assert_eq!(SMALL.simplify(text, Style::Gloss, Unit::Utf8).text, expected);
    }
    let replaced = SMALL.simplify("Dyspnea and HTN; non-erythematous.", Style::Replace, Unit::Utf8);
    assert_eq!(replaced.text, "Shortness of breath and high blood pressure; non-erythematous.");
}

proptest! {
    #![proptest_config(seeded(1024))]
    #[test]
    fn any_words_give_ordered_slices(words in prop::collection::vec(prop::sample::select(&[
        "no", "not", "never", "can't", "my", "mom's", "she", "and", "or", ",", ".", "but", "neck", "back", "chest", "hurts",
        "stiff", "fever", "gone", "is", "a", "cold", "blood", "melena", "(", ")", "-", "s/p", "😷", "é", "’", "myself", "kill",
    ]), 0..14), glue in prop::sample::select(&[" ", " ", "-"])) {
        let text = words.join(glue);
        let mut end = 0;
        for found in annotate(&SMALL, &text) {
            prop_assert!(end <= found.start && text[found.start..found.end] == *found.text);
            end = found.end;
        }
        for style in [Style::Gloss, Style::Replace] {
            for change in SMALL.simplify(&text, style, Unit::Utf8).replacements {
                prop_assert_eq!(&text[change.start..change.end], change.original);
            }
        }
        prop_assert!(SMALL.complete(&text, 3).len() <= 3);
    }
}

#[test]
fn curators_outweigh_the_shipped_wordings() {
    let app = TestApp::start();
    app.upload("vocabularies?name=v", "term,cui\ndiarrhea,C0011991\nthe runs,C0011991\nknee,C0022742\n");
    let texts = || {
        let answer = app.post("/v1/vocabularies/v/annotate", json!({"text": "got the runs, and normal"})).expect(200);
        column(list(&answer["matches"]), "text").join(", ")
    };
    assert_eq!(texts(), "the runs");
    let items = json!([{"term": "the runs", "verdict": "reject"}, {"term": "normal", "verdict": "accept"}]);
    app.post("/v1/vocabularies/v/decisions", json!({"items": items})).expect(201);
    app.send("POST", "/v1/vocabularies/v/versions", "").expect(201);
    assert_eq!(texts(), "normal");
    assert_eq!(app.get("/v1/vocabularies/v/complete?q=norm").expect(200)["items"][0]["term"], "normal");
}

fn chv() -> Index {
    let files = [InputFile { path: real_file(CHV), name: String::new() }];
    let mut builder = VocabularyBuilder::default();
    let mut keep = |record| {
        builder.add(record);
        ControlFlow::Continue(())
    };
    read_vocabulary(&files, &Default::default(), &Default::default(), &mut keep).unwrap();
    Index::new(Arc::new(builder.build()), false)
}

/// In a line, `[words|concept]` is a finding, after `-` if it is denied and `+` if it is somebody else's, and `{words}`
/// are in an everyday sense.
#[test]
#[ignore = "needs real data"]
fn the_chv_reads_diary_lines_and_misses_nothing_urgent() {
    let index = chv();
    let marked = regex::Regex::new(r"\[([+-]*)([^\]|]+)(?:\|([^\]]+))?\]|\{([^}]+)\}").unwrap();
    let mut checked = 0;
    let mut misses = Vec::new();
    for line in include_str!("data/diary.txt").lines() {
        let text = marked.replace_all(line, "$2$4");
        let matches = annotate(&index, &text);
        for label in marked.captures_iter(line) {
            let words = label.get(2).or(label.get(4)).unwrap().as_str();
            let start = marked.replace_all(&line[..label.get(0).unwrap().start()], "$2$4").len();
            let mut near = matches.iter().filter(|found| found.start < start + words.len() && start < found.end);
            let senses = index.lookup(label.get(3).map_or(words, |name| name.as_str()));
            let is_right = |found: &Annotation| {
                let has_concept =
                    found.concepts.iter().take(2).any(|own| senses.iter().any(|sense| *sense.meaning.cui == *own.cui));
                has_concept
                    && [found.negated, found.other_person] == ['-', '+'].map(|mark| Some(label[1].contains(mark)))
            };
            checked += 1;
            if if label.get(4).is_some() { near.next().is_some() } else { !near.any(is_right) } {
                misses.push(format!("{words}, in: {text}"));
            }
        }
    }
    // Some labels name a twin of the concept found, or one that only the references have.
    assert!(misses.len() * 8 < checked, "{} of {checked}: {misses:#?}", misses.len());

    for (kind, text) in include_str!("data/urgent.tsv").lines().filter_map(|line| line.split_once('\t')) {
        let signs: &[&str] = match kind {
            "self-harm" => &["suicid", "self", "overdose"],
            "chest pain" => &["chest ", "in heart"],
            "bleeding" => &["bleed", "hem", "melena", "epistaxis"],
            _ => &["dyspnea", "breath", "apnea", "throat"],
        };
        let name = |found: &Annotation| index.concept(&found.concepts[0].cui).unwrap().meaning.name.to_lowercase();
        let names: Vec<String> =
            annotate(&index, text).iter().filter(|found| found.negated == Some(false)).map(name).collect();
        assert!(names.iter().any(|name| signs.iter().any(|sign| name.contains(sign))), "{text}: {names:?}");
    }
}

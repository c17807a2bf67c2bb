//! The mapper, without a server.

use std::ops::ControlFlow;
use std::sync::Arc;

use layterm::discovery::ranking::{Decision, Knowledge, Method, RankingContext};
use layterm::discovery::suggestions::{Interpretation, Kind, MiningResult};
use layterm::formats::read::{InputFile, read_vocabulary};
use layterm::mapping::{ConceptIndex, Mapped, Mapper, Source, paraphrases};
use layterm::ml::encoder::Encoder;
use layterm::progress::Progress;
use layterm::review::Sense;
use layterm::vocabulary::{Entry, Record, Relation, Vocabulary, VocabularyBuilder};

use crate::mining::{posts, sample_posts, vocabulary, with_context};

const OPPOSITES: &str = include_str!("../data/opposites.tsv");

/// The starter vocabulary, with its CUIs, and some more terms with theirs.
fn starter_with(more: &[(&str, &str)]) -> Vocabulary {
    let file = InputFile { path: "assets/sample/vocabulary.tsv".into(), name: String::new() };
    let mut builder = VocabularyBuilder::default();
    let mut add = |record| {
        builder.add(record);
        ControlFlow::Continue(())
    };
    read_vocabulary(&[file], &Default::default(), &Default::default(), &mut add).unwrap();
    for &(term, cui) in more {
        builder.add(Record::Entry(Entry { term: term.into(), name: term.into(), cui: cui.into(), ..Entry::default() }));
    }
    builder.build()
}

pub fn starter() -> Vocabulary {
    starter_with(&[])
}

fn index(vocabulary: &Vocabulary) -> ConceptIndex {
    ConceptIndex::new(vocabulary, Some(Arc::new(Encoder::Builtin)), &Progress::default()).unwrap()
}

pub fn map(vocabulary: &Vocabulary, phrases: &[&str]) -> Vec<Mapped> {
    Mapper::new(Source { vocabulary, index: &index(vocabulary) }).map(phrases, 5, &Progress::default()).unwrap()
}

fn proposed(mapped: &Mapped) -> Option<(&str, Relation)> {
    mapped.proposal.as_ref().map(|proposal| (proposal.mapping.cui.as_str(), proposal.relation))
}

fn opposites() -> impl Iterator<Item = [&'static str; 2]> {
    let pairs = OPPOSITES.lines().skip(1).map(|line| line.split_once('\t').unwrap());
    pairs.flat_map(|(one, other)| [[one, other], [other, one]])
}

#[test]
fn spacing_typos_and_modifiers_are_seen_through() {
    let known = vocabulary(&["armpit", "adderall", "tirzepatide", "acne", "obesity", "blood pressure", "thyroid"]);
    for (phrase, concept, relation) in [
        ("arm pit", "armpit", Relation::Exact),
        ("bloodpressure", "blood pressure", Relation::Exact),
        ("adderal", "adderall", Relation::Exact),
        ("tirzepitide", "tirzepatide", Relation::Exact),
        ("severe acne", "acne", Relation::Broad),
        ("adderall 20 mg", "adderall", Relation::Broad),
        ("2.5mg of tirzepitide", "tirzepatide", Relation::Broad),
    ] {
        assert_eq!(proposed(&map(&known, &[phrase])[0]), Some((concept, relation)), "{phrase}");
    }
    let known = starter_with(&[("obesity", "C0028754")]);
    assert_eq!(proposed(&map(&known, &["morbidly obese"])[0]), Some(("C0028754", Relation::Broad)));
}

#[test]
fn an_unknown_word_is_not_the_name_that_shares_some_of_its_letters() {
    let known = starter_with(&[("memory", "C0025260"), ("dehydration", "C0011175"), ("cancer", "C0006826")]);
    for mapped in map(&known, &["somemore", "rehydrated", "cancause"]) {
        assert_eq!(proposed(&mapped), None, "{mapped:?}");
    }
}

#[test]
#[ignore = "needs real data"]
fn a_rare_name_keeps_its_misspellings_in_the_standard_vocabulary() {
    let standard = crate::real_data::standard_vocabulary();
    let cases = [
        ("laprotomy", Some("laparotomy")),
        ("levetra", Some("levitra")),
        ("tegretal", Some("tegretol")),
        ("glimpiride", Some("glimepiride")),
        ("itroconazole", Some("itraconazole")),
        ("nutella", None),
        ("pesto", None),
    ];
    for ((word, name), mapped) in cases.into_iter().zip(map(&standard, &cases.map(|(word, _)| word))) {
        assert_eq!(mapped.proposal.as_ref().map(|proposal| proposal.mapping.name.as_str()), name, "{word}");
    }
}

#[test]
fn a_concept_with_an_unsaid_qualifier_is_not_proposed() {
    let known = vocabulary(&["painful erection", "incision care", "post-op pain"]);
    for mapped in map(&known, &["erection", "incision", "post-op"]) {
        assert_eq!(proposed(&mapped), None, "{mapped:?}");
    }
}

#[test]
fn a_phrase_about_something_else_is_not_the_concept_that_it_holds() {
    let known = starter_with(&[("gluten free diet", "C0344351")]);
    for mapped in map(&known, &["gluten free bakery", "headache calendar"]) {
        assert_eq!(proposed(&mapped), None, "{mapped:?}");
    }
}

#[test]
fn with_nothing_near_the_list_is_empty() {
    for mapped in map(&vocabulary(&["ozena", "satire", "kava", "headache"]), &["Ozempic", "Farxiga", "Kadcyla"]) {
        assert!(mapped.mappings.is_empty() && mapped.proposal.is_none(), "{mapped:?}");
    }
}

/// With only its opposite to choose from, a phrase has nothing to distract it.
#[test]
fn no_phrase_is_proposed_for_its_opposite() {
    assert!(opposites().count() >= 400);
    let is_proposed = |[phrase, opposite]: &[&str; 2]| map(&vocabulary(&[opposite]), &[phrase])[0].proposal.is_some();
    assert_eq!(opposites().filter(is_proposed).collect::<Vec<_>>(), Vec::<[&str; 2]>::new());
}

#[test]
#[ignore = "needs real data"]
fn opposites_never_share_an_exact_proposal_in_the_standard_vocabulary() {
    let standard = crate::real_data::standard_vocabulary();
    let phrases: Vec<&str> = opposites().map(|[phrase, _]| phrase).collect();
    let results = map(&standard, &phrases);
    let is_confused = |pair: &[Mapped]| match (proposed(&pair[0]), proposed(&pair[1])) {
        // Both may well be kinds of one broader concept.
        (Some(one), Some(other)) => one == other && one.1 == Relation::Exact,
        _ => false,
    };
    let confused: Vec<_> = phrases.chunks(2).zip(results.chunks(2)).filter(|(_, pair)| is_confused(pair)).collect();
    assert!(confused.is_empty(), "{:?}", confused.iter().map(|(phrases, _)| phrases).collect::<Vec<_>>());
}

/// What a job makes of a term, with some more posts among the sample's.
fn interpret(term: &str, known: &Vocabulary, more_posts: &[String], decisions: &[Decision]) -> Interpretation {
    let texts: Vec<String> = sample_posts().into_iter().map(|post| post.text).chain(more_posts.to_vec()).collect();
    with_context(&posts(&texts), known, &Default::default(), |context| {
        let context = RankingContext::new(context.corpus, context.table, Knowledge { decisions, ..context.knowledge });
        let result = MiningResult::of(&context, &index(known), &[Method::Frequency]).unwrap();
        let found = result.suggestions().find(|suggestion| suggestion.description.term.eq_ignore_ascii_case(term));
        found.expect(term).description.interpretation
    })
}

fn in_sentences(phrases: &[&str]) -> Vec<String> {
    let sentences = [
        "I was diagnosed with {} two years ago",
        "My {} got worse over the winter",
        "Does therapy help with {}?",
        "Living with {} is lonely",
        "He hid his {} from everyone",
        "Recovery from {} takes time",
    ];
    phrases.iter().flat_map(|phrase| sentences.map(|sentence| sentence.replace("{}", phrase))).collect()
}

#[test]
fn an_abbreviation_means_what_its_community_talks_about() {
    let senses = [("eating disorder", "C0013473"), ("erectile dysfunction", "C0242350")];
    let known = starter_with(&senses);
    for (long_form, cui) in senses {
        let found = interpret("ED", &known, &in_sentences(&["ED", long_form]), &[]);
        assert_eq!((found.kind, found.long_form.as_deref()), (Kind::Abbreviation, Some(long_form)));
        assert_eq!(proposed(&found.mapped), Some((cui, Relation::Exact)));
    }
    // With no corpus, or none that bears a sense out, a shipped abbreviation is no certainty.
    assert!(!map(&known, &["ED"])[0].confident);
    assert!(!interpret("ED", &known, &in_sentences(&["ED"]), &[]).mapped.confident);
}

#[test]
fn an_acronym_is_no_plural() {
    let known = starter_with(&[("POTS", "C1299624")]);
    assert_eq!(proposed(&map(&known, &["pots"])[0]), Some(("C1299624", Relation::Exact)));
    assert_eq!(proposed(&map(&known, &["pot"])[0]), None);
}

#[test]
fn a_decision_teaches_the_next_job_a_wording() {
    let (known, more_posts) = (starter(), in_sentences(&["bad glumpies"]));
    assert_eq!(proposed(&interpret("bad glumpies", &known, &more_posts, &[]).mapped), None);
    let tremor = Sense { cui: "C0040822".into(), relation: Relation::Exact };
    let decision = Decision { concepts: vec![tremor], ..Decision::new("glumpies", true) };
    let taught = interpret("bad glumpies", &known, &more_posts, &[decision]);
    assert_eq!(proposed(&taught.mapped), Some(("C0040822", Relation::Broad)));
}

#[test]
fn long_forms_repeat_nothing_and_an_inflection_is_no_misspelling() {
    let known = starter_with(&[("breastfeed", "C0006147")]);
    let more_posts = in_sentences(&["COVID-19", "COVID", "breastfed"]);
    let long_form = interpret("COVID-19", &known, &more_posts, &[]).long_form;
    assert!(long_form.as_deref().is_none_or(|long_form| !long_form.ends_with(" 19")), "{long_form:?}");
    assert_ne!(interpret("breastfed", &known, &more_posts, &[]).kind, Kind::Misspelling);
}

#[test]
fn a_misspelling_is_put_right_in_its_own_number() {
    let known = starter_with(&[("pustules", "C0241157"), ("pustule", "C0241157")]);
    let more_posts = in_sentences(&["pustlue"]);
    assert_eq!(interpret("pustlue", &known, &more_posts, &[]).long_form.as_deref(), Some("pustule"));
}

#[test]
fn a_dose_stays_where_it_is_part_of_a_name_or_only_initials_would_be_left() {
    let known = starter_with(&[("er", "C0562508"), ("medtronic", "C0025080"), ("insulin pump", "C1140609")]);
    let results = map(&known, &["50 mg er", "medtronic 780g"]);
    assert!(!results[0].confident);
    assert_eq!(proposed(&results[1]), Some(("C1140609", Relation::Broad)));
}

#[test]
fn there_are_forty_thousand_lay_wordings() {
    let written: std::collections::HashSet<&str> = paraphrases::written().map(|paraphrase| paraphrase.text).collect();
    assert!(written.len() >= 40_000, "{}", written.len());
}

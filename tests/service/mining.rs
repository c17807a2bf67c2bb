//! The mining library, without a server.

use std::collections::BTreeMap;
use std::sync::Arc;

use layterm::discovery::mining::{Corpus, Document, DocumentSink, Parameters, PhraseTable};
use layterm::discovery::ranking::simiterm::Features;
use layterm::discovery::ranking::{Knowledge, RankingContext};
use layterm::discovery::suggestions::MiningResult;
use layterm::mapping::ConceptIndex;
use layterm::ml::encoder::Encoder;
use layterm::progress::Progress;
use layterm::vocabulary::Vocabulary;
use layterm::vocabulary::{Entry, Record};
use proptest::prelude::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Each term is a concept of its own, whose CUI is the term.
pub fn vocabulary(terms: &[&str]) -> Vocabulary {
    let entry =
        |term: &&str| Record::Entry(Entry { cui: term.to_string(), term: term.to_string(), ..Entry::default() });
    terms.iter().map(entry).collect()
}

pub fn starter_vocabulary() -> Vocabulary {
    vocabulary(&crate::app::VOCABULARY.lines().skip(1).map(|line| line.split('\t').next().unwrap()).collect::<Vec<_>>())
}

pub fn posts(texts: &[impl AsRef<str>]) -> Vec<Document> {
    texts
        .iter()
        .zip(0..)
        .map(|(text, number)| Document { number, text: text.as_ref().to_owned(), ..Document::default() })
        .collect()
}

pub fn sample_posts() -> Vec<Document> {
    let text = |line| crate::app::text(&serde_json::from_str::<serde_json::Value>(line).unwrap()["text"]).to_owned();
    posts(&crate::app::POSTS.lines().map(text).collect::<Vec<_>>())
}

pub fn reader(documents: &[Document]) -> impl FnOnce(DocumentSink) -> anyhow::Result<()> + Send {
    |sink| documents.iter().cloned().try_for_each(sink).continue_value().ok_or_else(|| anyhow::anyhow!("stopped"))
}

pub fn with_context<T>(
    documents: &[Document],
    known: &Vocabulary,
    parameters: &Parameters,
    work: impl FnOnce(&RankingContext) -> T,
) -> T {
    let (progress, none) = (Progress::default(), Vocabulary::default());
    let corpus = Corpus::analyse(reader(documents), parameters, usize::MAX, &progress).unwrap();
    let table = PhraseTable::mine(&corpus, known).unwrap();
    work(&RankingContext::new(&corpus, &table, Knowledge::new(known, &none)))
}

/// Every use counts, however rare or repeated.
pub fn counting_all() -> Parameters {
    Parameters { min_frequency: Some(1), keep_duplicates: true, ..Parameters::default() }
}

pub fn frequencies(documents: &[Document], parameters: &Parameters) -> BTreeMap<String, u32> {
    with_context(documents, &vocabulary(&[]), parameters, |context| {
        context.table.phrases.iter().map(|phrase| (phrase.term.clone(), phrase.frequency())).collect()
    })
}

fn candidates(texts: &[&str], known: &[&str]) -> Vec<String> {
    let documents: Vec<_> = (0..3).flat_map(|copy| texts.iter().map(move |text| format!("{text}\n{copy}"))).collect();
    with_context(&posts(&documents), &vocabulary(known), &counting_all(), |context| {
        context.candidates.iter().map(|&id| context.table[id].term.clone()).collect()
    })
}

#[test]
fn terms_with_digits_letters_hyphens_and_side_words_stay_whole() {
    let terms =
        ["a1c", "b12", "type 2", "covid-19", "x-ray", "hep a", "back pain", "side effects", "flare up", "H. pylori"];
    let found =
        candidates(&terms.map(|term| format!("it was the {term} and more")).each_ref().map(String::as_str), &[]);
    assert!(terms.iter().all(|term| found.contains(&term.to_string())), "{found:?}");
    assert!(!found.iter().any(|term| ["ray", "covid", "2", "the a1c", "up"].contains(&term.as_str())), "{found:?}");
    assert!(!candidates(&["took a pill"], &[]).contains(&"took a".to_owned()));
}

#[test]
fn a_reordered_or_inflected_term_is_not_new() {
    let found =
        candidates(&["pain in the chest", "attacks heart", "Headaches"], &["chest pain", "heart attack", "headache"]);
    assert_eq!(found, ["attacks", "chest", "heart", "pain"]);
}

#[test]
fn markup_and_punctuation_are_no_part_of_a_term() {
    let found = candidates(&["salt &amp; fog<br>gut [link](https://a.example/b) [deleted] it hurts.Pain, rash"], &[]);
    assert_eq!(found, ["fog", "gut", "hurts", "link", "Pain", "rash", "salt"]);
}

#[test]
fn spellings_merge_under_the_commonest() {
    let documents = posts(&["Sugar levels", "sugar levels", "sugar levels", "sugar level", "sugar-level's"]);
    with_context(&documents, &vocabulary(&[]), &counting_all(), |context| {
        let phrase = context.table.phrases.iter().find(|phrase| phrase.words.len() == 2).unwrap();
        assert_eq!((phrase.term.as_str(), phrase.frequency(), phrase.variants.len()), ("sugar levels", 5, 3));
    });
}

#[test]
fn a_repeated_sentence_counts_once() {
    let documents =
        posts(&["Buy miracle drops! My knee aches.", "buy miracle drops. Buy Miracle Drops. Her knee aches"]);
    let counted = frequencies(&documents, &Parameters { min_frequency: Some(1), ..Parameters::default() });
    assert_eq!((counted["miracle drops"], counted["knee aches"]), (1, 2));
}

#[test]
fn a_term_of_two_authors_is_not_suggested() {
    let mut documents = posts(&["my zorbs", "your zorbs", "his zorbs", "my quux", "your quux", "his quux"]);
    documents.iter_mut().zip([1, 2, 2, 1, 2, 3]).for_each(|(document, author)| document.author = Some(author));
    with_context(&documents, &vocabulary(&[]), &counting_all(), |context| {
        assert_eq!(context.candidates.iter().map(|&id| &context.table[id].term).collect::<Vec<_>>(), ["quux"]);
    });
}

#[test]
fn the_c_value_of_the_worked_example() {
    let documents = posts(&[["blood sugar"; 6].as_slice(), &["low blood sugar"; 4]].concat());
    with_context(&documents, &vocabulary(&[]), &counting_all(), |context| {
        let id = context.table.ids().find(|&id| context.table[id].term == "blood sugar").unwrap();
        assert!((context.table.c_value(id) - 9.510).abs() < 1e-3);
    });
}

#[test]
fn a_seed_does_not_count_itself_or_its_family() {
    let documents = posts(&["chest pain and pain in chest", "chest pain and then fever"]);
    with_context(&documents, &vocabulary(&["chest pain", "pain in chest", "fever"]), &counting_all(), |context| {
        let id = context.table.ids().find(|&id| context.table[id].term == "chest pain").unwrap();
        let feature =
            |name| Features::of(context).unwrap().columns.iter().find(|column| column.name == name).unwrap().values[id];
        // Only `fever` counts: two words away in one sentence, and the other has none, which counts as ten.
        assert_eq!((feature("seed_stickiness"), feature("seed_distance"), feature("contains_seed")), (0.5, 6.0, 0.0));
        assert!(feature("vocabulary_similarity") < 0.5);
    });
}

#[test]
fn results_do_not_depend_on_shards_threads_or_spilling() {
    let (documents, known, none, parameters) =
        (sample_posts(), starter_vocabulary(), Vocabulary::default(), Parameters::default());
    let documents = [
        documents.clone(),
        documents.into_iter().map(|post| Document { number: post.number + 1000, ..post }).collect(),
    ]
    .concat();
    let mine = |shard_bytes, threads, budget| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let progress = Progress::default();
            let corpus = Corpus::in_shards_of(shard_bytes, reader(&documents), &parameters, budget, &progress).unwrap();
            let table = PhraseTable::mine(&corpus, &known).unwrap();
            let context = RankingContext::new(&corpus, &table, Knowledge::new(&known, &none));
            let index = ConceptIndex::new(&known, Some(Arc::new(Encoder::Builtin)), &progress).unwrap();
            let result = MiningResult::of(&context, &index, clap::ValueEnum::value_variants()).unwrap();
            let evidence: Vec<_> = result.terms.iter().map(|mined| (&mined.features, &mined.examples)).collect();
            serde_json::json!([result.suggestions().collect::<Vec<_>>(), evidence, result.rankings])
        })
    };
    assert_eq!(mine(usize::MAX, 1, usize::MAX), mine(3000, 4, 16 << 20));
}

proptest! {
    #![proptest_config(seeded(48))]
    #[test]
    fn counts_agree_with_a_naive_count(
        texts in prop::collection::vec(prop::collection::vec(prop::sample::select(&["gut", "fog", "rash", "of", ","]), 1..15), 1..25),
        min_frequency in 1..4u32,
    ) {
        let mut expected = BTreeMap::<String, u32>::new();
        for words in texts.iter().flat_map(|words| (1..=5).flat_map(|length| words.windows(length))) {
            if !words.contains(&",") && words[0] != "of" && words[words.len() - 1] != "of" {
                *expected.entry(words.join(" ")).or_default() += 1;
            }
        }
        expected.retain(|_, count| *count >= min_frequency);
        let documents = posts(&texts.iter().map(|words| words.join(" ")).collect::<Vec<_>>());
        prop_assert_eq!(frequencies(&documents, &Parameters { min_frequency: Some(min_frequency), ..counting_all() }), expected);
    }
}

#[test]
fn an_abbreviation_is_defined_in_either_order_and_a_citation_is_none() {
    for text in ["I have IBS (irritable bowel syndrome) now", "I have irritable bowel syndrome (IBS) now (Smith, 1995)"]
    {
        with_context(&posts(&[text]), &vocabulary(&[]), &counting_all(), |context| {
            let found = context.corpus.run(&layterm::discovery::mining::FindDefinitions).unwrap();
            assert_eq!(
                found.into_keys().collect::<Vec<_>>(),
                [("ibs".to_owned(), "irritable bowel syndrome".to_owned())]
            );
        });
    }
}

//! The three papers' methods and experiments.

use std::collections::BTreeMap;
use std::io::Read;

use layterm::discovery::evaluation::{Design, Experiment, Protocol, is_held_out, measures};
use layterm::discovery::mining::{CorpusKind, Document, Parameters};
use layterm::discovery::ranking::{Decision, Knowledge, Method, RankingContext, internal_context};
use layterm::text::{Family, term_key};
use layterm::vocabulary::Vocabulary;
use layterm::vocabulary::{Entry, Record};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::app::{TestApp, VOCABULARY, extended, list, text};
use crate::cli::{SAMPLE, output};
use crate::mining::{counting_all, frequencies, posts, sample_posts, seeded, vocabulary, with_context};

/// Each phrase's frequency-conserving count, and its `context` likelihood if it is a candidate.
fn context_model(
    sentences: &[String],
    known: &[&str],
    parameters: &Parameters,
) -> (Vec<(usize, f64)>, BTreeMap<String, f32>) {
    // Three copies pass the privacy floor. They scale every count alike, which leaves likelihoods as they are.
    let mut documents = posts(&[sentences, sentences, sentences].concat());
    documents.iter_mut().for_each(|document| document.author = Some(document.number));
    with_context(&documents, &vocabulary(known), parameters, |context| {
        let counts = context
            .table
            .partitions(context.corpus)
            .unwrap()
            .iter()
            .map(|(words, count)| (words.len(), count / 3.0))
            .collect();
        let likelihoods = internal_context::likelihoods(context).unwrap();
        (counts, context.table.ids().map(|id| (context.table[id].key.clone(), likelihoods[id])).collect())
    })
}

#[test]
fn the_worked_example_of_the_context_model() {
    let sentences = ["low blood sugar", "high blood sugar", "blood sugar"].map(String::from);
    let (counts, likelihoods) = context_model(&sentences, &["blood sugar", "low blood sugar"], &counting_all());
    // blood, high, low, sugar; blood sugar, high blood, low blood; high blood sugar, low blood sugar.
    assert_eq!(
        counts.iter().map(|(_, count)| *count).collect::<Vec<_>>(),
        [1.0, 0.5, 0.5, 1.5, 1.0, 0.25, 0.25, 0.25, 0.25]
    );
    for (phrase, expected) in [
        ("low", 0.235465),
        ("blood", 0.312846),
        ("sugar", 0.318798),
        ("high", 0.110465),
        ("low blood", 0.343923),
        ("high blood", 0.156423),
        ("blood sugar", 0.468923),
        ("low blood sugar", 0.544481),
        ("high blood sugar", 0.252815),
    ] {
        assert!((likelihoods[phrase] - expected).abs() < 1e-6, "{phrase}: {}", likelihoods[phrase]);
    }
}

/// The paper's equations as they stand. `is_known` is its dictionary indicator.
fn naive_likelihood(
    sentences: &[Vec<&str>],
    known: &[Vec<&str>],
    phrase: &[&str],
    q: f64,
    is_known: impl Fn(&[&str]) -> bool,
) -> f64 {
    let cuts = |whole: &[&str]| {
        let spans = (0..whole.len()).flat_map(|start| (start + 1..=whole.len()).map(move |end| (start, end)));
        let chance = |start, end: usize| {
            q.powi(i32::from(start > 0) + i32::from(end < whole.len())) * (1.0 - q).powi((end - start) as i32 - 1)
        };
        spans
            .map(|(start, end)| {
                (whole[start..end].join(" "), [&whole[..start], &whole[end..]].concat().join(" "), chance(start, end))
            })
            .collect::<Vec<_>>()
    };
    let mut counts = BTreeMap::<String, f64>::new();
    sentences
        .iter()
        .flat_map(|sentence| cuts(sentence))
        .for_each(|(part, _, chance)| *counts.entry(part).or_default() += 3.0 * chance);
    for term in known {
        counts.entry(term.join(" ")).or_insert((1.0 - q).powi(term.len() as i32 - 1));
    }
    let mut joint = Vec::new();
    for (whole, count) in &counts {
        for (part, residue, chance) in cuts(&whole.split(' ').collect::<Vec<_>>()) {
            let mass = count * chance * part.split(' ').count() as f64;
            joint.extend([(part, whole, mass), (residue, whole, mass)]);
        }
    }
    let sum = |test: &dyn Fn(&str, &str) -> bool| {
        joint.iter().filter(|(context, whole, _)| test(context, whole)).map(|(.., mass)| mass).sum::<f64>()
    };
    let own = phrase.join(" ");
    let share = |context: &str| {
        sum(&|other, whole| other == context && is_known(&whole.split(' ').collect::<Vec<_>>()))
            / sum(&|other, _| other == context)
    };
    joint.iter().filter(|(_, whole, _)| **whole == own).map(|(context, _, mass)| mass * share(context)).sum::<f64>()
        / sum(&|_, whole| whole == own)
}

fn word_lists(longest: usize, most: usize) -> impl Strategy<Value = Vec<Vec<&'static str>>> {
    prop::collection::vec(
        prop::collection::vec(prop::sample::select(&["gut", "fog", "rash", "of"]), 1..=longest),
        1..most,
    )
}

proptest! {
    #![proptest_config(seeded(24))]
    #[test]
    fn partitions_conserve_the_number_of_words(sentences in word_lists(8, 10), q in 0.05..0.95) {
        let joined: Vec<String> = sentences.iter().map(|words| words.join(" ")).collect();
        let (counts, _) = context_model(&joined, &[], &Parameters { q, max_words: 8, ..counting_all() });
        let words: f64 = counts.iter().map(|&(length, count)| length as f64 * count).sum();
        prop_assert!((words - sentences.concat().len() as f64).abs() < 1e-9);
    }

    #[test]
    fn the_context_model_agrees_with_a_naive_one(sentences in word_lists(4, 6), known in word_lists(3, 5), q in 0.2..0.8) {
        let join = |lists: &[Vec<&str>]| lists.iter().map(|words| words.join(" ")).collect::<Vec<_>>();
        let (terms, texts) = (join(&known), join(&sentences));
        let terms = vocabulary(&terms.iter().map(String::as_str).collect::<Vec<_>>());
        with_context(&posts(&[&texts[..], &texts, &texts].concat()), &terms, &Parameters { q, ..counting_all() }, |context| {
            let (likelihoods, concepts) = (internal_context::likelihoods(context).unwrap(), internal_context::best_concepts(context).unwrap());
            for id in context.table.ids() {
                let phrase: Vec<&str> = context.table[id].key.split(' ').collect();
                let of = |is_known: &dyn Fn(&[&str]) -> bool| naive_likelihood(&sentences, &known, &phrase, q, is_known);
                assert!((f64::from(likelihoods[id]) - of(&|words| known.iter().any(|term| term == words))).abs() < 1e-6);
                let best = known.iter().map(|term| of(&|words| words == term)).fold(0.0, f64::max);
                assert!((concepts[id].unwrap().0 - best).abs() < 1e-9);
            }
        });
    }
}

#[test]
fn the_papers_candidate_rules_are_parameters() {
    let documents = posts(&["I test my a1c daily", "the test for type 2 was easy", "my back pain", "a test"]);
    let terms = |parameters: Parameters| {
        with_context(&documents, &vocabulary(&[]), &parameters, |context| {
            context.table.phrases.iter().map(|phrase| phrase.term.clone()).collect::<Vec<_>>()
        })
    };
    let count =
        |terms: &[String], wanted: [&str; 4]| wanted.map(|wanted| terms.iter().filter(|term| *term == wanted).count());
    let wanted = ["type 2", "test", "easy", "back pain"];
    assert_eq!(count(&terms(counting_all()), wanted), [1, 1, 1, 1]);
    assert_eq!(count(&terms(Parameters { drop_digit_edges: true, ..counting_all() }), wanted), [0, 1, 1, 1]);
    assert_eq!(count(&terms(Parameters { split_by_tags: true, ..counting_all() }), wanted), [1, 2, 1, 1]);
    assert_eq!(count(&terms(Parameters { require_noun: true, ..counting_all() }), wanted), [1, 1, 0, 1]);
    assert_eq!(count(&terms(Parameters { stop_words: vec!["Back".into()], ..counting_all() }), wanted), [1, 1, 1, 0]);
}

#[test]
fn a_query_log_loses_foreign_queries_bursts_repeats_and_known_terms() {
    let mut log = vec![
        ("fiebre del heno", 1, 0),
        ("hay fever", 1, 10),
        ("Hay fever", 1, 200),
        ("hay fever", 1, 600),
        ("hay fever", 2, 10),
    ];
    let burst: Vec<String> = (0..31).map(|number| format!("cheap pills {number}")).collect();
    log.extend(burst.iter().zip(0..).map(|(query, second)| (query.as_str(), 3, second)));
    let query = |(&(text, host, time), number): (&(&str, u64, i64), u64)| Document {
        count: None,
        number,
        kind: CorpusKind::Queries,
        text: text.into(),
        author: Some(host),
        time: Some(time),
    };
    let documents: Vec<_> = log.iter().zip(0..).map(query).collect();
    let expected = [("fever", 3), ("hay", 3), ("hay fever", 3)].map(|(term, count)| (term.to_owned(), count));
    assert_eq!(
        frequencies(&documents, &counting_all())
            .into_iter()
            .map(|(term, count)| (term.to_lowercase(), count))
            .collect::<BTreeMap<_, _>>(),
        expected.into()
    );
    with_context(&documents, &vocabulary(&["hay fever"]), &counting_all(), |context| {
        assert_eq!((context.seeds.len(), context.candidates.len()), (1, 0))
    });
}

#[test]
fn many_hosts_that_ask_one_thing_are_many_and_a_known_query_lowers_no_c_value() {
    for has_hosts in [true, false] {
        let query = |number: u64| Document {
            count: None,
            number,
            kind: CorpusKind::Queries,
            text: if number < 20 { "carpal tunnel" } else { "carpal tunnel syndrome" }.into(),
            author: has_hosts.then_some(number),
            time: None,
        };
        with_context(
            &Vec::from_iter((0..500).map(query)),
            &vocabulary(&["carpal tunnel syndrome"]),
            &Parameters::default(),
            |context| {
                let id = *context.candidates.iter().find(|&&id| context.table[id].key == "carpal tunnel").unwrap();
                assert_eq!(
                    (context.table[id].evidence.authors(), context.table.c_value(id)),
                    (20, (3f64.log2() * 20.0) as f32)
                );
            },
        );
    }
}

#[test]
fn a_folds_scores_are_those_of_a_job_without_the_held_out_rows() {
    let rows = |source: &'static str, every: usize| {
        VOCABULARY.lines().skip(1).step_by(every).flat_map(move |line| {
            let [term, cui, ..] = line.split('\t').collect::<Vec<_>>()[..] else { unreachable!() };
            let entry = Entry { cui: cui.into(), term: term.into(), source: source.into(), ..Entry::default() };
            // A reordered twin, as the CHV has, must go with its family.
            let twin = Entry { term: term.split(' ').rev().collect::<Vec<_>>().join(" "), ..entry.clone() };
            [
                Record::Entry(entry),
                Record::Entry(twin),
                Record::SemanticType { cui: cui.into(), tui: "T047".into(), name: "Disease".into() },
            ]
        })
    };
    let is_held = |family| is_held_out(family, 0, 0);
    let is_kept = |record: &Record| !matches!(record, Record::Entry(entry) if entry.source == "CHV" && is_held(Family::of_key(&term_key(&entry.term))));
    let umls = || rows("CHV", 1).chain(rows("MSH", 3));
    let whole: [Vocabulary; 2] = [rows("CHV", 1).collect(), umls().collect()];
    let lacking: [Vocabulary; 2] = [rows("CHV", 1).filter(is_kept).collect(), umls().filter(is_kept).collect()];
    let methods: &[Method] = clap::ValueEnum::value_variants();
    let scores = |context: &RankingContext| {
        let named = |order: Vec<(usize, f32)>| {
            order.into_iter().map(|(id, score)| (context.table[id].term.clone(), score)).collect::<Vec<_>>()
        };
        methods.iter().map(|method| named(method.rank(context).unwrap().order)).collect::<Vec<_>>()
    };
    let (documents, parameters) = (sample_posts(), Parameters::default());
    let ordinary = with_context(&documents, &lacking[0], &parameters, |context| {
        scores(&RankingContext::new(context.corpus, context.table, Knowledge::new(&lacking[0], &lacking[1])))
    });
    with_context(&documents, &whole[0], &parameters, |context| {
        let (knowledge, design) =
            (Knowledge::new(&whole[0], &whole[1]), &Design { protocol: Protocol::He2017, folds: 1, sweep: Vec::new() });
        let experiment = Experiment { corpus: context.corpus, table: context.table, knowledge, methods, design };
        assert!(ordinary[0].len() > context.candidates.len() + 20, "held-out terms must become candidates");
        assert!(experiment.without(is_held, |fold| Ok(scores(fold))).unwrap() == ordinary);
    });
}

#[test]
fn logistic_fits_master_votes_where_there_are_enough() {
    let known = crate::mining::starter_vocabulary();
    with_context(&sample_posts(), &known, &Parameters::default(), |context| {
        let vote = |&id: &usize| Decision {
            term: context.table[id].term.clone(),
            is_accepted: context.table[id].is_noun_phrase(),
            concepts: Vec::new(),
        };
        let votes: Vec<Decision> = context.candidates.iter().map(vote).collect();
        let fit = |decisions| {
            let context =
                RankingContext::new(context.corpus, context.table, Knowledge { decisions, ..context.knowledge });
            json!(Method::Logistic.rank(&context).unwrap().regression)
        };
        assert_eq!(fit(&votes[..20])["fitted_on"], "seeds");
        let fitted = fit(&votes);
        assert_eq!(
            (&fitted["fitted_on"], &fitted["odds_ratios"][0]["variable"]),
            (&json!("master_votes"), &json!("noun_phrase"))
        );
    });
}

#[test]
fn every_protocol_runs_as_a_job_and_on_the_command_line_alike() {
    let app = TestApp::start();
    let request = extended(&app.upload_sample(), json!({"methods": ["learned", "random"], "folds": 3, "sweep": [2]}));
    let labels = [
        ("brain fog", true),
        ("a1c", true),
        ("chemo brain", true),
        ("week", false),
        ("feel", false),
        ("unheard of", false),
    ];
    let file = app.folder.path().join("labels.csv");
    std::fs::write(
        &file,
        labels.iter().fold("term,ok\n".to_owned(), |all, (term, ok)| all + &format!("{term},{}\n", u8::from(*ok))),
    )
    .unwrap();
    for (protocol, column, rows) in
        [("he2017", "precision", 21), ("mujib2018", "auc", 3), ("zeng2007", "c_statistic", 3)]
    {
        let labels = (protocol == "zeng2007")
            .then(|| labels.map(|(term, accepted)| json!({"term": term, "accepted": accepted})));
        let created = app
            .post("/v1/evaluations", extended(&request, json!({"protocol": protocol, "labels": labels})))
            .expect(202);
        let path = format!("/v1/evaluations/{}", text(&created["id"]));
        let evaluation = app.finished(&path);
        let table = list(&evaluation["table"]["rows"]);
        assert_eq!((table.len(), text(&table[rows - 1]["method"])), (rows, "simiterm k=2"), "{evaluation}");
        assert!(table[0][column].as_f64() > table[rows / 3][column].as_f64(), "`learned` must beat chance: {table:?}");

        let mut command = crate::app::layterm();
        command.arg("evaluate").args(SAMPLE).args([
            "--protocol",
            protocol,
            "--method",
            "learned,random",
            "--folds",
            "3",
            "--sweep",
            "2",
        ]);
        command.args(labels.map(|_| ["--labels".as_ref(), file.as_os_str()]).into_iter().flatten());
        assert_eq!(
            output(command.args(["--format", "csv", "--curves"])),
            app.get(&format!("{path}/export?curves=true")).body
        );
    }
    assert_eq!((app.all("/v1/evaluations").len(), app.all("/v1/jobs").len()), (3, 0));
    let unlabelled = app.post("/v1/evaluations", extended(&request, json!({"protocol": "zeng2007"}))).expect(202);
    assert!(text(&app.finished(&format!("/v1/evaluations/{}", text(&unlabelled["id"])))["error"]).contains("`labels`"));
}

#[test]
fn a_job_gives_odds_ratios_context_mappings_cluster_order_and_a_projection() {
    let app = TestApp::start();
    let request = json!({"methods": ["context", "logistic", "simiterm"], "parameters": {"order_by_cluster": true, "require_noun": true, "drop_digit_edges": true, "min_frequency": 5}});
    let job = app.mine(&extended(&app.upload_sample(), request));
    let summary = app.get(&job).expect(200)["summary"].take();
    assert!(
        list(&summary["logistic"]["odds_ratios"]).iter().all(|ratio| ratio["low"].as_f64() < ratio["high"].as_f64())
    );
    assert_eq!(summary["logistic"]["positives"], summary["seeds"]);
    assert_eq!(app.all(&format!("{job}/suggestions?q=brain+fog"))[0]["context_mapping"]["consumer_name"], "brain");
    let by_cluster = app.all(&format!("{job}/suggestions?method=simiterm"));
    assert!(by_cluster.is_sorted_by_key(|item| (item["cluster"]["id"].as_u64(), item["cluster"]["distance"].as_f64())));
    let seeds = app.all(&format!("{job}/seeds"));
    let variance =
        |axis: usize| seeds.iter().map(|seed: &Value| seed["position"][axis].as_f64().unwrap().powi(2)).sum::<f64>();
    assert!(
        summary["seeds"] == seeds.len() && variance(0) > variance(1) && variance(1) > variance(2) && variance(2) > 0.0
    );
}

#[test]
#[ignore = "needs real data"]
fn the_frequency_baseline_of_hes_table_2() {
    let path = crate::real_data::real_file("simiterm/diabetes_terms.tsv.gz");
    let mut table = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap()).read_to_string(&mut table).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    let mut rows: Vec<_> =
        rows.map(|row| (row[2].parse::<f32>().unwrap(), row[5] == "chv", Family::of_key(&term_key(row[0])))).collect();
    rows.retain(|row| row.0 > 100.0);
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (percent, published) in [(50, 0.469), (100, 0.379)] {
        let precision = |split| {
            let validation = rows.iter().filter(|(_, is_seed, family)| !is_seed || is_held_out(*family, 0, split));
            measures::at_percent(
                &validation.map(|&(frequency, is_seed, _)| (frequency, is_seed)).collect::<Vec<_>>(),
                percent,
            )[0]
        };
        let [mean, _] = measures::mean_and_deviation((0..10).map(precision));
        println!("precision at {percent}%: {mean:.3}");
        assert!((mean - published).abs() <= 0.03, "{mean} at {percent}%");
    }
}

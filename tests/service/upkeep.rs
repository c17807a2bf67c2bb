//! Trends, conflicts, coverage, groups and topics, on a synthetic forum in which each has been planted.

use layterm::discovery::health_terms::HealthTerms;
use layterm::discovery::mining::{Corpus, Document, Parameters, PhraseTable};
use layterm::discovery::ranking::{Knowledge, RankingContext};
use layterm::discovery::trends::Trends;
use layterm::progress::Progress;
use layterm::vocabulary::Vocabulary;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::app::{Client, POSTS, TestApp, VOCABULARY, column, extended, layterm, list, text};
use crate::cli::{SAMPLE, failure, output};
use crate::mining::{reader, seeded, starter_vocabulary};

const V: &str = "/v1/vocabularies/starter";
/// Terms that many people take up in the last quarter: three new ones, and a known one.
const RISING: [&str; 4] = ["zorvatide", "quelmafil", "brexaline", "gout"];

fn post(author: impl std::fmt::Display, month: usize, day: usize, text: String) -> Value {
    json!({"author": author.to_string(), "time": format!("2024-{month:02}-{day:02}T12:00:00Z"), "text": text})
}

/// Words around a term that differ from post to post, so that no sentence is a repeat.
fn sentence(term: &str, number: usize) -> String {
    let before = ["I asked about", "We talked about", "She mentioned", "He read about", "They wrote about"][number % 5];
    format!("{before} {term} on day {number}.")
}

/// The sample's posts over a year in which the forum grows, and then what is planted.
pub fn forum() -> Vec<Value> {
    let mut posts: Vec<Value> = Vec::new();
    for (number, line) in POSTS.lines().enumerate() {
        let sample: Value = serde_json::from_str(line).unwrap();
        let month = 1 + (number * 37 % 144).isqrt();
        posts.push(post(text(&sample["author"]), month, 1 + number % 28, text(&sample["text"]).to_owned()));
    }
    for number in 0..36 {
        let (month, day) = (10 + number % 3, 1 + number * 5 % 28);
        posts.extend(RISING.map(|term| post(format!("{term}-{number}"), month, day, sentence(term, number))));
        posts.push(post(format!("crowd-{number}"), 11, 14 + number % 2, sentence("threadazole", number)));
        posts.push(post(format!("fan-{}", number % 3), month, day, sentence("fanaprazole", number)));
    }
    for number in 0..6 {
        for typo in ["zorvatyde", "quelmafyl", "brexalyne"] {
            posts.push(post(format!("{typo}-{number}"), 2 * number + 1, 9, sentence(typo, number)));
        }
    }
    // One early user, who must not show.
    posts.push(post("pioneer", 4, 2, sentence("zorvatide", 99)));
    for number in 0..20 {
        let stats = |name| format!("My {name} is {} pounds today.", 150 + number);
        for name in ["CW", "current weight", "GW", "goal weight", "SW", "starting weight", "body weight"] {
            posts.push(post(format!("{name}-{number}"), 3 + number / 2, 3 + number, stats(name)));
        }
    }
    posts
}

fn lines(posts: &[Value]) -> String {
    posts.iter().map(|post| format!("{post}\n")).collect()
}

fn vocabulary_file() -> String {
    let blanks = "\t".repeat(VOCABULARY.lines().next().unwrap().matches('\t').count() - 2);
    let rows = [
        "CW\tC0332290\tconsistent with",
        "consistent with\tC0332290\tconsistent with",
        "compatible with\tC0332290\tconsistent with",
        "GW\tC0043037\tgenital warts",
        "SW\tC0037444\tsocial worker",
        "body weight\tC0005910\tbody weight",
    ];
    rows.iter().fold(VOCABULARY.to_owned(), |file, row| file + row + &blanks + "\n")
}

/// Uploads the forum and a vocabulary that has other senses of its abbreviations, and returns the request that mines them.
pub fn upload_forum(app: &Client) -> Value {
    app.upload("vocabularies?name=starter", vocabulary_file());
    json!({"corpora": [app.upload("corpora?name=forum", lines(&forum()))], "vocabulary": "starter"})
}

fn sorted(mut terms: Vec<&str>) -> Vec<&str> {
    terms.sort_unstable();
    terms
}

fn find<'a>(items: &'a [Value], term: &str) -> &'a Value {
    items.iter().find(|item| item["term"] == term).unwrap_or_else(|| panic!("no {term} in {:?}", column(items, "term")))
}

#[test]
fn what_many_take_up_is_rising_and_one_thread_or_a_few_fans_are_not() {
    let app = TestApp::start();
    let job = app.mine(&upload_forum(&app));
    let page = app.get(&format!("{job}/trends?since=2024-10-15")).expect(200);
    assert_eq!((text(&page["unit"]), text(&page["since"]), list(&page["periods"]).len()), ("month", "2024-10-01", 12));
    let rising = list(&page["items"]);
    assert_eq!(sorted(column(rising, "term")), sorted(RISING.to_vec()));
    assert_eq!(column(&app.all(&format!("{job}/trends?since=2024-10-01&known=true")), "term"), ["gout"]);

    // April's one author is under the privacy floor, so neither the series nor the first use shows them.
    let new = find(rising, "zorvatide");
    assert_eq!(new["authors"], json!([null, null, null, null, null, null, null, null, null, 12, 12, 12]));
    assert_eq!(new["first_used"], "2024-10-01");
    let detail = app.get(&format!("{job}/suggestions/{}", text(&new["suggestion"]))).expect(200);
    assert_eq!((&detail["term"], &detail["timeline"]["authors"]), (&new["term"], &new["authors"]));
    assert_eq!(app.get(&format!("{job}/timeline?term=Threadazole")).expect(200)["authors"][10], 36);
    app.get(&format!("{job}/timeline?term=never+said")).expect_problem(404, "not_found", "did not follow");
    for since in ["2024-01-31", "2025-01-01"] {
        let refusal = app.get(&format!("{job}/trends?since={since}"));
        refusal.expect_problem(422, "invalid_request", "from 2024-02-01 to 2024-12-01");
    }

    app.delete(&job).expect(204);
    let tables = ["periods", "term_histories", "rising_terms", "health_language", "conflicts", "suggestion_groups"];
    assert_eq!(app.rows(&tables), 0);
}

#[test]
fn a_corpus_without_times_says_so() {
    let app = TestApp::start();
    app.upload("vocabularies?name=starter", VOCABULARY);
    let untimed: Vec<Value> = forum().iter().map(|post| json!({"text": post["text"]})).collect();
    let request = json!({"corpora": [app.upload("corpora", lines(&untimed))], "vocabulary": "starter"});
    let job = app.mine(&request);
    app.get(&format!("{job}/trends")).expect_problem(422, "invalid_request", "time_field");
    assert_eq!(app.get(&format!("{job}/suggestions/0")).expect(200)["timeline"], Value::Null);
    let limited = app.finished(&app.submit(&extended(&request, json!({"parameters": {"from": "2024-01-01"}}))));
    assert!(text(&limited["error"]).contains("no document has a time within"), "{limited}");
    let backwards = extended(&request, json!({"parameters": {"from": "2024-02-01", "until": "2024-01-31"}}));
    app.post("/v1/jobs", backwards).expect_problem(422, "invalid_request", "from must not be after until");
}

#[test]
fn overlapping_exports_count_once_and_a_range_of_dates_is_like_a_smaller_export() {
    let app = TestApp::start();
    let request = upload_forum(&app);
    let export = |from: &str, before: &str| {
        let posts: Vec<Value> =
            forum().into_iter().filter(|post| (from..before).contains(&text(&post["time"]))).collect();
        app.upload("corpora", lines(&posts))
    };
    let results = |more: Value| {
        let job = app.mine(&extended(&request, more));
        ["suggestions", "trends", "conflicts", "groups", "coverage"]
            .map(|part| app.get(&format!("{job}/{part}")).expect(200))
    };
    let overlapping = [export("2024-01", "2024-12"), export("2024-09", "2025")];
    assert_eq!(results(json!({"corpora": overlapping})), results(json!({})));
    assert_eq!(
        results(json!({"parameters": {"from": "2024-03-02", "until": "2024-11-14"}})),
        results(json!({"corpora": [export("2024-03-02", "2024-11-15")]}))
    );
}

#[test]
fn a_term_used_in_another_sense_is_a_conflict_until_it_is_decided() {
    let app = TestApp::start();
    let request = upload_forum(&app);
    let job = app.mine(&request);
    let conflicts = app.all(&format!("{job}/conflicts"));
    let conflict = find(&conflicts, "CW");
    assert_eq!(sorted(column(&conflicts[..3], "term")), ["CW", "GW", "SW"]);
    assert_eq!((text(&conflict["concepts"][0]["cui"]), text(&conflict["long_form"])), ("C0332290", "current weight"));
    assert!(!column(&conflicts, "term").contains(&"body weight"));
    let examples =
        |client: &Client| client.get(&format!("{job}/conflicts/{}", conflict["rank"])).expect(200)["examples"].take();
    assert!(text(&examples(&app)[0]["text"]).starts_with("My CW is"));
    assert_eq!(examples(&app.holder("analyst", "reader")), json!([]));

    let remap = json!({"term": "CW", "verdict": "accept", "concepts": [{"cui": "C0005910", "relation": "broad"}]});
    let curator = app.holder("curator", "curator");
    curator.post(&format!("{V}/votes"), remap.clone()).expect(201);
    let lists_it = |client: &Client, path: String| column(&client.all(&path), "term").contains(&"CW");
    assert!(!lists_it(&curator, format!("{job}/conflicts?unvoted=true")));
    assert!(lists_it(&app, format!("{job}/conflicts?unvoted=true&status=open")));
    app.post(&format!("{V}/decisions"), json!({"items": [remap]})).expect(201);
    assert_eq!(column(&app.all(&format!("{job}/conflicts?status=accepted")), "term"), ["CW"]);
    assert!(!lists_it(&app, format!("{}/conflicts", app.mine(&request))));
}

#[test]
fn a_group_without_a_concept_is_accepted_as_one_and_undone_as_one() {
    let app = TestApp::start();
    let job = app.mine(&upload_forum(&app));
    let suggestions = app.all(&format!("{job}/suggestions"));
    let detail = format!("{job}/suggestions/{}", text(&find(&suggestions, "zorvatyde")["id"]));
    let group = app.get(&detail).expect(200)["group"].take();
    let members = list(&group["members"]);
    assert_eq!(sorted(column(members, "term")), ["zorvatide", "zorvatyde"]);
    assert_eq!((&group["proposal"], text(&group["local_concept"])), (&Value::Null, "zorvatide"));
    assert_eq!(find(members, "zorvatide")["labels"], json!([]));
    assert_eq!(find(members, "zorvatyde")["labels"], json!(["disparaged"]));
    assert_eq!(find(&suggestions, "zorvatide")["group_id"], group["id"]);
    assert!(app.all(&format!("{job}/groups")).contains(&group));

    let cui = app.post(&format!("{V}/local-concepts"), json!({"name": "zorvatide"})).expect(201)["cui"].take();
    let vote = |member: &Value| {
        let concepts = [json!({"cui": cui, "relation": member["relation"]})];
        json!({"term": member["term"], "verdict": "accept", "concepts": concepts, "labels": member["labels"]})
    };
    let voted = || {
        Vec::from_iter(list(&app.get(&detail).expect(200)["group"]["members"]).iter().map(|one| one["voted"] == true))
    };
    let spoiled = json!({"items": [vote(&members[0]), {"term": "!", "verdict": "accept"}]});
    app.post(&format!("{V}/votes/batch"), spoiled).expect_problem(422, "invalid_request", "items[1]");
    assert_eq!(voted(), [false, false]);
    app.post(&format!("{V}/votes/batch"), json!({"items": Vec::from_iter(members.iter().map(vote))})).expect(201);
    assert_eq!(voted(), [true, true]);
    app.post(&format!("{V}/undo"), json!({})).expect(200);
    assert_eq!(voted(), [false, false]);
}

#[test]
fn publishing_a_gap_adds_its_gain_to_the_coverage() {
    let app = TestApp::start();
    let job = app.mine(&upload_forum(&app));
    let first = app.get(&format!("{job}/coverage")).expect(200);
    let [accepted, rejected, next, ..] = list(&first["gaps"]) else { panic!("{first}") };
    assert_eq!(find(list(&first["gaps"]), "brain fog")["mentions"], 6);
    // A term of three authors would not have been found without any one of them.
    let suggestions = app.all(&format!("{job}/suggestions"));
    assert!(
        list(&first["gaps"]).iter().all(|gap| find(&suggestions, text(&gap["term"]))["authors"].as_u64() > Some(3))
    );

    let items =
        json!([{"term": accepted["term"], "verdict": "accept"}, {"term": rejected["term"], "verdict": "reject"}]);
    app.post(&format!("{V}/decisions"), json!({"items": items})).expect(201);
    app.send("POST", &format!("{V}/versions"), "").expect(201);
    let again = app.get(&format!("{job}/coverage?vocabulary={}", text(&first["vocabulary"]))).expect(200);
    assert_eq!((&again["coverage"], &again["versions"][1]["coverage"]), (&first["coverage"], &Value::Null));

    let second = app.get(&format!("{job}/coverage")).expect(200);
    let count = |value: &Value| value.as_u64().unwrap();
    assert_eq!(count(&second["recognised"]), count(&first["recognised"]) + count(&accepted["mentions"]));
    assert_eq!((&second["mentions"], &second["gaps"][0]), (&first["mentions"], next));
    let history: Vec<&Value> = list(&second["versions"]).iter().map(|version| &version["coverage"]).collect();
    assert_eq!(history, [&first["coverage"], &second["coverage"]]);
}

#[test]
fn default_has_clusters_by_meaning_and_simiterm_keeps_its_own() {
    let app = TestApp::start();
    let request = app.upload_sample();
    let job = app.mine(&extended(&request, json!({"methods": ["simiterm", "default"]})));
    let alone = app.mine(&extended(&request, json!({"methods": ["simiterm"]})));
    for part in ["clusters", "seeds"] {
        assert_eq!(app.all(&format!("{job}/{part}?method=simiterm")), app.all(&format!("{alone}/{part}")));
    }
    let seeds = app.all(&format!("{job}/seeds"));
    let topic = |term: &str| &find(&seeds, term)["cluster"];
    assert!(topic("nausea") == topic("vomiting") && topic("nausea") != topic("insulin"));

    for cluster in app.all(&format!("{job}/clusters")) {
        let members = app.all(&format!("{job}/suggestions?cluster={}", cluster["id"]));
        assert!(
            members
                .iter()
                .all(|one| one["cluster"]["name"] == cluster["name"] && one["cluster"]["position"][1].is_f64())
        );
        assert!(list(&cluster["new_terms"]).iter().all(|term| column(&members, "term").contains(&text(term))));
    }
}

#[test]
fn mine_reports_what_the_server_does() {
    let app = TestApp::start();
    let job = app.mine(&upload_forum(&app));
    let (posts, terms) = (app.folder.path().join("forum.jsonl"), app.folder.path().join("terms.tsv"));
    std::fs::write(&posts, lines(&forum())).unwrap();
    std::fs::write(&terms, vocabulary_file()).unwrap();
    let report =
        |arguments: &[&str]| output(layterm().arg("mine").arg(&posts).arg("--vocabulary").arg(&terms).args(arguments));
    let json =
        |name| serde_json::from_str::<Value>(&report(&["--report", name, "--format", "json", "--top", "0"])).unwrap();
    for name in ["conflicts", "groups", "clusters"] {
        assert_eq!(list(&json(name)), app.all(&format!("{job}/{name}")), "{name}");
    }
    assert_eq!(list(&json("trends")["items"]), app.all(&format!("{job}/trends")));
    assert_eq!(json("coverage")["coverage"], app.get(&format!("{job}/coverage")).expect(200)["coverage"]);
    let table = report(&["--report", "trends", "--since", "2024-10-01"]);
    assert!(table.starts_with("Rising since 2024-10-01") && table.contains("·········███"), "{table}");
    assert!(failure(layterm().arg("mine").args(SAMPLE).args(["--since", "2024-10-01"])).contains("--report trends"));
}

fn trends_of(documents: &[Document], shard_bytes: usize) -> Trends {
    let (parameters, progress) = (Parameters::default(), Progress::default());
    let (known, none) = (starter_vocabulary(), Vocabulary::default());
    let corpus = Corpus::in_shards_of(shard_bytes, reader(documents), &parameters, usize::MAX, &progress).unwrap();
    let table = PhraseTable::mine(&corpus, &known).unwrap();
    let context = RankingContext::new(&corpus, &table, Knowledge::new(&known, &none));
    Trends::of(&context, &HealthTerms::of(&context, &[]).unwrap()).unwrap().unwrap()
}

fn forum_documents() -> Vec<Document> {
    let document = |(post, number): (&Value, u64)| Document {
        number,
        text: text(&post["text"]).to_owned(),
        author: Some(xxhash_rust::xxh3::xxh3_64(text(&post["author"]).as_bytes())),
        time: Some(chrono::DateTime::parse_from_rfc3339(text(&post["time"])).unwrap().timestamp()),
        ..Document::default()
    };
    forum().iter().zip(0..).map(document).collect()
}

#[test]
fn trends_do_not_depend_on_shards() {
    let [whole, cut] = [usize::MAX, 3000].map(|shard_bytes| trends_of(&forum_documents(), shard_bytes));
    assert!(whole.rising.iter().any(|rising| !rising.is_empty()));
    assert_eq!(json!([whole.periods, whole.terms, whole.rising]), json!([cut.periods, cut.terms, cut.rising]));
}

proptest! {
    #![proptest_config(seeded(4))]
    #[test]
    fn with_shuffled_times_next_to_nothing_rises(
        times in Just(Vec::from_iter(forum_documents().iter().map(|document| document.time))).prop_shuffle(),
    ) {
        let mut documents = forum_documents();
        documents.iter_mut().zip(times).for_each(|(document, time)| document.time = time);
        prop_assert!(trends_of(&documents, usize::MAX).rising.iter().all(|rising| rising.len() <= 1));
    }
}

#[test]
fn the_monthly_recipe_of_the_manual_prints_what_is_new() {
    let manual = include_str!("../../docs/upkeep.md");
    let recipe = manual.split_once("```sh\n").and_then(|(_, rest)| rest.split_once("```")).unwrap().0;
    let app = TestApp::start();
    app.upload("vocabularies?name=starter", vocabulary_file());
    let (new, old): (Vec<Value>, Vec<Value>) = forum().into_iter().partition(|post| text(&post["time"]) >= "2024-10");
    app.upload("corpora?name=forum", lines(&old));
    app.upload("corpora?name=other", "Another corpus.");
    std::fs::write(app.folder.path().join("new.jsonl"), lines(&[&old[..100], &new].concat())).unwrap();

    let key = app.post("/v1/keys", json!({"name": "cron", "role": "curator"})).expect(201)["key"].take();
    let settings = [
        ("URL", &*app.url),
        ("KEY", text(&key)),
        ("VOCABULARY", "starter"),
        ("SINCE", "2024-10-01"),
        ("no_proxy", "*"),
    ];
    let mut shell = std::process::Command::new("bash");
    let printed = output(shell.args(["-euo", "pipefail", "-c", recipe]).envs(settings).current_dir(app.folder.path()));
    assert_eq!(sorted(printed.lines().filter_map(|line| line.split('\t').next()).collect()), sorted(RISING.to_vec()));
}

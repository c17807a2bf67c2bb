//! No person reaches a reader, and health words still do. Every person and place here is made up.

use std::collections::BTreeSet;
use std::io::Read;

use layterm::text::words;
use serde_json::{Value, json};

use crate::app::{Client, POSTS, TestApp, VOCABULARY, column, list, text};
use crate::real_data::{CHV, real_file};

const PEOPLE: &str = "Marisol Quenneville, Oluwadamilare Akinwande, Thandeka Mkhize, Wanjiru Gathogo, Abebe Woldemariam, \
    Kwabena Frimpong, Fatoumata Diakité, Youssef Benhaddou, Nasrin Farahani, Gülşen Yıldırım, Priyanka Venkataraghavan, \
    Harjeet Dhaliwal, Tenzin Wangchuk, Nuwan Wickramasinghe, Farhana Chowdhury, Xiaoling Zhuang, Haruto Kuroyanagi, \
    Seoyeon Hwangbo, Thuy Nghiem, Somchai Rattanakosin, Dewi Kusumawardani, Luzviminda Macaraeg, Tevita Fifita, \
    Anahera Ngata, Kalani Kahananui, Siobhán O'Dwyer, Eilidh MacAskill, Rhodri Llewellyn, Maëlle Kerbrat, Iker Goikoetxea, \
    João Figueiredo, Ximena Huanca, Itzel Xicotencatl, Giacomo Pellizzari, Annelies Vandenbroucke, Jürgen Oberholzer, \
    Solveig Haugland, Tuomas Hämäläinen, Małgorzata Wiśniewska, Zdeněk Procházka, Ildikó Szekeres, Dragoș Munteanu, \
    Oksana Tkachenko, Yevgeny Rozhdestvensky, Eleni Papadimitriou, Tamar Gelashvili, Aigerim Nurlanova, Shmuel Rosenzweig, \
    DeShawn Whitlock, Beatrix Thistlewood";

const HEALTH_WORDS: [&str; 6] = ["Hashimoto's", "Dexcom", "COVID-19", "BRCA1", "Zorvexa", "Somogyi effect"];

/// What one person's three mentions say, with words that identify them.
fn mentions(at: usize, person: &str) -> ([String; 3], Vec<String>) {
    let (given, surname) = person.split_once(' ').unwrap();
    let street = format!("Alder{}", ["fen", "mere", "wick", "holt", "combe"][at % 5]);
    let (phone, record, handle) = (format!("{}", 7100 + at), format!("K88{at:02}261"), format!("balloon{at}x"));
    let said = [
        format!("my sister {person} has gout and lives at 14b {street} Road"),
        format!("{person} has gout, ring 555-010-{phone}"),
        format!("saw Dr {surname} about MRN {record}"),
        format!("ask @{handle} or {given} about gout"),
        format!("{person} gout diagnosis"),
    ];
    // Each is also named with no cue at all.
    let bare = if at % 5 == 2 { surname } else { given };
    let posts =
        ["today", "again", "sadly"].map(|word| format!("{word} {0} {word}. {word} {bare} {word}", said[at % 5]));
    (posts, vec![given.to_owned(), surname.to_owned(), street, phone, record, handle])
}

/// Posts about fifty people and some health words, and the folded words that must not be shown.
fn planted(has_authors: bool) -> (Vec<Value>, BTreeSet<String>) {
    let mut texts = Vec::new();
    let mut secrets = BTreeSet::new();
    for (at, person) in PEOPLE.split(", ").enumerate() {
        let (posts, private) = mentions(at, person);
        texts.extend(posts);
        secrets.extend(private.iter().flat_map(|secret| words(secret)).map(String::from));
    }
    for word in HEALTH_WORDS {
        texts.extend(
            ["I read about the {} there", "what is {} anyway", "my sister has {} too"].map(|t| t.replace("{}", word)),
        );
    }
    let post = |(at, text)| {
        if has_authors { json!({"text": text, "author": format!("a{at}")}) } else { json!({"text": text}) }
    };
    (texts.into_iter().enumerate().map(post).collect(), secrets)
}

fn lines(posts: &[Value]) -> String {
    posts.iter().map(|post| format!("{post}\n")).collect()
}

fn mine(app: &TestApp, kind: &str, corpus: String) -> String {
    app.mine(&json!({"corpora": [app.upload(&format!("corpora?kind={kind}"), corpus)], "vocabulary": "v"}))
}

/// All the text from a job's corpus that a reader can get.
fn shown(reader: &Client, job: &str) -> String {
    let mut shown = String::new();
    for item in ["suggestions", "seeds", "clusters"].iter().flat_map(|part| reader.all(&format!("{job}/{part}"))) {
        for field in ["term", "variants", "long_form", "seeds"] {
            shown += &format!("{} , ", item[field]);
        }
    }
    let csv = reader.get(&format!("{job}/export")).body;
    let mut rows = csv::Reader::from_reader(csv.as_bytes());
    let term = rows.headers().unwrap().iter().position(|name| name == "term").unwrap();
    rows.records().fold(shown, |shown, row| shown + &row.unwrap()[term] + " , ")
}

fn leaks<'a>(shown: &str, secrets: &'a BTreeSet<String>) -> BTreeSet<&'a String> {
    words(shown).filter_map(|word| secrets.get(&*word)).collect()
}

fn check_planted_people(vocabulary: &[u8], posts: &str) {
    let app = TestApp::start();
    app.upload("vocabularies?name=v", vocabulary);
    let reader = app.holder("reader", "reader");
    let without_authors = |line: &str| json!({"text": serde_json::from_str::<Value>(line).unwrap()["text"]});
    let anonymous = lines(&posts.lines().map(without_authors).collect::<Vec<_>>());
    let (with_authors, secrets) = planted(true);
    let hostless = anonymous + &lines(&planted(false).0);
    for (kind, corpus) in [
        ("posts", posts.to_owned() + &lines(&with_authors)),
        ("posts", hostless.clone()),
        ("queries", hostless.to_lowercase()),
    ] {
        let shown = shown(&reader, &mine(&app, kind, corpus));
        assert_eq!(leaks(&shown, &secrets), BTreeSet::new(), "in {kind}");
        let shown = shown.to_lowercase().replace('’', "'");
        for word in HEALTH_WORDS {
            assert!(shown.contains(word.to_lowercase().trim_end_matches("'s")), "{word} in {kind}");
        }
    }
}

#[test]
fn fifty_planted_people_reach_no_reader() {
    check_planted_people(VOCABULARY.as_bytes(), POSTS);
}

#[test]
#[ignore = "needs real data"]
fn fifty_people_planted_in_a_real_forum_reach_no_reader() {
    let file = std::fs::File::open(real_file("corpora/reddit_diabetes.jsonl.gz")).unwrap();
    let mut posts = String::new();
    flate2::read::GzDecoder::new(file).read_to_string(&mut posts).unwrap();
    check_planted_people(&std::fs::read(real_file(CHV)).unwrap(), &posts);
}

#[test]
fn quoted_words_count_only_for_their_writer() {
    let app = TestApp::start();
    app.upload("vocabularies?name=v", VOCABULARY);
    let quotations = [
        ("markdown", "> {}\n\nOh no"),
        ("escaped", "&gt; {}\n\nOh no"),
        ("forum", "[quote=someone]{}[/quote] Oh no"),
        ("hypertext", "<blockquote>{}</blockquote> Oh no"),
        ("mailed", "Oh no\nOn Monday, someone wrote:\n{}"),
        ("repeated", "{}"),
    ];
    let mut posts = Vec::new();
    for (word, quotation) in quotations {
        posts.push(json!({"author": "writer", "text": format!("sadly my {word} rash is back")}));
        for (author, part) in [("one", format!("my {word} rash")), ("two", format!("{word} rash is back"))] {
            posts.push(json!({"author": author, "text": quotation.replace("{}", &part)}));
        }
    }
    let job = mine(&app, "posts", POSTS.to_owned() + &lines(&posts));
    let suggestions = app.all(&format!("{job}/suggestions"));
    let terms = column(&suggestions, "term");
    let counted = quotations.iter().map(|(word, _)| *word).filter(|word| terms.contains(&&*format!("{word} rash")));
    assert_eq!(Vec::from_iter(counted), ["repeated"]);
}

#[test]
fn a_repeated_query_with_a_name_is_no_suggestion() {
    let app = TestApp::start();
    app.upload("vocabularies?name=v", VOCABULARY);
    let queries = ["marisol quenneville hiv", "xyrrel vrabeck gout", "post op", "im dizzy", "low na"];
    let repeated = queries.iter().flat_map(|query| vec![json!({"text": query}); 3]);
    let job = mine(&app, "queries", POSTS.to_owned() + &lines(&Vec::from_iter(repeated)));
    let shown = shown(&app, &job);
    let secrets = ["marisol", "quenneville", "xyrrel", "vrabeck"].map(String::from).into();
    assert_eq!(leaks(&shown, &secrets), BTreeSet::new());
    assert!(["post op", "dizzy", "low na"].iter().all(|kept| shown.contains(kept)));
}

#[test]
fn examples_mask_what_mining_leaves_out_and_a_deleted_corpus_leaves_no_text() {
    let app = TestApp::start();
    app.upload("vocabularies?name=v", VOCABULARY);
    let posts = ["my sister Xyrrel has zorbitis", "poor Xyrrel and her zorbitis", "zorbitis ruins Dexcom readings"];
    let posts = posts.map(|text| json!({"author": text, "text": text}));
    let job = mine(&app, "posts", POSTS.to_owned() + &lines(&posts));
    let id = app.all(&format!("{job}/suggestions?q=zorbitis"))[0]["id"].clone();
    let detail = app.get(&format!("{job}/suggestions/{}", text(&id))).expect(200);
    let examples = BTreeSet::from_iter(column(list(&detail["examples"]), "text"));
    let masked = ["my sister […] has zorbitis", "poor […] and her zorbitis", "zorbitis ruins Dexcom readings"];
    assert_eq!(examples, masked.into());

    app.execute("ANALYZE");
    app.delete(&format!("/v1/corpora/{}", text(&app.all("/v1/corpora")[0]["id"]))).expect(204);
    let tables = "tablename IN ('documents', 'suggestions', 'rankings')";
    let columns = app.sql(&format!("SELECT array_agg(attname) FROM pg_stats WHERE {tables}"));
    assert!(columns.contains("number") && !["text", "key", "folded"].iter().any(|name| columns.contains(name)));
    assert_eq!(app.rows(&["private_words"]), 0);
}

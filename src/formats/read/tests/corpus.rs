use super::*;

const POSTS: [&str; 2] = ["Sore knee\nIt clicks, a lot", "Café headache\nIt’s back"];
const CSV: &str = "id,Title,BODY\n1,Sore knee,\"It clicks, a lot\"\n2,Café headache,It’s back\n";
const JSON_LINES: &str = "{\"selftext\":\"It clicks, a lot\",\"title\":\"Sore knee\"}\n{\"Question\":\"Café headache\",\"Answer\":\"It’s back\"}\n";

#[test]
fn every_form_gives_the_same_documents() {
    let array = format!("[{}]", JSON_LINES.trim().replace('\n', ",\n"));
    let workbook =
        xlsx(&[&["Title"], &["title", "body"], &["Sore knee", "It clicks, a lot"], &["Café headache", "It’s back"]]);
    let forms: [Vec<u8>; 8] = [
        format!("{{\"posts\": [\n{}\n]}}", JSON_LINES.trim().replace('\n', ",\n")).into(),
        CSV.into(),
        JSON_LINES.into(),
        format!("{{\n\"count\": 2,\n\"data\": {array}\n}}").into(),
        array.into(),
        "title\tbody\nSore knee\tIt clicks, a lot\nCafé headache\tIt’s back".into(),
        zip(&[("__MACOSX/._a.csv", b"\0\x05"), ("README.md", b"About"), ("a/b.csv.gz", &gzip(CSV))]),
        workbook,
    ];
    for form in forms {
        assert_eq!(texts(&form), POSTS);
        assert_eq!(texts(gzip(&form)), POSTS);
        assert_eq!(texts(zip(&[("posts", &form)])), POSTS);
    }
}

#[test]
fn spreadsheet_habits_change_nothing() {
    let utf16: Vec<u8> = format!("\u{feff}{CSV}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 9] = [
        format!("Title:,Knees,\n{CSV}").into(),
        "id;Title;BODY\n1;Sore knee;It clicks, a lot\n2;Café headache;It’s back\n".into(),
        format!("\u{feff}{CSV}").into(),
        CSV.replace('\n', "\r\n").into(),
        CSV.replace('\n', "\r").into(),
        CSV.replace('\n', "\n,,\n\n").into(),
        format!("Forum export, 2024\n\n{CSV}").into(),
        encoding_rs::WINDOWS_1252.encode(CSV).0.into(),
        utf16,
    ];
    for form in forms {
        assert_eq!(texts(&form), POSTS);
        assert_eq!(corpus(&form).unwrap().1.skipped, []);
    }
    assert_eq!(texts("id,text\n1,\"two\n\"\"lines\"\"\"\n"), ["two\n\"lines\""]);
    assert_eq!(texts("text\nsore, red\n\"hot, dry\"\n"), ["sore, red", "hot, dry"]);
}

#[test]
fn windows_1252_may_first_show_late() {
    let mut bytes = "a plain line\n".repeat(20_000).into_bytes();
    bytes.extend(b"it\x92s sore\n");
    assert_eq!(texts(bytes).last().unwrap(), "it’s sore");
}

#[test]
fn replies_are_documents_and_tags_are_not() {
    let thread = r#"[{"title": "Rash", "tags": [{"title": "skin"}], "user": {"name": "ann", "description": "bio"},
        "replies": [{"body": "Same", "author": "[deleted]", "replies": ["Me too"]}], "date": "2020-01-02"}]"#;
    let (documents, report) = corpus(thread).unwrap();
    assert_eq!(texts(thread), ["Rash", "Same", "Me too"]);
    assert_eq!((documents[0].author.as_deref(), documents[0].time), (Some("ann"), Some(1_577_923_200)));
    assert_eq!(documents[1].author, None);
    assert_eq!(report.text_fields, ["title", "body"]);
}

#[test]
fn unclear_columns_are_listed_and_can_be_chosen() {
    let choose = |name: &str| CorpusOptions { text_fields: vec![name.to_owned()], ..CorpusOptions::default() };
    for file in ["id,story\n1,my knee\n", r#"{"id": 1, "story": "my knee"}"#] {
        assert_unreadable(corpus(file), "`id`, `story`; name one or more with text_field");
        assert_eq!(corpus_with(file, &choose("Story"), &Limits::default()).unwrap().0[0].text, "my knee");
        assert_unreadable(corpus_with(file, &choose("tale"), &Limits::default()), "`tale` is not a column");
    }
    assert!(!corpus("1\tmy knee\n2\tmy hip\n").unwrap_err().to_string().contains("knee"));
}

#[test]
fn a_query_log_has_hosts_and_times() {
    let log = "host,query,time\na,flu,1700000000000\nb,gout,31/01/2024 09:30\nc,acne,01/02/2024\nd,rash,45322.5\n";
    let (documents, report) = corpus(log).unwrap();
    let times: Vec<_> = documents.iter().map(|document| document.time).collect();
    assert_eq!(times, [Some(1_700_000_000), Some(1_706_693_400), None, Some(1_706_702_400)]);
    assert_eq!((report.author_field.as_deref(), skipped_lines(&report)), (Some("host"), vec![4]));
}

#[test]
fn plain_text_gives_lines_or_wrapped_paragraphs() {
    let lines = ["BMI is up, sadly", "[deleted]", "question", "\"Flu\" again, <br> &amp; more"];
    assert_eq!(texts(lines.join("\n")), lines);
    assert_eq!(texts("Question, is this rash anything to fear\nNo, it is not\n").len(), 2);
    let wrapped = "My knee has been clicking for weeks and now the other\none does it too.\n\nShort one.\n";
    assert_eq!(
        texts(wrapped),
        ["My knee has been clicking for weeks and now the other one does it too.", "Short one."]
    );
    assert_eq!(texts("sore knee\nbad back\n\nflu\n").len(), 3);
}

#[test]
fn malformed_rows_are_counted_with_their_lines() {
    for (file, line) in [
        ("{\"text\":\"a\"}\n{\"text\":\"b\n{\"text\":\"c\"}\n", 2),
        ("{\"text\":\"b\n{\"text\":\"a\"}\n{\"text\":\"c\"}\n", 1),
        ("{\"text\":\"a\"}\n\n{\"text\":null}\n{\"text\":\"c\"}\n", 3),
        ("[{\"text\":\"a\"},\n7,\n{\"text\":\"c\"}]", 2),
        ("id,text\r\n1,a\r\n\r\n2,b,b\r\n3,c\r\n", 4),
        ("id,text\n1,a\n2,\"b\n3,\"c\"\n", 3),
        ("id,text\n1,a\n2,\"b\n3,c\n", 3),
    ] {
        assert_eq!(texts(file), ["a", "c"], "{file}");
        assert_eq!(skipped_lines(&corpus(file).unwrap().1), [line], "{file}");
    }
    assert_eq!(texts("id\ttext\n1\t\"a\n2\t\"b\" c\n3\td\n"), ["\"a", "\"b\" c", "d"]);
}

#[test]
fn files_without_documents_are_errors() {
    assert_unreadable(corpus(""), "the file is empty");
    for file in [" \n", "[]", "id,text\n", "{\"text\": \"a\n"] {
        assert_unreadable(corpus(file), "no usable document");
    }
    assert_unreadable(corpus("[{\"text\": \"a\"}, {\"te"), "cut short");
    for archive in [gzip(CSV), zip(&[("a.csv", CSV.as_bytes())])] {
        assert_unreadable(corpus(&archive[..archive.len() - 6]), "cut short");
    }
    assert_unreadable(corpus("// export\n[\n{\n\"text\": \"a\"}]"), "malformed at line 1");
    assert_unreadable(corpus("%PDF-1.4\n"), "PDF format; a corpus is");
    assert_unreadable(corpus(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), "an image");
    assert_unreadable(corpus("format-version: 1.2\n"), "a vocabulary");
}

#[test]
fn nul_characters_become_spaces() {
    assert_eq!(texts("a\0b\n"), ["a b"]);
    let document = &corpus(r#"{"text": "a\u0000b", "author": "c\u0000d"}"#).unwrap().0[0];
    assert_eq!((document.text.as_str(), document.author.as_deref()), ("a b", Some("c d")));
}

#[test]
fn the_sink_can_stop_the_reading() {
    for file in [CSV, JSON_LINES, "[\"a\"]"] {
        let result = collect::<()>(&[("", file.as_bytes())], |files, _| {
            read_corpus(files, &CorpusOptions::default(), &Limits::default(), &mut |_| ControlFlow::Break(()))
        });
        assert!(matches!(result, Err(InputError::Stopped)));
    }
}

#[test]
fn a_broken_byte_costs_a_utf8_file_only_its_line() {
    for filler in [0, 20_000] {
        let file = [b"bro\xffken\n", "a plain line\n".repeat(filler).as_bytes(), "it’s sore\n".as_bytes()].concat();
        let (documents, report) = corpus(file).unwrap();
        assert_eq!((documents.last().unwrap().text.as_str(), skipped_lines(&report)), ("it’s sore", vec![1]));
    }
}

#[test]
fn the_unknown_header_of_one_column_is_no_document() {
    let posts = ["My knee clicks when I walk", "Is this rash anything to fear?"];
    let lines = format!("story\n{}", posts.join("\n"));
    let workbook = xlsx(&[&["Your story"], &posts[..1], &posts[1..]]);
    for file in [lines.clone().into(), zip(&[("a.csv", lines.as_bytes())]), workbook] {
        assert_eq!(texts(&file), posts);
        assert_eq!(skipped_lines(&corpus(&file).unwrap().1), [1]);
    }
    assert_eq!(texts("flu\ngout\nwhy does my knee click\n").len(), 3);
    assert_unreadable(corpus("author\nann\nbob\n"), "the columns are `author`");
}

#[test]
fn a_header_above_short_lines_is_no_document() {
    for header in ["Search terms", "Top queries", "typed_in", "Complaints:"] {
        let lines = format!("{header}\nflu\ngout\n");
        for file in [lines.clone().into(), zip(&[("a.csv", lines.as_bytes())])] {
            assert_eq!(texts(&file), ["flu", "gout"]);
            assert_eq!(skipped_lines(&corpus(&file).unwrap().1), [1]);
        }
    }
    for file in [zip(&[("a.csv", b"complaint\nflu\ngout\n")]), xlsx(&[&["complaint"], &["flu"], &["gout"]])] {
        assert_unreadable(corpus(&file), "name it with text_field");
        assert_unreadable(vocabulary(&file), "give it the header `term`");
    }
}

#[test]
fn a_first_row_is_quoted_only_if_it_is_plainly_a_header() {
    let rows = "ann,sore knee\nbob,my hip has hurt for a week\n";
    for why in [corpus(rows).unwrap_err(), vocabulary(rows).unwrap_err()].map(|error| error.to_string()) {
        assert!(why.contains("2 columns") && !why.contains("knee"), "{why}");
    }
    assert_eq!(texts(format!("Nickname,Story\n{rows}")), ["sore knee", "my hip has hurt for a week"]);
    assert_unreadable(corpus("age,story\n41,sore knee\n"), "`age`, `story`");
}

#[test]
fn a_code_fence_is_no_row() {
    for file in [CSV, JSON_LINES] {
        let fenced = format!("```text\n{file}```\n");
        assert_eq!((texts(&fenced), corpus(&fenced).unwrap().1.skipped), (texts(file), vec![]));
    }
    for file in ["term\tcui\nflu\tC9000001\n", "flu\ngout\n"] {
        assert_eq!(vocabulary(format!("```\n{file}```")).unwrap().0, vocabulary(file).unwrap().0);
    }
}

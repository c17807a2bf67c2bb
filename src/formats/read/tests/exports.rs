//! Synthetic files in the shapes that forums, surveys and data tools export.

use serde_json::json;

use super::*;

const KNEE: &str = "My knee clicks on the stairs.";
const HIP: &str = "The hip is worse at night.";

fn reasons(report: &Report) -> String {
    report.skipped.iter().map(|skipped| format!("{} {}\n", skipped.count, skipped.reason)).collect()
}

#[test]
fn prose_is_read_whatever_its_column_is_called() {
    let titled = format!("title,Opinions,mood\nKnee,{KNEE},I am not sure at all\nHip,{HIP},I am not sure at all\n");
    let titled = titled + &"Other,,I am not sure at all\n".repeat(2);
    let report = corpus(&titled).unwrap().1;
    assert_eq!(texts(&titled)[..2], [format!("Knee\n{KNEE}"), format!("Hip\n{HIP}")]);
    assert_eq!(report.text_fields, ["title", "Opinions"]);
    assert!(reasons(&report).starts_with("4 only the prose in `mood`"), "{report:?}");
    for header in ["\tdrug\tsideEffects", "Timestamp\tWhich drug do you take?\tWhat has it done to you so far?"] {
        assert_eq!(texts(format!("{header}\n0\tzorvexa\t{KNEE}\n1\tzorvexa\t{HIP}\n")), [KNEE, HIP]);
        assert_unreadable(corpus(format!("{header}\n0\tzorvexa\tsore\n")), "the columns are `");
    }
    assert_eq!(texts(format!("Where is it?,How is it?\nLeg,{KNEE}\n")), [KNEE]);
}

#[test]
fn prose_that_starts_late_is_read_and_prose_that_is_not_chosen_is_counted() {
    let file = format!("title,remarks\n{}Knee,{KNEE}\n", "Flu,\n".repeat(30_000));
    assert_eq!(texts(&file).last().unwrap(), &format!("Knee\n{KNEE}"));
    let titles = CorpusOptions { text_fields: vec!["title".to_owned()], ..CorpusOptions::default() };
    assert_eq!(skipped_lines(&corpus_with(&file, &titles, &Limits::default()).unwrap().1), [30_002]);
}

#[test]
fn each_post_is_one_document() {
    let posts = |post: &dyn Fn(&str) -> serde_json::Value| [KNEE, HIP].map(post);
    let (bio, blurb) = ("Gardener and mother of three", "All that is new in the world of sport");
    let exports = [
        json!({"latest_posts": posts(&|text| json!({"cooked": format!("<p>{text}</p>"), "excerpt": text.rsplit_once(' ').unwrap().0, "raw": text}))}),
        json!({"post_stream": {"posts": posts(&|text| json!({"cooked": text, "link_counts": [{"title": blurb}]}))}}),
        json!({
            "data": posts(&|text| json!({"text": text, "context_annotations": [{"entity": {"description": blurb}}]})),
            "includes": {"users": [{"username": "a", "description": bio}], "tweets": [{"text": KNEE}]},
        }),
        json!({"statuses": posts(&|text| json!({"text": text, "entities": {"hashtags": [{"text": "ouch"}]}}))}),
        json!(posts(&|text| json!({"content": text, "account": {"note": bio}, "card": {"description": blurb}}))),
        json!(posts(&|text| json!({"text": text, "blocks": [{"elements": [{"text": text}]}]}))),
        json!({"data": {"children": posts(&|text| json!({"data": {"body": text, "replies": {"children": ["k3x"]}}}))}}),
        json!({"items": posts(&|text| json!({"snippet": {"textDisplay": text, "textOriginal": text}}))}),
        json!({"ann": {"story": KNEE, "bio": bio}, "bob": {"story": HIP, "user_summary": bio}}),
    ];
    for export in exports {
        for file in [format!("{export}"), format!("{export:#}")] {
            assert_eq!(texts(&file), [KNEE, HIP], "{export}");
            let has_other_prose = file.contains(bio) || file.contains(blurb);
            assert_eq!(reasons(&corpus(&file).unwrap().1).contains("only the prose in `"), has_other_prose, "{export}");
        }
    }
}

#[test]
fn a_surveys_further_header_rows_are_no_answers() {
    let qualtrics = "EndDate,ResponseId,Q7\nEnd Date,Response ID,Tell us how you have been\n\
        \"{\"\"ImportId\"\":\"\"endDate\"\"}\",,\"{\"\"ImportId\"\":\"\"QID7_TEXT\"\"}\"";
    for header in
        [qualtrics, &qualtrics.replace("End Date", "When"), "End Date,Respondent ID,Q7\n,,Open-Ended Response"]
    {
        let file = format!("{header}\n2025-02-01,R_a,{KNEE}\n");
        let chosen = CorpusOptions { text_fields: vec!["Q7".to_owned()], ..CorpusOptions::default() };
        assert_eq!(corpus_with(&file, &chosen, &Limits::default()).unwrap().0, corpus(&file).unwrap().0);
        assert_eq!(texts(&file), [KNEE]);
    }
}

#[test]
fn queries_take_their_counts_from_a_column() {
    let file = "Searches,Hits,Rate\nsore knee,\"1,200\",4%\nhip pain,7.0,1%\nflu,0,0%\ngout,2.5,1%\nTotal,1209,\n";
    assert_eq!(texts(file), ["sore knee", "hip pain", "flu", "gout"]);
    let weighed = CorpusOptions { count_field: Some("hits".to_owned()), ..CorpusOptions::default() };
    let (documents, report) = corpus_with(file, &weighed, &Limits::default()).unwrap();
    assert_eq!(Vec::from_iter(documents.iter().map(|document| document.count)), [Some(1200), Some(7)]);
    assert_eq!(skipped_lines(&report), [4, 5, 6]);
    let vast = corpus_with("query,hits\nflu,4000000000\n", &weighed, &Limits::default());
    assert!(matches!(vast, Err(InputError::TooLarge(_))), "{vast:?}");
}

#[test]
fn pythons_nan_is_a_missing_value() {
    let rows = [r#"{"title": NaN, "body": "NaN \" NaN", "author": NaN}"#, r#"{"body": "b", "scores": [NaN, 1]}"#];
    for file in [rows.join("\n"), format!("[{}]", rows.join(","))] {
        assert_eq!(texts(&file), ["NaN \" NaN", "b"]);
        assert_eq!(corpus(&file).unwrap().0[0].author, None);
    }
}

#[test]
fn zstd_may_have_a_window_of_two_gibibytes() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.write_all(json!({"body": KNEE}).to_string().as_bytes()).unwrap();
    let mut packed = encoder.finish().unwrap();
    // The frame's window descriptor: 2 to the power of 10 + 21.
    packed[5] = 21 << 3;
    assert_eq!(texts(&packed), [KNEE]);
    assert_unreadable(corpus(&packed[..packed.len() - 3]), "cut short");
}

#[test]
fn other_formats_are_refused_by_name() {
    for (file, name) in [
        ("\u{feff}<?xml version=\"1.0\"?>\n<threads/>", "XML"),
        ("<threads>\n  <row Body=\"sore\"/>\n</threads>", "XML"),
        ("From x@example.org Sat Feb  1 09:00:00 2025\r\nSubject: Knee\r\n\r\nsore\r\n", "mbox"),
        ("Subject: Knee\nMIME-Version: 1.0\n\nsore\n", "e-mail"),
        ("PAR1\x15\x04\x15", "Parquet"),
        ("{\n  \"graphs\" : [ {\n \"nodes\" : []}]}", "an ontology in JSON"),
        ("@prefix owl: <http://www.w3.org/2002/07/owl#> .\n", "OWL"),
    ] {
        assert_unreadable(corpus(file), name);
        assert_unreadable(vocabulary(file), name);
    }
    for post in ["<p><b>Sore</b> knee</p>", "<blockquote><p>Sore</p>", "<strong><i>Ow", "From 9 to 10:30 it hurts"] {
        assert_eq!(texts(post), [post]);
    }
    let part = gzip("C9000001|ENG|P|L1|PF|S1|Y|A1||||CHV|PT|1|sore kn");
    let release = zip(&[("2030AA-full/2030aa-1-meta.nlm", &zip(&[("META/MRCONSO.RRF.aa.gz", &part)]))]);
    for file in [("umls.zip", &release[..]), ("MRCONSO.RRF.aa.gz", &part)] {
        assert_unreadable(vocabulary_from(&[file], &[]), "Metathesaurus Full Subset");
    }
}

use super::*;

#[track_caller]
fn assert_exceeds(bytes: impl AsRef<[u8]>, limits: &Limits, name: &str) {
    let result = corpus_with(&bytes, &CorpusOptions::default(), limits).map(drop);
    assert!(matches!(&result, Err(InputError::TooLarge(why)) if why.contains(name)), "{result:?}");
}

#[test]
fn unpacked_size_covers_the_whole_upload() {
    let limits = Limits { max_unpacked_bytes: 1000, ..Limits::default() };
    let lines = "flu\n".repeat(200);
    assert!(corpus_with(gzip(&lines), &CorpusOptions::default(), &limits).is_ok());
    assert_exceeds(zip(&[("a", lines.as_bytes()), ("b", lines.as_bytes())]), &limits, "max_unpacked_bytes");
}

#[test]
fn compression_ratio_counts_after_the_grace() {
    let packed = gzip(format!("{}\n", "a".repeat(999)).repeat(1000));
    assert!(corpus(&packed).is_ok());
    assert_exceeds(&packed, &Limits { compression_grace_bytes: 1000, ..Limits::default() }, "max_compression_ratio");
    assert_unreadable(corpus((0..6).fold(packed, |packed, _| gzip(packed))), "nested");
}

#[test]
fn workbook_size() {
    let limits = Limits { max_workbook_bytes: 2000, ..Limits::default() };
    assert_exceeds(xlsx(&[&["text"], &[&"a".repeat(2000)]]), &limits, "max_workbook_bytes");
}

#[test]
fn document_size_in_every_form() {
    let limits = Limits { max_document_bytes: 1000, ..Limits::default() };
    for long in ["a".repeat(1001), "a".repeat(200_000)] {
        for form in ["@", "id,text\n1,@\n", "id,text\n1,\"@\"\n", "{\"text\":\"@\"}\n", "[{\"text\":\"@\"}]"] {
            assert_exceeds(form.replace('@', &long), &limits, "max_document_bytes");
        }
        assert_exceeds(xlsx(&[&["text"], &[&long]]), &limits, "max_document_bytes");
    }
    assert_exceeds(format!("id,text\n1,\"{}\"\n", "a\n".repeat(50_000)), &limits, "max_document_bytes");
    let many = format!("{{\"posts\":[{}]}}", ["{\"text\":\"flu\"}"; 10_000].join(","));
    assert_eq!(corpus_with(many, &CorpusOptions::default(), &limits).unwrap().0.len(), 10_000);
}

#[test]
fn json_depth() {
    let nested = |depth| format!("{}\"flu\"{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(texts(nested(64)), ["flu"]);
    assert_exceeds(nested(65), &Limits::default(), "max_json_depth");
    assert_exceeds(format!("{{\"a\":{}}}\n", nested(10_000)), &Limits::default(), "max_json_depth");
}

#[test]
fn the_empty_cells_of_a_workbook_count_as_unpacked() {
    let rows: String = (1..100).map(|row| format!(r#"<row><c r="XFD{row}"><v>1</v></c></row>"#)).collect();
    let limits = Limits { compression_grace_bytes: 1 << 16, ..Limits::default() };
    let result = corpus_with(workbook(&rows), &CorpusOptions::default(), &limits);
    assert!(matches!(result, Err(InputError::TooLarge(_))), "{result:?}");
}

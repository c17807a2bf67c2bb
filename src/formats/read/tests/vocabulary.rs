use super::*;

const MRSTY: &str = "C9000001|T184|A2|Sign or Symptom|AT1||\n";

fn entries(records: Vec<Record>) -> Vec<Entry> {
    records
        .into_iter()
        .filter_map(|record| if let Record::Entry(entry) = record { Some(entry) } else { None })
        .collect()
}

/// Each entry as `cui/term/name/consumer_name`.
pub(super) fn outline(read: Result<(Vec<Record>, Report)>) -> Vec<String> {
    entries(read.unwrap().0).into_iter().map(|e| [e.cui, e.term, e.name, e.consumer_name].join("/")).collect()
}

fn chv(term: &str) -> String {
    format!("C9000001\t{term}\tgonalgia\tsore knee\t\tno\tyes\tno\t-1\t\\N\t0.1\t0.50\t0.2\t0000000001\t0000000002\n")
}

fn mrconso(language: &str, status: &str, source: &str, term: &str, level: u8, suppress: &str) -> String {
    format!("C9000001|{language}|{status}|L1|PF|S1|Y|A1||||{source}|PT|X|{term}|{level}|{suppress}||\n")
}

fn umls() -> String {
    [
        mrconso("ENG", "P", "SECRET", "Gonalgia", 3, "N"),
        mrconso("ENG", "S", "MSH", "\"Knee pain", 0, "N"),
        mrconso("ENG", "S", "CHV", "sore knee", 0, "N"),
        mrconso("FRE", "P", "MSHFRE", "Gonalgie", 3, "N"),
        mrconso("ENG", "S", "MSH", "Knee NOS", 0, "O"),
        "C9000001|ENG|\n".to_owned(),
    ]
    .concat()
}

#[test]
fn chv_fields_are_untouched() {
    let terms = ["\"knee", "NA", "null", "None", " knee\""];
    let file = terms.map(chv).concat() + "broken\n";
    let (records, report) = vocabulary_from(&[("chv.tsv", file.as_bytes())], &[]).unwrap();
    let entries = entries(records);
    assert_eq!(entries.iter().map(|entry| &entry.term).collect::<Vec<_>>(), terms);
    assert_eq!(skipped_lines(&report), [6]);
    let entry = &entries[0];
    assert_eq!((entry.name.as_str(), entry.consumer_name.as_str()), ("gonalgia", "sore knee"));
    assert_eq!((entry.consumer_preferred, entry.professional_preferred, entry.familiarity), (false, true, Some(0.5)));
    assert_eq!(entry.chv_columns.as_deref(), Some("-1\t\\N\t0.1\t0.50\t0.2\t0000000001\t0000000002"));
}

#[test]
fn the_chv_zip_has_stop_concepts_and_wrong_mappings() {
    let archive = zip(&[
        ("terms.tsv", chv("knee").as_bytes()),
        ("incorrect.tsv", b"CUI\tUMLS_PREF\tINCORRECT\r\nC9000002\tknee genus\tknee\r\n"),
        ("ngrams.tsv", b"N-GRAM\tMETA\tMOD\nsome\tnull\tnull\n"),
        ("stop.tsv", b"CUI\tUMLS_NAME\r\nC9000003\taspects\r\n"),
        ("Updates.rtf", b"{\\rtf1 news}"),
    ]);
    let wrong = Record::WrongMapping { cui: "C9000002".into(), term: "knee".into() };
    assert_eq!(
        vocabulary(archive).unwrap().0[1..],
        [wrong, Record::StopConcept { cui: "C9000003".into(), name: "aspects".into() }]
    );
}

#[test]
fn umls_names_are_never_more_restricted_than_their_row() {
    let expected = [
        "C9000001/Gonalgia/Gonalgia/sore knee",
        "C9000001/\"Knee pain/\"Knee pain/sore knee",
        "C9000001/sore knee/\"Knee pain/sore knee",
    ];
    assert_eq!(outline(vocabulary(umls())), expected);
    assert_eq!(skipped_lines(&vocabulary(umls()).unwrap().1), [4, 5, 6]);
}

#[test]
fn umls_files_come_in_any_order_or_in_a_release() {
    let umls = umls();
    let (names, types) = (("META/MRCONSO.RRF", umls.as_bytes()), ("META/MRSTY.RRF", MRSTY.as_bytes()));
    let release = zip(&[("release.dat", b"umls.release.name=X"), names, ("META/MRREL.RRF", b"C9000001|A|"), types]);
    for files in [&[names, types][..], &[types, names], &[("", &release)]] {
        let records = vocabulary_from(files, &[]).unwrap().0;
        let kind = Record::SemanticType { cui: "C9000001".into(), tui: "T184".into(), name: "Sign or Symptom".into() };
        assert!(records.len() == 4 && records.contains(&kind));
    }
    assert_unreadable(vocabulary(MRSTY), "together with MRCONSO.RRF");
}

#[test]
fn umls_sources_can_be_chosen() {
    let read = |source| vocabulary_from(&[("", umls().as_bytes())], &[source]);
    assert_eq!(outline(read("chv")), ["C9000001/sore knee/sore knee/sore knee"]);
    assert_unreadable(read("NCI"), "`CHV`, `MSH`, `MSHFRE`, `SECRET`");
}

#[test]
fn obo_gives_names_and_exact_synonyms() {
    let obo = "format-version: 1.2\n\n[Term]\nid: HP:1\nname: Gonalgia ! note\nxref: UMLS_CUI:C9000001\n\
        synonym: \"Sore \\\"knee\\\"\" EXACT layperson []\nsynonym: \"Leg pain\" BROAD []\n\n\
        [Term]\nid: HP:2\nname: Old\nis_obsolete: true\n\n[Term]\nid: HP:3\nname: Itch\n\n[Typedef]\nid: r\nname: r\n";
    let expected = [
        "C9000001/Gonalgia/Gonalgia/Sore \"knee\"",
        "C9000001/Sore \"knee\"/Gonalgia/Sore \"knee\"",
        "HP:3/Itch/Itch/Itch",
    ];
    assert_eq!(outline(vocabulary(obo)), expected);
    let (records, report) = vocabulary(obo).unwrap();
    assert_eq!((entries(records)[0].source.as_str(), skipped_lines(&report)), ("HP", vec![10, 8]));
}

#[test]
fn plain_tables_and_lists() {
    let expected = ["C9000001/bad knee/gonalgia/sore knee", "/NA/NA/NA"];
    let table = "term\tcui\tname\tconsumer_name\nbad knee\tC9000001\tgonalgia\tsore knee\nNA\n";
    assert_eq!(outline(vocabulary(table)), expected);
    assert_eq!(outline(vocabulary(table.replace('\t', ";"))), expected);
    assert_eq!(outline(vocabulary(xlsx(&[&["Term", "CUI"], &["flu", "X1"], &["grip", "X1"]])))[1], "X1/grip/flu/flu");
    assert_eq!(outline(vocabulary("C9000001,flu\nC9000002,gout\n"))[0], "C9000001/flu/flu/flu");
    assert_eq!(
        outline(vocabulary("gout, acute\nnu\0ll\n")),
        ["/gout, acute/gout, acute/gout, acute", "/nu ll/nu ll/nu ll"]
    );
}

#[test]
fn a_csv_export_keeps_its_meaning() {
    let file =
        "term,cui,disparaged,familiarity,relation,source,provenance\n'=cmd(),C9000001,true,0.5,broad,LOCAL,accepted\n";
    let [Record::Entry(entry)] = &vocabulary(file).unwrap().0[..] else { panic!("not one entry") };
    assert_eq!(
        (&*entry.term, entry.disparaged, entry.familiarity, entry.relation, &*entry.source),
        ("=cmd()", true, Some(0.5), crate::vocabulary::Relation::Broad, "LOCAL")
    );
}

#[test]
fn an_overlong_concept_is_skipped() {
    let (records, report) = vocabulary(format!("term,concept\nflu,C9000001\ngout,{}\n", "x".repeat(201))).unwrap();
    assert_eq!((records.len(), skipped_lines(&report)), (1, vec![3]));
}

#[test]
fn other_files_are_told_apart() {
    for file in ["{\"text\":\"a\"}\n", "id,body\n1,my knee\n", "text\nflu\n", "My knee hurts.\nIs it gout?\n"] {
        assert_unreadable(vocabulary(file), "looks like a corpus");
    }
    assert_unreadable(vocabulary("%PDF-1.4"), "PDF format; a vocabulary is");
    assert_unreadable(vocabulary("term,cui\n"), "no usable term");
}

#[test]
fn a_chv_file_survives_a_spreadsheet() {
    let original = ["knee, bad", "\"knee", "knee"].map(chv).concat();
    let expected = vocabulary(&original).unwrap().0;
    let quoted = ["\"knee, bad\"", "\"\"\"knee\"", "knee"].map(chv).concat();
    let quote_all = |line: &str| format!("\"{}\"\n", line.replace('"', "\"\"").replace('\t', "\"\t\""));
    for file in [quoted, original.lines().map(quote_all).collect()] {
        for delimiter in ["\t", ",", ";"] {
            let (records, report) = vocabulary(file.replace('\t', delimiter) + "\nbroken\n").unwrap();
            assert_eq!((&records, skipped_lines(&report)), (&expected, vec![5]));
        }
    }
    assert_eq!(entries(vocabulary(chv("\"knee\"")).unwrap().0)[0].term, "\"knee\"");
}

#[test]
fn the_header_of_a_list_is_no_term() {
    assert_eq!(outline(vocabulary("Keywords\nflu\nname\n")), ["/flu/flu/flu", "/name/name/name"]);
}

#[test]
fn a_missing_value_joins_no_terms_and_names_no_concept() {
    let table = "term,cui,name\nflu,NA,NA\nitch,#N/A,\ngout,c9000001,NULL\nms,C9000002; C9000003,\nTotal,,\n";
    let expected =
        ["/flu/flu/flu", "/itch/itch/itch", "C9000001/gout/gout/gout", "C9000002/ms/ms/ms", "C9000003/ms/ms/ms"];
    assert_eq!(outline(vocabulary(table)), expected);
}

#[test]
fn a_value_that_is_not_understood_is_counted() {
    let table = "term,relation,disparaged,familiarity\na,skos:broadMatch,Y,85%\nb,wider,,\nc,,WAHR,\nd,NA,0.0,-1\n";
    let (records, report) = vocabulary(table).unwrap();
    let read: Vec<_> = entries(records).into_iter().map(|e| (e.term, e.relation.into(), e.disparaged)).collect();
    assert_eq!(read, [("a".to_owned(), "broad", true), ("d".to_owned(), "exact", false)]);
    assert_eq!(skipped_lines(&report), [2, 3, 4]);
}

#[test]
fn cuis_are_found_by_what_they_are() {
    for file in [
        "term,umls_id\nflu,C9000001\ngout,C9000002\n",
        "My report\n# Exported today\nflu,C9000001\ngout,C9000002\n",
        "term,parent_cui,umls_id\nflu,C9000003,C9000001\ngout,C9000003,C9000002\n",
        "term,concept,umls_id\nflu,flu,C9000001\ngout,gout,C9000002\n",
        "flu, c9000001\ngout, C9000002\n",
        "sep=,\nValues,\nflu,C9000001\ngout,C9000002\n",
        "flu,C9000001,\ngout,C9000002,\n",
    ] {
        assert_eq!(outline(vocabulary(file)), ["C9000001/flu/flu/flu", "C9000002/gout/gout/gout"], "{file}");
    }
}

#[test]
fn a_term_is_not_taken_for_a_title_or_a_comment() {
    let expected = ["/itch/itch/itch", "C9000001/# wrist/# wrist/# wrist", "C9000002/flu/flu/flu"];
    assert_eq!(outline(vocabulary("itch,\n# wrist,C9000001\nflu,C9000002\n")), expected);
}

#[test]
fn a_row_of_several_concepts_names_none_of_them() {
    let table = "term,cui,name\nms,C9000001;C9000002,sclerosis\nstenosis,C9000002,\n";
    let expected = ["C9000001/ms/ms/ms", "C9000002/ms/ms/ms", "C9000002/stenosis/stenosis/stenosis"];
    assert_eq!(outline(vocabulary(table)), expected);
}

#[test]
fn licensed_rows_never_become_open_ones() {
    let rf2 = "ID,EFFECTIVETIME,ACTIVE,MODULEID,CONCEPTID,TERM\n1,20200131,1,2,990001,Gonalgia\n";
    let athena =
        "concept_id,concept_name,domain_id,vocabulary_id,concept_class_id\n1,Gonalgia,Condition,SNOMED,Finding\n";
    let quoted_by_excel = athena.replace(',', "\t").replace("Gonalgia", "\"Pain, knee\"");
    for file in [rf2, athena, &quoted_by_excel] {
        assert_unreadable(vocabulary(file), "as it was released");
    }
    assert_unreadable(vocabulary("19000002$Itches$$$$$$$$\n"), "llt.asc with pt.asc");
    let levels = entries(vocabulary("CUI,STR,SRL\nC9000001,a,3\nC9000001,b,4.0\nC9000001,c,high\n").unwrap().0);
    assert_eq!(levels.iter().map(|entry| entry.restriction).collect::<Vec<_>>(), [3, 4]);
}

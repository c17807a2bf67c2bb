//! The formats of reference vocabularies. Every name and code here is made up.

use super::vocabulary::outline;
use super::*;
use crate::vocabulary::Record;

/// Each fact as `cui kind value`.
fn facts(records: &[Record]) -> Vec<String> {
    let fact = |record: &Record| match record {
        Record::Fact { cui, kind, value } => Some(format!("{cui} {} {value}", <&str>::from(kind))),
        _ => None,
    };
    records.iter().filter_map(fact).collect()
}

fn obo(stanzas: &[&str]) -> String {
    stanzas.iter().fold("format-version: 1.2\n".to_owned(), |file, stanza| format!("{file}\n[Term]\n{stanza}\n"))
}

#[test]
fn ontology_terms_never_share_a_concept() {
    let file = obo(&[
        "id: X:1\nname: left itch\nxref: UMLS:C9000001",
        "id: X:2\nname: right itch\nxref: UMLS:C9000001",
        "id: X:3\nname: dull itch\nxref: UMLS:C9000002\nxref: UMLS:C9000003",
    ]);
    let ids: Vec<String> = outline(vocabulary(file)).iter().map(|row| row[..3].to_owned()).collect();
    assert_eq!(ids, ["X:1", "X:2", "X:3"]);
}

#[test]
fn only_an_equivalent_cross_reference_is_the_concept_or_a_code() {
    let file = obo(&[concat!(
        "id: MONDO:1\nname: itch\nxref: UMLS:C9000001 {source=\"MONDO:equivalentObsolete\"}\n",
        "xref: UMLS:C9000002 {source=\"X:1\", source=\"MONDO:equivalentTo\"} ! a note\nxref: MESH:D1\n",
        "xref: SCTID:11 {source=\"MONDO:relatedTo\"}\nproperty_value: skos:exactMatch ICD10CM:L99.9"
    )]);
    let expected = ["identifier MONDO:1", "equivalent UMLS:C9000002", "equivalent ICD10CM:L99.9", "group condition"];
    assert_eq!(facts(&vocabulary(file).unwrap().0), expected.map(|fact| format!("C9000002 {fact}")));
}

#[test]
fn a_name_that_is_marked_as_lay_is_the_consumer_name() {
    let file = obo(&[
        "id: HP:1\nname: Poor sight\nsynonym: \"Blindness\" EXACT layperson []\nsynonym: \"Poor sight\" EXACT layperson []",
    ]);
    assert_eq!(outline(vocabulary(file))[1], "HP:1/Blindness/Poor sight/Poor sight");
}

#[test]
fn loose_clauses_old_tags_and_second_stanzas_are_read() {
    let file = obo(&[
        "id: X:1\nname: itch {source=\"a\"} ! note\ndef: \"An \\\"urge\\\".\" [AB:Some Clinic]\nsynonym: \"prickle\" EXACT [AB:Some Clinic]",
        "id: X:1\nexact_synonym: \"tickle\" []\nrelated_synonym: \"pain\" []",
    ]);
    assert_eq!(outline(vocabulary(&file)), ["X:1/itch/itch/itch", "X:1/prickle/itch/itch", "X:1/tickle/itch/itch"]);
    let (records, report) = vocabulary(file).unwrap();
    assert!(matches!(&records[0], Record::Entry(entry) if entry.explanation == "An \"urge\"."));
    assert_eq!(skipped_lines(&report), [12]);
}

#[test]
fn mondo_leaves_out_what_is_imported_obsolete_or_of_animals() {
    let file = obo(&[
        "id: MONDO:1\nname: itch",
        "id: UBERON:1\nname: skin",
        "id: MONDO:2\nis_obsolete: true",
        "id: MONDO:3\nname: itch, horse\nis_a: MONDO:0005583 ! animals",
    ]);
    let file = file.replacen('\n', "\nontology: mondo\ndata-version: releases/2030-01-02\n", 1);
    assert_eq!(outline(vocabulary(&file)), ["MONDO:1/itch/itch/itch"]);
    let report = vocabulary(file).unwrap().1;
    assert_eq!((report.skipped.len(), report.release.as_deref()), (3, Some("2030-01-02")));
}

#[test]
fn rxnorm_gives_drugs_and_brands_and_no_products() {
    let name = |rxcui: u8, source, kind, name, suppress| {
        format!("{rxcui}|ENG||||||1|1|1||{source}|{kind}|1|{name}||{suppress}|4096|\n")
    };
    let names = [
        name(1, "MTHSPL", "SU", "ZALUTIC ACID", "N"),
        name(1, "RXNORM", "IN", "zalutide", "N"),
        name(2, "RXNORM", "BN", "Zalutrex", "N"),
        name(3, "RXNORM", "SBD", "zalutide 5 MG Oral Tablet [Zalutrex]", "N"),
        name(3, "RXNORM", "SY", "Zalutrex 5 MG", "N"),
        name(4, "RXNORM", "BN", "Oldzal", "O"),
    ];
    let relations =
        "1||CUI|RN|2||CUI|tradename_of|9||RXNORM|||||4096|\n1||CUI|RN|3||CUI|tradename_of|9||RXNORM|||||4096|\n";
    let release = zip(&[
        ("Readme_Full_Prescribe_01022030.txt", b"A sentence."),
        ("rrf/RXNREL.RRF", relations.as_bytes()),
        ("rrf/RXNCONSO.RRF", names.concat().as_bytes()),
        ("scripts/mysql/Table_scripts_mysql_rxn.sql", b"DROP TABLE x;"),
    ]);
    let expected = [
        "RXNORM:1/zalutide/zalutide/zalutide",
        "RXNORM:1/zalutic acid/zalutide/zalutide",
        "RXNORM:2/Zalutrex/Zalutrex/Zalutrex",
    ];
    assert_eq!(outline(vocabulary(&release)), expected);
    let (records, report) = vocabulary(release).unwrap();
    assert_eq!(facts(&records)[2..], ["RXNORM:2 ingredient RXNORM:1"]);
    assert_eq!(report.release.as_deref(), Some("2030-01-02"));
}

fn mesh() -> String {
    let term = |text: &str, permuted: &str, tag: &str| {
        format!(
            "<Term IsPermutedTermYN=\"{permuted}\" LexicalTag=\"{tag}\"><TermUI>T1</TermUI><String>{text}</String></Term>"
        )
    };
    let concept = |id: &str, name: &str, terms: String| {
        let preferred = if id == "M1" { "Y" } else { "N" };
        format!(
            "<Concept PreferredConceptYN=\"{preferred}\"><ConceptUI>{id}</ConceptUI><ConceptName><String>{name}</String></ConceptName><TermList>{terms}</TermList></Concept>"
        )
    };
    let broader = "<ConceptRelationList><ConceptRelation RelationName=\"BRD\"><Concept1UI>M1</Concept1UI><Concept2UI>M4</Concept2UI></ConceptRelation></ConceptRelationList><TermList>";
    let concepts = [
        concept(
            "M1",
            "Acid, Zalutic",
            term("Acid, Zalutic", "N", "NON") + &term("Zalutic Acid", "Y", "NON") + &term("Acids, Zalutic", "Y", "NON"),
        ),
        concept("M2", "Zalutrex", term("Zalutrex", "N", "TRD")),
        concept("M3", "Salt &amp; Acid", term("Salt &amp; Acid", "N", "NON")),
        concept("M4", "Zalutins", term("Zalutins", "N", "NON")).replace("<TermList>", broader),
    ];
    let see_also = "<SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo><DescriptorUI>D9</DescriptorUI></DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>";
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE DescriptorRecordSet SYSTEM \"nlmdescriptorrecordset_20300101.dtd\">\n<DescriptorRecordSet>\
         <DescriptorRecord DescriptorClass = \"1\"><DescriptorUI>D1</DescriptorUI><DescriptorName><String>Acid, Zalutic</String></DescriptorName>\
         {see_also}<TreeNumberList><TreeNumber>D26.1</TreeNumber></TreeNumberList><ConceptList>{}</ConceptList></DescriptorRecord>\
         <DescriptorRecord DescriptorClass=\"4\"><DescriptorUI>D2</DescriptorUI></DescriptorRecord></DescriptorRecordSet>",
        concepts.concat()
    )
}

#[test]
fn a_mesh_descriptor_s_concepts_stay_apart() {
    let rows = outline(vocabulary(gzip(mesh())));
    let terms: Vec<&str> = rows.iter().map(|row| row.rsplitn(3, '/').last().unwrap()).collect();
    assert_eq!(
        terms,
        [
            "MESH:D1/Acid, Zalutic",
            "MESH:D1/Zalutic Acid",
            "MESH:M2/Zalutrex",
            "MESH:M3/Salt & Acid",
            "MESH:M4/Zalutins"
        ]
    );
    let (records, report) = vocabulary(mesh()).unwrap();
    let mut relations = facts(&records);
    relations.retain(|fact| !fact.ends_with("group drug"));
    assert_eq!(relations, ["MESH:M2 ingredient MESH:D1", "MESH:M3 parent MESH:D1"]);
    assert_eq!(report.release.as_deref(), Some("2030"));
}

#[test]
fn mesh_that_is_cut_short_anywhere_is_refused() {
    let whole = mesh();
    for end in (whole.find("<DescriptorRecord ").unwrap()..whole.len()).step_by(37) {
        assert_unreadable(vocabulary(&whole[..end]), "cut short");
    }
    assert!(!vocabulary(whole.replace("</Term>", "</Te\0rm>")).unwrap_err().to_string().contains('\0'));
    assert_unreadable(corpus(whole), "XML");
}

#[test]
fn inactive_snomed_rows_name_nothing() {
    let head = "id\teffectiveTime\tactive\tmoduleId\t";
    let row = |id, time, active, concept, kind, term| {
        format!("{id}\t{time}\t{active}\t1\t{concept}\ten\t9000000000000{kind}\t{term}\t2\n")
    };
    let descriptions = [
        format!("{head}conceptId\tlanguageCode\ttypeId\tterm\tcaseSignificanceId\n"),
        row(11, 20300101, 0, 5, "13009", "Sore wing"),
        row(11, 20200101, 1, 5, "13009", "Sore wing"),
        row(12, 20200101, 1, 5, "03001", "Elbow itch (finding)"),
        row(13, 20200101, 1, 5, "13009", "Itchy elbow"),
        row(14, 20200101, 1, 6, "13009", "Retired itch"),
    ]
    .concat();
    let concepts = format!("{head}definitionStatusId\n5\t20200101\t1\t1\t1\n6\t20200101\t0\t1\t1\n");
    let language = format!(
        "{head}refsetId\treferencedComponentId\tacceptabilityId\na-b\t20200101\t1\t1\t900000000000509007\t13\t900000000000548007\n"
    );
    let files = [("a", language.as_bytes()), ("b", descriptions.as_bytes()), ("c", concepts.as_bytes())];
    let expected = ["SNOMEDCT:5/Elbow itch/Itchy elbow/Itchy elbow", "SNOMEDCT:5/Itchy elbow/Itchy elbow/Itchy elbow"];
    assert_eq!(outline(vocabulary_from(&files, &[])), expected);
    let (records, report) = vocabulary_from(&files, &[]).unwrap();
    assert_eq!((facts(&records), skipped_lines(&report)), (vec!["SNOMEDCT:5 group symptom".to_owned()], vec![2, 6]));
    assert!(matches!(&records[0], Record::Entry(entry) if entry.restriction > 0));
}

#[test]
fn meddra_gives_current_terms_under_their_preferred_one() {
    let lowest = "19000002$Itchy wing$19000001$$$$$$$Y$$\n19000003$Wing NOS$19000001$$$$$$$N$$\n";
    let release = zip(&[
        ("MedAscii/llt.asc", lowest.as_bytes()),
        ("MedAscii/pt.asc", b"19000001$Wing pruritus$$19000009$$$$$$$$\n"),
        ("MedAscii/soc.asc", b"19000009$Wings$Wng$$$$$$$$\n"),
    ]);
    let expected =
        ["Wing pruritus", "Itchy wing"].map(|term| format!("MEDDRA:19000001/{term}/Wing pruritus/Wing pruritus"));
    assert_eq!(outline(vocabulary(release)), expected);
}

#[test]
fn athena_gives_valid_concepts_under_their_own_codes() {
    let concepts = "concept_id\tconcept_name\tdomain_id\tvocabulary_id\tconcept_class_id\tstandard_concept\tconcept_code\tvalid_start_date\tvalid_end_date\tinvalid_reason\n\
        1\t\"Wing itch\tCondition\tSNOMED\tDisorder\tS\t55\t19700101\t20991231\t\n\
        2\tOld itch\tCondition\tSNOMED\tDisorder\t\t56\t19700101\t20200101\tD\n\
        3\tZAL\tRegimen\tHemOnc\tRegimen\tS\t7\t19700101\t20991231\t\n";
    let synonyms = "concept_id\tconcept_synonym_name\tlanguage_concept_id\n3\tZalutide alone\t4180186\n3\tSolo\t4182511\n2\tOlder itch\t4180186\n";
    let files = [("CONCEPT_SYNONYM.csv", synonyms.as_bytes()), ("CONCEPT.csv", concepts.as_bytes())];
    let expected =
        ["SNOMEDCT:55/\"Wing itch/\"Wing itch/\"Wing itch", "OMOP:3/ZAL/ZAL/ZAL", "OMOP:3/Zalutide alone/ZAL/ZAL"];
    assert_eq!(outline(vocabulary_from(&files, &[])), expected);
    assert_eq!(outline(vocabulary_from(&files, &["hemonc"])), expected[1..]);
}

#[test]
fn a_table_can_give_codes_groups_and_ingredients() {
    let (records, report) =
        vocabulary("term,cui,group,codes,ingredients\nZalutrex,B1,Drug,rxnorm:2|nonsense,D1\n").unwrap();
    assert_eq!(facts(&records), ["B1 group Drug", "B1 equivalent rxnorm:2", "B1 ingredient D1"]);
    assert_eq!(skipped_lines(&report), [2]);
}

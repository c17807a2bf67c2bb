use crate::vocabulary::{Entry, Errata, FactKind, Record, SemanticGroup, Vocabulary, VocabularyBuilder};

/// A concept's rows and facts. Its name is the first of its terms.
fn concept(source: &str, id: &str, terms: &[&str], facts: &[(FactKind, &str)]) -> Vec<Record> {
    let entry = |term: &&str| Entry {
        cui: id.into(),
        term: (*term).into(),
        name: terms[0].into(),
        consumer_name: terms[0].into(),
        source: source.into(),
        ..Entry::default()
    };
    let facts = facts.iter().map(|&(kind, value)| Record::fact(id, kind, value));
    terms.iter().map(entry).map(Record::Entry).chain(facts).collect()
}

fn chv(id: &str, terms: &[&str]) -> Vec<Record> {
    concept("CHV", id, terms, &[])
}

fn grouped(id: &str, terms: &[&str], group: &str) -> Vec<Record> {
    concept("REF", id, terms, &[(FactKind::Group, group)])
}

/// The first layer is the vocabulary, and the others are its references.
fn merged(layers: &[&[Vec<Record>]]) -> Vocabulary {
    let mut builder = VocabularyBuilder::default();
    for (place, layer) in layers.iter().enumerate() {
        if place > 0 {
            builder.begin_reference();
        }
        layer.concat().into_iter().for_each(|record| builder.add(record));
    }
    builder.build()
}

fn senses<'a>(vocabulary: &'a Vocabulary, term: &str) -> Vec<&'a str> {
    let key = crate::text::term_key(term);
    let rows = vocabulary.with_key(&key);
    rows.filter_map(|row| Some(&*vocabulary.concept(row.concept?).cui)).collect()
}

#[test]
fn a_name_merges_whatever_its_word_order_or_tag() {
    let own = [chv("C9000001", &["itch, winter"]), chv("C9000002", &["sore elbow nos (finding)"])];
    let mesh = [
        grouped("MESH:D1", &["Winter Itch", "Cold Itch"], "condition"),
        grouped("MESH:D2", &["Sore Elbow"], "symptom"),
    ];
    let vocabulary = merged(&[&own, &mesh]);
    assert_eq!([vocabulary.current_cui("MESH:D1"), vocabulary.current_cui("MESH:D2")], ["C9000001", "C9000002"]);
    assert_eq!(senses(&vocabulary, "cold itch"), ["C9000001"]);
    assert_eq!(vocabulary.concepts()[0].codes[0].to_string(), "MESH:D1");
    let attached = vocabulary.with_key("cold itch").next().unwrap();
    assert!(attached.is_attached && !vocabulary.covers(attached.family));
}

#[test]
fn an_acronym_a_loose_cross_reference_or_another_type_merges_nothing() {
    let own = [chv("C9000001", &["WIS"]), chv("C9000002", &["deaf ear"]), chv("C9000003", &["navel genus", "navel"])];
    let loose = [(FactKind::Identifier, "HP:1"), (FactKind::CrossReference, "UMLS:C9000002")];
    let reference = [
        grouped("MESH:D1", &["WIS"], "condition"),
        concept("HP", "C9000002", &["Poor hearing"], &loose),
        grouped("MESH:D2", &["Navel"], "anatomy"),
    ];
    let vocabulary = merged(&[&own, &reference, &[grouped("MONDO:1", &["navel"], "condition")]]);
    assert_eq!(vocabulary.concepts().len(), 7);
    assert_eq!(senses(&vocabulary, "poor hearing"), ["HP:1"]);
    assert_eq!(senses(&vocabulary, "deaf ear"), [vocabulary.current_cui("C9000002")]);
}

#[test]
fn a_new_concept_has_one_id_in_any_order_of_references() {
    let stated = [(FactKind::Identifier, "MONDO:1"), (FactKind::Equivalent, "MESH:D1")];
    let mondo = [concept("MONDO", "C9000009", &["new fever"], &stated)];
    let mesh = [grouped("MESH:D1", &["Fever of 2030"], "condition"), grouped("MESH:D2", &["Zalutide"], "substance")];
    let rxnorm = [grouped("RXNORM:7", &["zalutide"], "drug")];
    for [first, second, third] in [[&mondo[..], &mesh, &rxnorm], [&rxnorm, &mesh, &mondo], [&mesh, &mondo, &rxnorm]] {
        let vocabulary = merged(&[&[], first, second, third]);
        let ids = ["MONDO:1", "MESH:D1", "MESH:D2"].map(|id| vocabulary.current_cui(id));
        assert_eq!(ids, ["C9000009", "C9000009", "RXNORM:7"]);
        assert_eq!(vocabulary.concept(vocabulary.find_concept("RXNORM:7").unwrap()).group, Some(SemanticGroup::Drug));
    }
}

#[test]
fn two_concepts_of_one_source_stay_apart() {
    let own = [chv("C9000001", &["rash"]), chv("C9000002", &["skin eruption"])];
    let mesh = [grouped("MESH:D1", &["Rash", "Skin Eruption"], "symptom"), grouped("MESH:D2", &["Rashes"], "symptom")];
    let vocabulary = merged(&[&own, &mesh]);
    assert_eq!(vocabulary.concepts().len(), 3);
    assert_eq!([vocabulary.current_cui("MESH:D1"), vocabulary.current_cui("MESH:D2")], ["C9000001", "MESH:D2"]);
}

#[test]
fn a_brand_is_no_synonym_of_its_drug() {
    let own = [chv("C9000001", &["zalutide", "zalutrex"]), chv("C9000002", &["harmony"])];
    let brand =
        |id, name| concept("RXNORM", id, &[name], &[(FactKind::Ingredient, "RXNORM:1"), (FactKind::Group, "drug")]);
    let rxnorm =
        [grouped("RXNORM:1", &["zalutide"], "drug"), brand("RXNORM:2", "Zalutrex"), brand("RXNORM:3", "Harmony")];
    let vocabulary = merged(&[&own, &rxnorm]);
    let drug = &vocabulary.concepts()[0];
    let brands: Vec<String> = vocabulary.names_of(&drug.brands).into_iter().map(|brand| brand.cui).collect();
    assert_eq!(brands, ["RXNORM:2", "RXNORM:3"]);
    assert_eq!(vocabulary.names_of(&vocabulary.concept(drug.brands[0]).ingredients)[0].cui, "C9000001");
}

#[test]
fn errata_move_a_term_and_twins_become_one() {
    let mut errata = Errata::new(
        "term\twrong\tright\ntummy\tC9000001\tC9000002\nrat\tC9000005\t\nabsent\t\tC9000002\n",
        "kept\ttwins\nC9000004\tC9000003 C9000099\n",
    );
    let mut records = [
        chv("C9000001", &["tummis daisy", "tummy", "tummies"]),
        chv("C9000002", &["abdomen"]),
        chv("C9000003", &["knee ache"]),
        chv("C9000004", &["knee pain"]),
        chv("C9000005", &["rapid antigen test", "rat", "RATS"]),
    ]
    .concat();
    for record in &records {
        if let Record::Entry(entry) = record {
            errata.see(entry);
        }
    }
    records.extend(errata.finish());
    let vocabulary = merged(&[&[records], &[grouped("MESH:D1", &["Tummis Daisy", "Tummy"], "organism")]]);
    assert_eq!(senses(&vocabulary, "tummies"), ["C9000002"]);
    assert_eq!(senses(&vocabulary, "knee ache"), ["C9000004"]);
    assert_eq!((senses(&vocabulary, "RATS"), senses(&vocabulary, "absent")), (vec!["C9000005"], vec![]));
    let kept = vocabulary.find_concept("C9000003").unwrap();
    assert_eq!(
        (&*vocabulary.concept(kept).name, &*vocabulary.amendments(kept).unwrap().twins[0]),
        ("knee pain", "C9000003")
    );
}

#[test]
fn a_held_out_term_stays_a_term_of_its_reference() {
    let vocabulary = merged(&[&[chv("C9000001", &["rash", "red spots"])], &[grouped("MESH:D1", &["Rash"], "symptom")]]);
    let rest = vocabulary.without(|_| true);
    assert_eq!(rest.terms().iter().map(|term| (&*term.text, term.is_attached)).collect::<Vec<_>>(), [("rash", true)]);
}

#[test]
fn a_group_is_inferred_from_the_head_word() {
    let mesh = [grouped("MESH:D1", &["Hip Fracture"], "condition"), grouped("MESH:D2", &["Rib Fracture"], "condition")];
    let own = [
        chv("C9000001", &["fracture of little toe"]),
        chv("C9000002", &["toe"]),
        chv("C9000003", &["liable fracture (qualifier value)"]),
    ];
    let groups: Vec<_> = merged(&[&own, &mesh]).concepts().iter().take(3).map(|concept| concept.group).collect();
    assert_eq!(groups, [Some(SemanticGroup::Condition), None, None]);
}

#[test]
fn a_reference_adds_no_twin_to_a_term_of_the_vocabulary() {
    let mut own = [chv("C9000001", &["spots vulgaris", "spots", "zits"]), chv("C9000002", &["blemishes"])];
    own[1].push(Record::fact("C9000002", FactKind::TwinOf, "C9000001"));
    let mesh = [
        grouped("MESH:D0", &["Blemishes"], "condition"),
        grouped("MESH:D1", &["Spots Vulgaris"], "condition"),
        concept("MSH", "MESH:M1", &["Spots"], &[(FactKind::Parent, "MESH:D1")]),
        grouped("MESH:D2", &["Boils", "Zits"], "condition"),
    ];
    let vocabulary = merged(&[&own, &mesh]);
    for term in ["spots vulgaris", "spots", "zits"] {
        assert_eq!(senses(&vocabulary, term), ["C9000001"]);
    }
}

#[test]
fn a_listed_twin_joins_from_a_reference_unless_it_has_a_place() {
    let twins = [(FactKind::ReferenceTwin, "MESH:M1"), (FactKind::ReferenceTwin, "MESH:D2")];
    let own = [concept("CHV", "C9000001", &["winter itch"], &twins), chv("C9000002", &["sore elbow"])];
    let mesh = [grouped("MESH:M1", &["Cold Pruritus"], "condition"), grouped("MESH:D2", &["Sore Elbow"], "symptom")];
    let vocabulary = merged(&[&own, &mesh]);
    assert_eq!(senses(&vocabulary, "cold pruritus"), ["C9000001"]);
    assert_eq!(vocabulary.current_cui("MESH:D2"), "C9000002");
}

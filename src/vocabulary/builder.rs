//! Assembles a vocabulary from the records of files or of the store.

use foldhash::{HashMap, HashSet};

use super::merge::{self, Merge, Node};
use super::{
    CHV_SOURCE, Code, Concept, ConceptId, ERRATA_SOURCE, Entry, FactKind, LOCAL_SOURCE, Provenance, Record, Relation,
    SemanticType, Term, TermId, Vocabulary,
};
use crate::packed::Groups;
use crate::text::{Family, term_key};

/// Takes a vocabulary's own records, and then those of each attached reference.
#[derive(Default)]
pub struct VocabularyBuilder {
    /// Until the merge it has no concepts, and its terms' concepts are places in `nodes`.
    vocabulary: Vocabulary,
    nodes: Vec<Node>,
    /// 0 for the vocabulary itself, and then the number of the reference that is being read.
    layer: u32,
    /// The nodes of this layer.
    by_id: HashMap<Box<str>, ConceptId>,
    /// This layer's facts, which may come before the rows that they speak of.
    facts: Vec<(String, FactKind, String)>,
    /// The keys and concepts of retired rows.
    retired: Vec<(String, String)>,
    /// Curators' words for concepts. They wait for the merge, since a concept may be a reference's.
    wordings: Vec<(String, FactKind, String)>,
}

impl VocabularyBuilder {
    pub fn add(&mut self, record: Record) {
        if self.layer == 0 {
            self.vocabulary.exclusions.add(&record);
        }
        match record {
            Record::Entry(entry) => self.add_entry(entry),
            Record::SemanticType { cui, tui, name } => {
                let types = self.vocabulary.semantic_types.entry(cui.into()).or_default();
                let new = SemanticType { tui, name };
                if let Err(place) = types.binary_search(&new) {
                    types.insert(place, new);
                }
            }
            Record::StopConcept { name, .. } if self.layer == 0 => {
                self.vocabulary.stop_families.insert(Family::of_key(&term_key(&name)));
            }
            Record::Fact { cui, kind: kind @ (FactKind::ConsumerName | FactKind::Explanation), value } => {
                // A reference's curators do not word this vocabulary's concepts.
                self.wordings.extend((self.layer == 0).then_some((cui, kind, value)));
            }
            Record::Fact { cui, kind, value } => {
                if self.layer > 0 && kind == FactKind::Erratum {
                    self.vocabulary.exclusions.add(&Record::fact(&cui, kind, &value));
                }
                self.facts.push((cui, kind, value));
            }
            Record::WrongMapping { .. } => self.vocabulary.exclusions.add(&record),
            // A reference has no say in which concepts the vocabulary may offer.
            Record::StopConcept { .. } => {}
        }
    }

    /// Takes note of an own row that curators retired, so that no reference brings it back.
    pub fn retire(&mut self, term: &str, cui: &str) {
        self.retired.push((term_key(term), cui.to_owned()));
    }

    /// The records that follow are those of another attached reference.
    pub fn begin_reference(&mut self) {
        self.end_layer();
        self.layer += 1;
    }

    fn add_entry(&mut self, entry: Entry) {
        let key = term_key(&entry.term);
        let is_attached = self.layer > 0;
        let term = Term {
            id: TermId(0),
            relation: entry.relation,
            family: Family::of_key(&key),
            key: key.into(),
            concept: (!entry.cui.is_empty()).then(|| self.node_of(&entry)),
            familiarity: entry.familiarity,
            is_consumer_preferred: entry.consumer_preferred,
            is_professional_preferred: entry.professional_preferred,
            is_disparaged: entry.disparaged,
            is_restricted: entry.restriction > 0,
            is_local: entry.source == LOCAL_SOURCE && !is_attached,
            is_from_chv: entry.source == CHV_SOURCE,
            is_erratum: entry.source == ERRATA_SOURCE,
            is_attached,
            is_in_references: is_attached,
            provenance: entry.provenance.filter(|_| !is_attached).map(Provenance).map(Box::new),
            text: entry.term.into(),
        };
        self.vocabulary.terms.push(term);
    }

    /// A concept takes its names from its first unrestricted row, else from its first row.
    fn node_of(&mut self, entry: &Entry) -> ConceptId {
        let named = || Concept {
            cui: entry.cui.as_str().into(),
            name: entry.name.as_str().into(),
            consumer_name: entry.consumer_name.as_str().into(),
            explanation: entry.explanation.as_str().into(),
            is_restricted: entry.restriction > 0,
            ..Concept::default()
        };
        let id = self.by_id.get(entry.cui.as_str()).copied().unwrap_or_else(|| {
            let id = ConceptId(self.nodes.len() as u32);
            self.nodes.push(Node::new(named(), self.layer));
            self.by_id.insert(entry.cui.as_str().into(), id);
            id
        });
        let node = &mut self.nodes[id.0 as usize];
        node.rows += 1;
        node.is_imported |= entry.source != LOCAL_SOURCE || self.layer > 0;
        if node.concept.is_restricted && entry.restriction == 0 {
            node.concept = named();
        } else if node.concept.explanation.is_empty() && entry.restriction == 0 {
            node.concept.explanation = entry.explanation.as_str().into();
        }
        id
    }

    /// Gives each fact to its node. One that names a concept without rows says nothing.
    fn end_layer(&mut self) {
        let by_id = std::mem::take(&mut self.by_id);
        for (cui, kind, value) in std::mem::take(&mut self.facts) {
            let Some(id) = by_id.get(cui.as_str()) else { continue };
            let node = &mut self.nodes[id.0 as usize];
            let other = || by_id.get(value.as_str()).copied();
            match kind {
                FactKind::Identifier => node.identifier = Some(value.into()),
                FactKind::Equivalent | FactKind::LocalCode => node.concept.codes.extend(Code::parse(&value)),
                FactKind::CrossReference => {
                    node.concept.codes.extend(Code::parse(&value).map(|code| Code { approximate: true, ..code }));
                }
                FactKind::Parent => node.concept.parents.extend(other()),
                FactKind::Ingredient => node.concept.ingredients.extend(other()),
                FactKind::Group => node.concept.group = value.parse().ok(),
                FactKind::TwinOf => node.twin_of = other(),
                FactKind::ReferenceTwin => node.reference_twins.push(value.into()),
                FactKind::Erratum => node.withdraw(value),
                FactKind::ConsumerName | FactKind::Explanation => {}
            }
        }
    }

    pub fn build(self) -> Vocabulary {
        self.build_listing(|_| {})
    }

    /// Also shows each merge to `list`, so that people can check them.
    pub fn build_listing(mut self, list: impl FnMut(Merge)) -> Vocabulary {
        self.end_layer();
        let mut vocabulary = self.vocabulary;
        merge::merge(&mut vocabulary, self.nodes, list);
        vocabulary.drop_attached(&self.retired);
        vocabulary.reword(self.wordings);
        vocabulary.index_wrong_mappings();
        vocabulary.index_terms();
        self.retired.iter().for_each(|(key, cui)| vocabulary.retire_names(key, cui));
        vocabulary.retired = self.retired.into_iter().map(|(key, _)| key).collect();
        vocabulary
    }
}

impl FromIterator<Record> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let mut builder = VocabularyBuilder::default();
        records.into_iter().for_each(|record| builder.add(record));
        builder.build()
    }
}

impl Vocabulary {
    /// Leaves out the references' rows that have these keys and concepts. Of a concept that is gone altogether, it
    /// cannot be told which of theirs it was, so every row with the key goes.
    fn drop_attached(&mut self, senses: &[(String, String)]) {
        let senses: HashSet<_> = senses.iter().map(|(key, cui)| (key.as_str(), self.find_concept(cui))).collect();
        let is_retired =
            |term: &Term| [term.concept, None].iter().any(|&concept| senses.contains(&(&term.key, concept)));
        if !senses.is_empty() {
            self.terms.retain(|term| !term.is_attached || !is_retired(term));
        }
    }

    /// Takes note of a concept's names that are a retired term. Apps show the consumer name, so a term that is left
    /// takes its place.
    fn retire_names(&mut self, key: &str, cui: &str) {
        let Some(id) = self.find_concept(cui) else { return };
        let concept = self.concept(id);
        if self.terms_of(concept).any(|term| *term.key == *key) {
            return;
        }
        let is_fit = |term: &&Term| !term.is_disparaged && !term.is_restricted && term.relation == Relation::Exact;
        let familiarity = |term: &Term| term.familiarity.unwrap_or_default();
        let best = self.terms_of(concept).filter(is_fit).min_by(|a, b| familiarity(b).total_cmp(&familiarity(a)));
        let successor = best.map_or(&concept.name, |term| &term.text).clone();
        let concept = &mut self.concepts[id.0 as usize];
        concept.is_name_retired |= term_key(&concept.name) == key;
        if !concept.is_renamed && term_key(&concept.consumer_name) == key {
            concept.consumer_name = successor;
        }
    }

    fn reword(&mut self, wordings: Vec<(String, FactKind, String)>) {
        for (cui, kind, words) in wordings {
            let Some(id) = self.find_concept(&cui) else { continue };
            let concept = &mut self.concepts[id.0 as usize];
            if kind == FactKind::ConsumerName {
                concept.consumer_name = words.into();
                concept.is_renamed = true;
            } else {
                concept.explanation = words.into();
            }
        }
    }

    fn index_wrong_mappings(&mut self) {
        let mut by_family = HashMap::<_, Vec<_>>::default();
        for (term, cui) in self.exclusions.wrong_mappings() {
            by_family.entry(Family::of_key(&term_key(term))).or_default().push(self.current_cui(cui).into());
        }
        self.wrong_mappings = by_family;
    }

    fn index_terms(&mut self) {
        self.terms.shrink_to_fit();
        for (term, id) in self.terms.iter_mut().zip((0..).map(TermId)) {
            term.id = id;
            if let Some(concept) = term.concept {
                self.concepts[concept.0 as usize].terms.push(id);
            }
        }
        self.by_family = Groups::new(self.terms.iter().map(|term| (term.family, term.id)));
    }

    /// The vocabulary as it would be without some of its own rows. What its references have stays.
    pub fn without(&self, is_dropped: impl Fn(&Term) -> bool) -> Vocabulary {
        let remaining = |term: &Term| match is_dropped(term) {
            false => Some(term.clone()),
            // The UMLS holds a copy of the CHV.
            true if term.is_attached && term.is_from_chv => None,
            true => term.is_in_references.then(|| Term { is_attached: true, is_from_chv: false, ..term.clone() }),
        };
        let without_terms = |concept: &Concept| Concept { terms: Default::default(), ..concept.clone() };
        let mut rest = Vocabulary {
            concepts: self.concepts.iter().map(without_terms).collect(),
            terms: self.terms.iter().filter_map(remaining).collect(),
            by_cui: self.by_cui.clone(),
            stop_families: self.stop_families.clone(),
            semantic_types: self.semantic_types.clone(),
            exclusions: self.exclusions.clone(),
            wrong_mappings: self.wrong_mappings.clone(),
            has_references: self.has_references,
            ..Vocabulary::default()
        };
        rest.index_terms();
        rest
    }
}

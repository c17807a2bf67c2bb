//! What decisions do to a vocabulary's imported rows: which are retired, and which local rows are added.

use chrono::{DateTime, Utc};
use foldhash::{HashMap, HashSet};

use super::{Label, LocalId, MasterVote, Relation, Sense, Verdict};
use crate::text::term_key;
use crate::vocabulary::Entry;
use crate::vocabulary::LOCAL_SOURCE;

/// A term that has a master vote.
pub struct Settled {
    pub term: String,
    /// The imported spelling that was judged, in lower case. Without one, the decision removes no imported row: the
    /// rejection of a mere suggestion says nothing against a later import.
    pub entry: String,
    pub decision: MasterVote,
    pub decided_at: DateTime<Utc>,
    /// The concepts that it gets if it is accepted with none.
    pub local_ids: Vec<LocalId>,
}

/// An imported row.
pub struct ImportedRow {
    pub number: i64,
    pub term: String,
    pub cui: String,
    pub relation: Relation,
    pub is_disparaged: bool,
    pub is_restricted: bool,
    /// Whether it has one that is no stop concept or known wrong mapping.
    pub has_concept: bool,
}

/// For each key, its settled terms and its imported rows.
pub struct Edits(HashMap<String, (Vec<Settled>, Vec<ImportedRow>)>);

impl Settled {
    fn is_spelled_as(&self, row: &ImportedRow) -> bool {
        row.term.to_lowercase() == self.entry
    }

    fn senses(&self, all: &[Settled], rows: &[ImportedRow]) -> Vec<Sense> {
        let gives_meaning =
            |row: &ImportedRow| row.has_concept && self.is_spelled_as(row) && !is_retired(row, all, rows);
        match (self.decision.verdict, &self.decision.concepts[..]) {
            (Verdict::Reject, _) => Vec::new(),
            (Verdict::Accept, []) if rows.iter().any(gives_meaning) => Vec::new(),
            (Verdict::Accept, []) => {
                self.local_ids.iter().map(|id| Sense { cui: id.cui.clone(), relation: Relation::Exact }).collect()
            }
            (Verdict::Accept, senses) => senses.to_vec(),
        }
    }

    /// Whether a row of the judged spelling says something else than the decision does of its concept.
    fn corrects(&self, row: &ImportedRow, sense: &Sense, rows: &[ImportedRow]) -> bool {
        let is_disparaged = self.decision.labels.contains(&Label::Disparaged);
        // A spelling may be improper in one sense alone. A decision without the label leaves it so.
        let was_disparaged = rows.iter().all(|other| other.is_disparaged || !self.is_spelled_as(other));
        let is_relabelled = is_disparaged != was_disparaged && is_disparaged != row.is_disparaged;
        self.is_spelled_as(row) && (row.relation != sense.relation || is_relabelled)
    }

    fn retires(&self, row: &ImportedRow, rows: &[ImportedRow]) -> bool {
        // One key can cover unrelated words, as it does `AIDS` and `aid`. Only the senses of the judged spelling go.
        let is_judged = rows.iter().any(|other| self.is_spelled_as(other) && other.cui == row.cui);
        let (named, names_any) =
            (self.decision.concepts.iter().find(|sense| sense.cui == row.cui), !self.decision.concepts.is_empty());
        is_judged
            && match self.decision.verdict {
                Verdict::Reject if names_any => named.is_some(),
                Verdict::Reject => true,
                Verdict::Accept => named.map_or(names_any, |sense| self.corrects(row, sense, rows)),
            }
    }

    /// The senses that no row which stays already gives to apps.
    fn added_senses(&self, all: &[Settled], rows: &[ImportedRow]) -> Vec<Sense> {
        let is_given = |sense: &Sense| {
            let of_concept = || rows.iter().filter(|row| row.cui == sense.cui);
            of_concept().any(|row| row.has_concept && !row.is_restricted && !is_retired(row, all, rows))
                && !of_concept().any(|row| self.retires(row, rows))
        };
        self.senses(all, rows).into_iter().filter(|sense| !is_given(sense)).collect()
    }
}

fn is_retired(row: &ImportedRow, all: &[Settled], rows: &[ImportedRow]) -> bool {
    all.iter().any(|settled| settled.retires(row, rows))
}

impl Edits {
    /// Takes the settled terms, oldest first.
    pub fn new(all: impl IntoIterator<Item = Settled>) -> Edits {
        let mut edits = HashMap::<_, (Vec<Settled>, _)>::default();
        for settled in all {
            let (alike, _) = edits.entry(term_key(&settled.term)).or_default();
            // Imports come and go, so one spelling may have been judged both as a new term and as an entry.
            alike.retain(|earlier| {
                earlier.term.to_lowercase() != settled.term.to_lowercase()
                    || !earlier.entry.is_empty() && !settled.entry.is_empty()
            });
            alike.push(settled);
        }
        Edits(edits)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Must be shown every imported row.
    pub fn see(&mut self, row: ImportedRow) {
        if let Some((_, rows)) = self.0.get_mut(&term_key(&row.term)) {
            rows.push(row);
        }
    }

    /// The numbers of the rows to retire.
    pub fn retired(&self) -> Vec<i64> {
        let rows = self.0.values().flat_map(|(all, rows)| rows.iter().filter(|row| is_retired(row, all, rows)));
        rows.map(|row| row.number).collect()
    }

    fn added_senses(&self) -> impl Iterator<Item = (&Settled, Sense)> {
        self.0.values().flat_map(|(all, rows)| {
            all.iter()
                .flat_map(|settled| settled.added_senses(all, rows).into_iter().map(move |sense| (settled, sense)))
        })
    }

    /// The concepts whose names [`Edits::additions`] needs.
    pub fn cuis(&self) -> Vec<String> {
        self.added_senses().map(|(_, sense)| sense.cui).collect::<HashSet<_>>().into_iter().collect()
    }

    /// The local rows, in order. `concepts` has a row of each concept that exists; a sense of any other is left out.
    pub fn additions(&self, concepts: &HashMap<String, Entry>) -> Vec<Entry> {
        let mut additions = Vec::new();
        for (settled, sense) in self.added_senses() {
            let own_id = settled.local_ids.iter().find(|id| id.cui == sense.cui);
            // Spellings that an earlier key told apart keep a row each.
            let term = own_id.filter(|_| settled.local_ids.len() > 1).map_or(&settled.term, |id| &id.name);
            let own = Entry { name: term.clone(), consumer_name: term.clone(), ..Entry::default() };
            let Some(concept) = concepts.get(&sense.cui).or(own_id.map(|_| &own)) else { continue };
            let (by, day) = (settled.decision.by.join(", "), settled.decided_at.format("%Y-%m-%d"));
            additions.push(Entry {
                cui: sense.cui,
                term: term.clone(),
                name: concept.name.clone(),
                consumer_name: concept.consumer_name.clone(),
                explanation: concept.explanation.clone(),
                disparaged: settled.decision.labels.contains(&Label::Disparaged),
                source: LOCAL_SOURCE.into(),
                relation: sense.relation,
                provenance: Some(format!("accepted by {by} on {day}")),
                ..Entry::default()
            });
        }
        additions.sort_by(|a, b| (&a.term, &a.cui).cmp(&(&b.term, &b.cui)));
        additions.dedup_by(|a, b| (&a.term, &a.cui) == (&b.term, &b.cui));
        additions
    }
}

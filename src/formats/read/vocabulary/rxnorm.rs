//! RxNorm's `RXNCONSO.RRF` and `RXNREL.RRF`: its ingredients and brands.
//!
//! Products, such as `metformin 500 MG Oral Tablet`, are left out. People write the drug, and the dose apart from it.

use std::collections::{BTreeMap, BTreeSet};

use super::{FactKind, Output, named_entry};
use crate::formats::read::format::{rxnconso_row, rxnrel_row};
use crate::formats::read::{Result, Skips, Text};
use crate::vocabulary::SemanticGroup;

const SOURCE: &str = "RXNORM";
const NOT_A_DRUG: &str = "a product, pack or dose form";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Ingredient,
    /// A salt or another form of an ingredient.
    PreciseIngredient,
    Combination,
    Brand,
}

#[derive(Default)]
struct Drug {
    /// None until RxNorm's own name for it is seen.
    named: Option<(Kind, String, u64)>,
    synonyms: Vec<(String, u64)>,
}

/// What the files have said so far. They may come in either order.
#[derive(Default)]
pub(super) struct RxNorm {
    drugs: BTreeMap<u64, Drug>,
    /// A brand or a form, and what it is a brand or a form of. Products are related in the same ways.
    relations: BTreeSet<(u64, u64)>,
}

/// The date in a name such as `readme_full_prescribe_10062025.txt`.
pub(super) fn release(file_name: &str) -> Option<String> {
    let digits = file_name.strip_prefix("readme_full_")?.strip_suffix(".txt")?.rsplit('_').next()?;
    Some(chrono::NaiveDate::parse_from_str(digits, "%m%d%Y").ok()?.to_string())
}

fn id(rxcui: u64) -> String {
    format!("{SOURCE}:{rxcui}")
}

impl RxNorm {
    pub fn read_names(&mut self, text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
        text.for_each_record(skips, "not an RXNCONSO row of 18 columns", |row, line, skips| {
            let [rxcui, language, .., source, term_type, _, name, _, suppress, _] = rxnconso_row(row)?;
            let rxcui = rxcui.parse().ok()?;
            if language != "ENG" || !matches!(suppress, "N" | "") {
                skips.row("suppressed", line);
                return Some(Ok(()));
            }
            let kind = match (source, term_type) {
                (SOURCE, "IN") => Some(Kind::Ingredient),
                (SOURCE, "PIN") => Some(Kind::PreciseIngredient),
                (SOURCE, "MIN") => Some(Kind::Combination),
                (SOURCE, "BN") => Some(Kind::Brand),
                // The second is a substance's name on drug labels.
                (SOURCE, "SY" | "TMSY") | ("MTHSPL", "SU") => None,
                _ => {
                    let is_open = matches!(source, SOURCE | "MTHSPL");
                    skips.row(if is_open { NOT_A_DRUG } else { "from another of RxNorm's sources" }, line);
                    return Some(Ok(()));
                }
            };
            let drug = self.drugs.entry(rxcui).or_default();
            match kind {
                Some(kind) if drug.named.is_none() => drug.named = Some((kind, name.to_owned(), line)),
                _ => drug.synonyms.push((name.to_owned(), line)),
            }
            Some(output.hold(row.len()))
        })
    }

    /// A row says that its second concept has the relation to its first.
    pub fn read_relations(&mut self, text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
        text.for_each_record(skips, "not an RXNREL row of 16 columns", |row, _, _| {
            let [first, _, _, _, second, _, _, relation, _, _, source, ..] = rxnrel_row(row)?;
            let pair = match relation {
                "tradename_of" | "form_of" => (second, first),
                "has_tradename" | "has_form" => (first, second),
                _ => return Some(Ok(())),
            };
            // Relations between single names have no RXCUIs.
            if let (SOURCE, Ok(drug), Ok(base)) = (source, pair.0.parse(), pair.1.parse()) {
                self.relations.insert((drug, base));
            }
            Some(output.hold(row.len()))
        })
    }

    pub fn finish(self, output: &mut Output, skips: &mut Skips) -> Result<()> {
        for (&rxcui, drug) in &self.drugs {
            let Some((_, name, line)) = &drug.named else {
                drug.synonyms.iter().for_each(|&(_, line)| skips.row(NOT_A_DRUG, line));
                continue;
            };
            let id = id(rxcui);
            let mut written = foldhash::HashSet::default();
            let terms = [(name, line)].into_iter().chain(drug.synonyms.iter().map(|(term, line)| (term, line)));
            for (term, &line) in terms.filter(|(term, _)| written.insert(term.to_lowercase())) {
                // Labels are written in capitals, which would pass for an acronym.
                let is_shouted = term != name && term.len() > 6 && !term.contains(char::is_lowercase);
                let term = if is_shouted { term.to_lowercase() } else { term.clone() };
                output.entry(named_entry(SOURCE, &id, &term, [name, name]), line, skips)?;
            }
            output.group(&id, Some(SemanticGroup::Drug))?;
        }
        let kind_of = |rxcui| Some(self.drugs.get(&rxcui)?.named.as_ref()?.0);
        for &(drug, base) in &self.relations {
            let fact = match (kind_of(drug), kind_of(base)) {
                (Some(Kind::Brand), Some(Kind::Ingredient)) => FactKind::Ingredient,
                (Some(Kind::PreciseIngredient), Some(Kind::Ingredient)) => FactKind::Parent,
                _ => continue,
            };
            output.fact(&id(drug), fact, &id(base))?;
        }
        Ok(())
    }
}

//! What an OBO file says of one term.

use super::clause;
use crate::vocabulary::Code;

#[derive(Default)]
pub struct Stanza {
    pub line: u64,
    pub id: String,
    pub name: String,
    pub definition: String,
    pub is_obsolete: bool,
    pub synonyms: Vec<Synonym>,
    pub parents: Vec<String>,
    /// Those that are only cross-references are `approximate`.
    pub codes: Vec<Code>,
}

pub struct Synonym {
    pub line: u64,
    pub text: String,
    pub is_exact: bool,
    pub is_lay: bool,
    pub is_discarded: bool,
}

impl Synonym {
    /// `scope` is the one that the clause's tag gives, as it does in version 1.0 of the format.
    fn parse(value: &str, scope: Option<&str>, line: u64) -> Option<Synonym> {
        let (text, rest) = clause::quoted(value)?;
        let mut words = rest.split(['[', '{', '!']).next()?.split_whitespace();
        let scope = scope.or_else(|| words.next()).unwrap_or("RELATED");
        let kind = words.next().unwrap_or_default().to_lowercase();
        let is = |names: &[&str]| names.iter().any(|name| kind.ends_with(name));
        // OMO:0003003 is the shared identifier of "layperson synonym".
        Some(Synonym {
            line,
            text,
            is_exact: scope.eq_ignore_ascii_case("exact"),
            is_lay: is(&["layperson", "omo:0003003"]),
            is_discarded: is(&["obsolete_synonym", "deprecated", "excluded", "dubious", "misspelling"]),
        })
    }
}

impl Stanza {
    /// `None` if the line is malformed.
    pub fn add(&mut self, line: &str, number: u64) -> Option<()> {
        let (tag, value) = line.split_once(':')?;
        let mut words = value.split_whitespace();
        let first_word = words.next().unwrap_or_default();
        match tag {
            "id" => first_word.clone_into(&mut self.id),
            "name" => self.name = clause::unquoted(value),
            "def" => self.definition = clause::quoted(value)?.0,
            "is_obsolete" => self.is_obsolete = first_word == "true",
            "is_a" => self.parents.push(first_word.to_owned()),
            "synonym" => self.synonyms.push(Synonym::parse(value, None, number)?),
            "xref" | "xref_analog" => self.add_cross_reference(first_word, clause::qualifiers(value)),
            "property_value" if first_word.ends_with("exactMatch") => {
                self.codes.extend(words.next().and_then(Code::parse));
            }
            _ if let Some(scope) = tag.strip_suffix("_synonym") => {
                self.synonyms.push(Synonym::parse(value, Some(scope), number)?);
            }
            _ => {}
        }
        Some(())
    }

    /// Mondo qualifies a cross-reference with its relation, such as `MONDO:equivalentTo` or `MONDO:relatedTo`.
    fn add_cross_reference(&mut self, target: &str, qualifiers: &str) {
        let Some(code) = Code::parse(target) else { return };
        if qualifiers.contains("\"MONDO:equivalentTo\"") {
            self.codes.push(code);
        } else if !qualifiers.contains("\"MONDO:") {
            self.codes.push(Code { approximate: true, ..code });
        }
    }

    /// Adds what a later stanza says of the same term.
    pub fn absorb(&mut self, later: Stanza) {
        for (own, other) in [(&mut self.name, later.name), (&mut self.definition, later.definition)] {
            if own.is_empty() {
                *own = other;
            }
        }
        self.is_obsolete |= later.is_obsolete;
        self.synonyms.extend(later.synonyms);
        self.parents.extend(later.parents);
        self.codes.extend(later.codes);
    }

    /// Leaves each code once. Where a term states equivalences, its other cross-references are known to be less.
    pub fn tidy_codes(&mut self) {
        if self.codes.iter().any(|code| !code.approximate) {
            self.codes.retain(|code| !code.approximate);
        }
        let mut seen = foldhash::HashSet::default();
        self.codes.retain(|code| seen.insert(code.clone()));
    }

    pub fn prefix(&self) -> &str {
        self.id.split_once(':').map_or("OBO", |(prefix, _)| prefix)
    }

    /// The name itself, if the ontology marks it as lay. Its lay synonyms are then further wordings, and often looser ones.
    pub fn consumer_name(&self) -> &str {
        let mut lay =
            self.synonyms.iter().filter(|synonym| synonym.is_exact && synonym.is_lay && !synonym.text.is_empty());
        if lay.clone().any(|synonym| synonym.text.eq_ignore_ascii_case(&self.name)) {
            return &self.name;
        }
        lay.next().map_or(&self.name, |synonym| &synonym.text)
    }
}

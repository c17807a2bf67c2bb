//! A trie of the terms that apps may see, each with the condition under which it counts as found.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Index;
use super::recent::Recent;
use crate::ml::mix;
use crate::packed::{Lists, Strings};
use crate::text::lexicon::Lexicon;
use crate::text::tagger::Tagger;
use crate::text::words_spelling;
use crate::text::{self, Token};
use crate::vocabulary::{Concept, ConceptId, SemanticGroup, Term, TermId};

/// Terms of the CHV that say nothing about health, or that seldom mean what it maps them to.
static EVERYDAY: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("../../assets/labels/everyday_terms.txt").lines().collect());

pub fn is_everyday(term: &str) -> bool {
    EVERYDAY.contains(&*term.to_lowercase())
}

/// The filter of edges has two to this power bits.
const FILTER_BITS: u32 = 21;
/// The bit of a node's summary that says that a row ends there which can count by default.
const NOTABLE: u32 = 1 << 31;

/// When a row counts as found.
#[derive(Clone, Copy, PartialEq)]
pub enum Condition {
    Always,
    /// It is an acronym that is also a word, or is very short: `ALL`, `AIDS`, `MI`.
    InCapitals,
    Never,
}

#[derive(Clone, Copy)]
pub struct Pattern {
    pub term: TermId,
    pub concept: ConceptId,
    pub condition: Condition,
    /// Among all rows.
    place: u32,
}

/// Its edges are base forms. The first nodes are the words themselves.
pub struct Matcher {
    words: HashMap<Box<str>, u32>,
    children: HashMap<(u32, u32), u32>,
    /// Waiting for memory is most of the work, and most pairs of words are in no term. So each node has a summary with
    /// a bit for each of its children, and each edge a bit in a filter, and both are asked before `children`.
    summaries: Vec<u32>,
    edges: Vec<u64>,
    /// By node, then by CUI, with a concept's well-spelled rows first.
    rows: Lists<Pattern>,
    /// By a row's place, as `marks` is.
    spellings: Strings,
    marks: Strings,
    recent_words: Recent,
    /// For a node and the text of a use, the chosen rows as bits.
    pub recent_choices: Recent,
}

/// Whether a term is a stray piece of text: `of lung cancer`, `recovering from`, `3 groups`.
fn is_scrap(spelling: &str) -> bool {
    let words: SmallVec<[&str; 8]> = spelling.split(' ').collect();
    let (first, last) = (words[0], words[words.len() - 1]);
    let is_number = |word: &&str| !word.contains(char::is_alphabetic) && !text::is_sign(word);
    matches!(first, "of" | "as" | "and" | "to" | "for" | "with" | "by")
        || last.len() > 1 && text::is_stop_word(last)
        || words.iter().any(is_number) && words.iter().all(|word| is_number(word) || EVERYDAY.contains(word))
}

/// Whether a reference's term is one that people seldom use in its sense: MeSH's `thought`, or the brand `Today`.
fn is_not_about_health(concept: &Concept, spelling: &str) -> bool {
    use SemanticGroup::*;
    let is_word = || Lexicon::shipped().is_word(spelling);
    match concept.group {
        Some(Other) => true,
        Some(Drug) => !concept.ingredients.is_empty() && is_word(),
        Some(Symptom | Condition | Anatomy) | None => false,
        Some(_) => is_word() && Tagger::shipped().general_count(text::base_form(spelling)) > 0,
    }
}

fn condition(index: &Index, term: &Term, concept: &Concept, spelling: &str) -> Condition {
    let words = || spelling.split(' ');
    let is_noise = words().all(|word| text::is_stop_word(word) || !word.contains(char::is_alphabetic))
        || spelling.len() == 1
        || term.is_attached && is_not_about_health(concept, spelling)
        || (term.is_from_chv || term.is_attached) && (is_everyday(&term.text) || is_scrap(spelling));
    let is_ambiguous = || is_noise || spelling.len() == 2 || Lexicon::shipped().is_word(spelling);
    // The CHV writes acronyms in lower case, so they are known by what they spell.
    let spells_a_term = || {
        index.vocabulary.terms_of(concept).any(|other| {
            let long: SmallVec<[&str; 8]> = other.key.split(' ').collect();
            (long.len() > 1 || spelling.len() == 2)
                && words_spelling(spelling, &long) == Some(long.len())
                && !other.key.starts_with(&*term.key)
        })
    };
    let is_short_word = (2..=5).contains(&spelling.len()) && spelling.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_named = || [&concept.name, &concept.consumer_name].iter().any(|name| name.to_lowercase() == spelling);
    match is_short_word && is_ambiguous() && (!term.text.contains(char::is_lowercase) || !is_named() && spells_a_term())
    {
        true => Condition::InCapitals,
        false if is_noise => Condition::Never,
        false => Condition::Always,
    }
}

#[derive(Clone, Copy)]
pub struct Node {
    pub number: u32,
    summary: u32,
}

impl Node {
    pub fn is_notable(self) -> bool {
        self.summary & NOTABLE != 0
    }
}

fn child_bit(word: u32) -> u32 {
    1 << (word % 31)
}

fn edge_bit(node: u32, word: u32) -> (usize, u64) {
    let bit = mix(0, u64::from(node) << 32 | u64::from(word)) >> (64 - FILTER_BITS);
    (bit as usize / 64, 1 << (bit % 64))
}

impl Matcher {
    pub fn new<'a>(index: &'a Index) -> Matcher {
        let terms = index.vocabulary.terms().iter().filter(|term| !term.key.is_empty());
        let terms: Vec<_> = terms.filter_map(|term| Some((term, index.concept_of(term)?))).collect();
        let mut counts = HashMap::<&str, u32>::default();
        terms.iter().flat_map(|(term, _)| term.key.split(' ')).for_each(|base| *counts.entry(base).or_default() += 1);
        // The commonest words come first, so that what is kept of them lies together.
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|&(base, count)| (std::cmp::Reverse(count), base));
        let words: HashMap<Box<str>, u32> = counts.into_iter().map(|(base, _)| base.into()).zip(0..).collect();
        let (mut children, mut edges) = (HashMap::default(), vec![0; 1 << FILTER_BITS >> 6]);
        let mut extend = |node, word| {
            let ((place, bit), next) = (edge_bit(node, word), (words.len() + children.len()) as u32);
            edges[place] |= bit;
            *children.entry((node, word)).or_insert(next)
        };
        let node_of = |(term, concept): (&'a Term, &'a Concept)| {
            Some((term.key.split(' ').map(|base| words[base]).reduce(&mut extend)?, concept, term))
        };
        let mut ends: Vec<_> = terms.into_iter().filter_map(node_of).collect();
        ends.sort_by_key(|&(node, concept, term)| (node, &concept.cui, term.is_disparaged));
        let nodes = words.len() + children.len();
        let spellings: Strings =
            ends.iter().map(|(.., term)| Vec::from_iter(text::words(&term.text)).join(" ")).collect();
        let marks =
            ends.iter().map(|(.., term)| marks(&term.text, &Vec::from_iter(text::tokenize(&term.text)))).collect();
        let (mut summaries, mut rows) = (vec![0; nodes], Vec::with_capacity(ends.len()));
        children.keys().for_each(|&(node, word)| summaries[node as usize] |= child_bit(word));
        for ((node, concept, term), place) in ends.into_iter().zip(0..) {
            let condition = condition(index, term, concept, spellings.get(place as usize));
            summaries[node as usize] |= if condition == Condition::Never { 0 } else { NOTABLE };
            let concept = term.concept.expect("the matcher has only rows with a concept");
            rows.push((node as usize, Pattern { term: term.id, concept, condition, place }));
        }
        let rows = Lists::dealt(nodes, rows.iter().copied());
        let (recent_words, recent_choices) = (Recent::new(), Recent::new());
        Matcher { words, children, summaries, edges, rows, spellings, marks, recent_words, recent_choices }
    }

    #[inline]
    fn node(&self, number: u32) -> Node {
        Node { number, summary: self.summaries[number as usize] }
    }

    #[inline]
    pub fn child(&self, node: Node, word: Node) -> Option<Node> {
        let (place, bit) = edge_bit(node.number, word.number);
        if node.summary & child_bit(word.number) == 0 || self.edges[place] & bit == 0 {
            return None;
        }
        self.children.get(&(node.number, word.number)).map(|&child| self.node(child))
    }

    /// The node of a token's base form, if any term has that word.
    #[inline]
    pub fn word(&self, typed: &str) -> Option<Node> {
        let find = || self.words.get(text::base_form(&text::fold(typed))).copied();
        self.recent_words.get_or_find(typed, find).map(|word| self.node(word))
    }

    pub fn all_rows(&self) -> &[Pattern] {
        self.rows.items()
    }

    #[inline]
    pub fn rows(&self, node: u32) -> &[Pattern] {
        self.rows.get(node as usize)
    }

    /// A row's words without case or punctuation, but as they are inflected.
    pub fn spelling(&self, row: &Pattern) -> &str {
        self.spellings.get(row.place as usize)
    }

    /// The punctuation between a row's words, as in `HIV/AIDS`. A use has just that, or none.
    pub fn marks(&self, row: &Pattern) -> &str {
        self.marks.get(row.place as usize)
    }
}

pub fn marks(text: &str, tokens: &[Token]) -> String {
    let inner = &tokens[..tokens.iter().rposition(Token::is_wordlike).unwrap_or(0)];
    inner
        .iter()
        .skip_while(|token| !token.is_wordlike())
        .filter(|token| !token.is_wordlike())
        .map(|token| token.text(text))
        .collect()
}

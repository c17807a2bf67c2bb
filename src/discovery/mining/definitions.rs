//! Abbreviations that the text defines: `irritable bowel syndrome (IBS)`, in either order (Schwartz and Hearst, 2003).

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::shard::{Token, role};
use super::{Round, Shard};
use crate::text::words_spelling;

const MAX_WORDS: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct FindDefinitions;

impl Round for FindDefinitions {
    const NAME: &'static str = "find definitions";
    /// Counts of the keys of a short form and its long form.
    type Total = HashMap<(String, String), u32>;

    fn run(&self, shard: &Shard) -> Self::Total {
        let mut definitions = Self::Total::default();
        let form = |mark: &str| shard.forms.iter().position(|form| *form.spelling == *mark).map(|form| form as u32);
        let Some((open, close)) = form("(").zip(form(")")) else { return definitions };
        let base = |token: &Token| &*shard.bases[shard.form(*token).base as usize];
        let is_word = |token: &&Token| token.can(role::INSIDE);
        for tokens in shard.sentences.iter().map(|sentence| shard.tokens_of(sentence)) {
            for at in (1..tokens.len()).filter(|&at| tokens[at].form == open) {
                let inside: Vec<&str> = tokens[at + 1..].iter().take(MAX_WORDS).take_while(is_word).map(base).collect();
                let mut before: Vec<&str> =
                    tokens[..at].iter().rev().take(MAX_WORDS).take_while(is_word).map(base).collect();
                before.reverse();
                if tokens.get(at + 1 + inside.len()).is_none_or(|token| token.form != close) {
                    continue;
                }
                let long_first = || Some((*inside.first().filter(|_| inside.len() == 1)?, &before));
                for (short, words) in long_first().into_iter().chain(before.last().map(|&short| (short, &inside))) {
                    if let Some(length) = words_spelling(short, words) {
                        *definitions.entry((short.to_owned(), words[words.len() - length..].join(" "))).or_default() +=
                            1;
                    }
                }
            }
        }
        definitions
    }

    fn merge(total: &mut Self::Total, part: Self::Total) {
        super::sketch::merge_maps(total, part, |total, part| *total += part);
    }

    fn bytes(total: &Self::Total) -> usize {
        total.capacity() * 100
    }
}

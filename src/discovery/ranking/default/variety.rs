//! Keeps a list from filling up with rewordings of its best terms.

use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};

use crate::discovery::mining::{PhraseId, PhraseTable};
use crate::text::is_stop_word;

/// What a term keeps of its score for each earlier term that holds its most repeated word.
const REPEATED_WORD: f32 = 0.93;
/// What it keeps if an earlier term has just the same words, or the same letters.
const REPEATED_TERM: f32 = 0.02;
/// The discount for a word stops growing here, so that a forum's own subject is not barred from the rest of the list.
const MAX_REPEATS: i32 = 12;

#[derive(Default)]
struct Listed {
    words: HashMap<u32, i32>,
    families: HashSet<u64>,
    spellings: HashSet<String>,
}

/// Takes the best term, discounts those that resemble it, and repeats. Returns each phrase's discount, from 0 to 1.
pub fn discounts(table: &PhraseTable, scored: impl Iterator<Item = (PhraseId, f32)>) -> Vec<f32> {
    let is_content: Vec<bool> = table.bases.iter().map(|base| !is_stop_word(base)).collect();
    let content = |id: PhraseId| table[id].words.iter().copied().filter(|&word| is_content[word as usize]);
    let letters = |id: PhraseId| table[id].key.replace(' ', "");
    let mut listed = Listed::default();
    let mut discounts = vec![1.0; table.phrases.len()];
    // Scores are not negative, so their bits sort as they do. A discount only ever grows, so it can be found lazily.
    let mut queue: BinaryHeap<_> = scored.map(|(id, score)| (score.to_bits(), id, score.to_bits())).collect();
    while let Some((queued, id, score)) = queue.pop() {
        let repeats =
            content(id).filter_map(|word| listed.words.get(&word)).max().map_or(0, |&count| count.min(MAX_REPEATS));
        let is_repeat = listed.families.contains(&table[id].family.0) || listed.spellings.contains(&letters(id));
        discounts[id] = REPEATED_WORD.powi(repeats) * if is_repeat { REPEATED_TERM } else { 1.0 };
        let current = (f32::from_bits(score) * discounts[id]).to_bits();
        if current < queued {
            queue.push((current, id, score));
            continue;
        }
        content(id).for_each(|word| *listed.words.entry(word).or_default() += 1);
        listed.families.insert(table[id].family.0);
        listed.spellings.insert(letters(id));
    }
    discounts
}

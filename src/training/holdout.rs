//! The paraphrases that the encoder never sees, so that the mapper can learn how far to trust it on new phrases.

use foldhash::HashSet;

use crate::mapping::paraphrases::{self, Paraphrase};
use crate::ml::mix;
use crate::text::{Family, term_key};

/// One family in so many is held out. Labelled terms are fewer, and more like what jobs map, so more of those are.
const WRITTEN_FOR_ONE_HELD_OUT: u64 = 8;
const LABELLED_FOR_ONE_HELD_OUT: u64 = 3;

pub struct Split {
    pub kept: Vec<Paraphrase>,
    pub held_out: Vec<Paraphrase>,
}

pub fn family(paraphrase: &Paraphrase) -> Family {
    Family::of_key(&term_key(paraphrase.text))
}

pub fn split() -> Split {
    let one_in = |count: u64| move |family: &Family| (mix(count, family.0) >> 32).is_multiple_of(count);
    let written = paraphrases::written().map(|written| family(&written)).filter(one_in(WRITTEN_FOR_ONE_HELD_OUT));
    let labelled = paraphrases::labelled().map(|labelled| family(&labelled)).filter(one_in(LABELLED_FOR_ONE_HELD_OUT));
    let families: HashSet<Family> = written.chain(labelled).collect();
    let all = paraphrases::written().chain(paraphrases::labelled());
    let (held_out, kept) = all.partition(|paraphrase| families.contains(&family(paraphrase)));
    Split { kept, held_out }
}

//! When two terms are one family.

use xxhash_rust::xxh3::xxh3_64;

use super::signs::is_sign;
use crate::ml::mix;

/// A term together with its variants in word order and linking words: `chest pain`, `pain in the chest`.
///
/// Where the order says which word a polarity belongs to, it counts: `ER+ PR-` is not `ER- PR+`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Family(pub u64);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Plain,
    Link,
    /// An article after a link, and otherwise maybe a letter: `pain in a leg`, `vitamin a level`.
    A,
    /// One of a pair of opposites. With two in a term, their order matters.
    Pole,
    /// It denies what follows it, so order matters: `migraine without aura`.
    Denial,
}

/// What one base form adds to a [`Family`].
#[derive(Clone, Copy, Debug)]
pub struct FamilyWord {
    hash: u64,
    role: Role,
}

impl FamilyWord {
    pub fn new(base: &str) -> Self {
        let role = match base {
            "a" => Role::A,
            "an" | "and" | "for" | "in" | "of" | "on" | "the" | "to" | "with" | "my" | "your" | "his" | "her" => {
                Role::Link
            }
            "no" | "not" | "without" => Role::Denial,
            "positive" | "negative" | "pos" | "neg" | "non" | "hyper" | "hypo" | "pre" | "post" | "high" | "low"
            | "increase" | "decrease" => Role::Pole,
            sign if is_sign(sign) => Role::Pole,
            _ => Role::Plain,
        };
        FamilyWord { hash: xxh3_64(base.as_bytes()), role }
    }
}

impl Family {
    /// The family of a [term key](super::term_key).
    pub fn of_key(key: &str) -> Family {
        Family::of_words(key.split(' ').map(FamilyWord::new))
    }

    pub fn of_words(words: impl Iterator<Item = FamilyWord>) -> Family {
        let mut words = words.peekable();
        let mut in_any_order = 0u64;
        let mut in_order = 0;
        let mut poles = 0;
        let mut has_denial = false;
        let mut previous = Role::Plain;
        while let Some(word) = words.next() {
            let is_link = word.role == Role::Link || word.role == Role::A && previous == Role::Link;
            previous = word.role;
            // The last word always counts: `turned on` is not `turned`.
            if is_link && words.peek().is_some() {
                continue;
            }
            in_any_order = in_any_order.wrapping_add(word.hash);
            in_order = mix(in_order, word.hash);
            poles += usize::from(word.role == Role::Pole);
            has_denial |= word.role == Role::Denial;
        }
        Family(if has_denial || poles > 1 { in_order } else { in_any_order })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::term_key;

    fn family(phrase: &str) -> Family {
        Family::of_key(&term_key(phrase))
    }

    #[test]
    fn a_family_ignores_order_and_links() {
        assert_eq!(family("pain in the chest"), family("Chest pains"));
        assert_eq!(family("pain in a leg"), family("leg pain"));
        assert_eq!(family("attacks heart"), family("heart attack"));
        assert_eq!(family("HER2+ breast cancer"), family("breast cancer, HER2+"));
    }

    #[test]
    fn a_family_keeps_letters_and_polarity() {
        for (one, other) in [
            ("vitamin a", "vitamin"),
            ("vitamin a level", "vitamin level"),
            ("ER+ PR-", "ER- PR+"),
            ("ER positive PR negative", "ER negative PR positive"),
            ("high LDL low HDL", "low LDL high HDL"),
            ("migraine without aura", "aura without migraine"),
        ] {
            assert_ne!(family(one), family(other), "{one}");
        }
    }
}

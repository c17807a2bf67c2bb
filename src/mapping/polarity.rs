//! Opposites. An encoder puts `high` next to `low`, since they are used alike, so they need a check of their own.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::text::term_key;

/// Each axis has two poles, and each pole its words. `hyper-` stands for any word that begins so, and `-penia` for any
/// that ends so. The first axis is the amount.
const AXES: [[&str; 2]; 30] = [
    [
        "high higher elevated elevation raised increase increased increasing excess excessive gain gained gaining more \
         rise rising spike surge heavy enlarged large big bigger hyper over much hyper- over- poly- macro- mega- -megaly \
         -cytosis",
        "low lower lowered decrease decreased decreasing reduced reduction diminished deficient deficiency lack loss \
         lose losing drop less poor insufficient light small smaller shrinking hypo under little hypo- under- oligo- \
         micro- -penia",
    ],
    ["fast faster rapid quick racing short tachy-", "slow slower slowed long extended delayed brady-"],
    ["dark darker darkening black brown hyperpigment-", "light lighter lightening pale white hypopigment- depigment-"],
    ["hot warm heat warmth", "cold cool chilly"],
    ["dry dryness", "wet oily greasy watery moist"],
    ["hard firm tight stiff", "soft loose floppy"],
    ["thick thickened thickening", "thin thinning"],
    ["wide dilated dilation", "narrow narrowed narrowing constricted constriction"],
    ["left", "right"],
    ["upper superior top", "lower inferior bottom"],
    ["anterior front", "posterior rear"],
    ["inner internal inside intra- endo-", "outer external outside extra- exo-"],
    ["proximal", "distal"],
    ["pre before prior prenatal ante- preop- premenopaus- prepart- preprand-", "post after post-"],
    ["early premature", "late delayed"],
    ["acute", "chronic"],
    ["mild minor", "severe major"],
    ["benign", "malignant cancerous"],
    ["positive pos +", "negative neg -"],
    ["good better improved hdl", "bad worse worsening ldl"],
    ["male man men", "female woman women"],
    ["day daytime morning", "night nighttime nocturnal evening"],
    ["systolic", "diastolic"],
    ["primary", "secondary"],
    ["unilateral", "bilateral"],
    ["agonist", "antagonist"],
    ["active", "passive"],
    ["near nearsighted-", "far farsighted-"],
    ["open opening", "closed closing"],
    ["1", "2"],
];

/// Which pole of each axis some words are on, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Polarity([u32; 2]);

#[derive(Default)]
struct Poles {
    words: HashMap<String, Polarity>,
    /// By their first three letters, which rules most words out at once.
    prefixes: HashMap<&'static [u8], Vec<(&'static str, Polarity)>>,
    suffixes: Vec<(&'static str, Polarity)>,
}

static POLES: LazyLock<Poles> = LazyLock::new(|| {
    let mut poles = Poles::default();
    for (axis, sides) in AXES.iter().enumerate() {
        for (side, words) in sides.iter().enumerate() {
            let mut polarity = Polarity::default();
            polarity.0[side] = 1 << axis;
            for word in words.split_whitespace() {
                match (word.strip_suffix('-'), word.strip_prefix('-')) {
                    (Some(prefix), None) => {
                        poles.prefixes.entry(&prefix.as_bytes()[..3]).or_default().push((prefix, polarity));
                    }
                    (None, Some(suffix)) => poles.suffixes.push((suffix, polarity)),
                    _ => {
                        let base = if word.len() == 1 { word.to_owned() } else { term_key(word) };
                        *poles.words.entry(base).or_default() |= polarity;
                    }
                }
            }
        }
    }
    poles
});

impl Polarity {
    const AMOUNT: u32 = 1;

    /// The polarity of a base form, and its root: what is left without the affix that gives it one.
    pub fn of(base: &str) -> (Polarity, &str) {
        let mut polarity = POLES.words.get(base).copied().unwrap_or_default();
        let mut root = base;
        let prefixes = base.as_bytes().get(..3).and_then(|start| POLES.prefixes.get(start));
        for &(prefix, pole) in prefixes.into_iter().flatten() {
            if let Some(rest) = base.strip_prefix(prefix) {
                polarity |= pole;
                root = if rest.len() > 2 { rest } else { root };
            }
        }
        for &(suffix, pole) in &POLES.suffixes {
            if let Some(rest) = base.strip_suffix(suffix) {
                polarity |= pole;
                root = rest;
            }
        }
        (polarity, root)
    }

    pub fn is_neutral(self) -> bool {
        self == Polarity::default()
    }

    /// The axes on which one has only one pole, and the other only the opposite.
    fn opposed_axes(self, other: Polarity) -> u32 {
        let only = |Polarity([first, second])| [first & !second, second & !first];
        let (own, others) = (only(self), only(other));
        own[0] & others[1] | own[1] & others[0]
    }

    /// Whether the two point opposite ways. More of one thing can be less of another, as `excessive tiredness` is `low
    /// energy`, so amounts count only where both are of the same thing.
    pub fn opposes(self, other: Polarity, is_same_subject: bool) -> bool {
        self.opposed_axes(other) & if is_same_subject { !0 } else { !Self::AMOUNT } != 0
    }

    /// Whether this has a pole that the other lacks.
    pub fn exceeds(self, other: Polarity) -> bool {
        self.0[0] & !other.0[0] | self.0[1] & !other.0[1] != 0
    }
}

impl std::ops::BitOrAssign for Polarity {
    fn bitor_assign(&mut self, other: Polarity) {
        self.0 = [self.0[0] | other.0[0], self.0[1] | other.0[1]];
    }
}

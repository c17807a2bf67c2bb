//! The parts that a word can play in a patient's sentence.

/// A set of classes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Classes(u64);

macro_rules! classes {
    ($($(#[$about:meta])* $constant:ident $name:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($constant,)* }
        $($(#[$about])* pub const $constant: Classes = Classes(1 << Bit::$constant as u64);)*
        const NAMES: &[(&str, Classes)] = &[$(($name, $constant),)*];
    };
}

classes! {
    /// It only ties a name's words together: `pain in my chest`.
    LINK "link",
    ARTICLE "article",
    BE "be",
    HAVE "have",
    FEEL "feel",
    /// A possessive.
    OWNER "owner",
    /// It adds nothing to any name: `really`.
    FILLER "filler",
    /// It is part of some names, and may stand between the words of any: `bad`, `left`.
    MODIFIER "modifier",
    SIDE "side",
    BODY "body",
    /// A word for the body that is more often something else, unless it is somebody's: `back`.
    OWNABLE "ownable",
    SYMPTOM "symptom",
    DENIAL "denial",
    /// A denial that may stand among a name's words: `head doesn't hurt`.
    NEGATOR "negator",
    /// `can't` states a trouble, and denies none.
    INABILITY "inability",
    /// A denial reaches past it: `no sign of`.
    CARRIER "carrier",
    /// It says that what came before it is not there: `gone`, `negative`.
    OVER "over",
    /// It may stand before such a word: `test came back negative`.
    OUTCOME "outcome",
    /// After such a word, it undoes it: `gone up`.
    DIRECTION "direction",
    /// It turns `never` into a measure: `never been so tired`.
    COMPARISON "comparison",
    AND "and",
    OR "or",
    COMMA "comma",
    /// It starts another clause: `but`, and most punctuation.
    TURN "turn",
    RELATIVE "relative",
    WRITER "writer",
    /// He or she.
    PRONOUN "pronoun",
    PLURAL "plural",
    /// Somebody else whose health a writer may tell of.
    KIN "kin",
    HEREDITY "heredity",
    CLINICIAN "clinician",
    /// Its subject speaks or acts, and is not who is ill: `says`, `gave me`.
    REPORTING "reporting",
    /// A noun that a finding may stand beside without being said of it: `tired last night`, `dizzy spell`.
    TIME "time",
    /// Known only in this spelling: `pounds` is not `pounding`.
    AS_SPELLED "uninflected",
    IDIOM "idiom",
    NUMBER "number",
    /// A number that is a fever, in Celsius or in Fahrenheit.
    FEVER "fever",
    /// Some compound begins with it.
    OPENER "opener",
}

impl Classes {
    pub const NONE: Classes = Classes(0);

    pub fn named(name: &str) -> Option<Classes> {
        NAMES.iter().find(|(own, _)| *own == name).map(|&(_, class)| class)
    }

    pub const fn or(self, other: Classes) -> Classes {
        Classes(self.0 | other.0)
    }

    #[inline]
    pub fn meets(self, other: Classes) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Classes {
    type Output = Classes;

    #[inline]
    fn bitor(self, other: Classes) -> Classes {
        self.or(other)
    }
}

/// What joins the items of a list.
pub const JOINER: Classes = AND.or(OR).or(COMMA);
/// What says how much, or where, and not what.
pub const DEGREE: Classes = FILLER.or(MODIFIER);

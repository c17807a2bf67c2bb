//! What a spelling shows by itself: its shape, the lists that hold it, and the cues that it gives.

use std::io::Read;
use std::sync::LazyLock;

use flate2::read::GzDecoder;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::text::lexicon::Lexicon;
use crate::text::{TokenKind, base_form, fold, is_acronym, is_stop_word};

// The flags of the shipped list.
pub const GIVEN: u32 = 1;
pub const SURNAME: u32 = 1 << 1;
/// A drug, an abbreviation, an eponym or a word of Latin.
pub const MEDICAL: u32 = 1 << 2;
pub const NAME: u32 = GIVEN | SURNAME;

/// Letters only, and no stop word.
pub const CONTENT: u32 = 1 << 3;
/// Content that has no English or medical meaning. It may be a listed name.
pub const UNKNOWN: u32 = 1 << 4;
/// A capital, and then some lower case.
pub const CAPITALISED: u32 = 1 << 5;
pub const IN_CAPITALS: u32 = 1 << 6;
pub const INITIAL: u32 = 1 << 7;
pub const HAS_DIGIT: u32 = 1 << 8;
/// Letters and digits together.
pub const CODE: u32 = 1 << 9;
/// A listed name with digits after it, or an underscore.
pub const HANDLE: u32 = 1 << 10;

pub const TITLE: u32 = 1 << 11;
/// A word for a person, which their name often follows.
pub const KIN: u32 = 1 << 12;
/// A greeting, or another word that a person's name often follows.
pub const GREETING: u32 = 1 << 13;
pub const PARTICLE: u32 = 1 << 14;
/// What a person does, and a drug does not.
pub const PERSON_VERB: u32 = 1 << 15;
/// What either may do.
pub const SUBJECT_VERB: u32 = 1 << 16;
pub const DETERMINER: u32 = 1 << 17;
pub const BEFORE_THING: u32 = 1 << 18;
pub const AFTER_THING: u32 = 1 << 19;
pub const STREET: u32 = 1 << 20;
/// A word for a street that more often means something else.
pub const MAYBE_STREET: u32 = 1 << 21;
/// A word for a street that comes before its name.
pub const STREET_FIRST: u32 = 1 << 22;
/// A street's name and kind in one word.
pub const STREET_COMPOUND: u32 = 1 << 23;
pub const DWELLING: u32 = 1 << 24;
pub const RESIDES: u32 = 1 << 25;
pub const RECORD_LABEL: u32 = 1 << 26;
/// A unit or a word of the calendar, which is never the name of a street or, by itself, of a person.
pub const MEASURE: u32 = 1 << 27;
/// What a forum's member writes. Their handle owns it, or follows it and `by`.
pub const WRITING: u32 = 1 << 28;
/// A word of thanks, which `to` and a person follow.
pub const CREDIT: u32 = 1 << 29;
/// What a member does in a thread. Their handle stands before it.
pub const SPEECH: u32 = 1 << 30;

const CUES: [(u32, &str); 19] = [
    (TITLE, "dr drs doctor doc mr mrs ms mx miss prof professor nurse sir dame rev herr frau mme senor senora"),
    (
        KIN,
        "sister brother mother mom mum father dad son daughter wife husband hubby partner boyfriend girlfriend fiance \
        fiancee ex aunt auntie uncle cousin niece nephew grandma grandpa grandmother grandfather granny grandson \
        granddaughter stepson stepdaughter law twin baby child kid friend buddy neighbor neighbour roommate flatmate \
        colleague coworker boss teacher patient therapist midwife pharmacist surgeon dietitian gp endo named",
    ),
    (
        GREETING,
        "hi hello hey dear thanks thx regards sincerely cheers hugs ask asked tell told met meet thank contact email call \
        calling paging ditto poor",
    ),
    (PARTICLE, "van von der den ter de del della di da dos du la le al el bin ibn binti abu ben mac"),
    (
        PERSON_VERB,
        "told tells asked asks wrote lives lived thinks feels suffers suffered diagnosed hospitalized admitted",
    ),
    (
        WRITING,
        "post posts thread threads comment comments reply blog log advice thoughts suggestion suggestions writeup \
        posted written mentioned suggested",
    ),
    (SPEECH, "said says mentioned posted replied commented messaged pointed explained stated"),
    (CREDIT, "shout shoutout kudos props credit thanks"),
    (SUBJECT_VERB, "has had said says takes took uses got gets went died"),
    (DETERMINER, "a an the my your his her our their this"),
    (
        BEFORE_THING,
        "on take takes taking took taken use uses using used start started starting stopped try tried trying prescribed \
        inject injected injecting generic compounded mg mcg units",
    ),
    (
        AFTER_THING,
        "disease syndrome phenomenon effect sign reflex test scale score criteria procedure operation maneuver method protocol diet exercise \
        gland cell node duct tube tendon catheter wort contraction dose dosage dosing side injection shot pen pump \
        sensor meter pill tablet cream gel patch vaccine price cost coupon",
    ),
    (
        STREET,
        "street road avenue ave boulevard blvd lane crescent terrace parkway highway mews house cottage apartments",
    ),
    (MAYBE_STREET, "st rd ln dr ct drive way close court place square circle gardens grove hill park row trail lodge"),
    (STREET_FIRST, "rue calle carrer avenida avenue rua via viale piazza plaza paseo chemin jalan ulica ul"),
    (DWELLING, "apt apartment flat suite box"),
    (RESIDES, "live lives lived living resides moved address"),
    (RECORD_LABEL, "mrn nhs ssn id record chart account policy member case patient medicare passport number ref zip"),
    (
        MEASURE,
        "min minute hr hour day week month year mile km block step time mg unit lb pound january february march april \
        may june july august september october november december jan feb mar apr aug sept oct nov dec monday tuesday \
        wednesday thursday friday saturday sunday christmas easter",
    ),
];

const STREET_ENDINGS: [&str; 12] =
    ["strasse", "straße", "straat", "gasse", "platz", "allee", "weg", "laan", "gatan", "vagen", "veien", "katu"];

/// An unlisted word with one of these endings is more likely medical than a name.
const MEDICAL_ENDINGS: [&str; 20] = [
    "itis", "osis", "emia", "oma", "pathy", "ectomy", "scopy", "plasty", "algia", "ology", "ologist", "tion", "ical",
    "ide", "ium", "mab", "nib", "azole", "mycin", "amine",
];

/// Shorter words are too often abbreviations to be taken for names without a cue.
const MIN_NAME_LETTERS: usize = 4;

/// The flags of listed words and cues, by the words' hashes. `scripts/make_names.py` makes the list.
static LISTED: LazyLock<HashMap<u64, u32>> = LazyLock::new(|| {
    let mut lines = String::new();
    let packed = include_bytes!("../../../assets/models/names.txt.gz");
    GzDecoder::new(&packed[..]).read_to_string(&mut lines).expect("the shipped names are valid");
    let digit = |text: &str| text.parse::<u32>().expect("a line of the shipped names starts and ends with a digit");
    let mut listed = HashMap::default();
    let mut word = String::new();
    for line in lines.lines() {
        let (shared, rest) = line.split_at(1);
        let (ending, flags) = rest.split_at(rest.len() - 1);
        word = word.chars().take(digit(shared) as usize).chain(ending.chars()).collect();
        listed.insert(xxh3_64(word.as_bytes()), digit(flags));
    }
    for (cue, words) in CUES {
        for word in words.split(' ') {
            *listed.entry(xxh3_64(word.as_bytes())).or_default() |= cue;
        }
    }
    listed
});

fn listed(folded: &str) -> u32 {
    LISTED.get(&xxh3_64(folded.as_bytes())).copied().unwrap_or(0)
}

/// Whether two words are listed together, as `Braxton Hicks` and `charley horse` are.
pub fn is_medical_pair(first: &str, second: &str) -> bool {
    listed(&format!("{} {}", fold(first), fold(second).trim_end_matches('s'))) != 0
}

/// A set of the flags above.
#[derive(Clone, Copy, Default)]
pub struct Traits(u32);

impl Traits {
    pub fn of(spelling: &str, kind: TokenKind) -> Traits {
        Traits(match kind {
            TokenKind::Number => HAS_DIGIT,
            TokenKind::Word if spelling.contains(|c: char| c.is_ascii_digit()) => code_traits(spelling),
            TokenKind::Word => word_traits(spelling),
            TokenKind::Punctuation if spelling == "_" => HANDLE,
            _ => 0,
        })
    }

    pub fn is_given_name(self) -> bool {
        self.has(GIVEN) && self.has(UNKNOWN)
    }

    #[inline]
    pub(super) fn has(self, any: u32) -> bool {
        self.0 & any != 0
    }
}

fn code_traits(spelling: &str) -> u32 {
    let folded = fold(spelling);
    let stem = folded.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_name = stem.len() >= MIN_NAME_LETTERS && listed(stem) & NAME != 0 && listed(stem) & MEDICAL == 0;
    let is_handle = is_name && folded.len() >= stem.len() + 2 && !is_acronym(spelling);
    HAS_DIGIT | CODE | if is_handle { HANDLE } else { 0 }
}

fn word_traits(spelling: &str) -> u32 {
    let folded = fold(spelling);
    let base = base_form(&folded);
    let mut flags = listed(&folded) | listed(base) & (MEDICAL | AFTER_THING | MEASURE);
    if spelling.starts_with(char::is_uppercase) {
        flags |= match spelling.chars().count() {
            1 => INITIAL,
            _ if is_acronym(spelling) => IN_CAPITALS,
            _ => CAPITALISED,
        };
    }
    // `my son's Zorvexa` names no son.
    if folded.len() + 1 < spelling.len() && spelling.ends_with('s') {
        flags &= !(TITLE | KIN);
    }
    if is_stop_word(&folded) || folded.len() < 2 {
        // `The`, `My` and `So` are names somewhere, but far more often not.
        return if matches!(&*folded, "will" | "may") { flags } else { flags & !NAME };
    }
    if flags & NAME == 0 && MEDICAL_ENDINGS.iter().any(|ending| base.ends_with(ending)) {
        flags |= MEDICAL;
    }
    if STREET_ENDINGS.iter().any(|ending| folded.len() > ending.len() + 2 && folded.ends_with(ending)) {
        flags |= STREET_COMPOUND;
    }
    let is_english = [&*folded, base].iter().any(|word| Lexicon::shipped().is_word(word));
    let is_cue = CUES.iter().any(|&(cue, _)| flags & cue != 0);
    let is_short = folded.len() < MIN_NAME_LETTERS && flags & CAPITALISED == 0;
    let is_unknown = !is_english && !is_cue && !is_short && flags & MEDICAL == 0;
    flags | CONTENT | if is_unknown { UNKNOWN } else { 0 }
}

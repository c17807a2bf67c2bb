//! English and medical prefixes and suffixes. Each is one feature.

use std::sync::LazyLock;

use foldhash::HashMap;

const PREFIXES: &str = "ab ad after ambi ana ante anti auto back bi bio brady circum co contra counter de demi di dia \
    dis down dys ecto electro endo epi eu ex exo extra fore hemi hetero homo hyper hypo im in infra inter intra iso \
    macro mal mega meta micro mid mis mono multi neo neuro non out over pan para peri poly post pre pro pseudo re \
    retro semi sub super tachy trans ultra un";

const SUFFIXES: &str = "able ably ac aceous acusis ad aemia age agogue al algia an ance ancy ant ar arche arian ary ase \
    asthenia ate ation ative ator atory blast capnia cardia cele centesis cephaly cidal cide cillin clast coccus crine \
    cy cyst cyte cytosis derm derma desis dipsia dom dynia ectasia ectasis ectomy ed ee emesis emia emic en ence ency \
    ent eous er ery esis ess esthesia ette ful fy gen genesis genic genous globin gnosis gram graph graphy hood ia iac \
    ial ian iasis iatic iatric iatrist iatry ible ic ical ician icle ics id ide ify ile in ine ing ion ior ious ise ish \
    ism ist istic ite itis ity ium ive ization ize kinesia kinesis lepsy less let like lith logic logical logist logy \
    ly lysis lytic mab malacia mania megaly ment meter metry morph mycin ness oid ol ole oma on one opia opsy or ory \
    ose osis otic ous oxia paresis pathic pathy penia pepsia pexy phagia phasia phil philia phobia phonia plasia plasm \
    plasty plegia pnea poiesis pril ptosis rrhage rrhagia rrhaphy rrhea sclerosis scope scopy ship sion some spasm \
    stasis statin stenosis stomy therapy tion tomy tonia tripsy trophic trophy tropic ty ular ule um ure uria us ward wise y";

/// An affix must leave at least this much of the word.
const MIN_STEM_BYTES: usize = 2;
const MAX_AFFIX_BYTES: usize = 9;

/// Every affix, written `anti-` or `-itis`.
pub static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let prefixes = PREFIXES.split_whitespace().map(|prefix| format!("{prefix}-"));
    prefixes.chain(SUFFIXES.split_whitespace().map(|suffix| format!("-{suffix}"))).collect()
});

/// A word's longest prefix and longest suffix, as indexes into [`NAMES`].
pub fn of_word(word: &str) -> [Option<u16>; 2] {
    static NUMBERS: LazyLock<HashMap<&str, u16>> =
        LazyLock::new(|| NAMES.iter().map(String::as_str).zip(0..).collect());
    let lengths = || (1..=word.len().saturating_sub(MIN_STEM_BYTES).min(MAX_AFFIX_BYTES)).rev();
    let number = |name: String| NUMBERS.get(name.as_str()).copied();
    [
        lengths().find_map(|length| number(format!("{}-", word.get(..length)?))),
        lengths().find_map(|length| number(format!("-{}", word.get(word.len() - length..)?))),
    ]
}

#[test]
fn only_the_longest_affix_matches() {
    let names = |word| of_word(word).map(|number| number.map(|number| NAMES[usize::from(number)].as_str()));
    assert_eq!(names("hypoglycemia"), [Some("hypo-"), Some("-emia")]);
    assert_eq!(names("intravenous"), [Some("intra-"), Some("-ous")]);
    assert_eq!(names("fog"), [None, None]);
}

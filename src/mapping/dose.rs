//! The dose in a phrase, which narrows a drug and is no clue to which: the `mg` of `sertraline 50 mg` is no disease.

use std::sync::LazyLock;

use regex::Regex;

/// Before these, a number and a unit are a level in the blood, or a count of bacteria by Gram's stain.
const AFTER_NO_DOSE: [&str; 4] = ["dl", "per dl", "negative", "positive"];

/// A lower-case phrase without its dose. `None` if it has no dose, or nothing else.
pub fn without_dose(phrase: &str) -> Option<String> {
    static DOSE: LazyLock<Regex> = LazyLock::new(|| {
        let amount = r"\.?[0-9][0-9.,-]*";
        let unit = "(?:mg|mcg|[uµμ]g|g|(?:milli|micro)?gram|iu|ml)s?|units";
        Regex::new(&format!(r"(?:^|\s)\(?{amount}\s?(?:{unit})[).,]*(?:\s+of)?(?:\s|$)")).expect("the pattern is valid")
    });
    let dose = DOSE.find(phrase)?;
    let (before, after) = (&phrase[..dose.start()], &phrase[dose.end()..]);
    let rest = format!("{before} {after}");
    let is_dose = !AFTER_NO_DOSE.iter().any(|words| after.starts_with(words));
    (is_dose && rest.contains(char::is_alphabetic)).then(|| rest.trim().to_owned())
}

#[test]
fn only_an_amount_with_a_unit_is_a_dose() {
    for dose in ["50 mg", "12.5mg", "1,000 iu", ".5mgs", "(50 mg)", "25-50 mg", "10 units."] {
        for phrase in [format!("sertraline {dose}"), format!("{dose} of sertraline")] {
            assert_eq!(without_dose(&phrase).as_deref(), Some("sertraline"), "{phrase}");
        }
    }
    for phrase in [
        "50 mg",
        "glucose 120 mg/dl",
        "glucose 120 mg per dl",
        "b12 units",
        "type 2 gastritis",
        "covid 19 unit",
        "2 gram negative rods",
    ] {
        assert_eq!(without_dose(phrase), None, "{phrase}");
    }
}

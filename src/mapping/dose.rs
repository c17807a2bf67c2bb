//! The dose in a phrase, which narrows a drug and is no clue to which: the `mg` of `sertraline 50 mg` is no disease.

use std::sync::LazyLock;

use regex::Regex;

/// What is left of a phrase without its dose, if it has one, and more. A level such as `120 mg/dl` is no dose.
pub fn without_dose(phrase: &str) -> Option<String> {
    static DOSE: LazyLock<Regex> = LazyLock::new(|| {
        let units = "mg|mcg|[uµμ]g|g|(?:milli|micro)?gram|iu|unit|ml";
        Regex::new(&format!(r"(?i)(?:^|\s)\.?[0-9][0-9.,]*\s?(?:{units})s?(?:\s+of)?(?:\s|$)"))
            .expect("the pattern is valid")
    });
    let dose = DOSE.find(phrase)?;
    let rest = format!("{} {}", &phrase[..dose.start()], &phrase[dose.end()..]);
    rest.contains(char::is_alphabetic).then(|| rest.trim().to_owned())
}

#[test]
fn only_an_amount_with_a_unit_is_a_dose() {
    for phrase in ["sertraline 50 mg", "12.5mg of sertraline", "1,000 IU sertraline", "sertraline .5mgs"] {
        assert_eq!(without_dose(phrase).as_deref(), Some("sertraline"), "{phrase}");
    }
    for phrase in ["50 mg", "glucose 120 mg/dl", "b12 units", "type 2 gastritis"] {
        assert_eq!(without_dose(phrase), None, "{phrase}");
    }
}

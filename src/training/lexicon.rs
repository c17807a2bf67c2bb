//! Turns LemmInflect's table of form, part of speech and lemma into the shipped lexicon.

use std::collections::BTreeMap;

use crate::text::fold;
use crate::text::lexicon::WordForm;

pub fn train(table: &str) -> anyhow::Result<Vec<u8>> {
    // Each form keeps the base of its best row: a common noun's, else a verb's, else a name's.
    let mut forms = BTreeMap::<String, (u8, WordForm)>::new();
    for line in table.lines() {
        let [form, part, lemmas] = line.split(',').collect::<Vec<_>>()[..] else {
            anyhow::bail!("expected form,part of speech,lemma but found {line:?}");
        };
        if !form.chars().all(char::is_alphanumeric) {
            continue;
        }
        let (class, priority) = match part {
            "noun" if form.starts_with(char::is_uppercase) => (WordForm::NAME, 1),
            "noun" => (WordForm::NOUN, 3),
            "verb" | "aux" => (WordForm::VERB, 2),
            "adj" => (WordForm::ADJECTIVE, 0),
            _ => (WordForm::ADVERB, 0),
        };
        let (form, lemma) = (fold(form), fold(lemmas.split('/').next().unwrap_or(form)));
        let (best, entry) = forms.entry(form.to_string()).or_default();
        entry.classes |= class;
        if priority > *best {
            *best = priority;
            entry.base = (lemma != form && lemma.chars().all(char::is_alphanumeric)).then(|| lemma.into());
        }
    }
    crate::ml::model_file::pack(&forms.into_iter().map(|(form, (_, entry))| (form, entry)).collect::<Vec<_>>())
}

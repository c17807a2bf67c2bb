#![no_main]

use std::ops::ControlFlow;

use layterm::formats::read::{VocabularyOptions, read_vocabulary};
use layterm::vocabulary::Record;
use layterm_fuzz::upload::{self, LIMITS};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    upload::check(data, |files, with_options| {
        let sources = Vec::from_iter(with_options.then(|| "CHV".to_owned()));
        read_vocabulary(files, &VocabularyOptions { sources, without_errata: false }, &LIMITS, &mut |record| {
            let stored = match record {
                Record::Entry(entry) => {
                    assert!(!entry.term.trim().is_empty() && entry.familiarity.is_none_or(f32::is_finite));
                    let columns = entry.chv_columns.unwrap_or_default();
                    vec![
                        entry.cui,
                        entry.term,
                        entry.name,
                        entry.consumer_name,
                        entry.explanation,
                        entry.source,
                        columns,
                    ]
                }
                Record::SemanticType { cui, tui, name } => vec![cui, tui, name],
                Record::StopConcept { cui, name: term } | Record::WrongMapping { cui, term } => vec![cui, term],
                Record::Fact { cui, value, .. } => vec![cui, value],
            };
            assert!(!stored.concat().contains('\0'));
            ControlFlow::Continue(())
        })
    });
});

#![no_main]

use std::ops::ControlFlow;

use layterm::formats::read::{CorpusOptions, read_corpus};
use layterm_fuzz::upload::{self, LIMITS};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    upload::check(data, |files, with_options| {
        let text_fields = Vec::from_iter(with_options.then(|| "body".to_owned()));
        let count_field = (with_options && files[0].name == "a.csv").then(|| "count".to_owned());
        let options = CorpusOptions { text_fields, count_field, ..CorpusOptions::default() };
        read_corpus(files, &options, &LIMITS, &mut |document| {
            assert!(!document.text.trim().is_empty() && document.text.len() as u64 <= LIMITS.max_document_bytes);
            assert!(!document.text.contains('\0') && !document.author.is_some_and(|author| author.contains('\0')));
            assert!(document.time.is_none_or(|time| chrono::DateTime::from_timestamp(time, 0).is_some()));
            assert!(document.count.is_some_and(|count| count > 0) == options.count_field.is_some());
            ControlFlow::Continue(())
        })
    });
});

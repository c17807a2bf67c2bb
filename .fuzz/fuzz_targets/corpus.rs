#![no_main]

use std::ops::ControlFlow;

use layterm::formats::read::{CorpusOptions, read_corpus};
use layterm_fuzz::upload::{self, LIMITS};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    upload::check(data, |files, with_options| {
        let text_fields = Vec::from_iter(with_options.then(|| "body".to_owned()));
        read_corpus(files, &CorpusOptions { text_fields, ..CorpusOptions::default() }, &LIMITS, &mut |document| {
            assert!(!document.text.trim().is_empty() && document.text.len() as u64 <= LIMITS.max_document_bytes);
            assert!(!document.text.contains('\0') && !document.author.is_some_and(|author| author.contains('\0')));
            assert!(document.time.is_none_or(|time| chrono::DateTime::from_timestamp(time, 0).is_some()));
            ControlFlow::Continue(())
        })
    });
});

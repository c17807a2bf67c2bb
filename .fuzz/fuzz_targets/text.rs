#![no_main]

use layterm::discovery::suggestions::find_example;
use layterm::text::{Gap, decode_entities, term_key, tokenize};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = &*String::from_utf8_lossy(data);
    let tokens: Vec<_> = tokenize(text).collect();
    assert!(tokens.first().is_none_or(|first| first.gap == Gap::Sentence));
    assert!(tokens.iter().all(|token| !token.text(text).is_empty()));
    assert!(tokens.windows(2).all(|pair| pair[0].end <= pair[1].start));

    // Postgres refuses NUL characters.
    assert!(text.contains('\0') || !decode_entities(text).contains('\0'));
    let key = term_key(text);
    assert!(!key.contains('\0'));

    let middle = tokens.get(tokens.len() / 2).map_or("", |token| token.text(text));
    for key in [key, term_key(middle)] {
        if let Some(example) = find_example(text, &key, None) {
            assert!(example.start < example.end && example.end <= example.text.chars().count(), "{example:?}");
            let marked: String = example.text.chars().take(example.end).skip(example.start).collect();
            assert!(marked.split(' ').count() <= key.split(' ').count(), "more than the term is marked: {example:?}");
        }
    }
});

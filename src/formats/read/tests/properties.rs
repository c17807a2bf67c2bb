use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const STARTS: &[&str] =
    &["", "id,text\n", "term\tcui\n", "[{\"text\":", "{\"text\":\"a\"}\n", "[Term]\nid: A:1\nname: "];
const PIECES: &[&str] = &[
    "\"",
    ",",
    "\t",
    "\n",
    "\r",
    "\0",
    "\\",
    "é",
    "\u{feff}",
    "a",
    " ",
    "{",
    "}",
    "[",
    "]",
    "|",
    "!",
    "\nsynonym: \"",
    "\" EXACT []\n",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn written_tables_read_back(
        posts in prop::collection::vec("[a-z][a-zé ,;|\t\r\n\"]{0,30}", 1..40),
        delimiter in select(&b",;\t|"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        writer.write_record(["id", "text"]).unwrap();
        for post in &posts {
            writer.write_record(["1", post]).unwrap();
        }
        prop_assert_eq!(texts(writer.into_inner().unwrap()), posts.iter().map(|post| post.trim()).collect::<Vec<_>>());
    }

    #[test]
    fn noise_gives_no_panic_and_no_nul(start in select(STARTS), pieces in prop::collection::vec(select(PIECES), 0..40)) {
        let file = start.to_owned() + &pieces.concat();
        for document in corpus(&file).map(|read| read.0).unwrap_or_default() {
            prop_assert!(!document.text.contains('\0'));
        }
        for record in vocabulary(&file).map(|read| read.0).unwrap_or_default() {
            let Record::Entry(entry) = record else { continue };
            prop_assert!(![entry.cui, entry.term, entry.name, entry.consumer_name].concat().contains('\0'));
        }
    }
}

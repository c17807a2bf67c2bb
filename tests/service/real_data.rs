//! Tests on data that cannot be shipped. `LAYTERM_TEST_DATA` names its folder; see docs/models.md.

use std::io::Read;
use std::path::PathBuf;

use layterm::progress::Progress;
use layterm::standard::Fetcher;
use layterm::text::tagger::Tagger;
use layterm::vocabulary::Vocabulary;

use crate::app::TestApp;

/// For a test that is marked `#[ignore = "needs real data"]`.
pub fn real_file(name: &str) -> PathBuf {
    let folder = std::env::var_os("LAYTERM_TEST_DATA").expect("LAYTERM_TEST_DATA names the folder of real data");
    let path = PathBuf::from(folder).join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

pub const CHV: &str = "vocabularies/CHV_flatfiles_all.zip";
pub const HPO: &str = "vocabularies/hp.obo.gz";

/// The standard vocabulary, from a mirror of the real files.
pub fn standard_vocabulary() -> Vocabulary {
    let folder = tempfile::tempdir().unwrap();
    let others = std::fs::read_dir(real_file("vocabularies/open/mirror")).unwrap();
    for path in others.map(|entry| entry.unwrap().path()).chain([CHV, HPO].map(real_file)) {
        std::fs::copy(&path, folder.path().join(path.file_name().unwrap())).unwrap();
    }
    Fetcher::new(folder.path(), folder.path().to_str()).builder(&Progress::default(), |_| {}).unwrap().build()
}

#[test]
#[ignore = "needs real data"]
fn the_tagger_reaches_95_percent() {
    let path = real_file("language/en_ewt-ud-test.conllu.gz");
    let mut treebank = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap()).read_to_string(&mut treebank).unwrap();
    let accuracy = layterm::training::tagger::accuracy(Tagger::shipped(), &treebank);
    assert!(accuracy >= 0.95, "{accuracy}");
}

#[test]
#[ignore = "needs real data"]
fn the_official_chv_is_read_whole() {
    let path = real_file(CHV);
    let chv = TestApp::start().send("POST", "/v1/vocabularies?name=chv", std::fs::read(path).unwrap()).expect(201);
    assert_eq!((chv["terms"].as_u64(), chv["concepts"].as_u64()), (Some(158_519), Some(57_819)));
}

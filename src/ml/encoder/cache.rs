//! The vectors of vocabulary strings, kept on disk by a hash of the string. The folder may be deleted at any time.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::Context;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::onnx::Rounded;

const HASH_BYTES: usize = 16;

fn hash(string: &str) -> [u8; HASH_BYTES] {
    xxh3_128(string.as_bytes()).to_le_bytes()
}

/// A file is named after its checksum.
fn file_name(bytes: &[u8]) -> String {
    format!("{:032x}.vectors", xxh3_128(bytes))
}

/// The vector of each string, or an empty one.
pub fn read(folder: &Path, strings: &[impl AsRef<str>], dimensions: usize) -> anyhow::Result<Vec<Rounded>> {
    let mut found: HashMap<_, _> = strings.iter().map(|string| (hash(string.as_ref()), Rounded::default())).collect();
    let files = match std::fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        files => files?.map(|file| Ok(file?.path())).collect::<std::io::Result<_>>()?,
    };
    for path in files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "vectors")) {
        let bytes = std::fs::read(path)?;
        if !path.ends_with(file_name(&bytes)) {
            // It is damaged. Its vectors count as missing, and are made again.
            std::fs::remove_file(path).ok();
            continue;
        }
        for record in bytes.chunks_exact(HASH_BYTES + dimensions) {
            if let Some(vector) = found.get_mut(&record[..HASH_BYTES]) {
                *vector = record[HASH_BYTES..].iter().map(|&byte| byte as i8).collect();
            }
        }
    }
    Ok(strings.iter().map(|string| found[&hash(string.as_ref())].clone()).collect())
}

/// Adds a file, which appears whole or not at all.
pub fn write(folder: &Path, strings: &[&str], vectors: &[Rounded]) -> anyhow::Result<()> {
    let record = |(string, vector): (&&str, &Rounded)| {
        [&hash(string)[..], &vector.iter().map(|&value| value as u8).collect::<Vec<_>>()].concat()
    };
    let bytes: Vec<u8> = strings.iter().zip(vectors).flat_map(record).collect();
    let path = folder.join(file_name(&bytes));
    crate::download::save(&path, |file| Ok(file.write_all(&bytes)?))
        .with_context(|| format!("cannot keep vectors in {}; choose another --cache-dir", folder.display()))
}

#[test]
fn a_damaged_file_gives_no_vectors() {
    let folder = tempfile::tempdir().unwrap();
    let vector = Rounded::from([1, -2, 3]);
    write(folder.path(), &["rash"], std::slice::from_ref(&vector)).unwrap();
    assert_eq!(read(folder.path(), &["rash", "itch"], 3).unwrap(), [vector, Rounded::default()]);

    let file = std::fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    std::fs::write(file, [&hash("rash")[..], &[0; 3]].concat()).unwrap();
    assert_eq!(read(folder.path(), &["rash"], 3).unwrap(), [Rounded::default()]);
}

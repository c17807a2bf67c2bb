//! Fuzzed bytes as an uploaded file.

use std::io::{Cursor, Write};
use std::sync::Once;

use layterm::formats::read::{InputError, InputFile, Limits, Report};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Small enough for a fuzzed file to reach.
pub const LIMITS: Limits = Limits {
    max_upload_bytes: 1 << 20,
    max_unpacked_bytes: 1 << 18,
    max_compression_ratio: 20,
    compression_grace_bytes: 1 << 16,
    max_workbook_bytes: 1 << 16,
    max_document_bytes: 1 << 10,
    max_json_depth: 8,
};

/// Gives `data` to `read` as a file, and checks how that ends. The first byte chooses the file's name, and the
/// options that `read` is to use.
pub fn check(data: &[u8], read: impl FnOnce(&[InputFile], bool) -> Result<Report, InputError>) {
    // libFuzzer's hook aborts at once, also on another crate's panic that the reader turns into an error.
    // One that escapes is still a crash.
    static UNWIND: Once = Once::new();
    UNWIND.call_once(|| drop(std::panic::take_hook()));

    let Some((&choice, content)) = data.split_first() else { return };
    let name = ["", "a.csv", "a.rrf", "a.zip"][usize::from(choice % 4)];
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&if name == "a.zip" { zipped(content) } else { content.to_vec() }).unwrap();
    match read(&[InputFile { path: file.path().to_owned(), name: name.to_owned() }], choice & 4 != 0) {
        Ok(report) => assert!(report.skipped.iter().all(|rows| rows.count > 0 && !rows.reason.contains('\0'))),
        Err(InputError::Unreadable(why) | InputError::TooLarge(why) | InputError::Columns { detail: why, .. }) => {
            assert!(!why.contains('\0'))
        }
        Err(error) => panic!("a fault in the file was taken for ours: {error}"),
    }
}

/// Mutations of a real zip stop at its checksums, and would never reach a workbook's XML. Here the members are
/// separated by form feeds, and each starts with its name on a line.
fn zipped(members: &[u8]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for member in members.split(|&byte| byte == b'\x0c').take(16) {
        let (name, content) = member.split_at(memchr::memchr(b'\n', member).map_or(0, |end| end + 1));
        if zip.start_file(String::from_utf8_lossy(name).trim(), stored).is_ok() {
            zip.write_all(content).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

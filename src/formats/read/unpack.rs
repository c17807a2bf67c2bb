//! Opens gzip, zstd and zip archives, and hands on the files inside them.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::{ZipError, ZipResult};

use super::error::unless_it_panics;
use super::format::foreign_kind;
use super::limits::Budget;
use super::table::Workbook;
use super::text::{Bytes, SAMPLE_BYTES, peek};
use super::{InputError, InputFile, Limits, Result, Skips, Text};

/// An archive can be made to hold itself.
const MAX_LAYERS: u8 = 4;
/// Reddit's dumps have a window of 2 GiB. No more of it is touched than a file unpacks to.
const MAX_ZSTD_WINDOW_LOG: u32 = 31;

pub(super) enum Content<'a> {
    Text(Text<'a>),
    Workbook(Box<Workbook<'a>>),
}

/// A reader of corpora or of vocabularies.
pub(super) trait Consumer {
    /// Tells the user which forms are accepted.
    const ACCEPTED: &str;

    /// Narrows a zip's members, given as index and lower-case file name, to those worth opening.
    fn choose(_members: &mut Vec<(usize, String)>) -> Result<()> {
        Ok(())
    }

    fn read(&mut self, name: &str, content: Content<'_>, skips: &mut Skips) -> Result<()>;
}

pub(super) fn unpack(files: &[InputFile], limits: &Limits, consumer: &mut impl Consumer) -> Result<Skips> {
    let packed = files.iter().map(|file| Ok(file.path.metadata()?.len())).sum::<Result<u64>>()?;
    if packed == 0 {
        return Err(InputError::Unreadable(
            "the file is empty; check its path, and that it was sent as the body".to_owned(),
        ));
    }
    let mut unpacker = Unpacker { budget: &Budget::new(limits, packed), consumer, skips: Skips::default() };
    for file in files {
        unpacker.skips.enter(if files.len() > 1 { &file.name } else { "" });
        unpacker.upload(file).map_err(|error| error.in_file(&file.name))?;
    }
    Ok(unpacker.skips)
}

struct Unpacker<'a, C> {
    budget: &'a Budget<'a>,
    consumer: &'a mut C,
    skips: Skips,
}

#[derive(Clone, Copy)]
struct Place<'a> {
    name: &'a str,
    layers: u8,
    in_zip: bool,
}

impl<C: Consumer> Unpacker<'_, C> {
    fn upload(&mut self, upload: &InputFile) -> Result<()> {
        let place = Place { name: &upload.name, layers: 0, in_zip: false };
        let file = File::open(&upload.path)?;
        let (head, bytes) = peek(SAMPLE_BYTES, Box::new(&file))?;
        if infer::archive::is_zip(&head) { self.zip(&file, place) } else { self.stream(bytes, place) }
    }

    fn stream(&mut self, bytes: Bytes<'_>, place: Place) -> Result<()> {
        if place.layers > MAX_LAYERS {
            return Err(InputError::Unreadable(format!("archives are nested over {MAX_LAYERS} deep; unpack them")));
        }
        let (head, bytes) = peek(SAMPLE_BYTES, bytes)?;
        let is_gzip = infer::archive::is_gz(&head);
        if is_gzip || infer::archive::is_zst(&head) {
            let name = place.name.trim_end_matches(".gz").trim_end_matches(".zst");
            // Packed bytes inside another archive count too: they may unpack to nothing, without end.
            let bytes: Bytes = if place.layers > 0 { Box::new(self.budget.meter(bytes)) } else { bytes };
            let bytes: Bytes = if is_gzip { Box::new(MultiGzDecoder::new(bytes)) } else { unzstd(bytes)? };
            return self.stream(bytes, Place { name, layers: place.layers + 1, ..place });
        }
        let mut bytes = self.budget.meter(bytes);
        if infer::archive::is_zip(&head) {
            // A zip's index is at its end, so it cannot be read as a stream.
            let mut file = tempfile::tempfile()?;
            io::copy(&mut bytes, &mut file)?;
            return self.zip(&file, place);
        }
        let text = Text::decode(Box::new(bytes), self.budget.limits)?;
        if let Some(kind) = foreign_kind(&head, &text.head) {
            return self.foreign(&kind, place);
        }
        self.consumer.read(place.name, Content::Text(text), &mut self.skips)
    }

    fn zip(&mut self, mut file: &File, place: Place) -> Result<()> {
        let mut archive = parse(|| ZipArchive::new(BufReader::new(file)))?;
        let holds = |name| archive.index_for_name(name).is_some();
        if holds("xl/workbook.xml") {
            self.check_workbook_size(&mut archive)?;
            file.rewind()?;
            let workbook = Box::new(Workbook::open(file, self.budget)?);
            return self.consumer.read(place.name, Content::Workbook(workbook), &mut self.skips);
        }
        if holds("[Content_Types].xml") || holds("mimetype") {
            return self.foreign("an office document other than an xlsx workbook", place);
        }
        let paths: Vec<_> = archive.file_names_raw().map(|path| String::from_utf8_lossy(path).into_owned()).collect();
        let mut members: Vec<_> =
            paths.iter().enumerate().filter_map(|(i, path)| Some((i, data_file(path)?))).collect();
        C::choose(&mut members)?;
        for (index, _) in members {
            let place = Place { name: &paths[index], layers: place.layers + 1, in_zip: true };
            self.skips.enter(place.name);
            let read = parse(|| archive.by_index(index)).and_then(|member| self.stream(Box::new(member), place));
            read.map_err(|error| error.in_file(place.name))?;
        }
        Ok(())
    }

    fn check_workbook_size(&self, archive: &mut ZipArchive<BufReader<&File>>) -> Result<()> {
        let limits = self.budget.limits;
        let mut total = 0;
        for index in 0..archive.len() {
            let mut part = parse(|| archive.by_index(index))?.take(limits.max_workbook_bytes.saturating_add(1));
            total += io::copy(&mut self.budget.meter(&mut part), &mut io::sink())?;
            limits.check_workbook(total)?;
        }
        Ok(())
    }

    fn foreign(&mut self, kind: &str, place: Place) -> Result<()> {
        if !place.in_zip {
            return Err(InputError::wrong_kind(kind, C::ACCEPTED));
        }
        self.skips.whole(kind);
        Ok(())
    }
}

fn unzstd(bytes: Bytes<'_>) -> io::Result<Bytes<'_>> {
    let mut decoder = zstd::Decoder::new(bytes)?;
    decoder.window_log_max(MAX_ZSTD_WINDOW_LOG)?;
    Ok(Box::new(decoder))
}

/// The lower-case file name, unless this is a folder, an operating system's litter or a note on the data.
fn data_file(path: &str) -> Option<String> {
    const NOT_DATA: [&str; 8] = ["", "readme", "license", "licence", "notice", "changelog", "thumbs", "desktop"];
    let path = path.to_lowercase().replace('\\', "/");
    let hidden = path.split('/').any(|part| {
        part == "__macosx" || part.starts_with("~$") || (part.starts_with('.') && !matches!(part, "." | ".."))
    });
    let name = path.rsplit('/').next()?;
    (!hidden && !NOT_DATA.contains(&name.split('.').next()?)).then(|| name.to_owned())
}

fn parse<T>(step: impl FnOnce() -> ZipResult<T>) -> Result<T> {
    Ok(unless_it_panics(step).ok_or_else(|| InputError::damaged("its index cannot be read"))??)
}

impl From<ZipError> for InputError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::InvalidArchive(_) => Self::damaged(error),
            _ => Self::Unreadable(format!("the zip cannot be opened ({error}); use deflate and no password")),
        }
    }
}

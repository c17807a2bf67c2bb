//! Where a corpus's shards are kept between rounds.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use anyhow::Context;

use super::Shard;

pub enum Stored {
    Memory(Shard),
    Spilled { offset: u64, length: usize },
}

/// Shards stay in memory up to a limit. The rest go to a temporary file that has no name.
#[derive(Default)]
pub struct Storage {
    most_resident: usize,
    resident: AtomicUsize,
    file: OnceLock<std::io::Result<File>>,
    file_length: AtomicU64,
}

impl Storage {
    pub fn new(most_resident: usize) -> Storage {
        Storage { most_resident, ..Storage::default() }
    }

    fn file(&self) -> anyhow::Result<&File> {
        let file = self.file.get_or_init(tempfile::tempfile).as_ref();
        file.map_err(|error| anyhow::anyhow!("cannot create a temporary file (TMPDIR names the folder): {error}"))
    }

    pub fn store(&self, shard: Shard) -> anyhow::Result<Stored> {
        if self.resident.fetch_add(shard.bytes(), Ordering::Relaxed) < self.most_resident {
            return Ok(Stored::Memory(shard));
        }
        let bytes = postcard::to_stdvec(&shard)?;
        let offset = self.file_length.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        self.file()?.write_all_at(&bytes, offset).context("cannot write a temporary file (TMPDIR names the folder)")?;
        Ok(Stored::Spilled { offset, length: bytes.len() })
    }

    pub fn load(&self, offset: u64, length: usize) -> anyhow::Result<Shard> {
        let mut bytes = vec![0; length];
        self.file()?.read_exact_at(&mut bytes, offset)?;
        Ok(postcard::from_bytes(&bytes)?)
    }
}

//! Bytes that can be read many times and in any order, without all being in memory.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::{Arc, Mutex, PoisonError},
};

use crate::error::{Error, Result};

/// More than this goes to a temporary file, which has no name and so is never left behind.
const MEMORY_BYTES: usize = 16 << 20;

/// A clone reads the same bytes, from a position of its own.
#[derive(Debug, Clone)]
pub struct Spool {
    store: Arc<Store>,
    size: u64,
    position: u64,
}

#[derive(Debug)]
enum Store {
    Memory(Vec<u8>),
    File(Mutex<File>),
}

impl Spool {
    pub fn of_file(file: File) -> io::Result<Self> {
        let size = file.metadata()?.len();
        Ok(Self { store: Arc::new(Store::File(Mutex::new(file))), size, position: 0 })
    }

    /// `explain` words a failure to read, as opposed to one to write.
    pub fn fill(mut source: impl Read, explain: impl Fn(io::Error) -> Error) -> Result<Self> {
        let mut next_chunk = || {
            let mut chunk = Vec::new();
            source.by_ref().take(MEMORY_BYTES as u64).read_to_end(&mut chunk).map_err(&explain)?;
            Ok::<_, Error>(chunk)
        };
        let mut chunk = next_chunk()?;
        if chunk.len() < MEMORY_BYTES {
            return Ok(chunk.into());
        }
        let no_room = |error: io::Error| {
            Error::new(format!("cannot write a temporary file: {error}"))
                .hint("free some space, or point TMPDIR at another folder")
        };
        let mut file = tempfile::tempfile().map_err(no_room)?;
        while !chunk.is_empty() {
            file.write_all(&chunk).map_err(no_room)?;
            chunk = next_chunk()?;
        }
        Self::of_file(file).map_err(no_room)
    }

    pub fn size(&self) -> u64 {
        self.size
    }
}

impl From<Vec<u8>> for Spool {
    fn from(bytes: Vec<u8>) -> Self {
        Self { size: bytes.len() as u64, store: Arc::new(Store::Memory(bytes)), position: 0 }
    }
}

impl PartialEq for Spool {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.store, &other.store)
    }
}

impl Eq for Spool {}

impl Read for Spool {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = match &*self.store {
            Store::Memory(bytes) => {
                let start = usize::try_from(self.position).unwrap_or(usize::MAX);
                bytes.get(start..).unwrap_or_default().read(out)?
            }
            Store::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(self.position))?;
                file.read(out)?
            }
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Spool {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

//! The files of one ZIP, unpacked within a budget.

use std::{
    cell::Cell,
    io::{BufReader, Read},
};

use zip::{CompressionMethod, ZipArchive};

use crate::{
    error::{Error, Result},
    ingest::{kind, limits, spool::Spool},
    sorting::Sorting,
};

const UNPACK_IT: &str = "unpack it, and import the folder";

/// What one input may still unpack, shared by every archive inside it.
#[derive(Default)]
pub struct Budget {
    /// Set by the outermost archive.
    allowed: Cell<Option<u64>>,
    unpacked: Cell<u64>,
    files: Cell<usize>,
    pub(super) depth: Cell<usize>,
}

impl Budget {
    fn admit(&self, size: u64, files: usize) -> Result<()> {
        let earned = size.saturating_mul(limits::UNPACK_RATIO);
        let own = earned.saturating_add(limits::UNPACK_BYTES as u64);
        self.allowed.set(self.allowed.get().or(Some(own.min(limits::MOST_UNPACKED_BYTES))));
        self.files.set(self.files.get() + files);
        if self.files.get() > limits::ARCHIVE_FILES {
            return Err(
                Error::new(format!("more than {} files", limits::ARCHIVE_FILES)).hint(UNPACK_IT)
            );
        }
        Ok(())
    }

    fn check(&self, bytes: u64) -> Result<()> {
        let allowed = self.allowed.get().unwrap_or(0);
        if self.unpacked.get().saturating_add(bytes) > allowed {
            let (size, limit) = (bytes.div_ceil(1 << 20), allowed >> 20);
            let cause = format!("unpacks to {size} MiB, past the limit of {limit} MiB in all");
            return Err(Error::new(cause).hint("if you trust it, unpack or convert it first"));
        }
        Ok(())
    }

    pub fn spend(&self, bytes: u64) -> Result<()> {
        self.check(bytes)?;
        self.unpacked.set(self.unpacked.get() + bytes);
        Ok(())
    }
}

#[derive(Clone)]
pub struct Entry {
    /// With forward slashes. Only ever shown and compared: nothing is written under it.
    pub name: String,
    /// Unpacked, as the archive declares it.
    pub size: u64,
    index: usize,
}

pub struct Package<'a> {
    zip: ZipArchive<BufReader<Spool>>,
    budget: &'a Budget,
    /// Sorted by name, without folders and links.
    entries: Vec<Entry>,
}

impl<'a> Package<'a> {
    pub fn open(bytes: Spool, budget: &'a Budget) -> Result<Self> {
        let size = bytes.size();
        let zip = ZipArchive::new(BufReader::new(bytes))
            .map_err(|_| damaged("its list of contents is missing or broken"))?;
        budget.admit(size, zip.len())?;
        let entry = |index| {
            let file = zip.by_index_data(index).ok().filter(|file| file.is_file())?;
            // macOS writes UTF-8 without saying so.
            let name = match str::from_utf8(file.name_raw()) {
                Ok(name) => name.into(),
                Err(_) => file.name().unwrap_or_else(|_| String::from_utf8_lossy(file.name_raw())),
            };
            let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
            Some(Entry { name: parts.collect::<Vec<_>>().join("/"), size: file.size(), index })
        };
        let mut entries: Vec<_> = (0..zip.len()).filter_map(entry).collect();
        entries.order_by(|one, other| one.name.cmp(&other.name));
        Ok(Self { zip, budget, entries })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn find(&self, name: &str) -> Option<Entry> {
        let at = self.entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()?;
        self.entries.get(at).cloned()
    }

    pub fn unpack(&mut self, entry: &Entry) -> Result<Spool> {
        self.budget.check(entry.size)?;
        let listed = self.zip.by_index_data(entry.index).map_err(corrupt)?;
        let method = listed.compression();
        if listed.encrypted() {
            return Err(Error::new("encrypted with a password").hint(UNPACK_IT));
        } else if !matches!(method, CompressionMethod::Stored | CompressionMethod::Deflated) {
            return Err(Error::new("packed by another method than Deflate").hint(UNPACK_IT));
        }
        let file = self.zip.by_index(entry.index).map_err(corrupt)?;
        self.budget.spend(entry.size)?;
        // The declared size may be a lie.
        let spool = Spool::fill(file.take(entry.size + 1), corrupt)?;
        if spool.size() > entry.size {
            return Err(damaged("it unpacks to more than it declares"));
        }
        Ok(spool)
    }

    /// The whole of a file, if there is one of that name.
    pub fn bytes(&mut self, name: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let Some(entry) = self.find(name) else { return Ok(None) };
        if entry.size > limit as u64 {
            return Err(limits::too_large(&format!("unpacked, {name}"), limit).hint("split it"));
        }
        let mut bytes = Vec::with_capacity(entry.size as usize);
        self.unpack(&entry)?.read_to_end(&mut bytes).map_err(corrupt)?;
        Ok(Some(bytes))
    }
}

fn damaged(how: &str) -> Error {
    Error::new(format!("damaged: {how}")).hint(kind::SAVE_AGAIN)
}

fn corrupt<E>(_: E) -> Error {
    damaged("its packed data is corrupt")
}

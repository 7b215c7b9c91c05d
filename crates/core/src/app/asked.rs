//! The questions that were put on this host, so that one which was skipped is not put again.
//! It is no evidence: if its file is lost or cannot be written, a question is asked once more.

use std::{io::Write, path::PathBuf};

use super::App;
use crate::{domain::short_digest, files};

const FILE: &str = "asked";
const MOST_KEPT: usize = 5000;

pub(super) struct Asked {
    path: PathBuf,
    /// The oldest first.
    digests: Vec<String>,
}

impl App {
    pub(super) fn asked(&self) -> Asked {
        let path = self.config.data_dir.join(FILE);
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        Asked { path, digests: text.lines().map(str::to_owned).collect() }
    }
}

impl Asked {
    pub(super) fn has(&self, question: [&str; 2]) -> bool {
        self.digests.contains(&short_digest(&question))
    }

    pub(super) fn add(&mut self, question: [&str; 2]) {
        self.digests.push(short_digest(&question));
        self.digests.drain(..self.digests.len().saturating_sub(MOST_KEPT));
        let text = self.digests.join("\n");
        drop(files::private_file(&self.path).and_then(|mut file| {
            file.write_all(text.as_bytes())?;
            file.set_len(text.len() as u64)
        }));
    }
}

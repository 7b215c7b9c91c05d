//! Secrets that an earlier version stored, because it did not recognise them.

use std::collections::BTreeSet;

use super::App;
use crate::{
    cores,
    domain::{Entry, Key},
    error::Result,
    history,
    progress::Progress,
    store::Depth,
};

/// Entries are searched, and written, this many at a time or this many bytes.
const BATCH_ENTRIES: usize = 2000;
const BATCH_BYTES: usize = 8 << 20;

/// What [`App::remove_secrets`] did.
#[derive(Debug, Clone, Copy)]
pub struct Removal {
    pub records: usize,
    /// Whether the files are free of the old pages already.
    pub is_wiped: bool,
}

impl App {
    /// Visits the key of each entry that holds one. Old versions of a record count too.
    pub(super) async fn each_key_with_secrets(&self, mut visit: impl FnMut(&Key)) -> Result<()> {
        let (secrets, mut batch, mut bytes) = (self.secrets(), Vec::new(), 0);
        let mut search = |batch: Vec<Entry>| {
            let found =
                cores::map(&batch, || (), |entry, ()| history::scrubbed(entry, &secrets).is_some());
            let entries = batch.iter().zip(found).filter(|(_, has_one)| *has_one);
            entries.for_each(|(entry, _)| visit(&entry.incident));
        };
        let add = |entry: &Entry| {
            batch.push(entry.clone());
            bytes += entry.body.len();
            if batch.len() >= BATCH_ENTRIES || bytes >= BATCH_BYTES {
                search(std::mem::take(&mut batch));
                bytes = 0;
            }
        };
        self.store.each_entry(add).await?;
        search(batch);
        Ok(())
    }

    /// Replaces each entry that holds a secret with a scrubbed copy, here and for the team.
    pub async fn remove_secrets(&self, progress: &dyn Progress) -> Result<Removal> {
        self.store.catch_up(progress).await?;
        // A probe's value is known to be a secret only once it has been read.
        self.diagnose_probes().await;
        let (secrets, mut entries, mut records) = (self.secrets(), Vec::new(), 0);
        let mut keys = BTreeSet::new();
        self.each_key_with_secrets(|key| keys.extend([key.clone()])).await?;
        for key in keys {
            let mut group = Vec::new();
            self.store.each_entry_of([key.clone()], |entry| group.push(entry.clone())).await?;
            let redaction = history::redaction(&key, &group, &secrets)?;
            records += usize::from(!redaction.is_empty());
            entries.extend(redaction);
            if entries.len() >= BATCH_ENTRIES {
                self.store.append_locally(&std::mem::take(&mut entries)).await?;
            }
        }
        self.store.append_locally(&entries).await?;
        if records > 0 {
            // What is left unembedded is among the findings that follow.
            self.embed_backlog(progress).await?;
            self.store.contact(Depth::Full, progress).await;
        }
        Ok(Removal { records, is_wiped: self.store.finish_wipe().await? })
    }
}

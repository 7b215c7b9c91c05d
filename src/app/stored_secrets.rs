//! Secrets that an earlier version stored, because it did not recognise them.

use std::collections::BTreeSet;

use super::App;
use crate::{domain::Key, error::Result, history, progress::Progress, store::Depth};

/// What [`App::remove_secrets`] did.
#[derive(Debug, Clone, Copy)]
pub struct Removal {
    pub records: usize,
    /// Whether the files are free of the old pages already.
    pub is_wiped: bool,
}

impl App {
    /// The keys of the entries that hold one. Old versions of a record count too.
    pub(super) async fn keys_with_secrets(&self) -> Result<BTreeSet<Key>> {
        let (secrets, mut keys) = (self.secrets(), BTreeSet::new());
        let note = |entry: &_| keys.extend(history::scrubbed(entry, &secrets).map(|e| e.incident));
        self.store.each_entry(note).await?;
        Ok(keys)
    }

    /// Replaces each entry that holds a secret with a scrubbed copy, here and for the team.
    pub async fn remove_secrets(&self, progress: &dyn Progress) -> Result<Removal> {
        self.store.contact(Depth::Full, progress).await;
        // A probe's value is known to be a secret only once it has been read.
        self.diagnose_probes().await;
        let (secrets, mut entries, mut records) = (self.secrets(), Vec::new(), 0);
        for key in self.keys_with_secrets().await? {
            let mut group = Vec::new();
            self.store.each_entry_of([key.clone()], |entry| group.push(entry.clone())).await?;
            let redaction = history::redaction(&key, &group, &secrets)?;
            records += usize::from(!redaction.is_empty());
            entries.extend(redaction);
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

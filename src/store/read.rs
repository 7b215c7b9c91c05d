//! Reading incidents and vectors, fetching from the team what a mirror lacks.

use std::collections::{BTreeSet, HashMap};

use super::{Mark, Store, Text, team};
use crate::{
    domain::{Entry, Event, Key, Secrets, words},
    error::Result,
    history::{Log, merge_partners, scrubbed},
};

/// Shorter than this, the start of a key is more likely a typing mistake.
const SHORTEST_PREFIX: usize = 4;

impl Store {
    /// The log of these incidents, and of all that are merged with them.
    pub async fn log_of(&self, keys: impl IntoIterator<Item = Key>) -> Result<Log> {
        let mut log = Log::default();
        self.each_entry_of(keys, |entry| log.add(entry)).await?;
        Ok(log)
    }

    /// Like [`Self::log_of`], as today's rules would have stored it. An import compares with this,
    /// so that a secret which is now recognised is no edit, and is not copied into a new entry.
    pub async fn scrubbed_log_of(&self, keys: impl IntoIterator<Item = Key>) -> Result<Log> {
        let (mut log, none) = (Log::default(), Secrets::default());
        let add = |entry: &Entry| log.add(scrubbed(entry, &none).as_ref().unwrap_or(entry));
        self.each_entry_of(keys, add).await?;
        Ok(log)
    }

    /// The entries of these incidents, and of all that are merged with them.
    pub async fn each_entry_of(
        &self,
        keys: impl IntoIterator<Item = Key>,
        mut visit: impl FnMut(&Entry),
    ) -> Result<()> {
        let mut read = BTreeSet::new();
        let mut wanted: BTreeSet<Key> = keys.into_iter().collect();
        while !wanted.is_empty() {
            self.fetch(&wanted).await;
            let entries = self.local.entries_of(&wanted).await?;
            entries.iter().for_each(&mut visit);
            read.append(&mut wanted);
            wanted = &merge_partners(&entries) - &read;
        }
        Ok(())
    }

    /// Brings these incidents up to date in a mirror that is behind.
    async fn fetch(&self, keys: &BTreeSet<Key>) {
        let behind = self.link().behind;
        let (Some(team), Some(cursor)) = (self.reachable_team(), behind) else { return };
        let fetch = async {
            let mut session = team.session().await?;
            let keys: Vec<_> = keys.iter().cloned().collect();
            for keys in keys.chunks(1000) {
                let entries = session
                    .watch
                    .run(team::log::of_incidents(&mut session.db, keys, cursor))
                    .await?;
                self.absorb(&mut session, &entries).await?;
            }
            team.release(session);
            Ok(())
        };
        self.noted(fetch.await);
    }

    /// All that the file holds.
    pub async fn whole_log(&self) -> Result<Log> {
        let mut log = Log::default();
        self.each_entry(|entry| log.add(entry)).await?;
        Ok(log)
    }

    pub async fn each_entry(&self, mut visit: impl FnMut(&Entry)) -> Result<()> {
        let mut page = self.local.entries_after(0).await?;
        while let Some(&(last, _)) = page.last() {
            page.iter().for_each(|(_, entry)| visit(entry));
            page = self.local.entries_after(last).await?;
        }
        Ok(())
    }

    /// The incidents that have this id, or else whose key starts with it.
    pub async fn keys_named(&self, id: &str) -> Result<BTreeSet<Key>> {
        let prefix = Some(words::fold(id.trim()))
            .filter(|prefix| prefix.len() >= SHORTEST_PREFIX)
            .unwrap_or_default();
        let mut keys: BTreeSet<_> =
            self.marked(&[Mark::Name(id)]).await?.into_iter().map(|(_, key)| key).collect();
        if !prefix.is_empty() {
            keys.extend(self.local.keys_starting(&prefix).await?);
        }
        let is_behind = self.link().behind.is_some();
        if let Some(team) = self.reachable_team().filter(|_| is_behind) {
            let ask = async {
                let mut session = team.session().await?;
                let named = session
                    .watch
                    .run(team::search::named(&mut session.db, Mark::Name(id).hash(), &prefix))
                    .await?;
                team.release(session);
                Ok(named)
            };
            keys.extend(self.noted(ask.await).unwrap_or_default());
        }
        Ok(keys)
    }

    /// The incidents that may have an attempt with this id.
    pub async fn keys_with_attempt(&self, id: &str) -> Result<Vec<Key>> {
        self.local.keys_holding(&format!("\"id\":{}", serde_json::Value::from(id))).await
    }

    /// Each mark's hash, with an incident in the file that bears it, oldest first.
    pub async fn marked(&self, marks: &[Mark<'_>]) -> Result<Vec<(i64, Key)>> {
        self.local.marked(marks).await
    }

    /// The latest incidents in the file that may be open, on `service` or else on any.
    pub async fn maybe_open(&self, service: Option<&str>, limit: u32) -> Result<Vec<Key>> {
        let opened = [Mark::Open, service.map_or(Mark::Open, Mark::OpenedOn)];
        let mut keys = self.local.marked_with_both(opened, limit).await?;
        keys.extend(self.local.marked_with_both([Mark::Reopened; 2], limit).await?);
        Ok(keys)
    }

    /// Whether a newer version has written something that this one cannot read.
    pub async fn has_unreadable(&self) -> Result<bool> {
        Ok(!self.marked(&[Mark::Unreadable]).await?.is_empty())
    }

    /// The stored vectors of these texts, by text.
    pub async fn vectors(&self, space: &str, texts: &[&str]) -> Result<HashMap<String, Vec<u8>>> {
        let mut found = self.local.vectors(space, texts).await?;
        let missing: Vec<_> = texts
            .iter()
            .filter(|text| !found.contains_key(**text))
            .map(ToString::to_string)
            .collect();
        if !missing.is_empty() && self.fetch_vectors(&missing).await {
            found.extend(
                self.local
                    .vectors(space, &missing.iter().map(String::as_str).collect::<Vec<_>>())
                    .await?,
            );
        }
        Ok(found)
    }

    /// Whether the team was asked.
    pub(super) async fn fetch_vectors(&self, texts: &[String]) -> bool {
        let Some(team) = self.reachable_team() else { return false };
        let fetch = async {
            let mut session = team.session().await?;
            self.absorb_vectors(&mut session, texts).await?;
            team.release(session);
            Ok(())
        };
        self.noted(fetch.await).is_some()
    }

    /// A handle on each text that lacks vectors, failures first.
    pub async fn unembedded(&self, space: &str) -> Result<Vec<i64>> {
        self.local.unembedded(space).await
    }

    /// The texts behind some of [`Self::unembedded`].
    pub async fn texts(&self, handles: &[i64]) -> Result<Vec<Text>> {
        let text = |event| match event {
            Event::Incident { record, .. } => Some(Text::of(&record.description())),
            _ => None,
        };
        Ok(self
            .local
            .entries_at(handles)
            .await?
            .iter()
            .filter_map(|entry| text(entry.event()?))
            .collect())
    }
}

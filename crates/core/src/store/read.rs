//! Reading incidents and vectors, fetching from the team what a mirror lacks.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::{Mark, Store, Text, team};
use crate::{
    domain::{Entry, Incident, Key, Moment, Secrets, moment, time, words},
    error::Result,
    history::{Log, merge_partners, scrubbed},
};

/// Shorter than this, the start of a key is more likely a typing mistake.
const SHORTEST_PREFIX: usize = 4;

/// By the start. Those without one count as the oldest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    NewestFirst,
    OldestFirst,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    /// Of any of its records.
    pub service: Option<String>,
    pub open: bool,
    /// It began, or something happened in it, then or later.
    pub since: Option<Timestamp>,
}

/// It changes with every entry that is added under a key, or deleted: their count, and the last
/// one's position.
pub type Version = (i64, i64);

/// Where an incident stands in either [`Order`].
#[derive(Debug, Clone)]
pub struct Place {
    pub(super) age: Moment,
    pub key: Key,
}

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

    /// Of those of these keys that have entries.
    pub async fn versions(
        &self,
        keys: impl IntoIterator<Item = Key>,
    ) -> Result<HashMap<Key, Version>> {
        let keys = keys.into_iter().collect();
        self.fetch(&keys).await;
        self.local.versions(&keys).await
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

    pub async fn count_incidents(&self, filter: &Filter) -> Result<usize> {
        Ok(self.local.count_incidents(filter).await? as usize)
    }

    /// The `most` incidents in the file that follow `last`, or the first.
    pub async fn places(
        &self,
        filter: &Filter,
        order: Order,
        last: Option<&Place>,
        most: u32,
    ) -> Result<Vec<Place>> {
        self.local.places(filter, order, last, most).await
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
        let is_behind = self.is_behind();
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

    /// The open incidents in the file, on `service` or else on any, that were last active at
    /// `since` or later. The latest first; but last, those that a wrong clock has put far ahead.
    pub async fn open_incidents(
        &self,
        service: Option<&str>,
        since: Option<Timestamp>,
        most: u32,
    ) -> Result<Vec<Key>> {
        let horizon = moment(Timestamp::now().checked_add(time::MOST_AHEAD).ok());
        let mut keys = self.local.open_incidents(service, [moment(since), horizon], most).await?;
        if since.is_none() && keys.len() < most as usize {
            let room = most - keys.len() as u32;
            keys.extend(
                self.local.open_incidents(service, [horizon + 1, Moment::MAX], room).await?,
            );
        }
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
        let mut wanted: HashSet<_> = self.local.texts_at(handles).await?.into_iter().collect();
        let samples = self.local.samples(handles, &[]).await?;
        let log = self.log_of(samples.iter().flat_map(|sample| sample.first.keys())).await?;
        let incidents = log.into_incidents();
        let texts =
            incidents.iter().flat_map(Incident::records).map(|one| Text::of(&one.description()));
        Ok(texts.filter(|text| wanted.remove(&text.id)).collect())
    }
}

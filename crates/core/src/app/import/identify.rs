//! Which stored incident an imported one is, if any. In doubt it is a new one: a double costs a
//! line on a screen, and a wrong match loses an incident.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, RandomState},
};

use super::{
    prepare::{KnownBy, Prepared},
    reuse::Reuse,
};
use crate::{
    domain::{Basis, Entry, Event, Incident, Key, Reader, words},
    error::Result,
    history::Log,
    ingest::likeness::is_days_apart,
    lexicon,
    store::{Mark, Store, row_opening},
};

/// What this import has met so far, as hashes, so that its memory stays small.
#[derive(Default)]
pub(super) struct Seen {
    hasher: RandomState,
    /// Each incident that a record has claimed, with that record's content.
    claims: HashMap<u64, u64>,
    /// Places that held nothing before this import, and need not be looked up again.
    fresh_places: HashSet<i64>,
}

pub(super) enum Claim {
    First,
    Repeat,
    Conflict,
}

impl Seen {
    pub fn claim(&mut self, key: &Key, record: &Incident) -> Claim {
        let content = match &record.origin {
            Some(origin) => self.hasher.hash_one(&origin.content),
            None => self.hasher.hash_one(serde_json::to_string(record).unwrap_or_default()),
        };
        match self.claims.entry(self.hasher.hash_one(key)) {
            std::collections::hash_map::Entry::Occupied(first) if *first.get() == content => {
                Claim::Repeat
            }
            std::collections::hash_map::Entry::Occupied(_) => Claim::Conflict,
            std::collections::hash_map::Entry::Vacant(slot) => {
                slot.insert(content);
                Claim::First
            }
        }
    }

    pub fn is_claimed(&self, key: &Key) -> bool {
        self.claims.contains_key(&self.hasher.hash_one(key))
    }
}

/// The incidents that the records of one batch have been found to be.
#[derive(Default)]
pub(super) struct Taken<'a> {
    holders: HashMap<Key, &'a Prepared>,
    /// By the key that an id gives, the other keys under which its records are stored.
    set_apart: HashMap<&'a Key, Vec<Key>>,
}

impl<'a> Taken<'a> {
    fn add(&mut self, key: &Key, prepared: &'a Prepared) {
        if self.has(key) {
            return;
        }
        self.holders.insert(key.clone(), prepared);
        if let KnownBy::Id { key: own, .. } = &prepared.known_by {
            self.set_apart.entry(own).or_default().extend((own != key).then(|| key.clone()));
        }
    }

    pub fn has(&self, key: &Key) -> bool {
        self.holders.contains_key(key)
    }

    pub fn holder(&self, key: &Key) -> Option<&'a Prepared> {
        self.holders.get(key).copied()
    }

    pub fn set_apart_from(&self, key: &Key) -> &[Key] {
        self.set_apart.get(key).map_or(&[], Vec::as_slice)
    }
}

/// What the store knows that bears on one batch.
pub(super) struct Known {
    pub log: Log,
    marked: HashMap<i64, Vec<Key>>,
    has_named_document: bool,
}

impl Known {
    pub async fn load(store: &Store, batch: &[Prepared], seen: &mut Seen) -> Result<Self> {
        let formers = batch.iter().filter_map(|prepared| prepared.formerly.as_deref());
        let readings: Vec<_> = batch.iter().chain(formers).collect();
        let aliases = batch.iter().filter_map(|prepared| match &prepared.known_by {
            KnownBy::Id { alias, .. } => {
                Some([Mark::Content(&alias.content), Mark::Place(&alias.place)])
            }
            _ => None,
        });
        let mut marked: HashMap<i64, Vec<Key>> = HashMap::new();
        let origins = || readings.iter().filter_map(|prepared| prepared.record.origin.as_ref());
        let names = batch.iter().map(|prepared| &prepared.record.id).filter(|id| !id.is_empty());
        let openings: Vec<_> = readings.iter().filter_map(|one| prose_row(&one.record)).collect();
        let exact: Vec<_> = origins()
            .map(|origin| Mark::Content(&origin.content))
            .chain(batch.iter().flat_map(|one| &one.former_contents).map(|old| Mark::Content(old)))
            .chain(names.map(|id| Mark::Name(id)))
            .chain(openings.iter().map(|opening| Mark::Row(opening)))
            .chain(aliases.flatten())
            .collect();
        store
            .marked(&exact)
            .await?
            .into_iter()
            .for_each(|(mark, key)| marked.entry(mark).or_default().push(key));

        let changed = origins().filter(|origin| {
            !origin.place.is_empty() && !marked.contains_key(&Mark::Content(&origin.content).hash())
        });
        let places: Vec<_> = changed
            .map(|origin| Mark::Place(&origin.place))
            .filter(|place| !seen.fresh_places.contains(&place.hash()))
            .collect();
        for (mark, key) in
            store.marked(&places).await?.into_iter().filter(|(_, key)| !seen.is_claimed(key))
        {
            marked.entry(mark).or_default().push(key);
        }
        seen.fresh_places.extend(
            places.iter().map(|place| place.hash()).filter(|place| !marked.contains_key(place)),
        );

        let direct = readings.iter().flat_map(|prepared| {
            prepared
                .record
                .merged
                .iter()
                .map(|record| record.key.clone())
                .chain([first_key(prepared)])
        });
        Ok(Self {
            log: store
                .scrubbed_log_of(
                    marked.values().flatten().cloned().chain(direct).collect::<Vec<_>>(),
                )
                .await?,
            marked,
            has_named_document: batch
                .iter()
                .any(|prepared| is_document(&prepared.record) && !prepared.record.id.is_empty()),
        })
    }

    pub fn marked_with(&self, mark: Mark) -> impl Iterator<Item = &Key> {
        self.marked.get(&mark.hash()).into_iter().flatten()
    }

    /// The key of each record. Exact matches go first, so that no edit can claim their incident.
    pub fn keys(&self, batch: &[Prepared], seen: &Seen) -> Vec<(Key, Option<Reuse>)> {
        let exact: Vec<_> = batch.iter().map(|prepared| self.exact(prepared)).collect();
        let mut taken = Taken::default();
        for (prepared, key) in batch.iter().zip(&exact) {
            key.iter().for_each(|key| taken.add(key, prepared));
        }
        let mut keys = Vec::with_capacity(batch.len());
        for (prepared, exact) in batch.iter().zip(exact) {
            let is_free = |key: &Key| !taken.has(key) && !seen.is_claimed(key);
            let (key, reuse) = match (exact, &prepared.known_by) {
                (Some(key), _) => (key, None),
                (None, KnownBy::Id { key, alias, .. }) => {
                    self.by_id(prepared, (key, alias), &taken, seen)
                }
                (None, _) => {
                    let former =
                        prepared.formerly.as_ref().and_then(|old| self.as_formerly(old, is_free));
                    let key = former.or_else(|| self.edited(prepared, is_free));
                    (key.unwrap_or_else(|| first_key(prepared)), None)
                }
            };
            if !matches!(reuse, Some(Reuse::Refused(_))) {
                taken.add(&key, prepared);
            }
            keys.push((key, reuse));
        }
        keys
    }

    fn exact(&self, prepared: &Prepared) -> Option<Key> {
        let record = &prepared.record;
        match &prepared.known_by {
            KnownBy::Key(key) | KnownBy::Stored(key) => Some(key.clone()),
            // An id that faildna made up is the start of its key.
            KnownBy::Id { key, is_foreign, alias, .. } => self
                .marked_with(Mark::Name(&record.id))
                .find(|own| !is_foreign && own.short() == record.id)
                .cloned()
                .or_else(|| self.repeated(prepared, key, alias)),
            _ => self.marked_with(Mark::Content(&record.origin.as_ref()?.content)).next().cloned(),
        }
    }

    /// Where release 0.1 stored or forgot the row that it read as `former`.
    pub fn as_formerly(&self, former: &Prepared, is_free: impl Fn(&Key) -> bool) -> Option<Key> {
        let content = &former.record.origin.as_ref()?.content;
        // Once it has been read anew, it may differ from this row in what 0.1 passed over.
        let is_as_left = |key: &Key| {
            let origin = self.log.record(key).map(|(old, _)| old.origin);
            origin.is_none_or(|origin| origin.is_some_and(|origin| origin.content == *content))
        };
        let exact = self
            .exact(former)
            .filter(|key| self.log.is_forgotten(key) || is_free(key) && is_as_left(key));
        exact.or_else(|| self.edited(former, is_free))
    }

    fn edited(&self, prepared: &Prepared, is_free: impl Fn(&Key) -> bool) -> Option<Key> {
        let record = &prepared.record;
        let former = prepared.former_contents.iter().map(|content| Mark::Content(content));
        if let Some(key) = former.flat_map(|mark| self.marked_with(mark)).find(|key| is_free(key)) {
            return Some(key.clone());
        }
        // A draft has the id of the incident that it retells, and must not replace its document.
        let namesakes =
            self.marked_with(Mark::Name(&record.id)).filter(|_| prepared.retells.is_none());
        let nearby = self.marked_with(Mark::Place(&record.origin.as_ref()?.place)).chain(namesakes);
        let stored = |key: &Key| Some(self.log.record(key).filter(|_| is_free(key))?.0);
        let opening = prose_row(record).unwrap_or_default();
        let rows = self.marked_with(Mark::Row(&opening)).filter_map(stored);
        let rows = rows.filter(|old| is_same_row(record, old));
        let likely = nearby
            .filter_map(stored)
            .chain(rows)
            .filter_map(|old| Some((likeness(prepared, &old)?, old.key)));
        likely.max_by(|(one, _), (other, _)| one.total_cmp(other)).map(|(_, key)| key)
    }

    /// The record that a document is the story of, or the document that tells a record's story.
    pub fn namesake(&self, record: &Incident, key: &Key) -> Option<Incident> {
        let stored = self
            .marked_with(Mark::Name(&record.id))
            .filter(|other| *other != key)
            .filter_map(|other| Some(self.log.record(other)?.0));
        stored.into_iter().find(|other| {
            is_document(other) != is_document(record) && !is_days_apart(record, other)
        })
    }

    /// Lets a later record of this batch find a new one as its namesake.
    pub fn note(&mut self, record: &Incident, key: &Key, sealed: &[(Entry, Event)]) {
        if self.has_named_document {
            self.marked.entry(Mark::Name(&record.id).hash()).or_default().push(key.clone());
            for (entry, event) in sealed {
                self.log.add_parsed(entry, entry.complete(event.clone()));
            }
        }
    }
}

/// The key of an incident that is imported for the first time. Teammates arrive at the same.
fn first_key(prepared: &Prepared) -> Key {
    match &prepared.known_by {
        KnownBy::Key(key) | KnownBy::Stored(key) | KnownBy::Id { key, .. } => key.clone(),
        _ => Key::of(&[
            "content",
            prepared.record.origin.as_ref().map_or("", |origin| &origin.content),
        ]),
    }
}

fn prose_row(record: &Incident) -> Option<String> {
    row_opening(record).filter(|_| record.extraction.is_some())
}

/// Whether release 0.1 stored `old` from this very row. It kept every word but the headings'.
fn is_same_row(new: &Incident, old: &Incident) -> bool {
    let said = |record: &Incident| -> HashSet<String> {
        let story = record.details.lines().filter(|line| !line.starts_with("## "));
        let others = [&record.title, &record.symptoms, &record.cause].map(String::as_str);
        story.chain(others).flat_map(words::split).collect()
    };
    (new.service.is_empty() || old.service == new.service) && said(new) == said(old)
}

pub(super) fn is_document(record: &Incident) -> bool {
    record.origin.as_ref().is_some_and(|origin| origin.reader != Reader::Fields)
}

pub(super) fn shared_words(one: &Incident, other: &Incident) -> f32 {
    let text = |record: &Incident| {
        [&record.title, &record.symptoms, &record.cause, &record.details]
            .map(String::as_str)
            .join(" ")
    };
    lexicon::overlap(&text(one), &text(other))
}

/// How much `old` looks like an earlier version of the record; `None` if not enough.
fn likeness(prepared: &Prepared, old: &Incident) -> Option<f32> {
    let new = &prepared.record;
    if old.origin.is_none() || is_document(new) != is_document(old) {
        return None;
    }
    let shared = shared_words(new, old);
    let has_same_title = !new.title.is_empty() && new.title == old.title;
    let is_edit = if is_document(new) {
        let folder = |source: &str| source.rsplit('/').nth(1).map(str::to_owned);
        match (folder(&prepared.source) == folder(&old.source), new.started_at == old.started_at) {
            _ if new.id != old.id && !new.id.is_empty() && old.id != old.key.short() => false,
            _ if new.id == old.id => shared >= 0.3 || !is_days_apart(new, old),
            (true, true) => has_same_title || shared >= 0.4,
            (true, false) => shared >= 0.8 || (has_same_title && !is_days_apart(new, old)),
            (false, true) => has_same_title && shared >= 0.6,
            (false, false) => false,
        }
    } else {
        // What was read from prose changes with the reader.
        let mut listed = old.attempts.iter().filter(|old| old.basis != Basis::Prose);
        let keeps_attempts =
            listed.all(|old| new.attempts.iter().any(|new| new.action == old.action));
        keeps_attempts
            && (old.environment.is_empty() || old.environment == new.environment)
            && (has_same_title || shared >= 0.6)
    };
    is_edit.then_some(shared + f32::from(u8::from(new.started_at == old.started_at)))
}

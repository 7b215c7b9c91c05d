//! Entries to incidents. The order of the entries does not matter.

use std::collections::{BTreeMap, BTreeSet};

use super::attempts::{Sourced, combine};
use crate::domain::{Attempt, Correction, Entry, Event, Incident, Key, Retraction, Status};

/// All that the log holds under one key.
#[derive(Debug, Clone, Default)]
struct Stream {
    /// By entry id.
    records: BTreeMap<String, Incident>,
    superseded: BTreeSet<String>,
    attempts: Vec<Attempt>,
    corrections: Vec<(String, Correction)>,
    retractions: Vec<(String, Retraction)>,
    not_same: BTreeSet<Key>,
    merges: BTreeSet<(Key, Key)>,
    alerted: Option<(bool, Key)>,
    closed: bool,
    forgotten: bool,
}

impl Stream {
    /// The records that nothing supersedes: several after concurrent edits.
    fn heads(&self) -> impl Iterator<Item = (&String, &Incident)> {
        self.records.iter().filter(|(id, _)| !self.superseded.contains(*id))
    }

    /// The words of one head, and the attempts of all, so that no edit hides another's failure.
    fn record(&self) -> Option<Incident> {
        let mut heads = self.heads().map(|(_, record)| record).filter(|_| !self.forgotten);
        let mut record = heads.next()?.clone();
        for other in heads {
            record.attempts.extend(detached(other));
        }
        Some(record)
    }
}

/// A record's attempts, saying outright what their place in it implied.
fn detached(record: &Incident) -> Vec<Attempt> {
    let detach = |attempt: &Attempt| {
        let earlier = record.attempts.iter().take_while(|other| other.id != attempt.id);
        let mut attempt = attempt.clone();
        attempt.after.get_or_insert_with(|| earlier.map(|other| other.id.clone()).collect());
        attempt.environment.get_or_insert_with(|| record.environment.clone());
        attempt
    };
    record.attempts.iter().map(detach).collect()
}

/// Some entries, sorted by incident.
#[derive(Debug, Clone, Default)]
pub struct Log {
    streams: BTreeMap<Key, Stream>,
}

impl Log {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut log = Self::default();
        entries.into_iter().for_each(|entry| log.add(entry));
        log
    }

    pub fn add(&mut self, entry: &Entry) {
        entry.event().into_iter().for_each(|event| self.add_parsed(entry, event));
    }

    pub fn add_parsed(&mut self, entry: &Entry, event: Event) {
        let stream = self.streams.entry(entry.incident.clone()).or_default();
        match event {
            Event::Incident { record, supersedes } => {
                stream.records.insert(entry.id.clone(), *record);
                stream.superseded.extend(supersedes);
            }
            Event::Attempt(attempt) => stream.attempts.push(*attempt),
            Event::Correction { attempt, correction } => {
                stream.corrections.push((attempt, correction))
            }
            Event::Retraction { attempt, retraction } => {
                stream.retractions.push((attempt, retraction))
            }
            Event::Close(_) => stream.closed = true,
            Event::NotSame { other, .. } => drop(stream.not_same.insert(other)),
            Event::Merge { from, into } => drop(stream.merges.insert((from, into))),
            Event::Alerted { incident, posted } => {
                stream.alerted = stream.alerted.take().max(Some((posted, incident)));
            }
            Event::Forget { .. } => stream.forgotten = true,
        }
    }

    pub fn is_forgotten(&self, key: &Key) -> bool {
        self.streams.get(key).is_some_and(|stream| stream.forgotten)
    }

    /// Whether the firing of an alert with this key was posted, and the incident that it is in.
    pub fn alerted(&self, key: &Key) -> Option<&(bool, Key)> {
        self.streams.get(key)?.alerted.as_ref()
    }

    /// The record last imported or opened under `key`, and the entries that a new one supersedes.
    pub fn record(&self, key: &Key) -> Option<(Incident, BTreeSet<String>)> {
        let stream = self.streams.get(key)?;
        Some((stream.record()?, stream.heads().map(|(id, _)| id.clone()).collect()))
    }

    /// The content digests of every version ever imported under `key`.
    pub fn contents(&self, key: &Key) -> BTreeSet<String> {
        let records = self.streams.get(key).into_iter().flat_map(|stream| stream.records.values());
        records.filter_map(|record| Some(record.origin.as_ref()?.content.clone())).collect()
    }

    /// Every incident, each merged group once, in the order of their keys.
    pub fn into_incidents(mut self) -> Vec<Incident> {
        let mut incidents = Vec::with_capacity(self.streams.len());
        while let Some(key) = self.streams.keys().next().cloned() {
            let incident = self.incident(&key);
            self.streams.remove(&key);
            for record in incident.iter().flat_map(Incident::records) {
                self.streams.remove(&record.key);
            }
            incidents.extend(incident);
        }
        incidents
    }

    /// The incident that `key` is, or was merged into.
    pub fn incident(&self, key: &Key) -> Option<Incident> {
        let members = self.group(key);
        let mut records = members.iter().filter_map(|stream| stream.record());
        let mut incident = records.next()?;
        let mut sourced: Vec<_> = incident
            .attempts
            .drain(..)
            .map(|attempt| Sourced { attempt, record: Some(0) })
            .collect();
        for (position, mut other) in records.enumerate() {
            let record = Some(position + 1);
            sourced.extend(detached(&other).into_iter().map(|attempt| Sourced { attempt, record }));
            other.attempts.clear();
            incident.merged.push(other);
        }
        let mut live: Vec<_> = members.iter().flat_map(|stream| &stream.attempts).collect();
        live.sort_by_key(|attempt| {
            (attempt.at, attempt.after.as_ref().map(BTreeSet::len), &attempt.id)
        });
        sourced.extend(
            live.into_iter().map(|attempt| Sourced { attempt: attempt.clone(), record: None }),
        );
        incident.attempts = combine(
            sourced,
            members.iter().flat_map(|stream| &stream.corrections),
            members.iter().flat_map(|stream| &stream.retractions),
        );
        incident.not_same.extend(members.iter().flat_map(|stream| stream.not_same.iter().cloned()));
        if members.first().is_some_and(|root| root.closed) {
            incident.status = Status::Closed;
        }
        Some(incident)
    }

    /// The streams joined to `key` by merges; the one that the others went into comes first.
    fn group(&self, key: &Key) -> Vec<&Stream> {
        let living = |key: &Key| {
            self.streams.get(key).filter(|stream| !stream.forgotten && !stream.records.is_empty())
        };
        let mut members = BTreeMap::new();
        let mut absorbed = BTreeSet::new();
        let mut waiting = vec![key];
        while let Some(key) = waiting.pop() {
            if let Some(stream) = living(key)
                && members.insert(key, stream).is_none()
            {
                for (from, into) in &stream.merges {
                    waiting.extend([from, into]);
                    absorbed.extend(living(into).map(|_| from));
                }
            }
        }
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_by_key(|(key, _)| absorbed.contains(key));
        members.into_iter().map(|(_, stream)| stream).collect()
    }
}

/// The incidents that have to be read together with these entries.
pub fn merge_partners(entries: &[Entry]) -> BTreeSet<Key> {
    let merges = entries.iter().filter(|entry| entry.kind == "merge").filter_map(Entry::event);
    let partners = |event| match event {
        Event::Merge { from, into } => vec![from, into],
        _ => Vec::new(),
    };
    merges.flat_map(partners).collect()
}

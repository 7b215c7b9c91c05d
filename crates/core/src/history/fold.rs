//! Entries to incidents. The order of the entries does not matter.

use std::collections::{BTreeMap, BTreeSet};

use super::{gather::attempts_of, order, stream::Stream};
use crate::{
    domain::{Attempt, CauseBy, Entry, Event, Incident, Key, SameAs, Status, overlaid},
    sorting::Sorting,
};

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
            Event::Reading(reading) => {
                stream.last_reading = stream.last_reading.take().max(Some(reading))
            }
            Event::SignNote { attempt, note } => stream.sign_notes.push((attempt, note)),
            Event::Cause { cause, number, stamp } => {
                stream.cause =
                    stream.cause.take().max(Some((number, stamp.at, cause, stamp.author)));
            }
            Event::Steps { attempt, steps, .. } => stream.steps.push((attempt, steps)),
            Event::Note(note) => stream.notes.push(note),
            Event::Status(change) => {
                stream.status_change = stream.status_change.take().max(Some(change))
            }
            Event::SameAs(said) => stream.same_as.push(said),
            Event::HasSigns {} | Event::Redaction { .. } => {}
        }
    }

    pub fn is_forgotten(&self, key: &Key) -> bool {
        self.streams.get(key).is_some_and(|stream| stream.forgotten)
    }

    pub fn is_superseded(&self, key: &Key, entry_id: &str) -> bool {
        self.streams.get(key).is_some_and(|stream| stream.superseded.contains(entry_id))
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

    /// The versions under `key` that nothing supersedes.
    pub(super) fn heads(&self, key: &Key) -> impl Iterator<Item = &Incident> {
        self.streams.get(key).into_iter().flat_map(Stream::heads).map(|(_, record)| record)
    }

    /// Shortens the `after` of an attempt that is about to be added to `incident`.
    pub fn shorten_after(&self, attempt: &mut Attempt, incident: &Incident) {
        // Only what was recorded live under this key can neither be edited nor forgotten apart.
        if let Some(stream) = self.streams.get(&incident.key) {
            order::shorten_new(attempt, &stream.attempts, &incident.attempts);
        }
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
        let (streams, records): (Vec<&Stream>, Vec<_>) =
            members.iter().filter_map(|stream| Some((*stream, stream.record()?))).unzip();
        let attempts = attempts_of(&streams, &records);
        let failures: Vec<_> =
            attempts.iter().filter(|attempt| attempt.is_confirmed_failure()).collect();
        let edited = streams.iter().zip(&records).filter(|(stream, _)| stream.records.len() > 1);
        let former: Vec<_> =
            edited.flat_map(|(stream, record)| stream.former_records(record, &failures)).collect();
        let mut records = records.into_iter();
        let mut incident = Incident { attempts, ..records.next()? };
        for mut other in records.chain(former) {
            if incident.records().all(|known| known.key != other.key) {
                incident.notes.append(&mut other.notes);
                incident.same_as.append(&mut other.same_as);
                incident.merged.push(Incident { attempts: Vec::new(), ..other });
            }
        }
        // The same order after an export, which stores the ones that are only worked out here.
        incident.merged.order_by_key(|record| record.superseded.then(|| record.key.clone()));
        incident.not_same.extend(members.iter().flat_map(|stream| stream.not_same.iter().cloned()));
        add_later_words(&mut incident, &members);
        if let Some(root) = members.first() {
            incident.status_change = incident.status_change.take().max(root.status_change.clone());
            let closed = root.closed.then_some(Status::Closed);
            let changed = incident.status_change.as_ref().map(|change| change.status);
            incident.status = changed.or(closed).unwrap_or(incident.status);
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
        let is_former = |stream: &Stream| stream.records.values().any(|record| record.superseded);
        members.order_by_key(|(key, stream)| (is_former(stream), absorbed.contains(key)));
        members.into_iter().map(|(_, stream)| stream).collect()
    }
}

/// Applies the readings, the notes, the `same_as` and the cause that came after the record.
fn add_later_words(incident: &mut Incident, streams: &[&Stream]) {
    let readings = streams.iter().filter_map(|stream| stream.last_reading.clone());
    incident.last_reading = readings.chain(incident.last_reading.take()).max();
    incident.notes.extend(streams.iter().flat_map(|stream| stream.notes.iter().cloned()));
    incident.notes.sort();
    incident.notes.dedup();
    let said = streams.iter().flat_map(|stream| stream.same_as.iter().cloned());
    incident.same_as = SameAs::latest(said.chain(std::mem::take(&mut incident.same_as)));
    let stated = streams.iter().filter_map(|stream| stream.cause.clone()).max();
    if let Some((number, at, cause, author)) = stated
        && incident.cause_by.as_ref().is_none_or(|by| by.number < number)
    {
        let replaces = incident.description().cause.to_owned();
        (incident.cause, incident.cause_by) =
            (cause, Some(CauseBy { number, author, at, replaces }));
    }
    for attempt in &mut incident.attempts {
        attempt.sign_notes.retain(|note| !note.reason.trim().is_empty());
        attempt.sign_notes.sort();
        attempt.sign_notes.dedup();
        for note in &attempt.sign_notes {
            attempt.signs =
                Some(overlaid(attempt.signs.as_ref().unwrap_or(&incident.signs), &note.signs));
        }
        if incident.signs.is_empty() {
            for told in attempt
                .retellings
                .iter_mut()
                .map(|again| &mut again.signs)
                .chain([&mut attempt.signs])
            {
                told.take_if(|signs| signs.is_empty());
            }
        }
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

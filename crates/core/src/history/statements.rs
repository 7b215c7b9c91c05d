//! People's statements about a whole incident, kept through every import of it.

use super::{Log, stream::former};
use crate::domain::{CauseBy, Event, Incident, Key, SameAs, Stamp, SymptomsBy};

/// Carries over the symptoms, the cause and the `same_as` that `previous` has from a person.
pub(super) fn keep_statements(record: &mut Incident, previous: &Incident) {
    if previous.symptoms_by.is_some() && record.symptoms_by <= previous.symptoms_by {
        record.symptoms.clone_from(&previous.symptoms);
        record.symptoms_by.clone_from(&previous.symptoms_by);
    }
    if let Some(by) = previous.cause_by.as_ref().filter(|_| record.cause_by.is_none()) {
        let replaces = std::mem::replace(&mut record.cause, previous.cause.clone());
        record.cause_by = Some(CauseBy { replaces, ..by.clone() });
    }
    record.same_as.retain(|said| !said.retracted || !said.reason.trim().is_empty());
    record.same_as = SameAs::latest(record.same_as.iter().chain(&previous.same_as).cloned());
}

/// The entries that give the incident under `key` a person's symptoms, each with its own key.
///
/// They supersede its record, because only a record is indexed. If it holds a failure, the old
/// wording is merged in, story and all, so that whatever matched it still meets that failure.
pub fn restate_symptoms(log: &Log, key: &Key, symptoms: &str, stamp: Stamp) -> Vec<(Key, Event)> {
    let Some((old, supersedes)) = log.record(key) else { return Vec::new() };
    let mut events = Vec::new();
    let current = log.incident(key).unwrap_or_default();
    if current.active_attempts().any(|attempt| attempt.outcome.is_failure()) {
        let (cause, details) = (old.description().cause.to_owned(), old.details.clone());
        let record = Box::new(Incident { cause, details, ..former(&old) });
        let from = record.key.clone();
        let merge = Event::Merge { from: from.clone(), into: key.clone() };
        let earlier = log.record(&from).map(|(_, heads)| heads).unwrap_or_default();
        events.push((from.clone(), Event::Incident { record, supersedes: earlier }));
        events.extend([(from, merge.clone()), (key.clone(), merge)]);
    }
    let number = old.symptoms_by.as_ref().map_or(0, |by| by.number).saturating_add(1);
    let symptoms_by = Some(SymptomsBy { number, at: stamp.at, author: stamp.author });
    let record = Box::new(Incident { symptoms: symptoms.to_owned(), symptoms_by, ..old });
    events.push((key.clone(), Event::Incident { record, supersedes }));
    events
}

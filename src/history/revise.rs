//! What importing a record changes, given what is already known under its key.

use super::Log;
use crate::{
    domain::{Attempt, Basis, Event, Incident, Key, short_digest},
    lexicon,
};

#[derive(Debug, PartialEq)]
pub enum Revision {
    Unchanged,
    New(Event),
    Updated {
        event: Event,
        /// Failures that the edit drops. They stay, because only `retract` lifts one.
        kept_failures: Vec<Attempt>,
    },
}

/// `record` must be scrubbed already, or it would never equal what is stored.
pub fn revise(log: &Log, key: &Key, mut record: Incident) -> Revision {
    record.key = key.clone();
    let Some((previous, supersedes)) = log.record(key) else {
        if record.id.is_empty() {
            record.id = key.short();
        }
        give_ids(&mut record, &[]);
        return Revision::New(Event::Incident {
            record: Box::new(record),
            supersedes: Default::default(),
        });
    };
    inherit_labels(&mut record, &previous);
    give_ids(&mut record, &previous.attempts);
    let current = log.incident(key).unwrap_or_default();
    let is_export_of_current =
        tells_the_same(&record, &Incident { merged: Vec::new(), ..current.clone() });
    let kept_failures = keep_peoples_work(&mut record, &previous, &current);
    if is_export_of_current || tells_the_same(&record, &previous) {
        return Revision::Unchanged;
    }
    Revision::Updated {
        event: Event::Incident { record: Box::new(record), supersedes },
        kept_failures,
    }
}

/// A label given to an earlier import need not be given again.
fn inherit_labels(record: &mut Incident, previous: &Incident) {
    for (field, earlier) in
        [(&mut record.id, &previous.id), (&mut record.service, &previous.service)]
    {
        if field.is_empty() {
            field.clone_from(earlier);
        }
    }
    if record.environment.is_empty() {
        record.environment.clone_from(&previous.environment);
    }
}

/// A record without a source of its own may be read from any file.
fn tells_the_same(record: &Incident, stored: &Incident) -> bool {
    let source = if record.source.is_empty() { &stored.source } else { &record.source };
    Incident { source: source.clone(), ..record.clone() } == *stored
}

/// Attempts keep their ids through edits, so that corrections and retractions stay attached.
fn give_ids(record: &mut Incident, previous: &[Attempt]) {
    let passes: [fn(&Attempt, &Attempt) -> bool; 3] = [
        |new, old| {
            (&new.action, &new.quote, new.outcome, new.at)
                == (&old.action, &old.quote, old.outcome, old.at)
        },
        |new, old| (&new.action, new.outcome) == (&old.action, old.outcome),
        |new, old| {
            [new.basis, old.basis] == [Basis::Prose; 2]
                && new.kind == old.kind
                && lexicon::overlap(&new.quote, &old.quote)
                    .max(lexicon::overlap(&new.action, &old.action))
                    >= 0.5
        },
    ];
    let mut taken = std::collections::BTreeSet::new();
    for attempt in &mut record.attempts {
        if !taken.insert(attempt.id.clone()) {
            attempt.id.clear();
        }
    }
    for is_same in passes {
        for attempt in record.attempts.iter_mut().filter(|attempt| attempt.id.is_empty()) {
            if let Some(old) =
                previous.iter().find(|old| !taken.contains(&old.id) && is_same(attempt, old))
            {
                attempt.id.clone_from(&old.id);
                taken.insert(old.id.clone());
            }
        }
    }
    taken.extend(previous.iter().map(|old| old.id.clone()));
    for attempt in record.attempts.iter_mut().filter(|attempt| attempt.id.is_empty()) {
        let mut id = short_digest(&[
            record.key.as_str(),
            &attempt.action,
            &attempt.quote,
            attempt.outcome.as_str(),
        ]);
        while !taken.insert(id.clone()) {
            id = short_digest(&[&id, record.key.as_str()]);
        }
        attempt.id = id;
    }
}

/// Carries over what a person vouched for or took back. Returns the failures among it.
fn keep_peoples_work(
    record: &mut Incident,
    previous: &Incident,
    current: &Incident,
) -> Vec<Attempt> {
    let mut kept_failures = Vec::new();
    for old in &previous.attempts {
        let now = current.attempt(&old.id).unwrap_or(old);
        let binds = now.outcome.is_failure() && now.confirmed && now.retracted.is_none();
        let is_touched = !now.corrections.is_empty() || now.retracted.is_some();
        match record.attempts.iter_mut().find(|new| new.id == old.id) {
            Some(new) => {
                new.retracted = new.retracted.take().or_else(|| old.retracted.clone());
                let unseen =
                    old.corrections.iter().filter(|known| !new.corrections.contains(known));
                new.corrections.extend(unseen.cloned().collect::<Vec<_>>());
                let is_softened = !new.outcome.is_failure()
                    && new.retracted.is_none()
                    && new.corrections.is_empty();
                if binds && is_softened && !is_touched {
                    *new = old.clone();
                    kept_failures.push(now.clone());
                }
            }
            None if binds || is_touched => {
                record.attempts.push(old.clone());
                kept_failures.extend(binds.then(|| now.clone()));
            }
            None => {}
        }
    }
    kept_failures
}

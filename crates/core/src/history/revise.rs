//! What importing a record changes, given what is already known under its key.

use super::{
    Log, order,
    readings::{self, Sentences, fails_alike, is_judged},
    statements::keep_statements,
    stream::{distinct_id, former, is_renamed, is_reworded},
};
use crate::domain::{
    Attempt, Basis, Event, Incident, Key, Kind, Signs, overlaid, short_digest, words,
};

/// From 0 to 1, how alike two sentences are.
pub type Likeness = fn(&str, &str) -> f32;

#[derive(Debug, PartialEq)]
pub enum Revision {
    Unchanged,
    New(Event),
    Updated {
        event: Event,
        /// The failures that it would lift, which takes a person with a reason.
        kept: Vec<(Kept, Attempt)>,
        /// The wording or service that it replaces, to be stored and merged: failures bind there too.
        former: Vec<Incident>,
    },
}

/// How a failure stays as it was, against an edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kept {
    /// The edit drops it.
    Whole,
    /// The edit gives it other signs.
    Signs,
    /// The edit makes it a step of the fix.
    Alone,
}

/// `record` must be scrubbed already, or it would never equal what is stored.
pub fn revise(log: &Log, key: &Key, mut record: Incident, likeness: Likeness) -> Revision {
    record.key = key.clone();
    let Some((previous, supersedes)) = log.record(key) else {
        if record.id.is_empty() {
            record.id = key.short();
        }
        give_ids(&mut record, &[], likeness);
        return Revision::New(Event::Incident {
            record: Box::new(record),
            supersedes: Default::default(),
        });
    };
    inherit_labels(&mut record, &previous);
    keep_statements(&mut record, &previous);
    give_ids(&mut record, &previous.attempts, likeness);
    let current = log.incident(key).unwrap_or_default();
    // Release 0.1 exports every `after` in full.
    let as_folded =
        Incident { attempts: order::shortened(record.attempts.clone()), ..record.clone() };
    let is_export_of_current =
        tells_the_same(&as_folded, &Incident { merged: Vec::new(), ..current.clone() });
    let stored: Vec<_> =
        previous.attempts.iter().map(|old| (old, standing(old, &current))).collect();
    readings::keep_listed(&mut record, &previous);
    readings::keep_judged(&mut record, &stored);
    readings::keep_stated(&mut record, &previous);
    let kept = [
        (Kept::Whole, keep_peoples_work(&mut record, &previous, &current)),
        (Kept::Signs, keep_signs(&mut record, &current)),
        (Kept::Alone, keep_alone(&mut record, &current)),
    ];
    let kept = kept.into_iter().flat_map(|(how, all)| all.into_iter().map(move |one| (how, one)));
    if is_export_of_current || tells_the_same(&record, &previous) {
        return Revision::Unchanged;
    }
    let has_failure = current.attempts.iter().any(Attempt::is_confirmed_failure);
    let replaced = log
        .heads(key)
        .filter(|old| has_failure && (is_renamed(old, &record) || is_reworded(old, &record)));
    Revision::Updated {
        former: replaced.map(former).collect(),
        event: Event::Incident { record: Box::new(record), supersedes },
        kept: kept.collect(),
    }
}

/// Calling a failure a step of the fix would soften it, which no edit may do.
fn keep_alone(record: &mut Incident, current: &Incident) -> Vec<Attempt> {
    let fixes_with = |incident: &Incident, failure: &Attempt| -> Vec<String> {
        let failure = incident.attempt(&failure.id).unwrap_or(failure);
        let takes_it_in = |fix: &&Attempt| fix.confirmed && incident.was_step_of(failure, fix);
        incident.active_attempts().filter(takes_it_in).map(|fix| fix.id.clone()).collect()
    };
    let mut kept = Vec::new();
    for failure in current.attempts.iter().filter(|one| one.is_confirmed_failure()) {
        let fixes = fixes_with(record, failure);
        if fixes.is_empty() || !fixes_with(current, failure).is_empty() {
            continue;
        }
        let fixes = record.attempts.iter_mut().filter(|fix| fixes.contains(&fix.id));
        for step in fixes.flat_map(|fix| &mut fix.steps) {
            step.added_later |= step.explains(failure);
        }
        kept.push(failure.clone());
    }
    kept
}

/// Other signs could set a failure aside, which no edit may do.
fn keep_signs(record: &mut Incident, current: &Incident) -> Vec<Attempt> {
    let mut kept = Vec::new();
    for new in &mut record.attempts {
        let Some(old) = current.attempt(&new.id).filter(|old| old.is_confirmed_failure()) else {
            continue;
        };
        let noted = |signs: &Signs| {
            new.sign_notes
                .iter()
                .chain(&old.sign_notes)
                .fold(signs.clone(), |signs, note| overlaid(&signs, &note.signs))
        };
        let (edited, stored) = (new.signs.as_ref().unwrap_or(&record.signs), current.signs_of(old));
        let has_reasons = new.sign_notes.iter().all(|note| !note.reason.trim().is_empty());
        if !has_reasons || noted(edited) != noted(stored) {
            new.signs = Some(stored.clone());
            kept.push(old.clone());
        }
    }
    kept
}

/// A label given to an earlier import need not be given again.
fn inherit_labels(record: &mut Incident, previous: &Incident) {
    if record.id.is_empty() {
        record.id.clone_from(&previous.id);
    }
    // Release 0.1 took a tracker's reference for a service, and rich text for an environment.
    if record.service.is_empty() && !words::is_opaque_id(&previous.service) {
        record.service.clone_from(&previous.service);
    }
    let is_rich_text = previous.environment.get("type").is_some_and(|kind| kind == "doc");
    if record.environment.is_empty() && !is_rich_text {
        record.environment.clone_from(&previous.environment);
    }
}

/// A record without a source of its own may be read from any file.
fn tells_the_same(record: &Incident, stored: &Incident) -> bool {
    let source = if record.source.is_empty() { &stored.source } else { &record.source };
    Incident { source: source.clone(), ..record.clone() } == *stored
}

/// Attempts keep their ids through edits, so that corrections and retractions stay attached.
fn give_ids(record: &mut Incident, previous: &[Attempt], likeness: Likeness) {
    type IsSame<'a> = &'a dyn Fn(&Attempt, &Attempt) -> bool;
    let sentences = Sentences::of(record.attempts.iter().chain(previous));
    let is_same_sentence = |new: &Attempt, old: &Attempt| sentences.are_same(new, old);
    let passes: [IsSame; 7] = [
        &|new, old| {
            (&new.action, &new.quote, new.outcome, new.at, &new.params)
                == (&old.action, &old.quote, old.outcome, old.at, &old.params)
        },
        // One sentence may tell of two attempts, so the likeliest pairs go first.
        &|new, old| new.kind == old.kind && fails_alike(new, old) && is_same_sentence(new, old),
        &|new, old| new.kind == old.kind && new.kind != Kind::Other && is_same_sentence(new, old),
        &|new, old| fails_alike(new, old) && is_same_sentence(new, old),
        &is_same_sentence,
        &|new, old| {
            (&new.action, new.outcome) == (&old.action, old.outcome)
                && (new.params == old.params || !old.outcome.is_failure())
        },
        &|new, old| {
            [new.basis, old.basis] == [Basis::Prose; 2]
                && new.kind == old.kind
                && likeness(&new.quote, &old.quote).max(likeness(&new.action, &old.action)) >= 0.5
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
    let now = |old| standing(old, current);
    for old in previous.attempts.iter().filter(|old| now(old).is_confirmed_failure()) {
        let new = record.attempts.iter_mut().find(|new| new.id == old.id);
        if let Some(new) = new.filter(|new| is_another(new, old, now(old))) {
            new.id = distinct_id(new);
        }
    }
    let mut kept_failures = Vec::new();
    for (at, old) in previous.attempts.iter().enumerate() {
        let (now, binds) = (now(old), now(old).is_confirmed_failure());
        let is_touched = is_judged(now) || !now.sign_notes.is_empty() || now.steps != old.steps;
        let is_still_told = is_touched && readings::is_still_told(old, record);
        match record.attempts.iter_mut().find(|new| new.id == old.id) {
            Some(new) if binds && is_softened(new, old) => {
                *new = old.clone();
                kept_failures.push(now.clone());
            }
            Some(new) => {
                let has_reason =
                    new.retracted.as_ref().is_some_and(|one| !one.reason.trim().is_empty());
                new.retracted = new
                    .retracted
                    .take()
                    .filter(|_| has_reason || !binds)
                    .or_else(|| old.retracted.clone());
                let unseen =
                    old.corrections.iter().filter(|known| !new.corrections.contains(known));
                new.corrections.extend(unseen.cloned().collect::<Vec<_>>());
                let unseen = old.sign_notes.iter().filter(|known| !new.sign_notes.contains(known));
                new.sign_notes.extend(unseen.cloned().collect::<Vec<_>>());
                if binds && old.kind != Kind::Other && new.corrections.is_empty() {
                    new.kind = old.kind;
                }
            }
            // Only the reader has dropped it, so it keeps its place in the story.
            None if is_still_told => {
                let place = |next: &Attempt| record.attempts.iter().position(|a| a.id == next.id);
                let place = previous.attempts.iter().skip(at).find_map(place);
                record.attempts.insert(place.unwrap_or(record.attempts.len()), old.clone());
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

/// A stored attempt with all that has been said about it since.
fn standing<'a>(stored: &'a Attempt, current: &'a Incident) -> &'a Attempt {
    current.attempt(&distinct_id(stored)).or(current.attempt(&stored.id)).unwrap_or(stored)
}

/// Whether `new` has the id of a confirmed failure, and tells of something else.
fn is_another(new: &Attempt, old: &Attempt, now: &Attempt) -> bool {
    // A correction restates the action, so the words under it may change.
    let is_same_action = [&old.action, &now.action].contains(&&new.action)
        || !now.corrections.is_empty() && new.basis == Basis::Prose;
    let mut unseen = new.corrections.iter().filter(|one| !now.corrections.contains(one));
    !is_same_action
        || unseen.any(|one| one.action != now.action)
        || new.params != old.params
        || new.steps != old.steps && new.steps != now.steps
        || !old.command.is_empty() && new.command != old.command
        || new.service.is_some() && new.service != now.service
}

fn is_softened(new: &Attempt, old: &Attempt) -> bool {
    old.is_confirmed_failure() && !(new.outcome.is_failure() && new.confirmed)
}

//! One list of attempts out of all that is said about them.

use std::collections::HashMap;

use super::{
    order::{self, Earlier},
    retelling,
};
use crate::{
    domain::{Attempt, Correction, Retraction},
    sorting::Sorting,
};

/// An attempt as one source tells it.
pub(super) struct Sourced {
    pub attempt: Attempt,
    /// Which of the incident's imported records; `None` for one recorded live.
    pub record: Option<usize>,
    /// The id of the attempt that an export has it under.
    pub retells: Option<String>,
    /// The merged record whose list says what it came after, as it does not say so itself.
    pub listed_in: Option<usize>,
}

impl Sourced {
    /// An attempt, and then each of its retellings on its own.
    pub fn all_in(mut attempt: Attempt, record: Option<usize>) -> impl Iterator<Item = Self> {
        let (id, retellings) = (attempt.id.clone(), std::mem::take(&mut attempt.retellings));
        let copies = retellings.into_iter().map(move |attempt| Self {
            attempt,
            record,
            retells: Some(id.clone()),
            listed_in: None,
        });
        let listed_in = record.filter(|record| *record > 0 && attempt.after.is_none());
        [Self { attempt, record, retells: None, listed_in }].into_iter().chain(copies)
    }
}

/// `lists` has the ids in each merged record, after the record's number.
pub(super) fn combine(
    sourced: Vec<Sourced>,
    lists: &[(usize, Vec<String>)],
    corrections: Vec<(String, Correction)>,
    retractions: Vec<(String, Retraction)>,
) -> Vec<Attempt> {
    let mut all: Vec<Sourced> = Vec::with_capacity(sourced.len());
    let mut places = HashMap::with_capacity(sourced.len());
    for next in sourced {
        let at = *places.entry(next.attempt.id.clone()).or_insert(all.len());
        match all.get_mut(at) {
            Some(known) => absorb(known, next),
            None => all.push(next),
        }
    }
    for (id, correction) in corrections {
        if let Some(sourced) = places.get(&id).and_then(|at| all.get_mut(*at)) {
            sourced.attempt.corrections.push(correction);
        }
    }
    for (id, retraction) in retractions {
        if let Some(sourced) = places.get(&id).and_then(|at| all.get_mut(*at)) {
            retract(&mut sourced.attempt, retraction);
        }
    }
    let mut earlier = None;
    if !lists.is_empty() || all.iter().any(|sourced| order::is_long(&sourced.attempt)) {
        let earlier = earlier.insert(Earlier::default());
        for (record, ids) in lists {
            let listed_in = |id: &str| all.get(*places.get(id)?)?.listed_in;
            earlier.add_list(ids, |id| listed_in(id) == Some(*record));
        }
        earlier.add_stated(all.iter().map(|sourced| &sourced.attempt));
    }
    let at_first: Vec<_> = all.iter().map(|sourced| sourced.attempt.outcome).collect();
    all.iter_mut().for_each(|sourced| apply_corrections(&mut sourced.attempt));
    let mut attempts = retelling::absorb(all, &places, &at_first);
    earlier.iter().for_each(|earlier| earlier.write(&mut attempts));
    attempts
}

/// Two versions of one attempt: the worse outcome wins, and nobody's word is lost.
fn absorb(known: &mut Sourced, mut other: Sourced) {
    let weight = |attempt: &Attempt| {
        let is_stated = attempt.outcome.is_failure() && !attempt.inferred;
        (attempt.outcome.is_failure() && attempt.confirmed, is_stated, attempt.outcome)
    };
    if weight(&other.attempt) > weight(&known.attempt) {
        std::mem::swap(&mut known.attempt, &mut other.attempt);
        known.listed_in = other.listed_in;
    }
    let (known, mut other) = (&mut known.attempt, other.attempt);
    // Of two failures, only the signs on which they agree: an unknown one lifts nothing.
    if other.outcome.is_failure() && known.signs != other.signs {
        let theirs = other.signs.unwrap_or_default();
        known.signs.get_or_insert_default().retain(|name, value| theirs.get(name) == Some(value));
    }
    known.sign_notes.append(&mut other.sign_notes);
    known.corrections.append(&mut other.corrections);
    other.retracted.into_iter().for_each(|retraction| retract(known, retraction));
}

/// Of several retractions, every client shows the same one.
fn retract(attempt: &mut Attempt, retraction: Retraction) {
    let candidates = attempt.retracted.take().into_iter().chain([retraction]);
    attempt.retracted = candidates.min_by_key(|r| (r.at, r.author.clone(), r.reason.clone()));
}

fn apply_corrections(attempt: &mut Attempt) {
    attempt.inferred &= !attempt.confirmed;
    let corrections = &mut attempt.corrections;
    corrections.order_by(|a, b| (a.supersedes.len(), &a.id).cmp(&(b.supersedes.len(), &b.id)));
    corrections.dedup_by(|a, b| a.id == b.id);
    let is_current =
        |one: &&Correction| !corrections.iter().any(|other| other.supersedes.contains(&one.id));
    let is_failure = |one: &Correction| one.outcome.is_failure() && one.basis.confirms();
    let worst = corrections
        .iter()
        .filter(is_current)
        .max_by_key(|one| (is_failure(one), one.outcome, one.basis.confirms()));
    // Whoever corrected it had not seen the edit that made it a failure.
    let is_overtaken =
        |one: &Correction| attempt.confirmed && attempt.outcome.is_failure() && !is_failure(one);
    if let Some(correction) = worst.cloned().filter(|one| !is_overtaken(one)) {
        attempt.apply(&correction);
    }
}

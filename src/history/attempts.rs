//! One list of attempts out of all that is said about them.

use super::retelling;
use crate::domain::{Attempt, Correction, Retraction};

/// An attempt as one source tells it.
pub(super) struct Sourced {
    pub attempt: Attempt,
    /// Which of the incident's imported records; `None` for one recorded live.
    pub record: Option<usize>,
    /// The id of the attempt that an export has it under.
    pub retells: Option<String>,
}

impl Sourced {
    /// An attempt, and then each of its retellings on its own.
    pub fn all_in(mut attempt: Attempt, record: Option<usize>) -> impl Iterator<Item = Self> {
        let (id, retellings) = (attempt.id.clone(), std::mem::take(&mut attempt.retellings));
        let copies = retellings.into_iter().map(move |attempt| Self {
            attempt,
            record,
            retells: Some(id.clone()),
        });
        [Self { attempt, record, retells: None }].into_iter().chain(copies)
    }
}

pub(super) fn combine<'a>(
    sourced: Vec<Sourced>,
    corrections: impl Iterator<Item = &'a (String, Correction)>,
    retractions: impl Iterator<Item = &'a (String, Retraction)>,
) -> Vec<Attempt> {
    let mut all: Vec<Sourced> = Vec::with_capacity(sourced.len());
    for next in sourced {
        match all.iter_mut().find(|known| known.attempt.id == next.attempt.id) {
            Some(known) => absorb(&mut known.attempt, next.attempt),
            None => all.push(next),
        }
    }
    for (id, correction) in corrections {
        let attempt = all.iter_mut().find(|sourced| sourced.attempt.id == *id);
        attempt
            .into_iter()
            .for_each(|sourced| sourced.attempt.corrections.push(correction.clone()));
    }
    for (id, retraction) in retractions {
        let attempt = all.iter_mut().find(|sourced| sourced.attempt.id == *id);
        attempt.into_iter().for_each(|sourced| retract(&mut sourced.attempt, retraction.clone()));
    }
    let first_words =
        all.iter().map(|sourced| (sourced.attempt.id.clone(), sourced.attempt.outcome)).collect();
    all.iter_mut().for_each(|sourced| apply_corrections(&mut sourced.attempt));
    retelling::absorb(&mut all, first_words);
    all.into_iter().map(|sourced| sourced.attempt).collect()
}

/// Two versions of one attempt: the worse outcome wins, and nobody's word is lost.
fn absorb(known: &mut Attempt, mut other: Attempt) {
    let weight = |attempt: &Attempt| {
        let is_stated = attempt.outcome.is_failure() && !attempt.inferred;
        (attempt.outcome.is_failure() && attempt.confirmed, is_stated, attempt.outcome)
    };
    if weight(&other) > weight(known) {
        std::mem::swap(known, &mut other);
    }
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
    corrections.sort_by(|a, b| (a.supersedes.len(), &a.id).cmp(&(b.supersedes.len(), &b.id)));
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

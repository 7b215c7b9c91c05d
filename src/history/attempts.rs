//! One list of attempts out of all that is said about them.

use crate::{
    domain::{Attempt, Basis, Correction, Kind, Outcome, Retraction},
    lexicon,
};

/// An attempt as one source tells it.
pub(super) struct Sourced {
    pub attempt: Attempt,
    /// Which of the incident's imported records; `None` for one recorded live.
    pub record: Option<usize>,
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
    drop_retellings(&mut all, first_words);
    all.into_iter().map(|sourced| sourced.attempt).collect()
}

/// Two versions of one attempt: the worse outcome wins, and nobody's word is lost.
fn absorb(known: &mut Attempt, mut other: Attempt) {
    if other.outcome > known.outcome {
        std::mem::swap(known, &mut other);
    }
    known.corrections.append(&mut other.corrections);
    other.retracted.into_iter().for_each(|retraction| retract(known, retraction));
}

/// Of several retractions, every client shows the same one.
fn retract(attempt: &mut Attempt, retraction: Retraction) {
    let candidates = attempt.retracted.take().into_iter().chain([retraction]);
    attempt.retracted = candidates.min_by_key(|r| (r.at, r.author.clone(), r.reason.clone()));
}

fn apply_corrections(attempt: &mut Attempt) {
    let corrections = &mut attempt.corrections;
    corrections.sort_by(|a, b| (a.supersedes.len(), &a.id).cmp(&(b.supersedes.len(), &b.id)));
    corrections.dedup_by(|a, b| a.id == b.id);
    let is_current =
        |one: &&Correction| !corrections.iter().any(|other| other.supersedes.contains(&one.id));
    let worst =
        corrections.iter().filter(is_current).max_by_key(|one| (one.outcome, one.basis.confirms()));
    if let Some(correction) = worst.cloned() {
        attempt.apply(&correction);
    }
}

/// A postmortem repeats what was recorded on the night. Each attempt absorbs one such telling.
/// `originals` has each attempt's id, and its outcome before any correction.
fn drop_retellings(all: &mut Vec<Sourced>, originals: Vec<(String, Outcome)>) {
    if all.iter().all(|sourced| sourced.record == Some(0)) {
        return;
    }
    for (id, at_first) in originals {
        let Some(original) = all.iter().find(|sourced| sourced.attempt.id == id) else { continue };
        let likeness =
            |sourced: &Sourced| lexicon::overlap(&sourced.attempt.action, &original.attempt.action);
        let retelling = all
            .iter()
            .enumerate()
            .filter(|(_, sourced)| retells(sourced, original, at_first))
            .max_by(|(_, a), (_, b)| likeness(a).total_cmp(&likeness(b)))
            .map(|(position, _)| position);
        if let Some(position) = retelling {
            all.remove(position);
        }
    }
}

fn retells(sourced: &Sourced, original: &Sourced, at_first: Outcome) -> bool {
    let (copy, first) = (&sourced.attempt, &original.attempt);
    let is_prose = copy.basis == Basis::Prose;
    // Of two documents' tellings, the earlier record's stays.
    let is_weaker = original.record.is_none()
        || (is_prose && (first.basis != Basis::Prose || original.record < sourced.record));
    // A remote caller's vaguer words must not take the place of a document's.
    let is_same_kind =
        copy.kind == first.kind && copy.kind != Kind::Other && first.basis != Basis::Remote;
    let is_untouched = copy.corrections.is_empty() && copy.retracted.is_none();
    sourced.record.is_some()
        && sourced.record != original.record
        // What is added by hand to an imported incident is news, not a copy of it.
        && (sourced.record != Some(0) || original.record.is_some() || !follows(first, copy))
        && is_weaker
        && is_untouched
        // A draft that was written before a correction still has the old outcome.
        && (copy.outcome == first.outcome || (is_prose && copy.outcome == at_first))
        && (lexicon::stems(&copy.action) == lexicon::stems(&first.action)
            || (is_prose && is_same_kind))
}

fn follows(later: &Attempt, earlier: &Attempt) -> bool {
    later.before.contains(&earlier.id)
        || later.after.as_ref().is_some_and(|after| after.contains(&earlier.id))
}

//! One list of attempts out of all that is said about them.

use crate::{
    domain::{Attempt, Basis, Correction, Kind, Outcome, Retraction},
    lexicon,
};

/// An attempt as one source tells it.
pub(super) struct Told {
    pub attempt: Attempt,
    /// Which of the incident's imported accounts; `None` for one recorded live.
    pub account: Option<usize>,
}

pub(super) fn combine<'a>(
    told: Vec<Told>,
    corrections: impl Iterator<Item = &'a (String, Correction)>,
    retractions: impl Iterator<Item = &'a (String, Retraction)>,
) -> Vec<Attempt> {
    let mut all: Vec<Told> = Vec::with_capacity(told.len());
    for next in told {
        match all.iter_mut().find(|known| known.attempt.id == next.attempt.id) {
            Some(known) => absorb(&mut known.attempt, next.attempt),
            None => all.push(next),
        }
    }
    for (id, correction) in corrections {
        let attempt = all.iter_mut().find(|told| told.attempt.id == *id);
        attempt.into_iter().for_each(|told| told.attempt.corrections.push(correction.clone()));
    }
    for (id, retraction) in retractions {
        let attempt = all.iter_mut().find(|told| told.attempt.id == *id);
        attempt.into_iter().for_each(|told| retract(&mut told.attempt, retraction.clone()));
    }
    let first_words =
        all.iter().map(|told| (told.attempt.id.clone(), told.attempt.outcome)).collect();
    all.iter_mut().for_each(|told| apply_corrections(&mut told.attempt));
    drop_retellings(&mut all, first_words);
    all.into_iter().map(|told| told.attempt).collect()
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
fn drop_retellings(all: &mut Vec<Told>, originals: Vec<(String, Outcome)>) {
    if all.iter().all(|told| told.account == Some(0)) {
        return;
    }
    for (id, at_first) in originals {
        let Some(original) = all.iter().find(|told| told.attempt.id == id) else { continue };
        let likeness =
            |told: &Told| lexicon::overlap(&told.attempt.action, &original.attempt.action);
        let retelling = all
            .iter()
            .enumerate()
            .filter(|(_, told)| retells(told, original, at_first))
            .max_by(|(_, a), (_, b)| likeness(a).total_cmp(&likeness(b)))
            .map(|(position, _)| position);
        if let Some(position) = retelling {
            all.remove(position);
        }
    }
}

fn retells(told: &Told, original: &Told, at_first: Outcome) -> bool {
    let (copy, first) = (&told.attempt, &original.attempt);
    let is_prose = copy.basis == Basis::Prose;
    // Of two documents' tellings, the earlier account's stays.
    let is_weaker = original.account.is_none()
        || (is_prose && (first.basis != Basis::Prose || original.account < told.account));
    // A remote caller's vaguer words must not take the place of a document's.
    let is_same_kind =
        copy.kind == first.kind && copy.kind != Kind::Other && first.basis != Basis::Remote;
    let is_untouched = copy.corrections.is_empty() && copy.retracted.is_none();
    told.account.is_some()
        && told.account != original.account
        // What is added by hand to an imported incident is news, not a copy of it.
        && (told.account != Some(0) || original.account.is_some() || !follows(first, copy))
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

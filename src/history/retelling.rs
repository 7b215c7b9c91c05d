//! A postmortem repeats what was recorded on the night. Each attempt absorbs one such telling.
//! A failure is never dropped: it moves into the attempt that it retells, and still binds.

use super::attempts::Sourced;
use crate::domain::{Attempt, Basis, Kind, Outcome, words};

/// `originals` has each attempt's id, and its outcome before any correction.
pub(super) fn absorb(all: &mut Vec<Sourced>, originals: Vec<(String, Outcome)>) {
    let position =
        |all: &[Sourced], id: &str| all.iter().position(|sourced| sourced.attempt.id == id);
    let exported: Vec<_> = all
        .iter()
        .filter_map(|copy| Some((copy.retells.clone()?, copy.attempt.id.clone())))
        .collect();
    let mut absorbed = Vec::new();
    for (original, copy) in exported {
        if let Some((first, copy)) = position(all, &original).zip(position(all, &copy))
            && all
                .get(first)
                .zip(all.get(copy))
                .is_some_and(|(first, copy)| may_stand_for(&first.attempt, &copy.attempt))
            && first != copy
        {
            move_into(all, copy, &original);
            absorbed.push(original);
        }
    }
    if all.iter().all(|sourced| sourced.record == Some(0)) {
        return;
    }
    for (id, at_first) in originals.into_iter().filter(|(id, _)| !absorbed.contains(id)) {
        let Some(original) = all.iter().find(|sourced| sourced.attempt.id == id) else { continue };
        let copies =
            all.iter().enumerate().filter(|(_, sourced)| retells(sourced, original, at_first));
        let fit = |copy: &Attempt| {
            (likeness(copy, &original.attempt), copy.outcome == original.attempt.outcome)
        };
        if let Some((copy, _)) = copies.max_by_key(|(_, copy)| fit(&copy.attempt)) {
            move_into(all, copy, &id);
        }
    }
}

fn move_into(all: &mut Vec<Sourced>, copy: usize, original: &str) {
    let mut copy = all.remove(copy).attempt;
    let original =
        all.iter_mut().map(|sourced| &mut sourced.attempt).find(|attempt| attempt.id == original);
    // What a person has since taken back, or said was no failure, is taken back for its copy too.
    if let Some(original) =
        original.filter(|original| copy.outcome.is_failure() && original.outcome.is_failure())
    {
        let further = std::mem::take(&mut copy.retellings);
        let copy = Some(copy).filter(|copy| !is_verbatim(copy, original));
        original.retellings.extend(copy.into_iter().chain(further));
    }
}

/// It could bind nothing that the original does not.
fn is_verbatim(copy: &Attempt, first: &Attempt) -> bool {
    (&copy.action, copy.kind, &copy.params) == (&first.action, first.kind, &first.params)
        && (copy.command == first.command || copy.command.is_empty())
        && (copy.service == first.service || first.service.as_deref() == Some(""))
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
    let was_its_outcome =
        copy.outcome == at_first || first.corrections.iter().any(|one| one.outcome == copy.outcome);
    sourced.record.is_some()
        && sourced.record != original.record
        // What is added by hand to an imported incident is news, not a copy of it.
        && (sourced.record != Some(0) || original.record.is_some() || !follows(first, copy))
        && is_weaker
        // A draft that was written before a correction still has the old outcome.
        && (copy.outcome == first.outcome || (is_prose && was_its_outcome))
        && (has_same_words(copy, first) || (is_prose && is_same_kind))
        && may_stand_for(first, copy)
}

fn may_stand_for(first: &Attempt, copy: &Attempt) -> bool {
    let is_untouched =
        copy.corrections.is_empty() && copy.sign_notes.is_empty() && copy.retracted.is_none();
    let is_lifted = first.retracted.is_some() || !first.outcome.is_failure();
    let is_same_service = copy.service == first.service
        || [copy, first].iter().any(|one| one.service.as_deref() == Some(""));
    is_untouched
        && !copy.is_confirmed_failure()
        && !(first.inferred && !copy.inferred && copy.outcome.is_failure())
        && is_same_service
        && (copy.params.is_empty() || copy.params == first.params)
        && (!copy.outcome.is_failure() || !is_lifted || has_same_words(copy, first))
}

fn follows(later: &Attempt, earlier: &Attempt) -> bool {
    later.before.contains(&earlier.id)
        || later.after.as_ref().is_some_and(|after| after.contains(&earlier.id))
}

/// In any language, a word that starts with another is mostly a form of it.
fn is_form_of(one: &str, other: &str) -> bool {
    const SHORTEST: usize = 4;
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    one == other
        || short.len() >= SHORTEST && long.starts_with(short) && !long.contains(char::is_numeric)
}

/// One has the other's words in order, and only short ones between them.
fn has_same_words(one: &Attempt, other: &Attempt) -> bool {
    let [mut short, mut long] = [one, other].map(|attempt| words::split(&attempt.action));
    if short.len() > long.len() {
        std::mem::swap(&mut short, &mut long);
    }
    let mut wanted = short.iter().peekable();
    let fits = |word: &String| match wanted.peek() {
        Some(next) if is_form_of(next, word) => wanted.next().is_some(),
        Some(_) => word.len() <= 3 && !word.contains(char::is_numeric),
        None => false,
    };
    long.iter().all(fits) && wanted.next().is_none()
}

fn likeness(one: &Attempt, other: &Attempt) -> usize {
    let [one, other] = [one, other].map(|attempt| words::split(&attempt.action));
    let shared = one.iter().filter(|word| other.iter().any(|own| is_form_of(word, own))).count();
    1000 * shared / (one.len() + other.len()).max(1)
}

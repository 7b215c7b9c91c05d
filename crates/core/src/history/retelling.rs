//! A postmortem repeats what was recorded on the night. Each attempt absorbs one such telling.
//! A failure is never dropped: it moves into the attempt that it retells, and still binds.

use std::collections::{HashMap, HashSet};

use super::attempts::Sourced;
use crate::domain::{Attempt, Basis, Kind, Outcome, words};

/// `places` says where each id is in `all`, and `at_first` has the outcomes before any correction.
pub(super) fn absorb(
    all: Vec<Sourced>,
    places: &HashMap<String, usize>,
    at_first: &[Outcome],
) -> Vec<Attempt> {
    let exported = |(at, copy): (usize, &Sourced)| Some((*places.get(copy.retells.as_ref()?)?, at));
    let exported: Vec<_> = all.iter().enumerate().filter_map(exported).collect();
    let mut all = Slots(all.into_iter().map(Some).collect());
    let mut has_absorbed = HashSet::new();
    for (first, copy) in exported.into_iter().filter(|(first, copy)| first != copy) {
        let both = all.get(first).zip(all.get(copy));
        if both.is_some_and(|(first, copy)| may_stand_for(&first.attempt, &copy.attempt)) {
            all.move_into(copy, first);
            has_absorbed.insert(first);
        }
    }
    if all.0.iter().flatten().any(|sourced| sourced.record != Some(0)) {
        let originals = at_first.iter().copied().enumerate();
        absorb_alike(&mut all, originals.filter(|(at, _)| !has_absorbed.contains(at)));
    }
    all.0.into_iter().flatten().map(|sourced| sourced.attempt).collect()
}

fn absorb_alike(all: &mut Slots, originals: impl Iterator<Item = (usize, Outcome)>) {
    // The few that can be a copy at all, by record, and apart from them those read from prose.
    let mut groups = HashMap::<_, Vec<_>>::new();
    for (at, one) in (0..all.0.len()).filter_map(|at| Some((at, all.get(at)?))) {
        if one.record.is_some() && may_be_a_copy(&one.attempt) {
            let group = groups.entry((one.record, one.attempt.basis == Basis::Prose));
            group.or_default().push((at, words::split(&one.attempt.action)));
        }
    }
    for (first, at_first) in originals.filter(|_| !groups.is_empty()) {
        let Some(original) = all.get(first) else { continue };
        let own_words = words::split(&original.attempt.action);
        let weaker = groups.iter().filter(|((record, is_prose), _)| {
            *record != original.record && is_weaker(*record, *is_prose, original)
        });
        let fit = |(at, words): &(usize, Vec<String>)| {
            let is_alike = || have_same_words(words, &own_words);
            let copy = all.get(*at).filter(|copy| retells(copy, original, at_first, is_alike))?;
            let has_its_outcome = copy.attempt.outcome == original.attempt.outcome;
            Some((likeness(words, &own_words), has_its_outcome, *at))
        };
        if let Some((.., copy)) = weaker.flat_map(|(_, copies)| copies).filter_map(fit).max() {
            all.move_into(copy, first);
        }
    }
}

/// One that is absorbed leaves a gap, so that the others keep their places.
struct Slots(Vec<Option<Sourced>>);

impl Slots {
    fn get(&self, at: usize) -> Option<&Sourced> {
        self.0.get(at)?.as_ref()
    }

    fn move_into(&mut self, copy: usize, original: usize) {
        // What a person has since taken back, or said was no failure, is taken back for its copy too.
        if let Some(Sourced { attempt: mut copy, .. }) = self.0.get_mut(copy).and_then(Option::take)
            && let Some(Some(Sourced { attempt: original, .. })) = self.0.get_mut(original)
            && copy.outcome.is_failure()
            && original.outcome.is_failure()
        {
            let further = std::mem::take(&mut copy.retellings);
            let copy = Some(copy).filter(|copy| !is_verbatim(copy, original));
            original.retellings.extend(copy.into_iter().chain(further));
        }
    }
}

/// It could bind nothing that the original does not.
fn is_verbatim(copy: &Attempt, first: &Attempt) -> bool {
    (&copy.action, copy.kind, &copy.params) == (&first.action, first.kind, &first.params)
        && (copy.command == first.command || copy.command.is_empty())
        && (copy.service == first.service || first.service.as_deref() == Some(""))
}

/// Of two documents' tellings, the earlier record's stays.
fn is_weaker(record: Option<usize>, is_prose: bool, original: &Sourced) -> bool {
    original.record.is_none()
        || (is_prose && (original.attempt.basis != Basis::Prose || original.record < record))
}

/// `sourced` is a weaker telling, from another record.
fn retells(
    sourced: &Sourced,
    original: &Sourced,
    at_first: Outcome,
    has_same_words: impl Fn() -> bool,
) -> bool {
    let (copy, first) = (&sourced.attempt, &original.attempt);
    let is_prose = copy.basis == Basis::Prose;
    // A remote caller's vaguer words must not take the place of a document's.
    let is_same_kind =
        copy.kind == first.kind && copy.kind != Kind::Other && first.basis != Basis::Remote;
    let was_its_outcome =
        copy.outcome == at_first || first.corrections.iter().any(|one| one.outcome == copy.outcome);
    // What is added by hand to an imported incident is news, not a copy of it.
    (sourced.record != Some(0) || original.record.is_some() || !follows(first, copy))
        // A draft that was written before a correction still has the old outcome.
        && (copy.outcome == first.outcome || (is_prose && was_its_outcome))
        && ((is_prose && is_same_kind) || has_same_words())
        && may_stand_for(first, copy)
}

fn may_be_a_copy(attempt: &Attempt) -> bool {
    attempt.corrections.is_empty()
        && attempt.sign_notes.is_empty()
        && attempt.retracted.is_none()
        && !attempt.is_confirmed_failure()
}

fn may_stand_for(first: &Attempt, copy: &Attempt) -> bool {
    let is_lifted = first.retracted.is_some() || !first.outcome.is_failure();
    let is_same_service = copy.service == first.service
        || [copy, first].iter().any(|one| one.service.as_deref() == Some(""));
    may_be_a_copy(copy)
        && !(first.inferred && !copy.inferred && copy.outcome.is_failure())
        && is_same_service
        && (copy.params.is_empty() || copy.params == first.params)
        && (!copy.outcome.is_failure()
            || !is_lifted
            || have_same_words(&words::split(&copy.action), &words::split(&first.action)))
}

/// A live attempt names outright all that may be a copy.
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
fn have_same_words(one: &[String], other: &[String]) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    let mut wanted = short.iter().peekable();
    let fits = |word: &String| match wanted.peek() {
        Some(next) if is_form_of(next, word) => wanted.next().is_some(),
        Some(_) => word.len() <= 3 && !word.contains(char::is_numeric),
        None => false,
    };
    long.iter().all(fits) && wanted.next().is_none()
}

fn likeness(one: &[String], other: &[String]) -> usize {
    let shared = one.iter().filter(|word| other.iter().any(|own| is_form_of(word, own))).count();
    1000 * shared / (one.len() + other.len()).max(1)
}

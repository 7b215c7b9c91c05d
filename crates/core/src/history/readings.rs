//! A document that is read again: what a person said of a sentence stays with that sentence.

use std::collections::HashMap;

use crate::domain::{Attempt, Basis, Incident, words};

/// With fewer words, one quote may lie within another by chance.
const FEWEST_WORDS: usize = 4;

/// Whether `new` was read from the sentence that `old` quotes. Readers cut a sentence differently:
/// one keeps the time in front of it, another ends it at a semicolon.
pub(super) fn is_same_sentence(new: &Attempt, old: &Attempt) -> bool {
    Sentences::of([new, old]).are_same(new, old)
}

/// Each quote's letters and its number of words, for comparing many pairs.
pub(super) struct Sentences(HashMap<String, (String, usize)>);

impl Sentences {
    pub fn of<'a>(attempts: impl IntoIterator<Item = &'a Attempt>) -> Self {
        let split = |one: &Attempt| {
            let words = words::split(&one.quote);
            (one.quote.clone(), (words.concat(), words.len()))
        };
        Self(attempts.into_iter().filter(|one| !one.quote.is_empty()).map(split).collect())
    }

    pub fn are_same(&self, new: &Attempt, old: &Attempt) -> bool {
        let is_within = |(part, words): &(String, usize), (whole, _): &(String, usize)| {
            *words >= FEWEST_WORDS && whole.contains(part)
        };
        let both = self.0.get(&new.quote).zip(self.0.get(&old.quote));
        new.basis == Basis::Prose
            && both
                .is_some_and(|(new, old)| new == old || is_within(new, old) || is_within(old, new))
    }
}

pub(super) fn fails_alike(one: &Attempt, other: &Attempt) -> bool {
    one.outcome.is_failure() == other.outcome.is_failure()
}

/// A person has confirmed, corrected, rejected or added it.
pub(super) fn is_judged(attempt: &Attempt) -> bool {
    !attempt.corrections.is_empty()
        || attempt.retracted.is_some()
        || attempt.basis == Basis::Person && !attempt.quote.is_empty()
}

/// Whether the sentence that `attempt` quotes is still in the record.
pub(super) fn is_still_told(attempt: &Attempt, record: &Incident) -> bool {
    let texts = [&record.details, &record.extras, &record.symptoms, &record.cause];
    texts.into_iter().any(|text| words::holds(text, &attempt.quote))
}

/// `previous` has each stored attempt, with what it has become since. A reading that a person has
/// judged stays as they saw it, and no second reading of its sentence, nor a guess, says again what
/// they denied.
pub(super) fn keep_judged(record: &mut Incident, previous: &[(&Attempt, &Attempt)]) {
    for (old, now) in previous.iter().filter(|(_, now)| is_judged(now)) {
        let is_denied = now.retracted.is_some() || !fails_alike(old, now);
        record.attempts.retain(|new| {
            let is_known = previous.iter().any(|(known, _)| known.id == new.id);
            let is_guessed_again = new.inferred && new.kind == old.kind && old.outcome.is_failure();
            is_known
                || !(is_denied
                    && fails_alike(new, old)
                    && (is_guessed_again || is_same_sentence(new, old)))
        });
        let again = record.attempts.iter_mut().find(|new| new.id == old.id);
        if let Some(new) = again.filter(|new| !is_judged(new) && is_same_sentence(new, old)) {
            new.clone_from(old);
        }
    }
}

/// A better reader of the same text may find that a failure was only ever inferred. An edit of the
/// text may not: that would lift an avoid with no person's reason on the record.
pub(super) fn keep_stated(record: &mut Incident, previous: &Incident) {
    let content = |one: &Incident| one.origin.as_ref().map(|origin| origin.content.clone());
    let is_edit = record.origin.is_none() || content(record) != content(previous);
    for new in record.attempts.iter_mut().filter(|new| new.inferred && new.outcome.is_failure()) {
        let old = previous.attempt(&new.id).filter(|old| old.outcome.is_failure() && !old.inferred);
        if old.is_some_and(|old| is_edit || old.stated_before) {
            (new.inferred, new.stated_before) = (false, true);
        }
    }
}

/// Release 0.1 stored no headings, and "What didn't work" was all that said that a listed step had
/// failed. No reader of that flat story can know better.
pub(super) fn keep_listed(record: &mut Incident, previous: &Incident) {
    let is_flat =
        record.extraction.is_some() && !record.details.lines().any(|line| line.starts_with('#'));
    if !is_flat || record.origin != previous.origin {
        return;
    }
    let was_listed = |old: &&Attempt| {
        let first_word = |text: &str| words::split(text).into_iter().next();
        let is_old = previous.extraction.is_none() || old.stated_before;
        is_old
            && old.is_unchecked_reading()
            && old.outcome.is_failure()
            && !old.inferred
            && first_word(&old.quote) == first_word(&old.action)
    };
    for (at, old) in previous.attempts.iter().enumerate().filter(|(_, old)| was_listed(old)) {
        let place = record.attempts.iter().position(|new| new.id == old.id);
        record.attempts.retain(|new| new.id != old.id);
        let kept = Attempt { stated_before: true, ..old.clone() };
        record.attempts.insert(place.unwrap_or(at).min(record.attempts.len()), kept);
    }
}

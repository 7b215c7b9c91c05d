//! A document that is read again: what a person said of a sentence stays with that sentence.

use crate::domain::{Attempt, Basis, Incident, words};

/// The note on a failure that an edit would have turned into a mere inference.
const STATED_BEFORE: &str = "stated in an earlier version of its document";
/// With fewer words, one quote may lie within another by chance.
const FEWEST_WORDS: usize = 4;

/// Whether `new` was read from the sentence that `old` quotes. Readers cut a sentence differently:
/// one keeps the time in front of it, another ends it at a semicolon.
pub(super) fn is_same_sentence(new: &Attempt, old: &Attempt) -> bool {
    if new.basis != Basis::Prose || new.quote.is_empty() || old.quote.is_empty() {
        return false;
    }
    let count = |one: &Attempt| words::split(&one.quote).len();
    let is_within = |part: &Attempt, whole: &Attempt| {
        count(part) >= FEWEST_WORDS && words::holds(&whole.quote, &part.quote)
    };
    words::split(&new.quote) == words::split(&old.quote)
        || is_within(new, old)
        || is_within(old, new)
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
/// judged stays as they saw it, and no second reading of its sentence says again what they denied.
pub(super) fn keep_judged(record: &mut Incident, previous: &[(&Attempt, &Attempt)]) {
    for (old, now) in previous.iter().filter(|(_, now)| is_judged(now)) {
        let is_denied = now.retracted.is_some() || !fails_alike(old, now);
        record.attempts.retain(|new| {
            let is_known = previous.iter().any(|(known, _)| known.id == new.id);
            is_known || !(is_denied && is_same_sentence(new, old) && fails_alike(new, old))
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
        if old.is_some_and(|old| is_edit || old.note == STATED_BEFORE) {
            (new.inferred, new.note) = (false, STATED_BEFORE.to_owned());
        }
    }
}

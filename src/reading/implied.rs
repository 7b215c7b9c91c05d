//! Outcomes that nobody wrote down, and which steps are worth keeping without one.

use std::collections::BTreeSet;

use super::{
    Voice,
    remedy::{Remedy, Support},
};
use crate::{
    domain::{Kind, Outcome},
    lexicon::text::patterns,
};

/// Remedies that are tried in turn until one works. The others are often parts of one larger fix.
const TRIED_IN_TURN: [Kind; 5] =
    [Kind::Restart, Kind::Rollback, Kind::Scale, Kind::FlushCache, Kind::Failover];

patterns! {
    AS_REMEDY = r"\b(?:to (?:mitigate|restore|recover|resolve|fix|remediate)|as an? (?:\w+ )?(?:workaround|mitigation|fix)|responded by)\b";
    HINDSIGHT = r"\b(?:root cause was|post-?mortem|lasted|was (?:resolved|mitigated)|between [0-9]|to prevent)";
    ALONGSIDE = r"\b(?:also|as a precaution|in parallel|meantime|meanwhile|in addition|additionally)\b";
}

/// Settles open steps by their heading, or as failed because another remedy was needed after them.
pub fn settle(voice: Voice, steps: &mut [Remedy]) {
    let mut next_fix: Option<(Kind, usize)> = None;
    for told in steps.iter_mut().rev() {
        let is_trial = told.has_kind() && told.is_trial();
        // A restart right after another change is how that change takes effect.
        let is_completed =
            !is_trial && told.has_kind() && next_fix == Some((Kind::Restart, told.place.entry + 1));
        let is_superseded = next_fix
            .is_some_and(|(kind, entry)| kind != told.step.kind && entry > told.place.entry)
            && (is_trial || TRIED_IN_TURN.contains(&told.step.kind))
            && !is_completed
            && !told.step.is_under_way
            && !ALONGSIDE.is_match(told.sentence);
        let outcome = match voice {
            _ if !told.is_open() => None,
            Voice::DidNotWork => Some(Outcome::Failure),
            Voice::Resolution if !told.is_trial() => Some(Outcome::Success),
            Voice::Resolution => next_fix.map(|_| Outcome::Failure),
            Voice::Timeline | Voice::Tried | Voice::Narrative if is_superseded => {
                Some(Outcome::Failure)
            }
            Voice::Commentary => None,
            _ if is_completed && !matches!(told.step.kind, Kind::Scale | Kind::Restart) => {
                Some(Outcome::Success)
            }
            _ => (told.has_kind()
                && !is_trial
                && AS_REMEDY.is_match(told.sentence)
                && !told.sentence.contains(" but "))
            .then_some(Outcome::Success),
        };
        if let Some(outcome) = outcome {
            told.settle(outcome, Support::Implied);
        }
        if told.worked() {
            next_fix = Some((told.step.kind, told.place.entry));
        }
    }
}

/// A report that looks back tells of an incident that ended, if by nothing else then by its last remedy.
pub fn credit_last_remedy(story: &mut [Remedy], paragraphs: &[(Voice, &str)]) {
    let looks_back = |(voice, text): &(Voice, &str)| {
        matches!(voice, Voice::Commentary | Voice::Resolution) || HINDSIGHT.is_match(text)
    };
    if story.iter().any(Remedy::worked) || !paragraphs.iter().any(looks_back) {
        return;
    }
    if let Some(last) = story
        .last_mut()
        .filter(|last| last.is_open() && !last.step.is_under_way && !last.is_trial())
    {
        last.settle(Outcome::Success, Support::Implied);
    }
}

/// A verb without a kind says little, so it needs firmer ground than a named remedy does.
pub fn drop_doubtful(voice: Voice, steps: &mut Vec<Remedy>) {
    let named: BTreeSet<_> = steps
        .iter()
        .filter(|told| told.has_kind())
        .map(|told| (told.place.sentence, told.outcome))
        .collect();
    steps.retain(|told| match (told.has_kind(), told.support) {
        (false, _) if named.contains(&(told.place.sentence, told.outcome)) => false,
        (_, Support::Stated) => true,
        (has_kind, _) if voice == Voice::Commentary => {
            has_kind && told.is_judged_in_place && told.worked()
        }
        (true, Support::None) => voice != Voice::Summary,
        (true, _) => true,
        (false, Support::Observed) => told.is_judged_in_place && told.worked(),
        (false, Support::Implied) => voice == Voice::DidNotWork || named.is_empty(),
        (false, Support::None) => false,
    });
}

//! Outcomes that nobody wrote down, and which steps are worth keeping without one.

use std::collections::BTreeSet;

use super::{
    SectionKind,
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
pub fn settle(section: SectionKind, steps: &mut [Remedy]) {
    let mut next_fix: Option<(Kind, usize)> = None;
    for remedy in steps.iter_mut().rev() {
        let is_trial = remedy.has_kind() && remedy.is_trial();
        // A restart right after another change is how that change takes effect.
        let is_completed = !is_trial
            && remedy.has_kind()
            && next_fix == Some((Kind::Restart, remedy.place.entry + 1));
        let is_superseded = next_fix
            .is_some_and(|(kind, entry)| kind != remedy.step.kind && entry > remedy.place.entry)
            && (is_trial || TRIED_IN_TURN.contains(&remedy.step.kind))
            && !is_completed
            && !remedy.step.is_under_way
            && !ALONGSIDE.is_match(remedy.sentence);
        let outcome = match section {
            _ if !remedy.is_open() => None,
            SectionKind::DidNotWork => Some(Outcome::Failure),
            SectionKind::Resolution if !remedy.is_trial() => Some(Outcome::Success),
            SectionKind::Resolution => next_fix.map(|_| Outcome::Failure),
            SectionKind::Timeline | SectionKind::Tried | SectionKind::Narrative
                if is_superseded =>
            {
                Some(Outcome::Failure)
            }
            SectionKind::Commentary => None,
            _ if is_completed && !matches!(remedy.step.kind, Kind::Scale | Kind::Restart) => {
                Some(Outcome::Success)
            }
            _ => (remedy.has_kind()
                && !is_trial
                && AS_REMEDY.is_match(remedy.sentence)
                && !remedy.sentence.contains(" but "))
            .then_some(Outcome::Success),
        };
        if let Some(outcome) = outcome {
            remedy.settle(outcome, Support::Implied);
        }
        if remedy.worked() {
            next_fix = Some((remedy.step.kind, remedy.place.entry));
        }
    }
}

/// A report that looks back tells of an incident that ended, if by nothing else then by its last remedy.
pub fn credit_last_remedy(story: &mut [Remedy], paragraphs: &[(SectionKind, &str)]) {
    let looks_back = |(section, text): &(SectionKind, &str)| {
        matches!(section, SectionKind::Commentary | SectionKind::Resolution)
            || HINDSIGHT.is_match(text)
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
pub fn drop_doubtful(section: SectionKind, steps: &mut Vec<Remedy>) {
    let named: BTreeSet<_> = steps
        .iter()
        .filter(|remedy| remedy.has_kind())
        .map(|remedy| (remedy.place.sentence, remedy.outcome))
        .collect();
    steps.retain(|remedy| match (remedy.has_kind(), remedy.support) {
        (false, _) if named.contains(&(remedy.place.sentence, remedy.outcome)) => false,
        (_, Support::Stated) => true,
        (has_kind, _) if section == SectionKind::Commentary => {
            has_kind && remedy.is_judged_in_place && remedy.worked()
        }
        (true, Support::None) => section != SectionKind::Summary,
        (true, _) => true,
        (false, Support::Observed) => remedy.is_judged_in_place && remedy.worked(),
        (false, Support::Implied) => section == SectionKind::DidNotWork || named.is_empty(),
        (false, Support::None) => false,
    });
}

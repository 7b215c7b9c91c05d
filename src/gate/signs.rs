//! What the signs, then and now, say about an action's past attempts.

use std::collections::BTreeSet;

use super::{Doubt, Relevance, Situation, Verdict, attempt::Finding};
use crate::domain::{Action, Outcome, SignValues, Signs};

/// How much a differing sign counts in a distance. One that the fixes here have worked with either
/// way may be noise, and counts 1.
pub const TELLING: u32 = 4;

/// Revises the findings on `action`. Without configured signs it changes nothing.
pub(super) fn apply(action: &Action, findings: &mut [Finding], situation: &Situation) {
    let now = situation.signs;
    let is_own = |f: &Finding| f.link.is_some_and(|link| link.action.name == action.name);
    let successes: BTreeSet<_> =
        findings.iter().filter(|f| is_own(f) && f.is_proof()).map(Finding::signs).collect();
    let is_compared = |name: &&String| match action.treats.as_slice() {
        _ if action.unless.contains(name) => true,
        [] => !varies(name, &successes),
        treats => treats.contains(name),
    };
    let compared: Vec<_> = now.keys().filter(is_compared).collect();
    for finding in findings.iter_mut().filter(|f| is_own(f) && !compared.is_empty()) {
        let then = finding.signs();
        let differing = differing(&compared, then, now);
        if finding.attempt().outcome == Outcome::Success {
            // History from before a sign was configured is not doubted for that sign's sake.
            let is_missed = |name: &&&String| {
                today(now, name).is_none()
                    && (then.contains_key(**name) || action.treats.contains(name))
            };
            let unknown =
                compared.iter().filter(is_missed).map(|name| Doubt::SignUnknown((*name).clone()));
            finding.doubts.extend(doubts(&differing, then).chain(unknown));
            if !finding.doubts.is_empty() {
                finding.verdict = Verdict::Review;
            }
        } else if finding.verdict == Verdict::Avoid && !differing.is_empty() {
            // Strictly, so that a sign which cannot be read today never makes two readings equal.
            let is_like_today = |success: &&Signs| {
                let is_equal = |name: &&String| {
                    success.get(*name).is_none_or(|was| today(now, name) == Some(*was))
                };
                compared.iter().all(is_equal)
                    && differing.iter().any(|name| success.contains_key(*name))
            };
            let had_nothing_to_treat =
                action.treats.iter().any(|name| today(now, name) == Some(true))
                    && action.treats.iter().all(|name| then.get(name) == Some(&false));
            let was_hindered = action.unless.iter().any(|name| then.get(name) == Some(&true))
                && action.unless.iter().all(|name| today(now, name) == Some(false));
            finding.is_of_another_cause = finding.attempt().outcome == Outcome::Failure
                && finding.evidence.relevance != Relevance::Current
                && (had_nothing_to_treat || was_hindered || successes.iter().any(is_like_today));
            finding.verdict = Verdict::Review;
            finding.doubts.extend(doubts(&differing, then));
        }
    }
}

fn today(now: &SignValues, name: &str) -> Option<bool> {
    now.get(name).copied().flatten()
}

fn varies(name: &str, readings: &BTreeSet<&Signs>) -> bool {
    [true, false].iter().all(|value| readings.iter().any(|signs| signs.get(name) == Some(value)))
}

/// Known in both, and unequal.
fn differing<'a>(names: &[&'a String], then: &Signs, now: &SignValues) -> Vec<&'a String> {
    let differs =
        |name: &&String| then.get(*name).zip(today(now, name)).is_some_and(|(was, is)| *was != is);
    names.iter().copied().filter(differs).collect()
}

/// What was yes comes first: it names that day's cause.
fn doubts<'a>(differing: &'a [&String], then: &'a Signs) -> impl Iterator<Item = Doubt> + 'a {
    [true, false].into_iter().flat_map(move |was| {
        let names = differing.iter().filter(move |name| then.get(**name) == Some(&was));
        names.map(move |name| Doubt::SignDiffers { name: (*name).clone(), was })
    })
}

/// The signs that it treats and that are yes, unless another stands in its way.
pub(super) fn treated(action: &Action, now: &SignValues) -> Vec<String> {
    let is_yes = |name: &String| today(now, name) == Some(true);
    let is_hindered = action.unless.iter().any(is_yes);
    action.treats.iter().filter(|name| is_yes(name) && !is_hindered).cloned().collect()
}

pub(super) fn has_nothing_to_treat(action: &Action, now: &SignValues) -> bool {
    !action.treats.is_empty() && action.treats.iter().all(|name| today(now, name) == Some(false))
}

/// How far past readings are from today's, over every sign. It orders, and decides no verdict.
#[derive(Debug, Clone, Default)]
pub struct Likeness {
    /// Today's known signs, each with its weight.
    today: Vec<(String, bool, u32)>,
}

impl Likeness {
    pub(super) fn new(findings: &[Finding], situation: &Situation) -> Self {
        let successes_of = |action: &Action| -> BTreeSet<_> {
            let own = findings
                .iter()
                .filter(|f| f.link.is_some_and(|link| link.action.name == action.name));
            own.filter(|f| f.is_proof()).map(Finding::signs).collect()
        };
        if situation.signs.is_empty() {
            return Self::default();
        }
        let successes: Vec<_> = situation.actions.iter().map(successes_of).collect();
        let weighed = |(name, value): (&String, &Option<bool>)| {
            let is_noisy = successes.iter().any(|readings| varies(name, readings));
            let is_treated = situation.actions.iter().any(|action| action.treats.contains(name));
            Some((name.clone(), (*value)?, if is_noisy && !is_treated { 1 } else { TELLING }))
        };
        Self { today: situation.signs.iter().filter_map(weighed).collect() }
    }

    /// `None` if no sign is known in both.
    pub fn distance(&self, then: &Signs) -> Option<u32> {
        let weights = self
            .today
            .iter()
            .filter_map(|(name, is, weight)| Some(weight * u32::from(then.get(name)? != is)));
        weights.reduce(|sum, weight| sum + weight)
    }

    /// The telling sign that differs, with what it was. One that was yes is preferred.
    pub fn difference(&self, then: &Signs) -> Option<(String, bool)> {
        let differing = self
            .today
            .iter()
            .filter(|(name, is, weight)| *weight == TELLING && then.get(name) == Some(&!is));
        differing.min_by_key(|(_, is, _)| *is).map(|(name, is, _)| (name.clone(), !is))
    }
}

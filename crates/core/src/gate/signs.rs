//! What the signs, then and now, say about an action's past attempts.

use std::collections::BTreeSet;

use super::{Doubt, Relevance, Situation, Verdict, attempt::Finding};
use crate::domain::{Action, Outcome, SignValues, Signs};

/// How much a differing sign counts in a distance.
pub const TELLING: u32 = 16;
/// One that no action treats, where others are treated.
pub(super) const UNTREATED: u32 = 3;
/// One that a fix has worked with either way.
const NOISY: u32 = 1;

/// Revises the findings on `action`. Without configured signs it changes nothing.
pub(super) fn apply(action: &Action, findings: &mut [Finding], situation: &Situation) {
    let now = situation.signs;
    let successes = signs_of_successes(action, findings.iter());
    let lasting = signs_of_successes(action, findings.iter().filter(|f| !f.has_drifted()));
    let is_compared = |name: &&String| match action.treats.as_slice() {
        _ if action.unless.contains(name) => true,
        [] => !varies(name, &successes),
        treats => treats.contains(name),
    };
    let compared: Vec<_> = now.keys().filter(is_compared).collect();
    for finding in findings.iter_mut().filter(|f| f.is_about(action) && !compared.is_empty()) {
        let then = finding.signs();
        let mut differing = differing(&compared, then, now);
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
        } else if finding.attempt().outcome == Outcome::Temporary {
            // Without `treats`, any sign that happens to differ would excuse it.
            differing.retain(|name| is_treated(name, situation) || !successes.is_empty());
            finding.doubts.extend(doubts(&differing, then));
        } else if finding.verdict == Verdict::Avoid {
            // What worked before the environment changed cannot explain away a failure since.
            let is_since = finding.drift(situation).is_some_and(|changes| changes.is_empty());
            let successes = if is_since { &lasting } else { &successes };
            let may_be_set_aside = finding.attempt().outcome == Outcome::Failure
                && finding.evidence.relevance != Relevance::Current;
            let is_other = match differing.as_slice() {
                [] if may_be_set_aside
                    && action.treats.iter().any(|name| is_yes_in_both(name, then, now)) =>
                {
                    differing = telling_apart(then, successes, situation);
                    true
                }
                _ => {
                    could_not_help(action, then, now)
                        || successes
                            .iter()
                            .any(|success| is_like(success, &compared, &differing, now))
                }
            };
            if !differing.is_empty() {
                finding.verdict = Verdict::Review;
                finding.is_of_another_cause = may_be_set_aside && is_other;
                finding.doubts.extend(doubts(&differing, then));
            }
        }
    }
}

/// Names the signs that differ from each time that a fix outside the catalogue worked.
pub(super) fn doubt_by_hand(own: &mut [Finding], now: &SignValues) {
    let successes = own.iter().filter(|f| f.is_proof()).map(Finding::signs).collect();
    let compared: Vec<_> = now.keys().filter(|name| !varies(name, &successes)).collect();
    for finding in own {
        let then = finding.signs();
        finding.doubts.extend(doubts(&differing(&compared, then, now), then));
    }
}

fn signs_of_successes<'a, 'b: 'a>(
    action: &Action,
    findings: impl Iterator<Item = &'a Finding<'b>>,
) -> BTreeSet<&'b Signs> {
    findings.filter(|f| f.is_about(action) && f.is_proof()).map(Finding::signs).collect()
}

/// It had nothing to treat, or something stood in its way, and today that is not so.
fn could_not_help(action: &Action, then: &Signs, now: &SignValues) -> bool {
    let had_nothing_to_treat = action.treats.iter().all(|name| then.get(name) == Some(&false))
        && action.treats.iter().any(|name| today(now, name) == Some(true));
    let was_hindered = action.unless.iter().any(|name| then.get(name) == Some(&true))
        && action.unless.iter().all(|name| today(now, name) == Some(false));
    had_nothing_to_treat || was_hindered
}

/// Strictly, so that a sign which cannot be read today never makes two readings equal.
fn is_like(success: &Signs, compared: &[&String], differing: &[&String], now: &SignValues) -> bool {
    let is_equal =
        |name: &&String| success.get(*name).is_none_or(|was| today(now, name) == Some(*was));
    compared.iter().all(is_equal) && differing.iter().any(|name| success.contains_key(*name))
}

/// One treated sign can go with two causes: the app is down after a crash, and after a bad release.
/// These are the signs, of those that some action treats, in which a failure differs from every
/// success. There are none unless today is like the successes in all of them.
fn telling_apart<'a>(
    failure: &Signs,
    successes: &BTreeSet<&Signs>,
    situation: &Situation<'a>,
) -> Vec<&'a String> {
    let mut differing = Vec::new();
    for name in situation
        .signs
        .keys()
        .filter(|name| is_treated(name, situation) && !varies(name, successes))
    {
        let Some(usual) = successes.iter().find_map(|signs| signs.get(name)) else { continue };
        // One that was unknown then may have differed too.
        if failure.get(name) != Some(usual) && today(situation.signs, name) != Some(*usual) {
            return Vec::new();
        }
        differing.extend((failure.get(name) == Some(&!usual)).then_some(name));
    }
    differing
}

/// Whether a sign that `action` treats, or that stands in its way, was other than it is now.
pub(super) fn differ_for(action: &Action, then: &Signs, now: &SignValues) -> bool {
    let own: Vec<_> = action.treats.iter().chain(&action.unless).collect();
    !differing(&own, then, now).is_empty()
}

fn is_treated(name: &String, situation: &Situation) -> bool {
    situation
        .actions
        .iter()
        .any(|action| action.treats.contains(name) || action.unless.contains(name))
}

fn is_yes_in_both(name: &str, then: &Signs, now: &SignValues) -> bool {
    then.get(name) == Some(&true) && today(now, name) == Some(true)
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
pub struct SignDistance {
    /// Today's signs, each with its weight.
    today: Vec<(String, Option<bool>, u32)>,
}

impl SignDistance {
    pub(super) fn new(findings: &[Finding], situation: &Situation) -> Self {
        if situation.signs.is_empty() {
            return Self::default();
        }
        let successes: Vec<_> = (situation.actions.iter())
            .map(|action| signs_of_successes(action, findings.iter()))
            .collect();
        let has_treats = situation.signs.keys().any(|name| is_treated(name, situation));
        let weight = |name: &String| match successes.iter().any(|readings| varies(name, readings)) {
            _ if is_treated(name, situation) => TELLING,
            true => NOISY,
            false if has_treats => UNTREATED,
            false => TELLING,
        };
        Self {
            today: situation
                .signs
                .iter()
                .map(|(name, value)| (name.clone(), *value, weight(name)))
                .collect(),
        }
    }

    /// `None` if no sign is known in both. A yes that the other side cannot confirm counts half.
    pub fn to(&self, then: &Signs) -> Option<u32> {
        let cost =
            |(name, is, weight): &(String, Option<bool>, u32)| match (then.get(name).copied(), *is)
            {
                (Some(was), Some(is)) if was != is => *weight,
                (Some(true), None) | (None, Some(true)) => weight / 2,
                _ => 0,
            };
        let is_comparable =
            self.today.iter().any(|(name, is, _)| is.is_some() && then.contains_key(name));
        is_comparable.then(|| self.today.iter().map(cost).sum())
    }

    /// A sign that differs and is no noise, with what it was. A yes names that day's cause, so it
    /// comes first; then the weightiest.
    pub fn difference(&self, then: &Signs) -> Option<(String, bool)> {
        let known =
            self.today.iter().filter_map(|(name, is, weight)| Some((name, (*is)?, *weight)));
        let differing =
            known.filter(|(name, is, weight)| *weight > NOISY && then.get(*name) == Some(&!is));
        differing
            .min_by_key(|(_, is, weight)| (*is, std::cmp::Reverse(*weight)))
            .map(|(name, is, _)| (name.clone(), !is))
    }
}

//! How well each action's past explains today's signs. It orders, and decides no verdict.
//!
//! This is naive Bayes, with each fix standing for the cause that it cures. Counting every night
//! makes it hard for one wrong or missing sign to mislead it.

use super::{Relevance, Situation, TELLING, attempt::Finding};
use crate::domain::{Action, Outcome, Signs};

/// How many nights a fix that has never worked counts as, if a sign that it treats is yes.
const UNPROVEN: f64 = 0.25;
/// How often a treated sign is yes when the action helps, until its past says otherwise.
const TREATED_IS_YES: f64 = 0.9;
const SELDOM: f64 = 0.05;
/// How many nights that expectation counts as. With fewer, one odd sign would count more against a
/// fix the longer its record is.
const EXPECTATION: f64 = 4.0;
/// What a night counts for, for each telling sign in which it differs from today.
const ONE_SIGN_AWAY: f64 = 0.3;

/// Higher is likelier. `None` if nothing speaks for it, or if it has been tried in this incident.
pub(super) fn of(
    action: &Action,
    own: &[&Finding],
    findings: &[Finding],
    situation: &Situation,
) -> Option<f64> {
    let own = || own.iter().copied();
    let is_spent = own().any(|f| f.evidence.relevance == Relevance::Current && f.is_by_name());
    let last_failure = own().filter(|f| f.stands_against()).filter_map(Finding::at).max();
    let weight = |success: &Finding| match (success.has_drifted(), success.at() < last_failure) {
        (false, false) => 1.0,
        (false, true) | (true, false) => 0.7,
        // The change may be why it has failed since.
        (true, true) => 0.05,
    };
    let nights: Vec<_> = own().filter(|f| f.is_proof()).map(|f| (f.signs(), weight(f))).collect();
    let is_treating = !super::signs::treated(action, situation.signs).is_empty();
    let has_harmed = own().any(|f| f.binds && f.attempt().outcome == Outcome::Harmful);
    if is_spent || has_harmed || (nights.is_empty() && !is_treating) {
        return None;
    }
    let likelihood = |(name, today): (&String, &Option<bool>)| {
        let expected = match today {
            None => SELDOM,
            Some(true) => expected_yes(name, action, findings),
            Some(false) => 1.0 - expected_yes(name, action, findings),
        };
        let is_read = |signs: &Signs| signs.contains_key(name) || today.is_none();
        let read = || nights.iter().filter(|(signs, _)| !signs.is_empty() && is_read(signs));
        let alike = read().filter(|(signs, _)| signs.get(name) == today.as_ref()).count();
        let share = (alike as f64 + EXPECTATION * expected) / (read().count() as f64 + EXPECTATION);
        // When the monitoring is down, many are unknown at once. That says nothing against a fix.
        if today.is_none() { share.max(expected) } else { share }
    };
    let prior = UNPROVEN + nights.iter().map(|(_, weight)| weight).sum::<f64>();
    let prior = prior / (1 + 4 * own().filter(|f| f.is_relapse()).count()) as f64;
    let prior = prior * share_fixed(action, findings);
    Some(prior.ln() + situation.signs.iter().map(likelihood).map(f64::ln).sum::<f64>())
}

/// Of its tries on nights like this one. A failure that the signs set aside counts too, a little:
/// the sign that sets it aside may have been wrong.
fn share_fixed(action: &Action, findings: &[Finding]) -> f64 {
    let nearness = |f: &Finding| {
        ONE_SIGN_AWAY.powf(f64::from(f.distance.unwrap_or_default()) / f64::from(TELLING))
    };
    let tries = || findings.iter().filter(|f| f.binds && f.is_about(action) && f.is_by_name());
    let fixed = 0.5 + tries().filter(|f| f.is_proof()).map(nearness).sum::<f64>();
    let failed: f64 = tries().filter(|f| f.attempt().outcome.is_failure()).map(nearness).sum();
    fixed / (fixed + failed)
}

/// For a sign that it does not treat: how often that was yes when a fix for something else worked.
fn expected_yes(name: &String, action: &Action, findings: &[Finding]) -> f64 {
    if action.treats.contains(name) {
        return TREATED_IS_YES / action.treats.len() as f64;
    }
    if action.unless.contains(name) {
        return SELDOM;
    }
    let is_by_chance = |f: &&Finding| f.link.is_none_or(|link| !link.action.treats.contains(name));
    let proofs = findings.iter().filter(|f| f.is_proof()).filter(is_by_chance);
    let (yes, all) = (proofs.filter_map(|f| f.signs().get(name)))
        .fold((0.0, 0.0), |(yes, all), was| (yes + f64::from(u8::from(*was)), all + 1.0));
    ((yes + 4.0 * SELDOM) / (all + 2.0)).min(TREATED_IS_YES)
}

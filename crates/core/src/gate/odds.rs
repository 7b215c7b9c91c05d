//! How well each action's past explains today's signs. It orders, and decides no verdict.
//!
//! This is naive Bayes, with each fix standing for the cause that it cures. Counting every night
//! makes it hard for one wrong or missing sign to mislead it.

use super::{Relevance, Situation, TELLING, attempt::Finding, expectation::Expectations};
use crate::domain::{Action, Outcome};

/// How many nights a fix that has never worked counts as, if a sign that it treats is yes.
const UNPROVEN: f64 = 0.25;
/// How often a sign cannot be read, and how many nights that expectation counts as.
const UNREAD: f64 = 0.05;
const UNREAD_NIGHTS: f64 = 4.0;
/// What a night counts for, for each telling sign in which it differs from today.
const ONE_SIGN_AWAY: f64 = 0.3;

/// Higher is likelier. `None` if nothing speaks for it, or if it has been tried in this incident.
pub(super) fn of(
    action: &Action,
    own: &[&Finding],
    findings: &[Finding],
    expectations: &Expectations,
    situation: &Situation,
) -> Option<f64> {
    let own = || own.iter().copied();
    let is_spent = own().any(|f| f.evidence.relevance == Relevance::Current && f.is_by_name());
    let last_failure = own().filter(|f| f.stands_against()).filter_map(Finding::at).max();
    let weight = |success: &Finding| {
        // A change may be why it has failed since.
        let (if_since, if_before) = if success.has_drifted() { (0.7, 0.3) } else { (1.0, 0.7) };
        let before = success.times_before(last_failure);
        if_before * before as f64 + if_since * (success.times() - before) as f64
    };
    let proofs: Vec<_> = own().filter(|f| f.is_proof()).collect();
    let is_treating = !super::signs::treated(action, situation.signs).is_empty();
    let has_harmed = own().any(|f| f.binds && f.attempt().outcome == Outcome::Harmful);
    if is_spent || has_harmed || (proofs.is_empty() && !is_treating) {
        return None;
    }
    let nights: Vec<_> = proofs.iter().copied().filter(|f| !f.signs().is_empty()).collect();
    let count = |findings: &mut dyn Iterator<Item = &Finding>| {
        findings.map(Finding::times).sum::<usize>() as f64
    };
    let likelihood = |(name, today): (&String, &Option<bool>)| match today {
        Some(true) => expectations.of_yes(name, action, &nights),
        Some(false) => 1.0 - expectations.of_yes(name, action, &nights),
        // When the monitoring is down, many are unknown at once. That says nothing against a fix.
        None => {
            let unread =
                count(&mut nights.iter().copied().filter(|f| !f.signs().contains_key(name)));
            let all = count(&mut nights.iter().copied());
            ((unread + UNREAD_NIGHTS * UNREAD) / (all + UNREAD_NIGHTS)).max(UNREAD)
        }
    };
    let prior = UNPROVEN + proofs.iter().map(|proof| weight(proof)).sum::<f64>();
    let prior = prior / (1.0 + 4.0 * count(&mut own().filter(|f| f.is_relapse())));
    let prior = prior * share_fixed(action, findings);
    Some(prior.ln() + situation.signs.iter().map(likelihood).map(f64::ln).sum::<f64>())
}

/// Of its tries on nights like this one. A failure that the signs set aside counts too, a little:
/// the sign that sets it aside may have been wrong.
fn share_fixed(action: &Action, findings: &[Finding]) -> f64 {
    let nearness = |f: &Finding| {
        let signs_away = f64::from(f.distance.unwrap_or_default()) / f64::from(TELLING);
        f.times() as f64 * ONE_SIGN_AWAY.powf(signs_away)
    };
    let tries = || findings.iter().filter(|f| f.binds && f.is_about(action) && f.is_by_name());
    let fixed = 0.5 + tries().filter(|f| f.is_proof()).map(nearness).sum::<f64>();
    let failed: f64 = tries().filter(|f| f.attempt().outcome.is_failure()).map(nearness).sum();
    fixed / (fixed + failed)
}

//! Fixes that no catalogue action stands for. They are proposed in a person's own words, to be
//! done by hand, and never to a script.

use std::collections::{BTreeSet, HashSet};

use super::{
    ActionRuling, Doubt, Hold, Reason, Relevance, Situation, Verdict, action,
    attempt::{self, Finding, weigh},
    expectation::Expectations,
    odds,
    reason::citing,
    signs,
};
use crate::{
    domain::{Action, Outcome, Params, words},
    sorting::Sorting,
};

const MOST_STEPS: usize = 3;

/// `findings` has the most telling first.
pub(super) fn steps<'a>(
    findings: &[Finding<'a>],
    expectations: &Expectations,
    situation: &Situation,
) -> Vec<ActionRuling> {
    let is_outside =
        |f: &&Finding| !f.names_an_action() && !f.link.is_some_and(|link| link.action.is_generic);
    let outside = || findings.iter().filter(is_outside);
    let said = |f: &Finding| words::split(&f.attempt().words());
    let is_a_fix = |f: &&Finding| f.attempt().has_helped();
    let is_spent = |f: &&Finding| {
        f.stands_against() || f.evidence.relevance == Relevance::Current && !f.is_relapse()
    };
    let mut seen: HashSet<_> = outside()
        .filter(is_spent)
        .flat_map(|f| [said(f), words::split(&f.attempt().action)])
        .collect();
    let harmful: Vec<_> =
        findings.iter().filter(|f| f.binds && f.attempt().outcome == Outcome::Harmful).collect();
    let is_safe = |f: &&Finding| {
        let steps = &f.attempt().steps;
        !harmful.iter().any(|harm| {
            f.linked.steps.iter().any(|step| harm.is_about(step))
                || steps.iter().any(|step| step.action == harm.attempt().action)
        })
    };
    let fixes = outside()
        .filter(is_a_fix)
        .filter(is_safe)
        .filter(|f| seen.insert(said(f)))
        .take(MOST_STEPS);
    let rule = |first: &Finding| {
        let words = first.attempt().words();
        let same = outside().filter(is_a_fix).filter(|f| f.attempt().words() == words);
        // It is judged as the words that it is, and not as an action of its kind.
        let alone = |f: &Finding<'a>| Finding {
            distance: f.distance,
            ..weigh(f.evidence, &attempt::fixes(f.evidence), f.linked, None, situation)
        };
        step(&words, same.map(alone).collect(), findings, expectations, situation)
    };
    fixes.filter_map(rule).collect()
}

/// `own` has each time that it worked, for good or for a while.
fn step(
    words: &str,
    mut own: Vec<Finding>,
    findings: &[Finding],
    expectations: &Expectations,
    situation: &Situation,
) -> Option<ActionRuling> {
    own.dedup_by(|one, other| std::ptr::eq(one.attempt(), other.attempt()));
    own.order_by_key(|f| (f.evidence.relevance != Relevance::Current, !f.is_relapse()));
    signs::doubt_by_hand(&mut own, situation.signs);
    for finding in &mut own {
        finding.verdict = Verdict::Review;
        finding.doubts.push(Doubt::NotInCatalogue);
    }
    let own: Vec<_> = own.iter().collect();
    let first = *own.first()?;
    let success = own.iter().find(|f| f.attempt().outcome == Outcome::Success);
    let is_held = first.evidence.relevance == Relevance::Current;
    let action = Action::manual(words, first.attempt().kind, "");
    let mut reasons = citing(&[first]);
    reasons.extend(is_held.then_some(Reason::Held(Hold::WhileUnsettled)));
    Some(ActionRuling {
        is_by_hand: true,
        verdict: Verdict::Review,
        offered: !is_held,
        reasons,
        failures: Vec::new(),
        times_failed: 0,
        worked: success.map(|success| action::worked(success, &own)),
        treated: Vec::new(),
        has_nothing_to_treat: false,
        odds: odds::of(&action, &own, findings, expectations, situation),
        has_failed_alike: false,
        is_promising: success.is_some(),
        has_relapsed: first.is_relapse(),
        params: Params::new(),
        incidents: vec![first.evidence.incident.key.clone()],
        proven: BTreeSet::new(),
        disproven: BTreeSet::new(),
        action,
    })
}

//! Fixes that no catalogue action stands for. They are proposed in a person's own words, to be
//! done by hand, and never to a script.

use std::collections::{BTreeSet, HashSet};

use super::{
    ActionRuling, Doubt, Relevance, Situation, Verdict, action,
    attempt::{Finding, weigh},
    reason::citing,
};
use crate::domain::{Action, Outcome, Params, words};

const MOST_STEPS: usize = 3;

/// `findings` has the most telling first.
pub(super) fn steps(findings: &[Finding], situation: &Situation) -> Vec<ActionRuling> {
    let is_outside =
        |f: &&Finding| !f.names_an_action() && !f.link.is_some_and(|link| link.action.is_generic);
    let outside = || findings.iter().filter(is_outside);
    let is_spent = |f: &&Finding| f.stands_against() || f.evidence.relevance == Relevance::Current;
    let mut seen: HashSet<_> =
        outside().filter(is_spent).map(|f| words::split(&f.attempt().action)).collect();
    let fixes = outside().filter(|f| f.attempt().outcome == Outcome::Success);
    let fixes = fixes.filter(|f| seen.insert(words::split(&f.attempt().action)));
    fixes
        .take(MOST_STEPS)
        .map(|fix| {
            step(Finding {
                distance: fix.distance,
                ..weigh(fix.evidence, fix.linked, None, situation)
            })
        })
        .collect()
}

fn step(mut fix: Finding) -> ActionRuling {
    fix.verdict = Verdict::Review;
    fix.doubts.push(Doubt::NotInCatalogue);
    ActionRuling {
        action: Action::manual(&fix.attempt().action, fix.attempt().kind, ""),
        is_by_hand: true,
        verdict: Verdict::Review,
        offered: true,
        reasons: citing(&[&fix]),
        failures: Vec::new(),
        worked: Some(action::worked(&fix, &[&fix])),
        treated: Vec::new(),
        is_promising: true,
        params: Params::new(),
        incidents: vec![fix.evidence.incident.key.clone()],
        proven: BTreeSet::new(),
        disproven: BTreeSet::new(),
    }
}

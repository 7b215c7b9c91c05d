//! Fixes that no catalogue action stands for. They are proposed in a person's own words, to be
//! done by hand, and never to a script.

use std::collections::{BTreeSet, HashSet};

use super::{
    ActionRuling, Doubt, Relevance, Situation, Verdict, action,
    attempt::{Finding, weigh},
    odds,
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
    let said = |f: &Finding| words::split(&f.attempt().words());
    let mut seen: HashSet<_> = outside().filter(is_spent).map(said).collect();
    let fixes = outside().filter(|f| f.attempt().outcome == Outcome::Success);
    let fixes = fixes.filter(|f| seen.insert(said(f)));
    fixes
        .take(MOST_STEPS)
        .map(|fix| {
            let fix = Finding {
                distance: fix.distance,
                ..weigh(fix.evidence, fix.linked, None, situation)
            };
            let mut ruling = step(fix.clone());
            ruling.odds = odds::of(&ruling.action, &[&fix], findings, situation);
            ruling
        })
        .collect()
}

fn step(mut fix: Finding) -> ActionRuling {
    fix.verdict = Verdict::Review;
    fix.doubts.push(Doubt::NotInCatalogue);
    ActionRuling {
        action: Action::manual(&fix.attempt().words(), fix.attempt().kind, ""),
        is_by_hand: true,
        verdict: Verdict::Review,
        offered: true,
        reasons: citing(&[&fix]),
        failures: Vec::new(),
        worked: Some(action::worked(&fix, &[&fix])),
        treated: Vec::new(),
        odds: None,
        is_promising: true,
        params: Params::new(),
        incidents: vec![fix.evidence.incident.key.clone()],
        proven: BTreeSet::new(),
        disproven: BTreeSet::new(),
    }
}

//! The second table: an action's verdict is the first row that applies.

use super::{Relevance, Situation, Verdict, attempt::Finding, reasons};
use crate::domain::{Action, Key, LinkStrength, Outcome, Params, time};

#[derive(Debug, Clone)]
pub struct ActionRuling {
    pub action: Action,
    pub verdict: Verdict,
    /// Whether a chooser may see it.
    pub offered: bool,
    pub reasons: Vec<String>,
    /// The ids of the attempts that a person would have to retract.
    pub failures: Vec<String>,
    /// Its most telling success.
    pub worked: Option<Worked>,
    /// The incidents that its reasons rest on, most telling first.
    pub incidents: Vec<Key>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Worked {
    pub incident: String,
    /// What was done there, in its own words.
    pub words: String,
    /// Those of its parameters that are still valid.
    pub params: Params,
    /// How well its incident matches: 1 for the same problem.
    pub strength: f32,
    /// Higher is the better bet.
    pub merit: (bool, i64),
}

pub(super) fn rule(action: &Action, findings: &[Finding], situation: &Situation) -> ActionRuling {
    let own: Vec<_> = findings
        .iter()
        .filter(|f| f.link.is_some_and(|link| link.action.name == action.name))
        .collect();
    let matching = |test: &dyn Fn(&Finding) -> bool| {
        own.iter().copied().filter(|f| test(f)).collect::<Vec<_>>()
    };
    let now = situation.now;

    let failures = matching(&|f| f.verdict == Verdict::Avoid);
    let firm_failures =
        matching(&|f| f.verdict == Verdict::Avoid && f.is_by_name() && !f.later_worked);
    let unsettled = matching(&|f| {
        f.evidence.relevance == Relevance::Current
            && matches!(f.attempt.outcome, Outcome::Unknown | Outcome::Temporary)
    });
    let just_run = matching(&|f| {
        f.binds
            && f.attempt.ran
            && f.is_by_name()
            && f.attempt.at.is_some_and(|at| time::since(at, now) < action.hold_for)
    });
    let trusted = matching(&|f| f.verdict == Verdict::Use);
    let successes = matching(&|f| f.attempt.outcome == Outcome::Success);

    // A chooser goes by the best success, so that is the first thing to read about.
    let mut mixed = own.clone();
    if let Some(best) = own.iter().position(|f| f.attempt.outcome == Outcome::Success) {
        mixed.get_mut(..=best).into_iter().for_each(|ahead| ahead.rotate_right(1));
    }

    let (verdict, offered, grounds) = if !firm_failures.is_empty() {
        (Verdict::Avoid, false, &firm_failures)
    } else if let Some(grounds) =
        [&failures, &unsettled, &just_run].into_iter().find(|found| !found.is_empty())
    {
        (Verdict::Review, false, grounds)
    } else if !trusted.is_empty() {
        (Verdict::Use, true, &trusted)
    } else if !own.is_empty() {
        (Verdict::Review, true, &mixed)
    } else {
        (Verdict::Untried, true, &own)
    };

    let mut reasons = reasons::of(grounds, now);
    if !failures.is_empty() {
        reasons.extend(reasons::worked_too(&failures, &successes));
        reasons.extend(
            (verdict == Verdict::Review).then(|| "held back: only a person may pick it".to_owned()),
        );
    } else if !unsettled.is_empty() {
        reasons.push("held back while that stands in the open incident".to_owned());
    } else if !just_run.is_empty() {
        reasons.push(format!("held back for {} after a run", time::span(action.hold_for)));
    } else if verdict == Verdict::Use {
        reasons.extend(reasons::of(
            &matching(&|f| f.binds && f.attempt.outcome == Outcome::Temporary),
            now,
        ));
    }
    ActionRuling {
        action: action.clone(),
        verdict,
        offered,
        reasons,
        failures: failures.iter().map(|finding| finding.attempt.id.clone()).collect(),
        worked: successes.first().map(|best| worked(action, best, &own)),
        incidents: grounds
            .iter()
            .take(reasons::SHOWN)
            .map(|f| f.evidence.incident.key.clone())
            .collect(),
    }
}

fn worked(action: &Action, best: &Finding, all: &[&Finding]) -> Worked {
    let is_exact = best.link.is_some_and(|link| link.strength == LinkStrength::Name);
    let still_valid = |(name, value): (&String, &String)| {
        Some((name.clone(), action.params.get(name)?.accepts.check(value).ok()?))
    };
    let peers = all.iter().filter(|finding| finding.binds == best.binds);
    let record: i64 =
        peers.map(|finding| if finding.attempt.outcome == Outcome::Success { 1 } else { -1 }).sum();
    // Fewer doubts beat a longer record; among look-alikes, the closest match comes first.
    let strength =
        if best.evidence.relevance == Relevance::Similar { best.evidence.strength } else { 1.0 };
    let closeness = (strength * 1e6) as i64;
    Worked {
        incident: best.evidence.incident.id.clone(),
        words: best.attempt.action.clone(),
        params: best.attempt.params.iter().filter(|_| is_exact).filter_map(still_valid).collect(),
        strength,
        merit: (best.binds, closeness - 1000 * best.doubts.len() as i64 + record.clamp(-999, 999)),
    }
}

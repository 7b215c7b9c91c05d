//! The second table: an action's verdict is the first row that applies.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::{
    Citation, Hold, Reason, Relevance, Situation, Verdict,
    attempt::{Finding, times},
    expectation::Expectations,
    odds,
    reason::{self, citing},
    sequence, signs,
};
use crate::domain::{Action, Attempt, HARM_COUNTS_FOR, Key, Outcome, Params, Step, time};

#[derive(Debug, Clone)]
pub struct ActionRuling {
    pub action: Action,
    /// The action is not in the catalogue: its name is what a person once said that they did.
    pub is_by_hand: bool,
    pub verdict: Verdict,
    /// Whether a chooser may see it.
    pub offered: bool,
    pub reasons: Vec<Reason>,
    /// The ids of the attempts that a person would have to retract.
    pub failures: Vec<String>,
    /// How many those are, with the ones that they stand for.
    pub times_failed: usize,
    /// Its most telling success.
    pub worked: Option<Worked>,
    /// The signs that it treats and that are yes.
    pub treated: Vec<String>,
    /// Every sign that it treats is no.
    pub has_nothing_to_treat: bool,
    /// How well its past fits today's signs, as a logarithm. Only comparisons mean anything.
    pub odds: Option<f64>,
    /// It has failed under today's very signs.
    pub(super) has_failed_alike: bool,
    /// It has worked, or something else of its kind has.
    pub is_promising: bool,
    /// It has held only for a while, on what may be this cause.
    pub has_relapsed: bool,
    /// What it runs with, unless asked otherwise: those that worked and still hold, and those that
    /// today's alert gives.
    pub params: Params,
    /// The incidents that its reasons rest on, most telling first.
    pub incidents: Vec<Key>,
    /// Each set of parameters with which it earns `use`, defaults included.
    pub(super) proven: BTreeSet<Params>,
    /// Each set with which it earns `avoid`, as far as it is known.
    pub(super) disproven: BTreeSet<Params>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Worked {
    pub incident: String,
    /// What was done there, in its own words.
    pub words: String,
    /// How well its incident matches: 1 for the same problem.
    pub strength: f32,
    /// How far today's signs are from the nearest under which it has worked, if they can be compared.
    pub distance: Option<u32>,
    /// How often it has worked on this problem.
    pub times: usize,
    /// How many of those were under today's signs, noise apart.
    pub times_alike: usize,
    /// The id of that attempt, if a person typed it as a command that is not in the catalogue.
    pub typed: Option<String>,
    /// What that attempt did, step by step.
    pub steps: Vec<Step>,
    /// Higher is the better bet. Between equals, it is the one that worked last.
    pub merit: (bool, i64, Option<Timestamp>),
}

pub(super) fn rule(
    action: &Action,
    findings: &[Finding],
    beside: &[Finding],
    expectations: &Expectations,
    situation: &Situation,
) -> ActionRuling {
    let is_own = |f: &&Finding| f.is_about(action) || sequence::is_harm_by_a_step(f, action);
    let (set_aside, own): (Vec<_>, Vec<_>) =
        findings.iter().filter(is_own).partition(|f| f.is_of_another_cause);
    let matching = |test: &dyn Fn(&Finding) -> bool| {
        own.iter().copied().filter(|f| test(f)).collect::<Vec<_>>()
    };
    let is_within =
        |at: Option<_>, span| at.is_some_and(|at| time::is_within(at, span, situation.now));

    let failures = matching(&|f| f.verdict == Verdict::Avoid);
    let firm_failures =
        matching(&|f| f.verdict == Verdict::Avoid && f.is_by_name() && !f.later_worked);
    let other_failures = matching(&|f| f.stands_against());
    let mut unsettled = matching(&|f| {
        f.evidence.relevance == Relevance::Current
            && matches!(f.attempt().outcome, Outcome::Unknown | Outcome::Temporary)
    });
    unsettled.extend(sequence::steps_under_way(action, findings));
    let just_run = matching(&|f| {
        f.binds && f.attempt().ran && f.is_by_name() && is_within(f.attempt().at, action.hold_for)
    });
    let trusted = matching(&|f| f.verdict == Verdict::Use);
    let successes = matching(&|f| f.attempt().outcome == Outcome::Success);
    let mut warnings = matching(&|f| {
        f.is_here && f.attempt().outcome == Outcome::Harmful && is_within(f.at(), HARM_COUNTS_FOR)
    });
    warnings.extend(unfinished_last_run(&own));
    warnings.extend(action.steps.iter().filter_map(|step| {
        unfinished_last_run(&findings.iter().filter(|f| f.is_about(step)).collect::<Vec<_>>())
    }));
    warnings.extend(matching(&|f| f.is_relapse()));
    let steps = sequence::as_a_step(action, findings, situation);
    let whole = steps.iter().find(|f| !f.linked.steps.is_empty()).map(|f| f.attempt().words());
    let has_just_failed = |f: &&Finding| {
        f.is_about(action) && f.is_by_name() && f.attempt().outcome > Outcome::Unknown
    };
    let failed_beside: Vec<_> = beside.iter().filter(has_just_failed).collect();
    // Another fix of its kind says little for a command, but it is all that a built-in step is.
    let best =
        trusted.iter().chain(&successes).copied().find(|f| f.is_by_name() || action.is_generic);

    let held = [
        (&failures, Hold::ForAPerson),
        (&other_failures, Hold::ForAPerson),
        (&unsettled, Hold::WhileUnsettled),
        (&steps, Hold::OnlyAStep(whole)),
        (&failed_beside, Hold::FailedBeside),
        (&just_run, Hold::AfterRun(action.hold_for)),
    ]
    .into_iter()
    .find(|(grounds, _)| !grounds.is_empty());
    let is_useless = signs::has_nothing_to_treat(action, situation.signs);
    let (verdict, grounds) = match &held {
        _ if !firm_failures.is_empty() => (Verdict::Avoid, firm_failures.clone()),
        // On this problem, it is still untried.
        Some((grounds, Hold::FailedBeside)) if own.is_empty() => {
            (Verdict::Untried, (*grounds).clone())
        }
        Some((grounds, _)) => (Verdict::Review, (*grounds).clone()),
        None if is_useless => (Verdict::Review, led_by(best.into_iter(), &own)),
        None if own.is_empty() => (Verdict::Untried, Vec::new()),
        None if trusted.is_empty() => {
            (Verdict::Review, led_by(best.into_iter().chain(warnings), &own))
        }
        None if !warnings.is_empty() => {
            (Verdict::Review, led_by(warnings.into_iter().take(1), &trusted))
        }
        None => (Verdict::Use, trusted.clone()),
    };

    // That the whole sequence worked must not read as if this step had.
    let is_the_whole = |f: &Finding| !is_own(&f) && steps.iter().any(|step| std::ptr::eq(*step, f));
    let cited: Vec<_> = grounds.iter().copied().filter(|f| !is_the_whole(f)).collect();
    let mut reasons = citing(&cited);
    reasons.extend(reason::also_worked(&failures, &successes));
    reasons.extend(
        held.iter()
            .filter(|_| verdict != Verdict::Avoid)
            .map(|(_, hold)| Reason::Held(hold.clone())),
    );
    if is_useless && held.is_none() {
        reasons.push(Reason::Held(Hold::NothingToTreat(action.treats.clone())));
    }
    reasons.extend(set_aside.first().filter(|_| held.is_none()).map(|first| {
        Reason::AnotherCause {
            first: Box::new(Citation::of(first)),
            times: times(set_aside.iter().copied()),
        }
    }));
    let from_alert = action.params_from(situation.labels);
    let for_today = |success: Option<&Finding>| -> Params {
        let lasting = success.map(|success| lasting_params(action, success)).unwrap_or_default();
        lasting.into_iter().chain(from_alert.clone()).collect()
    };
    ActionRuling {
        action: action.clone(),
        is_by_hand: false,
        verdict,
        offered: held.is_none() && !is_useless,
        treated: signs::treated(action, situation.signs),
        has_nothing_to_treat: is_useless,
        odds: odds::of(action, &own, findings, expectations, situation)
            .filter(|_| steps.is_empty() && failed_beside.is_empty()),
        reasons,
        failures: failures.iter().map(|finding| finding.attempt().id.clone()).collect(),
        times_failed: times(failures.iter().copied()),
        worked: best.map(|best| worked(best, &own)),
        has_failed_alike: failures.iter().any(|f| f.distance == Some(0)),
        is_promising: !successes.is_empty(),
        has_relapsed: own.iter().any(|f| f.is_relapse()),
        params: for_today(best),
        incidents: grounds
            .iter()
            .chain(&set_aside)
            .take(reason::CITED)
            .map(|f| f.evidence.incident.key.clone())
            .collect(),
        proven: trusted.iter().map(|f| action.with_defaults(&for_today(Some(f)))).collect(),
        disproven: firm_failures.iter().map(|f| f.params()).collect(),
    }
}

/// The last time that faildna ran it on this service, if that broke off and it has not worked since.
fn unfinished_last_run<'a>(own: &[&'a Finding<'a>]) -> Option<&'a Finding<'a>> {
    let here = || own.iter().copied().filter(|f| f.is_here && f.is_by_name());
    let last = here()
        .filter(|f| f.attempt().ran)
        .max_by_key(|f| (f.at(), f.attempt().could_not_finish()))?;
    let has_worked_since = here().any(|f| {
        f.attempt().outcome == Outcome::Success && f.attempt().confirmed && f.at() > last.at()
    });
    (last.attempt().could_not_finish() && !has_worked_since).then_some(last)
}

/// `first`, and then whatever else is in `rest`.
fn led_by<'a>(
    first: impl Iterator<Item = &'a Finding<'a>>,
    rest: &[&'a Finding<'a>],
) -> Vec<&'a Finding<'a>> {
    let first: Vec<_> = first.collect();
    let rest = rest.iter().filter(|f| !first.iter().any(|lead| std::ptr::eq(*lead, **f)));
    first.iter().chain(rest).copied().collect()
}

/// The parameters of a success that are still valid, and are not of that day.
fn lasting_params(action: &Action, success: &Finding) -> Params {
    let still_valid = |(name, value): (String, String)| {
        let value = action.params.get(&name)?.accepts.check(&value).ok()?;
        (!success.linked.dated_params.contains(&name)).then_some((name, value))
    };
    success.params().into_iter().filter_map(still_valid).collect()
}

pub(super) fn worked<'a>(best: &Finding, all: &[&'a Finding<'a>]) -> Worked {
    let peers = all.iter().filter(|finding| finding.binds == best.binds);
    let record: i64 = peers
        .map(|f| f.times() as i64 * if f.attempt().outcome == Outcome::Success { 1 } else { -1 })
        .sum();
    // Fewer doubts beat a longer record; among look-alikes, the closest match comes first.
    let strength =
        if best.evidence.relevance == Relevance::Similar { best.evidence.strength } else { 1.0 };
    let closeness = (strength * 1e6) as i64;
    let proofs = || all.iter().copied().filter(|f| f.is_proof());
    Worked {
        incident: best.evidence.incident.id.clone(),
        words: best.attempt().words(),
        strength,
        distance: all
            .iter()
            .filter(|f| f.attempt().outcome == Outcome::Success)
            .filter_map(|f| f.distance)
            .min(),
        typed: has_typed_steps(best.attempt()).then(|| best.attempt().id.clone()),
        steps: best.attempt().as_steps(),
        times: times(proofs()),
        times_alike: times(proofs().filter(|f| f.distance.is_some() && !f.had_other_signs)),
        merit: (
            best.binds,
            closeness - 1000 * best.doubts.len() as i64 + record.clamp(-999, 999),
            best.at(),
        ),
    }
}

/// A step that is in the catalogue goes by its name, which has no space in it.
fn has_typed_steps(attempt: &Attempt) -> bool {
    attempt.typed
        || attempt.steps.iter().any(|step| !step.command.is_empty() && step.action.contains(' '))
}

//! What a sequence says about its steps, and they about it.

use super::{ActionRuling, Hold, Reason, Relevance, Situation, Verdict, attempt::Finding, signs};
use crate::domain::{Action, Outcome};

/// The attempts on this cause in which `action` was not the whole of what it took.
pub(super) fn as_a_step<'a>(
    action: &Action,
    findings: &'a [Finding<'a>],
    situation: &Situation,
) -> Vec<&'a Finding<'a>> {
    let has_worked_alone = findings.iter().any(|f| f.is_about(action) && f.is_proof());
    // A sign that none of the steps treats may differ by chance.
    let is_on_another_cause = |f: &Finding| {
        let steps = f.evidence.attempts.iter().flat_map(|one| one.steps.iter().copied());
        f.evidence.relevance != Relevance::Current
            && f.had_other_signs
            && (has_worked_alone
                || steps
                    .chain([action])
                    .any(|step| signs::differ_for(step, f.signs(), situation.signs)))
    };
    let is_a_step = |f: &&Finding| {
        let (attempt, mut steps) = (f.attempt(), f.linked.steps.iter());
        let is_within =
            attempt.outcome != Outcome::Unknown && steps.any(|step| step.name == action.name);
        let was_not_enough =
            (attempt.partial || f.was_a_step) && f.is_about(action) && f.is_by_name();
        f.binds && (is_within || was_not_enough) && !is_on_another_cause(f)
    };
    findings.iter().filter(is_a_step).collect()
}

/// That a sequence has failed is a guess where only its steps were recorded: the first may have been
/// undone in between. A success since then settles it. Each step's own failure stands.
pub(super) fn drop_outdated_guesses(findings: &mut [Finding]) {
    let is_a_fix = |f: &&Finding| f.binds && f.attempt().confirmed && f.attempt().has_helped();
    let fixes: Vec<_> = (findings.iter().filter(is_a_fix))
        .filter_map(|f| {
            Some((f.link.filter(|link| !link.action.steps.is_empty())?.action, f.clone()))
        })
        .collect();
    for guess in findings.iter_mut().filter(|f| f.link.is_some_and(|link| link.is_inferred)) {
        let is_later = |fix: &Finding| match guess.evidence.incident {
            own if own.key == fix.evidence.incident.key => {
                own.in_order(guess.attempt(), fix.attempt())
            }
            _ => {
                guess.evidence.relevance != Relevance::Current
                    && fix.at().is_none_or(|at| guess.at() <= Some(at))
            }
        };
        if fixes.iter().any(|(sequence, fix)| guess.is_about(sequence) && is_later(fix)) {
            (guess.link, guess.verdict, guess.was_a_step) = (None, Verdict::Review, true);
        }
    }
}

/// The tries of its steps in the open incident that have no result yet.
pub(super) fn steps_under_way<'a>(
    action: &Action,
    findings: &'a [Finding<'a>],
) -> Vec<&'a Finding<'a>> {
    let is_under_way = |f: &&Finding| {
        f.evidence.relevance == Relevance::Current
            && f.attempt().outcome == Outcome::Unknown
            && !f.attempt().partial
            && action.steps.iter().any(|step| f.is_about(step))
    };
    findings.iter().filter(is_under_way).collect()
}

/// Harm by a step is harm by the sequence. That a step failed alone says nothing against it.
pub(super) fn is_harm_by_a_step(finding: &Finding, action: &Action) -> bool {
    finding.attempt().outcome == Outcome::Harmful
        && action.steps.iter().any(|step| finding.is_about(step))
}

/// Putting an action that is to be avoided into a sequence must not bring it back by itself.
pub(super) fn hold_unproven(rulings: &mut [ActionRuling]) {
    let avoided = rulings.iter().filter(|one| one.verdict == Verdict::Avoid);
    let avoided: Vec<_> = avoided.map(|one| one.action.name.clone()).collect();
    for ruling in rulings.iter_mut().filter(|one| one.offered) {
        if ruling.worked.as_ref().is_none_or(|worked| worked.times == 0)
            && let Some(step) = ruling.action.steps.iter().find(|step| avoided.contains(&step.name))
        {
            (ruling.verdict, ruling.offered) = (Verdict::Review, false);
            ruling.reasons.push(Reason::Held(Hold::StepFailed(step.name.clone())));
        }
    }
}

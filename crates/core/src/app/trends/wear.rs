//! Where memory of one problem is wearing out: fixes that fail or fade, and signs that are missing.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    app::holding,
    domain::{Attempt, Incident, Outcome, Signs},
    sorting::Sorting,
};

/// Fewer holds than this make no trend.
const FEWEST_HOLDS: usize = 3;
const MOST_HOLDS: usize = 8;

#[derive(Debug, Clone, Serialize)]
pub struct StoppedWorking {
    pub problem: String,
    pub action: String,
    pub worked_before: usize,
    /// Of its last attempt.
    pub outcome: Outcome,
    pub incident: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct HoldingLess {
    pub problem: String,
    pub action: String,
    /// The oldest first.
    pub held_seconds: Vec<u64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct AlikeCauses {
    pub problem: String,
    pub causes: [String; 2],
}

/// Fixes whose last attempt went badly, unless that was plainly on another cause.
pub(super) fn stopped_working(
    problem: &str,
    history: &[&Incident],
    since: Timestamp,
) -> Vec<StoppedWorking> {
    let mut by_action = BTreeMap::<String, Vec<(&Incident, &Attempt)>>::new();
    for incident in history {
        let was_a_step = |one: &Attempt| {
            incident.fix().is_some_and(|fix| {
                fix.id != one.id && fix.steps.iter().any(|step| step.action == one.action)
            })
        };
        for attempt in incident
            .active_attempts()
            .filter(|one| one.outcome != Outcome::Unknown && !was_a_step(one))
        {
            by_action.entry(attempt.words()).or_default().push((incident, attempt));
        }
    }
    let stopped = |(action, mut tries): (String, Vec<(&Incident, &Attempt)>)| {
        tries.order_by_key(|(incident, attempt)| attempt.at.or(incident.started_at));
        let (incident, last) = tries.pop()?;
        let worked_here = |(other, attempt): &&(&Incident, &Attempt)| {
            let causes = [incident, other].map(|one| one.known_cause());
            let [now, then] = causes;
            attempt.outcome == Outcome::Success
                && if causes.contains(&"") {
                    !differ(&[incident.signs_of(last)], &[other.signs_of(attempt)])
                } else {
                    now.eq_ignore_ascii_case(then)
                }
        };
        let worked_before = tries.iter().filter(worked_here).count();
        (last.outcome != Outcome::Success && worked_before > 0 && super::is_since(incident, since))
            .then(|| StoppedWorking {
                problem: problem.to_owned(),
                action,
                worked_before,
                outcome: last.outcome,
                incident: incident.id.clone(),
            })
    };
    by_action.into_iter().filter_map(stopped).collect()
}

/// Fixes of which each of the last few held for less time than the one before.
pub(super) fn holding_less(
    problem: &str,
    history: &[&Incident],
    groups: &[Vec<&Incident>],
    since: Timestamp,
    now: Timestamp,
) -> Vec<HoldingLess> {
    // Without a named cause, any return of the problem ends a hold.
    let unnamed: Vec<_> =
        history.iter().copied().filter(|one| one.known_cause().is_empty()).collect();
    let named = groups.iter().filter(|group| group.iter().any(|one| !one.known_cause().is_empty()));
    let mut fading = Vec::new();
    for group in
        named.chain([&unnamed]).filter(|group| group.iter().any(|one| super::is_since(one, since)))
    {
        let mut spans = BTreeMap::<String, Vec<u64>>::new();
        for held in holding::of_cause(group, now).into_iter().filter(|held| held.is_over) {
            let falling = spans.entry(held.attempt.words()).or_default();
            // A few minutes less in a week is no trend.
            if falling.last().is_some_and(|last| held.span.as_secs() * 10 >= last * 9) {
                falling.clear();
            }
            falling.push(held.span.as_secs());
        }
        spans.retain(|_, falling| falling.len() >= FEWEST_HOLDS);
        fading.extend(spans.into_iter().map(|(action, mut falling)| HoldingLess {
            problem: problem.to_owned(),
            action,
            held_seconds: falling.split_off(falling.len().saturating_sub(MOST_HOLDS)),
        }));
    }
    fading
}

/// Pairs of causes that would look the same on the night.
pub(super) fn alike_causes(problem: &str, groups: &[Vec<&Incident>]) -> Vec<AlikeCauses> {
    const MOST_CAUSES: usize = 12;
    let describe = |group: &'_ Vec<&'_ Incident>| {
        let latest = group.first()?;
        let signs: Vec<Signs> = group.iter().map(|one| one.first_signs().clone()).collect();
        let name = match latest.known_cause() {
            "" if signs.iter().all(Signs::is_empty) => return None,
            "" => format!("what {} fixes", latest.fix()?.words()),
            cause => cause.to_owned(),
        };
        Some((name, latest.known_cause().is_empty(), latest.fix().map(Attempt::words), signs))
    };
    let causes: Vec<_> = groups.iter().filter_map(describe).take(MOST_CAUSES).collect();
    let mut alike = Vec::new();
    for (at, (name, is_unnamed, fix, signs)) in causes.iter().enumerate() {
        for (other, is_other_unnamed, other_fix, other_signs) in causes.iter().skip(at + 1) {
            let may_be_one_cause = (*is_unnamed || *is_other_unnamed) && fix == other_fix;
            let [signs, other_signs] =
                [signs, other_signs].map(|all| all.iter().collect::<Vec<_>>());
            if !may_be_one_cause && !differ(&signs, &other_signs) {
                alike.push(AlikeCauses {
                    problem: problem.to_owned(),
                    causes: [name.clone(), other.clone()],
                });
            }
        }
    }
    alike
}

/// Whether some sign is nearly always yes in one set of readings, and no in the other.
fn differ(one: &[&Signs], other: &[&Signs]) -> bool {
    let usually = |readings: &[&Signs], name: &String| {
        let known: Vec<_> = readings.iter().filter_map(|signs| signs.get(name)).collect();
        let mostly =
            |value: &bool| 4 * known.iter().filter(|was| **was == value).count() >= 3 * known.len();
        [true, false].into_iter().find(mostly).filter(|_| !known.is_empty())
    };
    let names: BTreeSet<_> = one.iter().flat_map(|signs| signs.keys()).collect();
    names
        .into_iter()
        .any(|name| usually(one, name).zip(usually(other, name)).is_some_and(|(a, b)| a != b))
}

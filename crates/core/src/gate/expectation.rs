//! How likely a sign is to be yes on a night when a given fix is the right one.
//!
//! A sign goes with the fix's cause, or with one of its several causes, or is yes only by chance.
//! Weighing those three learns a telling sign from one night, and shrugs off a flaky one.

use std::collections::BTreeMap;

use super::{Situation, attempt::Finding};
use crate::domain::Action;

/// How often a sign that goes with a cause reads yes on that cause's nights.
const RELIABILITY: f64 = 0.96;
/// The same, for a fix with several causes of which it goes with only some.
const SOMETIMES: [f64; 3] = [0.25, 0.5, 0.75];
/// Before any night: that a sign goes with a fix that treats it; with another; with some causes.
const IF_TREATED: f64 = 0.95;
const IF_NOT_TREATED: f64 = 0.1;
const WITH_SOME: f64 = 0.04;

/// How often a sign was yes, and no.
#[derive(Debug, Clone, Copy)]
struct Count {
    yes: f64,
    no: f64,
}

/// Where the estimate of a sign's chance starts. One that nothing treats is more often mere noise.
const CHANCE_IF_TREATED: Count = Count { yes: 0.16, no: 3.84 };
const CHANCE_OTHERWISE: Count = Count { yes: 0.45, no: 2.55 };

impl Count {
    fn of(name: &str, nights: &[&Finding]) -> Self {
        let times = |value| -> usize {
            nights.iter().filter(|f| f.signs().get(name) == Some(&value)).map(|f| f.times()).sum()
        };
        Self { yes: times(true) as f64, no: times(false) as f64 }
    }

    fn share(self) -> f64 {
        self.yes / (self.yes + self.no)
    }

    /// A logarithm, since the likelihood of a thousand nights is too small for a float.
    fn likelihood(self, rate: f64) -> f64 {
        self.yes * rate.ln() + self.no * (1.0 - rate).ln()
    }
}

/// For each sign, how often it is yes on this problem when it has nothing to do with the cause.
pub(super) struct Expectations<'a> {
    chance: BTreeMap<&'a str, f64>,
}

impl<'a> Expectations<'a> {
    pub fn new(findings: &[Finding], situation: &Situation<'a>) -> Self {
        let mut fixes = BTreeMap::<_, (_, Vec<_>)>::new();
        for proof in findings.iter().filter(|f| f.is_proof() && !f.signs().is_empty()) {
            let action = proof.link.map(|link| link.action);
            let name = action.map_or(&proof.attempt().action, |action| &action.name);
            fixes.entry(name).or_insert((action, Vec::new())).1.push(proof);
        }
        let chance = |name: &'a String| {
            let is_treated = situation.actions.iter().any(|action| action.treats.contains(name));
            let start = if is_treated { CHANCE_IF_TREATED } else { CHANCE_OTHERWISE };
            let counts: Vec<_> = (fixes.values())
                .map(|(action, nights)| (prior(*action, name), Count::of(name, nights)))
                .collect();
            // Each round takes out the nights on which the sign probably went with the cause.
            let refine = |chance, _| {
                let add = |sum: Count, (prior, count): &(f64, Count)| {
                    let [(_, by_chance), ..] = rates(*count, *prior, chance);
                    Count {
                        yes: sum.yes + by_chance * count.yes,
                        no: sum.no + by_chance * count.no,
                    }
                };
                counts.iter().fold(start, add).share()
            };
            (name.as_str(), (0..3).fold(start.share(), refine))
        };
        Self { chance: situation.signs.keys().map(chance).collect() }
    }

    /// `nights` are those on which `action` worked.
    pub fn of_yes(&self, name: &String, action: &Action, nights: &[&Finding]) -> f64 {
        let chance = self.chance.get(name.as_str()).filter(|_| !action.unless.contains(name));
        let chance = chance.copied().unwrap_or(CHANCE_IF_TREATED.share());
        let rates = rates(Count::of(name, nights), prior(Some(action), name), chance);
        rates.iter().map(|(rate, probability)| rate * probability).sum()
    }
}

/// That the sign goes with the action's cause, before any night.
fn prior(action: Option<&Action>, name: &String) -> f64 {
    match action {
        Some(action) if action.treats.contains(name) => IF_TREATED / action.treats.len() as f64,
        Some(action) if action.unless.contains(name) => 0.0,
        _ => IF_NOT_TREATED,
    }
}

/// Each rate at which the sign may be yes, with its probability given `count`. Chance is first.
fn rates(count: Count, prior: f64, chance: f64) -> [(f64, f64); 5] {
    let [low, half, high] = SOMETIMES.map(|rate| (rate, WITH_SOME / SOMETIMES.len() as f64));
    let before = [(chance, 1.0 - prior), (RELIABILITY, prior), low, half, high];
    let logs = before.map(|(rate, prior)| (rate, prior.ln() + count.likelihood(rate)));
    let most = logs.iter().map(|(_, log)| *log).fold(f64::MIN, f64::max);
    let weights = logs.map(|(rate, log)| (rate, (log - most).exp()));
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    weights.map(|(rate, weight)| (rate, weight / total))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_record_gives_the_rate_that_fits_it() {
        for (yes, no, rate) in [(50_000.0, 900.0, RELIABILITY), (9e3, 9e3, 0.5), (2e3, 5e4, 0.04)] {
            assert!(rates(Count { yes, no }, IF_NOT_TREATED, 0.04).contains(&(rate, 1.0)));
        }
    }
}

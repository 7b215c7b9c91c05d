//! The gate: a pure function from evidence to a verdict on each action.

mod action;
mod attempt;
mod permit;
mod reasons;
#[cfg(test)]
mod tests;

use std::fmt;

pub use action::{ActionRuling, Worked};
pub use attempt::AttemptRuling;
use jiff::Timestamp;
pub use permit::{Allow, Authority, Permit, Refusal};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    domain::{Environment, Incident, Precisions},
    linking::Catalogue,
};

/// From the most trusted to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Use,
    Untried,
    Review,
    Avoid,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Use => "use",
            Self::Untried => "untried",
            Self::Review => "review",
            Self::Avoid => "avoid",
        })
    }
}

/// How a remembered incident bears on the present one, closest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    /// It is the open incident.
    Current,
    Same,
    Similar,
}

#[derive(Debug, Clone, Copy)]
pub struct Evidence<'a> {
    pub incident: &'a Incident,
    pub relevance: Relevance,
    /// How well its words match, from the two texts alone. It only breaks ties.
    pub strength: f32,
}

#[derive(Debug, Clone, Copy)]
pub struct Situation<'a> {
    pub service: &'a str,
    /// Scrubbed, like the stored ones.
    pub environment: &'a Environment,
    pub precisions: &'a Precisions,
    pub catalogue: &'a Catalogue,
    pub now: Timestamp,
    /// Some evidence may be missing, so nothing earns `use`.
    pub degraded: bool,
}

#[derive(Debug, Clone)]
pub struct Ruling {
    /// For each piece of evidence, in the order given, a ruling on each active attempt.
    pub attempts: Vec<Vec<AttemptRuling>>,
    /// Private, so that nothing else can forge the grounds for a [`Permit`].
    actions: Vec<ActionRuling>,
    /// Failures on this problem that name no catalogue action.
    unlinked_failures: Vec<String>,
    degraded: bool,
}

impl Ruling {
    /// Every action that applies to the service, in catalogue order.
    pub fn actions(&self) -> &[ActionRuling] {
        &self.actions
    }

    pub fn action(&self, name: &str) -> Option<&ActionRuling> {
        self.actions.iter().find(|ruling| ruling.action.name == name)
    }

    pub fn unlinked_failures(&self) -> &[String] {
        &self.unlinked_failures
    }
}

pub fn judge(evidence: &[Evidence], situation: &Situation) -> Ruling {
    let mut attempts = Vec::with_capacity(evidence.len());
    let mut findings = Vec::new();
    let mut links = attempt::Links::new(situation.catalogue);
    for item in evidence {
        let mut rulings = Vec::new();
        for attempt in item.incident.active_attempts() {
            let found = attempt::examine(*item, attempt, &mut links, situation);
            rulings.extend(attempt::summarise(&found, situation.service));
            findings.extend(found);
        }
        attempts.push(rulings);
    }
    findings.sort_by(attempt::Finding::most_telling_first);
    let applicable =
        situation.catalogue.actions().iter().filter(|action| action.applies_to(situation.service));
    Ruling {
        attempts,
        actions: applicable.map(|action| action::rule(action, &findings, situation)).collect(),
        unlinked_failures: reasons::unlinked_failures(&findings, situation.now),
        degraded: situation.degraded,
    }
}

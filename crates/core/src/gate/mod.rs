//! The gate: pure functions from linked evidence to a verdict on each action ([`judge`]), and from
//! a verdict to a yes or a no ([`Ruling::authorize`]). `wording` puts their reasons into words.

mod action;
mod attempt;
mod authorize;
mod by_hand;
mod expectation;
mod odds;
mod reason;
mod sequence;
mod signs;
#[cfg(test)]
mod tests;

use std::{collections::HashSet, fmt};

pub use action::{ActionRuling, Worked};
pub use attempt::AttemptRuling;
use attempt::Finding;
pub use authorize::{
    Allow, Authority, Authorization, Permit, Refusal, Request, Subject, Unwatched,
};
use expectation::Expectations;
use jiff::Timestamp;
pub use reason::{Citation, Doubt, Hold, Reason};
use schemars::JsonSchema;
use serde::Serialize;
pub use signs::{SignDistance, TELLING};

use crate::{
    domain::{
        Action, Difference, Environment, Incident, Labels, LinkedAttempt, Precisions, SignValues,
    },
    sorting::Sorting,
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

/// What a remembered incident is to the present one, closest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    /// It is the open incident.
    Current,
    Same,
    Similar,
    /// Another incident is open on the service. Whatever its words, it may be this outage.
    OpenBeside,
}

#[derive(Debug, Clone)]
pub struct Evidence<'a> {
    pub incident: &'a Incident,
    pub relevance: Relevance,
    /// How well its words match, from the two texts alone. It only breaks ties.
    pub strength: f32,
    /// Each keeps a success from `use`. None lifts a failure.
    pub differences: &'a [Difference],
    /// Its active attempts, in order.
    pub attempts: Vec<LinkedAttempt<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Situation<'a> {
    pub service: &'a str,
    /// A further name under which this service's failures may be stored; else empty.
    pub former_service: &'a str,
    /// Scrubbed, like the stored ones.
    pub environment: &'a Environment,
    /// Every sign that is configured for the service.
    pub signs: &'a SignValues,
    /// Of today's alert.
    pub labels: &'a Labels,
    pub precisions: &'a Precisions,
    pub actions: &'a [Action],
    pub now: Timestamp,
    /// Some evidence may be missing, so nothing earns `use`.
    pub degraded: bool,
}

#[derive(Debug, Clone)]
pub struct Ruling {
    /// For each piece of evidence, in the order given, a ruling on each of its attempts.
    pub attempts: Vec<Vec<AttemptRuling>>,
    pub sign_distance: SignDistance,
    /// Private, so that nothing else can forge the grounds for a [`Permit`].
    actions: Vec<ActionRuling>,
    by_hand: Vec<ActionRuling>,
    /// One for each different thing that failed on this problem.
    failures: Vec<Citation>,
    unlinked_failures: Vec<Citation>,
    /// One of those may be an action under another name. A typed command is known not to be.
    has_unknown_failure: bool,
    degraded: bool,
}

impl Ruling {
    /// Every catalogue action that applies to the service, and each sequence of them that was tried.
    pub fn actions(&self) -> &[ActionRuling] {
        &self.actions
    }

    /// Fixes that are not in the catalogue, each as a manual step named by a person's own words.
    pub fn by_hand(&self) -> &[ActionRuling] {
        &self.by_hand
    }

    /// The actions, and then the fixes by hand.
    pub fn all(&self) -> impl Iterator<Item = &ActionRuling> {
        self.actions.iter().chain(&self.by_hand)
    }

    /// Those that were tried in some incident, or that treat one of today's signs.
    pub fn with_evidence(&self) -> impl Iterator<Item = &ActionRuling> {
        self.all().filter(|one| !one.incidents.is_empty() || !one.treated.is_empty())
    }

    pub fn action(&self, name: &str) -> Option<&ActionRuling> {
        self.actions.iter().chain(&self.by_hand).find(|ruling| ruling.action.name == name)
    }

    /// An action that no chooser sees, though its past fits today far better than that of the one
    /// that is proposed. Two causes may have equal signs, or a sign may have been wrong one night.
    pub fn lead(&self, proposed: Option<&str>) -> Option<&ActionRuling> {
        const FAR_BETTER: f64 = 0.7;
        let rival = proposed.and_then(|name| self.action(name));
        let to_beat = rival.and_then(|rival| rival.odds).map_or(f64::MIN, |odds| odds + FAR_BETTER);
        // With nothing to treat, its own sign has to be wrong. Then no other may speak against it.
        let is_near = |one: &ActionRuling, worked: &Worked| {
            let most =
                if one.has_nothing_to_treat { TELLING + signs::UNTREATED } else { 3 * TELLING };
            worked.distance.map_or(!one.has_failed_alike, |far| far < most)
        };
        let is_resting = |reason: &Reason| matches!(reason, Reason::Held(Hold::AfterRun(_)));
        let withheld = self.actions.iter().filter(|one| {
            !one.offered
                && Some(one.action.name.as_str()) != proposed
                && one.worked.as_ref().is_some_and(|worked| is_near(one, worked))
                && !one.reasons.iter().any(is_resting)
        });
        (withheld.filter_map(|one| Some((one.odds.filter(|odds| *odds > to_beat)?, one))))
            .max_by(|(one, _), (other, _)| one.total_cmp(other))
            .map(|(_, lead)| lead)
    }

    /// Whether a failure that names no action stops every script.
    pub fn has_unknown_failure(&self) -> bool {
        self.has_unknown_failure
    }

    /// Failures on this problem that name no catalogue action.
    pub fn unlinked_failures(&self) -> &[Citation] {
        &self.unlinked_failures
    }
}

pub fn judge(evidence: &[Evidence], situation: &Situation) -> Ruling {
    let (mut findings, mut places) = (
        Vec::with_capacity(evidence.iter().map(|item| item.attempts.len()).sum()),
        Vec::with_capacity(evidence.len()),
    );
    for item in evidence {
        let (mut own, fixes) = (Vec::new(), attempt::fixes(item));
        for linked in &item.attempts {
            let start = findings.len();
            findings.extend(attempt::examine(item, &fixes, linked, situation));
            own.push(start..findings.len());
            let retellings = linked.retellings.iter();
            findings.extend(
                retellings.flat_map(|again| attempt::examine(item, &fixes, again, situation)),
            );
        }
        places.push(own);
    }
    sequence::drop_outdated_guesses(&mut findings);
    if !situation.signs.is_empty() {
        situation.actions.iter().for_each(|action| signs::apply(action, &mut findings, situation));
    }
    // After the signs, which set a guessed failure aside as they do any other.
    findings.iter_mut().for_each(Finding::doubt_if_inferred);
    let sign_distance = SignDistance::new(&findings, situation);
    for finding in &mut findings {
        finding.had_other_signs = sign_distance.difference(finding.signs()).is_some();
        finding.distance = sign_distance.to(finding.signs()).filter(|_| finding.binds);
    }
    let summarise = |place| attempt::summarise(findings.get(place)?, situation.service);
    let attempts =
        places.into_iter().map(|own| own.into_iter().filter_map(summarise).collect()).collect();
    findings.order_by_key(Finding::rank);
    let beside: Vec<_> =
        findings.extract_if(.., |f| f.evidence.relevance == Relevance::OpenBeside).collect();
    let failures = |is_wanted: fn(&Finding) -> bool| {
        let mut seen = HashSet::new();
        let failed = findings.iter().filter(|f| f.stands_against() && is_wanted(f));
        failed
            .filter(|f| seen.insert((&f.attempt().action, &f.attempt().command, f.is_inferred())))
            .map(Citation::of)
            .collect()
    };
    let is_unknown = |f: &Finding| !f.names_an_action() && !f.attempt().typed && !f.is_inferred();
    let expectations = Expectations::new(&findings, situation);
    let applicable = situation.actions.iter().filter(|action| action.applies_to(situation.service));
    let mut actions: Vec<_> = applicable
        .map(|action| action::rule(action, &findings, &beside, &expectations, situation))
        .collect();
    sequence::hold_unproven(&mut actions);
    Ruling {
        attempts,
        sign_distance,
        actions,
        by_hand: by_hand::steps(&findings, &expectations, situation),
        failures: failures(|_| true),
        unlinked_failures: failures(|finding| !finding.names_an_action()),
        has_unknown_failure: !failures(is_unknown).is_empty(),
        degraded: situation.degraded,
    }
}

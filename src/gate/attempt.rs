//! The first table: what one past attempt says.

use std::{
    cmp::{Ordering, Reverse},
    collections::HashMap,
};

use jiff::Timestamp;

use super::{Evidence, Relevance, Situation, Verdict};
use crate::{
    domain::{
        Action, Attempt, Basis, Drift, Incident, Kind, Link, LinkStrength, Outcome, Values, drift,
        same_service, scrub,
    },
    linking::Catalogue,
};

#[derive(Debug, Clone, PartialEq)]
pub struct AttemptRuling {
    pub id: String,
    pub verdict: Verdict,
    pub drift: Vec<Drift>,
    /// Why it is not `use` or `avoid`.
    pub doubts: Vec<String>,
    /// The catalogue actions that it is evidence about.
    pub linked: Vec<String>,
}

/// Why an attempt earns only review.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    Similar,
    OtherService(String),
    ServiceUnknown,
    Drifted(Drift),
    NoEnvironment,
    CommandChanged,
    Unconfirmed,
    /// It fits the action by kind, or says more than the action's name does.
    LooselyLinked,
    Degraded,
}

/// One attempt, weighed for one action that it links to, or for none.
#[derive(Debug, Clone)]
pub(super) struct Finding<'a> {
    pub evidence: Evidence<'a>,
    pub attempt: &'a Attempt,
    pub link: Option<Link<'a>>,
    pub verdict: Verdict,
    pub doubts: Vec<Doubt>,
    /// The same problem, and not another named service.
    pub binds: bool,
    /// The action it names went on to work in that same incident.
    pub later_worked: bool,
}

impl Finding<'_> {
    pub fn at(&self) -> Option<Timestamp> {
        self.attempt.at.or(self.evidence.incident.started_at)
    }

    pub fn is_by_name(&self) -> bool {
        self.link.is_some_and(|link| link.strength > LinkStrength::Kind)
    }

    /// A total order, so that the reasons do not depend on the order of the evidence.
    pub fn most_telling_first(&self, other: &Self) -> Ordering {
        let rank = |f: &Self| {
            let similar_strength = if f.binds { 0 } else { f.evidence.strength.to_bits() };
            (
                !f.binds,
                Reverse(similar_strength),
                f.doubts.len(),
                f.evidence.relevance,
                Reverse(f.at()),
            )
        };
        let ids = |f: &Self| (f.evidence.incident.key.clone(), f.attempt.id.clone());
        rank(self).cmp(&rank(other)).then_with(|| ids(self).cmp(&ids(other)))
    }
}

/// Thousands of attempts share a few action names, so each is linked once.
pub(super) struct Links<'a> {
    catalogue: &'a Catalogue,
    known: HashMap<(&'a str, Kind), Vec<Link<'a>>>,
}

impl<'a> Links<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, known: HashMap::new() }
    }

    fn of(&mut self, attempt: &'a Attempt) -> &[Link<'a>] {
        self.known
            .entry((&attempt.action, attempt.kind))
            .or_insert_with(|| self.catalogue.links(attempt))
    }
}

pub(super) fn examine<'a>(
    evidence: Evidence<'a>,
    attempt: &'a Attempt,
    links: &mut Links<'a>,
    situation: &Situation,
) -> Vec<Finding<'a>> {
    let mut own: Vec<_> = links.of(attempt).iter().copied().map(Some).collect();
    if own.is_empty() {
        own.push(None);
    }
    let weigh = |link: Option<Link<'a>>| {
        let mut doubts = distance(evidence, situation.service);
        let binds = doubts.iter().all(|doubt| *doubt == Doubt::ServiceUnknown);
        if attempt.outcome == Outcome::Success {
            doubts.extend(doubts_about_success(evidence.incident, attempt, link, situation));
        } else {
            doubts.retain(|doubt| *doubt != Doubt::ServiceUnknown);
        }
        let verdict = match attempt.outcome {
            Outcome::Failure | Outcome::Harmful if binds => Verdict::Avoid,
            Outcome::Success if doubts.is_empty() => Verdict::Use,
            _ => Verdict::Review,
        };
        let later_worked =
            verdict == Verdict::Avoid && later_worked(evidence.incident, attempt, link, links);
        Finding { evidence, attempt, link, verdict, doubts, binds, later_worked }
    };
    own.into_iter().map(weigh).collect()
}

/// What sets the past incident apart from the present one.
fn distance(evidence: Evidence, service: &str) -> Vec<Doubt> {
    let incident = evidence.incident;
    let named = incident.known_service();
    let service_doubt = match (named.is_empty(), service.is_empty()) {
        (true, true) => None,
        (true, false) | (false, true) => Some(Doubt::ServiceUnknown),
        _ if incident.records().any(|record| same_service(&record.service, service)) => None,
        _ => Some(Doubt::OtherService(named.to_owned())),
    };
    (evidence.relevance == Relevance::Similar)
        .then_some(Doubt::Similar)
        .into_iter()
        .chain(service_doubt)
        .collect()
}

fn doubts_about_success(
    incident: &Incident,
    attempt: &Attempt,
    link: Option<Link>,
    situation: &Situation,
) -> Vec<Doubt> {
    let then = attempt.environment.as_ref().unwrap_or(&incident.environment);
    let keys = link.map(|link| link.action.depends_on.as_slice()).unwrap_or_default();
    let mut doubts = match drift(then, situation.environment, keys, situation.precisions) {
        Some(differences) => differences.into_iter().map(Doubt::Drifted).collect(),
        None => vec![Doubt::NoEnvironment],
    };
    if let Some(Link { action, strength }) = link {
        // "restart the database" mentions "restart", but must not vouch for another command.
        if strength == LinkStrength::Kind
            || (strength == LinkStrength::Mention && action.run.is_some())
        {
            doubts.push(Doubt::LooselyLinked);
        } else if command_changed(action, attempt, situation) {
            doubts.push(Doubt::CommandChanged);
        }
    }
    doubts.extend((!attempt.confirmed).then_some(Doubt::Unconfirmed));
    doubts.extend(situation.degraded.then_some(Doubt::Degraded));
    doubts
}

fn command_changed(action: &Action, attempt: &Attempt, situation: &Situation) -> bool {
    if attempt.command.is_empty() {
        return false;
    }
    let params = action.with_defaults(&attempt.params);
    let values =
        Values { service: situation.service, environment: situation.environment, params: &params };
    let today = action.run.as_ref().and_then(|run| run.render(values).ok());
    today.is_none_or(|command| scrub::arguments(&command) != attempt.command)
}

/// An unconfirmed success grants nothing, except against a failure from the same prose.
fn later_worked<'a>(
    incident: &'a Incident,
    failure: &Attempt,
    link: Option<Link>,
    links: &mut Links<'a>,
) -> bool {
    let Some(link) = link else { return false };
    incident.active_attempts().any(|later| {
        later.outcome == Outcome::Success
            && (later.confirmed || [later.basis, failure.basis] == [Basis::Prose; 2])
            && incident.in_order(failure, later)
            && links
                .of(later)
                .iter()
                .any(|own| own.strength > LinkStrength::Kind && own.action.name == link.action.name)
    })
}

/// The ruling on an attempt, from its findings: the most cautious of them.
pub(super) fn summarise(findings: &[Finding], service: &str) -> Option<AttemptRuling> {
    let finding = findings.iter().max_by_key(|finding| (finding.verdict, finding.doubts.len()))?;
    let drifted = |doubt: &Doubt| match doubt {
        Doubt::Drifted(drift) => Some(drift.clone()),
        _ => None,
    };
    let actions = findings.iter().filter_map(|finding| finding.link).map(|link| link.action);
    Some(AttemptRuling {
        id: finding.attempt.id.clone(),
        verdict: finding.verdict,
        drift: finding.doubts.iter().filter_map(drifted).collect(),
        doubts: finding.doubts.iter().map(ToString::to_string).collect(),
        linked: actions
            .filter(|action| action.applies_to(service))
            .map(|action| action.name.clone())
            .collect(),
    })
}

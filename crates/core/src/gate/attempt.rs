//! The first table: what one past attempt says.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::{Doubt, Evidence, Relevance, Situation, TELLING, Verdict};
use crate::domain::{
    Action, Attempt, Basis, Drift, Incident, Link, LinkStrength, LinkedAttempt, Occurrences,
    Outcome, Params, Signs, Step, UNVERIFIED, Values, drift, same_service, scrub, time,
};

#[derive(Debug, Clone, PartialEq)]
pub struct AttemptRuling {
    pub id: String,
    pub verdict: Verdict,
    /// It is a failure that the signs set aside.
    pub is_of_another_cause: bool,
    /// Why it is not `use` or `avoid`.
    pub doubts: Vec<Doubt>,
    /// The catalogue actions that it is evidence about.
    pub linked: Vec<String>,
}

/// One attempt, weighed for one action that it links to, or for none.
#[derive(Debug, Clone)]
pub(super) struct Finding<'a> {
    pub evidence: &'a Evidence<'a>,
    pub linked: &'a LinkedAttempt<'a>,
    pub link: Option<&'a Link<'a>>,
    pub verdict: Verdict,
    pub doubts: Vec<Doubt>,
    /// It was not on another named service.
    pub is_here: bool,
    /// That, and on the same problem.
    pub binds: bool,
    /// The action it names went on to work in that same incident.
    pub later_worked: bool,
    /// It is a failure that the signs set aside.
    pub is_of_another_cause: bool,
    /// It is a failure of what was then one step of the fix.
    pub was_a_step: bool,
    /// Some sign that is no noise was other than it is today.
    pub had_other_signs: bool,
    /// How far its signs are from today's, if it binds and they can be compared.
    pub distance: Option<u32>,
    pub(super) at: Option<Timestamp>,
}

impl<'a> Finding<'a> {
    pub fn attempt(&self) -> &'a Attempt {
        self.linked.attempt
    }

    /// Unknown if it lies far ahead, or it would be the latest word for months.
    pub fn at(&self) -> Option<Timestamp> {
        self.at
    }

    /// How many attempts it counts as.
    pub fn times(&self) -> usize {
        self.linked.stands_for.map_or(1, Occurrences::count)
    }

    pub fn times_before(&self, at: Option<Timestamp>) -> usize {
        self.linked.stands_for.map_or((self.at < at).into(), |all| all.count_before(at))
    }

    pub fn times_after(&self, at: Option<Timestamp>) -> usize {
        self.linked.stands_for.map_or((self.at > at).into(), |all| all.count_after(at))
    }

    pub fn signs(&self) -> &'a Signs {
        let of_first_step = self.link.and_then(|link| link.signs);
        of_first_step.unwrap_or_else(|| self.evidence.incident.signs_of(self.attempt()))
    }

    /// A failure on this problem that neither the signs nor a further step explain.
    pub fn stands_against(&self) -> bool {
        self.binds
            && self.attempt().outcome.is_failure()
            && !self.is_of_another_cause
            && !self.was_a_step
    }

    /// No telling of it states its outcome, and nobody has confirmed that.
    pub fn is_inferred(&self) -> bool {
        self.attempt().with_retellings().all(|one| one.inferred && !one.confirmed)
    }

    /// A guessed failure holds an action back, and leaves a person free to pick it.
    pub fn doubt_if_inferred(&mut self) {
        if self.stands_against() && self.is_inferred() {
            self.verdict = Verdict::Review;
            self.doubts.push(Doubt::Inferred);
        }
    }

    /// A confirmed success of this very action, on this problem.
    pub fn is_proof(&self) -> bool {
        let attempt = self.attempt();
        attempt.outcome == Outcome::Success
            && attempt.confirmed
            && self.binds
            && self.link.is_none_or(Link::is_by_name)
    }

    /// It held only for a while, on what may be this very cause.
    pub fn is_relapse(&self) -> bool {
        let is_on_other_signs = |doubt: &Doubt| matches!(doubt, Doubt::SignDiffers { .. });
        self.binds
            && self.attempt().outcome == Outcome::Temporary
            && !self.doubts.iter().any(is_on_other_signs)
    }

    pub fn is_about(&self, action: &Action) -> bool {
        self.link.is_some_and(|link| link.action.name == action.name)
    }

    /// How the environment has changed since. `None` if that is not known.
    pub fn drift(&self, situation: &Situation) -> Option<Vec<Drift>> {
        let then =
            self.attempt().environment.as_ref().unwrap_or(&self.evidence.incident.environment);
        let keys = self.link.map(|link| link.action.depends_on.as_slice()).unwrap_or_default();
        drift(then, situation.environment, keys, situation.precisions)
    }

    /// It is a success in another environment than today's.
    pub fn has_drifted(&self) -> bool {
        self.doubts.iter().any(|doubt| doubt.drift().is_some())
    }

    pub fn is_by_name(&self) -> bool {
        self.link.is_some_and(Link::is_by_name)
    }

    /// Whether the attempt names this action or any other.
    pub fn names_an_action(&self) -> bool {
        self.linked.links.iter().any(Link::is_by_name)
    }

    /// What the action is known to have been given.
    pub fn params(&self) -> Params {
        match self.link {
            Some(link) if link.strength == LinkStrength::Name => {
                link.params.clone().into_iter().chain(self.attempt().params.clone()).collect()
            }
            Some(link) => link.params.clone(),
            None => Params::new(),
        }
    }

    /// The most telling first. No two attempts tie, so the reasons do not depend on the evidence's order.
    pub fn rank(&self) -> impl Ord + use<'a> {
        let similar_strength = if self.binds { 0 } else { self.evidence.strength.to_bits() };
        let closeness = (
            !self.binds,
            Reverse(similar_strength),
            self.distance.map_or(TELLING - 1, |distance| distance.max(TELLING - 1)),
            self.doubts.len(),
            self.distance,
            self.evidence.relevance,
        );
        (closeness, Reverse(self.at()), &self.evidence.incident.key, &self.attempt().id)
    }
}

/// How many attempts `findings` count as.
pub(super) fn times<'a>(findings: impl IntoIterator<Item = &'a Finding<'a>>) -> usize {
    findings.into_iter().map(Finding::times).sum()
}

/// Those of an incident's attempts that helped. Only they can change what one of its failures says.
pub(super) fn fixes<'a, 'b>(evidence: &'a Evidence<'b>) -> Vec<&'a LinkedAttempt<'b>> {
    evidence.attempts.iter().filter(|linked| linked.attempt.has_helped()).collect()
}

pub(super) fn examine<'a>(
    evidence: &'a Evidence,
    fixes: &[&LinkedAttempt],
    linked: &'a LinkedAttempt,
    situation: &Situation,
) -> impl Iterator<Item = Finding<'a>> {
    let links = linked.links.iter().map(Some).chain(linked.links.is_empty().then_some(None));
    links.map(move |link| weigh(evidence, fixes, linked, link, situation))
}

pub(super) fn weigh<'a>(
    evidence: &'a Evidence,
    fixes: &[&LinkedAttempt],
    linked: &'a LinkedAttempt,
    link: Option<&'a Link>,
    situation: &Situation,
) -> Finding<'a> {
    let (attempt, is_similar) = (linked.attempt, evidence.relevance >= Relevance::Similar);
    let service_doubt = if attempt.outcome == Outcome::Success {
        service_of_success(evidence.incident, attempt, situation.service)
    } else {
        service_of_setback(evidence.incident, attempt, situation)
    };
    let is_here = !matches!(service_doubt, Some(Doubt::OtherService(_)));
    let mut finding = Finding {
        evidence,
        linked,
        link,
        verdict: Verdict::Review,
        doubts: is_similar.then_some(Doubt::Similar).into_iter().chain(service_doubt).collect(),
        is_here,
        binds: is_here && !is_similar,
        later_worked: false,
        is_of_another_cause: false,
        was_a_step: false,
        had_other_signs: false,
        distance: None,
        at: time::believed(attempt.at.or(evidence.incident.started_at), situation.now),
    };
    if attempt.outcome == Outcome::Success {
        let doubts = doubts_about_success(&finding, situation);
        finding.doubts.extend(doubts);
        if finding.doubts.is_empty() {
            finding.verdict = Verdict::Use;
        }
    } else if was_a_step(&finding, fixes) {
        finding.was_a_step = true;
        finding.doubts.push(Doubt::NeededAnotherStep);
    } else if attempt.outcome.is_failure() && finding.binds {
        finding.verdict = Verdict::Avoid;
        finding.later_worked = later_worked(&finding, fixes);
    }
    finding
}

/// A success counts only for the service that it was on, whatever was merged with it since.
fn service_of_success(incident: &Incident, attempt: &Attempt, service: &str) -> Option<Doubt> {
    let named = incident.known_service();
    let is_one_service = || {
        incident
            .records()
            .all(|record| record.service.is_empty() || same_service(&record.service, named))
    };
    let own = attempt
        .service
        .as_deref()
        .filter(|own| !own.is_empty() || !is_one_service())
        .unwrap_or(named);
    match (own.is_empty(), service.is_empty()) {
        _ if same_service(own, service) => None,
        (false, false) => Some(Doubt::OtherService(own.to_owned())),
        _ => Some(Doubt::ServiceUnknown),
    }
}

/// Any other outcome counts for every service that its incident has ever been said to be on.
fn service_of_setback(
    incident: &Incident,
    attempt: &Attempt,
    situation: &Situation,
) -> Option<Doubt> {
    let own = attempt.service.as_deref().unwrap_or(incident.known_service());
    let is_ours = |name: &str| {
        !name.is_empty()
            && [situation.service, situation.former_service]
                .iter()
                .any(|ours| same_service(name, ours))
    };
    let counts = own.is_empty()
        || situation.service.is_empty()
        || is_ours(own)
        || incident.records().any(|record| is_ours(&record.service));
    (!counts).then(|| Doubt::OtherService(own.to_owned()))
}

fn doubts_about_success(finding: &Finding, situation: &Situation) -> Vec<Doubt> {
    let (attempt, evidence) = (finding.attempt(), finding.evidence);
    let mut doubts: Vec<_> = evidence.differences.iter().cloned().map(Doubt::Differs).collect();
    match finding.drift(situation) {
        Some(differences) => doubts.extend(differences.into_iter().map(Doubt::Drifted)),
        None => doubts.push(Doubt::NoEnvironment),
    }
    if let Some(&Link { action, strength, .. }) = finding.link {
        // "restart the database" mentions "restart", but must not vouch for another command.
        if strength == LinkStrength::Kind
            || (strength == LinkStrength::Mention && !action.is_manual())
            || was_typed(action, attempt)
        {
            doubts.push(Doubt::LooselyLinked);
        } else if finding.linked.links.len() > 1 {
            doubts.push(Doubt::NotAlone);
        } else if command_changed(action, attempt, situation) {
            doubts.push(Doubt::CommandChanged);
        }
        doubts.extend(doubts_about_params(action, finding, situation));
    }
    doubts.extend((!attempt.confirmed).then_some(Doubt::Unconfirmed));
    let last_note = attempt.corrections.last().map_or(&attempt.note, |last| &last.note);
    doubts.extend((last_note == UNVERIFIED).then_some(Doubt::Unverified));
    doubts.extend(situation.degraded.then_some(Doubt::Degraded));
    doubts
}

fn doubts_about_params(action: &Action, finding: &Finding, situation: &Situation) -> Vec<Doubt> {
    let (linked, from_alert) = (finding.linked, action.params_from(situation.labels));
    let doubt = |(name, value): (&String, &String)| {
        let is_valid = match action.params.get(name) {
            Some(param) => param.accepts.check(value).is_ok(),
            // A person can give a manual step any parameters.
            None => action.is_manual(),
        };
        let (name, value) = (name.clone(), value.clone());
        if !is_valid {
            Some(Doubt::ParamInvalid { name, value })
        } else {
            linked.dated_params.contains(&name).then_some(Doubt::ParamDated { name, value })
        }
    };
    let given =
        if action.steps.is_empty() { linked.attempt.params.clone() } else { finding.params() };
    let remembered = given.iter().filter(|(name, _)| !from_alert.contains_key(*name));
    let unfilled = action
        .params
        .iter()
        .filter(|(name, _)| !situation.labels.is_empty() && !from_alert.contains_key(*name));
    let labels = unfilled.filter_map(|(_, param)| param.from.clone());
    remembered.filter_map(doubt).chain(labels.map(|label| Doubt::LabelUnusable { label })).collect()
}

fn command_changed(action: &Action, attempt: &Attempt, situation: &Situation) -> bool {
    if attempt.steps.is_empty() {
        return is_other_command(action, &attempt.params, &attempt.command, situation);
    }
    let mut steps = action.steps.iter().zip(&attempt.steps);
    steps.any(|(own, step)| is_other_command(own, &step.params, &step.command, situation))
}

/// It, or a step of it, ran in a folder and a shell that faildna knows nothing about.
fn was_typed(action: &Action, attempt: &Attempt) -> bool {
    let is_named = |step: &Step| action.steps.iter().any(|own| own.name == step.action);
    attempt.typed || attempt.steps.iter().any(|step| !step.command.is_empty() && !is_named(step))
}

fn is_other_command(
    action: &Action,
    params: &Params,
    then: &[String],
    situation: &Situation,
) -> bool {
    if then.is_empty() {
        return false;
    }
    let params = action.with_defaults(params);
    let values =
        Values { service: situation.service, environment: situation.environment, params: &params };
    let Some(today) = action.run.as_ref().and_then(|run| run.redacted(values).ok()) else {
        return true;
    };
    today.len() != then.len()
        || !today.iter().zip(then).all(|(now, then)| scrub::may_be_equal(now, then))
}

/// A person, or the prose that tells of the failure, has said that it was part of the fix.
fn was_a_step(failed: &Finding, fixes: &[&LinkedAttempt]) -> bool {
    let failure = failed.attempt();
    failed.link.is_none_or(|link| link.action.steps.is_empty())
        && fixes.iter().any(|LinkedAttempt { attempt: fix, .. }| {
            failed.evidence.incident.was_step_of(failure, fix)
                && (fix.confirmed || [fix.basis, failure.basis] == [Basis::Prose; 2])
        })
}

/// An unconfirmed success grants nothing, except against a failure from the same prose.
fn later_worked(failed: &Finding, fixes: &[&LinkedAttempt]) -> bool {
    let (failure, Some(link)) = (failed.attempt(), failed.link) else { return false };
    fixes.iter().rev().any(|LinkedAttempt { attempt: later, links, .. }| {
        later.outcome == Outcome::Success
            && (later.confirmed || [later.basis, failure.basis] == [Basis::Prose; 2])
            && links.iter().any(|own| own.is_by_name() && own.action.name == link.action.name)
            && failed.evidence.incident.in_order(failure, later)
    })
}

/// The ruling on an attempt, from its findings: the most cautious of them.
pub(super) fn summarise(findings: &[Finding], service: &str) -> Option<AttemptRuling> {
    let finding = findings.iter().max_by_key(|finding| (finding.verdict, finding.doubts.len()))?;
    let actions = finding.linked.links.iter().map(|link| link.action);
    Some(AttemptRuling {
        id: finding.attempt().id.clone(),
        verdict: finding.verdict,
        is_of_another_cause: findings.iter().all(|finding| finding.is_of_another_cause),
        doubts: finding.doubts.clone(),
        linked: actions
            .filter(|action| action.applies_to(service))
            .map(|action| action.name.clone())
            .collect(),
    })
}

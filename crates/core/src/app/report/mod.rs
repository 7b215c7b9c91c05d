//! The JSON that every front end gives. Fields may be added, but never renamed or removed.

mod incident;
mod reasons;

use std::collections::BTreeMap;

pub use incident::{IncidentReport, ShowReport, StatusReport, TriedReport};
use jiff::Timestamp;
pub use reasons::ReasonReport;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Assessment, Decision, End, Fit, Gap, Held, Match};
use crate::{
    domain::{
        Drift, Environment, Kind, Outcome, Params, Passage, SignValues, Signs, Status, scrub,
    },
    gate::{ActionRuling, AttemptRuling, Authorization, Doubt, Verdict},
    store::StoreStatus,
    wording,
};

pub const SCHEMA: u32 = 1;
/// How many matches JSON and screens show unless told.
pub const SHOWN: usize = 5;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RecallReport {
    pub schema: u32,
    /// The parts that were missing. While there are any, nothing is marked `use`.
    pub degraded: Vec<Gap>,
    pub matches: Vec<MatchReport>,
    pub actions: Vec<ActionReport>,
    /// Failures on this problem that name no catalogue action.
    pub unlinked_failures: Vec<String>,
    /// Fixes that are not in the catalogue, each named by a person's own words.
    pub by_hand: Vec<ActionReport>,
    /// The id of the open incident on this problem.
    pub incident: Option<String>,
    /// The latest other incidents that are open on the service. One of them may be this outage.
    pub also_open: Vec<IncidentReport>,
    pub service: String,
    pub environment: Environment,
    /// Every sign of the service, as just read. Null is unknown.
    pub signs: SignValues,
    /// Why each unknown sign is.
    pub unknown_signs: BTreeMap<String, String>,
    /// The past incidents on this problem, by cause, the likeliest first.
    pub causes: Vec<CauseReport>,
    pub store: StoreStatus,
    pub notes: Vec<String>,
    pub runbook_url: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct CauseReport {
    /// Empty if nobody has said.
    pub cause: String,
    pub times: usize,
    /// The latest few.
    pub incidents: Vec<String>,
    /// Whether its signs were what they are now. Null if that is not known.
    pub signs_match: Option<bool>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MatchReport {
    pub id: String,
    pub title: String,
    pub source: String,
    pub service: String,
    #[schemars(with = "Option<String>")]
    pub started_at: Option<Timestamp>,
    pub score: f64,
    /// `same` binds; `similar` can only lead to review.
    #[serde(rename = "match")]
    pub relation: &'static str,
    pub cause: String,
    /// What worked there, in its writer's sentence if there is one.
    pub fix: Option<String>,
    /// Up to three of its sentences for each role, the best first. They are guesses, and no verdict
    /// rests on them.
    pub passages: Vec<Passage>,
    /// The other matches that a person has said are the same problem as this one.
    pub same_as: Vec<String>,
    /// As it began.
    pub signs: Signs,
    pub open: bool,
    pub attempts: Vec<AttemptReport>,
    /// Why it matched.
    pub explain: Vec<String>,
    /// Where it names other things than the problem does. Each keeps its successes from `use`.
    pub differences: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AttemptReport {
    pub id: String,
    pub action: String,
    /// Empty unless it took several. Its outcome is that of the whole.
    pub steps: Vec<String>,
    /// For a fix: until its cause was next seen. Null if it has held to this day.
    pub held_seconds: Option<u64>,
    pub kind: Kind,
    pub outcome: Outcome,
    pub confirmed: bool,
    /// A reader guessed the outcome from the story around it: no sentence states it.
    pub inferred: bool,
    pub verdict: Verdict,
    /// Just before it.
    pub signs: Signs,
    /// It failed, but the signs show that it was on another cause.
    pub set_aside: bool,
    pub drift: Vec<Drift>,
    /// Why it earns only review.
    pub doubts: Vec<String>,
    /// The catalogue actions that it is evidence about.
    pub linked: Vec<String>,
    pub quote: String,
    pub author: String,
    #[schemars(with = "Option<String>")]
    pub at: Option<Timestamp>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ActionReport {
    pub name: String,
    /// Empty unless it is a sequence.
    pub steps: Vec<String>,
    pub verdict: Verdict,
    /// Whether a model or a script may take it.
    pub offered: bool,
    pub reasons: Vec<String>,
    pub typed_reasons: Vec<ReasonReport>,
    /// The signs that it treats and that are yes.
    pub treated: Vec<String>,
}

impl RecallReport {
    /// `limit` bounds the matches shown. The verdicts rest on all of them.
    pub fn of(assessment: &Assessment, limit: usize) -> Self {
        let (ruling, holds) = (&assessment.ruling, assessment.holds());
        let action = |ruling: &ActionRuling| ActionReport {
            name: ruling.action.name.clone(),
            steps: ruling.action.steps.iter().map(|step| step.name.clone()).collect(),
            verdict: ruling.verdict,
            offered: ruling.offered,
            reasons: wording::reasons(&ruling.reasons, assessment.now),
            typed_reasons: ReasonReport::all(&ruling.reasons, assessment.now),
            treated: ruling.treated.clone(),
        };
        Self {
            schema: SCHEMA,
            degraded: assessment.gaps.iter().map(|(gap, _)| *gap).collect(),
            matches: assessment
                .matches
                .iter()
                .zip(&ruling.attempts)
                .take(limit)
                .map(|(found, rulings)| MatchReport::of(assessment, found, rulings, &holds))
                .collect(),
            actions: ruling.actions().iter().map(action).collect(),
            unlinked_failures: ruling
                .unlinked_failures()
                .iter()
                .map(|failure| wording::citation(failure, assessment.now))
                .collect(),
            by_hand: ruling.by_hand().iter().map(action).collect(),
            incident: assessment.current().map(|incident| incident.id.clone()),
            also_open: (assessment.also_open.iter().take(SHOWN))
                .map(|incident| IncidentReport::of(incident, assessment.now))
                .collect(),
            service: assessment.problem.service.clone(),
            environment: assessment.environment.clone(),
            signs: assessment.signs.values(),
            unknown_signs: assessment
                .signs
                .unknown()
                .map(|(name, why)| (name.clone(), why.clone()))
                .collect(),
            causes: assessment
                .causes()
                .iter()
                .take(limit.max(SHOWN))
                .map(|cause| CauseReport {
                    cause: cause.words.to_owned(),
                    times: cause.times(),
                    incidents: cause
                        .matches
                        .iter()
                        .take(SHOWN)
                        .map(|found| found.incident.id.clone())
                        .collect(),
                    signs_match: (cause.fit != Fit::Unknown).then_some(cause.fit == Fit::Matches),
                })
                .collect(),
            store: assessment.store.clone(),
            notes: assessment
                .gaps
                .iter()
                .map(|(_, why)| why.clone())
                .chain(assessment.notes())
                .collect(),
            runbook_url: assessment.problem.runbook_url.clone(),
        }
    }
}

impl MatchReport {
    fn of(
        assessment: &Assessment,
        found: &Match,
        rulings: &[AttemptRuling],
        holds: &[Held],
    ) -> Self {
        let incident = &found.incident;
        let attempts =
            incident.active_attempts().zip(rulings).map(|(attempt, ruling)| AttemptReport {
                id: attempt.id.clone(),
                action: attempt.action.clone(),
                steps: attempt.steps.iter().map(|step| step.action.clone()).collect(),
                held_seconds: (holds.iter().find(|held| std::ptr::eq(held.attempt, attempt)))
                    .filter(|held| held.is_over)
                    .map(|held| held.span)
                    .or(attempt.held_for())
                    .map(|span| span.as_secs()),
                kind: attempt.kind,
                outcome: attempt.outcome,
                confirmed: attempt.confirmed,
                inferred: attempt.inferred,
                verdict: ruling.verdict,
                signs: incident.signs_of(attempt).clone(),
                set_aside: ruling.is_of_another_cause,
                drift: ruling.doubts.iter().filter_map(Doubt::drift).cloned().collect(),
                doubts: ruling.doubts.iter().map(wording::doubt).collect(),
                linked: ruling.linked.clone(),
                quote: attempt.quote.clone(),
                author: attempt.author.clone(),
                at: attempt.at,
            });
        Self {
            id: incident.id.clone(),
            title: incident.title_or_headline(),
            source: incident.known_source().to_owned(),
            service: incident.known_service().to_owned(),
            started_at: incident.started_at,
            score: (f64::from(found.score) * 1000.0).round() / 1000.0,
            relation: if found.is_same() { "same" } else { "similar" },
            cause: incident.known_cause().to_owned(),
            fix: (incident.active_attempts().filter(|one| one.outcome == Outcome::Success))
                .max_by_key(|fix| fix.confirmed)
                .map(|fix| if fix.quote.is_empty() { fix.words() } else { fix.quote.clone() }),
            passages: assessment.passages(found),
            same_as: assessment.same_as(found),
            signs: incident.signs.clone(),
            open: incident.status == Status::Open,
            attempts: attempts.collect(),
            explain: found.comparison.explain(),
            differences: found.differences.iter().map(wording::difference).collect(),
        }
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct CheckReport {
    #[serde(flatten)]
    pub recall: RecallReport,
    /// Null for a command that is not in the catalogue.
    pub action: Option<String>,
    pub verdict: Verdict,
    pub offered: bool,
    /// Whether to go ahead.
    pub allowed: bool,
    pub reasons: Vec<String>,
    pub typed_reasons: Vec<ReasonReport>,
    /// Why not, and what would let it.
    pub refusal: Option<String>,
}

impl CheckReport {
    pub fn of(assessment: &Assessment, answer: &Authorization, limit: usize) -> Self {
        let name = answer.action.as_deref().unwrap_or("NAME");
        Self {
            recall: RecallReport::of(assessment, limit),
            action: answer.action.clone(),
            verdict: answer.verdict,
            offered: answer.offered,
            allowed: answer.is_allowed(),
            reasons: wording::reasons(&answer.reasons, assessment.now),
            typed_reasons: ReasonReport::all(&answer.reasons, assessment.now),
            refusal: answer.refusal().map(|refusal| wording::refusal(name, refusal)),
        }
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct DecideReport {
    #[serde(flatten)]
    pub recall: RecallReport,
    pub choice: Option<ChoiceReport>,
    /// An action that is withheld, though its past fits today far better. It is for a person to weigh.
    pub lead: Option<String>,
    /// What was recorded, in order.
    pub attempts: Vec<RunReport>,
    pub result: End,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ChoiceReport {
    pub action: String,
    pub params: Params,
    /// The model's name, `ranker` or `operator`.
    pub by: String,
    pub why: String,
    pub verdict: Verdict,
    /// Null for a manual step or a sequence, or while a placeholder is unset.
    pub command: Option<Vec<String>>,
    /// Empty unless it is a sequence.
    pub steps: Vec<StepChoiceReport>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct StepChoiceReport {
    pub action: String,
    pub command: Option<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RunReport {
    pub id: String,
    pub action: String,
    pub outcome: Outcome,
}

impl DecideReport {
    pub fn of(decision: &Decision, limit: usize) -> Self {
        let mut recall = RecallReport::of(&decision.assessment, limit);
        recall.incident = decision.incident.clone().or(recall.incident);
        recall.notes.extend(decision.notes.iter().cloned());
        let choice = decision.proposal.as_ref().map(|proposal| {
            let (choice, action) = (&proposal.choice, proposal.choice.permit.action());
            ChoiceReport {
                action: action.name.clone(),
                params: scrub::pairs(&action.with_defaults(&choice.params)),
                steps: (proposal.plan.iter().flat_map(|plan| plan.steps()))
                    .filter(|_| !action.steps.is_empty())
                    .map(|step| StepChoiceReport {
                        action: step.name.clone(),
                        command: step.run().map(<[String]>::to_vec),
                    })
                    .collect(),
                by: choice.by.clone(),
                why: choice.why.clone(),
                verdict: choice.permit.ruling().verdict,
                command: proposal
                    .plan
                    .as_ref()
                    .ok()
                    .and_then(|plan| plan.run())
                    .map(<[String]>::to_vec),
            }
        });
        let attempts = decision.attempts.iter().map(|attempt| RunReport {
            id: attempt.id.clone(),
            action: attempt.action.clone(),
            outcome: attempt.outcome,
        });
        let lead =
            decision.assessment.ruling.lead(choice.as_ref().map(|choice| choice.action.as_str()));
        Self {
            recall,
            choice,
            lead: lead.map(|lead| lead.action.name.clone()),
            attempts: attempts.collect(),
            result: decision.end,
        }
    }
}

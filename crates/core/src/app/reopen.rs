//! Noticing that a problem which was just fixed is back.

use super::{App, Assessment, Operator, Question, relapse::RecentFix};
use crate::{
    domain::{Basis, Incident, Params, Status, Values, time, words},
    error::Result,
    exec::{Check, Health},
};

/// How far a caller may go when a fix seems not to have held.
pub(super) enum Reach<'a> {
    Mention,
    /// On the word of `verify` alone.
    Reopen,
    ReopenOrAsk(&'a mut dyn Operator),
}

#[derive(Default)]
pub(super) struct Comeback {
    /// If there is one, the evidence has changed.
    pub reopened: Option<Incident>,
    pub note: Option<String>,
}

impl App {
    pub(super) async fn reopen_if_back(
        &self,
        assessment: &Assessment,
        reach: Reach<'_>,
    ) -> Result<Comeback> {
        let Some(fix) = assessment.recent_fix() else { return Ok(Comeback::default()) };
        let (id, words) = (&fix.incident.id, words::excerpt(&fix.attempt.words(), 60));
        let held_for = fix.held_for();
        let health = match reach {
            Reach::Mention => None,
            _ => self.health_after(&fix, assessment).await,
        };
        let (basis, why) = match (health, reach) {
            (Some(Health::Failing), _) => (Basis::Verify, "verify fails again"),
            (Some(Health::Passing), _) => return Ok(Comeback::default()),
            (_, Reach::ReopenOrAsk(operator)) => {
                if !operator.confirm(Question::Relapsed { incident: id, fix: &words, held_for }) {
                    return Ok(Comeback::default());
                }
                (Basis::Person, "the problem is back")
            }
            _ => return Ok(Comeback { reopened: None, note: assessment.relapse_hint() }),
        };
        self.relapse(fix.incident, fix.attempt, fix.back_at, basis, why).await?;
        if let Some(opened_since) = assessment.current().filter(|one| one.status == Status::Open) {
            self.merge(opened_since, fix.incident).await?;
        }
        let note = format!("reopened {id}: {why}, so {words} held only {}", time::span(held_for));
        Ok(Comeback { reopened: Some(fix.incident.clone()), note: Some(note) })
    }

    async fn health_after(&self, fix: &RecentFix<'_>, assessment: &Assessment) -> Option<Health> {
        let action = fix.action?;
        let given: Params =
            fix.attempt.as_steps().into_iter().flat_map(|step| step.params).collect();
        let values = Values {
            service: &assessment.problem.service,
            environment: &assessment.probed.environment,
            params: &action.check_params(&action.with_defaults(&given)).ok()?,
        };
        let check = Check::of(action, values, &self.secrets()).ok()??;
        Some(self.runner.health(&check).await)
    }
}

//! Noticing that a problem which was just fixed is back.

use super::{Question, Session};
use crate::{
    app::{
        Assessment,
        relapse::{self, RecentFix},
    },
    domain::{Basis, Params, Status, Values, time, words},
    error::Result,
    exec::{Check, Health},
};

impl Session<'_> {
    /// Whether it reopened an incident, so that the evidence has changed.
    pub(super) async fn reopen_if_back(&mut self, assessment: &Assessment) -> Result<bool> {
        let Some(fix) = assessment.recent_fix() else { return Ok(false) };
        let (id, words) = (&fix.incident.id, words::excerpt(&fix.attempt.words(), 60));
        let held_for = time::since(fix.attempt.finished_at().unwrap_or(fix.back_at), fix.back_at);
        let may_write = !self.request.dry_run && (self.request.yes || self.is_attended());
        let health = if may_write { self.health_after(&fix, assessment).await } else { None };
        let (basis, why) = match health {
            Some(Health::Failing) => (Basis::Verify, "verify fails again"),
            Some(Health::Passing) => return Ok(false),
            _ if may_write && self.is_attended() => {
                if !self.operator.confirm(Question::Relapsed {
                    incident: id,
                    fix: &words,
                    held_for,
                }) {
                    return Ok(false);
                }
                (Basis::Person, "the problem is back")
            }
            _ => {
                self.note(relapse::advice(fix.incident, fix.attempt, held_for));
                return Ok(false);
            }
        };
        self.app.relapse(fix.incident, fix.attempt, fix.back_at, basis, why).await?;
        if let Some(alerted) = assessment.current().filter(|one| one.status == Status::Open) {
            self.app.merge(alerted, fix.incident).await?;
        }
        (self.inquiry.pinned, self.incident) = (Some(fix.incident.key.clone()), Some(id.clone()));
        let held = time::span(held_for);
        self.note(format!("reopened {id}: {why}, so {words} held only {held}"));
        Ok(true)
    }

    async fn health_after(
        &mut self,
        fix: &RecentFix<'_>,
        assessment: &Assessment,
    ) -> Option<Health> {
        let action = fix.action?;
        let given: Params =
            fix.attempt.as_steps().into_iter().flat_map(|step| step.params).collect();
        let values = Values {
            service: &assessment.problem.service,
            environment: &assessment.probed.environment,
            params: &action.check_params(&action.with_defaults(&given)).ok()?,
        };
        let check = Check::of(action, values, &self.app.secrets()).ok()??;
        Some(self.app.runner.health(&check).await)
    }
}

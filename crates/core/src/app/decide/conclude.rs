//! After an action: finding out how it went, recording that, and what follows from it.

use super::{
    End, Judgement, News, Operator, Question, Session, Step, Unattended, Unsure,
    act::{Progress, Run},
};
use crate::{
    app::{Assessment, causes, steps},
    domain::{Attempt, Basis, Correction, Incident, Outcome, time},
    error::Result,
    exec::{Health, Plan},
    gate::{Authority, Verdict},
};

/// How an action went, and on whose word.
struct Finish {
    outcome: Outcome,
    basis: Basis,
    why: String,
}

impl Finish {
    fn unknown(why: impl Into<String>) -> Self {
        Self { outcome: Outcome::Unknown, basis: Basis::Runner, why: why.into() }
    }

    fn verified(outcome: Outcome, why: impl Into<String>) -> Self {
        Self { outcome, basis: Basis::Verify, why: why.into() }
    }
}

impl Session<'_> {
    pub(super) async fn conclude(&mut self, run: Run) -> Result<Step> {
        let Run { plan, assessment, incident, attempt, progress } = run;
        let done = match progress {
            Progress::BrokeOff { done, .. } => Some(done),
            _ => None,
        };
        let finish = self.finish(&plan, progress).await;
        // Stopping at "later" is what the person asked for; a command that failed is not.
        let is_postponed = finish.is_none();
        let Finish { outcome, basis, why } =
            finish.unwrap_or_else(|| Finish::unknown("left to be settled later"));
        let partial = (outcome, basis) == (Outcome::Unknown, Basis::Person);
        let correction =
            Correction { outcome, basis, partial, note: why.clone(), ..attempt.restated() };
        let alone = self.app.correct(&incident, &attempt, correction).await?;
        let attempt = self.ask_for_steps(&incident, alone.clone()).await?;
        let step = self.recorded(&incident, attempt.clone(), &why);
        if let Some(done) = done {
            self.offer_undo(&plan, done, &incident, &attempt).await?;
        } else if self.is_attended() {
            match outcome {
                // If it took further steps, its failure alone still stands.
                Outcome::Success if attempt == alone => {
                    self.offer_retraction(&plan, &assessment).await?
                }
                Outcome::Success | Outcome::Unknown => {}
                _ => self.offer_undo(&plan, plan.steps().len(), &incident, &attempt).await?,
            }
        } else if outcome == Outcome::Success {
            let lift = |id: &String| {
                format!("it worked; to lift the failure: faildna retract {id} --reason TEXT")
            };
            plan.permit().ruling().failures.iter().take(3).for_each(|id| self.note(lift(id)));
        }
        Ok(if is_postponed { Step::Stop(End::Unresolved) } else { step })
    }

    /// `None` if the person will say later.
    async fn finish(&mut self, plan: &Plan, progress: Progress) -> Option<Finish> {
        let mut health = match progress {
            Progress::BrokeOff { why, .. } => return Some(Finish::unknown(why)),
            Progress::Done(health) => health,
            Progress::ToDoByHand(Health::Passing) => Health::passed_before(),
            Progress::ToDoByHand(Health::Unknown(_)) => {
                Health::Unknown("it is a manual step".to_owned())
            }
            Progress::ToDoByHand(Health::Failing) => {
                self.operator.confirm(Question::ManualStepDone).then_some(())?;
                self.watch(plan).await
            }
        };
        loop {
            let unsure = match &health {
                Health::Passing => {
                    return Some(Finish::verified(
                        Outcome::Success,
                        "verify failed before, and passes now",
                    ));
                }
                Health::Failing if !self.is_attended() => {
                    let why = format!(
                        "verify still failed after {}",
                        time::span(plan.action().verify_for)
                    );
                    return Some(Finish::verified(Outcome::Failure, why));
                }
                Health::Unknown(why) if !self.is_attended() => return Some(Finish::unknown(why)),
                Health::Failing => Unsure::StillFailing,
                Health::Unknown(why) => Unsure::NoCheck { why },
            };
            match self.operator.judge(unsure) {
                Judgement::NeedsAnotherStep => {
                    return Some(Finish {
                        basis: Basis::Person,
                        ..Finish::unknown("the operator said so")
                    });
                }
                Judgement::Outcome(Outcome::Unknown) => return None,
                Judgement::Outcome(outcome) => {
                    return Some(Finish {
                        outcome,
                        basis: Basis::Person,
                        why: "the operator said so".to_owned(),
                    });
                }
                Judgement::Wait if health == Health::Failing => health = self.watch(plan).await,
                Judgement::Wait | Judgement::Later => return None,
            }
        }
    }

    async fn watch(&mut self, plan: &Plan) -> Health {
        self.operator.tell(News::Verifying { up_to: plan.action().verify_for });
        self.app.runner.watch(plan).await
    }

    /// Returns the attempt with whatever earlier ones were part of its success.
    pub(super) async fn ask_for_steps(
        &mut self,
        incident: &Incident,
        attempt: Attempt,
    ) -> Result<Attempt> {
        let earlier = steps::earlier(incident, &attempt);
        if attempt.outcome != Outcome::Success || earlier.is_empty() {
            return Ok(attempt);
        }
        let picked = if self.is_attended() {
            self.operator.steps(&earlier)
        } else {
            Unattended.steps(&earlier)
        };
        let before = picked.iter().filter_map(|at| earlier.get(*at)).flat_map(|one| one.as_steps());
        let steps = steps::ending_in(before.collect(), &attempt);
        self.app.state_steps(incident, &attempt, &steps).await?;
        Ok(Attempt { steps, ..attempt })
    }

    pub(super) async fn ask_for_cause(&mut self, assessment: &Assessment) -> Result<()> {
        let incident = self.incident(assessment).await?;
        let earlier = causes::words(&assessment.causes());
        if incident.known_cause().is_empty()
            && let Some(cause) = self.operator.cause(&earlier)
        {
            self.app.state_cause(&incident, &cause).await?;
        }
        Ok(())
    }

    async fn offer_retraction(&mut self, plan: &Plan, assessment: &Assessment) -> Result<()> {
        let (Authority::Override(reason), ruling) =
            (plan.permit().authority(), plan.permit().ruling())
        else {
            return Ok(());
        };
        // One good night does not take back more failures than were even read.
        if ruling.verdict != Verdict::Avoid
            || ruling.times_failed > ruling.failures.len()
            || !self.operator.confirm(Question::Retract { failures: ruling.failures.len(), reason })
        {
            return Ok(());
        }
        for incident in assessment.matches.iter().map(|found| &*found.incident) {
            for attempt in incident.active_attempts().filter(|attempt| {
                ruling.failures.contains(&attempt.id) && attempt.outcome.is_failure()
            }) {
                self.app.retract(incident, attempt, reason).await?;
                self.note(format!("retracted {} in {}", attempt.id, incident.id));
            }
        }
        Ok(())
    }
}

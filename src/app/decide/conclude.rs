//! After an action: finding out how it went, recording that, and what follows from it.

use super::{
    End, Judgement, News, Question, Session, Step, Unsure,
    act::{Progress, Run, Turn, while_held},
};
use crate::{
    app::Assessment,
    domain::{Attempt, Basis, Correction, Incident, Outcome, time},
    error::Result,
    exec::{Ending, Health, Plan},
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
        let finish = self.finish(&plan, progress).await;
        // Stopping at "later" is what the person asked for; a command that failed is not.
        let is_postponed = finish.is_none();
        let Finish { outcome, basis, why } =
            finish.unwrap_or_else(|| Finish::unknown("left to be settled later"));
        let correction = Correction { outcome, basis, note: why.clone(), ..attempt.restated() };
        let attempt = self.app.correct(&incident, &attempt, correction).await?;
        let step = self.recorded(&incident, attempt.clone(), &why);
        if self.is_attended() {
            match outcome {
                Outcome::Success => self.offer_retraction(&plan, &assessment).await?,
                Outcome::Unknown => {}
                _ => self.offer_undo(&plan, &incident, &attempt).await?,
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
            Progress::BrokeOff(why) => return Some(Finish::unknown(why)),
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

    async fn offer_undo(
        &mut self,
        plan: &Plan,
        incident: &Incident,
        attempt: &Attempt,
    ) -> Result<()> {
        let Some(command) =
            plan.undo().filter(|command| self.operator.confirm(Question::Undo(command)))
        else {
            return Ok(());
        };
        let Turn::Taken(guard) =
            self.take_turn(&format!("the undo of {}", plan.action().name)).await?
        else {
            return Ok(());
        };
        self.operator.tell(News::Running(command));
        let runner = self.own_runner();
        let undo = runner.undo(plan, |line| self.operator.tell(News::Output(line)));
        let ending = while_held(undo, &runner, self.app.interrupt(), guard.as_ref()).await;
        let note = match (ending, guard.as_ref().and_then(|guard| guard.loss())) {
            (Ending::Succeeded, _) => "undone".to_owned(),
            (Ending::Interrupted, Some(loss)) => format!("undo was stopped: {loss}"),
            (ending, _) => format!("undo {ending}"),
        };
        if let Some(guard) = guard {
            guard.release().await;
        }
        self.note(note.clone());
        self.app
            .correct(incident, attempt, Correction { note, ..attempt.restated() })
            .await
            .map(drop)
    }

    pub(super) async fn ask_for_cause(&mut self, assessment: &Assessment) -> Result<()> {
        let incident = self.incident(assessment).await?;
        let causes = assessment.causes().into_iter().map(|cause| cause.words.to_owned());
        let earlier: Vec<_> = causes.filter(|words| !words.is_empty()).collect();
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
        if ruling.verdict != Verdict::Avoid
            || !self.operator.confirm(Question::Retract { failures: ruling.failures.len(), reason })
        {
            return Ok(());
        }
        for incident in assessment.matches.iter().map(|found| &found.incident) {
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

//! Running one approved action, and recording what really happened.

use super::{End, Judgement, News, Question, Session, Step, Unsure};
use crate::{
    app::Assessment,
    domain::{Attempt, Basis, Correction, Incident, Outcome, Risk, Status, command_line, time},
    error::Result,
    exec::{Ending, Health, Plan},
    gate::{Authority, Verdict},
    store::Lock,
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
}

impl Session<'_> {
    pub(super) async fn act(&mut self, approved_on: &Assessment, plan: &Plan) -> Result<Step> {
        let action = plan.action();
        if action.risk == Risk::High
            && !self.operator.confirm(Question::HighRisk { name: &action.name })
        {
            return Ok(Step::Stop(End::Declined));
        }
        let who = Some(self.app.config.author.as_str())
            .filter(|author| !author.is_empty())
            .unwrap_or("someone");
        let holder = format!(
            "{who} has been running {} since {}",
            action.name,
            crate::app::now().strftime("%H:%M:%S UTC")
        );
        let guard = match self.app.store.lock_service(&approved_on.problem.service, &holder).await?
        {
            Lock::Held(guard) => Some(guard),
            Lock::Busy(holder)
                if self.is_attended()
                    && self.operator.confirm(Question::RunAnyway { holder: &holder }) =>
            {
                None
            }
            Lock::Busy(holder) => {
                self.note(format!("{} was not run: on this service, {holder}", action.name));
                return Ok(self.again_or(End::NeedsPerson));
            }
        };
        let step = self.act_locked(approved_on, plan).await;
        if let Some(guard) = guard {
            guard.release().await;
        }
        step
    }

    fn again_or(&self, end: End) -> Step {
        if self.is_attended() { Step::Again } else { Step::Stop(end) }
    }

    async fn act_locked(&mut self, approved_on: &Assessment, approved: &Plan) -> Result<Step> {
        let app = self.app;
        let before = app.runner.check_once(approved).await;
        // The prompt may have stood for an hour, so the gate is asked again.
        let assessment = app.reassess(&self.inquiry).await?;
        if app.interrupt().is_raised() {
            return Ok(Step::Stop(End::Declined));
        }
        let name = &approved.action().name;
        let is_open = |assessment: &Assessment| {
            assessment.current().map(|incident| incident.status == Status::Open)
        };
        if is_open(&assessment) == Some(false) && is_open(approved_on) != Some(false) {
            self.note(format!(
                "{name} was not run: someone has just fixed or closed this incident"
            ));
            return Ok(Step::Stop(End::NeedsPerson));
        }
        let permit = match assessment.ruling.permit(name, approved.permit().authority()) {
            Ok(permit) => permit,
            Err(refusal) => {
                let end = self.refuse(name, refusal);
                return Ok(self.again_or(end));
            }
        };
        let plan = Plan::new(
            permit,
            approved.params(),
            &assessment.problem.service,
            &assessment.probed.environment,
        )?;
        let seen = |plan: &Plan| {
            let ruling = plan.permit().ruling();
            (ruling.verdict, ruling.offered, plan.run().map(<[String]>::to_vec))
        };
        if seen(&plan) != seen(approved) {
            self.note(format!(
                "{name} was not run: the evidence or the environment changed in the meantime"
            ));
            return Ok(self.again_or(End::NeedsPerson));
        }

        let started = self.start(&plan, &assessment).await;
        let (incident, attempt) = started.map_err(|error| match plan.run() {
            Some(command) => error.at(format!(
                "nothing was run, because it could not be recorded (by hand: {})",
                command_line(command)
            )),
            None => error,
        })?;
        let result = self.perform(&plan, &before).await;
        // Stopping at "later" is what the person asked for; a command that failed is not.
        let is_postponed = result.is_none();
        let result = result.unwrap_or_else(|| Finish::unknown("left to be settled later"));
        let correction = Correction {
            outcome: result.outcome,
            basis: result.basis,
            note: result.why.clone(),
            ..attempt.restated()
        };
        let attempt = app.correct(&incident, &attempt, correction).await?;
        let step = self.recorded(&incident, attempt.clone(), &result.why);
        if self.is_attended() {
            match result.outcome {
                Outcome::Success => self.offer_retraction(&plan, &assessment).await?,
                Outcome::Unknown => {}
                _ => self.offer_undo(&plan, &incident, &attempt).await?,
            }
        } else if result.outcome == Outcome::Success {
            let lift = |id: &String| {
                format!("it worked; to lift the failure: faildna retract {id} --reason TEXT")
            };
            plan.permit().ruling().failures.iter().take(3).for_each(|id| self.note(lift(id)));
        }
        Ok(if is_postponed { Step::Stop(End::Unresolved) } else { step })
    }

    /// The attempt is stored first, so that a crash leaves it as unknown, not as untried.
    async fn start(&mut self, plan: &Plan, assessment: &Assessment) -> Result<(Incident, Attempt)> {
        let incident = self.incident(assessment).await?;
        let attempt = Attempt {
            action: plan.action().name.clone(),
            kind: plan.action().kind,
            basis: Basis::Runner,
            params: plan.params().clone(),
            command: plan.run().unwrap_or_default().to_vec(),
            environment: Some(assessment.environment.clone()),
            ran: plan.run().is_some(),
            override_reason: match plan.permit().authority() {
                Authority::Override(reason) => reason.clone(),
                _ => String::new(),
            },
            ..Attempt::default()
        };
        let attempt = self.app.add_attempt(&incident, attempt).await?;
        Ok((incident, attempt))
    }

    /// `None` if the person will say later.
    async fn perform(&mut self, plan: &Plan, before: &Health) -> Option<Finish> {
        let runner = &self.app.runner;
        if let Some(command) = plan.run() {
            self.operator.tell(News::Running(command));
            let ending = runner.act(plan, |line| self.operator.tell(News::Output(line))).await;
            if ending != Ending::Succeeded {
                return Some(Finish::unknown(format!("the command {ending}")));
            }
        } else if *before == Health::Failing && !self.operator.confirm(Question::ManualStepDone) {
            return None;
        }
        let mut health = match before {
            Health::Passing => Health::Unknown("verify passed before the action too".to_owned()),
            Health::Unknown(_) if plan.run().is_none() => {
                Health::Unknown("it is a manual step".to_owned())
            }
            Health::Unknown(_) => before.clone(),
            Health::Failing => self.watch(plan).await,
        };
        let verified = |outcome, why| Some(Finish { outcome, basis: Basis::Verify, why });
        loop {
            let unsure = match &health {
                Health::Passing => {
                    return verified(
                        Outcome::Success,
                        "verify failed before, and passes now".to_owned(),
                    );
                }
                Health::Failing if !self.is_attended() => {
                    return verified(
                        Outcome::Failure,
                        format!(
                            "verify still failed after {}",
                            time::span(plan.action().verify_for)
                        ),
                    );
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
        self.operator.tell(News::Running(command));
        let ending =
            self.app.runner.undo(plan, |line| self.operator.tell(News::Output(line))).await;
        let note = if ending == Ending::Succeeded {
            "undone".to_owned()
        } else {
            format!("undo {ending}")
        };
        self.note(note.clone());
        self.app
            .correct(incident, attempt, Correction { note, ..attempt.restated() })
            .await
            .map(drop)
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

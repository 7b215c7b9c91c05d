//! Running one approved action, while holding the service's lock. No person is waited for under
//! the lock: a prompt that is left open would block the whole team.

use std::convert::Infallible;

use super::{End, News, Question, Session, Step};
use crate::{
    app::Assessment,
    domain::{self, Attempt, Basis, Incident, Risk, Status, UNFINISHED, command_line},
    error::Result,
    exec::{Ending, Health, Interrupt, Plan, PlannedStep, Runner},
    gate::{Authority, Refusal, Request},
    store::{Lock, ServiceGuard},
    wording,
};

/// An attempt that is stored as started, and how far faildna got with it alone.
pub(super) struct Run {
    pub plan: Plan,
    pub assessment: Assessment,
    pub incident: Incident,
    pub attempt: Attempt,
    pub progress: Progress,
}

pub(super) enum Progress {
    /// A person has yet to do it. With what `verify` said before.
    ToDoByHand(Health),
    /// The command ran to its end. With what `verify` says about its effect.
    Done(Health),
    BrokeOff {
        why: String,
        /// How many steps had run to their end.
        done: usize,
    },
}

pub(super) enum Turn {
    /// Without a guard, the person has chosen to act beside another.
    Taken(Option<ServiceGuard>),
    Refused,
}

enum Launch {
    Ran(Box<Run>),
    /// `verify` passes, and the person approved without knowing that.
    Healthy,
    NotRun(Step),
}

impl Session<'_> {
    pub(super) async fn act(&mut self, approved_on: &Assessment, plan: &Plan) -> Result<Step> {
        let action = plan.action();
        if action.risk == Risk::High
            && !self.operator.confirm(Question::HighRisk { name: &action.name })
        {
            return Ok(Step::Stop(End::Declined));
        }
        loop {
            let Turn::Taken(guard) = self.take_turn(&action.name).await? else {
                return Ok(self.again_or(End::NeedsPerson));
            };
            let launch = self.launch(approved_on, plan, guard.as_ref()).await;
            if let Some(guard) = guard {
                guard.release().await;
            }
            match launch? {
                Launch::Ran(run) => return self.conclude(*run).await,
                Launch::NotRun(step) => return Ok(step),
                Launch::Healthy if self.operator.confirm(Question::AlreadyHealthy) => {
                    self.knows_it_is_healthy = true
                }
                Launch::Healthy => return Ok(Step::Stop(End::Declined)),
            }
        }
    }

    pub(super) async fn take_turn(&mut self, what: &str) -> Result<Turn> {
        let who = Some(self.app.config.author.as_str())
            .filter(|author| !author.is_empty())
            .unwrap_or("someone");
        let since = crate::app::now().strftime("%H:%M:%S UTC");
        let holder = format!("{who} has been running {what} since {since}");
        Ok(match self.app.store.lock_service(&self.inquiry.problem.service, &holder).await? {
            Lock::Held(guard) => Turn::Taken(Some(guard)),
            Lock::Busy(holder)
                if self.is_attended()
                    && self.operator.confirm(Question::RunAnyway { holder: &holder }) =>
            {
                Turn::Taken(None)
            }
            Lock::Busy(holder) => {
                self.note(format!("{what} was not run: on this service, {holder}"));
                Turn::Refused
            }
        })
    }

    fn again_or(&self, end: End) -> Step {
        if self.is_attended() { Step::Again } else { Step::Stop(end) }
    }

    async fn launch(
        &mut self,
        approved_on: &Assessment,
        approved: &Plan,
        guard: Option<&ServiceGuard>,
    ) -> Result<Launch> {
        let app = self.app;
        let before = app.runner.check_once(approved).await;
        // The prompt may have stood for an hour, so the gate is asked again.
        let assessment = app.reassess(&self.inquiry).await?;
        if app.interrupt().is_raised() {
            return Ok(Launch::NotRun(Step::Stop(End::Declined)));
        }
        let plan = match self.plan_again(approved_on, approved, &assessment, &before)? {
            Ok(plan) => plan,
            Err(step) => return Ok(Launch::NotRun(step)),
        };
        if before == Health::Passing && self.is_attended() && !self.knows_it_is_healthy {
            return Ok(Launch::Healthy);
        }
        if let Some(loss) = guard.and_then(ServiceGuard::loss) {
            self.note(format!("{} was not run: {loss}", plan.action().name));
            return Ok(Launch::NotRun(self.again_or(End::NeedsPerson)));
        }
        let (incident, attempt) =
            self.start(&plan, &assessment).await.map_err(|error| match plan.run() {
                Some(command) => error.at(format!(
                    "nothing was run, because it could not be recorded (by hand: {})",
                    command_line(command)
                )),
                None => error,
            })?;
        let progress = self.perform(&plan, before, guard).await;
        Ok(Launch::Ran(Box::new(Run { plan, assessment, incident, attempt, progress })))
    }

    /// The approved plan, if the gate permits just that on the evidence as it is now.
    fn plan_again(
        &mut self,
        approved_on: &Assessment,
        approved: &Plan,
        assessment: &Assessment,
        health: &Health,
    ) -> Result<Result<Plan, Step>> {
        let name = &approved.action().name;
        let is_closed = |assessment: &Assessment| {
            assessment.current().is_some_and(|incident| incident.status != Status::Open)
        };
        if is_closed(assessment) && !is_closed(approved_on) {
            self.note(format!(
                "{name} was not run: someone has just fixed or closed this incident"
            ));
            return Ok(Err(Step::Stop(End::NeedsPerson)));
        }
        let request = Request {
            unwatched: self.unwatched(*health == Health::Passing),
            ..approved.permit().request()
        };
        let answer = assessment.ruling.authorize(&request);
        let reasons = wording::reasons(&answer.reasons, assessment.now).join("; ");
        let permit = match answer.into_permit() {
            Ok(permit) => permit,
            Err(Refusal::Withheld) => {
                self.note(format!("{name} was not run, because things have changed: {reasons}"));
                return Ok(Err(self.again_or(End::NeedsPerson)));
            }
            Err(refusal) => {
                let end = self.refuse(name, &refusal);
                return Ok(Err(self.again_or(end)));
            }
        };
        let plan = self.plan(permit, assessment)?;
        if !plan.is_covered_by(approved) {
            self.note(format!(
                "{name} was not run: the evidence, the signs or the environment changed in the meantime"
            ));
            return Ok(Err(self.again_or(End::NeedsPerson)));
        }
        Ok(Ok(plan))
    }

    /// The attempt is stored first, so that a crash leaves it as unknown, not as untried.
    async fn start(&mut self, plan: &Plan, assessment: &Assessment) -> Result<(Incident, Attempt)> {
        let incident = self.incident(assessment).await?;
        self.app.keep_reading(&incident, assessment, assessment.known_signs()).await?;
        let stored = |step: &PlannedStep| domain::Step {
            action: step.name.clone(),
            params: step.params.clone(),
            command: step.run().unwrap_or_default().to_vec(),
            ..domain::Step::default()
        };
        let attempt = Attempt {
            action: plan.action().name.clone(),
            kind: plan.action().kind,
            basis: Basis::Runner,
            params: plan.params().clone(),
            command: plan.run().unwrap_or_default().to_vec(),
            environment: Some(assessment.environment.clone()),
            signs: Some(assessment.known_signs()),
            ran: !plan.action().is_manual(),
            steps: plan.steps().iter().filter(|_| plan.steps().len() > 1).map(stored).collect(),
            override_reason: match plan.permit().authority() {
                Authority::Override(reason) => reason.clone(),
                _ => String::new(),
            },
            ..Attempt::default()
        };
        let attempt = self.app.add_attempt(&incident, &assessment.problem.service, attempt).await?;
        Ok((incident, attempt))
    }

    async fn perform(
        &mut self,
        plan: &Plan,
        before: Health,
        guard: Option<&ServiceGuard>,
    ) -> Progress {
        if plan.action().is_manual() {
            return Progress::ToDoByHand(before);
        }
        let (runner, operator) = (self.own_runner(), &mut *self.operator);
        let work = async {
            for (done, step) in plan.steps().iter().enumerate() {
                operator.tell(News::Running(step.run().unwrap_or_default()));
                let ending =
                    runner.run_step(plan, step, |line| operator.tell(News::Output(line))).await;
                if ending != Ending::Succeeded {
                    let which = (plan.steps().len() > 1).then(|| format!("of {} ", step.name));
                    let why = format!("{UNFINISHED}{}{ending}", which.unwrap_or_default());
                    return Progress::BrokeOff { why, done };
                }
            }
            Progress::Done(match before {
                Health::Failing => {
                    operator.tell(News::Verifying { up_to: plan.action().verify_for });
                    runner.watch(plan).await
                }
                Health::Passing => Health::passed_before(),
                unknown => unknown,
            })
        };
        let progress = while_held(work, &runner, self.app.interrupt(), guard).await;
        let Some(loss) = guard.and_then(ServiceGuard::loss) else { return progress };
        self.note(format!(
            "stopped, because {loss}; find out who else is at work before you go on"
        ));
        match progress {
            Progress::BrokeOff { done, .. } => {
                Progress::BrokeOff { why: format!("{UNFINISHED}was stopped: {loss}"), done }
            }
            _ => Progress::Done(Health::Unknown(format!("verify was stopped: {loss}"))),
        }
    }

    /// One that can be stopped without ending the loop.
    pub(super) fn own_runner(&self) -> Runner {
        Runner { interrupt: Interrupt::default(), ..self.app.runner.clone() }
    }
}

/// Does `work`, and stops `runner` once `interrupt` is raised or the guard's lease is lost.
pub(super) async fn while_held<T>(
    work: impl Future<Output = T>,
    runner: &Runner,
    interrupt: &Interrupt,
    guard: Option<&ServiceGuard>,
) -> T {
    let watchdog = async {
        match guard {
            Some(guard) => drop(interrupt.or(guard.lost()).await),
            None => interrupt.raised().await,
        }
        runner.interrupt.raise();
        std::future::pending::<Infallible>().await
    };
    tokio::select! {
        biased;
        never = watchdog => match never {},
        result = work => result,
    }
}

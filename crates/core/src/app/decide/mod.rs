//! The loop: assess, choose, ask, run, verify, record, and round again.

mod act;
mod ask;
mod conclude;
mod operator;
mod propose;
mod undo;

use std::time::Duration;

pub use operator::{Judgement, News, Operator, Question, Reply, Unattended, Unsure};
pub use propose::Proposal;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    App, Assessment, Problem,
    journal::{Conditions, closes, fresh_key},
    opening::OpenedBefore,
    recall::Inquiry,
    reopen::Reach,
};
use crate::{
    domain::{Attempt, Basis, Incident, Key, Outcome, Params},
    error::{Error, Result},
    exec::{Health, Plan},
    gate::{Allow, Authority},
};

const QUICK_CHECK: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Default)]
pub struct DecideRequest {
    pub problem: Problem,
    /// Advice only: nothing runs and nothing is stored.
    pub dry_run: bool,
    /// Run one action without asking.
    pub yes: bool,
    pub action: Option<String>,
    pub params: Params,
    pub allow: Allow,
    /// `yes` may run an action whose `verify` passes already.
    pub allows_healthy: bool,
    pub override_reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Fixed,
    /// A dry run that has a choice.
    Advised,
    /// The action asked for, or every action, is to be avoided.
    Avoid,
    NeedsPerson,
    Declined,
    NothingChosen,
    /// An action ran, and the problem is not known to be gone.
    Unresolved,
}

#[derive(Debug, Clone)]
pub struct Decision {
    /// What the last choice was made on.
    pub assessment: Assessment,
    pub incident: Option<String>,
    pub proposal: Option<Proposal>,
    pub attempts: Vec<Attempt>,
    pub notes: Vec<String>,
    pub end: End,
    /// The incident, if the person has left the loop to work on it in their shell.
    pub wants_shell: Option<Key>,
}

/// One run of the loop.
struct Session<'a> {
    app: &'a App,
    operator: &'a mut dyn Operator,
    request: DecideRequest,
    inquiry: Inquiry,
    opened_before: OpenedBefore,
    incident: Option<String>,
    proposal: Option<Proposal>,
    attempts: Vec<Attempt>,
    notes: Vec<String>,
    /// The person has been told that the proposal's `verify` passes already.
    knows_it_is_healthy: bool,
    wants_shell: Option<Key>,
    /// How many more may come before the next proposal.
    questions_left: usize,
}

enum Step {
    Again,
    Stop(End),
}

impl App {
    pub async fn decide(
        &self,
        mut request: DecideRequest,
        operator: &mut dyn Operator,
    ) -> Result<Decision> {
        let opened_before = self.opened_before(super::now()).await?;
        let mut inquiry = self.inquire(std::mem::take(&mut request.problem)).await?;
        if let Some(name) = &mut request.action {
            let action = self.config.catalogue.require_any(name, &inquiry.problem.service)?;
            inquiry.sequence = self.config.catalogue.sequence_named(name);
            request.params = action.check_params(&request.params)?;
            name.clone_from(&action.name);
        }
        if let Some(reason) = &mut request.override_reason {
            *reason = self.checked_reason(reason)?;
        }
        let mut session = Session {
            app: self,
            operator,
            request,
            inquiry,
            opened_before,
            incident: None,
            proposal: None,
            attempts: Vec::new(),
            notes: Vec::new(),
            knows_it_is_healthy: false,
            wants_shell: None,
            questions_left: ask::MOST_QUESTIONS,
        };
        let mut is_first_round = true;
        loop {
            let assessment = self.reassess(&session.inquiry).await?;
            if std::mem::take(&mut is_first_round) && session.reopen_if_back(&assessment).await? {
                continue;
            }
            session.operator.tell(News::Evidence(&assessment));
            let end = match session.round(&assessment).await? {
                Step::Again if !self.interrupt().is_raised() => continue,
                Step::Stop(End::Fixed) => End::Fixed,
                _ if !session.attempts.is_empty() => End::Unresolved,
                Step::Again => End::Declined,
                Step::Stop(end) => end,
            };
            if end == End::Fixed && session.is_attended() {
                session.ask_for_cause(&assessment).await?;
                self.check_guesses_of(&assessment.matches, session.operator).await?;
            }
            let Session { incident, proposal, attempts, notes, wants_shell, .. } = session;
            return Ok(Decision {
                assessment,
                incident,
                proposal,
                attempts,
                notes,
                end,
                wants_shell,
            });
        }
    }

    fn checked_reason(&self, reason: &str) -> Result<String> {
        let reason = self.secrets().text(reason).trim().to_owned();
        if reason.is_empty() {
            return Err(Error::usage("an override needs a reason")
                .hint("say why it is different this time"));
        }
        Ok(reason)
    }
}

impl Session<'_> {
    fn is_attended(&self) -> bool {
        self.operator.is_present() && !self.request.yes && !self.app.interrupt().is_raised()
    }

    fn note(&mut self, note: String) {
        self.operator.tell(News::Note(&note));
        self.notes.push(note);
    }

    /// Whether it reopened an incident, so that the evidence has changed.
    async fn reopen_if_back(&mut self, assessment: &Assessment) -> Result<bool> {
        let reach = match (self.request.dry_run, self.is_attended(), self.request.yes) {
            (false, true, _) => Reach::ReopenOrAsk(self.operator),
            (false, false, true) => Reach::Reopen,
            _ => Reach::Mention,
        };
        let comeback = self.app.reopen_if_back(assessment, reach).await?;
        comeback.note.into_iter().for_each(|note| self.note(note));
        let Some(incident) = comeback.reopened else { return Ok(false) };
        (self.inquiry.pinned, self.incident) = (Some(incident.key), Some(incident.id));
        Ok(true)
    }

    async fn round(&mut self, assessment: &Assessment) -> Result<Step> {
        let is_live = self.is_attended() && !self.request.dry_run;
        if is_live {
            // At once, so that the next engineer to look finds this one at work.
            let incident = self.incident(assessment).await?;
            let signs = self.app.signs_of_outage(&incident, assessment).await;
            self.app.keep_reading(&incident, assessment, signs).await?;
        }
        let is_named = self.inquiry.problem.same_as.is_some();
        if is_named && (is_live || self.request.yes && !self.request.dry_run) {
            let incident = self.incident(assessment).await?;
            self.keep_same_as(&incident).await?;
        }
        if self.ask_if_same(assessment).await? {
            return Ok(Step::Again);
        }
        let choice = self.choose(assessment).await;
        if self.ask_about_reading(assessment, choice.name()).await? {
            return Ok(Step::Again);
        }
        let refused = self.propose(assessment, choice);
        match (refused, &self.proposal) {
            _ if self.app.interrupt().is_raised() => Ok(Step::Stop(End::Declined)),
            (Some(end), _) if !is_live || self.request.action.is_some() => Ok(Step::Stop(end)),
            (None, _) if self.request.dry_run => Ok(Step::Stop(End::Advised)),
            (None, Some(proposal)) if self.request.yes => {
                self.act(assessment, &proposal.plan.clone()?).await
            }
            _ if is_live => self.consult(assessment, refused.unwrap_or(End::Declined)).await,
            _ => {
                self.note("there is no terminal to ask on; pass --yes to run a `use` action, or --dry-run".to_owned());
                Ok(Step::Stop(End::NeedsPerson))
            }
        }
    }

    /// Asks the person what to do, until that is something. A plain no ends with `declined`.
    async fn consult(&mut self, assessment: &Assessment, mut declined: End) -> Result<Step> {
        loop {
            let plan = self.proposal.as_ref().and_then(|proposal| proposal.plan.clone().ok());
            if let Some(plan) = &plan {
                self.warn_if_healthy(plan).await;
            }
            match (self.operator.approve(assessment, plan.as_ref()), plan) {
                (Reply::Yes, Some(plan)) => return self.act(assessment, &plan).await,
                (Reply::Yes | Reply::No, _) => return Ok(Step::Stop(declined)),
                (Reply::Pick(name), _) => {
                    let refused =
                        self.propose_named(assessment, &name, &Authority::Person, &Params::new());
                    declined = refused.map_or(End::Declined, |_| declined);
                }
                (Reply::Override { name, reason }, _) => {
                    let authority = Authority::Override(self.app.checked_reason(&reason)?);
                    let refused = self.propose_named(assessment, &name, &authority, &Params::new());
                    declined = refused.map_or(End::Declined, |_| declined);
                }
                (Reply::DidSomethingElse { action, outcome }, _) => {
                    return self.did_by_hand(assessment, &action, outcome, false).await;
                }
                (Reply::DidAStep(action), _) => {
                    return self.did_by_hand(assessment, &action, Outcome::Unknown, true).await;
                }
                (Reply::Join(other), _) => return self.join(assessment, &other).await,
                (Reply::Shell, _) => {
                    self.wants_shell = Some(self.incident(assessment).await?.key);
                    return Ok(Step::Stop(End::Declined));
                }
                (Reply::NotTheseIncidents(others), _) => {
                    let incident = self.incident(assessment).await?;
                    self.set_aside(&incident, others).await?;
                    return Ok(Step::Again);
                }
            }
        }
    }

    async fn did_by_hand(
        &mut self,
        assessment: &Assessment,
        action: &str,
        outcome: Outcome,
        partial: bool,
    ) -> Result<Step> {
        let (service, environment) = (&assessment.problem.service, &assessment.probed.environment);
        let attempt =
            self.app.describe_attempt(action, &Params::new(), service, environment, true)?;
        // Asked again: a teammate may have added to the incident during the prompt.
        let incident = self.incident(&self.app.reassess(&self.inquiry).await?).await?;
        // As they were on the screen, before the person set to work.
        let signs = Some(self.app.signs_of_outage(&incident, assessment).await);
        let attempt = Attempt { outcome, partial, basis: Basis::Person, signs, ..attempt };
        let attempt = self.app.add_attempt(&incident, service, attempt).await?;
        let attempt = self.ask_for_steps(&incident, attempt).await?;
        Ok(self.recorded(&incident, attempt, "the operator said so"))
    }

    /// Makes one incident of this and `other`, and goes on in the words of the earlier.
    async fn join(&mut self, assessment: &Assessment, other: &Key) -> Result<Step> {
        let (own, other) =
            (self.incident(assessment).await?, self.app.incident(other.as_str()).await?);
        let (later, other) =
            if own.started_at < other.started_at { (other, own) } else { (own, other) };
        self.app.merge(&later, &other).await?;
        let Problem { service, environment, .. } = self.inquiry.problem.clone();
        let incident = Some(other.key.to_string());
        self.inquiry = self
            .app
            .inquire(Problem { service, environment, incident, ..Problem::default() })
            .await?;
        self.operator.tell(News::Joined { incident: &other.id });
        Ok(Step::Again)
    }

    /// A slow check is not waited for: it runs again, in full, before the action does.
    async fn warn_if_healthy(&mut self, plan: &Plan) {
        let health = tokio::time::timeout(QUICK_CHECK, self.app.runner.check_once(plan)).await;
        self.knows_it_is_healthy = health == Ok(Health::Passing);
        if self.knows_it_is_healthy {
            self.note("verify already passes, so there may be nothing to fix".to_owned());
        }
    }

    /// The incident that this outage is: joined, or else opened now.
    async fn incident(&mut self, assessment: &Assessment) -> Result<Incident> {
        let known = match (assessment.current(), &self.inquiry.pinned) {
            (Some(current), _) => Some(current.clone()),
            (None, Some(key)) => self.app.store.log_of([key.clone()]).await?.incident(key),
            (None, None) => None,
        };
        let incident = match known {
            Some(incident) => incident,
            None => {
                let (incident, is_new) = self
                    .app
                    .join_or_open(
                        &self.inquiry,
                        &self.opened_before,
                        fresh_key()?,
                        Conditions {
                            environment: &assessment.environment,
                            signs: &assessment.known_signs(),
                        },
                        assessment.now,
                    )
                    .await?;
                if is_new {
                    self.operator.tell(News::Opened { incident: &incident.id });
                }
                incident
            }
        };
        (self.inquiry.pinned, self.incident) =
            (Some(incident.key.clone()), Some(incident.id.clone()));
        Ok(incident)
    }

    /// Reports an attempt that has its last word for now, and says what comes next.
    fn recorded(&mut self, incident: &Incident, attempt: Attempt, why: &str) -> Step {
        self.operator.tell(News::Recorded { attempt: &attempt, incident: &incident.id, why });
        let is_fixed = closes(&attempt);
        self.attempts.push(attempt);
        self.questions_left = 1;
        // An override is for one run, and --action for the first.
        (self.request.action, self.request.override_reason, self.request.params) =
            (None, None, Params::new());
        match (is_fixed, self.is_attended()) {
            (true, _) => Step::Stop(End::Fixed),
            (false, true) => Step::Again,
            (false, false) => Step::Stop(End::Unresolved),
        }
    }
}

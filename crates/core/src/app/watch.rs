//! Keeping up with an incident while a person works on it by hand.

use std::{
    convert::Infallible,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use super::{
    App, Assessment, News, Objection, Operator, Problem, Typed, journal::Conditions, now,
    recall::Inquiry, reopen::Reach,
};
use crate::{
    domain::{Incident, Status},
    error::Result,
    exec::{Check, Health},
};

const POLL: Duration = Duration::from_secs(2);
/// How often the signs are read, and the team asked, while nothing is typed.
const REFRESH: Duration = Duration::from_secs(20);
/// How long a prompt waits for `verify`. A slower one is reported when it ends.
const QUICK_CHECK: Duration = Duration::from_secs(1);

pub struct Watch<'a> {
    app: &'a App,
    inquiry: Inquiry,
    pub incident: Incident,
    /// The `verify` that failed at the start, if one did.
    check: Option<Check>,
    state: Mutex<State>,
    has_changed: tokio::sync::Notify,
}

struct State {
    assessment: Assessment,
    /// In memory only, until the person says which of them mattered.
    typed: Vec<Typed>,
    is_busy: bool,
    is_passing: bool,
}

impl App {
    /// Joins the problem's open incident, reopens one whose fix has not held, or opens one.
    pub async fn watch(&self, problem: Problem, operator: &mut dyn Operator) -> Result<Watch<'_>> {
        let before = self.opened_before(now()).await?;
        let mut inquiry = self.inquire(problem).await?;
        let mut assessment = self.reassess(&inquiry).await?;
        let reach =
            if operator.is_present() { Reach::ReopenOrAsk(operator) } else { Reach::Reopen };
        let comeback = self.reopen_if_back(&assessment, reach).await?;
        comeback.note.iter().for_each(|note| operator.tell(News::Note(note)));
        if let Some(reopened) = comeback.reopened {
            inquiry.pinned = Some(reopened.key);
            assessment = self.reassess(&inquiry).await?;
        }
        let incident = match assessment.current() {
            Some(incident) => incident.clone(),
            None => {
                let (environment, signs) = (&assessment.environment, &assessment.known_signs());
                let (key, conditions) = (super::fresh_key()?, Conditions { environment, signs });
                self.join_or_open(&inquiry, &before, key, conditions, assessment.now).await?.0
            }
        };
        let checked = self.run_checks(&assessment).await;
        let signs = checked.signs_of_outage(&incident, &assessment);
        self.keep_reading(&incident, &assessment, signs).await?;
        inquiry.pinned = Some(incident.key.clone());
        let check = checked.first_failing().filter(|_| incident.status == Status::Open);
        let state =
            Mutex::new(State { assessment, typed: Vec::new(), is_busy: false, is_passing: false });
        Ok(Watch { app: self, inquiry, incident, check, state, has_changed: Default::default() })
    }
}

impl Watch<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn assessment(&self) -> Assessment {
        self.state().assessment.clone()
    }

    /// The problem, as what was typed is to be recorded on it.
    pub fn problem(&self) -> Problem {
        Problem {
            incident: Some(self.incident.key.to_string()),
            environment: self.state().assessment.probed.environment.clone(),
            ..self.inquiry.problem.clone()
        }
    }

    pub fn verify(&self) -> Option<&[String]> {
        self.check.as_ref().map(Check::command)
    }

    pub fn objection(&self, line: &str) -> Option<Objection> {
        self.state().assessment.objection(line, &self.app.config.catalogue)
    }

    /// With `is_asked_for`, even a line that seems only to read is kept.
    pub fn started(&self, line: &str, dir: &Path, is_asked_for: bool) {
        let mut state = self.state();
        state.is_busy = true;
        if is_asked_for || Typed::may_matter(line) {
            let signs = state.assessment.signs.values();
            state.typed.push(Typed {
                line: Typed::anchored(line, dir),
                at: Some(now()),
                signs,
                ..Typed::default()
            });
        }
    }

    /// Returns whether `verify` passes, if that is news.
    pub async fn finished(&self, status: i32) -> Option<bool> {
        {
            let mut state = self.state();
            std::mem::take(&mut state.is_busy).then_some(())?;
            state.typed.last_mut().filter(|last| last.status.is_none())?.status = Some(status);
        }
        self.has_changed.notify_one();
        tokio::time::timeout(QUICK_CHECK, self.look()).await.ok()?
    }

    /// Runs `verify`, and returns whether it passes, if that is news.
    async fn look(&self) -> Option<bool> {
        let typed_before = self.state().typed.len();
        let is_passing = match self.app.runner.health(self.check.as_ref()?).await {
            Health::Unknown(_) => return None,
            health => health == Health::Passing,
        };
        let mut state = self.state();
        // A command that began in the meantime may have changed the answer.
        if state.is_busy || state.typed.len() != typed_before || state.is_passing == is_passing {
            return None;
        }
        state.is_passing = is_passing;
        state.typed.iter_mut().for_each(|typed| typed.ended_the_outage = false);
        let ran_well = state.typed.iter().rposition(|typed| typed.status == Some(0));
        let last = ran_well.unwrap_or(typed_before.saturating_sub(1));
        state.typed.get_mut(last).into_iter().for_each(|typed| typed.ended_the_outage = is_passing);
        Some(is_passing)
    }

    /// Keeps the evidence and the signs fresh, and tells when `verify` changes between commands.
    pub async fn keep_up(&self, tell: impl Fn(bool)) -> Infallible {
        let mut refreshed = Instant::now();
        loop {
            let has_changed = tokio::time::timeout(POLL, self.has_changed.notified()).await.is_ok();
            if (has_changed || refreshed.elapsed() > REFRESH)
                && let Ok(assessment) = self.app.reassess(&self.inquiry).await
            {
                (self.state().assessment, refreshed) = (assessment, Instant::now());
            }
            if !has_changed && !self.state().is_busy {
                self.look().await.into_iter().for_each(&tell);
            }
        }
    }

    /// What was typed, and whether `verify` passes now, if there is one that failed.
    pub async fn end(&self) -> (Vec<Typed>, Option<bool>) {
        self.state().is_busy = false;
        self.look().await;
        let mut state = self.state();
        (std::mem::take(&mut state.typed), self.check.as_ref().map(|_| state.is_passing))
    }
}

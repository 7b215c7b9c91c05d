//! Arriving at the next action: the one asked for, or the chooser's.

use super::{End, News, Session};
use crate::{
    app::Assessment,
    choose::{self, Choice},
    domain::{Params, Risk},
    error::Result,
    exec::Plan,
    gate::{Allow, Authority, Permit, Refusal, Request, Subject, Unwatched, Verdict},
    wording,
};

#[derive(Debug, Clone)]
pub struct Proposal {
    pub choice: Choice,
    /// An error while a placeholder is unset.
    pub plan: Result<Plan>,
}

/// Where the next action comes from.
pub(super) enum Next {
    Named(String),
    Chosen(Box<Choice>),
    Nothing { had_permits: bool },
    Interrupted,
}

impl Next {
    /// Of the chooser's action.
    pub fn name(&self) -> Option<&str> {
        if let Self::Chosen(choice) = self { Some(&choice.permit.action().name) } else { None }
    }
}

impl Session<'_> {
    pub(super) async fn choose(&mut self, assessment: &Assessment) -> Next {
        self.proposal = None;
        if let Some(name) = self.request.action.clone() {
            return Next::Named(name);
        }
        let mut permits = assessment.ruling.permits(&if self.request.yes {
            Authority::Script(Allow::default())
        } else {
            Authority::Chooser
        });
        if self.request.yes && permits.iter().any(runs_alone) {
            permits.retain(runs_alone);
        }
        if let Some(model) = self.app.model.as_deref().filter(|_| !permits.is_empty()) {
            self.operator.tell(News::Asking { model: model.name() });
        }
        let briefing = assessment.briefing(&self.app.config);
        let choosing = choose::choose(self.app.model.as_deref(), &permits, &briefing);
        let Some(chosen) = self.app.interrupt().or(choosing).await else {
            return Next::Interrupted;
        };
        chosen.note.into_iter().for_each(|note| self.note(note));
        let nothing = Next::Nothing { had_permits: !permits.is_empty() };
        chosen.choice.map_or(nothing, |choice| Next::Chosen(Box::new(choice)))
    }

    /// Sets the proposal. Returns how the loop would end, if there is nothing that may run.
    pub(super) fn propose(&mut self, assessment: &Assessment, next: Next) -> Option<End> {
        match next {
            Next::Named(name) => {
                let authority = match &self.request.override_reason {
                    Some(reason) => Authority::Override(reason.clone()),
                    None if self.request.yes => Authority::Script(self.request.allow),
                    None => Authority::Person,
                };
                self.propose_named(assessment, &name, &authority, &self.request.params.clone())
            }
            Next::Chosen(mut choice) => {
                if self.request.yes {
                    choice.params.clone_from(&choice.permit.ruling().params);
                }
                self.adopt(assessment, *choice)
            }
            Next::Nothing { had_permits } => self.propose_nothing(assessment, had_permits),
            Next::Interrupted => Some(End::Declined),
        }
    }

    fn propose_nothing(&mut self, assessment: &Assessment, had_permits: bool) -> Option<End> {
        let ruling = &assessment.ruling;
        self.operator.tell(News::Next(None));
        let verdicts = || ruling.actions().iter().map(|action| action.verdict);
        if verdicts().min() == Some(Verdict::Avoid) {
            return Some(End::Avoid);
        }
        let is_held_from_script = self.request.yes
            && !had_permits
            && (assessment.is_degraded()
                || ruling.has_unknown_failure()
                || !ruling.by_hand().is_empty()
                || verdicts().any(|verdict| verdict == Verdict::Review));
        if !is_held_from_script {
            return Some(End::NothingChosen);
        }
        let refusal = if ruling.has_unknown_failure() {
            wording::refusal("", &Refusal::UnlinkedFailure)
        } else {
            "no action is marked use".to_owned()
        };
        self.note(format!("--yes ran nothing: {refusal}"));
        Some(End::NeedsPerson)
    }

    pub(super) fn propose_named(
        &mut self,
        assessment: &Assessment,
        name: &str,
        authority: &Authority,
        given: &Params,
    ) -> Option<End> {
        let request = Request {
            params: given.clone(),
            ..Request::new(Subject::Action(name), authority.clone())
        };
        let permit = match assessment.ruling.authorize(&request).into_permit() {
            Ok(permit) => permit,
            Err(refusal) => return Some(self.refuse(name, &refusal)),
        };
        let why = match authority {
            Authority::Override(reason) => format!("override: {reason}"),
            _ => "asked for by name".to_owned(),
        };
        let params = permit.ruling().params.clone();
        self.adopt(assessment, Choice { permit, params, by: "operator".to_owned(), why })
    }

    /// Makes `choice` the proposal, with the gate's verdict on the parameters that it ends up with.
    fn adopt(&mut self, assessment: &Assessment, mut choice: Choice) -> Option<End> {
        self.ask_for_missing_params(&mut choice);
        let name = choice.permit.action().name.clone();
        let request = Request { params: choice.params.clone(), ..choice.permit.request() };
        let answer = assessment.ruling.authorize(&request);
        let alone =
            assessment.ruling.authorize(&Request { unwatched: self.unwatched(false), ..request });
        choice.permit = match answer.into_permit() {
            Ok(permit) => permit,
            Err(refusal) => return Some(self.refuse(&name, &refusal)),
        };
        let plan = self.plan(choice.permit.clone(), assessment);
        let usual = assessment.ruling.action(&name).filter(|ruling| ruling.worked.is_some());
        let is_changed = usual.is_some_and(|usual| {
            usual.params.iter().any(|(name, value)| choice.params.get(name) != Some(value))
        });
        self.knows_it_is_healthy = false;
        let proposal = self.proposal.insert(Proposal { choice, plan });
        self.operator.tell(News::Next(Some(proposal)));
        if is_changed {
            self.note("these are not the parameters that worked before".to_owned());
        }
        self.note(format!("--yes ran nothing: {}", wording::refusal(&name, alone.refusal()?)));
        Some(End::NeedsPerson)
    }

    fn ask_for_missing_params(&mut self, choice: &mut Choice) {
        if !self.is_attended() || self.request.dry_run {
            return;
        }
        let action = choice.permit.action();
        for (name, param) in action.params.iter().filter(|(_, param)| param.default.is_none()) {
            if !choice.params.contains_key(name) {
                let Some(value) = self.operator.param(&format!("{} {name}", action.name), param)
                else {
                    return;
                };
                choice.params.insert(name.clone(), value);
            }
        }
    }

    pub(super) fn plan(&self, permit: Permit, assessment: &Assessment) -> Result<Plan> {
        Plan::new(
            permit,
            &assessment.problem.service,
            &assessment.probed.environment,
            self.app.secrets(),
        )
    }

    /// What the gate has to know if nobody is watching.
    pub(super) fn unwatched(&self, is_healthy: bool) -> Option<Unwatched> {
        self.request.yes.then(|| Unwatched {
            is_healthy,
            allows_healthy: self.request.allows_healthy,
            has_terminal: self.operator.is_present(),
        })
    }

    pub(super) fn refuse(&mut self, name: &str, refusal: &Refusal) -> End {
        self.note(format!("{name} was not run: {}", wording::refusal(name, refusal)));
        match refusal {
            Refusal::Avoid => End::Avoid,
            Refusal::NotAllowed(Verdict::Untried) | Refusal::NotInCatalogue => End::NothingChosen,
            _ => End::NeedsPerson,
        }
    }
}

fn runs_alone(permit: &Permit) -> bool {
    !permit.action().is_manual() && permit.action().risk != Risk::High
}

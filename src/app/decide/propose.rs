//! Arriving at the next action: the one asked for, or the chooser's.

use super::{End, News, Session};
use crate::{
    app::Assessment,
    choose::{self, Choice},
    domain::{Params, Risk},
    error::Result,
    exec::Plan,
    gate::{Allow, Authority, Permit, Refusal, Verdict},
};

#[derive(Debug, Clone)]
pub struct Proposal {
    pub choice: Choice,
    /// An error while a placeholder is unset.
    pub plan: Result<Plan>,
}

impl Session<'_> {
    /// Sets the proposal. Returns how the loop would end, if there is nothing that may run.
    pub(super) async fn propose(&mut self, assessment: &Assessment) -> Option<End> {
        self.proposal = None;
        if let Some(name) = self.request.action.clone() {
            let authority = match &self.request.override_reason {
                Some(reason) => Authority::Override(reason.clone()),
                None if self.request.yes => Authority::Script(self.request.allow),
                None => Authority::Person,
            };
            return self.propose_named(assessment, &name, &authority, &self.request.params.clone());
        }
        let ruling = &assessment.ruling;
        let mut permits = ruling.permits(&if self.request.yes {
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
        let briefing = assessment.briefing(&self.app.config.catalogue);
        let Some(chosen) = self
            .app
            .interrupt()
            .or(choose::choose(self.app.model.as_deref(), &permits, &briefing))
            .await
        else {
            return Some(End::Declined);
        };
        chosen.note.into_iter().for_each(|note| self.note(note));
        if let Some(mut choice) = chosen.choice {
            if self.request.yes {
                choice.params = choice.permit.params_that_worked();
            }
            return self.adopt(assessment, choice);
        }
        self.operator.tell(News::Next(None));
        let verdicts = || ruling.actions().iter().map(|action| action.verdict);
        if verdicts().min() == Some(Verdict::Avoid) {
            return Some(End::Avoid);
        }
        let is_held_from_script = self.request.yes
            && permits.is_empty()
            && (assessment.is_degraded()
                || !ruling.unlinked_failures().is_empty()
                || verdicts().any(|verdict| verdict == Verdict::Review));
        if !is_held_from_script {
            return Some(End::NothingChosen);
        }
        let refusal = if ruling.unlinked_failures().is_empty() {
            "no action is marked use"
        } else {
            UNLINKED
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
        let permit = match assessment.ruling.permit(name, authority) {
            Ok(permit) => permit,
            Err(refusal) => return Some(self.refuse(name, refusal)),
        };
        let worked = permit.params_that_worked();
        let params: Params = worked.clone().into_iter().chain(given.clone()).collect();
        let action = permit.action();
        let is_unproven = permit.ruling().verdict == Verdict::Use
            && action.with_defaults(&params) != action.with_defaults(&worked);
        if is_unproven && matches!(authority, Authority::Script(allow) if !allow.review) {
            self.note(format!(
                "{name} worked with other parameters; pass --allow review to run it with these"
            ));
            return Some(End::NeedsPerson);
        }
        let why = match authority {
            Authority::Override(reason) => format!("override: {reason}"),
            _ => "asked for by name".to_owned(),
        };
        self.adopt(assessment, Choice { permit, params, by: "operator".to_owned(), why })
    }

    fn adopt(&mut self, assessment: &Assessment, mut choice: Choice) -> Option<End> {
        let action = choice.permit.action().clone();
        let mut missing = None;
        for (name, param) in action.params.iter().filter(|(_, param)| param.default.is_none()) {
            if !choice.params.contains_key(name) && missing.is_none() {
                let is_asked = self.is_attended() && !self.request.dry_run;
                match is_asked
                    .then(|| self.operator.param(&format!("{} {name}", action.name), param))
                    .flatten()
                {
                    Some(value) => drop(choice.params.insert(name.clone(), value)),
                    None => missing = Some(name),
                }
            }
        }
        let plan = Plan::new(
            choice.permit.clone(),
            &choice.params,
            &assessment.problem.service,
            &assessment.probed.environment,
        );
        let is_changed = choice.permit.ruling().worked.as_ref().is_some_and(|worked| {
            worked.params.iter().any(|(name, value)| choice.params.get(name) != Some(value))
        });
        let proposal = self.proposal.insert(Proposal { choice, plan });
        self.operator.tell(News::Next(Some(proposal)));
        if is_changed {
            self.note("these are not the parameters that worked before".to_owned());
        }
        let needs_person = match missing {
            _ if !self.request.yes => return None,
            Some(name) => format!(
                "no value is known for {name}; pass --action {} --param {name}=VALUE",
                action.name
            ),
            None if action.run.is_none() => format!("{} is a manual step", action.name),
            None if action.risk == Risk::High && !self.operator.is_present() => {
                format!("{} is high risk, so its name has to be typed on a terminal", action.name)
            }
            None => return None,
        };
        self.note(format!("--yes ran nothing: {needs_person}"));
        Some(End::NeedsPerson)
    }

    pub(super) fn refuse(&mut self, name: &str, refusal: Refusal) -> End {
        let (end, why) = match refusal {
            Refusal::Avoid => (
                End::Avoid,
                format!(
                    "it is marked avoid; to run it once anyway: --action {name} --override REASON"
                ),
            ),
            Refusal::Withheld => {
                (End::NeedsPerson, "it is held back, and only a person may pick it".to_owned())
            }
            Refusal::NotAllowed(Verdict::Untried) => {
                (End::NothingChosen, "it is untried; pass --allow untried".to_owned())
            }
            Refusal::NotAllowed(verdict) => {
                (End::NeedsPerson, format!("it is marked {verdict}; pass --allow {verdict}"))
            }
            Refusal::Degraded => {
                (End::NeedsPerson, "the answer is degraded; add degraded to --allow".to_owned())
            }
            Refusal::UnlinkedFailure => (End::NeedsPerson, UNLINKED.to_owned()),
            Refusal::NotInCatalogue => {
                (End::NothingChosen, "it is not an action for this service".to_owned())
            }
        };
        self.note(format!("{name} was not run: {why}"));
        end
    }
}

const UNLINKED: &str = "a failure on this problem names no catalogue action; give the action that it means an alias, \
    or link it with `faildna confirm ATTEMPT --action NAME`";

fn runs_alone(permit: &Permit) -> bool {
    permit.action().run.is_some() && permit.action().risk != Risk::High
}

//! The gate's answer on one action, or on one command line.

use std::ops::Range;

use super::{App, Assessment, Problem};
use crate::{
    domain::{Action, Attempt, Params, Variation},
    error::{Error, Result},
    gate::{ActionRuling, Allow, Authority, Authorization, Request, Subject, Verdict},
    linking::{self, Recognised},
    sorting::Sorting,
    store::StoreKind,
};

impl App {
    /// Like [`Self::assess`], but a missing memory is an error: to a runbook, "untried" from the
    /// wrong data folder would look like an all-clear.
    pub(super) async fn assess_for_check(
        &self,
        problem: Problem,
        action: Option<&str>,
    ) -> Result<Assessment> {
        let mut inquiry = self.inquire(problem).await?;
        inquiry.sequence = action.and_then(|name| self.config.catalogue.sequence_named(name));
        let assessment = self.reassess(&inquiry).await?;
        let status = &assessment.store;
        match status.kind {
            StoreKind::Personal if status.is_void => Err(Error::new(format!(
                "there is no memory at {}",
                status.location
            ))
            .hint(
                "set FAILDNA_DATA_DIR or FAILDNA_DATABASE_URL, or start one with `faildna ingest`",
            )),
            StoreKind::Mirror if status.is_void => Err(Error::new(format!(
                "the team database {} is out of reach, and this host has no mirror of it",
                status.location
            ))
            .hint(status.problem.clone().unwrap_or_default())),
            _ => Ok(assessment),
        }
    }

    pub async fn check(
        &self,
        problem: Problem,
        action: &str,
        params: &Params,
        allow: Allow,
    ) -> Result<(Assessment, Authorization)> {
        // A misspelt name is the caller's mistake, whatever state the memory is in.
        if problem.incident.is_none() {
            self.config.catalogue.require_any(action, &problem.service)?;
        }
        let assessment = self.assess_for_check(problem, Some(action)).await?;
        let action = self.config.catalogue.require_any(action, &assessment.problem.service)?;
        let request = Request {
            params: action.check_params(params)?,
            ..Request::new(Subject::Action(&action.name), Authority::Script(allow))
        };
        let answer = assessment.ruling.authorize(&request);
        Ok((assessment, answer))
    }

    /// The answer on the catalogue action that `command` is; of several, the most cautious.
    pub async fn check_command(
        &self,
        problem: Problem,
        command: &[String],
        allow: Allow,
    ) -> Result<(Assessment, Authorization)> {
        let assessment = self.assess_for_check(problem, None).await?;
        let found = self.config.catalogue.recognise(command, &assessment.problem.service);
        let unlisted = assessment.authorize_unlisted(command, &[], allow);
        // An action that is a script is known by its aliases, but only to be withheld.
        let named = || {
            let named = self.config.catalogue.run_by(command, &assessment.problem.service);
            let answers = named.iter().map(|one| assessment.authorize_form(one, allow));
            answers.filter(|answer| !answer.offered).max_by_key(|answer| answer.verdict)
        };
        let answer = (assessment.authorize_line(&command.join(" "), &found, allow).into_iter())
            .max_by_key(|answer| (!answer.is_allowed(), answer.verdict, !answer.offered))
            .or_else(|| unlisted.offered.then(named).flatten())
            .unwrap_or(unlisted);
        Ok((assessment, answer))
    }
}

impl Assessment {
    /// Like [`Self::authorize_in_order`], unless `line` may skip a command or run two at once.
    pub(super) fn authorize_line(
        &self,
        line: &str,
        found: &[Recognised],
        allow: Allow,
    ) -> Vec<Authorization> {
        if linking::shell::runs_in_order(line) {
            return self.authorize_in_order(found, allow);
        }
        found.iter().map(|one| self.authorize_form(one, allow)).collect()
    }

    /// An answer for each of `found`. Where they are the steps of a sequence that has been tried on
    /// this problem, each gets the answer on that sequence.
    pub(super) fn authorize_in_order(
        &self,
        found: &[Recognised],
        allow: Allow,
    ) -> Vec<Authorization> {
        let mut answers: Vec<_> = found.iter().map(|one| self.authorize_form(one, allow)).collect();
        let is_tried = |one: &&ActionRuling| {
            one.verdict == Verdict::Avoid
                || one.worked.as_ref().is_some_and(|worked| worked.times > 0)
        };
        let sequences = self.ruling.actions().iter().filter(|one| !one.action.steps.is_empty());
        let mut sequences: Vec<_> = sequences.filter(is_tried).map(|one| &one.action).collect();
        // The longest has the last word: its first steps may be a sequence that failed.
        sequences.order_by_key(|sequence| sequence.steps.len());
        for sequence in sequences {
            for run in runs_of(sequence, found) {
                let steps = found.get(run.clone()).unwrap_or_default();
                // A step in some other form may have done something else, such as nothing.
                let is_varied = |one: &Recognised| {
                    one.variations(&self.probed.environment)
                        .iter()
                        .any(|how| *how != Variation::OtherCommands)
                };
                let has_avoid = answers
                    .get(run.clone())
                    .into_iter()
                    .flatten()
                    .any(|one| one.verdict == Verdict::Avoid);
                if has_avoid && steps.iter().any(is_varied) {
                    continue;
                }
                let variations =
                    steps.iter().flat_map(|one| one.variations(&self.probed.environment));
                let answer = self.ruling.authorize(&Request {
                    params: steps.iter().flat_map(|one| one.params.clone()).collect(),
                    variations: variations
                        .filter(|one| {
                            *one != Variation::OtherCommands
                                || steps.iter().any(|step| step.line_has_more_than(steps.len()))
                        })
                        .collect(),
                    ..Request::new(Subject::Action(&sequence.name), Authority::Script(allow))
                });
                answers.get_mut(run).into_iter().for_each(|answers| answers.fill(answer.clone()));
            }
        }
        answers
    }

    pub(super) fn authorize_form(&self, found: &Recognised, allow: Allow) -> Authorization {
        self.ruling.authorize(&Request {
            params: found.params.clone(),
            variations: found.variations(&self.probed.environment),
            ..Request::new(Subject::Action(&found.action.name), Authority::Script(allow))
        })
    }

    /// A command that is no action's is known only by the attempts that were that command.
    pub(super) fn authorize_unlisted(
        &self,
        command: &[String],
        nearby: &[Vec<String>],
        allow: Allow,
    ) -> Authorization {
        let same = self.matches.iter().filter(|found| found.is_same());
        let ids: Vec<_> = (same.flat_map(|found| found.incident.active_attempts()))
            .flat_map(Attempt::with_retellings)
            .filter(|attempt| {
                attempt.outcome.is_failure() && linking::was_command(attempt, command, nearby)
            })
            .map(|attempt| attempt.id.clone())
            .collect();
        self.ruling.authorize(&Request::new(Subject::Unlisted(&ids), Authority::Script(allow)))
    }
}

/// Where `found` has the sequence's steps in a row. A runbook may name a step, and then give its command.
fn runs_of(sequence: &Action, found: &[Recognised]) -> Vec<Range<usize>> {
    let is_at =
        |at: usize, step: &Action| found.get(at).is_some_and(|one| one.action.name == step.name);
    let run_from = |start: usize| {
        let mut end = start;
        for (at, step) in sequence.steps.iter().enumerate() {
            is_at(end, step).then_some(())?;
            end += 1;
            let is_repeated = sequence.steps.get(at + 1).is_some_and(|next| next.name == step.name);
            while !is_repeated && is_at(end, step) {
                end += 1;
            }
        }
        Some(start..end)
    };
    (0..found.len()).filter_map(run_from).collect()
}

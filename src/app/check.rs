//! The gate's answer on one action, or on one command line.

use super::{App, Assessment, Problem, recognise::Recognised};
use crate::{
    error::{Error, Result},
    gate::{ActionRuling, Allow, Verdict},
    store::StoreKind,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checked {
    pub action: Option<String>,
    pub verdict: Verdict,
    pub offered: bool,
    pub allowed: bool,
    pub reasons: Vec<String>,
}

impl App {
    /// Like [`Self::assess`], but a missing memory is an error: to a runbook, "untried" from the
    /// wrong data folder would look like an all-clear.
    pub async fn assess_for_check(&self, problem: Problem) -> Result<Assessment> {
        let assessment = self.assess(problem).await?;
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
        allow: Allow,
    ) -> Result<(Assessment, Checked)> {
        // A misspelt name is the caller's mistake, whatever state the memory is in.
        if problem.incident.is_none() {
            self.config.catalogue.require(action, &problem.service)?;
        }
        let assessment = self.assess_for_check(problem).await?;
        let name = &self.config.catalogue.require(action, &assessment.problem.service)?.name;
        let checked = assessment.checked(assessment.ruling.action(name), allow);
        Ok((assessment, checked))
    }
}

impl Assessment {
    /// The verdict on the catalogue action that `command` is; of several, the most cautious.
    pub fn check_command(&self, command: &[String], allow: Allow) -> Checked {
        (self.recognise(command).into_iter())
            .map(|found| self.checked_as(&found, allow))
            .max_by_key(|checked| (checked.verdict, !checked.offered))
            .unwrap_or_else(|| self.checked(None, allow))
    }

    /// A failure holds for a variant of its command too, but a success does not.
    pub(super) fn checked_as(&self, found: &Recognised, allow: Allow) -> Checked {
        let mut ruling = found.ruling.clone();
        if ruling.verdict == Verdict::Use && !found.differences.is_empty() {
            ruling.verdict = Verdict::Review;
            ruling.reasons.extend(found.differences.iter().cloned());
        }
        self.checked(Some(&ruling), allow)
    }

    fn checked(&self, ruling: Option<&ActionRuling>, allow: Allow) -> Checked {
        let (verdict, offered) =
            ruling.map_or((Verdict::Untried, true), |ruling| (ruling.verdict, ruling.offered));
        Checked {
            action: ruling.map(|ruling| ruling.action.name.clone()),
            verdict,
            offered,
            allowed: allow.admits(verdict, offered, self.is_degraded()),
            reasons: ruling.map_or_else(
                || vec!["this command is not in the catalogue".to_owned()],
                |ruling| ruling.reasons.clone(),
            ),
        }
    }
}

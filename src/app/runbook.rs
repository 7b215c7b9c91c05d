//! The gate's answer on each step of a runbook.

use std::collections::HashSet;

use serde::Serialize;

use super::{App, Assessment, Problem, RecallReport, SHOWN, recognise::Recognised};
use crate::{
    domain::{Attempt, LinkStrength, command_line, scrub, words},
    error::Result,
    gate::{Allow, Verdict},
    ingest::runbook::{Form, Runbook},
    linking::shell,
};

/// Programs whose arguments name an action without doing it.
const TALKERS: [&str; 12] =
    ["echo", "printf", "logger", "grep", "rg", "cat", "test", "[", "[[", "read", "curl", "faildna"];

#[derive(Debug, Clone, Serialize)]
pub struct RunbookReport {
    #[serde(flatten)]
    pub recall: RecallReport,
    pub runbook: String,
    pub symptoms: String,
    /// The steps that are catalogue actions, in the order of the file.
    pub steps: Vec<StepReport>,
    /// The worst of them.
    pub verdict: Verdict,
    pub allowed: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct StepReport {
    pub line: usize,
    pub text: String,
    pub action: String,
    pub verdict: Verdict,
    /// An untried step is allowed: memory has nothing against it.
    pub allowed: bool,
    pub reasons: Vec<String>,
}

impl App {
    pub async fn check_runbook(
        &self,
        problem: Problem,
        runbook: &Runbook,
        file: &str,
        allow: Allow,
    ) -> Result<(Assessment, RunbookReport)> {
        let assessment = self.assess_for_check(problem).await?;
        let (mut steps, mut seen) = (Vec::new(), HashSet::new());
        for step in &runbook.steps {
            let (text, found) = match &step.form {
                Form::Command(command) => {
                    (command_line(command), self.run_by(command, &assessment))
                }
                Form::Prose(text) => (scrub::text(text), self.named_in(text, &assessment)),
            };
            for found in
                found.iter().filter(|one| seen.insert((step.line, &one.ruling.action.name)))
            {
                let checked = assessment.checked_as(found, allow);
                steps.push(StepReport {
                    line: step.line,
                    text: words::excerpt(&text, 200),
                    action: found.ruling.action.name.clone(),
                    verdict: checked.verdict,
                    allowed: checked.allowed || checked.verdict == Verdict::Untried,
                    reasons: checked.reasons,
                });
            }
        }
        let report = RunbookReport {
            recall: RecallReport::of(&assessment, SHOWN),
            runbook: file.to_owned(),
            symptoms: assessment.problem.symptoms.clone(),
            verdict: steps.iter().map(|step| step.verdict).max().unwrap_or(Verdict::Untried),
            allowed: steps.iter().all(|step| step.allowed),
            steps,
        };
        Ok((assessment, report))
    }

    /// A command that is no action's own may still name one, as `kubectl rollout restart` does.
    fn run_by<'a>(&self, command: &[String], assessment: &'a Assessment) -> Vec<Recognised<'a>> {
        let (found, bare) = (assessment.recognise(command), shell::unwrapped(command));
        if !found.is_empty() || TALKERS.contains(&shell::program(bare)) {
            return found;
        }
        let text = bare.join(" ");
        let service = words::fold(&assessment.problem.service);
        let may_be_this_service =
            bare.len() == 1 || text.contains(['$', '<']) || words::fold(&text).contains(&service);
        let mut named = self.named_in(&text, assessment);
        named.retain(|one| one.ruling.action.run.is_none() || may_be_this_service);
        for one in named.iter_mut().filter(|one| one.ruling.action.run.is_some() && bare.len() > 1)
        {
            one.differences.push("but this is not the catalogue's command".to_owned());
        }
        named
    }

    fn named_in<'a>(&self, text: &str, assessment: &'a Assessment) -> Vec<Recognised<'a>> {
        let attempt = Attempt { action: text.to_owned(), ..Attempt::default() };
        (self.config.catalogue.links(&attempt).iter())
            .filter(|link| link.strength != LinkStrength::Kind)
            .filter_map(|link| assessment.ruling.action(&link.action.name))
            .map(|ruling| Recognised { ruling, differences: Vec::new() })
            .collect()
    }
}

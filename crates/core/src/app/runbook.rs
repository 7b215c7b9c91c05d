//! The gate's answer on each step of a runbook.

use std::collections::HashSet;

use serde::Serialize;

use super::{App, Assessment, Problem, ReasonReport, RecallReport, SHOWN};
use crate::{
    domain::{command_line, words},
    error::Result,
    gate::{Allow, Verdict},
    ingest::runbook::{Form, Runbook, Step},
    linking::only_reads,
    wording,
};

/// How many steps apart the parts of one failed line may stand.
const NEARBY: usize = 10;

#[derive(Debug, Clone, Serialize)]
pub struct RunbookReport {
    #[serde(flatten)]
    pub recall: RecallReport,
    pub runbook: String,
    pub symptoms: String,
    /// The steps that are catalogue actions or known failures, in the order of the file.
    pub steps: Vec<StepReport>,
    /// The commands that change something, and that neither the catalogue nor memory knows.
    pub unknown_commands: Vec<UnknownCommand>,
    /// The worst of the steps.
    pub verdict: Verdict,
    pub allowed: bool,
    /// Why no step at all may run, if none may.
    pub refusal: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct StepReport {
    pub line: usize,
    pub text: String,
    /// Empty for a command that is not in the catalogue.
    pub action: String,
    pub verdict: Verdict,
    /// An untried step is allowed: memory has nothing against it.
    pub allowed: bool,
    pub reasons: Vec<String>,
    pub typed_reasons: Vec<ReasonReport>,
}

#[derive(Debug, Clone, Serialize)]
pub struct UnknownCommand {
    pub line: usize,
    pub text: String,
}

impl App {
    pub async fn check_runbook(
        &self,
        problem: Problem,
        runbook: &Runbook,
        file: &str,
        allow: Allow,
    ) -> Result<(Assessment, RunbookReport)> {
        let assessment = self.assess_for_check(problem, None).await?;
        let allow = Allow { untried: true, ..allow };
        let (mut steps, mut seen, secrets) = (Vec::new(), HashSet::new(), self.secrets());
        let (catalogue, service) = (&self.config.catalogue, &assessment.problem.service);
        let recognise = |step: &Step| match &step.form {
            Form::Command(command) => catalogue.run_by(command, service),
            Form::Prose(text) => catalogue.named_in(text, service),
        };
        let found: Vec<_> = runbook.steps.iter().map(recognise).collect();
        // A step that is taken instead of the one before it makes no sequence with that one.
        let mut runs = vec![Vec::new()];
        for (step, found) in runbook.steps.iter().zip(&found) {
            runs.extend((step.is_alternative && !found.is_empty()).then(Vec::new));
            runs.last_mut().into_iter().for_each(|run| run.extend(found.iter().cloned()));
        }
        let mut in_order = runs.iter().flat_map(|run| assessment.authorize_in_order(run, allow));
        let command_of = |step: &Step| match &step.form {
            Form::Command(command) => Some(command.clone()),
            Form::Prose(_) => None,
        };
        let near = |at: usize| -> Vec<_> {
            let steps = runbook.steps.iter().skip(at.saturating_sub(NEARBY));
            steps.take(2 * NEARBY).filter_map(command_of).collect()
        };
        let is_a_check = |command: &[String]| {
            let mut checks = catalogue.actions().iter().filter_map(|action| action.verify.as_ref());
            checks.any(|check| check.recognise(command).is_some())
        };
        let mut unknown_commands = Vec::new();
        for (at, (step, found)) in runbook.steps.iter().zip(&found).enumerate() {
            let text = match &step.form {
                Form::Command(command) => command_line(command),
                Form::Prose(text) => text.clone(),
            };
            let mut answers: Vec<_> = in_order.by_ref().take(found.len()).collect();
            if let Form::Command(command) = &step.form {
                let unlisted = assessment.authorize_unlisted(command, &near(at), allow);
                if !unlisted.offered && answers.iter().all(|answer| answer.offered) {
                    answers.push(unlisted);
                } else if answers.is_empty() && !only_reads(&text) && !is_a_check(command) {
                    let text = words::excerpt(&secrets.text(&text), 200);
                    unknown_commands.push(UnknownCommand { line: step.line, text });
                }
            }
            for answer in
                answers.into_iter().filter(|one| seen.insert((step.line, one.action.clone())))
            {
                steps.push(StepReport {
                    line: step.line,
                    text: words::excerpt(&secrets.text(&text), 200),
                    verdict: answer.verdict,
                    allowed: answer.is_allowed(),
                    reasons: wording::reasons(&answer.reasons, assessment.now),
                    typed_reasons: ReasonReport::all(&answer.reasons, assessment.now),
                    action: answer.action.unwrap_or_default(),
                });
            }
        }
        // The steps that memory knows nothing about are run too.
        let others = assessment.authorize_unlisted(&[], &[], allow);
        let report = RunbookReport {
            recall: RecallReport::of(&assessment, SHOWN),
            runbook: file.to_owned(),
            symptoms: assessment.problem.symptoms.clone(),
            verdict: steps.iter().map(|step| step.verdict).max().unwrap_or(Verdict::Untried),
            allowed: others.is_allowed() && steps.iter().all(|step| step.allowed),
            refusal: others.refusal().map(|refusal| wording::refusal("", refusal)),
            steps,
            unknown_commands,
        };
        Ok((assessment, report))
    }
}

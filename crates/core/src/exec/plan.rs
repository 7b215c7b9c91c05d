//! A permitted action with its placeholders filled: what the operator sees is what runs.

use std::{fmt, time::Duration};

use super::{Check, Ending, Runner};
use crate::{
    domain::{Action, CommandTemplate, Environment, Params, Secrets, Values},
    error::{Error, Result},
    gate::Permit,
};

#[derive(Debug, Clone)]
pub struct Plan {
    permit: Permit,
    params: Params,
    /// One, unless the action is a sequence.
    steps: Vec<PlannedStep>,
    pub(super) check: Option<Check>,
    secrets: Secrets,
}

#[derive(Debug, Clone)]
pub struct PlannedStep {
    pub name: String,
    /// Those of the plan's that it takes.
    pub params: Params,
    run: Option<Command>,
    undo: Option<Command>,
    timeout: Duration,
}

impl PlannedStep {
    /// `None` for a manual step.
    pub fn run(&self) -> Option<&[String]> {
        Some(&self.run.as_ref()?.redacted)
    }

    pub fn undo(&self) -> Option<&[String]> {
        Some(&self.undo.as_ref()?.redacted)
    }
}

/// Only the redacted form leaves this module.
#[derive(Clone)]
pub(super) struct Command {
    pub arguments: Vec<String>,
    pub redacted: Vec<String>,
}

impl Command {
    pub fn fill(template: &CommandTemplate, values: Values, secrets: &Secrets) -> Result<Self> {
        let (environment, params) =
            (&secrets.pairs(values.environment), &secrets.pairs(values.params));
        Ok(Self {
            arguments: template.render(values)?,
            redacted: template.redacted(Values { environment, params, ..values })?,
        })
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.redacted.fmt(f)
    }
}

impl Plan {
    /// Fills every command now, so that none can turn out wrong after another has run.
    pub fn new(
        permit: Permit,
        service: &str,
        environment: &Environment,
        mut secrets: Secrets,
    ) -> Result<Self> {
        let action = permit.action();
        let given = action.check_params(&action.with_defaults(&permit.ruling().params))?;
        secrets.learn_all(&given);
        let values = Values { service, environment, params: &given };
        let step = |step: &Action| {
            let mut params = given.clone();
            params.retain(|name, _| step.params.contains_key(name));
            let command = |template: &Option<CommandTemplate>| {
                let filled = template.as_ref().map(|one| Command::fill(one, values, &secrets));
                filled.transpose().map_err(|error: Error| error.at(&step.name))
            };
            Ok(PlannedStep {
                name: step.name.clone(),
                params: secrets.pairs(&step.check_params(&params)?),
                run: command(&step.run)?,
                undo: command(&step.undo)?,
                timeout: step.timeout,
            })
        };
        let steps = action.parts().iter().map(step).collect::<Result<_>>()?;
        let check = Check::of(action, values, &secrets).map_err(|error| error.at(&action.name))?;
        Ok(Self { params: secrets.pairs(&given), permit, steps, check, secrets })
    }

    /// Whether a person who approved `other` has approved this: the same command, and no worse a verdict.
    pub fn is_covered_by(&self, other: &Self) -> bool {
        let standing = |plan: &Self| (plan.permit.ruling().verdict, !plan.permit.ruling().offered);
        // A token that a probe fetches is new each time, and nobody approved its value.
        standing(self) <= standing(other)
            && self.steps.iter().map(PlannedStep::run).eq(other.steps.iter().map(PlannedStep::run))
    }

    pub fn permit(&self) -> &Permit {
        &self.permit
    }

    pub fn action(&self) -> &Action {
        self.permit.action()
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn steps(&self) -> &[PlannedStep] {
        &self.steps
    }

    fn only_step(&self) -> Option<&PlannedStep> {
        self.steps.first().filter(|_| self.steps.len() == 1)
    }

    /// `None` for a manual step, and for a sequence.
    pub fn run(&self) -> Option<&[String]> {
        self.only_step()?.run()
    }

    pub fn verify(&self) -> Option<&[String]> {
        Some(self.check.as_ref()?.command())
    }

    /// `None` for a sequence too.
    pub fn undo(&self) -> Option<&[String]> {
        self.only_step()?.undo()
    }
}

impl Runner {
    /// Its output reaches `on_line` scrubbed.
    pub async fn run_step(
        &self,
        plan: &Plan,
        step: &PlannedStep,
        on_line: impl FnMut(&str),
    ) -> Ending {
        self.shown(plan, step.run.as_ref(), step.timeout, on_line).await
    }

    pub async fn undo_step(
        &self,
        plan: &Plan,
        step: &PlannedStep,
        on_line: impl FnMut(&str),
    ) -> Ending {
        self.shown(plan, step.undo.as_ref(), step.timeout, on_line).await
    }

    async fn shown(
        &self,
        plan: &Plan,
        command: Option<&Command>,
        limit: Duration,
        mut on_line: impl FnMut(&str),
    ) -> Ending {
        // A private key spans lines, and each line alone looks harmless.
        let mut in_key = false;
        let show = |_, line: String| {
            if !in_key {
                on_line(&plan.secrets.text(&line));
            }
            in_key = (in_key || line.contains("PRIVATE KEY-----")) && !line.contains("-----END");
        };
        let arguments = command.map(|command| command.arguments.as_slice());
        self.run(arguments.unwrap_or_default(), limit, show).await
    }
}

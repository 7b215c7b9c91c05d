//! A permitted action with its placeholders filled: what the operator sees is what runs.

use std::fmt;

use super::{Ending, Runner};
use crate::{
    domain::{Action, CommandTemplate, Environment, Params, Secrets, Values},
    error::{Error, Result},
    gate::Permit,
};

#[derive(Debug, Clone)]
pub struct Plan {
    permit: Permit,
    params: Params,
    run: Option<Command>,
    pub(super) verify: Option<Command>,
    undo: Option<Command>,
    secrets: Secrets,
}

/// Only the redacted form leaves this module.
#[derive(Clone)]
pub(super) struct Command {
    pub arguments: Vec<String>,
    redacted: Vec<String>,
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.redacted.fmt(f)
    }
}

impl Plan {
    /// Fills all three commands now, so that none can turn out wrong after another has run.
    pub fn new(
        permit: Permit,
        service: &str,
        environment: &Environment,
        mut secrets: Secrets,
    ) -> Result<Self> {
        let action = permit.action();
        let given = action.check_params(&action.with_defaults(&permit.ruling().params))?;
        secrets.learn_all(&given);
        let params = secrets.pairs(&given);
        let fill = |template: &CommandTemplate| {
            let arguments = template.render(Values { service, environment, params: &given })?;
            let values =
                Values { service, environment: &secrets.pairs(environment), params: &params };
            Ok(Command { arguments, redacted: template.redacted(values)? })
        };
        let command = |template: &Option<CommandTemplate>| {
            template.as_ref().map(fill).transpose().map_err(|error: Error| error.at(&action.name))
        };
        let (run, verify, undo) =
            (command(&action.run)?, command(&action.verify)?, command(&action.undo)?);
        Ok(Self { permit, params, run, verify, undo, secrets })
    }

    /// Whether a person who approved `other` has approved this: the same command, and no worse a verdict.
    pub fn is_covered_by(&self, other: &Self) -> bool {
        let standing = |plan: &Self| (plan.permit.ruling().verdict, !plan.permit.ruling().offered);
        // A token that a probe fetches is new each time, and nobody approved its value.
        standing(self) <= standing(other) && self.run() == other.run()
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

    /// `None` for a manual step.
    pub fn run(&self) -> Option<&[String]> {
        Some(&self.run.as_ref()?.redacted)
    }

    pub fn verify(&self) -> Option<&[String]> {
        Some(&self.verify.as_ref()?.redacted)
    }

    pub fn undo(&self) -> Option<&[String]> {
        Some(&self.undo.as_ref()?.redacted)
    }
}

impl Runner {
    /// Runs the action. Its output reaches `on_line` scrubbed.
    pub async fn act(&self, plan: &Plan, on_line: impl FnMut(&str)) -> Ending {
        self.shown(plan, plan.run.as_ref(), on_line).await
    }

    pub async fn undo(&self, plan: &Plan, on_line: impl FnMut(&str)) -> Ending {
        self.shown(plan, plan.undo.as_ref(), on_line).await
    }

    async fn shown(
        &self,
        plan: &Plan,
        command: Option<&Command>,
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
        self.run(arguments.unwrap_or_default(), plan.action().timeout, show).await
    }
}

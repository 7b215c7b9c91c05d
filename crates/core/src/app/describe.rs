//! An attempt, from what a person says that they did.

use super::App;
use crate::{
    domain::{Action, Attempt, Environment, Params, Step, THEN, Values},
    error::{Error, Result},
};

impl App {
    /// What is known of an action done by hand. Only one done just now ran today's command.
    pub(super) fn describe_attempt(
        &self,
        text: &str,
        params: &Params,
        service: &str,
        environment: &Environment,
        is_now: bool,
    ) -> Result<Attempt> {
        self.learn_secrets(params, service);
        let secrets = self.secrets();
        let environment = &secrets.pairs(environment);
        let text = secrets.text(text).trim().to_owned();
        if text.is_empty() {
            return Err(Error::usage("the action is empty")
                .hint("give a catalogue name, or say what was done"));
        }
        let catalogue = &self.config.catalogue;
        let attempt = Attempt { environment: Some(environment.clone()), ..Attempt::default() };
        let spelt_out = text.contains(THEN).then(|| catalogue.sequence_named(&text)).flatten();
        let named = catalogue.find(&text).filter(|_| !catalogue.is_built_in());
        let Some(action) = spelt_out.as_ref().or(named) else {
            return Ok(Attempt {
                kind: catalogue.kind_of(&text),
                action: text,
                params: params.clone(),
                ..attempt
            });
        };
        let params = action.check_params(params)?;
        let values =
            Values { service, environment, params: &secrets.pairs(&action.with_defaults(&params)) };
        let command = |action: &Action| {
            let run = action.run.as_ref().filter(|_| is_now);
            run.and_then(|run| run.redacted(values).ok()).unwrap_or_default()
        };
        let step = |step: &Action| {
            let mut params = params.clone();
            params.retain(|name, _| step.params.contains_key(name));
            Step { action: step.name.clone(), params, command: command(step), ..Step::default() }
        };
        Ok(Attempt {
            action: action.name.clone(),
            kind: action.kind,
            command: command(action),
            steps: action.steps.iter().map(step).collect(),
            params,
            ..attempt
        })
    }
}

//! Which earlier attempts were part of a fix.

use super::{App, RecordRequest};
use crate::{
    domain::{Attempt, Event, Incident, MOST_STEPS, Outcome, Params, Step, words},
    error::{Error, Result},
    sorting::Sorting,
};

const ID_LENGTH: usize = 8;

/// The attempts that could have been steps towards `last`, in order. Of repeats, the latest.
pub(super) fn earlier<'a>(incident: &'a Incident, last: &Attempt) -> Vec<&'a Attempt> {
    let mut earlier: Vec<&Attempt> = Vec::new();
    for attempt in incident.active_attempts().filter(|attempt| attempt.id != last.id) {
        earlier.retain(|other| other.words() != attempt.words());
        let is_within_last = last.as_steps().iter().any(|step| step.action == attempt.action);
        let is_still_in_effect = matches!(attempt.outcome, Outcome::Failure | Outcome::Unknown)
            && !attempt.was_undone()
            && !attempt.could_not_finish();
        if is_still_in_effect && (attempt.partial || !is_within_last) {
            earlier.push(attempt);
        }
    }
    earlier.split_off(earlier.len().saturating_sub(MOST_STEPS - 1))
}

/// `before`, and then `last`. Empty if there is nothing before it.
pub(super) fn ending_in(before: Vec<Step>, last: &Attempt) -> Vec<Step> {
    if before.is_empty() { last.steps.clone() } else { [before, last.as_steps()].concat() }
}

impl App {
    /// The steps that `with` stands for: each is one of the incident's attempts, by its id or its
    /// action, or else something that was done and not recorded.
    pub(super) fn steps_named(
        &self,
        request: &RecordRequest,
        incident: Option<&Incident>,
        describe: impl Fn(&str, &Params) -> Result<Attempt>,
    ) -> Result<Vec<Step>> {
        let names = &request.with;
        if names.len() >= MOST_STEPS {
            return Err(
                Error::usage(format!("a fix has at most {MOST_STEPS} steps")).hint("name fewer")
            );
        }
        let steps = |name: &String| {
            let mut params = request.params.clone();
            params.retain(|param, _| self.takes(name, param));
            let described = describe(name, &params)?;
            let is_it = |attempt: &&Attempt| {
                attempt.id == *name
                    || words::split(&attempt.words()) == words::split(&described.words())
            };
            let recorded =
                incident.and_then(|incident| incident.active_attempts().filter(is_it).last());
            let has_these_params = |one: &&Attempt| {
                params.iter().all(|(name, value)| one.params.get(name) == Some(value))
            };
            let recorded = recorded.filter(has_these_params);
            let is_like_an_id = name.len() == ID_LENGTH
                && name.contains(char::is_numeric)
                && name.chars().all(|c| c.is_ascii_alphanumeric());
            if recorded.is_none() && is_like_an_id && self.config.catalogue.find(name).is_none() {
                return Err(Error::usage(format!("this incident has no attempt {name}"))
                    .hint("`faildna show INCIDENT` lists them"));
            }
            Ok(recorded.unwrap_or(&described).as_steps())
        };
        let mut steps = names.iter().map(steps).collect::<Result<Vec<_>>>()?.concat();
        // The record knows their order better than a list of flags does.
        let position =
            |step: &Step| incident?.attempts.iter().position(|one| one.id == step.attempt);
        if steps.iter().all(|step| position(step).is_some()) {
            steps.order_by_key(position);
        }
        Ok(steps)
    }

    fn takes(&self, action: &str, param: &str) -> bool {
        self.config.catalogue.find(action).is_some_and(|action| action.params.contains_key(param))
    }

    /// The request's parameters, but for those that only its earlier steps take.
    pub(super) fn own_params(&self, action: &str, request: &RecordRequest) -> Params {
        let mut params = request.params.clone();
        params.retain(|param, _| {
            self.takes(action, param) || !request.with.iter().any(|step| self.takes(step, param))
        });
        params
    }

    /// Says that a stored attempt was the last of `steps`.
    pub(super) async fn state_steps(
        &self,
        incident: &Incident,
        attempt: &Attempt,
        steps: &[Step],
    ) -> Result<()> {
        if steps == attempt.steps {
            return Ok(());
        }
        let event = Event::Steps {
            attempt: attempt.id.clone(),
            steps: steps.to_vec(),
            stamp: self.stamp(),
        };
        self.write(&incident.key, &[event]).await
    }
}

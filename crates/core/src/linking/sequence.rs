//! Which sequence of actions an attempt was.

use std::borrow::Cow;

use super::Catalogue;
use crate::{
    domain::{
        Action, Attempt, Basis, Incident, Link, LinkStrength, LinkedAttempt, Outcome, Params,
        Signs, Step, THEN,
    },
    error::Result,
};

impl Catalogue {
    /// This catalogue, and each sequence of its actions that one of `attempts` was.
    pub fn with_sequences_of<'a>(
        &self,
        attempts: impl Iterator<Item = &'a Attempt>,
        service: &str,
    ) -> Cow<'_, Self> {
        let mut extended = Cow::Borrowed(self);
        for attempt in attempts.filter(|attempt| !attempt.steps.is_empty()) {
            if let Some((steps, _)) = self.resolve(&attempt.steps, service)
                && extended.sequence_of(&steps).is_none()
            {
                extended
                    .to_mut()
                    .add_learned(Action::sequence(steps.into_iter().cloned().collect()));
            }
        }
        extended
    }

    /// The sequence that `text` spells out, as in `a, then b` or `a,b`.
    pub fn sequence_named(&self, text: &str) -> Option<Action> {
        let names = text.replace(THEN, ",");
        let find = |name: &str| self.actions().iter().find(|action| action.name == name.trim());
        let named: Vec<_> = names.split(',').map(find).collect::<Option<_>>()?;
        let steps: Vec<_> = named.iter().flat_map(|action| action.parts()).collect();
        let unnamed = || Action::sequence(steps.iter().copied().cloned().collect());
        (named.len() > 1).then(|| self.sequence_of(&steps).cloned().unwrap_or_else(unnamed))
    }

    /// This catalogue, and a sequence that someone has asked for.
    pub fn with_sequence(&self, asked: Option<&Action>) -> Cow<'_, Self> {
        let mut extended = Cow::Borrowed(self);
        if let Some(asked) =
            asked.filter(|asked| self.actions().iter().all(|own| own.name != asked.name))
        {
            extended.to_mut().add_learned(asked.clone());
        }
        extended
    }

    /// Like [`Self::require`], but it takes a sequence that is spelt out too.
    pub fn require_any(&self, text: &str, service: &str) -> Result<Action> {
        self.sequence_named(text).map_or_else(|| self.require(text, service).cloned(), Ok)
    }

    fn sequence_of(&self, steps: &[&Action]) -> Option<&Action> {
        let names = || steps.iter().map(|step| &step.name);
        self.actions().iter().find(|action| action.steps.iter().map(|step| &step.name).eq(names()))
    }

    /// The action that a step names, or whose very command it ran, with its parameters.
    pub fn action_of(&self, step: &Step, service: &str) -> Option<(&Action, Params)> {
        // `./restart` is a script, whatever it sounds like.
        let named = self
            .find(&step.action)
            .filter(|action| step.command.is_empty() || action.name == step.action);
        let named = named.map(|action| (action, step.params.clone()));
        named.or_else(|| {
            let found =
                self.recognise(&step.command, service).into_iter().find(|one| one.is_exact());
            found.map(|found| (found.action, found.params))
        })
    }

    /// `None` if a step is not in the catalogue, or two gave one parameter different values.
    fn resolve(&self, steps: &[Step], service: &str) -> Option<(Vec<&Action>, Params)> {
        let (mut actions, mut params) = (Vec::new(), Params::new());
        for step in steps {
            let (action, given) = self.action_of(step, service)?;
            actions.extend(action.parts());
            for (name, value) in given {
                params
                    .insert(name, value.clone())
                    .is_none_or(|other| other == value)
                    .then_some(())?;
            }
        }
        Some((actions, params))
    }

    pub(super) fn link_to_sequence(&self, attempt: &Attempt, service: &str) -> Option<Link<'_>> {
        let (steps, params) = self.resolve(&attempt.steps, service)?;
        Some(Link { params, ..Link::new(self.sequence_of(&steps)?, LinkStrength::Name) })
    }

    /// The actions that were among an attempt's steps.
    pub(super) fn steps_of<'a>(
        &'a self,
        attempt: &Attempt,
        links: &[Link<'a>],
        service: &str,
    ) -> Vec<&'a Action> {
        let recorded = attempt.steps.iter().filter_map(|step| self.action_of(step, service));
        let named = links.iter().filter(|link| link.strength == LinkStrength::Name);
        (recorded.flat_map(|(action, _)| action.parts()))
            .chain(named.flat_map(|link| &link.action.steps))
            .collect()
    }

    /// Links a failure to each sequence that it ended: whoever did those steps one by one, in that
    /// order, has tried the sequence.
    pub(super) fn link_stepwise_failures<'a>(
        &'a self,
        incident: &'a Incident,
        attempts: &mut [LinkedAttempt<'a>],
    ) {
        for sequence in self.actions().iter().filter(|action| !action.steps.is_empty()) {
            let (mut done, mut first, mut params) = (0, None, Params::new());
            for linked in attempts
                .iter_mut()
                .filter(|one| one.attempt.steps.is_empty() && !one.attempt.could_not_finish())
            {
                let attempt = linked.attempt;
                let link_to = |step: &Action| {
                    linked
                        .links
                        .iter()
                        .find(|link| link.is_by_name() && link.action.name == step.name)
                };
                for link in sequence.steps.iter().filter_map(link_to) {
                    params.extend(link.params.clone().into_iter().chain(attempt.params.clone()));
                }
                let further = sequence.steps.iter().skip(done).map_while(link_to).count();
                let is_last = further > 0 && done + further == sequence.steps.len();
                if is_last && attempt.outcome == Outcome::Failure {
                    let signs = Some(signs_before(incident, first.unwrap_or(attempt), attempt));
                    let link = Link::new(sequence, LinkStrength::Mention);
                    linked.links.push(Link {
                        signs,
                        params: params.clone(),
                        is_inferred: true,
                        ..link
                    });
                } else if further > 0 && !is_last && !attempt.was_undone() {
                    (done, first) = (done + further, first.or(Some(attempt)));
                }
            }
        }
    }
}

/// The signs of a sequence that began with `first` and ended in `last`.
pub(super) fn signs_before<'a>(
    incident: &'a Incident,
    first: &'a Attempt,
    last: &'a Attempt,
) -> &'a Signs {
    static UNKNOWN: Signs = Signs::new();
    let signs = incident.signs_of(first);
    // An import may change those of any attempt but a failure, and must not set a failure aside.
    let could_be_edited = first.basis == Basis::Record && !first.is_confirmed_failure();
    if last.outcome.is_failure() && could_be_edited && signs != incident.signs_of(last) {
        &UNKNOWN
    } else {
        signs
    }
}

//! The actions that a past attempt is evidence about.

use std::collections::HashMap;

use super::{Catalogue, mention, params, sequence};
use crate::{
    domain::{
        Action, Attempt, Incident, Kind, Labels, Link, LinkStrength, LinkedAttempt, Occurrences,
        Outcome, Params,
    },
    lexicon::{self, remedies},
};

impl Catalogue {
    /// `service` tells whether a command was for this service or another.
    pub fn links(&self, attempt: &Attempt, service: &str) -> Vec<Link<'_>> {
        if attempt.steps.is_empty() {
            return self.links_alone(attempt, service);
        }
        // A success is the whole sequence's, and no step's. A failure is its own action's too.
        let mut links = Vec::from_iter(self.link_to_sequence(attempt, service));
        if attempt.outcome.is_failure() {
            self.links_alone(attempt, service).into_iter().for_each(|link| add(&mut links, link));
        }
        links
    }

    fn links_alone(&self, attempt: &Attempt, service: &str) -> Vec<Link<'_>> {
        let named = self.find(&attempt.action);
        let done = match named {
            Some(_) => String::new(),
            None => lexicon::affirmed(&attempt.action, |stem| self.is_step(stem)),
        };
        let mut links = Vec::from_iter(named.map(|action| Link::new(action, LinkStrength::Name)));
        // A failure holds for every action with its command; a success needs a name.
        if named.is_none() || attempt.outcome.is_failure() {
            for found in self.commands_in(&done, &attempt.command, service) {
                add(
                    &mut links,
                    Link { params: found.params, ..Link::new(found.action, LinkStrength::Mention) },
                );
            }
        }
        // Two people who link one failure at the same time are both believed.
        let relinked = attempt.corrections.iter().filter(|one| {
            attempt.outcome.is_failure() && one.outcome.is_failure() && one.basis.confirms()
        });
        for action in relinked.filter_map(|correction| self.find(&correction.action)) {
            add(&mut links, Link::new(action, LinkStrength::Mention));
        }
        if named.is_none() && (links.is_empty() || attempt.outcome.is_failure()) {
            self.link_by_words(attempt, &done, &mut links);
        }
        links
    }

    /// The actions that an attempt names, and does not merely share a kind with.
    pub fn named_by(&self, attempt: &Attempt, service: &str) -> Vec<&Action> {
        self.links(attempt, service)
            .into_iter()
            .filter(Link::is_by_name)
            .map(|link| link.action)
            .collect()
    }

    fn link_by_words<'a>(&'a self, attempt: &Attempt, done: &str, links: &mut Vec<Link<'a>>) {
        let named = remedies::kinds_named(done);
        let is_denied = !named.contains(&attempt.kind)
            && remedies::kinds_named(&attempt.action).contains(&attempt.kind);
        let first = named.first().copied().unwrap_or_default();
        let kind = if attempt.kind == Kind::Other || is_denied { first } else { attempt.kind };
        let steps = mention::kinds_of_steps(done);
        let mentioned: Vec<&Action> = if self.is_built_in() {
            let is_step = |own| {
                (own == kind && named.contains(&kind)) || (steps.len() > 1 && steps.contains(&own))
            };
            self.actions().iter().filter(|action| is_step(action.kind)).collect()
        } else {
            self.mentioned(done)
        };
        let is_one_command = !links.is_empty() && steps.len() <= 1;
        for action in mentioned {
            // The words of a command are that command: they name no further action of its kind.
            if !(is_one_command && links.iter().any(|link| link.action.kind == action.kind)) {
                add(links, Link::new(action, LinkStrength::Mention));
            }
        }
        let mut kinds = Vec::from_iter(links.is_empty().then_some(kind));
        if attempt.outcome.is_failure() && steps.len() > 1 {
            kinds.extend(
                steps.iter().filter(|kind| links.iter().all(|link| link.action.kind != **kind)),
            );
        }
        // Two actions of no kind have nothing in common. But with only the built-in steps, a fix
        // that fits none of them must still be suggested before a look-alike's.
        let is_of_kind = |action: &&Action| {
            kinds.contains(&action.kind)
                && (action.kind != Kind::Other
                    || (action.is_generic && attempt.outcome == Outcome::Success))
        };
        links.extend(
            self.actions()
                .iter()
                .filter(is_of_kind)
                .map(|action| Link::new(action, LinkStrength::Kind)),
        );
    }
}

/// One link an action: the first keeps its strength.
fn add<'a>(links: &mut Vec<Link<'a>>, new: Link<'a>) {
    match links.iter_mut().find(|link| link.action.name == new.action.name) {
        // One line that ran it twice, with two values, failed with neither for certain.
        Some(known) if !known.params.is_empty() && !new.params.is_empty() => {
            known.params.retain(|name, value| new.params.get(name) == Some(value));
        }
        Some(known) => known.params.extend(new.params),
        None => links.push(new),
    }
}

/// All that an attempt's links depend on, unless it has steps or has been relinked.
type Likeness<'a> = (&'a str, &'a [String], Kind, Outcome);

/// Links the attempts of past incidents for one problem of today.
pub struct Linker<'a> {
    catalogue: &'a Catalogue,
    service: &'a str,
    today: String,
    /// Thousands of attempts share a few names, so each is linked once.
    known: HashMap<Likeness<'a>, Vec<Link<'a>>>,
}

impl<'a> Linker<'a> {
    pub fn new(
        catalogue: &'a Catalogue,
        service: &'a str,
        symptoms: &str,
        labels: &Labels,
    ) -> Self {
        Self {
            catalogue,
            service,
            today: all_said(&[service, symptoms], labels),
            known: HashMap::new(),
        }
    }

    /// Each active attempt, in order.
    pub fn attempts_of(&mut self, incident: &'a Incident) -> Vec<LinkedAttempt<'a>> {
        let mut attempts: Vec<_> =
            incident.active_attempts().map(|attempt| self.link(incident, attempt)).collect();
        self.catalogue.link_stepwise_failures(incident, &mut attempts);
        attempts
    }

    /// The same, where each stands for so many.
    pub fn attempts_counted(
        &mut self,
        incident: &'a Incident,
        occurrences: Option<&'a [Occurrences]>,
    ) -> Vec<LinkedAttempt<'a>> {
        let mut attempts = self.attempts_of(incident);
        for (linked, own) in attempts.iter_mut().zip(occurrences.unwrap_or_default()) {
            linked.stands_for = Some(own);
        }
        attempts
    }

    fn link(&mut self, incident: &'a Incident, attempt: &'a Attempt) -> LinkedAttempt<'a> {
        let mut links = self.links(attempt);
        for link in links.iter_mut().filter(|link| !link.action.steps.is_empty()) {
            link.signs =
                Some(sequence::signs_before(incident, incident.first_step_of(attempt), attempt));
        }
        let mut dated_params = Vec::new();
        if attempt.outcome == Outcome::Success {
            let shown = links.iter().flat_map(|link| link.params.clone());
            let given: Params = shown.chain(attempt.params.clone()).collect();
            let said = |record: &Incident| {
                all_said(&[&record.title, &record.symptoms, &record.cause], &record.labels)
            };
            if !given.is_empty() {
                dated_params = params::dated(
                    &given,
                    &incident.records().map(said).collect::<String>(),
                    &self.today,
                );
            }
        }
        let is_covered = |link: &Link| {
            links.iter().any(|own| {
                own.action.name == link.action.name && (own.is_by_name() || !link.is_by_name())
            })
        };
        let further = |again: &'a Attempt| {
            let mut linked = self.link(incident, again);
            let had_links = !linked.links.is_empty();
            linked.links.retain(|link| !is_covered(link));
            (!had_links || !linked.links.is_empty()).then_some(linked)
        };
        let retellings = attempt.retellings.iter().filter_map(further).collect();
        let steps = self.catalogue.steps_of(attempt, &links, self.service);
        LinkedAttempt { attempt, links, steps, dated_params, retellings, stands_for: None }
    }

    fn links(&mut self, attempt: &'a Attempt) -> Vec<Link<'a>> {
        let work_out = || self.catalogue.links(attempt, self.service);
        if !attempt.steps.is_empty()
            || attempt.corrections.iter().any(|correction| correction.action != attempt.action)
        {
            return work_out();
        }
        let likeness =
            (attempt.action.as_str(), attempt.command.as_slice(), attempt.kind, attempt.outcome);
        self.known.entry(likeness).or_insert_with(work_out).clone()
    }
}

fn all_said(texts: &[&str], labels: &Labels) -> String {
    let labels = labels.iter().map(|(name, value)| format!("{name} {value}\n"));
    texts.iter().map(|text| format!("{text}\n")).chain(labels).collect()
}

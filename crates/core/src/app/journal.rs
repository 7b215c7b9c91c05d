//! Writing down what happens live: opening an incident, an attempt, its outcome.

use jiff::Timestamp;

use super::{App, Problem, now, recall::Inquiry};
use crate::{
    domain::{
        Attempt, Correction, Entry, Environment, Event, Incident, Key, Outcome, Signs, Status,
        StatusChange, same_service, short_digest,
    },
    error::Result,
    history,
    progress::Silent,
    store::{Depth, Text, nonce},
};

/// What an incident begins in.
#[derive(Clone, Copy)]
pub(super) struct Conditions<'a> {
    pub environment: &'a Environment,
    pub signs: &'a Signs,
}

impl App {
    pub(super) async fn write(&self, key: &Key, events: &[Event]) -> Result<()> {
        self.store.append(&self.sealed(key, events)?).await
    }

    pub(super) fn sealed(&self, key: &Key, events: &[Event]) -> Result<Vec<Entry>> {
        let secrets = self.secrets();
        let seal = |event: &Event| Entry::seal(key, &secrets.hide_in(event.clone()), "");
        let herald = events.iter().find_map(Event::herald);
        herald.iter().chain(events).map(seal).collect()
    }

    /// A new open incident under `key`, and the entries that store it.
    pub(super) fn opening(
        &self,
        problem: &Problem,
        key: Key,
        Conditions { environment, signs }: Conditions<'_>,
        at: Timestamp,
    ) -> Result<(Incident, Vec<Entry>)> {
        let incident = self.secrets().hide_in(Incident {
            id: key.short(),
            labels: problem.labels.clone(),
            runbook_url: problem.runbook_url.clone(),
            symptoms: problem.symptoms.clone(),
            service: problem.service.clone(),
            alert: problem.alert.clone(),
            started_at: Some(at),
            status: Status::Open,
            environment: environment.clone(),
            signs: signs.clone(),
            key,
            ..Incident::default()
        });
        let opened = Event::Incident { record: Box::new(incident.clone()), supersedes: [].into() };
        let entries = self.sealed(&incident.key, &[opened])?;
        Ok((incident, entries))
    }

    /// Stores a new open incident under `key`, with its vector if the embedder is there.
    pub(super) async fn open_incident(
        &self,
        inquiry: &Inquiry,
        key: Key,
        conditions: Conditions<'_>,
        at: Timestamp,
    ) -> Result<Incident> {
        let (incident, entries) = self.opening(&inquiry.problem, key, conditions, at)?;
        self.store.append_locally(&entries).await?;
        if let Ok(meaning) = self.meaning(inquiry).await {
            self.keep_vector(&Text::of(&incident.description()), inquiry.query.passage(), meaning)
                .await?;
        }
        self.store.contact(Depth::Brief, &Silent).await;
        Ok(incident)
    }

    /// Stores an attempt, placed among those that `incident` is known to have.
    pub(super) async fn add_attempt(
        &self,
        incident: &Incident,
        service: &str,
        mut attempt: Attempt,
    ) -> Result<Attempt> {
        // A merged incident is on several services, and this was done on one.
        let is_elsewhere = !incident.service.is_empty()
            && !service.is_empty()
            && !same_service(&incident.service, service);
        attempt.service = is_elsewhere.then(|| service.to_owned());
        // A time that a person gave places the attempt. This machine's clock never does.
        let is_later = |other: &&Attempt| attempt.at.is_some() && other.at > attempt.at;
        let (later, earlier): (Vec<_>, Vec<_>) = incident.attempts.iter().partition(is_later);
        attempt.after = Some(earlier.iter().map(|other| other.id.clone()).collect());
        attempt.before = later.iter().map(|other| other.id.clone()).collect();
        if earlier.len() > history::MOST_NAMED {
            self.store.log_of([incident.key.clone()]).await?.shorten_after(&mut attempt, incident);
        }
        if attempt.id.is_empty() {
            attempt.id = short_digest(&[&nonce()?]);
        }
        attempt.signs.take_if(|signs| signs.is_empty());
        attempt.at = attempt.at.or(Some(now()));
        attempt.confirmed = attempt.basis.confirms();
        if attempt.author.is_empty() {
            attempt.author.clone_from(&self.config.author);
        }
        let events = [Event::Attempt(Box::new(attempt.clone()))]
            .into_iter()
            .chain(self.closing(incident, &attempt));
        self.write(&incident.key, &events.collect::<Vec<_>>()).await?;
        Ok(attempt)
    }

    /// Stores a later word on an attempt, and returns the attempt as it now stands.
    pub(super) async fn correct(
        &self,
        incident: &Incident,
        attempt: &Attempt,
        correction: Correction,
    ) -> Result<Attempt> {
        let stamp = self.stamp();
        let correction = Correction {
            id: short_digest(&[&nonce()?]),
            author: stamp.author,
            at: stamp.at,
            ..correction
        };
        let mut corrected = attempt.clone();
        corrected.apply(&correction);
        corrected.corrections.push(correction.clone());
        let event = Event::Correction { attempt: attempt.id.clone(), correction };
        self.write(
            &incident.key,
            &[event].into_iter().chain(self.closing(incident, &corrected)).collect::<Vec<_>>(),
        )
        .await?;
        Ok(corrected)
    }

    fn closing(&self, incident: &Incident, attempt: &Attempt) -> Option<Event> {
        (incident.status == Status::Open && closes(attempt))
            .then(|| self.change_to(Status::Closed, incident))
    }

    pub(super) fn change_to(&self, status: Status, incident: &Incident) -> Event {
        let (stamp, last) = (self.stamp(), incident.status_change.as_ref());
        if status == Status::Closed && last.is_none() {
            return Event::Close(stamp);
        }
        let number = last.map_or(0, |last| last.number).saturating_add(1);
        Event::Status(StatusChange { number, status, at: stamp.at, author: stamp.author })
    }
}

/// Closing ends the holds of the open incident, so an unconfirmed success cannot do it.
pub(super) fn closes(attempt: &Attempt) -> bool {
    attempt.outcome == Outcome::Success && attempt.confirmed
}

pub fn fresh_key() -> Result<Key> {
    Ok(Key::of(&[&nonce()?]))
}

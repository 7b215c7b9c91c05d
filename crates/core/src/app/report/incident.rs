//! One incident in brief, and what is open.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::SCHEMA;
use crate::{
    app::{App, story},
    domain::{Guess, Incident, Outcome, Passage, Signs, Status, words},
    error::Result,
    store::StoreStatus,
};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct IncidentReport {
    pub id: String,
    pub title: String,
    pub symptoms: String,
    pub service: String,
    pub source: String,
    pub open: bool,
    /// It is open, and nothing has happened in it for a day.
    pub stale: bool,
    #[schemars(with = "Option<String>")]
    pub started_at: Option<Timestamp>,
    /// `text`, `path` or `written`. Left out unless the start is a guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub start_guessed_from: Option<Guess>,
    #[schemars(with = "Option<String>")]
    pub last_activity: Option<Timestamp>,
    pub cause: String,
    /// As last read.
    pub signs: Signs,
    /// In order, without the retracted ones.
    pub attempts: Vec<TriedReport>,
    pub notes: Vec<NoteReport>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct TriedReport {
    pub id: String,
    /// With any steps before it.
    pub action: String,
    pub outcome: Outcome,
    pub confirmed: bool,
    /// A reader guessed the outcome from the story around it: no sentence states it.
    pub inferred: bool,
    pub needs_another_step: bool,
    /// For a fix after which the problem came back.
    pub held_seconds: Option<u64>,
    pub quote: String,
    pub author: String,
    #[schemars(with = "Option<String>")]
    pub at: Option<Timestamp>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NoteReport {
    pub text: String,
    pub author: String,
    #[schemars(with = "Option<String>")]
    pub at: Option<Timestamp>,
}

impl IncidentReport {
    pub fn of(incident: &Incident, now: Timestamp) -> Self {
        let attempts = incident.active_attempts().map(|attempt| TriedReport {
            id: attempt.id.clone(),
            action: attempt.words(),
            outcome: attempt.outcome,
            confirmed: attempt.confirmed,
            inferred: attempt.inferred,
            needs_another_step: attempt.partial,
            held_seconds: attempt.held_for().map(|span| span.as_secs()),
            quote: attempt.quote.clone(),
            author: attempt.author.clone(),
            at: attempt.at,
        });
        let notes = incident.notes.iter().map(|note| NoteReport {
            text: note.text.clone(),
            author: note.author.clone(),
            at: note.at,
        });
        Self {
            id: incident.id.clone(),
            title: incident.title_or_headline(),
            symptoms: words::excerpt(&incident.symptoms, 1500),
            service: incident.known_service().to_owned(),
            source: incident.known_source().to_owned(),
            open: incident.status == Status::Open,
            stale: incident.is_stale(now),
            started_at: incident.started_at,
            start_guessed_from: incident.start_guessed_from,
            last_activity: incident.last_activity(),
            cause: incident.known_cause().to_owned(),
            signs: incident.latest_signs().clone(),
            attempts: attempts.collect(),
            notes: notes.collect(),
        }
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ShowReport {
    pub schema: u32,
    #[serde(flatten)]
    pub incident: IncidentReport,
    /// Up to three of its sentences for each role, the best first. They are guesses.
    pub passages: Vec<Passage>,
    /// Its whole report. Null unless it was asked for.
    pub story: Option<String>,
}

impl ShowReport {
    pub fn of(incident: &Incident, with_story: bool, now: Timestamp) -> Self {
        Self {
            schema: SCHEMA,
            incident: IncidentReport::of(incident, now),
            passages: incident.best_passages(),
            story: with_story.then(|| story::whole(incident)),
        }
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct StatusReport {
    pub schema: u32,
    /// The latest activity first.
    pub open: Vec<IncidentReport>,
    /// Fixed in the last day, and so they may yet come back.
    pub just_fixed: Vec<IncidentReport>,
    pub store: StoreStatus,
}

impl App {
    /// On `service`, or else on any.
    pub async fn status(&self, service: Option<&str>) -> Result<StatusReport> {
        let now = crate::app::now();
        let reports = |incidents: Vec<Incident>| {
            incidents.iter().map(|incident| IncidentReport::of(incident, now)).collect()
        };
        Ok(StatusReport {
            schema: SCHEMA,
            open: reports(self.open_incidents(service).await?),
            just_fixed: reports(self.just_fixed(service, now).await?),
            store: self.store.status().await?,
        })
    }
}

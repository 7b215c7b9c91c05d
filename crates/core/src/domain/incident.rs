//! Incidents. Serialised, they are the native JSON Lines format and the
//! body of log entries, so a field is never renamed or removed. Empty text means absent.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    time::Duration,
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Attempt, Basis, Extraction, Key, Outcome, Passage, Reading, SameAs, Signs, SymptomsBy,
};

/// In one imported incident.
pub const MOST_ATTEMPTS: usize = 1_000;

/// How long harm on a similar incident keeps an action from `use`.
pub const HARM_COUNTS_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
/// An open incident in which nothing has happened for this long is joined only by its id.
pub const STALE_AFTER: Duration = Duration::from_secs(24 * 3600);

pub type Environment = BTreeMap<String, String>;
pub type Labels = BTreeMap<String, String>;
pub type Params = BTreeMap<String, String>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Incident {
    /// What people call it: its own id if it came with one, else the start of its key.
    pub id: String,
    pub title: String,
    pub symptoms: String,
    /// Set if a person stated the symptoms afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symptoms_by: Option<SymptomsBy>,
    pub service: String,
    /// The file or URL that it came from.
    pub source: String,
    pub started_at: Option<Timestamp>,
    /// Set if its document does not state the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_guessed_from: Option<Guess>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cause: String,
    /// Set if a person stated the cause afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause_by: Option<CauseBy>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub alert: String,
    /// Of the alert.
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub labels: Labels,
    /// The alert's link to its runbook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runbook_url: Option<String>,
    pub status: Status,
    /// The last change of its status, if it has ever been reopened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_change: Option<StatusChange>,
    /// Holds for each imported attempt that has no environment of its own.
    pub environment: Environment,
    /// As it began. They hold for each imported attempt that has no signs of its own.
    #[serde(skip_serializing_if = "Signs::is_empty")]
    pub signs: Signs,
    /// If the signs changed while it was open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_reading: Option<Reading>,
    /// In the order in which they were made.
    pub attempts: Vec<Attempt>,
    /// The oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    /// The story, such as a timeline: searched, but not the symptoms proper.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub details: String,
    /// What else its document holds: action items, paperwork, links, and the story past its limit.
    /// A word in it is found, but it says nothing about which problem this was.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub extras: String,
    /// The lines that the reader picked out, the best of each role first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passages: Vec<Passage>,
    /// Set if anything was read from its prose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extraction: Option<Extraction>,
    #[serde(skip_serializing_if = "Key::is_empty")]
    pub key: Key,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Past incidents of which a person said "not this one".
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub not_same: BTreeSet<Key>,
    /// The last word on each incident that a person has said is this problem.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub same_as: Vec<SameAs>,
    /// Other records of this incident, without their attempts, which are above.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub merged: Vec<Incident>,
    /// It is the wording or service that an edit replaced, kept so that the failures still bind.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub superseded: bool,
}

/// Where a start was found that no field or title states.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Guess {
    Text,
    Path,
    /// The day on which the report was written.
    Written,
}

impl Guess {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Text => "guessed from the text",
            Self::Path => "guessed from the file's name",
            Self::Written => "a guess: it may be the day of writing",
        }
    }
}

impl Incident {
    /// On one line, as `export` writes it.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn description(&self) -> Description<'_> {
        Description {
            alert: &self.alert,
            title: &self.title,
            symptoms: &self.symptoms,
            // Stating a cause must not change what the incident matches.
            cause: self.cause_by.as_ref().map_or(&self.cause, |by| &by.replaces),
            details: &self.details,
            extras: &self.extras,
        }
    }

    /// This record and every record merged into it.
    pub fn records(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.merged)
    }

    /// The first of its records that has this field.
    fn first_known(&self, field: fn(&Self) -> &String) -> &str {
        self.records()
            .filter(|record| !record.superseded)
            .map(field)
            .find(|text| !text.is_empty())
            .map_or("", String::as_str)
    }

    pub fn known_alert(&self) -> &str {
        self.first_known(|record| &record.alert)
    }

    pub fn known_service(&self) -> &str {
        self.first_known(|record| &record.service)
    }

    pub fn known_cause(&self) -> &str {
        self.first_known(|record| &record.cause)
    }

    pub fn known_source(&self) -> &str {
        self.first_known(|record| &record.source)
    }

    pub fn attempt(&self, id: &str) -> Option<&Attempt> {
        self.attempts.iter().flat_map(Attempt::with_retellings).find(|attempt| attempt.id == id)
    }

    /// The attempt that was the first of this one's steps; itself, if a person has given its signs.
    pub fn first_step_of<'a>(&'a self, attempt: &'a Attempt) -> &'a Attempt {
        let first = attempt.steps.first().filter(|_| attempt.sign_notes.is_empty());
        first.and_then(|step| self.attempt(&step.attempt)).unwrap_or(attempt)
    }

    /// The signs before one of its attempts.
    pub fn signs_of<'a>(&'a self, attempt: &'a Attempt) -> &'a Signs {
        attempt.signs.as_ref().unwrap_or(&self.signs)
    }

    /// Before anything was tried, if they are known.
    pub fn first_signs(&self) -> &Signs {
        let tried = self.attempts.iter().map(|attempt| self.signs_of(attempt));
        tried.chain([&self.signs]).find(|signs| !signs.is_empty()).unwrap_or(self.latest_signs())
    }

    pub fn latest_signs(&self) -> &Signs {
        self.last_reading.as_ref().map_or(&self.signs, |reading| &reading.signs)
    }

    /// Whether `later` is known to have come after `earlier`. Clocks play no part.
    pub fn in_order(&self, earlier: &Attempt, later: &Attempt) -> bool {
        let names_it =
            |one: &Attempt| one.after.as_ref().is_some_and(|after| after.contains(&earlier.id));
        earlier.before.contains(&later.id)
            || match later.after {
                Some(_) => names_it(later) || self.referred_to_by(later).any(names_it),
                None => earlier.after.is_none() && self.position(earlier) < self.position(later),
            }
    }

    /// The attempt in its `after_those_of`, the one in that one's, and so on.
    fn referred_to_by<'a>(&'a self, mut last: &'a Attempt) -> impl Iterator<Item = &'a Attempt> {
        let (mut from, mut seen) = (None, HashSet::new());
        std::iter::from_fn(move || {
            let id = last.after_those_of.as_ref().filter(|id| seen.insert(*id))?;
            // Each is mostly listed a little above the last, so one pass finds them all.
            let (start, count) = (from.or_else(|| self.position(last)), self.attempts.len());
            let start = start.unwrap_or(count);
            let find = |at| {
                let listed: &Attempt = self.attempts.get(at)?;
                Some((Some(at), listed.with_retellings().find(|one| one.id == *id)?))
            };
            (from, last) = (0..start).rev().chain(start..count).find_map(find)?;
            last.after.is_some().then_some(last)
        })
    }

    /// The gate asks of every pair, so one that is borrowed from the list is found by its address.
    fn position(&self, wanted: &Attempt) -> Option<usize> {
        let offset = std::ptr::from_ref(wanted).addr().wrapping_sub(self.attempts.as_ptr().addr());
        let at = Some(offset / size_of::<Attempt>());
        at.filter(|at| self.attempts.get(*at).is_some_and(|one| std::ptr::eq(one, wanted)))
            .or_else(|| self.attempts.iter().position(|one| one.id == wanted.id))
    }

    /// Whether `failure` failed alone, and was then one step of `fix`.
    pub fn was_step_of(&self, failure: &Attempt, fix: &Attempt) -> bool {
        fix.has_helped()
            && fix.steps.iter().any(|step| step.explains(failure))
            && self.in_order(failure, fix)
    }

    /// The latest time that the record mentions.
    pub fn last_activity(&self) -> Option<Timestamp> {
        let attempts = self.attempts.iter().map(|attempt| attempt.at);
        let notes = self.notes.iter().map(|note| note.at);
        let reopened = self.status_change.iter().map(|change| change.at);
        attempts.chain(notes).chain(reopened).chain([self.started_at]).max().flatten()
    }

    /// It is open, and nothing happened in it within a day of `at`.
    pub fn is_stale(&self, at: Timestamp) -> bool {
        let is_near =
            |last: Timestamp| last.as_second().abs_diff(at.as_second()) <= STALE_AFTER.as_secs();
        self.status == Status::Open && !self.last_activity().is_some_and(is_near)
    }

    /// Some attempt is more than a field of an imported record.
    pub fn was_live(&self) -> bool {
        self.attempts.iter().any(|attempt| attempt.basis != Basis::Record)
    }

    /// Its last confirmed success.
    pub fn fix(&self) -> Option<&Attempt> {
        self.active_attempts().filter(|one| one.outcome == Outcome::Success && one.confirmed).last()
    }

    /// From its start to its end, or else to its fix.
    pub fn duration(&self) -> Option<Duration> {
        let ended_at = self.records().find_map(|record| record.ended_at);
        let end = ended_at.or_else(|| self.fix()?.finished_at());
        let (start, end) = self.started_at.zip(end).filter(|_| self.status == Status::Closed)?;
        (start < end).then(|| super::time::since(start, end))
    }

    /// The attempts that count as evidence.
    pub fn active_attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| attempt.retracted.is_none())
    }

    /// Its title, or for want of one the start of its symptoms.
    pub fn title_or_headline(&self) -> String {
        match self.first_known(|record| &record.title) {
            "" => super::words::excerpt(self.headline(), 120),
            title => title.to_owned(),
        }
    }

    /// One line that names the incident.
    pub fn headline(&self) -> &str {
        let text = if self.title.is_empty() { &self.symptoms } else { &self.title };
        text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or(&self.alert)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CauseBy {
    /// One more than the last statement that its author knew of.
    pub number: u32,
    pub author: String,
    pub at: Option<Timestamp>,
    /// The cause that the record itself gave.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub replaces: String,
}

/// The words by which an incident is recognised.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Description<'a> {
    pub alert: &'a str,
    pub title: &'a str,
    pub symptoms: &'a str,
    pub cause: &'a str,
    pub details: &'a str,
    pub extras: &'a str,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    #[default]
    Closed,
}

/// A close does not say which opening it ends, so after a reopening each change is numbered.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct StatusChange {
    /// One more than the last that its author knew of.
    pub number: u32,
    pub status: Status,
    pub at: Option<Timestamp>,
    pub author: String,
}

/// Something that a person wants the next one to know. It is no evidence.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// One more than the last that its author knew of.
    pub number: u32,
    pub at: Option<Timestamp>,
    pub author: String,
    pub text: String,
}

/// How a later import recognises what an incident was read from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// Digest of the content: equal for a copy, wherever it lies.
    pub content: String,
    /// Digest of the file's name and the part of it: equal after an edit.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub place: String,
    pub reader: Reader,
}

/// What found the attempts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reader {
    /// They were fields of a record.
    #[default]
    Fields,
    Rules,
    Model,
}

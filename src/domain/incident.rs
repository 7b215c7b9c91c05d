//! Incidents and attempts. Serialised, they are the native JSON Lines format and the
//! body of log entries, so a field is never renamed or removed. Empty text means absent.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Key, Kind, Outcome, Reading, SignNote, Signs};

/// In one imported incident.
pub const MOST_ATTEMPTS: usize = 1_000;

/// How long harm on a similar incident keeps an action from `use`.
pub const HARM_COUNTS_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
/// Starts the note on a run that broke off. Every release writes it, so it is part of the format.
pub const UNFINISHED: &str = "the command ";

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
    pub service: String,
    /// The file or URL that it came from.
    pub source: String,
    pub started_at: Option<Timestamp>,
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
    pub status: Status,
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
    /// The rest of the story, such as a timeline: searched, but not the symptoms proper.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub details: String,
    #[serde(skip_serializing_if = "Key::is_empty")]
    pub key: Key,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Past incidents of which a person said "not this one".
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub not_same: BTreeSet<Key>,
    /// Other records of this incident, without their attempts, which are above.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub merged: Vec<Incident>,
    /// It is the wording or service that an edit replaced, kept so that the failures still bind.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub superseded: bool,
}

impl Incident {
    pub fn description(&self) -> Description<'_> {
        Description {
            alert: &self.alert,
            title: &self.title,
            symptoms: &self.symptoms,
            // Stating a cause must not change what the incident matches.
            cause: self.cause_by.as_ref().map_or(&self.cause, |by| &by.replaces),
            details: &self.details,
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

    /// The signs before one of its attempts.
    pub fn signs_of<'a>(&'a self, attempt: &'a Attempt) -> &'a Signs {
        attempt.signs.as_ref().unwrap_or(&self.signs)
    }

    pub fn latest_signs(&self) -> &Signs {
        self.last_reading.as_ref().map_or(&self.signs, |reading| &reading.signs)
    }

    /// Whether `later` is known to have come after `earlier`. Clocks play no part.
    pub fn in_order(&self, earlier: &Attempt, later: &Attempt) -> bool {
        let position = |wanted: &Attempt| self.attempts.iter().position(|a| a.id == wanted.id);
        earlier.before.contains(&later.id)
            || match &later.after {
                Some(after) => after.contains(&earlier.id),
                None => earlier.after.is_none() && position(earlier) < position(later),
            }
    }

    /// The latest time that the record mentions.
    pub fn last_activity(&self) -> Option<Timestamp> {
        self.attempts.iter().map(|attempt| attempt.at).chain([self.started_at]).max().flatten()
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
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    #[default]
    Closed,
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    pub id: String,
    /// A catalogue name, or free text.
    pub action: String,
    pub kind: Kind,
    pub outcome: Outcome,
    pub confirmed: bool,
    pub basis: Basis,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub author: String,
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub params: Params,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// Set where a merge has put it into another service's incident.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// `None` takes the incident's; an empty one is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
    /// Just before it. `None` takes the incident's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signs: Option<Signs>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sign_notes: Vec<SignNote>,
    /// The words that it was read from.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub quote: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// faildna itself started the command.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ran: bool,
    /// Why a person ran it against an avoid.
    #[serde(rename = "override", skip_serializing_if = "String::is_empty")]
    pub override_reason: String,
    /// The attempts known to have come before. `None` means all that are listed before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<BTreeSet<String>>,
    /// Attempts known to have come later, though recorded earlier.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub before: BTreeSet<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<Correction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retracted: Option<Retraction>,
    /// This failure again, as a merged document puts it. They are not counted twice.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub retellings: Vec<Attempt>,
}

impl Attempt {
    pub fn with_retellings(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.retellings)
    }

    pub(super) fn has_signs(&self) -> bool {
        self.signs.as_ref().is_some_and(|signs| !signs.is_empty())
    }

    /// A failure that only a retraction can lift.
    pub fn is_confirmed_failure(&self) -> bool {
        self.outcome.is_failure() && self.confirmed && self.retracted.is_none()
    }

    /// faildna started the command, and it failed, timed out or was cut off.
    pub fn could_not_finish(&self) -> bool {
        self.ran
            && self.is_unsettled()
            && self.corrections.last().is_none_or(|last| last.note.starts_with(UNFINISHED))
    }

    /// The start of a correction that supersedes all known ones and changes nothing yet.
    pub fn restated(&self) -> Correction {
        Correction {
            supersedes: self.corrections.iter().map(|earlier| earlier.id.clone()).collect(),
            action: self.action.clone(),
            kind: self.kind,
            outcome: self.outcome,
            basis: self.basis,
            ..Correction::default()
        }
    }

    pub fn apply(&mut self, correction: &Correction) {
        self.action.clone_from(&correction.action);
        self.kind = correction.kind;
        self.outcome = correction.outcome;
        self.basis = correction.basis;
        self.confirmed = correction.basis.confirms();
    }

    /// faildna started or proposed it, and nobody has said how it went.
    pub fn is_unsettled(&self) -> bool {
        self.outcome == Outcome::Unknown && self.basis == Basis::Runner && self.retracted.is_none()
    }
}

/// How an outcome is known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// A field of a structured record.
    #[default]
    Record,
    Person,
    /// A verify check.
    Verify,
    /// The runner, which saw no result.
    Runner,
    /// Read from a document's sentences, by rules or by a model.
    Prose,
    /// Reported over HTTP or MCP.
    Remote,
}

impl Basis {
    pub fn confirms(self) -> bool {
        matches!(self, Self::Record | Self::Person | Self::Verify)
    }
}

/// A later statement about an attempt. It restates all that it can change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Correction {
    pub id: String,
    /// The corrections that its author had seen.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub supersedes: BTreeSet<String>,
    pub action: String,
    pub kind: Kind,
    pub outcome: Outcome,
    pub basis: Basis,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
    pub author: String,
    pub at: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Retraction {
    pub reason: String,
    pub author: String,
    pub at: Option<Timestamp>,
}

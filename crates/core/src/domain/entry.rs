//! Log entries: the stored format. What is written here must open in every later version.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Attempt, Correction, Incident, Key, Note, Reading, Retraction, SameAs, SignNote, Status,
    StatusChange, Step, digest, scrub,
};
use crate::error::{Error, Result};

/// The highest version of entry that this build understands. Each is written in the lowest that
/// has its kind, so that an older client goes on seeing every failure.
pub const FORMAT: i32 = 2;

/// One immutable fact about one incident.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// Digest of the four fields below.
    pub id: String,
    pub incident: Key,
    pub kind: String,
    pub version: i32,
    /// JSON, kept byte for byte even when this version cannot read it.
    pub body: String,
    /// The file that an import was read from. It is outside the id, so that two people who
    /// import one document from different folders write one entry.
    pub source: String,
}

/// Who did something by hand, and when.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    pub author: String,
    pub at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// An incident as opened or imported, in place of the entries that it supersedes.
    Incident {
        record: Box<Incident>,
        supersedes: BTreeSet<String>,
    },
    Attempt(Box<Attempt>),
    /// The outcome of an attempt, or a correction of it.
    Correction {
        attempt: String,
        correction: Correction,
    },
    Retraction {
        attempt: String,
        retraction: Retraction,
    },
    Close(Stamp),
    /// A person said that `other` is not this problem.
    NotSame {
        other: Key,
        stamp: Stamp,
    },
    /// Written to both incidents, so that either leads to the other.
    Merge {
        from: Key,
        into: Key,
    },
    /// Under the key of one firing of an alert: the incident that it opened or joined, and whether
    /// the verdicts were posted. A repeated delivery finds it, on any host.
    Alerted {
        incident: Key,
        posted: bool,
    },
    /// Erases the incident. `contents` are the digests by which a repeated import is refused.
    Forget {
        contents: BTreeSet<String>,
    },
    Reading(Reading),
    SignNote {
        attempt: String,
        note: SignNote,
    },
    Cause {
        cause: String,
        number: u32,
        stamp: Stamp,
    },
    /// An attempt that is stored already was the last of these steps.
    Steps {
        attempt: String,
        steps: Vec<Step>,
        stamp: Stamp,
    },
    Note(Note),
    Status(StatusChange),
    /// Written to both incidents, so that either leads to the other.
    SameAs(SameAs),
    /// Goes before an entry that has signs, steps or `same_as`. A format-1 client reads that entry
    /// without them, but cannot read this one, and so grants no `use` and asks to be upgraded.
    HasSigns {},
    /// Deletes these entries of its incident, which held secrets. Scrubbed copies go before it.
    Redaction {
        entries: BTreeSet<String>,
    },
}

impl Event {
    pub const INCIDENT: &str = "incident";
    pub const FORGET: &str = "forget";
    pub const REDACTION: &str = "redaction";
    pub const KINDS: [&str; 18] = [
        Self::INCIDENT,
        "attempt",
        "correction",
        "retraction",
        "close",
        "not_same",
        "merge",
        "alerted",
        Self::FORGET,
        "reading",
        "sign_note",
        "cause",
        "steps",
        "note",
        "status",
        "same_as",
        "has_signs",
        Self::REDACTION,
    ];

    fn version(&self) -> i32 {
        match self {
            Self::Reading(_)
            | Self::SignNote { .. }
            | Self::Cause { .. }
            | Self::Steps { .. }
            | Self::Note(_)
            | Self::Status(_)
            | Self::SameAs(_)
            | Self::HasSigns {}
            | Self::Redaction { .. } => 2,
            _ => 1,
        }
    }

    /// What has to be stored before it.
    pub fn herald(&self) -> Option<Self> {
        let has_signs = match self {
            Self::Incident { record, .. } => {
                !record.signs.is_empty()
                    || !record.same_as.is_empty()
                    || record.attempts.iter().any(Attempt::needs_format_2)
            }
            Self::Attempt(attempt) => attempt.needs_format_2(),
            _ => false,
        };
        has_signs.then_some(Self::HasSigns {})
    }

    /// Whether this can bear on a verdict, beyond the words that describe the incident.
    pub fn is_evidence(&self) -> bool {
        match self {
            Self::Incident { record, .. } => {
                !record.attempts.is_empty()
                    || !record.same_as.is_empty()
                    || record.status == Status::Open
            }
            Self::Alerted { .. }
            | Self::Cause { .. }
            | Self::Note(_)
            | Self::HasSigns {}
            | Self::Redaction { .. } => false,
            _ => true,
        }
    }
}

impl Entry {
    /// Makes an entry: scrub, then hash.
    pub fn seal(incident: &Key, event: &Event, source: &str) -> Result<Self> {
        Self::encode(incident, event, source, scrub::json)
    }

    /// For an import, which has scrubbed the record in order to compare it with the stored one.
    pub(crate) fn seal_scrubbed(incident: &Key, event: &Event, source: &str) -> Result<Self> {
        Self::encode(incident, event, source, |_| {})
    }

    fn encode(
        incident: &Key,
        event: &Event,
        source: &str,
        clean: impl FnOnce(&mut serde_json::Value),
    ) -> Result<Self> {
        let unwritable = || Error::new("cannot encode a log entry").hint("please report this bug");
        let tagged = serde_json::to_value(event).map_err(|_| unwritable())?;
        let serde_json::Value::Object(tagged) = tagged else { return Err(unwritable()) };
        let (kind, mut body) = tagged.into_iter().next().ok_or_else(unwritable)?;
        clean(&mut body);
        let mut entry = Self {
            id: String::new(),
            incident: incident.clone(),
            kind,
            version: event.version(),
            body: body.to_string(),
            source: scrub::text(source),
        };
        entry.id = entry.content_digest();
        Ok(entry)
    }

    pub fn content_digest(&self) -> String {
        digest(&[self.incident.as_str(), &self.kind, &self.version.to_string(), &self.body])
    }

    /// `None` for an entry from a newer version.
    pub fn event(&self) -> Option<Event> {
        if self.version > FORMAT || !Event::KINDS.contains(&self.kind.as_str()) {
            return None;
        }
        let event = serde_json::from_str(&format!("{{\"{}\":{}}}", self.kind, self.body));
        Some(self.complete(event.ok()?))
    }

    /// The ids of the entries that it deletes, if it is a redaction.
    pub fn redacted_ids(&self) -> BTreeSet<String> {
        match self.event() {
            Some(Event::Redaction { entries }) => entries,
            _ => BTreeSet::new(),
        }
    }

    /// Its event, with the fields that are kept beside the body.
    pub fn complete(&self, mut event: Event) -> Event {
        if let Event::Incident { record, .. } = &mut event {
            record.key = self.incident.clone();
            if record.source.is_empty() {
                record.source.clone_from(&self.source);
            }
        }
        event
    }
}

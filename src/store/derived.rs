//! What both stores derive from an entry in order to find it again.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::{
    domain::{
        Description, Entry, Event, Incident, Key, Outcome, Reader, Status, digest, time, words,
    },
    matching::{Keywords, literal, passages},
};

/// Something that an incident can be looked up by.
#[derive(Debug, Clone, Copy)]
pub enum Mark<'a> {
    /// Its id, in any letter case.
    Name(&'a str),
    Content(&'a str),
    Place(&'a str),
    /// An undated row that release 0.1 knew by what its rules had read, by [`row_opening`].
    Row(&'a str),
    /// It was opened live on this UTC date.
    Night(&'a str),
    /// An attempt in it did harm on this UTC date.
    Harm(&'a str),
    /// It was stored as open. The file drops this mark when it is closed.
    Open,
    /// It was stored as open on this service.
    OpenedOn(&'a str),
    Reopened,
    /// It holds an entry that this version cannot read.
    Unreadable,
}

impl Mark<'_> {
    pub fn hash(self) -> i64 {
        let text = match self {
            Self::Name(id) => format!("name {}", words::fold(id.trim())),
            Self::Content(digest) => format!("content {digest}"),
            Self::Place(digest) => format!("place {digest}"),
            Self::Row(opening) => format!("row {opening}"),
            Self::Night(date) => format!("night {date}"),
            Self::Harm(date) => format!("harm {date}"),
            Self::Open => "open".to_owned(),
            Self::OpenedOn(service) => format!("opened on {}", words::fold(service.trim())),
            Self::Reopened => "reopened".to_owned(),
            Self::Unreadable => "unreadable".to_owned(),
        };
        hash(&text)
    }
}

/// The first words of a row that has neither id nor date.
pub fn row_opening(record: &Incident) -> Option<String> {
    const WORDS: usize = 5;
    record.origin.as_ref().filter(|one| one.reader == Reader::Fields && one.place.is_empty())?;
    let opening = [&record.title, &record.symptoms].into_iter().flat_map(|text| words::split(text));
    Some(opening.take(WORDS).collect::<Vec<_>>().join(" "))
}

fn hash(text: &str) -> i64 {
    Sha256::digest(text).iter().take(8).fold(0, |hash, byte| (hash << 8) | i64::from(*byte))
}

/// What is embedded for one description.
#[derive(Debug, Clone)]
pub struct Text {
    /// Equal texts share their vectors.
    pub id: String,
    pub passages: Vec<String>,
}

impl Text {
    pub fn of(description: &Description) -> Self {
        let passages = passages(description);
        Self { id: digest(&passages.iter().map(String::as_str).collect::<Vec<_>>()), passages }
    }
}

#[derive(Default)]
pub(super) struct Derived {
    pub evidence: bool,
    /// Its incident may now have both an opening and a close.
    pub may_be_closed: bool,
    pub marks: Vec<i64>,
    pub indexed: Option<Indexed>,
    /// A hash of its incident's key.
    pub incident: i64,
    /// What the literal search reads.
    pub words: String,
}

pub(super) struct Indexed {
    pub keywords: Keywords,
    pub name: i64,
    pub text: String,
    pub urgent: bool,
    /// The entries whose index rows this one replaces.
    pub supersedes: Vec<String>,
}

impl Derived {
    pub fn of(entry: &Entry) -> Self {
        let unreadable =
            || Self { evidence: true, marks: vec![Mark::Unreadable.hash()], ..Self::default() };
        entry.event().map_or_else(unreadable, |event| Self::of_event(&entry.incident, event))
    }

    pub fn of_event(key: &Key, mut event: Event) -> Self {
        let words = match &mut event {
            Event::Incident { record, .. } => {
                record.key = key.clone();
                literal::searchable(literal::texts_of(record))
            }
            Event::Attempt(attempt) => literal::searchable(literal::texts_of_attempt(attempt)),
            Event::Note(note) => literal::searchable([note.text.as_str()]),
            Event::Cause { cause, .. } => literal::searchable([cause.as_str()]),
            _ => String::new(),
        };
        let mut derived = Self {
            evidence: event.is_evidence(),
            incident: hash(key.as_str()),
            words,
            ..Self::default()
        };
        let harm = |outcome, at: Option<_>| {
            at.filter(|_| outcome == Outcome::Harmful).map(|at| Mark::Harm(&time::date(at)).hash())
        };
        match event {
            Event::Attempt(attempt) => derived.marks.extend(harm(attempt.outcome, attempt.at)),
            Event::Correction { correction, .. } => {
                derived.marks.extend(harm(correction.outcome, correction.at))
            }
            Event::Incident { record, supersedes } => {
                let harmed: BTreeSet<_> = record
                    .attempts
                    .iter()
                    .filter_map(|one| harm(one.outcome, one.at.or(record.started_at)))
                    .collect();
                derived.marks.extend(harmed);
                let name = Mark::Name(&record.id).hash();
                derived.marks.push(name);
                if record.status == Status::Open {
                    derived
                        .marks
                        .extend([Mark::Open, Mark::OpenedOn(&record.service)].map(Mark::hash));
                    derived.may_be_closed = true;
                }
                derived.marks.extend(record.status_change.as_ref().map(|_| Mark::Reopened.hash()));
                let opened = record.started_at.filter(|_| record.status == Status::Open);
                derived.marks.extend(opened.map(|at| Mark::Night(&time::date(at)).hash()));
                if let Some(origin) = &record.origin {
                    derived.marks.push(Mark::Content(&origin.content).hash());
                    derived.marks.extend(
                        (!origin.place.is_empty()).then(|| Mark::Place(&origin.place).hash()),
                    );
                }
                let opening = row_opening(&record).filter(|_| record.extraction.is_none());
                derived.marks.extend(opening.map(|opening| Mark::Row(&opening).hash()));
                derived.indexed = Some(Indexed {
                    keywords: Keywords::of(&record.description()),
                    name,
                    text: Text::of(&record.description()).id,
                    urgent: record.attempts.iter().any(|attempt| attempt.outcome.is_failure()),
                    supersedes: supersedes.into_iter().collect(),
                });
            }
            Event::Close(_) => derived.may_be_closed = true,
            Event::Status(_) => derived.marks.push(Mark::Reopened.hash()),
            Event::Forget { contents } => {
                derived.marks.extend(contents.iter().map(|content| Mark::Content(content).hash()));
            }
            _ => {}
        }
        derived
    }
}

/// The vectors of one text in one space: a signed byte a dimension, passage after passage.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Embedded {
    pub text: String,
    pub space: String,
    /// Empty if the provider refused the text.
    pub data: Vec<u8>,
}

//! What is derived from a single entry, in order to find it again.

use sha2::{Digest, Sha256};

use crate::{
    domain::{Description, Entry, Event, Incident, Key, Reader, Status, digest, time, words},
    matching::{literal, passages},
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
    /// An attempt with this id was recorded in it live.
    Attempt(&'a str),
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
            Self::Attempt(id) => format!("attempt {id}"),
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

pub(super) fn service_hash(service: &str) -> i64 {
    hash(&words::fold(service.trim()))
}

pub(super) fn hash(text: &str) -> i64 {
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
        Self::with(passages(description))
    }

    pub(super) fn with(passages: Vec<String>) -> Self {
        Self { id: digest(&passages.iter().map(String::as_str).collect::<Vec<_>>()), passages }
    }
}

#[derive(Default)]
pub(super) struct Derived {
    pub evidence: bool,
    pub marks: Vec<i64>,
    /// A hash of its incident's key.
    pub incident: i64,
    /// What the literal search reads.
    pub words: String,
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
        match event {
            Event::Attempt(attempt) => derived.marks.push(Mark::Attempt(&attempt.id).hash()),
            Event::Incident { record, .. } => {
                derived.marks.push(Mark::Name(&record.id).hash());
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
            }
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

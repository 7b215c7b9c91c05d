//! A parsed incident, scrubbed and labelled, with the digests that identify it.

use std::borrow::Cow;

use super::ImportRequest;
use crate::{
    domain::{Incident, Key, Origin, Reader, digest, scrub, words},
    error::{Error, Result},
    ingest::{Found, Identity, Input},
};

pub(super) struct Prepared {
    /// Without `source`, if that is only the file that it lies in.
    pub record: Incident,
    pub known_by: KnownBy,
    /// The digests under which an earlier release may have stored it.
    pub former_contents: Vec<String>,
    pub retells: Option<String>,
    pub source: String,
    pub file: String,
    pub line: usize,
    /// The record as release 0.1 read it, if that gave it another id or other fields.
    pub formerly: Option<Box<Prepared>>,
}

pub(super) enum KnownBy {
    /// An export names it outright.
    Key(Key),
    /// The key that its id gives. Foreign ids are not faildna's own, but a tracker's or one file's.
    /// `alias` finds it again if it has to be stored under another key.
    Id { key: Key, is_foreign: bool, is_of_tracker: bool, alias: Origin },
    /// The digest of its content.
    Content,
    /// It is being read again.
    Stored(Key),
}

impl Prepared {
    pub fn of(found: Found, input: &Input, line: usize, request: &ImportRequest) -> Result<Self> {
        let Found { incident: mut record, identity, retells, secrets } = found;
        let source = input.source().to_owned();
        if record.source == source {
            record.source.clear();
        }
        let place = |parts: &[&str]| {
            input
                .file_name()
                .map(|name| digest(&[&[name.as_str()], parts].concat()))
                .unwrap_or_default()
        };
        let mut former_contents = Vec::new();
        let known_by = match identity {
            _ if !record.key.is_empty() => KnownBy::Key(checked_key(&record)?),
            Identity::Changed { now, former } => {
                let found = Found { incident: record, identity: *now, retells, secrets };
                let formerly = Self::of(*former, input, line, request).ok().map(Box::new);
                return Ok(Self { formerly, ..Self::of(found, input, line, request)? });
            }
            Identity::Id { scope } => known_by_id(&record, &scope, input),
            Identity::Document { text, part, former_starts } => {
                // Letters alone, so that saving it with other line ends or in another encoding is no edit.
                let letters: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
                let with = |start: Option<jiff::Timestamp>| {
                    digest(&[&letters, &start.map(|at| at.to_string()).unwrap_or_default()])
                };
                let content = with(record.started_at);
                let others = former_starts.into_iter().filter(|start| *start != record.started_at);
                former_contents.extend(others.map(with));
                record.origin = Some(Origin {
                    content,
                    place: place(&[if part.is_empty() { "" } else { "part" }]),
                    reader: Reader::Rules,
                });
                KnownBy::Content
            }
            Identity::Fields => {
                let content =
                    digest(&[&serde_json::to_string(&unread(&record)).unwrap_or_default()]);
                let place = record
                    .started_at
                    .map(|at| place(&[&at.to_string(), &record.service]))
                    .unwrap_or_default();
                record.origin = Some(Origin { content, place, reader: Reader::Fields });
                KnownBy::Content
            }
        };
        // After the digests, by which a row that release 0.1 stored or forgot is known again.
        if record.key.is_empty() {
            crate::ingest::tie_to_its_alert(&mut record);
        }
        if record.service.is_empty() {
            record.service.clone_from(&request.service);
        }
        record.environment =
            request.environment.clone().into_iter().chain(record.environment).collect();
        // After the digests, which must not change when more secrets are recognised.
        let record = scrub::record(&secrets.hide_in(record))
            .map_err(|error| Error::new(format!("cannot store this record: {error}")))?;
        // An export's source is the original's; the export file itself is none.
        let source = if matches!(known_by, KnownBy::Key(_)) { String::new() } else { source };
        Ok(Self {
            record,
            known_by,
            former_contents,
            retells,
            source,
            file: input.to_string(),
            line,
            formerly: None,
        })
    }

    pub fn link_or_file(&self) -> &str {
        if self.record.source.is_empty() { &self.source } else { &self.record.source }
    }

    pub fn size(&self) -> usize {
        self.record.symptoms.len()
            + self.record.details.len()
            + self.record.extras.len()
            + self.record.attempts.len() * 300
    }
}

fn known_by_id(record: &Incident, scope: &str, input: &Input) -> KnownBy {
    let key = Key::of(&["id", scope, &words::fold(record.id.trim())]);
    let start = record.started_at.map(|at| at.to_string()).unwrap_or_default();
    let alias = Origin {
        content: digest(&[key.as_str(), &record.title, &record.symptoms, &record.service, &start]),
        place: digest(&["id", key.as_str()]),
        reader: Reader::Fields,
    };
    let is_foreign = !scope.is_empty();
    let is_of_tracker = is_foreign && input.file_name().is_none_or(|name| name != scope);
    KnownBy::Id { key, is_foreign, is_of_tracker, alias }
}

/// Without what was guessed from its prose, so that another reader finds the same row.
fn unread(record: &Incident) -> Cow<'_, Incident> {
    match record.extraction {
        Some(_) => {
            Cow::Owned(Incident { attempts: Vec::new(), extraction: None, ..record.clone() })
        }
        None => Cow::Borrowed(record),
    }
}

fn checked_key(record: &Incident) -> Result<Key> {
    let malformed =
        || Error::new("its key is not one that faildna made").hint("remove the key field");
    let keys = record.records().map(|record| Key::parse(record.key.as_str()).ok_or_else(malformed));
    keys.collect::<Result<Vec<_>>>()?.into_iter().next().ok_or_else(malformed)
}

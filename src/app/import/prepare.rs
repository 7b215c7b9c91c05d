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
    pub retells: Option<String>,
    pub source: String,
    pub file: String,
    pub line: usize,
}

pub(super) enum KnownBy {
    /// An export names it outright.
    Key(Key),
    /// The key that its id gives. Foreign ids are not faildna's own.
    Id { key: Key, is_foreign: bool },
    /// The digest of its content.
    Content,
    /// It is being read again.
    Stored(Key),
}

impl Prepared {
    pub fn of(found: Found, input: &Input, line: usize, request: &ImportRequest) -> Result<Self> {
        let Found { incident: mut record, identity, retells, secrets } = found;
        let source = match input {
            Input::File { source, .. } => source.clone(),
            Input::Stdin => String::new(),
        };
        if record.source == source {
            record.source.clear();
        }
        let place = |parts: &[&str]| {
            input
                .file_name()
                .map(|name| digest(&[&[name.as_str()], parts].concat()))
                .unwrap_or_default()
        };
        let known_by = match identity {
            _ if !record.key.is_empty() => KnownBy::Key(checked_key(&record)?),
            Identity::Id { scope } => KnownBy::Id {
                key: Key::of(&["id", &scope, &words::fold(record.id.trim())]),
                is_foreign: !scope.is_empty(),
            },
            Identity::Document { text, part } => {
                // Letters alone, so that saving it with other line ends or in another encoding is no edit.
                let letters: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
                let content = digest(&[
                    &letters,
                    &record.started_at.map(|at| at.to_string()).unwrap_or_default(),
                ]);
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
        Ok(Self { record, known_by, retells, source, file: input.to_string(), line })
    }

    pub fn size(&self) -> usize {
        self.record.symptoms.len()
            + self.record.details.len()
            + self.record.extras.len()
            + self.record.attempts.len() * 300
    }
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

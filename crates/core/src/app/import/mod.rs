//! Importing files: read on one thread, compare and commit in batches, embed at the end.

mod batch;
mod extract;
mod identify;
mod prepare;
mod reread;
mod reuse;

use std::{ops::ControlFlow, path::PathBuf, sync::Arc};

pub use extract::read_with_model;
use futures_util::future::LocalBoxFuture;
use prepare::Prepared;
use serde::Serialize;
use tokio::sync::mpsc;

use super::{App, Backlog, SCHEMA};
use crate::{
    domain::{Environment, Incident, Key, scrub},
    embed::reader::LearnedReader,
    error::{Error, Result},
    ingest::{self, Input, Item, Omission},
    progress::{Progress, Task},
    store::Depth,
};

/// What one commit holds at most.
const BATCH_INCIDENTS: usize = 1000;
const BATCH_BYTES: usize = 8 << 20;
/// Beyond this, remarks are only counted.
const MOST_REMARKS: usize = 1000;
/// Beyond this, reused ids are only listed.
const MOST_REUSES_WORDED: usize = 10;

/// What reads the prose.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Extract {
    Rules,
    #[default]
    Learned,
    /// The chat model, for documents.
    Model,
}

#[derive(Debug, Clone, Default)]
pub struct ImportRequest {
    pub paths: Vec<PathBuf>,
    /// Read what is stored again, and no files.
    pub reread: bool,
    pub options: ingest::Options,
    /// Labels for the incidents that do not give their own.
    pub service: String,
    pub environment: Environment,
    /// The incident that the one document is a record of, or the only one to read again.
    pub incident: Option<String>,
    pub extract: Extract,
    pub dry_run: bool,
    /// Leave the vectors to a later `reindex`.
    pub no_embed: bool,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Imported {
    pub schema: u32,
    pub dry_run: bool,
    pub new: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub skipped: usize,
    pub failed: usize,
    /// In the new and updated incidents.
    pub attempts: usize,
    pub unconfirmed: usize,
    /// Records whose prose the learned reader left alone.
    pub not_english: usize,
    /// Documents that a chat model could have read better.
    #[serde(skip)]
    pub without_model: usize,
    #[serde(flatten)]
    pub backlog: Backlog,
    pub remarks: Vec<Remark>,
    /// The columns and keys that held something and were not read.
    pub ignored: Vec<Ignored>,
    /// The files that are one page of a longer export.
    pub more_pages: Vec<String>,
    /// The new incidents whose id an unrelated one has too.
    pub reused_ids: Vec<ReusedId>,
    /// Only in a dry run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub incidents: Vec<Preview>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Ignored {
    pub file: String,
    /// The wordiest first.
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ReusedId {
    pub file: String,
    pub line: usize,
    pub id: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Preview {
    pub change: Change,
    #[serde(flatten)]
    pub incident: Incident,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    New,
    Updated,
    Unchanged,
}

#[derive(Debug, Clone, Serialize)]
pub struct Remark {
    pub kind: RemarkKind,
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RemarkKind {
    Skipped,
    Failed,
    Warning,
}

impl Imported {
    fn remark(&mut self, kind: RemarkKind, file: &str, line: Option<usize>, message: &str) {
        self.skipped += usize::from(kind == RemarkKind::Skipped);
        self.failed += usize::from(kind == RemarkKind::Failed);
        // Failures get room of their own, so that a thousand skipped images cannot crowd them out.
        if self.remarks.len() < MOST_REMARKS
            || (kind == RemarkKind::Failed && self.failed <= MOST_REMARKS)
        {
            self.remarks.push(Remark {
                kind,
                file: scrub::text(file),
                line,
                message: scrub::text(message),
            });
        }
    }

    fn omitted(&mut self, file: &str, omission: Omission) {
        match omission {
            Omission::Names(names) if self.ignored.len() < MOST_REMARKS => {
                let names = names.iter().map(|name| scrub::text(name)).collect();
                self.ignored.push(Ignored { file: scrub::text(file), names });
            }
            Omission::Names(_) => {}
            Omission::Pages(sign) => {
                self.more_pages.push(scrub::text(file));
                let why =
                    format!("more pages may follow this one ({sign}); export and import them too");
                self.remark(RemarkKind::Warning, file, None, &why);
            }
        }
    }

    /// `other` is the headline of the incident that had the id first.
    fn reused_id(&mut self, Prepared { record, file, line, .. }: &Prepared, other: &str) {
        self.reused_ids.push(ReusedId {
            file: scrub::text(file),
            line: *line,
            id: record.id.clone(),
        });
        if self.reused_ids.len() <= MOST_REUSES_WORDED {
            let why = format!(
                "the id {} is reused: {other:?} has it too, so both are kept; `faildna merge` joins them if they are one",
                record.id
            );
            self.remark(RemarkKind::Warning, file, Some(*line), &why);
        }
    }

    /// How many of `reused_ids` have no remark.
    pub fn unworded_reuses(&self) -> usize {
        self.reused_ids.len().saturating_sub(MOST_REUSES_WORDED)
    }
}

enum Read {
    Incident(Box<Prepared>),
    Remark(Remark),
    Omitted { file: String, omission: Omission },
}

/// One import under way.
struct Run<'a> {
    app: &'a App,
    request: &'a ImportRequest,
    progress: &'a dyn Progress,
    into: Option<Key>,
    reader: Option<Result<Arc<LearnedReader>>>,
    seen: identify::Seen,
    summary: Imported,
}

impl App {
    pub fn import<'a>(
        &'a self,
        request: &'a ImportRequest,
        progress: &'a dyn Progress,
    ) -> LocalBoxFuture<'a, Result<Imported>> {
        Box::pin(async move {
            request.options.validate()?;
            if request.extract == Extract::Model && self.model.is_none() {
                return Err(Error::usage("--extract model needs a chat model")
                    .hint("set one under [model] in the config"));
            }
            self.learn_secrets(&request.environment, &request.service);
            // To know an edit from a new document takes all that the team has imported.
            self.store.catch_up(progress).await?;
            let into = match &request.incident {
                Some(id) => Some(self.incident(id).await?.key),
                None => None,
            };
            let summary =
                Imported { schema: SCHEMA, dry_run: request.dry_run, ..Imported::default() };
            let seen = identify::Seen::default();
            let mut run = Run { app: self, request, progress, into, reader: None, seen, summary };
            progress.start(Task::Read, None);
            let read = if request.reread { run.reread().await } else { run.read().await };
            progress.finish();
            read?;
            let mut summary = run.summary;
            // A download that has just failed is not waited for twice.
            let no_model =
                run.reader.and_then(Result::err).filter(|_| self.embedder.files().is_some());
            if !request.dry_run {
                self.store.contact(Depth::Full, progress).await;
                if !request.no_embed && summary.new + summary.updated + summary.unchanged > 0 {
                    summary.backlog = match no_model {
                        Some(error) => Backlog { problem: Some(error), ..Backlog::default() },
                        None => self.embed_backlog(progress).await?,
                    };
                }
            }
            Ok(summary)
        })
    }
}

impl Run<'_> {
    async fn read(&mut self) -> Result<()> {
        let (sender, mut receiver) = mpsc::channel(BATCH_INCIDENTS / 4);
        let request = self.request.clone();
        // Not the runtime's pool, which would wait at exit for a read of standard input.
        let reader = std::thread::Builder::new()
            .stack_size(16 << 20)
            .spawn(move || read_all(&request, &sender));
        let reader =
            reader.map_err(|error| Error::new(format!("cannot start reading: {error}")))?;
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(read) = receiver.recv().await {
            match read {
                Read::Remark(remark) => {
                    self.summary.remark(remark.kind, &remark.file, remark.line, &remark.message)
                }
                Read::Omitted { file, omission } => self.summary.omitted(&file, omission),
                Read::Incident(prepared) => {
                    bytes += prepared.size();
                    batch.push(*prepared);
                }
            }
            if self.into.is_some() && batch.len() > 1 {
                return Err(Error::usage("--incident joins one incident, and this holds several")
                    .hint("import that document alone"));
            }
            let is_full = batch.len() >= BATCH_INCIDENTS || bytes >= BATCH_BYTES;
            if is_full && self.into.is_none() {
                self.commit(std::mem::take(&mut batch)).await?;
                bytes = 0;
            }
        }
        self.commit(batch).await?;
        reader.join().map_err(|_| {
            Error::new("reading stopped on a bug in faildna")
                .hint("please report it, with the file")
        })
    }
}

fn read_all(request: &ImportRequest, sender: &mpsc::Sender<Read>) {
    let send = |read| {
        if sender.blocking_send(read).is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let remark = |kind, file: &str, line, message| {
        send(Read::Remark(Remark { kind, file: file.to_owned(), line, message }))
    };
    for input in ingest::walk(&request.paths).into_iter().take_while(|_| !sender.is_closed()) {
        let input: Input = match input {
            Ok(input) => input,
            Err(error) => {
                let _ = remark(RemarkKind::Failed, "", None, error.to_string());
                continue;
            }
        };
        ingest::read_sourced(&input, &request.options, &mut |input, item| match item {
            Item::Found { line, found } => match Prepared::of(*found, input, line, request) {
                Ok(prepared) => send(Read::Incident(Box::new(prepared))),
                Err(error) => {
                    remark(RemarkKind::Failed, &input.to_string(), Some(line), error.to_string())
                }
            },
            Item::Skipped { line, reason } => {
                remark(RemarkKind::Skipped, &input.to_string(), line, reason)
            }
            Item::Failed { line, error } => {
                remark(RemarkKind::Failed, &input.to_string(), line, error.to_string())
            }
            Item::Warning { line, message } => {
                remark(RemarkKind::Warning, &input.to_string(), line, message)
            }
            Item::Omitted(omission) => send(Read::Omitted { file: input.to_string(), omission }),
        });
    }
}

//! Reading a record's prose with the best reader at hand. The parser has read it with the rules.

use std::sync::Arc;

use super::{
    Extract, RemarkKind, Run,
    identify::is_document,
    prepare::{KnownBy, Prepared},
};
use crate::{
    domain::{Extraction, Incident, Reader},
    embed::reader::{LearnedReader, VERSION},
    error::{Error, Result},
    ingest::story_lines,
    provider::{Cause, Failure, Message, Patience, Provider, json_objects},
    reading::{
        Findings, Line,
        claims::{self, Claims, SMALL_PIECE_BYTES, WHOLE_BYTES},
    },
};

const LEARNED: &str = "learned ";

/// A later reader's work is never replaced by an earlier one's.
fn rank(reader: &str) -> u32 {
    match reader.strip_prefix(LEARNED) {
        Some(version) => version.parse().unwrap_or(u32::MAX - 1),
        None if reader == Extraction::MODEL => u32::MAX,
        None => 0,
    }
}

impl Run<'_> {
    /// Returns whether that took a model's time.
    pub(super) async fn extract(
        &mut self,
        prepared: &mut Prepared,
        previous: Option<&Incident>,
    ) -> bool {
        // An export is taken as it stands.
        if prepared.record.extraction.is_none() || matches!(prepared.known_by, KnownBy::Key(_)) {
            return false;
        }
        let record = &mut prepared.record;
        previous.into_iter().for_each(|previous| keep_reading(record, previous));
        let known = record.extraction.as_ref().map_or(0, |read| rank(&read.by));
        let is_by_model =
            record.origin.as_ref().is_some_and(|origin| origin.reader == Reader::Model);
        let learned = match self.request.extract {
            Extract::Learned | Extract::Model if known < VERSION => self.learned_reader().await,
            _ => None,
        };
        let mut problems = Vec::new();
        if let Some(reader) = &learned {
            match read_locally(Arc::clone(reader), record).await {
                Ok(Some(mut findings)) => {
                    // Release 0.1 had a model read the attempts alone.
                    findings.attempts =
                        if is_by_model { record.attempts.clone() } else { findings.attempts };
                    findings.apply(record, &format!("{LEARNED}{VERSION}"));
                }
                Ok(None) => self.summary.not_english += 1,
                Err(error) => problems.push(format!("only the rules read it: {error}")),
            }
        }
        let wants_model =
            self.request.extract == Extract::Model && !is_by_model && is_document(record);
        let model = self.app.model.as_deref().filter(|_| wants_model);
        if let Some(model) = model {
            match read_with_model(model, &story_lines(&record.details, &record.extras)).await {
                Ok(findings) => {
                    findings.apply(record, Extraction::MODEL);
                    record.origin.iter_mut().for_each(|origin| origin.reader = Reader::Model);
                }
                Err(why) => {
                    let other = if known > 0 || learned.is_some() {
                        "the learned reader"
                    } else {
                        "the rules"
                    };
                    problems.push(format!(
                        "the model could not read it ({}), so {other} did",
                        why.message
                    ));
                }
            }
        }
        for problem in problems {
            self.summary.remark(RemarkKind::Warning, &prepared.file, Some(prepared.line), &problem);
        }
        learned.is_some() || model.is_some()
    }

    /// Loaded when the first record needs it. Its absence is reported once.
    async fn learned_reader(&mut self) -> Option<Arc<LearnedReader>> {
        if self.reader.is_none() {
            let may_download = !self.request.no_embed && !self.request.dry_run;
            let download = may_download.then_some(self.progress);
            let loaded = self.app.embedder.reader(&self.app.config.local_model, download).await;
            if let Err(error) = &loaded {
                let why = format!(
                    "only the rules read the prose, and they miss much ({}); later, run `faildna ingest --reread`",
                    error.message
                );
                self.summary.remark(RemarkKind::Warning, "", None, &why);
            }
            self.reader = Some(loaded.map(Arc::new));
        }
        self.reader.as_ref()?.as_ref().ok().cloned()
    }
}

/// A story that has not changed keeps what a better reader than the rules made of it.
fn keep_reading(record: &mut Incident, previous: &Incident) {
    let by_model = previous.origin.as_ref().filter(|origin| origin.reader == Reader::Model);
    if let Some((own, old)) = record.origin.as_mut().zip(by_model)
        && own.content == old.content
    {
        own.reader = Reader::Model;
        record.attempts.clone_from(&previous.attempts);
    }
    let scope =
        |record: &Incident| record.extraction.as_ref().map(|read| (read.symptoms, read.attempts));
    let is_same_story = story_lines(&record.details, &record.extras)
        == story_lines(&previous.details, &previous.extras);
    if let Some(read) = previous.extraction.as_ref().filter(|read| rank(&read.by) > 0)
        && is_same_story
        && scope(record) == scope(previous)
    {
        let Incident { symptoms, attempts, passages, .. } = previous.clone();
        Findings { symptoms, attempts, passages }.apply(record, &read.by);
    }
}

async fn read_locally(reader: Arc<LearnedReader>, record: &Incident) -> Result<Option<Findings>> {
    let (details, extras) = (record.details.clone(), record.extras.clone());
    let reading = tokio::task::spawn_blocking(move || reader.read(&story_lines(&details, &extras)));
    reading.await.map_err(|_| Error::new("the learned reader crashed"))?
}

/// An outcome is often told pages after its remedy, so a model gets the whole report if it can take it.
pub async fn read_with_model(model: &Provider, lines: &[Line<'_>]) -> Result<Findings, Failure> {
    let in_pieces = async |bytes| {
        let (mut found, schema) = (Claims::about(lines), claims::schema());
        for piece in claims::pieces(lines, bytes) {
            let messages = [
                Message { role: "system", content: claims::instructions() },
                Message { role: "user", content: piece },
            ];
            let most_tokens = if bytes == SMALL_PIECE_BYTES { 1200 } else { 3000 };
            let reply = model.chat(&messages, &schema, most_tokens, Patience::Long).await?;
            found
                .add(&json_objects(&reply))
                .map_err(|why| Failure::new(Cause::Unavailable, &why))?;
        }
        Ok::<_, Failure>(found.findings())
    };
    if !model.cuts_long_prompts() && claims::pieces(lines, SMALL_PIECE_BYTES).len() > 1 {
        match in_pieces(WHOLE_BYTES).await {
            Err(failure) if failure.cause == Cause::Rejected => {}
            whole => return whole,
        }
    }
    in_pieces(SMALL_PIECE_BYTES).await
}

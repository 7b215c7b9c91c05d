//! Reading stored reports again. They go the way of an edited file, which keeps people's work.

use super::{
    BATCH_INCIDENTS, Run,
    identify::is_document,
    prepare::{KnownBy, Prepared},
};
use crate::{
    domain::{Attempt, Basis, Extraction, Incident, Key},
    error::Result,
    lexicon::text,
    progress::Silent,
    store::Order,
};

impl Run<'_> {
    pub(super) async fn reread(&mut self) -> Result<()> {
        let app = self.app;
        if let Some(key) = self.into.take() {
            let incidents = app.store.log_of([key]).await?.into_incidents();
            return self.reread_all(incidents.iter().map(stories).collect()).await;
        }
        let (mut pages, mut batch) = (app.pages(Order::OldestFirst, &Silent).await?, Vec::new());
        while let Some(page) = pages.next_page().await? {
            batch.extend(page.iter().map(stories).filter(|keys| !keys.is_empty()));
            if batch.len() >= BATCH_INCIDENTS {
                self.reread_all(std::mem::take(&mut batch)).await?;
            }
        }
        self.reread_all(batch).await
    }

    /// `incidents` has the keys of each one's records.
    async fn reread_all(&mut self, mut incidents: Vec<Vec<Key>>) -> Result<()> {
        incidents.sort();
        for keys in incidents.concat().chunks(BATCH_INCIDENTS) {
            let log = self.app.store.log_of(keys.to_vec()).await?;
            let records = keys.iter().filter_map(|key| readable(log.record(key)?.0));
            self.commit(records.map(prepared).collect()).await?;
        }
        Ok(())
    }
}

/// The keys of its records that have a story.
fn stories(incident: &Incident) -> Vec<Key> {
    let told = incident.records().filter(|record| !record.superseded && !record.details.is_empty());
    told.map(|record| record.key.clone()).collect()
}

/// `None` if nothing in it came from prose.
fn readable(mut record: Incident) -> Option<Incident> {
    if record.extraction.is_some() {
        return Some(record);
    }
    let is_prose = |attempt: &Attempt| attempt.basis == Basis::Prose;
    if !is_document(&record) && !record.attempts.iter().any(is_prose) {
        return None;
    }
    // Release 0.1 kept neither headings nor order, and took these sentences out of the details.
    let parts = [&record.symptoms, &record.cause, &record.details].map(String::as_str);
    record.details =
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
    let is_listed =
        |one: &Attempt| !is_prose(one) || one.quote.split(" | ").any(|cell| cell == one.action);
    record.extraction = Some(Extraction {
        by: Extraction::RULES.to_owned(),
        symptoms: is_document(&record),
        attempts: !record.attempts.iter().any(is_listed),
    });
    Some(record)
}

fn prepared(mut record: Incident) -> Prepared {
    // A file's name is kept beside the entry, and a link in it.
    let source = match text::is_url(&record.source) {
        true => String::new(),
        false => std::mem::take(&mut record.source),
    };
    let (known_by, file) = (KnownBy::Stored(record.key.clone()), record.id.clone());
    let (former_contents, formerly) = (Vec::new(), None);
    Prepared { record, known_by, former_contents, formerly, retells: None, source, file, line: 1 }
}

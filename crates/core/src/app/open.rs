//! What is open now, and the notes that hand it over.

use std::{cmp::Reverse, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use jiff::Timestamp;

use super::{
    App, Problem, now,
    problem::{LONGEST_CAUSE, bounded},
};
use crate::{
    domain::{Event, Incident, Note, Status, same_service, time},
    error::{Error, Result},
    progress::Silent,
    sorting::Sorting,
    store::{Depth, Mark},
};

/// A team that never closes its alerts must not slow each answer down.
const MOST_OPEN: u32 = 500;
const DAY: Duration = Duration::from_secs(24 * 3600);

impl App {
    /// Like [`Self::open_incidents`], as far as this host's file knows, and of the latest `limit`.
    pub(super) fn open_here<'a>(
        &'a self,
        service: Option<&'a str>,
        active_since: Option<Timestamp>,
        limit: u32,
    ) -> BoxFuture<'a, Result<Vec<Arc<Incident>>>> {
        Box::pin(async move {
            let keys = self.store.open_incidents(service, active_since, limit).await?;
            let mut open: Vec<_> =
                self.folded(keys).await?.iter().map(|one| Arc::clone(&one.incident)).collect();
            open.retain(|incident| {
                incident.status == Status::Open
                    && service.is_none_or(|service| is_on(incident, service))
            });
            open.order_by_key(|incident| Reverse(incident.last_activity()));
            Ok(open)
        })
    }

    /// On `service`, or else on any. The latest activity first.
    pub async fn open_incidents(&self, service: Option<&str>) -> Result<Vec<Incident>> {
        self.store.contact(Depth::Brief, &Silent).await;
        Ok(self
            .open_here(service, None, MOST_OPEN)
            .await?
            .into_iter()
            .map(Arc::unwrap_or_clone)
            .collect())
    }

    /// Those that were fixed in the day before `now`, and so may yet come back. The latest first.
    pub async fn just_fixed(&self, service: Option<&str>, now: Timestamp) -> Result<Vec<Incident>> {
        let days = std::iter::successors(Some(now), |day| day.checked_sub(DAY).ok());
        let dates: Vec<_> = days.take(3).map(time::date).collect();
        let marks: Vec<_> = dates.iter().map(|date| Mark::Night(date)).collect();
        let keys = self.store.marked(&marks).await?.into_iter().rev().take(MOST_OPEN as usize);
        let mut fixed = self.store.log_of(keys.map(|(_, key)| key)).await?.into_incidents();
        let fixed_at = |incident: &Incident| incident.fix()?.finished_at();
        fixed.retain(|incident| {
            incident.status == Status::Closed
                && service.is_none_or(|service| is_on(incident, service))
                && fixed_at(incident).is_some_and(|at| time::since(at, now) < DAY)
        });
        fixed.order_by_key(|incident| Reverse(fixed_at(incident)));
        Ok(fixed.into_iter().map(|incident| self.without_secrets(incident)).collect())
    }

    pub async fn add_note(&self, incident: &Incident, text: &str) -> Result<()> {
        bounded("the note", text, 4 * LONGEST_CAUSE)?;
        if text.trim().is_empty() {
            return Err(
                Error::usage("the note is empty").hint("say what the next person should know")
            );
        }
        // The text may hold a secret that only a probe knows.
        self.probe(&Problem { service: incident.known_service().to_owned(), ..Problem::default() })
            .await;
        let note = Note {
            number: incident.notes.last().map_or(0, |last| last.number).saturating_add(1),
            at: Some(now()),
            author: self.config.author.clone(),
            text: text.trim().to_owned(),
        };
        self.write(&incident.key, &[Event::Note(note)]).await
    }
}

pub(super) fn is_on(incident: &Incident, service: &str) -> bool {
    same_service(incident.known_service(), service)
        || incident
            .records()
            .any(|record| !service.is_empty() && same_service(&record.service, service))
}

//! Opening an incident once, however many people report the outage in the same second.

use std::{collections::BTreeSet, time::Duration};

use jiff::Timestamp;

use super::{App, Match, journal::Conditions, recall::Inquiry};
use crate::{
    domain::{Incident, Key, same_service, time},
    error::Result,
    store::{Lock, Mark, ServiceGuard},
};

const LOCK_POLL: Duration = Duration::from_millis(50);
const LONGEST_LOCK_WAIT: Duration = Duration::from_secs(15);
/// Two reports that are further apart than this were not made together.
const TOGETHER_SECONDS: u64 = 60;

/// The incidents that had been opened around a time when a request began.
pub(super) struct OpenedBefore(BTreeSet<Key>);

impl App {
    /// Waits for the turn to open an incident on `services`, so that two first reports of one
    /// outage, on any hosts, do not open one each. `None` if the turn does not come.
    pub async fn lock_opening(&self, services: &[&str]) -> Result<Option<ServiceGuard>> {
        // Release 0.1 takes the same lock, under this name, for its webhook.
        let names: Vec<_> = services.iter().map(|service| format!("alerts of {service}")).collect();
        let started = std::time::Instant::now();
        while started.elapsed() < LONGEST_LOCK_WAIT && !self.interrupt().is_raised() {
            match self.store.lock_services(&names, "opening an incident").await? {
                Lock::Held(guard) => return Ok(Some(guard)),
                Lock::Busy(_) => tokio::time::sleep(LOCK_POLL).await,
            }
        }
        Ok(None)
    }

    pub(super) async fn opened_before(&self, at: Timestamp) -> Result<OpenedBefore> {
        let span = Duration::from_secs(TOGETHER_SECONDS);
        let dates =
            [at.checked_sub(span), at.checked_add(span)].map(|near| time::date(near.unwrap_or(at)));
        let marked = self.store.marked(&dates.each_ref().map(|date| Mark::Night(date))).await?;
        Ok(OpenedBefore(marked.into_iter().map(|(_, key)| key).collect()))
    }

    /// Opens an incident under `key`, unless someone else has opened this one in the meantime.
    /// Returns it, and whether it is new.
    pub(super) async fn join_or_open(
        &self,
        inquiry: &Inquiry,
        before: &OpenedBefore,
        key: Key,
        conditions: Conditions<'_>,
        at: Timestamp,
    ) -> Result<(Incident, bool)> {
        // Without its turn it goes on all the same: a double can be merged, and a lost record cannot.
        let guard = self.lock_opening(&[&inquiry.problem.service]).await.ok().flatten();
        let opening = async {
            let recalled = self.recall(inquiry, at).await?;
            let meanwhile = self.opened_before(at).await?.0;
            // The first of several simultaneous successes has closed it already.
            let is_simultaneous = |found: &&Match| {
                let Incident { key, service, started_at, .. } = &*found.incident;
                found.is_same_outage
                    && meanwhile.contains(key)
                    && !before.0.contains(key)
                    && same_service(service, &inquiry.problem.service)
                    && started_at.is_some_and(|start| {
                        start.as_second().abs_diff(at.as_second()) <= TOGETHER_SECONDS
                    })
            };
            let simultaneous =
                recalled.matches.iter().find(is_simultaneous).map(|found| &*found.incident);
            match recalled.current(inquiry.pinned.as_ref()).or(simultaneous) {
                Some(incident) => Ok((incident.clone(), false)),
                None => Ok((self.open_incident(inquiry, key, conditions, at).await?, true)),
            }
        };
        let opened = opening.await;
        if let Some(guard) = guard {
            guard.release().await;
        }
        opened
    }
}

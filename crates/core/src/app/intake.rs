//! Taking in alerts: each firing opens or joins an incident once. That needs no verdict, so it reads
//! only what is open on their services.

use std::collections::{HashMap, hash_map};

use futures_util::{StreamExt, future::BoxFuture, stream};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    App, Problem, compare,
    folded::Folded,
    journal::Conditions,
    nominees::Nominees,
    now,
    recall::{self, Inquiry},
    signs::new_reading,
};
use crate::{
    domain::{Entry, Event, Incident, Key, STALE_AFTER, Status, known_signs, words},
    error::Result,
    exec::{Measured, Probed},
    history::Log,
    matching::Statistics,
    progress::Silent,
    store::{Depth, Text},
};

/// How many problems' probes and signs run side by side.
const MEASURED_AT_ONCE: usize = 8;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Handled {
    pub alert: String,
    pub service: String,
    /// Null if it was forgotten.
    pub incident: Option<String>,
    pub status: Intake,
    /// Whether this delivery posted the verdicts.
    pub posted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Intake {
    Opened,
    Joined,
    Repeated,
}

/// One problem, and a key for each firing of it.
pub struct Firing {
    pub problem: Problem,
    pub started_at: Timestamp,
    pub keys: Vec<Key>,
}

/// A firing that is stored.
pub struct Taken {
    pub handled: Handled,
    /// Its incident is open, and its verdicts have not been posted.
    pub is_unposted: bool,
    /// Of the incident that it opened. It has no vector yet.
    pub text: Option<Text>,
    pub(super) keys: Vec<Key>,
    pub(super) inquiry: Inquiry,
    pub(super) measured: Option<(Probed, Measured)>,
}

impl Taken {
    /// Its post has to wait, and the signs may change meanwhile.
    pub fn forget_measurements(&mut self) {
        self.measured = None;
    }
}

/// What some firings add to the memory, before it is stored.
#[derive(Default)]
struct Batch {
    entries: Vec<Entry>,
    /// What may be joined on each service, with what the batch has opened.
    open: HashMap<String, Vec<Incident>>,
}

/// Without those whose incident was forgotten.
fn remembered<'a>(keys: &'a [Key], log: &'a Log) -> impl Iterator<Item = &'a Key> {
    keys.iter().filter(|key| !log.is_forgotten(key))
}

pub(super) fn unposted<'a>(keys: &'a [Key], log: &'a Log) -> Vec<&'a Key> {
    remembered(keys, log).filter(|key| !matches!(log.alerted(key), Some((true, _)))).collect()
}

pub(super) fn alerted(firings: &[&Key], incident: &Key, posted: bool) -> Result<Vec<Entry>> {
    let event = Event::Alerted { incident: incident.clone(), posted };
    firings.iter().map(|key| Entry::seal(key, &event, "")).collect()
}

impl App {
    /// Opens or joins each firing's incident, all in one write. The caller holds the lock on opening
    /// for their services. An inner error is that firing's own fault.
    pub fn take_in(&self, firings: Vec<Firing>) -> BoxFuture<'_, Result<Vec<Result<Taken>>>> {
        Box::pin(async move {
            self.store.contact(Depth::Brief, &Silent).await;
            let keys: Vec<_> = firings.iter().flat_map(|firing| firing.keys.clone()).collect();
            let log = &self.store.log_of(keys).await?;
            let earlier =
                firings.iter().flat_map(|firing| &firing.keys).filter_map(|key| log.alerted(key));
            let earlier =
                self.store.log_of(earlier.map(|(_, key)| key.clone()).collect::<Vec<_>>()).await?;
            let prepare = |Firing { problem, started_at, keys }| async move {
                let inquiry = self.inquire(problem).await?;
                let is_new = remembered(&keys, log).any(|key| log.alerted(key).is_none());
                let measured =
                    if is_new { Some(self.measure(&inquiry.problem).await) } else { None };
                let Problem { alert, service, .. } = inquiry.problem.clone();
                let handled = Handled {
                    alert,
                    service,
                    incident: None,
                    status: Intake::Repeated,
                    posted: false,
                };
                Ok((
                    Taken { handled, is_unposted: false, text: None, keys, inquiry, measured },
                    started_at,
                ))
            };
            let prepared: Vec<_> = firings.into_iter().map(prepare).collect();
            let mut prepared: Vec<Result<_>> =
                stream::iter(prepared).buffered(MEASURED_AT_ONCE).collect().await;
            let mut batch = Batch::default();
            for (taken, started_at) in prepared.iter_mut().flatten() {
                let incident = match self.open_or_join(taken, *started_at, log, &mut batch).await? {
                    Some(incident) => Some(incident),
                    None => (remembered(&taken.keys, log).filter_map(|key| log.alerted(key)).min())
                        .and_then(|(_, key)| earlier.incident(key)),
                };
                let is_open = incident.as_ref().is_some_and(|one| one.status == Status::Open);
                taken.is_unposted = is_open && !unposted(&taken.keys, log).is_empty();
                taken.handled.incident = incident.map(|incident| incident.id);
            }
            if !batch.entries.is_empty() {
                self.store.append(&batch.entries).await?;
            }
            Ok(prepared.into_iter().map(|one| one.map(|(taken, _)| taken)).collect())
        })
    }

    /// `None` if all of its firings have been heard of before.
    async fn open_or_join(
        &self,
        taken: &mut Taken,
        started_at: Timestamp,
        log: &Log,
        batch: &mut Batch,
    ) -> Result<Option<Incident>> {
        let new: Vec<_> =
            remembered(&taken.keys, log).filter(|key| log.alerted(key).is_none()).collect();
        let (Some(&key), Some((probed, measured))) = (new.first(), &taken.measured) else {
            return Ok(None);
        };
        let problem = &taken.inquiry.problem;
        let open = match batch.open.entry(words::fold(problem.service.trim())) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(new) => {
                let since = now().checked_sub(STALE_AFTER).ok();
                let keys =
                    self.store.open_incidents(Some(&problem.service), since, u32::MAX).await?;
                new.insert(self.store.log_of(keys).await?.into_incidents())
            }
        };
        let signs = known_signs(&measured.values());
        let known = self.outage_among(open, &taken.inquiry).await?.or_else(|| log.incident(key));
        let incident = if let Some(known) = known {
            taken.handled.status = Intake::Joined;
            if let Some(reading) = new_reading(&known, measured, signs) {
                batch.entries.extend(self.sealed(&known.key, &[Event::Reading(reading)])?);
            }
            known
        } else {
            let environment = &self.secrets().pairs(&probed.environment);
            let conditions = Conditions { environment, signs: &signs };
            let (incident, entries) = self.opening(problem, key.clone(), conditions, started_at)?;
            (taken.handled.status, taken.text) =
                (Intake::Opened, Some(Text::of(&incident.description())));
            batch.entries.extend(entries);
            open.push(incident.clone());
            incident
        };
        batch.entries.extend(alerted(&new, &incident.key, false)?);
        Ok(Some(incident))
    }

    /// The incident that a problem is part of. `open` is all that the file has on its service.
    async fn outage_among(&self, open: &[Incident], inquiry: &Inquiry) -> Result<Option<Incident>> {
        let statistics = Statistics::default();
        let mut nominees = Nominees::new(self, inquiry, &statistics, now());
        let likely: Vec<_> =
            open.iter().filter(|one| compare::may_be_this_outage(one, inquiry)).cloned().collect();
        nominees.add(Folded::all(&likely, &self.secrets())).await?;
        let current = recall::current(nominees.matches(), None).cloned();
        if current.is_none() && self.store.is_behind() {
            return Ok(Box::pin(self.recall(inquiry, now())).await?.current(None).cloned());
        }
        Ok(current)
    }
}

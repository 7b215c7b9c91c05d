//! A remote write: stored once, and acknowledged only when the team database has it.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use serde_json::json;

use super::{Answer, Fault, Refused, Remote, request};
use crate::{
    app::{RecordRequest, Recorded, fresh_key},
    domain::{Key, digest},
    error::Error,
    progress::Silent,
    store::{Depth, Mark, StoreKind, StoreStatus},
};

const LONGEST_SYNC: Duration = Duration::from_secs(15);
const MOST_UNACKNOWLEDGED: usize = 4096;

/// Writes that failed but may be in the mirror, by the digest of their request. A retry takes the
/// same key again, even if its caller gave no idempotency key.
#[derive(Default)]
pub(super) struct Unacknowledged(Mutex<VecDeque<(String, Key)>>);

impl Unacknowledged {
    fn writes(&self) -> MutexGuard<'_, VecDeque<(String, Key)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, request: &str) -> Option<Key> {
        let mut writes = self.writes();
        let at = writes.iter().position(|(failed, _)| failed == request)?;
        writes.remove(at).map(|(_, key)| key)
    }

    fn keep(&self, request: String, key: Key) {
        let mut writes = self.writes();
        writes.push_front((request, key));
        writes.truncate(MOST_UNACKNOWLEDGED);
    }
}

impl Remote {
    pub(super) async fn record(
        &self,
        request: request::Record,
        caller: String,
    ) -> Answer<Recorded> {
        let content = digest(&[&json!(request).to_string()]);
        let (problem, notes) = self.problem(request.problem).await?;
        let _turn = self.write_locks(&[&problem.service]).await;
        // Refused before it is written, a retry that reaches another host cannot double it.
        self.app.store.contact(Depth::Brief, &Silent).await;
        let status = self.app.store.status().await?;
        if status.kind == StoreKind::Mirror {
            return Err(not_shared(status.problem.as_deref().unwrap_or_default()));
        }
        let reused = match request.idempotency_key.filter(|key| !key.is_empty()) {
            Some(_) => Some(Key::of(&["remote", &content])),
            None => self.shared.unacknowledged.take(&content),
        };
        let earlier = match &reused {
            Some(key) => self.recorded_before(key, status).await?,
            None => None,
        };
        let key = reused.map_or_else(fresh_key, Ok)?;
        let write = RecordRequest {
            problem,
            action: request.action,
            outcome: request.outcome,
            kind: request.kind,
            params: request.params.0,
            note: request.note,
            remote: Some(caller),
            key: Some(key.clone()),
            ..RecordRequest::default()
        };
        let mut recorded = match earlier {
            Some(recorded) => recorded,
            None => self.app.record(write).await?,
        };
        recorded.store = self
            .team_has_all()
            .await
            .inspect_err(|_| self.shared.unacknowledged.keep(content, key))?;
        recorded.notes.extend(notes);
        Ok(recorded)
    }

    async fn recorded_before(&self, key: &Key, store: StoreStatus) -> Answer<Option<Recorded>> {
        let id = key.short();
        let holders =
            self.app.store.marked(&[Mark::Attempt(&id)]).await?.into_iter().map(|(_, key)| key);
        let incidents = self.app.store.log_of(holders).await?.into_incidents();
        let found = incidents.iter().find_map(|incident| Some((incident, incident.attempt(&id)?)));
        Ok(found.map(|(incident, attempt)| Recorded {
            notes: vec!["this was stored before, and was not stored again".to_owned()],
            ..Recorded::of(incident, attempt, store)
        }))
    }

    /// Succeeds once the team database, if there is one, has all that was written before the call.
    /// This host's disk may vanish, so until then a write is not acknowledged.
    pub(super) async fn team_has_all(&self) -> Answer<StoreStatus> {
        let status = self.app.store.status().await?;
        match (&status.problem, status.waiting) {
            (_, 0) => return Ok(status),
            (Some(problem), _) => return Err(not_shared(problem)),
            // The waiting entries may be another request's.
            (None, _) => {}
        }
        match tokio::time::timeout(LONGEST_SYNC, self.app.store.sync(&Silent)).await {
            Ok(Ok(_)) => Ok(self.app.store.status().await?),
            Ok(Err(error)) => Err(not_shared(&error.message)),
            Err(_) => Err(not_shared("it is too slow")),
        }
    }
}

fn not_shared(why: &str) -> Refused {
    let error = Error::new(format!("the team database does not have this write: {why}"));
    Fault::Unavailable.of(error.hint("send it again; a retry is not stored twice"))
}

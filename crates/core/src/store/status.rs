//! Which store answers, and how far it can be trusted.

use std::{
    sync::{MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Store, team::Team};
use crate::error::{Error, Result};

/// After a failure the team is left alone this long, so that one command waits for it once.
const REST: Duration = Duration::from_secs(5);

/// What one command or request last learned about the team database.
#[derive(Default)]
pub(super) struct Link {
    lost: Option<Error>,
    /// It answers, but does not take this client's writes.
    pub refusal: Option<Error>,
    /// The mirror has read its log up to here, and that is not the end.
    pub behind: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StoreKind {
    Personal,
    Team,
    /// The team database is out of reach.
    Mirror,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct StoreStatus {
    pub kind: StoreKind,
    /// The file, or the team database's address.
    pub location: String,
    /// When the team database last answered.
    #[schemars(with = "Option<String>")]
    pub synced_at: Option<Timestamp>,
    /// Whether the file holds all that the team's log held then.
    pub complete: bool,
    /// Entries that the team database does not have yet.
    pub waiting: u64,
    /// Why it is out of reach, or why it refuses writes.
    pub problem: Option<String>,
    /// There is no file, or the mirror has never been filled.
    #[serde(skip)]
    pub is_void: bool,
}

impl Store {
    pub(super) fn link(&self) -> MutexGuard<'_, Link> {
        self.link.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The team, unless its last answer was a failure.
    pub(super) fn reachable_team(&self) -> Option<&Team> {
        self.team.as_deref().filter(|_| self.link().lost.is_none())
    }

    /// Whether the team has entries that the mirror lacks.
    pub fn is_behind(&self) -> bool {
        self.link().behind.is_some()
    }

    /// Whether there is a team, and its last answer was a failure.
    pub fn is_cut_off(&self) -> bool {
        self.link().lost.is_some()
    }

    fn last_failure(&self) -> MutexGuard<'_, Option<(Instant, Error)>> {
        self.last_failure.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the team failed just now, for any request. This one is then cut off too.
    pub(super) fn is_resting(&self) -> bool {
        let recent = self.last_failure().clone().filter(|(since, _)| since.elapsed() < REST);
        recent.map(|(_, error)| self.link().lost = Some(error)).is_some()
    }

    /// Remembers how a call to the team went. A failure is no error: the mirror answers.
    pub(super) fn noted<T>(&self, result: Result<T>) -> Option<T> {
        let note = |error: Error| {
            *self.last_failure() = Some((Instant::now(), error.clone()));
            self.link().lost = Some(error);
        };
        result.map_err(note).ok()
    }

    pub(super) fn regained(&self) {
        *self.last_failure() = None;
        self.link().lost = None;
    }

    pub async fn status(&self) -> Result<StoreStatus> {
        let Some(team) = &self.team else {
            return Ok(StoreStatus {
                kind: StoreKind::Personal,
                location: self.path().display().to_string(),
                synced_at: None,
                complete: true,
                waiting: 0,
                problem: None,
                is_void: self.local.is_absent,
            });
        };
        let (bookmark, waiting) = (self.local.bookmark().await?, self.local.count_waiting().await?);
        let link = self.link();
        let lost = link.lost.as_ref();
        Ok(StoreStatus {
            kind: if lost.is_some() { StoreKind::Mirror } else { StoreKind::Team },
            location: team.address(),
            synced_at: bookmark.contacted_at,
            complete: bookmark.contacted_at.is_some()
                && bookmark.cursor >= bookmark.checkpoint.sequence,
            waiting,
            problem: lost.or(link.refusal.as_ref()).map(Error::to_string),
            is_void: bookmark.contacted_at.is_none() && waiting == 0,
        })
    }
}

//! The SQLite file: a personal memory, or the mirror of a team's.

mod blocks;
mod bloom;
mod former;
mod incidents;
mod index;
mod log;
mod open;
mod rebuild;
mod records;
mod scan;
mod state;
mod vectors;
mod words;

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

pub use open::Access;
pub(super) use scan::Shelves;
use sqlx::{Connection, Sqlite, SqliteConnection, Transaction};
pub(super) use state::{Bookmark, Checkpoint};
use tokio::sync::{Mutex, MutexGuard};

use crate::{
    error::{Error, Result},
    files,
};

#[derive(Clone)]
pub(super) struct Local {
    /// A command has only this one: a second would double the page cache, and have its own emptied
    /// by each write. A pool would ask it whether it is alive after each query.
    connection: Arc<Mutex<SqliteConnection>>,
    /// A server's, so that its reads do not wait while a write goes to the disk.
    readers: Arc<OnceLock<Vec<Mutex<SqliteConnection>>>>,
    path: PathBuf,
    /// There is no file, and this is an empty stand-in for it.
    pub is_absent: bool,
}

impl Local {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whoever holds it waits for another process no longer than the busy timeout.
    async fn db(&self) -> MutexGuard<'_, SqliteConnection> {
        self.connection.lock().await
    }

    /// For a query that changes nothing.
    async fn reader(&self) -> MutexGuard<'_, SqliteConnection> {
        static TURN: AtomicUsize = AtomicUsize::new(0);
        let readers = self.readers.get().map_or(&[][..], Vec::as_slice);
        if let Some(free) = readers.iter().find_map(|one| one.try_lock().ok()) {
            return free;
        }
        let turn = TURN.fetch_add(1, Ordering::Relaxed).checked_rem(readers.len());
        turn.and_then(|at| readers.get(at)).unwrap_or(&self.connection).lock().await
    }

    /// The last process to close the file empties its WAL. Anything that comes later finds no tables.
    pub async fn close(&self) {
        for connection in self.readers.get().into_iter().flatten().chain([&*self.connection]) {
            if let Ok(empty) = SqliteConnection::connect("sqlite::memory:").await {
                drop(std::mem::replace(&mut *connection.lock().await, empty).close().await);
            }
        }
    }

    /// Runs `work`, and says what its failure means for this file.
    async fn explained<T>(&self, work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
        work.await.map_err(|error| explain(error, &self.path))
    }

    pub async fn check_integrity(&self) -> Result<()> {
        let verdict: String = self
            .explained(sqlx::query_scalar("PRAGMA quick_check(1)").fetch_one(&mut *self.db().await))
            .await?;
        if verdict == "ok" { Ok(()) } else { Err(damaged(&self.path, &verdict)) }
    }
}

/// Takes the write lock at once: a reader that upgrades later would fail instead of waiting.
async fn write(db: &mut SqliteConnection) -> sqlx::Result<Transaction<'_, Sqlite>> {
    db.begin_with("BEGIN IMMEDIATE").await
}

/// SQLite's primary result code.
fn code(error: &sqlx::Error) -> Option<u32> {
    Some(error.as_database_error()?.code()?.parse::<u32>().ok()? & 0xff)
}

const BUSY: u32 = 5;
const READ_ONLY: u32 = 8;
const IO_ERROR: u32 = 10;
const CORRUPT: u32 = 11;
const FULL: u32 = 13;
const CANNOT_OPEN: u32 = 14;
const NOT_A_DATABASE: u32 = 26;

const FREE_SPACE: &str = "free some space, then try again; what was stored is safe";

fn explain(error: sqlx::Error, path: &Path) -> Error {
    let said = error
        .as_database_error()
        .map_or_else(|| error.to_string(), |error| error.message().to_owned());
    // On a full disk the file is opened read-only, so SQLite's own word misleads.
    if let Some(FULL | IO_ERROR | READ_ONLY | CANNOT_OPEN) = code(&error)
        && let Some(Err(why)) = path.parent().map(files::check_room)
        && files::is_disk_full(&why)
    {
        let message =
            format!("the memory {} cannot be written: the disk is full ({why})", path.display());
        return Error::new(message).hint(FREE_SPACE).caused_by(error);
    }
    let (what, hint) = match code(&error) {
        Some(FULL | IO_ERROR) => ("cannot be written; is the disk full?", FREE_SPACE),
        Some(READ_ONLY | CANNOT_OPEN) => {
            ("is read-only or cannot be opened", "check its permissions, or set FAILDNA_DATA_DIR")
        }
        Some(BUSY) => ("is locked by another process", "try again when that has finished"),
        Some(CORRUPT | NOT_A_DATABASE) => return damaged(path, &said).caused_by(error),
        None if matches!(error, sqlx::Error::Decode(_) | sqlx::Error::ColumnDecode { .. }) => {
            return damaged(path, &said).caused_by(error);
        }
        _ => ("gave an unexpected error", "try again; `faildna doctor` checks the file"),
    };
    Error::new(format!("the memory {} {what} ({said})", path.display())).hint(hint).caused_by(error)
}

fn damaged(path: &Path, why: &str) -> Error {
    Error::new(format!("the memory {} is damaged ({why})", path.display()))
        .hint("it was left as it is; restore it from a backup, or move it aside and `faildna ingest` an export")
}

/// A list as one parameter, for `json_each`.
fn json<T: serde::Serialize>(items: impl IntoIterator<Item = T>) -> String {
    serde_json::to_string(&items.into_iter().collect::<Vec<_>>()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn only_damage_is_called_damage_and_the_source_is_kept() {
        let path = Path::new("memory.db");
        let unexpected = explain(sqlx::Error::PoolClosed, path);
        assert!(!unexpected.message.contains("damaged"), "{unexpected}");
        assert!(matches!(
            unexpected.source().and_then(|source| source.downcast_ref()),
            Some(sqlx::Error::PoolClosed)
        ));
        assert!(explain(sqlx::Error::Decode("bad row".into()), path).message.contains("damaged"));
    }
}

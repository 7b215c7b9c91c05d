//! Creating, opening and migrating the file.

use std::{path::Path, sync::Arc, time::Duration};

use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, SqliteConnection,
    sqlite::{SqliteConnectOptions, SqliteSynchronous},
};
use tokio::sync::Mutex;

use super::{CANNOT_OPEN, FULL, IO_ERROR, Local, READ_ONLY, code, damaged, explain};
use crate::{
    error::{Error, Result},
    files,
};

/// "fdna".
const APPLICATION_ID: i64 = 0x6664_6e61;
const READERS: usize = 3;
const MIGRATIONS: [&str; 2] = [
    include_str!("../../../migrations/sqlite/0001_log.sql"),
    include_str!("../../../migrations/sqlite/0002_wordings.sql"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Creates nothing.
    Read,
    Write,
}

impl Local {
    pub async fn open(path: &Path, access: Access) -> Result<Self> {
        let explained = |error| explain(error, path);
        let exists = path.try_exists().map_err(|error| unreachable_folder(path, error))?;
        let is_absent = !exists && access == Access::Read;
        let (db, stamp) = if is_absent {
            let mut db = connect(options().in_memory(true)).await.map_err(explained)?.0;
            migrate(&mut db).await.map_err(explained)?;
            (db, (APPLICATION_ID, MIGRATIONS.len() as i64))
        } else {
            if !exists {
                create(path).await?;
            }
            open_existing(path).await.map_err(explained)?
        };
        let local = Self {
            connection: Arc::new(Mutex::new(db)),
            readers: Arc::default(),
            path: path.to_owned(),
            is_absent,
        };
        match stamp {
            (APPLICATION_ID, version) if version > MIGRATIONS.len() as i64 => {
                local.close().await;
                return Err(Error::new(format!(
                    "the memory {} was written by a newer faildna",
                    path.display()
                ))
                .hint("upgrade faildna; the file was left as it is"));
            }
            (APPLICATION_ID, version) if version < MIGRATIONS.len() as i64 => {
                migrate(&mut *local.db().await).await.map_err(explained)?;
            }
            (APPLICATION_ID, _) => {}
            _ => return Err(damaged(path, "it is empty, or not faildna's")),
        }
        local.refresh_index().await?;
        if access == Access::Write {
            local.finish_wipe().await?;
        }
        Ok(local)
    }

    /// One that cannot be opened is done without.
    pub async fn open_readers(&self) {
        let mut readers = Vec::new();
        for _ in 0..READERS {
            let options = options().filename(&self.path).read_only(true);
            readers.extend(connect(options).await.map(|(db, _)| Mutex::new(db)));
        }
        drop(self.readers.set(readers));
    }
}

fn options() -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .busy_timeout(Duration::from_secs(30))
        .synchronous(SqliteSynchronous::Full)
        // On macOS, FULL alone leaves a commit in the drive's cache. Elsewhere this does nothing.
        .pragma("fullfsync", "ON")
        .pragma("secure_delete", "ON")
        .pragma("cache_size", "-8000")
        .row_buffer_size(32)
}

/// The connection, and the file's application id and version.
async fn connect(options: SqliteConnectOptions) -> sqlx::Result<(SqliteConnection, (i64, i64))> {
    let mut db = options.connect().await?;
    let stamp = sqlx::query_as("SELECT * FROM pragma_application_id, pragma_user_version");
    let stamp = stamp.fetch_one(&mut db).await?;
    Ok((db, stamp))
}

async fn open_existing(path: &Path) -> sqlx::Result<(SqliteConnection, (i64, i64))> {
    let options = options().filename(path);
    match connect(options.clone()).await {
        // WAL mode needs to make a file even to read. Where it cannot, nobody can write either.
        Err(error) if matches!(code(&error), Some(READ_ONLY | CANNOT_OPEN | IO_ERROR | FULL)) => {
            let mut wal = path.as_os_str().to_owned();
            wal.push("-wal");
            if std::fs::metadata(wal).is_ok_and(|wal| wal.len() > 0) {
                // Without shared memory, the log is read through an index on the heap.
                let alone =
                    options.vfs("unix-none").read_only(true).pragma("locking_mode", "EXCLUSIVE");
                return connect(alone).await.map_err(|_| error);
            }
            connect(options.immutable(true).read_only(true)).await
        }
        result => result,
    }
}

/// Builds the file aside and moves it into place, so that a file without tables is always damage,
/// and processes that start together cannot see it half made.
async fn create(path: &Path) -> Result<()> {
    let dir = path.parent().unwrap_or(Path::new("."));
    let unwritable = |error| unreachable_folder(path, error);
    files::private_dir(dir).map_err(unwritable)?;
    let draft = tempfile::Builder::new()
        .prefix(".new-")
        .tempfile_in(dir)
        .map_err(unwritable)?
        .into_temp_path();
    let build = async {
        let mut connection = options().filename(&draft).page_size(8192).connect().await?;
        migrate(&mut connection).await?;
        sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&mut connection).await?;
        connection.close().await
    };
    build.await.map_err(|error| explain(error, path))?;
    files::persist_if_new(draft, path).map(drop).map_err(unwritable)
}

async fn migrate(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let mut transaction = super::write(connection).await?;
    let applied: u32 =
        sqlx::query_scalar("PRAGMA user_version").fetch_one(&mut *transaction).await?;
    let pending: String = MIGRATIONS.iter().skip(applied as usize).copied().collect();
    let stamp = format!(
        "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {};",
        MIGRATIONS.len()
    );
    sqlx::raw_sql(AssertSqlSafe(pending + &stamp)).execute(&mut *transaction).await?;
    if applied == 0 {
        super::rebuild::mark_current(&mut transaction).await?;
    }
    transaction.commit().await
}

fn unreachable_folder(path: &Path, error: std::io::Error) -> Error {
    Error::new(format!("cannot keep the memory at {}: {error}", path.display()))
        .hint(files::mend_writing(&error))
        .caused_by(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_commit_is_flushed_to_the_drive_itself() {
        let dir = tempfile::tempdir().unwrap();
        let local = Local::open(&dir.path().join("memory.db"), Access::Write).await.unwrap();
        for (pragma, expected) in [("PRAGMA fullfsync", 1), ("PRAGMA synchronous", 2)] {
            let value: i64 =
                sqlx::query_scalar(pragma).fetch_one(&mut *local.db().await).await.unwrap();
            assert_eq!(value, expected, "{pragma}");
        }
    }
}

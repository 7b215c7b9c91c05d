//! Making the index anew: in short steps, the newest entries first, while the old one still answers.

use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use sqlx::SqliteConnection;

use super::{
    Local, blocks, former,
    incidents::{self, Known},
    index::{self, Change},
    log, state,
};
use crate::{
    cores,
    domain::FORMAT,
    error::Result,
    progress::{Progress, Task},
    store::{
        derived::{Derived, Mark},
        indexed,
    },
};

const INDEXED_BY: &str = "index";
/// The entries up to this position were indexed by another version, or not at all.
const UNINDEXED: &str = "unindexed";
/// Raised when entries get further marks, or their searchable text changes.
const MARKS_VERSION: u32 = 4;
/// For how long any command begins steps on the index, before it does what it was asked to.
const ON_THE_SPOT: Duration = Duration::from_millis(400);
const SHORT_STEP: i64 = 128;
const LONG_STEP: i64 = 2048;
/// Between two steps, so that someone who has an outage to record gets the file.
const PAUSE: Duration = Duration::from_millis(30);

fn version() -> String {
    format!("{FORMAT}.{}.{MARKS_VERSION}", indexed::VERSION)
}

pub(super) async fn mark_current(db: &mut SqliteConnection) -> sqlx::Result<()> {
    state::set(db, INDEXED_BY, &version()).await
}

async fn unindexed(db: &mut SqliteConnection) -> sqlx::Result<i64> {
    Ok(state::get(db, UNINDEXED).await?.and_then(|text| text.parse().ok()).unwrap_or(0))
}

/// Returns the last position. What a provider has refused is asked of it again.
async fn begin(db: &mut SqliteConnection) -> sqlx::Result<i64> {
    let clear = "DELETE FROM lines; DELETE FROM vectors WHERE length(data) = 0";
    sqlx::raw_sql(clear).execute(&mut *db).await?;
    log::last_position(db).await
}

/// Indexes the `step` positions up to `last`, and returns the one before them.
async fn index_up_to(db: &mut SqliteConnection, last: i64, step: i64) -> sqlx::Result<i64> {
    let before = (last - step).max(0);
    let (positions, entries): (Vec<_>, Vec<_>) =
        log::between(db, before, last).await?.into_iter().unzip();
    let derived = cores::compute(&entries, Derived::of);
    let unmark = "DELETE FROM entry_marks WHERE mark = ? AND position > ? AND position <= ?";
    let unmark = sqlx::query(unmark).bind(Mark::Unreadable.hash()).bind(before).bind(last);
    unmark.execute(&mut *db).await?;
    let touched: std::collections::BTreeSet<_> =
        entries.into_iter().map(|entry| entry.incident).collect();
    // An older version keeps a redaction that it has synced, and the entries that it names too.
    let dead = log::redact(db, &touched).await?;
    let new = positions.into_iter().zip(&derived).collect();
    index::update(db, Change { new, dead, touched: touched.clone() }, Known::Remade).await?;
    former::hand_on_vectors(db, &touched).await?;
    Ok(before)
}

/// Drops what belongs to no entry, and packs every block again.
async fn end(db: &mut SqliteConnection) -> sqlx::Result<()> {
    former::clear(db).await?;
    let all: Vec<i64> =
        sqlx::query_scalar("SELECT number FROM wordings").fetch_all(&mut *db).await?;
    incidents::drop_unused(db, &all).await?;
    let unused = "DELETE FROM vectors WHERE text NOT IN (SELECT text FROM wordings);
        DELETE FROM blocks WHERE space = '' OR space IN (SELECT space FROM spaces)";
    sqlx::raw_sql(unused).execute(&mut *db).await?;
    blocks::repack_all_spaces(db, &all).await
}

impl Local {
    /// How many entries the index may lack, since an upgrade.
    pub async fn count_unindexed(&self) -> Result<u64> {
        let count = self.explained(async { unindexed(&mut *self.reader().await).await });
        Ok(count.await?.unsigned_abs())
    }

    /// Begins anew if another version made the index, and goes on for a moment. That is all that a
    /// small memory needs.
    pub(super) async fn refresh_index(&self) -> Result<()> {
        self.explained(async {
            let made_by = state::get(&mut *self.reader().await, INDEXED_BY).await?;
            if made_by == Some(version()) {
                return Ok(());
            }
            let mut file = self.db().await;
            let mut db = super::write(&mut file).await?;
            if state::get(&mut db, INDEXED_BY).await? != Some(version()) {
                let last = log::last_position(&mut db).await?;
                sqlx::raw_sql("DELETE FROM lines").execute(&mut *db).await?;
                former::index_recent(&mut db).await?;
                state::set(&mut db, UNINDEXED, &last.to_string()).await?;
                mark_current(&mut db).await?;
            }
            db.commit().await
        })
        .await?;
        let (started, mut left) = (Instant::now(), self.count_unindexed().await?);
        while left > 0 && started.elapsed() < ON_THE_SPOT {
            // A full disk must not keep the answer from anyone.
            let Ok(now_left) = self.index_further(SHORT_STEP).await else { break };
            left = now_left;
        }
        Ok(())
    }

    /// Returns how many are left.
    fn index_further(&self, step: i64) -> BoxFuture<'_, Result<u64>> {
        Box::pin(async move {
            self.explained(async {
                let mut file = self.db().await;
                let mut db = super::write(&mut file).await?;
                let last = unindexed(&mut db).await?;
                let left = index_up_to(&mut db, last, step).await?;
                if left == 0 && last > 0 {
                    end(&mut db).await?;
                }
                state::set(&mut db, UNINDEXED, &left.to_string()).await?;
                db.commit().await.map(|()| left.unsigned_abs())
            })
            .await
        })
    }

    /// Indexes what an upgrade has left. Returns whether there was any.
    pub async fn finish_index(&self, progress: &dyn Progress) -> Result<bool> {
        let mut left = self.count_unindexed().await?;
        if left == 0 {
            return Ok(false);
        }
        progress.start(Task::Index, Some(left));
        while left > 0 {
            let now_left = self.index_further(LONG_STEP).await?;
            progress.advance(left.saturating_sub(now_left));
            left = now_left;
            tokio::time::sleep(PAUSE).await;
        }
        progress.finish();
        self.finish_wipe().await.map(|_| true)
    }

    /// Vectors whose text is unchanged are kept.
    pub async fn rebuild_index(&self, progress: &dyn Progress) -> Result<()> {
        if self.finish_index(progress).await? {
            return Ok(());
        }
        self.explained(async {
            let mut last = begin(&mut *self.db().await).await?;
            progress.start(Task::Index, Some(last.unsigned_abs()));
            loop {
                let mut file = self.db().await;
                let mut db = super::write(&mut file).await?;
                let before = index_up_to(&mut db, last, LONG_STEP).await?;
                progress.advance((last - before).unsigned_abs());
                if before == 0 {
                    end(&mut db).await?;
                    return db.commit().await;
                }
                db.commit().await?;
                drop(file);
                last = before;
                tokio::time::sleep(PAUSE).await;
            }
        })
        .await?;
        progress.finish();
        self.finish_wipe().await.map(drop)
    }
}

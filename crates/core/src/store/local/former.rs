//! Release 0.1's index, which had a row for each entry. After an upgrade it nominates what is not
//! indexed anew yet, and hands its vectors on.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use sqlx::SqliteConnection;

use super::{
    Local, blocks,
    incidents::{self, Known},
    json,
    scan::Shelves,
};
use crate::{
    domain::{Key, time},
    error::Result,
    matching::Query,
    store::{
        Mark,
        search::{Meaning, thresholds},
    },
};

/// Of the incidents that may be the problem, so many of the latest with a failure are indexed for
/// one answer, and so many others.
const MOST_FAILED: u32 = 1000;
const MOST_OTHERS: usize = 300;

/// Gives a wording that has no vector that of one of these incidents. They differ in hosts and
/// counts alone, and nobody has to embed the history again.
pub(super) async fn hand_on_vectors(
    db: &mut SqliteConnection,
    incidents: &BTreeSet<Key>,
) -> sqlx::Result<()> {
    let copy = "INSERT OR IGNORE INTO vectors
        SELECT wordings.text, space, 0, data FROM json_each(?) wanted
        CROSS JOIN entries own ON own.incident = wanted.value
        CROSS JOIN former_cards ON former_cards.position = own.position
        CROSS JOIN entries first ON first.incident = wanted.value
        CROSS JOIN records ON records.position = first.position AND place = 0
        CROSS JOIN wordings ON number = wording
        CROSS JOIN vectors ON vectors.text = former_cards.text
        WHERE length(data) > 0 RETURNING text";
    let texts: Vec<String> =
        sqlx::query_scalar(copy).bind(json(incidents)).fetch_all(&mut *db).await?;
    let users = "SELECT number FROM wordings WHERE text IN (SELECT value FROM json_each(?))";
    let numbers = sqlx::query_scalar(users).bind(json(texts)).fetch_all(&mut *db).await?;
    blocks::repack_all_spaces(db, &numbers).await
}

/// For entries that were deleted.
pub(super) async fn remove(db: &mut SqliteConnection, positions: &[i64]) -> sqlx::Result<()> {
    let delete = "DELETE FROM former_cards WHERE position IN (SELECT value FROM json_each(?)) RETURNING text";
    let texts: Vec<String> =
        sqlx::query_scalar(delete).bind(json(positions)).fetch_all(&mut *db).await?;
    let vectors = "DELETE FROM vectors WHERE text IN (SELECT value FROM json_each(?))
        AND NOT EXISTS (SELECT 1 FROM wordings WHERE wordings.text = vectors.text)
        AND NOT EXISTS (SELECT 1 FROM former_cards WHERE former_cards.text = vectors.text)";
    sqlx::query(vectors).bind(json(texts)).execute(&mut *db).await?;
    // A block had 128 positions, or 64 if it was of words.
    let find = "SELECT rowid, data FROM former_shelves
        WHERE shelf IN (SELECT value / 128 FROM json_each(?1) UNION SELECT value / 64 FROM json_each(?1))";
    let found: Vec<(i64, Vec<u8>)> =
        sqlx::query_as(find).bind(json(positions)).fetch_all(&mut *db).await?;
    for (row, block) in found {
        let (kept, _) = blocks::partition(&block, |position| !positions.contains(&position));
        let save = sqlx::query("UPDATE former_shelves SET data = ? WHERE rowid = ?");
        save.bind(kept).bind(row).execute(&mut *db).await?;
    }
    Ok(())
}

async fn index_early(db: &mut SqliteConnection, incidents: BTreeSet<Key>) -> sqlx::Result<()> {
    incidents::refresh(db, incidents.clone(), &[], Known::Kept).await?;
    hand_on_vectors(db, &incidents).await
}

/// Indexes what was opened in the last few days, however much was imported after it: it may be
/// tonight's outage.
pub(super) async fn index_recent(db: &mut SqliteConnection) -> sqlx::Result<()> {
    const DAYS: usize = 4;
    let day = SignedDuration::from_hours(24);
    let days = std::iter::successors(Timestamp::now().checked_add(day).ok(), |at| {
        at.checked_sub(day).ok()
    });
    let marks = days.take(DAYS).map(|at| Mark::Night(&time::date(at)).hash());
    let opened = "SELECT incident FROM entry_marks JOIN entries USING (position)
        WHERE mark IN (SELECT value FROM json_each(?)) ORDER BY position DESC LIMIT 1000";
    let keys: Vec<String> =
        sqlx::query_scalar(opened).bind(json(marks)).fetch_all(&mut *db).await?;
    index_early(db, keys.iter().filter_map(|key| Key::parse(key)).collect()).await
}

pub(super) async fn clear(db: &mut SqliteConnection) -> sqlx::Result<()> {
    sqlx::raw_sql("DELETE FROM former_cards; DELETE FROM former_shelves")
        .execute(db)
        .await
        .map(drop)
}

impl Local {
    /// Indexes the incidents that are likeliest to be this problem, ahead of their turn. If the file
    /// cannot be written, they are returned to be read as they are.
    pub async fn index_likely(&self, query: &Query, meaning: Option<&Meaning>) -> Result<Vec<Key>> {
        let mut scores = self.score_keywords(query, Shelves::Former).await?;
        if let Some(meaning) = meaning {
            self.score_meaning(&mut scores, meaning, Shelves::Former).await?;
        }
        let (best, others) = scores.nominees(query, &thresholds(meaning), &[]);
        let failed = "SELECT position FROM former_cards
            WHERE position IN (SELECT value FROM json_each(?)) AND urgent ORDER BY position DESC LIMIT ?";
        let failed = sqlx::query_scalar(failed).bind(json(&others)).bind(MOST_FAILED);
        let mut positions: Vec<i64> =
            self.explained(failed.fetch_all(&mut *self.db().await)).await?;
        positions.extend(best.into_iter().chain(others.into_iter().rev().take(MOST_OTHERS)));
        let keys = BTreeSet::from_iter(self.keys_at(&positions).await?);
        let indexed = async {
            let mut file = self.db().await;
            let mut db = super::write(&mut file).await?;
            index_early(&mut db, keys.clone()).await?;
            db.commit().await
        };
        Ok(if indexed.await.is_ok() { Vec::new() } else { keys.into_iter().collect() })
    }
}

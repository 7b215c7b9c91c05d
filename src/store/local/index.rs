//! Keeping the derived tables in step with the log.

use sqlx::{QueryBuilder, SqliteConnection};

use super::{
    Local, blocks, json,
    log::{self, ROWS_A_STATEMENT},
    state, words,
};
use crate::{
    domain::FORMAT,
    error::Result,
    matching::INDEX_VERSION,
    store::derived::{Derived, Mark},
};

const INDEXED_BY: &str = "index";
/// Raised when entries get further marks, or their searchable text changes.
const MARKS_VERSION: u32 = 3;

fn version() -> String {
    format!("{FORMAT}.{INDEX_VERSION}.{MARKS_VERSION}")
}

pub(super) async fn mark_current(db: &mut SqliteConnection) -> sqlx::Result<()> {
    state::set(db, INDEXED_BY, &version()).await
}

pub(super) async fn add(db: &mut SqliteConnection, new: &[(i64, &Derived)]) -> sqlx::Result<()> {
    let marks = new
        .iter()
        .flat_map(|(position, derived)| derived.marks.iter().map(move |mark| [mark, position]));
    let insert_marks =
        "INSERT OR IGNORE INTO marks SELECT value ->> 0, value ->> 1 FROM json_each(?)";
    sqlx::query(insert_marks).bind(json(marks)).execute(&mut *db).await?;
    unmark_closed(db, new).await?;
    words::add(db, new).await?;

    let rows: Vec<_> = new
        .iter()
        .filter_map(|(position, derived)| Some((*position, derived.indexed.as_ref()?)))
        .collect();
    for rows in rows.chunks(ROWS_A_STATEMENT) {
        let mut insert = QueryBuilder::new("INSERT INTO cards ");
        insert.push_values(rows, |mut row, (position, indexed)| {
            row.push_bind(position).push_bind(&indexed.text).push_bind(indexed.urgent);
            row.push_bind(blocks::pack_keywords(&indexed.keywords));
        });
        insert.build().persistent(false).execute(&mut *db).await?;
    }
    let mut changed: Vec<i64> = rows.iter().map(|(position, _)| *position).collect();
    let superseded: Vec<_> = rows.iter().flat_map(|(_, indexed)| &indexed.supersedes).collect();
    if !superseded.is_empty() {
        let find = "SELECT position FROM entries WHERE id IN (SELECT value FROM json_each(?))";
        let positions: Vec<i64> =
            sqlx::query_scalar(find).bind(json(superseded)).fetch_all(&mut *db).await?;
        remove_rows(db, &positions).await?;
        changed.extend(positions);
    }
    blocks::repack_all_spaces(db, &changed).await
}

/// So that finding the open incidents costs nothing for the closed ones.
async fn unmark_closed(db: &mut SqliteConnection, new: &[(i64, &Derived)]) -> sqlx::Result<()> {
    let positions: Vec<_> = new
        .iter()
        .filter(|(_, derived)| derived.may_be_closed)
        .map(|(position, _)| position)
        .collect();
    if positions.is_empty() {
        return Ok(());
    }
    let delete = "DELETE FROM marks WHERE mark = ? AND position IN (
        SELECT position FROM entries WHERE incident IN (
            SELECT incident FROM entries WHERE kind = 'close' AND incident IN (
                SELECT incident FROM entries WHERE position IN (SELECT value FROM json_each(?)))))";
    sqlx::query(delete).bind(Mark::Open.hash()).bind(json(positions)).execute(db).await.map(drop)
}

pub(super) async fn remove(db: &mut SqliteConnection, positions: &[i64]) -> sqlx::Result<()> {
    let marks = "DELETE FROM marks WHERE position IN (SELECT value FROM json_each(?))";
    sqlx::query(marks).bind(json(positions)).execute(&mut *db).await?;
    remove_rows(db, positions).await?;
    blocks::repack_all_spaces(db, positions).await
}

/// Takes with them the vectors that no other index row uses.
async fn remove_rows(db: &mut SqliteConnection, positions: &[i64]) -> sqlx::Result<()> {
    words::remove(db, positions).await?;
    let delete =
        "DELETE FROM cards WHERE position IN (SELECT value FROM json_each(?)) RETURNING text";
    let texts: Vec<String> =
        sqlx::query_scalar(delete).bind(json(positions)).fetch_all(&mut *db).await?;
    let vectors = "DELETE FROM vectors WHERE text IN (SELECT value FROM json_each(?))
        AND NOT EXISTS (SELECT 1 FROM cards WHERE cards.text = vectors.text)";
    sqlx::query(vectors).bind(json(texts)).execute(db).await.map(drop)
}

impl Local {
    /// Rebuilds the index if another version of faildna made it.
    pub(super) async fn refresh_index(&self) -> Result<()> {
        let made_by = self
            .explained(async { state::get(&mut *self.pool.acquire().await?, INDEXED_BY).await })
            .await?;
        if made_by == Some(version()) { Ok(()) } else { self.rebuild_index().await }
    }

    /// Vectors whose text is unchanged are kept.
    pub async fn rebuild_index(&self) -> Result<()> {
        let has_redacted = self.explained(async {
            let mut db = self.write().await?;
            let clear = "DELETE FROM marks; DELETE FROM cards; DELETE FROM shelves; DELETE FROM vectors WHERE length(data) = 0";
            sqlx::raw_sql(clear).execute(&mut *db).await?;
            let has_redacted = log::redact_all(&mut db).await?;
            let mut page = log::page(&mut db, 0).await?;
            while let Some(&(last, _)) = page.last() {
                let derived: Vec<_> = page.iter().map(|(_, entry)| Derived::of(entry)).collect();
                add(&mut db, &page.iter().map(|(position, _)| *position).zip(&derived).collect::<Vec<_>>()).await?;
                page = log::page(&mut db, last).await?;
            }
            sqlx::raw_sql("DELETE FROM vectors WHERE text NOT IN (SELECT text FROM cards)").execute(&mut *db).await?;
            mark_current(&mut db).await?;
            db.commit().await.map(|()| has_redacted)
        });
        if has_redacted.await? {
            self.finish_wipe().await?;
        }
        Ok(())
    }
}

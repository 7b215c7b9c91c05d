//! Appending to the log, and reading it.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures_util::future::BoxFuture;
use sqlx::{QueryBuilder, Row, SqliteConnection, sqlite::SqliteRow};

use super::{
    Local,
    incidents::Known,
    index::{self, Change},
    json, state,
};
use crate::{
    domain::{Entry, Event, Key},
    error::Result,
    history::merge_partners,
    store::{
        Version,
        derived::{Derived, Mark},
    },
};

const WIPE_PENDING: &str = "wipe_pending";
/// Keeps a statement under SQLite's limit on parameters.
pub(super) const ROWS_A_STATEMENT: usize = 500;

macro_rules! select_entries {
    ($rest:literal) => {
        sqlx::query(concat!(
            "SELECT id, incident, kind, version, body, source, position FROM entries ",
            $rest
        ))
    };
}

fn entry(row: &SqliteRow) -> sqlx::Result<Entry> {
    crate::store::intact(Entry {
        id: row.try_get(0)?,
        incident: key(row.try_get(1)?)?,
        kind: row.try_get(2)?,
        version: row.try_get(3)?,
        body: row.try_get(4)?,
        source: row.try_get(5)?,
    })
}

pub(super) fn key(text: &str) -> sqlx::Result<Key> {
    Key::parse(text).ok_or_else(|| sqlx::Error::Decode("an incident's key is malformed".into()))
}

fn placed(rows: &[SqliteRow]) -> sqlx::Result<Vec<(i64, Entry)>> {
    rows.iter().map(|row| Ok((row.try_get(6)?, entry(row)?))).collect()
}

/// The entries after one position, up to another, each with its own.
pub(super) async fn between(
    db: &mut SqliteConnection,
    after: i64,
    last: i64,
) -> sqlx::Result<Vec<(i64, Entry)>> {
    let query = select_entries!("WHERE position > ? AND position <= ? ORDER BY position");
    placed(&query.bind(after).bind(last).fetch_all(db).await?)
}

/// Each with its position.
pub(super) async fn of(
    db: &mut SqliteConnection,
    incidents: &BTreeSet<Key>,
) -> sqlx::Result<Vec<(i64, Entry)>> {
    let query = select_entries!("WHERE incident IN (SELECT value FROM json_each(?))");
    placed(&query.bind(json(incidents)).fetch_all(db).await?)
}

pub(super) async fn last_position(db: &mut SqliteConnection) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT coalesce(max(position), 0) FROM entries").fetch_one(db).await
}

pub(super) async fn mark_shared(db: &mut SqliteConnection, ids: &[&str]) -> sqlx::Result<()> {
    let update = "UPDATE entries SET shared = 1 WHERE id IN (SELECT value FROM json_each(?)) AND +shared = 0";
    sqlx::query(update).bind(json(ids)).execute(db).await.map(drop)
}

impl Local {
    /// Adds the entries that are new and not forgotten, all or none. Returns how many that was.
    pub async fn append(&self, entries: &[Entry], shared: bool) -> Result<usize> {
        // Outside the transaction, which other processes wait for.
        let derived: Vec<_> = entries.iter().map(Derived::of).collect();
        self.append_derived(entries, &derived, shared).await
    }

    pub fn append_derived<'a>(
        &'a self,
        entries: &'a [Entry],
        derived: &'a [Derived],
        shared: bool,
    ) -> BoxFuture<'a, Result<usize>> {
        Box::pin(async move {
            if entries.is_empty() {
                return Ok(0);
            }
            let added = self.explained(async {
                let mut file = self.db().await;
                let mut db = super::write(&mut file).await?;
                let mut change = insert(&mut db, entries, derived, shared).await?;
                let (added, redacted) = (change.new.len(), redact(&mut db, &change.touched).await?);
                let has_redacted = !redacted.is_empty();
                change.dead.extend(redacted);
                if added > 0 {
                    index::update(&mut db, change, Known::Kept).await?;
                }
                db.commit().await.map(|()| (added, has_redacted))
            });
            let (added, has_redacted) = added.await?;
            if has_redacted || entries.iter().any(|entry| entry.kind == Event::FORGET) {
                self.finish_wipe().await?;
            }
            Ok(added)
        })
    }

    /// Rewrites the file and empties its WAL, so that no old page keeps forgotten text.
    /// Says whether that is done; if another process is in the way, the next writer tries again.
    pub async fn finish_wipe(&self) -> Result<bool> {
        self.explained(async {
            let mut db = self.db().await;
            if state::get(&mut db, WIPE_PENDING).await?.is_none() {
                return Ok(true);
            }
            let is_rewritten = sqlx::raw_sql("VACUUM").execute(&mut *db).await.is_ok();
            let checkpoint = sqlx::query_scalar::<_, bool>("PRAGMA wal_checkpoint(TRUNCATE)")
                .fetch_one(&mut *db)
                .await;
            let is_done = is_rewritten && matches!(checkpoint, Ok(false));
            if is_done {
                sqlx::query("DELETE FROM state WHERE name = ?")
                    .bind(WIPE_PENDING)
                    .execute(&mut *db)
                    .await?;
            }
            Ok(is_done)
        })
        .await
    }

    async fn entries<'q>(
        &self,
        query: sqlx::query::Query<'q, sqlx::Sqlite, sqlx::sqlite::SqliteArguments>,
    ) -> Result<Vec<Entry>> {
        self.explained(async {
            query.fetch_all(&mut *self.reader().await).await?.iter().map(entry).collect()
        })
        .await
    }

    pub(super) async fn keys(&self, query: &'static str, parameter: String) -> Result<Vec<Key>> {
        let keys = sqlx::query_scalar::<_, String>(query).bind(parameter);
        self.explained(async {
            keys.fetch_all(&mut *self.reader().await).await?.iter().map(|text| key(text)).collect()
        })
        .await
    }

    pub fn entries_of<'a>(
        &'a self,
        incidents: &'a BTreeSet<Key>,
    ) -> BoxFuture<'a, Result<Vec<Entry>>> {
        Box::pin(async move {
            let placed = self.explained(async { of(&mut *self.reader().await, incidents).await });
            Ok(placed.await?.into_iter().map(|(_, entry)| entry).collect())
        })
    }

    pub async fn versions(&self, incidents: &BTreeSet<Key>) -> Result<HashMap<Key, Version>> {
        let query = "SELECT incident, count(*), max(position) FROM entries
            WHERE incident IN (SELECT value FROM json_each(?)) GROUP BY incident";
        let rows = sqlx::query_as::<_, (String, i64, i64)>(query).bind(json(incidents));
        self.explained(async {
            let rows = rows.fetch_all(&mut *self.reader().await).await?;
            rows.into_iter().map(|(text, count, last)| Ok((key(&text)?, (count, last)))).collect()
        })
        .await
    }

    /// The next few, each with its position.
    pub fn entries_after(&self, position: i64) -> BoxFuture<'_, Result<Vec<(i64, Entry)>>> {
        Box::pin(async move {
            let query = select_entries!("WHERE position > ? ORDER BY position LIMIT 1000");
            self.explained(async {
                placed(&query.bind(position).fetch_all(&mut *self.reader().await).await?)
            })
            .await
        })
    }

    /// The oldest entries that the team database is not known to hold.
    pub async fn waiting(&self, limit: u32) -> Result<Vec<Entry>> {
        self.entries(select_entries!("WHERE shared = 0 ORDER BY position LIMIT ?").bind(limit))
            .await
    }

    pub async fn count_waiting(&self) -> Result<u64> {
        self.explained(
            sqlx::query_scalar("SELECT count(*) FROM entries WHERE shared = 0")
                .fetch_one(&mut *self.reader().await),
        )
        .await
    }

    pub async fn keys_at(&self, positions: &[i64]) -> Result<Vec<Key>> {
        let query =
            "SELECT incident FROM entries WHERE position IN (SELECT value FROM json_each(?))";
        if positions.is_empty() { Ok(Vec::new()) } else { self.keys(query, json(positions)).await }
    }

    pub async fn keys_starting(&self, prefix: &str) -> Result<Vec<Key>> {
        let query = "SELECT DISTINCT incident FROM entries WHERE incident >= ?1 AND incident < ?1 || '~' LIMIT 20";
        self.keys(query, prefix.to_owned()).await
    }

    /// The incidents with an entry that holds `text`. It reads the whole log.
    pub async fn keys_holding(&self, text: &str) -> Result<Vec<Key>> {
        self.keys(
            "SELECT DISTINCT incident FROM entries WHERE instr(body, ?) > 0 LIMIT 100",
            text.to_owned(),
        )
        .await
    }

    /// Each mark's hash, with an incident that bears it, oldest first.
    pub async fn marked(&self, marks: &[Mark<'_>]) -> Result<Vec<(i64, Key)>> {
        let query = "SELECT mark, incident FROM entry_marks JOIN entries USING (position)
            WHERE mark IN (SELECT value FROM json_each(?)) ORDER BY position";
        let rows = sqlx::query_as::<_, (i64, String)>(query)
            .bind(json(marks.iter().map(|mark| mark.hash())));
        self.explained(async {
            rows.fetch_all(&mut *self.reader().await)
                .await?
                .iter()
                .map(|(mark, text)| Ok((*mark, key(text)?)))
                .collect()
        })
        .await
    }
}

async fn insert<'a>(
    db: &mut SqliteConnection,
    entries: &[Entry],
    derived: &'a [Derived],
    shared: bool,
) -> sqlx::Result<Change<'a>> {
    let ids: Vec<_> = entries.iter().map(|entry| entry.id.as_str()).collect();
    let known = "SELECT id FROM entries WHERE id IN (SELECT value FROM json_each(?))";
    let mut known: HashSet<String> =
        sqlx::query_scalar(known).bind(json(&ids)).fetch_all(&mut *db).await?.into_iter().collect();
    if shared && !known.is_empty() {
        mark_shared(db, &ids).await?;
    }
    let tombstones = "SELECT incident FROM entries WHERE incident IN (SELECT value FROM json_each(?)) AND kind = 'forget'";
    let incidents = json(entries.iter().map(|entry| &entry.incident));
    let mut forgotten: HashSet<String> = sqlx::query_scalar(tombstones)
        .bind(incidents)
        .fetch_all(&mut *db)
        .await?
        .into_iter()
        .collect();
    let is_tombstone = |entry: &Entry| entry.kind == Event::FORGET;
    forgotten.extend(
        entries.iter().filter(|entry| is_tombstone(entry)).map(|entry| entry.incident.to_string()),
    );

    let last = last_position(db).await?;
    let is_new = |(entry, _): &(&Entry, &Derived)| {
        (is_tombstone(entry) || !forgotten.contains(entry.incident.as_str()))
            && known.insert(entry.id.clone())
    };
    let new: Vec<_> = (last + 1..).zip(entries.iter().zip(derived).filter(is_new)).collect();
    for rows in new.chunks(ROWS_A_STATEMENT) {
        let mut insert = QueryBuilder::new("INSERT INTO entries ");
        insert.push_values(rows, |mut row, (position, (entry, derived))| {
            row.push_bind(position).push_bind(&entry.id).push_bind(entry.incident.as_str());
            row.push_bind(&entry.kind).push_bind(entry.version).push_bind(&entry.body);
            row.push_bind(&entry.source).push_bind(derived.evidence).push_bind(shared);
        });
        insert.build().persistent(rows.len() == 1).execute(&mut *db).await?;
    }
    let added = || new.iter().map(|(_, (entry, _))| *entry);
    let mut change = Change {
        new: new.iter().map(|(position, (_, derived))| (*position, *derived)).collect(),
        dead: Vec::new(),
        touched: added().map(|entry| entry.incident.clone()).collect(),
    };
    let buried: BTreeSet<_> =
        added().filter(|entry| is_tombstone(entry)).map(|entry| entry.incident.clone()).collect();
    if !buried.is_empty() {
        let doomed: Vec<_> = of(db, &buried).await?.into_iter().map(|(_, entry)| entry).collect();
        change.touched.extend(merge_partners(&doomed));
        let delete = "DELETE FROM entries WHERE incident IN (SELECT value FROM json_each(?)) AND kind <> 'forget' RETURNING position";
        change.dead = sqlx::query_scalar(delete).bind(json(&buried)).fetch_all(&mut *db).await?;
        note_wipe(db, &change.dead).await?;
    }
    Ok(change)
}

/// Deletes the entries that the redactions of these incidents name, and returns their positions.
pub(super) async fn redact(
    db: &mut SqliteConnection,
    incidents: &BTreeSet<Key>,
) -> sqlx::Result<Vec<i64>> {
    let redactions = select_entries!(
        "WHERE incident IN (SELECT value FROM json_each(?)) AND kind = 'redaction'"
    );
    let redactions = redactions.bind(json(incidents)).fetch_all(&mut *db).await?;
    let delete = "DELETE FROM entries WHERE id IN (SELECT value FROM json_each(?)) AND +incident = ? RETURNING position";
    let mut positions: Vec<i64> = Vec::new();
    for redaction in redactions.iter().map(entry) {
        let redaction = redaction?;
        let delete = sqlx::query_scalar::<_, i64>(delete).bind(json(redaction.redacted_ids()));
        positions.extend(delete.bind(redaction.incident.as_str()).fetch_all(&mut *db).await?);
    }
    note_wipe(db, &positions).await.map(|()| positions)
}

async fn note_wipe(db: &mut SqliteConnection, deleted: &[i64]) -> sqlx::Result<()> {
    if deleted.is_empty() { Ok(()) } else { state::set(db, WIPE_PENDING, "").await }
}

//! The team's log: pushing to it, and pulling from it.

use std::collections::HashSet;

use sqlx::{PgConnection, Row, postgres::PgRow};

use super::cards::{self, Card};
use crate::{
    domain::{Entry, Event, FORMAT, Key},
    store::local::Checkpoint,
};

pub struct Head {
    pub team: String,
    pub schema: i32,
    pub latest: Checkpoint,
    /// It still holds the write that this client saw last.
    pub is_continuous: bool,
}

pub async fn head(db: &mut PgConnection, seen: &Checkpoint) -> sqlx::Result<Head> {
    let mut db = super::read(db).await?;
    let query = "SELECT team, schema, sequence, token,
            EXISTS (SELECT FROM faildna.writes w WHERE w.sequence = $1 AND w.token = $2)
        FROM faildna.head JOIN faildna.writes USING (sequence)";
    let (team, schema, sequence, token, is_continuous) =
        sqlx::query_as(query).bind(seen.sequence).bind(&seen.token).fetch_one(&mut *db).await?;
    db.commit().await?;
    Ok(Head { team, schema, latest: Checkpoint { sequence, token }, is_continuous })
}

pub struct Pushed {
    /// The last number before this push.
    pub previous: i64,
    pub latest: Checkpoint,
    pub added: usize,
}

/// Adds what the log lacks and has not forgotten. Pushing twice is harmless.
pub async fn push(
    db: &mut PgConnection,
    entries: &[Entry],
    cards: &[Card<'_>],
) -> sqlx::Result<Pushed> {
    let is_evidence = |entry: &Entry| entry.event().is_none_or(|event| event.is_evidence());
    let evidence: Vec<_> = entries.iter().map(is_evidence).collect();
    let mut db = super::write(db).await?;
    let previous: i64 = sqlx::query_scalar("SELECT sequence FROM faildna.head FOR UPDATE")
        .fetch_one(&mut *db)
        .await?;
    let column = |pick: fn(&Entry) -> &str| entries.iter().map(pick).collect::<Vec<_>>();
    let insert = "INSERT INTO faildna.entries
        SELECT $1 + row_number() OVER (ORDER BY place), id, incident, kind, version, body, source, evidence
        FROM unnest($2::text[], $3::text[], $4::text[], $5::int[], $6::text[], $7::text[], $8::bool[])
            WITH ORDINALITY AS new (id, incident, kind, version, body, source, evidence, place)
        WHERE (SELECT 1 FROM faildna.entries e WHERE e.id = new.id) IS NULL
            AND (kind = 'forget' OR (SELECT 1 FROM faildna.entries e
                WHERE e.incident = new.incident AND e.kind || '' = 'forget' LIMIT 1) IS NULL)
        RETURNING id";
    let added: Vec<String> = sqlx::query_scalar(insert)
        .bind(previous)
        .bind(column(|entry| &entry.id))
        .bind(column(|entry| entry.incident.as_str()))
        .bind(column(|entry| &entry.kind))
        .bind(entries.iter().map(|entry| entry.version).collect::<Vec<_>>())
        .bind(column(|entry| &entry.body))
        .bind(column(|entry| &entry.source))
        .bind(evidence)
        .fetch_all(&mut *db)
        .await?;
    let added: HashSet<_> = added.into_iter().collect();
    let cards: Vec<_> = cards.iter().filter(|card| added.contains(&card.entry.id)).collect();
    cards::put(&mut db, &cards).await?;
    let mut dead: Vec<String> = cards.iter().flat_map(|card| card.supersedes.clone()).collect();
    let buried: Vec<_> = (entries.iter())
        .filter(|entry| entry.kind == Event::FORGET && added.contains(&entry.id))
        .map(|entry| entry.incident.as_str())
        .collect();
    if !buried.is_empty() {
        let wipe = "DELETE FROM faildna.entries WHERE incident = ANY($1) AND kind <> 'forget' RETURNING id";
        dead.extend(sqlx::query_scalar::<_, String>(wipe).bind(buried).fetch_all(&mut *db).await?);
    }
    dead.extend(redact(&mut db, &column(|entry| entry.incident.as_str())).await?);
    cards::remove(&mut db, &dead).await?;

    let sequence = previous + added.len() as i64;
    let advance = "WITH head AS (UPDATE faildna.head SET sequence = $1),
            new AS (INSERT INTO faildna.writes VALUES ($1, gen_random_uuid()::text) ON CONFLICT DO NOTHING RETURNING token)
        SELECT token FROM new UNION ALL SELECT token FROM faildna.writes WHERE sequence = $1";
    let token = sqlx::query_scalar(advance).bind(sequence).fetch_one(&mut *db).await?;
    db.commit().await?;
    Ok(Pushed { previous, latest: Checkpoint { sequence, token }, added: added.len() })
}

/// Deletes what the redactions of these incidents name, even if a host has just offered it again.
async fn redact(db: &mut PgConnection, incidents: &[&str]) -> sqlx::Result<Vec<String>> {
    let delete = "DELETE FROM faildna.entries e USING (
            SELECT incident, json_array_elements_text(body::json -> 'entries') AS id
            FROM faildna.entries WHERE kind = 'redaction' AND incident = ANY($1)
        ) named WHERE e.id = named.id AND e.incident = named.incident RETURNING e.id";
    sqlx::query_scalar(delete).bind(incidents).fetch_all(db).await
}

/// A row that was changed on the server must not get into every mirror.
fn entry(row: &PgRow) -> sqlx::Result<Entry> {
    let incident = Key::parse(row.try_get(1)?)
        .ok_or_else(|| sqlx::Error::Decode("a key is malformed".into()))?;
    crate::store::intact(Entry {
        id: row.try_get(0)?,
        incident,
        kind: row.try_get(2)?,
        version: row.try_get(3)?,
        body: row.try_get(4)?,
        source: row.try_get(5)?,
    })
}

macro_rules! select_entries {
    ($condition:literal) => {
        sqlx::query(concat!(
            "SELECT id, incident, kind, version, body, source FROM faildna.entries WHERE ",
            $condition,
            // The sum keeps the planner from walking the whole log to save a sort.
            " ORDER BY sequence + 0"
        ))
    };
}

async fn entries(
    db: &mut PgConnection,
    query: sqlx::query::Query<'_, sqlx::Postgres, sqlx::postgres::PgArguments>,
) -> sqlx::Result<Vec<Entry>> {
    let mut db = super::read(db).await?;
    let rows = query.fetch_all(&mut *db).await?;
    db.commit().await?;
    rows.iter().map(entry).collect()
}

pub async fn between(db: &mut PgConnection, after: i64, last: i64) -> sqlx::Result<Vec<Entry>> {
    entries(db, select_entries!("sequence > $1 AND sequence <= $2").bind(after).bind(last)).await
}

pub async fn of_incidents(
    db: &mut PgConnection,
    incidents: &[Key],
    after: i64,
) -> sqlx::Result<Vec<Entry>> {
    let incidents: Vec<_> = incidents.iter().map(Key::as_str).collect();
    let mut db = super::read(db).await?;
    let entries = of_incidents_within(&mut db, &incidents, after).await?;
    db.commit().await.map(|()| entries)
}

/// In a transaction that has begun.
pub(super) async fn of_incidents_within(
    db: &mut PgConnection,
    incidents: &[&str],
    after: i64,
) -> sqlx::Result<Vec<Entry>> {
    let query = select_entries!("incident = ANY($1) AND sequence + 0 > $2");
    query.bind(incidents).bind(after).fetch_all(db).await?.iter().map(entry).collect()
}

/// What even a mirror that is far behind must fetch: each `forget`, and one entry of a newer format.
pub async fn urgent(db: &mut PgConnection, after: i64) -> sqlx::Result<Vec<Entry>> {
    let query = select_entries!(
        // The kinds are found by skipping through their index, so the log's length does not count.
        "sequence = ANY(ARRAY(
            WITH RECURSIVE kinds AS (
                (SELECT kind, version FROM faildna.entries ORDER BY kind, version LIMIT 1)
                UNION ALL SELECT next.* FROM kinds, LATERAL (SELECT kind, version FROM faildna.entries e
                    WHERE (e.kind, e.version) > (kinds.kind, kinds.version) ORDER BY kind, version LIMIT 1) next
            )
            SELECT sequence FROM faildna.entries WHERE kind = 'forget' AND sequence + 0 > $1
            UNION ALL SELECT (SELECT sequence FROM faildna.entries e
                    WHERE (e.kind, e.version) = (kinds.kind, kinds.version) AND sequence + 0 > $1 LIMIT 1)
                FROM kinds WHERE kind <> ALL($2) OR version > $3))"
    );
    entries(db, query.bind(after).bind(Event::KINDS).bind(FORMAT)).await
}

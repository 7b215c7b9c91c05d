//! The team's index by wording. It follows the log, and any host that may write moves it on.

use std::collections::{BTreeSet, HashMap};

use sqlx::PgConnection;

use super::{cards, log, search::keyword_vector};
use crate::{
    domain::Key,
    history::{Log, merge_partners},
    store::indexed::{self, Filed, Indexed},
};

/// A reader makes up for no more entries than this that the index lacks.
const LONGEST_TAIL: i64 = 2000;

async fn may(db: &mut PgConnection, privilege: &str) -> sqlx::Result<bool> {
    let query = "SELECT coalesce(has_table_privilege(to_regclass('faildna.summaries'), $1), false)";
    sqlx::query_scalar(query).bind(privilege).fetch_one(db).await
}

/// The incidents that have changed since they were indexed. `None` if the index cannot be used.
pub async fn tail(db: &mut PgConnection) -> sqlx::Result<Option<BTreeSet<Key>>> {
    let mut db = super::read(db).await?;
    let query =
        "SELECT ARRAY(SELECT incident FROM faildna.entries WHERE sequence > indexed.sequence)
        FROM faildna.indexed, faildna.head
        WHERE (version = $1 OR indexed.sequence = 0) AND head.sequence - indexed.sequence <= $2";
    let query =
        sqlx::query_scalar::<_, Vec<String>>(query).bind(indexed::VERSION).bind(LONGEST_TAIL);
    let keys =
        if may(&mut db, "SELECT").await? { query.fetch_optional(&mut *db).await? } else { None };
    db.commit().await?;
    Ok(keys.map(|keys| keys.iter().filter_map(|key| Key::parse(key)).collect()))
}

/// Takes what was forgotten or redacted in these incidents out of the index, however far behind that
/// is, and whoever else is working on it.
pub async fn erase(db: &mut PgConnection, incidents: Vec<String>) -> sqlx::Result<()> {
    let mut db = super::write(db).await?;
    if may(&mut db, "UPDATE").await? {
        sqlx::raw_sql("SELECT FROM faildna.indexed FOR UPDATE").execute(&mut *db).await?;
        refresh(&mut db, incidents).await?;
    }
    db.commit().await
}

/// Indexes up to `most` further entries, and returns how many are left. `None` if this host may not, or
/// another is doing it.
pub async fn advance(db: &mut PgConnection, most: usize) -> sqlx::Result<Option<u64>> {
    let mut db = super::write(db).await?;
    let lock = "SELECT version, indexed.sequence, head.sequence FROM faildna.indexed, faildna.head
        WHERE version <= $1 FOR UPDATE OF indexed SKIP LOCKED";
    let lock = sqlx::query_as::<_, (i32, i64, i64)>(lock).bind(indexed::VERSION);
    let state =
        if may(&mut db, "UPDATE").await? { lock.fetch_optional(&mut *db).await? } else { None };
    let Some((version, done, end)) = state else { return db.commit().await.map(|()| None) };
    // Each incident's rows are replaced in turn, so an older version's need no clearing.
    let done = if version == indexed::VERSION { done } else { 0 };
    let last = end.min(done + most as i64);
    if last > done {
        let touched =
            "SELECT DISTINCT incident FROM faildna.entries WHERE sequence > $1 AND sequence <= $2";
        let keys = sqlx::query_scalar(touched).bind(done).bind(last).fetch_all(&mut *db).await?;
        refresh(&mut db, keys).await?;
        let save = sqlx::query("UPDATE faildna.indexed SET version = $1, sequence = $2");
        save.bind(indexed::VERSION).bind(last).execute(&mut *db).await?;
    }
    db.commit().await.map(|()| Some((end - last).unsigned_abs()))
}

async fn refresh(db: &mut PgConnection, keys: Vec<String>) -> sqlx::Result<()> {
    let (mut log, mut read, mut left) = (Log::default(), BTreeSet::new(), Vec::new());
    let mut wanted: BTreeSet<_> = keys.iter().filter_map(|key| Key::parse(key)).collect();
    while !wanted.is_empty() {
        let keys: Vec<_> = wanted.iter().map(Key::as_str).collect();
        let delete =
            "DELETE FROM faildna.summaries WHERE record = ANY($1) RETURNING wording, merged";
        let old: Vec<(i64, Vec<String>)> =
            sqlx::query_as(delete).bind(&keys).fetch_all(&mut *db).await?;
        let entries = log::of_incidents_within(db, &keys, 0).await?;
        cards::renew(db, &entries).await?;
        entries.iter().for_each(|entry| log.add(entry));
        read.append(&mut wanted);
        // An incident that was forgotten no longer says what it was merged with.
        let mut partners = merge_partners(&entries);
        partners
            .extend(old.iter().flat_map(|(_, merged)| merged).filter_map(|key| Key::parse(key)));
        wanted = &partners - &read;
        left.extend(old.into_iter().map(|(wording, _)| wording));
    }
    let incidents = log.into_incidents();
    let indexed = Indexed::all(&incidents);
    put_wordings(db, indexed.iter().flat_map(|one| &one.wordings).collect()).await?;
    put_summaries(db, &indexed).await?;
    let unused = "DELETE FROM faildna.wordings w WHERE id = ANY($1)
        AND (SELECT 1 FROM faildna.summaries WHERE wording = w.id LIMIT 1) IS NULL";
    sqlx::query(unused).bind(left).execute(db).await.map(drop)
}

async fn put_wordings(db: &mut PgConnection, all: Vec<&Filed>) -> sqlx::Result<()> {
    let distinct: HashMap<_, _> = all.into_iter().map(|wording| (wording.id, wording)).collect();
    let all = || distinct.values();
    let terms = |one: &&Filed| keyword_vector(one.keywords.terms.iter().map(|term| (*term, 1.0)));
    let insert = "INSERT INTO faildna.wordings AS old SELECT id, text, signatures::bigint[], terms
        FROM unnest($1::bigint[], $2::text[], $3::text[], $4::sparsevec[]) AS new (id, text, signatures, terms)
        WHERE (SELECT 1 FROM faildna.wordings w WHERE w.id = new.id AND w.terms = new.terms) IS NULL
        ON CONFLICT (id) DO UPDATE SET (signatures, terms) = (excluded.signatures, excluded.terms)";
    sqlx::query(insert)
        .persistent(false)
        .bind(all().map(|one| one.id).collect::<Vec<_>>())
        .bind(all().map(|one| one.text.as_str()).collect::<Vec<_>>())
        .bind(all().map(|one| cards::signatures(&one.keywords)).collect::<Vec<_>>())
        .bind(all().map(terms).collect::<Vec<_>>())
        .execute(db)
        .await
        .map(drop)
}

async fn put_summaries(db: &mut PgConnection, indexed: &[Indexed<'_>]) -> sqlx::Result<()> {
    let mut rows = Vec::new();
    for one in indexed {
        let keys: Vec<_> = one.incident.records().map(|record| record.key.as_str()).collect();
        let merged = format!("{{{}}}", if keys.len() > 1 { keys.join(",") } else { String::new() });
        rows.extend(
            one.wordings.iter().zip(keys).map(|(own, key)| (own.id, key, merged.clone(), one)),
        );
    }
    let insert =
        "INSERT INTO faildna.summaries SELECT wording, rank, record, merged::text[], harmed, packed
        FROM unnest($1::bigint[], $2::smallint[], $3::text[], $4::text[], $5::bigint[], $6::bytea[])
            AS new (wording, rank, record, merged, harmed, packed) ORDER BY wording";
    sqlx::query(insert)
        .bind(rows.iter().map(|(wording, ..)| *wording).collect::<Vec<_>>())
        .bind(rows.iter().map(|(.., one)| one.rank as i16).collect::<Vec<_>>())
        .bind(rows.iter().map(|(_, key, ..)| *key).collect::<Vec<_>>())
        .bind(rows.iter().map(|(_, _, merged, _)| merged.as_str()).collect::<Vec<_>>())
        .bind(rows.iter().map(|(.., one)| one.harmed).collect::<Vec<_>>())
        .bind(rows.iter().map(|(.., one)| one.packed.as_slice()).collect::<Vec<_>>())
        .execute(db)
        .await
        .map(drop)
}

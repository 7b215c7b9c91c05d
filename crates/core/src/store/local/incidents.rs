//! Keeping each incident's rows in step with its entries.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use sqlx::{QueryBuilder, SqliteConnection};

use super::{
    blocks, json,
    log::{self, ROWS_A_STATEMENT},
};
use crate::{
    domain::{Event, Incident, Key, Status, moment},
    history::{Log, merge_partners},
    store::{derived::service_hash, indexed::Indexed},
};

/// Whether the keywords of a wording that is known already are trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Known {
    Kept,
    Remade,
}

/// Makes the rows of these incidents anew, and drops those of the deleted entries at `dead`.
/// Returns the positions of their entries that an edit has superseded.
pub(super) async fn refresh(
    db: &mut SqliteConnection,
    mut wanted: BTreeSet<Key>,
    dead: &[i64],
    known: Known,
) -> sqlx::Result<Vec<i64>> {
    let (mut log, mut first) = (Log::default(), BTreeMap::<Key, i64>::new());
    let (mut read, mut positions, mut versions) = (BTreeSet::new(), dead.to_vec(), Vec::new());
    while !wanted.is_empty() {
        let (places, entries): (Vec<_>, Vec<_>) = log::of(db, &wanted).await?.into_iter().unzip();
        read.append(&mut wanted);
        wanted = &merge_partners(&entries) - &read;
        for (position, entry) in places.into_iter().zip(entries) {
            log.add(&entry);
            first
                .entry(entry.incident.clone())
                .and_modify(|at| *at = position.min(*at))
                .or_insert(position);
            positions.push(position);
            versions.extend((entry.kind == Event::INCIDENT).then_some((
                position,
                entry.incident,
                entry.id,
            )));
        }
    }
    versions.retain(|(_, key, id)| log.is_superseded(key, id));
    let incidents = log.into_incidents();
    let indexed = Indexed::all(&incidents);

    let left = remove(db, &positions).await?;
    let (numbers, mut changed) = file_wordings(db, &indexed, known).await?;
    let position = |incident: &Incident| first.get(&incident.key).copied().unwrap_or_default();
    let mut rows = Vec::new();
    for one in &indexed {
        let records = (0_i64..).zip(one.incident.records()).zip(&one.wordings);
        rows.extend(records.filter_map(|((place, record), wording)| {
            Some((position(one.incident), place, record, *numbers.get(&wording.id)?, one))
        }));
    }
    rows.sort_unstable_by_key(|(position, place, ..)| (*position, *place));
    for rows in rows.chunks(ROWS_A_STATEMENT) {
        let mut insert = QueryBuilder::new("INSERT OR REPLACE INTO summaries ");
        insert.push_values(rows, |mut row, (position, _, _, wording, one)| {
            row.push_bind(wording).push_bind(one.rank as i64).push_bind(position);
            row.push_bind(one.harmed).push_bind(&one.packed);
        });
        insert.build().persistent(rows.len() == 1).execute(&mut *db).await?;
        let mut insert = QueryBuilder::new("INSERT OR REPLACE INTO records ");
        insert.push_values(rows, |mut row, (position, place, record, wording, one)| {
            let incident = one.incident;
            row.push_bind(position).push_bind(place).push_bind(incident.key.as_str());
            row.push_bind(wording).push_bind(one.rank as i64);
            row.push_bind(service_hash(&record.service)).push_bind(incident.status == Status::Open);
            row.push_bind(!moment(incident.started_at)).push_bind(moment(incident.last_activity()));
            row.push_bind(one.harmed);
        });
        insert.build().persistent(rows.len() == 1).execute(&mut *db).await?;
    }
    let left: Vec<_> =
        left.into_iter().filter(|old| !numbers.values().any(|new| new == old)).collect();
    changed.extend(drop_unused(db, &left).await?);
    blocks::repack_all_spaces(db, &changed).await?;
    Ok(versions.into_iter().map(|(position, ..)| position).collect())
}

/// Returns the wordings that they had.
async fn remove(db: &mut SqliteConnection, positions: &[i64]) -> sqlx::Result<BTreeSet<i64>> {
    let delete = "DELETE FROM records WHERE position IN (SELECT value FROM json_each(?))
        RETURNING wording, rank, position";
    let old: Vec<(i64, i64, i64)> =
        sqlx::query_as(delete).bind(json(positions)).fetch_all(&mut *db).await?;
    if !old.is_empty() {
        let delete = "DELETE FROM summaries WHERE (wording, rank, position)
            IN (SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?))";
        sqlx::query(delete).bind(json(&old)).execute(db).await?;
    }
    Ok(old.into_iter().map(|(wording, ..)| wording).collect())
}

/// Returns each wording's number by its id, and the numbers of those that were written.
async fn file_wordings(
    db: &mut SqliteConnection,
    indexed: &[Indexed<'_>],
    known: Known,
) -> sqlx::Result<(HashMap<i64, i64>, Vec<i64>)> {
    let mut wordings = HashMap::new();
    for (at, one) in indexed.iter().enumerate() {
        let has_failed = one.incident.active_attempts().any(|tried| tried.outcome.is_failure());
        for wording in &one.wordings {
            wordings.entry(wording.id).or_insert((at, wording, false)).2 |= has_failed;
        }
    }
    let find =
        "SELECT id, number, urgent FROM wordings WHERE id IN (SELECT value FROM json_each(?))";
    let found: Vec<(i64, i64, bool)> =
        sqlx::query_as(find).bind(json(wordings.keys())).fetch_all(&mut *db).await?;
    let mut numbers = HashMap::new();
    for (id, number, is_urgent) in found {
        numbers.insert(id, number);
        if known == Known::Kept && wordings.get(&id).is_some_and(|(.., new)| is_urgent || !new) {
            wordings.remove(&id);
        }
    }
    let mut new: Vec<_> = wordings.into_values().collect();
    new.sort_unstable_by_key(|(at, wording, _)| (*at, wording.id));
    let mut written = Vec::new();
    for rows in new.chunks(ROWS_A_STATEMENT) {
        let mut insert = QueryBuilder::new("INSERT INTO wordings (id, text, urgent, packed) ");
        insert.push_values(rows, |mut row, (_, wording, has_failed)| {
            row.push_bind(wording.id).push_bind(&wording.text).push_bind(has_failed);
            row.push_bind(blocks::pack_keywords(&wording.keywords));
        });
        insert.push(
            " ON CONFLICT (id) DO UPDATE SET text = excluded.text, packed = excluded.packed,
                urgent = max(urgent, excluded.urgent) RETURNING id, number",
        );
        let rows: Vec<(i64, i64)> =
            insert.build_query_as().persistent(false).fetch_all(&mut *db).await?;
        written.extend(rows.iter().map(|(_, number)| number));
        numbers.extend(rows);
    }
    Ok((numbers, written))
}

/// Drops those of `wordings` that no incident has, and the vectors that only they used.
pub(super) async fn drop_unused(
    db: &mut SqliteConnection,
    wordings: &[i64],
) -> sqlx::Result<Vec<i64>> {
    if wordings.is_empty() {
        return Ok(Vec::new());
    }
    let delete = "DELETE FROM wordings WHERE number IN (SELECT value FROM json_each(?))
        AND NOT EXISTS (SELECT 1 FROM summaries WHERE wording = number) RETURNING number, text";
    let dropped: Vec<(i64, String)> =
        sqlx::query_as(delete).bind(json(wordings)).fetch_all(&mut *db).await?;
    let vectors = "DELETE FROM vectors WHERE text IN (SELECT value FROM json_each(?))
        AND NOT EXISTS (SELECT 1 FROM wordings WHERE wordings.text = vectors.text)";
    sqlx::query(vectors).bind(json(dropped.iter().map(|(_, text)| text))).execute(db).await?;
    Ok(dropped.into_iter().map(|(number, _)| number).collect())
}

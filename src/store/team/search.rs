//! The search in pgvector. It scores every index row, as the local scan does.

use std::collections::BTreeMap;

use pgvector::SparseVector;
use sqlx::PgConnection;

use crate::{
    domain::Key,
    matching::{Cutoff, INDEX_VERSION, Query},
    store::search::{BEST, FEW_UNEMBEDDED, Meaning, SLACK},
};

/// pgvector's limits for a sparse vector.
const DIMENSIONS: u32 = 1_000_000_000;
const MOST_TERMS: usize = 16_000;

/// Terms that collide add up, so a collision can only nominate too much.
pub(super) fn keyword_vector(terms: impl Iterator<Item = (u32, f32)>) -> SparseVector {
    let mut weights = BTreeMap::new();
    for (term, weight) in terms.take(MOST_TERMS) {
        *weights.entry((term % DIMENSIONS).cast_signed()).or_insert(0.0) += weight;
    }
    SparseVector::from_map(&weights, DIMENSIONS.cast_signed())
}

const NOMINATE: &str = "
    WITH near AS (
        SELECT text, max(1 - (embedding <=> $1::halfvec)) AS cosine
        FROM faildna.vectors WHERE space = $2 GROUP BY text
    ), scored AS MATERIALIZED (
        SELECT incident, version, signatures && $4 AS signed, cosine IS NOT NULL AS embedded,
            $5 * coalesce(cosine, 0) - (terms <#> $3) AS affinity
        FROM faildna.cards LEFT JOIN near USING (text)
    ), nominated AS (
        (SELECT incident FROM scored WHERE signed OR affinity > 0 ORDER BY affinity + signed::int DESC LIMIT $8)
        UNION (SELECT incident FROM scored s
            WHERE (signed OR affinity >= CASE WHEN embedded THEN $6 ELSE $7 END)
            AND (SELECT count(*) FROM faildna.entries e WHERE e.incident = s.incident AND evidence) > 0)
        UNION (SELECT incident FROM scored WHERE $2 <> '' AND NOT embedded LIMIT $9)
    )
    SELECT ARRAY(SELECT incident FROM nominated), count(*),
        count(*) FILTER (WHERE $2 <> '' AND NOT embedded), count(*) FILTER (WHERE version <> $10)
    FROM scored";

pub struct Nominated {
    pub keys: Vec<Key>,
    pub documents: usize,
    /// Index rows that have no vector in the query's space.
    pub unembedded: usize,
    /// Another version made some index rows, so their keywords may not be this version's.
    pub has_foreign_rows: bool,
}

pub async fn nominate(
    db: &mut PgConnection,
    query: &Query,
    meaning: Option<&Meaning>,
    cutoff: &Cutoff,
) -> sqlx::Result<Nominated> {
    let mut db = super::scan(db).await?;
    let (keys, rows, unembedded, foreign): (Vec<String>, i64, i64, i64) = sqlx::query_as(NOMINATE)
        .bind(meaning.map(|meaning| pgvector::Vector::from(meaning.vector.to_f32())))
        .bind(meaning.map(|meaning| meaning.space.key()).unwrap_or_default())
        .bind(keyword_vector(query.terms().iter().copied()))
        .bind(
            query.signatures().iter().map(|signature| signature.cast_signed()).collect::<Vec<_>>(),
        )
        .bind(f64::from(cutoff.slope))
        .bind(f64::from(cutoff.floor - SLACK))
        .bind(f64::from(cutoff.keyword_floor - SLACK))
        .bind(BEST as i64)
        .bind(FEW_UNEMBEDDED as i64)
        .bind(INDEX_VERSION.cast_signed())
        .fetch_one(&mut *db)
        .await?;
    db.commit().await?;
    Ok(Nominated {
        keys: parsed(&keys),
        documents: rows.try_into().unwrap_or(0),
        unembedded: unembedded.try_into().unwrap_or(0),
        has_foreign_rows: foreign > 0,
    })
}

/// The incidents with this name mark, or whose key starts with `prefix`.
pub async fn named(db: &mut PgConnection, name: i64, prefix: &str) -> sqlx::Result<Vec<Key>> {
    let mut db = super::read(db).await?;
    let query = "SELECT incident FROM faildna.cards WHERE name = $1
        UNION (SELECT incident FROM faildna.entries WHERE $2 <> '' AND incident >= $2 AND incident < $2 || '~' LIMIT 100)";
    let keys: Vec<String> =
        sqlx::query_scalar(query).bind(name).bind(prefix).fetch_all(&mut *db).await?;
    db.commit().await.map(|()| parsed(&keys))
}

fn parsed(keys: &[String]) -> Vec<Key> {
    keys.iter().filter_map(|key| Key::parse(key)).collect()
}

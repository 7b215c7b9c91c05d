//! The search in pgvector. It scores every wording, as the local scan does.

use std::collections::BTreeMap;

use jiff::Timestamp;
use pgvector::SparseVector;
use sqlx::{PgConnection, Postgres};

use crate::{
    domain::{Key, moment},
    matching::Query,
    store::{
        indexed::{Sample, Summaries},
        search::{BEST, FEW_UNEMBEDDED, MOST_HARMED, Meaning, SLACK, thresholds},
    },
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

/// Scores each row of a table, and picks the `$id` of the best, of those that pass, of a few without
/// vectors, and of the best that meet `$harmed`.
macro_rules! nominate {
    ($table:literal, $id:literal, $evidence:literal, $harmed:literal) => {
        concat!(
            "WITH near AS (
                SELECT text, max(1 - (embedding <=> $1::halfvec)) AS cosine
                FROM faildna.vectors WHERE space = $2 GROUP BY text
            ), scored AS MATERIALIZED (
                SELECT ", $id, " AS id, signatures && $4 AS signed, cosine IS NOT NULL AS embedded,
                    $5 * coalesce(cosine, 0) - (terms <#> $3) AS affinity
                FROM ", $table, " LEFT JOIN near USING (text)
            ), nominated AS (
                (SELECT id FROM scored WHERE signed OR affinity > 0 ORDER BY affinity + signed::int DESC LIMIT $8)
                UNION (SELECT id FROM scored s
                    WHERE (signed OR affinity >= CASE WHEN embedded THEN $6 ELSE $7 END) AND ", $evidence, ")
                UNION (SELECT id FROM scored WHERE $2 <> '' AND NOT embedded LIMIT $9)
                UNION (SELECT id FROM scored WHERE affinity > $12 AND ", $harmed, " ORDER BY affinity DESC LIMIT $10)
            )
            SELECT ARRAY(SELECT id FROM nominated), count(*), count(*) FILTER (WHERE $2 <> '' AND NOT embedded) FROM scored"
        )
    };
}

const WORDINGS: &str = nominate!(
    "faildna.wordings",
    "id",
    "(SELECT 1 FROM faildna.summaries WHERE wording = s.id AND rank > 0 LIMIT 1) IS NOT NULL",
    "id IN (SELECT wording FROM faildna.summaries WHERE harmed >= $11)"
);
/// Without the index, a problem that recurs is read only in part, and the answer says so.
const CARDS: &str = nominate!(
    "faildna.cards",
    "incident",
    "(SELECT count(*) FROM faildna.entries e WHERE e.incident = s.id AND evidence) > 0 LIMIT 1000",
    "$11 IS NULL"
);

#[derive(Default)]
pub struct Nominated {
    pub samples: Vec<Sample>,
    /// In their place, where the index by wording cannot be used.
    pub keys: Vec<Key>,
    pub documents: usize,
    /// Rows that have no vector in the query's space.
    pub unembedded: usize,
}

pub struct Search<'a> {
    pub query: &'a Query,
    pub meaning: Option<&'a Meaning>,
    pub harmed_since: Timestamp,
}

impl Search<'_> {
    async fn run<T>(
        &self,
        db: &mut PgConnection,
        text: &'static str,
    ) -> sqlx::Result<(T, Nominated)>
    where
        T: for<'r> sqlx::Decode<'r, Postgres> + sqlx::Type<Postgres> + Send + Unpin,
    {
        let Self { query, meaning, harmed_since } = *self;
        let thresholds = thresholds(meaning);
        let cutoff = query.cutoff(&thresholds);
        let (ids, rows, unembedded): (T, i64, i64) = sqlx::query_as(text)
            .bind(meaning.map(|meaning| pgvector::Vector::from(meaning.vector.to_f32())))
            .bind(meaning.map(|meaning| meaning.space.key()).unwrap_or_default())
            .bind(keyword_vector(query.terms().iter().copied()))
            .bind(query.signatures().iter().map(|one| one.cast_signed()).collect::<Vec<_>>())
            .bind(f64::from(cutoff.slope))
            .bind(f64::from(cutoff.floor - SLACK))
            .bind(f64::from(cutoff.keyword_floor - SLACK))
            .bind(BEST as i64)
            .bind(FEW_UNEMBEDDED as i64)
            .bind(MOST_HARMED as i64)
            .bind(moment(Some(harmed_since)))
            .bind(f64::from(thresholds.least_affinity_of_a_look_alike()))
            .fetch_one(db)
            .await?;
        let [documents, unembedded] = [rows, unembedded].map(|count| count.try_into().unwrap_or(0));
        Ok((ids, Nominated { documents, unembedded, ..Nominated::default() }))
    }

    pub async fn by_wording(&self, db: &mut PgConnection) -> sqlx::Result<Nominated> {
        let mut db = super::scan(db).await?;
        let (ids, nominated) = self.run::<Vec<i64>>(&mut db, WORDINGS).await?;
        let samples = "SELECT id, ARRAY(SELECT packed FROM faildna.summaries WHERE wording = id ORDER BY rank DESC LIMIT 2)
            FROM unnest($1::bigint[]) AS id";
        let rows: Vec<(i64, Vec<Vec<u8>>)> =
            sqlx::query_as(samples).bind(ids).fetch_all(&mut *db).await?;
        db.commit().await?;
        let sample = |(wording, packed): (i64, Vec<_>)| {
            let has_more = packed.len() > 1;
            Some(Sample {
                first: Summaries { wording, packed: packed.into_iter().next()? },
                has_more,
            })
        };
        Ok(Nominated { samples: rows.into_iter().filter_map(sample).collect(), ..nominated })
    }

    pub async fn by_card(&self, db: &mut PgConnection) -> sqlx::Result<Nominated> {
        let mut db = super::scan(db).await?;
        let (keys, nominated) = self.run::<Vec<String>>(&mut db, CARDS).await?;
        db.commit().await.map(|()| Nominated { keys: parsed(&keys), ..nominated })
    }
}

/// Those of these wordings; with `harmed_since`, only of incidents with such harm.
pub async fn summaries(
    db: &mut PgConnection,
    wordings: &[i64],
    harmed_since: Option<Timestamp>,
) -> sqlx::Result<Vec<Summaries>> {
    let mut db = super::read(db).await?;
    let query = match harmed_since {
        None => {
            "SELECT wording, string_agg(packed, '') FROM faildna.summaries
            WHERE wording = ANY($1) AND $2::bigint IS NULL GROUP BY wording + 0, wording"
        }
        Some(_) => {
            "SELECT wording, string_agg(packed, '') FROM faildna.summaries
            WHERE wording + 0 = ANY($1) AND harmed >= $2 GROUP BY wording + 0, wording"
        }
    };
    let query = sqlx::query_as(query).bind(wordings).bind(harmed_since.map(|at| moment(Some(at))));
    let rows: Vec<(i64, Vec<u8>)> = query.fetch_all(&mut *db).await?;
    db.commit().await?;
    Ok(rows.into_iter().map(|(wording, packed)| Summaries { wording, packed }).collect())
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

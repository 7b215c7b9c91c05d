//! Vectors by text and space.

use std::collections::{BTreeSet, HashMap};

use sqlx::QueryBuilder;

use super::{Local, blocks, json, log::ROWS_A_STATEMENT};
use crate::{domain::Key, error::Result, store::derived::Embedded};

impl Local {
    pub async fn vectors(&self, space: &str, texts: &[&str]) -> Result<HashMap<String, Vec<u8>>> {
        let query = "SELECT text, data FROM vectors WHERE text IN (SELECT value FROM json_each(?)) AND space = ?";
        let rows = self
            .explained(
                sqlx::query_as(query)
                    .bind(json(texts))
                    .bind(space)
                    .fetch_all(&mut *self.reader().await),
            )
            .await?;
        Ok(rows.into_iter().collect())
    }

    /// The next few after the row `after`, in every space, and the last one's row.
    pub async fn vectors_after(&self, after: i64) -> Result<(Vec<Embedded>, i64)> {
        let query = "SELECT rowid, text, space, data FROM vectors WHERE rowid > ? ORDER BY rowid LIMIT 1000";
        let rows: Vec<(i64, String, String, Vec<u8>)> = self
            .explained(sqlx::query_as(query).bind(after).fetch_all(&mut *self.reader().await))
            .await?;
        let last = rows.last().map_or(after, |(row, ..)| *row);
        Ok((
            rows.into_iter().map(|(_, text, space, data)| Embedded { text, space, data }).collect(),
            last,
        ))
    }

    /// One wording's number for each text without vectors: failures first, then the oldest.
    pub async fn unembedded(&self, space: &str) -> Result<Vec<i64>> {
        let query = "SELECT min(number) FROM wordings
            WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.text = wordings.text AND space = ?)
            GROUP BY text ORDER BY max(urgent) DESC, min(number)";
        self.explained(sqlx::query_scalar(query).bind(space).fetch_all(&mut *self.reader().await))
            .await
    }

    pub async fn count_refused(&self, space: &str) -> Result<u64> {
        let query = "SELECT count(*) FROM vectors WHERE space = ? AND length(data) = 0";
        self.explained(sqlx::query_scalar(query).bind(space).fetch_one(&mut *self.reader().await))
            .await
    }

    /// Of the wordings with these numbers.
    pub async fn texts_at(&self, numbers: &[i64]) -> Result<Vec<String>> {
        let query =
            "SELECT DISTINCT text FROM wordings WHERE number IN (SELECT value FROM json_each(?))";
        self.explained(
            sqlx::query_scalar(query).bind(json(numbers)).fetch_all(&mut *self.reader().await),
        )
        .await
    }

    /// Those texts of these incidents that `model` has not embedded.
    pub async fn texts_lacking(
        &self,
        model: &str,
        incidents: &BTreeSet<&Key>,
    ) -> Result<Vec<String>> {
        let query = "SELECT text FROM wordings WHERE number IN (
                SELECT wording FROM entries CROSS JOIN records USING (position)
                WHERE entries.incident IN (SELECT value FROM json_each(?1)))
            AND NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.text = wordings.text AND space > ?2 || '/' AND space < ?2 || '0')
            GROUP BY +text";
        let query = sqlx::query_scalar(query).bind(json(incidents)).bind(model);
        self.explained(query.fetch_all(&mut *self.reader().await)).await
    }

    /// Skips a text that no wording has: its incident may just have been forgotten.
    pub async fn save_vectors(&self, vectors: &[Embedded], shared: bool) -> Result<()> {
        if vectors.is_empty() {
            return Ok(());
        }
        self.explained(async {
            let mut file = self.db().await;
            let mut db = super::write(&mut file).await?;
            for rows in vectors.chunks(ROWS_A_STATEMENT) {
                let mut insert =
                    QueryBuilder::new("INSERT OR REPLACE INTO vectors SELECT * FROM (");
                insert.push_values(rows, |mut row, embedded| {
                    row.push_bind(&embedded.text).push_bind(&embedded.space);
                    row.push_bind(shared || embedded.data.is_empty()).push_bind(&embedded.data);
                });
                insert
                    .push(") WHERE EXISTS (SELECT 1 FROM wordings WHERE wordings.text = column1)");
                insert.build().persistent(false).execute(&mut *db).await?;
            }
            let users =
                "SELECT number FROM wordings WHERE text IN (SELECT value FROM json_each(?))";
            let texts = json(vectors.iter().map(|embedded| &embedded.text));
            let numbers: Vec<i64> =
                sqlx::query_scalar(users).bind(texts).fetch_all(&mut *db).await?;
            for space in vectors.iter().map(|embedded| &embedded.space).collect::<BTreeSet<_>>() {
                sqlx::query("INSERT OR IGNORE INTO spaces VALUES (?)")
                    .bind(space)
                    .execute(&mut *db)
                    .await?;
                blocks::repack(&mut db, space, &numbers).await?;
            }
            db.commit().await
        })
        .await
    }

    /// Vectors that the team database is not known to hold.
    pub async fn waiting_vectors(&self, limit: u32) -> Result<Vec<Embedded>> {
        let query =
            sqlx::query_as("SELECT text, space, data FROM vectors WHERE shared = 0 LIMIT ?")
                .bind(limit);
        self.explained(query.fetch_all(&mut *self.reader().await)).await.map(embedded)
    }

    pub async fn mark_vectors_shared(&self, vectors: &[Embedded]) -> Result<()> {
        let update = "UPDATE vectors SET shared = 1 WHERE (text, space) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))";
        let keys = json(vectors.iter().map(|embedded| [&embedded.text, &embedded.space]));
        self.explained(async {
            let mut file = self.db().await;
            let mut db = super::write(&mut file).await?;
            sqlx::query(update).bind(keys).execute(&mut *db).await?;
            db.commit().await
        })
        .await
    }
}

fn embedded(rows: Vec<(String, String, Vec<u8>)>) -> Vec<Embedded> {
    rows.into_iter().map(|(text, space, data)| Embedded { text, space, data }).collect()
}

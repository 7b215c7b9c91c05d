//! Vectors by text and space.

use std::collections::{BTreeSet, HashMap};

use sqlx::QueryBuilder;

use super::{Local, blocks, json, log::ROWS_A_STATEMENT};
use crate::{error::Result, store::derived::Embedded};

impl Local {
    pub async fn vectors(&self, space: &str, texts: &[&str]) -> Result<HashMap<String, Vec<u8>>> {
        let query = "SELECT text, data FROM vectors WHERE text IN (SELECT value FROM json_each(?)) AND space = ?";
        let rows = self
            .explained(sqlx::query_as(query).bind(json(texts)).bind(space).fetch_all(&self.pool))
            .await?;
        Ok(rows.into_iter().collect())
    }

    /// In every space.
    pub async fn all_vectors(&self, texts: &[String]) -> Result<Vec<Embedded>> {
        let query =
            "SELECT text, space, data FROM vectors WHERE text IN (SELECT value FROM json_each(?))";
        self.explained(sqlx::query_as(query).bind(json(texts)).fetch_all(&self.pool))
            .await
            .map(embedded)
    }

    /// One index row's position for each text without vectors: failures first, then the oldest.
    pub async fn unembedded(&self, space: &str) -> Result<Vec<i64>> {
        let query = "SELECT min(position) FROM cards
            WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.text = cards.text AND space = ?)
            GROUP BY text ORDER BY max(urgent) DESC, min(position)";
        self.explained(sqlx::query_scalar(query).bind(space).fetch_all(&self.pool)).await
    }

    pub async fn count_refused(&self, space: &str) -> Result<u64> {
        let query = "SELECT count(*) FROM vectors WHERE space = ? AND length(data) = 0";
        self.explained(sqlx::query_scalar(query).bind(space).fetch_one(&self.pool)).await
    }

    pub async fn texts_at(&self, positions: &[i64]) -> Result<Vec<String>> {
        let query =
            "SELECT DISTINCT text FROM cards WHERE position IN (SELECT value FROM json_each(?))";
        self.explained(sqlx::query_scalar(query).bind(json(positions)).fetch_all(&self.pool)).await
    }

    pub async fn texts_of(&self, entry_ids: &[&str]) -> Result<Vec<String>> {
        let query = "SELECT DISTINCT text FROM entries JOIN cards USING (position) WHERE id IN (SELECT value FROM json_each(?))";
        self.explained(sqlx::query_scalar(query).bind(json(entry_ids)).fetch_all(&self.pool)).await
    }

    /// Skips a text that no index row has: its incident may just have been forgotten.
    pub async fn save_vectors(&self, vectors: &[Embedded], shared: bool) -> Result<()> {
        if vectors.is_empty() {
            return Ok(());
        }
        self.explained(async {
            let mut db = self.write().await?;
            for rows in vectors.chunks(ROWS_A_STATEMENT) {
                let mut insert =
                    QueryBuilder::new("INSERT OR REPLACE INTO vectors SELECT * FROM (");
                insert.push_values(rows, |mut row, embedded| {
                    row.push_bind(&embedded.text).push_bind(&embedded.space);
                    row.push_bind(shared || embedded.data.is_empty()).push_bind(&embedded.data);
                });
                insert.push(") WHERE EXISTS (SELECT 1 FROM cards WHERE cards.text = column1)");
                insert.build().persistent(false).execute(&mut *db).await?;
            }
            let users = "SELECT position FROM cards WHERE text IN (SELECT value FROM json_each(?))";
            let texts = json(vectors.iter().map(|embedded| &embedded.text));
            let positions: Vec<i64> =
                sqlx::query_scalar(users).bind(texts).fetch_all(&mut *db).await?;
            for space in vectors.iter().map(|embedded| &embedded.space).collect::<BTreeSet<_>>() {
                sqlx::query("INSERT OR IGNORE INTO spaces VALUES (?)")
                    .bind(space)
                    .execute(&mut *db)
                    .await?;
                blocks::repack(&mut db, space, &positions).await?;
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
        self.explained(query.fetch_all(&self.pool)).await.map(embedded)
    }

    pub async fn mark_vectors_shared(&self, vectors: &[Embedded]) -> Result<()> {
        let update = "UPDATE vectors SET shared = 1 WHERE (text, space) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))";
        let keys = json(vectors.iter().map(|embedded| [&embedded.text, &embedded.space]));
        self.explained(async {
            let mut db = self.write().await?;
            sqlx::query(update).bind(keys).execute(&mut *db).await?;
            db.commit().await
        })
        .await
    }
}

fn embedded(rows: Vec<(String, String, Vec<u8>)>) -> Vec<Embedded> {
    rows.into_iter().map(|(text, space, data)| Embedded { text, space, data }).collect()
}

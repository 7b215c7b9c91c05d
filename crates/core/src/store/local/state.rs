//! Small facts about the file itself.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;

use super::Local;
use crate::error::Result;

const BOOKMARK: &str = "bookmark";

/// How far a mirror has read the team's log.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    /// The id of the team database; empty before the first contact.
    pub team: String,
    /// The mirror holds every entry up to this number.
    pub cursor: i64,
    #[serde(rename = "witness")]
    pub checkpoint: Checkpoint,
    pub contacted_at: Option<Timestamp>,
}

/// The last write that the server was seen to hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub sequence: i64,
    pub token: String,
}

pub(super) async fn get(db: &mut SqliteConnection, name: &str) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar("SELECT value FROM state WHERE name = ?").bind(name).fetch_optional(db).await
}

pub(super) async fn set(db: &mut SqliteConnection, name: &str, value: &str) -> sqlx::Result<()> {
    sqlx::query("INSERT OR REPLACE INTO state VALUES (?, ?)")
        .bind(name)
        .bind(value)
        .execute(db)
        .await
        .map(drop)
}

async fn bookmark(db: &mut SqliteConnection) -> sqlx::Result<Bookmark> {
    // A lost bookmark costs one full exchange, and nothing else.
    Ok(get(db, BOOKMARK)
        .await?
        .and_then(|text| serde_json::from_str(&text).ok())
        .unwrap_or_default())
}

async fn put(db: &mut SqliteConnection, bookmark: &Bookmark) -> sqlx::Result<()> {
    set(db, BOOKMARK, &serde_json::to_string(bookmark).unwrap_or_default()).await
}

impl Local {
    /// Empty if there are none by this name.
    pub async fn numbers(&self, name: &str) -> Result<Vec<i16>> {
        let text = self.explained(async { get(&mut *self.reader().await, name).await });
        Ok(text.await?.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
    }

    pub async fn save_numbers(&self, name: &str, numbers: &[i16]) -> Result<()> {
        let text = super::json(numbers);
        self.explained(async { set(&mut *self.db().await, name, &text).await }).await
    }

    pub async fn bookmark(&self) -> Result<Bookmark> {
        self.explained(async { bookmark(&mut *self.reader().await).await }).await
    }

    /// Records progress, together with the entries that the server now holds. Another process
    /// may have got further, so the bookmark never moves back.
    pub async fn advance(&self, to: &Bookmark, shared: &[&str]) -> Result<()> {
        self.explained(async {
            let mut file = self.db().await;
            let mut db = super::write(&mut file).await?;
            let known = bookmark(&mut db).await?;
            let checkpoint = if known.checkpoint.sequence > to.checkpoint.sequence {
                known.checkpoint
            } else {
                to.checkpoint.clone()
            };
            put(
                &mut db,
                &Bookmark { cursor: known.cursor.max(to.cursor), checkpoint, ..to.clone() },
            )
            .await?;
            super::log::mark_shared(&mut db, shared).await?;
            db.commit().await
        })
        .await
    }

    /// Forgets what the server was thought to hold, so that everything is exchanged again.
    pub async fn start_over(&self) -> Result<()> {
        self.explained(async {
            let mut file = self.db().await;
            let mut db = super::write(&mut file).await?;
            put(&mut db, &Bookmark::default()).await?;
            let unshare = "UPDATE entries SET shared = 0;
                UPDATE vectors SET shared = 0 WHERE length(data) > 0";
            sqlx::raw_sql(unshare).execute(&mut *db).await?;
            db.commit().await
        })
        .await
    }
}

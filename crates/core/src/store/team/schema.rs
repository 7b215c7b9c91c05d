//! Creating and migrating the schema.

use sqlx::PgConnection;

pub const MIGRATIONS: [&str; 1] = [include_str!("../../../migrations/postgres/0001_log.sql")];

const LOCK: &str = "SELECT pg_advisory_xact_lock(hashtext('faildna.migrate'))";

/// Safe to run twice, and from two hosts at once.
pub async fn migrate(db: &mut PgConnection) -> sqlx::Result<()> {
    let mut db = super::write(db).await?;
    sqlx::raw_sql(LOCK).execute(&mut *db).await?;
    let exists = "SELECT to_regclass('faildna.head') IS NOT NULL";
    let applied: i32 = if sqlx::query_scalar(exists).fetch_one(&mut *db).await? {
        sqlx::query_scalar("SELECT schema FROM faildna.head").fetch_one(&mut *db).await?
    } else {
        sqlx::raw_sql("CREATE EXTENSION IF NOT EXISTS vector").execute(&mut *db).await?;
        0
    };
    for (version, migration) in (1..).zip(MIGRATIONS).filter(|(version, _)| *version > applied) {
        sqlx::raw_sql(migration).execute(&mut *db).await?;
        sqlx::query("UPDATE faildna.head SET schema = $1")
            .bind::<i32>(version)
            .execute(&mut *db)
            .await?;
    }
    db.commit().await
}

/// Adds the index by wording to a schema that lacks it.
pub async fn add_wordings(db: &mut PgConnection) -> sqlx::Result<()> {
    let mut db = super::write(db).await?;
    sqlx::raw_sql(LOCK).execute(&mut *db).await?;
    let is_missing = "SELECT to_regclass('faildna.indexed') IS NULL";
    if sqlx::query_scalar(is_missing).fetch_one(&mut *db).await? {
        sqlx::raw_sql(include_str!("../../../migrations/postgres/wordings.sql"))
            .execute(&mut *db)
            .await?;
    }
    db.commit().await
}

/// The versions of PostgreSQL and pgvector.
pub async fn versions(db: &mut PgConnection) -> sqlx::Result<(String, String)> {
    let mut db = super::read(db).await?;
    let query = "SELECT current_setting('server_version'), extversion FROM pg_extension WHERE extname = 'vector'";
    let versions = sqlx::query_as(query).fetch_one(&mut *db).await?;
    db.commit().await.map(|()| versions)
}

//! The right to run an action on a service, which lapses unless it is renewed.

use std::time::Duration;

use sqlx::PgConnection;

/// A holder that crashes blocks nobody for longer than this.
pub const TERM: Duration = Duration::from_secs(30);

#[derive(Debug, Clone)]
pub struct Lease {
    /// Sorted, so that two hosts never wait for each other.
    pub services: Vec<String>,
    pub token: String,
    pub holder: String,
}

/// Takes or renews it. Returns who holds it instead, if someone does.
pub async fn take(db: &mut PgConnection, lease: &Lease) -> sqlx::Result<Option<String>> {
    let mut db = super::write(db).await?;
    let take = "INSERT INTO faildna.leases AS old SELECT unnest($1::text[]), $2, $3, now() + make_interval(secs => $4)
        ON CONFLICT (service) DO UPDATE SET (token, holder, expires) = (excluded.token, excluded.holder, excluded.expires)
        WHERE old.token = excluded.token OR old.expires < now()";
    let take = sqlx::query(take)
        .bind(&lease.services)
        .bind(&lease.token)
        .bind(&lease.holder)
        .bind(TERM.as_secs_f64());
    take.execute(&mut *db).await?;
    let other = other_holder(&mut db, lease).await?;
    if other.is_some() { db.rollback().await } else { db.commit().await }.map(|()| other)
}

/// Who else holds it, without taking it.
pub async fn holder(db: &mut PgConnection, lease: &Lease) -> sqlx::Result<Option<String>> {
    let mut db = super::read(db).await?;
    let other = other_holder(&mut db, lease).await?;
    db.commit().await.map(|()| other)
}

async fn other_holder(db: &mut PgConnection, lease: &Lease) -> sqlx::Result<Option<String>> {
    let query = "SELECT holder FROM faildna.leases WHERE service = ANY($1) AND token <> $2 AND expires >= now() LIMIT 1";
    sqlx::query_scalar(query).bind(&lease.services).bind(&lease.token).fetch_optional(db).await
}

pub async fn give_up(db: &mut PgConnection, lease: &Lease) -> sqlx::Result<()> {
    let mut db = super::write(db).await?;
    sqlx::query("DELETE FROM faildna.leases WHERE token = $1")
        .bind(&lease.token)
        .execute(&mut *db)
        .await?;
    db.commit().await
}

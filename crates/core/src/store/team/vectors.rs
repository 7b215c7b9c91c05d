//! The team's vectors, so that nobody embeds the history twice.

use sqlx::PgConnection;

use crate::{matching::Vector, store::derived::Embedded};

pub async fn push(db: &mut PgConnection, vectors: &[Embedded]) -> sqlx::Result<()> {
    let (mut texts, mut spaces, mut passages, mut embeddings) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for embedded in vectors {
        let dimensions = embedded
            .space
            .rsplit('/')
            .next()
            .and_then(|number| number.parse().ok())
            .unwrap_or(usize::MAX);
        for (passage, bytes) in (0_i32..).zip(embedded.data.chunks_exact(dimensions.max(1))) {
            texts.push(embedded.text.as_str());
            spaces.push(embedded.space.as_str());
            passages.push(passage);
            embeddings.push(pgvector::Vector::from(Vector::from_bytes(bytes).to_f32()));
        }
    }
    let mut db = super::write(db).await?;
    // Locked, so that nobody can forget the incident between the test for it and the insert.
    sqlx::raw_sql("SELECT FROM faildna.head FOR UPDATE").execute(&mut *db).await?;
    let insert = "INSERT INTO faildna.vectors
        SELECT text, space, passage, embedding::halfvec
        FROM unnest($1::text[], $2::text[], $3::int[], $4::vector[]) AS new (text, space, passage, embedding)
        WHERE (SELECT 1 FROM faildna.cards c WHERE c.text = new.text LIMIT 1) IS NOT NULL
        ON CONFLICT DO NOTHING";
    sqlx::query(insert)
        .bind(texts)
        .bind(spaces)
        .bind(passages)
        .bind(embeddings)
        .execute(&mut *db)
        .await?;
    db.commit().await
}

/// The vectors that `model` made of these texts, at any length.
pub async fn pull(
    db: &mut PgConnection,
    model: &str,
    texts: &[String],
) -> sqlx::Result<Vec<Embedded>> {
    let mut db = super::read(db).await?;
    let query = "SELECT text, space, embedding::vector FROM faildna.vectors
        WHERE text = ANY($1) AND starts_with(space, $2 || '/') ORDER BY text, space, passage";
    // Looking up the result's type drops the unnamed statement. Only so does sqlx send it again.
    let query = sqlx::query_as(query).persistent(false).bind(texts).bind(model);
    let rows: Vec<(String, String, pgvector::Vector)> = query.fetch_all(&mut *db).await?;
    db.commit().await?;
    let mut vectors: Vec<Embedded> = Vec::new();
    for (text, space, embedding) in rows {
        // The numbers are whole and within a byte, so a halfvec held them exactly.
        let bytes = embedding.as_slice().iter().map(|number| (*number as i8).cast_unsigned());
        match vectors.last_mut().filter(|last| last.text == text && last.space == space) {
            Some(last) => last.data.extend(bytes),
            None => vectors.push(Embedded { text, space, data: bytes.collect() }),
        }
    }
    Ok(vectors)
}

/// A few small numbers, filed as a vector in a space of their own: a new table would be a new
/// schema, which older clients refuse. Empty if there are none.
pub async fn numbers(db: &mut PgConnection, name: &str) -> sqlx::Result<Vec<i16>> {
    let mut db = super::read(db).await?;
    let query = "SELECT embedding::text FROM faildna.vectors WHERE text = $1 AND space = $1";
    let text: Option<String> =
        sqlx::query_scalar(query).bind(name).fetch_optional(&mut *db).await?;
    db.commit().await?;
    Ok(text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
}

/// Those that are there already stay.
pub async fn offer_numbers(db: &mut PgConnection, name: &str, numbers: &[i16]) -> sqlx::Result<()> {
    let mut db = super::write(db).await?;
    let insert =
        "INSERT INTO faildna.vectors VALUES ($1, $1, 0, $2::text::halfvec) ON CONFLICT DO NOTHING";
    sqlx::query(insert).bind(name).bind(format!("{numbers:?}")).execute(&mut *db).await?;
    db.commit().await
}

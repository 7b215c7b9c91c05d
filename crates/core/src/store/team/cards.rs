//! A row for each current incident entry, written with it. It finds an incident by its id, and says
//! which vectors are in use. Release 0.1 searches these, so they must hold every incident.

use std::collections::HashSet;

use sqlx::PgConnection;

use super::search::keyword_vector;
use crate::{
    cores,
    domain::{Entry, Event},
    matching::{INDEX_VERSION, Keywords},
    store::derived::{Mark, Text},
};

pub struct Card<'a> {
    pub entry: &'a Entry,
    keywords: Keywords,
    name: i64,
    text: String,
    /// The entries whose cards this one replaces.
    pub supersedes: Vec<String>,
}

impl<'a> Card<'a> {
    pub fn all(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Self> {
        let entries: Vec<_> =
            entries.into_iter().filter(|one| one.kind == Event::INCIDENT).collect();
        cores::compute(&entries, |entry| Self::of(entry)).into_iter().flatten().collect()
    }

    fn of(entry: &'a Entry) -> Option<Self> {
        let Event::Incident { record, supersedes } = entry.event()? else { return None };
        Some(Self {
            entry,
            keywords: Keywords::of(&record.description()),
            name: Mark::Name(&record.id).hash(),
            text: Text::of(&record.description()).id,
            supersedes: supersedes.into_iter().collect(),
        })
    }
}

/// unnest would flatten an array of arrays, so each list of signatures travels as text.
pub(super) fn signatures(keywords: &Keywords) -> String {
    let numbers: Vec<_> =
        keywords.signatures.iter().map(|one| one.cast_signed().to_string()).collect();
    format!("{{{}}}", numbers.join(","))
}

pub(super) async fn put(db: &mut PgConnection, cards: &[&Card<'_>]) -> sqlx::Result<()> {
    if cards.is_empty() {
        return Ok(());
    }
    let insert = "INSERT INTO faildna.cards AS old
        SELECT entry, incident, $1, name, text, signatures::bigint[], terms
        FROM unnest($2::text[], $3::text[], $4::bigint[], $5::text[], $6::text[], $7::sparsevec[])
            AS new (entry, incident, name, text, signatures, terms)
        ON CONFLICT (entry) DO UPDATE SET (version, name, text, signatures, terms)
            = (excluded.version, excluded.name, excluded.text, excluded.signatures, excluded.terms)";
    let terms = |card: &&Card| keyword_vector(card.keywords.terms.iter().map(|term| (*term, 1.0)));
    sqlx::query(insert)
        .bind(INDEX_VERSION.cast_signed())
        .bind(cards.iter().map(|card| card.entry.id.as_str()).collect::<Vec<_>>())
        .bind(cards.iter().map(|card| card.entry.incident.as_str()).collect::<Vec<_>>())
        .bind(cards.iter().map(|card| card.name).collect::<Vec<_>>())
        .bind(cards.iter().map(|card| card.text.as_str()).collect::<Vec<_>>())
        .bind(cards.iter().map(|card| signatures(&card.keywords)).collect::<Vec<_>>())
        .bind(cards.iter().map(terms).collect::<Vec<_>>())
        .execute(db)
        .await
        .map(drop)
}

/// Takes with them the vectors that no other card uses.
pub(super) async fn remove(db: &mut PgConnection, entry_ids: &[String]) -> sqlx::Result<()> {
    if entry_ids.is_empty() {
        return Ok(());
    }
    let delete = "DELETE FROM faildna.cards WHERE entry = ANY($1) RETURNING text";
    let texts: Vec<String> = sqlx::query_scalar(delete).bind(entry_ids).fetch_all(&mut *db).await?;
    remove_unused_vectors(db, &texts).await
}

async fn remove_unused_vectors(db: &mut PgConnection, texts: &[String]) -> sqlx::Result<()> {
    let vectors = "DELETE FROM faildna.vectors v WHERE text = ANY($1)
        AND (SELECT 1 FROM faildna.cards c WHERE c.text = v.text LIMIT 1) IS NULL";
    sqlx::query(vectors).bind(texts).execute(db).await.map(drop)
}

/// Remakes the cards of `entries` that an older version made. A text that now leaves out hosts and
/// counts takes over the vectors that it had with them, so nobody embeds the history again.
pub(super) async fn renew(db: &mut PgConnection, entries: &[Entry]) -> sqlx::Result<()> {
    let stale =
        "SELECT entry, text FROM faildna.cards WHERE entry = ANY($1) AND version < $2 FOR UPDATE";
    let ids: Vec<_> = entries.iter().map(|entry| entry.id.as_str()).collect();
    let stale = sqlx::query_as(stale).bind(ids).bind(INDEX_VERSION.cast_signed());
    let (ids, texts): (Vec<String>, Vec<String>) =
        stale.fetch_all(&mut *db).await?.into_iter().unzip();
    if ids.is_empty() {
        return Ok(());
    }
    let wanted: HashSet<_> = ids.iter().collect();
    let cards = Card::all(entries.iter().filter(|entry| wanted.contains(&entry.id)));
    put(db, &cards.iter().collect::<Vec<_>>()).await?;
    let hand_on = "INSERT INTO faildna.vectors SELECT c.text, space, passage, embedding
        FROM unnest($1::text[], $2::text[]) AS old (entry, text)
        JOIN faildna.cards c USING (entry) JOIN faildna.vectors v ON v.text = old.text
        WHERE c.text <> old.text ON CONFLICT DO NOTHING";
    sqlx::query(hand_on).bind(&ids).bind(&texts).execute(&mut *db).await?;
    remove_unused_vectors(db, &texts).await
}

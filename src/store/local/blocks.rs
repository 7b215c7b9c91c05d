//! Keywords and vectors packed for scanning. The table `cards` has a row of keywords for each
//! incident, and `shelves` has the blocks; released files fix both names.
//!
//! A block is a run of items: position (8 bytes), length (4), data. Keywords are a count of
//! signatures (4), the signatures (8 each) and the terms (4 each). All is little-endian.

use std::collections::BTreeSet;

use sqlx::SqliteConnection;

use crate::matching::Keywords;

const POSITIONS_A_BLOCK: i64 = 128;
pub(super) const KEYWORDS: &str = "";

pub(super) fn pack_keywords(keywords: &Keywords) -> Vec<u8> {
    let count = (keywords.signatures.len() as u32).to_le_bytes();
    let signatures = keywords.signatures.iter().flat_map(|signature| signature.to_le_bytes());
    count
        .into_iter()
        .chain(signatures)
        .chain(keywords.terms.iter().flat_map(|term| term.to_le_bytes()))
        .collect()
}

/// An index row's signatures and terms, still as bytes.
type PackedKeywords<'a> = (&'a [[u8; 8]], &'a [[u8; 4]]);

pub(super) fn unpack_keywords(data: &[u8]) -> Option<PackedKeywords<'_>> {
    let (count, rest) = data.split_first_chunk()?;
    let (signatures, terms) = rest.split_at_checked(u32::from_le_bytes(*count) as usize * 8)?;
    Some((signatures.as_chunks().0, terms.as_chunks().0))
}

/// Calls `visit` with each item's position and data. `None` if the block is malformed.
pub(super) fn for_each(
    mut block: &[u8],
    mut visit: impl FnMut(i64, &[u8]) -> Option<()>,
) -> Option<()> {
    while !block.is_empty() {
        let (position, rest) = block.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        visit(i64::from_le_bytes(*position), data)?;
        block = rest;
    }
    Some(())
}

pub(super) async fn repack_all_spaces(
    db: &mut SqliteConnection,
    positions: &[i64],
) -> sqlx::Result<()> {
    if positions.is_empty() {
        return Ok(());
    }
    let spaces: Vec<String> =
        sqlx::query_scalar("SELECT space FROM spaces").fetch_all(&mut *db).await?;
    repack(db, KEYWORDS, positions).await?;
    for space in spaces {
        repack(db, &space, positions).await?;
    }
    Ok(())
}

/// Rewrites each block that holds one of `positions`.
pub(super) async fn repack(
    db: &mut SqliteConnection,
    space: &str,
    positions: &[i64],
) -> sqlx::Result<()> {
    let items = if space == KEYWORDS {
        "SELECT position, packed FROM cards WHERE position BETWEEN ?1 AND ?2 AND ?3 = '' ORDER BY position"
    } else {
        "SELECT position, data FROM cards CROSS JOIN vectors USING (text)
         WHERE position BETWEEN ?1 AND ?2 AND space = ?3 ORDER BY position"
    };
    for block in
        positions.iter().map(|position| position / POSITIONS_A_BLOCK).collect::<BTreeSet<_>>()
    {
        let first = block * POSITIONS_A_BLOCK;
        let query = sqlx::query_as::<_, (i64, Vec<u8>)>(items)
            .bind(first)
            .bind(first + POSITIONS_A_BLOCK - 1)
            .bind(space);
        let mut packed = Vec::new();
        for (position, data) in query.fetch_all(&mut *db).await? {
            push(&mut packed, position, &data);
        }
        save(db, space, block, packed).await?;
    }
    Ok(())
}

pub(super) fn push(block: &mut Vec<u8>, position: i64, data: &[u8]) {
    block.extend(position.to_le_bytes());
    block.extend((data.len() as u32).to_le_bytes());
    block.extend_from_slice(data);
}

pub(super) async fn save(
    db: &mut SqliteConnection,
    space: &str,
    block: i64,
    packed: Vec<u8>,
) -> sqlx::Result<()> {
    let save = sqlx::query("INSERT OR REPLACE INTO shelves VALUES (?, ?, ?)");
    save.bind(space).bind(block).bind(packed).execute(db).await.map(drop)
}

pub(super) fn malformed() -> sqlx::Error {
    sqlx::Error::Decode("its index is malformed; try `faildna reindex`".into())
}

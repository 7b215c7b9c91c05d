//! Keywords and vectors packed for scanning. The table `wordings` has a row of keywords for each
//! wording, and `blocks` has the blocks.
//!
//! A block is a run of items: number or position (8 bytes), length (4), data. Keywords are a count of
//! signatures (4), the signatures (8 each) and the terms (4 each). All is little-endian.

use std::collections::BTreeSet;

use sqlx::SqliteConnection;

use crate::matching::Keywords;

const WORDINGS_A_BLOCK: i64 = 128;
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

/// A wording's signatures and terms, still as bytes.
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
    wordings: &[i64],
) -> sqlx::Result<()> {
    if wordings.is_empty() {
        return Ok(());
    }
    let spaces: Vec<String> =
        sqlx::query_scalar("SELECT space FROM spaces").fetch_all(&mut *db).await?;
    repack(db, KEYWORDS, wordings).await?;
    for space in spaces {
        repack(db, &space, wordings).await?;
    }
    Ok(())
}

/// Rewrites each block that holds one of `wordings`.
pub(super) async fn repack(
    db: &mut SqliteConnection,
    space: &str,
    wordings: &[i64],
) -> sqlx::Result<()> {
    let items = if space == KEYWORDS {
        "SELECT number, packed FROM wordings WHERE number BETWEEN ?1 AND ?2 AND ?3 = '' ORDER BY number"
    } else {
        "SELECT number, data FROM wordings CROSS JOIN vectors USING (text)
         WHERE number BETWEEN ?1 AND ?2 AND space = ?3 ORDER BY number"
    };
    for block in wordings.iter().map(|number| number / WORDINGS_A_BLOCK).collect::<BTreeSet<_>>() {
        let first = block * WORDINGS_A_BLOCK;
        let query = sqlx::query_as::<_, (i64, Vec<u8>)>(items)
            .bind(first)
            .bind(first + WORDINGS_A_BLOCK - 1)
            .bind(space);
        let mut packed = Vec::new();
        for (number, data) in query.fetch_all(&mut *db).await? {
            push(&mut packed, number, &data);
        }
        save(db, space, block, packed).await?;
    }
    Ok(())
}

/// The block of the items that `stays` admits, and the others' data. What is malformed is lost
/// already, and is left out, so that `reindex` can replace it.
pub(super) fn partition(
    block: &[u8],
    stays: impl Fn(i64) -> bool,
) -> (Vec<u8>, Vec<(i64, Vec<u8>)>) {
    let (mut kept, mut others) = (Vec::with_capacity(block.len()), Vec::new());
    for_each(block, |position, item| {
        match stays(position) {
            true => push(&mut kept, position, item),
            false => others.push((position, item.to_vec())),
        }
        Some(())
    });
    (kept, others)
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
    let save = sqlx::query("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?)");
    save.bind(space).bind(block).bind(packed).execute(db).await.map(drop)
}

pub(super) fn malformed() -> sqlx::Error {
    sqlx::Error::Decode("its index is malformed; try `faildna reindex`".into())
}

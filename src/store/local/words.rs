//! The folded text of every entry, in blocks, for the literal search. An item is a hash of the
//! incident's key (8 bytes) and the text.

use std::collections::{BTreeMap, HashMap};

use sqlx::SqliteConnection;

use super::{Local, blocks};
use crate::{
    error::Result,
    matching::{NeedleSet, Needles},
    store::{
        derived::Derived,
        hits::{Group, Hits},
    },
};

/// No embedding space has this name: each ends in its dimensions.
const WORDS: &str = "words";
/// Fewer than for keywords, because a report is long, and each write copies its block.
const POSITIONS_A_BLOCK: i64 = 64;

pub(super) async fn add(db: &mut SqliteConnection, new: &[(i64, &Derived)]) -> sqlx::Result<()> {
    let mut added = BTreeMap::<_, Vec<u8>>::new();
    for (position, derived) in new.iter().filter(|(_, derived)| !derived.words.is_empty()) {
        let item = [&derived.incident.to_le_bytes(), derived.words.as_bytes()].concat();
        blocks::push(added.entry(position / POSITIONS_A_BLOCK).or_default(), *position, &item);
    }
    for (block, items) in added {
        let packed = [load(db, block).await?, items].concat();
        blocks::save(db, WORDS, block, packed).await?;
    }
    Ok(())
}

pub(super) async fn remove(db: &mut SqliteConnection, positions: &[i64]) -> sqlx::Result<()> {
    let mut removed = BTreeMap::<_, Vec<i64>>::new();
    positions.iter().for_each(|at| removed.entry(at / POSITIONS_A_BLOCK).or_default().push(*at));
    for (block, positions) in removed {
        let mut kept = Vec::new();
        blocks::for_each(&load(db, block).await?, |position, item| {
            if !positions.contains(&position) {
                blocks::push(&mut kept, position, item);
            }
            Some(())
        })
        .ok_or_else(blocks::malformed)?;
        blocks::save(db, WORDS, block, kept).await?;
    }
    Ok(())
}

async fn load(db: &mut SqliteConnection, block: i64) -> sqlx::Result<Vec<u8>> {
    let query = sqlx::query_scalar("SELECT data FROM shelves WHERE space = ? AND shelf = ?");
    Ok(query.bind(WORDS).bind(block).fetch_optional(db).await?.unwrap_or_default())
}

impl Local {
    /// Each incident is given by the position of one of its entries.
    pub(in crate::store) async fn hits(
        &self,
        needles: &Needles,
        wanted: usize,
    ) -> Result<Hits<i64>> {
        let mut incidents = HashMap::<[u8; 8], (NeedleSet, i64)>::new();
        let visit = |position, item: &[u8]| {
            let (incident, text) = item.split_first_chunk()?;
            let found = needles.found_in(text);
            if found != 0 {
                incidents.entry(*incident).or_insert((0, position)).0 |= found;
            }
            Some(())
        };
        self.scan(WORDS, visit).await?;
        let mut found: Vec<_> = incidents.into_values().collect();
        found.sort_unstable_by(|a, b| b.cmp(a));
        let group = |own: &[(NeedleSet, i64)]| Group {
            needles: own.first().map_or(0, |(needles, _)| *needles),
            count: own.len(),
            latest: own.iter().take(wanted).map(|(_, position)| *position).collect(),
        };
        Ok(Hits(found.chunk_by(|a, b| a.0 == b.0).map(group).collect()))
    }
}

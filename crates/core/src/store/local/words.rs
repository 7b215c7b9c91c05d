//! The folded text of the entries, in blocks by position, for the literal search.
//!
//! An item is a hash of the incident's key (8 bytes) and the text. In a large memory, a line that
//! several entries hold already is left out. Its hosts and ids, which make it no new line, go to
//! blocks of their own, which only a query with a digit reads.

use std::collections::{BTreeMap, HashMap};

use sqlx::SqliteConnection;

use super::{Local, Shelves, blocks, bloom, explain, json};
use crate::{
    error::Result,
    matching::{NeedleSet, Needles, literal::is_numbered},
    store::{
        derived::{Derived, hash},
        hits::{Group, Hits},
    },
};

/// A space's name, and how many positions a block has. Each write copies its block. No embedding
/// space has such a name: each ends in its dimensions.
type Space = (&'static str, i64);
const WORDS: Space = ("words", 64);
const VALUES: Space = ("values", 1024);
/// For each block of values, its Bloom filter.
const FILTERS: &str = "filters";
/// So many of the latest blocks of values are always read, so that part of an id is found there.
const ALWAYS_READ: usize = 32;
/// Up to this position, every entry's text is kept whole.
const WHOLE_UP_TO: i64 = 10_000;
/// After it, a line is kept for so many entries.
const HOLDERS_A_LINE: i64 = 3;
/// The search for a host or an id goes no further back than so many of its holders.
const ENOUGH_HOLDERS: usize = 1000;

fn hash_of_line(line: &str) -> i64 {
    hash(&line.split(' ').filter(|word| !is_numbered(word)).collect::<Vec<_>>().join(" "))
}

/// A count such as `57%` or `250ms` is no needle.
fn is_worth_finding(word: &str) -> bool {
    is_numbered(word) && word.trim_matches(|c: char| !c.is_alphanumeric()).len() > 2
}

/// Drops the texts at `old`, and puts in those of `new`.
pub(super) async fn replace(
    db: &mut SqliteConnection,
    old: &[i64],
    new: &[(i64, &Derived)],
) -> sqlx::Result<()> {
    remove(db, old).await?;
    let new = || new.iter().filter(|(_, derived)| !derived.words.is_empty());
    let late = new().filter(|(position, _)| *position > WHOLE_UP_TO);
    let hashes: Vec<_> = late.flat_map(|(_, one)| one.words.lines().map(hash_of_line)).collect();
    let mut holders = count_holders(db, &hashes).await?;
    let (mut hashes, mut counted) = (hashes.into_iter(), HashMap::new());
    let (mut words, mut values) = (Vec::new(), Vec::new());
    for (position, derived) in new() {
        let (mut kept, mut numbered) = (derived.incident.to_le_bytes().to_vec(), Vec::new());
        for line in derived.words.lines() {
            let hash = (*position > WHOLE_UP_TO).then(|| hashes.next()).flatten();
            let count = hash.map(|hash| (hash, holders.entry(hash).or_default()));
            match count {
                Some((_, count)) if *count >= HOLDERS_A_LINE => {
                    let own = line.split(' ').filter(|word| is_worth_finding(word));
                    numbered.extend(own.flat_map(|word| word.bytes().chain([b' '])));
                    continue;
                }
                Some((hash, count)) => {
                    *count += 1;
                    counted.insert(hash, *count);
                }
                None => {}
            }
            kept.extend(line.bytes().chain([b'\n']));
        }
        words.push((*position, Some(kept).filter(|kept| kept.len() > size_of::<i64>())));
        values.extend(
            (*position > WHOLE_UP_TO)
                .then(|| (*position, Some(numbered).filter(|own| !own.is_empty()))),
        );
    }
    if !counted.is_empty() {
        let save = "INSERT OR REPLACE INTO lines SELECT value ->> 0, value ->> 1 FROM json_each(?)";
        sqlx::query(save).bind(json(counted)).execute(&mut *db).await?;
    }
    put(db, WORDS, words).await?;
    put(db, VALUES, values).await.map(drop)
}

/// A line that loses a holder may get another, and one that loses its last leaves no trace.
async fn remove(db: &mut SqliteConnection, positions: &[i64]) -> sqlx::Result<()> {
    let nothing = || positions.iter().map(|position| (*position, None));
    put(db, VALUES, nothing().filter(|(at, _)| *at > WHOLE_UP_TO).collect()).await?;
    let removed = put(db, WORDS, nothing().collect()).await?;
    for (_, item) in removed.iter().filter(|(position, _)| *position > WHOLE_UP_TO) {
        let text = String::from_utf8_lossy(item.get(size_of::<i64>()..).unwrap_or_default());
        for line in text.lines().map(hash_of_line) {
            let release = "UPDATE lines SET holders = holders - 1 WHERE line = ?";
            for statement in [release, "DELETE FROM lines WHERE line = ? AND holders < 1"] {
                sqlx::query(statement).bind(line).execute(&mut *db).await?;
            }
        }
    }
    Ok(())
}

async fn count_holders(
    db: &mut SqliteConnection,
    lines: &[i64],
) -> sqlx::Result<HashMap<i64, i64>> {
    if lines.is_empty() {
        return Ok(HashMap::new());
    }
    let query = "SELECT line, holders FROM lines WHERE line IN (SELECT value FROM json_each(?))";
    let distinct: std::collections::HashSet<_> = lines.iter().collect();
    Ok(sqlx::query_as(query).bind(json(distinct)).fetch_all(db).await?.into_iter().collect())
}

/// Sets the item at each position, or removes it. Returns the items that were there.
async fn put(
    db: &mut SqliteConnection,
    (space, positions_a_block): Space,
    items: Vec<(i64, Option<Vec<u8>>)>,
) -> sqlx::Result<Vec<(i64, Vec<u8>)>> {
    let (mut changes, mut replaced) = (BTreeMap::<_, BTreeMap<_, _>>::new(), Vec::new());
    for (position, item) in items {
        changes.entry(position / positions_a_block).or_default().insert(position, item);
    }
    for (block, items) in changes {
        let load = sqlx::query_scalar("SELECT data FROM blocks WHERE space = ? AND shelf = ?");
        let old: Vec<u8> =
            load.bind(space).bind(block).fetch_optional(&mut *db).await?.unwrap_or_default();
        let stays =
            |position| !items.contains_key(&position) && position / positions_a_block == block;
        let (mut packed, others) = blocks::partition(&old, stays);
        replaced.extend(others);
        for (position, item) in items {
            item.iter().for_each(|item| blocks::push(&mut packed, position, item));
        }
        if packed != old && space == VALUES.0 {
            let mut filter = Vec::new();
            blocks::for_each(&packed, |_, text| {
                str::from_utf8(text).ok().map(|text| bloom::add(&mut filter, text))
            });
            blocks::save(db, FILTERS, block, filter).await?;
        }
        if packed != old {
            blocks::save(db, space, block, packed).await?;
        }
    }
    Ok(replaced)
}

impl Local {
    /// Each incident is given by the position of one of its entries.
    pub(in crate::store) async fn hits(
        &self,
        needles: &Needles,
        wanted: usize,
    ) -> Result<Hits<i64>> {
        let mut numbered = self.numbered_hits(needles).await?;
        let mut incidents = HashMap::<[u8; 8], (NeedleSet, i64)>::new();
        let visit = |block: &[u8]| {
            let present = needles.lettered_in(NeedleSet::MAX, block);
            let visit = |position, item: &[u8]| {
                let (incident, text) = item.split_first_chunk()?;
                let found = needles.found_among(present, text);
                if found != 0 {
                    incidents.entry(*incident).or_insert((0, position)).0 |=
                        found | numbered.remove(&position).unwrap_or(0);
                }
                Some(())
            };
            blocks::for_each(block, visit)
        };
        self.each_block(WORDS.0, Shelves::Current, visit).await?;
        let numbered = numbered.into_iter().map(|(position, needles)| (needles, position));
        let mut found: Vec<_> = incidents.into_values().chain(numbered).collect();
        found.sort_unstable_by(|a, b| b.cmp(a));
        let group = |own: &[(NeedleSet, i64)]| Group {
            needles: own.first().map_or(0, |(needles, _)| *needles),
            count: own.len(),
            latest: own.iter().take(wanted).map(|(_, position)| *position).collect(),
        };
        Ok(Hits(found.chunk_by(|a, b| a.0 == b.0).map(group).collect()))
    }

    /// A host or an id is looked for in the latest blocks of values, and in the older ones that may
    /// hold it as a whole word, until enough entries have it.
    async fn numbered_hits(&self, needles: &Needles) -> Result<HashMap<i64, NeedleSet>> {
        let (mut sought, mut hits) = (needles.numbered(), HashMap::new());
        let (mut filters, mut holders) = (Filters::default(), [0; NeedleSet::BITS as usize]);
        while sought != 0 {
            let may_hold =
                |filter: &[u8]| needles.any_of(sought, |word| bloom::may_hold(filter, word));
            let wanted = self.next_blocks(&mut filters, may_hold).await?;
            if wanted.is_empty() {
                break;
            }
            let read = sqlx::query_scalar(
                "SELECT data FROM blocks WHERE space = ? AND shelf IN (SELECT value FROM json_each(?))",
            );
            let read = read.bind(VALUES.0).bind(json(wanted));
            let read = async { read.fetch_all(&mut *self.reader().await).await };
            for block in self.explained::<Vec<Vec<u8>>>(read).await? {
                let present = needles.lettered_in(sought, &block);
                blocks::for_each(if present == 0 { &[] } else { &block }, |position, text| {
                    let found = needles.found_among(present, text);
                    hits.extend((found != 0).then_some((position, found)));
                    for (at, count) in
                        holders.iter_mut().enumerate().take_while(|(at, _)| found >> at != 0)
                    {
                        *count += (found >> at & 1) as usize;
                        sought &= !(NeedleSet::from(*count >= ENOUGH_HOLDERS) << at);
                    }
                    Some(())
                });
            }
        }
        Ok(hits)
    }

    /// The next few blocks of values that are worth reading, the latest first. None after the last.
    async fn next_blocks(
        &self,
        filters: &mut Filters,
        may_hold: impl Fn(&[u8]) -> bool,
    ) -> Result<Vec<i64>> {
        const BLOCKS_AT_ONCE: usize = 8;
        // Many to a row: a row each would wake this thread a thousand times.
        let query = "SELECT json_group_array(shelf), CAST(group_concat(data, '') AS BLOB) FROM (
            SELECT shelf, data FROM blocks WHERE space = ? AND shelf < ? AND length(data) > 0
            ORDER BY shelf DESC LIMIT 24)";
        let mut wanted = Vec::new();
        while wanted.is_empty() {
            let read = sqlx::query_as(query).bind(FILTERS).bind(filters.last.unwrap_or(i64::MAX));
            let (numbers, bits): (String, Option<Vec<u8>>) =
                self.explained(read.fetch_one(&mut *self.reader().await)).await?;
            let Some(bits) = bits else { break };
            let numbers = serde_json::from_str::<Vec<i64>>(&numbers).ok();
            let numbers = numbers.filter(|all| all.len() * bloom::BYTES == bits.len());
            let numbers = numbers.ok_or_else(|| explain(blocks::malformed(), &self.path))?;
            for (block, filter) in numbers.into_iter().zip(bits.chunks(bloom::BYTES)) {
                if wanted.len() == BLOCKS_AT_ONCE {
                    break;
                }
                wanted.extend((filters.seen < ALWAYS_READ || may_hold(filter)).then_some(block));
                (filters.seen, filters.last) = (filters.seen + 1, Some(block));
            }
        }
        Ok(wanted)
    }
}

/// How far a search has gone through the filters.
#[derive(Default)]
struct Filters {
    seen: usize,
    last: Option<i64>,
}

//! Rows under headings, in a number of lines. What matters least gives way.

use super::{clipped, columns, spread, width};

/// From the first to be shown to the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Proposed,
    Avoid,
    Use,
    LikelyCause,
    Review,
    Cause,
    Weak,
    Detail,
}

#[derive(Debug, Clone)]
pub struct Row {
    pub rank: Rank,
    /// Of the action that it is about.
    pub name: String,
    pub label: String,
    pub text: String,
    /// Follows the text, and is never cut.
    pub tail: String,
    /// Kept at the right edge of its first line.
    pub aside: String,
}

impl Row {
    pub fn new(rank: Rank, label: &str, text: String) -> Self {
        Self {
            rank,
            name: String::new(),
            label: label.to_owned(),
            text,
            tail: String::new(),
            aside: String::new(),
        }
    }

    pub fn lines(&self, most: usize) -> Vec<String> {
        let aside = if self.aside.is_empty() { 0 } else { columns(&self.aside) + 2 };
        let room = width().saturating_sub(aside);
        let mut lines = clipped(&self.label, &format!("{}{}", self.text, self.tail), room, most);
        if lines.last().is_some_and(|last| last.ends_with("...")) {
            lines =
                clipped(&self.label, &self.text, room.saturating_sub(columns(&self.tail)), most);
            lines.last_mut().into_iter().for_each(|last| *last += &self.tail);
        }
        if let Some(first) = lines.first_mut().filter(|_| aside > 0) {
            *first = spread(first, &self.aside);
        }
        lines
    }
}

/// A heading, and the rows under it.
pub type Block = Vec<Row>;

pub fn fitted(blocks: &[Block], room: usize) -> Vec<String> {
    let room = room.max(3);
    let mut given = heights(blocks, room);
    if left_out(blocks, &given).is_some() {
        given = heights(blocks, room - 1);
    }
    let rows = blocks.iter().flatten().zip(given.iter().flatten());
    let shown =
        rows.filter(|(_, height)| **height > 0).flat_map(|(row, height)| row.lines(*height));
    shown.chain(left_out(blocks, &given)).collect()
}

/// How many lines each row gets: first one each, by rank; then more; and last the details.
fn heights(blocks: &[Block], mut room: usize) -> Vec<Vec<usize>> {
    let mut heights: Vec<_> = blocks.iter().map(|block| vec![0; block.len()]).collect();
    let places = blocks.iter().enumerate().flat_map(|(at, block)| {
        block.iter().enumerate().map(move |(row_at, row)| (row, at, row_at))
    });
    let mut places: Vec<_> = places.collect();
    places.sort_by_key(|(row, ..)| row.rank);
    for (ranks, height) in [
        (Rank::Proposed..=Rank::Cause, 1),
        (Rank::Proposed..=Rank::Cause, 2),
        (Rank::Weak..=Rank::Detail, 1),
        (Rank::Proposed..=Rank::Detail, 2),
        (Rank::Proposed..=Rank::Review, 4),
    ] {
        for (row, at, row_at) in places.iter().filter(|(row, ..)| ranks.contains(&row.rank)) {
            let Some(block) = heights.get_mut(*at).filter(|_| room > 0) else { continue };
            let needs_heading = usize::from(*row_at > 0 && block.first() == Some(&0));
            let (had, wanted) = (block.get(*row_at).copied().unwrap_or(0), row.lines(height).len());
            let cost = wanted.saturating_sub(had) + needs_heading;
            if cost <= room
                && (had > 0 || height == 1)
                && (needs_heading == 0 || row.rank < Rank::Detail)
            {
                room -= cost;
                block.iter_mut().take(1).for_each(|heading| *heading += needs_heading);
                block.get_mut(*row_at).into_iter().for_each(|own| *own = wanted.max(had));
            }
        }
    }
    heights
}

/// A line on the rows that have no room. It names what is to be avoided.
fn left_out(blocks: &[Block], heights: &[Vec<usize>]) -> Option<String> {
    let rows = blocks.iter().flatten().zip(heights.iter().flatten());
    let hidden: Vec<_> = rows
        .filter(|(row, height)| **height == 0 && row.rank < Rank::Weak)
        .map(|(row, _)| row)
        .collect();
    let avoided: Vec<_> = hidden
        .iter()
        .filter(|row| row.rank == Rank::Avoid && !row.name.is_empty())
        .map(|row| row.name.as_str())
        .collect();
    let text = match avoided.as_slice() {
        [] => format!("and {} more; ? or `faildna recall` shows all", hidden.len()),
        names => {
            format!("and {} more (? shows all), with AVOID {}", hidden.len(), names.join(", "))
        }
    };
    clipped("  ", &text, width(), 1).pop().filter(|_| !hidden.is_empty())
}

//! A report's facts, laid out side by side, as rows of one label and one value each.

use super::{
    blocks::{Block, Shape},
    sections::{Role, role_named},
};
use crate::lexicon::text::patterns;

patterns! {
    /// A table with such a column tells what happened, even in one row.
    OF_THE_STORY = r"action|outcome|result|event|descri|what|note|step|item|task";
}

pub fn as_pairs(blocks: Vec<Block>) -> Vec<Block> {
    let continues = |above: &Block, block: &Block| {
        cells(above).is_some() && matches!(block.shape, Shape::Row { is_header: false, .. })
    };
    blocks
        .chunk_by(continues)
        .flat_map(|table| pairs_of(table).unwrap_or_else(|| table.to_vec()))
        .collect()
}

fn pairs_of(table: &[Block]) -> Option<Vec<Block>> {
    // A table without a header is written with an empty one.
    let rows: Vec<_> = table.iter().filter(|row| !row.text.is_empty()).collect();
    let first = cells(rows.first()?)?;
    let is_fact = |name: &String| role_named(name).is_some_and(Role::is_fact);
    let is_side_by_side = first.len() >= 4
        && first.chunks(2).all(|pair| matches!(pair, [name, _] if is_fact(name)))
        && first.iter().skip(1).step_by(2).any(|value| value.contains(char::is_numeric));
    if is_side_by_side {
        let split = |row: &&Block| -> Vec<_> {
            let pairs = cells(row).unwrap_or_default().chunks(2);
            pairs.map(|cells| pair(row, cells.to_vec())).collect()
        };
        return Some(rows.iter().flat_map(split).collect());
    }
    let [_, values] = rows.as_slice() else { return None };
    let is_above = first.len() >= 3
        && first.iter().filter(|name| is_fact(name)).count() >= 2
        && !first.iter().any(|name| OF_THE_STORY.is_match(name));
    let columns = first.iter().zip(cells(values)?).filter(|_| is_above);
    let pairs: Vec<_> =
        columns.map(|(name, value)| pair(values, vec![name.clone(), value.clone()])).collect();
    Some(pairs).filter(|pairs| !pairs.is_empty())
}

fn cells(block: &Block) -> Option<&[String]> {
    match &block.shape {
        Shape::Row { cells, .. } => Some(cells),
        _ => None,
    }
}

fn pair(row: &Block, cells: Vec<String>) -> Block {
    let filled: Vec<_> = cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
    let text = filled.join(" | ");
    let shape = Shape::Row { cells, is_header: false };
    Block { shape, text, offset: row.offset, line: row.line, ..Block::default() }
}

//! Drops running headers, footers and page numbers.

use std::collections::{HashMap, HashSet};

use super::lines::{Line, Page, commonest};
use crate::{lexicon::text::patterns, sorting::Sorting};

patterns! {
    PAGE_NUMBER = r"^\W*(?:(?:page|seite|página|pagina|p\.) ?)?\d{1,3}(?: ?(?:/|of|von|de|sur|di) ?\d{1,3})?\W*$
        |\b(?:page|seite|página|pagina) \d{1,3}(?: ?(?:/|of|von|de|sur|di) ?\d{1,3}\b|$)";
    DIGITS = r"\d+";
}

/// As shares of the page's height, from its top or bottom.
const MARGIN: f64 = 0.15;
/// Only a browser's or printer's own header stands this far out.
const RIM: f64 = 0.04;
const LEVELS_AT_EACH_EDGE: usize = 2;

/// All that stands at one height near an edge of a page.
struct Level {
    page: usize,
    y: f64,
    size: f64,
    text: String,
    /// Its distance from the edge, as a share of the page's height.
    margin: f64,
    /// Blank space divides it from the rest.
    is_apart: bool,
    is_outermost: bool,
    has_page_number: bool,
}

impl Level {
    /// The entries of a timeline also differ only in their numbers, but they stand close together.
    fn key(&self) -> (String, i64, i64) {
        let text =
            if self.is_apart { DIGITS.replace_all(&self.text, "0") } else { (&self.text).into() };
        (text.into_owned(), (self.y / 6.0).round() as i64, self.size.round() as i64)
    }
}

pub fn strip(pages: &mut [Page]) {
    let all = pages.iter().flat_map(|page| &page.lines);
    let body_size = commonest(all.map(|line| (line.size, line.text.len())), 0.5).unwrap_or(0.0);
    let levels: Vec<_> = pages.iter().enumerate().flat_map(|(at, page)| edges(at, page)).collect();
    let mut pages_with = HashMap::<_, HashSet<_>>::new();
    for level in &levels {
        pages_with.entry(level.key()).or_default().insert(level.page);
    }
    // Left and right pages may differ, and the first may have none.
    let often = (pages.len() / 3).max(2);
    for level in &levels {
        let is_repeated = pages_with.get(&level.key()).is_some_and(|pages| pages.len() >= often);
        let is_set_off = level.is_outermost && (level.is_apart || level.size < body_size - 0.5);
        let is_on_the_rim = level.margin < RIM && level.size < body_size - 0.5;
        if (is_repeated && level.size < body_size * 1.5
            || is_set_off && (level.has_page_number || is_on_the_rim))
            && let Some(page) = pages.get_mut(level.page)
        {
            page.lines.retain(|line| !is_level(line.y, level.y));
        }
    }
}

fn is_level(one: f64, other: f64) -> bool {
    (one - other).abs() < 2.0
}

fn edges(number: usize, page: &Page) -> Vec<Level> {
    let mut lines: Vec<&Line> = page.lines.iter().collect();
    lines.order_by(|one, other| one.y.total_cmp(&other.y));
    let mut rows: Vec<_> = lines.chunk_by(|one, next| is_level(one.y, next.y)).collect();
    let mut levels = Vec::new();
    for is_top in [true, false] {
        for (at, row) in rows.iter().enumerate().take(LEVELS_AT_EACH_EDGE) {
            let Some(&&Line { y, size, .. }) = row.first() else { continue };
            let margin = if is_top { y } else { page.height - y } / page.height;
            let inward = rows.get(at + 1).and_then(|row| row.first());
            let text = row.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
            // A number in a table's row is not the page's.
            let is_numbered = |line: &&Line| PAGE_NUMBER.is_match(&line.text);
            let has_page_number = row.last().is_some_and(is_numbered)
                && (row.len() == 1 || margin < 0.07)
                || PAGE_NUMBER.is_match(&text) && text.len() < 120;
            levels.extend((margin < MARGIN).then_some(Level {
                page: number,
                y,
                size,
                text,
                margin,
                is_apart: inward.is_none_or(|line| (line.y - y).abs() > size * 2.4),
                is_outermost: at == 0,
                has_page_number,
            }));
        }
        rows.reverse();
    }
    levels
}

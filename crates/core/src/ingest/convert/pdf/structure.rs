//! Lines to headings, paragraphs, list items, code and tables.

use super::{
    hyphens::Spelling,
    lines::{Line, Page, commonest, without_number},
    rows::{Row, rows},
};
use crate::{
    ingest::convert::blocks::{Block, Cell, Span},
    lexicon::text::patterns,
    sorting::Sorting,
};

patterns! {
    /// A label, or the time of an entry.
    OPENING = r"^(?:[\[(~]?\d{1,2}[:h.]\d\d\b|\d{4}-\d\d-\d\d|\w[\w ]{1,24}: )";
    DANGLING = r"(?:\b(?:a|an|the|at|and|or|on|to|from|until|around|of|by|in|for|with|between|since|was|is)|,)$";
    CONTENTS_ENTRY = r"(?:\. ?){8,}\d{1,3}$";
}

const HEADING_CHARS: usize = 200;
const BOLD_HEADING_CHARS: usize = 70;

/// What is usual in this document.
struct Norms {
    size: f64,
    weight: f64,
    /// From one line of a paragraph to the next, in ems.
    leading: f64,
    /// Where full lines end.
    right: f64,
    /// So a typewriter font does not mean code.
    is_typed: bool,
    spelling: Spelling,
}

/// Lines that belong together.
struct Passage<'a> {
    first: &'a Line,
    last: &'a Line,
    text: String,
    is_bold: bool,
    is_code: bool,
}

enum Part<'a> {
    Passage(Passage<'a>),
    Table(Vec<&'a [Vec<Line>]>),
}

pub fn blocks(pages: Vec<Page>) -> Vec<Block> {
    let rows: Vec<_> = pages.into_iter().flat_map(|page| rows(page.lines)).collect();
    let norms = Norms::of(&rows);
    let mut parts = Vec::new();
    for row in &rows {
        match (row, parts.last_mut()) {
            (Row::Text(line), _) => norms.add(line, &mut parts),
            (Row::Cells(cells), Some(Part::Table(table))) => table.push(cells),
            (Row::Cells(cells), _) => parts.push(Part::Table(vec![cells])),
        }
    }
    norms.blocks(&parts)
}

fn lines_of(row: &Row) -> Vec<&Line> {
    match row {
        Row::Text(line) => vec![line],
        Row::Cells(cells) => cells.iter().flatten().collect(),
    }
}

impl Norms {
    fn of(rows: &[Row]) -> Self {
        let all: Vec<_> = rows.iter().flat_map(lines_of).collect();
        let length = |lines: &[&Line]| lines.iter().map(|line| line.text.len()).sum::<usize>();
        let proportional: Vec<_> =
            all.iter().copied().filter(|line| line.is_monospace != Some(true)).collect();
        let is_typed = length(&proportional) * 10 < length(&all);
        let prose = if is_typed { &all } else { &proportional };
        // The largest size that is common: tables and quoted logs are often smaller than the prose.
        let mut by_size = prose.clone();
        by_size.order_by(|one, other| other.size.total_cmp(&one.size));
        let mut sizes = by_size.chunk_by(|one, next| is_same_size(one, next));
        let common = sizes.find(|lines| length(lines) * 4 >= length(prose)).unwrap_or(prose);
        let usual = |of: fn(&Line) -> f64, step| {
            commonest(common.iter().map(|line| (of(line), line.text.len())), step).unwrap_or(0.0)
        };
        let wraps = all.iter().zip(all.iter().skip(1)).filter(|(above, line)| {
            is_mid_sentence(&above.text, line) && (0.9..2.6).contains(&drop_between(above, line))
        });
        let leading = commonest(wraps.map(|(above, line)| (drop_between(above, line), 1)), 0.05);
        Self {
            size: usual(|line| line.size, 0.1),
            weight: usual(|line| line.weight, 0.004),
            leading: leading.unwrap_or(1.3),
            right: common.iter().map(|line| line.right).fold(0.0, f64::max),
            is_typed,
            spelling: Spelling::of(all.iter().copied()),
        }
    }

    fn add<'a>(&self, line: &'a Line, parts: &mut Vec<Part<'a>>) {
        if CONTENTS_ENTRY.is_match(&line.text) {
            return;
        }
        let is_bold = self.weight > 0.0 && line.least_weight > self.weight * 1.2;
        let is_code = line.is_monospace == Some(true) && !self.is_typed && !line.is_item;
        match parts.last_mut() {
            Some(Part::Passage(above)) if self.continues(above, line, is_bold, is_code) => {
                if above.is_code {
                    above.text += &format!("\n{}", line.text);
                } else {
                    self.spelling.join(&mut above.text, &line.text);
                }
                above.last = line;
                above.is_bold &= is_bold;
            }
            _ => {
                let text = line.text.clone();
                parts.push(Part::Passage(Passage {
                    first: line,
                    last: line,
                    text,
                    is_bold,
                    is_code,
                }));
            }
        }
    }

    fn continues(&self, above: &Passage, line: &Line, is_bold: bool, is_code: bool) -> bool {
        let (last, drop) = (above.last, drop_between(above.last, line));
        let is_next_page = drop < -3.0;
        let is_tight = (0.5..self.leading * 1.13 + 0.02).contains(&drop);
        let is_finished = last.text.ends_with(['.', '!', '?', ':', '。']);
        let is_dangling = DANGLING.is_match(&last.text);
        let is_full = self.leaves_no_room(last, line);
        if above.is_code {
            return is_code || line.is_monospace.is_none() && is_tight;
        }
        if line.is_item || line.is_numbered && !(is_dangling && is_full) {
            return false;
        }
        // A line of a paragraph may be nothing but one long identifier.
        if is_code {
            return is_tight && !is_finished && (is_full || is_dangling);
        }
        // Code inside a sentence is often set a little smaller.
        let is_in_step = is_tight && is_full && !self.is_large(last) && !self.is_large(line);
        if !is_same_size(last, line) && !is_in_step && last.is_monospace != Some(true) {
            return false;
        }
        if self.is_large(line) {
            // Two headings have space between them.
            let is_wrapped = last.text.len() > 25 || drop < 1.35;
            return (0.5..1.6).contains(&drop)
                && (is_full || is_wrapped && !OPENING.is_match(&line.text));
        }
        if above.is_bold && !is_bold && !is_full {
            return false;
        }
        if is_mid_sentence(&last.text, line) && !OPENING.is_match(&line.text) {
            let is_long = last.text.len() > 30;
            return is_tight && (is_long || is_dangling) || is_long && (is_next_page || drop < 2.3);
        }
        if !is_tight && (!is_next_page || is_finished) || is_bold && !above.is_bold && is_finished {
            return false;
        }
        let is_listed = above.first.is_item || above.first.is_numbered;
        let hangs = is_listed && line.left > above.first.left + line.size * 0.5;
        // Among sentences, a time is part of one. Among entries, it starts the next.
        let is_prose = !OPENING.is_match(&above.text) && line.text.starts_with('(') && !is_finished;
        hangs && is_tight
            || is_full && is_prose
            || is_dangling && last.text.len() > 30
            || is_full && !OPENING.is_match(&line.text) && (above.is_bold || !is_bold)
    }

    /// The next line's first word would not have fitted, so the break may be the page's doing.
    fn leaves_no_room(&self, last: &Line, line: &Line) -> bool {
        let letter = (line.right - line.left) / line.text.chars().count() as f64;
        let word = line.text.split(' ').next().unwrap_or_default().chars().count();
        last.text.len() > 30 && last.right + letter * (word + 3) as f64 > self.right
    }

    fn is_large(&self, line: &Line) -> bool {
        line.size > self.size * 1.13
    }

    /// Larger headings rank first.
    fn heading_rank(&self, passage: &Passage) -> Option<i64> {
        let (text, line) = (&passage.text, passage.first);
        let length = text.chars().count();
        let is_label = text.contains(": ") || text.ends_with('.');
        let is_heading = self.is_large(line) && length <= HEADING_CHARS
            || passage.is_bold && length <= BOLD_HEADING_CHARS && !is_label;
        (is_heading && !line.is_item && !passage.is_code).then(|| -(line.size * 2.0).round() as i64)
    }

    fn blocks(&self, parts: &[Part]) -> Vec<Block> {
        let rank = |part: &Part| match part {
            Part::Passage(passage) => self.heading_rank(passage),
            Part::Table(_) => None,
        };
        let mut ranks: Vec<_> = parts.iter().filter_map(rank).collect();
        ranks.sort_unstable();
        ranks.dedup();
        let mut indents = Vec::new();
        let block = |part: &Part| match part {
            Part::Table(rows) => self.table(rows),
            Part::Passage(Passage { first, last, text, is_code, is_bold }) => {
                let text = text.replace('\u{ad}', "");
                let is_listed = first.is_item || first.is_numbered;
                indents.retain(|left| is_listed && *left < first.left - first.size * 0.7);
                match rank(part).map(|rank| ranks.partition_point(|other| *other < rank)) {
                    Some(above) => Block::Heading(above + 1, text),
                    None if *is_code => Block::Code(text),
                    None if is_listed => {
                        indents.push(first.left);
                        Block::Item(indents.len(), vec![Span::plain(without_number(&text))])
                    }
                    None => Block::Paragraph(vec![Span {
                        is_bold: *is_bold,
                        is_italic: first.is_italic && last.is_italic,
                        ..Span::plain(text)
                    }]),
                }
            }
        };
        parts.iter().map(block).collect()
    }

    /// An empty cell draws nothing, so in a short row each goes under the nearest column.
    fn table(&self, rows: &[&[Vec<Line>]]) -> Block {
        let left = |cell: &Vec<Line>| cell.first().map_or(0.0, |line| line.left);
        let widest = rows.iter().take(20).rev().max_by_key(|row| row.len());
        let columns: Vec<_> =
            widest.into_iter().flat_map(|row| row.iter().map(left)).take(64).collect();
        let row = |cells: &&[Vec<Line>]| {
            let mut row: Vec<Cell> = Vec::new();
            for (at, cell) in cells.iter().enumerate() {
                let passed =
                    columns.iter().filter(|column| **column < left(cell) + self.size).count();
                let last_place = (columns.len() + at).saturating_sub(cells.len());
                row.resize(row.len().max(passed.saturating_sub(1).min(last_place)), Cell::new());
                row.push(self.cell(cell));
            }
            row
        };
        Block::Table(rows.iter().map(row).collect())
    }

    fn cell(&self, lines: &[Line]) -> Cell {
        let is_same = |above: &Line, line: &Line| {
            !line.is_item && drop_between(above, line) < self.leading.max(1.5) * 1.13
        };
        let block = |lines: &[Line]| {
            let mut text = String::new();
            lines.iter().for_each(|line| self.spelling.join(&mut text, &line.text));
            let is_bold = lines.iter().all(|line| line.least_weight > self.weight * 1.2);
            let spans = vec![Span { is_bold, ..Span::plain(text) }];
            match lines.first().is_some_and(|line| line.is_item) {
                true => Block::Item(1, spans),
                false => Block::Paragraph(spans),
            }
        };
        lines.chunk_by(is_same).map(block).collect()
    }
}

fn is_same_size(one: &Line, other: &Line) -> bool {
    (one.size - other.size).abs() < one.size * 0.04
}

/// In ems; negative at the top of a new page or column.
fn drop_between(above: &Line, line: &Line) -> f64 {
    (line.y - above.y) / line.size
}

fn is_mid_sentence(above: &str, line: &Line) -> bool {
    !above.ends_with(['.', '!', '?', ':'])
        && !line.is_item
        && line.text.starts_with(char::is_lowercase)
}

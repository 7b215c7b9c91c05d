//! Tells the rows of a table from running text, and from columns of it.

use super::lines::Line;

/// A taller stack of lines beside another is a column of the page.
const TALLEST_CELL: usize = 12;
/// In characters: cells this wide and half that tall are columns too.
const COLUMN_WIDTH: usize = 35;

/// One line of running text, or the lines of each cell.
pub enum Row {
    Text(Line),
    Cells(Vec<Vec<Line>>),
}

/// Tables are drawn cell by cell, so a line that stands right of the last and no lower starts one.
pub fn rows(lines: Vec<Line>) -> Vec<Row> {
    let mut rows = Vec::new();
    for line in joined_to_bullets(lines) {
        let cells = match rows.last_mut() {
            Some(Row::Cells(cells)) if starts_a_cell(cells, &line) => {
                cells.push(vec![line]);
                continue;
            }
            Some(Row::Cells(cells)) if continues_a_cell(cells, &line) => {
                if let Some(cell) = cells.last_mut() {
                    cell.push(line);
                }
                continue;
            }
            _ => take_first_cell(&mut rows, &line),
        };
        rows.push(match cells {
            Some(first) => Row::Cells(vec![first, vec![line]]),
            None => Row::Text(line),
        });
    }
    rows
}

/// A bullet may be drawn apart from its text, and at another height.
fn joined_to_bullets(lines: Vec<Line>) -> Vec<Line> {
    let bullets: Vec<_> =
        lines.iter().filter(|line| line.text.is_empty()).take(200).map(|b| (b.left, b.y)).collect();
    let mut lines: Vec<_> = lines.into_iter().filter(|line| !line.text.is_empty()).collect();
    for line in &mut lines {
        line.is_item |= bullets.iter().any(|(x, y)| {
            (y - line.y).abs() < line.size * 0.6
                && (0.0..line.size * 5.0).contains(&(line.left - x))
        });
    }
    lines
}

fn is_beside(left: &Line, line: &Line) -> bool {
    line.left >= left.right && line.y <= left.y + line.size * 0.8
}

fn starts_a_cell(cells: &[Vec<Line>], line: &Line) -> bool {
    let is_right_of = |cell: &Vec<Line>| cell.iter().all(|other| line.left >= other.right);
    let mut bottoms = cells.iter().rev().take(32).filter_map(|cell| cell.last());
    cells.last().is_some_and(is_right_of) && bottoms.any(|bottom| is_beside(bottom, line))
}

fn continues_a_cell(cells: &[Vec<Line>], line: &Line) -> bool {
    let [.., before, cell] = cells else { return false };
    let is_next = |last: &Line| (0.0..line.size * 2.6).contains(&(line.y - last.y));
    cell.last().is_some_and(is_next) && before.iter().take(32).all(|other| line.left >= other.right)
}

/// The lines just read that turn out to be a cell, now that `line` stands beside them.
fn take_first_cell(rows: &mut Vec<Row>, line: &Line) -> Option<Vec<Line>> {
    let mut above = rows.iter().rev().map_while(|row| match row {
        Row::Text(line) => Some(line),
        Row::Cells(_) => None,
    });
    let mut lowest = above.next().filter(|last| is_beside(last, line))?;
    let (mut count, mut widest) = (1, lowest.text.len());
    let is_raised = line.y < lowest.y - line.size * 0.3;
    for other in above.take(TALLEST_CELL).take_while(|_| is_raised) {
        let is_tight = (0.0..other.size * 1.7).contains(&(lowest.y - other.y));
        let is_abreast = other.y > line.y - line.size * 0.5;
        if other.right > line.left || !is_abreast && !is_tight {
            break;
        }
        (lowest, count, widest) = (other, count + 1, widest.max(other.text.len()));
    }
    let is_far_above = lowest.y - line.y > line.size * TALLEST_CELL as f64;
    if is_far_above || count > TALLEST_CELL || count > TALLEST_CELL / 2 && widest > COLUMN_WIDTH {
        return None;
    }
    let taken = rows.drain(rows.len() - count..).filter_map(|row| match row {
        Row::Text(line) => Some(line),
        Row::Cells(_) => None,
    });
    Some(taken.collect())
}

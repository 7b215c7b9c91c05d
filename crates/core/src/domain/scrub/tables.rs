//! Secrets in tables, where the name is a row's first cell or a column's heading.

use super::{
    named::Name,
    names::Says,
    scan::{self, NEAR, Value, head, skip_blanks, strip_any},
    values::Binding,
};

const BARS: [char; 3] = ['|', '│', '\t'];

fn bare(cell: &str) -> &str {
    let cell = cell.trim();
    Value::quoted(cell).map_or(cell, |value| value.text)
}

fn is_ruler(line: &str) -> bool {
    line.contains(['-', '─']) && !line.contains(char::is_alphanumeric)
}

pub fn next_cell<'a>(name: &Name<'a>) -> Option<&'a str> {
    let after = name.after_closing().0.trim_start_matches([':', '*', ' ']);
    let row = scan::first_line(after.strip_prefix(BARS)?);
    let (cell, others) = row.split_once(BARS).unwrap_or((row, ""));
    let next_line = name.place.at(row).after().strip_prefix('\n').map_or("", scan::first_line);
    let before = name.place.line_before().trim_start_matches(BARS);
    // Otherwise the next cell may be another heading, or the next command of a pipe.
    let is_pair = others.trim().is_empty()
        && !before.contains(BARS)
        && scan::words(before).count() <= 1
        && name.place.line_before().starts_with(BARS)
        && !is_ruler(next_line)
        // In a list of secrets, `db-credentials` is followed by its owner.
        && (name.says == Says::Password || name.place.text.contains(char::is_uppercase));
    let (value, binding) = (bare(cell), if is_pair { Binding::Field } else { Binding::Loose });
    (!value.contains(' ') && name.hides(binding, value)).then_some(value)
}

pub fn column<'a>(name: &Name<'a>) -> Vec<&'a str> {
    let after = scan::first_line(name.place.after());
    let before = name.place.line_before();
    let ends_cell = |bar: &char| {
        let rest = after.trim_start_matches(['*', '"', '`', ' ']);
        rest.starts_with(*bar) || rest.is_empty() && before.contains(*bar)
    };
    let Some(bar) = BARS.into_iter().chain([',']).find(ends_cell) else { return Vec::new() };
    let heading = name.place.at(before).through(after);
    let above = name.place.at(before).before().lines().next_back().unwrap_or_default();
    let is_prose = bar == ',' && heading.contains(", ")
        || before.rsplit(bar).next().is_some_and(|cell| scan::words(cell).count() > 2);
    if is_prose || above.contains(bar) && !is_ruler(above) {
        return Vec::new();
    }
    let (index, width) = (before.matches(bar).count(), heading.matches(bar).count());
    let binding = if name.says == Says::Password { Binding::Field } else { Binding::Loose };
    let below = name.place.at(after).after().strip_prefix('\n').unwrap_or_default();
    // A ruler after the rows ends the table, so that no row is read for two headings.
    let rows = below.split('\n').skip_while(|line| is_ruler(line));
    let rows = rows.take_while(|row| row.matches(bar).count() == width && !is_ruler(row));
    let cells = rows.filter_map(|row| row.split(bar).nth(index)).map(bare);
    cells.filter(|cell| !cell.contains(' ') && name.hides(binding, cell)).collect()
}

/// The column's value in the first row of an SQL `INSERT`.
pub fn inserted<'a>(name: &Name<'a>) -> Vec<&'a str> {
    let find = || {
        let (_, earlier) = name.place.before().rsplit_once('(')?;
        let (later, _) = head(name.place.after(), NEAR).split_once(')')?;
        let rest = name.place.at(later).after().get(1..)?.trim_start();
        let mut rest = strip_any(rest, &["values"])?.trim_start().strip_prefix('(')?;
        for _ in earlier.matches(',') {
            let skipped = Value::quoted(skip_blanks(rest)).map_or(rest, |value| value.rest);
            rest = name.place.at(head(skipped, NEAR).split_once(',')?.1).onwards();
        }
        let value = Value::quoted(skip_blanks(rest))?;
        name.hides(Binding::Assigned, value.text).then_some(value.text)
    };
    Vec::from_iter(find())
}

//! Screens as text: they fit the terminal, 80 columns by default, and need no colour.

pub mod diagnosis;
pub mod evidence;
pub mod incident;
mod layout;
pub mod markdown;
pub mod passages;
pub mod proposal;
pub mod signs;
pub mod status;
pub mod trends;

use comfy_table::{ColumnConstraint, ContentArrangement, Table, Width, presets};
use faildna::{
    app::{Objection, Recorded},
    domain::{THEN, command_line, scrub, time, words},
    store::{StoreKind, StoreStatus},
};
use jiff::Timestamp;

pub fn width() -> usize {
    let columns =
        || console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    static WIDTH: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *WIDTH.get_or_init(|| columns().map_or(80, |columns| columns.clamp(40, 110)))
}

pub fn columns(text: &str) -> usize {
    console::measure_text_width(text)
}

/// `left` and `right` at the two edges of one line. `left` gives way.
pub fn spread(left: &str, right: &str) -> String {
    let room = width().saturating_sub(columns(right) + 2);
    let left =
        if columns(left) > room { console::truncate_str(left, room, "...") } else { left.into() };
    format!("{left}{:1$}{right}", "", width().saturating_sub(columns(&left) + columns(right)))
}

/// Like [`labelled`], in `most` lines of `width`. It ends in an ellipsis if it was cut.
pub fn clipped(label: &str, text: &str, width: usize, most: usize) -> Vec<String> {
    let text = scrub::printable(text);
    let mut lines: Vec<_> = filled(label, &text, width).lines().map(str::to_owned).collect();
    let cut = lines.split_off(lines.len().min(most));
    if let (Some(last), Some(next)) = (lines.last_mut(), cut.first()) {
        let longer = format!("{last} {}", next.trim_start());
        *last = format!(
            "{}...",
            console::truncate_str(&longer, width.saturating_sub(3), "").trim_end()
        );
    }
    lines
}

/// `text` after `label`, its further lines indented to match.
pub fn labelled(label: &str, text: &str) -> String {
    filled(label, text, width())
}

fn filled(label: &str, text: &str, width: usize) -> String {
    let indent = " ".repeat(columns(label));
    let options = textwrap::Options::new(width)
        .initial_indent(label)
        .subsequent_indent(&indent)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        // Flags, paths and ids are copied from the screen, so they break only when they must.
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&text.replace('\t', "  "), options) + "\n"
}

pub fn wrapped(text: &str) -> String {
    labelled("", text)
}

/// Aligned columns without borders. The last one wraps.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    // The last column's padding is trimmed, so it may lie past the edge.
    table.set_width(u16::try_from(width() + 2).unwrap_or(80)).add_rows(rows);
    let last = table.column_count().saturating_sub(1);
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if at < last {
            column.set_constraint(ColumnConstraint::UpperBoundary(Width::Percentage(50)));
        }
    }
    if table.is_empty() { String::new() } else { table.trim_fmt() + "\n" }
}

pub fn command(label: &str, arguments: &[String], after: &str) -> String {
    labelled(label, &(command_line(arguments) + after))
}

/// Which memory this is, as every screen says.
pub fn store(status: &StoreStatus, now: Timestamp) -> String {
    let synced = status.synced_at.map_or("never synced".to_owned(), |at| {
        format!("synced {} ago", time::span(time::since(at, now)))
    });
    let name = match status.kind {
        StoreKind::Personal => return "personal memory".to_owned(),
        StoreKind::Team => "team memory",
        StoreKind::Mirror => "team mirror, offline",
    };
    match status.waiting {
        0 => format!("{name}, {synced}"),
        waiting => format!("{name}, {synced}, {} waiting", words::count(waiting as usize, "entry")),
    }
}

pub fn recorded(recorded: &Recorded) -> String {
    let verb = if recorded.settled { "Settled" } else { "Recorded" };
    let state = match (recorded.reopened, recorded.closed) {
        (true, _) => "open again",
        (false, true) => "closed",
        (false, false) => "open",
    };
    let excerpts: Vec<_> = recorded.steps.iter().map(|step| words::excerpt(step, 60)).collect();
    let action = if recorded.steps.last() == Some(&recorded.action) {
        excerpts.join(THEN)
    } else {
        words::excerpt(&recorded.action, 60)
    };
    let (outcome, id) = (recorded.outcome, &recorded.attempt);
    let signs = (!recorded.signs.is_empty())
        .then(|| labelled("signs before it: ", &signs::stored(&recorded.signs)));
    done(
        &format!("{verb} {action}: {outcome} [{id}] in {}, {state}", recorded.incident),
        &recorded.store,
    ) + &signs.unwrap_or_default()
}

/// Why a line is a known failure, and what to do instead.
pub fn objection(objection: &Objection) -> String {
    let name = objection.action.as_ref().map(|name| format!("{name} "));
    let instead = objection.instead.as_ref().map(|fix| labelled("      worked instead: ", fix));
    labelled("AVOID ", &format!("{}{}", name.unwrap_or_default(), objection.reason))
        + &instead.unwrap_or_default()
}

pub fn countdown(pause: std::time::Duration) -> String {
    format!("      It runs in {}. Ctrl-C stops it.\n", time::span(pause))
}

/// One line on what a command did, and to which memory.
pub fn done(what: &str, status: &StoreStatus) -> String {
    wrapped(&format!("{what} ({})", store(status, faildna::app::now())))
}

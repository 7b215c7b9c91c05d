//! Comments and work notes: parted from their stamps, and put oldest first.

use std::collections::HashSet;

use jiff::Timestamp;

use super::{names::is_comment, order};
use crate::{
    ingest::{DateOrder, parse_time},
    lexicon::text::{self, patterns},
};

/// A text, and when it was written.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    /// As the file spells it; empty if it does not say.
    pub stamp: String,
    pub text: String,
}

impl Entry {
    pub fn undated(text: impl Into<String>) -> Self {
        Self { stamp: String::new(), text: text.into() }
    }
}

/// A date in any order and language, and a time of day.
const STAMP: &str = r"(?:\d{1,4}[-/. 年] ?[\p{L}0-9]{1,10}\.?[-/. 月] ?\d{1,4}[日.]?
    |[a-z]{3,9}\.? \d\d?,? \d{4})(?:,? |t)(?:[午上下오]\p{L} ?)?\d\d?[:.]\d\d(?:[:.]\d\d(?:\.\d+)?)?
    (?: ?[ap]\.? ?m\b\.?| ?[午上下오]\p{L})?(?: ?[a-z]{1,4}\b)?(?: ?[-+]\d\d:?\d\d)?";

patterns! {
    SERVICENOW_STAMP = format!(r"(?<stamp>{STAMP}) [-–] ");
    JIRA_STAMP = format!(r"^(?<stamp>{STAMP});[^;\n]{{0,128}};");
    LINE_STAMP = format!(r"(?m)^[-*\[ ]{{0,3}}(?<stamp>{STAMP})");
    /// ServiceNow wraps HTML in these.
    CODE_MARK = r"\[/?code\]";
}

/// How far after its stamp a header may name its journal.
const HEADER_CHARS: usize = 160;

/// The entries of a ServiceNow journal, each under `TIME - AUTHOR (Work notes)`, oldest first.
/// Only in a file that `is_servicenow` may the brackets name any journal.
pub fn work_notes(cell: &str, is_servicenow: bool, order: Option<DateOrder>) -> Option<Vec<Entry>> {
    if !cell.contains(['(', '（']) {
        return None;
    }
    let mut headers: Vec<(usize, usize, &str)> = Vec::new();
    for parts in SERVICENOW_STAMP.captures_iter(cell) {
        let (whole, stamp) = parts.get(0).zip(parts.name("stamp"))?;
        let above = text::before(cell, whole.start());
        let stands_alone = is_servicenow && (above.is_empty() || above.ends_with('\n'));
        let is_free = headers.last().is_none_or(|(_, end, _)| *end <= whole.start());
        if is_free && let Some(length) = signature(text::after(cell, whole.end()), stands_alone) {
            headers.push((whole.start(), whole.end() + length, stamp.as_str()));
        }
    }
    let opening = Entry::undated(text::before(cell, headers.first()?.0));
    let ends = headers.iter().skip(1).map(|(start, ..)| *start).chain([cell.len()]);
    let entry = |((_, start, stamp), end): (&(usize, usize, &str), usize)| Entry {
        stamp: (*stamp).to_owned(),
        text: CODE_MARK.replace_all(cell.get(*start..end).unwrap_or_default(), "").trim().into(),
    };
    let mut entries: Vec<_> = headers.iter().zip(ends).map(entry).collect();
    // The newest is on top, unless the stamps say otherwise.
    entries.reverse();
    let entries = [opening].into_iter().chain(oldest_first(entries, order));
    Some(entries.filter(|entry| !entry.text.trim().is_empty()).collect())
}

/// The length of `AUTHOR (Work notes)` at the start of `rest`.
fn signature(rest: &str, stands_alone: bool) -> Option<usize> {
    let end = rest.char_indices().take(HEADER_CHARS).find(|(_, letter)| *letter == '\n');
    let line = end.map_or_else(|| text::clip(rest, HEADER_CHARS), |(at, _)| text::before(rest, at));
    for (at, bracket) in line.match_indices(['(', '（']) {
        let inside = text::after(line, at + bracket.len());
        let Some((name, tail)) = inside.split_once([')', '）']) else { break };
        if is_comment(name) {
            return Some(line.len() - tail.trim_start_matches([')', '）']).len());
        }
    }
    // `10:05 - Restarted it (no effect)` is an entry, and no header.
    let (author, _) = line.trim_end().strip_suffix([')', '）'])?.split_once(['(', '（'])?;
    let is_name = !author.split_whitespace().skip(1).any(|w| w.starts_with(char::is_lowercase));
    let below = text::after(rest, line.len() + 1);
    let has_text = below.starts_with(|c| c != '\n') && !LINE_STAMP.is_match(text::clip(below, 20));
    (stands_alone && is_name && has_text).then_some(line.len())
}

/// Jira's CSV has a comment as `TIME;ACCOUNT;TEXT`.
pub fn jira_comment(cell: &str) -> Option<Entry> {
    let (stamp, rest) = match JIRA_STAMP.captures(cell) {
        Some(parts) => (parts.name("stamp")?.as_str(), text::after(cell, parts.get(0)?.end())),
        None => {
            let (stamp, rest) = cell.split_once(';').filter(|(stamp, _)| stamp.len() < 60)?;
            parse_time(stamp, Some(DateOrder::Dmy)).ok()?;
            (stamp, rest.split_once(';')?.1)
        }
    };
    Some(Entry { stamp: stamp.to_owned(), text: rest.trim().to_owned() })
}

/// A log that people keep in one cell, each line under its date, if it is out of order.
pub fn reordered_log(cell: &str, order: Option<DateOrder>) -> Option<String> {
    let stamps = LINE_STAMP.captures_iter(cell).filter_map(|p| p.get(0).zip(p.name("stamp")));
    let stamps: Vec<_> = stamps.collect();
    // Under anything else, the lines may be pasted output or belong to several sections.
    stamps.first().filter(|(first, _)| first.start() == 0 && stamps.len() > 1)?;
    let ends = stamps.iter().skip(1).map(|(next, _)| next.start()).chain([cell.len()]);
    let entries = stamps.iter().zip(ends).map(|((whole, stamp), end)| Entry {
        stamp: stamp.as_str().to_owned(),
        text: cell.get(whole.start()..end).unwrap_or_default().trim().to_owned(),
    });
    let entries: Vec<_> = entries.collect();
    let sorted = oldest_first(entries.clone(), order);
    (sorted != entries).then(|| joined(&sorted, "\n"))
}

pub fn joined(entries: &[Entry], separator: &str) -> String {
    entries.iter().map(|entry| entry.text.as_str()).collect::<Vec<_>>().join(separator)
}

pub fn oldest_first(entries: Vec<Entry>, order: Option<DateOrder>) -> Vec<Entry> {
    order::oldest_first(timed(entries, order))
}

/// Several journals as one. "Comments and Work notes" repeats the entries of the other two.
pub fn merged(mut entries: Vec<Entry>, order: Option<DateOrder>) -> Vec<Entry> {
    let mut seen = HashSet::new();
    entries.retain(|entry| entry.stamp.is_empty() || seen.insert(entry.clone()));
    order::merged(timed(entries, order))
}

/// If nothing says how to read `01/02/2026`, the reading that keeps the entries closest is taken.
fn timed(entries: Vec<Entry>, order: Option<DateOrder>) -> Vec<(Option<Timestamp>, Entry)> {
    let read = |order| -> Vec<_> { entries.iter().map(|e| time_of(&e.stamp, order)).collect() };
    let mut times = if entries.len() > 1 { read(order) } else { vec![None] };
    let is_unread = |(time, entry): (&Option<_>, &Entry)| time.is_none() && !entry.stamp.is_empty();
    if order.is_none() && times.len() > 1 && times.iter().zip(&entries).any(is_unread) {
        let span = |times: &Vec<Option<Timestamp>>| {
            let seconds = || times.iter().flatten().map(|time| time.as_second());
            seconds().max().unwrap_or(0) - seconds().min().unwrap_or(0)
        };
        let readings = [DateOrder::Dmy, DateOrder::Mdy].map(|order| read(Some(order)));
        times = readings.into_iter().min_by_key(span).unwrap_or(times);
    }
    times.into_iter().zip(entries).collect()
}

fn time_of(stamp: &str, order: Option<DateOrder>) -> Option<Timestamp> {
    let read = |stamp| parse_time(stamp, order).ok();
    // What looks like a zone may be an unknown one, or the first word of the text.
    let without_zone = || stamp.trim_end_matches(|c: char| c.is_ascii_alphabetic()).trim_end();
    if stamp.is_empty() { None } else { read(stamp).or_else(|| read(without_zone())) }
}

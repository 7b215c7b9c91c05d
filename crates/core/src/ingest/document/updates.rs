//! A status page's updates and a timeline's entries, which are often listed newest first.

use jiff::{Timestamp, civil::Date};

use super::{
    blocks::{Block, Shape, TIMED},
    sections,
};
use crate::{
    ingest::{
        DateOrder,
        time::mentions::{self, Day},
    },
    lexicon::text::{self, patterns},
};

const STATUS: &str = "(?<status>investigating|identified|monitoring|resolved|updated?|mitigated|watching\
    |completed|in progress|verifying|fixed|recovered|closed|post-?mortem)";

patterns! {
    OPENS_WITH_STATUS = format!(r"^{STATUS}(?: #?\d)?(?:$| ?[-–—:(|]| \d| [a-z]{{3,9}}\.? \d)");
    /// A heading with nothing else in it but a date.
    pub STATUS_HEADING = format!(r"^[^a-z]*(?:(?:[a-z]{{3,9}}\.? \d|\d [a-z]{{3,9}}|[ap]m|utc|gmt|[a-z]{{1,3}}t|z)[^a-z]*)*
        (?:final |status |incident |issue )?{STATUS}\b(?:[^a-z]|[a-z]{{3,9}}\.? \d|[ap]m|utc)*$");
    CLOCK = r"^[\[(~]*(\d{1,2})[:h](\d\d)\b";
}

/// Puts each run of entries in the order in which things happened, and marks a status page's.
pub fn in_order(blocks: &[Block], order: Option<DateOrder>) -> Vec<Block> {
    let mut ordered = Vec::with_capacity(blocks.len());
    let mut rest = blocks;
    while let Some((first, later)) = rest.split_first() {
        let mut entries = run(rest);
        let length: usize = entries.iter().map(|entry| entry.len()).sum();
        if entries.len() < 2 {
            ordered.extend_from_slice(
                rest.get(..length.max(1)).unwrap_or(std::slice::from_ref(first)),
            );
            rest = rest.get(length.max(1)..).unwrap_or(later);
            continue;
        }
        let is_status_page = is_status_page(&entries);
        if is_newest_first(&entries, is_status_page, order) {
            entries.reverse();
        }
        for entry in entries {
            let marked = |(at, block): (usize, &Block)| Block {
                is_update: is_status_page && at == 0,
                ..block.clone()
            };
            ordered.extend(entry.iter().enumerate().map(marked));
        }
        rest = rest.get(length..).unwrap_or_default();
    }
    ordered
}

fn opens_entry(block: &Block) -> bool {
    let opens_with_date = || {
        let dates = mentions::in_sentence(text::clip(&block.text, 40), None);
        dates.first().is_some_and(|date| {
            date.lead.len() <= 2 && !matches!(date.day, Day::Weekday { .. } | Day::Yesterday)
        })
    };
    let may_be_dated = matches!(block.shape, Shape::Heading(_) | Shape::Row { .. })
        || block.depth > 0
        || !block.bold.is_empty();
    block.shape != Shape::Code
        && (TIMED.is_match(&block.text)
            || status(block).is_some()
            || may_be_dated && opens_with_date())
}

fn status(block: &Block) -> Option<String> {
    let heading = || STATUS_HEADING.captures(&block.text).filter(|_| block.text.len() < 80);
    let parts = OPENS_WITH_STATUS.captures(&block.text).or_else(heading)?;
    Some(parts.name("status")?.as_str().to_ascii_lowercase())
}

/// The entries with which `blocks` starts, each with the blocks that belong to it.
fn run(blocks: &[Block]) -> Vec<&[Block]> {
    let Some(first) = blocks.first().filter(|first| opens_entry(first)) else { return Vec::new() };
    let has_status = status(first).is_some();
    let is_peer = |block: &Block| {
        let is_alike = match (&first.shape, &block.shape) {
            (Shape::Row { .. }, Shape::Row { is_header, .. }) => !is_header,
            (one, other) => one == other,
        };
        let is_heading = matches!(first.shape, Shape::Heading(_));
        is_alike
            && block.depth == first.depth
            && opens_entry(block)
            && (is_heading || status(block).is_some() == has_status)
    };
    let belongs = |block: &Block| match (&first.shape, &block.shape) {
        (Shape::Heading(level), Shape::Heading(other)) => other > level,
        (Shape::Heading(_), _) => true,
        (Shape::Row { .. }, _) | (_, Shape::Heading(_)) => false,
        _ if first.depth > 0 => block.depth > first.depth,
        _ => sections::label(block).is_none_or(|(role, _)| role.is_fact()),
    };
    let length = blocks.iter().take_while(|block| is_peer(block) || belongs(block)).count();
    blocks.get(..length).unwrap_or_default().chunk_by(|_, next| !is_peer(next)).collect()
}

/// "Identified" and "Resolved" are also the labels of a report's facts; "Investigating" is not.
fn is_status_page(entries: &[&[Block]]) -> bool {
    let statuses: Vec<_> = entries.iter().filter_map(|entry| status(entry.first()?)).collect();
    let only_there =
        ["investigating", "monitoring", "update", "watching", "in progress", "verifying"];
    let has_prose = |entry: &&[Block]| {
        entry.iter().map(|block| text::word_count(&block.text)).sum::<usize>() > 4
    };
    statuses.len() * 2 > entries.len()
        && entries.iter().all(has_prose)
        && statuses.iter().any(|status| only_there.contains(&status.as_str()))
}

fn is_newest_first(entries: &[&[Block]], is_status_page: bool, order: Option<DateOrder>) -> bool {
    let times: Option<Vec<_>> =
        entries.iter().map(|entry| time_of(entry, is_status_page, order)).collect();
    let falls = |times: &[Timestamp]| {
        times.is_sorted_by(|one, next| one >= next) && times.first() > times.last()
    };
    if let Some(times) = times.filter(|times| times.first() != times.last()) {
        return falls(&times);
    }
    if is_status_page {
        let stage = |entry: Option<&&[Block]>| match status(entry?.first()?)?.as_str() {
            "investigating" | "in progress" => Some(0),
            "identified" => Some(1),
            "update" | "updated" => Some(2),
            "monitoring" | "watching" | "mitigated" | "verifying" => Some(3),
            _ => Some(4),
        };
        return stage(entries.first()) > stage(entries.last());
    }
    let minute = |entry: &&[Block]| {
        let (_, [hour, minute]) = CLOCK.captures(&entry.first()?.text)?.extract();
        Some(hour.parse::<u32>().ok()? * 60 + minute.parse::<u32>().ok()?)
    };
    // Two falling clocks may only have passed midnight, or noon.
    let minutes: Option<Vec<_>> = entries.iter().map(minute).collect();
    minutes.is_some_and(|minutes| minutes.len() > 2 && minutes.is_sorted_by(|one, next| one > next))
}

/// A status page stamps each update at its end.
fn time_of(entry: &[Block], is_status_page: bool, order: Option<DateOrder>) -> Option<Timestamp> {
    let dated = |block: &Block| {
        let first = mentions::in_sentence(text::clip(&block.text, 60), order).into_iter().next()?;
        // Any year will do to compare days that have none.
        first.day.seen_from(
            matches!(first.day, Day::Yearless { .. }).then_some(Date::constant(2024, 11, 16)),
        )
    };
    dated(entry.first()?).or_else(|| dated(entry.last().filter(|_| is_status_page)?))
}

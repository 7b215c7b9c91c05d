//! Tells a log of several incidents from one report.

use std::ops::Range;

use super::{
    blocks::{Block, Shape},
    sections::{self, Role},
    updates::STATUS_HEADING,
};
use crate::{
    ingest::time,
    lexicon::text::{self, patterns},
};

patterns! {
    LOG_TITLE = r"\b(?:incidents|outages|post-?mortems|reports|issues|log|history|journal|notes|diary|handover
        |on-?call|week|vorfälle|störungen|incidentes)\b";
}

/// The blocks of each incident; a single range if the document is one report.
pub fn split(blocks: &[Block], front_title: Option<&str>) -> Vec<Range<usize>> {
    let by_heading = (1..=4).map(|level| under_headings(blocks, level));
    let mut candidates = by_heading.chain([under_labels(blocks)]);
    candidates
        .find(|parts| parts.len() > 1)
        .filter(|parts| !are_updates(blocks, parts, front_title))
        .unwrap_or_else(|| std::iter::once(0..blocks.len()).collect())
}

/// Dated headings may be the updates of one incident, as on a status page.
fn are_updates(blocks: &[Block], parts: &[Range<usize>], front_title: Option<&str>) -> bool {
    let parts: Vec<_> = parts.iter().filter_map(|part| blocks.get(part.clone())).collect();
    let headings = || parts.iter().filter_map(|part| part.first());
    let dates: Vec<_> =
        headings().filter_map(|heading| time::find(&heading.text, None)?.ok()).collect();
    let Some((first, last)) = dates.iter().min().zip(dates.iter().max()) else { return false };
    let days = (last.as_second() - first.as_second()) / 86_400;
    let is_status = |heading: &&Block| STATUS_HEADING.is_match(&heading.text);
    let statuses = headings().filter(is_status).count();
    let above =
        blocks.first().filter(|block| headings().all(|heading| heading.offset != block.offset));
    let title = front_title.or(above.map(|block| block.text.as_str()));
    let has_one_subject = title.is_some_and(|title| !LOG_TITLE.is_match(title));
    let are_reports = parts.iter().filter(|part| has_sections(part)).count() > 1;
    !are_reports
        && (statuses * 2 > parts.len()
            || statuses > 0 && days <= 14
            || has_one_subject && days <= 3)
}

fn section(block: &Block) -> Option<Role> {
    sections::label(block).map(|(role, _)| role).filter(|role| role.tells_an_incident())
}

fn under_headings(blocks: &[Block], level: usize) -> Vec<Range<usize>> {
    let is_edge = |block: &Block| matches!(block.shape, Shape::Heading(l) if l <= level);
    let edges: Vec<_> = blocks.iter().enumerate().filter(|(_, block)| is_edge(block)).collect();
    let ends = edges.iter().skip(1).map(|(at, _)| *at).chain([blocks.len()]);
    let spans: Vec<_> = edges
        .iter()
        .zip(ends)
        .filter(|((_, block), _)| block.shape == Shape::Heading(level))
        .map(|((start, _), end)| *start..end)
        .collect();
    let is_incident = |span: &Range<usize>| blocks.get(span.clone()).is_some_and(stands_alone);
    let groups_others = |span: &Range<usize>| {
        level < 4
            && blocks.get(span.clone()).is_some_and(|b| under_headings(b, level + 1).len() > 1)
    };
    // A summary or timeline above them belongs to a report that holds them all.
    let last = spans.iter().rfind(|span| is_incident(span)).map_or(0, |span| span.start);
    if edges.iter().any(|(at, block)| *at <= last && section(block).is_some() && !has_date(block)) {
        return Vec::new();
    }
    let incidents = spans.iter().filter(|span| is_incident(span)).count();
    if incidents < 2 || incidents * 2 < spans.len() || spans.iter().any(groups_others) {
        return Vec::new();
    }
    spans
}

/// Has a dated title, or sections of its own.
fn stands_alone(blocks: &[Block]) -> bool {
    let is_dated = |title: &Block| has_date(title) && text::word_count(&title.text) >= 2;
    has_sections(blocks) || blocks.len() > 1 && blocks.first().is_some_and(is_dated)
}

fn has_sections(blocks: &[Block]) -> bool {
    let mut roles = blocks.iter().filter_map(section);
    roles.next().is_some_and(|first| roles.any(|role| role != first))
}

fn has_date(block: &Block) -> bool {
    time::find(&block.text, None).is_some()
}

/// Plain text in which each incident opens with the same label, such as `Incident:` or `Date:`.
fn under_labels(blocks: &[Block]) -> Vec<Range<usize>> {
    let fact = |block| sections::label(block).map(|(role, _)| role);
    let opener = blocks.iter().find_map(fact);
    if !matches!(opener, Some(Role::Title | Role::Id | Role::Date)) {
        return Vec::new();
    }
    let starts: Vec<_> =
        blocks.iter().enumerate().filter(|(_, b)| fact(b) == opener).map(|(at, _)| at).collect();
    let ends = starts.iter().skip(1).copied().chain([blocks.len()]);
    let spans: Vec<_> = starts.iter().zip(ends).map(|(start, end)| *start..end).collect();
    let all_stand = spans.iter().all(|span| blocks.get(span.clone()).is_some_and(stands_alone));
    if all_stand { spans } else { Vec::new() }
}

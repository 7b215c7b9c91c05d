//! AsciiDoc.

use std::collections::HashMap;

use super::{
    inline::{Mark, Style, link},
    page::{Page, split_at_bars, until},
};
use crate::lexicon::text::{self, patterns};

patterns! {
    pub CLUES = r"(?m)^={1,5} [^=\n]*[^=\s]\s*$|^\|===|^\[(?:source|cols=|note\]|warning\]|\.line-through)
        |^:(?:toc|revdate|icons|doctype|sectnums|page-[a-z-]+):|\b(?:link|xref|image|include):\S+\[";
    HEADING = r"^(={1,6}|#{1,6}) +(.*?)(?: =+)?$";
    ATTRIBUTE = r"^:!?([\w-]+)!?:\s*(.*)";
    REFERENCE = r"\{([\w-]+)\}";
    /// Comments, directives, anchors and the edges of blocks that hold prose.
    UNSHOWN = r"^(?://|(?:include|image|toc|ifdef|ifndef|ifeval|endif|video)::)
        |^(?:={4,}|\*{4,}|_{4,}|--|\+|'''|<<<)$";
    BLOCK_OPTIONS = r"^\[(?:[a-z.#%\[,][^\]]*)?\]\]?$";
    COLUMNS = r#"cols="?([^"\]]*)"#;
    ITEM = r"^(\*{1,5}|\.{1,5}|-|\d+\.|<\d+>) +(.*)";
    TERM = r"^(\S.{0,60}?):{2,4}(?:\s+|$)(.*)";
    CAPTION = r"^\.([^\s.].*)";
    MACRO = r"(?:\b(?:link|xref|mailto|image|footnote|kbd|btn|pass):|(https?://))([^\s\[]*)\[([^\]\n]*)\]";
    ADMONITION = r"^(?-i:NOTE|TIP|IMPORTANT|WARNING|CAUTION): ";
    CELL_OPTIONS = r"(?:^|\s)(?:\d*\.?\d+[+*])?[<^>]?(?:\.[<^>])?[ahlms]?$";
}

/// So that a short document cannot grow into a huge one.
const ATTRIBUTE_BYTES: usize = 80;

static MARKS: [Mark; 11] = [
    Mark::anywhere("`+", "+`", Style::Literal),
    Mark::anywhere("``", "``", Style::Literal),
    Mark::anywhere("`", "`", Style::Literal),
    Mark::anywhere("++", "++", Style::Rewritten(passed_through)),
    Mark::anywhere("[.line-through]#", "#", Style::Hidden),
    Mark::anywhere("[line-through]#", "#", Style::Hidden),
    Mark::anywhere("<<", ">>", Style::Rewritten(linked)),
    Mark::anywhere("**", "**", Style::Bold),
    Mark::around_words("*", Style::Bold),
    Mark::around_words("_", Style::Italic),
    Mark::around_words("#", Style::Plain),
];

pub fn to_markdown(text: &str) -> String {
    let mut page = Page::new(&MARKS);
    let (mut attributes, mut options) = (HashMap::new(), "");
    let mut lines = text.lines();
    let mut in_header = false;
    while let Some(line) = lines.next() {
        let bare = line.trim();
        let is_fence = |mark: char| bare.len() >= 4 && bare.chars().all(|c| c == mark);
        in_header &= !bare.is_empty();
        if is_fence('-') || is_fence('.') || is_fence('+') || bare.starts_with("```") {
            let fence = if bare.starts_with('`') { "```" } else { bare };
            page.code(&until(&mut lines, |line| line == fence).join("\n"));
        } else if is_fence('/') {
            until(&mut lines, |line| line == bare);
        } else if bare.starts_with("|===") {
            let rows = until(&mut lines, |line| line.starts_with("|==="));
            write_table(
                &mut page,
                &rows.iter().map(|row| expand(row, &attributes)).collect::<Vec<_>>(),
                options,
            );
        } else if let Some((_, [name, value])) =
            ATTRIBUTE.captures(bare).map(|parts| parts.extract())
        {
            attributes.insert(name, value);
            write_attribute(&mut page, name, value);
        } else if BLOCK_OPTIONS.is_match(bare) {
            options = bare;
            page.end_block();
            continue;
        } else if UNSHOWN.is_match(bare) {
            if !bare.starts_with("//") {
                page.end_block();
            }
        } else if in_header
            && !HEADING.is_match(bare)
            && text::word_count(bare) <= 6
            && !bare.ends_with('.')
        {
            // The author's line, and the revision's.
            page.field(
                if bare.contains(|c: char| c.is_ascii_digit()) { "Published" } else { "Author" },
                bare,
            );
        } else {
            in_header = bare.starts_with("= ");
            write_line(&mut page, &expand(bare, &attributes));
        }
        if !CAPTION.is_match(bare) {
            options = "";
        }
    }
    page.finish()
}

fn write_line(page: &mut Page, line: &str) {
    let line = line.strip_suffix(" +").unwrap_or(line);
    if let Some((_, [marks, text])) = HEADING.captures(line).map(|parts| parts.extract()) {
        page.heading(marks.len(), text);
    } else if let Some((_, [marks, text])) = ITEM.captures(line).map(|parts| parts.extract()) {
        page.item(if marks.starts_with(['*', '.']) { marks.len() } else { 1 }, text);
    } else if let Some((_, [text])) = CAPTION.captures(line).map(|parts| parts.extract()) {
        page.caption(text);
    } else if let Some((_, [term, text])) = TERM.captures(line).map(|parts| parts.extract()) {
        page.field(term.trim_matches(['*', '_', '`']), text);
    } else {
        page.line(&ADMONITION.replace(line, ""));
    }
}

fn write_attribute(page: &mut Page, name: &str, value: &str) {
    let name = name.trim_start_matches("page-").replace(['-', '_'], " ");
    let is_fact = ["date", "service", "incident", "start", "end", "author"]
        .iter()
        .any(|f| name.starts_with(f));
    match name.as_str() {
        "revdate" => page.field("Published", value),
        "doctitle" | "title" => page.heading(1, value),
        _ if is_fact && !value.is_empty() => page.field(&name, value),
        _ => {}
    }
    page.end_block();
}

/// Fills in attributes, and spells links as cross-references.
fn expand(line: &str, attributes: &HashMap<&str, &str>) -> String {
    let filled = REFERENCE.replace_all(line, |reference: &regex::Captures| {
        let (whole, [name]) = reference.extract();
        let value = attributes.get(name).filter(|value| value.len() <= ATTRIBUTE_BYTES);
        if name == "nbsp" { " " } else { value.unwrap_or(&whole) }.to_owned()
    });
    MACRO.replace_all(&filled, "<<$1$2,$3>>").into_owned()
}

/// Cells run on from line to line, so the width comes from the options or the first line.
fn write_table(page: &mut Page, lines: &[String], options: &str) {
    let stated = COLUMNS.captures(options).and_then(|parts| {
        let columns = parts.get(1)?.as_str();
        let repeats =
            |column: &str| column.split_once('*').and_then(|(n, _)| n.trim().parse().ok());
        let count = columns.split([',', ';']).map(|column| repeats(column).unwrap_or(1));
        Some(columns.parse().unwrap_or_else(|_| count.fold(0, usize::saturating_add)))
    });
    let first = lines.iter().find(|line| line.contains('|'));
    let width = stated.or(first.map(|line| split_at_bars(line).len() - 1)).unwrap_or(1).max(1);
    let joined = lines.join("\n");
    let parts = split_at_bars(&joined);
    let cells: Vec<_> = parts.iter().skip(1).map(|cell| CELL_OPTIONS.replace(cell, "")).collect();
    page.end_block();
    cells.chunks(width).for_each(|row| page.row(row));
    page.end_block();
}

fn linked(inside: &str) -> Option<String> {
    let (target, label) = inside.split_once(',').unwrap_or((inside, ""));
    Some(link(label.trim_end_matches('^'), target))
}

/// The signs of "C++ and C++" are text.
fn passed_through(inside: &str) -> Option<String> {
    (!inside.starts_with([' ', ',', '.', ')'])).then(|| super::escape(inside))
}

//! Jira Cloud's rich text, the Atlassian Document Format, as Markdown.
//!
//! The JSON parser has bounded the depth of the tree.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use super::Names;
use crate::{
    ingest::markup::{Writer, escape},
    lexicon::text,
};

pub fn is_document(value: &Value) -> bool {
    kind(value) == "doc" && value.get("content").is_some_and(Value::is_array)
}

pub fn to_markdown(document: &Value) -> String {
    let mut writer = Writer::default();
    write_blocks(children(document), &mut writer, Place::default());
    writer.finish().trim_end().to_owned()
}

/// A line for each block, for a field that is stored as it stands.
pub fn to_plain_text(document: &Value) -> String {
    let markdown = to_markdown(document);
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let (mut plain, mut is_struck) = (String::new(), false);
    for event in Parser::new_ext(&markdown, options) {
        match event {
            Event::Start(Tag::Strikethrough) => is_struck = true,
            Event::End(TagEnd::Strikethrough) => is_struck = false,
            Event::Text(words) | Event::Code(words) if !is_struck => plain.push_str(&words),
            Event::End(TagEnd::TableCell) => plain.push(' '),
            Event::End(TagEnd::Strong) => {}
            Event::End(_) | Event::Start(Tag::List(_)) | Event::SoftBreak => plain.push('\n'),
            _ => {}
        }
    }
    let lines = plain.lines().map(text::squeeze).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

fn kind(node: &Value) -> &str {
    node.get("type").and_then(Value::as_str).unwrap_or_default()
}

fn children(node: &Value) -> &[Value] {
    node.get("content").and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn attribute<'a>(node: &'a Value, names: &[&str]) -> &'a str {
    let text = |name: &&str| node.get("attrs")?.get(name)?.as_str().filter(|t| !t.is_empty());
    names.iter().find_map(text).unwrap_or_default()
}

/// What a block is inside.
#[derive(Default, Clone, Copy)]
struct Place {
    lists: usize,
    is_task: bool,
    is_quote: bool,
}

/// A leaf of an unknown kind must not split its sentence. One that is a block has no text.
fn is_inline(node: &Value) -> bool {
    node.get("content").is_none() && !matches!(kind(node), "blockCard" | "embedCard")
}

fn write_blocks(nodes: &[Value], writer: &mut Writer, place: Place) {
    for run in nodes.chunk_by(|one, next| is_inline(one) && is_inline(next)) {
        match run {
            [node] if !is_inline(node) => write_block(node, writer, place),
            _ => write_line(&inline(run), writer, place),
        }
    }
}

fn write_line(line: &str, writer: &mut Writer, place: Place) {
    match place {
        Place { is_task: true, .. } => writer.task(place.lists, line),
        Place { lists: 1.., .. } => writer.item(place.lists, line),
        Place { is_quote: true, .. } => writer.quote(line),
        _ => writer.paragraph(line),
    }
}

fn write_block(node: &Value, writer: &mut Writer, place: Place) {
    let inner = children(node);
    let in_list = |is_task| Place { lists: place.lists + 1, is_task, ..place };
    match kind(node) {
        "heading" => {
            let level = node.pointer("/attrs/level").and_then(Value::as_u64).unwrap_or(2);
            writer.heading(level.min(6) as usize, &inline(inner));
        }
        "codeBlock" => writer.code(&inner.iter().map(words_of).collect::<String>()),
        "bulletList" | "orderedList" | "decisionList" => {
            write_blocks(inner, writer, in_list(false));
        }
        "taskList" => write_blocks(inner, writer, in_list(true)),
        "blockquote" => write_blocks(inner, writer, Place { is_quote: true, ..place }),
        "table" if inner.iter().all(|row| kind(row) == "tableRow") => write_table(inner, writer),
        "blockCard" | "embedCard" => write_line(&escape(&words_of(node)), writer, place),
        "expand" | "nestedExpand" => {
            write_line(&escape(attribute(node, &["title"])), writer, place);
            write_blocks(inner, writer, place);
        }
        // Paragraphs, items, panels, layouts, captions, macros, and whatever Atlassian adds.
        _ => write_blocks(inner, writer, place),
    }
}

fn write_table(rows: &[Value], writer: &mut Writer) {
    let cells = |row: &Value| children(row).iter().map(flattened).collect::<Vec<_>>();
    let mut table: Vec<_> = rows.iter().map(cells).collect();
    let is_marked = |row: &Value| children(row).iter().all(|cell| kind(cell) == "tableHeader");
    let names = Names::default();
    let has_names = |row: &Vec<String>| row.iter().all(|cell| names.meaning(cell).is_some());
    // A header is not read as part of the story, so a row of data must not stand in for one.
    if !rows.first().is_some_and(is_marked) && !table.first().is_some_and(has_names) {
        table.insert(0, Vec::new());
    }
    writer.table(&table);
}

/// All the blocks inside a cell, on one line.
fn flattened(node: &Value) -> String {
    if children(node).is_empty() {
        return escape(&words_of(node));
    }
    let runs = children(node).chunk_by(|one, next| is_inline(one) && is_inline(next));
    let line = |run: &[Value]| match run {
        [block] if !is_inline(block) => flattened(block),
        _ => inline(run),
    };
    runs.map(line).collect::<Vec<_>>().join(" ")
}

/// The marks that mean something to a reader. Colours, italics and the like do not.
#[derive(PartialEq, Clone, Copy)]
enum Style {
    Plain,
    Bold,
    Code,
    Struck,
}

fn mark<'a>(node: &'a Value, name: &str) -> Option<&'a Value> {
    node.get("marks")?.as_array()?.iter().find(|mark| kind(mark) == name)
}

fn style_of(node: &Value) -> Style {
    let styles = [("strike", Style::Struck), ("code", Style::Code), ("strong", Style::Bold)];
    styles.into_iter().find(|(name, _)| mark(node, name).is_some()).map_or(Style::Plain, |s| s.1)
}

fn words_of(node: &Value) -> String {
    match kind(node) {
        "text" => {
            let words = node.get("text").and_then(Value::as_str).unwrap_or_default();
            match mark(node, "link").map(|link| attribute(link, &["href"])) {
                Some(url) if text::is_url(url) && url != words => format!("{words} ({url})"),
                _ => words.to_owned(),
            }
        }
        "hardBreak" => "\n".to_owned(),
        "mention" if attribute(node, &["text"]).is_empty() => "@someone".to_owned(),
        "date" => {
            let stamp = node.pointer("/attrs/timestamp").and_then(super::scalar);
            let moment = stamp.and_then(|stamp| crate::ingest::parse_time(&stamp, None).ok());
            moment.map(crate::domain::time::date).unwrap_or_default()
        }
        // A template's prompt, which nobody has filled in.
        "placeholder" => String::new(),
        _ if !children(node).is_empty() => children(node).iter().map(words_of).collect(),
        _ => attribute(node, &["text", "shortName", "url"]).to_owned(),
    }
}

/// Each change of style starts a node, in the middle of a word too, so nothing is trimmed.
fn inline(nodes: &[Value]) -> String {
    let runs = nodes.chunk_by(|one, next| style_of(one) == style_of(next));
    let runs: Vec<(Style, String)> = runs
        .filter_map(|run| Some((style_of(run.first()?), run.iter().map(words_of).collect())))
        .filter(|(_, words): &(Style, String)| !words.is_empty())
        .collect();
    let mut line = String::new();
    for (at, (style, words)) in runs.iter().enumerate() {
        let core = words.trim();
        line.push_str(text::before(words, words.len() - words.trim_start().len()));
        let tail = if core.is_empty() { "" } else { text::after(words, words.trim_end().len()) };
        let next = runs.get(at + 1).map(|(style, words)| match style {
            _ if words.starts_with(char::is_whitespace) => ' ',
            Style::Plain => words.chars().next().unwrap_or(' '),
            _ => 'x',
        });
        // Markdown takes its marks for text unless they stand at the edges of words.
        let is_edge = |c: char| c.is_whitespace() || ".,:;!?()".contains(c);
        let can_be_marked = !core.is_empty()
            && !core.contains('\n')
            && line.chars().next_back().is_none_or(is_edge)
            && tail.chars().next().or(next).is_none_or(is_edge);
        line.push_str(&match style {
            Style::Bold if can_be_marked => format!("**{}**", escape(core)),
            Style::Struck if can_be_marked => format!("~~{}~~", escape(core)),
            Style::Struck => String::new(),
            Style::Code if can_be_marked && !core.contains(['`', '|']) => format!("`{core}`"),
            _ => escape(core),
        });
        line.push_str(tail);
    }
    line
}

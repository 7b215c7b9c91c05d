//! The structure found in a DOCX or a PDF, and how it is written as Markdown.

use crate::{
    ingest::markup::{Writer, escape},
    lexicon::text::{self, patterns},
};

patterns! {
    CHECKBOX = r"^\s*(?:[☐☑☒□✓✔]|\[[ x]\])\s*";
}

/// A header cell or a label is no longer.
const LABEL_CHARS: usize = 40;
/// How far down the title may stand, below a company's name or a banner.
const TITLE_PLACES: usize = 6;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Span {
    pub text: String,
    pub is_bold: bool,
    pub is_italic: bool,
    pub link: Option<String>,
}

impl Span {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Heading(usize, String),
    Paragraph(Vec<Span>),
    /// With its depth, from one.
    Item(usize, Vec<Span>),
    Quote(Vec<Span>),
    Code(String),
    Table(Vec<Row>),
}

pub type Row = Vec<Cell>;
pub type Cell = Vec<Block>;

pub fn to_markdown(mut blocks: Vec<Block>) -> String {
    let is_top = |block: &Block| matches!(block, Block::Heading(1, _));
    if let Some(at) = blocks.iter().take(TITLE_PLACES).position(is_top)
        && blocks.iter().filter(|block| is_top(block)).count() == 1
        && blocks.iter().filter(|block| matches!(block, Block::Heading(..))).count() > 1
    {
        let title = blocks.remove(at);
        blocks.insert(0, title);
    }
    let mut writer = Writer::default();
    write(&blocks, &mut writer);
    writer.finish()
}

pub fn plain(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

fn write(blocks: &[Block], writer: &mut Writer) {
    let is_code = |block: &Block| matches!(block, Block::Code(_));
    for group in blocks.chunk_by(|one, next| is_code(one) && is_code(next)) {
        match group {
            [Block::Heading(level, text)] => writer.heading(*level, &escape(text)),
            [Block::Paragraph(spans) | Block::Item(_, spans)] if is_task(spans) => {
                writer.task(1, &escape(&CHECKBOX.replace(&plain(spans), "")));
            }
            [Block::Paragraph(spans)] => writer.paragraph(&inline(spans)),
            [Block::Item(depth, spans)] => writer.item(*depth, &inline(spans)),
            [Block::Quote(spans)] => writer.quote(&inline(spans)),
            [Block::Table(rows)] => write_table(rows, writer),
            lines => writer.code(&lines.iter().map(text_of).collect::<Vec<_>>().join("\n")),
        }
    }
}

/// A tick alone marks a step that was taken, and a box one that is planned.
fn is_task(spans: &[Span]) -> bool {
    CHECKBOX.find(&plain(spans)).is_some_and(|mark| !mark.as_str().contains(['✓', '✔']))
}

/// Keeps only the emphasis that means something to the reader: a bold label at the start of a
/// line, and a line wholly in italics. Marks inside a word or beside punctuation do not parse.
fn inline(spans: &[Span]) -> String {
    let mut lines = vec![Vec::new()];
    for span in spans {
        for (at, text) in span.text.split('\n').enumerate() {
            if at > 0 {
                lines.push(Vec::new());
            }
            if let Some(line) = lines.last_mut() {
                line.push((text, span));
            }
        }
    }
    lines.iter().map(|line| inline_line(line)).collect::<Vec<_>>().join("\n")
}

fn inline_line(line: &[(&str, &Span)]) -> String {
    let is_blank = |text: &str| text.trim().is_empty();
    let bold = line.iter().take_while(|(text, span)| span.is_bold || is_blank(text)).count();
    let (label, rest) = line.split_at(bold);
    let (label, rest) = (linked(label), linked(rest));
    let splits_a_word =
        label.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric);
    if is_blank(&label) || splits_a_word {
        let whole = text::squeeze(&(label + &rest));
        let is_aside = line.iter().all(|(text, span)| span.is_italic || is_blank(text));
        return if is_aside && !whole.is_empty() { format!("*{whole}*") } else { whole };
    }
    let is_joined =
        label.ends_with(char::is_alphanumeric) && !rest.starts_with(char::is_whitespace);
    let gap = if is_joined { "" } else { " " };
    format!("**{}**{gap}{}", text::squeeze(&label), text::squeeze(&rest))
}

fn linked(pieces: &[(&str, &Span)]) -> String {
    let mut markdown = String::new();
    for run in pieces.chunk_by(|one, next| one.1.link == next.1.link) {
        let text = escape(&run.iter().map(|(text, _)| *text).collect::<String>());
        match run.first().and_then(|(_, span)| span.link.as_ref()) {
            Some(url) if !text.trim().is_empty() => {
                // After `!`, a link would be an image.
                let gap = if markdown.ends_with('!') { " " } else { "" };
                let url = url.replace(|c: char| c.is_whitespace() || "<>\\|".contains(c), "");
                markdown += &format!("{gap}[{text}](<{url}>)");
            }
            _ => markdown += &text,
        }
    }
    markdown
}

fn text_of(block: &Block) -> String {
    match block {
        Block::Heading(_, text) | Block::Code(text) => text.clone(),
        Block::Paragraph(spans) | Block::Item(_, spans) | Block::Quote(spans) => plain(spans),
        Block::Table(rows) => joined(rows.iter().flatten().flatten()),
    }
}

fn joined<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    text::squeeze(&blocks.into_iter().map(text_of).collect::<Vec<_>>().join(" "))
}

/// Templates use tables for layout as much as for data.
fn write_table(rows: &[Row], writer: &mut Writer) {
    let mut data: Vec<Vec<String>> = Vec::new();
    let cells = |cells: &[Cell]| cells.iter().map(|cell| escape(&joined(cell))).collect();
    let is_grid = rows.first().is_some_and(|row| is_pairs(row));
    for row in rows {
        match row.as_slice() {
            [only] => {
                flush(&mut data, writer);
                write(only, writer);
            }
            [label, body] if is_section(body) && is_name(&joined(label.first())) => {
                flush(&mut data, writer);
                writer.paragraph(&format!("**{}**", escape(&joined(label.first()))));
                // As an aside, a template's hint is not read, and anything else is.
                label.iter().skip(1).for_each(|more| writer.quote(&escape(&text_of(more))));
                write(body, writer);
            }
            _ if row.iter().flatten().any(|block| matches!(block, Block::Table(_))) => {
                flush(&mut data, writer);
                row.iter().for_each(|cell| write(cell, writer));
            }
            _ if is_grid => data.extend(row.chunks(2).map(cells)),
            _ => data.push(cells(row)),
        }
    }
    flush(&mut data, writer);
}

/// The reader takes no words from a header, so a table without one is given an empty one.
fn flush(data: &mut Vec<Vec<String>>, writer: &mut Writer) {
    let is_header = |row: &Vec<String>| row.iter().all(|cell| cell.is_empty() || is_name(cell));
    if data.first().is_some_and(|first| !is_header(first) || data.len() == 1) {
        data.insert(0, vec![String::new()]);
    }
    writer.table(&std::mem::take(data));
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text.chars().count() <= LABEL_CHARS
        && !text.starts_with(|c: char| c.is_ascii_digit())
        && !text.ends_with('.')
}

fn is_section(cell: &Cell) -> bool {
    cell.len() > 1 || cell.iter().any(|block| !matches!(block, Block::Paragraph(_)))
}

/// `Date | 3 March | Severity | 2`, with the labels in bold or before a colon.
fn is_pairs(row: &[Cell]) -> bool {
    let is_label = |cell: &Cell| {
        let is_bold = |span: &Span| span.is_bold || span.text.trim().is_empty();
        joined(cell).ends_with(':')
            || matches!(cell.as_slice(), [Block::Paragraph(spans)] if spans.iter().all(is_bold))
    };
    row.len() >= 4
        && row
            .chunks(2)
            .all(|pair| matches!(pair, [name, value] if is_label(name) && !is_label(value)))
}

//! Gathers the lines of a markup into blocks.

use regex::Regex;

use super::{
    Writer,
    inline::{self, Mark},
};
use crate::lexicon::text::{after, before};

/// Takes text in the markup whose `marks` it was made with.
pub struct Page {
    writer: Writer,
    marks: &'static [Mark],
    open: Open,
}

/// The block that the next line may continue.
#[derive(Default)]
enum Open {
    #[default]
    Nothing,
    Paragraph(String),
    Item(usize, String),
    Field(String, String),
    Table(Vec<Vec<String>>),
}

impl Page {
    pub fn new(marks: &'static [Mark]) -> Self {
        Self { writer: Writer::default(), marks, open: Open::Nothing }
    }

    /// A line of running text. A blank one ends the block.
    pub fn line(&mut self, line: &str) {
        match &mut self.open {
            _ if line.trim().is_empty() => self.end_block(),
            Open::Paragraph(text) | Open::Item(_, text) | Open::Field(_, text) => {
                text.push('\n');
                text.push_str(line.trim());
            }
            Open::Nothing | Open::Table(_) => self.begin(Open::Paragraph(line.trim().to_owned())),
        }
    }

    /// Ends a list item or field, which the next line would continue, but not a paragraph.
    pub fn end_item(&mut self) {
        if matches!(self.open, Open::Item(..) | Open::Field(..)) {
            self.end_block();
        }
    }

    pub fn heading(&mut self, level: usize, text: &str) {
        self.end_block();
        self.writer.heading(level, &self.inline(text));
    }

    /// A bold line, such as the title of a panel.
    pub fn caption(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.field(&text.replace('*', ""), "");
            self.end_block();
        }
    }

    pub fn item(&mut self, depth: usize, text: &str) {
        self.begin(Open::Item(depth, text.to_owned()));
    }

    pub fn field(&mut self, name: &str, value: &str) {
        self.begin(Open::Field(name.to_owned(), value.to_owned()));
    }

    pub fn row<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) {
        let cells = cells.into_iter().map(|cell| self.inline(cell.as_ref().trim())).collect();
        match &mut self.open {
            Open::Table(rows) => rows.push(cells),
            _ => self.begin(Open::Table(vec![cells])),
        }
    }

    pub fn code(&mut self, code: &str) {
        self.end_block();
        self.writer.code(code);
    }

    pub fn end_block(&mut self) {
        self.begin(Open::Nothing);
    }

    pub fn finish(mut self) -> String {
        self.end_block();
        self.writer.finish()
    }

    fn inline(&self, text: &str) -> String {
        inline::to_markdown(text, self.marks)
    }

    fn begin(&mut self, next: Open) {
        match std::mem::replace(&mut self.open, next) {
            Open::Nothing => {}
            Open::Paragraph(text) => self.writer.paragraph(&self.inline(&text)),
            Open::Item(depth, text) => {
                let boxes = ["[ ] ", "[x] ", "[X] ", "[-] ", "[*] "];
                match boxes.iter().find_map(|mark| text.strip_prefix(mark)) {
                    Some(task) => self.writer.task(depth, &self.inline(task)),
                    None => self.writer.item(depth, &self.inline(&text)),
                }
            }
            Open::Field(name, value) => self.writer.field(&name, &self.inline(&value)),
            Open::Table(rows) => self.writer.table(&rows),
        }
    }
}

/// The depth of list items that are nested by their indentation.
#[derive(Default)]
pub struct Indents(Vec<usize>);

impl Indents {
    pub fn depth(&mut self, indent: usize) -> usize {
        while self.0.pop_if(|outer| *outer >= indent).is_some() {}
        self.0.push(indent);
        self.0.len()
    }
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Each stretch of prose, with the code that follows it. `opening` captures the name of a tag,
/// from which `closing` makes its end. Code that is never closed runs to the end.
pub fn split_at_code<'a>(
    mut text: &'a str,
    opening: &Regex,
    closing: impl Fn(&str) -> String,
) -> Vec<(&'a str, Option<&'a str>)> {
    let mut parts = Vec::new();
    while let Some((tag, name)) = opening.captures(text).and_then(|tag| tag.get(0).zip(tag.get(1)))
    {
        let inside = after(text, tag.end());
        let (code, later) = inside.split_once(&closing(name.as_str())).unwrap_or((inside, ""));
        parts.push((before(text, tag.start()), Some(code)));
        text = later;
    }
    parts.push((text, None));
    parts
}

/// The lines up to the one that closes a block, or up to the end.
pub fn until<'a>(
    lines: &mut impl Iterator<Item = &'a str>,
    closes: impl Fn(&str) -> bool,
) -> Vec<&'a str> {
    lines.take_while(|line| !closes(line.trim())).collect()
}

/// Splits at each `|` that is not inside a link or a macro.
pub fn split_at_bars(line: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth, mut last) = (Vec::new(), 0, 0_usize, ' ');
    for (at, letter) in line.char_indices() {
        match letter {
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            '|' if depth == 0 && last != '\\' => {
                parts.extend(line.get(start..at));
                start = at + 1;
            }
            _ => {}
        }
        last = letter;
    }
    parts.extend(line.get(start..));
    parts
}

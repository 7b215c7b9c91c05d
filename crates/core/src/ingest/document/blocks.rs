//! Markdown or plain text as a flat list of blocks without markup.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::sections;
use crate::lexicon::text::{self, Lines, patterns};

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Shape {
    #[default]
    Text,
    Heading(usize),
    Code,
    Row {
        cells: Vec<String>,
        is_header: bool,
    },
}

#[derive(Debug, Clone, Default)]
pub struct Block {
    pub shape: Shape,
    pub text: String,
    pub offset: usize,
    pub line: usize,
    /// How many lists it is inside.
    pub depth: usize,
    /// The bold text with which it starts.
    pub bold: String,
    /// Wholly italic or quoted, as a template's prompts are.
    pub is_aside: bool,
    pub is_link: bool,
    /// Has a checkbox.
    pub is_task: bool,
    /// Opens one update of a status page.
    pub is_update: bool,
}

patterns! {
    pub TIMED = r"^[\[(~]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:\d{1,2}[:h]\d\d
        |\d\d\.\d\d\b|\d{1,2} ?[ap]m\b|\d{4}-\d\d-\d\d|\d{1,2}/\d{1,2}/\d{2,4}|t ?\+ ?\d)";
    MARKUP = r"(?s)<!--.*?(?:-->|$)|<%.*?%>|</?[a-z][^<>]*>";
    EMOJI_CODE = r"^(?::[a-z_]+: ?)+|\{#[^}]*\}$";
}

const BULLETS: [char; 6] = ['•', '◦', '▪', '·', '●', '–'];
const CHECKBOXES: [char; 3] = ['☐', '☑', '☒'];

pub fn parse(markdown: &str, first_line: usize) -> Vec<Block> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut builder = Builder::default();
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        if builder.line.text.is_empty() && builder.cells.is_empty() {
            builder.line.offset = range.start;
        }
        builder.take(event);
    }
    let mut lines = Lines::new(markdown, first_line);
    for block in &mut builder.blocks {
        // From the start of its line, so that a heading keeps its marks.
        let start =
            text::before(markdown, block.offset).bytes().rev().take(12).position(|b| b == b'\n');
        block.offset -= start.unwrap_or(if block.offset < 12 { block.offset } else { 0 });
        block.line = lines.at(block.offset);
    }
    builder.blocks
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    line: Block,
    cells: Vec<String>,
    /// The last block is an unfinished paragraph.
    is_wrapping: bool,
    has_upright_text: bool,
    unlinked_words: usize,
    in_table: bool,
    lists: usize,
    quotes: usize,
    bold: usize,
    italic: usize,
    links: usize,
    hidden: usize,
}

impl Builder {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(&tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Code(text) | Event::Html(text) => self.write(&text),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.break_line(),
            Event::SoftBreak | Event::HardBreak => self.break_line(),
            Event::TaskListMarker(_) => self.line.is_task = true,
            _ => {}
        }
    }

    fn break_line(&mut self) {
        if self.in_table || self.line.shape != Shape::Text {
            self.write(" ");
        } else {
            self.end_line();
        }
    }

    fn start(&mut self, tag: &Tag) {
        match tag {
            Tag::Strong => self.bold += 1,
            Tag::Emphasis => self.italic += 1,
            Tag::Link { .. } => self.links += 1,
            Tag::Image { .. } | Tag::Strikethrough => self.hidden += 1,
            Tag::TableCell => {}
            _ => self.end_block(),
        }
        match tag {
            Tag::Heading { level, .. } => self.line.shape = Shape::Heading(*level as usize),
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => self.line.shape = Shape::Code,
            Tag::List(_) => self.lists += 1,
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::Table(_) => self.in_table = true,
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong => self.bold -= 1,
            TagEnd::Emphasis => self.italic -= 1,
            TagEnd::Link => self.links -= 1,
            TagEnd::Image | TagEnd::Strikethrough => self.hidden -= 1,
            TagEnd::TableCell => {
                let cell = text::squeeze(&std::mem::take(&mut self.line.text));
                // A list inside an HTML cell leaves its bullet behind.
                self.cells.push(cell.strip_prefix("* ").unwrap_or(&cell).to_owned());
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                let cells = std::mem::take(&mut self.cells);
                let filled = cells.iter().filter(|cell| !cell.is_empty()).map(String::as_str);
                self.line.text = filled.collect::<Vec<_>>().join(" | ");
                self.line.shape = Shape::Row { cells, is_header: tag == TagEnd::TableHead };
                self.end_block();
            }
            TagEnd::CodeBlock if self.line.shape == Shape::Text => self.end_indented(),
            TagEnd::HtmlBlock => {
                self.line.text = MARKUP.replace_all(&self.line.text, " ").into_owned();
                self.end_block();
            }
            _ => self.end_block(),
        }
        match tag {
            TagEnd::List(_) => self.lists -= 1,
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::Table => self.in_table = false,
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if self.hidden > 0 {
            return;
        }
        if self.bold > 0 && self.line.bold.len() == self.line.text.len() {
            self.line.bold.push_str(text);
        }
        self.has_upright_text |= self.italic == 0 && !text.trim().is_empty();
        self.line.is_link |= self.links > 0;
        self.unlinked_words += if self.links == 0 { text::word_count(text) } else { 0 };
        self.line.text.push_str(text);
    }

    /// Plain text is often indented, which Markdown takes for code.
    fn end_indented(&mut self) {
        let is_wordy = |c: char| c.is_alphanumeric() || c.is_whitespace() || ".,:'-*".contains(c);
        let symbols = self.line.text.chars().filter(|c| !is_wordy(*c)).count();
        if symbols * 30 > self.line.text.len() {
            self.line.shape = Shape::Code;
            return self.end_block();
        }
        let Block { text, offset, .. } = std::mem::take(&mut self.line);
        for line in text.lines() {
            self.line.offset = offset;
            self.write(
                &line
                    .trim_start()
                    .strip_prefix(['-', '*'])
                    .map_or(line.into(), |l| format!("•{l}")),
            );
            self.is_wrapping &= !line.trim().is_empty();
            self.end_line();
        }
        self.is_wrapping = false;
    }

    fn end_block(&mut self) {
        self.end_line();
        self.is_wrapping = false;
    }

    /// A line continues its paragraph unless it starts an entry or a label of its own.
    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.line);
        line.is_aside = !std::mem::take(&mut self.has_upright_text) || self.quotes > 0;
        line.is_link &= std::mem::take(&mut self.unlinked_words) <= 2;
        line.depth = self.lists;
        if line.shape != Shape::Code {
            line.text = EMOJI_CODE.replace_all(&text::squeeze(&line.text), "").trim().to_owned();
        }
        if line.text.trim().is_empty() && !matches!(line.shape, Shape::Row { .. }) {
            self.line.is_task = line.is_task;
            return;
        }
        let has_bullet = line.text.starts_with(BULLETS);
        if has_bullet {
            line.text = line.text.trim_start_matches(BULLETS).trim_start().to_owned();
            line.depth += 1;
        }
        if let Some(task) = line.text.strip_prefix(CHECKBOXES).filter(|_| line.shape == Shape::Text)
        {
            (line.text, line.is_task) = (task.trim_start().to_owned(), true);
        }
        let may_continue = self.is_wrapping && !has_bullet && !line.is_task;
        match self.blocks.last_mut() {
            Some(above) if may_continue && continues(above, &line) => {
                above.text.push(' ');
                above.text.push_str(&line.text);
                above.is_aside &= line.is_aside;
                above.is_link &= line.is_link;
            }
            _ => self.blocks.push(line),
        }
        self.is_wrapping = true;
    }
}

fn continues(above: &Block, line: &Block) -> bool {
    /// Text is not wrapped this early, so a shorter line ended because its writer was done.
    const SHORT_LINE: usize = 55;
    let starts_afresh = !line.text.starts_with(char::is_lowercase);
    let is_mid_sentence = [" at", " and", " on", " to", " from", " until", " around", " of", " by"]
        .iter()
        .any(|word| above.text.ends_with(word));
    let label = sections::label(line);
    is_mid_sentence
        || !(TIMED.is_match(&line.text)
            || label.is_some_and(|(_, value)| starts_afresh || !value.is_empty())
            || starts_afresh && (above.text.len() < SHORT_LINE || !line.bold.is_empty())
            || above.text.len() < SHORT_LINE
                && sections::label(above).is_some_and(|(_, v)| v.is_empty()))
}

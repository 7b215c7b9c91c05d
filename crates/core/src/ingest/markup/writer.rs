//! Writes Markdown, the one spelling from which a document's blocks are parsed.

use jiff::Timestamp;

use crate::lexicon::text;

/// Lists nested deeper than this are flattened.
const DEEPEST_LIST: usize = 8;

/// Every method but [`Self::code`] takes inline Markdown: pass plain text through [`escape`].
#[derive(Default)]
pub struct Writer {
    markdown: String,
    /// How many lists the last block was inside.
    depth: usize,
}

impl Writer {
    pub fn heading(&mut self, level: usize, inline: &str) {
        if !inline.trim().is_empty() {
            self.block(&format!("{} {}", "#".repeat(level.clamp(1, 6)), text::squeeze(inline)));
        }
    }

    /// Line breaks are kept, and the parser decides whether each ends a paragraph.
    pub fn paragraph(&mut self, inline: &str) {
        let lines = inline.lines().map(str::trim).filter(|line| !line.is_empty());
        self.block(&lines.map(as_text).collect::<Vec<_>>().join("\n"));
    }

    pub fn quote(&mut self, inline: &str) {
        if !inline.trim().is_empty() {
            self.block(&format!("> {}", as_text(&text::squeeze(inline))));
        }
    }

    /// A list item; the outermost have depth 1.
    pub fn item(&mut self, depth: usize, inline: &str) {
        self.list_line(depth, "", inline);
    }

    /// A list item with a checkbox.
    pub fn task(&mut self, depth: usize, inline: &str) {
        self.list_line(depth, "[ ] ", inline);
    }

    /// A labelled value, such as a date or a service.
    pub fn field(&mut self, name: &str, inline: &str) {
        let name = text::squeeze(name.trim().trim_end_matches(':'));
        self.block(&format!("**{}:** {}", escape(&name), text::squeeze(inline)));
    }

    /// An entry of a timeline.
    pub fn entry(&mut self, at: Timestamp, inline: &str) {
        self.item(1, &format!("{} {inline}", at.strftime("%Y-%m-%d %H:%M")));
    }

    pub fn code(&mut self, code: &str) {
        if code.trim().is_empty() {
            return;
        }
        let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        self.block(&format!("{fence}\n{}\n{fence}", code.trim_matches('\n')));
    }

    /// The first row is the header, and is widened to the longest: the parser pads the others.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let Some((header, body)) = rows.split_first().filter(|_| width > 0) else { return };
        let row = |cells: &[String]| {
            let cell = |inline: &String| text::squeeze(inline).replace('|', "\\|") + " | ";
            format!("| {}", cells.iter().map(cell).collect::<String>())
        };
        let mut lines = vec![row(header) + &"| ".repeat(width - header.len())];
        lines.push(format!("|{}", "---|".repeat(width)));
        lines.extend(body.iter().filter(|cells| !cells.is_empty()).map(|cells| row(cells)));
        self.block(&lines.join("\n"));
    }

    /// Bytes written so far.
    pub fn size(&self) -> usize {
        self.markdown.len()
    }

    pub fn finish(self) -> String {
        self.markdown
    }

    fn list_line(&mut self, depth: usize, mark: &str, inline: &str) {
        let line = text::squeeze(inline);
        if line.is_empty() {
            return;
        }
        // An item indented past its parent would be code.
        let depth = depth.clamp(1, DEEPEST_LIST.min(self.depth + 1));
        self.block(&format!("{}- {mark}{}", "  ".repeat(depth - 1), as_text(&line)));
        self.depth = depth;
    }

    fn block(&mut self, markdown: &str) {
        if !markdown.is_empty() {
            self.markdown.push_str(markdown);
            self.markdown.push_str("\n\n");
            self.depth = 0;
        }
    }
}

/// Plain text as inline Markdown that reads back as the same text.
pub fn escape(plain: &str) -> String {
    let mut escaped = String::with_capacity(plain.len());
    let mut letters = plain.chars().peekable();
    let mut last = ' ';
    while let Some(letter) = letters.next() {
        let is_in_word =
            last.is_alphanumeric() && letters.peek().is_some_and(|c| c.is_alphanumeric());
        if "\\*`[]<~&".contains(letter) || letter == '_' && !is_in_word {
            escaped.push('\\');
        }
        escaped.push(letter);
        last = letter;
    }
    escaped
}

/// Keeps the start of a line from being taken for a heading, a rule, a quote or a table.
fn as_text(line: &str) -> String {
    let is_rule = line.chars().all(|c| matches!(c, '-' | '=' | ' ' | '|' | ':'));
    let mark = if is_rule || line.starts_with(['#', '>']) { "\\" } else { "" };
    format!("{mark}{line}")
}

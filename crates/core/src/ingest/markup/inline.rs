//! Styled spans within a line. Each markup gives its own table of marks.

use super::escape;
use crate::lexicon::text::{after, before};

/// Deeper spans keep their marks.
const DEEPEST: usize = 4;

#[derive(Clone, Copy)]
pub enum Style {
    Bold,
    Italic,
    /// The marks inside it are text.
    Literal,
    /// A style that says nothing, such as underlining.
    Plain,
    /// Struck out, or not shown at all.
    Hidden,
    /// A link or a macro, as Markdown. `None` if it is ordinary text after all.
    Rewritten(fn(&str) -> Option<String>),
}

#[derive(Clone, Copy)]
pub struct Mark {
    open: &'static str,
    close: &'static str,
    style: Style,
    /// `*` is a mark around a word, and text in `2 * 3` and `a*b`.
    needs_word_edges: bool,
}

impl Mark {
    pub const fn around_words(mark: &'static str, style: Style) -> Self {
        Self { open: mark, close: mark, style, needs_word_edges: true }
    }

    pub const fn anywhere(open: &'static str, close: &'static str, style: Style) -> Self {
        Self { open, close, style, needs_word_edges: false }
    }

    fn opens_at(&self, line: &str, at: usize) -> bool {
        let Some(inside) = after(line, at).strip_prefix(self.open) else { return false };
        let is_edge = |c: char| c.is_whitespace() || "([{\"'“*_".contains(c);
        !self.needs_word_edges
            || before(line, at).chars().next_back().is_none_or(is_edge)
                && inside.starts_with(|c: char| !c.is_whitespace())
                && !inside.starts_with(self.open)
    }

    /// The length of the span with which `rest` starts.
    fn span(&self, rest: &str) -> Option<usize> {
        let is_edge = |c: char| c.is_whitespace() || ".,:;!?)]}\"'”*_".contains(c);
        let closes = |at: &usize| {
            !self.needs_word_edges
                || before(rest, *at).ends_with(|c: char| !c.is_whitespace())
                    && after(rest, at + self.close.len()).chars().next().is_none_or(is_edge)
        };
        rest.match_indices(self.close).map(|(at, _)| at).find(closes)
    }
}

/// Earlier marks win, so a long one goes before the short one with which it starts.
pub fn to_markdown(line: &str, marks: &[Mark]) -> String {
    convert(line, marks, 0)
}

/// A link, as its label if it has one.
pub fn link(label: &str, target: &str) -> String {
    let (label, target) = (label.trim(), target.trim());
    let shown = escape(if label.is_empty() { target } else { label });
    format!("[{shown}](<{}>)", target.replace(['<', '>', '\\', '\n'], ""))
}

fn convert(line: &str, marks: &[Mark], depth: usize) -> String {
    if depth > DEEPEST {
        return escape(line);
    }
    let (mut markdown, mut written) = (String::new(), 0);
    // A stretch that a mark has searched in vain is not searched again, which keeps this linear.
    let mut searched = vec![0; marks.len()];
    for (at, _) in line.char_indices().filter(|(_, c)| c.is_ascii_punctuation()) {
        for (mark, searched) in marks.iter().zip(&mut searched) {
            if at < written || at < *searched || !mark.opens_at(line, at) {
                continue;
            }
            let start = at + mark.open.len();
            let length = mark.span(after(line, start));
            *searched = length.map_or(line.len(), |length| start + length);
            let Some(length) = length else { continue };
            let (inside, end) = (before(after(line, start), length), *searched + mark.close.len());
            let Some(span) = styled(mark.style, inside, marks, depth) else { continue };
            markdown.push_str(&escape(line.get(written..at).unwrap_or_default()));
            // Markdown's marks do not close in front of a letter, so the style is let go there.
            let is_glued = before(line, at).ends_with(char::is_alphanumeric)
                || after(line, end).starts_with(char::is_alphanumeric);
            markdown.push_str(&match mark.style {
                Style::Bold if !is_glued => wrapped("**", &span),
                Style::Italic if !is_glued => wrapped("*", &span),
                _ => span,
            });
            written = end;
        }
    }
    markdown + &escape(after(line, written))
}

fn styled(style: Style, inside: &str, marks: &[Mark], depth: usize) -> Option<String> {
    match style {
        Style::Bold | Style::Italic | Style::Plain => Some(convert(inside, marks, depth + 1)),
        Style::Literal => Some(escape(inside)),
        Style::Hidden => Some(String::new()),
        Style::Rewritten(rewrite) => rewrite(inside),
    }
}

fn wrapped(mark: &str, span: &str) -> String {
    let words = span.trim();
    if words.is_empty() || words.starts_with('*') || words.ends_with('*') {
        return span.to_owned();
    }
    span.replacen(words, &format!("{mark}{words}{mark}"), 1)
}

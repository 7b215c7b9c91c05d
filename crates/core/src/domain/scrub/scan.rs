//! Looking around a place in a text. Every look is short, which keeps scrubbing linear.

use std::ops::Range;

/// How far a rule looks back, and how much of a value it needs to judge it.
pub const NEAR: usize = 300;

/// A part of a text, which knows what stands around it.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub whole: &'a str,
    pub text: &'a str,
}

impl<'a> Place<'a> {
    /// `part` must be a slice of the same text.
    pub fn at(self, part: &'a str) -> Self {
        Self { text: part, ..self }
    }

    pub fn range(self) -> Range<usize> {
        let start = self.text.as_ptr().addr().saturating_sub(self.whole.as_ptr().addr());
        start..start + self.text.len()
    }

    pub fn all_before(self) -> &'a str {
        self.whole.get(..self.range().start).unwrap_or_default()
    }

    pub fn before(self) -> &'a str {
        tail(self.all_before(), NEAR)
    }

    /// Its line up to it. A line in a JSON string ends at `\n` too.
    pub fn line_before(self) -> &'a str {
        let line = self.before().rsplit('\n').next().unwrap_or_default();
        line.rsplit("\\n").next().unwrap_or_default()
    }

    pub fn after(self) -> &'a str {
        self.whole.get(self.range().end..).unwrap_or_default()
    }

    pub fn onwards(self) -> &'a str {
        self.whole.get(self.range().start..).unwrap_or_default()
    }

    /// From its start to the end of `last`.
    pub fn through(self, last: &'a str) -> &'a str {
        self.whole.get(self.range().start..self.at(last).range().end).unwrap_or_default()
    }

    pub fn starts_word(self) -> bool {
        let before = self.all_before();
        !before.ends_with(|c: char| c.is_ascii_alphanumeric())
            || ["\\n", "\\t", "%20", "%3D"].iter().any(|escape| before.ends_with(escape))
    }
}

pub fn head(text: &str, bytes: usize) -> &str {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or(text)
}

pub fn tail(text: &str, bytes: usize) -> &str {
    text.get(text.ceil_char_boundary(text.len().saturating_sub(bytes))..).unwrap_or(text)
}

/// The characters at the start that pass `test`, and the rest.
pub fn take(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

/// The characters at the end that pass `test`.
pub fn take_last(text: &str, test: impl Fn(char) -> bool) -> &str {
    text.split_at(text.trim_end_matches(test).len()).1
}

pub fn first_line(text: &str) -> &str {
    take(head(text, NEAR), |c| c != '\n').0
}

pub fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\u{a0}'])
}

/// `text` after the first of `starts` that it has, in any letter case.
pub fn strip_any<'a>(text: &'a str, starts: &[&str]) -> Option<&'a str> {
    starts.iter().find_map(|start| {
        let (own, rest) = text.split_at_checked(start.len())?;
        own.eq_ignore_ascii_case(start).then_some(rest)
    })
}

/// Whether `list`, a text of words, has `word` in any letter case.
pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

pub fn is_base64_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}

/// A value without its quotes.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
    /// What follows it and its quotes.
    pub rest: &'a str,
    /// The text from the value on, if the value is longer than was read.
    unread: Option<&'a str>,
}

impl<'a> Value<'a> {
    /// The value with which `text` starts.
    pub fn read(text: &'a str) -> Self {
        Self::quoted(text).unwrap_or_else(|| Self::bare(opening_quote(text).map_or(text, |q| q.1)))
    }

    pub fn quoted(text: &'a str) -> Option<Self> {
        let (quote, inner) = opening_quote(text)?;
        // This quote closes the text that the name stands in: `"password: " + typed`.
        if inner.starts_with([' ', ',', ';', ')', '}', ']', '\n']) {
            return None;
        }
        let (text, rest) = closed(inner, quote)?;
        Some(Self { text, is_quoted: true, rest, unread: None })
    }

    pub fn bare(from: &'a str) -> Self {
        let near = head(from, NEAR);
        let length = bare_length(near);
        let unread = (length == near.len() && near.len() < from.len()).then_some(from);
        let (text, rest) = from.split_at(without_punctuation(head(from, length)).len());
        Self { text, is_quoted: false, rest, unread }
    }

    /// All of it, however long. Only for a value that is to be taken out.
    pub fn whole(self) -> &'a str {
        self.unread.map_or(self.text, |from| head(from, bare_length(from)))
    }

    /// Nothing follows on its line, or in its list.
    pub fn is_last(self) -> bool {
        let rest = skip_blanks(self.rest);
        rest.is_empty() || rest.starts_with(['\n', '#', ',', '}', '"', '`', '|', '\\'])
    }
}

/// The quote at the start, with the backslashes that escape it, and the rest.
pub fn opening_quote(text: &str) -> Option<(&str, &str)> {
    const DEEPEST_ESCAPE: usize = 7;
    let escapes = take(head(text, DEEPEST_ESCAPE), |c| c == '\\').0.len();
    let quotes = [
        "\"\"\"", "'''", "\"\"", "\"", "'", "`", "“", "‘", "&quot;", "&#34;", "&#39;", "%22", "**",
    ];
    let rest = strip_any(text.get(escapes..)?, &quotes)?;
    Some(text.split_at(text.len() - rest.len()))
}

/// Up to the closing quote on this line, and what follows that.
fn closed<'a>(inner: &'a str, quote: &str) -> Option<(&'a str, &'a str)> {
    let mark = quote.trim_start_matches('\\');
    let escapes = quote.len() - mark.len();
    let closing = match mark {
        "“" => "”",
        "‘" => "’",
        same => same,
    };
    let (mut backslashes, mut letters) = (0, inner.char_indices());
    while let Some((at, letter)) = letters.next().filter(|(_, letter)| *letter != '\n') {
        let here = inner.get(at..)?;
        if let Some(rest) = here.strip_prefix(closing) {
            // SQL doubles a quote inside a value.
            if closing == "'" && at > 0 && rest.starts_with('\'') {
                letters.next();
            } else if backslashes % (2 * escapes + 2) <= escapes {
                return Some((inner.get(..at - backslashes.min(escapes))?, rest));
            }
        } else if here.starts_with(mark) {
            return None;
        }
        backslashes = if letter == '\\' { backslashes + 1 } else { 0 };
    }
    None
}

/// A password may hold `&`, `;` and `,`, so these end a value only before the next one.
fn bare_length(text: &str) -> usize {
    let is_ascii = text.starts_with(|c: char| c.is_ascii());
    let ends_here = |&(at, letter): &(usize, char)| {
        let rest = text.get(at + letter.len_utf8()..).unwrap_or_default();
        match letter {
            '"' | '\'' | '`' => true,
            '&' | ';' | ',' => {
                let (name, rest) = take(head(rest, 40), |c| is_name_char(c) || c == ' ');
                name.is_empty() && !rest.starts_with(['!', '@', '#', '$', '%', '^', '*'])
                    || name.starts_with(' ')
                    || rest.starts_with(['=', ':'])
                    || listed("quot amp lt", name)
            }
            '\\' => rest.starts_with(['n', 'r', 'u', '"', '\'', '\\', '\n']),
            ']' => rest.starts_with('('),
            '<' => at > 0 && (rest.starts_with('/') || rest.starts_with("br")),
            '%' => rest.starts_with("26") && head(rest, 40).contains("%3D"),
            // Chinese and Japanese put no space after a value.
            other => {
                other.is_whitespace()
                    || !other.is_ascii() && !other.is_alphanumeric() && !"£€§".contains(other)
                    || is_ascii && other >= '\u{2e80}'
            }
        }
    };
    text.char_indices().find(ends_here).map_or(text.len(), |(at, _)| at)
}

/// Without the end of its sentence, or of the brackets that it stands in.
fn without_punctuation(value: &str) -> &str {
    let is_outside = |c: char| match c {
        ')' => !value.contains('('),
        ']' => !value.contains('['),
        '}' => !value.contains('{'),
        '>' => !value.contains('<'),
        '.' => !value.ends_with(".."),
        _ => false,
    };
    value.trim_end_matches(is_outside)
}

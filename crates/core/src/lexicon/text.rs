//! Small operations on running text.

use regex::Regex;

/// Declares regular expressions that are compiled on first use and ignore case.
macro_rules! patterns {
    ($($(#[$doc:meta])* $vis:vis $name:ident = $source:expr;)+) => {$(
        $(#[$doc])*
        $vis static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::lexicon::text::compile(&$source));
    )+};
}
pub(crate) use patterns;

/// Word edges and classes are made ASCII: Unicode ones force the slowest engine.
/// A line break and the indentation after it are left out, so that a pattern can be wrapped.
#[expect(clippy::expect_used, reason = "the patterns are constants, and tests use each")]
pub fn compile(source: &str) -> Regex {
    let source: String = source.lines().map(str::trim_start).collect();
    let ascii =
        source.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]").replace(r"\w", "[0-9a-z_]");
    Regex::new(&format!("(?i){ascii}")).expect("a valid pattern")
}

patterns! {
    URL = r"[ ]?\(?<?https?://[^ \t\n<>]*[^ \t\n<>.,;:]>?";
}

pub fn is_url(text: &str) -> bool {
    (text.starts_with("https://") || text.starts_with("http://")) && !text.contains(' ')
}

/// Single spaces, and no links.
pub fn tidy(text: &str) -> String {
    if text.contains("://") { squeeze(&URL.replace_all(text, "")) } else { squeeze(text) }
}

pub fn squeeze(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters, cut between words where there are any.
pub fn clip(text: &str, limit: usize) -> &str {
    let Some((end, _)) = text.char_indices().nth(limit) else { return text };
    let start = before(text, end);
    match start.rsplit_once(char::is_whitespace) {
        Some((whole, _)) if whole.len() > end / 2 => whole.trim_end(),
        _ => start,
    }
}

pub fn before(text: &str, offset: usize) -> &str {
    text.get(..offset).unwrap_or(text)
}

pub fn after(text: &str, offset: usize) -> &str {
    text.get(offset..).unwrap_or_default()
}

/// Lowers the capital with which a sentence starts, but not an acronym's.
pub fn without_capital(phrase: &str) -> String {
    let mut letters = phrase.chars();
    let first_word = phrase.split(' ').next().unwrap_or_default();
    match letters.next() {
        Some(first) if !first_word.chars().skip(1).any(char::is_uppercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => phrase.to_owned(),
    }
}

pub fn word_count(text: &str) -> usize {
    text.split_whitespace().filter(|word| word.chars().any(char::is_alphabetic)).count()
}

pub fn sentences(text: &str) -> Vec<&str> {
    const ABBREVIATIONS: [&str; 9] =
        ["e.g", "i.e", "eg", "ie", "vs", "approx", "a.m", "p.m", "incl"];
    let mut found = Vec::new();
    let (mut start, mut end) = (0, 0);
    for word in text.split_inclusive([' ', '\n', '。']) {
        end += word.len();
        let bare = word.trim_end().trim_end_matches(['"', ')', '”', '\'']);
        let stem = bare.trim_start_matches('(').trim_end_matches('.');
        let is_abbreviation = || ABBREVIATIONS.iter().any(|a| a.eq_ignore_ascii_case(stem));
        let is_quoted_dot = bare.ends_with("'.") && !bare.contains(char::is_alphanumeric);
        let closes = bare.ends_with(['.', '!', '?', '。']) && !is_abbreviation() && !is_quoted_dot;
        if closes || word.ends_with('\n') || end == text.len() {
            found.extend(text.get(start..end).map(str::trim).filter(|s| !s.is_empty()));
            start = end;
        }
    }
    found
}

/// What a cell or field holds when it holds nothing.
pub fn is_blank(value: &str) -> bool {
    const MARKS: [&str; 11] = ["", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "null", "tbd"];
    MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(value.trim()))
}

/// Line numbers for byte offsets that only grow.
pub struct Lines<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        Self { text, offset: 0, line: first_line }
    }

    pub fn at(&mut self, offset: usize) -> usize {
        if let Some(passed) = self.text.get(self.offset..offset) {
            self.line += passed.matches('\n').count();
            self.offset = offset;
        }
        self.line
    }
}

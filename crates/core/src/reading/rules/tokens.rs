//! A sentence as words and clauses.

use std::ops::Range;

use crate::lexicon::{self, text};

pub struct Token<'a> {
    pub text: &'a str,
    /// In lower case, without apostrophes.
    pub word: String,
    pub span: Range<usize>,
    /// Punctuation stands between it and the word before.
    pub is_set_off: bool,
}

/// Whether `word` is in a list of words between spaces.
fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

impl Token<'_> {
    pub fn is(&self, list: &str) -> bool {
        among(&self.word, list)
    }

    pub fn stem(&self) -> String {
        lexicon::stem(&self.word.replace('-', ""))
    }

    pub fn is_adverb(&self) -> bool {
        self.word.ends_with("ly") && !self.is("apply supply")
            || self.is("then also just first now next again later already force hard even still")
    }

    pub fn is_identifier(&self) -> bool {
        let is_part =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric());
        self.text.contains('_')
            && self.text.starts_with(|c: char| c.is_ascii_lowercase())
            && self.text.split('_').all(is_part)
    }
}

pub const ARTICLES: &str = "the a an our its their another this that these those";
pub const PREPOSITIONS: &str =
    "to at in on for with from by as of into via due during within since across under around";
const CONJUNCTIONS: &str = "and or but however which so although though while whilst because until \
    neither nor yet after once when before despite if whether where since";
/// Halves of verbs that are also written with a hyphen.
const PREFIXES: &str = "force roll rolled rolling rate power fail failed scale scaled hard load";

pub fn tokenize(sentence: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut offset = 0;
    let is_gap = |c: char| c.is_whitespace() || ",;()[]|—→\"“”".contains(c);
    for piece in sentence.split_inclusive(is_gap) {
        let is_edge = |c: char| !c.is_alphanumeric() && c != '@' && c != '%';
        let mut start = offset + piece.len() - piece.trim_start_matches(is_edge).len();
        offset += piece.len();
        let bare = piece.trim_matches(is_edge);
        let halves =
            bare.split_once('-').filter(|(first, _)| among(&first.to_lowercase(), PREFIXES));
        let (first, second) = halves.unwrap_or((bare, ""));
        for part in [first, second].into_iter().filter(|part| !part.is_empty()) {
            let gap =
                tokens.last().and_then(|last| sentence.get(last.span.end..start)).unwrap_or("");
            tokens.push(Token {
                text: part,
                word: part.to_lowercase().replace(['\'', '’'], ""),
                span: start..start + part.len(),
                is_set_off: gap.contains([',', ';', ':', '(', ')', ']', '|', '—', '–', '→', '>'])
                    || gap.contains(" - "),
            });
            start += part.len() + 1;
        }
    }
    tokens
}

/// Runs of tokens between punctuation and conjunctions. A conjunction starts its clause.
pub fn clauses(tokens: &[Token]) -> Vec<Range<usize>> {
    let runs = tokens.chunk_by(|_, next| !next.is_set_off && !is_conjunction(next));
    let range = |end: &mut usize, run: &[Token]| {
        *end += run.len();
        Some(*end - run.len()..*end)
    };
    runs.scan(0, range).collect()
}

pub fn is_conjunction(token: &Token) -> bool {
    token.is(CONJUNCTIONS)
}

/// The sentence's own text from the first token to the last.
pub fn span_text<'a>(sentence: &'a str, tokens: &[Token]) -> &'a str {
    let span = tokens.first().zip(tokens.last());
    span.map_or("", |(first, last)| {
        text::after(text::before(sentence, last.span.end), first.span.start)
    })
}

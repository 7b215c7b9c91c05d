//! Joins wrapped lines, and decides whether a hyphen at a line's end belongs to the word.

use std::collections::HashSet;

use super::lines::Line;
use crate::lexicon::text::patterns;

patterns! {
    /// Halves that are words of their own, and that engineers join with a hyphen.
    COMPOUND = r"^(?:read|write|long|short|high|low|non|self|cross|multi|well|third|real|built|single
        |back|front|follow|rate|end)-
        |-(?:only|based|up|side|api|db|prod|facing|level|wide|call|party|east|west)$";
}

/// The document's own words show how it spells one that was broken.
pub struct Spelling {
    words: HashSet<String>,
    /// It breaks words to fill its lines, as TeX does and browsers do not.
    breaks_words: bool,
}

impl Spelling {
    pub fn of<'a>(lines: impl Iterator<Item = &'a Line>) -> Self {
        let (mut words, mut broken) = (HashSet::new(), Vec::new());
        let mut first_half: Option<&str> = None;
        for line in lines {
            let mut tokens: Vec<_> = line.text.split(|c| !is_in_word(c)).collect();
            if let Some(first) = first_half.take().filter(|_| !tokens.is_empty()) {
                broken.push((first.to_lowercase(), tokens.remove(0).to_lowercase()));
            }
            first_half = tokens.pop_if(|last| last.ends_with('-')).map(|t| t.trim_end_matches('-'));
            for word in tokens.into_iter().map(str::to_lowercase) {
                words.extend(word.split('-').map(str::to_owned));
                words.insert(word);
            }
        }
        let spelled = |joint| {
            broken
                .iter()
                .filter(|(one, other)| words.contains(&format!("{one}{joint}{other}")))
                .count()
        };
        Self { breaks_words: spelled("") > spelled("-"), words }
    }

    /// Adds the next line of a paragraph.
    pub fn join(&self, text: &mut String, next: &str) {
        let is_unspaced = |c: char| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
        let last_word = text.rsplit(' ').next().unwrap_or_default();
        let first_half = last_word.strip_suffix('-').filter(|h| h.ends_with(char::is_alphanumeric));
        if text.ends_with('\u{ad}') || first_half.is_some_and(|half| self.is_broken(half, next)) {
            text.pop();
        } else if first_half.is_none()
            && !text.is_empty()
            && !(text.ends_with(is_unspaced) && next.starts_with(is_unspaced))
        {
            text.push(' ');
        }
        text.push_str(next);
    }

    fn is_broken(&self, first: &str, next: &str) -> bool {
        let first = first.trim_start_matches(|c: char| !c.is_alphanumeric());
        let second = next.split(|c| !is_in_word(c)).next().unwrap_or_default();
        let is_letters = |half: &str| half.chars().all(char::is_alphabetic);
        if first.len() > 40 || !second.starts_with(char::is_lowercase) {
            return false;
        }
        let (whole, compound) = (format!("{first}{second}"), format!("{first}-{second}"));
        let is_known = |word: &str| self.words.contains(&word.to_lowercase());
        if is_known(&whole) || is_known(&compound) {
            return !is_known(&compound);
        }
        is_letters(first)
            && is_letters(second)
            && !COMPOUND.is_match(&compound)
            && (self.breaks_words || first.len() < 4 || !is_known(first))
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '-'
}

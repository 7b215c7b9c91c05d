//! Signatures: hashes that stay equal when a problem comes back on another host or day.

use super::tokens::{Class, Token, chunks, humps, tokens};
use super::{stable_hash, vocabulary};
use crate::domain::words::fold;

/// The signature of symptoms. Text with nothing but hosts and numbers is taken as it stands.
pub fn of_text(text: &str, tokens: &[Token]) -> Option<u64> {
    let lasting = tokens.iter().filter(|token| match token.class {
        Class::Word => !vocabulary::is_calendar(&token.text),
        Class::Name | Class::Code | Class::Pair => true,
        Class::Hump | Class::Ideograph | Class::Value | Class::Part => false,
    });
    let words: Vec<&str> = lasting.map(|token| token.text.as_str()).collect();
    if words.iter().all(|word| vocabulary::is_filler(word)) {
        let text = fold(text);
        return (!text.trim().is_empty()).then(|| stable_hash(text.split_whitespace()));
    }
    Some(stable_hash(words))
}

/// The signatures of a longer text's sentences, and of its first few together. Pasting a log
/// under the symptoms dilutes every keyword, and must not unbind what they alone would bind.
pub fn of_parts(text: &str) -> Vec<u64> {
    const MOST_SENTENCES: usize = 200;
    const MOST_OPENINGS: usize = 5;
    // Fewer, and a stock line such as "connection refused" would bind every paste that holds it.
    const FEWEST_KEYWORDS: usize = 4;
    let sentences = || text.split_inclusive('\n').flat_map(|line| line.split_inclusive(". "));
    let openings = sentences().take(MOST_OPENINGS).scan(0, |end, sentence| {
        *end += sentence.len();
        text.get(..*end)
    });
    let signature = |part: &str| {
        let tokens = tokens(part);
        let is_keyword = |token: &&Token| {
            matches!(token.class, Class::Word | Class::Name | Class::Code | Class::Pair)
                && !vocabulary::is_filler(&token.text)
        };
        (tokens.iter().filter(is_keyword).count() >= FEWEST_KEYWORDS)
            .then(|| of_text(part, &tokens))?
    };
    sentences()
        .take(MOST_SENTENCES)
        .chain(openings)
        .filter(|part| part.len() < text.len())
        .filter_map(signature)
        .collect()
}

/// The signature of an alert name. A name of one word keeps its digits: `Burn1h` is not `Burn6h`.
pub fn of_alert(name: &str) -> Option<u64> {
    let name = name.trim();
    let plain = if name.contains(char::is_whitespace) {
        of_text(name, &tokens(name))
    } else {
        of_text(name, &[])
    };
    // Kept apart from symptoms, or stored symptoms of one word would bind every mention of it.
    plain.map(|hash| !hash)
}

/// The alert name that typed text starts with, as in `[FIRING:2] DiskWillFillSoon on db-3`.
pub fn leading_name(text: &str) -> Option<&str> {
    let is_preamble = |chunk: &&str| {
        let word = chunk.split(':').next().unwrap_or(chunk).to_ascii_lowercase();
        matches!(&*word, "alert" | "alertname" | "firing" | "critical" | "warning")
    };
    let first = chunks(text).take(4).find(|chunk| !is_preamble(chunk))?;
    let set_apart = text
        .split_once(first)
        .is_some_and(|(_, rest)| rest.starts_with(':') || rest.trim().is_empty());
    let fewest_humps = if set_apart { 2 } else { 3 };
    let is_name = first.chars().all(char::is_alphanumeric) && humps(first).count() >= fewest_humps;
    let is_error = ["Exception", "BackOff", "Killed"].iter().any(|end| first.ends_with(end));
    (is_name && !is_error).then_some(first)
}

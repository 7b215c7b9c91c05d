//! The texts that stand for an incident in vector space.

use std::borrow::Cow;

use super::tokens::{Class, Token, humps, tokens};
use super::vocabulary;
use crate::domain::Description;

const MOST_PASSAGES: usize = 24;
/// Small models blur a long text: a passage says about as much as a query does.
const PASSAGE_BYTES: usize = 400;
/// About what a small model reads of one text.
const LONGEST_BYTES: usize = 1000;
/// Shorter words with digits are left alone: they are mostly figures and versions.
const ID_BYTES: usize = 10;

/// One text for a short record; for a long one, its opening and then its story piece by piece.
pub fn passages(d: &Description) -> Vec<String> {
    let opening = opening(d);
    let short =
        d.symptoms.len() <= LONGEST_BYTES && d.cause.len() + d.details.len() <= PASSAGE_BYTES;
    // A report's details are its whole story, from which its symptoms and cause were taken. Only
    // such a report has extras, so what an earlier release stored keeps its vectors.
    let is_whole = !d.extras.is_empty()
        && d.details.len() > PASSAGE_BYTES
        && is_quoted_from(d.symptoms, d.details);
    let story = if is_whole { ["", "", d.details] } else { [d.symptoms, d.cause, d.details] };
    let length: usize = story.iter().map(|text| text.len()).sum();
    let mut passages = Vec::from_iter((!opening.is_empty()).then_some(opening));
    if !short || passages.is_empty() {
        let size = (length / (MOST_PASSAGES - 2)).clamp(PASSAGE_BYTES, LONGEST_BYTES);
        let mut words = story.into_iter().flat_map(str::split_whitespace);
        let pieces = std::iter::from_fn(|| Some(take(&mut words, size)).filter(|p| !p.is_empty()));
        passages.extend(pieces.take(MOST_PASSAGES - 1));
    }
    passages
}

/// Whether most of a text's runs of a few words are in `story`.
fn is_quoted_from(text: &str, story: &str) -> bool {
    const RUN_WORDS: usize = 4;
    const MOST_RUNS: usize = 40;
    let words: Vec<_> = text.split_whitespace().take(RUN_WORDS * MOST_RUNS).collect();
    let runs = words.chunks(RUN_WORDS).map(|run| run.join(" "));
    runs.filter(|run| story.contains(run)).count() * 2 > words.len().div_ceil(RUN_WORDS)
}

/// The alert, title and symptoms. The cause stays out: nobody knows it when they ask.
pub fn opening(d: &Description) -> String {
    let title = if d.symptoms.contains(d.title) { "" } else { d.title };
    let named = title.contains(d.alert) || d.symptoms.contains(d.alert);
    let alert = if named { "" } else { d.alert };
    let words = [title, d.symptoms].into_iter().flat_map(str::split_whitespace);
    take(&mut alert.split_whitespace().flat_map(humps).chain(words), LONGEST_BYTES)
}

/// Joins words until there are `size` bytes.
fn take<'a>(words: &mut impl Iterator<Item = &'a str>, size: usize) -> String {
    let mut text = String::new();
    let mut first = None;
    while text.len() < size
        && let Some(word) = words.next()
    {
        let word = word.get(..word.floor_char_boundary(LONGEST_BYTES)).unwrap_or(word);
        first.get_or_insert(word);
        if let Some(gist) = gist(word) {
            text.push_str(&gist);
            text.push(' ');
        }
    }
    text.pop();
    if text.is_empty() { first.unwrap_or_default().to_owned() } else { text }
}

/// A pod, address or timestamp is a dozen meaningless tokens to a model: only its first word stays.
fn gist(word: &str) -> Option<Cow<'_, str>> {
    if word.len() < ID_BYTES
        || !word.is_ascii()
        || !word.contains(|c: char| c.is_ascii_digit() || c == '/')
    {
        return Some(word.into());
    }
    let tokens = tokens(word);
    if !tokens.iter().all(|token| matches!(token.class, Class::Value | Class::Part)) {
        return Some(word.into());
    }
    let is_subject =
        |token: &Token| token.class == Class::Part && !vocabulary::is_filler(&token.text);
    tokens.into_iter().find(is_subject).map(|token| token.text.into())
}

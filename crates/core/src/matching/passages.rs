//! The texts that stand for an incident in vector space.

use std::borrow::Cow;

use super::tokens::{Class, Token, chunks, humps, tokens};
use super::vocabulary;
use crate::domain::{Description, words::fold};

const MOST_PASSAGES: usize = 24;
/// Small models blur a long text: a passage says about as much as a query does.
const PASSAGE_BYTES: usize = 400;
/// About what a small model reads of one text.
const LONGEST_BYTES: usize = 1000;
/// Shorter words with digits are left alone: they are mostly figures and versions.
const ID_BYTES: usize = 10;

/// One text for a short record; for a long one, its opening and then its story piece by piece.
pub fn passages(d: &Description) -> Vec<String> {
    let short = is_short(d);
    let opening = if short { lasting_opening(d) } else { opening(d) };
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

/// It is a page or a few lines, and no report.
pub(super) fn is_short(d: &Description) -> bool {
    d.symptoms.len() <= LONGEST_BYTES && d.cause.len() + d.details.len() <= PASSAGE_BYTES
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
fn opening(d: &Description) -> String {
    let title = if d.symptoms.contains(d.title) { "" } else { d.title };
    let named = title.contains(d.alert) || d.symptoms.contains(d.alert);
    let alert = if named { "" } else { d.alert };
    let words = [title, d.symptoms].into_iter().flat_map(str::split_whitespace);
    take(&mut alert.split_whitespace().flat_map(humps).chain(words), LONGEST_BYTES)
}

/// The opening without hosts and counts, so that the pages of one problem share a vector.
pub(super) fn lasting_opening(d: &Description) -> String {
    let [alert, title, symptoms] = [d.alert, d.title, d.symptoms].map(without_passing);
    opening(&Description { alert: &alert, title: &title, symptoms: &symptoms, ..*d })
}

/// A text with nothing else in it stays as it is.
fn without_passing(text: &str) -> Cow<'_, str> {
    const FIGURE: &str = "N";
    let text = text.get(..text.floor_char_boundary(8 * LONGEST_BYTES)).unwrap_or(text);
    let all = tokens(text);
    let is_said = |token: &Token| !matches!(token.class, Class::Value | Class::Part);
    if !all.iter().any(Token::is_passing) || !all.iter().any(is_said) {
        return text.into();
    }
    let passing = all.iter().enumerate().filter(|(_, token)| token.is_passing());
    let mut passing = passing.peekable();
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    for chunk in chunks(text).filter(|chunk| chunk.contains(char::is_numeric)) {
        let Some((before, after)) = rest.split_once(chunk) else { break };
        let name = passing.next_if(|(_, token)| token.text == fold(chunk)).map(|(at, _)| {
            let parts = all.iter().skip(at + 1).take_while(|token| token.class == Class::Part);
            parts
                .map(|part| &*part.text)
                .find(|part| !vocabulary::is_filler(part))
                .unwrap_or(FIGURE)
        });
        kept.extend([before, name.unwrap_or(chunk)]);
        rest = after;
    }
    (kept + rest).into()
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

//! Takes secrets and terminal control codes out of text, before it is stored, shown or sent.
//!
//! `names` tells what a name says and `values` what a value looks like. The rules in `named`,
//! `prose`, `tables`, `consoles`, `layouts`, `commands` and `tokens` find the two, and `search`
//! runs them.

mod commands;
mod consoles;
mod layouts;
mod named;
mod names;
mod prose;
mod scan;
mod search;
mod tables;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

use std::{borrow::Cow, ops::Range};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use values::{Binding, Look};

use super::Environment;

pub const REDACTED: &str = "[redacted]";

/// A text that a rule is tested on, with its secret between `«` and `»`.
type Example = &'static str;

/// `text` without control codes or secrets.
pub fn text(text: &str) -> String {
    // Taking one secret out can show where another ends.
    const MOST_ROUNDS: usize = 4;
    let mut text = printable(text).into_owned();
    for _ in 0..MOST_ROUNDS {
        let secrets = search::secrets(&text);
        if secrets.is_empty() {
            break;
        }
        text = redacted(&text, secrets);
    }
    text
}

fn redacted(text: &str, secrets: impl IntoIterator<Item = Range<usize>>) -> String {
    let (mut clean, mut done) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        clean.extend([text.get(done..secret.start).unwrap_or_default(), REDACTED]);
        done = secret.end;
    }
    clean + text.get(done..).unwrap_or_default()
}

/// The secrets that [`text`] takes out.
pub fn secrets_in(text: &str) -> Vec<&str> {
    search::secrets(text).into_iter().filter_map(|secret| text.get(secret)).collect()
}

/// Whether a secret is unlike any word or name, and so is that secret wherever it stands.
pub fn is_unmistakable(secret: &str) -> bool {
    values::look(secret) >= Look::Mixed
}

/// `text` without what could move a cursor, retitle a window or reorder a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut clean = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            // Pasted logs are often coloured: drop the whole sequence, not just its first byte.
            '\u{1b}' if letters.next_if_eq(&'[').is_some() => {
                while letters.next_if(|c| (' '..='?').contains(c)).is_some() {}
                letters.next_if(|c| ('@'..='~').contains(c));
            }
            '\r' if letters.peek() != Some(&'\n') => clean.push('\n'),
            '\0' => clean.push(' '),
            other if is_unsafe(other) => {}
            other => clean.push(other),
        }
    }
    Cow::Owned(clean)
}

/// Whether a variable, parameter or label of this name holds this as a secret.
pub(super) fn is_named_secret(name: &str, value: &str) -> bool {
    let is_secret = |says| values::is_secret(name, says, Binding::Assigned, value);
    !value.is_empty() && (names::always_hides(name) || names::says(name).is_some_and(is_secret))
}

pub fn named_value(name: &str, value: &str) -> String {
    if is_named_secret(name, value) { REDACTED.to_owned() } else { text(value) }
}

/// An environment, or parameters.
pub fn pairs(pairs: &Environment) -> Environment {
    pairs.iter().map(|(name, value)| (text(name), named_value(name, value))).collect()
}

/// A command's arguments, where the program or a flag may announce a secret in a later one.
pub fn arguments(arguments: &[String]) -> Vec<String> {
    let (mut line, mut places) = (String::new(), Vec::new());
    for (at, argument) in arguments.iter().enumerate() {
        let argument = printable(argument);
        let (folder, word) = match argument.rfind('/').filter(|_| at == 0) {
            Some(slash) => argument.split_at(slash + 1),
            None => ("", &*argument),
        };
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_.=:/@".contains(c));
        let quote = match is_plain && !word.is_empty() {
            true => "",
            false => ["'", "\""].into_iter().find(|quote| !word.contains(quote)).unwrap_or(""),
        };
        line += quote;
        places.push((folder.to_owned(), line.len()..line.len() + word.len()));
        line.extend([word, quote, " "]);
    }
    let secrets = search::secrets(&line);
    let scrub = |(folder, place): (String, Range<usize>)| {
        let first = secrets.partition_point(|secret| secret.end <= place.start);
        let inside = secrets.iter().skip(first).take_while(|secret| secret.start < place.end);
        let own = |at: usize| at.clamp(place.start, place.end) - place.start;
        let word = line.get(place.clone()).unwrap_or_default();
        text(&(folder + &redacted(word, inside.map(|secret| own(secret.start)..own(secret.end)))))
    };
    places.into_iter().map(scrub).collect()
}

/// Whether two scrubbed texts may have been one. Either may have lost more than the other.
pub fn may_be_equal(one: &str, other: &str) -> bool {
    let covers = |redacted: &str, text: &str| {
        let Some((start, rest)) = redacted.split_once(REDACTED) else { return false };
        let (middle, end) = rest.rsplit_once(REDACTED).unwrap_or(("", rest));
        let inner = text.strip_prefix(start).and_then(|inner| inner.strip_suffix(end));
        let past = |inner: &'_ str, part: &str| inner.find(part).map(|at| at + part.len());
        inner
            .and_then(|inner| {
                middle
                    .split(REDACTED)
                    .try_fold(inner, |inner, part| inner.get(past(inner, part)?..))
            })
            .is_some()
    };
    one == other || covers(one, other) || covers(other, one)
}

/// Every string of a record, however deep, so that no new field can be forgotten.
pub fn json(value: &mut Value) {
    match value {
        Value::String(string) => *string = text(string),
        Value::Array(items) => items.iter_mut().for_each(json),
        Value::Object(fields) => {
            for (name, field) in fields {
                match name.as_str() {
                    "environment" | "params" | "labels" => retyped(field, |map| pairs(&map)),
                    "command" => retyped(field, |list: Vec<String>| arguments(&list)),
                    _ => json(field),
                }
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn retyped<T: DeserializeOwned + Serialize>(value: &mut Value, scrub: impl Fn(T) -> T) {
    match T::deserialize(&*value).map(scrub).and_then(serde_json::to_value) {
        Ok(scrubbed) => *value = scrubbed,
        Err(_) => json(value),
    }
}

/// A record as it will read once stored.
pub fn record<T: DeserializeOwned + Serialize>(record: &T) -> serde_json::Result<T> {
    let mut value = serde_json::to_value(record)?;
    json(&mut value);
    serde_json::from_value(value)
}

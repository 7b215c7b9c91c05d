//! The text in a JSON value, however a tool wraps it.

use serde_json::{Map, Value};

use super::{
    Field, adf, is_one_statement,
    journal::{self, Entry},
    leftovers::is_phrase,
    scalar,
};
use crate::ingest::DateOrder;

/// Where a nested object keeps its text, the best first.
const TEXT_KEYS: &str = "body message content text summary name display_value details web comments \
    value value_text value_option value_catalog_entry value_link value_string value_array \
    plain_text note comment description event title label start nodes node edges data attributes";
/// A status page's `display_at` is the time that an update tells of.
const TIME_KEYS: &str = "display_at occurred_at created_at createdAt created at timestamp time date \
    sys_created_on posted_at";

/// The texts that `value` holds for `field`, oldest first.
pub fn entries(value: &Value, field: Option<Field>, order: Option<DateOrder>) -> Vec<Entry> {
    match value {
        Value::Array(items) if items.iter().any(|item| item.get("plain_text").is_some()) => {
            vec![Entry::undated(notion_text(items))]
        }
        Value::Array(items) => {
            let all = items.iter().flat_map(|item| entries(item, field, order));
            journal::oldest_first(all.collect(), order)
        }
        _ if adf::is_document(value) => vec![Entry::undated(rich_text(value, field))],
        Value::Object(object) => {
            let mut inner = inner_values(object, field).map(|inner| entries(inner, field, order));
            let mut found = inner.find(|found| !found.is_empty()).unwrap_or_default();
            let stamp = TIME_KEYS.split(' ').find_map(|key| scalar(object.get(key)?));
            if let (Some(stamp), [entry]) = (stamp, found.as_mut_slice()) {
                entry.stamp = stamp;
            }
            found
        }
        // GitHub's `comments` may be a count.
        Value::Number(_) | Value::Bool(_) if field == Some(Field::Details) => Vec::new(),
        Value::String(cell) => of_text(cell, field).into_iter().collect(),
        other => scalar(other).map(Entry::undated).into_iter().collect(),
    }
}

/// A cell or string, which a script may have filled with rich text as JSON.
pub fn of_text(cell: &str, field: Option<Field>) -> Option<Entry> {
    let cell = Some(cell.trim()).filter(|cell| !cell.is_empty())?;
    let may_be_rich = field.is_some() && cell.starts_with('{') && cell.contains("\"doc\"");
    let document = may_be_rich.then(|| serde_json::from_str(cell).ok()).flatten();
    let rich = document.filter(adf::is_document).map(|document| rich_text(&document, field));
    Some(Entry::undated(rich.unwrap_or_else(|| cell.to_owned())))
}

fn inner_values(object: &Map<String, Value>, field: Option<Field>) -> impl Iterator<Item = &Value> {
    // ServiceNow's `value` is in UTC, and its `display_value` in the zone of whoever exported it.
    let is_time = matches!(field, Some(Field::StartedAt | Field::EndedAt | Field::At));
    let exact = object.get("value").filter(|_| is_time);
    // Notion's `type` names the key that holds the rest.
    let typed = object.get("type").and_then(Value::as_str);
    let typed = typed.filter(|kind| !TEXT_KEYS.split(' ').any(|key| key == *kind));
    let typed = typed.and_then(|kind| object.get(kind));
    let others = TEXT_KEYS.split(' ').filter(move |key| exact.is_none() || *key != "value");
    exact.into_iter().chain(others.filter_map(|key| object.get(key))).chain(typed)
}

/// Markdown for what is read as a story, and plain text for what is stored as it stands.
fn rich_text(document: &Value, field: Option<Field>) -> String {
    if matches!(field, Some(Field::Details | Field::Resolution | Field::Note)) {
        return adf::to_markdown(document);
    }
    let plain = adf::to_plain_text(document);
    let is_story = matches!(field, Some(Field::Symptoms | Field::Summary));
    if is_story && !is_one_statement(&plain) { adf::to_markdown(document) } else { plain }
}

/// Notion starts a piece at each change of style.
fn notion_text(pieces: &[Value]) -> String {
    let is_kept =
        |piece: &&Value| piece.pointer("/annotations/strikethrough") != Some(&true.into());
    pieces.iter().filter(is_kept).filter_map(|piece| piece.get("plain_text")?.as_str()).collect()
}

/// Null, false, zero, and lists and objects of nothing else: no loss if it is ignored.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Bool(true) => false,
        Value::Number(number) => number.as_u64() == Some(0),
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.iter().all(is_empty),
        _ if adf::is_document(value) => value.get("content").is_none_or(is_empty),
        Value::Object(object) => match object.get("comments") {
            Some(comments) => is_empty(comments),
            None => object.values().all(is_empty),
        },
    }
}

pub fn holds_a_phrase(value: &Value) -> bool {
    match value {
        Value::String(text) => is_phrase(text),
        Value::Array(items) => items.iter().any(holds_a_phrase),
        Value::Object(object) => object.values().any(holds_a_phrase),
        _ => false,
    }
}

//! Values as the senders of alerts write them.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde_json::Value;

use crate::{
    domain::Labels,
    ingest::{parse_time, record::scalar},
    lexicon::text::{self, patterns},
};

/// How many characters of a message are tidied. Only their start becomes the symptoms.
pub const LONGEST_MESSAGE: usize = 6_000;

patterns! {
    RUNBOOK = r"\b(?:run|play) ?book[^\n]{0,30}?(?<link>https?://[^\s<>)\]|]*[^\s<>)\]|.,;])";
    MARKDOWN_LINK = r"\[(?<words>[^\[\]\n]*)\]\(https?://[^)\s]*\)";
    ONLY_POINTS_TO_THE_RUNBOOK = r"^(?:see )?(?:the )?(?:run|play) ?book(?:[ _]url)?[ :.]*$";
}

/// The first of these JSON pointers that has a value.
pub fn first(value: &Value, paths: &[&str]) -> Option<String> {
    paths.iter().find_map(|path| scalar(value.pointer(path)?))
}

pub fn has_any(object: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|key| object.get(key).is_some())
}

pub fn is_among(word: Option<String>, words: &[&str]) -> bool {
    word.is_some_and(|word| words.iter().any(|known| known.eq_ignore_ascii_case(&word)))
}

/// Go writes an unset time as the year one.
pub fn moment(text: Option<String>) -> Option<Timestamp> {
    parse_time(&text?, None).ok().filter(|moment| moment.as_second() > 0)
}

pub fn pairs(object: Option<&Value>) -> Labels {
    let entries = object.and_then(Value::as_object).into_iter().flatten();
    entries.filter_map(|(key, value)| Some((key.clone(), scalar(value)?))).collect()
}

/// An object, `a:1,b:2`, or a list of `a:1`, `["a", 1]` or `{"name": "a", "value": 1}`.
/// A name with two values is left out: naming one service would hide a failure from the other.
pub fn tags(value: Option<&Value>) -> Labels {
    let split = |tag: &str| {
        let (name, value) = tag.split_once([':', '='])?;
        Some((name.trim().to_owned(), value.trim().to_owned()))
    };
    let of_item = |item: &Value| match item {
        Value::String(tag) => split(tag),
        _ => first(item, &["/0", "/tag", "/key", "/name", "/Key", "/Name"])
            .zip(first(item, &["/1", "/value", "/Value"])),
    };
    let listed: Vec<_> = match value {
        Some(Value::Array(items)) => items.iter().filter_map(of_item).collect(),
        Some(Value::String(text)) => match serde_json::from_str(text) {
            Ok(inner @ (Value::Array(_) | Value::Object(_))) => return tags(Some(&inner)),
            _ => text.split(',').filter_map(split).collect(),
        },
        other => return pairs(other),
    };
    let mut agreed: BTreeMap<String, Option<String>> = BTreeMap::new();
    for (name, value) in listed.into_iter().filter(|(name, v)| !name.is_empty() && !v.is_empty()) {
        let known = agreed.entry(name).or_insert_with(|| Some(value.clone()));
        known.take_if(|known| *known != value);
    }
    agreed.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Adds a label, unless the user's own has that name.
pub fn add(labels: &mut Labels, name: &str, value: Option<String>) {
    if let Some(value) = value {
        labels.entry(name.to_owned()).or_insert(value);
    }
}

/// Repeats labels under the names that Prometheus would give them, which the matching knows.
/// Each pair is that name and the sender's, whatever its case.
pub fn add_usual_names(labels: &mut Labels, names: &[(&str, &str)]) {
    let of_every_sender = ["service", "app", "env", "environment", "cluster", "region"];
    for (usual, own) in of_every_sender.map(|name| (name, name)).iter().chain(names) {
        let value = labels.iter().find(|(name, _)| name.eq_ignore_ascii_case(own));
        let value = value.map(|(_, value)| value.clone());
        add(labels, usual, value);
    }
}

pub fn lines(texts: impl IntoIterator<Item = String>) -> String {
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.dedup();
    texts.join("\n")
}

/// A message's lines without links, which differ between firings and say nothing of the problem.
pub fn prose(texts: impl IntoIterator<Item = Option<String>>) -> String {
    let texts: Vec<_> = texts.into_iter().flatten().collect();
    let all = texts.iter().flat_map(|text| text::clip(text, LONGEST_MESSAGE).lines());
    let tidied = all.map(|line| text::tidy(&MARKDOWN_LINK.replace_all(line, "$words")));
    lines(tidied.filter(|line| !line.is_empty() && !ONLY_POINTS_TO_THE_RUNBOOK.is_match(line)))
}

/// Such as `CPUUtilization is above 80`. Amazon and Azure name their operators alike.
pub fn breach(metric: String, operator: Option<String>, threshold: Option<String>) -> String {
    match (operator.unwrap_or_default(), threshold) {
        (operator, Some(level)) if operator.starts_with("GreaterThan") => {
            format!("{metric} is above {level}")
        }
        (operator, Some(level)) if operator.starts_with("LessThan") => {
            format!("{metric} is below {level}")
        }
        _ => metric,
    }
}

/// The link that a label or a message calls the runbook.
pub fn runbook(labels: &Labels, message: Option<&str>) -> Option<String> {
    let labelled = ["runbook_url", "runbook"].iter().filter_map(|name| labels.get(*name));
    let written = || Some(RUNBOOK.captures(message?)?.name("link")?.as_str().to_owned());
    labelled.into_iter().find(|link| text::is_url(link)).cloned().or_else(written)
}

/// A payload whose keys its user chose, after the sender's variables. `EVENT.NAME`, `event_name`,
/// `eventName` and `{"event": {"name": ...}}` are all `eventname`.
pub struct Template<'a>(HashMap<String, &'a Value>);

impl<'a> Template<'a> {
    pub fn of(object: &'a Value) -> Self {
        const LONGEST_KEY: usize = 40;
        let entries = |object: &'a Value| {
            let all = object.as_object().into_iter().flatten();
            all.filter(|(key, _)| key.len() <= LONGEST_KEY).map(|(key, value)| {
                (key.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase(), value)
            })
        };
        let mut values: HashMap<_, _> = entries(object).collect();
        for (outer, inner) in entries(object) {
            let prefix = if matches!(&*outer, "metadata" | "params") { "" } else { &outer };
            for (key, value) in entries(inner) {
                values.entry(format!("{prefix}{key}")).or_insert(value);
            }
        }
        Self(values)
    }

    pub fn value(&self, keys: &[&str]) -> Option<&'a Value> {
        keys.iter().find_map(|key| self.0.get(*key).copied())
    }

    /// The first that was filled in. A variable with no value is sent as it was written.
    pub fn text(&self, keys: &[&str]) -> Option<String> {
        let is_variable = |text: &str| {
            let name = text.strip_prefix('$').or_else(|| text.strip_prefix('{')?.strip_suffix('}'));
            text == "*UNKNOWN*" || name.is_some_and(|name| !name.contains(char::is_lowercase))
        };
        keys.iter().find_map(|key| scalar(self.0.get(*key)?).filter(|text| !is_variable(text)))
    }
}

//! YAML, TOML or JSON settings above a document.

use serde_json::{Map, Value};

use crate::{
    domain::Environment,
    ingest::{
        limits,
        record::{environment_of, plain, scalar},
    },
    lexicon::text,
};

#[derive(Default)]
pub struct FrontMatter {
    values: Map<String, Value>,
    /// It was read line by line, because it does not parse.
    pub is_malformed: bool,
}

impl FrontMatter {
    /// The front matter, and the offset at which the document goes on.
    pub fn split(document: &str) -> (Self, usize) {
        let Some((fence, inner, end)) = fenced(document) else { return (Self::default(), 0) };
        let parsed = match fence {
            "+++" => inner.parse().ok().map(|table| from_toml(toml::Value::Table(table))),
            "{" => serde_json::from_str(text::before(document, end)).ok(),
            _ => serde_saphyr::from_str(inner).ok(),
        };
        let (mut values, is_malformed) = match parsed {
            Some(Value::Object(values)) => (values, false),
            // A rule above ordinary text.
            Some(_) => return (Self::default(), 0),
            None => (line_by_line(inner), true),
        };
        if is_malformed && values.is_empty() {
            return (Self::default(), 0);
        }
        keep_as_written(&mut values, inner);
        let values = values.into_iter().map(|(key, value)| (plain(&key), value)).collect();
        (Self { values, is_malformed }, end)
    }

    /// The first of `keys` that holds a single value.
    pub fn get(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| match self.values.get(*key)? {
            Value::Array(items) if items.len() == 1 => items.first().and_then(scalar),
            value => scalar(value),
        })
    }

    /// What holds for every incident of a log.
    pub fn shared(&self) -> Self {
        let mut values = self.values.clone();
        values.retain(|key, _| ["service", "environment", "env"].contains(&key.as_str()));
        Self { values, is_malformed: false }
    }

    pub fn environment(&self) -> Environment {
        let value = self.values.get("environment").or(self.values.get("env"));
        value.map(environment_of).unwrap_or_default()
    }
}

fn fenced(document: &str) -> Option<(&str, &str, usize)> {
    let blank = document.len() - document.trim_start().len();
    let mut lines = document.trim_start().split_inclusive('\n');
    let first = lines.next()?;
    let closers: &[&str] = match first.trim_end() {
        "---" => &["---", "..."],
        "+++" => &["+++"],
        "{" => &["}"],
        _ => return None,
    };
    let start = blank + first.len();
    let mut end = start;
    for line in lines {
        if closers.contains(&line.trim_end()) {
            return Some((first.trim_end(), document.get(start..end)?, end + line.len()));
        }
        end += line.len();
        if end > limits::FRONT_MATTER_BYTES {
            break;
        }
    }
    None
}

fn pair(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '='])?;
    Some((key.trim_end(), value.trim().trim_matches(['"', '\''])))
}

/// For YAML as people write it, such as `title: Outage: checkout`.
fn line_by_line(inner: &str) -> Map<String, Value> {
    let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    let pairs = inner.lines().filter_map(pair).filter(|(key, _)| is_key(key));
    pairs.map(|(key, value)| (key.to_owned(), value.into())).collect()
}

/// Version 1.30 is not version 1.3, though as numbers they are equal.
fn keep_as_written(values: &mut Map<String, Value>, source: &str) {
    let pairs = source.split(['\n', ',', '{', '}']).filter_map(pair);
    let written: std::collections::HashMap<_, _> = pairs.map(|(k, v)| (k.trim(), v)).collect();
    let sections = values.values_mut().filter_map(Value::as_object_mut);
    for (key, value) in sections.flatten() {
        let text = written.get(key.as_str()).and_then(|text| text.split(' ').next());
        if let Some(text) =
            text.filter(|text| value.is_f64() && text.parse().ok() == value.as_f64())
        {
            *value = text.into();
        }
    }
}

fn from_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Datetime(moment) => moment.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::Table(table) => table.into_iter().map(|(k, v)| (k, from_toml(v))).collect(),
    }
}

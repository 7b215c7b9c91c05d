//! JSON objects: the native format, and the records of incident tools.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Field, Meaning, Record, Setting, attempt, plain, require_symptoms, system_of};
use crate::{
    domain::{Environment, Incident, Key, Signs, known_signs},
    error::{Error, Result},
    ingest::{Context, DateOrder, Found, Identity, limits},
    lexicon::parse_sign,
    lexicon::text::clip,
};

/// Keys of an export that no person types.
const EXPORT_KEYS: [&str; 16] = [
    "key",
    "origin",
    "not_same",
    "merged",
    "status",
    "labels",
    "runbook_url",
    "cause_by",
    "last_reading",
    "status_change",
    "notes",
    "extras",
    "passages",
    "extraction",
    "symptoms_by",
    "same_as",
];
/// Where a nested object keeps its text.
const TEXT_KEYS: [&str; 9] =
    ["body", "message", "content", "text", "summary", "name", "display_value", "details", "web"];

pub fn from_json(value: &Value, context: &Context, order: Option<DateOrder>) -> Result<Found> {
    let object = value.as_object().ok_or_else(|| {
        Error::new("not a JSON object").hint(r#"write an incident as {"symptoms": "..."}"#)
    })?;
    if let Some(incident) = exactly_exported(value) {
        check_keys(&incident)?;
        let has_id = !incident.id.is_empty();
        let identity =
            if has_id { Identity::Id { scope: String::new() } } else { Identity::Fields };
        return Ok(Found { incident, identity, retells: None, secrets: Default::default() });
    }
    let names: Vec<_> = object.keys().map(|key| plain(key)).collect();
    let is_native = names.iter().any(|name| name == "symptoms" || name == "attempts");
    let system = if is_native { Some("") } else { system_of(&names) };
    let setting = Setting { context, order, system };
    let mut found = require_symptoms(record_of(object, setting)?.into_found(setting)?)?;
    if let Some(signs) = object.get("signs").filter(|_| is_native) {
        found.incident.signs = signs_of(signs)?;
    }
    if is_native && object.get("key").and_then(Value::as_str).and_then(Key::parse).is_some() {
        found.incident = with_export_keys(found.incident, object)?;
    }
    Ok(found)
}

/// What `export` wrote is taken as it stands, with nothing trimmed or inferred.
fn exactly_exported(value: &Value) -> Option<Incident> {
    value.get("status").and(value.get("attempts"))?;
    let incident = Incident::deserialize(value).ok()?;
    (serde_json::to_value(&incident).ok()? == *value).then_some(incident)
}

fn with_export_keys(incident: Incident, object: &Map<String, Value>) -> Result<Incident> {
    let present = EXPORT_KEYS.iter().filter_map(|key| object.get_key_value(*key));
    let present = present
        .filter(|(key, v)| !v.is_null() && (*key != "notes" || v.is_array()))
        .map(|(k, v)| (k.clone(), v.clone()));
    let Incident {
        key,
        origin,
        not_same,
        merged,
        status,
        labels,
        runbook_url,
        cause_by,
        last_reading,
        status_change,
        notes,
        extras,
        passages,
        extraction,
        symptoms_by,
        same_as,
        ..
    } = serde_json::from_value(present.collect())
        .map_err(|e| Error::new(e.to_string()).hint("write it as `faildna export` does"))?;
    let incident = Incident {
        key,
        origin,
        not_same,
        merged,
        status,
        labels,
        runbook_url,
        cause_by,
        last_reading,
        status_change,
        notes,
        extras,
        passages,
        extraction,
        symptoms_by,
        same_as,
        ..incident
    };
    check_keys(&incident).and(Ok(incident))
}

fn check_keys(incident: &Incident) -> Result<()> {
    let mut keys = incident.records().map(|record| &record.key).chain(&incident.not_same);
    if keys.any(|key| !key.is_empty() && Key::parse(key.as_str()).is_none()) {
        return Err(Error::new("a key is not one that faildna wrote").hint("remove it"));
    }
    Ok(())
}

fn record_of(object: &Map<String, Value>, setting: Setting) -> Result<Record> {
    let names = &setting.context.names;
    let mut record = Record::default();
    // Jira keeps all but the ids one level down.
    let nested = object.get("fields").and_then(Value::as_object).into_iter().flatten();
    for (key, value) in object.iter().chain(nested) {
        let meaning = match (setting.system, plain(key).as_str()) {
            (_, "attempts") => {
                add_attempts(&mut record, value, setting)?;
                continue;
            }
            (Some(""), "key") => None,
            // The ids that people quote, as against the API's own.
            (Some("jira"), "key") | (Some("incident.io"), "reference") => {
                Some(Meaning::Field(Field::Id, 0))
            }
            _ => names.meaning(key),
        };
        match meaning {
            Some(Meaning::Field(Field::Environment, _)) if !value.is_string() => {
                record.environment.extend(environment_of(value));
            }
            Some(meaning @ Meaning::Field(Field::Symptoms | Field::Cause, _)) => {
                record.add(&meaning, &texts(value).join("\n"));
            }
            Some(meaning) => texts(value).iter().for_each(|text| record.add(&meaning, text)),
            None => {}
        }
    }
    for path in names.mapped_columns().filter(|column| column.contains('.')) {
        let mut keys = path.split('.');
        let top = keys.next().and_then(|key| object.get(key));
        let value = top.and_then(|top| keys.try_fold(top, |value, key| value.get(key)));
        if let Some((meaning, value)) = names.meaning(path).zip(value) {
            record.add(&meaning, &texts(value).join("\n"));
        }
    }
    Ok(record)
}

fn add_attempts(record: &mut Record, value: &Value, setting: Setting) -> Result<()> {
    let listed = match value {
        Value::Array(items) => items.as_slice(),
        Value::Null => &[],
        Value::String(text) if text.trim().is_empty() => &[],
        single => std::slice::from_ref(single),
    };
    if listed.len() > limits::ATTEMPTS {
        return Err(limits::too_many_attempts());
    }
    for (number, item) in (1..).zip(listed) {
        let attempt = attempt::from_json(item, &setting.context.names, setting.order);
        record.attempts.push(attempt.map_err(|error| error.at(format!("attempt {number}")))?);
    }
    Ok(())
}

/// The texts in a value. Updates come oldest first, though status pages list the newest first.
fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => {
            let time = |item: &Value| {
                let mut stamps = ["created_at", "at", "created"].into_iter();
                stamps.find_map(|key| item.get(key)?.as_str()?.parse::<jiff::Timestamp>().ok())
            };
            let mut items: Vec<_> = items.iter().collect();
            items.sort_by_cached_key(|item| time(item));
            items.into_iter().flat_map(texts).collect()
        }
        Value::Object(object) => {
            let keys = TEXT_KEYS.iter().chain(&["comments"]);
            keys.filter_map(|key| object.get(*key)).map(texts).next().unwrap_or_default()
        }
        other => scalar(other).into_iter().collect(),
    }
}

/// A string, number or boolean as text; `None` for anything else, and for empty text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Nested keys are joined with dots. A null stays as an empty value, which equals nothing.
pub fn environment_of(value: &Value) -> Environment {
    let mut environment = Environment::new();
    match value {
        Value::String(text) => environment = super::pairs_in(text.trim()),
        Value::Array(items) => environment.extend(items.iter().flat_map(environment_of)),
        _ => {}
    }
    for (key, value) in value.as_object().into_iter().flatten() {
        match value {
            Value::Object(_) => {
                // Every inner key repeats this one, so a long one would multiply the input.
                let key = clip(key, 100);
                let inner = environment_of(value).into_iter();
                environment.extend(inner.map(|(inner, value)| (format!("{key}.{inner}"), value)));
            }
            Value::Array(_) => drop(environment.insert(key.clone(), texts(value).join(","))),
            _ => drop(environment.insert(key.clone(), scalar(value).unwrap_or_default())),
        }
    }
    environment
}

/// A sign that is null or "unknown" is left out.
pub(super) fn signs_of(value: &Value) -> Result<Signs> {
    let hint = r#"write "signs": {"idle_sessions": true}"#;
    if !value.is_object() && !value.is_null() {
        return Err(Error::new("signs is not an object").hint(hint));
    }
    let read = |(name, value): (&String, &Value)| {
        let word =
            if value.is_null() { "unknown".to_owned() } else { scalar(value).unwrap_or_default() };
        let value =
            parse_sign(&word).map_err(|why| Error::new(why).at(clip(name, 40)).hint(hint))?;
        Ok((name.clone(), value))
    };
    Ok(known_signs(&value.as_object().into_iter().flatten().map(read).collect::<Result<_>>()?))
}

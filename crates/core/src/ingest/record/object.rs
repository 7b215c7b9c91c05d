//! JSON objects: the native format, and the records of incident tools.

use serde_json::{Map, Value};

use super::{
    Former, Leftovers, Names, Record, Setting, attempt,
    cells::{self, Member},
    former, former_system_of, gather, order, others, plain, require_symptoms, system_of,
};
use crate::{
    domain::{Attempt, Environment, Incident, Key, Signs, known_signs},
    error::{Error, Result},
    ingest::{Context, DateOrder, Found, Identity, limits},
    lexicon::parse_sign,
    lexicon::text::clip,
};

/// Keys of an export that no person types.
const EXPORT_KEYS: [&str; 17] = [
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
    "start_guessed_from",
];

/// Why `value` is no incident, if it is plainly something else.
pub fn reason_to_skip(value: &Value, names: &Names) -> Option<String> {
    let object = value.as_object().filter(|object| !object.contains_key("symptoms"))?;
    let members = cells::members(object, None);
    let keys: Vec<_> =
        object.keys().map(String::as_str).chain(members.iter().map(|m| m.name)).collect();
    // Notion's title may have any name.
    let is_page = object.get("object").is_some_and(|kind| kind == "page");
    others::reason_by_values(&members)
        .or_else(|| others::reason_by_names(&keys, names).filter(|_| !is_page))
}

/// `field_names` are those of the envelope: see [`cells::members`].
pub fn from_json(
    value: &Value,
    field_names: Option<&Map<String, Value>>,
    context: &Context,
    order: Option<DateOrder>,
    leftovers: &mut Leftovers,
) -> Result<Found> {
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
    let is_export =
        is_native && object.get("key").and_then(Value::as_str).and_then(Key::parse).is_some();
    let setting_by = |system_of: fn(&[String]) -> _| Setting {
        context,
        order,
        system: if is_native { Some("") } else { system_of(&names) },
    };
    let setting = setting_by(system_of);
    let mut members = cells::members(object, field_names);
    members.retain(|Member { name, .. }| {
        !(is_native && *name == "signs"
            || is_export && EXPORT_KEYS.contains(name) && *name != "notes")
    });
    let mut former = Former::of_object(object, setting_by(former_system_of));
    for member in members.extract_if(.., |member| plain(member.name) == "attempts") {
        former.record.attempts.extend(attempts_of(member.value, setting, leftovers)?);
    }
    let mut record = record_of(object, members, setting, leftovers);
    let listed = former.record.attempts.clone();
    former.forget_signs_and_steps();
    // An export's order is the order in which they were made, whatever the clocks said.
    let is_ordered =
        is_export || listed.iter().any(|one| one.after.is_some() || !one.before.is_empty());
    let timed = listed.into_iter().map(|one| (one.at.filter(|_| !is_ordered), one));
    record.attempts.splice(..0, order::oldest_first(timed.collect()));
    if let Some(signs) = object.get("signs").filter(|_| is_native) {
        record.signs = signs_of(signs)?;
    }
    let mut found = require_symptoms(record.into_found_with(former, setting)?)?;
    if is_export {
        found.incident = with_export_keys(found.incident, object)?;
    }
    Ok(found)
}

/// What `export` wrote is taken as it stands, with nothing trimmed or inferred.
fn exactly_exported(value: &Value) -> Option<Incident> {
    value.get("status").and(value.get("attempts"))?;
    let incident = serde_json::from_value::<Incident>(value.clone()).ok()?;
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
        start_guessed_from,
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
        start_guessed_from,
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

fn record_of<'a>(
    object: &'a Map<String, Value>,
    mut members: Vec<Member<'a>>,
    setting: Setting<'a>,
    leftovers: &mut Leftovers,
) -> Record {
    let (mut environment, mut attempts) = (Environment::new(), Vec::new());
    members.retain(|member| {
        if cells::environment_object(member, setting) {
            environment.extend(environment_of(member.value));
            return false;
        }
        let is_nested = member.value.is_array() || member.value.is_object();
        let listed =
            is_nested.then(|| attempt::listed_under(member.name, member.value, setting, leftovers));
        listed.flatten().map(|listed| attempts.extend(listed)).is_none()
    });
    let mut record = gather(cells::cells(object, &members, setting, leftovers), setting, leftovers);
    record.environment.extend(environment);
    record.attempts.extend(attempts);
    record
}

fn attempts_of(value: &Value, setting: Setting, leftovers: &mut Leftovers) -> Result<Vec<Attempt>> {
    let listed = match value {
        Value::Array(items) => items.as_slice(),
        Value::Null => &[],
        Value::String(text) if text.trim().is_empty() => &[],
        single => std::slice::from_ref(single),
    };
    if listed.len() > limits::ATTEMPTS {
        return Err(limits::too_many_attempts());
    }
    let names = &setting.context.names;
    let read = |(number, item): (usize, &Value)| {
        attempt::name_unread_keys(item, names, leftovers);
        let attempt = attempt::from_json(item, names, setting.order);
        attempt.map_err(|error| error.at(format!("attempt {number}")))
    };
    (1..).zip(listed).map(read).collect()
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
            Value::Array(_) => {
                drop(environment.insert(key.clone(), former::texts(value).join(",")))
            }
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

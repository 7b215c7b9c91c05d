//! A record as release 0.1 read it, by which what that release stored or forgot is known again.
//!
//! Nothing read here is stored, and none of it may be improved: the digests would change.

use serde_json::{Map, Value};

use super::{
    Field, Meaning, Record, Setting, environment_of, identity, plain, require_symptoms, scalar,
};
use crate::{
    domain::Incident,
    ingest::{DateOrder, Found, Identity, parse_time},
    sorting::Sorting,
};

const TEXT_KEYS: [&str; 10] = [
    "body",
    "message",
    "content",
    "text",
    "summary",
    "name",
    "display_value",
    "details",
    "web",
    "comments",
];

pub struct Former {
    pub(super) record: Record,
    system: Option<&'static str>,
}

impl Former {
    pub fn of_row<'a>(
        cells: impl Iterator<Item = (&'a Meaning, &'a str)>,
        system: Option<&'static str>,
    ) -> Self {
        let mut record = Record::default();
        cells.for_each(|(meaning, cell)| record.add(meaning, cell));
        Self::new(record, system)
    }

    /// Without its `attempts`, which are read as they were.
    pub(super) fn of_object(object: &Map<String, Value>, setting: Setting) -> Self {
        let names = &setting.context.names;
        let mut record = Record::default();
        let nested = object.get("fields").and_then(Value::as_object).into_iter().flatten();
        for (key, value) in object.iter().chain(nested) {
            let meaning = match (setting.system, plain(key).as_str()) {
                (_, "attempts") | (Some(""), "key") => None,
                (Some("jira"), "key") | (Some("incident.io"), "reference") => {
                    Some(Meaning::Field(Field::Id, 0))
                }
                _ => names.former_meaning(key),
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
        for (_, meaning, value) in super::cells::mapped_paths(object, names) {
            record.add(&meaning, &texts(value).join("\n"));
        }
        Self::new(record, setting.system)
    }

    fn new(mut record: Record, system: Option<&'static str>) -> Self {
        let has_action = !record.get(Field::Action).is_empty();
        for (field, _, text) in &mut record.values {
            if *field == Field::Details || *field == Field::Note && !has_action {
                *text = comment_text(text).to_owned();
            }
        }
        Self { record, system }
    }

    /// Release 0.1 knew neither.
    pub(super) fn forget_signs_and_steps(&mut self) {
        for attempt in &mut self.record.attempts {
            (attempt.signs, attempt.steps) = (None, Vec::new());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.record.is_empty()
    }

    /// What release 0.1 found, unless that is known by the same id or fields as `now`.
    pub(super) fn found(self, now: &Record, setting: Setting) -> Option<Found> {
        let id_now = now.get(Field::Id);
        let identity_now = now.identity(setting);
        let setting = Setting { system: self.system, ..setting };
        let id = self.record.get(Field::Id).to_owned();
        match identity(&id, setting) {
            Identity::Fields if identity_now == Identity::Fields && self.record == *now => None,
            Identity::Fields => self.record.into_found(setting).and_then(require_symptoms).ok(),
            identity if identity == identity_now && id == id_now => None,
            identity => {
                let incident = Incident { id, ..Incident::default() };
                Some(Found { incident, identity, retells: None, secrets: Default::default() })
            }
        }
    }
}

pub(super) fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => {
            let time = |item: &Value| {
                let mut stamps = ["created_at", "at", "created"].into_iter();
                stamps.find_map(|key| item.get(key)?.as_str()?.parse::<jiff::Timestamp>().ok())
            };
            let mut items: Vec<_> = items.iter().collect();
            items.order_by_key(|item| time(item));
            items.into_iter().flat_map(texts).collect()
        }
        Value::Object(object) => {
            TEXT_KEYS.iter().find_map(|key| object.get(*key)).map(texts).unwrap_or_default()
        }
        other => scalar(other).into_iter().collect(),
    }
}

fn comment_text(comment: &str) -> &str {
    match comment.splitn(3, ';').collect::<Vec<_>>().as_slice() {
        [date, _, text] if parse_time(date, Some(DateOrder::Dmy)).is_ok() => text,
        _ => comment,
    }
}

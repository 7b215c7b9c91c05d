//! The named values of a JSON record, wherever its tool keeps them.

use serde_json::{Map, Value};

use super::{
    Cell, Field, Leftovers, Meaning, Names, Setting, adf, journal::Entry, plain, slots, tools,
    values,
};
use crate::{domain::words, lexicon::text::patterns};

type Object = Map<String, Value>;

/// One key of a record, or a field that its tool lists by name.
pub struct Member<'a> {
    pub name: &'a str,
    pub value: &'a Value,
    /// People named it, and the tool lists it apart from its own keys.
    is_custom: bool,
}

/// Lists of custom fields: the list's key, and where an item keeps its name and its value.
const CUSTOM_LISTS: [(&str, &[&str], &str); 4] = [
    ("custom_field_entries", &["/custom_field/name"], "/values"),
    ("incident_timestamp_values", &["/incident_timestamp/name"], "/value"),
    ("custom_fields", &["/display_name", "/name"], "/value"),
    ("milestones", &["/type"], "/occurred_at"),
];

/// Below the name of every column.
const LAST_RESORT: usize = usize::MAX;

/// `field_names` is Jira's `names`, which says what `customfield_10050` is called.
pub fn members<'a>(object: &'a Object, field_names: Option<&'a Object>) -> Vec<Member<'a>> {
    let field_names = object.get("names").and_then(Value::as_object).or(field_names);
    let has_title = ["title", "name", "summary", "symptoms", "description"]
        .iter()
        .any(|key| object.contains_key(*key));
    let mut members = Vec::new();
    for (key, value) in object {
        let list = CUSTOM_LISTS.iter().find(|(list, ..)| list == key);
        if let Some(((_, names, inner), items)) = list.zip(value.as_array()) {
            members.extend(items.iter().map(|item| custom_field(key, item, names, inner)));
            continue;
        }
        match (key.as_str(), value) {
            // Jira, then JSON:API as Rootly and Datadog write it, then Notion.
            ("fields", Value::Object(inner)) => members.extend(self::members(inner, field_names)),
            ("attributes" | "properties", Value::Object(inner)) if !has_title => {
                members.extend(self::members(inner, None));
            }
            ("names", Value::Object(_)) => {}
            _ => {
                let name = field_names.filter(|_| key.starts_with("customfield_"));
                let name = name.and_then(|names| names.get(key)?.as_str());
                members.push(Member {
                    name: name.unwrap_or(key),
                    value,
                    is_custom: name.is_some(),
                });
            }
        }
    }
    members
}

/// An item with no name, as Zendesk lists them, goes by the name of its list.
fn custom_field<'a>(list: &'a str, item: &'a Value, names: &[&str], inner: &str) -> Member<'a> {
    let name = names.iter().find_map(|path| item.pointer(path)?.as_str());
    let paths = [inner, "/value_string", "/value_array"].into_iter();
    let value = paths.filter_map(|path| item.pointer(path)).find(|value| !value.is_null());
    Member { name: name.unwrap_or(list), value: value.unwrap_or(&Value::Null), is_custom: true }
}

/// The values that `--map FIELD=a.b.c` reaches.
pub fn mapped_paths<'a>(
    object: &'a Object,
    names: &'a Names,
) -> impl Iterator<Item = (&'a str, Meaning, &'a Value)> {
    names.mapped_columns().filter(|column| column.contains('.')).filter_map(|path| {
        let mut keys = path.split('.');
        let top = object.get(keys.next()?)?;
        Some((path, names.meaning(path)?, keys.try_fold(top, |value, key| value.get(key))?))
    })
}

/// Environments that are objects are not among the cells: see [`environment_object`].
pub fn cells<'a>(
    object: &'a Object,
    members: &[Member<'a>],
    setting: Setting<'a>,
    leftovers: &mut Leftovers,
) -> Vec<Cell<'a>> {
    let names = &setting.context.names;
    let flat = |member: &Member<'a>| if member.value.is_array() { "" } else { member.name };
    let slots = slots::find(&members.iter().map(flat).collect::<Vec<_>>(), names);
    let mut cells = Vec::new();
    let mut is_mapped_into = Vec::new();
    for (name, meaning, value) in mapped_paths(object, names) {
        let whole = values::entries(value, meaning.field(), setting.order);
        let entries = vec![Entry::undated(super::journal::joined(&whole, "\n"))];
        cells.push(Cell { name, meaning: Some(meaning), slot: None, entries, is_optional: false });
        is_mapped_into.extend(name.split('.'));
    }
    for (member @ &Member { name, value, is_custom }, slot) in members.iter().zip(slots) {
        let meaning = meaning_of(member, setting);
        let field = meaning.as_ref().and_then(Meaning::field);
        let entries = match (&meaning, value) {
            (None, Value::Array(_) | Value::Object(_)) if slot.is_none() => Vec::new(),
            (None, _) if slot.is_none() && values::is_empty(value) => Vec::new(),
            _ => values::entries(value, field, setting.order),
        };
        if let Some((listed, total)) = some_comments(value) {
            leftovers.doubt("comments", || {
                format!("the export has only {listed} of its {total} comments; the fix may be in another")
            });
        }
        let extra = special(name, value, setting).filter(|cell| !cell.entries.is_empty());
        let is_read = extra.is_some() || is_mapped_into.contains(&name);
        if entries.is_empty() && !is_read && !values::is_empty(value) {
            leftovers.ignore(name, values::holds_a_phrase(value));
        }
        let is_optional = is_custom || value.is_object() || names.former_meaning(name).is_none();
        if meaning.is_some() || slot.is_some() || !is_read {
            cells.push(Cell { name, meaning, slot, entries, is_optional });
        }
        cells.extend(extra);
    }
    cells
}

fn meaning_of(&Member { name, value, is_custom }: &Member, setting: Setting) -> Option<Meaning> {
    let meaning = setting.context.names.meaning(name);
    let is_mapped = matches!(meaning, Some(Meaning::Field(_, 0)));
    match (setting.system, plain(name).as_str()) {
        (Some(""), "key") => None,
        // The ids that people quote, as against the API's own.
        (Some("jira"), "key") | (Some("incident.io"), "reference") => {
            Some(Meaning::Field(Field::Id, 0))
        }
        _ if is_mapped => meaning,
        // These are ids, whatever they look like.
        (Some("opsgenie"), "impactedservices") => None,
        _ if is_custom => match meaning? {
            Meaning::Field(Field::Id | Field::Title | Field::Source, _) => None,
            Meaning::Field(field, _) if field.is_of_an_attempt() => None,
            // A record may be made weeks later, and its real times entered by hand.
            meaning @ Meaning::Field(Field::StartedAt, _) => Some(meaning.preferred()),
            meaning => Some(meaning),
        },
        // GitLab's number, which counts only beside its link.
        (_, "iid") => Some(Meaning::Field(Field::Id, LAST_RESORT)),
        // Notion's, under whatever name.
        _ if value.get("type").is_some_and(|kind| kind == "title") => {
            Some(Meaning::Field(Field::Title, 1))
        }
        (system, name) => meaning.or_else(|| tools::own_id(system, name)),
    }
}

/// How many comments Jira lists and how many it counts, if it has left some out.
fn some_comments(value: &Value) -> Option<(u64, u64)> {
    let listed = value.get("comments")?.as_array()?.len() as u64;
    Some((listed, value.get("total")?.as_u64().filter(|total| *total > listed)?))
}

/// What a key holds besides its own text: a service among labels, or PagerDuty's notes in its log.
fn special<'a>(name: &'a str, value: &Value, setting: Setting) -> Option<Cell<'a>> {
    patterns! {
        SERVICE_LABEL = r"^(?:service|svc|component) ?(?:::?|/|=) ?(?<name>.+)$";
    }
    let (name, field, entries) = match plain(name).as_str() {
        "labels" | "tags" | "taglist" if setting.system != Some("") => {
            let labels = values::entries(value, None, None);
            let service = |label: &Entry| {
                Some(Entry::undated(SERVICE_LABEL.captures(&label.text)?.name("name")?.as_str()))
            };
            (name, Field::Service, labels.iter().filter_map(service).collect())
        }
        "logentries" => {
            let notes = value.as_array()?.iter().filter_map(|entry| {
                entry.get("type").filter(|kind| *kind == "annotate_log_entry")?;
                let text = ["/channel/content", "/channel/summary"].iter();
                let text = text.filter_map(|path| entry.pointer(path)).find_map(super::scalar)?;
                Some(Entry { stamp: entry.get("created_at").and_then(super::scalar)?, text })
            });
            ("comments", Field::Details, notes.collect())
        }
        _ => return None,
    };
    let meaning = Some(Meaning::Field(field, LAST_RESORT));
    Some(Cell { name, meaning, slot: None, entries, is_optional: true })
}

/// Whether an environment is a map of its own keys, as against a tool's wrapping of some text.
pub fn environment_object(member: &Member, setting: Setting) -> bool {
    let value = member.value.get(0).unwrap_or(member.value);
    let has = |key| value.get(key).is_some();
    let is_wrapped = adf::is_document(value)
        || has("display_value")
        || value.get("type").and_then(Value::as_str).is_some_and(|kind| value.get(kind).is_some())
        || setting.system != Some("") && (has("id") || has("self") || has("data"));
    let is_environment =
        meaning_of(member, setting).and_then(|m| m.field()) == Some(Field::Environment);
    let is_listed = words::fold(member.name) == "environments" || member.is_custom;
    is_environment && !member.value.is_string() && !is_wrapped && !is_listed
}

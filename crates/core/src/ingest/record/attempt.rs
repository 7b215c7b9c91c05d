//! Attempts that a record states in fields of their own.

use serde_json::{Map, Value};

use super::{
    Field, Leftovers, Meaning, Names, Record, environment_of, names::name_sets, order, plain,
    scalar, slots, values,
};
use crate::{
    domain::{Attempt, Kind, MOST_STEPS, Outcome, Step},
    error::{Error, Result},
    ingest::{DateOrder, parse_time},
    lexicon::{parse_outcome, remedies, text},
    reading,
};

/// Keys that only faildna writes, and that are read as strictly as it writes them.
const EXACT_KEYS: [&str; 12] = [
    "basis",
    "inferred",
    "stated_before",
    "ran",
    "after",
    "after_those_of",
    "before",
    "corrections",
    "retracted",
    "retellings",
    "partial",
    "typed",
];

name_sets! {
    /// The keys of an attempt that are no field of a table.
    OTHER_KEYS = "id, name, what, status, quote, service, override, params, command, environment, \
        env, signs, sign_notes, steps, with";
    /// Under these, a list needs no outcomes to be one of attempts.
    LIST_NAMES = "actions, actions taken, tried, attempted, attempted fixes, fixes tried, what we tried";
}

text::patterns! {
    PLANS = "item|follow|todo|next|plan|pending|recommend|suggest|task";
}

pub fn is_clock_alone(at: &str) -> bool {
    at.len() <= "12:00:00 AM".len() && at.find(':').is_some_and(|colon| colon <= 2)
}

pub fn from_fields(record: &Record, order: Option<DateOrder>) -> Result<Option<Attempt>> {
    let action = record.get(Field::Action);
    if action.is_empty() {
        return Ok(None);
    }
    let at = record.get(Field::At);
    let on_start_day = || parse_time(&format!("{} {at}", record.get(Field::StartedAt)), order);
    let at =
        if is_clock_alone(at) { on_start_day().ok() } else { record.time(Field::At, order)? };
    Ok(Some(Attempt {
        action: action.to_owned(),
        kind: kind_of(record.get(Field::Kind), action)?,
        outcome: outcome_of(record.get(Field::Outcome))?,
        confirmed: is_confirmed(record.get(Field::Confirmed))?,
        at,
        author: record.get(Field::Author).to_owned(),
        note: record.get(Field::Note).to_owned(),
        ..Attempt::default()
    }))
}

/// For names that only look like an attempt's. What cannot be read is reported, and fails nothing.
pub fn leniently(
    fields: &Record,
    order: Option<DateOrder>,
    leftovers: &mut Leftovers,
) -> Option<Attempt> {
    let error = match from_fields(fields, order) {
        Ok(attempt) => return attempt,
        Err(error) => error,
    };
    let (action, said) = (fields.get(Field::Action), fields.get(Field::Outcome));
    let outcome = outcome_of(said).ok();
    let (subject, effect) = match outcome {
        Some(_) => ("attempt", "only the action and its outcome are read"),
        None => ("outcome", "the outcome is a guess until it is confirmed"),
    };
    leftovers.doubt(subject, || format!("{effect}: {error}"));
    let note = if outcome.is_some() { fields.get(Field::Note) } else { said };
    Some(Attempt {
        action: action.to_owned(),
        kind: remedies::kind_of(action),
        outcome: outcome.unwrap_or_else(|| reading::outcome_in(said)),
        confirmed: outcome.is_some() && is_confirmed(fields.get(Field::Confirmed)) == Ok(true),
        at: fields.time(Field::At, order).ok().flatten(),
        note: note.to_owned(),
        ..Attempt::default()
    })
}

/// The attempts under a key other than `attempts`, if its items have actions with outcomes.
pub fn listed_under(
    key: &str,
    value: &Value,
    setting: super::Setting,
    leftovers: &mut Leftovers,
) -> Option<Vec<Attempt>> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let items: Vec<_> = items.iter().map(Value::as_object).collect::<Option<_>>()?;
    let is_named_so = LIST_NAMES.has(&plain(key));
    let could_be = |item: &&Map<String, Value>| item.keys().any(|k| slots::may_be_outcome(k));
    if PLANS.is_match(key) || !is_named_so && !items.iter().any(could_be) {
        return None;
    }
    // `name` is an action in `remediations`, and a test in `checks`.
    let is_of_actions = is_named_so || slots::is_about_actions(key);
    let mut unread = Vec::new();
    let mut fields_of = |item: &Map<String, Value>| {
        let mut fields = Record::default();
        for (name, value) in item.iter().filter(|(_, value)| !value.is_null()) {
            let meaning = match plain(name).as_str() {
                "name" | "what" | "title" | "description" if is_of_actions => {
                    Some(Meaning::Field(Field::Action, usize::MAX))
                }
                _ => slots::meaning_in_attempt(name, &setting.context.names),
            };
            match meaning.zip(scalar(value)) {
                Some((meaning, text)) => fields.add(&meaning, &text),
                None if values::is_empty(value) => {}
                None => unread.push((format!("{key}.{name}"), values::holds_a_phrase(value))),
            }
        }
        fields
    };
    let listed: Vec<_> = items.iter().map(|item| fields_of(item)).collect();
    let states = |fields: &Record, field| !fields.get(field).is_empty();
    let has_action_key = items.iter().any(|item| item.contains_key("action"));
    let is_one = |fields: &Record| {
        states(fields, Field::Action)
            && (states(fields, Field::Outcome) || is_named_so && has_action_key)
    };
    if !listed.iter().any(is_one) {
        return None;
    }
    unread.iter().for_each(|(name, is_phrase)| leftovers.ignore(name, *is_phrase));
    let timed = |fields: &Record| {
        Some((fields.moment(setting.order), leniently(fields, setting.order, leftovers)?))
    };
    Some(order::by_moment(listed.iter().filter_map(timed).collect()))
}

fn is_spelled(exact: &str, plain_name: &str) -> bool {
    exact.bytes().filter(|byte| *byte != b'_').eq(plain_name.bytes())
}

/// Names the keys of an entry of `attempts` that [`from_json`] does not read.
pub fn name_unread_keys(item: &Value, names: &Names, leftovers: &mut Leftovers) {
    for (key, value) in item.as_object().into_iter().flatten() {
        let field = names.meaning(key).and_then(|meaning| meaning.field());
        let name = plain(key);
        let is_read = field.is_some_and(Field::is_of_an_attempt)
            || OTHER_KEYS.has(&name)
            || EXACT_KEYS.iter().any(|exact| is_spelled(exact, &name));
        if !is_read && !values::is_empty(value) {
            leftovers.ignore(&format!("attempts.{key}"), values::holds_a_phrase(value));
        }
    }
}

/// One entry of a record's `attempts`: an object, or just the action.
pub fn from_json(value: &Value, names: &Names, order: Option<DateOrder>) -> Result<Attempt> {
    let mut record = Record::default();
    let mut rest = Map::new();
    if let Some(action) = value.as_str() {
        record.add(&Meaning::Field(Field::Action, 0), action);
    }
    for (key, value) in value.as_object().into_iter().flatten().filter(|(_, v)| !v.is_null()) {
        let meaning = match plain(key).as_str() {
            "name" | "what" => Some(Meaning::Field(Field::Action, usize::MAX)),
            "status" => Some(Meaning::Field(Field::Outcome, usize::MAX)),
            _ => names.meaning(key),
        };
        if let Some((meaning, text)) = meaning.zip(scalar(value)) {
            record.add(&meaning, &text);
        } else if matches!(plain(key).as_str(), "outcome" | "confirmed") && !value.is_string() {
            return Err(Error::new(format!("{key} is not a single word")).hint("write it as text"));
        }
        rest.insert(plain(key), value.clone());
    }
    let stated = from_fields(&record, order)?
        .ok_or_else(|| Error::new("no action").hint(r#"write {"action": ..., "outcome": ...}"#))?;
    let exact = |(name, value): (&String, &Value)| {
        let key = EXACT_KEYS.into_iter().find(|exact| is_spelled(exact, name))?;
        Some((key.to_owned(), value.clone()))
    };
    let exact = rest.iter().filter_map(exact).collect();
    let exact: Attempt = serde_json::from_value(Value::Object(exact))
        .map_err(|error| Error::new(error.to_string()).hint("write it as `faildna export` does"))?;
    let text = |key| rest.get(key).and_then(scalar).unwrap_or_default();
    let attempt = Attempt {
        id: text("id"),
        action: stated.action,
        kind: stated.kind,
        outcome: stated.outcome,
        confirmed: stated.confirmed && exact.basis.confirms(),
        at: stated.at,
        author: stated.author,
        note: stated.note,
        quote: text("quote"),
        service: rest.get("service").and_then(Value::as_str).map(str::to_owned),
        override_reason: text("override"),
        params: rest.get("params").map(environment_of).unwrap_or_default(),
        command: rest.get("command").map(command_of).unwrap_or_default(),
        environment: rest.get("environment").or(rest.get("env")).map(environment_of),
        signs: rest.get("signs").map(super::object::signs_of).transpose()?,
        sign_notes: value
            .get("sign_notes")
            .and_then(|notes| serde_json::from_value(notes.clone()).ok())
            .unwrap_or_default(),
        ..exact
    };
    let (mut steps, before) = (steps_of(rest.get("steps")), steps_of(rest.get("with")));
    // Another tool's `steps` may be anything, such as what was clicked.
    let is_exported = rest.get("steps").is_some_and(|steps| steps.pointer("/0/action").is_some());
    if !is_exported && steps.last().is_some_and(|last| last.action != attempt.action) {
        steps.clear();
    }
    if !before.is_empty() {
        steps = [before, attempt.as_steps()].concat();
    }
    if steps.len() > MOST_STEPS {
        return Err(Error::new(format!("it has over {MOST_STEPS} steps")).hint("list fewer"));
    }
    Ok(Attempt { steps: if steps.len() > 1 { steps } else { Vec::new() }, ..attempt })
}

/// A list of actions, or of steps as `export` writes them. Anything else is no steps.
fn steps_of(value: Option<&Value>) -> Vec<Step> {
    let step = |item: &Value| {
        let named = item.as_str().map(|action| Step { action: action.into(), ..Step::default() });
        (named.or_else(|| serde_json::from_value(item.clone()).ok()))
            .filter(|step| !step.action.trim().is_empty())
    };
    let steps: Option<_> =
        value.and_then(Value::as_array).into_iter().flatten().map(step).collect();
    steps.unwrap_or_default()
}

fn command_of(value: &Value) -> Vec<String> {
    match value {
        Value::String(line) => shell_words::split(line).unwrap_or_else(|_| vec![line.clone()]),
        Value::Array(words) => {
            let word = |w: &Value| w.as_str().map_or_else(|| w.to_string(), str::to_owned);
            words.iter().map(word).collect()
        }
        _ => Vec::new(),
    }
}

/// An outcome word, perhaps with a remark: `failed (pods came back unready)`.
pub fn outcome_of(value: &str) -> Result<Outcome> {
    let value = value.trim();
    match value.trim_end_matches('\u{fe0f}') {
        blank if text::is_blank(blank) => Ok(Outcome::Unknown),
        "✅" | "✔" | "✓" => Ok(Outcome::Success),
        asked if asked.contains('?') && parse_outcome(asked) == Ok(Outcome::Success) => {
            Ok(Outcome::Unknown)
        }
        "❌" | "✗" | "✘" => Ok(Outcome::Failure),
        _ => parse_outcome(text::clip(value, 80)).or_else(|message| {
            // A remark can take back a success ("worked, for a minute"), but not a failure.
            let word = value.split([',', ';', ':', '(', '—']).next().unwrap_or_default();
            let outcome = parse_outcome(word).ok().filter(|outcome| *outcome != Outcome::Success);
            outcome.ok_or_else(|| Error::new(message))
        }),
    }
}

fn kind_of(stated: &str, action: &str) -> Result<Kind> {
    if stated.is_empty() {
        return Ok(remedies::kind_of(action));
    }
    text::clip(stated, 80).parse().or_else(|message: String| {
        remedies::kinds_named(stated).first().copied().ok_or_else(|| Error::new(message))
    })
}

fn is_confirmed(value: &str) -> Result<bool> {
    match value.to_lowercase().as_str() {
        "" | "true" | "yes" | "y" | "1" => Ok(true),
        "false" | "no" | "n" | "0" => Ok(false),
        _ => Err(Error::new(format!("confirmed is {:?}", text::clip(value, 80)))
            .hint("write true or false")),
    }
}

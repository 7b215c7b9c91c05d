//! What an HTTP or MCP caller may ask. The comments on fields are the callers' documentation.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error as _},
};
use serde_json::{Map, Value};

use crate::{
    app::{Problem, SHOWN},
    config::Config,
    domain::{Kind, Outcome, words},
    error::{Error, Result},
    gate::Allow,
    ingest::parse_alerts,
    lexicon::parse_outcome,
};

/// Flags of the command line that only a person may use.
const FOR_A_PERSON: [&str; 6] = ["override", "confirmed", "confirm", "yes", "retract", "same_as"];

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProblemFields {
    /// What is wrong, in any words; quote error messages. Needed without `alert` or `incident`.
    #[serde(deserialize_with = "or_default")]
    symptoms: String,
    /// The service that is affected.
    #[serde(deserialize_with = "or_default")]
    service: String,
    /// Facts about the environment, in place of their probes: an object, or a list of KEY=VALUE.
    env: Pairs,
    /// An alert's payload, such as Alertmanager's or Datadog's, or the name of an alert rule.
    #[schemars(with = "Option<AlertShape>")]
    alert: Option<Value>,
    /// The id of the incident that this is part of.
    incident: Option<String>,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum AlertShape {
    Name(String),
    Payload(Map<String, Value>),
    Alerts(Vec<Map<String, Value>>),
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Recall {
    #[serde(flatten)]
    pub(super) problem: ProblemFields,
    /// The most matches to list. The verdicts rest on all of them.
    #[serde(default = "shown")]
    pub(super) limit: usize,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Check {
    #[serde(flatten)]
    pub(super) about: Recall,
    /// The name or an alias of a catalogue action. Give this or `command`.
    pub(super) action: Option<String>,
    /// The parameters of `action`.
    #[serde(default)]
    pub(super) params: Pairs,
    /// A command, as a list of arguments, to look up in the catalogue. It is not run.
    pub(super) command: Option<Vec<String>>,
    /// What else counts as allowed, besides `use`.
    #[serde(default, deserialize_with = "or_default")]
    allow: Vec<Allowed>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Decide {
    #[serde(flatten)]
    pub(super) about: Recall,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    #[serde(flatten)]
    pub(super) problem: ProblemFields,
    /// What was done: a catalogue name, or free text.
    pub(super) action: String,
    /// How it went.
    #[serde(deserialize_with = "outcome")]
    pub(super) outcome: Outcome,
    /// The family of a free-text action.
    pub(super) kind: Option<Kind>,
    /// The parameters of a catalogue action.
    #[serde(default)]
    pub(super) params: Pairs,
    /// Anything that the next engineer should know.
    #[serde(default, deserialize_with = "or_default")]
    pub(super) note: String,
    /// Any text. The same request with the same key is stored once, however often it is sent.
    pub(super) idempotency_key: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Show {
    /// An incident's id, as `recall` and `status` give it.
    pub(super) id: String,
    /// Whether to give its whole report too, which may be long.
    #[serde(default, deserialize_with = "or_default")]
    pub(super) story: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Status {
    /// Only this service's.
    pub(super) service: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Allowed {
    Review,
    Untried,
    Degraded,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "PairsShape", !try_from)]
pub(super) struct Pairs(pub BTreeMap<String, String>);

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum PairsShape {
    Object(BTreeMap<String, String>),
    List(Vec<String>),
}

impl TryFrom<Value> for Pairs {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let written = |item: &Value| {
            let (key, value) = item.as_str()?.split_once('=')?;
            Some((key.trim().to_owned(), value.to_owned()))
        };
        let field = |(key, value): (String, Value)| match value {
            Value::String(text) => Some((key, text)),
            // Version 1.30 would silently become 1.3.
            Value::Number(number) if !number.is_f64() => Some((key, number.to_string())),
            Value::Bool(flag) => Some((key, flag.to_string())),
            _ => None,
        };
        let pairs: Option<BTreeMap<_, _>> = match value {
            Value::Null => Some(BTreeMap::new()),
            Value::Array(items) => items.iter().map(written).collect(),
            Value::Object(fields) => fields.into_iter().map(field).collect(),
            _ => None,
        };
        (pairs.filter(|pairs| !pairs.contains_key("")).map(Self))
            .ok_or("env and params take an object of strings, or a list of \"KEY=VALUE\"")
    }
}

fn shown() -> usize {
    SHOWN
}

fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

fn outcome<'de, D: Deserializer<'de>>(from: D) -> Result<Outcome, D::Error> {
    parse_outcome(&String::deserialize(from)?).map_err(D::Error::custom)
}

impl Check {
    pub(super) fn allow(&self) -> Allow {
        let lists = |word| self.allow.contains(&word);
        Allow {
            review: lists(Allowed::Review),
            untried: lists(Allowed::Untried),
            degraded: lists(Allowed::Degraded),
        }
    }
}

impl ProblemFields {
    pub(super) fn resolve(self, config: &Config) -> Result<Problem> {
        let problem = Problem {
            symptoms: self.symptoms,
            service: self.service,
            environment: self.env.0,
            incident: self.incident.filter(|id| !id.is_empty()),
            ..Problem::default()
        };
        let payload = match self.alert {
            None if problem.symptoms.trim().is_empty() && problem.incident.is_none() => {
                return Err(Error::usage("there are no symptoms")
                    .hint("give `symptoms`, `alert` or `incident`"));
            }
            None => return Ok(problem),
            Some(Value::String(text)) if text.trim_start().starts_with(['{', '[']) => text,
            Some(Value::String(alert)) => return Ok(Problem { alert, ..problem }),
            Some(payload) => payload.to_string(),
        };
        let alerts = parse_alerts(&payload).map_err(super::callers_fault)?;
        let mut problems = problem.with_each(&alerts.firing, config).into_iter();
        match problems.next() {
            Some((only, _)) if problems.len() == 0 => Ok(only),
            Some(_) => {
                Err(Error::usage("several different alerts are firing").hint("send one of them"))
            }
            None => Err(Error::usage("no alert in the payload is firing").hint("send one that is")),
        }
    }
}

/// Reads a request, refusing any field that `schema` does not have.
pub(super) fn read<T: DeserializeOwned>(request: Value, schema: &Map<String, Value>) -> Result<T> {
    let known = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let known: Vec<_> = known.map(|(name, _)| name.as_str()).collect();
    let hint = format!("the fields are {}", known.join(", "));
    let Some(fields) = request.as_object() else {
        return Err(Error::usage("the request is not a JSON object").hint(hint));
    };
    match fields.keys().map(String::as_str).find(|name| !known.contains(name)) {
        Some(name) if FOR_A_PERSON.contains(&name) => Err(Error::usage(format!(
            "`{name}` is refused: a remote caller cannot run, override, confirm or retract"
        ))
        .hint("a person can, on the command line")),
        Some(name) => {
            Err(Error::usage(format!("unknown field `{}`", words::excerpt(name, 40))).hint(hint))
        }
        None => serde_json::from_value(request)
            .map_err(|error| Error::usage(words::excerpt(&error.to_string(), 200)).hint(hint)),
    }
}

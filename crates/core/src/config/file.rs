//! The config as it is written. Unknown keys are refused: a misspelt `verify` must not pass.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use serde::{Deserialize, Deserializer, de::Error as _};

use crate::domain::{Kind, Precision, Risk};

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    pub author: Option<String>,
    pub data_dir: Option<PathBuf>,
    pub database: Database,
    pub model: Option<Provider>,
    pub embedding: Provider,
    pub environment: toml::Table,
    pub signs: BTreeMap<String, Sign>,
    pub prometheus: Option<Prometheus>,
    pub services: BTreeMap<String, Service>,
    pub actions: BTreeMap<String, Action>,
    pub alerts: Alerts,
    pub serve: Serve,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Database {
    pub url: Option<String>,
    pub ca_file: Option<PathBuf>,
    pub timeout: Option<Span>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Provider {
    pub provider: Option<String>,
    pub base_url: Option<String>,
    pub region: Option<String>,
    pub name: Option<String>,
    pub api_key_env: Option<String>,
    pub timeout: Option<Span>,
    pub dimensions: Option<u16>,
    pub batch_size: Option<std::num::NonZeroU16>,
    pub model_dir: Option<PathBuf>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Service {
    pub environment: toml::Table,
    pub signs: BTreeMap<String, Sign>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Sign {
    pub description: String,
    pub run: Option<Command>,
    pub promql: Option<String>,
    pub above: Option<f64>,
    pub below: Option<f64>,
    pub matches: Option<String>,
    pub timeout: Option<Span>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Prometheus {
    pub url: String,
    pub token_env: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Probe {
    pub run: Option<Command>,
    pub file: Option<PathBuf>,
    pub var: Option<String>,
    pub value: Option<toml::Value>,
    #[serde(rename = "match")]
    pub precision: Precision,
    pub timeout: Option<Span>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Action {
    pub description: String,
    pub kind: Option<Kind>,
    pub aliases: Vec<String>,
    pub steps: Vec<String>,
    pub run: Option<Command>,
    pub verify: Option<Command>,
    pub undo: Option<Command>,
    pub timeout: Option<Span>,
    pub verify_for: Option<Span>,
    pub steady_for: Option<Span>,
    pub hold_for: Option<Span>,
    pub depends_on: Vec<String>,
    pub treats: Vec<String>,
    pub unless: Vec<String>,
    pub services: Vec<String>,
    pub risk: Risk,
    pub params: BTreeMap<String, Param>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Param {
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    #[serde(alias = "choices")]
    pub values: Option<Vec<toml::Value>>,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub pattern: Option<String>,
    pub default: Option<toml::Value>,
    pub from: Option<String>,
    pub description: String,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Alerts {
    pub service_labels: Option<Vec<String>>,
    pub environment: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Serve {
    pub listen: Option<String>,
    pub token_env: Option<String>,
    pub notify_url: Option<String>,
}

/// A string, number or boolean, as text.
pub(super) fn scalar(value: &toml::Value) -> Option<String> {
    match value {
        toml::Value::String(text) => Some(text.clone()),
        toml::Value::Integer(number) => Some(number.to_string()),
        toml::Value::Boolean(flag) => Some(flag.to_string()),
        // 1.30 would silently become "1.3".
        _ => None,
    }
}

pub(super) struct Command(pub Vec<String>);

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let arguments = value.as_array().and_then(|items| items.iter().map(scalar).collect());
        arguments.map(Self).ok_or_else(|| {
            D::Error::custom(
                "a command is a list of arguments, never a shell line: [\"program\", \"argument\"]",
            )
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Span(Duration);

impl From<Span> for Duration {
    fn from(span: Span) -> Self {
        span.0
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        let parse = |text: &str| {
            let span: jiff::Span =
                if text == "0" { jiff::Span::new() } else { text.parse().ok()? };
            let length = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
            Duration::try_from(length).ok().filter(|length| *length <= YEAR)
        };
        (scalar(&toml::Value::deserialize(deserializer)?).as_deref().and_then(parse).map(Self))
            .ok_or_else(|| {
                D::Error::custom(
                    "expected a time with its unit, such as \"30s\" or \"2m\", of a year at most",
                )
            })
    }
}

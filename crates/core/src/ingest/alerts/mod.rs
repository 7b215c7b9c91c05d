//! Alert payloads. Each sender has a file, which knows its shapes by keys that no other has.

mod azure;
mod cloudwatch;
mod datadog;
mod fields;
mod opsgenie;
mod pagerduty;
mod prometheus;
mod sentry;
mod sns;
mod zabbix;

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde_json::Value;

use super::limits;
use crate::{
    domain::{Incident, digest, words},
    error::{Error, Result},
    lexicon::text,
    matching::page,
};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Alert {
    /// The alert rule's name; empty when the payload has only a title.
    pub name: String,
    pub symptoms: String,
    pub labels: BTreeMap<String, String>,
    pub runbook_url: Option<String>,
    pub started_at: Option<Timestamp>,
    /// The payload's own, else a digest of the name and labels.
    pub fingerprint: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Alerts {
    pub firing: Vec<Alert>,
    /// Repeated, suppressed or resolved.
    pub dropped: usize,
    /// What was not read, for the user to hear of.
    pub notes: Vec<String>,
    /// The link by which SNS asks to confirm a new subscription. It holds a token.
    pub subscription_link: Option<String>,
}

/// What a payload says of one alert.
struct Notice {
    alert: Alert,
    state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Firing,
    /// Not firing, with no word on any earlier notice.
    Quiet,
    /// It ends the same alert earlier in the input.
    Recovered,
}

const EXPECTED: &str = "give a payload of Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, \
    Sentry, Opsgenie, Zabbix or Azure Monitor";
const ENVELOPES: [&str; 11] = [
    "alerts",
    "incidents",
    "incident",
    "event",
    "data",
    "groups",
    "result",
    "messages",
    "Records",
    "MetricAlarms",
    "CompositeAlarms",
];
/// A queue's message may hold a topic's, which holds the alarm.
const MOST_WRAPPINGS: usize = 3;
/// Labels that say who is told, or by what, rather than what is wrong.
const ROUTING_LABELS: [&str; 7] =
    ["alertname", "severity", "priority", "team", "prometheus", "monitor", "grafana_folder"];

/// Reads one payload, or several in a row.
pub fn parse_alerts(json: &str) -> Result<Alerts> {
    let json = json.trim_start_matches('\u{feff}');
    if json.trim().is_empty() {
        return Err(Error::new("the alert is empty").hint(EXPECTED));
    }
    let mut reader = Reader::default();
    for payload in serde_json::Deserializer::from_str(json).into_iter::<Value>() {
        let payload = payload.map_err(|error| {
            Error::new(format!("the alert is not JSON: {error}")).hint(EXPECTED)
        })?;
        if !reader.visit(&payload, &Value::Null, 0) {
            return Err(unknown_shape(&payload));
        }
    }
    Ok(reader.finish())
}

fn unknown_shape(payload: &Value) -> Error {
    let object = payload.get(0).unwrap_or(payload).as_object();
    let keys: Vec<_> = object.into_iter().flatten().take(20).map(|(key, _)| &**key).collect();
    let message = match keys.as_slice() {
        [] => "this JSON holds no alert".to_owned(),
        keys => format!(
            "this JSON holds no alert of a known shape (its keys: {})",
            words::excerpt(&keys.join(", "), 80)
        ),
    };
    Error::new(message).hint(EXPECTED)
}

/// A page titled `[FIRING:1] Name` was raised by the alert `Name`.
pub fn tie_to_its_alert(incident: &mut Incident) {
    if incident.alert.is_empty() {
        incident.alert = page::alert_of(&incident.description()).unwrap_or_default().to_owned();
    }
}

/// Whether an object is a monitoring system's notification, and so no record of an incident.
/// What a tracker lists, such as PagerDuty's incidents or Sentry's issues, can be both.
pub fn is_alert(object: &Value) -> bool {
    const OF_A_RECORD: [&str; 4] = ["attempts", "outcome", "resolution", "root_cause"];
    prometheus::is_one(object)
        || OF_A_RECORD.iter().all(|key| object.get(key).is_none())
            && (sns::is_one(object) || notification(object).is_some())
}

fn notification(object: &Value) -> Option<Notice> {
    let senders = [
        cloudwatch::read,
        azure::read,
        sentry::read_webhook,
        opsgenie::read_webhook,
        datadog::read,
        zabbix::read,
    ];
    // Grafana and PagerDuty repeat the words and keys of what they forward.
    let is_forwarded = prometheus::is_one(object) || object.get("incident_number").is_some();
    senders.iter().filter(|_| !is_forwarded).find_map(|read| read(object))
}

#[derive(Default)]
struct Reader {
    /// `None` once it has recovered.
    firing: Vec<Option<Alert>>,
    /// Places in `firing`, by fingerprint.
    places: HashMap<String, usize>,
    dropped: usize,
    unknown: usize,
    truncated: u64,
    subscription_link: Option<String>,
}

impl Reader {
    /// Returns whether the shape is known. The JSON parser has bounded the depth.
    fn visit(&mut self, value: &Value, envelope: &Value, wrappings: usize) -> bool {
        if let Some(items) = value.as_array() {
            let known = items.iter().filter(|item| self.visit(item, envelope, wrappings)).count();
            self.unknown += if known > 0 { items.len() - known } else { 0 };
            return known > 0 || items.is_empty();
        }
        if sns::is_about_the_subscription(value) {
            self.subscription_link = sns::subscription_link(value);
            return true;
        }
        if let Some(message) = sns::message(value) {
            return wrappings < MOST_WRAPPINGS && self.visit(&message, &Value::Null, wrappings + 1);
        }
        if let Some(notice) = notification(value) {
            return self.take(notice);
        }
        let inner = ENVELOPES.iter().filter_map(|key| value.get(key));
        let mut inner = inner.filter(|inner| inner.is_array() || inner.is_object()).peekable();
        if inner.peek().is_some() && value.get("incident_number").is_none() {
            let truncated = value.get("truncatedAlerts").and_then(Value::as_u64);
            self.truncated = self.truncated.saturating_add(truncated.unwrap_or(0));
            // `aws cloudwatch describe-alarms` has two lists.
            let lists = if value.get("MetricAlarms").is_some() { 2 } else { 1 };
            return inner.take(lists).filter(|one| self.visit(one, value, wrappings)).count() > 0;
        }
        (prometheus::read(value, envelope))
            .or_else(|| sentry::read_issue(value))
            .or_else(|| opsgenie::read_listed(value))
            .or_else(|| pagerduty::read(value, envelope))
            .or_else(|| datadog::read_by_title(value))
            .is_some_and(|notice| self.take(notice))
    }

    /// Returns whether the notice says anything at all.
    fn take(&mut self, Notice { alert, state }: Notice) -> bool {
        let alert = complete(alert);
        if alert.symptoms.is_empty() && state != State::Recovered {
            return false;
        }
        if state == State::Firing && !self.places.contains_key(&alert.fingerprint) {
            self.places.insert(alert.fingerprint.clone(), self.firing.len());
            self.firing.push(Some(alert));
            return true;
        }
        if state == State::Recovered
            && let Some(place) = self.places.remove(&alert.fingerprint)
        {
            self.dropped += self.firing.get_mut(place).and_then(Option::take).iter().count();
        }
        self.dropped += 1;
        true
    }

    fn finish(self) -> Alerts {
        let unknown = (self.unknown > 0)
            .then(|| format!("left out {} of no known shape", words::count(self.unknown, "item")));
        let truncated = (self.truncated > 0).then(|| {
            format!("the sender left out {} of its alerts; raise its max_alerts", self.truncated)
        });
        Alerts {
            firing: self.firing.into_iter().flatten().collect(),
            dropped: self.dropped,
            notes: unknown.into_iter().chain(truncated).collect(),
            subscription_link: self.subscription_link,
        }
    }
}

/// Fills in what the payload left out.
fn complete(mut alert: Alert) -> Alert {
    if alert.symptoms.is_empty() {
        let telling = alert
            .labels
            .iter()
            .filter(|(key, _)| !ROUTING_LABELS.contains(&key.as_str()) && !key.starts_with("__"))
            .map(|(key, value)| format!(" {key}={value}"));
        alert.symptoms = format!("{}{}", alert.name, telling.collect::<String>());
    }
    alert.symptoms = text::clip(alert.symptoms.trim(), limits::SYMPTOMS_CHARS).to_owned();
    if alert.fingerprint.is_empty() {
        alert.fingerprint = fingerprint(&alert);
    }
    alert
}

fn fingerprint(alert: &Alert) -> String {
    let name = if alert.name.is_empty() { &alert.symptoms } else { &alert.name };
    let labels = alert.labels.iter().flat_map(|(key, value)| [key.as_str(), value]);
    digest(&[name.as_str()].into_iter().chain(labels).collect::<Vec<_>>())
}

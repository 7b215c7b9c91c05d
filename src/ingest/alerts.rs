//! Alert payloads from Alertmanager, Grafana and PagerDuty.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use serde_json::Value;

use super::{limits, parse_time, record::scalar};
use crate::{
    domain::{Incident, digest},
    error::{Error, Result},
    lexicon::text,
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
}

const ENVELOPES: [&str; 6] = ["alerts", "incidents", "incident", "event", "data", "groups"];
const QUIET_STATES: [&str; 8] =
    ["resolved", "suppressed", "ok", "normal", "paused", "pending", "inactive", "silenced"];
/// Labels that say who is told, or by what, rather than what is wrong.
const ROUTING_LABELS: [&str; 7] =
    ["alertname", "severity", "priority", "team", "prometheus", "monitor", "grafana_folder"];

/// Reads one payload, or several in a row.
pub fn parse_alerts(json: &str) -> Result<Alerts> {
    let expected = "give an Alertmanager, Grafana or PagerDuty payload";
    let json = json.trim_start_matches('\u{feff}');
    if json.trim().is_empty() {
        return Err(Error::new("the alert is empty").hint(expected));
    }
    let mut reader = Reader::default();
    for payload in serde_json::Deserializer::from_str(json).into_iter::<Value>() {
        let payload = payload.map_err(|error| {
            Error::new(format!("the alert is not JSON: {error}")).hint(expected)
        })?;
        if !reader.visit(&payload, &Value::Null) {
            return Err(Error::new("this JSON holds no alert").hint(expected));
        }
    }
    Ok(reader.alerts)
}

/// A page titled `[FIRING:1] Name` was raised by the alert `Name`.
pub fn tie_to_its_alert(incident: &mut Incident) {
    let counted = incident.title.strip_prefix("[FIRING:").and_then(|rest| rest.split_once("] "));
    if let Some(name) = counted.and_then(|(_, rest)| rest.split(' ').next())
        && incident.alert.is_empty()
    {
        incident.alert = name.to_owned();
    }
}

/// Whether an object is a monitoring system's alert, and so no record of an incident.
pub fn is_alert(object: &Value) -> bool {
    let has = |key| object.get(key).is_some();
    object.get("labels").is_some_and(Value::is_object)
        && (has("annotations") || has("startsAt") || object.pointer("/labels/alertname").is_some())
        || has("alerts") && (has("receiver") || has("groupKey") || has("labels"))
        || has("alertname") && has("annotations")
        || has("ruleName")
}

#[derive(Default)]
struct Reader {
    alerts: Alerts,
    seen: HashSet<String>,
}

impl Reader {
    /// Returns whether the shape is known. The JSON parser has bounded the depth.
    fn visit(&mut self, value: &Value, envelope: &Value) -> bool {
        if let Some(items) = value.as_array() {
            let known = items.iter().filter(|item| self.visit(item, envelope)).count();
            return known > 0 || items.is_empty();
        }
        let inner = ENVELOPES.iter().filter_map(|key| value.get(key));
        if let Some(inner) = inner.into_iter().find(|inner| inner.is_array() || inner.is_object())
            && value.get("incident_number").is_none()
        {
            return self.visit(inner, value);
        }
        let alert = if value.get("ruleName").is_some() {
            grafana_legacy(value)
        } else if value.get("labels").is_some_and(Value::is_object) || is_alert(value) {
            prometheus(value, envelope)
        } else if value.get("title").is_some() {
            pagerduty(value)
        } else {
            return false;
        };
        let Some(alert) = complete(alert) else { return false };
        if is_quiet(value, envelope) || !self.seen.insert(alert.fingerprint.clone()) {
            self.alerts.dropped += 1;
        } else {
            self.alerts.firing.push(alert);
        }
        true
    }
}

/// A group is firing if any member is, so a member's own state comes first.
fn is_quiet(alert: &Value, envelope: &Value) -> bool {
    let state = |value| first(value, &["/status/state", "/status", "/state"]);
    let state = state(alert).or_else(|| state(envelope)).unwrap_or_default();
    QUIET_STATES.contains(&state.to_lowercase().as_str())
}

fn prometheus(alert: &Value, envelope: &Value) -> Alert {
    let labels = pairs(alert.get("labels"));
    let mut notes = pairs(envelope.get("commonAnnotations"));
    notes.extend(pairs(alert.get("annotations")));
    let notes: BTreeMap<_, _> = notes.into_iter().map(|(k, v)| (k.to_lowercase(), v)).collect();
    let fields =
        ["summary", "title", "description", "message"].iter().filter_map(|k| notes.get(*k));
    let links = ["runbook_url", "runbook", "playbook_url", "playbook"].iter();
    Alert {
        name: first(alert, &["/labels/alertname", "/alertname"]).unwrap_or_default(),
        symptoms: lines(fields.cloned()),
        runbook_url: links.filter_map(|key| notes.get(*key).or(labels.get(*key))).next().cloned(),
        started_at: moment(alert, &["/startsAt", "/activeAt"]),
        fingerprint: first(alert, &["/fingerprint"]).unwrap_or_default(),
        labels,
    }
}

fn grafana_legacy(alert: &Value) -> Alert {
    Alert {
        name: first(alert, &["/ruleName"]).unwrap_or_default(),
        symptoms: first(alert, &["/message"]).unwrap_or_default(),
        labels: pairs(alert.get("tags")),
        ..Alert::default()
    }
}

fn pagerduty(incident: &Value) -> Alert {
    let fields = ["/title", "/description", "/body/details"];
    let service = first(incident, &["/service/summary", "/service/name", "/service"]);
    Alert {
        symptoms: lines(fields.iter().filter_map(|path| first(incident, &[path]))),
        labels: service.map(|name| ("service".to_owned(), name)).into_iter().collect(),
        started_at: moment(incident, &["/created_at", "/created_on"]),
        fingerprint: first(incident, &["/id", "/incident_key"]).unwrap_or_default(),
        ..Alert::default()
    }
}

/// Fills in what the payload left out. `None` if it says nothing at all.
fn complete(mut alert: Alert) -> Option<Alert> {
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
        let name = if alert.name.is_empty() { &alert.symptoms } else { &alert.name };
        let labels = alert.labels.iter().flat_map(|(key, value)| [key.as_str(), value]);
        alert.fingerprint = digest(&[name.as_str()].into_iter().chain(labels).collect::<Vec<_>>());
    }
    (!alert.symptoms.is_empty()).then_some(alert)
}

fn first(value: &Value, paths: &[&str]) -> Option<String> {
    paths.iter().find_map(|path| scalar(value.pointer(path)?))
}

/// Go writes an unset time as the year one.
fn moment(value: &Value, paths: &[&str]) -> Option<Timestamp> {
    parse_time(&first(value, paths)?, None).ok().filter(|moment| moment.as_second() > 0)
}

fn pairs(object: Option<&Value>) -> BTreeMap<String, String> {
    let entries = object.and_then(Value::as_object).into_iter().flatten();
    entries.filter_map(|(key, value)| Some((key.clone(), scalar(value)?))).collect()
}

fn lines(texts: impl Iterator<Item = String>) -> String {
    let mut texts: Vec<_> = texts.collect();
    texts.dedup();
    texts.join("\n")
}

//! Alertmanager, Prometheus and Grafana.

use serde_json::Value;

use super::{
    Alert, Notice, State,
    fields::{add, first, has_any, is_among, lines, moment, pairs},
};
use crate::{
    ingest::{limits, record::scalar},
    lexicon::text,
};

const QUIET_STATES: [&str; 8] =
    ["resolved", "suppressed", "ok", "normal", "paused", "pending", "inactive", "silenced"];
/// A group's annotations are searched again for each of its alerts.
const MOST_ANNOTATIONS: usize = 100;

/// An alert, or a group of them.
pub fn is_one(object: &Value) -> bool {
    let has = |keys: &[&str]| has_any(object, keys);
    has_labels(object)
        && (has(&["annotations", "startsAt"]) || object.pointer("/labels/alertname").is_some())
        || has(&["alerts"]) && has(&["receiver", "groupKey", "labels"])
        || has(&["alertname"]) && has(&["annotations"])
        || has(&["ruleName"])
}

fn has_labels(object: &Value) -> bool {
    object.get("labels").is_some_and(Value::is_object)
}

pub fn read(value: &Value, envelope: &Value) -> Option<Notice> {
    let is_listed = has_any(envelope, &["alerts"]) || has_any(value, &["fingerprint", "activeAt"]);
    let alert = if has_any(value, &["ruleName"]) {
        grafana_legacy(value)
    } else if is_one(value) || is_listed && has_labels(value) {
        labelled(value, envelope)
    } else {
        return None;
    };
    // A group is firing if any member is, so a member's own state comes first.
    let state = |value| first(value, &["/status/state", "/status", "/state"]);
    let is_quiet = is_among(state(value).or_else(|| state(envelope)), &QUIET_STATES);
    Some(Notice { alert, state: if is_quiet { State::Quiet } else { State::Firing } })
}

fn labelled(alert: &Value, envelope: &Value) -> Alert {
    let labels = pairs(alert.get("labels"));
    let note = |name: &str| {
        let all = [alert.get("annotations"), envelope.get("commonAnnotations")];
        let all = all.into_iter().filter_map(|notes| notes?.as_object());
        let all = all.flat_map(|notes| notes.iter().take(MOST_ANNOTATIONS));
        all.filter(|(key, _)| key.eq_ignore_ascii_case(name)).find_map(|(_, note)| match note {
            Value::String(note) => scalar(&text::clip(note, 2 * limits::SYMPTOMS_CHARS).into()),
            other => scalar(other),
        })
    };
    let links = ["runbook_url", "runbook", "playbook_url", "playbook"];
    Alert {
        name: first(alert, &["/labels/alertname", "/alertname"]).unwrap_or_default(),
        symptoms: lines(
            ["summary", "title", "description", "message"].into_iter().filter_map(note),
        ),
        runbook_url: links.into_iter().find_map(|key| note(key).or(labels.get(key).cloned())),
        started_at: moment(first(alert, &["/startsAt", "/activeAt"])),
        fingerprint: first(alert, &["/fingerprint"]).unwrap_or_default(),
        labels,
    }
}

fn grafana_legacy(alert: &Value) -> Alert {
    // One rule watches every series of its panel.
    let matches = alert.get("evalMatches").and_then(Value::as_array).into_iter().flatten();
    let series = matches.filter_map(|one| first(one, &["/metric"])).min();
    let mut labels = pairs(alert.get("tags"));
    add(&mut labels, "series", series);
    Alert {
        name: first(alert, &["/ruleName"]).unwrap_or_default(),
        symptoms: first(alert, &["/message"]).unwrap_or_default(),
        labels,
        ..Alert::default()
    }
}

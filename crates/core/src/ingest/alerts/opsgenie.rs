//! Opsgenie's alerts. A message is a page's title, and no rule's name.

use serde_json::Value;

use super::{
    Alert, Notice, State,
    fields::{add, add_usual_names, first, has_any, is_among, moment, prose, runbook, tags},
};

pub fn read_webhook(object: &Value) -> Option<Notice> {
    let alert = object.get("alert").filter(|alert| has_any(alert, &["alertId", "tinyId"]))?;
    let state = match first(object, &["/action"]).unwrap_or_default().to_lowercase().as_str() {
        "close" | "delete" => State::Recovered,
        // A closed alert can get notes and tags too.
        "snooze" | "addnote" | "addtags" | "removetags" => State::Quiet,
        _ => State::Firing,
    };
    Some(Notice { alert: read(alert), state })
}

/// An alert or an incident from the REST API.
pub fn read_listed(alert: &Value) -> Option<Notice> {
    let is_quiet = is_among(first(alert, &["/status"]), &["closed", "resolved"])
        || is_among(first(alert, &["/snoozed"]), &["true"]);
    let state = if is_quiet { State::Quiet } else { State::Firing };
    (has_any(alert, &["tinyId"]) && has_any(alert, &["message"]))
        .then(|| Notice { alert: read(alert), state })
}

fn read(alert: &Value) -> Alert {
    // Alertmanager puts its labels into the details.
    let mut labels = tags(alert.get("tags"));
    labels.extend(tags(alert.get("details").or(alert.get("extraProperties"))));
    add(&mut labels, "entity", first(alert, &["/entity"]));
    add(&mut labels, "priority", first(alert, &["/priority"]));
    add_usual_names(&mut labels, &[]);
    let description = first(alert, &["/description"]);
    Alert {
        name: labels.get("alertname").cloned().unwrap_or_default(),
        runbook_url: runbook(&labels, description.as_deref()),
        symptoms: prose([first(alert, &["/message"]), description]),
        started_at: moment(first(alert, &["/createdAt"])),
        fingerprint: first(alert, &["/alertId", "/id"]).unwrap_or_default(),
        labels,
    }
}

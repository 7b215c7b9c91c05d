//! Sentry's issues, errors and metric alerts.
//!
//! Only a metric alert has a name. The rule behind any other is one such as "Notify on new
//! issues", which fires for every error, so the error's own words identify it.

use serde_json::Value;

use super::{
    Alert, Notice, State,
    fields::{add, first, has_any, is_among, moment, prose, tags},
};
use crate::domain::Labels;

/// The other tags, such as the browser, the user and the release, describe one request.
const LASTING_TAGS: [&str; 6] = ["service", "app", "environment", "env", "cluster", "region"];

/// An integration's webhook or its `data`, or the webhook of the legacy plugin.
pub fn read_webhook(object: &Value) -> Option<Notice> {
    let data = object.get("data").filter(|_| has_any(object, &["action"])).unwrap_or(object);
    if let Some(incident) = data.get("metric_alert") {
        return metric_alert(object, data, incident);
    }
    if let Some(issue) = data.get("issue") {
        return read_issue(issue);
    }
    let event = data.get("event").or(data.get("error")).unwrap_or(data);
    let is_legacy = has_any(object, &["culprit"]) && has_any(object, &["project_name"]);
    let is_event = has_any(event, &["event_id"])
        && has_any(event, &["culprit", "issue_url", "exception", "logentry"]);
    (is_legacy || is_event).then(|| error(object, event))?
}

pub fn read_issue(issue: &Value) -> Option<Notice> {
    let title = first(issue, &["/title"])
        .filter(|_| has_any(issue, &["shortId", "culprit"]) && has_any(issue, &["project"]))?;
    let mut labels = Labels::new();
    add(&mut labels, "service", first(issue, &["/project/slug", "/project/name"]));
    add(&mut labels, "severity", first(issue, &["/level"]));
    let alert = Alert {
        symptoms: prose([Some(title), first(issue, &["/culprit"])]),
        // An issue that comes back keeps its first date.
        started_at: moment(first(issue, &["/lastSeen", "/firstSeen"])),
        fingerprint: fingerprint("issue", first(issue, &["/id"])),
        labels,
        ..Alert::default()
    };
    let is_over =
        is_among(first(issue, &["/status"]), &["resolved", "ignored", "archived", "muted"]);
    Some(Notice { alert, state: if is_over { State::Recovered } else { State::Firing } })
}

fn error(webhook: &Value, event: &Value) -> Option<Notice> {
    let title = first(event, &["/title", "/logentry/formatted", "/message"])
        .or(first(webhook, &["/message"]))?;
    let mut labels = tags(event.get("tags"));
    let host = labels.remove("server_name");
    labels.retain(|name, _| LASTING_TAGS.contains(&name.as_str()));
    add(&mut labels, "host", host);
    add(&mut labels, "environment", first(event, &["/environment"]));
    add(&mut labels, "severity", first(event, &["/level"]));
    // An integration's event has its project's name only in a link: .../projects/ORG/NAME/events/...
    let linked = first(event, &["/url"])
        .and_then(|url| Some(url.split_once("/projects/")?.1.split('/').nth(1)?.to_owned()));
    add(&mut labels, "service", first(webhook, &["/project_slug", "/project_name"]).or(linked));
    let culprit = first(event, &["/culprit"]).or(first(webhook, &["/culprit"]));
    let alert = Alert {
        symptoms: prose([Some(title), culprit]),
        started_at: moment(first(event, &["/datetime", "/timestamp", "/received"])),
        fingerprint: fingerprint(
            "issue",
            first(event, &["/issue_id"]).or(first(webhook, &["/id"])),
        ),
        labels,
        ..Alert::default()
    };
    Some(Notice { alert, state: State::Firing })
}

fn metric_alert(webhook: &Value, data: &Value, incident: &Value) -> Option<Notice> {
    let name = first(incident, &["/alert_rule/name", "/title"])?;
    let mut labels = Labels::new();
    let only_project = first(incident, &["/projects/0", "/alert_rule/projects/0"])
        .filter(|_| first(incident, &["/projects/1", "/alert_rule/projects/1"]).is_none());
    add(&mut labels, "service", only_project);
    add(&mut labels, "environment", first(incident, &["/alert_rule/environment"]));
    let description = first(data, &["/description_text"]).map(|text| text.replace("\\n", "\n"));
    let alert = Alert {
        symptoms: prose([Some(name.clone()), description]),
        started_at: moment(first(incident, &["/date_started", "/date_detected"])),
        fingerprint: fingerprint("metric", first(incident, &["/id"])),
        name,
        labels,
        runbook_url: None,
    };
    let is_over = match first(webhook, &["/action"]) {
        Some(action) => action == "resolved",
        None => first(data, &["/description_title"]).is_some_and(|t| t.starts_with("Resolved")),
    };
    Some(Notice { alert, state: if is_over { State::Recovered } else { State::Firing } })
}

/// Its ids are small numbers, which another sender has too.
fn fingerprint(kind: &str, id: Option<String>) -> String {
    id.map(|id| format!("sentry {kind} {id}")).unwrap_or_default()
}

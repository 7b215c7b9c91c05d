//! PagerDuty's incidents, from its REST API or a webhook.

use serde_json::Value;

use super::{
    Alert, Notice, State,
    fields::{first, has_any, is_among, lines, moment},
};

pub fn read(incident: &Value, envelope: &Value) -> Option<Notice> {
    let status = first(incident, &["/status"]);
    // A script may have kept only a few of the keys.
    let is_incident = has_any(incident, &["incident_number", "incident_key", "escalation_policy"])
        || is_among(status.clone(), &["triggered", "acknowledged"])
        || is_among(first(incident, &["/type"]), &["incident", "incident_reference"])
        || is_among(first(envelope, &["/resource_type"]), &["incident"])
        || incident.pointer("/service/summary").is_some()
        || status.is_some() && has_any(incident, &["urgency"]);
    first(incident, &["/title"]).filter(|_| is_incident)?;
    let fields = ["/title", "/description", "/body/details"];
    let service = first(incident, &["/service/summary", "/service/name", "/service"]);
    let alert = Alert {
        symptoms: lines(fields.iter().filter_map(|path| first(incident, &[path]))),
        labels: service.map(|name| ("service".to_owned(), name)).into_iter().collect(),
        started_at: moment(first(incident, &["/created_at", "/created_on"])),
        fingerprint: first(incident, &["/id", "/incident_key"]).unwrap_or_default(),
        ..Alert::default()
    };
    let is_over = is_among(status, &["resolved", "suppressed"])
        || is_among(first(envelope, &["/event_type"]), &["incident.resolved"]);
    Some(Notice { alert, state: if is_over { State::Quiet } else { State::Firing } })
}

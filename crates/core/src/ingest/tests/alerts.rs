use serde_json::{Value, json};

use crate::ingest::{Alerts, parse_alerts};

fn parse(payload: Value) -> Alerts {
    parse_alerts(&payload.to_string()).unwrap()
}

#[test]
fn a_webhook_gives_its_firing_alerts() {
    let alerts = parse(
        json!({"status": "firing", "commonAnnotations": {"runbook": "https://example.com/disk"},
        "alerts": [
            {"status": "resolved", "labels": {"alertname": "Slow"}},
            {"labels": {"alertname": "DiskFull"}, "startsAt": "2026-03-01T04:10:00+01:00", "fingerprint": "f1",
             "annotations": {"summary": "Disk is full", "description": "98% used on db-1"}},
        ]}),
    );
    assert_eq!(alerts.dropped, 1);
    let [alert] = alerts.firing.try_into().unwrap();
    assert_eq!(
        [alert.name, alert.symptoms, alert.fingerprint],
        ["DiskFull", "Disk is full\n98% used on db-1", "f1"]
    );
    assert_eq!(alert.runbook_url.unwrap(), "https://example.com/disk");
    assert_eq!(alert.started_at.unwrap().to_string(), "2026-03-01T03:10:00Z");
}

#[test]
fn groups_repeat_alerts_and_hold_suppressed_ones() {
    let alert = |host: &str, state: &str| json!({"labels": {"alertname": "HostDown", "instance": host, "severity": "page"}, "status": {"state": state}});
    let alerts = parse(json!([
        {"labels": {"team": "ops"}, "alerts": [alert("a", "active"), alert("b", "suppressed")]},
        {"labels": {"team": "all"}, "alerts": [alert("a", "active"), alert("c", "active")]},
    ]));
    let symptoms: Vec<_> = alerts.firing.iter().map(|alert| alert.symptoms.as_str()).collect();
    assert_eq!((symptoms, alerts.dropped), (vec!["HostDown instance=a", "HostDown instance=c"], 2));
}

#[test]
fn grafana_legacy_has_a_rule_name_and_a_state() {
    let payload = |state| json!({"ruleName": "Queue", "message": "Lag is high", "state": state, "tags": {"shard": 3}});
    let alert = parse(payload("alerting")).firing.remove(0);
    assert_eq!(
        [&alert.name, &alert.symptoms, &alert.labels["shard"]],
        ["Queue", "Lag is high", "3"]
    );
    assert_eq!(parse(payload("ok")), Alerts { dropped: 1, ..Alerts::default() });
}

#[test]
fn a_pagerduty_title_is_no_rule_name() {
    let incident = json!({"id": "Q1", "title": "Down", "description": "Down", "status": "triggered",
        "service": {"summary": "checkout"}});
    for payload in
        [json!({"incidents": [incident]}), json!({"event": {"data": incident}}), incident]
    {
        let alert = parse(payload).firing.remove(0);
        assert_eq!(
            [&alert.name, &alert.symptoms, &alert.labels["service"]],
            ["", "Down", "checkout"]
        );
    }
}

#[test]
fn what_is_no_alert_is_an_error() {
    for text in ["", "{", "{}", "[1]", r#"{"labels": {}}"#, &"[".repeat(100_000)] {
        assert!(parse_alerts(text).unwrap_err().hint.unwrap().contains("Alertmanager"));
    }
    assert_eq!(parse_alerts("[]"), Ok(Alerts::default()));
}

use serde_json::json;

use super::*;
use crate::{
    domain::{Attempt, Basis, Correction, Key, Kind, Origin, Outcome::*, Retraction, Status},
    ingest::Identity,
};

fn exported() -> Incident {
    let at = "2026-03-01T03:15:00.123456789Z".parse().ok();
    let attempt = Attempt {
        service: Some("api".into()),
        retellings: vec![Attempt {
            id: "again".into(),
            action: "bounced it".into(),
            outcome: Outcome::Failure,
            ..Attempt::default()
        }],
        signs: Some([("disk_full".into(), true)].into()),
        sign_notes: vec![crate::domain::SignNote {
            reason: "the graph".into(),
            ..Default::default()
        }],
        id: "a1".into(),
        action: "restart_service".into(),
        kind: Kind::Other,
        outcome: Temporary,
        basis: Basis::Remote,
        at,
        author: "on-call".into(),
        params: [("replicas".into(), "3".into())].into(),
        command: vec!["kubectl".into(), " ".into()],
        environment: Some([].into()),
        quote: "Restarted.".into(),
        note: "n/a".into(),
        steps: ["link_release", "restart_service"]
            .map(|action| crate::domain::Step { action: action.into(), ..Default::default() })
            .into(),
        partial: true,
        inferred: true,
        stated_before: true,
        typed: true,
        ran: true,
        override_reason: "new cause".into(),
        after: Some([].into()),
        after_those_of: Some("a2".into()),
        before: ["a0".into()].into(),
        corrections: vec![Correction {
            id: "c1".into(),
            outcome: Failure,
            at,
            ..Correction::default()
        }],
        retracted: Some(Retraction {
            reason: "wrong cluster".into(),
            author: "on-call".into(),
            at,
        }),
        confirmed: false,
    };
    Incident {
        id: "17".into(),
        symptoms: "  503s, see https://example.com\n".into(),
        service: "a, b".into(),
        started_at: at,
        status: Status::Open,
        notes: vec![crate::domain::Note { text: "do not fail over".into(), ..Default::default() }],
        environment: [("postgres".into(), String::new())].into(),
        attempts: vec![attempt],
        details: "Rolling back did not help.".into(),
        key: Key::of(&["one"]),
        origin: Some(Origin { content: "c".into(), place: "p".into(), ..Origin::default() }),
        not_same: [Key::of(&["two"])].into(),
        merged: vec![Incident {
            title: "Retold".into(),
            key: Key::of(&["three"]),
            ..Incident::default()
        }],
        ..Incident::default()
    }
}

#[test]
fn an_export_reads_back_exactly() {
    let line = serde_json::to_string(&exported()).unwrap();
    let found = found("export.jsonl", format!("{line}\n{line}\n"));
    assert_eq!(found.len(), 2);
    assert!(found.iter().all(|found| found.incident == exported()));
}

#[test]
fn an_edited_export_keeps_its_history() {
    let mut edited = serde_json::to_value(exported()).unwrap();
    edited["ticket_colour"] = json!("red");
    let incident = incident("export.jsonl", edited.to_string());
    assert_eq!((&incident.key, &incident.merged), (&exported().key, &exported().merged));
    assert_eq!(
        incident.attempts,
        [Attempt { note: String::new(), ..exported().attempts.remove(0) }]
    );
}

#[test]
fn native_records_confirm_their_attempts() {
    let found = found("memory", fixture("native.jsonl"));
    assert_eq!(
        tried(&found[0].incident),
        [("restart_service", Failure), ("kill_idle_sessions", Success)]
    );
    assert!(found[0].incident.attempts.iter().all(|attempt| attempt.confirmed));
    assert_eq!(found[0].incident.attempts[1].kind, Kind::KillWork);
    assert_eq!(
        (&found[0].identity, &found[1].identity),
        (&Identity::Id { scope: String::new() }, &Identity::Fields)
    );
}

#[test]
fn native_records_are_read_leniently() {
    let record = json!({
        "ID": 7, "Symptoms": "Down", "title": null, "startedAt": "1 March 2026",
        "Environment": {"postgres": 14, "tls": true, "db": {"pool": 20}},
        "attempts": [
            {"Action": "bounce", "Outcome": "Worked", "confirmed": false},
            {"action": "scale", "outcome": "failed", "basis": "remote", "confirmed": true},
            {"action": "wait"},
        ],
    });
    let incident = incident("a.json", serde_json::to_string_pretty(&record).unwrap());
    assert_eq!((incident.id.as_str(), start(&incident).as_str()), ("7", "2026-03-01T00:00:00Z"));
    assert_eq!(
        json!(incident.environment),
        json!({"db.pool": "20", "postgres": "14", "tls": "true"})
    );
    let attempts: Vec<_> = incident.attempts.iter().map(|a| (a.outcome, a.confirmed)).collect();
    assert_eq!(attempts, [(Success, false), (Failure, false), (Unknown, true)]);
}

#[test]
fn a_bad_line_fails_alone() {
    let lines = [
        r#"{"symptoms": "cut sh"#,
        r#"{"symptoms": "Down"}"#,
        "",
        r#"{"service": "checkout"}"#,
        r#"{"symptoms": "Slow", "attempts": [{"action": "restart", "outcome": "worked, for a bit"}]}"#,
        r#"{"symptoms": "Late"}"#,
    ];
    let summary = outline(&items("a.jsonl", lines.join("\n")));
    let starts = [
        "1 failed: invalid JSON",
        "2 Down",
        "4 failed: no symptoms",
        "5 failed: attempt 1: unknown outcome",
        "6 Late",
    ];
    assert_eq!(summary.len(), starts.len(), "{summary:?}");
    assert!(summary.iter().zip(starts).all(|(line, start)| line.starts_with(start)), "{summary:?}");
}

#[test]
fn status_updates_are_read_oldest_first() {
    assert_eq!(outline(&items("a.json", fixture("statuspage.json"))), ["4 Elevated API errors"]);
    let incident = incident("a.json", fixture("statuspage.json"));
    assert_eq!(incident.symptoms, "Requests to the API fail with 502.");
    assert_eq!(incident.source, "https://status.example.com/k3x9");
    assert_eq!(tried(&incident), [("rolled back the release", Success)]);
}

#[test]
fn each_tool_keeps_its_own_ids() {
    let pagerduty = json!({"id": "Q1", "incident_number": 4, "title": "Down", "summary": "[#4] Down",
        "urgency": "high", "status": "triggered", "service": {"summary": "checkout"}});
    let webhook = json!({"event": {"id": "e1", "data": {"id": "Q1", "number": 4, "title": "Down",
        "html_url": "https://example.com/Q1", "service": {"summary": "checkout"}}}});
    let opsgenie = json!({"data": [{"id": "3a", "tinyId": "3", "message": "Down", "impactedServices": ["69"]}]});
    let incident_io = json!({"incidents": [{"id": "01H", "reference": "INC-9", "name": "Outage",
        "summary": "Down", "permalink": "https://example.com/9"}]});
    for (payload, scope, id, service) in [
        (json!({"incidents": [pagerduty], "more": false}), "pagerduty", "Q1", "checkout"),
        (webhook, "pagerduty", "Q1", "checkout"),
        (opsgenie, "opsgenie", "3a", ""),
        (incident_io, "incident.io", "INC-9", ""),
    ] {
        let [Found { incident, identity, .. }] =
            found("a.json", payload.to_string()).try_into().unwrap();
        assert_eq!(identity, Identity::Id { scope: scope.into() });
        assert_eq!([&incident.id, &incident.service, &incident.symptoms], [id, service, "Down"]);
        assert_eq!(incident.status, Status::Closed);
    }
}

#[test]
fn a_map_reaches_nested_keys() {
    let options =
        Options { map: vec![("symptoms".into(), "page.text".into())], ..Options::default() };
    assert_eq!(
        outline(&items_with("a.json", r#"{"page": {"text": "Down"}}"#, &options)),
        ["1 Down"]
    );
}

#[test]
fn alerts_and_empty_lists_are_skipped() {
    assert_eq!(
        outline(&items("a.json", r#"{"incidents": []}"#)),
        ["- skipped: holds no incidents"]
    );
    let summary = outline(&items(
        "a.json",
        r#"[{"labels": {"alertname": "A"}}, {"labels": {"alertname": "B"}}]"#,
    ));
    assert!(summary.len() == 1 && summary[0].contains("--alert"), "{summary:?}");
}

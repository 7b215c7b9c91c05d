//! Alerts: what they are about, when they are over, and which imported page they raised.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const RESTART_FAILED: [&str; 4] = ["--action", "restart", "--outcome", "failure"];

fn firing(labels: Value, summary: &str) -> Value {
    json!({"status": "firing", "alerts": [{"labels": labels, "annotations": {"summary": summary}}]})
}

fn on(sandbox: &Sandbox, subcommand: &str, alert: &Value, args: &[&str]) -> Run {
    sandbox.run_with_input(&[&[subcommand, "--alert", "-"], args].concat(), alert.to_string())
}

/// The exit code of `check` on a restart.
fn restart(sandbox: &Sandbox, alert: &Value) -> i32 {
    on(sandbox, "check", alert, &["--action", "restart"]).code
}

/// A memory of one imported row, in which a restart had this outcome.
fn imported(title: &str, outcome: &str) -> Sandbox {
    let sandbox = Sandbox::new("");
    let rows = format!(
        "title,service,date,action,outcome\n\"{title}\",billing,2026-01-09,restart,{outcome}\n"
    );
    sandbox.write("pages.csv", rows);
    sandbox.run(&["ingest", "pages.csv"]).exits(0);
    sandbox
}

#[test]
fn an_exporter_is_not_the_service() {
    let sandbox = Sandbox::new("");
    let stuck = |name: &str| {
        let labels = json!({"alertname": "KubeStatefulSetStuck", "statefulset": name, "cluster": "eu",
            "service": "obs-kube-state-metrics", "pod": "obs-kube-state-metrics-5d8f-x2k4p"});
        firing(labels, "A rollout makes no progress.")
    };
    on(&sandbox, "record", &stuck("journal"), &["-a", "restart", "-o", "success"]).exits(0);
    assert_eq!([restart(&sandbox, &stuck("journal")), restart(&sandbox, &stuck("index"))], [0, 4]);
}

#[test]
fn a_failure_binds_whether_it_was_stored_under_the_exporter_or_under_what_it_measures() {
    for (exporter, measured) in [
        ("obs-prometheus-node-exporter", "billing"),
        ("obs-kubelet", "billing"),
        ("billing-redis-exporter", "billing-redis"),
    ] {
        let alert = firing(json!({"alertname": "MemoryNearlyGone", "service": exporter}), "Look.");
        for service in [exporter, measured] {
            let sandbox = Sandbox::new("");
            let record = ["record", "MemoryNearlyGone", "--service", service];
            sandbox.run(&[record, RESTART_FAILED].concat()).exits(0);
            assert_eq!(restart(&sandbox, &alert), 3, "{exporter}, stored under {service}");
        }
    }
}

#[test]
fn grafanas_stand_in_name_joins_no_two_rules() {
    let broken = |rule: &str| {
        let labels =
            json!({"alertname": "DatasourceError", "rulename": rule, "service": "billing"});
        firing(labels, "The query failed.")
    };
    let recorded = Sandbox::new("");
    on(&recorded, "record", &broken("Refund rate"), &RESTART_FAILED).exits(0);
    let paged = imported("[FIRING:1] DatasourceError Payments (pg2 A Refund rate)", "failure");
    for sandbox in [recorded, paged] {
        assert_eq!(
            ["Refund rate", "Login time"].map(|rule| restart(&sandbox, &broken(rule))),
            [3, 4]
        );
    }
}

#[test]
fn a_short_alert_is_not_every_incident_of_its_product() {
    for (past, name, summary) in [
        (
            "Kafka certificate expires soon (instance mq-2:9308)",
            "KafkaDown",
            "Kafka is offline (instance mq-1:9308)",
        ),
        (
            "MySQL backup missing (instance db-2:9104)",
            "MysqlSlowQueries",
            "MySQL slow queries (instance db-1:9104)",
        ),
        (
            "Host memory is underused (instance app-2:9100)",
            "HostOutOfMemory",
            "Host out of memory (instance app-1:9100)",
        ),
        (
            "Host network traffic unusually low (instance app-2:9100)",
            "HostNetworkTrafficHigh",
            "Host network traffic unusually high (instance app-1:9100)",
        ),
    ] {
        let code =
            restart(&imported(past, "failure"), &firing(json!({"alertname": name}), summary));
        assert!([4, 5].contains(&code), "{name}: {code}");
    }
}

#[test]
fn a_rules_summary_binds_its_rewording_and_not_the_rule_beside_it() {
    let labels = json!({"alertname": "MemcachedTooManyConnections"});
    let alert = firing(labels, "Memcached too many connections (instance mc-1:9150)");
    let code =
        |past: &str| restart(&imported(&format!("{past} (instance mc-2:9150)"), "failure"), &alert);
    assert_eq!(code("Memcached has far too many connections open"), 3);
    assert_eq!(code("Memcached not enough connections"), 4);
}

#[test]
fn a_recovery_or_an_unknown_shape_opens_no_incident() {
    let sandbox = Sandbox::new("");
    let recovered = json!({"title": "[Recovered] Refunds are slow", "alert_type": "success"});
    on(&sandbox, "record", &recovered, &RESTART_FAILED).exits(5).says("no alert is firing");
    sandbox.run_with_input(&["ingest", "-"], recovered.to_string()).says("alerts, not incidents");
    let ticket = json!({"title": "Refunds are slow", "assignee": "web"});
    on(&sandbox, "record", &ticket, &RESTART_FAILED)
        .exits(1)
        .says("title, assignee")
        .says("Datadog");
    assert!(sandbox.export().is_empty());
}

#[test]
fn a_page_is_the_alert_in_its_title_and_no_other() {
    let alert = |name: &str| {
        let labels = json!({"alertname": name, "service": "billing", "grafana_folder": "Payments"});
        firing(labels, "Nothing has come through for a quarter of an hour.")
    };
    for (title, its_own, another) in [
        ("[FIRING:2] InvoiceJobStalled shop (billing page)", "InvoiceJobStalled", "InvoiceJobSlow"),
        (
            "[#40] [FIRING:1] shop (InvoiceJobStalled billing)",
            "InvoiceJobStalled",
            "InvoiceJobSlow",
        ),
        ("[FIRING:1] Invoice queue age Payments (billing)", "Invoice queue age", "Invoice queue"),
        ("[Triggered on {env:prod}] Invoice queue age", "Invoice queue age", "Invoice queue size"),
    ] {
        let sandbox = imported(title, "failure");
        assert_eq!(restart(&sandbox, &alert(its_own)), 3, "{title}");
        assert_ne!(restart(&sandbox, &alert(another)), 3, "{title}");
    }
}

#[test]
fn a_pages_fix_is_for_the_queue_that_it_names() {
    let sandbox = imported("[FIRING:1] QueueNotDraining (refunds billing)", "success");
    let doubts = |queue: &str| {
        let labels = json!({"alertname": "QueueNotDraining", "service": "billing", "queue": queue});
        let report = on(&sandbox, "recall", &firing(labels, ""), &["--json"]).json();
        assert_eq!(report["matches"][0]["match"], "same");
        report["matches"][0]["differences"].as_array().unwrap().len()
    };
    assert_eq!([doubts("refunds"), doubts("mail")], [0, 1]);
}

#[test]
fn a_page_is_known_by_the_digest_that_it_had_without_its_alert() {
    let sandbox = imported("[FIRING:1] InvoiceJobStalled (billing)", "failure");
    let [page] = sandbox.export().try_into().unwrap();
    // The id that this row had before pages were tied to alerts.
    assert_eq!([&page["alert"], &page["id"]], ["InvoiceJobStalled", "sthzmf22"]);
}

#[test]
fn a_failure_on_another_senders_alert_binds_that_alert_alone() {
    let datadog = |name: &str, host: &str| json!({"title": format!("[Triggered on {{host:{host}}}] {name}"), "alert_transition": "Triggered"});
    let cloudwatch = |name: &str, host: &str| {
        let trigger =
            json!({"MetricName": "Load", "Dimensions": [{"name": "Host", "value": host}]});
        let alarm = json!({"AlarmName": name, "NewStateValue": "ALARM", "Trigger": trigger});
        json!({"Type": "Notification", "Message": alarm.to_string()})
    };
    let sentry = |name: &str, host: &str| {
        let event = json!({"event_id": host, "title": name, "culprit": "app.main", "tags": [["server_name", host]]});
        json!({"action": "triggered", "data": {"event": event, "triggered_rule": "Any new issue"}})
    };
    let opsgenie = |name: &str, host: &str| json!({"action": "Create", "alert": {"alertId": host, "message": name, "entity": host}});
    let zabbix =
        |name: &str, host: &str| json!({"event_name": name, "event_value": "1", "host_name": host});
    let azure = |name: &str, host: &str| json!({"data": {"essentials": {"alertRule": name, "monitorCondition": "Fired", "configurationItems": [host]}}});
    for sender in [datadog, cloudwatch, sentry, opsgenie, zabbix, azure] {
        let sandbox = Sandbox::new("");
        let first = sender("Disk is nearly full", "app-1");
        on(&sandbox, "record", &first, &RESTART_FAILED).exits(0);
        assert_eq!(restart(&sandbox, &sender("Disk is nearly full", "app-2")), 3, "{first}");
        assert_ne!(restart(&sandbox, &sender("Certificate has expired", "app-1")), 3, "{first}");
    }
}

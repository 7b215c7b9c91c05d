//! The alerts of each sender but Prometheus, in payloads written after its documentation.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

use super::items;
use crate::ingest::{Item, limits, parse_alerts};

/// A firing payload, the same alert's recovery, and how the first reads.
struct Case {
    firing: Value,
    recovered: Value,
    name: &'static str,
    symptoms: &'static str,
    labels: &'static [(&'static str, &'static str)],
    /// Each has the same start, if it has one.
    has_start: bool,
}

const START: &str = "2026-03-01T03:10:00Z";
const SECONDS: u64 = 1_772_334_600;

fn case(payload: impl Fn(bool) -> Value, name: &'static str, symptoms: &'static str) -> Case {
    let (firing, recovered) = (payload(true), payload(false));
    Case { firing, recovered, name, symptoms, labels: &[], has_start: true }
}

fn either(is_firing: bool, firing: &'static str, recovered: &'static str) -> &'static str {
    if is_firing { firing } else { recovered }
}

fn datadog() -> Vec<Case> {
    let default = |on| {
        json!({
            "id": "81", "event_type": "query_alert_monitor", "org": {"id": "7", "name": "Shop"},
            "title": format!("[P2] [{} on {{kube_deployment:cart}}] Cart is slow", either(on, "Triggered", "Recovered")),
            "date": (SECONDS * 1000).to_string(), "last_updated": (SECONDS * 1000).to_string(),
            "body": "%%%\nCheck the pool. @webhook-faildna @slack-ops\nRunbook: https://wiki.example.com/cart\n\n\
                [![Metric Graph](https://p.example.com/1.png)](https://app.example.com/m/1)\n\n\
                **cart.p95** over **env:prod** was **> 2.0** during the **last 5m**.\n\n\
                The monitor was last triggered at Sun Mar 01 2026 03:10:00 UTC.\n\n- - -\n\n\
                [[Monitor Status](https://app.example.com/m/1)]\n%%%",
        })
    };
    let own = |on| {
        json!({
            "alertTransition": either(on, "Warn", "Recovered"), "alertTitle": "Cart is slow",
            "metadata": {"tags": "service:cart,env:prod,team:a,team:b,monitor", "hostname": "$HOSTNAME"},
        })
    };
    let symptoms =
        "Cart is slow\nCheck the pool.\ncart.p95 over env:prod was > 2.0 during the last 5m.";
    vec![
        Case { labels: &[("deployment", "cart")], ..case(default, "Cart is slow", symptoms) },
        Case {
            labels: &[("service", "cart"), ("env", "prod"), ("team", ""), ("host", "")],
            has_start: false,
            ..case(own, "Cart is slow", "Cart is slow")
        },
    ]
}

fn cloudwatch() -> Vec<Case> {
    let arn = "arn:aws:cloudwatch:eu-west-1:111122223333:alarm:cart-cpu";
    let alarm = move |on| {
        json!({
            "AlarmName": "cart-cpu", "AlarmDescription": null, "AlarmArn": arn, "Region": "EU (Ireland)",
            "NewStateValue": either(on, "ALARM", "OK"), "NewStateReason": "Threshold Crossed: 1 datapoint",
            "StateChangeTime": "2026-03-01T03:10:00.000+0000",
            "Trigger": {"MetricName": "CPUUtilization", "Namespace": "AWS/ECS", "Threshold": 80.0,
                "ComparisonOperator": "GreaterThanOrEqualToThreshold",
                "Dimensions": [{"name": "ServiceName", "value": "cart"}, {"name": "ClusterName", "value": "prod"}]},
        })
    };
    let sns = move |on| json!({"Type": "Notification", "TopicArn": "arn:aws:sns:x", "Message": alarm(on).to_string()});
    let lambda = move |on| json!({"Records": [{"EventSource": "aws:sns", "Sns": sns(on)}]});
    let queued =
        move |on| json!({"Records": [{"receiptHandle": "h", "body": sns(on).to_string()}]});
    let bridge = move |on| {
        let metric = json!({"name": "CPUUtilization", "dimensions": {"ServiceName": "cart", "ClusterName": "prod"}});
        json!({"detail-type": "CloudWatch Alarm State Change", "resources": [arn], "time": START, "detail": {
            "alarmName": "cart-cpu", "state": {"value": either(on, "ALARM", "OK")},
            "configuration": {"description": "Cart is busy", "metrics": [{"metricStat": {"metric": metric}}]},
        }})
    };
    let symptoms = "cart-cpu\nCPUUtilization is above 80";
    let cases = [
        case(alarm, "cart-cpu", symptoms),
        case(sns, "cart-cpu", symptoms),
        case(lambda, "cart-cpu", symptoms),
        case(queued, "cart-cpu", symptoms),
        case(bridge, "cart-cpu", "Cart is busy\nCPUUtilization"),
    ];
    let labels =
        &[("service", "cart"), ("cluster", "prod"), ("region", "eu-west-1"), ("namespace", "")];
    cases.map(|case| Case { labels, ..case }).into()
}

fn sentry() -> Vec<Case> {
    let issue = |on| {
        json!({"action": either(on, "created", "resolved"), "data": {"issue": {
            "id": "55", "shortId": "CART-1", "title": "KeyError: 'sku'", "culprit": "cart.views in add",
            "status": either(on, "unresolved", "resolved"), "lastSeen": START, "project": {"slug": "cart"},
        }}})
    };
    let event = json!({
        "event_id": "e1", "issue_id": "55", "title": "KeyError: 'sku'", "culprit": "cart.views in add",
        "timestamp": SECONDS, "tags": [["browser", "Firefox"], ["environment", "prod"]],
        "url": "https://sentry.example.com/api/0/projects/shop/cart/events/e1/",
    });
    let rule =
        json!({"action": "triggered", "data": {"event": event, "triggered_rule": "Any new issue"}});
    let legacy = json!({"id": "55", "project_name": "Cart", "project_slug": "cart", "culprit": "", "event": event});
    let metric = |on| {
        json!({"action": either(on, "critical", "resolved"), "data": {
            "description_text": "900 events in the last 10 minutes",
            "metric_alert": {"id": "4", "date_started": START, "projects": ["cart"], "alert_rule": {"name": "Many errors"}},
        }})
    };
    let error = "KeyError: 'sku'\ncart.views in add";
    let of_event = |firing| Case {
        firing,
        labels: &[("service", "cart"), ("environment", "prod"), ("browser", "")],
        ..case(issue, "", error)
    };
    let labels = &[("service", "cart")];
    vec![
        Case { labels, ..case(issue, "", error) },
        of_event(rule),
        of_event(legacy),
        Case {
            labels,
            ..case(metric, "Many errors", "Many errors\n900 events in the last 10 minutes")
        },
    ]
}

fn opsgenie() -> Vec<Case> {
    let webhook = |on| {
        json!({"action": either(on, "Create", "Close"), "source": {"type": "API"}, "alert": {
            "alertId": "a-1", "tinyId": "9", "message": "Cart is slow", "description": "p95 is 4s",
            "tags": ["urgent", "env:prod"], "details": {"Service": "cart"}, "createdAt": SECONDS * 1000,
        }})
    };
    let labels = &[("service", "cart"), ("env", "prod")];
    vec![Case { labels, ..case(webhook, "", "Cart is slow\np95 is 4s") }]
}

fn zabbix() -> Vec<Case> {
    let name = "Disk space is low";
    let webhook = move |on| {
        json!({
            "event_id": "12", "event_name": name, "event_value": either(on, "1", "0"), "host_name": "db-1",
            "event_opdata": "93% used", "trigger_description": "{TRIGGER.DESCRIPTION}",
            "event_tags": r#"[{"tag": "Service", "value": "cart"}]"#, "event_date": "2026.03.01",
        })
    };
    let dotted = move |on| json!({"EVENT.ID": "12", "TRIGGER.NAME": name, "TRIGGER.STATUS": either(on, "PROBLEM", "OK"), "HOST.NAME": "db-1"});
    let default = move |on| {
        json!({"Subject": format!("{}: {name}", either(on, "Problem", "Resolved in 5m 2s")),
            "Message": format!("Problem name: {name}\r\nHost: db-1\r\nOriginal problem ID: 12\r\n")})
    };
    let exported = move |on| match on {
        true => {
            json!({"clock": SECONDS, "value": 1, "eventid": 12, "name": name, "hosts": [{"host": "db-1"}]})
        }
        false => json!({"clock": SECONDS + 60, "value": 0, "eventid": 13, "p_eventid": 12}),
    };
    let labels = &[("host", "db-1")];
    let short = move |on| json!({"hostname": "db-1", "trigger": name, "status": either(on, "PROBLEM", "OK")});
    vec![
        Case { labels, has_start: false, ..case(short, name, name) },
        Case {
            labels: &[("host", "db-1"), ("service", "cart")],
            has_start: false,
            ..case(webhook, name, "Disk space is low\n93% used")
        },
        Case { labels, has_start: false, ..case(dotted, name, name) },
        Case { labels, has_start: false, ..case(default, name, name) },
        Case { labels, ..case(exported, name, name) },
    ]
}

fn azure() -> Vec<Case> {
    let site = "/subscriptions/1/resourceGroups/shop/providers/Microsoft.Web/sites/Cart";
    let condition = || json!({"allOf": [{"metricName": "Http5xx", "operator": "GreaterThan", "threshold": "10"}]});
    let common = move |on| {
        json!({"schemaId": "azureMonitorCommonAlertSchema", "data": {
            "essentials": {"alertId": "/alerts/1", "alertRule": "Server errors", "description": "",
                "monitorCondition": either(on, "Fired", "Resolved"), "alertTargetIDs": [site],
                "firedDateTime": "2026-03-01T03:10:00.0000000Z"},
            "alertContext": {"properties": null, "condition": condition()},
        }})
    };
    let older = move |on| {
        json!({"schemaId": "AzureMonitorMetricAlert", "data": {"status": either(on, "Activated", "Deactivated"),
            "context": {"name": "Server errors", "timestamp": START, "resourceId": site,
                "conditionType": "SingleResourceMultipleMetricCriteria", "condition": condition()},
        }})
    };
    let (symptoms, labels) =
        ("Server errors\nHttp5xx is above 10", &[("service", "cart"), ("resource_name", "cart")]);
    let health = move |on| {
        let properties = json!({"title": "Host is degraded", "currentHealthStatus": either(on, "Degraded", "Available")});
        let entry = json!({"eventSource": "ResourceHealth", "eventTimestamp": START, "resourceId": site, "properties": properties});
        json!({"data": {"status": "Activated", "context": {"activityLog": entry}}})
    };
    vec![
        Case { labels, ..case(health, "", "Host is degraded") },
        Case { labels, ..case(common, "Server errors", symptoms) },
        Case { labels, ..case(older, "Server errors", symptoms) },
    ]
}

fn cases() -> Vec<Case> {
    [datadog(), cloudwatch(), sentry(), opsgenie(), zabbix(), azure()]
        .into_iter()
        .flatten()
        .collect()
}

#[test]
fn each_sender_gives_a_name_words_labels_and_a_start() {
    for case in cases() {
        let payload = case.firing.to_string();
        let [alert] = parse_alerts(&payload).unwrap().firing.try_into().unwrap();
        assert_eq!([&alert.name, &alert.symptoms], [case.name, case.symptoms], "{payload}");
        for (name, value) in case.labels {
            assert_eq!(alert.labels.get(*name).map_or("", String::as_str), *value, "{payload}");
        }
        let start = alert.started_at.map(|at| at.to_string());
        assert_eq!(start.as_deref(), case.has_start.then_some(START), "{payload}");
    }
    let alert = parse_alerts(&datadog()[0].firing.to_string()).unwrap().firing.remove(0);
    assert_eq!(alert.runbook_url.unwrap(), "https://wiki.example.com/cart");
}

#[test]
fn a_recovery_fires_nothing_and_ends_the_alert_before_it() {
    for Case { firing, recovered, .. } in cases() {
        let counts = |json: String| {
            let alerts = parse_alerts(&json).unwrap();
            (alerts.firing.len(), alerts.dropped)
        };
        assert_eq!(counts(recovered.to_string()), (0, 1), "{recovered}");
        assert_eq!(counts(format!("{firing}\n{recovered}")), (0, 2), "{recovered}");
        assert_eq!(counts(format!("{recovered}\n{firing}")), (1, 1), "{recovered}");
    }
}

#[test]
fn no_notification_is_imported() {
    for payload in cases().into_iter().flat_map(|case| [case.firing, case.recovered]) {
        let items = items("alert.json", payload.to_string());
        let is_skipped =
            matches!(&items[..], [Item::Skipped { reason, .. }] if reason.contains("--alert"));
        assert!(is_skipped, "{payload}: {items:?}");
    }
}

#[test]
fn what_a_tracker_lists_is_an_alert_and_a_record() {
    for listed in [
        json!({"id": "Q1", "incident_number": 3, "status": "triggered", "title": "[Triggered] Cart is slow"}),
        json!({"data": [{"id": "a-1", "tinyId": "9", "message": "Cart is slow", "status": "open"}]}),
        json!([{"id": "5", "shortId": "CART-1", "title": "Cart is slow", "project": {"slug": "cart"}}]),
    ] {
        let alerts = parse_alerts(&listed.to_string()).unwrap();
        assert!(alerts.firing[0].symptoms.ends_with("Cart is slow"));
        let items = items("list.json", listed.to_string());
        assert!(items.iter().any(|item| matches!(item, Item::Found { .. })), "{listed}");
    }
}

#[test]
fn a_title_alone_makes_no_alert() {
    for other in [
        json!({"title": "Quarterly plan"}),
        json!({"number": 7, "title": "Fix the login", "state": "open", "labels": [{"name": "bug"}]}),
        json!({"title": "Release 2", "labels": {"team": "web"}}),
        json!({"data": {"title": "Invoice paid", "status": "succeeded"}}),
        json!({"Records": [{"eventName": "PutObject", "eventID": "1", "eventTime": START}]}),
        json!({"Type": "Notification", "TopicArn": "arn:aws:sns:x", "Message": "Lunch is ready"}),
    ] {
        let error = parse_alerts(&other.to_string()).unwrap_err();
        assert!(error.message.contains("known shape"), "{other}");
        assert!(error.hint.unwrap().contains("Zabbix or Azure Monitor"));
    }
}

#[test]
fn what_is_left_out_of_a_list_is_named() {
    let alerts = [json!({"labels": {"alertname": "Slow"}}), json!({"title": "Lunch"})];
    let payload = json!({"truncatedAlerts": 40, "alerts": alerts}).to_string();
    let notes = parse_alerts(&payload).unwrap().notes.join("; ");
    assert!(notes.contains("1 item of no known shape") && notes.contains("40 of its"), "{notes}");
}

#[test]
fn only_amazons_link_confirms_a_subscription() {
    for (host, is_kept) in [("sns.eu-west-1.amazonaws.com", true), ("sns.example.com", false)] {
        let link = format!("https://{host}/?Action=ConfirmSubscription&Token=1");
        let payload = json!({"Type": "SubscriptionConfirmation", "SubscribeURL": link});
        let alerts = parse_alerts(&payload.to_string()).unwrap();
        assert_eq!(alerts.subscription_link, is_kept.then_some(link));
    }
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Object(object) => object.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => (0..).map(|at: u8| at.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let below = inner.into_iter().flat_map(|(key, value)| pointers(value, &format!("{at}/{key}")));
    below.chain([at.to_owned()]).collect()
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_value_in_any_place_gives_an_alert_or_an_error(
        which: Index,
        place: Index,
        odd in prop_oneof![
            select(vec![json!(null), json!([]), json!({}), json!([[]]), json!(-1e300), json!("語 ".repeat(2000))]),
            "[\\[\\]{}:,@$%/\n é0a-c\"]{0,12}".prop_map(Value::from),
        ],
    ) {
        let mut payload = which.get(&cases()).firing.clone();
        let pointer = place.get(&pointers(&payload, "")).clone();
        *payload.pointer_mut(&pointer).unwrap() = odd;
        match parse_alerts(&payload.to_string()) {
            Err(error) => prop_assert!(error.hint.is_some()),
            Ok(alerts) => for alert in alerts.firing {
                prop_assert!((1..=limits::SYMPTOMS_CHARS).contains(&alert.symptoms.chars().count()));
                prop_assert!(!alert.fingerprint.is_empty());
            },
        }
    }
}

#[test]
fn one_rule_on_two_resources_is_told_apart() {
    let payloads = |name: &str| {
        let database =
            format!("/subscriptions/1/providers/microsoft.sql/servers/{name}/databases/main");
        [
            json!({"data": {"essentials": {"alertRule": "Busy", "alertTargetIDs": [database]}}}),
            json!({"ruleName": "Busy", "state": "alerting", "evalMatches": [{"metric": name}]}),
            json!({"event_name": "Busy", "event_value": "1", "host_name": name}),
            json!({"AlarmName": "Busy", "NewStateValue": "ALARM", "Trigger": {"MetricName": "Age",
                "Dimensions": [{"name": "QueueName", "value": name}]}}),
        ]
    };
    for pair in payloads("orders").into_iter().zip(payloads("billing")) {
        let [then, now] = [&pair.0, &pair.1]
            .map(|payload| parse_alerts(&payload.to_string()).unwrap().firing.remove(0).labels);
        let told = crate::matching::labels::differences("Busy", &then, &now, &Default::default());
        assert_eq!(told.found.len(), 1, "{}", pair.0);
    }
}

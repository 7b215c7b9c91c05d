//! CloudWatch's alarms, as SNS, EventBridge, a Lambda action and `describe-alarms` give them.

use serde_json::Value;

use super::{
    Alert, Notice, State,
    fields::{add, add_usual_names, breach, first, moment, prose, runbook, tags},
};
use crate::domain::Labels;

/// Only a dimension that names a program is a service. A failure that was recorded on `orders`
/// would not bind an alarm whose service is the database `orders-db-1`.
const USUAL_NAMES: [(&str, &str); 5] = [
    ("service", "ServiceName"),
    ("service", "FunctionName"),
    ("cluster", "ClusterName"),
    ("namespace", "Namespace"),
    ("pod", "PodName"),
];
/// Alarms of one name on two of these are two problems.
const RESOURCES: [&str; 6] = [
    "DBClusterIdentifier",
    "DBInstanceIdentifier",
    "CacheClusterId",
    "QueueName",
    "TableName",
    "AutoScalingGroupName",
];

pub fn read(object: &Value) -> Option<Notice> {
    let alarm = ["detail", "alarmData"].iter().find_map(|key| object.get(key)).unwrap_or(object);
    let name = first(alarm, &["/AlarmName", "/alarmName"])?;
    let state = match first(alarm, &["/NewStateValue", "/StateValue", "/state/value"])?.as_str() {
        // A composite alarm's actions can be suppressed, as during maintenance.
        "ALARM" if alarm.pointer("/state/actionsSuppressedBy").is_none() => State::Firing,
        "OK" => State::Recovered,
        // Every new alarm starts as INSUFFICIENT_DATA.
        _ => State::Quiet,
    };
    let trigger = alarm.get("Trigger").unwrap_or(alarm);
    let metrics = metrics(alarm, trigger);
    let arn = first(object, &["/AlarmArn", "/alarmArn", "/resources/0"]);
    let mut labels = shared_dimensions(&metrics);
    let region = arn.as_deref().and_then(|arn| arn.split(':').nth(3)).map(str::to_owned);
    add(&mut labels, "region", region.or(first(object, &["/region"])).filter(|r| !r.is_empty()));
    add_usual_names(&mut labels, &USUAL_NAMES);
    let resource = RESOURCES.iter().find_map(|name| labels.get(*name)).cloned();
    add(&mut labels, "resource_name", resource);

    let description = first(alarm, &["/AlarmDescription", "/configuration/description"]);
    // The reason lists that minute's data points, in words that every alarm shares.
    let finding = condition(trigger, &metrics)
        .or_else(|| first(alarm, &["/NewStateReason", "/StateReason", "/state/reason"]));
    let times = [
        "/StateChangeTime",
        "/StateTransitionedTimestamp",
        "/StateUpdatedTimestamp",
        "/state/timestamp",
    ];
    let alert = Alert {
        runbook_url: runbook(&labels, description.as_deref()),
        symptoms: prose([description.or(Some(name.clone())), finding]),
        started_at: moment(first(alarm, &times).or(first(object, &["/time"]))),
        fingerprint: arn.unwrap_or_default(),
        name,
        labels,
    };
    Some(Notice { alert, state })
}

/// The one metric, or those of an expression. A composite alarm has none.
fn metrics<'a>(alarm: &'a Value, trigger: &'a Value) -> Vec<&'a Value> {
    if trigger.get("MetricName").is_some() {
        return vec![trigger];
    }
    let queries = trigger.get("Metrics").or(alarm.pointer("/configuration/metrics"));
    let metric = |query: &'a Value| {
        query.pointer("/MetricStat/Metric").or(query.pointer("/metricStat/metric"))
    };
    queries.and_then(Value::as_array).into_iter().flatten().filter_map(metric).collect()
}

fn shared_dimensions(metrics: &[&Value]) -> Labels {
    let each = metrics.iter().map(|one| tags(one.get("Dimensions").or(one.get("dimensions"))));
    let shared = each.reduce(|mut shared, next| {
        shared.retain(|name, value| next.get(name) == Some(value));
        shared
    });
    shared.unwrap_or_default()
}

fn condition(trigger: &Value, metrics: &[&Value]) -> Option<String> {
    let names = metrics.iter().filter_map(|metric| first(metric, &["/MetricName", "/name"]));
    let names = Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())?;
    // The threshold of an expression is not that of its metrics.
    let threshold = trigger.get("Threshold").and_then(Value::as_f64).filter(|_| metrics.len() == 1);
    Some(breach(names, first(trigger, &["/ComparisonOperator"]), threshold.map(|n| n.to_string())))
}

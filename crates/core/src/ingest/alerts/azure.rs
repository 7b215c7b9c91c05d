//! Azure Monitor's alerts: the common schema, and the older one of each kind of alert.

use serde_json::Value;

use super::{
    Alert, Notice, State,
    fields::{
        add, add_usual_names, breach, first, has_any, is_among, moment, pairs, prose, runbook, tags,
    },
};
use crate::domain::Labels;

/// The kinds of resource that are a program, so that their name is a service's.
const PROGRAMS: [&str; 3] =
    ["/microsoft.web/sites/", "/microsoft.app/containerapps/", "/microsoft.insights/components/"];
const USUAL_NAMES: [(&str, &str); 2] =
    [("service", "cloud/roleName"), ("namespace", "Kubernetes namespace")];

/// Reads a webhook's `data`.
pub fn read(data: &Value) -> Option<Notice> {
    let (about, context) = match (data.get("essentials"), data.get("context")) {
        (Some(essentials), _) => (essentials, data.get("alertContext").unwrap_or(&Value::Null)),
        (_, Some(context)) if has_any(context, &["conditionType"]) => (context, context),
        (_, Some(context)) => context.get("activityLog").map(|entry| (entry, entry))?,
        _ if has_any(data, &["SearchQuery"]) => (data, data),
        _ => return None,
    };
    // The older schema gives an entry of the activity log without its rule.
    let rule = first(about, &["/alertRule", "/name", "/AlertRuleName"]);
    let name = rule.or(has_any(about, &["eventSource"]).then(String::new))?;
    let criterion = context.pointer("/condition/allOf/0").or(context.get("condition"));

    // A managed Prometheus rule brings its labels and annotations.
    let mut labels = pairs(context.get("labels"));
    labels.extend(tags(criterion.and_then(|criterion| criterion.get("dimensions"))));
    labels.extend(pairs(data.get("customProperties").or(data.get("properties"))));
    add_usual_names(&mut labels, &USUAL_NAMES);
    add(&mut labels, "severity", first(about, &["/severity", "/Severity"]));
    if context.get("labels").is_none() {
        add_target(&mut labels, about);
    }

    let description = first(about, &["/description", "/Description"]);
    let details = [
        first(context, &["/annotations/summary", "/properties/title", "/operationName"]),
        first(context, &["/annotations/description"]),
        criterion.and_then(condition),
    ];
    let times = ["/firedDateTime", "/timestamp", "/eventTimestamp", "/SearchIntervalEndtimeUtc"];
    let alert = Alert {
        runbook_url: first(context, &["/annotations/runbook_url"])
            .or_else(|| runbook(&labels, description.as_deref())),
        symptoms: prose([description.or(Some(name.clone()))].into_iter().chain(details)),
        started_at: moment(first(about, &times)),
        fingerprint: first(about, &["/alertId"]).unwrap_or_default(),
        name: labels.get("alertname").cloned().unwrap_or(name),
        labels,
    };
    // Service Health reports the end of an incident in an alert that has "fired".
    let states = [
        first(about, &["/monitorCondition"]),
        first(data, &["/status"]),
        first(context, &["/properties/stage"]),
    ];
    let is_over = states.into_iter().any(|state| is_among(state, &["resolved", "deactivated"]))
        || is_among(first(context, &["/properties/currentHealthStatus"]), &["available"]);
    Some(Notice { alert, state: if is_over { State::Recovered } else { State::Firing } })
}

/// One rule may watch many resources. Azure writes their ids in either case.
fn add_target(labels: &mut Labels, about: &Value) {
    let id = first(about, &["/alertTargetIDs/0", "/resourceId"]).unwrap_or_default().to_lowercase();
    let own_name = id.rsplit('/').next().filter(|name| !name.is_empty()).map(str::to_owned);
    let affected = first(about, &["/configurationItems/0", "/resourceName"]);
    let affected = affected.and_then(|item| Some(item.rsplit('/').next()?.to_lowercase()));
    add(labels, "resource_name", affected.or(own_name));
    // Every SQL server may have a database `main`.
    let names = id.split_once("/providers/").map(|(_, path)| path.split('/').skip(2).step_by(2));
    let names: Vec<_> = names.into_iter().flatten().collect();
    add(
        labels,
        "parent_resource",
        names.first().filter(|_| names.len() > 1).map(|&name| name.into()),
    );
    let program = PROGRAMS.iter().find_map(|kind| id.split_once(kind)?.1.split('/').next());
    add(labels, "service", program.filter(|name| !name.is_empty()).map(str::to_owned));
}

fn condition(criterion: &Value) -> Option<String> {
    let metric = first(criterion, &["/metricName", "/metricMeasureColumn"])?;
    Some(breach(metric, first(criterion, &["/operator"]), first(criterion, &["/threshold"])))
}

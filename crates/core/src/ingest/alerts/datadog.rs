//! Datadog's webhook. Its payload is a template: the default one, or keys named after variables.

use serde_json::Value;

use super::{
    Alert, Notice, State,
    fields::{
        LONGEST_MESSAGE, Template, add, add_usual_names, is_among, moment, prose, runbook, tags,
    },
    fingerprint,
};
use crate::{
    lexicon::text::{self, patterns},
    matching::page,
};

const USUAL_NAMES: [(&str, &str); 9] = [
    ("cluster", "kube_cluster_name"),
    ("namespace", "kube_namespace"),
    ("deployment", "kube_deployment"),
    ("statefulset", "kube_stateful_set"),
    ("daemonset", "kube_daemon_set"),
    ("cronjob", "kube_cronjob"),
    ("job_name", "kube_job"),
    ("pod", "pod_name"),
    ("container", "kube_container_name"),
];
const TITLE: [&str; 3] = ["title", "eventtitle", "alerttitle"];
const BODY: [&str; 6] = ["textonlymsg", "body", "eventmsg", "message", "text", "description"];

patterns! {
    /// The frame, the footer of links, the graph, who is notified, and emphasis.
    DECORATION = r"%%%|\n(?:- - -|\[\[Monitor Status\])(?s:.*)
        |\[!\[[^\[\]\n]*\]\([^)\s]*\)\]\([^)\s]*\)|(?:^|[ \t])@\S+|(?m:^@\S+)
        |The monitor was last triggered at[^\n]*|Metric value: \S+|\*\*";
}

/// A payload with a key that is Datadog's own.
pub fn read(object: &Value) -> Option<Notice> {
    let payload = Template::of(object);
    let has = |key: &str| payload.text(&[key]).is_some();
    let event_type = payload.text(&["eventtype"]).unwrap_or_default();
    let is_datadog = has("alerttransition")
        || has("alertcyclekey")
        || has("alertscope")
        || is_among(payload.text(&["alerttype"]), &["error", "warning", "success", "info"])
        || has("alerttitle") && (has("alertmetric") || has("alertquery"))
        || event_type.ends_with("_monitor")
        || !event_type.is_empty() && has("orgid") && has("lastupdated");
    is_datadog.then(|| notice(&payload))?
}

/// A template of the user's own, in which only the title shows the sender.
pub fn read_by_title(object: &Value) -> Option<Notice> {
    let payload = Template::of(object);
    page::monitor(&payload.text(&TITLE)?)?;
    notice(&payload)
}

fn notice(payload: &Template) -> Option<Notice> {
    let title = payload.text(&TITLE).or_else(|| payload.text(&["monitorname", "name"]))?;
    let monitor = page::monitor(&title);
    let name = monitor.as_ref().map_or(title.as_str(), |monitor| monitor.name);
    let transition = (payload.text(&["alerttransition", "transition"]))
        .or_else(|| monitor.as_ref().map(|monitor| monitor.transition.to_owned()))
        .unwrap_or_default()
        .to_lowercase();

    // The scope is the group that fired. The tags are also those of the monitor and the host.
    let mut labels = tags(payload.value(&["tags"]));
    labels.extend(tags(monitor.as_ref().map(|monitor| monitor.scope.into()).as_ref()));
    labels.extend(tags(payload.value(&["alertscope", "scope"])));
    add(&mut labels, "host", payload.text(&["hostname", "host"]));
    add(&mut labels, "service", payload.text(&["service"]));
    add_usual_names(&mut labels, &USUAL_NAMES);

    let body = payload.text(&BODY);
    let start = body.as_ref().map(|body| text::clip(body, LONGEST_MESSAGE));
    let message = start.map(|start| DECORATION.replace_all(start, "").into_owned());
    let mut alert = Alert {
        name: name.to_owned(),
        symptoms: prose([Some(name.to_owned()), message.or(payload.text(&["alertstatus"]))]),
        runbook_url: runbook(&labels, body.as_deref()),
        started_at: moment(payload.text(&["date", "dateposix", "datehappened", "lastupdated"])),
        labels,
        ..Alert::default()
    };
    alert.fingerprint = fingerprint(&alert);
    // One monitor also fires when its data stops, and that takes another fix.
    let condition = if transition.contains("no data") { "no data" } else { "threshold" };
    add(&mut alert.labels, "monitor_condition", Some(condition.to_owned()));

    let kind = || payload.text(&["alerttype"]);
    let state = if transition.contains("recover") || is_among(kind(), &["success"]) {
        State::Recovered
    } else if transition.is_empty() && is_among(kind(), &["info"]) {
        State::Quiet
    } else {
        State::Firing
    };
    Some(Notice { alert, state })
}

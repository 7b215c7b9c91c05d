//! Zabbix's events: a webhook whose parameters are named after its macros, a connector's or a
//! real-time export's lines, and the API's problems.

use serde_json::Value;

use super::{
    Alert, Notice, State,
    fields::{Template, add, add_usual_names, first, is_among, moment, prose, runbook, tags},
};
use crate::{lexicon::text::patterns, matching::page};

const STATUS: [&str; 3] = ["eventstatus", "triggerstatus", "status"];
const SUBJECT: [&str; 2] = ["alertsubject", "subject"];
const HOST: [&str; 3] = ["hosthost", "hostname", "host"];

patterns! {
    /// A line of the default message.
    FIELD = r"(?m)^(?<name>Problem name|Host|Operational data|Original problem ID): *(?<value>[^\r\n]+)";
}

pub fn read(object: &Value) -> Option<Notice> {
    let event = Template::of(object);
    let has = |keys: &[&str]| event.text(keys).is_some();
    let message = event.text(&["alertmessage", "message"]).unwrap_or_default();
    let written = |name: &str| {
        let line = FIELD.captures_iter(&message).find(|line| line["name"] == *name)?;
        Some(line["value"].trim().to_owned())
    };
    let is_zabbix = has(&["eventid"]) && has(&["clock"])
        || has(&["eventnseverity", "triggerid", "triggerstatus", "triggerseverity", "zabbixurl"])
        || is_among(event.text(&["eventvalue", "triggervalue"]), &["0", "1"])
        || event.text(&STATUS).is_some_and(|status| status == "PROBLEM")
        || has(&["eventname", "triggername", "trigger"])
            && has(&HOST)
            && (has(&["eventid"]) || is_among(event.text(&STATUS), &["ok", "resolved"]))
        || written("Original problem ID").is_some();
    if !is_zabbix {
        return None;
    }
    let subject = event.text(&SUBJECT);
    let titled = subject.as_deref().and_then(page::problem);
    let name = (event.text(&["eventname", "triggername", "problemname", "name", "trigger"]))
        .or_else(|| written("Problem name"))
        .or_else(|| titled.as_ref().map(|problem| problem.name.to_owned()));
    let is_recovery = has(&["peventid"])
        || is_among(event.text(&["eventvalue", "triggervalue", "value"]), &["0"])
        || is_among(event.text(&STATUS), &["ok", "resolved"])
        || event.text(&["reventid"]).is_some_and(|id| id != "0")
        || titled.is_some_and(|problem| problem.is_resolved);
    // An exported recovery has nothing but the id of its problem.
    let name = name.or(has(&["peventid"]).then(String::new))?;

    let mut labels = tags(event.value(&["eventtagsjson", "eventtags", "tags", "triggertags"]));
    let host = event.text(&HOST).or(first(object, &["/hosts/0/host", "/hosts/0/name", "/hosts/0"]));
    let host = host.or_else(|| written("Host"));
    // A template's trigger has one name on every host.
    add(&mut labels, "resource_name", host.clone());
    add(&mut labels, "host", host);
    add(&mut labels, "severity", event.text(&["eventseverity", "triggerseverity", "severity"]));
    add_usual_names(&mut labels, &[]);
    let description = event.text(&["triggerdescription", "description"]);
    let values = event.text(&["eventopdata", "opdata"]).or_else(|| written("Operational data"));
    let id = event.text(&["peventid", "eventid"]).or_else(|| written("Original problem ID"));
    let alert = Alert {
        runbook_url: runbook(&labels, description.as_deref()).or(event.text(&["triggerurl"])),
        symptoms: prose([Some(name.clone()), values, description]),
        // {EVENT.DATE} and {EVENT.TIME} are in the server's zone, which they do not name.
        started_at: moment(event.text(&["clock", "eventtimestamp"])),
        fingerprint: id.map(|id| format!("zabbix {id}")).unwrap_or_default(),
        name,
        labels,
    };
    let state = match is_recovery {
        true => State::Recovered,
        false if is_among(event.text(&["suppressed"]), &["1"]) => State::Quiet,
        false => State::Firing,
    };
    Some(Notice { alert, state })
}

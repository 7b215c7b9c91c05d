//! Which tool wrote an export, and what is particular to it.

use super::{
    Field, Meaning,
    names::name_sets,
    spellings::{ISSUE_KEY, NUMBER, SHORT_DESCRIPTION},
};
use crate::lexicon::text::patterns;

name_sets! {
    ISSUE_KEYS = ISSUE_KEY;
    NUMBERS = NUMBER;
    SHORT_DESCRIPTIONS = SHORT_DESCRIPTION;
}

patterns! {
    ISSUE_URL = r"^https?://(?<repository>[^ ?#]+?)/(?:-/)?(?:issues|work_items)/
        (?:incident/)?(?<number>\d+)/?$";
}

/// The system whose export has these columns or keys, each plain. Ids are unique within it.
pub fn system_of(names: &[String]) -> Option<&'static str> {
    let has = |is_wanted: &dyn Fn(&str) -> bool| names.iter().any(|name| is_wanted(name));
    let is_servicenow = || {
        has(&|name| NUMBERS.has(name) || name == "incnumber")
            && has(&|name| SHORT_DESCRIPTIONS.has(name) || name == "incshortdescription")
    };
    let is_incident_io = || {
        let own = ["incidenttimestampvalues", "customfieldentries", "incidentstatus"];
        has(&|name| name == "reference") && has(&|name| own.contains(&name))
    };
    former_system_of(names)
        .or_else(|| is_incident_io().then_some("incident.io"))
        .or_else(|| has(&|name| ISSUE_KEYS.has(name)).then_some("jira"))
        .or_else(|| is_servicenow().then_some("servicenow"))
}

/// As release 0.1 told them apart.
pub fn former_system_of(names: &[String]) -> Option<&'static str> {
    const MARKS: [(&str, &[&str]); 11] = [
        ("jira", &["issuekey"]),
        ("jira", &["key", "fields"]),
        ("servicenow", &["number", "shortdescription"]),
        ("pagerduty", &["incidentnumber", "urgency"]),
        ("pagerduty", &["incidentnumber", "createdon"]),
        ("pagerduty", &["incidentnumber", "incidentkey"]),
        ("pagerduty", &["number", "htmlurl", "service"]),
        ("opsgenie", &["tinyid"]),
        ("incident.io", &["reference", "permalink"]),
        ("statuspage", &["incidentupdates"]),
        ("statuspage", &["updates", "components"]),
    ];
    let has = |mark: &&str| names.iter().any(|name| name == mark);
    MARKS.iter().find(|(_, marks)| marks.iter().all(has)).map(|(system, _)| *system)
}

/// A name that holds the id in this system alone. Elsewhere `Alert ID` may name a rule.
pub fn own_id(system: Option<&str>, plain_name: &str) -> Option<Meaning> {
    matches!((system?, plain_name), ("opsgenie", "alertid")).then_some(Meaning::Field(Field::Id, 1))
}

/// The repository and the number in a link to an issue of GitHub, GitLab or Gitea.
pub fn issue_at(url: &str) -> Option<(String, &str)> {
    let parts = ISSUE_URL.captures(url)?;
    let repository = parts.name("repository")?.as_str().to_lowercase();
    let repository = repository.replace("api.github.com/repos/", "github.com/");
    Some((repository, parts.name("number")?.as_str()))
}

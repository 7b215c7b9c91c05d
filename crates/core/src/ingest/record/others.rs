//! What lies beside the incidents in an export: people, channels, pull requests and the like.

use serde_json::Value;

use super::{Field, Names, cells::Member, names::name_sets, plain, system_of};
use crate::lexicon::text::patterns;

/// What it is a list of, if it has all the names of one of these groups.
const MARKS: [(&str, &[&str]); 11] = [
    ("people", &["sysid username"]),
    ("projects", &["projecttypekey"]),
    (
        "channels",
        &["ischannel", "isgeneral", "isarchived members", "topic purpose", "members created"],
    ),
    ("chat messages", &["ts text", "ts type", "ts subtype"]),
    ("changes to apps", &["changetype userid"]),
    ("files", &["mimetype name", "filetype name", "urlprivate", "urlprivatedownload"]),
    ("labels", &["name color default", "name color isdefault", "name color description"]),
    (
        "repositories",
        &[
            "name defaultbranch",
            "namewithowner",
            "name fullname private",
            "name isprivate",
            "name isfork",
        ],
    ),
    ("milestones", &["title openissues closedissues"]),
    ("services", &["name escalationpolicy", "name onlyshowifdegraded", "name tier owner"]),
    (
        "settings",
        &[
            "name version dependencies",
            "name version devdependencies",
            "name version scripts",
            "name lockfileversion",
            "title panels",
            "schema properties",
            "compileroptions",
        ],
    ),
];

name_sets! {
    PERSON_NAMES = "real name, first name, last name, given name, surname, full name, display name, \
        username, login";
    CONTACTS = "email, email address, e-mail, phone, phone number, job title, is bot, is admin, \
        avatar url, account id, time zone, tz, profile";
}

patterns! {
    OF_AN_INCIDENT = "^(?:symptoms?|attempts|sev)$|incident|outage|severity|impact|urgency|priority";
    /// The types of PagerDuty's API and of JSON:API.
    OTHER_TYPE = "^(?:(?:user|team|group|service|schedule|environment)s?|escalation_polic(?:y|ies))
        (?:_reference)?$";
}

/// Why a table or object with these names is not imported. `--map` overrules it.
pub fn reason_by_names(names: &[&str], known: &Names) -> Option<String> {
    let plain_names: Vec<_> = names.iter().map(|name| plain(name)).collect();
    if known.mapped_columns().next().is_some() || system_of(&plain_names).is_some() {
        return None;
    }
    let fields: Vec<_> = names.iter().map(|name| known.meaning(name)?.field()).collect();
    let has_field = |wanted: &[Field]| fields.iter().flatten().any(|field| wanted.contains(field));
    let has = |wanted: &str| plain_names.iter().any(|name| name == wanted);
    let is_incident_name = |name: &String| OF_AN_INCIDENT.is_match(name);
    if has_field(&[Field::Cause, Field::Resolution, Field::Action, Field::Alert])
        || plain_names.iter().any(is_incident_name)
    {
        return None;
    }
    let is_marked = |groups: &[&str]| groups.iter().any(|group| group.split(' ').all(has));
    let marked = MARKS.iter().find(|(_, groups)| is_marked(groups)).map(|(kind, _)| *kind);

    let tells_only_by = |allowed: &[&str]| {
        let is_telling = |field: &Option<Field>| field.is_some_and(Field::tells_the_problem);
        let mut telling = fields.iter().zip(&plain_names).filter(|(field, _)| is_telling(field));
        telling.all(|(_, name)| allowed.contains(&name.as_str()))
            && !has_field(&[Field::Details, Field::Service, Field::EndedAt])
    };
    let has_person = plain_names.iter().any(|name| PERSON_NAMES.has(name));
    let has_contact = plain_names.iter().any(|name| CONTACTS.has(name));
    let is_dated = has_field(&[Field::StartedAt]);
    // Beside a name and an address, a title is a job's.
    let is_people = tells_only_by(&["name"]) && (has_person || has_contact)
        || tells_only_by(&["name", "title"])
            && (has_person || has("name"))
            && has_contact
            && !is_dated;
    let is_bare =
        has("name") && tells_only_by(&["name"]) && !is_dated && !has_field(&[Field::Note]);
    let kind = marked.or(is_people.then_some("people")).or(is_bare.then_some("names"))?;
    let remedy = if marked.is_some() { "" } else { "; to import them, pass --map title=NAME" };
    Some(format!("{kind}, not incidents{remedy}"))
}

/// Why a record of a tracker is not imported, going by what it says of itself.
pub fn reason_by_values(members: &[Member]) -> Option<String> {
    let value = |name| members.iter().find(|member| member.name == name).map(|m| m.value);
    let word = |name| value(name).and_then(Value::as_str).unwrap_or_default();
    let has = |name| value(name).is_some_and(|value| !value.is_null());
    let is_request = |url: &str| url.contains("/pull/") || url.contains("/merge_requests/");
    let is_numbered = |url: &str| {
        let number = value("number").or(value("iid")).and_then(super::scalar);
        number.is_some_and(|number| url.ends_with(&format!("/{number}")))
    };
    let links = ["html_url", "url", "web_url"].map(word);
    let reason = if ["pull_request", "headRefName", "isDraft", "source_branch"].into_iter().any(has)
        && (has("number") || has("iid"))
        || links.iter().any(|url| is_request(url) && is_numbered(url))
    {
        "pull requests, not incidents"
    } else if word("impact") == "maintenance" && has("scheduled_for") || word("kind") == "scheduled"
    {
        "planned maintenance, not incidents"
    } else if matches!(word("mode"), "test" | "tutorial") && has("reference")
        || matches!(word("kind"), "test" | "example") && has("sequential_id")
    {
        "tests of the incident tool, not incidents"
    } else if OTHER_TYPE.is_match(word("type"))
        && ["self", "html_url", "slug", "email"].into_iter().any(has)
    {
        "people, teams or services, not incidents"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

//! The text of a recall. A model reads it, and pays for each word.

use faildna::domain::words;
use serde_json::{Map, Value, json};

const MOST_ACTIONS: usize = 12;
const LONGEST_TEXT: usize = 240;

/// The verdicts that rest on something, and each match's fix and passages. Fields keep the full report's names.
pub fn of_recall(report: &Value) -> Value {
    let items = |name: &str| report.get(name).and_then(Value::as_array).into_iter().flatten();
    let verdict =
        |action: &&Value| action.get("verdict").and_then(Value::as_str).map(str::to_owned);
    let mut actions: Vec<_> = (items("actions").chain(items("by_hand")))
        .filter(|action| {
            ["reasons", "treated"].iter().any(|name| action.get(name).is_some_and(says_something))
        })
        .collect();
    actions.sort_by_key(|action| {
        ["avoid", "use"].iter().position(|one| verdict(action).as_deref() == Some(one)).unwrap_or(2)
    });
    let action = |action: &&Value| {
        let mut brief = fields(action, &["name", "verdict", "offered", "treated"]);
        brief.extend(
            action.pointer("/reasons/0").map(|first| ("reasons".to_owned(), json!([cut(first)]))),
        );
        brief
    };
    let open = |incident: &Value| {
        let tried =
            incident.get("attempts").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let tried: Vec<_> = tried
            .iter()
            .rev()
            .take(3)
            .rev()
            .map(|one| fields(one, &["action", "outcome"]))
            .collect();
        let mut brief = fields(incident, &["id", "title"]);
        brief.insert("attempts".to_owned(), json!(tried));
        brief
    };
    let mut brief =
        fields(report, &["schema", "degraded", "incident", "signs", "unlinked_failures", "notes"]);
    let is_past = |found: &Value| found.get("id") != report.get("incident");
    let best = items("matches").position(is_past);
    let matches = items("matches").enumerate().map(|(at, found)| {
        let mut brief = fields(found, &["id", "match", "title", "cause", "fix"]);
        let lines = passages(found, if Some(at) == best { usize::MAX } else { 1 });
        brief.extend(says_something(&lines).then(|| ("passages".to_owned(), lines)));
        brief
    });
    brief.insert("actions".to_owned(), actions.iter().take(MOST_ACTIONS).map(action).collect());
    brief.insert("matches".to_owned(), matches.collect());
    let also_open: Value = items("also_open").map(open).collect();
    brief.extend(says_something(&also_open).then(|| ("also_open".to_owned(), also_open)));
    brief.into()
}

/// The first `most` of each role, without those that another field has said.
fn passages(found: &Value, most: usize) -> Value {
    let mut said: Vec<_> = ["title", "cause", "fix"].map(|name| found.get(name)).into();
    let mut roles = Vec::new();
    let all = found.get("passages").and_then(Value::as_array).into_iter().flatten();
    let news = all.filter(|passage| {
        let (role, text) = (passage.get("role"), passage.get("text"));
        let is_wanted = roles.iter().filter(|earlier| **earlier == role).count() < most;
        let is_news = is_wanted && !said.contains(&text);
        roles.push(role);
        said.extend(is_news.then_some(text));
        is_news
    });
    news.cloned().collect()
}

fn fields(object: &Value, names: &[&str]) -> Map<String, Value> {
    let field = |name: &&str| {
        Some(((*name).to_owned(), cut(object.get(name).filter(|one| says_something(one))?)))
    };
    names.iter().filter_map(field).collect()
}

fn says_something(value: &Value) -> bool {
    ![json!(null), json!(""), json!([]), json!({})].contains(value)
}

fn cut(value: &Value) -> Value {
    value.as_str().map_or_else(|| value.clone(), |text| words::excerpt(text, LONGEST_TEXT).into())
}

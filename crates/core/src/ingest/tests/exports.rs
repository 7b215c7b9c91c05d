//! Trackers' exports, in the shapes that their documentation gives.

mod attempts;
mod journals;
mod rich_text;
mod tools;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::{domain::Outcome::*, ingest::Identity};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn csv(rows: &[&[&str]]) -> String {
    let cell = |cell: &&str| format!("\"{}\"", cell.replace('"', "\"\""));
    rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(",") + "\n").collect()
}

fn of_json(value: &Value) -> Incident {
    incident("export.json", value.to_string())
}

/// Every item but the incidents.
fn remarks(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let mut items = all_items(name, content, &Options::default());
    items.retain(|item| !matches!(item, Item::Found { .. }));
    outline(&items)
}

/// Whatever else is said about the file.
fn incidents(name: &str, content: impl AsRef<[u8]>) -> Vec<Incident> {
    let incident = |item| match item {
        Item::Found { found, .. } => Some(found.incident),
        _ => None,
    };
    items(name, content).into_iter().filter_map(incident).collect()
}

fn scope(found: &Found) -> &str {
    let identity = match &found.identity {
        Identity::Changed { now, .. } => now,
        same => same,
    };
    let Identity::Id { scope } = identity else { panic!("{identity:?}") };
    scope
}

#[test]
fn ignored_columns_are_named_once_with_prose_first() {
    let table = "id,symptoms,Severity,Empty,Lessons,Description,Author\n\
        A1,Down,2,,,Something else entirely here,dev\nA2,Slow,1,,We should have paged sooner,,\n";
    assert_eq!(remarks("a.csv", table), ["- ignored: Description, Lessons, Severity, Author"]);
    assert_eq!(
        remarks("a.csv", "id,symptoms,action,outcome,note\nA1,Down,restart,no,twice\n"),
        [""; 0]
    );
}

#[test]
fn ignored_keys_are_named_inside_attempts_too() {
    let record = json!({"symptoms": "Down", "owner": {"team": "web"}, "tags": [], "paged": null,
        "attempts": [{"action": "restart", "outcome": "no", "took": "5m", "params": {"n": 1}}]});
    assert_eq!(
        remarks("a.jsonl", format!("{record}\n{record}\n")),
        ["- ignored: attempts.took, owner"]
    );
}

#[test]
fn a_second_description_adds_to_the_first() {
    let table = "Title,Summary,Description,Customer impact\n\
        Outage,The cart is empty for everyone.,Redis answers with READONLY.,Nobody could place an order.\n";
    assert_eq!(
        incident("a.csv", table).symptoms,
        "The cart is empty for everyone. Redis answers with READONLY. Nobody could place an order."
    );
    assert_eq!(remarks("a.csv", table), [""; 0]);
}

#[test]
fn each_tool_says_in_its_own_way_that_more_pages_follow() {
    for (envelope, sign) in [
        (json!({"more": true, "total": null}), "more is true"),
        (json!({"nextPageToken": "Ch4"}), "nextPageToken is set"),
        (json!({"isLast": false}), "isLast is false"),
        (json!({"startAt": 50, "total": 80}), "it ends at 51 of 80"),
        (json!({"pagination_meta": {"after": "01H"}}), "pagination_meta.after is set"),
        (json!({"paging": {"next": "https://example.com/2"}}), "paging.next is set"),
        (json!({"pagination": {"page": 1, "next": 2}}), "pagination.next is set"),
        (json!({"links": {"next": "https://example.com/2"}}), "links.next is set"),
        (json!({"has_more": true, "next_cursor": "c"}), "has_more is true"),
        (json!({"more": false}), ""),
        (json!({"isLast": true, "nextPageToken": "Ch4"}), ""),
        (json!({"startAt": 79, "total": 80}), ""),
        (json!({"pagination_meta": {"after": "01H", "total_record_count": 1}}), ""),
        (json!({"links": {"next": null}}), ""),
    ] {
        let mut page = envelope;
        page["data"] = json!([{"title": "Down"}]);
        let expected = Vec::from_iter((!sign.is_empty()).then(|| format!("- more pages: {sign}")));
        assert_eq!(remarks("a.json", page.to_string()), expected, "{page}");
    }
}

#[test]
fn of_several_pages_in_one_file_the_last_decides() {
    let page = |more| json!({"incidents": [{"title": "Down"}], "more": more});
    assert_eq!(remarks("a.json", format!("{}{}", page(true), page(false))), [""; 0]);
    assert_eq!(remarks("a.json", json!([page(true), page(true)]).to_string()).len(), 1);
    let nested = json!({"data": {"repository": {"issues":
        {"nodes": [{"title": "Down"}], "pageInfo": {"hasNextPage": true}}}}});
    assert_eq!(
        remarks("a.json", nested.to_string()),
        ["- more pages: pageInfo.hasNextPage is true"]
    );
}

#[test]
fn a_list_that_ends_at_its_tools_limit_may_be_cut_short() {
    let issues = |count| {
        let issue = |number| json!({"number": number, "title": "Down", "body": ""});
        (1..=count).map(issue).collect::<Value>().to_string()
    };
    assert!(remarks("a.json", issues(30))[0].contains("exactly 30"));
    assert_eq!(remarks("a.json", issues(29)), [""; 0]);
}

#[test]
fn lists_of_other_things_are_skipped_once() {
    for (record, kind) in [
        (
            json!({"id": "U1", "name": "ops.bot", "profile": {"title": "SRE"}, "is_bot": true}),
            "people",
        ),
        (json!({"login": "octo", "name": "Octo", "created_at": "2020-01-01T00:00:00Z"}), "people"),
        (
            json!({"id": "P1", "type": "user", "summary": "On Call", "self": "https://example.com"}),
            "people",
        ),
        (
            json!({"id": "C1", "name": "inc-42", "created": 1_770_000_000, "members": ["U1"]}),
            "channels",
        ),
        (json!({"id": "D1", "created": 1_770_000_000, "members": ["U1", "U2"]}), "channels"),
        (json!({"user_id": "U1", "date": "1770000000", "change_type": "added"}), "integrations"),
        (json!({"type": "message", "text": "hello", "ts": "1770000000.0001"}), "Slack channel"),
        (
            json!({"name": "bug", "description": "It is broken", "color": "d73a4a", "default": true}),
            "labels",
        ),
        (
            json!({"name": "web", "version": "1.0.0", "description": "Shop", "scripts": {}}),
            "settings",
        ),
        (
            json!({"sys_id": "a", "user_name": "oncall", "title": "SRE", "sys_created_on": "2026-01-01"}),
            "people",
        ),
        (json!({"name": "shop", "description": "The shop", "isPrivate": true}), "repositories"),
        (
            json!({"key": "OPS", "name": "Ops", "description": "Work", "projectTypeKey": "a"}),
            "projects",
        ),
        (json!({"id": 3, "name": "Platform"}), "names"),
    ] {
        let said = remarks("a.json", json!([record, record]).to_string());
        let is_named = said[0].starts_with("- skipped: ") && said[0].contains(kind);
        assert!(said.len() == 1 && is_named, "{said:?}");
    }
    let staff = "Name,Title,Email\nOn Call,SRE,oncall@example.com\n";
    assert!(remarks("a.csv", staff)[0].starts_with("- skipped: people"));
    let map = Options { map: vec![("title".into(), "Name".into())], ..Options::default() };
    assert_eq!(outline(&items_with("a.csv", staff, &map)), ["2 On Call"]);
}

#[test]
fn an_incident_with_a_reporter_is_no_person() {
    for table in [
        "Name,Email,Description\nMail is late,oncall@example.com,By an hour\n",
        "Name,Username,Severity\nMail is late,oncall,2\n",
        "Title,Email,Date\nMail is late,oncall@example.com,2026-03-01\n",
        "Name,Date,Tags\nMail is late,2026-03-01,mail\n",
    ] {
        assert_eq!(incident("a.csv", table).title, "Mail is late");
    }
}

#[test]
fn a_column_that_used_to_be_ignored_fails_no_row() {
    let table = "Title,Created time\nDown,last spring\nSlow,soon\n";
    assert_eq!(incidents("a.csv", table).len(), 2);
    let said = remarks("a.csv", table);
    assert!(
        said.len() == 1 && said[0].starts_with("2 warning: Created time is left out"),
        "{said:?}"
    );
    assert!(said[0].ends_with("(and 1 other like it)"));
}

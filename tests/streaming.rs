//! Memories of more than one page, and incidents with many attempts.

use std::io::Read;

use faildna::{
    app::App,
    domain::{Entry, Event},
    store::Access,
};
use serde_json::{Value, json};

use crate::support::{Run, Sandbox, block_on, incident, with};

const COUNT: usize = 700;
const OUTCOMES: [&str; 3] = ["unknown", "success", "failure"];

fn holding(records: &[Value]) -> Sandbox {
    let mut sandbox = Sandbox::new("");
    sandbox.without_model();
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    sandbox.run_with_input(&["ingest", "-", "--no-embed"], lines).exits(0);
    sandbox
}

/// The oldest has the longest id, and each has three unconfirmed attempts.
fn large() -> Sandbox {
    let record = |number: usize| {
        let attempts = OUTCOMES.map(|outcome| {
            json!({"id": format!("{outcome}{number}"), "action": "restart", "outcome": outcome, "confirmed": false})
        });
        let started_at = jiff::Timestamp::from_second(1_700_000_000 + 60 * number as i64).unwrap();
        let fields = json!({
            "symptoms": format!("queue {number} is stuck. {}", "It grows. ".repeat(150)),
            "service": if number.is_multiple_of(100) { "mail" } else { "shop" },
            "started_at": started_at, "attempts": attempts,
        });
        with(incident(&id(number), &[]), fields)
    };
    holding(&(0..COUNT).map(record).collect::<Vec<_>>())
}

fn id(number: usize) -> String {
    if number == 0 { "THE-VERY-FIRST".to_owned() } else { format!("I{number}") }
}

fn ids(items: &Value) -> Vec<String> {
    items.as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap().to_owned()).collect()
}

/// It is written as one value would be.
fn whole_json(sandbox: &Sandbox, args: &[&str]) -> Value {
    let run = sandbox.run(&[args, &["--json"]].concat()).exits(0);
    assert!(run.stdout == format!("{:#}\n", run.json()), "{args:?}");
    run.json()
}

#[test]
fn list_and_export_go_through_every_page() {
    let sandbox = large();
    let newest_first: Vec<_> = (0..COUNT).rev().map(id).collect();
    assert_eq!(ids(&whole_json(&sandbox, &["list"])["incidents"]), newest_first);
    let some = whole_json(&sandbox, &["list", "--service", "mail", "--limit", "5"]);
    assert_eq!(some["total"], 7);
    assert_eq!(ids(&some["incidents"]), [600, 500, 400, 300, 200].map(id));
    assert_eq!(whole_json(&sandbox, &["list", "--open"])["incidents"], json!([]));
    let text = sandbox.run(&["list"]).exits(0).says("700 incidents").stdout;
    assert!(text.lines().take(COUNT).all(|line| line.find("2023-") == Some(16)));
    assert!(ids(&sandbox.export().into()).iter().rev().eq(&newest_first));

    for args in [&["export"][..], &["list", "--json"], &["confirm", "--list"]] {
        let mut child = sandbox.command(args).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
    }
}

#[test]
fn the_failures_of_every_page_are_confirmed_first() {
    let sandbox = large();
    let of = |outcome| (0..COUNT).rev().map(move |number| format!("{outcome}{number}"));
    let expected: Vec<_> = OUTCOMES.into_iter().rev().flat_map(of).collect();
    assert_eq!(ids(&whole_json(&sandbox, &["confirm", "--list"])["attempts"]), expected);
    let text =
        sandbox.run(&["confirm", "--list"]).exits(0).says("2100 attempts unconfirmed").stdout;
    for (line, id) in text.lines().zip(&expected) {
        assert!(line.starts_with(id) && line.find("restart") == Some(21), "{line}");
    }
    sandbox.run(&["doctor"]).says("700 incidents").says("700 failures unconfirmed");
    let done = whole_json(&sandbox, &["confirm", "--incident", "I7", "--yes"]);
    assert_eq!(done["confirmed"], json!(["failure7", "success7", "unknown7"]));
}

#[test]
fn doctor_names_the_first_unlinked_failures_among_thousands() {
    let record = |number: usize| {
        let actions: Vec<_> = (0..900).map(|at| format!("zork {at:03} {number}")).collect();
        let attempts: Vec<_> = actions.iter().map(|action| (action.as_str(), "failure")).collect();
        incident(&id(number), &attempts)
    };
    holding(&(0..6).map(record).collect::<Vec<_>>())
        .run(&["doctor"])
        .says("name no action: zork 000 0, zork 000 1, zork 000 2, zork 000 3, zork 000 4");
}

#[test]
fn the_export_of_a_merge_is_little_more_than_its_parts_and_comes_back_whole() {
    let record = |id| incident(id, &[("restart", "failure"); 400]);
    let sandbox = holding(&[record("A"), record("B")]);
    let apart = sandbox.run(&["export"]).stdout.len();
    sandbox.run(&["merge", "B", "A"]).exits(0);
    assert!(sandbox.run(&["export"]).stdout.len() < 2 * apart);
    assert_eq!(holding(&sandbox.export()).export(), sandbox.export());
}

#[test]
fn a_failure_that_was_stated_before_says_so_after_an_export() {
    let attempt =
        json!({"action": "restart", "outcome": "failure", "note": "slow", "stated_before": true});
    let first = holding(&[with(incident("A", &[]), json!({"attempts": [attempt]}))]);
    holding(&first.export())
        .run(&["show", "A"])
        .says("slow; stated in an earlier version of its document");
}

#[test]
fn a_long_incident_stores_its_order_in_short_and_a_later_success_still_follows() {
    let settled = |number| {
        let correction =
            json!({"id": "c", "action": "scale", "outcome": "failure", "basis": "person"});
        json!({"id": format!("a{number}"), "action": "scale", "outcome": "failure", "corrections": [correction]})
    };
    let attempts: Vec<_> = (0..40).map(settled).collect();
    let sandbox = holding(&[with(incident("A", &[]), json!({"attempts": attempts}))]);
    for outcome in ["failure", "failure", "success"] {
        sandbox
            .run(&["record", "--incident", "A", "--action", "scale", "--outcome", outcome])
            .exits(0);
    }
    let mut named = Vec::new();
    block_on(async {
        let app = App::open(sandbox.config(), Access::Read).await.unwrap();
        let note = |entry: &Entry| {
            if let Some(Event::Attempt(attempt)) = entry.event() {
                named.push(attempt.after.unwrap().len());
            }
        };
        app.store.each_entry(note).await.unwrap();
        let incident = app.incident("A").await.unwrap();
        let (last, earlier) = incident.attempts.split_last().unwrap();
        assert!(earlier.iter().all(|one| incident.in_order(one, last)));
    });
    assert_eq!(named, [40, 1, 2]);
}

//! `faildna report`.

use serde_json::{Value, json};

use super::{hours_ago, shop};
use crate::support::{Sandbox, incident, with};

/// It began `hours` ago, and its attempts came an hour later.
fn night(id: &str, hours: i64, cause: &str, signs: Value, attempts: &[(&str, &str)]) -> Value {
    let attempt = |(action, outcome): &(&str, &str)| json!({"action": action, "outcome": outcome, "at": hours_ago(hours - 1)});
    let attempts: Vec<_> = attempts.iter().map(attempt).collect();
    with(
        incident(id, &[]),
        json!({"started_at": hours_ago(hours), "cause": cause, "signs": signs, "attempts": attempts}),
    )
}

fn a_bad_week() -> Sandbox {
    let sandbox = shop("");
    let (down, up) = (json!({"down": true}), json!({"down": false}));
    let leak =
        |id, hours| night(id, hours, "memory leak", down.clone(), &[("restart_app", "success")]);
    let mut last = night(
        "L4",
        30,
        "memory leak",
        down.clone(),
        &[("restart_app", "failure"), ("link_release", "success")],
    );
    last["attempts"][1]["override"] = json!("v41 | has no leak");
    sandbox.ingest(&[
        leak("L1", 500),
        leak("L2", 150),
        leak("L3", 60),
        last,
        night("R", 100, "bad release", down.clone(), &[("link_release", "success")]),
        night(
            "F",
            10,
            "full disk",
            up,
            &[("link_release", "failure"), ("deleted logs", "success")],
        ),
        with(night("X", 20, "", json!({}), &[]), json!({"symptoms": "the nightly export is late"})),
    ]);
    sandbox
}

#[test]
fn it_finds_what_recurs_what_fades_and_what_no_sign_tells_apart() {
    let report = a_bad_week().run(&["report", "--since", "7d", "--json"]).exits(0).json();
    let column = |list: &Value, field: &str| {
        json!(list.as_array().unwrap().iter().map(|one| &one[field]).collect::<Vec<_>>())
    };
    assert_eq!(
        (&report["incidents"], column(&report["problems"], "incidents")),
        (&json!(6), json!([5, 1]))
    );
    assert!((3599..=3601).contains(&report["median_recovery_seconds"].as_u64().unwrap()));
    assert_eq!(report["buckets"], json!([1, 0, 1, 0, 1, 1, 2]));
    let problem = &report["problems"][0];
    assert_eq!(
        (&problem["earlier"], &problem["causes"][0]["ids"]),
        (&json!(1), &json!(["L4", "L3", "L2"]))
    );
    assert_eq!(column(&report["stopped_working"], "action"), json!(["restart_app"]));
    assert_eq!(column(&report["holding_less"], "action"), json!(["restart_app"]));
    assert_eq!(column(&report["overrides"], "reason"), json!(["v41 | has no leak"]));
    assert_eq!(column(&report["alike_causes"], "causes"), json!([["bad release", "memory leak"]]));
}

#[test]
fn it_reads_as_text_and_as_markdown() {
    let sandbox = a_bad_week();
    let screen = sandbox
        .run(&["report"])
        .exits(0)
        .says("Each day: ▄·▄·▄▄█")
        .says("memory leak; link_release (1), restart_app (2) 3 ███");
    assert!(screen.stdout.lines().all(|line| line.chars().count() <= 80), "{}", screen.stdout);
    sandbox.run(&["report", "--markdown"]).says("## Overrides").says(r"v41 \| has no leak");
    sandbox.run(&["report", "--service", "search"]).exits(0).says("0 incidents");
    sandbox.run(&["report", "--since", "lately"]).exits(2);
}

#[test]
fn a_cause_shows_each_of_its_fixes_and_no_cause_is_dropped_in_silence() {
    let sandbox = shop("");
    let fixed = |id: String, hours, cause: &str, fix| {
        night(&id, hours, cause, json!({}), &[(fix, "success")])
    };
    let leaks = (1..=4).map(|n| {
        fixed(format!("L{n}"), 10 * n, "leak", if n == 1 { "link_release" } else { "restart_app" })
    });
    let others = "disk dns cache queue lock token quota clock proxy kernel index".split(' ');
    let others = others.map(|cause| fixed(cause.to_owned(), 50, cause, "restart_app"));
    sandbox.ingest(&leaks.chain(others).collect::<Vec<_>>());
    sandbox
        .run(&["report"])
        .exits(0)
        .says("leak; link_release (1), restart_app (3)")
        .says("2 other causes");
}

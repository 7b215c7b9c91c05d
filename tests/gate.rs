//! Each row of the gate's two tables, through the binary.

use serde_json::{Value, json};

use crate::support::{SYMPTOMS, Sandbox, incident, with};

/// Running an action appends its name to `ran`. `kill_idle_sessions` and `raise_pool_size` cure
/// the outage; the restarts do not.
pub const CATALOGUE: &str = r#"
[environment]
postgres = "16"

[actions.restart_service]
description = "Restart the hung pods"
kind = "restart"
aliases = ["bounce the pods"]
run = ["sh", "-c", "echo restart_service >> ran"]
verify = ["test", "-e", "healthy"]
verify_for = "200ms"
undo = ["sh", "-c", "echo undo >> ran"]

[actions.restart_proxy]
description = "Restart the proxy"
kind = "restart"
run = ["sh", "-c", "echo restart_proxy >> ran"]

[actions.kill_idle_sessions]
description = "End idle sessions when there are too many connections"
kind = "kill_work"
run = ["sh", "-c", "echo kill_idle_sessions >> ran; touch healthy"]
verify = ["test", "-e", "healthy"]
verify_for = "200ms"

[actions.raise_pool_size]
description = "Enlarge the pool"
kind = "raise_limit"
run = ["sh", "-c", "echo raise_pool_size {size} >> ran; touch healthy"]
verify = ["test", "-e", "healthy"]
verify_for = "200ms"
depends_on = ["postgres"]
params.size = { type = "integer", min = 1, max = 500, default = 50 }
"#;

const SIMILAR: &str = "checkout returns 401s, too many connections from postgres";

pub struct Scenario {
    pub name: &'static str,
    pub records: Vec<Value>,
    pub action: &'static str,
    /// The first attempt's own verdict, and the action's.
    pub verdicts: (&'static str, &'static str),
}

/// What imported history alone decides. The team's tests run these on every store.
pub fn scenarios() -> Vec<Scenario> {
    const RESTART: &str = "restart_service";
    let past = |outcome, fields| vec![with(incident("A", &[(RESTART, outcome)]), fields)];
    let attempts = |attempts: Value| past("", json!({"attempts": attempts}));
    let plain = json!({});
    let rows = vec![
        ("failure", past("failure", plain.clone()), ("avoid", "avoid")),
        ("harmful", past("harmful", plain.clone()), ("avoid", "avoid")),
        (
            "failure in another environment",
            past("failure", json!({"environment": {"postgres": "9"}})),
            ("avoid", "avoid"),
        ),
        ("failure with no service", past("failure", json!({"service": ""})), ("avoid", "avoid")),
        (
            "failure by alias",
            attempts(json!([{"action": "Bounced the pods", "outcome": "failure"}])),
            ("avoid", "avoid"),
        ),
        (
            "unconfirmed failure",
            attempts(json!([{"action": RESTART, "outcome": "failure", "confirmed": false}])),
            ("avoid", "avoid"),
        ),
        ("success", past("success", plain.clone()), ("use", "use")),
        (
            "success, environment changed",
            past("success", json!({"environment": {"postgres": "14"}})),
            ("review", "review"),
        ),
        (
            "success, environment unknown",
            past("success", json!({"environment": {}})),
            ("review", "review"),
        ),
        (
            "success, a key gone",
            past("success", json!({"environment": {"postgres": "16", "zone": "a"}})),
            ("review", "review"),
        ),
        ("success with no service", past("success", json!({"service": ""})), ("review", "review")),
        (
            "success, command changed",
            attempts(json!([{"action": RESTART, "outcome": "success", "command": ["old"]}])),
            ("review", "review"),
        ),
        (
            "unconfirmed success",
            attempts(json!([{"action": RESTART, "outcome": "success", "confirmed": false}])),
            ("review", "review"),
        ),
        ("temporary", past("temporary", plain.clone()), ("review", "review")),
        ("unknown", past("unknown", plain), ("review", "review")),
        (
            "failure on a similar problem",
            past("failure", json!({"symptoms": SIMILAR})),
            ("review", "review"),
        ),
        (
            "success on a similar problem",
            past("success", json!({"symptoms": SIMILAR})),
            ("review", "review"),
        ),
        (
            "failure on another service",
            past("failure", json!({"service": "search"})),
            ("review", "review"),
        ),
        (
            "failure by kind",
            attempts(json!([{"action": "kicked it", "kind": "restart", "outcome": "failure"}])),
            ("avoid", "held"),
        ),
        (
            "success by kind",
            attempts(json!([{"action": "kicked it", "kind": "restart", "outcome": "success"}])),
            ("review", "review"),
        ),
        (
            "failure, then success",
            vec![incident("A", &[(RESTART, "failure"), (RESTART, "success")])],
            ("avoid", "held"),
        ),
        (
            "success, then failure",
            vec![incident("A", &[(RESTART, "success"), (RESTART, "failure")])],
            ("use", "avoid"),
        ),
        (
            "success in a later incident",
            vec![incident("A", &[(RESTART, "failure")]), incident("B", &[(RESTART, "success")])],
            ("avoid", "avoid"),
        ),
        (
            "a sibling's failure",
            vec![incident("A", &[("restart_proxy", "failure")])],
            ("avoid", "untried"),
        ),
    ];
    let mut scenarios: Vec<_> = rows
        .into_iter()
        .map(|(name, records, verdicts)| Scenario { name, records, action: RESTART, verdicts })
        .collect();
    let narrowed = with(
        incident("A", &[("raise_pool_size", "success")]),
        json!({"environment": {"postgres": "16", "zone": "a"}}),
    );
    scenarios.push(Scenario {
        name: "depends_on",
        records: vec![narrowed],
        action: "raise_pool_size",
        verdicts: ("use", "use"),
    });
    scenarios
}

#[test]
fn imported_history_gives_each_rows_verdict() {
    for scenario in scenarios() {
        let sandbox = Sandbox::new(CATALOGUE);
        sandbox.ingest(&scenario.records);
        let check = sandbox.on_outage("check", &["--action", scenario.action]);
        let matches = check.json()["matches"].as_array().unwrap().clone();
        let first = &matches.iter().find(|found| found["id"] == "A").unwrap()["attempts"][0];
        let verdicts = (first["verdict"].as_str().unwrap(), &*check.verdict(scenario.action));
        assert_eq!(verdicts, scenario.verdicts, "{}", scenario.name);
        let code = [("use", 0), ("avoid", 3), ("review", 4), ("held", 4), ("untried", 5)]
            .into_iter()
            .find(|(verdict, _)| *verdict == verdicts.1);
        assert_eq!(check.code, code.unwrap().1, "{}", scenario.name);
    }
}

#[test]
fn a_review_names_each_difference() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[with(
        incident("A", &[("restart_service", "success")]),
        json!({"environment": {"postgres": "14"}}),
    )]);
    let recall = sandbox
        .on_outage("recall", &["--env", "zone=b"])
        .exits(0)
        .says("postgres 14 -> 16, zone was unknown, now b");
    let drift = json!([{"key": "postgres", "then": "14", "now": "16"}, {"key": "zone", "then": null, "now": "b"}]);
    assert_eq!(recall.json()["matches"][0]["attempts"][0]["drift"], drift);
    assert_eq!(
        sandbox.on_outage("recall", &["--env", "postgres=14"]).verdict("restart_service"),
        "use"
    );
}

#[test]
fn a_missing_service_matches_a_failure_and_only_a_missing_one_earns_use() {
    let sandbox = Sandbox::new(CATALOGUE);
    let unnamed = with(incident("B", &[("raise_pool_size", "success")]), json!({"service": ""}));
    sandbox.ingest(&[
        incident("A", &[("restart_service", "failure"), ("kill_idle_sessions", "success")]),
        unnamed,
    ]);
    let recall = sandbox.run(&["recall", SYMPTOMS, "--json"]);
    assert_eq!(
        ["restart_service", "kill_idle_sessions", "raise_pool_size"]
            .map(|action| recall.verdict(action)),
        ["avoid", "review", "use"]
    );
}

#[test]
fn unknown_and_temporary_hold_an_action_only_while_the_incident_is_open() {
    // What has relapsed stays under review.
    for (outcome, afterwards) in [("unknown", "use"), ("temporary", "review")] {
        let sandbox = Sandbox::new(CATALOGUE);
        sandbox.ingest(&[incident("A", &[("restart_service", "success")])]);
        let recorded = sandbox
            .on_outage("record", &["--action", "restart_service", "--outcome", outcome])
            .exits(0)
            .json();
        assert_eq!(
            sandbox
                .on_outage("check", &["--action", "restart_service", "--allow", "review"])
                .exits(4)
                .verdict("restart_service"),
            "held"
        );
        sandbox.run(&["close", recorded["incident"].as_str().unwrap()]).exits(0);
        assert_eq!(sandbox.on_outage("recall", &[]).verdict("restart_service"), afterwards);
    }
}

#[test]
fn an_action_just_run_is_held_for_its_hold_for() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[incident("A", &[("kill_idle_sessions", "success")])]);
    sandbox.on_outage("decide", &["--yes"]).exits(0);
    assert_eq!(
        sandbox
            .on_outage("decide", &["--yes"])
            .exits(4)
            .says("held back for 2h")
            .verdict("kill_idle_sessions"),
        "held"
    );
    sandbox
        .on_outage("decide", &["--yes", "--action", "kill_idle_sessions", "--allow", "review"])
        .exits(4);
    assert_eq!(sandbox.read("ran"), "kill_idle_sessions\n");
    sandbox.write("config.toml", CATALOGUE.replace("kind = \"kill_work\"", "hold_for = \"0s\""));
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("kill_idle_sessions"), "use");
}

#[test]
fn what_failed_in_the_open_incident_counts_whatever_the_words() {
    let sandbox = Sandbox::new(CATALOGUE);
    let recorded = sandbox
        .on_outage("record", &["--action", "restart_service", "--outcome", "failure"])
        .json();
    let check = ["check", "the printer is on fire", "--action", "restart_service"];
    sandbox.run(&check).exits(5);
    sandbox
        .run(&[&check[..], &["--incident", recorded["incident"].as_str().unwrap()]].concat())
        .exits(3);
}

#[test]
fn one_failure_among_300_look_alike_successes_still_gives_avoid() {
    let sandbox = Sandbox::new(CATALOGUE);
    let reworded = json!({"symptoms": "postgres refusing connections, too many clients, checkout 503", "started_at": "2024-01-01"});
    let failure = with(incident("F", &[("restart_service", "failure")]), reworded);
    let successes =
        (0..300).map(|n| incident(&format!("S-{n}"), &[("restart_service", "success")]));
    sandbox.ingest(&[failure].into_iter().chain(successes).collect::<Vec<_>>());
    let recall = sandbox
        .on_outage("recall", &["--limit", "3"])
        .exits(0)
        .says("worked 300 times since; to lift: faildna retract");
    assert_eq!(
        (recall.verdict("restart_service"), recall.json()["matches"].as_array().unwrap().len()),
        ("avoid".to_owned(), 3)
    );
}

#[test]
fn only_a_retraction_lifts_a_failure() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[
        incident("A", &[("restart_service", "failure")]),
        incident("B", &[("restart_service", "success")]),
    ]);
    let everything = ["--action", "restart_service", "--allow", "review,untried,degraded"];
    sandbox.on_outage("check", &everything).exits(3);
    sandbox.on_outage("decide", &[&everything[..], &["--yes"]].concat()).exits(3);
    let id = sandbox.run(&["show", "A", "--json"]).json()["attempts"][0]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    sandbox.run(&["confirm", &id, "--outcome", "success"]).exits(2);
    sandbox.run(&["retract", &id, "--reason", " "]).exits(2);
    sandbox.run(&["retract", &id, "--reason", "the leak is fixed"]).exits(0);
    sandbox.on_outage("check", &["--action", "restart_service"]).exits(0);
    sandbox.run(&["show", "A"]).says("RETRACTED").says("the leak is fixed");
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn a_failure_that_names_no_action_is_shown_and_stops_yes_until_it_has_an_alias() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox
        .ingest(&[incident("A", &[("kick_pods", "failure"), ("kill_idle_sessions", "success")])]);
    sandbox
        .run(&["decide", SYMPTOMS, "-s", "checkout", "--yes"])
        .exits(4)
        .says("FAILED not in the catalogue: \"kick_pods\" failed 2026-03-01 (A)");
    assert_eq!(sandbox.read("ran"), "");
    sandbox.write("config.toml", CATALOGUE.replace("bounce the pods", "kick_pods"));
    assert_eq!(
        sandbox.on_outage("decide", &["--yes"]).exits(0).verdict("restart_service"),
        "avoid"
    );
}

#[test]
fn a_degraded_answer_keeps_avoid_grants_no_use_and_ignores_allow() {
    let mut sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[incident(
        "A",
        &[("restart_service", "failure"), ("kill_idle_sessions", "success")],
    )]);
    sandbox.without_model();
    assert_eq!(
        sandbox.on_outage("check", &["--action", "restart_service"]).exits(3).json()["degraded"],
        json!(["embedder"])
    );
    for (allow, code) in [("review", 4), ("degraded", 4), ("review,degraded", 0)] {
        sandbox
            .on_outage("check", &["--action", "kill_idle_sessions", "--allow", allow])
            .exits(code);
    }
    sandbox.on_outage("check", &["--action", "restart_proxy", "--allow", "untried"]).exits(5);
    sandbox.on_outage("decide", &["--yes"]).exits(4);
    assert!(!sandbox.path("no-model").exists(), "nothing may wait for a download");
}

#[test]
fn a_failed_empty_or_redacted_probe_equals_nothing() {
    for probe in [
        r#"{ run = ["false"] }"#,
        r#"{ run = ["true"] }"#,
        r#"{ file = "absent" }"#,
        r#""pg://app:letmein@db""#,
    ] {
        let sandbox = Sandbox::new(
            &CATALOGUE.replace("postgres = \"16\"", &format!("postgres = \"16\"\nother = {probe}")),
        );
        sandbox
            .on_outage("record", &["--action", "restart_service", "--outcome", "success"])
            .exits(0);
        assert_eq!(
            sandbox.on_outage("recall", &[]).says("other unknown").verdict("restart_service"),
            "review",
            "{probe}"
        );
    }
}

#[test]
fn with_no_config_a_postmortems_failed_restart_is_avoided_on_the_first_day() {
    let sandbox = Sandbox::new("");
    sandbox.write("note.md", format!("# Outage of 2026-03-01\n\n{SYMPTOMS}. Restarting did not help. We killed the idle sessions, which fixed it.\n"));
    sandbox.run(&["ingest", "note.md"]).exits(0);
    let decide = sandbox.on_outage("decide", &["--dry-run"]).exits(0);
    assert_eq!(
        (decide.verdict("restart"), decide.verdict("kill_work")),
        ("avoid".to_owned(), "review".to_owned())
    );
    assert_eq!(decide.json()["choice"]["action"], "kill_work");
}

#[test]
fn check_tells_a_missing_memory_and_an_unknown_action_from_untried() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.run(&["ingest", "no-such-folder"]).exits(1);
    sandbox
        .on_outage("check", &["--action", "restart_service", "--allow", "untried"])
        .exits(1)
        .says("there is no memory");
    sandbox
        .on_outage("check", &["--action", "restart_servce"])
        .exits(2)
        .says("the nearest are restart_service");
}

#[test]
fn a_mixed_review_opens_with_the_success_that_a_chooser_goes_by() {
    let sandbox = Sandbox::new(CATALOGUE);
    let similar =
        with(incident("B", &[("restart_proxy", "success")]), json!({"symptoms": SIMILAR}));
    sandbox.ingest(&[incident("A", &[("restart_proxy", "unknown")]), similar]);
    let decide = sandbox.run(&["decide", SYMPTOMS, "-s", "checkout", "--dry-run"]).exits(0);
    decide.says("worked in B, but needs review)").says("mind worked 2026-03-01 (B)");
}

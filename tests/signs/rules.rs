//! Each row of the table of signs, through the binary.

use serde_json::json;

use super::{CONFIG, measured, set_signs, tonight};
use crate::support::{SYMPTOMS, terminal::Terminal};

/// An action's past outcomes with their signs, and its verdict under each of some signs today.
type Row = (
    &'static str,
    &'static [(&'static str, &'static str)],
    &'static [(&'static str, &'static str)],
);

const ROWS: [Row; 11] = [
    (
        "restart_app",
        &[("failure", "ynn")],
        &[("ynn", "avoid"), ("yyy", "avoid"), ("?nn", "avoid"), ("nnn", "held")],
    ),
    ("restart_app", &[("failure", "???")], &[("ynn", "avoid"), ("nnn", "avoid")]),
    (
        "restart_app",
        &[("failure", "nyn")],
        &[("ynn", "untried"), ("nyn", "avoid"), ("?nn", "avoid")],
    ),
    (
        "restart_app",
        &[("harmful", "nyn"), ("success", "ynn")],
        &[("ynn", "held"), ("nyn", "avoid")],
    ),
    ("restart_app", &[("success", "ynn")], &[("yyy", "use"), ("?nn", "review"), ("nnn", "held")]),
    ("restart_app", &[], &[("ynn", "untried"), ("?nn", "untried"), ("nyn", "held")]),
    // One treated sign with two causes. Noise tells nothing apart.
    (
        "restart_app",
        &[("failure", "yyn"), ("success", "ynn")],
        &[("yny", "use"), ("yyn", "avoid"), ("y?n", "avoid")],
    ),
    ("restart_app", &[("failure", "yny"), ("success", "ynn")], &[("ynn", "avoid")]),
    (
        "poke",
        &[("failure", "nyn"), ("success", "ynn")],
        &[("ynn", "use"), ("nnn", "held"), ("yn?", "held"), ("nyn", "avoid")],
    ),
    (
        "poke",
        &[("success", "ynn"), ("success", "yny")],
        &[("yn?", "use"), ("yyn", "review"), ("y?n", "review")],
    ),
    ("poke", &[("success", "???")], &[("yn?", "use")]),
];

#[test]
fn each_row_gives_its_verdict() {
    for (action, past, days) in ROWS {
        let record = |(at, (outcome, signs)): (usize, &(&str, &str))| {
            measured(&format!("P-{at}"), signs, &[(action, outcome)])
        };
        let sandbox = tonight("???", &past.iter().enumerate().map(record).collect::<Vec<_>>());
        for (today, verdict) in days {
            set_signs(&sandbox, today);
            assert_eq!(
                sandbox.on_outage("recall", &[]).verdict(action),
                *verdict,
                "{action} {past:?} {today}"
            );
        }
    }
}

#[test]
fn one_alert_with_two_causes_gets_the_right_fix_for_each() {
    let sandbox = tonight(
        "ynn",
        &[
            measured("FULL", "nyn", &[("restart_app", "failure"), ("flush_redis", "success")]),
            measured("DOWN", "ynn", &[("restart_app", "success")]),
        ],
    );
    let report = sandbox.on_outage("decide", &["--yes"]).exits(0).json();
    let restart = report["actions"]
        .as_array()
        .unwrap()
        .iter()
        .find(|one| one["name"] == "restart_app")
        .unwrap();
    let set_aside = &restart["typed_reasons"][1];
    assert_eq!(set_aside["text"], "failed on another cause (FULL); down was no");
    assert_eq!(
        json!([set_aside["type"], set_aside["doubts"][0]["name"]]),
        json!(["another_cause", "down"])
    );
    assert_eq!(
        json!([report["causes"][0]["incidents"], report["causes"][0]["signs_match"]]),
        json!([["DOWN"], true])
    );
    set_signs(&sandbox, "nyn");
    assert_eq!(sandbox.on_outage("decide", &["--yes"]).verdict("restart_app"), "avoid");
    assert_eq!(sandbox.read("ran"), "restart_app\nflush_redis\n");
}

#[test]
fn what_failed_tonight_is_not_offered_again_under_other_signs() {
    let sandbox = tonight("ynn", &[measured("A", "ynn", &[("restart_app", "success")])]);
    sandbox
        .on_outage("record", &["-a", "restart_app", "-o", "failure", "--sign", "down=no"])
        .exits(0);
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("restart_app"), "held");
}

#[test]
fn the_ranker_prefers_what_treats_a_sign_unless_another_is_in_its_way() {
    let sandbox = tonight("ynn", &[]);
    let choice = || sandbox.on_outage("decide", &["--dry-run"]).json()["choice"]["action"].clone();
    assert_eq!(choice(), "restart_app");
    sandbox.write(
        "config.toml",
        CONFIG.replace("treats = [\"full\"]", "treats = [\"full\"]\nunless = [\"down\"]"),
    );
    set_signs(&sandbox, "yyn");
    assert_eq!(choice(), "restart_app");

    sandbox.ingest(&[measured("A", "yyn", &[("flush_redis", "failure")])]);
    set_signs(&sandbox, "nyn");
    assert_eq!(choice(), "flush_redis");
}

#[test]
fn signs_that_change_during_the_prompt_stop_the_action() {
    let sandbox = tonight("ynn", &[measured("A", "ynn", &[("poke", "success")])]);
    let mut terminal =
        Terminal::start(&sandbox, &["decide", SYMPTOMS, "-s", "checkout", "-a", "poke"]);
    terminal.sees("Next: poke [use]");
    set_signs(&sandbox, "nyn");
    terminal
        .answers("Run it?", "y")
        .sees("was not run")
        .sees("full YES")
        .answers("Run it?", "n")
        .exits(4);
    assert_eq!(sandbox.read("ran"), "");

    let sandbox = tonight("nyn", &[]);
    let mut terminal = Terminal::start(&sandbox, &["decide", SYMPTOMS, "-s", "checkout"]);
    terminal.sees("Next: flush_redis");
    set_signs(&sandbox, "nnn");
    terminal
        .answers("Run it?", "y")
        .sees("things have changed")
        .sees("full is no")
        .answers("What now?", "n")
        .exits(5);
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn a_backtest_goes_by_the_signs_of_each_night() {
    let later = |record| {
        crate::support::with(record, json!({"started_at": "2026-04-01", "cause": "a crash"}))
    };
    let sandbox = tonight(
        "nyn",
        &[
            measured("FULL", "nyn", &[("restart_app", "failure")]),
            later(measured("DOWN", "ynn", &[("restart_app", "success")])),
            later(measured("AGAIN", "nyn", &[("restart_app", "failure")])),
        ],
    );
    let backtest = sandbox.run(&["backtest", "--json"]).exits(0).json();
    assert_eq!(backtest["wrongly_withheld"], json!([]));
    let stopped = backtest["stopped"]
        .as_array()
        .unwrap()
        .iter()
        .find(|one| one["incident"] == "AGAIN")
        .unwrap();
    assert_eq!(
        json!([stopped["verdict"], stopped["signs"]["full"], stopped["cause"]]),
        json!(["avoid", true, "a crash"])
    );
}

//! The prompts, in a real pseudo-terminal.

use serde_json::{Value, json};

use crate::{
    decide::is_alive,
    gate::CATALOGUE,
    support::{BINARY, SYMPTOMS, Sandbox, incident, terminal::Terminal, wait_until},
};

fn decide(sandbox: &Sandbox, args: &[&str]) -> Terminal {
    Terminal::start(sandbox, &[&["decide", SYMPTOMS, "-s", "checkout"], args].concat())
}

/// The actions and outcomes of the newest incident.
fn tried(sandbox: &Sandbox) -> Value {
    let newest = sandbox.export().pop().unwrap();
    newest["attempts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|attempt| json!([attempt["action"], attempt["outcome"]]))
        .collect()
}

#[test]
fn a_first_action_fails_is_undone_and_a_second_works() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[incident("A", &[("restart_service", "success")])]);
    let mut terminal = decide(&sandbox, &[]);
    terminal
        .sees("Next: restart_service")
        .sees("sh -c 'echo restart_service >> ran'")
        .answers("Run it?", "y");
    terminal.answers("Still failing", "w").answers("Still failing", "f").answers("Undo it?", "y");
    terminal.sees("AVOID").sees("Next: kill_idle_sessions").answers("Run it?", "y").sees("Fixed.");
    let screen = terminal.answers("What was the cause?", "").exits(0);
    assert_eq!(sandbox.read("ran"), "restart_service\nundo\nkill_idle_sessions\n");
    assert_eq!(
        tried(&sandbox),
        json!([["restart_service", "failure"], ["kill_idle_sessions", "success"]])
    );
    assert!(screen.lines().all(|line| line.trim_end().chars().count() <= 80), "{screen}");
}

#[test]
fn a_person_is_told_before_the_prompt_that_verify_passes() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[incident("A", &[("restart_service", "success")])]);
    sandbox.write("healthy", "");
    decide(&sandbox, &[]).sees("verify already passes").answers("Run it?", "n").exits(4);
}

#[test]
fn enter_alone_is_no() {
    let sandbox = Sandbox::new(CATALOGUE);
    decide(&sandbox, &[]).answers("Run it?", "maybe").answers("Type one of", "").exits(4);
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn a_person_may_pick_an_action_that_is_held_back() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[incident(
        "A",
        &[
            ("restart_service", "failure"),
            ("restart_proxy", "failure"),
            ("restart_proxy", "success"),
        ],
    )]);
    let mut terminal = decide(&sandbox, &[]);
    terminal
        .answers("Run it?", "p")
        .answers("Which action?", "restart_services")
        .answers("Type a number", "restart_proxy");
    terminal.answers("Run it?", "y").answers("How did it go?", "l").sees("To settle it").exits(6);
    assert_eq!(tried(&sandbox), json!([["restart_proxy", "unknown"]]));
}

#[test]
fn something_else_is_recorded_in_the_persons_words() {
    let sandbox = Sandbox::new(CATALOGUE);
    decide(&sandbox, &[])
        .answers("Run it?", "d")
        .answers("What did you do?", "paged the DBA")
        .answers("How did it go?", "s")
        .answers("What was the cause?", "")
        .exits(0);
    assert_eq!(tried(&sandbox), json!([["paged the DBA", "success"]]));
}

#[test]
fn not_this_incident_holds_for_the_open_incident_only() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[incident("A", &[("restart_service", "failure")])]);
    decide(&sandbox, &[])
        .answers("not this one", "x")
        .sees("A is set aside")
        .answers("Run it?", "n")
        .exits(4);
    let check = sandbox.on_outage("check", &["--action", "restart_service"]).exits(5);
    sandbox.run(&["close", check.json()["incident"].as_str().unwrap()]).exits(0);
    sandbox.on_outage("check", &["--action", "restart_service"]).exits(3);
}

#[test]
fn a_high_risk_action_needs_its_name_even_with_yes() {
    let sandbox = Sandbox::new(&CATALOGUE.replace("kind = \"kill_work\"", "risk = \"high\""));
    sandbox.ingest(&[incident("A", &[("kill_idle_sessions", "success")])]);
    decide(&sandbox, &[]).answers("Run it?", "y").answers("high risk", "y").exits(4);
    assert_eq!(sandbox.read("ran"), "");
    decide(&sandbox, &["--yes"]).answers("high risk", "kill_idle_sessions").exits(0);
}

#[test]
fn an_override_that_works_offers_the_retraction() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[incident("A", &[("kill_idle_sessions", "failure")])]);
    decide(&sandbox, &["--action", "kill_idle_sessions"]).sees("--override").exits(3);
    let mut terminal =
        decide(&sandbox, &["--action", "kill_idle_sessions", "--override", "another leak"]);
    terminal
        .answers("Run it?", "y")
        .answers("Retract 1 earlier failure", "y")
        .answers("What was the cause?", "")
        .exits(0);
    assert_eq!(sandbox.export()[0]["attempts"][0]["retracted"]["reason"], "another leak");
}

#[test]
fn the_gate_is_asked_again_after_the_prompt() {
    let sandbox = Sandbox::new(CATALOGUE);
    let mut terminal = decide(&sandbox, &[]);
    terminal.sees("Next: kill_idle_sessions");
    sandbox
        .on_outage("record", &["--action", "kill_idle_sessions", "--outcome", "harmful"])
        .exits(0);
    terminal.answers("Run it?", "y").sees("was not run").answers("What now?", "").exits(5);
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn nothing_runs_once_a_teammate_has_fixed_it() {
    let sandbox = Sandbox::new(CATALOGUE);
    let mut terminal = decide(&sandbox, &[]);
    terminal.sees("Next: kill_idle_sessions");
    sandbox.on_outage("record", &["--action", "restart_proxy", "--outcome", "success"]).exits(0);
    terminal.answers("Run it?", "y").sees("someone has just fixed").exits(4);
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn a_manual_step_is_printed_and_a_missing_parameter_asked_for() {
    let sandbox = Sandbox::new(
        "[actions.call]\ndescription = 'Call the DBA about the connections'\nparams.tier = { values = ['gold', 'tin'] }",
    );
    let mut terminal = decide(&sandbox, &[]);
    terminal
        .answers("one of gold, tin", "lead")
        .answers("is not one of", "gold")
        .sees("Call the DBA");
    terminal
        .answers("Do it?", "y")
        .answers("How did it go?", "s")
        .answers("What was the cause?", "")
        .exits(0);
    assert_eq!(sandbox.export()[0]["attempts"][0]["params"], json!({"tier": "gold"}));
}

#[test]
fn ctrl_c_ends_the_process_group_and_leaves_the_attempt_unknown() {
    let sandbox = Sandbox::new(
        "[actions.fix]\nrun = ['sh', '-c', 'sleep 600 & echo $! > child; echo under way; wait']",
    );
    let mut terminal = decide(&sandbox, &["--action", "fix"]);
    terminal.answers("Run it?", "y").sees("| under way").presses_ctrl('c').exits(6);
    wait_until("the grandchild is gone", || !is_alive(&sandbox.read("child")));
    assert_eq!(tried(&sandbox), json!([["fix", "unknown"]]));
}

#[test]
fn record_asks_for_what_is_missing_and_forget_asks_first() {
    let sandbox = Sandbox::new(CATALOGUE);
    let mut terminal = Terminal::start(&sandbox, &["record"]);
    terminal
        .answers("What was wrong?", SYMPTOMS)
        .answers("What did you do?", "bounce the pods")
        .answers("How did", "f")
        .exits(0);
    Terminal::start(&sandbox, &["record", "-a", "restart_proxy", "-o", "harmful"])
        .answers("Which incident?", "1")
        .exits(0);
    assert_eq!(
        tried(&sandbox),
        json!([["restart_service", "failure"], ["restart_proxy", "harmful"]])
    );
    let id = sandbox.export()[0]["id"].as_str().unwrap().to_owned();
    Terminal::start(&sandbox, &["forget", &id]).answers("Forget it?", "").exits(4);
    Terminal::start(&sandbox, &["forget", &id]).answers("Forget it?", "y").exits(0);
    assert!(sandbox.export().is_empty());
}

#[test]
fn confirm_walks_through_failures_first() {
    let sandbox = Sandbox::new(CATALOGUE);
    let said = |action, outcome| json!({"action": action, "outcome": outcome, "confirmed": false, "quote": format!("we {action}")});
    let attempts = [
        said("prayed", "success"),
        said("waited", "success"),
        said("sighed", "success"),
        said("kicked it", "failure"),
        said("left", "unknown"),
    ];
    sandbox.ingest(&[json!({"symptoms": SYMPTOMS, "attempts": attempts})]);
    let mut terminal = Terminal::start(&sandbox, &["confirm"]);
    terminal
        .sees("we kicked it")
        .answers("[a]ccept", "l")
        .answers("Which action", "restart_service");
    terminal.answers("we prayed", "r").answers("we waited", "c").answers("How did it go?", "t");
    terminal
        .answers("we sighed", "a")
        .answers("we left", "q")
        .sees("3 confirmed, 1 rejected")
        .exits(0);
    let expected = json!([
        ["prayed", "success"],
        ["waited", "temporary"],
        ["sighed", "success"],
        ["restart_service", "failure"],
        ["left", "unknown"]
    ]);
    assert_eq!(tried(&sandbox), expected);
}

#[test]
fn piped_alerts_still_get_a_picker_and_a_prompt() {
    let sandbox = Sandbox::new(CATALOGUE);
    let alert = |name, summary| json!({"labels": {"alertname": name, "service": "checkout"}, "annotations": {"summary": summary}, "status": {"state": "active"}});
    sandbox.write(
        "alerts.json",
        json!([
            alert("DiskFull", "the disk is full"),
            alert("PoolExhausted", "too many connections")
        ])
        .to_string(),
    );
    let mut pipeline = sandbox.program("sh");
    pipeline.args(["-c", "cat alerts.json | \"$0\" decide --alert -", BINARY]);
    Terminal::of(pipeline)
        .answers("Which alert?", "PoolExhausted")
        .answers("Run it?", "y")
        .answers("What was the cause?", "")
        .exits(0);
    assert_eq!(sandbox.export()[0]["alert"], "PoolExhausted");
}

#[test]
fn in_the_demo_the_stale_fix_really_fails_and_each_cause_gets_its_own() {
    let sandbox = Sandbox::new("");
    let mut terminal = Terminal::start(&sandbox, &["demo"]);
    terminal
        .answers("Run it?", "p")
        .answers("Which action?", "raise_pool_size")
        .answers("Run it?", "y");
    terminal
        .answers("Still failing", "f")
        .sees("Next: restart_service")
        .answers("Run it?", "y")
        .answers("Which earlier steps", "")
        .answers("What was the cause?", "a deadlock");
    terminal
        .sees("AVOID   restart_service")
        .sees("Next: kill_idle_sessions [use]")
        .answers("Run it?", "y")
        .answers("What was the cause?", "1")
        .exits(0);
}

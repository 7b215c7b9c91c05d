use serde_json::json;

use super::{BOUNCED, FIXES, both_readings, decide, knowing, read, report, shown};
use crate::{
    gate::CATALOGUE,
    support::{SYMPTOMS, Sandbox, incident, terminal::Terminal, with},
};

const FIXED: &str = "fixed it. Right?";
const FAILED: &str = "did not help. Right?";

#[test]
fn the_readings_behind_a_decision_are_asked_about_and_the_gate_is_asked_again() {
    let sandbox = knowing(both_readings());
    let mut terminal = decide(&sandbox, SYMPTOMS, &[]);
    terminal.sees("kill_idle_sessions is suggested").answers(FIXED, "y");
    // That made it `use`, and a proven fix is not kept waiting.
    terminal.sees("Next: kill_idle_sessions [use]").answers("Run it?", "y");
    terminal.answers("What was the cause?", "");
    terminal.sees("The pager went off").sees(&format!("> {BOUNCED}")).sees("Errors stayed high.");
    let screen = terminal.answers(FAILED, "y").exits(0);
    assert!(screen.lines().all(|line| line.trim_end().chars().count() <= 80), "{screen}");
    let attempts = &shown(&sandbox, "INC-87")["attempts"];
    assert_eq!([&attempts[0]["basis"], &attempts[1]["basis"]], ["person"; 2]);
}

#[test]
fn a_stated_failure_is_lifted_only_with_a_reason() {
    let failure = json!([read("bounced", "bounce the pods", "restart", "failure", BOUNCED)]);
    let sandbox = knowing(failure.clone());
    let mut terminal = decide(&sandbox, SYMPTOMS, &[]);
    terminal.answers(FAILED, "n").answers("Why?", "").sees("AVOID").answers("Run it?", "").exits(4);
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("restart_service"), "avoid");

    let sandbox = knowing(failure);
    let mut terminal = decide(&sandbox, SYMPTOMS, &["-a", "restart_service"]);
    terminal.answers(FAILED, "n").answers("Why?", "that was staging");
    terminal.sees("Next: restart_service [untried]").answers("Run it?", "").exits(4);
    assert_eq!(shown(&sandbox, "INC-87")["attempts"][0]["retracted"]["reason"], "that was staging");
}

#[test]
fn an_inferred_failure_is_corrected_in_one_key() {
    let failure = read("bounced", "bounce the pods", "restart", "failure", BOUNCED);
    let sandbox = knowing(json!([with(failure, json!({"inferred": true}))]));
    let mut terminal = decide(&sandbox, SYMPTOMS, &[]);
    terminal.answers(FAILED, "w").sees("Next: restart_service").answers("Run it?", "").exits(4);
    let attempt = &shown(&sandbox, "INC-87")["attempts"][0];
    assert_eq!((&attempt["outcome"], &attempt["inferred"]), (&json!("success"), &json!(false)));
    assert!(attempt["corrections"][0]["note"].as_str().unwrap().contains("corrected on review"));
}

#[test]
fn a_skip_goes_straight_to_the_fix_stores_nothing_and_is_not_asked_again() {
    let sandbox = knowing(both_readings());
    let before = shown(&sandbox, "INC-87");
    let screen = decide(&sandbox, SYMPTOMS, &[]).answers(FIXED, "").answers("Run it?", "").exits(4);
    assert!(!screen.contains(FAILED), "{screen}");
    let screen =
        decide(&sandbox, SYMPTOMS, &[]).answers(FAILED, "").answers("Run it?", "").exits(4);
    assert!(!screen.contains(FIXED), "{screen}");
    let screen = decide(&sandbox, SYMPTOMS, &[]).answers("Run it?", "").exits(4);
    assert!(!screen.contains("Right?"), "{screen}");
    assert_eq!(shown(&sandbox, "INC-87"), before);
}

#[test]
fn at_most_two_questions_come_before_the_fix() {
    let failed =
        |(action, kind)| read(action, action, kind, "failure", &format!("We tried {action}."));
    let tried = [
        ("restart_service", "restart"),
        ("restart_proxy", "restart"),
        ("raise_pool_size", "raise_limit"),
    ];
    let sandbox = knowing(tried.map(failed).into());
    let mut terminal = decide(&sandbox, SYMPTOMS, &[]);
    let screen = terminal.answers(FAILED, "y").answers(FAILED, "y").answers("Run it?", "").exits(4);
    assert_eq!(screen.matches(FAILED).count(), 2, "{screen}");
}

#[test]
fn nothing_is_asked_under_yes_in_a_dry_run_or_where_the_answer_changes_nothing() {
    let sandbox = knowing(both_readings());
    for (flag, code) in [("--yes", 4), ("--dry-run", 0)] {
        assert!(!decide(&sandbox, SYMPTOMS, &[flag]).exits(code).contains("Right?"));
    }
    let sandbox = Sandbox::new(CATALOGUE);
    let failure = json!([read("bounced", "bounce the pods", "restart", "failure", BOUNCED)]);
    sandbox.ingest(&[report(failure), incident("A", &[("restart_service", "failure")])]);
    assert!(!decide(&sandbox, SYMPTOMS, &[]).answers("Run it?", "").exits(4).contains("Right?"));
}

#[test]
fn close_asks_about_this_problems_readings_failures_first() {
    let sandbox = knowing(both_readings());
    let recorded = sandbox.on_outage("record", &["-a", "waited", "-o", "unknown"]).json();
    let mut terminal =
        Terminal::start(&sandbox, &["close", recorded["incident"].as_str().unwrap()]);
    terminal.answers("What was the cause?", "").answers(FAILED, "y").answers(FIXED, "n").exits(0);
    let report = shown(&sandbox, "INC-87");
    assert_eq!(report["attempts"][0]["confirmed"], true);
    assert_eq!(report["attempts"][1]["retracted"]["reason"], "rejected on review");
    assert_eq!(report["passages"][0]["text"], FIXES[1]);
}

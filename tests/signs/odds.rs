//! Choosing among fixes when signs mislead, and pointing a person to one that is withheld.

use serde_json::{Value, json};

use super::{CONFIG, measured, set_signs, tonight};
use crate::support::{SYMPTOMS, Sandbox, incident, terminal::Terminal, with};

fn nights(signs: &str, action: &str, times: usize) -> Vec<Value> {
    (0..times)
        .map(|n| measured(&format!("{action}-{signs}-{n}"), signs, &[(action, "success")]))
        .collect()
}

#[test]
fn many_nights_outweigh_the_one_that_happens_to_be_nearest() {
    // `noise` is yes tonight, as it was on the one night that poke worked.
    let history = [
        nights("ynn", "restart_app", 5),
        nights("yny", "restart_app", 1),
        nights("yny", "poke", 1),
    ];
    let sandbox = tonight("yny", &history.concat());
    assert_eq!(sandbox.on_outage("decide", &["-n"]).json()["choice"]["action"], "restart_app");
}

/// The choice when `poke` treats `down`, as `restart_app` does.
fn choice_of_two(today: &str, history: &[Vec<Value>]) -> Value {
    let sandbox = Sandbox::new(&format!("{CONFIG}treats = ['down']\n"));
    set_signs(&sandbox, today);
    sandbox.ingest(&history.concat());
    let decided = sandbox.on_outage("decide", &["-n"]);
    assert_eq!(["restart_app", "poke"].map(|action| decided.verdict(action)), ["use"; 2]);
    decided.json()["choice"]["action"].clone()
}

#[test]
fn odd_or_unknown_signs_do_not_count_against_a_long_record() {
    let history = [nights("ynn", "restart_app", 30), nights("ynn", "poke", 1)];
    for today in ["y??", "y?y"] {
        assert_eq!(choice_of_two(today, &history), "restart_app", "{today}");
    }
}

#[test]
fn failures_that_one_sign_sets_aside_still_lower_the_odds() {
    let worked = [nights("ynn", "restart_app", 3), nights("ynn", "poke", 2)];
    assert_eq!(choice_of_two("ynn", &worked), "restart_app");
    let failed = (0..9).map(|n| measured(&format!("F{n}"), "yyn", &[("restart_app", "failure")]));
    assert_eq!(choice_of_two("ynn", &[worked.concat(), failed.collect()]), "poke");
}

#[test]
fn a_fix_that_failed_on_a_cause_with_equal_signs_is_a_lead_and_never_the_choice() {
    let other_cause = measured("B", "nnn", &[("poke", "failure")]);
    let sandbox = tonight("nnn", &[nights("nnn", "poke", 3), vec![other_cause]].concat());
    let report = sandbox.on_outage("decide", &["--yes"]).json();
    assert_eq!((&report["choice"], &report["lead"]), (&json!(null), &json!("poke")));
    (Terminal::start(&sandbox, &["decide", SYMPTOMS, "-s", "checkout"]))
        .sees("Lead: poke is avoid, but has fixed this 3 times under these signs")
        .answers("[p]ick", "p")
        .answers("Which action?", "1")
        .answers("Why is it different", "")
        .answers("[p]ick", "n")
        .exits(5);
    let screen = (Terminal::start(&sandbox, &["decide", SYMPTOMS, "-s", "checkout"]))
        .answers("[p]ick", "p")
        .answers("Which action?", "restart_app")
        .answers("[p]ick", "n")
        .exits(4);
    assert_eq!((screen.matches("Lead:").count(), &*sandbox.read("ran")), (1, ""), "{screen}");

    sandbox.ingest(&[measured("C", "nnn", &[("poke", "harmful")])]);
    assert_eq!(sandbox.on_outage("decide", &["-n"]).json()["lead"], json!(null));
}

#[test]
fn a_success_from_before_an_upgrade_sets_no_later_failure_aside() {
    for (then, verdict) in [("16", "use"), ("14", "held")] {
        let worked = with(
            measured("A", "nny", &[("poke", "success")]),
            json!({"environment": {"postgres": then}}),
        );
        let sandbox = tonight("nnn", &[worked, measured("B", "nnn", &[("poke", "failure")])]);
        set_signs(&sandbox, "nny");
        assert_eq!(sandbox.on_outage("recall", &[]).verdict("poke"), verdict);
    }
}

#[test]
fn a_fix_that_relapsed_comes_after_one_that_held() {
    let relapse = measured("R", "ynn", &[("restart_app", "temporary")]);
    let history = [nights("ynn", "restart_app", 20), vec![relapse], nights("ynn", "poke", 1)];
    let sandbox = tonight("ynn", &history.concat());
    assert_eq!(sandbox.on_outage("decide", &["-n"]).json()["choice"]["action"], "poke");
}

#[test]
fn a_sign_that_always_came_with_one_fix_is_not_taken_for_chance() {
    // If it were, flush_redis would explain tonight as well as poke does.
    let sandbox = tonight("nyy", &nights("nny", "poke", 3));
    assert_eq!(sandbox.on_outage("decide", &["-n"]).json()["choice"]["action"], "poke");
}

#[test]
fn a_success_without_signs_is_no_lead_against_a_failure_under_todays() {
    let lead = |failure: Value| {
        let sandbox = tonight("nnn", &[incident("A", &[("poke", "success")]), failure]);
        sandbox.on_outage("decide", &["-n"]).json()["lead"].clone()
    };
    assert_eq!(lead(incident("B", &[("poke", "failure")])), "poke");
    assert_eq!(lead(measured("B", "nnn", &[("poke", "failure")])), json!(null));
}

#[test]
fn a_lead_claims_only_the_nights_that_had_todays_signs() {
    let failure = measured("B", "nnn", &[("poke", "failure")]);
    let history = [nights("nny", "poke", 2), vec![failure]].concat();
    (tonight("nnn", &history).run(&["decide", SYMPTOMS, "-s", "checkout", "-n"]))
        .says("has fixed this 2 times under other signs");
}

#[test]
fn a_fix_with_nothing_to_treat_is_no_lead_when_another_cause_shows() {
    let night = measured("A", "nyn", &[("restart_app", "failure"), ("flush_redis", "success")]);
    let tried = ["-a", "restart_app", "-o", "failure"];
    for (today, lead) in [("ynn", json!(null)), ("nny", json!(null)), ("nnn", json!("flush_redis"))]
    {
        let sandbox = tonight(today, std::slice::from_ref(&night));
        sandbox.on_outage("record", &tried).exits(0);
        assert_eq!(sandbox.on_outage("decide", &["-n"]).json()["lead"], lead, "{today}");
    }
}

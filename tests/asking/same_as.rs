use serde_json::{Value, json};

use super::{decide, shown};
use crate::{
    gate::CATALOGUE,
    need,
    support::{Run, SYMPTOMS, Sandbox, incident, postgres, with},
};

/// Only `similar` to [`SYMPTOMS`].
const ALIKE: &str = "checkout returns 401s, too many connections from postgres";
const BASKET: &str = "the basket spins forever and nobody can pay";
const TILLS: &str = "tills in the shops print no receipts";
const QUESTION: &str = "Is this INC-87 again?";

fn inc_87() -> Value {
    incident("INC-87", &[("restart_service", "failure"), ("kill_idle_sessions", "success")])
}

fn knowing_inc_87() -> Sandbox {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[inc_87()]);
    sandbox
}

fn on(sandbox: &Sandbox, verb: &str, symptoms: &str, args: &[&str]) -> Run {
    sandbox.run(&[&[verb, symptoms, "-s", "checkout", "--json"], args].concat())
}

fn verdict(sandbox: &Sandbox, symptoms: &str, action: &str) -> String {
    on(sandbox, "recall", symptoms, &[]).verdict(action)
}

/// A closed incident in which `action` failed, and that was `other` again.
fn joined(sandbox: &Sandbox, symptoms: &str, action: &str, other: &str) -> String {
    let args = ["-a", action, "-o", "failure", "--same-as", other];
    let id = on(sandbox, "record", symptoms, &args).exits(0).json()["incident"].clone();
    sandbox.run(&["close", id.as_str().unwrap()]).exits(0);
    id.as_str().unwrap().to_owned()
}

#[test]
fn a_yes_binds_today_and_from_then_on_and_x_takes_it_back() {
    let sandbox = knowing_inc_87();
    let mut terminal = decide(&sandbox, ALIKE, &[]);
    terminal.answers(QUESTION, "y").sees("AVOID").sees("restart_service");
    terminal.answers("Run it?", "").exits(4);
    assert_eq!(verdict(&sandbox, ALIKE, "restart_service"), "avoid");
    assert_eq!(sandbox.export().len(), 2, "it is no merge");

    let screen =
        decide(&sandbox, ALIKE, &[]).answers("Run it?", "x").answers("Run it?", "").exits(4);
    assert!(!screen.contains(QUESTION), "{screen}");
    assert_eq!(verdict(&sandbox, ALIKE, "restart_service"), "untried");
    assert_eq!(shown(&sandbox, "INC-87")["same_as"][0]["retracted"], true);
}

#[test]
fn a_no_is_recorded_and_a_skip_is_not_asked_again() {
    for (answer, set_aside) in [("n", true), ("", false)] {
        let sandbox = knowing_inc_87();
        decide(&sandbox, ALIKE, &[]).answers(QUESTION, answer).answers("Run it?", "").exits(4);
        let screen = decide(&sandbox, ALIKE, &[]).answers("Run it?", "").exits(4);
        assert!(!screen.contains(QUESTION), "{screen}");
        let today = sandbox.export().pop().unwrap();
        assert_eq!((today["not_same"].is_array(), today["same_as"].is_null()), (set_aside, true));
    }
}

#[test]
fn it_is_not_asked_of_a_script_of_a_stranger_or_of_an_incident_without_evidence() {
    assert!(!decide(&knowing_inc_87(), ALIKE, &["--yes"]).exits(4).contains("again?"));
    let empty = Sandbox::new(CATALOGUE);
    empty.ingest(&[incident("INC-87", &[])]);
    for (sandbox, symptoms) in [(empty, ALIKE), (knowing_inc_87(), TILLS)] {
        let screen = decide(&sandbox, symptoms, &[]).sees("[p]ick").screen.clone();
        assert!(!screen.contains("again?"), "{screen}");
    }
}

#[test]
fn the_wordings_are_one_problem_in_every_direction_and_through_an_export() {
    let sandbox = knowing_inc_87();
    // Nobody has named this one, but it has the words of one that was named.
    sandbox.ingest(&[incident("INC-88", &[("kill_idle_sessions", "failure")])]);
    joined(&sandbox, BASKET, "restart_proxy", "INC-87");
    joined(&sandbox, TILLS, "raise_pool_size", "INC-87");
    let restored = Sandbox::new(CATALOGUE);
    restored.ingest(&sandbox.export());
    assert_eq!(restored.export(), sandbox.export());
    restored.ingest(&[with(inc_87(), json!({"title": "Imported again"}))]);
    for (memory, symptoms) in [(&sandbox, BASKET), (&sandbox, TILLS), (&restored, SYMPTOMS)] {
        let recall = on(memory, "recall", symptoms, &[]);
        let all = ["restart_service", "restart_proxy", "raise_pool_size", "kill_idle_sessions"];
        assert_eq!(all.map(|action| recall.verdict(action)), ["avoid"; 4], "{symptoms}");
    }
    let report = sandbox.run(&["report", "--since", "2020-01-01", "--json"]).json();
    assert_eq!(report["problems"].as_array().unwrap().len(), 1, "{report:#}");
}

#[test]
fn a_success_earns_use_only_when_a_person_names_it_and_nothing_differs() {
    let sandbox = knowing_inc_87();
    let named = |symptoms, more: &[&str]| {
        let args = [&["--same-as", "INC-87"], more].concat();
        on(&sandbox, "recall", symptoms, &args).verdict("kill_idle_sessions")
    };
    assert_eq!(named(BASKET, &[]), "use");
    assert_eq!(named(BASKET, &["-e", "postgres=17"]), "review");
    assert_eq!(named("checkout returns 503s, too many connections from redis", &[]), "review");
    on(&sandbox, "check", BASKET, &["-a", "restart_service", "--same-as", "INC-87"]).exits(3);
    on(&sandbox, "decide", BASKET, &["-n", "--same-as", "INC-87"]).exits(0);
    on(&sandbox, "record", BASKET, &["-a", "x", "-o", "failure", "--same-as", "INC-0"]).exits(1);
    assert_eq!(sandbox.export().len(), 1, "none of that stores anything");

    joined(&sandbox, TILLS, "restart_proxy", "INC-87");
    assert_eq!(verdict(&sandbox, TILLS, "kill_idle_sessions"), "review");
    on(&sandbox, "decide", BASKET, &["--yes", "--same-as", "INC-87"]).exits(0);
    assert_eq!(sandbox.read("ran"), "kill_idle_sessions\n");
    assert_eq!(verdict(&sandbox, BASKET, "restart_proxy"), "avoid");
}

#[test]
fn a_wrong_answer_is_taken_back_with_a_reason_and_can_be_given_again() {
    let sandbox = knowing_inc_87();
    let id = joined(&sandbox, BASKET, "restart_proxy", "INC-87");
    let before = sandbox.export();
    let retract =
        |reason| sandbox.run(&["retract", "INC-87", "--same-as", &id, "--reason", reason]);
    retract(" ").exits(2);
    retract("that was the CDN").exits(0);
    sandbox.ingest(&before);
    assert_eq!(verdict(&sandbox, BASKET, "restart_service"), "untried");
    assert_eq!(verdict(&sandbox, SYMPTOMS, "restart_proxy"), "untried");

    sandbox.run(&["close", &id, "--same-as", &id]).exits(2);
    assert_eq!(
        sandbox.run(&["close", &id, "--same-as", "INC-87", "--json"]).json()["changed"],
        true
    );
    assert_eq!(verdict(&sandbox, BASKET, "restart_service"), "avoid");
    sandbox.run(&["show", &id]).says("same as INC-87");
}

#[test]
fn forgetting_an_incident_leaves_those_that_it_joined_one_problem() {
    let sandbox = knowing_inc_87();
    joined(&sandbox, BASKET, "restart_proxy", "INC-87");
    joined(&sandbox, TILLS, "raise_pool_size", "INC-87");
    sandbox.run(&["forget", "INC-87", "--yes"]).exits(0);
    assert_eq!(verdict(&sandbox, BASKET, "raise_pool_size"), "avoid");
    assert_eq!(verdict(&sandbox, BASKET, "restart_service"), "untried");
}

#[test]
fn a_chain_that_is_too_long_to_follow_degrades_the_answer() {
    let key = |n: usize| format!("{n:026}");
    let link = |n: usize| {
        let symptoms = if n == 0 { BASKET.to_owned() } else { format!("w{}", "z".repeat(n)) };
        let said = json!([{"other": key(n + 1), "number": 1, "author": "", "at": null}]);
        with(
            incident(&format!("C{n}"), &[]),
            json!({"key": key(n), "symptoms": symptoms, "same_as": said}),
        )
    };
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&(0..30).map(link).collect::<Vec<_>>());
    assert_eq!(on(&sandbox, "recall", BASKET, &[]).json()["degraded"], json!(["same_as"]));
}

#[test]
fn every_host_of_a_team_has_the_wording() {
    let url = need!(postgres::team());
    let config = format!("database.timeout = '90s'\n{CATALOGUE}");
    let [ours, theirs] = [(); 2].map(|()| postgres::member(&url, &config));
    ours.ingest(&[inc_87()]);
    let id = joined(&ours, BASKET, "restart_proxy", "INC-87");
    assert_eq!(verdict(&theirs, BASKET, "restart_service"), "avoid");
    assert_eq!(verdict(&theirs, SYMPTOMS, "restart_proxy"), "avoid");

    ours.run(&["confirm", "--incident", "INC-87", "--symptoms", TILLS]).exits(0);
    assert_eq!(verdict(&theirs, TILLS, "restart_proxy"), "avoid");
    theirs.run(&["retract", &id, "--same-as", "INC-87", "--reason", "no"]).exits(0);
    assert_eq!(verdict(&ours, BASKET, "restart_service"), "untried");
}

#[test]
#[ignore = "it builds release 0.1"]
fn an_old_client_grants_no_use_once_a_wording_is_joined() {
    let (binary, url) = (crate::signs::upgrade::old_binary(), postgres::team().unwrap());
    let config = format!("database.timeout = '90s'\n{CATALOGUE}");
    let [new, old] = [(); 2].map(|()| postgres::member(&url, &config));
    let recall = || {
        let args = ["recall", SYMPTOMS, "-s", "checkout", "--json"];
        Run::from(old.program(&binary).args(args).output().unwrap())
    };
    new.ingest(&[inc_87()]);
    assert_eq!(recall().verdict("kill_idle_sessions"), "use");
    joined(&new, BASKET, "kill_idle_sessions", "INC-87");
    let recall = recall().says("upgrade");
    assert_eq!(
        ["restart_service", "kill_idle_sessions"].map(|one| recall.verdict(one)),
        ["avoid", "review"]
    );
}

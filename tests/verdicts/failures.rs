//! What must not lose a failure.

use serde_json::json;

use super::{catalogue, first_attempt, remembering, tried};
use crate::support::{SYMPTOMS, incident, with};

#[test]
fn a_harmful_attempt_that_names_two_actions_binds_both() {
    for words in ["restart/rollback", "rollback with a restart", "a rollback followed by a restart"]
    {
        let sandbox = remembering(&[incident("A", &[(words, "harmful")])]);
        let recall = sandbox.on_outage("recall", &[]);
        for action in ["restart_service", "roll_back"] {
            assert!(["avoid", "held"].contains(&&*recall.verdict(action)), "{words}: {action}");
        }
    }
    let sandbox = remembering(&[
        incident("A", &[("killed idle sessions and restarted the service", "harmful")]),
        incident("B", &[("restart_service", "success")]),
        incident("C", &[("kill_idle_sessions", "success")]),
    ]);
    let decide = sandbox.on_outage("decide", &["--yes"]);
    assert_eq!(
        ["restart_service", "kill_idle_sessions"].map(|one| decide.verdict(one)),
        ["avoid"; 2]
    );
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn an_actions_own_command_binds_it() {
    let sandbox = remembering(&[incident("B", &[("reboot", "success")])]);
    sandbox.on_outage("record", &["-a", "touch rebooted-web-3", "-o", "harmful"]).exits(0);
    sandbox.on_outage("check", &["-a", "reboot"]).exits(3);
    for command in
        ["touch", "touch -c", "touch -d now", "flock /tmp/x touch", "docker exec app touch"]
    {
        let command = format!("--allow untried -- {command} rebooted-web-3");
        sandbox.on_outage("check", &Vec::from_iter(command.split(' '))).exits(3);
    }
    for (step, code) in [("Do not wait, run", 3), ("Never scale, just run", 3), ("Do not run", 0)] {
        sandbox.write("steps.md", format!("# Steps\n\n1. {step} `touch rebooted-web-3`.\n"));
        sandbox.on_outage("check", &["--runbook", "steps.md"]).exits(code);
    }
}

#[test]
fn a_failed_command_is_avoid_without_an_action_too() {
    let sandbox = remembering(&[incident("A", &[("redis-cli flushall", "harmful")])]);
    sandbox.on_outage("check", &["--allow", "untried", "--", "redis-cli", "flushall"]).exits(3);
    sandbox.write("steps.sh", "#!/bin/sh\nredis-cli flushall\n");
    sandbox.on_outage("check", &["--runbook", "steps.sh"]).exits(3);
}

#[test]
fn every_check_is_as_strict_as_yes() {
    let renamed =
        remembering(&[incident("A", &[("kick_pods", "failure"), ("roll_back", "success")])]);
    let mut degraded = remembering(&[incident("A", &[("roll_back", "success")])]);
    degraded.without_model();
    for sandbox in [renamed, degraded] {
        sandbox.write("known.md", "# Steps\n\n1. Roll back.\n");
        sandbox.write("unknown.sh", "#!/bin/sh\nuptime\n");
        sandbox.on_outage("decide", &["--yes"]).exits(4);
        sandbox.on_outage("check", &["-a", "roll_back"]).exits(4);
        for runbook in ["known.md", "unknown.sh"] {
            sandbox.on_outage("check", &["--runbook", runbook, "--allow", "review"]).exits(4);
        }
    }
}

#[test]
fn a_failure_stands_when_its_record_is_renamed_or_reworded() {
    let failed = incident("A", &[("restart_service", "failure")]);
    for edit in [json!({"service": "shop"}), json!({"symptoms": "the printer is on fire"})] {
        let sandbox =
            remembering(&[failed.clone(), incident("B", &[("restart_service", "success")])]);
        assert_eq!(sandbox.ingest(&[with(failed.clone(), edit)])["updated"], 1);
        for memory in [&sandbox, &remembering(&sandbox.export())] {
            memory.on_outage("check", &["-a", "restart_service"]).exits(3);
            memory.run(&["retract", &first_attempt(memory, "A"), "--reason", "mended"]).exits(0);
            memory.on_outage("check", &["-a", "restart_service"]).exits(0);
        }
    }
}

#[test]
fn a_confirmed_failure_cannot_be_linked_away() {
    let sandbox = remembering(&[
        incident("A", &[("restart_service", "failure")]),
        incident("B", &[("restart_service", "success")]),
    ]);
    sandbox
        .run(&["confirm", &first_attempt(&sandbox, "A"), "--action", "restart_proxy"])
        .exits(2)
        .says("faildna retract");
    sandbox.on_outage("check", &["-a", "restart_service"]).exits(3);
}

#[test]
fn a_failure_that_has_only_a_kind_can_be_linked_within_it() {
    let sandbox = remembering(&[tried(
        "B",
        json!({"action": "kicked it", "kind": "restart", "outcome": "harmful"}),
    )]);
    let link =
        |action| sandbox.run(&["confirm", &first_attempt(&sandbox, "B"), "--action", action]);
    link("roll_back").exits(2);
    link("restart_proxy").exits(0);
}

#[test]
fn a_merge_keeps_two_failures_of_one_kind() {
    let sandbox = remembering(&[incident("B", &[("restart_proxy", "success")])]);
    let story = format!(
        "# Outage of 2026-03-01\n\n{SYMPTOMS}. We restarted the proxy, which did not help.\n"
    );
    sandbox.write("note.md", story);
    sandbox.run(&["ingest", "note.md", "--service", "checkout"]).exits(0);
    let written = sandbox.export().into_iter().find(|one| one["id"] != "B").unwrap()["id"].clone();
    let live = sandbox.on_outage("record", &["-a", "restart_service", "-o", "failure"]).json();
    sandbox.run(&["merge", written.as_str().unwrap(), live["incident"].as_str().unwrap()]).exits(0);
    for memory in [&sandbox, &remembering(&sandbox.export())] {
        let recall = memory.on_outage("recall", &[]);
        assert_eq!(
            ["restart_service", "restart_proxy"].map(|one| recall.verdict(one)),
            ["avoid"; 2]
        );
    }
}

#[test]
fn a_failure_with_other_parameters_is_held_back_and_not_banned() {
    let failed = json!({"action": "link", "outcome": "failure", "params": {"release": "v41"}});
    let sandbox = remembering(&[tried("A", failed)]);
    let check = |release| sandbox.on_outage("check", &["--allow", "review", "--", "link", release]);
    check("v41").exits(3);
    let other = check("v40").exits(4).says("that was with release=v41").json();
    assert_eq!(json!([other["verdict"], other["offered"]]), json!(["review", false]));
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("link"), "avoid");
}

#[test]
fn a_renamed_action_with_an_alias_keeps_its_failure() {
    let sandbox = remembering(&[incident("A", &[("roll_back", "failure")])]);
    let renamed = "[actions.revert]\naliases = ['roll_back']";
    sandbox.write("config.toml", catalogue().replace("[actions.roll_back]", renamed));
    sandbox.on_outage("check", &["-a", "revert"]).exits(3);
}

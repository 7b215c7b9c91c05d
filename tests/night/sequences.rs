//! Fixes that take several steps.

use serde_json::json;

use super::{SEQUENCE, break_it, decide, hours_ago, record, shop, verdicts};
use crate::{
    signs,
    support::{SYMPTOMS, Sandbox, incident, with},
};

const STEPS_AND_WHOLE: [&str; 3] = ["link_release", "restart_app", SEQUENCE];
const NAMED: &str = "[actions.roll_back]\nsteps = ['link_release', 'restart_app']\n";

/// Each step failed alone, ten days ago, and then the two worked together.
pub fn learned(more_config: &str) -> Sandbox {
    let sandbox = shop(more_config);
    let id = record(&sandbox, "restart_app", "failure", &["--at", "10d ago"]);
    let then = ["--incident", &id, "--at", "10d ago"];
    record(&sandbox, "link_release", "failure", &then);
    record(&sandbox, "restart_app", "success", &[&then[..], &["--with", "link_release"]].concat());
    sandbox
}

#[test]
fn a_night_of_two_steps_is_learned_at_the_prompt() {
    let sandbox = shop("");
    (decide(&sandbox, &["--action", "restart_app"]))
        .answers("Run it?", "y")
        .answers("[n]eeds another step", "f")
        .answers("Undo it?", "n")
        .answers("[p]ick", "p")
        .answers("Which action?", "link_release")
        .answers("Run it?", "y")
        .answers("[n]eeds another step", "n")
        .sees("link_release: needs another step")
        .answers("[p]ick", "p")
        .answers("Which action?", "restart_app")
        .answers("Why is it different", "the link has moved")
        .answers("Run it?", "y")
        .sees("1 * link_release")
        .answers("Which earlier steps were part of the fix?", "")
        .sees("Fixed. Recorded link_release, then restart_app: success")
        .answers("What was the cause?", "bad release")
        .exits(0);
    let next_time = shop("");
    next_time.ingest(&sandbox.export());
    next_time
        .write("config.toml", super::CONFIG.replace("verify_for", "hold_for = '0s'\nverify_for"));
    let screen = decide(&next_time, &[])
        .sees("Next: link_release, then restart_app [use]")
        .sees("run 1   ops link")
        .sees("run 2   ops restart")
        .answers("Run it?", "y")
        .answers("What was the cause?", "1")
        .exits(0);
    assert!(screen.contains("only one step of the fix") && !screen.contains("AVOID"), "{screen}");
    assert_eq!(next_time.read("ran"), "link\nrestart\n");
}

#[test]
fn the_sequence_runs_as_one_and_neither_step_runs_alone() {
    for (config, name) in [("", SEQUENCE), (NAMED, "roll_back")] {
        let sandbox = learned(config);
        assert_eq!(
            verdicts(&sandbox, ["link_release", "restart_app", name]),
            ["held", "held", "use"]
        );
        sandbox.on_outage("check", &["-a", "restart_app", "--allow", "review"]).exits(4);
        sandbox.on_outage("check", &["-a", "link_release,restart_app"]).exits(0);
        sandbox.on_outage("check", &["--", "ops link && ops restart"]).exits(0);
        sandbox.on_outage("check", &["--", "ops link && ops restart; rm x"]).exits(4);
        let report = sandbox.on_outage("decide", &["--yes"]).exits(0).json();
        assert_eq!(
            report["choice"]["steps"][1],
            json!({"action": "restart_app", "command": ["ops", "restart"]})
        );
        assert_eq!(sandbox.read("ran"), "link\nrestart\n");
    }
}

#[test]
fn a_step_that_breaks_stops_it_and_the_undos_are_offered_in_reverse() {
    let sandbox = shop(
        "[actions.warm]\nrun = ['ops', 'warm']\n[actions.all]\nsteps = ['link_release', 'restart_app', 'warm', 'link_release']\n",
    );
    sandbox.write("broken-warm", "");
    (decide(&sandbox, &["--action", "all"]).answers("Run it?", "y"))
        .sees("of warm exited with 7")
        .answers("ops unrestart", "y")
        .answers("ops unlink", "y")
        .answers("[p]ick", "n")
        .exits(6);
    assert_eq!(sandbox.read("ran"), "link\nrestart\nwarm\nunrestart\nunlink\n");

    let alone = learned("");
    alone.write("broken-restart", "");
    alone.on_outage("decide", &["--yes"]).exits(6).says("link_release ran; to undo it: ops unlink");
    assert_eq!(alone.read("ran"), "link\nrestart\n");
}

#[test]
fn a_runbook_passes_with_the_steps_in_order_and_lists_what_is_unknown() {
    let sandbox = learned("[actions.other]\nverify = ['ops', 'probe']\n");
    let check = |steps: &str| {
        sandbox.write("runbook.md", format!("# {SYMPTOMS}\n\n```sh\n{steps}\n```\n"));
        sandbox.run(&["check", "--runbook", "runbook.md", "-s", "checkout", "--json"])
    };
    let report = check("tail -n 5 log\nops link\n./warm-caches --all\nops restart\nops probe")
        .exits(0)
        .json();
    assert_eq!(report["steps"][1]["action"], SEQUENCE);
    assert_eq!(report["unknown_commands"], json!([{"line": 6, "text": "./warm-caches --all"}]));
    sandbox
        .run(&["check", "--runbook", "runbook.md", "-s", "checkout"])
        .says("runbook.md:6: not in the catalogue");
    check("ops restart\nops link").exits(4);
    check("ops restart").exits(4);
    check("ops link || exit 1\nops restart").exits(0);
    check("ops link ||\n  ops restart").exits(4);
    check("if [ -e old ]; then\n  ops link\nelse\n  ops restart\nfi").exits(4);
}

#[test]
fn a_sequence_fails_however_its_steps_were_taken() {
    let whole = json!({"action": "restart_app", "with": ["link_release"], "outcome": "failure"});
    for (attempts, verdict) in [
        (json!([whole]), "avoid"),
        (
            incident("", &[("link_release", "failure"), ("restart_app", "failure")])["attempts"]
                .clone(),
            "avoid",
        ),
        (
            incident("", &[("restart_app", "failure"), ("link_release", "failure")])["attempts"]
                .clone(),
            "use",
        ),
        (incident("", &[("link_release", "harmful")])["attempts"].clone(), "avoid"),
    ] {
        let sandbox = learned("");
        sandbox.ingest(&[with(
            incident("B", &[]),
            json!({"attempts": attempts, "started_at": hours_ago(48)}),
        )]);
        assert_eq!(verdicts(&sandbox, [SEQUENCE]), [verdict], "{attempts}");
    }
}

#[test]
fn naming_steps_in_the_config_lifts_no_failure() {
    let sandbox = shop(NAMED);
    assert_eq!(verdicts(&sandbox, ["roll_back"]), ["untried"]);
    sandbox.ingest(&[incident("A", &[("restart_app", "failure")])]);
    assert_eq!(verdicts(&sandbox, ["restart_app", "roll_back"]), ["avoid", "held"]);
    sandbox
        .on_outage("check", &["--allow", "review,untried", "--", "ops link; ops restart"])
        .exits(3);
}

#[test]
fn steps_that_failed_in_order_do_not_hide_the_sequence_that_worked_since() {
    let in_order = [("link_release", "failure"), ("restart_app", "failure")];
    let same_night = shop("");
    in_order.iter().for_each(|(action, outcome)| drop(record(&same_night, action, outcome, &[])));
    record(&same_night, "restart_app", "success", &["--with", "link_release"]);
    assert_eq!(verdicts(&same_night, STEPS_AND_WHOLE), ["held", "held", "use"]);

    let earlier_night = learned("");
    earlier_night.ingest(&[with(incident("B", &in_order), json!({"started_at": hours_ago(500)}))]);
    assert_eq!(verdicts(&earlier_night, STEPS_AND_WHOLE), ["avoid", "avoid", "use"]);
}

#[test]
fn a_step_is_still_the_fix_for_another_cause() {
    let sandbox = Sandbox::new(signs::CONFIG);
    let steps = json!([{"action": "restart_app", "outcome": "failure"}, {"action": "restart_app", "with": ["flush_redis"], "outcome": "success"}]);
    let crashed = signs::measured("A", "ynn", &[("restart_app", "success")]);
    sandbox.ingest(&[crashed, with(signs::measured("B", "yyn", &[]), json!({"attempts": steps}))]);
    for (today, expected) in [("ynn", ["use", "held"]), ("yyn", ["held", "use"])] {
        signs::set_signs(&sandbox, today);
        assert_eq!(verdicts(&sandbox, ["restart_app", "flush_redis, then restart_app"]), expected);
    }
}

#[test]
fn a_sign_that_none_of_its_steps_treats_frees_no_step() {
    let sandbox = Sandbox::new(&format!("{}treats = ['noise']\n", signs::CONFIG));
    let steps = json!([{"action": "restart_app", "outcome": "failure"}, {"action": "restart_app", "with": ["flush_redis"], "outcome": "success"}]);
    sandbox.ingest(&[with(signs::measured("B", "yyn", &[]), json!({"attempts": steps}))]);
    for (today, expected) in [("yyy", "held"), ("ynn", "review")] {
        signs::set_signs(&sandbox, today);
        assert_eq!(verdicts(&sandbox, ["restart_app"]), [expected]);
    }
}

#[test]
fn a_changed_step_or_one_outside_the_catalogue_earns_no_use() {
    let sandbox = shop("");
    let step = |action: &str, command: &str| json!({"action": action, "command": ["ops", command]});
    let past = |steps| {
        with(
            incident("A", &[]),
            json!({"attempts": [{"action": "restart_app", "outcome": "success", "steps": steps}]}),
        )
    };
    sandbox.ingest(&[past([step("link_release", "link-old"), step("restart_app", "restart")])]);
    assert_eq!(verdicts(&sandbox, STEPS_AND_WHOLE), ["held", "held", "review"]);

    sandbox.ingest(&[past([step("edited the link", "edit"), step("restart_app", "restart")])]);
    break_it(&sandbox, "bad");
    sandbox.on_outage("decide", &["--yes"]).exits(4).says("edited the link, then restart_app");
    assert_eq!(sandbox.read("ran"), "");
    sandbox.ingest(&[incident("B", &[("restart_app", "harmful")])]);
    assert_eq!(sandbox.on_outage("recall", &[]).json()["by_hand"], json!([]));
}

#[test]
fn mistakes_in_steps_are_named() {
    for (steps, complaint) in [
        ("steps = ['link_release']", "2 to 10 steps"),
        ("steps = ['link_release', 'restart']", "\"restart\" is not an action"),
        ("steps = ['link_release', 'both']", "has steps itself"),
        ("steps = ['link_release', 'restart_app']\nrun = ['true']", "no run, undo or timeout"),
    ] {
        shop(&format!("[actions.both]\n{steps}\n")).run(&["list"]).exits(1).says(complaint);
    }
}

#[test]
fn every_way_of_recording_it_gives_the_same_sequence() {
    let pin = "[actions.pin]\nrun = ['ops', 'pin', '{to}']\nparams.to = { pattern = 'v[0-9]+' }\n";
    for (action, with) in [
        ("pin,restart_app", &[][..]),
        ("pin, then restart_app", &[]),
        ("restart_app", &["--with", "pin"]),
    ] {
        let sandbox = shop(pin);
        record(
            &sandbox,
            action,
            "success",
            &[with, &["--param", "to=v40", "--at", "3d ago"]].concat(),
        );
        let choice = sandbox.on_outage("decide", &["-n"]).exits(0).json()["choice"].clone();
        assert_eq!(
            (&choice["verdict"], &choice["steps"][0]["command"]),
            (&json!("use"), &json!(["ops", "pin", "v40"]))
        );
    }
}

#[test]
fn doing_the_broken_last_step_by_hand_settles_the_sequence() {
    let sandbox = learned("");
    sandbox.write("broken-restart", "");
    sandbox.on_outage("decide", &["--yes"]).exits(6);
    let recorded = sandbox.on_outage("record", &["-a", "restart_app", "-o", "success"]).json();
    assert_eq!((&recorded["settled"], &recorded["action"]), (&json!(true), &json!(SEQUENCE)));
}

#[test]
fn the_draft_carries_the_sequence_into_another_memory() {
    let (original, other) = (learned(""), shop(""));
    let id = original.export()[0]["id"].as_str().unwrap().to_owned();
    let draft = original.run(&["show", &id, "--markdown"]).exits(0).stdout;
    for (sandbox, whole) in [(&original, "use"), (&other, "review")] {
        sandbox.write("draft.md", &draft);
        sandbox.run(&["ingest", "draft.md"]).exits(0);
        assert_eq!(verdicts(sandbox, STEPS_AND_WHOLE), ["held", "held", whole]);
    }
}

#[test]
fn a_step_that_failed_alone_is_no_failure_to_the_backtest_and_is_described() {
    let sandbox = learned("");
    let fix = json!({"action": "restart_app", "with": ["link_release"], "outcome": "success"});
    let attempts = json!([{"action": "link_release", "outcome": "failure"}, fix]);
    let later = json!({"started_at": super::hours_ago(1), "attempts": attempts});
    sandbox.ingest(&[crate::support::with(incident("Z", &[]), later)]);
    assert_eq!(sandbox.run(&["backtest", "--json"]).json()["stopped"], json!([]));
    (sandbox.run(&["decide", SYMPTOMS, "-s", "checkout", "-n"]))
        .says("the last good release; restart_app");
}

#[test]
fn the_backtest_counts_a_step_that_failed_alone_after_the_fix() {
    let sandbox = shop("");
    let fix = json!({"action": "restart_app", "with": ["link_release"], "outcome": "temporary"});
    let alone = json!({"action": "link_release", "outcome": "failure"});
    let night = json!({"started_at": hours_ago(1), "attempts": [fix, alone]});
    sandbox.ingest(&[with(incident("Z", &[]), night)]);
    assert_eq!(verdicts(&sandbox, ["link_release"]), ["avoid"]);
    assert_eq!(sandbox.run(&["backtest", "--json"]).json()["failures"], 1);
}

//! Which signs and causes are stored, and who may change them.

use serde_json::json;

use super::{measured, set_signs, signs, tonight};
use crate::support::{SYMPTOMS, Sandbox, incident, terminal::Terminal};

fn look(sandbox: &Sandbox) -> Terminal {
    Terminal::start(sandbox, &["decide", SYMPTOMS, "-s", "checkout"])
}

#[test]
fn a_look_after_a_fix_by_hand_does_not_store_it_under_healthy_signs() {
    let tell_by_hand = |sandbox: &Sandbox| {
        (look(sandbox).answers("[N]", "d").answers("What did you do", "restart_app"))
            .answers("How did it go?", "s")
            .answers("What was the cause?", "")
            .exits(0);
    };
    let record = |sandbox: &Sandbox| {
        look(sandbox).answers("[N]", "n").exits(5);
        sandbox.run(&["run", "--", "true"]).exits(0);
        sandbox.on_outage("record", &["-a", "restart_app", "-o", "success"]).exits(0);
    };
    for tell in [tell_by_hand, record] {
        let sandbox = tonight("ynn", &[]);
        look(&sandbox).answers("[N]", "n").exits(4);
        set_signs(&sandbox, "nnn");
        tell(&sandbox);
        assert_eq!(sandbox.export()[0]["attempts"][0]["signs"], signs("ynn"));
    }
}

#[test]
fn record_takes_the_last_reading_and_reads_nothing() {
    let sandbox = tonight("yny", &[]);
    look(&sandbox).answers("[N]", "n").exits(4);
    set_signs(&sandbox, "ynn");
    look(&sandbox).answers("[N]", "n").exits(4);
    set_signs(&sandbox, "yyy");
    sandbox.on_outage("record", &["-a", "poke", "-o", "failure"]).exits(0);
    sandbox
        .on_outage("record", &["-a", "poke", "-o", "failure", "--sign", "dwon=no"])
        .exits(2)
        .says("nearest is down");
    sandbox.on_outage("record", &["-a", "rang", "-o", "success", "--sign", "full=yes"]).exits(0);
    let id = sandbox.export()[0]["id"].clone();
    sandbox
        .on_outage("record", &["-a", "poke", "-o", "failure"])
        .exits(0)
        .says("no signs were read for it");
    let (first, second): (Vec<_>, Vec<_>) =
        sandbox.export().into_iter().partition(|one| one["id"] == id);
    let attempts = &first[0]["attempts"];
    assert_eq!(
        [&first[0]["signs"], &attempts[0]["signs"], &attempts[1]["signs"]],
        ["yny", "ynn", "yyn"].map(signs).each_ref()
    );
    assert_eq!(second[0]["attempts"][0].get("signs"), None);
}

#[test]
fn an_attempt_has_the_signs_from_just_before_it() {
    let sandbox = tonight("yn?", &[]);
    let report = sandbox
        .on_outage("decide", &["--yes", "-a", "restart_app", "--allow", "untried"])
        .exits(0)
        .json();
    assert_eq!(
        json!([report["signs"], report["unknown_signs"]]),
        json!([signs("yn?"), {"noise": "it exited with 2"}])
    );
    assert_eq!(sandbox.export()[0]["attempts"][0]["signs"], json!({"down": true, "full": false}));
}

#[test]
fn old_history_gets_its_signs_from_a_person_and_not_from_an_edit() {
    let sandbox = tonight("ynn", &[incident("A", &[("restart_app", "failure")])]);
    let verdict = |memory: &Sandbox| memory.on_outage("recall", &[]).verdict("restart_app");
    let summary = sandbox.ingest(&[measured("A", "nyn", &[("restart_app", "failure")])]);
    assert!(summary["remarks"].to_string().contains("keeps its signs"), "{summary}");
    assert_eq!(verdict(&sandbox), "avoid");

    let note = |value, reason| sandbox.run(&["signs", "A", "--sign", value, "--reason", reason]);
    note("down=no", " ").exits(2);
    note("down=no", "the graph shows it up").exits(0);
    sandbox.run(&["show", "A"]).says("down=no").says("the graph shows it up");
    let export = sandbox.export();
    assert_eq!(sandbox.ingest(&export)["unchanged"], 1);
    let restored = tonight("ynn", &export);
    assert_eq!(
        (verdict(&sandbox), verdict(&restored), restored.export()),
        ("untried".into(), "untried".into(), export)
    );
    note("down=unknown", "wrong graph").exits(0);
    assert_eq!(verdict(&sandbox), "avoid");
}

#[test]
fn no_merge_or_edited_export_lends_signs_to_a_failure() {
    let sandbox =
        tonight("ynn", &[incident("A", &[("restart_app", "failure")]), measured("B", "nyn", &[])]);
    sandbox.run(&["merge", "A", "B"]).exits(0);
    for memory in [&sandbox, &tonight("ynn", &sandbox.export())] {
        memory.on_outage("check", &["-a", "restart_app"]).exits(3);
    }

    let sandbox = tonight("ynn", &[]);
    let id =
        sandbox.on_outage("record", &["-a", "restart_app", "-o", "failure"]).json()["incident"]
            .clone();
    sandbox.run(&["close", id.as_str().unwrap()]).exits(0);
    let mut edited = sandbox.export().remove(0);
    (edited["signs"], edited["attempts"][0]["signs"]) = (signs("nyn"), signs("nyn"));
    sandbox.ingest(&[edited]);
    sandbox.on_outage("check", &["-a", "restart_app"]).exits(3);
}

#[test]
fn a_sign_that_is_not_yes_or_no_fails_its_record() {
    let sandbox = tonight("ynn", &[]);
    let record = |value| {
        json!({"symptoms": SYMPTOMS, "attempts": [{"action": "poke", "signs": {"down": value}}]})
            .to_string()
    };
    sandbox
        .run_with_input(&["ingest", "-"], record("often"))
        .exits(1)
        .says("down: a sign is yes, no or unknown");
    sandbox.run_with_input(&["ingest", "-"], record("Yes")).exits(0);
    assert_eq!(sandbox.export()[0]["attempts"][0]["signs"], json!({"down": true}));
    sandbox
        .run_with_input(&["ingest", "-"], record("no").replace("down", "dwon"))
        .exits(0)
        .says("the nearest is down");
}

#[test]
fn a_cause_is_given_by_flag_or_picked_at_the_close() {
    let sandbox = tonight("ynn", &[]);
    let record = |args: &[&str]| {
        sandbox.on_outage("record", &[&["-a", "poke"], args].concat()).exits(0).json()["incident"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let first = record(&["-o", "success", "--cause", "app crashed"]);
    let second = record(&["-o", "unknown"]);
    Terminal::start(&sandbox, &["close", &second])
        .sees("1  app crashed")
        .answers("What was the cause?", "7")
        .answers("No cause has", "1")
        .exits(0);
    let mut terminal =
        Terminal::start(&sandbox, &["decide", SYMPTOMS, "-s", "checkout", "-a", "restart_app"]);
    terminal
        .answers("Is it back", "n")
        .sees("app crashed (twice")
        .answers("Run it?", "y")
        .answers("What was the cause?", "bad release")
        .exits(0);
    sandbox.run(&["close", &first, "--cause", "out of memory"]).exits(0).says("Recorded the cause");

    let export = sandbox.export();
    let mut causes: Vec<_> = export.iter().map(|one| one["cause"].as_str().unwrap()).collect();
    causes.sort_unstable();
    assert_eq!(causes, ["app crashed", "bad release", "out of memory"]);
    assert_eq!(
        (sandbox.ingest(&export)["unchanged"].as_u64(), tonight("ynn", &export).export().len()),
        (Some(3), 3)
    );
    assert_eq!(sandbox.on_outage("recall", &[]).json()["degraded"], json!([]));
}

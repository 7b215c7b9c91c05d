//! Fixes that do not hold.

use serde_json::json;

use super::{attempts, break_it, decide, hours_ago, record, shop, verdicts};
use crate::{
    signs,
    support::{SYMPTOMS, Sandbox, incident, with},
};

/// A restart has always worked, and did so ten minutes ago. Now the shop is down again.
fn back_again() -> (Sandbox, String) {
    let sandbox = shop("");
    sandbox.ingest(&[incident("OLD", &[("restart_app", "success")])]);
    let id = record(&sandbox, "restart_app", "success", &["--at", "10m ago"]);
    break_it(&sandbox, "good");
    (sandbox, id)
}

fn status(sandbox: &Sandbox, id: &str) -> String {
    sandbox.run(&["show", id, "--json"]).json()["status"].as_str().unwrap().to_owned()
}

#[test]
fn a_problem_that_is_back_reopens_its_incident_and_the_fix_is_never_use_again() {
    let (sandbox, id) = back_again();
    (decide(&sandbox, &[]).sees(&format!("reopened {id}: verify fails again")))
        .sees("held only 10m")
        .answers("[d]id something", "d")
        .answers("What did you do?", "raised the heap limit")
        .answers("How did it go?", "s")
        .answers("What was the cause?", "")
        .exits(0);
    assert_eq!(sandbox.export().len(), 2);
    assert_eq!(status(&sandbox, &id), "closed");
    sandbox.run(&["show", &id]).says("restart_app: temporary, held 10m");
    sandbox.on_outage("check", &["-a", "restart_app"]).exits(4).says("held only 10m");
}

#[test]
fn a_script_finds_the_relapse_too_and_a_dry_run_only_mentions_it() {
    let (sandbox, id) = back_again();
    sandbox.on_outage("decide", &["--dry-run"]).says("if it is back: faildna record --incident");
    sandbox.on_outage("check", &["-a", "restart_app"]).says("if it is back");
    assert_eq!(status(&sandbox, &id), "closed");
    assert_eq!(sandbox.on_outage("decide", &["--yes"]).exits(4).json()["incident"], *id);
    assert_eq!((status(&sandbox, &id), sandbox.read("ran")), ("open".into(), String::new()));
    assert_eq!(sandbox.run(&["status", "--json"]).json()["open"][0]["id"], *id);
}

#[test]
fn it_is_no_relapse_while_verify_passes_or_after_hold_for_or_under_other_signs() {
    let (well, id) = back_again();
    well.write("running", "good\n");
    well.on_outage("decide", &["--yes"]).exits(4);
    assert_eq!(status(&well, &id), "closed");

    let later = shop("");
    let id = record(&later, "restart_app", "success", &["--at", "3h ago"]);
    break_it(&later, "good");
    assert_ne!(later.on_outage("decide", &["--yes"]).exits(0).json()["incident"], *id);

    for (today, expected) in [("yyn", "closed"), ("ynn", "open")] {
        let measured = Sandbox::new(signs::CONFIG);
        let id = record(
            &measured,
            "restart_app",
            "success",
            &["--sign", "down=yes", "--sign", "full=no"],
        );
        signs::set_signs(&measured, today);
        measured.on_outage("decide", &["--yes"]);
        assert_eq!(status(&measured, &id), expected);
    }
}

#[test]
fn an_incident_that_an_alert_has_just_opened_joins_the_reopened_one() {
    let (sandbox, id) = back_again();
    sandbox.ingest(&[with(incident("PAGE", &[]), json!({"status": "open", "started_at": hours_ago(0), "key": "0".repeat(sandbox.export()[0]["key"].as_str().unwrap().len())}))]);
    assert_eq!(sandbox.on_outage("decide", &["--yes"]).json()["incident"], *id);
    assert_eq!(sandbox.run(&["status", "--json"]).json()["open"].as_array().unwrap().len(), 1);
}

#[test]
fn it_is_noticed_after_a_record_and_by_run() {
    let (recorded, id) = back_again();
    record(&recorded, "link_release", "failure", &[]);
    assert_eq!(recorded.on_outage("decide", &["--yes"]).exits(4).json()["incident"], *id);
    assert_eq!(verdicts(&recorded, ["restart_app", "link_release"]), ["held", "avoid"]);

    let (typed, id) = back_again();
    let args = ["run", SYMPTOMS, "-s", "checkout", "-o", "success", "--", "ops", "restart"];
    typed.run(&args).exits(0).says(&format!("reopened {id}: verify fails again"));
    assert_eq!((typed.export().len(), verdicts(&typed, ["restart_app"])), (2, ["review".into()]));
}

#[test]
fn recording_temporary_corrects_the_success_with_or_without_its_id() {
    for names_it in [true, false] {
        let (sandbox, id) = back_again();
        let run = match names_it {
            true => sandbox.run(&["record", "--incident", &id, "-o", "temporary", "--json"]),
            false => sandbox.on_outage("record", &["-a", "restart_app", "-o", "temporary"]),
        };
        assert_eq!(run.exits(0).json()["reopened"], true);
        assert_eq!(attempts(&sandbox).as_array().unwrap().len(), 2);
        // Within the second of its first close, and after a round through an export.
        sandbox.run(&["close", &id]).exits(0);
        let restored = shop("");
        restored.ingest(&sandbox.export());
        assert_eq!(restored.export(), sandbox.export());
        assert_eq!(
            (status(&restored, &id), verdicts(&restored, ["restart_app"])),
            ("closed".into(), ["review".into()])
        );
    }
}

#[test]
fn a_person_is_asked_when_no_verify_can_tell() {
    let sandbox = shop("");
    let id = record(&sandbox, "raised the heap limit", "success", &["--at", "20m ago"]);
    decide(&sandbox, &[])
        .answers("Is it back", "y")
        .sees("reopened")
        .answers("[p]ick", "n")
        .exits(5);
    assert_eq!(status(&sandbox, &id), "open");
    // A stop-gap is still worth knowing.
    sandbox.run(&["close", &id]).exits(0);
    let by_hand = sandbox.on_outage("recall", &[]).json()["by_hand"][0].clone();
    assert!(by_hand["reasons"][0].as_str().unwrap().contains("it held only 20m"), "{by_hand}");
}

#[test]
fn the_screen_says_how_long_a_fix_has_held() {
    let sandbox = shop("");
    let fixed = |id, days: i64| {
        with(
            incident(id, &[("restart_app", "success")]),
            json!({"started_at": hours_ago(24 * days + 1)}),
        )
    };
    sandbox.ingest(&[fixed("A", 30), fixed("B", 9)]);
    sandbox
        .run(&["decide", crate::support::SYMPTOMS, "-s", "checkout", "-n"])
        .says("held 9d or more");
    let matches = sandbox.on_outage("recall", &[]).json()["matches"].clone();
    assert_eq!(matches[1]["attempts"][0]["held_seconds"], 21 * 24 * 3600);
}

#[test]
fn an_old_relapse_can_be_filled_in_and_record_hints_at_one() {
    let sandbox = shop("");
    let id = record(&sandbox, "restart_app", "success", &["--at", "72h ago"]);
    assert_eq!(record(&sandbox, "restart_app", "temporary", &["--at", "71h ago"]), id);
    assert_eq!(record(&sandbox, "link_release", "success", &["--at", "70h ago"]), id);
    let again =
        sandbox.on_outage("record", &["-a", "link_release", "-o", "success", "--at", "69h ago"]);
    again.says(&format!("--incident {id} --outcome temporary"));
}

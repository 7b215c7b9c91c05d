//! A second engineer, and the draft on the morning after.

use serde_json::json;

use super::{attempts, decide, record, shop, verdicts};
use crate::support::{incident, terminal::Terminal, with};

const IN_OTHER_WORDS: &str = "customers say that the basket page spins for ever";

#[test]
fn a_second_engineer_hears_of_the_failure_and_can_join() {
    let mut sandbox = shop("");
    sandbox.ingest(&[with(
        incident("A", &[("restart_app", "success")]),
        json!({"symptoms": IN_OTHER_WORDS}),
    )]);
    sandbox.ingest(&[with(
        incident("B", &[("link_release", "harmful")]),
        json!({"symptoms": IN_OTHER_WORDS}),
    )]);
    let second = ["decide", IN_OTHER_WORDS, "-s", "checkout"];
    sandbox.run(&[&second[..], &["-n"]].concat()).says("USE restart_app");
    let id = record(&sandbox, "restart_app", "failure", &[]);
    sandbox.run(&["note", &id, "do not fail over"]).exits(0);

    sandbox.set("USER", "second");
    sandbox.run(&["recall", IN_OTHER_WORDS, "-s", "checkout"]).says("REVIEW restart_app failed");
    let untried = [
        "check",
        "the pager went off",
        "-s",
        "checkout",
        "-a",
        "restart_app",
        "--allow",
        "untried",
    ];
    sandbox.run(&untried).exits(5).says("may be this outage");
    let report = sandbox.run(&[&second[..], &["--yes", "--json"]].concat()).exits(4);
    assert_eq!(
        (report.verdict("restart_app"), &report.json()["also_open"][0]["id"]),
        ("held".into(), &json!(id))
    );
    (Terminal::start(&sandbox, &second)
        .sees(&format!("OPEN  {id}"))
        .sees("restart_app failed (oncall"))
    .answers("[j]oin it", "j")
    .sees("do not fail over")
    .sees("AVOID   restart_app")
    .sees("AVOID   link_release")
    .answers("[d]id something", "d")
    .answers("What did you do?", "rang the vendor")
    .answers("How did it go?", "s")
    .answers("Which earlier steps", "")
    .answers("What was the cause?", "")
    .exits(0);
    sandbox.run(&["status"]).says("Nothing is open").says(&format!("fixed {id}"));
    assert_eq!(sandbox.export().len(), 3);
}

#[test]
fn a_report_that_names_no_service_may_be_on_any() {
    let (named, unnamed): (&[&str], &[&str]) = (&["-s", "checkout"], &[]);
    for (first, second) in [(named, unnamed), (unnamed, named)] {
        let sandbox = shop("");
        let failed = ["record", "the pager went off", "-a", "restart_app", "-o", "failure"];
        sandbox.run(&[&failed, first].concat()).exits(0);
        let again = ["decide", IN_OTHER_WORDS, "-a", "restart_app", "--allow", "untried", "-y"];
        sandbox.run(&[&again, second].concat()).says("OPEN").says("on this problem, but failed");
        assert_eq!(sandbox.read("ran"), "");
    }
}

#[test]
fn the_end_of_input_declines() {
    let sandbox = shop("");
    decide(&sandbox, &["-a", "restart_app"])
        .sees("Run it?")
        .sees("\n> ")
        .presses_ctrl('d')
        .exits(4);
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn inside_the_shell_a_record_is_on_its_incident() {
    let mut sandbox = shop("");
    let id = record(&sandbox, "restart_app", "failure", &[]);
    sandbox.set("FAILDNA_INCIDENT", &id);
    sandbox.run(&["record", "-a", "link_release", "-o", "failure"]).exits(0).says(&id);
}

#[test]
fn what_is_open_elsewhere_or_stale_takes_no_use_away() {
    let sandbox = shop("");
    sandbox.ingest(&[incident("A", &[("restart_app", "success")])]);
    let failed = ["record", IN_OTHER_WORDS, "-a", "restart_app", "-o", "failure", "--json"];
    sandbox.run(&[&failed[..], &["-s", "search"]].concat()).exits(0);
    let stale = sandbox.run(&[&failed[..], &["-s", "checkout", "--at", "3d ago"]].concat()).json()
        ["incident"]
        .clone();
    let stale = stale.as_str().unwrap();
    assert_eq!(verdicts(&sandbox, ["restart_app"]), ["use"]);
    let screen = decide(&sandbox, &[]).answers("Run it?", "n").exits(4);
    assert!(screen.contains(&format!("stale: {stale}")) && !screen.contains("[j]oin"), "{screen}");
    sandbox
        .run(&["status", "-s", "checkout"])
        .says(&format!("STALE {stale}"))
        .says("2 open, 1 of them stale");
    sandbox.run(&["list", "--open"]).says("(stale)");
    assert_eq!(sandbox.run(&["list", "--since", "2d", "--json"]).json()["total"], 2);
}

#[test]
fn notes_keep_their_order_and_lose_their_secrets() {
    let sandbox = shop("");
    let id = record(&sandbox, "restart_app", "failure", &[]);
    sandbox.run(&["note", &id, " "]).exits(2);
    sandbox.run(&["note", "nope", "text"]).exits(1);
    for note in ["zebra first", "then password=hunter2hunter2 \u{1b}[2J"] {
        sandbox.run(&["note", &id, note]).exits(0);
    }
    let notes = sandbox.run(&["status", "--json"]).json()["open"][0]["notes"].clone();
    assert_eq!(notes[0]["text"], "zebra first");
    let screen =
        sandbox.run(&["status"]).says("restart_app failed (oncall").says("zebra first").stdout;
    assert!(!screen.contains("hunter2") && !screen.contains('\u{1b}'), "{screen}");
}

#[test]
fn the_draft_has_the_whole_night_and_comes_back_as_the_same_incident() {
    let sandbox = shop("[signs.down]\nrun = ['true']\n");
    let id = record(&sandbox, "restart_app", "failure", &["--at", "40m ago", "--sign", "down=yes"]);
    sandbox.run(&["note", &id, "We rolled back the proxy, which did not help."]).exits(0);
    record(&sandbox, "link_release", "failure", &[]);
    (decide(&sandbox, &["-a", "restart_app", "--override", "the link has moved"])
        .answers("Run it?", "y"))
    .answers("Still failing", "s")
    .answers("Which earlier steps", "1")
    .answers("What was the cause?", "bad release")
    .exits(0);
    let draft = sandbox.run(&["show", &id, "--markdown"]).exits(0).says("The duration was 40m");
    let draft = draft
        .says("down yes")
        .says("rolled back the proxy")
        .says("the link has moved")
        .says("bad release");
    sandbox.write("postmortem.md", draft.says(super::SEQUENCE).stdout);
    let before = attempts(&sandbox);
    let summary = sandbox.run(&["ingest", "postmortem.md", "--json"]).exits(0).json();
    assert_eq!((&summary["new"], &summary["updated"]), (&json!(0), &json!(1)));
    assert_eq!(attempts(&sandbox), before);
    assert_eq!(verdicts(&sandbox, ["link_release", "restart_app"]), ["held", "held"]);
}

#[test]
fn a_busy_night_still_fits_the_screen() {
    let sandbox = shop("");
    sandbox.ingest(&[incident("A", &[("restart_app", "failure"), ("link_release", "success")])]);
    for words in
        ["the mail queue is stuck", "disk full on the build host", "certificate has expired"]
    {
        sandbox
            .run(&["record", words, "-s", "checkout", "-a", "rang the vendor", "-o", "failure"])
            .exits(0);
    }
    let id = record(&sandbox, "read the logs", "unknown", &[]);
    sandbox.run(&["note", &id, &"a long story ".repeat(40)]).exits(0);
    let mut terminal = decide(&sandbox, &[]);
    terminal.sees("2 more; see `faildna status`").sees("[j]oin it").sees("\n> ");
    assert!(terminal.screen.lines().count() <= 24, "{}", terminal.screen);
    terminal.types("n").exits(4);
}

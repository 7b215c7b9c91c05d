//! `faildna run`, and making an action of what was typed.

use serde_json::json;

use super::{attempts, break_it, record, shop, verdicts};
use crate::support::{SYMPTOMS, terminal::Terminal};

#[test]
fn the_command_has_the_callers_streams_and_gives_the_exit_status() {
    let sandbox = shop("");
    sandbox.run(&["run", "--", "ops", "mend"]).exits(2).says("the command was not run");
    record(&sandbox, "restart_app", "failure", &[]);
    let run =
        sandbox.run_with_input(&["run", "--", "sh", "-c", "cat; exit 42"], "a  b\n").exits(42);
    assert_eq!(run.stdout, "a  b\n");
    sandbox.run(&["run", "--", "sh", "-c", "kill $$"]).exits(143);
    sandbox.run(&["run", "-o", "success", "--", "no-such-program"]).exits(127);
    sandbox.run(&["run", "--", "ops", "restart"]).exits(0).says("AVOID restart_app failed");
    assert_eq!(attempts(&sandbox), json!([["restart_app", "failure"]]));
    sandbox
        .run(&["run", "-o", "success", "--", "ops", "link", "&&", "x"])
        .exits(0)
        .says("verify still fails");
}

#[test]
fn a_command_that_breaks_is_no_success() {
    let sandbox = shop("");
    sandbox.write("broken-mend", "");
    sandbox.run(&["run", SYMPTOMS, "-o", "success", "--", "ops", "mend"]).exits(7);
    assert_eq!(attempts(&sandbox), json!([["ops mend", "unknown"]]));
}

#[test]
fn on_a_terminal_it_asks_and_ctrl_c_is_the_commands() {
    let sandbox = shop("");
    record(&sandbox, "restart_app", "failure", &[]);
    (Terminal::start(
        &sandbox,
        &["run", "--", "sh", "-c", "test -t 0 && echo has a terminal; sleep 100"],
    ))
    .sees("has a terminal")
    .presses_ctrl('c')
    .answers("How did it go?", "")
    .exits(130);
    (Terminal::start(&sandbox, &["run", "--", "ops", "mend"]).sees("verify passes now"))
        .answers("How did it go?", "s")
        .sees("faildna promote")
        .answers("What was the cause?", "")
        .exits(0);
    assert_eq!(attempts(&sandbox), json!([["restart_app", "failure"], ["ops mend", "success"]]));
}

#[test]
fn a_promoted_fix_is_review_even_if_its_name_is_what_was_typed() {
    let sandbox = shop("");
    sandbox
        .run(&["run", SYMPTOMS, "-s", "checkout", "-o", "success", "--", "ops", "mend"])
        .exits(0);
    let id = sandbox.export()[0]["id"].as_str().unwrap().to_owned();
    sandbox.run(&["promote", &id, "--yes"]).exits(0);
    assert_eq!(verdicts(&sandbox, ["ops_mend"]), ["review"]);
}

#[test]
fn a_typed_fix_is_shown_next_time_and_runs_only_once_it_is_approved() {
    let sandbox = shop("");
    let typed = [
        "run", SYMPTOMS, "-s", "checkout", "-o", "success", "--", "ops", "mend", "{print}", "it's",
    ];
    sandbox.run(&typed).exits(0);
    let id = sandbox.export()[0]["attempts"][0]["id"].as_str().unwrap().to_owned();
    break_it(&sandbox, "bad");
    let advice = sandbox.run(&["decide", SYMPTOMS, "-s", "checkout", "-n"]);
    advice.says(r"by hand ops mend {print} 'it'\''s'").says(&format!("faildna promote {id}"));
    sandbox.on_outage("decide", &["--yes"]).exits(4);

    let before = sandbox.read("config.toml");
    sandbox.run(&["promote", &id]).exits(4).says(r#"run = ["ops", "mend", "{{print}}", "it's"]"#);
    sandbox.run(&["promote", &id, "--name", "restart_app", "--yes"]).exits(1);
    assert_eq!((sandbox.read("config.toml"), sandbox.read("ran")), (before, String::new()));
    Terminal::start(&sandbox, &["promote", &id, "--name", "unstick"])
        .answers("Add it to", "y")
        .exits(0);
    assert_eq!(verdicts(&sandbox, ["unstick"]), ["review"]);
    sandbox.on_outage("decide", &["--yes", "-a", "unstick", "--allow", "review"]).exits(0);
    assert!(
        sandbox
            .read("config.toml")
            .ends_with("verify = [\"grep\", \"-qx\", \"good\", \"running\"]\n")
    );
}

#[test]
fn a_command_with_a_secret_is_stored_without_it_and_is_not_promoted() {
    let sandbox = shop("");
    let line = "PGPASSWORD=hunter2hunter2 ops mend; true redis-cli -a swordfish77 flushall";
    sandbox.run(&["run", SYMPTOMS, "-o", "success", "--", "sh", "-c", line]).exits(0);
    let export = sandbox.run(&["export"]).stdout;
    assert!(!export.contains("hunter2") && !export.contains("swordfish"), "{export}");
    let id = sandbox.export()[0]["id"].as_str().unwrap().to_owned();
    sandbox.run(&["promote", &id, "--yes"]).exits(2).says("held a secret");
}

#[test]
fn a_success_declared_beforehand_earns_no_use_if_verify_still_fails() {
    for (current, verdict) in [("bad", "review"), ("good", "use")] {
        let sandbox = shop("");
        break_it(&sandbox, current);
        let run = ["run", SYMPTOMS, "-s", "checkout", "-o", "success", "--", "ops", "restart"];
        sandbox.run(&run).exits(0);
        assert_eq!(verdicts(&sandbox, ["restart_app"]), [verdict]);
    }
}

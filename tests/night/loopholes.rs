//! Steps, relapses and typed commands must lift no failure, and earn no `use`, by the way.

use serde_json::json;

use super::{SEQUENCE, record, sequences::learned, shop, verdicts};
use crate::{
    signs,
    support::{SYMPTOMS, Sandbox, incident, with},
};

const SCALE: &str = "[actions.scale]\nrun = ['ops', 'scale', '{env.postgres}', '{n}']\nparams.n = { min = 1, max = 9, default = 2 }\n";

#[test]
fn a_failure_with_steps_keeps_its_own_signs_and_links() {
    let measured = Sandbox::new(signs::CONFIG);
    measured.ingest(&[signs::measured("A", "ynn", &[("restart_app", "success")])]);
    let id = record(&measured, "poke", "unknown", &["--sign", "down=no"]);
    record(&measured, "restart_app", "failure", &["--with", "poke", "--sign", "down=yes"]);
    measured.run(&["close", &id]).exits(0);
    signs::set_signs(&measured, "ynn");
    assert_eq!(verdicts(&measured, ["restart_app"]), ["avoid"]);

    let typed = shop("");
    record(&typed, "ops restart", "harmful", &["--with", "read the logs"]);
    assert_eq!(verdicts(&typed, ["restart_app"]), ["avoid"]);
}

#[test]
fn an_edit_or_a_merge_that_makes_a_failure_a_step_leaves_it_standing() {
    let failed = json!({"action": "link_release", "outcome": "failure"});
    let fixed = json!({"action": "restart_app", "with": ["link_release"], "outcome": "success"});
    let night = |id, attempts| with(incident(id, &[]), json!({"attempts": attempts}));
    let whole = night("A", json!([failed, fixed]));

    let as_first_told = shop("");
    as_first_told.ingest(std::slice::from_ref(&whole));
    as_first_told.ingest(&[with(whole.clone(), json!({"cause": "a bad release"}))]);
    assert_eq!(verdicts(&as_first_told, ["link_release", SEQUENCE]), ["held", "use"]);

    let edited = shop("");
    edited.ingest(&[night("A", json!([failed]))]);
    let import = || edited.run_with_input(&["ingest", "-"], whole.to_string());
    assert!(import().stderr.contains("faildna retract"));
    import().says("1 unchanged");
    assert_eq!(verdicts(&edited, ["link_release", SEQUENCE]), ["avoid", "use"]);
    let copy = shop("");
    copy.ingest(&edited.export());
    assert_eq!(verdicts(&copy, ["link_release", SEQUENCE]), ["avoid", "use"]);

    let merged = shop("");
    merged.ingest(&[night("A", json!([failed])), night("B", json!([fixed]))]);
    merged.run(&["merge", "B", "A"]).exits(0);
    assert_eq!(verdicts(&merged, ["link_release", SEQUENCE]), ["avoid", "use"]);
}

#[test]
fn another_tools_steps_are_not_ours() {
    for steps in [json!(["log in", "press the button"]), json!([{"name": "a"}, {"name": "b"}])] {
        let sandbox = shop("");
        let attempts = json!([{"action": "restart_app", "outcome": "success", "steps": steps}]);
        sandbox.ingest(&[with(incident("A", &[]), json!({"attempts": attempts}))]);
        assert_eq!(verdicts(&sandbox, ["restart_app"]), ["use"]);
    }
}

#[test]
fn a_typed_command_vouches_only_for_what_it_was() {
    for history in
        ["ops scale 14 3\nops restart\n", "./link_release\n./restart_app\n", "ops scale 16 $N\n"]
    {
        let sandbox = shop(SCALE);
        sandbox.write("home/.bash_history", history);
        let all = format!("1-{}", history.lines().count());
        sandbox.on_outage("record", &["--from-history", "--keep", &all, "-o", "success"]).exits(0);
        let actions = sandbox.on_outage("recall", &[]).json()["actions"].clone();
        assert!(actions.as_array().unwrap().iter().all(|one| one["verdict"] != "use"), "{actions}");
    }
}

#[test]
fn a_fix_in_another_environment_has_not_relapsed() {
    let sandbox = shop("");
    record(&sandbox, "restart_app", "success", &[]);
    sandbox.on_outage("decide", &["--yes", "-e", "postgres=17"]).exits(4);
    assert_eq!(verdicts(&sandbox, ["restart_app"]), ["use"]);
}

#[test]
fn secrets_with_spaces_odd_names_or_only_a_probe_are_not_stored() {
    let sandbox =
        shop("[services.checkout.environment]\napi_token = { run = ['echo', 'tangerine77'] }\n");
    let id = record(&sandbox, "restart_app", "failure", &[]);
    sandbox.run(&["note", &id, "log in with tangerine77"]).exits(0);
    let command = [
        "env",
        "REDISCLI_AUTH=walnut55",
        "DB_PW=pecan66",
        "ops",
        "tune",
        "--password",
        "correct horse battery",
    ];
    sandbox.run(&[&["run", "-o", "failure", "--"], &command[..]].concat()).exits(0);
    let export = sandbox.run(&["export"]).says("ops tune").stdout;
    assert!(
        !["tangerine", "walnut", "pecan", "horse"].iter().any(|secret| export.contains(secret)),
        "{export}"
    );
}

#[test]
fn a_first_step_that_may_not_have_run_excuses_no_avoid() {
    let sandbox = learned("");
    record(&sandbox, "restart_app", "failure", &[]);
    for (line, code) in [
        ("ops link && ops restart", 0),
        ("ops link || ops restart", 3),
        ("ops link & ops restart", 3),
    ] {
        sandbox.on_outage("check", &["--", line]).exits(code);
    }
    for (line, is_denied) in
        [("ops link; ops restart", false), ("ops link --dry-run; ops restart", true)]
    {
        let call = json!({"tool_name": "Bash", "tool_input": {"command": line}}).to_string();
        assert_eq!(
            sandbox.run_with_input(&["hook"], call).stdout.contains("deny"),
            is_denied,
            "{line}"
        );
    }
}

#[test]
fn a_sequence_waits_for_a_step_that_is_under_way() {
    let sandbox = learned("");
    record(&sandbox, "restart_app", "unknown", &[]);
    assert_eq!(verdicts(&sandbox, [SEQUENCE]), ["held"]);
}

#[test]
fn steps_that_failed_with_one_value_do_not_hide_the_value_that_worked() {
    let sandbox = shop(SCALE);
    let night = ["--at", "3d ago"];
    record(&sandbox, "scale", "failure", &[&night[..], &["--param", "n=3"]].concat());
    let id = record(&sandbox, "restart_app", "failure", &night);
    let asked = |n: &str| sandbox.on_outage("check", &["-a", "scale,restart_app", "--param", n]);
    asked("n=3").exits(3);
    asked("n=5").exits(4);
    record(&sandbox, "scale", "unknown", &[&night[..], &["--param", "n=5"]].concat());
    sandbox
        .run(&[
            "record",
            "--incident",
            &id,
            "-a",
            "restart_app",
            "-o",
            "success",
            "--with",
            "7k2m9xqb",
        ])
        .exits(2);
    record(&sandbox, "restart_app", "success", &[&night[..], &["--with", "scale"]].concat());
    asked("n=5").exits(0);
}

#[test]
fn linking_the_last_step_to_an_action_makes_a_sequence() {
    let sandbox = shop("");
    let args = [
        "record",
        SYMPTOMS,
        "-s",
        "checkout",
        "-a",
        "kicked it",
        "-o",
        "success",
        "--with",
        "link_release",
        "--json",
    ];
    let attempt = sandbox.run(&args).json()["attempt"].clone();
    sandbox.run(&["confirm", attempt.as_str().unwrap(), "--action", "restart_app"]).exits(0);
    assert_eq!(verdicts(&sandbox, ["restart_app", SEQUENCE]), ["held", "use"]);
}

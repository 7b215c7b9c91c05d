//! `decide` with nobody there: what runs, and what is recorded about it.

use serde_json::{Value, json};

use crate::{
    gate::CATALOGUE,
    support::{Run, SYMPTOMS, Sandbox, incident, wait_until, with},
};

const FIX: [&str; 5] = ["--yes", "--action", "fix", "--allow", "untried"];

fn with_action(action: &str) -> Sandbox {
    Sandbox::new(&format!("[environment]\npostgres = \"16\"\n[actions.fix]\n{action}"))
}

fn attempt(sandbox: &Sandbox) -> Value {
    sandbox.export().pop().unwrap()["attempts"][0].clone()
}

pub fn is_alive(pid: &str) -> bool {
    let state = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", pid.trim()])
        .output()
        .unwrap()
        .stdout;
    state.first().is_some_and(|state| *state != b'Z')
}

#[test]
fn yes_runs_the_use_action_with_the_parameters_that_worked_and_closes_the_incident() {
    let sandbox = Sandbox::new(CATALOGUE);
    let worked = json!({"attempts": [{"action": "raise_pool_size", "outcome": "success", "params": {"size": "120"}}]});
    sandbox.ingest(&[
        incident("A", &[("restart_service", "failure")]),
        with(incident("B", &[]), worked),
    ]);
    sandbox
        .on_outage("decide", &["--yes", "--action", "raise_pool_size", "--param", "size=9"])
        .exits(4);
    sandbox
        .on_outage("decide", &["--yes", "--action", "raise_pool_size", "--param", "size=501"])
        .exits(2);
    let report = sandbox.on_outage("decide", &["--yes"]).exits(0).json();
    assert_eq!(sandbox.read("ran"), "raise_pool_size 120\n");
    assert_eq!(
        (&report["choice"]["by"], &report["choice"]["params"]),
        (&json!("ranker"), &json!({"size": "120"}))
    );
    let stored = sandbox.run(&["show", report["incident"].as_str().unwrap(), "--json"]).json();
    let attempt = &stored["attempts"][0];
    assert_eq!(
        json!([stored["status"], attempt["outcome"], attempt["basis"], attempt["author"]]),
        json!(["closed", "success", "verify", "oncall"])
    );
}

#[test]
fn only_a_check_that_failed_before_and_passes_steadily_after_is_success() {
    let count = "n=$(cat count 2>/dev/null); echo x$n > count;";
    let cases = [
        ("['touch', 'ok']", "['test', '-e', 'ok']".to_owned(), 0, "success"),
        ("['true']", "['test', '-e', 'ok']".to_owned(), 6, "failure"),
        ("['true']", format!("['sh', '-c', '{count} test \"$n\" = x']"), 6, "failure"),
        ("['true']", "['true']".to_owned(), 6, "unknown"),
        ("['true']", "['sh', '-c', 'no-such-check']".to_owned(), 6, "unknown"),
        ("['touch', 'ok']", "['sh', '-c', 'test -e ok && exit 126']".to_owned(), 6, "unknown"),
        ("['true']", "['no-such-check']".to_owned(), 6, "unknown"),
        ("['sh', '-c', 'touch ok; exit 7']", "['test', '-e', 'ok']".to_owned(), 6, "unknown"),
        ("['no-such-program']", "['false']".to_owned(), 6, "unknown"),
    ];
    for (run, verify, code, outcome) in cases {
        let sandbox = with_action(&format!("run = {run}\nverify = {verify}\nverify_for = '300ms'"));
        sandbox
            .on_outage("decide", &[FIX.as_slice(), &["--allow", "healthy"]].concat())
            .exits(code);
        let attempt = attempt(&sandbox);
        assert_eq!(
            (&attempt["outcome"], &attempt["confirmed"]),
            (&json!(outcome), &json!(outcome != "unknown")),
            "{run} {verify}"
        );
    }
}

#[test]
fn a_run_without_a_check_is_unknown_until_someone_settles_it() {
    let sandbox = with_action("run = ['true']");
    let id =
        sandbox.on_outage("decide", &FIX).exits(6).json()["incident"].as_str().unwrap().to_owned();
    sandbox.run(&["doctor"]).says(&format!("fix in {id} is unsettled"));
    sandbox
        .run(&["record", "--incident", &id, "--outcome", "failure"])
        .exits(0)
        .says("Settled fix: failure");
    assert_eq!(sandbox.export()[0]["attempts"].as_array().unwrap().len(), 1);
    sandbox.on_outage("decide", &FIX).exits(3);
}

const STUBBORN: &str = r#"run = ['sh', '-c', 'trap "" TERM; sleep 600 & echo $! > child; wait']"#;

#[test]
fn a_timeout_ends_the_whole_process_group() {
    let sandbox = with_action(&format!("{STUBBORN}\ntimeout = '2s'"));
    sandbox.on_outage("decide", &FIX).exits(6);
    wait_until("the grandchild is gone", || !is_alive(&sandbox.read("child")));
    assert_eq!(attempt(&sandbox)["corrections"][0]["note"], "the command timed out after 2s");
}

#[test]
fn while_one_action_runs_no_other_starts_and_a_signal_leaves_it_unknown() {
    let sandbox = with_action(&format!("{STUBBORN}\n[actions.other]\nrun = ['touch', 'other']"));
    let running = sandbox
        .command(&[&["decide", SYMPTOMS, "-s", "checkout"], &FIX[..]].concat())
        .spawn()
        .unwrap();
    wait_until("it runs", || !sandbox.read("child").is_empty());
    sandbox.on_outage("recall", &[]).says("still running");
    let other = ["--yes", "--action", "other", "--allow", "untried"];
    sandbox.on_outage("decide", &other).exits(4).says("oncall has been running fix");
    assert!(sandbox.program("kill").arg(running.id().to_string()).status().unwrap().success());
    Run::from(running.wait_with_output().unwrap()).exits(6).says("was interrupted");
    wait_until("the grandchild is gone", || !is_alive(&sandbox.read("child")));
    assert_eq!(attempt(&sandbox)["outcome"], "unknown");
    sandbox.on_outage("recall", &[]).says("; the command was interrupted");
    sandbox.on_outage("decide", &other).exits(6);
    assert_eq!(sandbox.export().len(), 1, "the second run joins the first one's incident");
}

#[test]
fn a_daemon_that_the_action_starts_is_left_running() {
    let sandbox = with_action("run = ['sh', '-c', 'sleep 30 & echo $! > child']");
    sandbox.on_outage("decide", &FIX).exits(6);
    let child = sandbox.read("child");
    assert!(is_alive(&child));
    sandbox.program("kill").arg(child.trim()).status().unwrap();
}

#[test]
fn nothing_runs_or_is_stored_without_leave() {
    let cases: [(&str, &[&str], i32); 8] = [
        ("run = ['touch', 'ran']", &["--action", "fix"], 4),
        ("run = ['touch', 'ran']", &["--action", "fix", "--dry-run"], 0),
        ("run = ['touch', 'ran']", &["--yes"], 5),
        ("run = ['touch', 'ran']", &["--yes", "--action", "fix"], 5),
        ("run = ['touch', 'ran']\nrisk = 'high'", &FIX, 4),
        ("description = 'by hand'", &FIX, 4),
        ("run = ['touch', 'ran', '{env.zone}']", &FIX, 1),
        ("run = ['touch', 'ran']\nservices = ['search']", &FIX, 2),
    ];
    for (action, args, code) in cases {
        let sandbox = with_action(action);
        sandbox.on_outage("decide", args).exits(code);
        assert!(!sandbox.path("ran").exists() && sandbox.export().is_empty(), "{action} {args:?}");
    }
}

#[test]
fn an_override_runs_once_on_the_record_and_lifts_nothing() {
    let sandbox =
        with_action("run = ['touch', 'ok']\nverify = ['test', '-e', 'ok']\nverify_for = '200ms'");
    sandbox.ingest(&[incident("A", &[("fix", "failure")])]);
    sandbox.on_outage("decide", &["--dry-run"]).exits(3);
    sandbox
        .on_outage("decide", &["--yes", "--action", "fix", "--override", "a new cause"])
        .exits(0)
        .says("faildna retract");
    assert_eq!(attempt(&sandbox)["override"], "a new cause");
    sandbox.on_outage("check", &["--action", "fix"]).exits(3).says("worked 1 time since");
}

#[test]
fn the_ranker_prefers_use_then_a_success_under_review_then_a_fitting_description() {
    let sandbox = Sandbox::new(CATALOGUE);
    let choice =
        || sandbox.on_outage("decide", &["--dry-run"]).exits(0).json()["choice"]["action"].clone();
    assert_eq!(choice(), "kill_idle_sessions");
    assert!(!sandbox.path("data").exists(), "a dry run stores nothing");
    sandbox.ingest(&[with(
        incident("A", &[("raise_pool_size", "success")]),
        json!({"environment": {"postgres": "14"}}),
    )]);
    assert_eq!(choice(), "raise_pool_size");
    sandbox.ingest(&[incident("B", &[("restart_proxy", "success")])]);
    assert_eq!(choice(), "restart_proxy");
    assert_eq!(
        sandbox.run(&["decide", "TLS certificate expired", "--dry-run", "--json"]).exits(5).json()
            ["choice"],
        Value::Null
    );
}

#[test]
fn a_fitting_action_goes_before_what_worked_in_a_distant_look_alike() {
    let sandbox = Sandbox::new(CATALOGUE);
    let distant = json!({"symptoms": "checkout is slow, postgres replica lagging behind"});
    sandbox.ingest(&[with(incident("A", &[("restart_proxy", "success")]), distant)]);
    let decide = sandbox.on_outage("decide", &["--dry-run"]).exits(0);
    assert_eq!(decide.verdict("restart_proxy"), "review");
    assert_eq!(decide.json()["choice"]["action"], "kill_idle_sessions");
}

#[test]
fn a_fix_that_fits_no_action_is_still_shown_and_with_built_in_steps_suggested() {
    for config in [CATALOGUE, ""] {
        let sandbox = Sandbox::new(config);
        sandbox.ingest(&[incident("A", &[("asked the vendor to wake up", "success")])]);
        let run = sandbox
            .run(&["decide", SYMPTOMS, "-s", "checkout", "--dry-run"])
            .exits(0)
            .says("asked the vendor to wake up");
        assert_eq!(run.stdout.contains("Next: other"), config.is_empty());
    }
}

#[test]
fn probes_run_side_by_side_with_a_time_limit_and_never_for_the_past() {
    // Each of the first two waits for the other, so they finish only if they run together.
    let meet = |own: &str, other: &str| {
        format!(
            "{{ run = ['sh', '-c', 'touch {own}; until [ -e {other} ]; do sleep 0.1; done; echo 1.2'], timeout = '60s' }}"
        )
    };
    let config = format!(
        "[environment]\na = {}\nb = {}\nslow = {{ run = ['sleep', '600'], timeout = '100ms' }}\n[services.checkout.environment]\nown = {{ file = 'pool.ini' }}",
        meet("a", "b"),
        meet("b", "a")
    );
    let sandbox = Sandbox::new(&config);
    sandbox.ingest(&[incident("A", &[])]);
    sandbox
        .on_outage("record", &["--action", "x", "--outcome", "success", "--at", "2026-01-01"])
        .exits(0);
    assert!(!sandbox.path("a").exists());
    sandbox.write("pool.ini", "abc");
    let report = sandbox.on_outage("recall", &[]).says("slow is unknown: it timed out").json();
    assert_eq!(
        report["environment"],
        json!({"a": "1.2", "b": "1.2", "own": "ba7816bf8f01", "slow": ""})
    );
}

#[test]
fn record_joins_only_an_open_incident_on_the_same_service_and_problem_within_a_day() {
    let sandbox = Sandbox::new(CATALOGUE);
    let record = |symptoms: &str, more: &[&str]| {
        sandbox
            .run(&[&["record", symptoms, "--action", "restart_service", "--json"], more].concat())
            .exits(0)
            .json()["opened"]
            == true
    };
    let failed = ["-s", "checkout", "--outcome", "failure"];
    assert!(record(SYMPTOMS, &[&failed[..], &["--at", "25h ago"]].concat()));
    assert!(record(SYMPTOMS, &failed));
    assert!(!record("postgres refusing connections, too many clients, checkout 503", &failed));
    assert!(record(SYMPTOMS, &["-s", "search", "--outcome", "failure"]));
    assert!(record("the TLS certificate has expired", &failed));
    assert!(!record(SYMPTOMS, &["-s", "checkout", "--outcome", "worked"]));
    assert!(record(SYMPTOMS, &failed));
    sandbox.run(&["record", SYMPTOMS, "--action", "x"]).exits(2);
}

#[test]
fn the_demo_runs_by_itself_and_leaves_nothing_behind() {
    let mut sandbox = Sandbox::new("this is not TOML");
    let temporary = sandbox.write("tmp/.keep", "").parent().unwrap().to_owned();
    sandbox
        .set("TMPDIR", temporary.display())
        .set("FAILDNA_DATABASE_URL", "postgres://nobody@127.0.0.1:9/none");
    let demo = sandbox
        .run(&["demo"])
        .exits(0)
        .says("AVOID restart_service")
        .says("postgres 14 -> 16")
        .says("USE kill_idle_sessions");
    demo.says("kill_idle_sessions: success (confirmed by its check)");
    assert_eq!(std::fs::read_dir(temporary).unwrap().count(), 1);
    assert!(!sandbox.path("data").exists() && !sandbox.path("home").exists());
    sandbox.without_model().run(&["demo"]).exits(0).says("DEGRADED");
}

#[test]
fn a_sentence_that_tells_of_two_fixes_is_quoted_once() {
    let sandbox = Sandbox::new(CATALOGUE);
    let fix =
        |action| json!({"action": action, "outcome": "success", "quote": "We prayed and waited."});
    sandbox
        .ingest(&[with(incident("A", &[]), json!({"attempts": [fix("prayed"), fix("waited")]}))]);
    assert_eq!(
        sandbox.run(&["decide", SYMPTOMS, "--dry-run"]).stdout.matches("We prayed").count(),
        1
    );
}

#[test]
fn the_ranker_falls_back_on_the_known_cause() {
    let sandbox = with_action("description = 'Remove the stale lock file'");
    sandbox.ingest(&[with(incident("A", &[]), json!({"cause": "A stale lock file."}))]);
    assert_eq!(
        sandbox.on_outage("decide", &["--dry-run"]).exits(0).json()["choice"]["action"],
        "fix"
    );
}

#[test]
fn a_slip_in_a_service_or_an_action_is_pointed_out_and_an_earlier_success_is_not_since() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[incident(
        "A",
        &[("restart_service", "success"), ("restart_service", "failure")],
    )]);
    sandbox
        .run(&["check", SYMPTOMS, "-s", "chekout", "-a", "restart_service"])
        .exits(4)
        .says("did you mean --service checkout?");
    sandbox.on_outage("check", &["-a", "restart_service"]).exits(3).says("also worked 1 time;");
    sandbox
        .on_outage("record", &["-a", "restart_prxoy", "-o", "failure"])
        .says("if you meant restart_proxy");
}

//! The main screens, byte for byte: the exit status, stdout and stderr apart.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test screens` rewrites them.

use serde_json::json;

use crate::{
    gate::CATALOGUE,
    support::{SYMPTOMS, Sandbox, incident, with},
};

/// One incident of each verdict, and a look-alike.
fn remembering() -> Sandbox {
    let sandbox = Sandbox::new(CATALOGUE);
    let leak =
        json!({"title": "Checkout down overnight", "cause": "A report job leaked connections."});
    let pool = json!({
        "started_at": "2025-11-20T09:00:00Z", "environment": {"postgres": "14"},
        "attempts": [{"action": "raise_pool_size", "outcome": "success", "params": {"size": 200}}],
    });
    let look_alike = json!({
        "symptoms": "checkout returns 401s, too many connections from postgres",
        "started_at": "2025-06-02T12:00:00Z",
    });
    sandbox.ingest(&[
        with(
            incident(
                "INC-87",
                &[("restart_service", "failure"), ("kill_idle_sessions", "success")],
            ),
            leak,
        ),
        with(incident("INC-41", &[]), pool),
        with(incident("INC-12", &[("restart_proxy", "success")]), look_alike),
    ]);
    sandbox
}

#[track_caller]
fn snapshot(name: &str, sandbox: &Sandbox, args: &[&str]) {
    let run = sandbox.run(args);
    let screen = format!(
        "$ faildna {}\nstatus: {}\n----- stdout -----\n{}----- stderr -----\n{}",
        shell_words::join(args),
        run.code,
        run.stdout,
        run.stderr
    );
    let mut settings = insta::Settings::clone_current();
    settings.set_omit_expression(true);
    settings.set_prepend_module_to_snapshot(false);
    settings.add_filter(&regex::escape(&sandbox.path("").display().to_string()), "SANDBOX/");
    // A live record's ids are random, and its times are now.
    for incident in sandbox.export().iter().filter(|incident| incident["origin"].is_null()) {
        let attempts = incident["attempts"].as_array().unwrap();
        if attempts.iter().all(|attempt| attempt["author"] == "oncall") {
            settings.add_filter(incident["id"].as_str().unwrap(), "INCIDENT");
            for attempt in attempts {
                settings.add_filter(attempt["id"].as_str().unwrap(), "ATTEMPT_");
            }
        }
    }
    settings.add_filter(r#""score": [0-9.]+"#, r#""score": SCORE"#);
    settings.add_filter(r"held \d+d", "held DAYS");
    settings.add_filter(r"cosine [0-9.]+", "cosine N");
    settings.bind(|| insta::assert_snapshot!(name, screen));
}

fn on_outage<'a>(subcommand: &'a str, args: &[&'a str]) -> Vec<&'a str> {
    [&[subcommand, SYMPTOMS, "--service", "checkout"], args].concat()
}

#[test]
fn recalling() {
    let sandbox = remembering();
    snapshot("recall", &sandbox, &on_outage("recall", &[]));
    snapshot("recall_json", &sandbox, &on_outage("recall", &["--json", "--limit", "2"]));
    snapshot("recall_nothing", &sandbox, &["recall", "the printer is on fire"]);
    snapshot("list", &sandbox, &["list"]);
    snapshot("show", &sandbox, &["show", "INC-87"]);
    snapshot("backtest", &sandbox, &["backtest"]);
}

#[test]
fn checking() {
    let sandbox = remembering();
    for (name, action) in [
        ("check_avoid", "restart_service"),
        ("check_review", "raise_pool_size"),
        ("check_use", "kill_idle_sessions"),
        ("check_misspelt", "restart_servce"),
    ] {
        snapshot(name, &sandbox, &on_outage("check", &["--action", action]));
    }
    snapshot("check_unknown_command", &sandbox, &on_outage("check", &["--", "reboot"]));
    sandbox.write("runbook.md", "# 503s\n\n1. Bounce the pods.\n2. Kill idle sessions.\n");
    snapshot("check_runbook", &sandbox, &on_outage("check", &["--runbook", "runbook.md"]));
}

#[test]
fn deciding() {
    let sandbox = remembering();
    snapshot("decide_dry_run", &sandbox, &on_outage("decide", &["--dry-run"]));
    snapshot("decide_no_terminal", &sandbox, &on_outage("decide", &[]));
    snapshot("decide_avoid", &sandbox, &on_outage("decide", &["-y", "-a", "restart_service"]));
    snapshot("decide_review", &sandbox, &on_outage("decide", &["-y", "-a", "raise_pool_size"]));
    snapshot("decide_yes", &sandbox, &on_outage("decide", &["--yes"]));
}

#[test]
fn recording_and_importing() {
    let sandbox = remembering();
    let unlinked = ["--action", "rang the vendor", "--outcome", "failure"];
    snapshot("record", &sandbox, &on_outage("record", &unlinked));
    sandbox.write("notes/2026-04-02-queue.md", "# Queue stalled\n\nThe mail queue stopped draining. Restarting the workers did not help. We rolled back the release, which fixed it.\n");
    sandbox.write("notes/broken.jsonl", "{\"symptoms\": \"x\", \"attempts\": [{}]}\n");
    snapshot("ingest", &sandbox, &["ingest", "notes"]);
    snapshot("confirm_list", &sandbox, &["confirm", "--list"]);
}

#[test]
fn degraded() {
    let mut sandbox = remembering();
    sandbox.set("FAILDNA_MODEL_DIR", "/nonexistent");
    snapshot("decide_degraded", &sandbox, &on_outage("decide", &["--yes"]));
}

//! `show --markdown`, and `ingest` reading it back.

use serde_json::{Value, json};

use crate::{
    gate::CATALOGUE,
    serve::attempt_counts,
    support::{SYMPTOMS, Sandbox},
};

const TRIED: [(&str, &str); 4] = [
    ("restart_service", "failure"),
    ("restart_service", "failure"),
    ("rang the *vendor* | twice <b>", "temporary"),
    ("kill_idle_sessions", "success"),
];

fn drafted() -> (Sandbox, String) {
    let (sandbox, mut id) = (Sandbox::new(CATALOGUE), Value::Null);
    for (action, outcome) in TRIED {
        let flags = ["--action", action, "--outcome", outcome, "--note", "a | b\n# c"];
        id = sandbox.on_outage("record", &flags).exits(0).json()["incident"].clone();
    }
    let draft = sandbox.run(&["show", id.as_str().unwrap(), "--markdown"]).exits(0).stdout;
    (sandbox, draft)
}

fn ingest(sandbox: &Sandbox, name: &str, draft: &str) {
    sandbox.write(name, draft);
    sandbox.run(&["ingest", name]).exits(0);
}

#[test]
fn a_draft_is_its_incident_however_it_is_edited() {
    let (sandbox, draft) = drafted();
    let written = draft.replace(
        "<!-- What went wrong, and why? -->",
        "A report job leaked connections. We restarted it in vain.",
    );
    let reworded = written.replace("| restart_service |", "| Restarted the pods |").replacen(
        "# checkout",
        "# Outage: checkout",
        1,
    );
    for (name, version) in
        [("a.md", &draft), ("a.md", &written), ("a.md", &reworded), ("renamed.md", &written)]
    {
        ingest(&sandbox, name, version);
        assert_eq!(attempt_counts(&sandbox), [TRIED.len()], "{version}");
    }
    let report = sandbox.on_outage("recall", &[]).json();
    assert!(report["matches"][0]["cause"].as_str().unwrap().contains("leaked"), "{report}");
    sandbox.on_outage("check", &["--action", "kill_idle_sessions"]).exits(0);

    let added =
        written.replace("\n\n## Cause", "\n| | restart_proxy | restart | harmful | |\n\n## Cause");
    ingest(&sandbox, "renamed.md", &added);
    assert_eq!(attempt_counts(&sandbox), [TRIED.len() + 1]);
}

#[test]
fn a_draft_in_an_empty_memory_is_the_incident_unconfirmed() {
    let ((original, draft), sandbox) = (drafted(), Sandbox::new(CATALOGUE));
    ingest(&sandbox, "a.md", &draft);
    ingest(&sandbox, "a.md", &format!("{draft}\n- Give the job its own pool.\n"));
    let [read] = sandbox.export().try_into().unwrap();
    let live = original.export().remove(0);
    for field in ["id", "service", "started_at", "environment"] {
        assert_eq!(read[field], live[field]);
    }
    assert_eq!((&read["symptoms"], &read["cause"]), (&json!(SYMPTOMS), &Value::Null));
    let summary =
        |attempt: &Value| json!([attempt["action"], attempt["outcome"], attempt["confirmed"]]);
    let attempts: Vec<_> = read["attempts"].as_array().unwrap().iter().map(summary).collect();
    assert_eq!(attempts, TRIED.map(|(action, outcome)| json!([action, outcome, false])));
}

#[test]
fn the_draft_of_an_imported_incident_doubles_nothing() {
    let sandbox = Sandbox::new("");
    sandbox.run(&["ingest", &super::example("postmortems/2026-03-01-checkout-leak.md")]).exits(0);
    let before = attempt_counts(&sandbox);
    ingest(&sandbox, "a.md", &sandbox.run(&["show", "INC-87", "--markdown"]).exits(0).stdout);
    assert_eq!(attempt_counts(&sandbox), before);
}

#[test]
fn a_draft_does_not_bring_back_an_outcome_that_was_corrected_since() {
    let sandbox = Sandbox::new(CATALOGUE);
    let record = |outcome| {
        sandbox
            .on_outage("record", &["--action", "restart_proxy", "--outcome", outcome])
            .exits(0)
            .json()
    };
    let id = record("unknown")["incident"].clone();
    ingest(
        &sandbox,
        "a.md",
        &sandbox.run(&["show", id.as_str().unwrap(), "--markdown"]).exits(0).stdout,
    );
    assert_eq!(record("success")["settled"], true);
    assert_eq!(attempt_counts(&sandbox), [1]);
}

#[test]
fn a_draft_does_not_bring_back_a_success_that_relapsed_since() {
    let sandbox = Sandbox::new(CATALOGUE);
    let flags = ["--yes", "-a", "kill_idle_sessions", "--allow", "untried"];
    let id = sandbox.on_outage("decide", &flags).exits(0).json()["incident"].clone();
    let id = id.as_str().unwrap();
    ingest(&sandbox, "a.md", &sandbox.run(&["show", id, "--markdown"]).exits(0).stdout);
    sandbox.run(&["record", "--incident", id, "--outcome", "temporary"]).exits(0);
    assert_eq!(attempt_counts(&sandbox), [1]);

    // Once it has worked again, each row is the telling of its own attempt.
    sandbox
        .run(&["record", "--incident", id, "-a", "kill_idle_sessions", "--outcome", "success"])
        .exits(0);
    ingest(&sandbox, "a.md", &sandbox.run(&["show", id, "--markdown"]).exits(0).stdout);
    assert_eq!(attempt_counts(&sandbox), [2]);
}

#[test]
fn a_draft_that_gives_another_cause_says_how_to_state_it() {
    let (sandbox, _) = drafted();
    let id = sandbox.export()[0]["id"].as_str().unwrap().to_owned();
    sandbox.run(&["close", &id, "--cause", "a leak"]).exits(0);
    let draft = sandbox.run(&["show", &id, "--markdown"]).stdout;
    for (cause, is_told) in [("A leak, in the report job.", false), ("Keys had no TTL.", true)] {
        sandbox.write("a.md", draft.replace("\na leak\n", &format!("\n{cause}\n")));
        let remarks =
            sandbox.run(&["ingest", "a.md", "--json"]).exits(0).json()["remarks"].to_string();
        assert_eq!(remarks.contains(&format!("faildna close {id} --cause")), is_told, "{remarks}");
    }
}

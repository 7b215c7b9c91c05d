//! What keeps a success from `use`.

use serde_json::json;

use super::{catalogue, remembering, tried};
use crate::support::{BINARY, SYMPTOMS, Sandbox, incident, pairs, with};

#[test]
fn different_problems_get_no_use_and_repeats_keep_it() {
    // The benchmark runs them all.
    let pairs: Vec<_> = pairs::parse(pairs::TUNING).into_iter().step_by(5).collect();
    let answers = pairs.iter().zip(pairs::earn_use(BINARY, &pairs));
    let wrong = answers.filter(|(pair, is_use)| pair.is_repeat != *is_use);
    assert_eq!(wrong.map(|(pair, _)| pair.now).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_difference_is_named_and_lifts_no_failure() {
    let past = incident("A", &[("restart_service", "failure"), ("restart_proxy", "success")]);
    let sandbox = remembering(&[with(past, json!({"symptoms": "dial tcp 10.0.3.7:5432 refused"}))]);
    let recall = sandbox
        .run(&["recall", "dial tcp 10.0.3.9:6379 refused", "-s", "checkout", "--json"])
        .exits(0);
    assert_eq!(recall.json()["matches"][0]["differences"], json!(["port 5432 then, 6379 now"]));
    assert_eq!(
        ["restart_service", "restart_proxy"].map(|one| recall.verdict(one)),
        ["avoid", "review"]
    );
}

#[test]
fn nothing_runs_unattended_while_verify_passes() {
    let sandbox = remembering(&[incident("A", &[("kill_idle_sessions", "success")])]);
    sandbox.write("healthy", "");
    sandbox.on_outage("decide", &["--yes"]).exits(4).says("verify already passes");
    assert_eq!((sandbox.read("ran"), sandbox.export().len()), (String::new(), 1));
    sandbox.on_outage("decide", &["--yes", "--allow", "healthy"]).exits(6);
    assert_eq!(sandbox.read("ran"), "kill_idle_sessions\n");
}

#[test]
fn a_host_that_was_down_that_day_is_not_rebooted_for_another() {
    let worked =
        tried("A", json!({"action": "reboot", "outcome": "success", "params": {"host": "web-3"}}));
    let sandbox = remembering(&[with(worked, json!({"symptoms": "host web-3 is down"}))]);
    let decide = |symptoms| sandbox.run(&["decide", symptoms, "-s", "checkout", "--yes"]);
    decide("host web-9 is down").exits(4).says("host=web-3 was for that day");
    assert!(!sandbox.path("rebooted-web-3").exists());
    decide("host web-3 is down").exits(6);
    assert!(sandbox.path("rebooted-web-3").exists());
}

#[test]
fn a_value_that_is_no_longer_valid_is_not_replaced_by_the_default() {
    let worked =
        json!({"action": "raise_pool_size", "outcome": "success", "params": {"size": "400"}});
    let sandbox = remembering(&[tried("A", worked)]);
    sandbox.write("config.toml", catalogue().replace("max = 500", "max = 300"));
    sandbox.on_outage("decide", &["--yes"]).exits(4).says("size=400 is no longer valid");
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn a_success_settles_only_the_try_that_had_its_parameters_and_environment() {
    for (flag, first, second) in
        [("--param", "size=2", "size=20"), ("--env", "postgres=14", "postgres=16")]
    {
        let sandbox = Sandbox::new(&catalogue());
        let record = |value, outcome| {
            sandbox
                .on_outage("record", &["-a", "raise_pool_size", flag, value, "-o", outcome])
                .exits(0)
        };
        record(first, "unknown");
        assert_eq!(record(second, "success").says("stays unknown").json()["settled"], false);
        sandbox.on_outage("check", &["-a", "raise_pool_size", flag, second]).exits(0);
        sandbox.on_outage("check", &["-a", "raise_pool_size", flag, first]).exits(4);
    }
}

#[test]
fn a_merge_does_not_lend_one_services_success_to_another() {
    let other =
        with(incident("B", &[("restart_service", "success")]), json!({"service": "search"}));
    for [from, into] in [["A", "B"], ["B", "A"]] {
        let sandbox = remembering(&[incident("A", &[]), other.clone()]);
        sandbox.run(&["merge", from, into]).exits(0);
        sandbox.on_outage("check", &["-a", "restart_service"]).exits(4).says("on service search");
        sandbox.run(&["check", SYMPTOMS, "-s", "search", "-a", "restart_service"]).exits(0);
    }
}

#[test]
fn a_command_that_could_not_finish_is_review_until_it_works_again() {
    let sandbox = Sandbox::new(
        "[environment]\npostgres = '16'\n[actions.fix]\nrun = ['false']\nhold_for = '0s'",
    );
    sandbox.ingest(&[incident("A", &[("fix", "success")])]);
    let id = sandbox.on_outage("decide", &["--yes"]).exits(6).json()["incident"].clone();
    sandbox.run(&["close", id.as_str().unwrap()]).exits(0);
    sandbox.on_outage("decide", &["--yes"]).exits(4).says("could not finish");
    let later = (jiff::Timestamp::now() + jiff::SignedDuration::from_secs(5)).to_string();
    let worked = ["-a", "fix", "-o", "success", "--at", &later, "--env", "postgres=16"];
    sandbox.on_outage("record", &worked).exits(0);
    sandbox.on_outage("check", &["-a", "fix"]).exits(0);
}

#[test]
fn harm_on_a_look_alike_counts_for_thirty_days_on_that_service() {
    for (days_ago, service, verdict) in
        [(1, "checkout", "review"), (31, "checkout", "use"), (1, "search", "use")]
    {
        let at = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days_ago);
        let harm = json!({"symptoms": SYMPTOMS.replace("503s", "500s"), "started_at": at, "service": service});
        let sandbox = remembering(&[
            incident("A", &[("restart_service", "success")]),
            with(incident("B", &[("restart_service", "harmful")]), harm),
        ]);
        assert_eq!(sandbox.on_outage("recall", &[]).verdict("restart_service"), verdict);
    }
}

#[test]
fn a_fix_outside_the_catalogue_is_proposed_in_the_persons_own_words() {
    let sandbox = remembering(&[incident("A", &[("stopped the report job", "success")])]);
    let choice = sandbox.on_outage("decide", &["--dry-run"]).exits(0).json()["choice"].clone();
    assert_eq!(
        json!([choice["action"], choice["command"]]),
        json!(["stopped the report job", null])
    );
    sandbox.on_outage("decide", &["--yes"]).exits(4);
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn an_action_that_was_not_taken_is_no_evidence() {
    for (words, action) in [
        ("did not restart, it recovered", "restart"),
        ("an index instead of a rollback", "rollback"),
        ("waited it out without a failover", "failover"),
        ("added an index rather than scaling up", "scale"),
    ] {
        for outcome in ["success", "failure"] {
            let sandbox = Sandbox::new("");
            sandbox.ingest(&[incident("A", &[(words, outcome)])]);
            assert_eq!(sandbox.on_outage("recall", &[]).verdict(action), "untried", "{words}");
        }
    }
}

#[test]
fn nor_is_it_in_a_postmortem() {
    let sandbox = Sandbox::new("");
    let story =
        "We did not restart the service. We added an index instead of a rollback, which fixed it.";
    sandbox.write("note.md", format!("# Outage of 2026-03-01\n\n{SYMPTOMS}. {story}\n"));
    sandbox.run(&["ingest", "note.md"]).exits(0);
    let recall = sandbox.on_outage("recall", &[]).exits(0);
    assert_eq!(["restart", "rollback"].map(|action| recall.verdict(action)), ["untried"; 2]);
}

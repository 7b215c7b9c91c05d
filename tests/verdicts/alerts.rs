//! An alert is about its workload, or its rule, and not about whatever measured it.

use serde_json::{Value, json};

use super::catalogue;
use crate::support::{Run, Sandbox, incident, with};

fn firing(labels: Value) -> String {
    let alert = json!({"status": "firing", "labels": labels, "annotations": {"summary": "It needs a look."}});
    json!({"status": "firing", "alerts": [alert]}).to_string()
}

fn crashing(app: &str, suffix: &str) -> String {
    firing(json!({
        "alertname": "KubePodCrashLooping", "namespace": "shop", "pod": format!("{app}-{suffix}"),
        "container": "app", "job": "kube-state-metrics", "service": "obs-kube-state-metrics",
    }))
}

fn on(sandbox: &Sandbox, subcommand: &str, alert: &str, args: &[&str]) -> Run {
    sandbox.run_with_input(&[&[subcommand, "--alert", "-", "--json"], args].concat(), alert)
}

#[test]
fn one_workloads_fix_is_not_use_for_another() {
    let sandbox = Sandbox::new(&catalogue());
    on(
        &sandbox,
        "record",
        &crashing("cart", "5f7c9d8b6-x2k4p"),
        &["-a", "roll_back", "-o", "success"],
    )
    .exits(0);
    on(&sandbox, "check", &crashing("cart", "77b4c5d9f-q9wzt"), &["-a", "roll_back"]).exits(0);
    on(&sandbox, "check", &crashing("search", "77b4c5d9f-q9wzt"), &["-a", "roll_back"]).exits(4);
}

#[test]
fn two_crashing_workloads_are_two_incidents() {
    let sandbox = Sandbox::new(&catalogue());
    for (app, suffix) in [("cart", "0"), ("search", "0"), ("cart", "1")] {
        on(&sandbox, "record", &crashing(app, suffix), &["-a", "roll_back", "-o", "unknown"])
            .exits(0);
    }
    let mut services: Vec<_> =
        sandbox.export().iter().map(|one| one["service"].to_string()).collect();
    services.sort();
    assert_eq!(services, ["\"cart\"", "\"search\""]);
}

#[test]
fn a_failure_binds_under_the_workloads_name_and_under_the_exporters() {
    for service in ["cart", "obs-kube-state-metrics"] {
        let sandbox = Sandbox::new(&catalogue());
        let fields = json!({"symptoms": "KubePodCrashLooping", "service": service});
        sandbox.ingest(&[with(incident("A", &[("roll_back", "failure")]), fields)]);
        on(&sandbox, "check", &crashing("cart", "0"), &["-a", "roll_back"]).exits(3);
    }
}

#[test]
fn grafanas_rules_without_data_are_told_apart_by_rule() {
    let sandbox = Sandbox::new(&catalogue());
    let no_data = |rule| firing(json!({"alertname": "DatasourceNoData", "rulename": rule}));
    for (action, outcome) in [("restart_proxy", "failure"), ("roll_back", "success")] {
        on(&sandbox, "record", &no_data("Queue depth"), &["-a", action, "-o", outcome]).exits(0);
    }
    let verdicts = |rule| {
        let recall = on(&sandbox, "recall", &no_data(rule), &[]);
        ["restart_proxy", "roll_back"].map(|action| recall.verdict(action))
    };
    assert_eq!(verdicts("Queue depth"), ["avoid", "use"]);
    assert_eq!(verdicts("Login errors"), ["review", "review"]);
}

#[test]
fn a_parameter_takes_its_value_from_todays_alert() {
    let from_label = "params.host = { from = \"instance\",";
    let sandbox = Sandbox::new(&catalogue().replace("params.host = {", from_label));
    let down = |host| firing(json!({"alertname": "HostDown", "instance": host}));
    on(
        &sandbox,
        "record",
        &down("web-3"),
        &["-a", "reboot", "--param", "host=web-3", "-o", "success"],
    )
    .exits(0);
    on(&sandbox, "decide", &down("web-9; halt"), &["--yes"]).exits(4).says("no valid instance");
    on(&sandbox, "decide", &down("web-9"), &["--yes"]).exits(6);
    assert_eq!(
        ["rebooted-web-3", "rebooted-web-9"].map(|file| sandbox.path(file).exists()),
        [false, true]
    );
}

#[test]
fn another_mount_is_another_problem_and_so_is_one_that_was_not_stored() {
    let full = |mount| firing(json!({"alertname": "DiskFull", "mountpoint": mount}));
    let sandbox = Sandbox::new(&catalogue());
    on(&sandbox, "record", &full("/data1"), &["-a", "roll_back", "-o", "success"]).exits(0);
    on(&sandbox, "check", &full("/data2"), &["-a", "roll_back"]).exits(4).says("/data1 then");

    let without_labels = with(sandbox.export().remove(0), json!({"labels": {}}));
    let upgraded = super::remembering(&[without_labels]);
    on(&upgraded, "check", &full("/data2"), &["-a", "roll_back"])
        .exits(4)
        .says("mountpoint unknown");
}

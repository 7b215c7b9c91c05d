//! What a night teaches, whoever types the commands.

mod handover;
mod history;
mod hook;
mod loopholes;
mod relapses;
mod report;
mod run;
mod sequences;
mod shell;

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{SYMPTOMS, Sandbox, terminal::Terminal};

/// The shop is well while the file `running` says good. A restart runs the `current` release.
pub const CONFIG: &str = r#"
[environment]
postgres = "16"

[actions.link_release]
description = "Point current at the last good release"
run = ["ops", "link"]
undo = ["ops", "unlink"]
verify = ["grep", "-qx", "good", "running"]
verify_for = "200ms"

[actions.restart_app]
run = ["ops", "restart"]
undo = ["ops", "unrestart"]
verify = ["grep", "-qx", "good", "running"]
verify_for = "200ms"
"#;
const OPS: &str = r#"#!/bin/sh
cd "$HOME/.." && echo "$1" >>ran
[ ! -e "broken-$1" ] || exit 7
case $1 in
link) echo good >current ;;
restart) cp current running ;;
mend) echo good >running ;;
esac
"#;
const SEQUENCE: &str = "link_release, then restart_app";

/// A shop that is down, after a bad release.
pub fn shop(more_config: &str) -> Sandbox {
    let mut sandbox = Sandbox::new(&format!("{CONFIG}{more_config}"));
    let ops = sandbox.write("home/bin/ops", OPS);
    std::fs::set_permissions(&ops, PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", ops.parent().unwrap().display(), sandbox.variables["PATH"]);
    sandbox.set("PATH", path);
    break_it(&sandbox, "bad");
    sandbox
}

/// With a `good` current release, a restart is enough.
fn break_it(sandbox: &Sandbox, current: &str) {
    sandbox.write("current", format!("{current}\n"));
    sandbox.write("running", "bad\n");
    sandbox.write("ran", "");
}

fn decide(sandbox: &Sandbox, args: &[&str]) -> Terminal {
    Terminal::start(sandbox, &[&["decide", SYMPTOMS, "--service", "checkout"], args].concat())
}

/// Returns the incident's id.
#[track_caller]
fn record(sandbox: &Sandbox, action: &str, outcome: &str, more: &[&str]) -> String {
    let args = [&["-a", action, "-o", outcome, "-e", "postgres=16"], more].concat();
    sandbox.on_outage("record", &args).exits(0).json()["incident"].as_str().unwrap().to_owned()
}

fn verdicts<const N: usize>(sandbox: &Sandbox, actions: [&str; N]) -> [String; N] {
    let recall = sandbox.on_outage("recall", &[]);
    actions.map(|action| recall.verdict(action))
}

/// The words and outcome of every stored attempt.
fn attempts(sandbox: &Sandbox) -> Value {
    let all =
        sandbox.export().into_iter().flat_map(|one| one["attempts"].as_array().unwrap().clone());
    all.map(|attempt| json!([attempt["action"], attempt["outcome"]])).collect()
}

fn hours_ago(hours: i64) -> String {
    jiff::Timestamp::from_second(jiff::Timestamp::now().as_second() - hours * 3600)
        .unwrap()
        .to_string()
}

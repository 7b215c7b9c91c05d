//! The shipped scripts and catalogues, run as they are.

use std::{path::Path, process::Command};

use super::example;
use crate::{
    need,
    serve::remembering,
    support::{BINARY, Run, SYMPTOMS, Sandbox, tools},
};

fn add_to_path(sandbox: &mut Sandbox, folder: &Path) {
    sandbox.set("PATH", format!("{}:{}", folder.display(), sandbox.variables["PATH"]));
}

fn script(sandbox: &mut Sandbox, name: &str, args: &[&str]) -> Run {
    add_to_path(sandbox, Path::new(BINARY).parent().unwrap());
    sandbox.program(example(name)).args(["checkout", SYMPTOMS]).args(args).output().unwrap().into()
}

#[test]
fn the_scripts_pass_shellcheck() {
    let scripts = ["runbooks/outage.sh", "cron/heal.sh", "function-compute/code/bootstrap"];
    tools::run(Command::new(need!(tools::on_path("shellcheck"))).args(scripts.map(example)))
        .unwrap();
}

#[test]
fn the_bash_runbook_passes_over_what_failed_or_went_stale() {
    let mut sandbox = remembering();
    let mut outage = |actions| script(&mut sandbox, "runbooks/outage.sh", actions);
    outage(&["restrat"]).exits(2).says("no action is named");
    outage(&["restart_service", "raise_pool_size"]).exits(4).says("page the on-call");
    outage(&["restart_service", "restart_proxy", "kill_idle_sessions"])
        .exits(0)
        .says("skipped restart_service")
        .says("fixed by kill_idle_sessions");
    assert_eq!(sandbox.read("ran"), "restart_proxy\nkill_idle_sessions\n");
}

#[test]
fn the_cron_job_heals_once_in_silence_and_then_calls_a_person() {
    let mut sandbox = remembering();
    let heal = |sandbox: &mut Sandbox| script(sandbox, "cron/heal.sh", &["test", "-e", "healthy"]);
    for _ in 0..2 {
        let run = heal(&mut sandbox).exits(0);
        assert_eq!(run.stdout + &run.stderr, "");
    }
    std::fs::remove_file(sandbox.path("healthy")).unwrap();
    heal(&mut sandbox).exits(4).says("kill_idle_sessions");
    assert_eq!(sandbox.read("ran"), "kill_idle_sessions\n");
}

#[test]
fn the_kubernetes_and_systemd_catalogues_know_the_commands_that_people_type() {
    for (name, command, action) in [
        ("kubernetes", "kubectl -n shop rollout restart deploy/checkout", "restart_pods"),
        ("kubernetes", "kubectl rollout undo deploy/checkout", "roll_back"),
        ("kubernetes", "kubectl drain node-1 --ignore-daemonsets", "drain_node"),
        ("systemd", "systemctl restart checkout", "restart_unit"),
        ("systemd", "sudo journalctl --vacuum-size=500M", "shrink_journal"),
    ] {
        let mut sandbox = Sandbox::new(
            &std::fs::read_to_string(example(&format!("catalogues/{name}.toml"))).unwrap(),
        );
        // No probe may find this host's own kubectl.
        sandbox.set("PATH", sandbox.path("none").display());
        sandbox.on_outage("record", &["--action", action, "--outcome", "failure"]).exits(0);
        let args: Vec<_> = ["--"].into_iter().chain(command.split(' ')).collect();
        assert_eq!(sandbox.on_outage("check", &args).exits(3).json()["action"], action);
    }
}

//! The shipped catalogues on their first night, against servers that are really broken.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::{
    need,
    support::{
        Sandbox,
        daemon::{Daemon, free_port},
        postgres, tools, wait_until,
    },
};

pub fn starting_with(catalogues: &str) -> Sandbox {
    let sandbox = Sandbox::new("");
    std::fs::remove_file(sandbox.path("config.toml")).unwrap();
    sandbox.run(&["init", "--catalogue", catalogues]).exits(0);
    sandbox
}

/// The names of the signs that are yes.
pub fn yes_signs(sandbox: &Sandbox) -> Vec<String> {
    let signs = sandbox.run(&["signs", "-s", "checkout", "--json"]).json()["signs"].clone();
    signs
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, value)| **value == true)
        .map(|(name, _)| name.clone())
        .collect()
}

/// Waits for `sign`, and runs what is then proposed for an alert that says nothing.
pub fn follow_advice(sandbox: &Sandbox, sign: &str) -> Value {
    wait_until(sign, || yes_signs(sandbox).contains(&sign.to_owned()));
    let decide = |args: &[&str]| {
        sandbox.run(&[&["decide", "ShopHigh5xx", "-s", "checkout", "--json"], args].concat())
    };
    let action = decide(&["--dry-run"]).exits(0).json()["choice"]["action"].clone();
    let run = decide(&["--yes", "--allow", "untried,review", "--action", action.as_str().unwrap()]);
    json!([action, run.json()["result"]])
}

#[test]
fn redis_is_cured_of_three_causes_behind_one_alert() {
    let (program, port, sandbox) =
        (need!(tools::on_path("redis-server")), free_port(), starting_with("redis"));
    let config =
        sandbox.read("config.toml").replace("6379", &port.to_string()).replace("\"6s\"", "\"1s\"");
    let dir = sandbox.write("redis/keep", "").parent().unwrap().to_owned();
    sandbox.write("config.toml", config);
    assert_eq!(yes_signs(&sandbox), ["redis_down"]);
    let mut command = Daemon::command(program);
    command.args([
        "--port",
        &port.to_string(),
        "--bind",
        "127.0.0.1",
        "--lua-time-limit",
        "50",
        "--dir",
    ]);
    let _redis = Daemon::start(command.arg(&dir).env("STOP_SIGNAL", "KILL"), port);
    let client = |args: &str| {
        let mut command = Command::new("redis-cli");
        command.args(["-p", &port.to_string()]).args(args.split(',')).stdout(Stdio::null());
        command
    };
    assert_eq!(yes_signs(&sandbox), [""; 0]);

    for step in ["setrange,big,9000000,x", "config,set,maxmemory,8mb"] {
        tools::run(&mut client(step)).unwrap();
    }
    assert_eq!(follow_advice(&sandbox, "redis_full"), json!(["raise_redis_memory", "fixed"]));

    let mut looping = client("eval,while true do end,0").spawn().unwrap();
    assert_eq!(follow_advice(&sandbox, "redis_busy"), json!(["kill_redis_script", "fixed"]));
    looping.wait().unwrap();

    std::fs::remove_dir_all(&dir).unwrap();
    tools::run(&mut client("bgsave")).unwrap();
    assert_eq!(
        follow_advice(&sandbox, "redis_save_failed"),
        json!(["allow_unsaved_writes", "fixed"])
    );
}

#[test]
fn postgresql_is_cured_of_sessions_that_are_idle_in_a_transaction() {
    let mut server = need!(postgres::Server::start(&["max_connections=12"]));
    let mut sandbox = starting_with("postgresql");
    let path = format!("{}:{}", postgres::bin().unwrap().display(), sandbox.variables["PATH"]);
    sandbox
        .set("PATH", path)
        .set("PGHOST", "127.0.0.1")
        .set("PGPORT", server.port)
        .set("PGUSER", "postgres");
    // Each stays connected while its standard input is open.
    let connect = |sql| {
        sandbox.program("psql").args(["-c", sql, "-f", "-"]).stdin(Stdio::piped()).spawn().unwrap()
    };
    let count = |rows: &str| {
        postgres::sql(&server.url(), &format!("select count(*) from {rows}")).unwrap().remove(0)
    };

    let mut sessions = Vec::from([(); 9].map(|()| connect("begin")));
    wait_until("only the reserved slots are left", || {
        count("pg_stat_activity where state = 'idle in transaction'") == "9"
    });
    assert_eq!(follow_advice(&sandbox, "idle_sessions"), json!(["kill_idle_sessions", "fixed"]));

    sessions.extend([(); 2].map(|()| connect("select pg_advisory_lock(1)")));
    assert_eq!(follow_advice(&sandbox, "blocked_queries"), json!(["kill_lock_holders", "fixed"]));

    // It has no verify check, so it runs and its outcome is unknown.
    sandbox
        .run(&["decide", "a slow plan", "--yes", "-a", "refresh_statistics", "--allow", "untried"])
        .exits(6);
    assert_ne!(count("pg_stat_all_tables where last_analyze is not null"), "0");
    server.kill();
    assert_eq!(yes_signs(&sandbox), ["postgres_down"]);
    for mut session in sessions {
        drop(session.stdin.take());
        session.wait().unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_hosts_disk_and_memory_can_be_read() {
    let report = starting_with("systemd").run(&["signs", "--json"]).json();
    assert!(
        ["disk_full", "memory_low"].iter().all(|sign| report["signs"][sign].is_boolean()),
        "{report}"
    );
}

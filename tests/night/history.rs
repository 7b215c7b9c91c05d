//! `record --from-history`.

use serde_json::json;
use sqlx::ConnectOptions;

use super::{attempts, record, shop, verdicts};
use crate::support::{Sandbox, block_on, terminal::Terminal};

/// Minutes ago, and the command. The incident began an hour ago.
const TYPED: [(i64, &str); 6] = [
    (600, "ops yesterday"),
    (50, "tail -f log"),
    (40, " ops hidden"),
    (30, "ops link"),
    (20, "ops restart"),
    (10, "df -h"),
];

fn stamped(line: impl Fn(i64, &str) -> String) -> String {
    let now = jiff::Timestamp::now().as_second();
    TYPED.iter().map(|(minutes, command)| line(now - minutes * 60, command)).collect()
}

fn in_an_outage() -> Sandbox {
    let sandbox = shop("");
    record(&sandbox, "restart_app", "failure", &["--at", "1h ago"]);
    sandbox
}

fn atuin(sandbox: &Sandbox) {
    let path = sandbox.write("home/.local/share/atuin/history.db", "");
    let rows = stamped(|at, line| {
        format!("INSERT INTO history VALUES ('{at}', {at}000000000, 0, '{line}', NULL);")
    });
    let script = format!(
        "PRAGMA journal_mode = WAL;
         CREATE TABLE history (id TEXT, timestamp INTEGER, exit INTEGER, command TEXT, deleted_at INTEGER); {rows}
         INSERT INTO history SELECT 'gone', max(timestamp), 0, 'ops deleted', 1 FROM history;"
    );
    block_on(async {
        let mut db =
            sqlx::sqlite::SqliteConnectOptions::new().filename(path).connect().await.unwrap();
        sqlx::raw_sql(sqlx::AssertSqlSafe(script)).execute(&mut db).await.unwrap();
    });
}

#[test]
fn each_history_gives_the_commands_of_the_incidents_hours() {
    let sandbox = in_an_outage();
    sandbox.run(&["record", "--from-history"]).exits(1).says("--history-file");
    let lists_the_two = || {
        let listed = sandbox.run(&["record", "--from-history", "--json"]).exits(4).json();
        let commands: Vec<_> =
            listed["commands"].as_array().unwrap().iter().map(|one| &one["command"]).collect();
        assert_eq!(commands, ["ops link", "ops restart"]);
    };
    for (file, text) in [
        (".bash_history", stamped(|at, line| format!("#{at}\n{line}\n"))),
        (".zsh_history", stamped(|at, line| format!(": {at}:0;{line}\n"))),
        (
            ".local/share/fish/fish_history",
            stamped(|at, line| format!("- cmd: {line}\n  when: {at}\n")),
        ),
    ] {
        let path = sandbox.write(&format!("home/{file}"), text);
        lists_the_two();
        std::fs::remove_file(path).unwrap();
    }
    atuin(&sandbox);
    lists_the_two();
    assert_eq!(attempts(&sandbox), json!([["restart_app", "failure"]]));
    sandbox
        .run(&["record", "--from-history", "--keep", "3", "-o", "success"])
        .exits(2)
        .says("from 1 to 2");
    sandbox.run(&["record", "--from-history", "--keep", "1,2", "-o", "success"]).exits(0);
    assert_eq!(verdicts(&sandbox, ["restart_app", super::SEQUENCE]), ["held", "use"]);
}

#[test]
fn a_person_picks_from_a_history_without_times() {
    let sandbox = in_an_outage();
    sandbox.write("home/.bash_history", "ls\nops tune\nops mend\n");
    (Terminal::start(&sandbox, &["record", "--from-history"])
        .sees("has no times")
        .sees("2 * ops mend"))
    .answers("Which commands mattered?", "")
    .answers("How did it go?", "s")
    .answers("Which others were tried", "")
    .answers("What was the cause?", "")
    .exits(0);
    assert_eq!(attempts(&sandbox), json!([["restart_app", "failure"], ["ops mend", "success"]]));
}

#[test]
fn a_typed_command_is_evidence_on_an_action_only_if_it_was_all_of_it_and_no_more() {
    for (run, typed, verdict) in [
        ("docker compose up --force-recreate shop", "docker compose up shop", "untried"),
        ("redis-cli -n 2 unlink carts", "redis-cli unlink carts", "untried"),
        ("kubectl -n prod delete pod/a", "kubectl delete pod/a", "untried"),
        ("systemctl restart shop", "systemctl restart pgbouncer shop", "untried"),
        ("kubectl -n prod delete pod/a", "kubectl delete pods a --namespace=prod", "avoid"),
    ] {
        let run: Vec<_> = run.split(' ').collect();
        let sandbox = shop(&format!("[actions.fix]\nrun = {run:?}\n"));
        sandbox.write("history", format!("{typed}\n"));
        let pick = ["--from-history", "--history-file", "history", "--keep", "1", "-o", "failure"];
        sandbox.on_outage("record", &pick).exits(0);
        assert_eq!(super::verdicts(&sandbox, ["fix"]), [verdict], "{typed}");
    }
}

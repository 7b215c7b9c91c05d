//! Faults that happen to machines. Nothing is lost, and nothing panics.

use std::{
    os::unix::fs::PermissionsExt,
    process::{Child, Stdio},
    time::{Duration, Instant},
};

use serde_json::json;
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use crate::{
    gate::CATALOGUE,
    support::{BINARY, Run, SYMPTOMS, Sandbox, block_on, daemon, incident, wait_until},
};

/// Runs statements on the store behind faildna's back. Returns the first number, if any.
pub fn sqlite(sandbox: &Sandbox, statements: &str) -> i64 {
    block_on(async {
        let mut db = SqliteConnectOptions::new()
            .filename(sandbox.path("data/memory.db"))
            .connect()
            .await
            .unwrap();
        let rows = sqlx::raw_sql(sqlx::AssertSqlSafe(statements)).fetch_all(&mut db).await.unwrap();
        db.close().await.unwrap();
        rows.first().map_or(0, |row| sqlx::Row::get(row, 0))
    })
}

fn remembering_a_failure() -> Sandbox {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[incident(
        "A",
        &[("restart_service", "failure"), ("kill_idle_sessions", "success")],
    )]);
    sandbox
}

fn rows(count: usize) -> String {
    let row = |n| json!({"id": format!("R-{n}"), "symptoms": format!("printer {} is jammed", n % 70), "attempts": [{"action": "kick", "outcome": "failure"}]});
    (0..count).map(|n| format!("{}\n", row(n))).collect()
}

fn kill_after(mut child: Child, delay: Duration) -> Run {
    std::thread::sleep(delay);
    child.kill().unwrap();
    child.wait_with_output().unwrap().into()
}

/// Moments spread over the time that `work` takes on this machine.
fn moments(count: u32, work: impl FnOnce()) -> impl Iterator<Item = Duration> {
    let start = Instant::now();
    work();
    let whole = start.elapsed();
    (0..count).map(move |step| whole * step / count)
}

#[test]
fn an_import_killed_at_any_moment_resumes_to_the_same_memory() {
    let (whole, killed) = (Sandbox::new(""), Sandbox::new(""));
    for sandbox in [&whole, &killed] {
        sandbox.write("in/rows.jsonl", rows(2500));
    }
    let mut stored = 0;
    for moment in moments(8, || drop(whole.run(&["ingest", "in"]).exits(0))) {
        kill_after(killed.command(&["ingest", "in"]).spawn().unwrap(), moment);
        let now = killed.run(&["list", "--json", "--limit", "0"]).exits(0).json()["total"]
            .as_u64()
            .unwrap();
        assert!(now >= stored);
        stored = now;
    }
    assert_eq!(killed.run(&["ingest", "in", "--json"]).exits(0).json()["unembedded"], 0);
    assert_eq!(killed.export(), whole.export());
    killed.run(&["doctor"]).exits(0);
}

#[test]
fn a_killed_decide_never_leaves_an_action_that_ran_unrecorded() {
    let sandbox = Sandbox::new(
        "[actions.fix]\nrun = ['sh', '-c', 'touch \"$0\"; sleep 0.3', 'ran-{service}']\nverify = ['test', '-e', 'ran-{service}']\nverify_for = '200ms'",
    );
    let decide = |service: &str| {
        sandbox
            .command(&[
                "decide",
                SYMPTOMS,
                "-s",
                service,
                "--yes",
                "-a",
                "fix",
                "--allow",
                "review,untried",
            ])
            .spawn()
            .unwrap()
    };
    let outcome = |service: &str| {
        sandbox
            .export()
            .into_iter()
            .find(|one| one["service"] == service)
            .map(|one| one["attempts"][0]["outcome"].clone())
    };
    for (step, moment) in moments(10, || drop(decide("timed").wait())).enumerate() {
        let service = format!("s{step}");
        let run = kill_after(decide(&service), moment);
        let outcome = outcome(&service).unwrap_or_default();
        assert!(
            !sandbox.path(&format!("ran-{service}")).exists()
                || outcome == "unknown"
                || outcome == "success",
            "{outcome}"
        );
        assert!(!run.stdout.contains("Fixed") || outcome == "success");
    }
    let running = decide("last");
    wait_until("it runs", || sandbox.path("ran-last").exists());
    kill_after(running, Duration::ZERO);
    assert_eq!(outcome("last").unwrap(), "unknown");
    sandbox.run(&["check", SYMPTOMS, "-s", "last", "-a", "fix", "--allow", "review"]).exits(4);
    sandbox
        .run(&["record", SYMPTOMS, "-s", "last", "-a", "fix", "-o", "success"])
        .exits(0)
        .says("Settled");
}

#[test]
fn thirty_two_writers_at_once_lose_nothing_on_a_new_store_or_an_old_one() {
    let mut sandbox = Sandbox::new("");
    sandbox.without_model();
    for round in 1..=2 {
        let record = |n| {
            sandbox
                .command(&["record", SYMPTOMS, "-a", &format!("step {round}-{n}"), "-o", "failure"])
                .spawn()
                .unwrap()
        };
        for writer in (0..32).map(record).collect::<Vec<_>>() {
            Run::from(writer.wait_with_output().unwrap()).exits(0);
        }
        assert_eq!(
            sandbox
                .export()
                .iter()
                .map(|one| one["attempts"].as_array().unwrap().len())
                .sum::<usize>(),
            32 * round
        );
    }
}

#[test]
fn twelve_reports_of_one_problem_at_once_are_one_incident() {
    let sandbox = Sandbox::new("");
    let record = ["record", SYMPTOMS, "-s", "checkout", "-a", "restart", "-o", "failure"];
    for writer in [(); 12].map(|()| sandbox.command(&record).spawn().unwrap()) {
        Run::from(writer.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(crate::serve::attempt_counts(&sandbox), [12]);
}

/// Runs faildna under a `ulimit`.
fn limited(sandbox: &Sandbox, limit: &str, args: &[&str]) -> Run {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$@\"");
    sandbox
        .program("sh")
        .args(["-c", &script, "sh", BINARY])
        .args(args)
        .env("MALLOC_ARENA_MAX", "1")
        .output()
        .unwrap()
        .into()
}

#[test]
fn on_a_full_disk_recall_answers_and_nothing_runs_unrecorded() {
    let sandbox = remembering_a_failure();
    sandbox.write("rows.jsonl", rows(2000));
    let before = sandbox.export();
    // No file may grow past the limit, which is what a full disk is to SQLite.
    limited(&sandbox, "-f 600", &["ingest", "rows.jsonl"]).exits(1).says("the disk is full");
    limited(&sandbox, "-f 0", &["check", SYMPTOMS, "-a", "restart_service"]).exits(3);
    limited(&sandbox, "-f 0", &["record", SYMPTOMS, "-a", "x", "-o", "failure"])
        .exits(1)
        .says("memory.db")
        .says("the disk is full");
    limited(&sandbox, "-f 0", &["doctor"]).exits(1).says("the disk is full");
    limited(&sandbox, "-f 0", &["decide", SYMPTOMS, "-s", "checkout", "--yes"])
        .exits(1)
        .says("AVOID");
    assert_eq!((sandbox.export(), sandbox.read("ran")), (before, String::new()));
    sandbox.run(&["ingest", "rows.jsonl", "--no-embed"]).exits(0);
}

#[test]
fn recall_answers_from_a_read_only_folder_even_after_a_crash() {
    for has_crashed in [false, true] {
        let mut sandbox = remembering_a_failure();
        sandbox.without_model();
        if has_crashed {
            // A killed import leaves its commits in the WAL.
            let mut import =
                sandbox.command(&["ingest", "-"]).stdin(Stdio::piped()).spawn().unwrap();
            wait_until("the store is open", || sandbox.path("data/memory.db-shm").exists());
            sandbox.on_outage("record", &["-a", "restart_proxy", "-o", "harmful"]).exits(0);
            import.kill().unwrap();
            import.wait().unwrap();
            std::fs::remove_file(sandbox.path("data/memory.db-shm")).unwrap();
        }
        std::fs::copy(BINARY, sandbox.path("faildna")).unwrap();
        let mode = |path: &std::path::Path, mode| {
            std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap()
        };
        std::fs::read_dir(sandbox.path("data"))
            .unwrap()
            .for_each(|file| mode(&file.unwrap().path(), 0o444));
        [("data", 0o555), ("", 0o755)]
            .into_iter()
            .for_each(|(name, bits)| mode(&sandbox.path(name), bits));
        // Through a shell, because another thread's fork may still hold the copy open for writing.
        let run = |args: &[&str]| -> Run {
            let mut shell = sandbox.program("sh");
            shell
                .args([
                    "-c",
                    "until ./faildna -V >/dev/null 2>&1; do sleep 0.1; done; exec ./faildna \"$@\"",
                    "sh",
                ])
                .args(args);
            daemon::unprivileged(&mut shell).output().unwrap().into()
        };
        let recall = run(&["recall", SYMPTOMS, "--json"]).exits(0);
        assert_eq!(
            (recall.verdict("restart_service"), recall.verdict("restart_proxy") == "avoid"),
            ("avoid".to_owned(), has_crashed)
        );
        run(&["record", SYMPTOMS, "-a", "x", "-o", "failure"]).exits(1).says("read-only");
        mode(&sandbox.path("data"), 0o700);
    }
}

#[test]
fn a_damaged_store_is_named_and_left_as_it_is() {
    let whole = std::fs::read(remembering_a_failure().path("data/memory.db")).unwrap();
    let scribbled = [&whole[..8192], &vec![0xAB; whole.len() - 8192]].concat();
    for damaged in
        [Vec::new(), b"not a database".repeat(999), whole[..whole.len() / 2].to_vec(), scribbled]
    {
        let sandbox = Sandbox::new(CATALOGUE);
        let path = sandbox.write("data/memory.db", &damaged);
        let commands: [&[&str]; 3] = [
            &["check", SYMPTOMS, "-a", "restart_service", "--allow", "untried"],
            &["record", SYMPTOMS, "-a", "x", "-o", "failure"],
            &["doctor"],
        ];
        for args in commands {
            sandbox.run(args).exits(1).says("memory.db is damaged");
        }
        assert!(std::fs::read(path).unwrap() == damaged);
    }
}

#[test]
fn a_damaged_entry_is_an_error_not_a_lost_failure() {
    let sandbox = remembering_a_failure();
    sqlite(&sandbox, "UPDATE entries SET body = replace(body, 'failure', 'failurd')");
    sandbox
        .on_outage("check", &["-a", "restart_service", "--allow", "untried"])
        .exits(1)
        .says("is damaged");
}

#[test]
fn a_newer_store_is_refused_and_a_newer_entry_is_kept_and_withholds_use() {
    let sandbox = remembering_a_failure();
    let mut entry = faildna::domain::Entry {
        id: String::new(),
        incident: faildna::domain::Key::of(&["later"]),
        kind: "prophecy".into(),
        version: 2,
        body: "{}".into(),
        source: String::new(),
    };
    entry.id = entry.content_digest();
    let (id, key) = (&entry.id, &entry.incident);
    sqlite(
        &sandbox,
        &format!(
            "INSERT INTO entries VALUES (99, '{id}', '{key}', 'prophecy', 2, '{{}}', '', 1, 0); UPDATE state SET value = '2.9'"
        ),
    );
    let recall = sandbox.on_outage("recall", &[]).exits(0);
    assert_eq!(
        (&recall.json()["degraded"], recall.verdict("kill_idle_sessions")),
        (&json!(["newer_entries"]), "review".to_owned())
    );
    assert_eq!(recall.verdict("restart_service"), "avoid");
    assert_eq!(sqlite(&sandbox, "SELECT count(*) FROM entries WHERE kind = 'prophecy'"), 1);
    sqlite(&sandbox, "PRAGMA user_version = 99");
    sandbox.on_outage("recall", &[]).exits(1).says("newer faildna");
}

#[test]
fn a_closed_pipe_never_turns_avoid_into_success() {
    let sandbox = remembering_a_failure();
    let cases: [(&[&str], i32); 5] = [
        (&["check", SYMPTOMS, "-a", "restart_service"], 3),
        (&["decide", SYMPTOMS, "-a", "restart_service", "--yes", "--json"], 3),
        (&["export"], 0),
        (&["completions", "bash"], 0),
        (&["show", "nothing"], 1),
    ];
    for (args, code) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = sandbox
            .command(args)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(code), "{args:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_is_past_a_limit_is_refused_under_a_cap_on_memory() {
    let sandbox = remembering_a_failure();
    let huge = std::fs::File::options()
        .append(true)
        .open(sandbox.write("huge.md", "# Outage\n\n".to_owned() + &"word ".repeat(20_000)))
        .unwrap();
    huge.set_len(4 << 30).unwrap();
    sandbox.write("deep.json", "[".repeat(200_000));
    sandbox.write(
        "deep.jsonl",
        format!("{}\n{{\"symptoms\":{}", incident("B", &[]), "[".repeat(200_000)),
    );
    sandbox.write("deep.html", format!("<html><body>{}", "<div>".repeat(200_000)));
    let long = "a ".repeat(40_000);
    let cases: [(&[&str], i32); 7] = [
        (&["ingest", "huge.md"], 1),
        (&["ingest", "deep.json"], 1),
        (&["ingest", "deep.jsonl", "--no-embed"], 1),
        (&["ingest", "deep.html"], 1),
        (&["recall", "--alert", "/dev/zero"], 1),
        (&["recall", "x", "--config", "/dev/zero"], 1),
        (&["recall", &long], 2),
    ];
    for (args, code) in cases {
        limited(&sandbox, "-v 600000", args).exits(code);
    }
    let full = sandbox
        .command(&["export"])
        .stdout(std::fs::File::create("/dev/full").unwrap())
        .output()
        .unwrap();
    Run::from(full).exits(1).says("cannot write the output");
}

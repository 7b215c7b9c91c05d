//! The stored format. The files in `golden/` were written by the release that they are named
//! after, and are never changed: every later version must open them.

use std::path::{Path, PathBuf};

use faildna::domain::{Entry, Event, Key};
use serde_json::Value;

use crate::{
    gate::CATALOGUE,
    signs,
    support::{Sandbox, block_on},
};

fn golden(format: u8, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/format-{format}")).join(name)
}

pub fn with_golden_store(format: u8, config: &str) -> Sandbox {
    let sandbox = Sandbox::new(config);
    sandbox.write("data/memory.db", std::fs::read(golden(format, "memory.db")).unwrap());
    sandbox
}

/// The golden store, and a memory restored from the golden export. Both hold all of that export.
fn opened_whole(format: u8, config: &str) -> [Sandbox; 2] {
    let export = std::fs::read_to_string(golden(format, "export.jsonl")).unwrap();
    let expected: Value =
        export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
    let restored = Sandbox::new(config);
    restored.run_with_input(&["ingest", "-"], &export).exits(0);
    let memories = [with_golden_store(format, config), restored];
    for sandbox in &memories {
        assert!(holds(&sandbox.export().into(), &expected), "{:#?}", sandbox.export());
    }
    memories
}

/// Later versions may add fields, and nothing else.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn the_golden_store_and_the_golden_export_open_whole() {
    for sandbox in opened_whole(1, CATALOGUE) {
        let recall = sandbox.on_outage("recall", &[]).exits(0);
        assert_eq!(
            ["restart_service", "restart_proxy", "raise_pool_size"]
                .map(|action| recall.verdict(action)),
            ["avoid", "avoid", "review"]
        );
        sandbox.on_outage("record", &["-a", "raise_pool_size", "-o", "success"]).exits(0);
        assert_eq!(sandbox.on_outage("recall", &[]).verdict("raise_pool_size"), "use");
    }
}

#[test]
fn the_golden_store_still_knows_what_was_imported_and_forgotten() {
    let summary = with_golden_store(1, CATALOGUE)
        .run(&["ingest", "--json", golden(1, "sources").to_str().unwrap()])
        .exits(0)
        .json();
    assert_eq!((&summary["new"], &summary["skipped"]), (&0.into(), &1.into()), "{summary:#}");
}

#[test]
fn the_golden_signs_and_causes_open_whole() {
    for sandbox in opened_whole(2, signs::CONFIG) {
        for (today, verdicts) in
            [("ynn", ["use", "held", "held"]), ("nyn", ["avoid", "use", "avoid"])]
        {
            signs::set_signs(&sandbox, today);
            let recall = sandbox.on_outage("recall", &[]).says("app crashed");
            assert_eq!(
                ["restart_app", "flush_redis", "poke"].map(|one| recall.verdict(one)),
                verdicts
            );
        }
    }
}

#[test]
fn the_golden_steps_notes_and_relapse_open_whole() {
    for sandbox in opened_whole(2, signs::CONFIG) {
        let recall = sandbox.run(&["recall", "the nightly export hangs", "-s", "export", "--json"]);
        assert_eq!(recall.json()["matches"][0]["attempts"][1]["outcome"], "temporary");
        let recall = recall.says("flush_redis, then restart_app");
        assert_eq!(recall.json()["matches"][0]["open"], true);
        sandbox.run(&["status"]).says("the vendor knows");
    }
}

#[test]
fn the_golden_wordings_open_whole() {
    for sandbox in opened_whole(2, signs::CONFIG) {
        let recall = sandbox.run(&["recall", "customers get no receipts", "-s", "mail", "--json"]);
        assert_eq!(recall.verdict("poke"), "avoid");
        sandbox.run(&["show", "MAIL-1"]).says("the mail queue only grows").says("same as MAIL-2");
    }
}

fn rows(format: u8) -> Vec<(String, String, String, i32, String)> {
    use sqlx::ConnectOptions;
    let sandbox = with_golden_store(format, "");
    block_on(async {
        let mut db = sqlx::sqlite::SqliteConnectOptions::new()
            .filename(sandbox.path("data/memory.db"))
            .connect()
            .await
            .unwrap();
        sqlx::query_as("SELECT id, incident, kind, version, body FROM entries")
            .fetch_all(&mut db)
            .await
            .unwrap()
    })
}

#[test]
fn sealing_each_golden_entry_again_gives_its_id() {
    let mut kinds = std::collections::BTreeSet::new();
    for (id, incident, kind, version, body) in [1, 2].into_iter().flat_map(rows) {
        let entry = Entry {
            id,
            incident: Key::parse(&incident).unwrap(),
            kind,
            version,
            body,
            source: String::new(),
        };
        assert_eq!(Entry::seal(&entry.incident, &entry.event().unwrap(), "").unwrap(), entry);
        kinds.insert(entry.kind);
    }
    assert_eq!(kinds, Event::KINDS.map(String::from).into(), "each kind needs a golden example");
}

//! The stored format. The files in `golden/` were written by the release that they are named
//! after, and are never changed: every later version must open them.

use std::path::{Path, PathBuf};

use faildna::domain::{Entry, Event, Key};
use serde_json::Value;

use crate::{
    gate::CATALOGUE,
    support::{Sandbox, block_on},
};

fn golden(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/format-1").join(name)
}

fn with_golden_store() -> Sandbox {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.write("data/memory.db", std::fs::read(golden("memory.db")).unwrap());
    sandbox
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
    let export = std::fs::read_to_string(golden("export.jsonl")).unwrap();
    let expected: Value =
        export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
    let restored = Sandbox::new(CATALOGUE);
    restored.run_with_input(&["ingest", "-"], &export).exits(0);
    for sandbox in [with_golden_store(), restored] {
        assert!(holds(&sandbox.export().into(), &expected), "{:#?}", sandbox.export());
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
    let summary = with_golden_store()
        .run(&["ingest", "--json", golden("sources").to_str().unwrap()])
        .exits(0)
        .json();
    assert_eq!((&summary["new"], &summary["skipped"]), (&0.into(), &1.into()), "{summary:#}");
}

#[test]
fn sealing_each_golden_entry_again_gives_its_id() {
    use sqlx::ConnectOptions;
    let sandbox = with_golden_store();
    let rows: Vec<(String, String, String, i32, String)> = block_on(async {
        let mut db = sqlx::sqlite::SqliteConnectOptions::new()
            .filename(sandbox.path("data/memory.db"))
            .connect()
            .await
            .unwrap();
        sqlx::query_as("SELECT id, incident, kind, version, body FROM entries")
            .fetch_all(&mut db)
            .await
            .unwrap()
    });
    let mut kinds = std::collections::BTreeSet::new();
    for (id, incident, kind, version, body) in rows {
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

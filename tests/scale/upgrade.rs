//! The first commands after an upgrade, when the index is an older version's.

use faildna::domain::{Entry, Event, Key};
use serde_json::json;

use super::page;
use crate::{
    drills::sqlite,
    format::with_golden_store,
    gate::CATALOGUE,
    need,
    support::{Sandbox, postgres},
};

/// Release 0.1's memory, with a log that ends too far on to be indexed in a moment.
fn large_old_memory() -> Sandbox {
    let sandbox = with_golden_store(1, CATALOGUE);
    let key = Key::of(&["an alert"]);
    let event = Event::Alerted { incident: key.clone(), posted: true };
    let Entry { id, kind, body, .. } = Entry::seal(&key, &event, "").unwrap();
    sqlite(
        &sandbox,
        &format!(
            "INSERT INTO entries VALUES (400000, '{id}', '{key}', '{kind}', 1, '{body}', '', 0, 0)"
        ),
    );
    sandbox
}

#[test]
fn the_answer_comes_first_and_says_that_it_is_degraded() {
    let sandbox = large_old_memory();
    let recall = sandbox.on_outage("recall", &[]).exits(0).says("faildna reindex");
    assert_eq!(recall.json()["degraded"], json!(["index"]));
    assert_eq!(["restart_service", "restart_proxy"].map(|one| recall.verdict(one)), ["avoid"; 2]);
    sandbox.on_outage("record", &["-a", "raise_pool_size", "-o", "success"]).exits(0);
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("raise_pool_size"), "review");

    assert_eq!(sandbox.run(&["reindex", "--json"]).exits(0).json()["unembedded"], 0);
    let recall = sandbox.on_outage("recall", &[]);
    assert_eq!(
        (recall.verdict("raise_pool_size"), &recall.json()["degraded"]),
        ("use".into(), &json!([]))
    );
    assert_eq!(sqlite(&sandbox, "SELECT count(*) FROM former_shelves"), 0);
}

#[test]
fn a_small_memory_is_indexed_on_the_spot_and_keeps_its_vectors() {
    let mut sandbox = with_golden_store(1, CATALOGUE);
    assert_eq!(
        sandbox.without_model().on_outage("recall", &[]).json()["degraded"],
        json!(["embedder"])
    );
    let lacking = "SELECT count(*) FROM wordings WHERE text NOT IN (SELECT text FROM vectors)";
    assert_eq!(sqlite(&sandbox, lacking), 0);
}

#[test]
fn a_team_without_the_index_still_answers_and_init_adds_it_for_every_role() {
    let url = need!(postgres::team());
    let config = format!("database.timeout = '90s'\n{CATALOGUE}");
    let sql = |statements: &str| postgres::sql(&url, statements).unwrap();
    sql("DROP TABLE faildna.indexed, faildna.wordings, faildna.summaries");
    let mut reading = reqwest::Url::parse(&url).unwrap();
    let role = format!("{}_reader", &reading.path()[1..]);
    sql(&format!(
        "CREATE ROLE {role} LOGIN PASSWORD 'for-tests'; GRANT USAGE ON SCHEMA faildna TO {role};
        GRANT SELECT ON ALL TABLES IN SCHEMA faildna TO {role}"
    ));
    reading.set_username(&role).unwrap();
    reading.set_password(Some("for-tests")).unwrap();
    let veteran = postgres::member(&url, &config);
    let padding =
        |number| json!({"id": format!("X-{number}"), "symptoms": format!("printer {number} jams")});
    let history = page(0, &[("restart_service", "failure"), ("kill_idle_sessions", "success")]);
    veteran.ingest(&(0..2200).map(padding).chain([history]).collect::<Vec<_>>());
    let answer = |host: &Sandbox| {
        let recall = host.on_outage("recall", &[]);
        json!([
            recall.verdict("restart_service"),
            recall.verdict("kill_idle_sessions"),
            recall.json()["degraded"]
        ])
    };
    assert_eq!(answer(&veteran), json!(["avoid", "use", []]));
    assert_eq!(
        answer(&postgres::member(reading.as_str(), &config)),
        json!(["avoid", "review", ["index"]])
    );

    veteran.run(&["doctor"]).says("faildna init");
    veteran.run(&["init"]).exits(0);
    assert_eq!(answer(&postgres::member(reading.as_str(), &config)), json!(["avoid", "use", []]));
}

#[test]
fn forgetting_one_incident_meanwhile_hides_no_other() {
    let sandbox = large_old_memory();
    sandbox
        .run(&["record", "the label printer is on fire", "-a", "restart_proxy", "-o", "failure"])
        .exits(0);
    let open =
        sandbox.run(&["recall", "the label printer is on fire", "--json"]).json()["incident"]
            .clone();
    sandbox.run(&["forget", open.as_str().unwrap(), "--yes"]).exits(0);
    let recall = sandbox.on_outage("recall", &[]);
    assert_eq!(
        (recall.verdict("restart_service"), &recall.json()["degraded"]),
        ("avoid".into(), &json!(["index"]))
    );
}

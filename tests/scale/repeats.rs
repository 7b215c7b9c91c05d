//! What people see of a problem that has come back hundreds of times.

use serde_json::{Value, json};

use super::page;
use crate::{
    drills::sqlite,
    gate::CATALOGUE,
    support::{SYMPTOMS, Sandbox, terminal::Terminal, with},
};

const PAGES: usize = 300;

/// Ending idle sessions worked every time. A restart failed once, long ago.
fn recurring() -> Sandbox {
    let sandbox = Sandbox::new(CATALOGUE);
    let mut pages: Vec<_> =
        (0..PAGES).map(|n| page(n, &[("kill_idle_sessions", "success")])).collect();
    pages[250] = page(250, &[("restart_service", "failure"), ("kill_idle_sessions", "success")]);
    assert_eq!(sandbox.ingest(&pages)["embedded"], 1);
    sandbox
}

#[test]
fn one_old_failure_binds_and_every_page_is_counted() {
    let sandbox = recurring();
    assert_eq!(sqlite(&sandbox, "SELECT count(*) FROM wordings"), 1);
    let recall = sandbox.on_outage("recall", &[]).says("298 more");
    assert_eq!(
        ["restart_service", "kill_idle_sessions"].map(|one| recall.verdict(one)),
        ["avoid", "use"]
    );
    assert_eq!(recall.json()["causes"][0]["times"], PAGES);
    assert_eq!(recall.json()["matches"][0]["id"], "P-250");
    let on_screen = |command| sandbox.run(&[command, SYMPTOMS, "-s", "checkout"]);
    on_screen("recall").says("and 295 more on the same problem");
    on_screen("decide").says("seen 300 times").says("held 3h or more");
    let all = sandbox.on_outage("recall", &["--limit", "5000"]).json();
    assert_eq!(all["matches"].as_array().unwrap().len(), PAGES);
}

#[test]
fn the_next_failure_takes_the_place_of_one_that_is_retracted_or_forgotten() {
    let sandbox = recurring();
    sandbox.ingest(&[400, 401].map(|number| page(number, &[("restart_service", "failure")])));
    let verdict = || sandbox.on_outage("recall", &[]).verdict("restart_service");
    sandbox.run(&["forget", "P-250", "--yes"]).exits(0);
    sandbox.run(&["retract", "P-400", "--reason", "the wrong host"]).exits(0);
    assert_eq!(verdict(), "avoid");
    sandbox.run(&["retract", "P-401", "--reason", "the wrong host"]).exits(0);
    assert_eq!(verdict(), "untried");
}

#[test]
fn a_rebuilt_index_is_the_one_that_was_kept_up() {
    let sandbox = recurring();
    sandbox.run(&["merge", "P-3", "P-4"]).exits(0);
    sandbox.run(&["forget", "P-5", "--yes"]).exits(0);
    sandbox.on_outage("record", &["-a", "restart_proxy", "-o", "harmful"]).exits(0);
    let keep = "CREATE TABLE old_summaries AS SELECT * FROM summaries; CREATE TABLE old_records AS SELECT * FROM records";
    sqlite(&sandbox, keep);
    sqlite(&sandbox, "DELETE FROM summaries; DELETE FROM records; UPDATE blocks SET data = x'ff'");
    sandbox.on_outage("recall", &[]).exits(1).says("faildna reindex");
    sandbox.run(&["reindex"]).exits(0);
    for table in ["summaries", "records"] {
        for rows in [
            table.to_owned(),
            format!("old_{table}"),
            format!("(SELECT * FROM {table} INTERSECT SELECT * FROM old_{table})"),
        ] {
            let expected = if table == "records" { PAGES } else { PAGES - 1 };
            assert_eq!(
                sqlite(&sandbox, &format!("SELECT count(*) FROM {rows}")),
                expected as i64,
                "{rows}"
            );
        }
    }
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("restart_service"), "avoid");
}

#[test]
fn a_host_or_a_word_that_one_page_of_many_holds_is_found() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[page(0, &[])]);
    // From here on, the memory counts as large.
    sqlite(
        &sandbox,
        "UPDATE entries SET position = 20000; UPDATE state SET value = '' WHERE name = 'index'; DELETE FROM records; DELETE FROM summaries",
    );
    let mut pages: Vec<_> = (1..200).map(|number| page(number, &[])).collect();
    pages[150]["attempts"] =
        json!([{"action": "restart_proxy", "outcome": "unknown", "note": "ask zanzibar"}]);
    sandbox.ingest(&pages);
    for (words, id) in [("checkout-117", "P-117"), ("zanzibar", "P-151"), ("p-88", "P-88")] {
        assert_eq!(sandbox.run(&["recall", words, "--json"]).json()["matches"][0]["id"], id);
    }
    let size = sqlite(&sandbox, "SELECT sum(length(data)) FROM blocks WHERE space = 'words'");
    assert!((size as usize) < 30 * SYMPTOMS.len(), "{size}");
}

#[test]
fn a_host_is_found_however_long_ago_its_page_was() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&(100..200).map(|number| page(number, &[])).collect::<Vec<_>>());
    // As if a thousand entries lay between each two.
    sqlite(&sandbox, "UPDATE entries SET position = 20000 + 1024 * position");
    sandbox.run(&["reindex"]).exits(0);
    sandbox.run(&["forget", "P-130", "--yes"]).exits(0);
    for number in [110, 129, 131, 199] {
        let report = sandbox.run(&["recall", &format!("checkout-{number}"), "--json"]).json();
        assert_eq!(report["matches"][0]["id"], format!("P-{number}"));
    }
}

#[test]
fn one_key_does_not_set_hundreds_of_incidents_aside_unasked() {
    let sandbox = recurring();
    let decide = || Terminal::start(&sandbox, &["decide", SYMPTOMS, "-s", "checkout"]);
    let question = "Set all 300 aside";
    decide().answers("Run it?", "x").answers(question, "n").answers("Run it?", "n").exits(4);
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("restart_service"), "avoid");
    let mut terminal = decide();
    terminal.answers("Run it?", "x").answers(question, "y");
    terminal.sees("300 incidents are set aside").answers("Run it?", "n").exits(4);
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("restart_service"), "untried");
}

#[test]
fn a_list_is_counted_and_ordered_without_reading_it_all() {
    let sandbox = recurring();
    sandbox.ingest(&[with(page(900, &[]), json!({"service": "Mail"}))]);
    sandbox.run(&["merge", "P-1", "P-900"]).exits(0);
    let listed = |args: &[&str]| {
        let list = sandbox.run(&[&["list", "--json", "--limit", "2"], args].concat()).json();
        let ids: Vec<_> =
            list["incidents"].as_array().unwrap().iter().map(|one| one["id"].clone()).collect();
        json!([list["total"], ids])
    };
    assert_eq!(listed(&[]), json!([PAGES, ["P-0", "P-2"]]));
    assert_eq!(listed(&["--service", "mail"]), json!([1, ["P-900"]]));
    assert_eq!(listed(&["--since", "10h"]), json!([2, ["P-0", "P-2"]]));
    sandbox.on_outage("record", &["-a", "restart_service", "-o", "failure"]).exits(0);
    assert_eq!(listed(&["--open", "--service", "checkout"])[0], 1);
    let starts: Vec<_> = sandbox.export().iter().map(|one| one["started_at"].to_string()).collect();
    assert!(starts.len() == PAGES + 1 && starts.is_sorted());
}

#[test]
fn a_backtest_knows_at_each_step_only_what_came_before() {
    let sandbox = recurring();
    sandbox.ingest(&[with(page(100, &[("restart_service", "failure")]), json!({"id": "AGAIN"}))]);
    let backtest = sandbox.run(&["backtest", "--json"]).exits(0).json();
    let ids = |list: &str| -> Vec<Value> {
        backtest[list].as_array().unwrap().iter().map(|one| one["incident"].clone()).collect()
    };
    assert_eq!((ids("stopped"), ids("wrongly_withheld")), (vec![json!("AGAIN")], vec![]));
    assert_eq!(ids("suggested").len(), PAGES - 1);
    let last = backtest["suggested"][PAGES - 2].to_string();
    assert!(last.contains("P-1") && last.contains("297 more"), "{last}");
}

#[test]
fn a_report_counts_every_page_of_a_problem() {
    let report = recurring().run(&["report", "--since", "100h", "--json"]).exits(0).json();
    let problem = &report["problems"][0];
    assert_eq!(json!([problem["incidents"], problem["earlier"]]), json!([33, PAGES - 33]));
}

#[test]
fn summaries_that_no_longer_fit_their_incidents_hide_no_failure() {
    let sandbox = recurring();
    // Bytes 65 to 68 are the digest of the words.
    let stale = "UPDATE summaries SET packed = CAST(substr(packed, 1, 64) || 'past' || substr(packed, 69) AS BLOB)";
    sqlite(&sandbox, stale);
    let recall = sandbox.on_outage("recall", &[]);
    assert_eq!(
        (recall.verdict("restart_service"), &recall.json()["causes"][0]["times"]),
        ("avoid".into(), &json!(PAGES))
    );
}

#[test]
fn a_sequence_that_one_wording_taught_has_failed_if_its_steps_did_under_another() {
    let sandbox = Sandbox::new(CATALOGUE);
    let steps = json!([{"action": "restart_proxy"}, {"action": "raise_pool_size"}]);
    let taught = json!({
        "id": "TAUGHT", "symptoms": "nobody can pay", "started_at": "2020-01-01T00:00:00Z",
        "attempts": [{"action": "raise_pool_size", "outcome": "success", "steps": steps}],
    });
    let (first, second) = (("restart_proxy", "unknown"), ("raise_pool_size", "failure"));
    let mut pages: Vec<_> =
        (0..200).map(|number| page(number, &[[first, second][number % 2]])).collect();
    pages[150] = page(150, &[first, second]);
    pages.push(with(page(0, &[]), taught));
    sandbox.ingest(&pages);
    sandbox
        .run(&[
            "record",
            "--incident",
            "P-199",
            "--same-as",
            "TAUGHT",
            "-a",
            "restart_service",
            "-o",
            "unknown",
        ])
        .exits(0);
    let verdict = |limit| {
        let recall = sandbox.run(&[
            "recall",
            "nobody can pay",
            "-s",
            "checkout",
            "--json",
            "--limit",
            limit,
        ]);
        recall.verdict("restart_proxy, then raise_pool_size")
    };
    assert_eq!(verdict("5"), "avoid");
}

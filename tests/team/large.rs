//! A memory too large to download before answering.

use serde_json::json;

use super::{Team, files_hold, history, record_failure, verdicts, write_newer_entry};
use crate::{
    need,
    support::{
        dashscope::{count_unrelated, unrelated},
        incident, wait_until, with,
    },
};

const OLD: usize = 2100;

/// How many rows the server reads for `work`.
fn rows_read(team: &Team, work: impl FnOnce()) -> usize {
    let so_far = || {
        // A connection reports when it ends.
        let others =
            "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
        wait_until("all have disconnected", || team.count(others) == 0);
        let sum = "SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables) + sum(idx_tup_read) FROM pg_stat_user_indexes";
        team.sql(sum)[0].parse::<usize>().unwrap()
    };
    let before = so_far();
    work();
    so_far() - before
}

#[test]
fn an_empty_mirror_gets_the_right_verdict_without_downloading_or_embedding_the_history() {
    let team = need!(Team::new());
    for table in super::TABLES {
        team.sql(&format!("ALTER TABLE faildna.{table} SET (autovacuum_enabled = false)"));
    }
    let veteran = team.member();
    let pushing = rows_read(&team, || drop(veteran.ingest(&unrelated(OLD))));
    assert_eq!(count_unrelated(&team.provider.take_embedded()), OLD);
    let printer = json!({"symptoms": "the label printer is on fire"});
    veteran.ingest(&[
        history(),
        incident("B", &[("kill_idle_sessions", "failure")]),
        with(incident("C", &[("raise_pool_size", "failure")]), printer),
        with(incident("D", &[("restart_proxy", "failure")]), json!({"symptoms": "fan noise"})),
    ]);
    veteran.run(&["retract", "B", "--reason", "it was the wrong database"]).exits(0);
    veteran.run(&["merge", "C", "A"]).exits(0);

    let newcomer = team.member();
    let searching = rows_read(&team, || {
        let recall = newcomer.on_outage("recall", &[]).says("only part of the team's memory");
        assert_eq!(verdicts(&recall), ["avoid", "use"]);
        assert_eq!(
            ["raise_pool_size", "restart_proxy"].map(|action| recall.verdict(action)),
            ["avoid", "untried"]
        );
        assert_eq!(recall.json()["degraded"], json!([]));
    });
    team.member().on_outage("check", &["--action", "restart_proxy", "--incident", "d"]).exits(3);
    let joined =
        [&veteran, &team.member()].map(|host| record_failure(host, "restart_proxy").json());
    assert_eq!(joined[0]["incident"], joined[1]["incident"]);

    let mut pulled = 0;
    let pulling = rows_read(&team, || {
        pulled = newcomer.run(&["sync", "--json"]).exits(0).json()["pulled"].as_u64().unwrap();
    });
    assert!(pulled as usize > OLD - 200, "only {pulled} were left to pull");
    assert_eq!(newcomer.run(&["reindex", "--json"]).exits(0).json()["unembedded"], 0);
    assert_eq!(count_unrelated(&team.provider.take_embedded()), 0);
    // The tables have no statistics, and still no step reads a table more than twice.
    for (rows, tables) in [(pushing, 4), (searching, 3), (pulling, 2)] {
        let expected = tables * OLD / 2..tables * OLD + OLD / 2;
        assert!(expected.contains(&rows), "rows read: {pushing}, {searching}, {pulling}");
    }
}

#[test]
fn a_sync_that_is_cut_short_has_already_seen_tombstones_and_newer_entries() {
    let team = need!(Team::new());
    let (veteran, (host, network)) = (team.member(), team.member_behind_proxy());
    host.ingest(&[history(), with(incident("S", &[]), json!({"symptoms": "zanzibar"}))]);
    veteran.ingest(&unrelated(510));
    veteran.run(&["forget", "S", "--yes"]).exits(0);
    write_newer_entry(&veteran);
    let is_partly_filled = |packets| {
        network.cut_after(packets);
        host.run(&["sync"]).exits(1);
        let recall = host.on_outage("recall", &[]);
        (recall.json()["store"]["complete"] == false).then_some(recall)
    };
    let recall = (10..).step_by(6).find_map(is_partly_filled).unwrap().says("only partly filled");
    assert_eq!(recall.json()["degraded"], json!(["team_database", "newer_entries"]));
    assert!(!files_hold(&host, "zanzibar"));
}

#[test]
fn vectors_that_only_the_server_lacks_do_not_degrade_a_complete_mirror() {
    let team = need!(Team::new());
    let host = team.member();
    host.ingest(&[unrelated(80), vec![history()]].concat());
    team.sql("DELETE FROM faildna.vectors");
    assert_eq!(verdicts(&host.on_outage("recall", &[])), ["avoid", "use"]);
    let newcomer = team.member();
    let recall = newcomer.on_outage("recall", &[]).says("faildna reindex");
    assert_eq!(verdicts(&recall), ["avoid", "review"]);
    newcomer.run(&["reindex"]).exits(0);
    assert_eq!(verdicts(&team.member().on_outage("recall", &[])), ["avoid", "use"]);
}

#[test]
fn long_records_go_up_a_megabyte_at_a_time() {
    let team = need!(Team::new());
    let note = json!([{"action": "restart_proxy", "outcome": "failure", "note": "lorem ipsum ".repeat(1000)}]);
    let long: Vec<_> =
        unrelated(100).into_iter().map(|record| with(record, json!({"attempts": note}))).collect();
    team.member().ingest(&long);
    team.assert_holds_exactly(100);
    assert_eq!(team.count("faildna.writes WHERE sequence > 0"), 2);
}

//! Crashes on either side, and a server restored from a backup.

use std::{process::Command, time::Duration};

use serde_json::json;

use super::{Team, files_hold, history, record_failure, verdicts};
use crate::{
    need,
    support::{
        Run, Sandbox,
        dashscope::unrelated,
        incident,
        postgres::{self, Server},
        tools, wait_until, with,
    },
};

#[test]
fn a_server_killed_in_the_middle_of_a_push_loses_and_doubles_nothing() {
    let mut server = need!(Server::start(&[]));
    let team = Team::at(server.url());
    let (host, network) = team.member_behind_proxy();
    host.run(&["init"]).exits(0);
    network.cut_after(0);
    host.ingest(&unrelated(520));
    network.mend();
    // The first batch commits. The second hangs, with its entries written and its keywords not.
    team.sql(
        "CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN PERFORM pg_sleep(600) WHERE (SELECT sequence FROM faildna.head) > 0; RETURN NULL; END $$;
         CREATE TRIGGER hang BEFORE INSERT ON faildna.cards EXECUTE FUNCTION hang()",
    );
    let syncing = host.command(&["sync"]).spawn().unwrap();
    wait_until("the push hangs", || {
        team.count("pg_stat_activity WHERE wait_event = 'PgSleep'") == 1
    });
    server.kill();
    Run::from(syncing.wait_with_output().unwrap()).exits(1).says("team database");

    server.resume();
    team.sql("DROP FUNCTION hang CASCADE");
    team.assert_holds_exactly(500);
    assert_eq!(host.run(&["sync", "--json"]).exits(0).json()["pushed"], 20);
    team.assert_holds_exactly(520);
    assert_eq!([team.count("faildna.cards"), team.count_vectors()], [520; 2]);
}

#[test]
fn sync_killed_at_many_points_loses_and_doubles_nothing() {
    const ROUNDS: usize = 16;
    let team = need!(Team::new());
    let (other, (host, network)) = (team.member(), team.member_behind_proxy());
    let mut killed = 0;
    for (round, records) in unrelated(ROUNDS * 6).chunks(6).enumerate() {
        network.cut_after(0);
        host.ingest(&records[..3]);
        other.ingest(&records[3..]);
        network.mend();
        let point = network.packets() + 2 + round * 5;
        let mut syncing = host.command(&["sync"]).spawn().unwrap();
        while network.packets() < point && syncing.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(100));
        }
        syncing.kill().unwrap();
        killed += usize::from(syncing.wait().unwrap().code().is_none());
    }
    assert!(killed > 0);
    host.run(&["sync"]).exits(0);
    team.assert_holds_exactly(ROUNDS * 6);
    assert_eq!(team.count_vectors(), ROUNDS * 6);
    let export = host.export();
    assert_eq!((export.len(), other.export()), (ROUNDS * 6, export));
}

/// Dumps the database now, and returns what restores it.
fn back_up(team: &Team) -> Result<impl FnOnce(), String> {
    let (bin, dump) = (postgres::bin()?, tempfile::NamedTempFile::new().unwrap());
    tools::run(
        Command::new(bin.join("pg_dump")).args(["-Fc", "-d", &team.url, "-f"]).arg(dump.path()),
    )
    .unwrap();
    Ok(move || {
        let mut restore = Command::new(bin.join("pg_restore"));
        tools::run(restore.args(["--clean", "-d", &team.url]).arg(dump.path())).unwrap();
    })
}

fn ids(host: &Sandbox) -> Vec<String> {
    let mut ids: Vec<_> =
        host.export().iter().map(|one| one["id"].as_str().unwrap().to_owned()).collect();
    ids.sort();
    ids
}

#[test]
fn a_restored_server_gets_back_what_it_lost_at_the_next_contact() {
    let team = need!(Team::new());
    let host = team.member();
    host.ingest(&[history()]);
    let restore = need!(back_up(&team));
    record_failure(&host, "restart_proxy");
    restore();
    team.assert_holds_exactly(1);
    host.on_outage("recall", &[]).exits(0);
    team.member().on_outage("check", &["--action", "restart_proxy"]).exits(3);
    team.assert_holds_exactly(3);
}

#[test]
fn a_restore_is_noticed_after_other_writes_and_a_forget_survives_it() {
    let team = need!(Team::new());
    let [host, newcomer] = [team.member(), team.member()];
    host.ingest(&[with(incident("S", &[]), json!({"symptoms": "zanzibar"}))]);
    let restore = need!(back_up(&team));
    host.ingest(&[history()]);
    host.run(&["forget", "S", "--yes"]).exits(0);
    restore();
    // These take the numbers that the lost entries had, and more.
    newcomer.ingest(&unrelated(3));
    assert!(files_hold(&newcomer, "zanzibar"));

    assert_eq!(host.run(&["sync", "--json"]).exits(0).json()["restored"], true);
    assert_eq!([ids(&host), ids(&newcomer)], [["A", "OLD-0", "OLD-1", "OLD-2"]; 2]);
    assert!(!team.rows().contains("zanzibar"));
    assert!(!files_hold(&host, "zanzibar") && !files_hold(&newcomer, "zanzibar"));
    assert_eq!(team.count_vectors(), 4);
}

#[test]
fn a_restore_is_noticed_after_a_pull_that_broke_off() {
    let team = need!(Team::new());
    let (host, network) = team.member_behind_proxy();
    host.run(&["sync"]).exits(0);
    let restore = need!(back_up(&team));
    network.cut_after(0);
    host.ingest(&[history()]);
    // The same entry from a teammate: the host learns by a pull that the server has it.
    team.member().ingest(&[history(), incident("B", &[])]);
    let has_learned = |packets| {
        network.cut_after(packets);
        host.run(&["sync"]).exits(1);
        host.on_outage("recall", &[]).json()["store"]["waiting"] == 0
    };
    assert!((12..80).step_by(2).any(has_learned));
    restore();
    network.mend();
    host.run(&["sync"]).exits(0);
    team.assert_holds_exactly(2);
}

#[test]
fn a_row_that_was_edited_on_the_server_is_named_and_damages_no_mirror() {
    let team = need!(Team::new());
    let host = team.member();
    host.ingest(&[history()]);
    team.member().ingest(&[incident("B", &[("restart_proxy", "failure")])]);
    let edit = |from: &str, to: &str| {
        team.sql(&format!("UPDATE faildna.entries SET body = replace(body, '{from}', '{to}') WHERE sequence = 2 RETURNING id"))
    };
    let id = edit("failure", "success").remove(0);
    let recall = host.on_outage("recall", &[]).exits(0).says(&format!("entry {id} does not match"));
    assert_eq!(verdicts(&recall), ["avoid", "review"]);
    edit("success", "failure");
    host.on_outage("check", &["--action", "restart_proxy"]).exits(3);
}

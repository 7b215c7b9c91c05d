//! What one member writes, the others see.

use serde_json::{Value, json};

use super::{Team, history, record_failure, verdicts, write_newer_entry};
use crate::{
    gate::scenarios,
    need,
    support::{Run, SYMPTOMS, dashscope::DashScope, postgres, wait_until},
};

#[test]
fn the_gate_scenarios_give_the_same_verdicts_on_every_store() {
    let team = Team::at(need!(postgres::database()));
    for scenario in scenarios() {
        team.sql("DROP SCHEMA IF EXISTS faildna CASCADE");
        let (alone, importer) = (DashScope::host(&team.config()), team.member());
        let (newcomer, network) = team.member_behind_proxy();
        importer.run(&["init"]).exits(0);
        importer.ingest(&scenario.records);
        alone.ingest(&scenario.records);
        let check = ["--action", scenario.action];
        let (personal, online) =
            (alone.on_outage("check", &check), newcomer.on_outage("check", &check));
        network.cut_after(0);
        let offline = newcomer.on_outage("check", &check);

        let name = scenario.name;
        let kinds = [&personal, &online, &offline].map(|run| run.json()["store"]["kind"].clone());
        assert_eq!(kinds, ["personal", "team", "mirror"], "{name}");
        assert_eq!(personal.verdict(scenario.action), scenario.verdicts.1, "{name}");
        assert_eq!(online.code, personal.code, "{name}");
        for field in ["degraded", "matches", "actions"] {
            assert_eq!(online.json()[field], personal.json()[field], "{name}");
        }
        let without_use = all_verdicts(&personal).replace("\"use\"", "\"review\"");
        assert_eq!(all_verdicts(&offline), without_use, "{name}");
    }
}

fn all_verdicts(run: &Run) -> String {
    let (report, list) = (run.json(), |value: &Value| value.as_array().unwrap().clone());
    let attempts = list(&report["matches"]).into_iter().flat_map(|found| list(&found["attempts"]));
    let judged = list(&report["actions"]).into_iter().chain(attempts);
    let mut lines: Vec<_> = judged
        .map(|one| format!("{} {} {} {}", one["name"], one["id"], one["offered"], one["verdict"]))
        .collect();
    lines.sort();
    lines.join("\n")
}

#[test]
fn one_engineers_record_is_in_anothers_next_recall() {
    let url = need!(postgres::team());
    let config = format!("{}\n[database]\ntimeout = \"90s\"", crate::gate::CATALOGUE);
    let [first, second] = [(); 2].map(|()| postgres::member(&url, &config));
    second.on_outage("recall", &[]).exits(5);
    let recorded = record_failure(&first, "restart_service").json();
    let reworded = "postgres refusing connections, too many clients, checkout 503";
    let recall = second.run(&["recall", reworded, "--service", "checkout", "--json"]).exits(0);
    assert_eq!(recall.verdict("restart_service"), "avoid");
    assert_eq!(recall.json()["degraded"], json!([]));
    second
        .run(&["retract", recorded["attempt"].as_str().unwrap(), "--reason", "a typo"])
        .exits(0)
        .says("team memory");
    assert_eq!(first.on_outage("recall", &[]).verdict("restart_service"), "untried");
}

#[test]
fn two_engineers_share_the_incident_and_cannot_act_on_one_service_at_once() {
    let team = need!(Team::new());
    let drain = r#"[actions.drain]
        run = ["sh", "-c", "touch started; until [ -e finish ]; do sleep 0.05; done"]"#;
    let [mut first, second] = [team.member(), team.member()];
    for host in [&first, &second] {
        host.write("config.toml", team.config() + drain);
    }
    first.set("USER", "primary").ingest(&[history()]);
    let decide = [
        "decide", SYMPTOMS, "-s", "checkout", "--json", "--yes", "--action", "drain", "--allow",
        "untried",
    ];
    let running = first.command(&decide).spawn().unwrap();
    wait_until("the action starts", || first.path("started").exists());

    let blocked = second.on_outage("decide", &["--yes"]);
    first.write("finish", "");
    let finished = Run::from(running.wait_with_output().unwrap()).exits(6);
    let blocked = blocked.exits(4).says("primary has been running drain");
    assert_eq!((blocked.verdict("drain"), second.read("ran")), ("held".to_owned(), String::new()));

    let fixed = second.on_outage("decide", &["--yes"]).exits(0);
    assert_eq!(second.read("ran"), "kill_idle_sessions\n");
    assert!(finished.json()["incident"].is_string());
    assert_eq!(
        [&blocked, &fixed].map(|run| run.json()["incident"] == finished.json()["incident"]),
        [true; 2]
    );
    assert_eq!(team.count("faildna.leases"), 0);
}

#[test]
fn personal_memory_goes_up_only_when_asked() {
    let team = need!(Team::new());
    let mut host = DashScope::host(&team.config());
    host.ingest(&[history()]);
    host.run(&["sync"]).exits(1).says("set FAILDNA_DATABASE_URL");
    host.set("FAILDNA_DATABASE_URL", &team.url);
    host.on_outage("recall", &[]).exits(5);
    host.run(&["sync"]).exits(0);
    assert_eq!(team.count("faildna.entries"), 0);

    team.provider.take_embedded();
    for pushed in [1, 0] {
        assert_eq!(host.run(&["sync", "--personal", "--json"]).exits(0).json()["pushed"], pushed);
    }
    assert_eq!(team.count_vectors(), 1);
    assert!(!team.provider.take_embedded().iter().any(|text| text.contains("checkout")));
    assert_eq!(verdicts(&team.member().on_outage("recall", &[])), ["avoid", "use"]);
    team.member().run(&["sync", "--personal"]).exits(1).says("there is no personal memory");
}

#[test]
fn another_database_at_the_same_address_gets_nothing_until_it_is_adopted() {
    let team = need!(Team::new());
    let host = team.member();
    host.ingest(&[history()]);
    team.sql("DROP SCHEMA faildna CASCADE");
    host.run(&["init"]).exits(1).says("not the database that this mirror was filled from");
    record_failure(&host, "restart_proxy");
    assert_eq!(verdicts(&host.on_outage("recall", &[])), ["avoid", "review"]);
    host.run(&["sync"]).exits(1).says("faildna sync --adopt");
    assert_eq!(team.count("faildna.entries"), 0);
    host.run(&["sync", "--adopt"]).exits(0);
    assert_eq!(team.member().export(), host.export());
    team.assert_holds_exactly(3);
}

#[test]
fn an_entry_of_a_newer_kind_is_kept_and_withholds_use() {
    let team = need!(Team::new());
    let [newer, older] = [team.member(), team.member()];
    newer.ingest(&[history()]);
    let entry = write_newer_entry(&newer);
    let recall = older.on_outage("recall", &[]);
    assert_eq!(verdicts(&recall), ["avoid", "review"]);
    assert_eq!(recall.json()["degraded"], json!(["newer_entries"]));

    team.sql("DROP SCHEMA faildna CASCADE");
    team.member().run(&["init"]).exits(0);
    older.run(&["sync", "--adopt"]).exits(0);
    assert_eq!(team.sql("SELECT body FROM faildna.entries WHERE kind = 'freeze'"), [entry.body]);
}

#[test]
fn a_newer_schema_is_left_alone() {
    let team = need!(Team::new());
    let host = team.member();
    team.sql("UPDATE faildna.head SET schema = schema + 1");
    host.on_outage("record", &["--action", "restart_service", "--outcome", "failure"])
        .exits(0)
        .says("upgrade faildna");
    assert_eq!(team.count("faildna.entries"), 0);
}

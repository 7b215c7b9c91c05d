//! What must not stay, and what must never arrive.

use serde_json::json;

use super::{Team, files_hold, history};
use crate::{
    need,
    support::{NOWHERE, SYMPTOMS, incident, with},
};

#[test]
fn forget_spreads_and_beats_a_later_write() {
    let team = need!(Team::new());
    let (first, (second, network)) = (team.member(), team.member_behind_proxy());
    let secret = with(
        incident("S", &[("restart_proxy", "failure")]),
        json!({"symptoms": "zanzibar payroll leaked"}),
    );
    first.ingest(&[history(), secret.clone()]);
    second.run(&["sync"]).exits(0);
    network.cut_after(0);
    first.run(&["forget", "S", "--yes"]).exits(0);
    second
        .run(&["record", "--incident", "S", "--action", "phoned zanzibar", "--outcome", "failure"])
        .exits(0);
    assert!(files_hold(&second, "zanzibar"));

    network.mend();
    second.on_outage("recall", &[]).exits(0);
    let newcomer = team.member();
    assert_eq!(newcomer.ingest(&[secret])["skipped"], 1);
    for host in [&first, &second, &newcomer] {
        host.run(&["show", "S"]).exits(1);
        assert!(!files_hold(host, "zanzibar"));
    }
    assert!(!team.rows().contains("zanzibar"));
    assert_eq!(team.sql("SELECT kind FROM faildna.entries ORDER BY kind"), ["forget", "incident"]);
    assert_eq!([team.count("faildna.cards"), team.count_vectors()], [1; 2]);
}

#[test]
fn secrets_reach_neither_the_server_nor_the_provider_nor_a_message() {
    const PLANTED: &str = "Tr0ub4dor9Zq";
    let team = need!(Team::new());
    let mut url = reqwest::Url::parse(&team.url).unwrap();
    if url.password().is_none() {
        url.set_password(Some("c0rrectHorse")).unwrap();
    }
    let host = team.member_at(url.as_str());
    host.write("config.toml", team.config() + &team.provider.section("model", "qwen", "qwen-plus"));
    let leaky = format!("{SYMPTOMS} password={PLANTED} at {url}");
    let environment = format!("dsn=mysql://app:{PLANTED}@db/shop");
    host.ingest(&[with(history(), json!({"symptoms": leaky, "cause": leaky}))]);
    let runs = [
        host.run(&[
            "record",
            &leaky,
            "--action",
            &leaky,
            "--outcome",
            "failure",
            "--note",
            &leaky,
            "--env",
            &environment,
        ])
        .exits(0),
        host.run(&["decide", &leaky, "--dry-run", "--env", &environment]),
        host.run(&["sync", "--json"]).exits(0),
        host.run(&["doctor"]),
        host.run(&["export"]).exits(0),
    ];
    let (rows, requests) = (team.rows(), json!(team.provider.take_requests()).to_string());
    assert!(rows.contains("too many connections") && requests.contains("past_incidents"));
    for secret in [PLANTED, &format!(":{}@", url.password().unwrap())] {
        assert!(!files_hold(&host, secret));
        for text in [&rows, &requests, &format!("{runs:?}")] {
            assert!(!text.contains(secret), "{text}");
        }
    }
}

#[test]
fn a_wrong_url_is_never_quoted() {
    let team = Team::at(String::new());
    for (url, message) in [
        (format!("postgres://app:hunter2@{NOWHERE}/team"), "team database 127.0.0.1:9/team"),
        (
            format!("postgres://app@{NOWHERE}/team?password=hunter2"),
            "team database 127.0.0.1:9/team",
        ),
        (format!("mysql://app:hunter2@{NOWHERE}/team"), "cannot be read"),
        // A user named like a host, with a password that starts like a port.
        (format!("postgres://{NOWHERE}/hunter2@db/team"), "percent-encoded"),
        (format!("postgres://{NOWHERE}#hunter2@db/team"), "percent-encoded"),
    ] {
        let sync = team.member_at(&url).run(&["sync"]).exits(1).says(message);
        assert!(!sync.stderr.contains("hunter2"), "{}", sync.stderr);
    }
}

#[test]
fn a_removal_of_stored_secrets_spreads_and_beats_a_later_upload() {
    let team = need!(Team::new());
    let [first, second, third] = [(); 3].map(|()| team.member());
    let upload = |host| {
        crate::misread::secrets::store_secrets(host);
        host.run(&["sync", "--personal"]).exits(0);
        std::fs::remove_file(host.path("data/memory.db")).unwrap();
    };
    upload(&first);
    second.run(&["sync"]).exits(0);
    assert!(team.rows().contains("otter") && files_hold(&second, "otter"));
    let before = second.export();

    first.run(&["doctor", "--remove-secrets"]).says("removed from 2 records");
    upload(&third);
    for host in [&first, &second, &third] {
        host.run(&["sync"]).exits(0);
        assert!(!files_hold(host, "otter"));
        assert_eq!(host.export(), before);
    }
    assert!(!team.rows().contains("otter"));
}

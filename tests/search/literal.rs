//! Whatever `grep -i` finds, `recall` finds.

use serde_json::{Value, json};

use crate::{
    gate::CATALOGUE,
    need,
    support::{Sandbox, dashscope::unrelated, incident, postgres, with},
    team::Team,
};

/// Each is somewhere in [`report`], and none in its symptoms.
const WORDS: [&str; 14] = [
    "security_exception",
    "ecurity_exc",
    "vault-7.eu.example.net",
    "example.net:8200",
    "0x80070005",
    "TOOMANYPARTS",
    "ManyParts",
    "until",
    "C:\\spool\\jobs",
    "OPS-4471",
    "wiki/quorum-loss",
    "https://docs.example.org/wiki/quorum-loss",
    "ПЕРЕПОЛНЕНА",
    "磁盘",
];

fn report() -> Value {
    let filler = "The team met, looked at the dashboard, and wrote a note.\n".repeat(40);
    json!({
        "id": "R", "key": faildna::app::fresh_key().unwrap(), "title": "Labels stopped printing", "symptoms": "Warehouse printers stalled.",
        "details": format!("{filler}The log said es_security_exception_total rose until noon.\n\
            dial vault-7.eu.example.net:8200 gave 0x80070005\nDB::TooManyParts in C:\\spool\\jobs\n\
            Очередь переполнена\n服务器磁盘已满"),
        "extras": "Follow up in OPS-4471\ndocs.example.org/wiki/quorum-loss",
        "attempts": [
            {"action": "restart_service", "outcome": "harmful", "at": faildna::app::now()},
            {"action": "raise_pool_size", "outcome": "success"},
        ],
    })
}

fn recall(host: &Sandbox, words: &str) -> Value {
    host.run(&["recall", "--json", "--", words]).json()
}

#[track_caller]
fn assert_finds_the_report(host: &Sandbox, words: &str) {
    let answer = recall(host, words);
    let found = answer["matches"].as_array().unwrap().iter().find(|one| one["id"] == "R");
    assert_eq!(found.map(|found| &found["match"]), Some(&json!("similar")), "{words}: {answer:#}");
}

#[test]
fn an_everyday_word_is_found_among_words_that_say_nothing() {
    let host = Sandbox::new("");
    host.ingest(&[report()]);
    assert_finds_the_report(&host, "it is the dashboard");
}

#[test]
fn any_part_of_a_report_is_found_with_and_without_the_model() {
    let mut host = Sandbox::new("");
    host.ingest(&[unrelated(50), vec![report()]].concat());
    for _ in 0..2 {
        for word in WORDS {
            assert_eq!(recall(&host, word)["matches"][0]["id"], "R", "{word}");
            assert_finds_the_report(&host, word);
        }
        host.run(&["recall", "zanzibar_exception_total"]).says("No past incident matches");
        host.without_model();
    }
}

#[test]
fn a_mirror_that_is_behind_finds_them_on_the_server() {
    let team = Team::at(need!(postgres::database()));
    let (veteran, _proxy) = team.member_behind_proxy();
    veteran.run(&["init"]).exits(0);
    veteran.ingest(&[vec![report()], unrelated(2100)].concat());
    for word in WORDS.into_iter().chain(["payments fail with ops-4471 since the morning"]) {
        let (newcomer, _proxy) = team.member_behind_proxy();
        assert_finds_the_report(&newcomer, word);
        assert_eq!(recall(&newcomer, word)["store"]["complete"], false);
    }
}

#[test]
fn a_rare_word_is_not_lost_in_a_crowd_of_closer_matches_and_steers_nothing() {
    let host = Sandbox::new(CATALOGUE);
    let crowd = (0..60).map(|n| with(incident("", &[]), json!({"id": format!("N-{n}")})));
    host.ingest(&crowd.chain([report()]).collect::<Vec<_>>());
    let query = "checkout returns 503s, too many connections from postgres, security_exception";
    assert_finds_the_report(&host, query);
    let run = host.run(&["recall", query, "--json"]);
    assert_eq!(["restart_service", "raise_pool_size"].map(|one| run.verdict(one)), ["untried"; 2]);
    let answer = run.json();
    assert_eq!(answer["matches"][3]["attempts"][1]["outcome"], "success");
    assert_eq!(answer["matches"][3]["attempts"][1]["verdict"], "review");
}

#[test]
fn hits_beyond_the_limit_are_counted_and_a_higher_limit_lists_them() {
    let mut host = Sandbox::new("");
    let record =
        |n| json!({"symptoms": format!("printer {n} is jammed"), "details": "see xq_ledger"});
    host.without_model().ingest(&(0..70).map(record).collect::<Vec<_>>());
    host.run(&["recall", "xq_ledger"]).exits(0).says("65 more incidents hold words of the query");
    let all = host.run(&["recall", "xq_ledger", "--limit", "100", "--json"]).json();
    assert_eq!(all["matches"].as_array().unwrap().len(), 70);
    assert!(!all["notes"].to_string().contains("more"));
}

#[test]
fn notes_are_searched_and_forgotten_text_is_not() {
    let host = Sandbox::new("");
    let report = report();
    host.ingest(&[incident("A", &[]), report.clone()]);
    host.run(&["note", "A", "it was the zq_sweeper again"]).exits(0);
    assert_eq!(recall(&host, "zq_sweeper")["matches"][0]["id"], "A");
    host.ingest(&[with(report, json!({"extras": "nothing to do"}))]);
    host.run(&["recall", "OPS-4471"]).exits(5);
    host.run(&["forget", "A", "--yes"]).exits(0);
    assert_eq!(host.run(&["recall", "zq_sweeper", "--json"]).exits(5).json()["notes"], json!([]));
}

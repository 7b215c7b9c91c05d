//! Embedding a memory with a provider that has limits, and bad days.

use faildna::{config::Embedding, matching::Calibration};
use serde_json::{Value, json};

use super::{history, host};
use crate::support::{
    NOWHERE, Sandbox,
    dashscope::{self, BANNED, DashScope, count_unrelated, error, unrelated},
    with,
};

/// The gaps, and the verdicts on the two actions of [`history`].
fn answer(host: &Sandbox) -> Value {
    let recall = host.on_outage("recall", &[]).exits(0);
    json!([
        recall.json()["degraded"],
        recall.verdict("restart_service"),
        recall.verdict("kill_idle_sessions")
    ])
}

#[test]
fn init_sets_qwen_up_for_both_jobs() {
    let (double, host) = (DashScope::start(), host(""));
    std::fs::remove_file(host.path("config.toml")).unwrap();
    host.run(&["init", "--provider", "qwen", "--base-url", &double.url()]).exits(0);
    assert_eq!(host.ingest(&unrelated(25))["embedded"], 25);
    let requests = double.take_requests();
    let batches: Vec<_> =
        requests.iter().map(|one| one["input"].as_array().unwrap().len()).collect();
    assert_eq!(batches[..4], [1, 10, 10, 5]);
    assert_eq!(batches[4..].iter().sum::<usize>(), Calibration::texts().len());
    assert!(
        requests.iter().all(|one| one["model"] == "text-embedding-v3" && one["dimensions"] == 1024)
    );
    host.run(&["doctor"]).says("qwen-plus answers").says("calibrated: unrelated texts score");
}

#[test]
fn a_region_picks_qwens_address() {
    let mut host = host("");
    host.variables.remove("DASHSCOPE_API_KEY");
    std::fs::remove_file(host.path("config.toml")).unwrap();
    host.run(&["init", "--provider", "ollama", "--region", "beijing"]).exits(2);
    host.run(&["init", "--provider", "qwen", "--region", "beijing"])
        .exits(0)
        .says("set DASHSCOPE_API_KEY");
    let config = host.config();
    let Embedding::Remote { endpoint, .. } = config.embedding else { panic!("it is local") };
    let urls = [endpoint.base_url, config.model.unwrap().base_url];
    assert_eq!(urls, ["https://dashscope.aliyuncs.com/compatible-mode/v1"; 2]);
}

#[test]
fn a_batch_limit_that_nobody_configured_is_found_by_halving() {
    let double = DashScope::start();
    let host = host(&double.section("embedding", "openai", "text-embedding-v3"));
    assert_eq!(host.ingest(&unrelated(30))["embedded"], 30);
}

#[test]
fn a_very_long_record_stays_within_the_limits() {
    let double = DashScope::start();
    let host = host(&double.cheap_embedding());
    let symptoms = format!("{} {}", "x".repeat(9000), "磁盘已满 disk full ".repeat(1000));
    let imported = host.ingest(&[with(history(), json!({"symptoms": symptoms}))]);
    assert_eq!([&imported["embedded"], &imported["unembedded"]], [1, 0]);
    assert_eq!(host.run(&["recall", &symptoms, "--json"]).json()["degraded"], json!([]));
}

#[test]
fn a_moderated_text_stops_nothing_and_is_found_by_keywords() {
    let double = DashScope::start();
    let host = host(&double.cheap_embedding());
    let symptoms = format!("{BANNED} scanner rejects every parcel");
    let moderated = with(history(), json!({"id": "M", "symptoms": symptoms}));
    let imported = host.ingest(&[unrelated(12), vec![moderated, history()]].concat());
    assert_eq!([&imported["new"], &imported["embedded"], &imported["unembedded"]], [14, 13, 1]);
    assert_eq!(answer(&host), json!([[], "avoid", "use"]));
    host.run(&["check", &symptoms, "--action", "restart_service"]).exits(3);
    host.run(&["reindex"]).exits(1).says("refused 1 of the texts");
}

#[test]
fn a_failing_embedder_drops_no_incident_and_degrades_recall() {
    let double = DashScope::start();
    let host = host(&double.cheap_embedding());
    let good = host.read("config.toml");
    host.write("config.toml", good.replace(&double.url(), &format!("http://{NOWHERE}/v1")));
    assert_eq!(host.ingest(&[history()])["new"], 1);
    host.on_outage("record", &["--action", "restart_proxy", "--outcome", "failure"]).exits(0);
    assert_eq!(answer(&host), json!([["embedder"], "avoid", "review"]));

    host.write("config.toml", good.replace("60s", "200ms"));
    double.script(0, [dashscope::silence()]);
    host.on_outage("check", &["--action", "restart_proxy"]).exits(3).says("no answer within 200ms");

    host.write("config.toml", good);
    double.script(0, []);
    assert_eq!(answer(&host), json!([[], "avoid", "use"]));
}

#[test]
fn reindex_carries_on_where_it_stopped() {
    let double = DashScope::start();
    let host = host(&double.cheap_embedding());
    double.script(0, [error(401, "InvalidApiKey", "")]);
    assert_eq!(host.ingest(&unrelated(150))["embedded"], 0);
    // The probe and one commit's seven batches get through.
    double.script(8, [error(400, "Arrearage", "The account is overdue.")]);
    let stopped = host.run(&["reindex", "--json"]).exits(1).says("overdue").json();
    assert_eq!([&stopped["embedded"], &stopped["unembedded"]], [64, 86]);
    double.script(2, [error(429, "Throttling", "")]);
    let resumed = host.run(&["reindex", "--json"]).exits(0).json();
    assert_eq!([&resumed["embedded"], &resumed["unembedded"]], [86, 0]);
    assert_eq!(count_unrelated(&double.take_embedded()), 150);
}

#[test]
fn a_change_of_model_or_dimension_hides_nothing_and_mixes_nothing() {
    let double = DashScope::start();
    let host = host(&double.cheap_embedding());
    let first = host.read("config.toml");
    host.ingest(&[unrelated(30), vec![history()]].concat());
    let longer = first.replace("dimensions = 64", "dimensions = 512");
    for config in [longer.clone(), longer.replace("embedding-v4", "embedding-v3")] {
        host.write("config.toml", config);
        double.take_embedded();
        assert_eq!(answer(&host), json!([["vectors"], "avoid", "review"]));
        host.run(&["reindex"]).exits(0);
        assert_eq!(count_unrelated(&double.take_embedded()), 30);
        assert_eq!(answer(&host), json!([[], "avoid", "use"]));
    }
    host.write("config.toml", &first);
    assert_eq!(host.run(&["reindex", "--json"]).exits(0).json()["embedded"], 0);
    host.write("config.toml", first.replace("dimensions = 64", "dimensions = 65"));
    host.run(&["reindex"]).exits(1).says("dimensions is invalid");
}

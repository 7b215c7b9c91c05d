//! The chooser's request, in each dialect.

use serde_json::{Value, json};

use super::{history, host};
use crate::support::{
    Sandbox,
    dashscope::{DashScope, error},
};

fn with_model(provider: &str, name: &str) -> (DashScope, Sandbox) {
    let double = DashScope::start();
    let host = host(&(double.cheap_embedding() + &double.section("model", provider, name)));
    host.ingest(&[history()]);
    double.reply(
        r#"{"action": "raise_pool_size", "params": {"size": 80}, "why": "the pool is full"}"#,
    );
    (double, host)
}

/// Who chose, and the chat requests that it took.
fn decide(double: &DashScope, host: &Sandbox) -> (Value, Vec<Value>) {
    let by = host.on_outage("decide", &["--dry-run"]).exits(0).json()["choice"]["by"].clone();
    (by, double.take_requests().into_iter().filter(|one| one.get("messages").is_some()).collect())
}

#[test]
fn qwen_is_asked_for_json_without_thinking() {
    let (double, host) = with_model("qwen", "qwen3.6-plus");
    let (by, requests) = decide(&double, &host);
    assert_eq!((by, requests.len()), (json!("qwen3.6-plus"), 1));
    assert_eq!(requests[0]["response_format"], json!({"type": "json_object"}));
    assert_eq!(requests[0]["enable_thinking"], false);
    assert!(!requests[0].to_string().contains("restart_service"));
}

#[test]
fn openai_and_ollama_are_given_a_strict_schema() {
    for (provider, effort) in [("openai", Value::Null), ("ollama", json!("none"))] {
        let (double, host) = with_model(provider, "qwen-plus");
        let (by, requests) = decide(&double, &host);
        assert_eq!(by, "qwen-plus");
        assert_eq!(requests[0]["response_format"]["json_schema"]["strict"], true);
        assert_eq!(
            (requests[0].get("enable_thinking"), &requests[0]["reasoning_effort"]),
            (None, &effort)
        );
    }
}

#[test]
fn a_model_that_must_think_is_asked_again_plainly() {
    let (double, host) = with_model("qwen", "qwen-thinking");
    double.reply(
        "<think>{\"action\": \"none\"}</think>\n```json\n{\"action\": \"restart_proxy\"}\n```",
    );
    let (by, requests) = decide(&double, &host);
    assert_eq!((by, requests.len()), (json!("qwen-thinking"), 2));
}

#[test]
fn moderation_or_two_wrong_answers_leave_the_choice_to_the_ranker() {
    let (double, host) = with_model("qwen", "qwen-plus");
    double.script(1, [error(400, "DataInspectionFailed", "Output data may be inappropriate.")]);
    let (by, requests) = decide(&double, &host);
    assert_eq!((by, requests.len()), (json!("ranker"), 1));

    double.reply(r#"{"action": "restart_service"}"#);
    host.on_outage("decide", &["--dry-run"]).says("two invalid answers").says(r#""by": "ranker""#);
}

#[test]
fn a_retired_model_leaves_the_choice_to_the_ranker_and_names_its_successor() {
    let (double, host) = with_model("openai", "gpt-4o-mini");
    let retired = || error(404, "model_not_found", "The model `gpt-4o-mini` has been deprecated");
    double.script(1, [retired()]);
    let run = host.on_outage("decide", &["--dry-run"]).exits(0).says(r#""by": "ranker""#);
    run.says("has retired this model").says("under [model], such as gpt-6-luna");
    double.script(0, [retired()]);
    host.run(&["doctor"]).exits(1).says("has retired this model");
}

#[test]
fn openais_default_is_asked_not_to_reason_and_a_gateway_keeps_the_old_name() {
    let name = |keys: &str| host(&format!("[model]\n{keys}")).config().model.unwrap().name;
    assert_eq!(name("base_url = 'http://llm.internal/v1'"), "gpt-4o-mini");
    let (double, host) = with_model("openai", &name("provider = 'openai'"));
    let (_, requests) = decide(&double, &host);
    assert_eq!([&requests[0]["model"], &requests[0]["reasoning_effort"]], ["gpt-6-luna", "none"]);
}

//! Which errors are retried, and the order of an answer.

use faildna::{
    config::Embedding,
    provider::{Cause, Failure, Patience, Provider},
};
use serde_json::json;
use wiremock::ResponseTemplate;

use super::host;
use crate::support::{
    block_on,
    dashscope::{self, DashScope, error},
};

const TEXTS: [&str; 3] = ["disk full", "certificate expired today", "queue"];

fn embed(double: &DashScope, provider: &str) -> Result<Vec<Vec<f32>>, Failure> {
    let config = host(&double.section("embedding", provider, "text-embedding-v4")).config();
    let Embedding::Remote { endpoint, .. } = config.embedding else { panic!("it is local") };
    block_on(Provider::new(endpoint).embed(&TEXTS.map(String::from), Some(64), Patience::Brief))
}

#[test]
fn vectors_are_ordered_by_index() {
    let expected = TEXTS
        .map(|text| dashscope::vector(text, 64).into_iter().map(|n| n as f32).collect::<Vec<_>>());
    assert_eq!(embed(&DashScope::start(), "qwen").unwrap(), expected);
}

#[test]
fn only_errors_that_can_pass_are_retried() {
    let double = DashScope::start();
    let quota = "You exceeded your current quota, please check your plan and billing details.";
    for (provider, status, code, message, is_retried) in [
        ("qwen", 400, "InvalidParameter", "", false),
        ("qwen", 400, "DataInspectionFailed", "", false),
        ("qwen", 400, "Arrearage", "", false),
        ("qwen", 401, "InvalidApiKey", "", false),
        ("qwen", 403, "AllocationQuota.FreeTierOnly", "", false),
        ("qwen", 404, "ModelNotFound", "", false),
        ("qwen", 429, "Throttling", "", true),
        ("qwen", 429, "Throttling.RateQuota", "", true),
        ("qwen", 429, "limit_requests", "", true),
        ("qwen", 429, "limit_burst_rate", "", true),
        ("qwen", 429, "Throttling.AllocationQuota", "Allocated quota exceeded.", true),
        ("qwen", 429, "Throttling.AllocationQuota", "Free allocated quota exceeded.", false),
        ("qwen", 429, "insufficient_quota", quota, true),
        ("qwen", 429, "PrepaidBillOverdue", "", false),
        ("qwen", 429, "PostpaidBillOverdue", "", false),
        ("qwen", 429, "CommodityNotPurchased", "", false),
        ("qwen", 503, "ServiceUnavailable", "", true),
        ("openai", 429, "insufficient_quota", quota, false),
        ("openai", 429, "rate_limit_exceeded", "", true),
        ("openai", 500, "server_error", "input is too large to process", false),
    ] {
        double.script(0, [error(status, code, message)]);
        let failure = embed(&double, provider).err();
        assert_eq!(double.take_requests().len(), 1 + usize::from(is_retried), "{provider} {code}");
        assert_eq!(
            failure.map(|failure| failure.message.contains(code)),
            (!is_retried).then_some(true)
        );
    }
}

#[test]
fn retries_end() {
    let double = DashScope::start();
    for status in [429, 502] {
        double.script(0, vec![error(status, "Busy", ""); 10]);
        assert!(embed(&double, "qwen").is_err());
        assert_eq!(double.take_requests().len(), 3);
    }
}

#[test]
fn a_malformed_answer_is_an_error() {
    let double = DashScope::start();
    let items = |indexes: &[usize]| {
        let data: Vec<_> =
            indexes.iter().map(|index| json!({"index": index, "embedding": [1]})).collect();
        ResponseTemplate::new(200).set_body_json(json!({"data": data}))
    };
    for (answer, message) in [
        (items(&[0, 1]), "one vector for each text"),
        (items(&[0, 1, 1]), "one vector for each text"),
        (ResponseTemplate::new(200).set_body_string("<html>"), "check base_url"),
    ] {
        double.script(0, [answer]);
        assert!(embed(&double, "qwen").unwrap_err().message.contains(message));
    }
}

#[test]
fn a_key_that_the_server_echoes_is_not_shown() {
    let double = DashScope::start();
    double.script(0, [error(401, "invalid_api_key", &format!("{} is unknown", dashscope::KEY))]);
    let message = embed(&double, "qwen").unwrap_err().message;
    assert!(message.contains("check DASHSCOPE_API_KEY and its region"), "{message}");
    assert!(!message.contains(dashscope::KEY), "{message}");
}

#[test]
fn an_index_that_is_left_out_is_zero_or_the_place_in_the_list() {
    let double = DashScope::start();
    let item = |index: Option<u8>, number: u8| match index {
        Some(index) => json!({"index": index, "embedding": [number]}),
        None => json!({"embedding": [number]}),
    };
    let answer = |data: [_; 3]| {
        double.script(0, [ResponseTemplate::new(200).set_body_json(json!({"data": data}))]);
        embed(&double, "openai").map(|vectors| vectors.concat()).ok()
    };
    let in_order = Some(vec![7.0, 8.0, 9.0]);
    assert_eq!(answer([item(Some(2), 9), item(None, 7), item(Some(1), 8)]), in_order);
    assert_eq!(answer([item(None, 7), item(None, 8), item(None, 9)]), in_order);
    assert_eq!(answer([item(None, 7), item(None, 8), item(Some(2), 9)]), None);
}

#[test]
fn a_model_that_is_gone_is_named_with_the_next_step() {
    let double = DashScope::start();
    let retired = "The model `text-embedding-v4` has been deprecated, learn more here";
    for (provider, status, code, message, advice) in [
        ("openai", 404, "model_not_found", retired, "has retired this model"),
        ("openai", 400, "", retired, "under [embedding], then run `faildna reindex`"),
        ("openai", 404, "model_not_found", "It does not exist", "retired, misspelt"),
        ("ollama", 404, "", "model not found, try pulling it", "`ollama pull text-embedding-v4`"),
    ] {
        double.script(0, [error(status, code, message)]);
        let failure = embed(&double, provider).unwrap_err();
        assert!(failure.message.contains(advice), "{failure}");
        assert_eq!(failure.cause, Cause::Unavailable);
    }
    double.script(0, [error(400, "", "This parameter is deprecated for text-embedding-v4")]);
    assert_eq!(embed(&double, "openai").unwrap_err().cause, Cause::Rejected);
}

//! Slack's redirect and its rate limit.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use wiremock::{
    Mock, MockServer, Request, ResponseTemplate,
    matchers::{any, path},
};

use super::{server::Server, webhook::deliver};
use crate::support::{Sandbox, block_on};

/// A server that posts to a channel, whose every other path is a page.
fn posting_to(
    answer: impl Fn(&Request) -> ResponseTemplate + Send + Sync + 'static,
) -> (Server, MockServer, Sandbox) {
    let channel = block_on(async {
        let channel = MockServer::builder().start().await;
        Mock::given(path("/hook")).respond_with(answer).mount(&channel).await;
        Mock::given(any()).respond_with(ResponseTemplate::new(200)).mount(&channel).await;
        channel
    });
    let mut sandbox = Sandbox::new("");
    sandbox.without_model().set("FAILDNA_NOTIFY_URL", format!("{}/hook", channel.uri()));
    (Server::start(&sandbox), channel, sandbox)
}

fn down(service: &str) -> Value {
    json!({"labels": {"alertname": "Down", "service": service}})
}

fn requests(channel: &MockServer) -> Vec<Request> {
    block_on(channel.received_requests()).unwrap()
}

fn limited(seconds: &str) -> ResponseTemplate {
    ResponseTemplate::new(429).insert_header("Retry-After", seconds)
}

#[test]
fn a_redirect_counts_only_if_the_message_follows_it() {
    let moved = |status| {
        move |_: &Request| ResponseTemplate::new(status).insert_header("Location", "/page")
    };
    let (server, channel, _sandbox) = posting_to(moved(302));
    deliver(&server, &[down("cart")]).fails(502, "unknown webhook");
    assert_eq!(requests(&channel).len(), 1);

    let (server, channel, _sandbox) = posting_to(moved(308));
    assert_eq!(deliver(&server, &[down("cart")]).ok()["alerts"][0]["posted"], true);
    assert!(String::from_utf8_lossy(&requests(&channel)[1].body).contains("cart"));
}

#[test]
fn a_burst_is_posted_at_one_a_second_and_a_429_is_waited_out() {
    // It refuses the first post, and any that comes within a second of the one before.
    let last: Mutex<Option<Instant>> = Mutex::default();
    let (server, channel, _sandbox) =
        posting_to(move |_| match last.lock().unwrap().replace(Instant::now()) {
            Some(last) if last.elapsed() >= Duration::from_secs(1) => ResponseTemplate::new(200),
            _ => limited("1"),
        });
    let answer = deliver(&server, &["cart", "search", "mail"].map(down)).ok();
    assert!(answer["alerts"].as_array().unwrap().iter().all(|alert| alert["posted"] == true));
    assert_eq!(requests(&channel).len(), 4);
}

#[test]
fn a_long_rate_limit_is_left_to_the_next_delivery() {
    let (server, channel, sandbox) = posting_to(|_| limited("3600"));
    for service in ["cart", "search"] {
        deliver(&server, &[down(service)]).fails(502, "rate limit");
    }
    assert_eq!((requests(&channel).len(), sandbox.export().len()), (1, 2));
}

//! Signs over HTTP, in the Slack post and in the model's request.

use serde_json::json;

use super::{CONFIG, measured, set_signs, signs, tonight};
use crate::{
    serve::{
        outage,
        server::Server,
        webhook::{Slack, deliver, firing},
    },
    support::{
        chat::{Chat, saying},
        verdict, with,
    },
};

#[test]
fn the_webhook_reads_the_signs_when_the_alert_fires() {
    let past = measured("A", "ynn", &[("restart_app", "success")]);
    let mut sandbox = tonight("yn?", &[with(past, json!({"cause": "app crashed"}))]);
    let slack = Slack::start(0);
    let server = slack.serve(&mut sandbox);
    let id = deliver(&server, &[firing("web-1")]).ok()["alerts"][0]["incident"].clone();
    for words in [
        "Signs that are yes: down",
        "unknown: noise",
        "*USE* restart_app",
        "app crashed (*signs match*)",
    ] {
        assert!(slack.posts()[0].contains(words), "{}", slack.posts()[0]);
    }
    set_signs(&sandbox, "nyn");
    deliver(&server, &[firing("web-2")]).ok();
    set_signs(&sandbox, "nnn");
    server
        .post("/v1/record", &json!({"incident": id, "action": "poke", "outcome": "failure"}))
        .ok();
    let stored = sandbox.run(&["show", id.as_str().unwrap(), "--json"]).json();
    assert_eq!(stored["signs"], json!({"down": true, "full": false}));
    assert_eq!(stored["attempts"][0]["signs"], signs("nyn"));
}

#[test]
fn a_caller_can_neither_supply_a_sign_nor_aim_one() {
    let sandbox = tonight("nyn", &[measured("A", "nyn", &[("restart_app", "failure")])]);
    sandbox.write(
        "config.toml",
        format!("{CONFIG}[signs.aimed]\nrun = ['touch', '{{env.postgres}}-{{service}}']"),
    );
    let server = Server::start(&sandbox);
    let given =
        outage(json!({"action": "restart_app", "outcome": "success", "signs": signs("ynn")}));
    server.post("/v1/record", &given).fails(400, "signs");
    for (request, file) in
        [(json!({"env": {"postgres": "9"}}), "9-checkout"), (json!({"service": "a.b"}), "16-a.b")]
    {
        let report = server.post("/v1/recall", &outage(request)).ok();
        assert!(
            report["unknown_signs"]["aimed"].is_string() && !sandbox.path(file).exists(),
            "{report}"
        );
    }
    let report = server.post("/v1/recall", &outage(json!({"env": {"down": "true"}}))).ok();
    assert_eq!(
        (verdict(&report, "restart_app"), &report["signs"]["aimed"]),
        ("avoid".into(), &json!(true))
    );
}

#[test]
fn the_model_is_told_the_signs_and_not_what_has_nothing_to_treat() {
    let chat = Chat::start();
    chat.responds(&[saying(r#"{"action": "restart_app", "why": "it is down"}"#)]);
    let sandbox = tonight("yn?", &[]);
    sandbox.write("config.toml", chat.config("60s") + CONFIG);
    sandbox.on_outage("decide", &["--dry-run"]).exits(0);
    let request = chat.requests().remove(0).replace('\\', "");
    for words in [
        r#""name":"down","now":"yes","means":"The app does not answer""#,
        r#""now":"unknown""#,
        r#""treats":["down"]"#,
    ] {
        assert!(request.contains(words), "{request}");
    }
    assert!(!request.contains("flush_redis"));
}

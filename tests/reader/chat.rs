//! `--extract model`.

use wiremock::ResponseTemplate;

use super::*;
use crate::support::chat::{Chat, saying};

/// The number under which a sentence was sent.
fn number(request: &str, words: &str) -> u64 {
    let before = &request[..request.find(words).unwrap()];
    before.rsplit('[').next().unwrap().split(']').next().unwrap().parse().unwrap()
}

#[test]
fn it_answers_with_numbers_which_the_sentences_must_bear_out() {
    let chat = Chat::start();
    let sandbox = Sandbox::new(&chat.config("60s"));
    sandbox.write("report.md", REPORT);
    chat.responds(&[ResponseTemplate::new(404)]);
    sandbox.run(&["ingest", "report.md"]).exits(0).says("--reread --extract model");
    assert_eq!(chat.requests().len(), 0);
    let reread = ["ingest", "--reread", "--extract", "model"];
    sandbox.run(&reread).exits(0).says("so the learned reader did");

    let sent = chat.requests().remove(0);
    let claim = |sentence, action, kind, outcome, stated| json!({"sentence": sentence, "action": action, "kind": kind, "outcome": outcome, "stated": stated});
    let reply = json!({"symptoms": [number(&sent, "14:40"), 0, 9999], "attempts": [
        claim(number(&sent, "14:15"), "restart the resizer pods", "restart", "harmful", false),
        claim(number(&sent, "15:05"), "put that account on the deny list", "config_change", "success", true),
        claim(number(&sent, "14:10"), "failed over the database", "failover", "failure", true),
        claim(9999, "rolled back", "rollback", "failure", true),
    ]});
    chat.responds(&[saying(&reply.to_string())]);
    sandbox.run(&reread).exits(0).says("1 updated");
    let record = sandbox.export().remove(0);
    assert_eq!(tried(&record), ["restart harmful?", "config_change success"]);
    assert_eq!(record["attempts"][0]["quote"], "14:15 We restart the resizer pods.");
    assert_eq!(record["symptoms"], "More customers write in.");
    sandbox.run(&["ingest", "--reread"]).exits(0).says("1 unchanged");
}

#[test]
fn a_report_that_is_too_long_for_the_model_goes_in_pieces() {
    let chat = Chat::start();
    let sandbox = Sandbox::new(&chat.config("60s"));
    let too_long = ResponseTemplate::new(400)
        .set_body_json(json!({"error": {"message": "the context is too long"}}));
    chat.responds(&[too_long.clone(), too_long, saying(r#"{"attempts": []}"#)]);
    let long =
        REPORT.replace("- 15:08", &"- We look at one more graph of the queue.\n".repeat(180));
    assert_eq!(tried(&imported(&sandbox, &long, &["--extract", "model", "--no-embed"])), [""; 0]);
    let sizes: Vec<_> = chat.requests().iter().map(String::len).collect();
    assert!(sizes.len() == 4 && sizes[2] < sizes[0], "{sizes:?}");
}

//! CloudWatch through SNS, which sets no header of ours and has to be confirmed.

use reqwest::Method;
use serde_json::{Value, json};

use super::server::{Reply, Server};
use crate::support::{Sandbox, block_on};

fn alarm(state: &str) -> Value {
    let alarm = json!({"AlarmName": "cart-5xx", "NewStateValue": state, "StateChangeTime": "2026-03-01T03:10:00.000+0000"});
    json!({"Type": "Notification", "Message": alarm.to_string()})
}

#[test]
fn a_topic_subscribes_with_a_password_and_opens_one_incident() {
    let mut sandbox = Sandbox::new("");
    let server = Server::start(sandbox.set("FAILDNA_TOKEN", "sesame"));
    let send = |path: &str, password: &str, body: &Value| {
        let request = server.request(Method::POST, path).basic_auth("sns", Some(password));
        Reply::to(request.header("Content-Type", "text/plain").body(body.to_string()))
    };
    let refusal = block_on(async { server.request(Method::POST, "/v1/webhook").send().await });
    let refusal = refusal.unwrap();
    let mut challenges = refusal.headers().get_all("www-authenticate").iter();
    assert!(challenges.any(|challenge| challenge.as_bytes().starts_with(b"Basic")));
    send("/v1/webhook", "sesam", &alarm("ALARM")).fails(401, "token");
    send("/v1/status", "sesame", &json!({})).fails(401, "token");

    let link = "https://sns.eu-west-1.amazonaws.com/?Action=ConfirmSubscription&Token=made-up";
    let asking = json!({"Type": "SubscriptionConfirmation", "SubscribeURL": link});
    send("/v1/webhook", "sesame", &asking).ok();
    assert_eq!(sandbox.read("data/sns-subscription.txt").trim(), link);
    assert!(sandbox.read("serve.log").contains("sns-subscription.txt"));

    for state in ["INSUFFICIENT_DATA", "OK"] {
        assert_eq!(send("/v1/webhook", "sesame", &alarm(state)).ok()["ignored"], 1);
    }
    assert!(sandbox.export().is_empty());
    for status in ["opened", "repeated"] {
        assert_eq!(
            send("/v1/webhook", "sesame", &alarm("ALARM")).ok()["alerts"][0]["status"],
            status
        );
    }
    send("/v1/webhook", "sesame", &json!({"title": "Lunch"})).fails(400, "known shape");
    assert!(sandbox.read("serve.log").contains("a delivery was refused"));
}

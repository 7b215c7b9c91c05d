use reqwest::Method;
use serde_json::{Value, json};

use super::{FIXES, both_readings, knowing};
use crate::{
    mcp::session,
    need,
    serve::{
        outage,
        server::{Reply, Server},
    },
    support::{incident, verdict},
};

#[test]
fn http_and_mcp_give_the_passages_and_the_story() {
    let sandbox = knowing(both_readings());
    let server = Server::start(&sandbox);
    let recall = server.post("/v1/recall", &outage(json!({}))).ok();
    assert_eq!(recall["matches"][0]["passages"][1], json!({"role": "fix", "text": FIXES[1]}));
    let show = |story| server.post("/v1/show", &json!({"id": "INC-87", "story": story})).ok();
    assert_eq!(
        (&show(false)["passages"][1]["text"], &show(false)["story"]),
        (&FIXES[1].into(), &Value::Null)
    );
    assert!(show(true)["story"].as_str().unwrap().contains("Action item"));
    let described = Reply::to(server.request(Method::GET, "/openapi.json")).ok().to_string();
    assert!(described.contains("\"passages\"") && described.contains("\"inferred\""));

    let result =
        &need!(session(&sandbox, "auto", &json!([["recall", outage(json!({}))]])))["results"][0];
    assert_eq!(result["structuredContent"], recall);
    let text = result["content"][0]["text"].as_str().unwrap();
    assert_eq!(FIXES.map(|line| text.matches(line).count()), [1; 3], "{text}");
}

#[test]
fn a_remote_caller_meets_the_failures_of_a_joined_problem_and_earns_no_use() {
    const BASKET: &str = "the basket spins forever and nobody can pay";
    let sandbox = knowing(json!([]));
    let tried = [("restart_service", "failure"), ("kill_idle_sessions", "success")];
    sandbox.ingest(&[incident("A", &tried)]);
    let server = Server::start(&sandbox);
    let named = json!({"symptoms": BASKET, "service": "checkout", "same_as": "A"});
    assert_eq!(server.post("/v1/recall", &named).status, 400);

    let record = ["record", BASKET, "-s", "checkout", "-a", "waited", "-o", "unknown", "--json"];
    let open = sandbox.run(&[&record[..], &["--same-as", "A"]].concat()).json()["incident"].clone();
    for request in [json!({"symptoms": BASKET, "service": "checkout"}), json!({"incident": open})] {
        let report = server.post("/v1/recall", &request).ok();
        assert_eq!(tried.map(|(action, _)| verdict(&report, action)), ["avoid", "review"]);
    }
}

//! One delivery with hundreds of alerts.

use serde_json::{Value, json};

use crate::{
    drills::sqlite,
    need,
    serve::{
        server::Server,
        webhook::{Slack, deliver},
    },
    support::{Sandbox, postgres, wait_until},
};

const SERVICES: usize = 130;

fn down(service: usize, pod: &str) -> Value {
    json!({
        "labels": {"alertname": "TargetDown", "service": format!("shop-{service}"), "pod": format!("app-{pod}")},
        "annotations": {"summary": format!("shop-{service} does not answer")},
    })
}

fn statuses(server: &Server, pod: &str) -> Vec<String> {
    let answer = deliver(server, &(0..SERVICES).map(|at| down(at, pod)).collect::<Vec<_>>()).ok();
    let all = answer["alerts"].as_array().unwrap().iter();
    let mut statuses: Vec<_> = all.map(|one| one["status"].as_str().unwrap().to_owned()).collect();
    assert_eq!(statuses.len(), SERVICES);
    statuses.dedup();
    statuses
}

#[test]
fn each_alert_opens_one_incident_on_whichever_host_hears_of_it() {
    let url = need!(postgres::team());
    let hosts = [(); 2].map(|()| postgres::member(&url, "database.timeout = '90s'"));
    let [first, second] = hosts.each_ref().map(Server::start);
    assert_eq!(statuses(&first, "0"), ["opened"]);
    assert_eq!(statuses(&second, "0"), ["repeated"]);
    assert_eq!(statuses(&second, "1"), ["joined"]);
    assert_eq!(hosts[0].export().len(), SERVICES);
    assert_eq!(postgres::sql(&url, "SELECT count(*) FROM faildna.leases").unwrap(), ["0"]);
}

#[test]
fn two_alerts_of_one_delivery_that_are_one_outage_share_an_incident() {
    let sandbox = Sandbox::new("");
    let mut alerts = [down(1, "0"), down(1, "1")];
    alerts[1]["labels"]["region"] = json!("eu");
    let answer = deliver(&Server::start(&sandbox), &alerts).ok();
    assert_eq!([0, 1].map(|at| answer["alerts"][at]["status"].clone()), ["opened", "joined"]);
    assert_eq!(sandbox.export().len(), 1);
}

#[test]
fn a_flood_is_stored_before_the_answer_and_embedded_and_posted_after_it() {
    let (slack, mut sandbox) = (Slack::start(0), Sandbox::new(""));
    let server = slack.serve(&mut sandbox);
    let answer = deliver(&server, &(0..40).map(|at| down(at, "0")).collect::<Vec<_>>()).ok();
    assert!(answer["notes"].to_string().contains("40 problems are posted after"), "{answer}");
    assert_eq!(sqlite(&sandbox, "SELECT count(*) FROM records"), 40);
    wait_until("two are posted", || slack.posts().len() >= 2);
    assert!(!slack.posts().concat().contains("DEGRADED"));
    assert_eq!(sqlite(&sandbox, "SELECT count(*) FROM vectors"), 1);
}

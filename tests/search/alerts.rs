//! A short alert against the other incidents of its product.

use serde_json::json;

use crate::support::Sandbox;

/// An alert's name, summary and description.
const ALERTS: [[&str; 3]; 6] = [
    ["KafkaDown", "Kafka is offline", "No answer from this Kafka instance"],
    ["KafkaSnapshotOverdue", "Kafka snapshot overdue", "Kafka has exported nothing for two days"],
    ["KafkaTooManyClients", "Kafka too many clients", "Kafka instance has over 900 clients"],
    ["HostMemoryUsageHigh", "Host memory usage high", "Memory usage is over 90%"],
    ["HostMemoryIdle", "Host memory mostly idle", "Memory usage has stayed under 10% for a week"],
    ["HostMemoryErrors", "Host memory corrected errors", "Memory module reports bit flips"],
];

#[test]
fn an_alert_is_same_as_its_own_page_and_as_no_other_of_its_product() {
    let mut host = Sandbox::new("");
    host.ingest(&ALERTS.map(|[name, summary, text]| {
        json!({"id": name.to_lowercase() + "-1", "title": format!("{summary} (instance box-3:9100)"), "symptoms": text})
    }));
    for _ in 0..2 {
        for [name, summary, text] in ALERTS {
            let summary = format!("{summary} (instance box-1:9100)");
            let alert = json!({"alerts": [{
                "status": "firing", "labels": {"alertname": name},
                "annotations": {"summary": summary, "description": text},
            }]});
            let answer =
                host.run_with_input(&["recall", "--json", "--alert", "-"], alert.to_string());
            let matches = answer.json()["matches"].as_array().unwrap().clone();
            let same = matches.iter().filter(|one| one["match"] == "same").map(|one| &one["id"]);
            assert_eq!(Vec::from_iter(same), [&json!(name.to_lowercase() + "-1")], "{name}");
        }
        host.without_model();
    }
}

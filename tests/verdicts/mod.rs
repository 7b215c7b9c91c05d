//! Ways in which ordinary use could earn a wrong `use`, or lose a failure.

mod alerts;
mod doubts;
mod failures;
mod operations;

use serde_json::{Value, json};

use crate::{
    gate::CATALOGUE,
    support::{Sandbox, incident, with},
};

const MORE_ACTIONS: &str = r#"
[actions.roll_back]
kind = "rollback"
run = ["sh", "-c", "echo roll_back >> ran"]

[actions.reboot]
run = ["touch", "rebooted-{host}"]
params.host = { type = "text", pattern = "[a-z0-9-]+" }

[actions.link]
run = ["link", "{release}"]
params.release = { type = "text", pattern = "v[0-9]+" }
"#;

fn catalogue() -> String {
    format!("{CATALOGUE}{MORE_ACTIONS}")
}

/// Incident `id`, with one attempt that has these fields.
fn tried(id: &str, attempt: Value) -> Value {
    with(incident(id, &[]), json!({"attempts": [attempt]}))
}

fn remembering(records: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new(&catalogue());
    sandbox.ingest(records);
    sandbox
}

fn first_attempt(sandbox: &Sandbox, incident: &str) -> String {
    let shown = sandbox.run(&["show", incident, "--json"]).exits(0).json();
    shown["attempts"][0]["id"].as_str().unwrap().to_owned()
}

//! Telling causes apart by measuring.

mod catalogues;
mod kubernetes;
mod memory;
mod odds;
mod reading;
mod remote;
mod rules;
mod screen;
pub mod upgrade;

use serde_json::{Value, json};

use crate::support::{Sandbox, incident, with};

/// Each sign is the exit code in the file of its name. `poke` treats nothing in particular.
pub const CONFIG: &str = r#"
[environment]
postgres = "16"

[signs.down]
description = "The app does not answer"
run = ["sh", "-c", "exit $(cat down)"]

[signs.full]
run = ["sh", "-c", "exit $(cat full)"]

[signs.noise]
run = ["sh", "-c", "exit $(cat noise)"]

[actions.restart_app]
description = "Restart the app; open carts are lost"
treats = ["down"]
run = ["sh", "-c", "echo restart_app >> ran; echo 1 > down"]
verify = ["grep", "-qx", "1", "down"]
verify_for = "200ms"

[actions.flush_redis]
treats = ["full"]
run = ["sh", "-c", "echo flush_redis >> ran; echo 1 > full"]

[actions.poke]
run = ["sh", "-c", "echo poke >> ran"]
"#;
const NAMES: [&str; 3] = ["down", "full", "noise"];

/// `y`, `n` or `?` for each of [`NAMES`].
fn signs(letters: &str) -> Value {
    let value = |letter| (letter != '?').then_some(letter == 'y');
    NAMES.iter().zip(letters.chars()).map(|(name, letter)| (*name, json!(value(letter)))).collect()
}

pub fn set_signs(sandbox: &Sandbox, letters: &str) {
    for (name, letter) in NAMES.iter().zip(letters.chars()) {
        sandbox.write(name, "yn?".find(letter).unwrap().to_string());
    }
}

pub fn measured(id: &str, letters: &str, attempts: &[(&str, &str)]) -> Value {
    with(incident(id, attempts), json!({"signs": signs(letters)}))
}

fn tonight(letters: &str, records: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new(CONFIG);
    set_signs(&sandbox, letters);
    if !records.is_empty() {
        sandbox.ingest(records);
    }
    sandbox
}

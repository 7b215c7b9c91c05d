//! Remote models, against a double of Qwen's API.

mod chat;
mod embeddings;
mod errors;
mod hub;
mod loading;

use serde_json::Value;

use crate::{
    gate::CATALOGUE,
    support::{Sandbox, dashscope::DashScope, incident},
};

/// A host with these sections in its config.
fn host(sections: &str) -> Sandbox {
    DashScope::host(&format!("{CATALOGUE}\n{sections}"))
}

fn history() -> Value {
    incident("A", &[("restart_service", "failure"), ("kill_idle_sessions", "success")])
}

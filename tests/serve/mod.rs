//! `faildna serve`, over real connections.

mod access;
mod api;
mod channel;
mod function_compute;
mod lifecycle;
pub mod server;
mod sns;
pub mod webhook;

use serde_json::{Value, json};

use crate::{
    gate::CATALOGUE,
    support::{SYMPTOMS, Sandbox, incident, with},
};

/// A memory in which one action is avoid, one use, one review and one untried.
pub fn remembering() -> Sandbox {
    let sandbox = Sandbox::new(CATALOGUE);
    let stale = json!({"environment": {"postgres": "14"}});
    sandbox.ingest(&[
        incident("INC-87", &[("restart_service", "failure"), ("kill_idle_sessions", "success")]),
        with(incident("INC-41", &[("raise_pool_size", "success")]), stale),
    ]);
    sandbox
}

/// A request about [`SYMPTOMS`] on service checkout.
pub fn outage(fields: Value) -> Value {
    with(json!({"symptoms": SYMPTOMS, "service": "checkout"}), fields)
}

fn failure() -> Value {
    outage(json!({"action": "restart_proxy", "outcome": "failure"}))
}

/// How many attempts each incident has.
pub fn attempt_counts(sandbox: &Sandbox) -> Vec<usize> {
    sandbox.export().iter().map(|incident| incident["attempts"].as_array().unwrap().len()).collect()
}

/// The results of `count` calls that are made together.
fn together<T: Send>(count: usize, call: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let call = &call;
        let threads: Vec<_> = (0..count).map(|at| scope.spawn(move || call(at))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

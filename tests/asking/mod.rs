//! What a person is shown of a report, and what they are asked about it.

mod amending;
mod passages;
mod readings;
mod remote;
mod same_as;

use serde_json::{Value, json};

use crate::{
    gate::CATALOGUE,
    support::{SYMPTOMS, Sandbox, terminal::Terminal},
};

const BOUNCED: &str = "At 03:20 we tried to bounce the pods, and it did not help.";
const FIXES: [&str; 3] = [
    "At 03:40 the DBA ended the idle sessions of the report job, and orders went through again \
     within a minute in every region, including the two that had been slow since the evening.",
    "The report job was then paused for the night.",
    "A limit on its sessions followed in the morning.",
];
const PROXY: &str = "The proxy was looked at as well.";

/// A report as a reader left it, so that these tests do not depend on how well it reads.
fn report(attempts: Value) -> Value {
    let story = ["Timeline", "The pager went off at 03:10.", BOUNCED, "Errors stayed high.", PROXY];
    let mut passages: Vec<_> = FIXES.map(|text| json!({"role": "fix", "text": text})).into();
    passages.extend([BOUNCED, PROXY].map(|text| json!({"role": "failed", "text": text})));
    json!({
        "id": "INC-87", "key": "0000000000000000000000000a", "title": "Checkout down overnight",
        "symptoms": SYMPTOMS, "service": "checkout", "source": "reports/87.md",
        "started_at": "2026-03-01T03:10:00Z", "status": "closed",
        "environment": {"postgres": "16"}, "attempts": attempts, "passages": passages,
        "details": ([story.as_slice(), &FIXES].concat().join("\n")),
        "extras": "Action item: alert on idle sessions.",
    })
}

fn read(id: &str, action: &str, kind: &str, outcome: &str, quote: &str) -> Value {
    json!({
        "id": id, "action": action, "kind": kind, "outcome": outcome, "confirmed": false,
        "basis": "prose", "quote": quote,
    })
}

/// A failure that withholds `restart_service`, and a fix that suggests `kill_idle_sessions`.
fn both_readings() -> Value {
    json!([
        read("bounced", "bounce the pods", "restart", "failure", BOUNCED),
        read("ended", "kill idle sessions", "kill_work", "success", FIXES[0]),
    ])
}

fn knowing(attempts: Value) -> Sandbox {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[report(attempts)]);
    sandbox
}

fn decide(sandbox: &Sandbox, symptoms: &str, args: &[&str]) -> Terminal {
    Terminal::start(sandbox, &[&["decide", symptoms, "-s", "checkout"], args].concat())
}

fn shown(sandbox: &Sandbox, id: &str) -> Value {
    sandbox.run(&["show", id, "--json"]).exits(0).json()
}

/// On one line, as a screen's words are compared.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

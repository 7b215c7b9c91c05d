//! DOCX, PDF, XLSX, ZIP, MHT and Slack exports.

#[path = "../../crates/core/src/ingest/tests/containers/build.rs"]
mod build;

use build::*;
use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const INGEST: [&str; 4] = ["ingest", "--no-embed", "--extract", "rules"];

fn ingest(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[&INGEST, args].concat())
}

fn tried(record: &Value) -> Vec<String> {
    let told = |one: &Value| format!("{} {}", one["kind"], one["outcome"]).replace('"', "");
    record["attempts"].as_array().unwrap().iter().map(told).collect()
}

fn with_slack_export(folder: &str, sandbox: &Sandbox) {
    for (name, content) in slack_export() {
        sandbox.write(&format!("{folder}/{name}"), content);
    }
}

fn one_of_each() -> [(&'static str, Vec<u8>); 3] {
    [
        ("cart.docx", docx(&paragraph("", "On 3 March 2026 carts failed."), &[])),
        ("log.xlsx", xlsx("", &[("Log", &sheet(&["Id|Symptoms", "INC-1|Mail bounces"]))])),
        ("search.pdf", pdf(&[text_at(72, 200, "R", 10, "On 9 April 2026 search failed.")])),
    ]
}

#[test]
fn a_confluence_word_export_is_not_read_as_mail() {
    let sandbox = Sandbox::new("");
    sandbox.write("page.doc", WORD_EXPORT);
    ingest(&sandbox, &["page.doc"]).exits(0).says("1 new");
    let record = sandbox.export().remove(0);
    assert_eq!(record["title"], "Café orders stall");
    assert_eq!(record["started_at"], "2026-01-20T00:00:00Z");
    assert_eq!(tried(&record), ["restart failure"]);

    sandbox.write("page.doc", WORD_EXPORT.replace("1 Sep", "8 Sep"));
    ingest(&sandbox, &["page.doc"]).exits(0).says("0 new");
}

#[test]
fn a_slack_exports_people_and_chatter_are_no_incidents() {
    let sandbox = Sandbox::new("");
    with_slack_export("slack", &sandbox);
    ingest(&sandbox, &["slack"])
        .exits(0)
        .says("1 new")
        .says("slack/users.json: a Slack export's list of people")
        .says("slack/random: a Slack channel that is not about an incident");
    assert_eq!(tried(&sandbox.export()[0]), ["restart failure", "rollback success"]);
    ingest(&sandbox, &["slack/random"]).exits(0).says("1 new");
}

#[test]
fn a_channel_is_one_incident_however_it_comes_again() {
    let sandbox = Sandbox::new("");
    with_slack_export("march", &sandbox);
    sandbox.write("march.zip", zip(&slack_export()));
    ingest(&sandbox, &["march"]).says("1 new");
    for again in ["march.zip", "march/inc-77-gateway", "march/inc-77-gateway/2026-03-12.json"] {
        ingest(&sandbox, &[again]).exits(0).says("0 new");
    }
    with_slack_export("april", &sandbox);
    let later: Vec<_> = (0..99).map(|n| message(2000 + n, "U01", &format!("note{n}"))).collect();
    sandbox.write("april/inc-77-gateway/2026-03-14.json", json!(later).to_string());
    ingest(&sandbox, &["april"]).exits(0).says("0 new, 1 updated");
}

#[test]
fn each_kind_is_read_from_a_pipe_a_folder_and_an_archive_and_stored_once() {
    let sandbox = Sandbox::new("");
    for (name, content) in one_of_each() {
        sandbox.run_with_input(&[&INGEST[..], &["-n", "-"]].concat(), &content).says("1 new");
        sandbox.write(&format!("reports/{name}"), content);
    }
    ingest(&sandbox, &["reports"]).exits(0).says("3 new");
    let archive = zip(&one_of_each());
    sandbox.run_with_input(&[&INGEST[..], &["-"]].concat(), archive).exits(0).says("0 new");
    assert_eq!(sandbox.export().len(), 3);
}

#[test]
fn bad_files_are_named_inside_their_archive_and_the_rest_is_imported() {
    let sandbox = Sandbox::new("");
    let [word, book, (_, mut cut)] = one_of_each();
    cut.truncate(300);
    let bomb = with_entry_field(zip(&[("big.md", "x")]), 24, &(1u32 << 31).to_le_bytes());
    sandbox.write("all.zip", zip(&[word, book, ("cut.pdf", cut), ("bomb.zip", bomb)]));
    ingest(&sandbox, &["all.zip"])
        .exits(1)
        .says("2 new")
        .says("all.zip/cut.pdf: damaged: it is cut short; download or export it again")
        .says("all.zip/bomb.zip/big.md: unpacks to 2048 MiB");
}

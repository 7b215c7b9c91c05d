//! Documents whose dates and markup release 0.1 misread.

use serde_json::json;

use crate::support::Sandbox;

fn sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new("");
    sandbox.without_model();
    sandbox
}

#[test]
fn a_guessed_start_is_shown_as_one() {
    let sandbox = sandbox();
    sandbox.write("2026-04-20-mail.md", "# Mail\n\nOn April 8th mail was down for an hour.\n");
    let ingest = |more: &[&str]| sandbox.run(&[&["ingest", "2026-04-20-mail.md"], more].concat());
    ingest(&["--dry-run"]).exits(0).says("2026-04-08 Mail").says("date: guessed from the text");
    ingest(&["--no-embed"]).exits(0);
    let id = sandbox.export()[0]["id"].as_str().unwrap().to_owned();
    sandbox.run(&["show", &id]).says("2026-04-08 00:00 UTC (guessed from the text)");
    assert_eq!(sandbox.run(&["show", &id, "--json"]).json()["start_guessed_from"], "text");
}

/// Stores `text` as release 0.1 did, which knew a document by its letters and the date it chose.
fn store_as_first_release(sandbox: &Sandbox, text: &str, start: &str) -> String {
    let letters: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
    let content = faildna::domain::digest(&[&letters, start]);
    let key = faildna::domain::Key::of(&["content", &content]);
    let started_at = Some(start).filter(|start| !start.is_empty());
    let origin = json!({"content": content, "place": "", "reader": "rules"});
    sandbox.ingest(&[
        json!({"key": key, "symptoms": "x", "started_at": started_at, "origin": origin}),
    ]);
    key.short().to_owned()
}

#[test]
fn a_document_that_now_reads_differently_is_neither_doubled_nor_brought_back() {
    for (name, text, former_start) in [
        ("2025-05/2025-05-26-web.md", "The site was down.", "2025-05-20T00:00:00Z"),
        (
            "de.md",
            "# Ausfall\n\nDatum: 8. März 2026\n\nSeit dem 01.02.2025 kaputt.",
            "2025-02-01T00:00:00Z",
        ),
        ("a.org", "#+TITLE: Mail\n#+DATE: 8 mars 2026\n* Summary\nMail was =down= all day.", ""),
    ] {
        for is_forgotten in [false, true] {
            let sandbox = sandbox();
            sandbox.write(name, text);
            let id = store_as_first_release(&sandbox, text, former_start);
            if is_forgotten {
                sandbox.run(&["forget", &id, "--yes"]).exits(0);
            }
            let summary = sandbox.run(&["ingest", "--no-embed", "--json", name]).exits(0).json();
            let count = if is_forgotten { "skipped" } else { "updated" };
            assert_eq!((&summary["new"], &summary[count]), (&json!(0), &json!(1)), "{name}");
        }
    }
}

#[test]
fn two_dated_copies_of_one_text_are_two_incidents() {
    let sandbox = sandbox();
    for name in ["2026-01-05-dns.md", "2026-02-09-dns.md"] {
        sandbox.write(name, "Lookups failed for an hour.");
        assert_eq!(sandbox.run(&["ingest", "--no-embed", "--json", name]).json()["new"], 1);
    }
}

#[test]
fn skips_that_are_not_shown_are_counted() {
    let sandbox = Sandbox::new("");
    (0..23).for_each(|number| drop(sandbox.write(&format!("in/{number}.md"), "")));
    sandbox.run(&["ingest", "--no-embed", "in"]).says("3 more were skipped");
}

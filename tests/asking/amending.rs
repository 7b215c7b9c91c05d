use serde_json::{Value, json};

use super::{BOUNCED, FIXES, PROXY, both_readings, knowing, read, report, shown};
use crate::{
    gate::CATALOGUE,
    support::{SYMPTOMS, Sandbox, terminal::Terminal},
};

const TYPED: &str = "the basket spins forever and nobody can pay";
const DOCUMENT: &str = "---\nid: INC-87\ndate: 2026-03-01\nservice: checkout\n---\n# A bad night\n
## Symptoms\n\ncheckout returns 503s, too many connections from postgres\n
## Timeline\n\nSam had a word with the landlord.\n\nThe janitor was fetched, in vain.\n";

fn amend(sandbox: &Sandbox, args: &[&str]) -> crate::support::Run {
    sandbox.run(&[&["confirm", "--incident", "INC-87", "--json"], args].concat())
}

fn verdicts(sandbox: &Sandbox, symptoms: &str) -> [String; 2] {
    let recall =
        sandbox.run(&["recall", symptoms, "-s", "checkout", "-e", "postgres=16", "--json"]);
    ["restart_proxy", "kill_idle_sessions"].map(|action| recall.verdict(action))
}

#[test]
fn a_missed_fix_and_failure_are_added_by_number_or_by_words_and_only_once() {
    let sandbox = knowing(json!([]));
    assert_eq!(amend(&sandbox, &["--list"]).json()["lines"][4], PROXY);
    for _ in 0..2 {
        amend(&sandbox, &["--add-fix", "1", "-a", "kill_idle_sessions"]).exits(0);
        amend(&sandbox, &["--add-failure", "proxy was looked", "-a", "restart_proxy"]).exits(0);
    }
    assert_eq!(verdicts(&sandbox, SYMPTOMS), ["avoid", "use"]);
    let attempts = shown(&sandbox, "INC-87")["attempts"].as_array().unwrap().clone();
    assert_eq!(attempts.len(), 2);
    assert!(attempts.iter().all(|one| one["at"].is_null()), "it was not done today");

    for line in ["0", "6", "no such words", "the", ""] {
        amend(&sandbox, &["--add-fix", line]).exits(2).says("next:");
    }
    amend(&sandbox, &["--symptoms", " "]).exits(2);
    sandbox.run(&["confirm", "--add-fix", "1"]).exits(2).says("--incident");
}

#[test]
fn an_added_fix_does_not_soften_a_failure_of_the_same_action() {
    let sandbox = knowing(json!([read("b", "restart_proxy", "restart", "failure", BOUNCED)]));
    amend(&sandbox, &["--add-fix", "2", "-a", "restart_proxy"]).exits(0);
    assert_eq!(verdicts(&sandbox, SYMPTOMS)[0], "avoid");
}

#[test]
fn edited_symptoms_match_and_the_old_wording_keeps_only_its_failures() {
    let mut record = report(json!([
        read("b", "restart_proxy", "restart", "failure", BOUNCED),
        {"action": "kill_idle_sessions", "outcome": "success"},
    ]));
    record["title"] = "A bad night".into();
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[record]);
    assert_eq!(amend(&sandbox, &["--symptoms", TYPED]).json()["edited"], json!(["symptoms"]));
    assert_eq!(amend(&sandbox, &["--symptoms", TYPED]).json()["edited"], json!([]));
    assert_eq!(verdicts(&sandbox, TYPED), ["avoid", "use"]);
    assert_eq!(verdicts(&sandbox, SYMPTOMS), ["avoid", "review"]);
}

#[test]
fn what_a_person_added_survives_an_edit_of_the_document_and_an_export() {
    let first = Sandbox::new(CATALOGUE);
    first.write("87.md", DOCUMENT);
    first.run(&["ingest", "87.md"]).exits(0);
    amend(&first, &["--add-fix", "landlord", "-a", "kill_idle_sessions"]).exits(0);
    amend(&first, &["--add-failure", "janitor", "-a", "restart_proxy"]).exits(0);
    amend(&first, &["--symptoms", TYPED, "--cause", "a leak"]).exits(0);
    let export = first.export();
    assert_eq!(first.ingest(&export)["unchanged"], 1);
    let restored = Sandbox::new(CATALOGUE);
    restored.ingest(&export);
    assert_eq!(restored.export(), export);

    for sandbox in [first, restored] {
        sandbox.write("87.md", format!("{DOCUMENT}\nThe sun rose.\n"));
        let ingest = || sandbox.run(&["ingest", "87.md", "--json"]).exits(0).json();
        assert_eq!([&ingest()["updated"], &ingest()["unchanged"]], [1, 1]);
        let now = shown(&sandbox, "INC-87");
        assert_eq!([&now["symptoms"], &now["cause"]], [TYPED, "a leak"]);
        assert!(now["details"].as_str().unwrap().contains("The sun rose."));
        let attempts = now["attempts"].as_array().unwrap();
        assert_eq!(attempts.iter().filter(|one| one["confirmed"] == true).count(), 2);
        assert_eq!(verdicts(&sandbox, TYPED), ["avoid", "review"], "it has no environment");
        assert_eq!(verdicts(&sandbox, SYMPTOMS)[0], "avoid");
    }
}

#[test]
fn confirm_shows_the_lines_around_a_quote_and_asks_what_was_missed() {
    let sandbox = knowing(json!([both_readings()[0]]));
    let mut terminal = Terminal::start(&sandbox, &["confirm", "--incident", "INC-87"]);
    terminal.sees("The pager went off").sees(&format!("> {BOUNCED}")).sees("Errors stayed high.");
    terminal.answers("[a]ccept", "a").answers("Anything missed?", "f").answers("Which line", "9");
    terminal.sees("has no line").answers("Anything missed?", "f").answers("Which line", "2");
    terminal.answers("What was done?", "").answers("Anything missed?", "s");
    terminal.answers("What was seen", TYPED).answers("Anything missed?", "").exits(0);
    let now = shown(&sandbox, "INC-87");
    let added: &Value = &now["attempts"][1];
    assert_eq!(
        [&added["quote"], &added["outcome"], &now["symptoms"]],
        [FIXES[1], "success", TYPED]
    );
    assert_eq!(now["passages"][0]["text"], FIXES[1]);
}

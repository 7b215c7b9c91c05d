//! `ingest --reread`.

use super::*;
use crate::format::with_golden_store;

#[test]
fn without_the_model_the_rules_read_and_a_reread_needs_no_file() {
    let mut sandbox = Sandbox::new("");
    let model = sandbox.variables["FAILDNA_MODEL_DIR"].clone();
    sandbox.without_model().write("report.md", REPORT);
    sandbox.run(&["ingest", "report.md"]).exits(0).says("ingest --reread");
    assert_eq!(lines(&sandbox.export()[0], "fix"), [""; 0]);

    sandbox.set("FAILDNA_MODEL_DIR", model);
    std::fs::remove_file(sandbox.path("report.md")).unwrap();
    sandbox.run(&["ingest", "--reread", "--dry-run"]).exits(0).says("1 updated");
    sandbox.run(&["ingest", "--reread"]).exits(0).says("1 updated");
    let (again, fresh) = (sandbox.export().remove(0), imported(&Sandbox::new(""), REPORT, &[]));
    assert_eq!(tried(&again), tried(&fresh));
    for field in ["symptoms", "passages", "details", "extras"] {
        assert_eq!(again[field], fresh[field]);
    }
    sandbox.run(&["ingest", "--reread"]).exits(0).says("1 unchanged");

    // A teammate without the model does not undo it.
    sandbox.without_model().write("report.md", REPORT);
    sandbox.run(&["ingest", "report.md"]).exits(0).says("1 unchanged");
}

#[test]
fn it_keeps_every_confirmation_and_retraction() {
    let sandbox = Sandbox::new("");
    let report =
        REPORT.replace("- 14:40", "- 14:30 We roll back the release, with no effect.\n- 14:40");
    let before = imported(&sandbox, &report, &["--extract", "rules"]);
    let id = |kind: &str| {
        let mut attempts = before["attempts"].as_array().unwrap().iter();
        attempts.find(|one| one["kind"] == kind).unwrap()["id"].as_str().unwrap()
    };
    sandbox.run(&["confirm", id("restart"), "--outcome", "harmful"]).exits(0);
    sandbox.run(&["retract", id("rollback"), "--reason", "it never finished"]).exits(0);
    sandbox.run(&["ingest", "--reread"]).exits(0).says("1 updated");
    let after = sandbox.export().remove(0);
    assert_eq!(tried(&after)[..2], ["restart harmful", "rollback failure"]);
    assert!(lines(&after, "fix")[0].contains("deny list"));
    assert_eq!([verdict(&sandbox, "restart"), verdict(&sandbox, "rollback")], ["avoid", "untried"]);
}

#[test]
fn it_reads_what_release_0_1_stored_and_loses_no_word_or_confirmed_attempt() {
    let sandbox = with_golden_store(1, "");
    let before = sandbox.export();
    sandbox.run(&["ingest", "--reread"]).exits(0).says("1 updated");
    let after = sandbox.export();
    let records = |all: &[Value]| -> Vec<Value> {
        let merged =
            all.iter().flat_map(|one| one["merged"].as_array().cloned().unwrap_or_default());
        merged.chain(all.to_vec()).collect()
    };
    let read = records(&after).into_iter().find(|one| one.get("passages").is_some()).unwrap();
    let old = records(&before).into_iter().find(|one| one["key"] == read["key"]).unwrap();
    assert_eq!(read["source"], old["source"]);
    for field in ["symptoms", "cause", "details"] {
        assert!(
            read["details"].as_str().unwrap().contains(old[field].as_str().unwrap_or_default())
        );
    }
    let vouched = |all: &[Value]| -> Vec<Value> {
        let attempts = all.iter().flat_map(|one| one["attempts"].as_array().unwrap());
        let own = attempts.filter(|one| one["confirmed"] == true || one.get("retracted").is_some());
        own.map(|one| json!([one["id"], one["outcome"], one["retracted"]])).collect()
    };
    assert_eq!(vouched(&after), vouched(&before));
}

/// A report and an undated row, stored without headings as release 0.1 did.
fn with_flat_stories() -> Sandbox {
    let sandbox = Sandbox::new("");
    sandbox.run_with_input(&["ingest", "-"], include_str!("flat.jsonl")).exits(0);
    sandbox
}

#[test]
fn a_failure_that_only_a_lost_heading_stated_still_binds() {
    let sandbox = with_flat_stories();
    for _ in 0..2 {
        sandbox.run(&["ingest", "--reread"]).exits(0);
        let recall = sandbox.run(&["recall", "Invoice emails were not sent for a day", "--json"]);
        assert_eq!(["restart", "rollback"].map(|action| recall.verdict(action)), ["avoid"; 2]);
    }
    sandbox.run(&["ingest", "--reread"]).exits(0).says("2 unchanged");
}

#[test]
fn an_undated_row_that_release_0_1_stored_is_known_again_and_its_neighbour_is_new() {
    let sandbox = with_flat_stories();
    let row = "Search down,Search returns 500s. Nobody can find anything.,\
        We restarted the pods but it did not help. Renewing the certificate fixed it.";
    let other = row.replace("certificate", "token");
    sandbox.write("t.csv", format!("Title,Description,Resolution\n{other}\n{row}\n"));
    sandbox.run(&["ingest", "t.csv"]).exits(0).says("1 new, 1 updated");
    sandbox.run(&["ingest", "t.csv"]).exits(0).says("2 unchanged");
}

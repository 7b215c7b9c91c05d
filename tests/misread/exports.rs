//! Trackers' exports and spreadsheets: what is read, what is said, and what an id means.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, SYMPTOMS, Sandbox};

fn import(sandbox: &Sandbox, path: &str) -> Run {
    sandbox.run(&["ingest", "--no-embed", "--json", path]).exits(0)
}

fn import_text(sandbox: &Sandbox, name: &str, content: impl AsRef<[u8]>) -> Run {
    sandbox.write(name, content);
    import(sandbox, name)
}

/// New, updated, unchanged, skipped.
fn counts(run: &Run) -> [u64; 4] {
    ["new", "updated", "unchanged", "skipped"].map(|name| run.json()[name].as_u64().unwrap())
}

fn only_incident(name: &str, content: impl AsRef<[u8]>) -> Value {
    let sandbox = Sandbox::new("");
    import_text(&sandbox, name, content);
    let [incident] = sandbox.export().try_into().unwrap();
    incident
}

fn outcomes(incident: &Value) -> Value {
    let attempts = incident["attempts"].as_array().unwrap().iter();
    attempts.map(|attempt| json!([attempt["kind"], attempt["outcome"]])).collect()
}

fn sheet(rows: &[&str]) -> String {
    format!("id,symptoms,service,action,outcome\n{}\n", rows.join("\n"))
}

#[test]
fn the_fix_at_the_top_of_a_journal_is_the_fix() {
    let notes = "03/02/2026 10:40:00 - Desk (Work notes)\nLogins are back to normal.\n\n\
        03/02/2026 10:30:00 - Desk (Work notes)\nRolled back the release.\n\n\
        03/02/2026 10:20:00 - Desk (Work notes)\nNo improvement, logins still fail.\n\n\
        03/02/2026 10:10:00 - Desk (Work notes)\nRestarted the portal.\n";
    let incident = only_incident(
        "a.csv",
        format!("Number,Short description,Work notes\nINC01,Logins fail,\"{notes}\"\n"),
    );
    assert_eq!(outcomes(&incident), json!([["restart", "failure"], ["rollback", "success"]]));
    assert_eq!(incident["symptoms"], "Logins fail");
}

#[test]
fn a_bold_not_is_no_success() {
    let line = json!([{"type": "text", "text": "Restarting the workers did "},
        {"type": "text", "text": "not", "marks": [{"type": "strong"}]}, {"type": "text", "text": " help."}]);
    let body =
        json!({"type": "doc", "version": 1, "content": [{"type": "paragraph", "content": line}]});
    let fields = json!({"summary": "Jobs wait", "comment": {"comments": [{"body": body}]}});
    let incident = only_incident(
        "a.json",
        json!({"issues": [{"key": "OPS-2", "fields": fields}]}).to_string(),
    );
    assert_eq!(outcomes(&incident), json!([["restart", "failure"]]));
}

#[test]
fn a_wiki_heading_in_a_ticket_says_what_did_not_work() {
    let description = "Jobs wait for hours.\n\nh2. What didn't work\n\n* Restarted the workers";
    let incident = only_incident(
        "a.csv",
        format!("Summary,Issue key,Description\nJobs wait,OPS-2,\"{description}\"\n"),
    );
    assert_eq!(outcomes(&incident), json!([["restart", "failure"]]));
}

#[test]
fn harm_that_came_last_binds_wherever_the_sheet_puts_it() {
    for rest in [
        "at,action,outcome\nROW,2026-03-01 04:00,restart,made it worse\nROW,2026-03-01 03:00,restart,worked",
        "Action 1,Result 1,Action 2,Result 2\nROW,restart,worked,restart,made it worse",
    ] {
        let sandbox = Sandbox::new("");
        let table = format!("id,symptoms,service,{rest}\n")
            .replace("ROW", &format!("A1,\"{SYMPTOMS}\",checkout"));
        sandbox.write("a.csv", table);
        sandbox.run(&["ingest", "a.csv"]).exits(0);
        sandbox.on_outage("check", &["-a", "restart"]).exits(3);
    }
}

#[test]
fn a_success_on_one_service_does_not_vouch_for_another() {
    let sandbox = Sandbox::new("");
    let rows = ["checkout,rollback,failed", "billing,restart,worked"]
        .map(|row| format!("A1,\"{SYMPTOMS}\",{row}"));
    sandbox.write("a.csv", sheet(&[&rows[0], &rows[1]]));
    sandbox.run(&["ingest", "a.csv"]).exits(0);
    sandbox.on_outage("check", &["-a", "restart"]).exits(4).says("billing");
}

#[test]
fn the_summary_names_what_was_left_out() {
    let sandbox = Sandbox::new("");
    let page = |id| json!({"incidents": [{"id": id, "title": id, "severity": 2, "lessons": "Page the DBA sooner"}], "more": id == "A1"});
    sandbox.write("in/1.json", page("A1").to_string());
    sandbox.write("in/2.json", page("A2").to_string());
    sandbox
        .write("in/users.json", json!([{"id": "U1", "name": "bot", "is_bot": true}]).to_string());
    let run = import(&sandbox, "in")
        .says("ignored: in/1.json and 1 more file: lessons, severity")
        .says("warning: in/1.json: more pages may follow")
        .says("skipped: in/users.json: a Slack export's list of people");
    assert_eq!(counts(&run), [2, 0, 0, 1]);
    assert_eq!(
        run.json()["ignored"][1],
        json!({"file": "in/2.json", "names": ["lessons", "severity"]})
    );
    assert_eq!(run.json()["more_pages"], json!(["in/1.json"]));
}

#[test]
fn a_reused_id_is_another_incident_with_its_own_edits() {
    for second_file in ["b.csv", "a.csv"] {
        let sandbox = Sandbox::new("");
        let first = sheet(&["A1,Carts come up empty,web,restart,made it worse"]);
        import_text(&sandbox, "a.csv", &first);
        let run =
            import_text(&sandbox, second_file, sheet(&["A1,Backups stall,db,rollback,worked"]));
        assert_eq!(run.json()["reused_ids"], json!([{"file": second_file, "line": 2, "id": "A1"}]));
        assert_eq!(counts(&run.says("\"Carts come up empty\" has it too")), [1, 0, 0, 0]);
        assert_eq!(counts(&import(&sandbox, second_file)), [0, 0, 1, 0]);

        let edited = sheet(&["A1,Nightly backups stall at 90%,db,rollback,worked"]);
        assert_eq!(counts(&import_text(&sandbox, second_file, &edited)), [0, 1, 0, 0]);
        assert_eq!(counts(&import_text(&sandbox, "a.csv", &first)), [0, 0, 1, 0]);
        let on =
            |service| sandbox.export().into_iter().find(|one| one["service"] == service).unwrap();
        assert_eq!(outcomes(&on("web")), json!([["restart", "harmful"]]));
        assert_eq!(outcomes(&on("db")), json!([["rollback", "success"]]));

        sandbox.run(&["forget", on("db")["key"].as_str().unwrap(), "--yes"]).exits(0);
        assert_eq!(counts(&import_text(&sandbox, second_file, &edited)), [0, 0, 0, 1]);
        assert_eq!(sandbox.export().len(), 1);
    }
}

#[test]
fn an_edited_row_updates_its_own_incident() {
    for (file, row) in [
        ("a.csv", "A1,Sessions vanish after login,web,restart,no effect"),
        ("a.csv", "A1,Carts come up empty,shop,restart,no effect"),
        ("a.csv", "A1,Carts come up empty,web,rollback,worked"),
        (
            "copy of a.csv",
            "A1,Carts come up empty for signed-in users since noon,web,restart,no effect",
        ),
    ] {
        let sandbox = Sandbox::new("");
        import_text(&sandbox, "a.csv", sheet(&["A1,Carts come up empty,web,restart,no effect"]));
        assert_eq!(counts(&import_text(&sandbox, file, sheet(&[row]))), [0, 1, 0, 0], "{row}");
    }
}

#[test]
fn every_repository_has_its_own_issue_seven() {
    for has_links in [true, false] {
        let sandbox = Sandbox::new("");
        for (name, title) in [
            ("auth", "Tokens expire early"),
            ("mail", "Digests are sent twice"),
            ("cdn", "Images are stale"),
        ] {
            let url = has_links.then(|| format!("https://github.com/example/{name}/issues/7"));
            let issue = json!([{"number": 7, "title": title, "createdAt": "2026-03-02T09:00:00Z", "url": url}]);
            sandbox.write(&format!("in/{name}/issues.json"), issue.to_string());
        }
        assert_eq!(counts(&import(&sandbox, "in")), [3, 0, 0, 0]);
        assert_eq!(counts(&import(&sandbox, "in/mail")), [0, 0, 1, 0]);
        assert_eq!(counts(&import(&sandbox, "in")), [0, 0, 3, 0]);
    }
}

#[test]
fn past_fifty_incidents_with_one_id_the_rest_fail() {
    let sandbox = Sandbox::new("");
    let record = |n| {
        format!(
            "{}\n",
            json!({"id": "A", "symptoms": format!("{n}000"), "service": format!("s{n}")})
        )
    };
    sandbox.write("a.jsonl", (1..=52).map(record).collect::<String>());
    let run = sandbox.run(&["ingest", "--no-embed", "--json", "a.jsonl"]).exits(1);
    assert_eq!(
        counts(&run.says("more than 50 incidents have the id A").says("39 more ids reused")),
        [50, 0, 0, 0]
    );
}

/// A memory restored from an export of release 0.1, and the files that it had imported.
fn upgraded() -> (Sandbox, String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/upgrade");
    let sandbox = Sandbox::new("");
    import(&sandbox, folder.join("imported-before.jsonl").to_str().unwrap());
    (sandbox, folder.join("exports").to_str().unwrap().to_owned())
}

#[test]
fn what_an_earlier_version_misread_is_corrected_in_place() {
    let (sandbox, files) = upgraded();
    let keys = || sandbox.export().iter().map(|one| one["key"].clone()).collect::<Vec<_>>();
    let before = keys();
    assert_eq!(counts(&import(&sandbox, &files)), [0, 8, 0, 0]);
    assert_eq!(counts(&import(&sandbox, &files)), [0, 0, 8, 0]);
    assert!(keys().len() == 8 && keys().iter().all(|key| before.contains(key)));
    let named = |id| sandbox.export().into_iter().find(|one| one["id"] == id).unwrap();
    assert_eq!(
        json!([
            named("LOG-4")["service"],
            named("INC0007")["service"],
            named("OPS-5")["environment"]
        ]),
        json!(["labels", "", {}])
    );
    // Under another name, and edited: only the new id can find it.
    let issue = json!([{"number": 12, "title": "Previews are blank", "url": "https://github.com/example/images/issues/12"}]);
    assert_eq!(counts(&import_text(&sandbox, "images.json", issue.to_string())), [0, 1, 0, 0]);
    let other = json!([{"number": 12, "title": "Thumbnails are blank", "url": "https://github.com/example/video/issues/12"}]);
    assert_eq!(counts(&import_text(&sandbox, "issues.json", other.to_string())), [1, 0, 0, 0]);
}

#[test]
fn what_was_forgotten_under_its_former_identity_stays_so() {
    let (sandbox, files) = upgraded();
    // That release knew a row with prose and no id by what its own rules had read.
    for incident in sandbox.export().iter().filter(|one| one["source"] != "exports/notes.csv") {
        sandbox.run(&["forget", incident["key"].as_str().unwrap(), "--yes"]).exits(0);
    }
    assert_eq!(counts(&import(&sandbox, &files)), [0, 1, 0, 7]);
}

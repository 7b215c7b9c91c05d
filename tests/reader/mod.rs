//! Reading prose, with the real model and the weights that ship. No report here was trained on.

mod chat;
mod reread;

use serde_json::{Value, json};

use crate::support::Sandbox;

const FIRST_TYPED: &str = "thumbnail uploads hang and then return 504 from the media gateway";
/// The fix has no familiar verb, and nothing says that the restart failed.
const REPORT: &str = "# Thumbnails outage

Date: 2026-04-11

Written by the media team. See also the notes of the review.

## Background

The media gateway hands each upload to a pool of resizers. We upgraded their image library in March.

## Timeline

- 14:02 Thumbnail uploads hang and then return 504 from the media gateway.
- 14:10 We look at the dashboards of the resizers.
- 14:15 We restart the resizer pods.
- 14:40 More customers write in. We keep looking.
- 14:55 We find one account that sends thousands of huge TIFF files.
- 15:05 We put that account on the deny list at the edge.
- 15:08 Uploads are back to normal.

## Action items

- Reject files over 50 MB.
- Add an alert on the depth of the queue.
";

fn imported(sandbox: &Sandbox, report: &str, args: &[&str]) -> Value {
    sandbox.write("report.md", report);
    sandbox.run(&[&["ingest", "report.md"], args].concat()).exits(0);
    sandbox.export().remove(0)
}

fn lines(record: &Value, role: &str) -> Vec<String> {
    let passages = record["passages"].as_array().into_iter().flatten();
    passages
        .filter(|one| one["role"] == role)
        .map(|one| one["text"].as_str().unwrap().to_owned())
        .collect()
}

/// Each attempt as `kind outcome`, with a `?` if that is inferred.
fn tried(record: &Value) -> Vec<String> {
    let word = |one: &Value| {
        let mark = if one["inferred"] == true { "?" } else { "" };
        format!("{} {}{mark}", one["kind"].as_str().unwrap(), one["outcome"].as_str().unwrap())
    };
    record["attempts"].as_array().unwrap().iter().map(word).collect()
}

fn verdict(sandbox: &Sandbox, action: &str) -> String {
    sandbox.run(&["recall", FIRST_TYPED, "--json"]).exits(0).verdict(action)
}

#[test]
fn it_points_at_the_fix_the_failure_and_the_symptoms() {
    let record = imported(&Sandbox::new(""), REPORT, &[]);
    assert_eq!(lines(&record, "fix")[0], "15:05 We put that account on the deny list at the edge.");
    assert_eq!(lines(&record, "failed")[0], "14:15 We restart the resizer pods.");
    assert_eq!(tried(&record)[0], "restart failure?");
    let symptoms = record["symptoms"].as_str().unwrap();
    assert!(
        symptoms.starts_with("Thumbnail uploads hang") && !symptoms.contains("review"),
        "{symptoms}"
    );
}

#[test]
fn an_inferred_failure_only_holds_back_until_a_person_confirms_it() {
    let sandbox = Sandbox::new("");
    let record = imported(&sandbox, REPORT, &[]);
    assert_eq!(verdict(&sandbox, "restart"), "held");
    let check = ["check", FIRST_TYPED, "--action", "restart", "--allow", "review"];
    sandbox.run(&check).exits(4).says("a guess from the report");
    sandbox.run(&["confirm", record["attempts"][0]["id"].as_str().unwrap()]).exits(0);
    assert_eq!(verdict(&sandbox, "restart"), "avoid");
}

#[test]
fn a_stated_failure_binds_with_either_reader() {
    let stated = REPORT.replace("resizer pods.", "resizer pods, but it does not help.");
    for reader in ["learned", "rules"] {
        let sandbox = Sandbox::new("");
        assert_eq!(
            tried(&imported(&sandbox, &stated, &["--extract", reader]))[0],
            "restart failure"
        );
        assert_eq!(verdict(&sandbox, "restart"), "avoid");
    }
}

#[test]
fn good_news_causes_and_plans_are_no_attempts() {
    for story in [
        "New tenants could not sign in. Old tenants worked as before, and it had no effect on their sessions.",
        "We rotated the signing key at noon, and logins began to fail. The provider's outage ended by itself.",
        "Exports were slow for an hour. We should restart the exporter next time, or consider adding workers.",
    ] {
        let record =
            imported(&Sandbox::new(""), &format!("# Outage\n\nDate: 2026-02-10\n\n{story}"), &[]);
        assert_eq!(tried(&record), [""; 0], "{story}");
    }
}

/// The attempts and fix lines of a short report that ends with `story`.
fn read(story: &str) -> (Vec<String>, Vec<String>) {
    let report = format!("# Outage\n\nDate: 2026-02-10\n\nUploads hung for an hour.\n\n{story}\n");
    let record = imported(&Sandbox::new(""), &report, &["--no-embed"]);
    (tried(&record), lines(&record, "fix"))
}

#[test]
fn the_last_failure_in_a_row_is_not_taken_for_the_fix() {
    for story in [
        "## What didn't work\n\n- Restarting the pods\n- Failing over the database\n\n## What worked\n\n- Rolling back",
        "We restarted the pods. Nothing changed. We failed over the database. No improvement. We rolled back and uploads recovered.",
    ] {
        let (tried, fixes) = read(story);
        assert_eq!(tried[..2], ["restart failure", "failover failure"], "{story}");
        assert!(fixes.iter().all(|line| line.contains(" back")) && !fixes.is_empty(), "{fixes:?}");
    }
}

#[test]
fn no_guess_holds_back_a_stated_fix_or_a_step_that_was_never_taken() {
    for story in [
        "We rolled back the deploy. There was no effect on existing servers. Uploads recovered.",
        "We rolled back and the errors did not come back. The rollback had no effect on customers.",
        "The fix was to roll back the deploy. We considered a restart but decided against it.",
    ] {
        let (tried, _) = read(story);
        assert!(tried.len() == 1 && tried[0].starts_with("rollback success"), "{story}: {tried:?}");
    }
}

#[test]
fn a_fix_of_no_known_kind_is_still_an_attempt() {
    let (tried, _) = read("The fix was to re-register the ingest hostname with the vendor.");
    assert!(tried.len() == 1 && tried[0].contains("success"), "{tried:?}");
}

#[test]
fn an_added_fix_replaces_the_guess_at_its_line() {
    let sandbox = Sandbox::new("");
    let id = imported(&sandbox, REPORT, &[])["id"].as_str().unwrap().to_owned();
    assert_eq!(verdict(&sandbox, "restart"), "held");
    sandbox.run(&["confirm", "--incident", &id, "--add-fix", "restart the resizer"]).exits(0);
    assert!(["use", "review"].contains(&&*verdict(&sandbox, "restart")));
}

#[test]
fn what_its_writer_gave_as_symptoms_or_attempts_is_not_guessed_at() {
    let table = "\n## Symptoms\n\nNo thumbnails.\n\n## Tried\n\n| Action | Outcome |\n|---|---|\n| purge_cdn | worked |\n";
    let record = imported(&Sandbox::new(""), &format!("# Outage, 2026-04-11\n{table}"), &[]);
    assert_eq!(
        (&record["symptoms"], tried(&record)),
        (&json!("No thumbnails."), vec!["flush_cache success".into()])
    );
}

#[test]
fn a_report_in_another_language_is_left_alone_and_said_to_be() {
    for story in [
        "Die Anmeldung war nicht erreichbar. Der Dienst wurde neu gestartet, und das hat nicht geholfen.",
        "支付服务返回错误。我们重启了服务，但是没有效果。回滚之后恢复正常。",
    ] {
        let sandbox = Sandbox::new("");
        sandbox.write("2026-03-12.md", story);
        sandbox.run(&["ingest", "2026-03-12.md"]).exits(0).says("not in English");
        assert_eq!(lines(&sandbox.export()[0], "fix"), [""; 0]);
    }
}

#[test]
fn lines_without_words_and_very_long_reports_are_read_to_the_end() {
    let filler = "- We look at one more graph of the queue.\n- \u{fffd}\u{200d} ª\n".repeat(900);
    let long = REPORT
        .replace("- 15:08", &format!("{filler}- We rolled back, which did not help.\n- 15:08"));
    let record = imported(&Sandbox::new(""), &long, &["--no-embed"]);
    assert!(tried(&record).contains(&"rollback failure".into()), "{:?}", tried(&record));
}

#[test]
fn words_outside_the_story_are_kept_without_their_secrets() {
    let hidden = "<!-- db password: hunter2-made-up -->\n[graph](https://p4ss@grafana.example/d/resizers?sig=s3cr3t&q=level%3Dsecurity_exception&pw=marlin) <https://vault.example/share#fr4gment>";
    let report =
        format!("---\nauthor: mediadesk\napi_key: made-up-0123456789\n---\n{REPORT}\n{hidden}\n");
    let record = imported(&Sandbox::new(""), &report, &["--no-embed"]).to_string();
    for (word, is_kept) in [
        ("mediadesk", true),
        ("grafana.example", true),
        ("50 MB", true),
        ("hunter2", false),
        ("0123456789", false),
        ("security_exception", true),
        ("marlin", false),
        ("p4ss", false),
        ("s3cr3t", false),
        ("fr4gment", false),
    ] {
        assert_eq!(record.contains(word), is_kept, "{word}");
    }
}

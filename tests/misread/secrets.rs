//! Secrets, in the forms that lose their telling shape while a file is read.

use serde_json::json;

use crate::{
    gate::CATALOGUE,
    privacy::stored_bytes,
    support::{
        Sandbox,
        chat::{Chat, saying},
    },
};

#[track_caller]
fn assert_stores_none(sandbox: &Sandbox, secrets: &[&str]) {
    let stored = stored_bytes(sandbox);
    let leaked: Vec<_> =
        secrets.iter().filter(|one| stored.contains(&one.to_lowercase())).collect();
    assert!(leaked.is_empty(), "{leaked:?} in {:#?}", sandbox.export());
}

#[test]
fn a_secret_in_a_record_is_not_stored() {
    let sandbox = Sandbox::new("");
    let symptoms = [
        r#"role "mail" was refused with password "otter-Ln1""#,
        r#"proxy saw payload="{\"client_secret\":\"otter-Ln2\"}""#,
        "podman login -u bot -p otter-Ln3 quay.example.com times out",
        "realm config has <db-password>otter-Ln4</db-password>",
    ];
    sandbox.ingest(&symptoms.map(|symptoms| json!({"symptoms": symptoms})));
    assert_stores_none(&sandbox, &["otter-Ln"]);
    let export = sandbox.export();
    for (number, said) in (1..).zip(symptoms) {
        let kept = said.replace(&format!("otter-Ln{number}"), "[redacted]");
        assert!(export.iter().any(|incident| incident["symptoms"] == kept), "{kept}");
    }
}

const PASTED: &str =
    "Mail stopped going out. The relay had <password>heronwing</password> in its config.

**Password:** stoatpaw

| Host | User | Password |
|---|---|---|
| relay1 | mail | badgerset |

```yaml
kind: Secret
stringData:
  relay: |
    martenfur
```

The API key was `Vx7_q2*Lm9*Zp`, and Vx7_q2*Lm9*Zp was in the wiki too.

The relay expected -----BEGIN PRIVATE KEY----- in that file. Restarting the relay did not help.
";

#[test]
fn a_secret_that_only_its_markup_gave_away_is_not_stored() {
    let ticket = format!("Summary,Description\nMail is stuck,\"{PASTED}\"\n");
    for (file, text) in
        [("mail.md", format!("# Mail outage, 2026-03-01\n\n{PASTED}")), ("mail.csv", ticket)]
    {
        let sandbox = Sandbox::new("");
        sandbox.write(file, text);
        let ingest =
            || sandbox.run(&["ingest", file, "--no-embed", "--extract", "rules", "--json"]);
        ingest().exits(0);
        assert_stores_none(&sandbox, &["heronwing", "stoatpaw", "badgerset", "martenfur", "Vx7"]);
        assert_eq!(sandbox.export()[0]["attempts"][0]["outcome"], "failure", "{file}");
        assert_eq!(ingest().exits(0).json()["unchanged"], 1);
    }
}

#[test]
fn a_name_in_one_field_hides_the_value_in_another() {
    let sandbox = Sandbox::new("");
    let labels = json!({"alertname": "RelayDown", "smtp_password_prod": "heronwing", "routing_key": "mail.sent"});
    sandbox.write("alert.json", json!([{"labels": labels}]).to_string());
    let environment = "--env=SECRET_KEY_BASE=stoatpaw";
    sandbox
        .run(&["record", "--alert", "alert.json", environment, "-a", "x", "-o", "failure"])
        .exits(0);
    sandbox.write("rows.csv", "symptoms,env.DB_PASS_OLD\nqueue is full,badgerset\n");
    sandbox.run(&["ingest", "rows.csv", "--no-embed"]).exits(0);
    assert_stores_none(&sandbox, &["heronwing", "stoatpaw", "badgerset"]);
    assert!(stored_bytes(&sandbox).contains("mail.sent"));
}

#[test]
fn two_errors_behind_a_secrets_name_stay_two() {
    let sandbox = Sandbox::new("");
    let errors = ["context.DeadlineExceeded", "x509.UnknownAuthorityError"]
        .map(|error| format!("cannot refresh token: {error}"));
    sandbox.ingest(&errors.clone().map(|error| json!({"symptoms": error})));
    let export = sandbox.export();
    assert!(errors.iter().all(|error| export.iter().any(|one| one["symptoms"] == *error)));
}

const UPGRADE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/upgrade");

/// Release 0.1 wrote it. Each of its four secrets starts with `otter`, and one was edited away.
pub fn store_secrets(sandbox: &Sandbox) {
    sandbox.write("data/memory.db", std::fs::read(format!("{UPGRADE}/with-secrets.db")).unwrap());
}

#[test]
fn doctor_finds_what_release_0_1_stored_and_removes_nothing_else() {
    let sandbox = Sandbox::new("");
    store_secrets(&sandbox);
    let found = sandbox.run(&["doctor"]).says("MAIL-1").says("--remove-secrets");
    assert!(!found.stdout.contains("DNS-1") && !found.stdout.contains("otter"), "{found:?}");
    assert!(stored_bytes(&sandbox).contains("otterfirst9"));
    let before = sandbox.export();

    sandbox.run(&["doctor", "--remove-secrets"]).says("removed from 2 records").says("none found");
    assert_stores_none(&sandbox, &["otter"]);
    assert_eq!(sandbox.export(), before);
    let symptoms = "search cannot reach app:another9pw@tcp(db:3306)/shop";
    sandbox.run(&["check", symptoms, "-s", "search", "-a", "restart"]).exits(3);
    sandbox.run(&["ingest", &format!("{UPGRADE}/with-secrets.jsonl")]).says("2 unchanged");
    sandbox.run(&["doctor", "--remove-secrets"]).says("removed from 0 records");
}

#[test]
fn until_it_is_removed_a_stored_secret_is_neither_shown_nor_sent() {
    let chat = Chat::start();
    chat.responds(&[saying(r#"{"action": "none", "why": "unsure"}"#)]);
    let sandbox = Sandbox::new(&format!("{}\n{CATALOGUE}", chat.config("60s")));
    store_secrets(&sandbox);
    let commands: [&[&str]; 6] = [
        &["decide", "the relay refuses mail", "-s", "mail", "--dry-run", "--json"],
        &["show", "MAIL-1", "--markdown"],
        &["list", "--json"],
        &["status", "--json"],
        &["report", "--json"],
        &["export"],
    ];
    for command in commands {
        let run = sandbox.run(command);
        assert!(run.code != 2 && !format!("{run:?}").contains("otter"), "{run:?}");
    }
    let sent = chat.requests().concat();
    assert!(sent.contains("[redacted]") && !sent.contains("otter"), "{sent}");
}

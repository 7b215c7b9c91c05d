use super::*;
use crate::{
    domain::{Basis, Kind, Outcome::*},
    ingest::{DateOrder, Identity},
};

fn known_by(found: &Found) -> (&str, &str) {
    let Identity::Document { text, part, .. } = &found.identity else { panic!("{found:?}") };
    (text, part)
}

#[test]
fn a_postmortem_is_sorted_into_symptoms_cause_attempts_and_details() {
    let text = fixture("postmortem.md");
    let [found] = found("outage.md", &text).try_into().unwrap();
    assert_eq!(known_by(&found), (text.as_str(), ""));
    let incident = found.incident;
    assert_eq!(incident.title, "Checkout outage");
    assert_eq!(incident.service, "checkout");
    assert_eq!(incident.source, "reports/outage.md");
    assert_eq!(start(&incident), "2026-03-01T00:00:00Z");
    assert_eq!(incident.environment["kubernetes"], "1.30");
    assert_eq!(
        incident.symptoms,
        "Checkout returned 503 for forty minutes, and the café menu would not load."
    );
    assert_eq!(incident.cause, "This was caused by a report job that leaked connections.");
    assert_eq!(
        tried(&incident),
        [("restart the checkout pods", Failure), ("killed idle database sessions", Success)]
    );
    assert_eq!(incident.attempts[0].quote, "03:15 We restart the checkout pods.");
    assert!(incident.attempts.iter().all(|a| a.basis == Basis::Prose && !a.confirmed));
    assert!(incident.details.contains("FATAL: remaining connection slots are reserved"));
    assert!(incident.details.contains("## Timeline\n"));
    assert!(incident.extras.contains("scheduler") && incident.extras.contains("https://"));
    for left_out in ["Describe", "All times", "https://", "scheduler"] {
        assert!(!incident.details.contains(left_out), "{left_out}");
    }
}

#[test]
fn plain_text_has_labels_and_capitals_for_headings() {
    let incident = incident("report", fixture("report.txt"));
    assert_eq!(incident.title, "INCIDENT REPORT: Orders API outage");
    assert_eq!(incident.service, "orders-api");
    assert_eq!(start(&incident), "2026-03-03T13:05:00Z");
    assert_eq!(incident.cause, "v2.31 opened one connection per request.");
    let kinds: Vec<_> = incident.attempts.iter().map(|a| (a.kind, a.outcome)).collect();
    assert_eq!(
        kinds,
        [(Kind::Restart, Failure), (Kind::Scale, Failure), (Kind::Rollback, Success)]
    );
}

#[test]
fn a_note_needs_no_headings() {
    let note = "Checkout gave 503s. Restarting did not help. Killing idle sessions fixed it.";
    let incident = incident("note.txt", note);
    assert_eq!(incident.symptoms, "Checkout gave 503s.");
    assert_eq!(tried(&incident), [("restarting", Failure), ("killing idle sessions", Success)]);
}

#[test]
fn html_tables_hold_facts_and_attempts() {
    let incident = incident("page", fixture("confluence.html"));
    assert_eq!(incident.title, "Eng : Billing outage");
    assert_eq!(incident.service, "billing");
    assert_eq!(incident.symptoms, "Invoices failed with \"deadlock detected\".");
    assert_eq!(tried(&incident), [("restart_service", Failure), ("Kill the report job", Success)]);
    assert_eq!(incident.attempts[1].at.unwrap().to_string(), "2025-02-03T10:20:00Z");
}

#[test]
fn a_table_of_attempts_silences_the_prose_rules() {
    let draft = "---\nfaildna: 7k2m\n---\n# Checkout 503s\n\nWe rolled back, which did not help.\n\n\
        | Action | Kind | Outcome | Note |\n|---|---|---|---|\n| page_vendor | failover | harmful | slow |\n";
    let [found] = found("draft.md", draft).try_into().unwrap();
    assert_eq!(found.retells.as_deref(), Some("7k2m"));
    let [attempt] = found.incident.attempts.try_into().unwrap();
    assert_eq!(
        (attempt.action.as_str(), attempt.kind, attempt.outcome),
        ("page_vendor", Kind::Failover, Harmful)
    );
    assert_eq!((attempt.note.as_str(), attempt.confirmed), ("slow", false));
}

#[test]
fn only_a_draft_keeps_an_id_that_has_no_digit() {
    for (front, id) in [("faildna: 7k2m\nid: \"hdbveyyv\"", "hdbveyyv"), ("id: pending", "")] {
        let text = format!("---\n{front}\n---\n# Outage\n\n## Symptoms\n\nCheckout gave 503s.\n");
        let [found] = found("draft.md", &text).try_into().unwrap();
        assert_eq!(found.incident.id, id);
    }
}

#[test]
fn headings_can_give_the_outcome() {
    let report = "+++\nid = \"INC-41\"\ndate = 2025-04-02\n+++\n# Lag\n\nConsumer lag grew.\n\n\
        ## What didn't work\n- Failover to the spare cluster\n\n## Resolution\nPurged the queue.\n";
    let [found] = found("lag.md", report).try_into().unwrap();
    assert!(matches!(found.identity, Identity::Document { .. }));
    assert_eq!(start(&found.incident), "2025-04-02T00:00:00Z");
    assert_eq!(
        tried(&found.incident),
        [("failover to the spare cluster", Failure), ("purged the queue", Success)]
    );
}

#[test]
fn remediation_holds_both_the_fix_and_action_items() {
    let report = "# Uploads fail\n## Remediation\n- Raised the memory limit\n- Add more replicas\n";
    assert_eq!(tried(&incident("a.md", report)), [("raised the memory limit", Success)]);
}

#[test]
fn what_did_not_work_among_the_lessons_is_no_attempt() {
    let report = "# Lag\n## Summary\nMail was late.\n## Lessons learned\n\
        ### What worked\n- Failover drills\n### What didn't work\n- Rollback approvals\n";
    assert_eq!(tried(&incident("a.md", report)), []);
}

#[test]
fn labels_and_a_table_of_contents_are_no_symptoms() {
    let report = "# Incident title\n\nMail late\n\n**Incident from:** 2024-05-02\n\n\
        **Retro held:** 2024-05-09\n\n- [Summary](#summary)\n\n## Summary\nMail was late.\n";
    let incident = incident("a.md", report);
    assert_eq!(
        (incident.title.as_str(), incident.symptoms.as_str()),
        ("Mail late", "Mail was late.")
    );
    assert_eq!(start(&incident), "2024-05-02T00:00:00Z");
}

#[test]
fn a_line_break_tag_parts_labels() {
    let report = "# Mail\n\nSummary: Mail was late.<br> Date: 2024-05-02<br> Service: mailer\n";
    let incident = incident("a.md", report);
    assert_eq!(
        (incident.symptoms.as_str(), incident.service.as_str()),
        ("Mail was late.", "mailer")
    );
}

#[test]
fn looking_for_the_cause_is_no_cause() {
    assert_eq!(incident("a.md", "Mail failed. We are investigating the root cause.").cause, "");
}

#[test]
fn a_bold_label_needs_no_colon() {
    let report = "**What went wrong** Mail was late.\n\n**Mitigation** We drained the node.\n";
    let incident = incident("a.md", report);
    assert_eq!(incident.symptoms, "Mail was late.");
    assert_eq!(tried(&incident), [("drained the node", Success)]);
}

#[test]
fn a_log_gives_one_incident_for_each_entry() {
    let log = "# Outages\n## 2024-01-05 Search down\nSearch returned 500.\n## 2024-02-09 Mail late\nMail was late.\n";
    assert_eq!(
        outline(&items("log.md", log)),
        ["2 2024-01-05 Search down", "4 2024-02-09 Mail late"]
    );
    let entry = ("## 2024-02-09 Mail late\nMail was late.", "2024-02-09 Mail late");
    assert_eq!(known_by(&found("log.md", log)[1]), entry);

    let labelled = "Incident: Stampede\nSymptoms: pages time out\nFix: flushed the cache\n\n\
        Incident: Expired\nSymptoms: x509 errors\nFix: renewed the certificate\n";
    assert_eq!(outline(&items("log.txt", labelled)), ["1 Stampede", "5 Expired"]);
}

#[test]
fn dated_headings_in_a_timeline_are_one_incident() {
    let report = "# Slow search\n## Timeline\n### 2024-01-05 first alert\nSearch is slow.\n\
        ### 2024-01-06 second alert\nSearch is down.\n";
    assert_eq!(start(&incident("search.md", report)), "2024-01-05T00:00:00Z");
}

#[test]
fn what_is_no_report_is_skipped_with_a_reason() {
    for (name, text, reason) in [
        ("template.md", "# Title\n## Summary\nSay what failed.\n", "a template"),
        (
            "new.md",
            "# {{ title }}\n## Summary\n{{ what failed }}\n## Timeline\nhh:mm alert\n",
            "a template",
        ),
        (
            "new.md",
            "# Title\n## Summary\n_What happened?_\n## Timeline\n",
            "has no text under its headings",
        ),
        ("all.md", "# Outages\n- [One](1.md)\n- [Two](2.md)\n- [Three](3.md)\n", "an index"),
        ("db.md", "# Runbook: errors\n1. Restart the pods.\n", "instructions, not an incident"),
        (
            "QueueFull.md",
            "# QueueFull\n## Meaning\nJobs pile up.\n## Mitigation\nRestarting does not help.\n",
            "instructions, not an incident",
        ),
        (
            "queue.md",
            "# Queue errors\nCheck the broker.\n## Resolution\nIf it is down, restart it.\n",
            "instructions, not an incident",
        ),
        (
            "502.md",
            "# What to do when it returns 502\nUpdated 2026-04-02.\n\nYou should look at the pool. \
            Restarting does not help. If it is full, raise it.\n",
            "instructions, not an incident",
        ),
        (
            "lag.md",
            "# Replica lag\nLast updated: 2026-04-02\n## Symptoms\nReads are stale.\n\
            ## Possible causes\nA long transaction.\n## Escalation\nThe database team.\n",
            "instructions, not an incident",
        ),
        (
            "a.md",
            "# DiskAlmostFull\n## Meaning\nA disk was filled, or a quota was lowered.\n\
            ## Impact\nWrites that were queued fail.\n## Mitigation\nDeleting old logs helps.\n",
            "instructions, not an incident",
        ),
        ("build.py", "raise SystemExit('build failed')\n", "not an incident report"),
    ] {
        assert_eq!(outline(&items(name, text)), [format!("- skipped: {reason}")], "{text}");
    }
    let real = "# Template rendering outage\n## Summary\nPages failed on 2 May 2025.\n";
    assert_eq!(start(&incident("README.md", real)), "2025-05-02T00:00:00Z");
}

#[test]
fn a_report_that_is_named_after_its_alert_is_no_runbook() {
    let report =
        "# DiskAlmostFull\nWrites failed. Restarting did not help, so we deleted old logs.\n";
    assert_eq!(incident("a.md", report).attempts.len(), 2);
}

#[test]
fn steps_with_their_outcomes_are_no_instructions() {
    for steps in [
        "- Restart the pods: no effect\n- Roll back the deploy: no effect\n- Increase the pool size: fixed it",
        "| Action | Outcome |\n|---|---|\n| Restart the pods | failure |\n| Scale the pods | failure |\n| Roll back it | success |",
    ] {
        let report = incident("a.md", format!("# Errors\nCheckout returns 503s.\n\n{steps}\n"));
        assert_eq!(report.attempts.len(), 3, "{steps}");
    }
}

#[test]
fn why_a_remedy_failed_is_not_the_cause() {
    let text = "# Lookups, 2 May 2025\nLookups failed. The restart did not help because one pod was missed.\n";
    assert_eq!(incident("a.md", text).cause, "");
}

#[test]
fn a_date_comes_from_the_path_when_the_text_has_none() {
    assert_eq!(
        start(&incident("2023-07-09-dns.md", "DNS lookups failed.")),
        "2023-07-09T00:00:00Z"
    );
    let in_full = "At 2023-07-04 01:30 UTC, lookups failed.";
    assert_eq!(start(&incident("2023-07-09-dns.md", in_full)), "2023-07-04T01:30:00Z");
    let written_later = "# DNS\n## Summary\nOn the evening of July 7, lookups failed.";
    assert_eq!(start(&incident("2023-07-09-dns.md", written_later)), "2023-07-07T00:00:00Z");
}

#[test]
fn an_ambiguous_date_costs_the_date_but_not_the_story() {
    let report = "# DNS outage\n\nDate: 01/02/2024\n\nLookups failed.\n";
    let summary = outline(&items("dns.md", report));
    assert!(
        summary[0].starts_with("3 warning") && summary[0].contains("--date-order"),
        "{summary:?}"
    );
    assert_eq!(summary[1], "1 DNS outage");
    let options = Options { date_order: Some(DateOrder::Mdy), ..Options::default() };
    let found = only_found(items_with("dns.md", report, &options));
    assert_eq!(start(&found[0].incident), "2024-01-02T00:00:00Z");
}

#[test]
fn only_a_field_that_names_one_service_sets_it() {
    for (line, service) in [
        ("**Service:** checkout", "checkout"),
        ("**Services affected:** checkout, search", ""),
        ("**Service:** all public sites", ""),
        ("The checkout service was involved.", ""),
    ] {
        assert_eq!(
            incident("a.md", format!("# Outage\n\n{line}\n\nOrders failed.")).service,
            service
        );
    }
}

#[test]
fn front_matter_that_does_not_parse_is_still_read() {
    let summary = outline(&items("a.md", "---\ntitle: Outage: checkout\n---\nOrders failed.\n"));
    assert!(summary[0].starts_with("1 warning: the front matter"), "{summary:?}");
    assert_eq!(summary[1], "1 Outage: checkout");
}

#[test]
fn a_page_that_opens_with_a_link_or_an_anchor_is_no_json() {
    for opening in ["[[mail-outage]]", "[[_TOC_]]", "[[2026-04-08-mail]]", "[[Category:Incidents]]"]
    {
        let page =
            format!("{opening}\n\nOn 8 April 2026 mail failed. Restarting the relay did not help.");
        assert_eq!(tried(&incident("mail.txt", page)).len(), 1, "{opening}");
    }
}

#[test]
fn a_ticked_step_of_the_fix_is_an_attempt_and_a_planned_one_is_not() {
    let report = "# Mail outage, 2026-04-08\n\nMail failed.\n\n## Solution\n\n\
        - [x] Rolled back the relay, which fixed it\n- [ ] Restart the relay each night\n";
    assert_eq!(tried(&incident("mail.md", report)), [("rolled back the relay", Outcome::Success)]);
}

#[test]
fn facts_may_stand_side_by_side_or_under_their_labels() {
    for table in [
        "| Started | 2026-04-08 (Wed) 09:20 UTC | Service | mail |\n|-|-|-|-|\n| Author | Ana | Severity | 1 |",
        "| Started | Service | Severity |\n|-|-|-|\n| 2026年4月8日（水） 18:20 JST | mail | 1 |",
    ] {
        let read = incident("a.md", format!("# Mail outage\n\n{table}\n\nMail failed."));
        assert_eq!((start(&read).as_str(), &*read.service), ("2026-04-08T09:20:00Z", "mail"));
        assert_eq!(read.symptoms, "Mail failed.");
    }
}

#[test]
fn a_hint_under_a_label_is_not_its_value() {
    let report = "# Mail outage\n\n| | |\n|-|-|\n| Summary | Mail failed. |\n\
        | Root cause<br>Note the final root cause of the incident. | The disk was full. |";
    assert_eq!(incident("a.md", report).cause, "The disk was full.");
}

#[test]
fn what_else_a_wiki_holds_is_no_incident() {
    for page in [
        "# [Title]\n\n## Summary\n\nDescribe what happened.\n\n## Root cause\n\nExplain why.",
        "# Betriebshandbuch: Platte voll\n\n## Symptome\n\nDer Dienst liefert 503.",
        "# Incident response policy\n\nLast updated: 2026-01-05\n\nEach outage gets a review.",
        "# ADR 7: Pool connections\n\nDate: 2026-03-20\n\n## Context\n\nWe need a pool.",
    ] {
        assert!(matches!(items("a.md", page)[..], [Item::Skipped { .. }]), "{page}");
    }
}

#[test]
fn a_runbook_may_only_describe_its_alert_or_list_checks() {
    for page in [
        "# Low memory\n\nThis alert relates to the database's memory. The console shows its use.",
        "## Symptoms\n\nYou are probably here because the disk is full. Old logs fill it.",
        "# No samples\n\n## Symptoms\n\nGraphs are empty.\n\n## Possible checks\n\n\
         To see why, read the log.\n\n## Resolution\n\nFix the list of targets.",
    ] {
        assert_eq!(outline(&items("a.md", page)), ["- skipped: instructions, not an incident"]);
    }
}

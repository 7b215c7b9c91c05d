//! Status pages, and timelines that run backwards.

use super::*;
use crate::domain::{Kind, Outcome::*};

const NEWEST_FIRST: [&str; 3] = [
    "Rolling back the gateway fixed it.",
    "Restarting the gateway did not help.",
    "Uploads fail with a 502 error for most people.",
];

fn page(entry: impl Fn(&str, &str, &str) -> String) -> String {
    let stamps = [("Resolved", "11:40"), ("Update", "10:55"), ("Investigating", "10:05")];
    let entries =
        stamps.iter().zip(NEWEST_FIRST).map(|((status, at), text)| entry(status, at, text));
    format!("# Uploads fail\n\n{}", entries.collect::<String>())
}

#[test]
fn updates_are_one_incident_and_are_read_oldest_first() {
    for report in [
        page(|status, at, text| format!("## 2026-06-02 {at} - {status}\n\n{text}\n\n")),
        page(|_, at, text| format!("## 2026-06-02 {at} news from the team\n\n{text}\n\n")),
        page(|status, at, text| {
            format!("### {status}\n\n{text}\n\nPosted Jun 02, 2026 - {at} UTC\n\n")
        }),
        page(|status, at, text| {
            format!("{status}\n{text}\nPosted 2 days ago. Jun 02, 2026 - {at} UTC\n")
        }),
        page(|status, at, text| format!("**{status}** - {text}\nJun 2, 2026 {at} UTC\n\n")),
        page(|status, _, text| format!("*{status}* - {text}\n\n")),
        page(|_, at, text| format!("- {at} {text}\n")),
        page(|_, at, text| format!("- **June 2, 2026 {at}** {text}\n")),
    ] {
        let incident = incident("page.md", &report);
        let kinds: Vec<_> = incident.attempts.iter().map(|one| (one.kind, one.outcome)).collect();
        assert_eq!(kinds, [(Kind::Restart, Failure), (Kind::Rollback, Success)], "{report}");
        assert_eq!(incident.title, "Uploads fail", "{report}");
        assert!(incident.symptoms.contains("502"), "{report}\n{}", incident.symptoms);
    }
}

#[test]
fn a_timeline_that_passes_midnight_keeps_its_order() {
    let report = "# Uploads\n\n- 23:50 Uploads fail.\n- 00:10 All is well.\n";
    assert!(incident("a.md", report).details.ends_with("All is well."));
}

#[test]
fn a_log_of_one_bad_weekend_is_still_several_incidents() {
    let log = "# Outages\n## 2026-06-07 09:00 Mail late\nMail was late.\n\
        ## 2026-06-06 10:00 Search down\nSearch returned 500.\n";
    assert_eq!(found("log.md", log).len(), 2);
}

#[test]
fn times_of_detection_and_resolution_stay_facts() {
    let report = "# Mail\n\n- Identified: 2026-06-02 10:00\n- Resolved: 2026-06-02 11:00\n\nMail was late.\n";
    assert_eq!(incident("a.md", report).ended_at.unwrap().to_string(), "2026-06-02T11:00:00Z");
}

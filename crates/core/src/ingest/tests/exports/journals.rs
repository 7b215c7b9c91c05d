use proptest::{prelude::*, sample::select};

use super::*;

const STEPS: [&str; 4] = [
    "Restarted the broker.",
    "No improvement, the queue still grows.",
    "Rolled back the consumer release.",
    "That fixed it.",
];

fn ticket(journals: &[(&str, &str)]) -> Incident {
    let header = ["Number", "Short description"].into_iter().chain(journals.iter().map(|j| j.0));
    let row = ["INC01", "Orders queue up"].into_iter().chain(journals.iter().map(|j| j.1));
    incident("a.csv", csv(&[&header.collect::<Vec<_>>(), &row.collect::<Vec<_>>()]))
}

fn newest_first(entries: &[(&str, &str)], journal: &str) -> String {
    let entry =
        |(stamp, text): &(&str, &str)| format!("{stamp} - Desk (ext) ({journal})\n{text}\n\n");
    entries.iter().rev().map(entry).collect()
}

#[track_caller]
fn is_told_in_order(incident: &Incident) {
    let story: Vec<_> = incident.details.lines().filter(|line| !line.starts_with("## ")).collect();
    assert_eq!(story, STEPS);
    assert_eq!(incident.attempts.iter().map(|a| a.outcome).collect::<Vec<_>>(), [Failure, Success]);
    assert_eq!(incident.symptoms, "Orders queue up");
}

#[test]
fn work_notes_are_read_oldest_first_in_any_date_format() {
    for stamps in [
        [
            "2026-03-01 23:10:00",
            "2026-03-01 23:40:00",
            "2026-03-02 00:05:00",
            "2026-03-02 00:05:00",
        ],
        [
            "01/03/2026 23:10:00",
            "01/03/2026 23:40:00",
            "02/03/2026 00:05:00",
            "02/03/2026 00:20:00",
        ],
        [
            "03-01-2026 11:10:00 PM",
            "03-01-2026 11:40:00 PM",
            "03-02-2026 12:05:00 AM",
            "03-02-2026 01:00:00 AM",
        ],
        [
            "01.03.2026 23.10.00",
            "01.03.2026 23.40.00",
            "02.03.2026 00.05.00",
            "02.03.2026 00.20.00",
        ],
        [
            "01-Mar-2026 23:10 IST",
            "01-Mar-2026 23:40 IST",
            "02-Mar-2026 00:05 IST",
            "02-Mar-2026 00:20 IST",
        ],
        [
            "2026年3月1日 23:10:00",
            "2026年3月1日 23:40:00",
            "2026年3月2日 00:05:00",
            "2026年3月2日 00:20:00",
        ],
        [
            "01-xyz-2026 23:10:00",
            "01-xyz-2026 23:40:00",
            "02-xyz-2026 00:05:00",
            "02-xyz-2026 00:20:00",
        ],
    ] {
        let entries: Vec<_> = stamps.into_iter().zip(STEPS).collect();
        for (column, journal) in [
            ("Work notes", "Work notes"),
            ("Arbeitsnotizen", "Arbeitsnotizen"),
            ("u_diary", "Team diary"),
            ("Notes", "Additional comments (Customer visible)"),
        ] {
            is_told_in_order(&ticket(&[(column, &newest_first(&entries, journal))]));
        }
    }
}

#[test]
fn several_journals_are_merged_by_time_without_repeats() {
    let stamps = [
        "04/03/2026 23:10:00",
        "04/03/2026 23:40:00",
        "05/03/2026 00:05:00",
        "05/03/2026 00:20:00",
    ];
    let all: Vec<_> = stamps.into_iter().zip(STEPS).collect();
    is_told_in_order(&ticket(&[
        ("Additional comments", &newest_first(&[all[1], all[3]], "Additional comments")),
        ("Work notes", &newest_first(&[all[0], all[2]], "Work notes")),
        ("Comments and Work notes", &newest_first(&all, "Work notes").replace('\n', " ")),
    ]));
}

#[test]
fn a_timeline_with_remarks_in_brackets_is_no_journal() {
    let log = "2026-03-01 03:30:00 - Rolled back the release (fixed it)\n\
        2026-03-01 03:10:00 - Restarted the broker (no effect)";
    let incident = ticket(&[("Work notes", log)]);
    assert_eq!(incident.attempts.iter().map(|a| a.outcome).collect::<Vec<_>>(), [Failure, Success]);
}

#[test]
fn jiras_comments_lose_their_stamps_in_any_language_and_order() {
    for (month, is_reversed) in [("Mar", false), ("Mar", true), ("févr.", false), ("ene", false)] {
        let comment = |(at, text)| format!("02/{month}/26 9:1{at} AM;557058:f5;{text}");
        let mut comments: Vec<_> = STEPS.into_iter().enumerate().map(comment).collect();
        if is_reversed {
            comments.reverse();
        }
        let row =
            ["Orders queue up", "OPS-1"].into_iter().chain(comments.iter().map(String::as_str));
        let header = ["Summary", "Issue key", "Comment", "Comment", "Comment", "Comment"];
        is_told_in_order(&incident("a.csv", csv(&[&header, &row.collect::<Vec<_>>()])));
    }
}

#[test]
fn a_comment_does_not_top_up_a_short_description() {
    let table =
        "Summary,Description,Comment\nQueue,It grows. Orders wait.,Assigned to the data team.\n";
    let incident = incident("a.csv", table);
    assert_eq!(incident.symptoms, "It grows. Orders wait.");
    assert!(incident.details.contains("data team") && !incident.extraction.unwrap().symptoms);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn comments_in_any_order_tell_one_story(
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        key in select(&["createdAt", "created_at", "created"]),
    ) {
        let comment = |at: &usize| json!({key: format!("2026-03-01T03:1{at}:00Z"), "body": STEPS[*at]});
        let comments: Value = order.iter().map(comment).collect();
        is_told_in_order(&of_json(&json!({"title": "Orders queue up", "comments": comments})));
        let note = |at: &usize| format!("2026-03-01 03:1{at}:00 - Desk (Work notes)\n{}\n\n", STEPS[*at]);
        is_told_in_order(&ticket(&[("Work notes", &order.iter().map(note).collect::<String>())]));
    }

    #[test]
    fn a_damaged_journal_keeps_its_words_and_its_symptoms(
        pieces in prop::collection::vec(select(&[
            "2026-03-01 03:10:00", " - ", "Desk", " (Work notes)", "（", ")", "(", "\n", "\n\n", ";", "é語", "[code]", " pm",
        ]), 0..30),
    ) {
        let incident = ticket(&[("Work notes", &format!("{}\n\nzeppelin", pieces.concat()))]);
        prop_assert_eq!(incident.symptoms, "Orders queue up");
        prop_assert!(incident.details.contains("zeppelin") || incident.extras.contains("zeppelin"));
    }
}

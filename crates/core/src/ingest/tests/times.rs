use crate::ingest::{DateOrder, parse_time, time};

#[test]
fn the_usual_spellings_are_read() {
    let afternoon = [
        "2026-03-14T17:20:00Z",
        "2026-03-14 17:20",
        "2026/3/14 5:20 pm",
        "14/03/2026 17:20",
        "3/14/26 5:20:00 PM",
        "14.03.2026, 17.20",
        "14/Mar/26 5:20 PM",
        "March 14th, 2026 at 9:20am PST",
        "17:20 UTC on 14 March 2026",
        "Sat, 14 Mar 2026 18:20:00 +0100",
        "Sat Mar 14 17:20:00 UTC 2026",
        "2026-03-14 22:50 (UTC+5:30)",
        "14/mar/26 5:20 p. m.",
        "14. März 2026 um 18:20 Uhr MEZ",
        "samedi 14 mars 2026 à 17h20",
        "14 de marzo de 2026 a las 17:20",
        "14 Mart 2026 17:20",
        "14 марта 2026 г. в 20:20 МСК",
        "2026年3月14日 17时20分",
        "２０２６年３月１４日 午後5時20分",
        "2026년 3월 14일 오후 5:20",
        "March 14, 2026 6:20 PM (GMT+1) → 7:40 PM",
        "@March 14, 2026 6:20 PM → March 15, 2026 1:00 AM (GMT+1)",
        "1773508800",
        "1773508800000",
        "46095.72222222",
    ];
    for text in afternoon {
        assert_eq!(
            parse_time(text, None).map(|t| t.to_string()),
            Ok("2026-03-14T17:20:00Z".into()),
            "{text}"
        );
    }
    for text in ["2026-03-04", "20260304", "4 Mar 2026", "04.03.2026", "2026年3月4日"] {
        assert_eq!(
            parse_time(text, None).map(|t| t.to_string()),
            Ok("2026-03-04T00:00:00Z".into()),
            "{text}"
        );
    }
}

#[test]
fn nothing_is_guessed() {
    for text in [
        "",
        "yesterday",
        "42",
        "2026-02-30",
        "2026-03-14 25:00",
        "2026-03-14 17:20 IST",
        "March 2026",
        "14 nodes 2026",
        "about 14 March 2026",
    ] {
        assert!(parse_time(text, None).is_err(), "{text}");
    }
    assert!(parse_time("01/02/2024", None).unwrap_err().to_string().contains("--date-order"));
    assert_eq!(parse_time("01/02/2024", Some(DateOrder::Dmy)), parse_time("2024-02-01", None));
}

#[test]
fn a_tracker_abbreviates_months_in_its_language() {
    for (text, day) in [
        ("14/ene/26", "01-14"),
        ("14/févr./26", "02-14"),
        ("14/Mrz/26", "03-14"),
        ("14/mag/26", "05-14"),
        ("14/Ağu/26", "08-14"),
        ("14/out/26", "10-14"),
        ("14/дек/26", "12-14"),
    ] {
        assert_eq!(parse_time(text, None), parse_time(&format!("2026-{day}"), None), "{text}");
    }
}

#[test]
fn a_folder_of_a_month_does_not_change_the_day() {
    for path in ["2025-05/2025-05-26-web.md", "2025/05/26/web.md", "2025-01-01/26.05.2025 web.md"] {
        assert_eq!(time::in_path(path), parse_time("2025-05-26", None).ok(), "{path}");
    }
    assert_eq!(time::in_path("2025-05/2025-05-web.md"), None);
}

#[test]
fn versions_and_spans_in_running_text_are_not_misread() {
    assert_eq!(time::find("upgraded from 1.13.12 to 1.14.10", None), None);
    let start = time::find("Down on 2026-03-14 10:00-11:30 in the west.", None);
    assert_eq!(start, Some(parse_time("2026-03-14T10:00:00Z", None)));
}

#[test]
fn the_half_of_the_day_may_follow_the_time_in_any_language() {
    for written in ["2026/11/09 9:15 午後", "09/十一月/26 9:15 下午", "09/Kas/26 9:15 ÖS"] {
        assert_eq!(parse_time(written, None).unwrap().to_string(), "2026-11-09T21:15:00Z");
    }
}

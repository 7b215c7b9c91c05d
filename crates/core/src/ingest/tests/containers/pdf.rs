use super::*;

/// Lines of body text, from the height `top` down.
fn prose(x: u32, top: u32, lines: &[&str]) -> String {
    (0..).zip(lines).map(|(at, line)| text_at(x, top + 13 * at, "R", 10, line)).collect()
}

fn opening() -> String {
    text_at(72, 100, "R", 20, "Cart outage")
        + &text_at(72, 130, "B", 10, "Summary")
        + &prose(72, 150, &["Carts failed to load for every customer in every region."])
        + &text_at(72, 180, "B", 10, "Timeline")
}

fn timeline(pages: &[String]) -> String {
    let details = incident("a", pdf(pages)).details;
    details.split_once("## Timeline\n").expect(&details).1.to_owned()
}

#[test]
fn a_sentence_runs_on_past_page_numbers_and_running_headers() {
    let margins = |page: u32| {
        text_at(72, 50, "R", 10, "Internal, printed 2026-09-09")
            + &text_at(300, 760, "R", 10, &page.to_string())
    };
    let first = prose(72, 700, &["After a long wait we restarted the pods, which did"]);
    let second = prose(72, 100, &["not help. Rolling back the release \\001xed it."]);
    let read = incident("a", pdf(&[margins(1) + &opening() + &first, margins(2) + &second]));
    assert_eq!((read.title.as_str(), read.started_at), ("Cart outage", None));
    assert!(read.details.ends_with("which did not help. Rolling back the release fixed it."));
    assert_eq!(kinds(&read), RESTART_FAILED_ROLLBACK_WORKED);
}

#[test]
fn a_hyphen_at_the_end_of_a_line_stays_only_in_a_compound() {
    let lines = [
        "The database had too many open connec-",
        "tions, so that after a while it became read-",
        "only, and the alert was routed to the team of eu2-",
        "cache instead.",
    ];
    assert_eq!(
        timeline(&[opening() + &prose(72, 200, &lines)]),
        "The database had too many open connections, so that after a while it became read-only, \
         and the alert was routed to the team of eu2-cache instead."
    );
}

#[test]
fn bullets_code_and_struck_text_are_told_apart() {
    let page = opening()
        + &text_at(72, 200, "R", 10, "\\225")
        + &prose(90, 200, &["We called the team of", "Payments"])
        + "76 575 3 3 re f\n"
        + &prose(90, 226, &["they looked"])
        + &prose(72, 260, &["Scaling up fixed it."])
        + "70 543 100 0.5 re f\n"
        + &text_at(72, 290, "M", 10, "- lock: timeout");
    assert_eq!(
        timeline(&[page]),
        "We called the team of Payments\nthey looked\n    - lock: timeout"
    );
}

#[test]
fn wrapped_cells_stay_in_their_row_and_columns_of_text_are_no_table() {
    let row = |top, cells: [&[&str]; 2]| prose(72, top, cells[0]) + &prose(200, top, cells[1]);
    let table = row(200, [&["Action"], &["Result"]])
        + &row(220, [&["Restart the", "pods"], &["Did not", "help"]])
        + &row(255, [&["Roll back"], &["Worked"]]);
    let read = incident("a", pdf(&[opening() + &table]));
    assert_eq!(
        tried(&read),
        [("Restart the pods", Outcome::Failure), ("Roll back", Outcome::Success)]
    );

    let column = ["and then we waited for one more page"; 20];
    let story = timeline(&[opening() + &prose(72, 200, &column) + &prose(320, 200, &column)]);
    assert_eq!(story, [column, column].concat().join(" "));
}

#[test]
fn what_cannot_be_read_is_named() {
    let scan = "600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI".to_owned();
    let said = |bytes: &[u8]| outline(&items("a", bytes));
    let whole = pdf(&[opening(), scan.clone()]);
    assert_eq!(
        said(&whole),
        ["- warning: 1 page not read: only pictures, with no text", "1 Cart outage"]
    );
    assert_eq!(said(&pdf(&[scan])), ["- failed: holds no text: it is scanned, or only pictures"]);
    assert_eq!(said(&whole[..whole.len() * 3 / 4]), ["- failed: damaged: it is cut short"]);
    assert_eq!(said(&pdf(&vec![String::new(); 2001])), ["- failed: more than 2000 pages"]);
    let key = "ab".repeat(32);
    let lock = format!(
        "/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >> /Root"
    );
    let locked = String::from_utf8(whole).unwrap().replace("/Root", &lock);
    assert_eq!(said(locked.as_bytes()), ["- failed: encrypted with a password"]);
}

#[test]
fn a_page_on_its_side_or_its_head_is_read() {
    let text = prose(72, 300, &["Restarting the pods did not help."]);
    for turn in ["0 1 -1 0 800 0", "-1 0 0 -1 600 800", "0 -1 1 0 0 600"] {
        let pages = [opening(), format!("{turn} cm {text}")];
        assert_eq!(timeline(&pages), "Restarting the pods did not help.", "{turn}");
    }
}

#[test]
fn a_wrapped_title_is_whole_and_a_banner_is_no_title() {
    let banner = text_at(72, 50, "R", 10, "Confidential");
    let page = banner + &text_at(72, 77, "R", 20, "A two-hour") + &opening();
    assert_eq!(incident("a", pdf(&[page])).title, "A two-hour Cart outage");
}

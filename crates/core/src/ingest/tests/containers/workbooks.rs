use super::*;

#[test]
fn a_sheet_is_a_table_in_either_epoch() {
    for (properties, day) in [("", 46083), (r#"<workbookPr date1904="1"/>"#, 44621)] {
        let first = format!("|INC-1|@{day}.42013888|Carts fail|=cart|$0|failed");
        let header = "|Id|Date|Symptoms|Service|Action|Outcome";
        let log = sheet(&["Incident log", "", header, &first, "|||||$1|worked"]);
        let read = incident("a", xlsx(properties, &[("Log", &log)]));
        assert_eq!(
            (start(&read).as_str(), read.service.as_str()),
            ("2026-03-02T10:05:00Z", "cart")
        );
        assert_eq!(kinds(&read), RESTART_FAILED_ROLLBACK_WORKED);
    }
}

#[test]
fn a_cell_merged_downwards_speaks_for_each_row() {
    let log = sheet(&["Service|Symptoms|Cause", "cart|Slow", "|Down", "|Empty"])
        + r#"<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="B4:XFD1048576"/></mergeCells>"#;
    let read = found("a", xlsx("", &[("Log", &log)])).into_iter().map(|found| found.incident);
    let told: Vec<_> =
        read.map(|one| format!("{}/{}/{}", one.service, one.symptoms, one.cause)).collect();
    assert_eq!(told, ["cart/Slow/", "cart/Down/", "/Empty/"]);
}

#[test]
fn remarks_name_the_row_and_every_sheet_left_out() {
    let log = sheet(&["Symptoms|Date", "Two\nlines|2026-03-01", "", "", "Late|soon", "Open|="]);
    let others = sheet(&["Description|Date", "Add an alert|2026-04-01"]);
    let counts = sheet(&["Month|Total", "March|3"]);
    let sheets =
        [("Log", &*log), ("Action items", &others), ("Hidden", &others), ("Sums", &counts)];
    let said = outline(&items("a", xlsx("", &sheets)));
    let starts = [
        "- warning: no result is saved for 1 formula",
        "2 Two",
        "5 failed: cannot read \"soon\"",
        "6 Open",
        "- skipped: by its name",
        "- skipped: a hidden sheet",
        "- skipped: no column of symptoms",
    ];
    assert_eq!(said.len(), starts.len(), "{said:?}");
    assert!(said.iter().zip(starts).all(|(line, start)| line.starts_with(start)), "{said:?}");
}

#[test]
fn sheets_do_not_share_their_row_numbers() {
    let log = sheet(&["Id|Symptoms", "1|Down"]);
    let read = found("a", xlsx("", &[("2025", &log), ("2026", &log)]));
    assert_ne!(read[0].identity, read[1].identity);
}

#[test]
fn a_form_is_one_incident() {
    let form = sheet(&[
        "Title|Cart outage",
        "Date|@46083",
        "Impact|Carts failed.",
        "Resolution|Rolling back fixed it.",
    ]);
    let read = incident("a", xlsx("", &[("Report", &form)]));
    assert_eq!((read.title.as_str(), start(&read)), ("Cart outage", "2026-03-02T00:00:00Z".into()));
    assert_eq!(kinds(&read), [(Kind::Rollback, Outcome::Success)]);
}

#[test]
fn a_far_cell_costs_nothing_and_a_repeated_text_is_counted() {
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>"#;
    let log = sheet(&["Symptoms|Service", "Down|cart"]).replace("</sheetData>", far);
    assert_eq!(outline(&items("a", xlsx("", &[("Log", &log)])))[0], "2 Down");

    let long = format!("{}|x", "Down ".repeat(100_000));
    let log = sheet(&[&["Symptoms|Service", &long], &["|x"; 200][..]].concat())
        + r#"<mergeCells><mergeCell ref="A2:A999"/></mergeCells>"#;
    let said = outline(&items("a", xlsx("", &[("Log", &log)])));
    assert_eq!(said, ["- failed: the text of its cells is larger than 64 MiB"]);
}

#[test]
fn a_forms_timeline_may_be_a_sheet_of_its_own() {
    let form = sheet(&["Title|Cart outage", "Date|@46083", "Impact|Carts failed."]);
    let timeline = sheet(&[
        "Time|Description",
        "10:05|Restarting the pods did not help.",
        "10:20|Rolling back fixed it.",
    ]);
    let read = incident("a", xlsx("", &[("Report", &form), ("Timeline", &timeline)]));
    assert_eq!(kinds(&read), RESTART_FAILED_ROLLBACK_WORKED);
}

#[test]
fn a_row_that_divides_the_months_is_no_incident() {
    let log = sheet(&["Symptoms|Service", "March 2026", "Down|cart"])
        + r#"<mergeCells><mergeCell ref="A2:B2"/></mergeCells>"#;
    assert_eq!(outline(&items("a", xlsx("", &[("Log", &log)]))), ["3 Down"]);
}

#[test]
fn a_merged_title_with_a_date_is_no_divider() {
    let form =
        sheet(&["Outage 2026-03-14", "Service|cart", "Impact|Carts failed.", "Cause|A lock"])
            + r#"<mergeCells><mergeCell ref="A1:B1"/></mergeCells>"#;
    let read = incident("a", xlsx("", &[("Report", &form)]));
    assert_eq!((&*read.title, start(&read)), ("Outage 2026-03-14", "2026-03-14T00:00:00Z".into()));
}

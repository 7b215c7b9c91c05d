use super::*;

fn report(timeline: &str) -> String {
    paragraph("Title", "Cart outage")
        + &paragraph("Heading1", "Summary")
        + &paragraph("", "Carts failed to load.")
        + &paragraph("Heading1", "Timeline")
        + timeline
}

fn table(rows: &[&[String]]) -> String {
    let cells =
        |row: &[String]| row.iter().map(|c| format!("<w:tc>{c}</w:tc>")).collect::<String>();
    let rows: String = rows.iter().map(|row| format!("<w:tr>{}</w:tr>", cells(row))).collect();
    format!("<w:tbl>{rows}</w:tbl>")
}

fn plain(text: &str) -> String {
    paragraph("", text)
}

#[test]
fn text_reads_as_it_does_with_changes_accepted() {
    let runs = [
        run("", "We rest"),
        run("<w:i/>", "arted the pods, which did "),
        format!("<w:ins>{}</w:ins>", run("<w:b/>", "not")),
        "<w:del><w:r><w:delText> really</w:delText></w:r></w:del>".to_owned(),
        format!("<w:moveFrom>{}</w:moveFrom>", run("", " at first")),
        run(r#"<w:strike w:val="0"/>"#, " help. "),
        run("<w:strike/>", "Scaling up fixed it. "),
        run("<w:vanish/>", "Failing over fixed it. "),
        "<w:r><w:instrText>PAGEREF x</w:instrText></w:r>".to_owned(),
        format!(r#"<w:hyperlink r:id="a">{}</w:hyperlink>"#, run("", "Rolling back")),
        run("<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>", " fixed it."),
    ];
    let links = r#"<R><Relationship Id="a" Target="https://git.example.com/pull/812"/></R>"#;
    let body = report(&format!("<w:p>{}</w:p>", runs.concat()));
    let read = incident("a", docx(&body, &[("word/_rels/document.xml.rels", links)]));
    let story = "We restarted the pods, which did not help. Rolling back fixed it.";
    assert_eq!(read.details.lines().last(), Some(story));
    assert_eq!(kinds(&read), RESTART_FAILED_ROLLBACK_WORKED);
    assert!(read.extras.contains("pull/812"));
}

#[test]
fn headings_are_known_in_any_language_and_by_size() {
    let styles = r#"<w:styles>
        <w:style w:styleId="a3"><w:name w:val="Title"/></w:style>
        <w:style w:styleId="1"><w:name w:val="Глава"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>
        <w:style w:styleId="Own"><w:name w:val="Own"/><w:basedOn w:val="1"/></w:style>
        <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style></w:styles>"#;
    let sized =
        |size, text| format!("<w:p>{}</w:p>", run(&format!(r#"<w:sz w:val="{size}"/>"#), text));
    for (title, heading) in [
        (paragraph("a3", "Cart outage"), paragraph("Own", "Night shift")),
        (paragraph("Titel", "Cart outage"), paragraph("berschrift1", "Night shift")),
        (sized(48, "Cart outage"), sized(28, "Night shift")),
    ] {
        let story = paragraph("Loop", "Carts failed to load for every customer, for a whole hour.");
        let body = plain("Acme Inc") + &title + &heading + &story;
        let read = incident("a", docx(&body, &[("word/styles.xml", styles)]));
        assert_eq!(read.title, "Cart outage");
        assert!(read.details.contains("## Night shift"), "{}", read.details);
    }
}

#[test]
fn tables_hold_fields_sections_and_entries() {
    let label = |text| format!("<w:p>{}</w:p>", run("<w:b/>", text));
    let grid = table(&[&[label("Date"), plain("2026-02-11"), label("Service"), plain("cart")]]);
    let layout = table(&[
        &[plain("Impact"), plain("Carts failed") + &plain("Nobody could pay")],
        &[plain("Action items"), plain("Scale up the cache") + &plain("Add an alert")],
    ]);
    let entries = table(&[
        &[plain("10:05"), plain("We restarted the pods, which did not help.")],
        &[plain("10:20"), plain("Rolling back fixed it.")],
    ]);
    let body =
        paragraph("Title", "Cart outage") + &grid + &layout + &paragraph("Heading1", "Timeline");
    let read = incident("a", docx(&(body + &entries), &[]));
    assert_eq!((start(&read).as_str(), read.service.as_str()), ("2026-02-11T00:00:00Z", "cart"));
    assert_eq!(read.symptoms, "Carts failed\nNobody could pay");
    assert_eq!(kinds(&read), RESTART_FAILED_ROLLBACK_WORKED);
}

#[test]
fn controls_code_and_text_boxes_are_read_once() {
    let control = |properties: &str, content: &str| {
        format!(
            "<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"
        )
    };
    let picked = control(r#"<w:date w:fullDate="2026-04-03T00:00:00Z"/>"#, &run("", "03/04/2026"));
    let boxed = plain("Seen in *two* &lt;zones&gt;.");
    let body = report(
        &[
            format!("<w:p>{}{picked}</w:p>", run("<w:b/>", "Date:")),
            control("<w:showingPlcHdr/>", &plain("Click here to enter text.")),
            format!("<w:p>{}</w:p>", run(r#"<w:rFonts w:ascii="Consolas"/>"#, "# ERR_LOCK")),
            format!("<w:p><w:r><mc:Choice>{boxed}</mc:Choice><mc:Fallback>{boxed}</mc:Fallback></w:r></w:p>"),
        ]
        .concat(),
    );
    let read = incident("a", docx(&body, &[]));
    assert_eq!(start(&read), "2026-04-03T00:00:00Z");
    assert!(
        read.details.ends_with("Timeline\n    # ERR_LOCK\nSeen in *two* <zones>."),
        "{}",
        read.details
    );
}

#[test]
fn properties_fill_only_what_a_report_leaves_out() {
    let core =
        "<p><dc:title>Night of the carts</dc:title><d:created>2026-06-01T09:00:00Z</d:created></p>";
    let read = |body: &str| items("a", docx(body, &[("docProps/core.xml", core)]));
    let told = |body: &str| {
        let incident = only_found(read(body)).remove(0).incident;
        format!("{} {}", start(&incident), incident.title)
    };
    let bare = paragraph("Heading1", "Summary") + &plain("Carts failed to load.");
    assert_eq!(told(&bare), "2026-06-01T00:00:00Z Night of the carts");
    assert_eq!(told(&report(&plain("2026-02-11 Paged."))), "2026-02-11T00:00:00Z Cart outage");
    let runbook =
        paragraph("Title", "Carts") + &plain("Check the logs. Restart the pods if they fail.");
    assert_eq!(outline(&read(&runbook)), ["- skipped: instructions, not an incident"]);
}

#[test]
fn a_broken_or_oversized_document_is_refused() {
    let text = plain(&"Down. ".repeat(1 << 20));
    for (body, cause) in [
        ("<w:p>".to_owned(), "damaged"),
        ("<w:tbl>".repeat(1000), "nested more than 200"),
        (text, "larger than 4 MiB"),
    ] {
        let said = outline(&items("a", docx(&body, &[])));
        assert!(
            said.len() == 1 && said[0].contains("failed") && said[0].contains(cause),
            "{said:?}"
        );
    }
}

#[test]
fn what_stands_below_a_cells_label_is_kept_unless_it_is_a_hint() {
    let row = |left: [&str; 2], right: [&str; 2]| {
        let cell = |texts: [&str; 2]| texts.map(|text| paragraph("", text)).concat();
        format!("<w:tr><w:tc>{}</w:tc><w:tc>{}</w:tc></w:tr>", cell(left), cell(right))
    };
    let table = row(["Timeline", "Restarting the pods did not help."], ["We waited.", "It ended."])
        + &row(["Root cause", "Note the final root cause."], ["The disk was full.", "Logs grew."]);
    let body = paragraph("", "On 3 March 2026 carts failed.") + &format!("<w:tbl>{table}</w:tbl>");
    let read = incident("a", docx(&body, &[]));
    assert_eq!(kinds(&read), [(Kind::Restart, Outcome::Failure)]);
    assert_eq!(read.cause, "The disk was full. Logs grew.");
}

use super::*;

const REPORT: &str = "# Cart outage\n\nOn 3 March 2026 carts failed to load.\n";

#[test]
fn an_archive_is_read_as_a_folder_without_its_attachments() {
    let archive = zip(&[
        ("../wiki/cart.rst", REPORT.as_bytes()),
        ("__MACOSX/wiki/._cart.rst", b"\0\0\0\0"),
        ("wiki/.DS_Store", b"\0\0\0\0"),
        ("wiki/index.html", b""),
        ("wiki/attachments/7/9.txt", REPORT.as_bytes()),
        ("wiki/site.css", b"p { margin: 0 }"),
        ("wiki/dump", b"\0\0\0\0"),
    ]);
    let read = items("wiki.zip", &archive);
    let said = ["1 Cart outage", "- skipped: empty", "- skipped: 3 attachments, such as images"];
    assert_eq!(outline(&read), said);
    assert_eq!(only_found(read[..1].to_vec())[0].incident.source, "reports/wiki.zip/wiki/cart.rst");
}

#[test]
fn the_day_of_an_export_is_not_the_day_of_its_incidents() {
    let read = incident("export-2026-10-12.zip", zip(&[("cart.md", REPORT)]));
    assert_eq!(start(&read), "2026-03-03T00:00:00Z");
}

#[test]
fn archives_nest_three_deep() {
    let report = docx(&paragraph("", "On 3 March 2026 carts failed."), &[]);
    let nested = |depth| (0..depth).fold(report.clone(), |inner, _| zip(&[("part", inner)]));
    assert_eq!(found("a", nested(3)).len(), 1);
    assert_eq!(outline(&items("a", nested(4))), ["- failed: archives nested more than 3 deep"]);
}

#[test]
fn a_bad_file_is_refused_and_the_next_is_read() {
    let (flags, method, checksum, size) = (8, 10, 16, 24);
    for (field, value, cause) in [
        (size, &(1u32 << 30).to_le_bytes()[..], "unpacks to 1024 MiB, past the limit of 64 MiB"),
        (size, &[1, 0, 0, 0], "damaged"),
        (checksum, &[0; 4], "damaged"),
        (flags, &[1], "encrypted"),
        (method, &[12], "another method"),
    ] {
        let archive = with_entry_field(zip(&[("a.md", REPORT), ("b.md", REPORT)]), field, value);
        let said = outline(&items("a", archive));
        assert!(said[0].starts_with("- failed") && said[0].contains(cause), "{said:?}");
        assert_eq!(said[1..], ["1 Cart outage"]);
    }
}

#[test]
fn a_large_table_is_put_aside_and_read_twice() {
    let padding = format!(",{}\n", " ".repeat(1 << 20)).repeat(17);
    let table = format!("symptoms,date\nDown,01/02/2026\n{padding}Slow,13/02/2026\n");
    let read = found("a", zip(&[("log.csv", table)]));
    assert_eq!(start(&read[0].incident), "2026-02-01T00:00:00Z");
}

#[test]
fn a_notion_database_gives_each_incident_once() {
    let id = "abcdefab".repeat(4);
    let rows = "Name,Description\nCart outage,Carts failed\nSearch outage,Search failed\n";
    let page = "# Cart outage\n\nDescription: Carts failed\n\nRolling back fixed it.\n";
    let read = found(
        "a",
        zip(&[
            (&format!("Incidents {id}.csv"), rows),
            (&format!("Incidents {id}_all.csv"), rows),
            (&format!("Incidents/Cart outage {id}.md"), page),
            (
                &format!("Incidents/Search outage {id}.md"),
                "# Search outage\n\nDescription: Search failed\n",
            ),
        ]),
    );
    let told: Vec<_> =
        read.iter().map(|f| (f.incident.headline(), f.incident.attempts.len())).collect();
    assert_eq!(told, [("Cart outage", 1), ("Search outage", 0)]);
}

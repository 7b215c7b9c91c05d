//! Small archives, Office files and PDFs, written for the tests of the library and of the binary.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

pub fn zip<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Overwrites a field of the first file's entry in an archive's list of contents.
pub fn with_entry_field(mut zip: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let at = zip.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap() + offset;
    zip[at..at + value.len()].copy_from_slice(value);
    zip
}

pub fn docx(body: &str, others: &[(&str, &str)]) -> Vec<u8> {
    let document = format!(r#"<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>"#);
    zip(&[&[("word/document.xml", document.as_str())], others].concat())
}

pub fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

pub fn paragraph(style: &str, text: &str) -> String {
    format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{}</w:p>"#, run("", text))
}

/// Style 1 is a date. Shared strings are `restart` and `rollback`.
pub fn xlsx(properties: &str, sheets: &[(&str, &str)]) -> Vec<u8> {
    const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{OFFICE}/{kind}" Target="{target}"/>"#)
    };
    let (mut listed, mut links, mut files) = (String::new(), String::new(), Vec::new());
    for (at, (name, content)) in sheets.iter().enumerate() {
        let state = if name.starts_with("Hidden") { "hidden" } else { "visible" };
        listed += &format!(r#"<sheet name="{name}" state="{state}" r:id="r{at}"/>"#);
        links += &link(at, "worksheet", &format!("worksheets/{at}.xml"));
        files
            .push((format!("xl/worksheets/{at}.xml"), format!("<worksheet>{content}</worksheet>")));
    }
    let book =
        format!(r#"<workbook xmlns:r="{OFFICE}">{properties}<sheets>{listed}</sheets></workbook>"#);
    let root = link(0, "officeDocument", "xl/workbook.xml");
    let styles =
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#;
    let strings = "<sst><si><t>restart</t></si><si><r><t>roll</t></r><r><t>back</t></r></si></sst>";
    let (root, links) = (
        format!("<Relationships>{root}</Relationships>"),
        format!("<Relationships>{links}</Relationships>"),
    );
    let mut all = vec![
        ("_rels/.rels", root.as_str()),
        ("xl/workbook.xml", &book),
        ("xl/_rels/workbook.xml.rels", &links),
        ("xl/styles.xml", styles),
        ("xl/sharedStrings.xml", strings),
    ];
    all.extend(files.iter().map(|(name, content)| (name.as_str(), content.as_str())));
    zip(&all)
}

/// Rows of cells divided by `|`. A cell is text, `@` and a day number, `$` and a shared string's
/// number, or `=` and a formula's saved result.
pub fn sheet(rows: &[&str]) -> String {
    let row = |(number, row): (usize, &&str)| {
        let cell = |(column, cell): (char, &str)| {
            let (kind, content) = match cell.split_at_checked(1) {
                None if cell.is_empty() => return String::new(),
                Some(("@", day)) => (r#"s="1""#, format!("<v>{day}</v>")),
                Some(("$", string)) => (r#"t="s""#, format!("<v>{string}</v>")),
                Some(("=", "")) => ("", "<f>A1</f>".to_owned()),
                Some(("=", result)) => (r#"t="str""#, format!("<f>A1</f><v>{result}</v>")),
                _ => (r#"t="inlineStr""#, format!("<is><t>{cell}</t></is>")),
            };
            format!(r#"<c r="{column}{number}" {kind}>{content}</c>"#)
        };
        let cells: String = ('A'..).zip(row.split('|')).map(cell).collect();
        format!(r#"<row r="{number}">{cells}</row>"#)
    };
    format!("<sheetData>{}</sheetData>", (1..).zip(rows).map(row).collect::<String>())
}

/// Font `R` is regular, `B` bold and `M` monospace. `y` counts down a page 800 points high.
pub fn text_at(x: u32, y: u32, font: &str, size: u32, text: &str) -> String {
    format!("BT /{font} {size} Tf {x} {} Td ({text}) Tj ET\n", 800 - y)
}

/// Each page is a content stream. Code 1 is the ligature "fi".
pub fn pdf(pages: &[String]) -> Vec<u8> {
    let font = |name| {
        let encoding = "<< /BaseEncoding /WinAnsiEncoding /Differences [1 /fi] >>";
        format!("<< /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding {encoding} >>")
    };
    let [regular, bold, mono] = ["Helvetica", "Helvetica-Bold", "Courier"].map(font);
    let kids: String = (0..pages.len()).map(|at| format!("{} 0 R ", 3 + 2 * at)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!(
            "<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 600 800] \
             /Resources << /Font << /R {regular} /B {bold} /M {mono} >> >> >>",
            pages.len()
        ),
    ];
    for page in pages {
        objects
            .push(format!("<< /Type /Page /Parent 2 0 R /Contents {} 0 R >>", objects.len() + 2));
        objects.push(format!("<< /Length {} >>\nstream\n{page}\nendstream", page.len()));
    }
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (count, start) = (objects.len() + 1, file.len());
    file += &format!("xref\n0 {count}\n{table}trailer\n<< /Size {count} /Root 1 0 R >>\n");
    format!("{file}startxref\n{start}\n%%EOF\n").into_bytes()
}

/// Sent `minute` minutes after 2026-03-12 23:00 UTC.
pub fn message(minute: u32, user: &str, text: &str) -> Value {
    let ts = format!("{}.000100", 1_773_356_400 + minute * 60);
    json!({"type": "message", "user": user, "ts": ts, "text": text})
}

pub fn with_field(mut message: Value, key: &str, value: impl Into<Value>) -> Value {
    message[key] = value.into();
    message
}

/// One incident over two days, and a channel of chatter.
pub fn slack_export() -> Vec<(&'static str, String)> {
    let restart = message(5, "U02", "restarting the gateway pods");
    let reply = message(70, "U02", "that did *not* help, <@U01>");
    let alert = json!({"type": "message", "subtype": "bot_message", "ts": "1773356400.000100",
        "username": "pager", "text": "", "attachments": [{"title": "Gateway error rate is high"}]});
    let files = [
        (
            "users.json",
            json!([{"id": "U01", "real_name": "Ana Diaz"}, {"id": "U02", "name": "bo"}]),
        ),
        ("channels.json", json!([{"id": "C01", "name": "inc-77-gateway", "members": []}])),
        (
            "inc-77-gateway/2026-03-12.json",
            json!([
                alert,
                with_field(message(1, "U01", "<@U01> has joined"), "subtype", "channel_join"),
                message(2, "U01", "<!here> logins fail with `ERR_UPSTREAM_RESET` :fire:"),
                restart,
                with_field(message(6, "U99", "Deploy bot: scaled up the fleet"), "bot_id", "B01"),
            ]),
        ),
        (
            "inc-77-gateway/2026-03-13.json",
            json!([
                message(65, "U01", "rolled back the release\n```undo --to 41 &amp;&amp; wait```"),
                with_field(reply, "thread_ts", restart["ts"].clone()),
                message(75, "U01", "that fixed it"),
            ]),
        ),
        ("random/2026-03-12.json", json!([message(3, "U02", "the kettle is down, restarted it")])),
    ];
    files.into_iter().map(|(name, content)| (name, format!("{content:#}"))).collect()
}

/// As Confluence's "Export to Word" saves a page.
pub const WORD_EXPORT: &str = "Date: Tue, 1 Sep 2026 08:00:00 +0000 (UTC)\r\n\
    Subject: Exported From Confluence\r\nMIME-Version: 1.0\r\n\
    Content-Type: multipart/related; \r\n\tboundary=\"=_cut\"\r\n\r\n--=_cut\r\n\
    Content-Type: text/html; charset=UTF-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
    <html><body><h1>Caf=C3=A9 orders stall</h1><p class=3D\"x\">Date: 2026-01-20</p>\r\n\
    <h2>Summary</h2><p>Every order failed with a time=\r\nout.</p><h2>Timeline</h2>\r\n\
    <p>We restarted the order workers, which did no=\r\nt help.</p></body></html>\r\n--=_cut\r\n\
    Content-Type: image/png\r\nContent-Transfer-Encoding: base64\r\n\r\niVBORw0KGgo=\r\n--=_cut--\r\n";

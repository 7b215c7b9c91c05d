//! The page inside an MHT file, which Confluence's "Export to Word" is, or inside a saved mail.

use jiff::Timestamp;
use mailparse::{DispositionType, MailHeaderMap, ParsedMail};

use crate::{
    error::{Error, Result},
    ingest::{
        decode, kind,
        markup::{Writer, escape},
    },
    lexicon::text::patterns,
};

patterns! {
    HEADERS = r"^(?:[a-z][a-z0-9-]*:[^\n]*\n(?:[ \t][^\n]*\n)*){2,}\r?\n";
    ENCODED = r"(?m)^content-(?:type:\s*(?:multipart/|text/html)
        |transfer-encoding:\s*(?:quoted-printable|base64))";
    HAS_TITLE = r"<(?:title|h1)\b";
}

const HEADER_BYTES: usize = 64 * 1024;
/// The parser takes a few hundred bytes for each part and header, however short.
const MOST_LINES: usize = 1_000_000;

/// A mail in plain text is none: it reads well as it is.
pub fn is_mime(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start.get(..HEADER_BYTES).unwrap_or(start));
    let headers = HEADERS.find(start.trim_start_matches(['\u{feff}', '\r', '\n']));
    headers.is_some_and(|headers| ENCODED.is_match(headers.as_str()))
}

/// As HTML, or as text.
pub fn page_in(bytes: &[u8]) -> Result<String> {
    let damaged = || Error::new("damaged: no page was found in it").hint(kind::SAVE_AGAIN);
    if memchr::memchr_iter(b'\n', bytes).count() > MOST_LINES {
        return Err(Error::new(format!("more than {MOST_LINES} lines")).hint("save it as HTML"));
    }
    let mail = mailparse::parse_mail(from_first_header(bytes)).map_err(|_| damaged())?;
    let body = |kind| text_of(mail.parts().find(|part| is_body(part, kind))?);
    // An export's subject and date are those of the export.
    let is_mail = mail.headers.get_first_value("To").is_some();
    let subject = mail.headers.get_first_value("Subject").filter(|_| is_mail).unwrap_or_default();
    let sent = sent(bytes).filter(|_| is_mail).map(|at| at.strftime("%Y-%m-%d").to_string());
    if let Some(html) = body("text/html") {
        let title = match subject.is_empty() || HAS_TITLE.is_match(&html) {
            true => String::new(),
            false => format!("<h1>{}</h1>", subject.replace('&', "&amp;").replace('<', "&lt;")),
        };
        let sent = sent.map(|day| format!("<p><b>Created:</b> {day}</p>")).unwrap_or_default();
        return Ok(format!("<html>{title}{html}{sent}"));
    }
    let mut writer = Writer::default();
    writer.heading(1, &escape(&subject));
    sent.inspect(|day| writer.field("Created", day));
    Ok(writer.finish() + &body("text/plain").ok_or_else(damaged)?)
}

/// When the mail was sent, or the page exported.
pub fn sent(bytes: &[u8]) -> Option<Timestamp> {
    let (headers, _) = mailparse::parse_headers(from_first_header(bytes)).ok()?;
    Timestamp::from_second(mailparse::dateparse(&headers.get_first_value("Date")?).ok()?).ok()
}

fn from_first_header(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start()
}

fn is_body(part: &ParsedMail, kind: &str) -> bool {
    part.ctype.mimetype == kind
        && part.get_content_disposition().disposition != DispositionType::Attachment
}

fn text_of(part: &ParsedMail) -> Option<String> {
    let bytes = part.get_body_raw().ok()?;
    let label = part.ctype.params.get("charset").filter(|label| !label.contains("ascii"));
    let text = match label.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes())) {
        Some(encoding) => encoding.decode(&bytes).0,
        None => decode::to_text(&bytes),
    };
    Some(decode::unix_lines(&text)).filter(|text| !text.trim().is_empty())
}

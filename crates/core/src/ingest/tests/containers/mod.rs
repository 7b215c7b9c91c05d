//! Files that are converted or unpacked before they are read.

mod archives;
mod build;
mod damage;
mod docx;
mod pdf;
mod slack;
mod workbooks;

use build::*;

use super::*;
use crate::{domain::Kind, ingest::Identity};

fn kinds(incident: &Incident) -> Vec<(Kind, Outcome)> {
    incident.attempts.iter().map(|attempt| (attempt.kind, attempt.outcome)).collect()
}

const RESTART_FAILED_ROLLBACK_WORKED: [(Kind, Outcome); 2] =
    [(Kind::Restart, Outcome::Failure), (Kind::Rollback, Outcome::Success)];

#[test]
fn a_word_export_is_its_page_and_not_its_envelope() {
    let page = incident("page", WORD_EXPORT);
    assert_eq!(
        (page.title.as_str(), start(&page)),
        ("Café orders stall", "2026-01-20T00:00:00Z".into())
    );
    assert_eq!(page.symptoms, "Every order failed with a timeout.");
    assert_eq!(kinds(&page), [(Kind::Restart, Outcome::Failure)]);
    assert!(!page.extras.contains("iVBOR"), "{}", page.extras);

    // Release 0.1 took the export's time for the start, and knows the file by it.
    let identity = found("page", WORD_EXPORT).remove(0).identity;
    let Identity::Document { former_starts, .. } = identity else { panic!("{identity:?}") };
    assert!(former_starts.contains(&"2026-09-01T08:00:00Z".parse().ok()));
}

#[test]
fn an_encoded_mail_is_titled_by_its_subject() {
    let mail = "To: ops@example.com\nSubject: =?utf-8?q?Caf=C3=A9_outage?=\n\
        Content-Transfer-Encoding: quoted-printable\n\n\
        Orders failed. We restarted the workers, which did no=\nt help.\n";
    let mail = incident("mail.eml", mail);
    assert_eq!(mail.title, "Café outage");
    assert_eq!(kinds(&mail), [(Kind::Restart, Outcome::Failure)]);
}

#[test]
fn a_format_that_is_not_read_says_what_to_save_it_as() {
    let compound = |stream: &str| -> Vec<u8> {
        let name = stream.encode_utf16().flat_map(u16::to_le_bytes);
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".iter().copied().chain(name).collect()
    };
    for (content, said) in [
        (compound("WordDocument"), "- skipped: a Word 97-2003 file; save it as .docx"),
        (compound("Workbook"), "- skipped: an Excel 97-2003 file; save it as .xlsx or CSV"),
        (compound("EncryptedPackage"), "- failed: encrypted with a password"),
        (zip(&[("ppt/presentation.xml", "")]), "- skipped: a slide show; save it as PDF"),
        (b"\x1f\x8b\x08\0".to_vec(), "- skipped: an archive that is no ZIP; unpack it first"),
    ] {
        assert_eq!(outline(&items("file", content)), [said]);
    }
}

#[test]
fn a_name_tells_only_damage_from_other_binary_data() {
    assert!(outline(&items("a.docx", [0; 500]))[0].starts_with("- failed: damaged"));
    assert_eq!(outline(&items("~$a.docx", [0; 500])), ["- skipped: a binary file"]);
    let text = "# Outage\n\nThe upload of %PDF-1.7 files failed on 2026-03-01.";
    assert_eq!(incident("a.docx", text).title, "Outage");
}

//! What kind of file some bytes are the start of.

use memchr::memmem;

use super::{convert, decode};
use crate::error::{Error, Result};

pub enum Kind {
    /// An archive, or an Office file, which is one too.
    Zip,
    Pdf,
    /// A web page in one file, or a mail.
    Mime,
    /// A format that is known and not read, with what to do about it.
    Unread(&'static str),
    /// Text, or binary data of no interest.
    Other,
}

const OLD_OFFICE: &[u8] = b"\xd0\xcf\x11\xe0";
const OTHER_ARCHIVES: [&[u8]; 5] =
    [b"\x1f\x8b\x08", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"];

impl Kind {
    /// The name only tells a damaged document from binary data that never was one.
    pub fn of(start: &[u8], name: &str) -> Result<Self> {
        let extension = extension(name);
        let opening = start.get(..1024).unwrap_or(start);
        let is_pdf = match memmem::find(opening, b"%PDF-") {
            Some(at) => extension == "pdf" || !opening.iter().take(at).any(u8::is_ascii_graphic),
            None => false,
        };
        let is_tar = start.get(257..262) == Some(b"ustar") && start.contains(&0);
        // Office keeps a small `~$` file beside each document that is open.
        let claims_a_format =
            ["pdf", "docx", "xlsx", "zip"].contains(&extension.as_str()) && !name.starts_with("~$");
        if start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06") {
            Ok(Self::Zip)
        } else if is_pdf {
            Ok(Self::Pdf)
        } else if start.starts_with(OLD_OFFICE) {
            Self::of_compound_file(start, &extension)
        } else if start.starts_with(b"{\\rtf") {
            Ok(Self::Unread("rich text; save it as .docx, HTML or plain text"))
        } else if is_tar || OTHER_ARCHIVES.iter().any(|mark| start.starts_with(mark)) {
            Ok(Self::Unread("an archive that is no ZIP; unpack it first"))
        } else if convert::is_mime(start) {
            Ok(Self::Mime)
        } else if claims_a_format && decode::starts_binary(start) {
            Err(Error::new(format!("damaged: it does not start as a .{extension} file does"))
                .hint(SAVE_AGAIN))
        } else {
            Ok(Self::Other)
        }
    }

    /// Office 97 saves in this container, and today's Office does for a file with a password.
    fn of_compound_file(start: &[u8], extension: &str) -> Result<Self> {
        let has_stream = |name: &str| {
            let wide: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
            memmem::find(start, &wide).is_some()
        };
        let is_encrypted = has_stream("EncryptedPackage");
        if !is_encrypted && (has_stream("WordDocument") || extension == "doc") {
            Ok(Self::Unread("a Word 97-2003 file; save it as .docx"))
        } else if !is_encrypted && (has_stream("Workbook") || extension == "xls") {
            Ok(Self::Unread("an Excel 97-2003 file; save it as .xlsx or CSV"))
        } else if is_encrypted || matches!(extension, "docx" | "xlsx") {
            Err(encrypted())
        } else {
            Ok(Self::Unread("an old Office file; save it as .docx, .xlsx or PDF"))
        }
    }
}

pub const SAVE_AGAIN: &str = "download or export it again";

pub fn encrypted() -> Error {
    Error::new("encrypted with a password").hint("save a copy without the password")
}

/// In lower case, and empty if there is none.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

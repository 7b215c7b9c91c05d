//! Bounds on input. `docs/importing.md` and `docs/files.md` state them.

use crate::error::Error;

const MIB: usize = 1 << 20;

/// How much of a file decides its encoding and format.
pub const HEAD_BYTES: usize = MIB;
/// A document as saved, with any images embedded in it.
pub const FILE_BYTES: usize = 64 * MIB;
/// A document without its images. Parsing takes many times this much memory.
pub const DOCUMENT_BYTES: usize = 4 * MIB;
/// An alert or a runbook.
pub const TEXT_BYTES: usize = 16 * MIB;
/// How much of a ticket's description or comment is read as prose.
pub const FIELD_CHARS: usize = 100_000;
/// JSON that is not one record a line has to be held whole.
pub const JSON_BYTES: usize = 128 * MIB;
/// One JSON record or table row.
pub const RECORD_BYTES: usize = 8 * MIB;
/// Rows that wait for later rows with the same id.
pub const HELD_BYTES: usize = 64 * MIB;
pub const FRONT_MATTER_BYTES: usize = 64 * 1024;
pub const HTML_DEPTH: usize = 200;
pub const COLUMNS: usize = 20_000;
pub const ATTEMPTS: usize = crate::domain::MOST_ATTEMPTS;

/// An archive may unpack to this much, and to `UNPACK_RATIO` times its own size besides.
pub const UNPACK_BYTES: usize = 64 * MIB;
pub const UNPACK_RATIO: u64 = 100;
pub const MOST_UNPACKED_BYTES: u64 = 4 << 30;
/// Archives inside one another, the outermost included. A DOCX or XLSX does not count.
pub const ARCHIVE_DEPTH: usize = 3;
/// Files in an archive and in those inside it.
pub const ARCHIVE_FILES: usize = 500_000;
pub const PIPED_ARCHIVE_BYTES: usize = 1024 * MIB;
/// One XML part of a DOCX.
pub const XML_BYTES: usize = 64 * MIB;
pub const XML_DEPTH: usize = 200;
/// Paragraphs, runs and cells of a DOCX, or styles.
pub const DOCX_PIECES: usize = 500_000;
/// The cells of a workbook, as text.
pub const WORKBOOK_BYTES: usize = 64 * MIB;
pub const PDF_PAGES: usize = 2_000;
/// What the process that converts one PDF or workbook may use.
pub const CONVERTER_BYTES: usize = 1024 * MIB;

/// Seconds of processor time for converting a file of this size.
pub fn converter_seconds(bytes: usize) -> u64 {
    (10 + 10 * bytes / MIB).min(120) as u64
}

pub const TITLE_CHARS: usize = 200;
pub const SYMPTOMS_CHARS: usize = 1_500;
pub const CAUSE_CHARS: usize = 500;
pub const DETAILS_CHARS: usize = 32_000;
pub const EXTRAS_CHARS: usize = 200_000;

pub fn too_large(what: &str, limit: usize) -> Error {
    Error::new(format!("{what} is larger than {} MiB", limit / MIB))
}

pub fn too_much_text() -> Error {
    too_large("the document's text", DOCUMENT_BYTES).hint("split it, or take out pasted logs")
}

pub fn too_many_attempts() -> Error {
    Error::new(format!("more than {ATTEMPTS} attempts in one incident"))
        .hint("give each incident an id of its own")
}

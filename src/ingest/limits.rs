//! Bounds on input. `docs/importing.md` states them.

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

pub const TITLE_CHARS: usize = 200;
pub const SYMPTOMS_CHARS: usize = 1_500;
pub const CAUSE_CHARS: usize = 500;
pub const DETAILS_CHARS: usize = 32_000;
pub const EXTRAS_CHARS: usize = 200_000;

pub fn too_large(what: &str, limit: usize) -> Error {
    Error::new(format!("{what} is larger than {} MiB", limit / MIB))
}

pub fn too_many_attempts() -> Error {
    Error::new(format!("more than {ATTEMPTS} attempts in one incident"))
        .hint("give each incident an id of its own")
}

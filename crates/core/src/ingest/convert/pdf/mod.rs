//! A PDF with text. It holds only letters and their places, so the structure is inferred.

mod glyphs;
mod hyphens;
mod lines;
mod margins;
mod rows;
mod structure;

use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use jiff::Timestamp;
use memchr::memmem;

use super::{Converted, blocks};
use crate::{
    domain::words,
    error::{Error, Result},
    ingest::{kind, limits},
};

/// A scanner's stamp or a page number is no text.
const FEWEST_LETTERS: usize = 40;
const RECOGNISE: &str = "run text recognition (OCR) on it, or export the original as .docx";

pub fn convert(bytes: Vec<u8>) -> Result<Converted> {
    let pdf = open(bytes)?;
    let mut reader = glyphs::Reader::default();
    let (mut pages, mut bytes) = (Vec::new(), 0);
    let (mut letters, mut unknown, mut scanned, mut broken) = (0, 0, 0, 0);
    for page in pdf.pages().iter() {
        let drawn = reader.read(page);
        bytes += drawn.bytes;
        if bytes > limits::DOCUMENT_BYTES {
            return Err(limits::too_much_text());
        }
        letters += drawn.glyphs.len();
        unknown += drawn.unknown;
        scanned += usize::from(drawn.has_large_image && drawn.glyphs.len() < FEWEST_LETTERS);
        broken += usize::from(drawn.is_broken);
        pages.push(lines::Page::of(drawn));
    }
    if unknown * 2 > letters {
        return Err(Error::new("its fonts do not say which letters they draw").hint(RECOGNISE));
    } else if letters == 0 && broken > 0 {
        return Err(damaged("its pages cannot be read"));
    } else if letters == 0 || scanned == pages.len() {
        return Err(Error::new("holds no text: it is scanned, or only pictures").hint(RECOGNISE));
    }
    let mut warnings = Vec::new();
    for (count, noun, problem) in [
        (scanned, "page", "only pictures, with no text"),
        (broken, "page", "damaged"),
        (unknown * usize::from(unknown * 100 > letters), "letter", "in a font that names none"),
    ] {
        if count > 0 {
            warnings.push(format!("{} not read: {problem}", words::count(count, noun)));
        }
    }
    margins::strip(&mut pages);
    let markdown = blocks::to_markdown(structure::blocks(pages));
    Ok(Converted { markdown, title: None, created: created(&pdf), warnings })
}

fn open(bytes: Vec<u8>) -> Result<Pdf> {
    // The parser would salvage the first pages, and a report's fix is on the last.
    if memmem::rfind(&bytes, b"%%EOF") <= memmem::rfind(&bytes, b"endobj") {
        return Err(damaged("it is cut short"));
    }
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => kind::encrypted(),
        LoadPdfError::Decryption(_) => Error::new("encrypted").hint("save a copy that is not"),
        LoadPdfError::Invalid => damaged("its pages cannot be found"),
    })?;
    match pdf.pages().len() {
        0 => Err(damaged("its pages cannot be found")),
        1..=limits::PDF_PAGES => Ok(pdf),
        _ => Err(Error::new(format!("more than {} pages", limits::PDF_PAGES)).hint("split it")),
    }
}

fn damaged(how: &str) -> Error {
    Error::new(format!("damaged: {how}")).hint(kind::SAVE_AGAIN)
}

fn created(pdf: &Pdf) -> Option<Timestamp> {
    let at = pdf.metadata().creation_date?;
    format!("{:04}-{:02}-{:02}T00:00:00Z", at.year, at.month, at.day).parse().ok()
}

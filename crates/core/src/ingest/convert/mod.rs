//! DOCX, PDF, XLSX and MHT, turned into the Markdown, CSV or HTML that the other importers read.

mod blocks;
mod child;
mod docx;
mod mime;
mod pdf;
mod sheets;
mod workbook;

use std::ops::ControlFlow::{self, Continue};

pub use child::run_as_converter;
use jiff::Timestamp;
pub use mime::is_mime;
use serde::{Deserialize, Serialize};
pub use sheets::read_workbook;

use super::{
    Context, Found, Identity, Input, Item, Reading, Sink, SourcedSink,
    archive::Package,
    decode, document, limits,
    markup::{Writer, escape},
};
use crate::error::Result;

/// A document's text, and what its file says about it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Converted {
    pub markdown: String,
    pub title: Option<String>,
    pub created: Option<Timestamp>,
    pub warnings: Vec<String>,
}

impl Converted {
    pub fn read(self, context: &Context, sink: Sink) -> ControlFlow<()> {
        for message in &self.warnings {
            sink(Item::Warning { line: None, message: message.clone() })?;
        }
        if self.markdown.trim().is_empty() {
            return sink(Item::skipped_file("holds no text"));
        }
        let mut items = items_in(&self.markdown, context);
        if let Some(fuller) =
            only_incident(&mut items).and_then(|found| self.with_what_is_missing(found))
        {
            let again = items_in(&fuller, context);
            if again.iter().any(|item| matches!(item, Item::Found { .. })) {
                items = again;
            }
        }
        items.into_iter().try_for_each(|item| sink(item.renumbered(|_| None)))
    }

    /// The file's properties are used only once the text has proved a report: with a date, a
    /// runbook or a template would pass for one.
    fn with_what_is_missing(&self, found: &Found) -> Option<String> {
        let title = self.title.as_ref().filter(|_| found.incident.title.is_empty());
        let created = self.created.filter(|_| found.incident.started_at.is_none());
        let (mut above, mut below) = (Writer::default(), Writer::default());
        title.inspect(|title| above.heading(1, &escape(title)));
        created.inspect(|at| below.field("Created", &at.strftime("%Y-%m-%d").to_string()));
        if above.size() + below.size() == 0 {
            return None;
        }
        let (heading, body) = match self.markdown.split_once("\n\n") {
            Some((first, rest)) if title.is_none() && !found.incident.title.is_empty() => {
                (format!("{first}\n\n"), rest)
            }
            _ => (above.finish(), self.markdown.as_str()),
        };
        Some(heading + &below.finish() + body)
    }
}

fn only_incident(items: &mut [Item]) -> Option<&mut Found> {
    let mut all = items.iter_mut().filter_map(|item| match item {
        Item::Found { found, .. } => Some(&mut **found),
        _ => None,
    });
    all.next().filter(|_| all.next().is_none())
}

fn items_in(markdown: &str, context: &Context) -> Vec<Item> {
    let mut items = Vec::new();
    let _ = document::read(markdown, context, &mut |item| {
        items.push(item);
        Continue(())
    });
    items
}

pub fn read_docx(
    package: &mut Package,
    main: &str,
    input: &Input,
    reading: &Reading,
    sink: SourcedSink,
) -> Result<ControlFlow<()>> {
    let converted = docx::convert(package, main)?;
    // Some web editors save a DOCX that only wraps an MHT.
    if converted.markdown.is_empty()
        && let Some(page) = package.bytes("word/afchunk.mht", limits::FILE_BYTES)?
    {
        return read_mime(&page, input, reading, sink);
    }
    Ok(converted.read(&reading.context(input)?, &mut |item| sink(input, item)))
}

pub fn read_pdf(
    bytes: Vec<u8>,
    input: &Input,
    reading: &Reading,
    sink: SourcedSink,
) -> Result<ControlFlow<()>> {
    let converted = child::PDF.run(bytes)?;
    Ok(converted.read(&reading.context(input)?, &mut |item| sink(input, item)))
}

pub fn read_mime(
    bytes: &[u8],
    input: &Input,
    reading: &Reading,
    sink: SourcedSink,
) -> Result<ControlFlow<()>> {
    let page = mime::page_in(bytes)?;
    let mut items = items_in(&page, &reading.context(input)?);
    // Release 0.1 read the file as plain text, and knows it by those letters and its mail's date.
    if let Some(found) = only_incident(&mut items)
        && let Identity::Document { text, former_starts, .. } = &mut found.identity
        && bytes.len() <= limits::DOCUMENT_BYTES
    {
        *text = decode::unix_lines(&decode::to_text(bytes));
        former_starts.push(mime::sent(bytes));
    }
    Ok(items.into_iter().try_for_each(|item| sink(input, item.renumbered(|_| None))))
}

//! A ZIP: an Office file, or an archive whose files are read as those of a folder are.

mod notion;
mod package;

use std::{
    collections::HashSet,
    ops::ControlFlow::{self, Continue},
};

use package::Entry;
pub use package::{Budget, Package};

use super::{
    Input, Item, Reading, SourcedSink, convert, decode, input::Member, kind, limits, slack,
    spool::Spool, time,
};
use crate::{
    domain::words,
    error::{Error, Result},
};

/// Never unpacked. Anything else is, and its content decides.
const ATTACHMENTS: &str = "png jpg jpeg gif svg webp bmp ico tif tiff heic mp3 mp4 m4a mov webm \
    avi wav css js woff woff2 ttf otf eot drawio har pcap";

pub fn read(
    bytes: Spool,
    input: &Input,
    reading: &Reading,
    sink: SourcedSink,
) -> Result<ControlFlow<()>> {
    let mut package = Package::open(bytes.clone(), &reading.budget)?;
    if let Some(main) = word_part(&package) {
        return convert::read_docx(&mut package, &main, input, reading, sink);
    }
    if package.find("xl/workbook.xml").is_some() {
        let sheets = package.entries().iter().filter(|entry| entry.name.ends_with(".xml"));
        reading.budget.spend(sheets.fold(0, |sum, entry| entry.size.saturating_add(sum)))?;
        return convert::read_workbook(bytes, input, reading, sink);
    }
    if let Some(reason) = unread_format(&package) {
        return Ok(sink(input, Item::skipped_file(reason)));
    }
    if matches!(kind::extension(&input.file_name().unwrap_or_default()).as_str(), "docx" | "xlsx") {
        return Err(Error::new("damaged: it holds no document").hint(kind::SAVE_AGAIN));
    }
    let depth = reading.budget.depth.get();
    if depth == limits::ARCHIVE_DEPTH {
        return Err(Error::new(format!("archives nested more than {depth} deep"))
            .hint("unpack the outer ones first"));
    }
    reading.budget.depth.set(depth + 1);
    let flow = Archive { package, input, reading }.read(sink);
    reading.budget.depth.set(depth);
    Ok(flow)
}

/// Word for the web calls it `document2.xml`.
fn word_part(package: &Package) -> Option<String> {
    let is_main = |name: &&String| {
        let number = name.strip_prefix("word/document").and_then(|rest| rest.strip_suffix(".xml"));
        number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
    };
    package.entries().iter().map(|entry| &entry.name).find(is_main).cloned()
}

fn unread_format(package: &Package) -> Option<&'static str> {
    let has = |name| package.find(name).is_some();
    if has("ppt/presentation.xml") {
        Some("a slide show; save it as PDF")
    } else if has("xl/workbook.bin") {
        Some("a binary workbook; save it as .xlsx or CSV")
    } else if has("mimetype") && has("content.xml") {
        Some("an OpenDocument file; save it as .docx or .xlsx")
    } else if has("Index/Document.iwa") {
        Some("a Pages, Numbers or Keynote file; export it as .docx, .xlsx or PDF")
    } else if has("entities.xml") && has("exportDescriptor.properties") {
        Some("a Confluence backup in XML; export the space as HTML")
    } else if has("[Content_Types].xml") {
        Some("an Office file that is no document or workbook; save it as PDF")
    } else {
        None
    }
}

struct Archive<'a> {
    package: Package<'a>,
    input: &'a Input,
    reading: &'a Reading<'a>,
}

impl Archive<'_> {
    fn read(mut self, sink: SourcedSink) -> ControlFlow<()> {
        let is_hidden = |part: &str| part.starts_with('.') || part == "__MACOSX";
        let visible = self.package.entries().iter().filter(|e| !e.name.split('/').any(is_hidden));
        let mut entries: Vec<_> = visible.cloned().collect();
        if entries.is_empty() {
            return sink(self.input, Item::skipped_file("an empty archive"));
        }
        let channels = self.read_slack(&entries, sink)?;
        entries
            .retain(|entry| slack::channel_of(&entry.name).is_none_or(|c| !channels.contains(c)));
        let count = entries.len();
        entries.retain(|entry| !self.is_attachment(&entry.name));
        let mut attachments = count - entries.len();
        let mut databases = notion::Databases::among(&mut entries);
        for entry in &entries {
            let content = match self.package.unpack(entry) {
                Ok(content) => content,
                Err(error) => {
                    sink(&self.member(&entry.name, Vec::new().into()), Item::failed_file(error))?;
                    continue;
                }
            };
            if databases.is_bare_row(&entry.name, &content) {
                continue;
            }
            self.reading.read(
                &self.member(&entry.name, content),
                &mut |input, item| match &item {
                    Item::Skipped { reason, .. } if reason == decode::BINARY => {
                        attachments += 1;
                        Continue(())
                    }
                    Item::Found { found, .. }
                        if databases.is_told(&entry.name, &found.incident) =>
                    {
                        Continue(())
                    }
                    _ => sink(input, item),
                },
            )?;
        }
        if attachments > 0 {
            let reason = format!("{}, such as images", words::count(attachments, "attachment"));
            sink(self.input, Item::Skipped { line: None, reason })?;
        }
        Continue(())
    }

    /// Returns the folders that were channels.
    fn read_slack(&mut self, all: &[Entry], sink: SourcedSink) -> ControlFlow<(), HashSet<String>> {
        let (shown, source) = (self.input.to_string(), self.input.source());
        let package = &mut self.package;
        let mut load = |name: &str| package.bytes(name, limits::FILE_BYTES);
        let channels = slack::channels_among(all.iter().map(|e| e.name.as_str()), &mut load);
        let folders = channels.keys().cloned().collect();
        slack::Export { shown: &shown, source, channels, is_asked_for: false }.read(
            &mut load,
            self.reading,
            sink,
        )?;
        Continue(folders)
    }

    /// Confluence puts what is attached to its pages in a folder beside their index.
    fn is_attachment(&self, name: &str) -> bool {
        let extension = kind::extension(name);
        ATTACHMENTS.split(' ').any(|known| known == extension)
            || name.split_once("attachments/").is_some_and(|(space, _)| {
                self.package.find(&format!("{space}index.html")).is_some()
            })
    }

    fn member(&self, name: &str, content: Spool) -> Input {
        // A date in a source is taken for the incident's, and an archive's is that of the export.
        let own_name = self.input.file_name().unwrap_or_default();
        let source = match self.input.source() {
            outer if outer.is_empty() || time::in_path(&own_name).is_some() => name.to_owned(),
            outer => format!("{outer}/{name}"),
        };
        let file_name = name.rsplit('/').next().unwrap_or(name).to_owned();
        Member { shown: format!("{}/{name}", self.input), source, file_name, content }.into()
    }
}

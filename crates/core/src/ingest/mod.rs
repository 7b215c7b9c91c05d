//! Files to incidents. Importers only parse: nothing here reads or writes the memory.

mod alerts;
mod archive;
mod convert;
mod decode;
mod document;
mod input;
mod json;
mod kind;
pub mod likeness;
mod limits;
mod markup;
mod record;
pub mod runbook;
pub mod shell_history;
mod slack;
mod spool;
mod table;
mod time;

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use alerts::{Alert, Alerts, parse_alerts, tie_to_its_alert};
pub use convert::run_as_converter;
pub use decode::read_text;
pub use document::outline::lines as story_lines;
pub use input::{Input, walk};
use kind::Kind;
pub use time::{DateOrder, parse_time};

use crate::{
    domain::{Incident, Secrets},
    error::{Error, Result},
};

/// One incident as a file tells it.
#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    pub incident: Incident,
    pub identity: Identity,
    /// The incident that this is a record of, when the document says so.
    pub retells: Option<String>,
    /// Those of its fields as they were written. They are hidden once it has been identified.
    pub secrets: Secrets,
}

/// How the next import will know this incident again.
#[derive(Debug, Clone, PartialEq)]
pub enum Identity {
    /// By `incident.id`, among the ids of one system. The empty scope is faildna's own.
    Id { scope: String },
    /// By its text, and after an edit by its file. `part` tells the incidents of one file apart.
    /// Its start is part of what it is known by, and earlier releases may have chosen another.
    Document { text: String, part: String, former_starts: Vec<Option<jiff::Timestamp>> },
    /// By its fields: a row or record without an id.
    Fields,
    /// Release 0.1 read another id or other fields from this record, and may have stored it so.
    Changed { now: Box<Identity>, former: Box<Found> },
}

#[derive(Debug, Default, Clone)]
pub struct Options {
    /// Pairs of a field and the column or key that holds it.
    pub map: Vec<(String, String)>,
    pub date_order: Option<DateOrder>,
}

impl Options {
    pub fn validate(&self) -> Result<()> {
        record::Names::new(&self.map).map(drop)
    }
}

/// What reading an input yields. Lines count from one.
#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Found { line: usize, found: Box<Found> },
    Skipped { line: Option<usize>, reason: String },
    Failed { line: Option<usize>, error: Error },
    Warning { line: Option<usize>, message: String },
    Omitted(Omission),
}

/// What a file has, or points to, that was not read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Omission {
    /// Columns or keys that held something, the wordiest first.
    Names(Vec<String>),
    /// The export goes on, as this sign says.
    Pages(String),
}

impl Item {
    fn read_at(line: usize, result: Result<Found>) -> Self {
        match result {
            Ok(found) => Self::Found { line, found: Box::new(found) },
            Err(error) => Self::Failed { line: Some(line), error },
        }
    }

    fn skipped_file(reason: &str) -> Self {
        Self::Skipped { line: None, reason: reason.to_owned() }
    }

    fn failed_file(error: Error) -> Self {
        Self::Failed { line: None, error }
    }

    /// Turns a line of converted text into one that the user can find, or into none.
    fn renumbered(mut self, renumber: impl Fn(usize) -> Option<usize>) -> Self {
        if let Self::Found { line, .. } = &mut self {
            *line = renumber(*line).unwrap_or(1);
        } else if let Self::Skipped { line, .. }
        | Self::Failed { line, .. }
        | Self::Warning { line, .. } = &mut self
        {
            *line = line.and_then(renumber);
        }
        self
    }
}

type Sink<'a> = &'a mut dyn FnMut(Item) -> ControlFlow<()>;

/// Takes each item with the input that it came from.
type SourcedSink<'a> = &'a mut dyn FnMut(&Input, Item) -> ControlFlow<()>;

/// Hands each incident in `input` to `sink`, until that breaks. The content decides the format.
pub fn read(input: &Input, options: &Options, sink: &mut dyn FnMut(Item) -> ControlFlow<()>) {
    read_sourced(input, options, &mut |_, item| sink(item));
}

/// As [`read`], and names the archive's file, the sheet or the channel that each item is from.
pub fn read_sourced(
    input: &Input,
    options: &Options,
    sink: &mut dyn FnMut(&Input, Item) -> ControlFlow<()>,
) {
    let _ = Reading { options, budget: archive::Budget::default() }.read(input, sink);
}

/// The reading of one input, and of all that is packed in it.
struct Reading<'a> {
    options: &'a Options,
    budget: archive::Budget,
}

impl Reading<'_> {
    fn read(&self, input: &Input, sink: SourcedSink) -> ControlFlow<()> {
        self.try_read(input, sink).unwrap_or_else(|error| sink(input, Item::failed_file(error)))
    }

    fn try_read(&self, input: &Input, sink: SourcedSink) -> Result<ControlFlow<()>> {
        if let Input::Slack(folder) = input {
            return Ok(slack::read_folder(folder, self, sink));
        }
        let raw = decode::Raw::open(input)?;
        match Kind::of(&raw.start, &input.file_name().unwrap_or_default())? {
            Kind::Zip => archive::read(raw.into_seekable(input)?, input, self, sink),
            Kind::Pdf => convert::read_pdf(raw.into_bytes()?, input, self, sink),
            Kind::Mime => convert::read_mime(&raw.into_bytes()?, input, self, sink),
            Kind::Unread(reason) => Ok(sink(input, Item::skipped_file(reason))),
            Kind::Other => Ok(match raw.decode() {
                decode::Content::Binary(reason) => sink(input, Item::skipped_file(reason)),
                decode::Content::Text(stream) => {
                    read_stream(stream, &self.context(input)?, &mut |item| sink(input, item))
                }
            }),
        }
    }

    fn context<'a>(&self, input: &'a Input) -> Result<Context<'a>> {
        let names = record::Names::new(&self.options.map)?;
        Ok(Context { input, names, date_order: self.options.date_order })
    }
}

/// What every importer needs to know besides the text.
struct Context<'a> {
    input: &'a Input,
    names: record::Names,
    date_order: Option<DateOrder>,
}

fn read_stream(stream: decode::Stream, context: &Context, sink: Sink) -> ControlFlow<()> {
    if stream.head.trim().is_empty() && stream.is_short {
        sink(Item::skipped_file("empty"))
    } else if let Some(inner) = stream.inside_fence() {
        read_stream(inner, context, sink)
    } else if let Some(reason) = slack::list_in(&stream.head) {
        sink(Item::skipped_file(reason))
    } else if slack::holds_messages(&stream.head) {
        slack::read_messages(stream, context, sink)
    } else if json::is_json(&stream.head) {
        json::read(stream, context, sink)
    } else if let Some(layout) = table::Layout::find(&stream.head, context) {
        table::read(stream, &layout, context, sink)
    } else {
        match stream.into_text(limits::FILE_BYTES) {
            Ok(text) => document::read(&text, context, sink),
            Err(error) => sink(Item::failed_file(error)),
        }
    }
}

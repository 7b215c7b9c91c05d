//! Files to incidents. Importers only parse: nothing here reads or writes the memory.

mod alerts;
mod decode;
mod document;
mod input;
mod json;
mod limits;
mod markup;
mod record;
pub mod runbook;
pub mod shell_history;
mod table;
mod time;

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use alerts::{Alert, Alerts, parse_alerts};
pub use decode::read_text;
pub use document::outline::lines as story_lines;
pub use input::{Input, walk};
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
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Identity {
    /// By `incident.id`, among the ids of one system. The empty scope is faildna's own.
    Id { scope: String },
    /// By its text, and after an edit by its file. `part` tells the incidents of one file apart.
    Document { text: String, part: String },
    /// By its fields: a row or record without an id.
    Fields,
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
}

impl Item {
    fn read_at(line: usize, result: Result<Found>) -> Self {
        match result {
            Ok(mut found) => {
                alerts::tie_to_its_alert(&mut found.incident);
                Self::Found { line, found: Box::new(found) }
            }
            Err(error) => Self::Failed { line: Some(line), error },
        }
    }

    fn skipped_file(reason: &str) -> Self {
        Self::Skipped { line: None, reason: reason.to_owned() }
    }

    fn failed_file(error: Error) -> Self {
        Self::Failed { line: None, error }
    }
}

type Sink<'a> = &'a mut dyn FnMut(Item) -> ControlFlow<()>;

/// Hands each incident in `input` to `sink`, until that breaks. The content decides the format.
pub fn read(input: &Input, options: &Options, sink: &mut dyn FnMut(Item) -> ControlFlow<()>) {
    let _ = match (decode::open(input), record::Names::new(&options.map)) {
        (Err(error), _) | (_, Err(error)) => sink(Item::failed_file(error)),
        (Ok(decode::Content::Binary(reason)), _) => sink(Item::skipped_file(reason)),
        (Ok(decode::Content::Text(stream)), Ok(names)) => {
            read_stream(stream, &Context { input, names, date_order: options.date_order }, sink)
        }
    };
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

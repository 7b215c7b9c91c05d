//! What of a file was not read, gathered so that it is said once.

use std::{collections::HashMap, ops::ControlFlow};

use crate::{
    domain::words,
    ingest::{Item, Omission, Sink},
    lexicon::text,
    sorting::Sorting,
};

/// An object may have ids for keys, and a new one on every line.
const MOST_NAMES: usize = 200;
const NAME_CHARS: usize = 60;

#[derive(Default)]
pub struct Leftovers {
    /// Of the record that is being read.
    pub line: usize,
    /// Whether each name ever held a phrase, and its place in the file.
    ignored: HashMap<String, (bool, usize)>,
    doubts: Vec<Doubt>,
}

/// A value that was read only in part, and how many more like it there were.
struct Doubt {
    subject: String,
    line: usize,
    message: String,
    more: usize,
}

/// More than a status, a name or a date.
pub fn is_phrase(value: &str) -> bool {
    text::word_count(text::clip(value, 200)) >= 3
}

impl Leftovers {
    pub fn ignore(&mut self, name: &str, held_a_phrase: bool) {
        let (name, place) = (text::clip(name, NAME_CHARS), self.ignored.len());
        // Phrases get room of their own, among the thousands of columns that Jira exports.
        let room = if held_a_phrase { 2 * MOST_NAMES } else { MOST_NAMES };
        match self.ignored.get_mut(name) {
            Some((had_phrase, _)) => *had_phrase |= held_a_phrase,
            None if place < room => drop(self.ignored.insert(name.into(), (held_a_phrase, place))),
            None => {}
        }
    }

    /// Only the first about each `subject` is worded.
    pub fn doubt(&mut self, subject: &str, message: impl FnOnce() -> String) {
        let (line, is_full) = (self.line, self.doubts.len() == MOST_NAMES);
        match self.doubts.iter_mut().find(|doubt| doubt.subject == subject) {
            Some(doubt) => doubt.more += 1,
            None if is_full => {}
            None => {
                let (subject, message) = (subject.to_owned(), message());
                self.doubts.push(Doubt { subject, line, message, more: 0 });
            }
        }
    }

    /// The names that held phrases come first: they are the likeliest to matter.
    pub fn report(self, sink: Sink) -> ControlFlow<()> {
        for Doubt { line, mut message, more, .. } in self.doubts {
            if more > 0 {
                message += &format!(" (and {} like it)", words::count(more, "other"));
            }
            sink(Item::Warning { line: Some(line), message })?;
        }
        let mut ignored: Vec<_> = self.ignored.into_iter().collect();
        ignored.order_by_key(|(_, (had_phrase, place))| (!had_phrase, *place));
        if ignored.is_empty() {
            return ControlFlow::Continue(());
        }
        sink(Item::Omitted(Omission::Names(ignored.into_iter().map(|(name, _)| name).collect())))
    }
}

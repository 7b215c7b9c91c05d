//! Finds the records in JSON and JSON Lines.

use std::{
    collections::HashMap,
    io::{BufRead, Read},
    ops::ControlFlow::{self, Continue},
};

use serde_json::{Map, Value, value::RawValue};

use super::{
    Context, DateOrder, Item, Omission, Sink, alerts,
    decode::{self, Stream},
    limits,
    record::{self, Field, Leftovers, Names, paging},
    time::OrderClues,
};
use crate::{
    error::Error,
    lexicon::text::{Lines, patterns},
};

/// Keys under which APIs put their records.
const ENVELOPES: [&str; 9] =
    ["incidents", "incident", "data", "event", "issues", "records", "result", "results", "items"];
/// These are as often a part of a record, so they count only where nothing beside them is a title.
const LIKELY_ENVELOPES: &str = "issue tickets ticket workItems value values messages repository \
    search nodes edges node users channels teams";
const ENVELOPE_DEPTH: usize = 8;

patterns! {
    /// `[[` also opens a wiki's link and AsciiDoc's anchor.
    JSON_START = r#"^\s*(?:(?:#|//)[^\n]*\n\s*)*(?:\{\s*["}]|\[\s*(?:\{\s*["}]|\]\s*$
        |\[[\s\[]*(?:["{\]]|-?[0-9.]+\s*(?:,|\]\s*(?:,|\]\s*$))|$)))"#;
    RECORD_LINE = r#"(?m)^\{ ?"[^\n]*\}[ \t]*$"#;
}

pub fn is_json(head: &str) -> bool {
    // A damaged first line must not turn the records after it into a document.
    let lines = || head.lines().filter(|line| !line.trim().is_empty()).take(20);
    let is_mostly_records =
        lines().filter(|l| RECORD_LINE.is_match(l)).count() * 2 > lines().count();
    is_mostly_records || JSON_START.is_match(head) && !starts_with_front_matter(head)
}

/// Hugo allows a JSON object above a Markdown page.
fn starts_with_front_matter(head: &str) -> bool {
    head.split_once("\n}\n").is_some_and(|(_, rest)| rest.trim_start().starts_with('#'))
}

pub fn read(stream: Stream, context: &Context, sink: Sink) -> ControlFlow<()> {
    let order = context.date_order.or_else(|| OrderClues::of(&stream.head).order());
    let mut reader = Reader { context, order, sink, records: 0, tally: Tally::default() };
    if is_one_record_a_line(&stream.head) {
        reader.read_lines(stream.bytes)?;
    } else {
        match stream.into_text(limits::JSON_BYTES) {
            Ok(text) => reader.read_whole(&text)?,
            Err(error) => reader.emit(Item::failed_file(error.hint("convert it to JSON Lines")))?,
        }
    }
    reader.finish()
}

fn is_one_record_a_line(head: &str) -> bool {
    let mut lines = head.lines().map(str::trim_end).filter(|line| !is_filler(line));
    let first = lines.next().unwrap_or_default();
    let is_cut_short = first.len() >= limits::HEAD_BYTES / 4;
    !first.trim_start().starts_with('[')
        && lines.next().is_some_and(|second| {
            first.ends_with('}') && !is_cut_short || RECORD_LINE.is_match(second)
        })
}

fn is_filler(line: &str) -> bool {
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\x1a');
    line.is_empty() || line.starts_with('#') || line.starts_with("//")
}

struct Reader<'a> {
    context: &'a Context<'a>,
    order: Option<DateOrder>,
    sink: Sink<'a>,
    records: usize,
    tally: Tally,
}

/// What is said about the file as a whole, at its end.
#[derive(Default)]
struct Tally {
    /// The objects met, whatever became of them.
    objects: usize,
    /// Objects that are no incidents, held back in case the file has nothing else.
    others: Vec<(usize, String)>,
    /// Of the last envelope.
    sign_of_more: Option<String>,
    has_envelope: bool,
    is_github: bool,
    /// What the envelope calls Jira's custom fields.
    field_names: Option<Map<String, Value>>,
    leftovers: Leftovers,
}

/// A file that opens with more objects that are no incidents has each reported.
const MOST_OTHERS_HELD: usize = 100_000;

impl Reader<'_> {
    fn emit(&mut self, item: Item) -> ControlFlow<()> {
        self.records += 1;
        for (line, reason) in std::mem::take(&mut self.tally.others) {
            (self.sink)(Item::Skipped { line: Some(line), reason })?;
        }
        (self.sink)(item)
    }

    fn skip(&mut self, line: usize, reason: String) -> ControlFlow<()> {
        if self.records > 0 || self.tally.others.len() == MOST_OTHERS_HELD {
            return self.emit(Item::Skipped { line: Some(line), reason });
        }
        self.tally.others.push((line, reason));
        Continue(())
    }

    fn finish(self) -> ControlFlow<()> {
        let Tally { objects, others, sign_of_more, has_envelope, is_github, leftovers, .. } =
            self.tally;
        if self.records == 0 {
            let reason = others.first().map_or("holds no incidents", |(_, reason)| reason);
            return (self.sink)(Item::skipped_file(reason));
        }
        let at_limit =
            || paging::sign_of_limit("github", objects).filter(|_| is_github && !has_envelope);
        if let Some(sign) = sign_of_more.or_else(at_limit) {
            (self.sink)(Item::Omitted(Omission::Pages(sign)))?;
        }
        leftovers.report(self.sink)
    }

    fn fail(&mut self, line: usize, error: Error) -> ControlFlow<()> {
        self.emit(Item::Failed { line: Some(line), error })
    }

    fn read_lines(&mut self, mut bytes: Box<dyn BufRead>) -> ControlFlow<()> {
        let mut buffer = Vec::new();
        let mut line = 0;
        loop {
            buffer.clear();
            let mut bounded = bytes.by_ref().take(limits::RECORD_BYTES as u64 + 1);
            match bounded.read_until(b'\n', &mut buffer) {
                Ok(0) => return Continue(()),
                Ok(length) if length > limits::RECORD_BYTES => {
                    line += 1;
                    self.fail(line, record_too_large())?;
                    if !buffer.ends_with(b"\n") && bytes.skip_until(b'\n').is_err() {
                        return Continue(());
                    }
                }
                Ok(_) => {
                    for text in decode::to_text(&buffer).trim_end().split('\r') {
                        line += 1;
                        // Files joined with `cat` keep their byte order marks.
                        let text = text.trim_start_matches('\u{feff}').trim().trim_end_matches(',');
                        if !is_filler(text) {
                            self.visit(text, text, &mut Lines::new(text, line), 0)?;
                        }
                    }
                }
                Err(error) => return self.fail(line + 1, decode::cannot_read(&error)),
            }
        }
    }

    fn read_whole(&mut self, text: &str) -> ControlFlow<()> {
        let filler: usize =
            text.split_inclusive('\n').take_while(|l| is_filler(l)).map(str::len).sum();
        let mut lines = Lines::new(text, 1);
        let first_line = lines.at(filler);
        let json = crate::lexicon::text::after(text, filler).trim_end_matches(['\x1a', '\n']);
        for value in serde_json::Deserializer::from_str(json).into_iter::<&RawValue>() {
            match value {
                Ok(value) => self.visit(value.get(), text, &mut lines, 0)?,
                Err(error) => {
                    return self.fail(first_line + error.line().saturating_sub(1), invalid(&error));
                }
            }
        }
        Continue(())
    }

    /// `json` is a slice of `whole`. Envelopes stay unparsed, so one record is in memory at a time.
    fn visit(
        &mut self,
        json: &str,
        whole: &str,
        lines: &mut Lines,
        depth: usize,
    ) -> ControlFlow<()> {
        let line = lines.at(json.as_ptr().addr().saturating_sub(whole.as_ptr().addr()));
        if depth < ENVELOPE_DEPTH {
            if json.starts_with('[')
                && let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json)
            {
                return items
                    .iter()
                    .try_for_each(|item| self.visit(item.get(), whole, lines, depth + 1));
            }
            let keys: Keys = serde_json::from_str(json).unwrap_or_default();
            if let Some(inner) = contents(&keys, &self.context.names)
                && !(keys.contains_key("action") && is_notification(json))
            {
                let before = self.tally.objects;
                (self.tally.sign_of_more, self.tally.has_envelope) = (None, true);
                let names =
                    keys.get("names").filter(|names| names.get().len() <= limits::RECORD_BYTES);
                self.tally.field_names =
                    names.and_then(|names| serde_json::from_str(names.get()).ok());
                self.visit(inner.get(), whole, lines, depth + 1)?;
                let Tally { objects, sign_of_more, .. } = &mut self.tally;
                if sign_of_more.is_none() {
                    *sign_of_more = paging::sign_of_more(&keys, *objects - before, *objects);
                }
                return Continue(());
            }
        }
        self.tally.objects += 1;
        if json.len() > limits::RECORD_BYTES {
            return self.fail(line, record_too_large());
        }
        match serde_json::from_str::<Value>(json) {
            Err(error) => self.fail(line, invalid(&error)),
            Ok(value) if value.get("symptoms").is_none() && alerts::is_alert(&value) => {
                let reason = "alerts, not incidents; pass it to recall or decide with --alert";
                if self.records > 0 {
                    return self.emit(Item::Skipped { line: Some(line), reason: reason.into() });
                }
                self.emit(Item::skipped_file(reason))?;
                ControlFlow::Break(())
            }
            Ok(value) => self.read_record(&value, line),
        }
    }

    fn read_record(&mut self, value: &Value, line: usize) -> ControlFlow<()> {
        if let Some(reason) = record::reason_to_skip(value, &self.context.names) {
            return self.skip(line, reason);
        }
        let Tally { field_names, leftovers, is_github, .. } = &mut self.tally;
        leftovers.line = line;
        let found =
            record::from_json(value, field_names.as_ref(), self.context, self.order, leftovers);
        *is_github |= ["number", "title"].iter().all(|key| value.get(key).is_some())
            && ["body", "url", "createdAt"].iter().any(|key| value.get(key).is_some());
        self.emit(Item::read_at(line, found))
    }
}

type Keys<'a> = HashMap<String, &'a RawValue>;

/// Sentry's webhook wraps the same issue that its API lists as a record.
fn is_notification(json: &str) -> bool {
    json.len() <= limits::RECORD_BYTES
        && serde_json::from_str(json).is_ok_and(|value| alerts::is_alert(&value))
}

/// What an envelope holds.
fn contents<'a>(keys: &Keys<'a>, names: &Names) -> Option<&'a RawValue> {
    if ["symptoms", "title", "summary", "description"].iter().any(|key| keys.contains_key(*key)) {
        return None;
    }
    let is_title = |(key, value): (&String, &&RawValue)| {
        let field = || names.meaning(key).and_then(|meaning| meaning.field());
        value.get().starts_with('"') && field().is_some_and(Field::tells_the_problem)
    };
    let is_mapped_into =
        |key: &str| names.mapped_columns().any(|path| path.split('.').next() == Some(key));
    let envelopes = || ENVELOPES.into_iter().chain(LIKELY_ENVELOPES.split(' '));
    let (rank, key, inner) = keys
        .iter()
        .filter(|(_, inner)| inner.get().starts_with(['[', '{']))
        .filter_map(|(key, inner)| {
            Some((envelopes().position(|name| name.eq_ignore_ascii_case(key))?, key, *inner))
        })
        .min_by_key(|(rank, ..)| *rank)?;
    let is_record = || {
        is_mapped_into(key)
            || keys.iter().any(is_title)
            || keys.contains_key("fields")
            || keys.contains_key("attempts")
    };
    (rank < ENVELOPES.len() || !is_record()).then_some(inner)
}

fn record_too_large() -> Error {
    limits::too_large("the record", limits::RECORD_BYTES).hint("put one incident on each line")
}

fn invalid(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Error::new(format!("invalid JSON at column {}: {cause}", error.column()))
        .hint("correct it and import again")
}

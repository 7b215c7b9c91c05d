//! Postmortems and notes. Every format becomes Markdown, and that becomes blocks, which are read.

mod attempts;
mod blocks;
mod facts;
mod front_matter;
mod grids;
mod html;
mod markdown;
mod names;
pub mod outline;
mod parts;
mod sections;
mod skip;
mod start;
mod story;
mod told;
mod updates;

use std::{
    borrow::Cow,
    collections::HashMap,
    ops::ControlFlow::{self, Continue},
};

use blocks::Block;
use facts::Facts;
use front_matter::FrontMatter;
use markdown::Markdown;
use sections::Role;
pub use story::{is_one_statement, read_fields};

use super::{
    Context, DateOrder, Found, Identity, Item, Sink, limits,
    time::{OrderClues, mentions},
};
use crate::{domain::Incident, lexicon::text};

pub fn read(original: &str, context: &Context, sink: Sink) -> ControlFlow<()> {
    let original = without_clutter(original);
    if original.len() > limits::DOCUMENT_BYTES {
        return sink(Item::failed_file(limits::too_much_text()));
    }
    let source = context.input.source();
    let markdown = match Markdown::of(&original, source) {
        Ok(markdown) => markdown,
        Err(error) => return sink(Item::failed_file(error)),
    };
    let whole = &*markdown.text;
    let (front, body_start) = FrontMatter::split(whole);
    if front.is_malformed {
        let message = "the front matter does not parse, so only its `key: value` lines were read";
        sink(Item::Warning { line: Some(1), message: message.to_owned() })?;
    }
    let body = text::after(whole, body_start);
    let blocks = blocks::parse(body, text::Lines::new(whole, 1).at(body_start));
    let order = context.date_order.or_else(|| OrderClues::of(whole).order());
    let order = order.or_else(|| mentions::order_by_nearness(whole, source));
    let spans = parts::split(&blocks, front.get(&["title"]).as_deref());
    if spans.len() == 1 {
        let (text, known_by) = (markdown.words(), markdown.known_by());
        let report = Report { blocks: &blocks, front: &front, text, known_by, part: "", line: 1 };
        return report.read(source, order, sink);
    }
    let mut headings = HashMap::new();
    let shared = front.shared();
    for span in spans {
        let end = blocks.get(span.end).map_or(body.len(), |next| next.offset);
        let Some(blocks @ [first, ..]) = blocks.get(span) else { continue };
        let count = headings.entry(&first.text).and_modify(|count| *count += 1).or_insert(1);
        let part =
            if *count == 1 { first.text.clone() } else { format!("{} ({count})", first.text) };
        let text = body.get(first.offset..end).unwrap_or(&first.text).trim();
        let line = if markdown.is_converted() { 1 } else { first.line };
        Report { blocks, front: &shared, text, known_by: text, part: &part, line }
            .read(source, order, sink)?;
    }
    Continue(())
}

/// Whether a report would use these words as a heading or a label.
pub fn is_label(name: &str) -> bool {
    names::role_named(name).is_some()
}

/// Drops embedded images, padding, and the colour codes of pasted terminal output.
fn without_clutter(document: &str) -> Cow<'_, str> {
    text::patterns! {
        CLUTTER = r"data:[a-z]+/[a-z0-9.+-]+;base64,[a-z0-9+/=]+|\x1b\[[0-9;]*[a-z]|\x00";
    }
    CLUTTER.replace_all(document, "")
}

/// The part of a document that tells one incident.
struct Report<'a> {
    blocks: &'a [Block],
    front: &'a FrontMatter,
    text: &'a str,
    /// The text by which the next import knows it again.
    known_by: &'a str,
    /// Empty when it is the whole document.
    part: &'a str,
    line: usize,
}

impl Report<'_> {
    fn read(&self, source: &str, order: Option<DateOrder>, sink: Sink) -> ControlFlow<()> {
        let (heading, body) = facts::split_title(self.blocks);
        let body = grids::as_pairs(updates::in_order(body, order));
        let passages = sections::assign(&body);
        let facts = Facts { front: self.front, passages: &passages, order };
        let id = facts.id();
        let heading = heading.map_or("", |block| block.text.as_str());
        let title = match facts.stated(&["title"], Role::Title) {
            title if title.is_empty() || title == id => heading.to_owned(),
            title => title,
        };
        // A log's name and date say nothing about each of its entries.
        let path = if self.part.is_empty() { source } else { "" };
        let titles = format!("{title}\n{heading}");
        let told = told::in_passages(&passages, order);
        let start = facts.start(&titles, path, &told);
        let chosen = start.clone().ok().flatten();
        let started_at = chosen.map(|start| start.at);
        let story = story::tell(&passages, attempts::Calendar { start: started_at, order });
        let stated_symptoms = self.front.get(&["symptoms"]);
        let mut extraction = story.extraction;
        extraction.iter_mut().for_each(|read| read.symptoms &= stated_symptoms.is_none());
        let told_symptoms = Some(story.symptoms).filter(|symptoms| !symptoms.is_empty());
        let symptoms = stated_symptoms
            .or(told_symptoms)
            .or_else(|| self.front.get(&["summary", "description"]))
            .unwrap_or_else(|| title.clone());
        let cause = self.front.get(&["cause", "rootcause"]).unwrap_or(story.cause);
        let own_url =
            self.front.get(&["source", "url", "permalink"]).filter(|url| text::is_url(url));
        let mut incident = Incident {
            title: text::clip(&title, limits::TITLE_CHARS).to_owned(),
            symptoms: text::clip(&symptoms, limits::SYMPTOMS_CHARS).to_owned(),
            cause: text::clip(&cause, limits::CAUSE_CHARS).to_owned(),
            service: facts.service(),
            alert: facts.stated(&["alert", "alertname"], Role::Alert),
            source: own_url.unwrap_or_else(|| source.to_owned()),
            started_at,
            start_guessed_from: chosen.and_then(|start| start.guess),
            ended_at: facts.end().filter(|end| started_at.is_none_or(|start| start <= *end)),
            environment: self.front.environment(),
            details: story.details,
            extras: story.extras,
            extraction,
            attempts: story.attempts,
            id,
            ..Incident::default()
        };
        let line = Some(self.line).filter(|_| !self.part.is_empty());
        let is_declared = self.front.get(&["faildna", "symptoms"]).is_some();
        let objection = skip::reason_to_skip(&incident, &passages, path).filter(|_| !is_declared);
        if let Some(reason) =
            objection.or(incident.symptoms.is_empty().then_some("tells of no symptoms"))
        {
            return sink(Item::Skipped { line, reason: reason.to_owned() });
        }
        if !outline::keep_other_words(&mut incident, self.text) {
            let limit = limits::DETAILS_CHARS + limits::EXTRAS_CHARS;
            let message =
                format!("only its first {limit} characters are kept; take out pasted logs");
            sink(Item::Warning { line, message })?;
        }
        // The story is worth more than its date.
        if let Err(error) = start {
            let line = self.line_of_value(&error.message).or(line);
            sink(Item::Warning { line, message: format!("imported without a date: {error}") })?;
        }
        let found = Found {
            identity: Identity::Document {
                text: self.known_by.to_owned(),
                part: self.part.to_owned(),
                former_starts: facts.former_starts(&titles, path, &told),
            },
            incident,
            retells: self.front.get(&["faildna"]),
            secrets: crate::domain::Secrets::found_in(self.text),
        };
        sink(Item::read_at(self.line, Ok(found)))
    }

    /// Where the value that a message quotes stands.
    fn line_of_value(&self, message: &str) -> Option<usize> {
        let offset = self.text.find(message.split('"').nth(1)?)?;
        Some(text::Lines::new(self.text, self.line).at(offset))
    }
}

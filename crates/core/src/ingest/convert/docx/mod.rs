//! DOCX, as Word, Google Docs, LibreOffice and pandoc write it.

mod body;
mod styles;
mod xml;

use std::collections::{BTreeMap, HashMap};

use body::{Paragraph, Part};
use jiff::Timestamp;
use styles::{Role, Styles};
use xml::Step;

use super::{
    Converted,
    blocks::{self, Block, Span},
};
use crate::{
    error::Result,
    ingest::{archive::Package, limits},
    lexicon::text,
};

/// Every file made with python-docx inherits this date from its template.
const TEMPLATE_DATE: &str = "2013-12-23T23:15:00Z";
const HEADING_CHARS: usize = 160;

pub fn convert(package: &mut Package, main: &str) -> Result<Converted> {
    let mut part = |name: &str| -> Result<String> {
        let bytes = package.bytes(name, limits::XML_BYTES)?.unwrap_or_default();
        Ok(match String::from_utf8(bytes) {
            Ok(text) => text,
            // It heeds the mark with which UTF-16 starts.
            Err(other) => encoding_rs::UTF_8.decode(other.as_bytes()).0.into_owned(),
        })
    };
    let styles = Styles::parse(&part("word/styles.xml")?)?;
    let links = links_in(&part(&format!("{}.rels", main.replace("word/", "word/_rels/")))?)?;
    let parts = body::parse(&part(main)?, &styles, &links)?;
    let conventions = Conventions::of(&parts);
    let mut blocks = conventions.blocks(parts);
    let notes = body::parse(&part("word/footnotes.xml")?, &styles, &HashMap::new())?;
    if !notes.is_empty() {
        blocks.push(Block::Heading(2, "References".to_owned()));
        blocks.extend(conventions.blocks(notes));
    }
    // The text is worth more than its properties.
    let properties = part("docProps/core.xml").and_then(|xml| properties_in(&xml));
    Ok(Converted { markdown: blocks::to_markdown(blocks), ..properties.unwrap_or_default() })
}

fn links_in(relationships: &str) -> Result<HashMap<String, String>> {
    let mut links = HashMap::new();
    xml::walk(relationships, &[], |step| {
        if let Step::Open(link) = step
            && links.len() < limits::DOCX_PIECES
        {
            links.extend(link.get("Id").zip(link.get("Target")));
        }
        Ok(())
    })?;
    Ok(links)
}

fn properties_in(core: &str) -> Result<Converted> {
    let (mut properties, mut value) = (Converted::default(), String::new());
    xml::walk(core, &[], |step| {
        match step {
            Step::Open(_) => value.clear(),
            Step::Text(text) => value += text,
            Step::Close("title") if !matches!(value.trim(), "" | "Word Document") => {
                properties.title = Some(text::clip(&value, limits::TITLE_CHARS).to_owned());
            }
            Step::Close("created") if value != TEMPLATE_DATE => {
                properties.created = value.parse().ok().filter(|at| *at > Timestamp::UNIX_EPOCH);
            }
            Step::Close(_) => {}
        }
        Ok(())
    })?;
    Ok(properties)
}

/// How this writer marks things. Many never use a style, and only make the text larger.
struct Conventions {
    body_size: u32,
    /// The sizes of the text that is enlarged by hand, ascending.
    heading_sizes: Vec<u32>,
    has_heading_styles: bool,
    has_title_style: bool,
    /// So a typewriter font does not mean code.
    is_typed: bool,
}

impl Conventions {
    fn of(parts: &[Part]) -> Self {
        let mut all = Vec::new();
        paragraphs_in(parts, &mut all);
        let length = |p: &Paragraph| p.spans.iter().map(|span| span.text.len()).sum::<usize>();
        let prose = || all.iter().filter(|p| matches!(p.format.role, None | Some(Role::Body)));
        let mut by_size = BTreeMap::<u32, usize>::new();
        prose().for_each(|p| *by_size.entry(p.size.unwrap_or(0)).or_default() += length(p));
        let proportional: usize =
            prose().filter(|p| p.has_proportional_text).map(|p| length(p)).sum();
        let total: usize = by_size.values().sum();
        // The largest size that is common: tables and pasted logs are often smaller than the prose.
        let common = by_size.iter().rfind(|(_, length)| **length * 4 >= total);
        let body_size = common.map_or(u32::MAX, |(size, _)| *size);
        let roles = || all.iter().filter_map(|paragraph| paragraph.format.role);
        Self {
            body_size,
            heading_sizes: by_size.into_keys().filter(|size| *size > body_size).collect(),
            has_heading_styles: roles().any(|role| matches!(role, Role::Heading(_))),
            has_title_style: roles().any(|role| role == Role::Title),
            is_typed: proportional * 10 < total,
        }
    }

    fn blocks(&self, parts: Vec<Part>) -> Vec<Block> {
        let block = |part| match part {
            Part::Paragraph(paragraph) => self.block(paragraph),
            Part::Table(rows) => {
                let row = |row: Vec<_>| row.into_iter().map(|cell| self.blocks(cell)).collect();
                Block::Table(rows.into_iter().map(row).collect())
            }
        };
        parts.into_iter().map(block).collect()
    }

    fn block(&self, paragraph: Paragraph) -> Block {
        let Paragraph { format, spans, size, has_proportional_text } = paragraph;
        let text = blocks::plain(&spans);
        let is_short = text.chars().count() <= HEADING_CHARS;
        let below_title = usize::from(self.has_title_style);
        match format.role.unwrap_or(Role::Body) {
            Role::Title => Block::Heading(1, text),
            Role::Heading(level) if is_short || level == 1 => {
                Block::Heading(level + below_title, text)
            }
            Role::Date if !text.contains(": ") => {
                Block::Paragraph(vec![Span::plain(format!("Date: {text}"))])
            }
            Role::Code => Block::Code(text),
            Role::Quote => Block::Quote(spans),
            _ if format.is_listed == Some(true) => {
                Block::Item(format.list_level.unwrap_or(0) + 1, spans)
            }
            _ if !has_proportional_text && !self.is_typed => Block::Code(text),
            Role::Body if is_short && !text.trim_end().ends_with('.') => {
                match size.and_then(|size| self.level_of(size)) {
                    Some(level) => Block::Heading(level + below_title, text),
                    None => Block::Paragraph(spans),
                }
            }
            _ => Block::Paragraph(spans),
        }
    }

    /// Beside heading styles, only the title is ever made by hand.
    fn level_of(&self, size: u32) -> Option<usize> {
        let level = self.heading_sizes.len() - self.heading_sizes.binary_search(&size).ok()?;
        let growth = f64::from(size) / f64::from(self.body_size);
        let is_title = level == 1 && growth >= 1.4 && !self.has_title_style;
        (is_title || growth >= 1.15 && !self.has_heading_styles).then_some(level)
    }
}

fn paragraphs_in<'a>(parts: &'a [Part], all: &mut Vec<&'a Paragraph>) {
    for part in parts {
        match part {
            Part::Paragraph(paragraph) => all.push(paragraph),
            Part::Table(rows) => rows.iter().flatten().for_each(|cell| paragraphs_in(cell, all)),
        }
    }
}

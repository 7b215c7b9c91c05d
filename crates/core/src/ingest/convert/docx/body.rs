//! The paragraphs and tables of a Word document, as it reads with every change accepted.

use std::collections::HashMap;

use super::{
    styles::{Format, Role, Styles},
    xml::{self, Element, Step},
};
use crate::{
    error::{Error, Result},
    ingest::{convert::blocks::Span, limits},
};

/// Deleted text, earlier formatting, the second copy of a drawing, and phonetic guides.
const UNREAD: [&str; 11] = [
    "del",
    "moveFrom",
    "pPrChange",
    "rPrChange",
    "tcPrChange",
    "sdtEndPr",
    "Fallback",
    "rt",
    "tabs",
    "sectPr",
    "tblPr",
];
const LONGEST_LINK: usize = 2_000;

pub enum Part {
    Paragraph(Paragraph),
    Table(Vec<Vec<Vec<Part>>>),
}

#[derive(Default)]
pub struct Paragraph {
    pub format: Format,
    pub spans: Vec<Span>,
    /// Of its smallest text.
    pub size: Option<u32>,
    pub has_proportional_text: bool,
}

/// A content control.
#[derive(Default)]
struct Control {
    /// It shows a prompt, or a table of contents.
    is_unread: bool,
    /// The day picked, which unlike the text shown is never ambiguous.
    day: Option<String>,
}

struct Parser<'a> {
    styles: &'a Styles,
    links: &'a HashMap<String, String>,
    /// The body, and each cell that is open.
    containers: Vec<Vec<Part>>,
    /// More than one is open inside a text box.
    paragraphs: Vec<Paragraph>,
    tables: Vec<Vec<Vec<Vec<Part>>>>,
    controls: Vec<Control>,
    run: Format,
    link: Option<String>,
    in_paragraph_properties: bool,
    in_run_properties: bool,
    in_text: bool,
    pieces: usize,
    bytes: usize,
}

pub fn parse(xml: &str, styles: &Styles, links: &HashMap<String, String>) -> Result<Vec<Part>> {
    let mut parser = Parser {
        styles,
        links,
        containers: vec![Vec::new()],
        paragraphs: Vec::new(),
        tables: Vec::new(),
        controls: Vec::new(),
        run: Format::default(),
        link: None,
        in_paragraph_properties: false,
        in_run_properties: false,
        in_text: false,
        pieces: 0,
        bytes: 0,
    };
    xml::walk(xml, &UNREAD, |step| {
        match step {
            Step::Open(element) => parser.open(element),
            Step::Close(name) => parser.close(name),
            Step::Text(text) if parser.in_text => parser.write(&text.replace(['\r', '\n'], " ")),
            Step::Text(_) => {}
        }
        parser.check_size()
    })?;
    Ok(parser.containers.into_iter().flatten().collect())
}

impl Parser<'_> {
    fn open(&mut self, element: &Element) {
        match element.name() {
            "pPr" => self.in_paragraph_properties = true,
            "rPr" => self.in_run_properties = true,
            // These are the properties of the paragraph's own mark.
            _ if self.in_paragraph_properties && self.in_run_properties => {}
            name if self.in_paragraph_properties => {
                let Some(Paragraph { format, .. }) = self.paragraphs.last_mut() else { return };
                match name {
                    "pStyle" => *format = format.over(self.styles.resolve(&element.value())),
                    _ => format.note(element),
                }
            }
            "rStyle" => self.run = self.run.over(self.styles.resolve(&element.value())),
            _ if self.in_run_properties => self.run.note(element),
            "p" => self.paragraphs.push(Paragraph::default()),
            "r" => self.run = Format::default(),
            "t" => self.in_text = true,
            "tab" | "ptab" => self.write("\t"),
            "br" | "cr" => self.write("\n"),
            "noBreakHyphen" => self.write("-"),
            "hyperlink" => {
                let target = element.get("id").and_then(|id| self.links.get(&id));
                let target = target.filter(|url| url.len() <= LONGEST_LINK);
                self.link = Some(target.map_or("#", String::as_str).to_owned());
            }
            "tbl" => self.tables.push(Vec::new()),
            "tr" => self.tables.last_mut().into_iter().for_each(|rows| rows.push(Vec::new())),
            "tc" => self.containers.push(Vec::new()),
            "sdt" => self.controls.push(Control::default()),
            _ => self.describe_control(element),
        }
        self.pieces += usize::from(matches!(element.name(), "p" | "tbl" | "tr" | "tc"));
    }

    fn describe_control(&mut self, element: &Element) {
        let Some(control) = self.controls.last_mut() else { return };
        match element.name() {
            "showingPlcHdr" => control.is_unread |= element.is_on(),
            "docPartGallery" => control.is_unread |= element.value() == "Table of Contents",
            "date" => control.day = element.get("fullDate").and_then(|d| Some(d.get(..10)?.into())),
            "dateFormat" if element.value().contains(['h', 'H']) => control.day = None,
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "pPr" => self.in_paragraph_properties = false,
            "rPr" => self.in_run_properties = false,
            _ if self.in_paragraph_properties || self.in_run_properties => {}
            "t" => self.in_text = false,
            "hyperlink" => self.link = None,
            "sdt" => drop(self.controls.pop()),
            "p" => {
                let is_shown = |p: &Paragraph| {
                    p.format.role != Some(Role::Contents)
                        && p.spans.iter().any(|span| !span.text.trim().is_empty())
                };
                let paragraph = self.paragraphs.pop().filter(is_shown);
                self.add(paragraph.map(Part::Paragraph));
            }
            "tc" if self.containers.len() > 1 => {
                let row = self.tables.last_mut().and_then(|rows| rows.last_mut());
                row.into_iter().zip(self.containers.pop()).for_each(|(row, cell)| row.push(cell));
            }
            "tbl" => {
                let mut rows = self.tables.pop().unwrap_or_default();
                rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
                self.add((!rows.is_empty()).then_some(Part::Table(rows)));
            }
            _ => {}
        }
    }

    fn add(&mut self, part: Option<Part>) {
        if let Some(container) = self.containers.last_mut() {
            container.extend(part);
        }
    }

    fn write(&mut self, text: &str) {
        let Some(paragraph) = self.paragraphs.last_mut() else { return };
        let format = self.run.over(paragraph.format);
        let is_on = |switch| switch == Some(true);
        let is_unread = self.controls.iter().any(|control| control.is_unread);
        if is_unread || is_on(format.is_struck) || is_on(format.is_hidden) {
            return;
        }
        let day = self.controls.last_mut().and_then(|control| {
            control.is_unread = control.day.is_some();
            control.day.take()
        });
        let text = day.unwrap_or_else(|| text.replace('\u{ad}', "").replace('\u{2011}', "-"));
        if !text.trim().is_empty() {
            let size = format.size.or(self.styles.size).unwrap_or(20);
            paragraph.size = Some(paragraph.size.map_or(size, |smallest| smallest.min(size)));
            paragraph.has_proportional_text |= !is_on(format.is_monospace);
        }
        self.bytes += text.len();
        let style = (is_on(format.is_bold), is_on(format.is_italic), &self.link);
        match paragraph.spans.last_mut() {
            Some(last) if (last.is_bold, last.is_italic, &last.link) == style => last.text += &text,
            _ => {
                let link = self.link.clone();
                self.pieces += 1;
                self.bytes += link.as_ref().map_or(0, String::len);
                paragraph.spans.push(Span { text, is_bold: style.0, is_italic: style.1, link });
            }
        }
    }

    fn check_size(&self) -> Result<()> {
        if self.bytes > limits::DOCUMENT_BYTES {
            return Err(limits::too_much_text());
        }
        if self.pieces > limits::DOCX_PIECES {
            let cause = format!("more than {} paragraphs, cells and runs", limits::DOCX_PIECES);
            return Err(Error::new(cause).hint("split it"));
        }
        Ok(())
    }
}

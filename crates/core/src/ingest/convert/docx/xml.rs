//! XML as a stream of openings, closings and text, without namespaces.

use quick_xml::{
    Reader, XmlVersion,
    escape::resolve_predefined_entity,
    events::{BytesStart, Event},
};

use crate::{
    error::{Error, Result},
    ingest::{kind, limits},
};

pub struct Element<'a>(BytesStart<'a>);

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let mut all = attributes.with_checks(false).map_while(Result::ok);
        let found = all.find(|attribute| attribute.key.local_name().into_inner() == name)?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub fn value(&self) -> String {
        self.get("val").unwrap_or_default()
    }

    /// A switch such as `<w:b/>` is on unless it says otherwise.
    pub fn is_on(&self) -> bool {
        !matches!(self.value().as_str(), "0" | "false" | "off")
    }
}

pub enum Step<'a> {
    Open(&'a Element<'a>),
    Close(&'a str),
    Text(&'a str),
}

/// Leaves out the elements named in `unread`, with all that is inside them. Entities that a
/// document declares are never expanded.
pub fn walk(xml: &str, unread: &[&str], mut visit: impl FnMut(Step) -> Result<()>) -> Result<()> {
    let damaged = || Error::new("damaged: its XML is broken or cut short").hint(kind::SAVE_AGAIN);
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut depth, mut unread_depth) = (0, 0);
    loop {
        match reader.read_event().map_err(|_| damaged())? {
            Event::Start(_) if depth == limits::XML_DEPTH => {
                return Err(Error::new(format!("XML nested more than {depth} deep"))
                    .hint("save it as PDF or plain text"));
            }
            Event::Start(start) => {
                depth += 1;
                let element = Element(start);
                if unread_depth > 0 || unread.contains(&element.name()) {
                    unread_depth += 1;
                } else {
                    visit(Step::Open(&element))?;
                }
            }
            Event::End(end) => {
                depth = depth.checked_sub(1).ok_or_else(damaged)?;
                if unread_depth > 0 {
                    unread_depth -= 1;
                } else {
                    visit(Step::Close(end.local_name().into_inner()))?;
                }
            }
            Event::Eof if depth > 0 => return Err(damaged()),
            Event::Eof => return Ok(()),
            _ if unread_depth > 0 => {}
            Event::Text(text) => visit(Step::Text(&text))?,
            Event::CData(text) => visit(Step::Text(&text))?,
            Event::GeneralRef(entity) => {
                let letter = entity.resolve_char_ref().ok().flatten().map(String::from);
                let text = letter.as_deref().or_else(|| resolve_predefined_entity(&entity));
                visit(Step::Text(text.unwrap_or_default()))?;
            }
            _ => {}
        }
    }
}

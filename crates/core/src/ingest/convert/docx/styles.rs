//! What a Word style, or formatting applied by hand, says about a paragraph or a run.

use std::collections::HashMap;

use super::xml::{self, Element, Step};
use crate::{error::Result, lexicon::text::patterns};

patterns! {
    /// Word stores its own styles under English names. Other programs may translate them, and
    /// an id has lost its accents.
    HEADING = r"^(?:heading|ü?berschrift|titre|t[ií]?tulo|titolo|kop|rubrik|overskrift|otsikko|nadpis
        |nag[łl]?ó?wek|ba[şs]?l[ıi]?k|заголовок|見出し|标题|標題|제목)[ _]?([1-9])$";
    TITLE = r"^(?:title|titel|titre|t[ií]?tulo|titolo|tytuł?|название|заголовок|表題|标题)$";
    CODE = r"\bcode|sourcecode|preformatted|verbatim|listing|console|terminal";
    QUOTE = r"quot|^block ?text$";
    LIST = r"^list ?(?:bullet|number) ?([2-9])?$";
    CONTENTS = r"^(?:toc|contents) ?(?:[1-9]|heading)$";
    MONOSPACE = r"\bmono\b|courier|consol|menlo|monaco|\bcode\b";
}

/// A style can be based on itself.
const MOST_ANCESTORS: usize = 12;
const MOST_STYLES: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Body,
    Title,
    Subtitle,
    Date,
    Heading(usize),
    Code,
    Quote,
    Contents,
}

/// `None` is left to the style.
#[derive(Debug, Clone, Copy, Default)]
pub struct Format {
    pub role: Option<Role>,
    pub is_listed: Option<bool>,
    pub list_level: Option<usize>,
    pub is_bold: Option<bool>,
    pub is_italic: Option<bool>,
    pub is_struck: Option<bool>,
    pub is_hidden: Option<bool>,
    pub is_monospace: Option<bool>,
    /// In half points.
    pub size: Option<u32>,
}

impl Format {
    pub fn note(&mut self, property: &Element) {
        match property.name() {
            "b" => self.is_bold = Some(property.is_on()),
            "i" => self.is_italic = Some(property.is_on()),
            // Google Docs switches both off on every run.
            "strike" | "dstrike" => self.is_struck = self.is_struck.max(Some(property.is_on())),
            "vanish" => self.is_hidden = Some(property.is_on()),
            "rFonts" => self.is_monospace = property.get("ascii").map(|f| MONOSPACE.is_match(&f)),
            "sz" => self.size = property.value().parse().ok().map(|size: f32| size as u32),
            "numId" => self.is_listed = Some(property.value() != "0"),
            "ilvl" => self.list_level = property.value().parse().ok().map(|l: u8| l.into()),
            "outlineLvl" if self.role.is_none() => {
                self.role = Some(match property.value().parse::<usize>() {
                    Ok(level @ 0..9) => Role::Heading(level + 1),
                    _ => Role::Body,
                });
            }
            _ => {}
        }
    }

    pub fn over(self, base: Self) -> Self {
        Self {
            role: self.role.or(base.role),
            is_listed: self.is_listed.or(base.is_listed),
            list_level: self.list_level.or(base.list_level),
            is_bold: self.is_bold.or(base.is_bold),
            is_italic: self.is_italic.or(base.is_italic),
            is_struck: self.is_struck.or(base.is_struck),
            is_hidden: self.is_hidden.or(base.is_hidden),
            is_monospace: self.is_monospace.or(base.is_monospace),
            size: self.size.or(base.size),
        }
    }

    fn named(name: &str) -> Self {
        let number = |found: regex::Captures| found.get(1)?.as_str().parse::<usize>().ok();
        let role = match name.to_lowercase().as_str() {
            "subtitle" | "author" => Some(Role::Subtitle),
            "date" => Some(Role::Date),
            _ if TITLE.is_match(name) => Some(Role::Title),
            _ if CONTENTS.is_match(name) => Some(Role::Contents),
            _ if CODE.is_match(name) => Some(Role::Code),
            _ if QUOTE.is_match(name) => Some(Role::Quote),
            _ => HEADING.captures(name).and_then(number).map(Role::Heading),
        };
        let list_level = LIST.captures(name).map(|list| number(list).unwrap_or(1) - 1);
        Self { role, list_level, is_listed: list_level.map(|_| true), ..Self::default() }
    }
}

#[derive(Default)]
pub struct Styles {
    by_id: HashMap<String, Style>,
    /// The size of text that gives none.
    pub size: Option<u32>,
}

#[derive(Default)]
struct Style {
    parent: Option<String>,
    format: Format,
}

impl Styles {
    pub fn parse(xml: &str) -> Result<Self> {
        let mut styles = Self::default();
        let (mut id, mut style, mut is_normal) = (String::new(), Style::default(), false);
        xml::walk(xml, &["latentStyles", "tblStylePr", "rPrChange", "pPrChange"], |step| {
            match step {
                Step::Open(element) => match element.name() {
                    "style" => {
                        id = element.get("styleId").unwrap_or_default();
                        is_normal = element.get("default").is_some_and(|on| on != "0");
                        style = Style::default();
                    }
                    "name" => style.format = Format::named(&element.value()).over(style.format),
                    "basedOn" => style.parent = Some(element.value()),
                    _ => style.format.note(element),
                },
                Step::Close("docDefaults") => styles.size = style.format.size,
                Step::Close("style") if styles.by_id.len() < MOST_STYLES => {
                    styles.size = style.format.size.filter(|_| is_normal).or(styles.size);
                    styles.by_id.insert(std::mem::take(&mut id), std::mem::take(&mut style));
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(styles)
    }

    /// A style that is not defined is judged by its id.
    pub fn resolve(&self, id: &str) -> Format {
        let parent = |style: &&Style| self.by_id.get(style.parent.as_ref()?);
        let line = std::iter::successors(self.by_id.get(id), parent).take(MOST_ANCESTORS);
        line.map(|style| style.format).reduce(Format::over).unwrap_or_else(|| Format::named(id))
    }
}

//! Any document's text as Markdown.

use std::borrow::Cow;

use super::{front_matter::FrontMatter, html};
use crate::{
    error::Result,
    ingest::{
        limits,
        markup::{Markup, confluence},
    },
    lexicon::text::{self, patterns},
};

pub struct Markdown<'a> {
    pub text: Cow<'a, str>,
    source: Source<'a>,
}

enum Source<'a> {
    Markdown,
    Html,
    /// Confluence's storage format, with what it gives as plain HTML.
    Storage(String),
    Markup(&'a str),
}

impl<'a> Markdown<'a> {
    pub fn of(original: &'a str, file_name: &str) -> Result<Self> {
        if confluence::is_storage_format(original) {
            let text = html::to_markdown(&confluence::to_html(original))?.into();
            let as_html = html::is_html(original).then(|| html::to_markdown(original).ok());
            let as_html = as_html.flatten().unwrap_or_else(|| original.to_owned());
            return Ok(Self { text, source: Source::Storage(as_html) });
        }
        if html::is_html(original) {
            return Ok(Self { text: html::to_markdown(original)?.into(), source: Source::Html });
        }
        let (_, start) = FrontMatter::split(original);
        let (front, body) = (text::before(original, start), text::after(original, start));
        Ok(match Markup::of(body, file_name) {
            Some(markup) => Self {
                text: format!("{front}{}", markup.to_markdown(body)).into(),
                source: Source::Markup(original),
            },
            None => Self { text: original.into(), source: Source::Markdown },
        })
    }

    /// If so, its lines are not the file's.
    pub fn is_converted(&self) -> bool {
        !matches!(self.source, Source::Markdown)
    }

    /// The words that a search has to find, struck ones and comments too.
    pub fn words(&self) -> &str {
        if let Source::Markup(original) = self.source { original } else { &self.text }
    }

    /// The text by which every release knows the document, however well it converts it.
    pub fn known_by(&self) -> &str {
        if let Source::Storage(as_html) = &self.source { as_html } else { self.words() }
    }
}

/// A tracker's text field, which may hold HTML or Jira's markup.
pub fn of_field(field: &str) -> Cow<'_, str> {
    patterns! {
        /// ServiceNow's way to put HTML in a note.
        WRAPPER = r"\[/?code\]";
        HTML = r"^\s*(?:\[code\]\s*)?<(?:p|div|h[1-6]|ul|ol|table|span|b|strong|html)[ >]";
    }
    let field = text::clip(field, limits::FIELD_CHARS);
    let from_html = |html: &str| html::to_markdown(html).map_or(field.into(), Cow::Owned);
    if confluence::is_storage_format(field) {
        from_html(&confluence::to_html(field))
    } else if HTML.is_match(field) && field.contains("</") {
        from_html(&WRAPPER.replace_all(field, ""))
    } else if Markup::is_jira_field(field) {
        Markup::Jira.to_markdown(field).into()
    } else {
        field.into()
    }
}

//! Every markup language, rewritten as Markdown.

mod asciidoc;
pub mod confluence;
mod inline;
mod jira;
mod mediawiki;
mod org;
mod page;
mod rst;
mod writer;

use regex::Regex;
pub use writer::{Writer, escape};

use crate::{ingest::kind, lexicon::text::patterns};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    AsciiDoc,
    Jira,
    MediaWiki,
    Org,
    Rst,
}

patterns! {
    MARKDOWN = r"(?m)^#{2,6} |\]\(https?:";
    MARKDOWN_TITLE = r"^\s*# [^\n]*\n(?:[^#]|$)";
    FENCED = r"(?ms)^ {0,3}```.*?^ {0,3}```";
}

impl Markup {
    pub const ALL: [Self; 5] = [Self::Jira, Self::MediaWiki, Self::Org, Self::AsciiDoc, Self::Rst];

    /// `None` for Markdown and plain text. The file's name only settles what the text leaves open.
    pub fn of(text: &str, file_name: &str) -> Option<Self> {
        let extension = kind::extension(file_name);
        let is_named = |markup: &Self| markup.extensions().contains(&extension.as_str());
        // A Markdown report may quote any other markup.
        let unquoted = FENCED.replace_all(text, "");
        let markdown = MARKDOWN.find_iter(&unquoted).count()
            + 2 * usize::from(MARKDOWN_TITLE.is_match(text))
            + usize::from(unquoted.len() < text.len());
        let weight = |markup: &Self| {
            let clues = markup.clues().find_iter(&unquoted).count();
            if is_named(markup) { 3 * clues + 2 } else { clues }
        };
        let weighed = Self::ALL.into_iter().map(|markup| (weight(&markup), markup));
        let (weight, markup) = weighed.max_by_key(|(weight, _)| *weight)?;
        (weight > markdown).then_some(markup)
    }

    /// Whether a tracker's field is in Jira's wiki markup, the only one that trackers use.
    pub fn is_jira_field(text: &str) -> bool {
        let unquoted = FENCED.replace_all(text, "");
        let clues = jira::CLUES.find_iter(&unquoted).count()
            + usize::from(jira::FIELD_CLUES.is_match(&unquoted));
        clues > 0 && clues > MARKDOWN.find_iter(&unquoted).count() / 2
    }

    pub fn to_markdown(self, text: &str) -> String {
        match self {
            Self::AsciiDoc => asciidoc::to_markdown(text),
            Self::Jira => jira::to_markdown(text),
            Self::MediaWiki => mediawiki::to_markdown(text),
            Self::Org => org::to_markdown(text),
            Self::Rst => rst::to_markdown(text),
        }
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::AsciiDoc => &["adoc", "asciidoc", "asc"],
            Self::Jira => &["jira", "confluence"],
            Self::MediaWiki => &["wiki", "mediawiki", "wikitext", "mw"],
            Self::Org => &["org"],
            Self::Rst => &["rst", "rest"],
        }
    }

    /// What no other markup writes.
    fn clues(self) -> &'static Regex {
        match self {
            Self::AsciiDoc => &asciidoc::CLUES,
            Self::Jira => &jira::CLUES,
            Self::MediaWiki => &mediawiki::CLUES,
            Self::Org => &org::CLUES,
            Self::Rst => &rst::CLUES,
        }
    }
}

//! The single values of a report: title, id, service and end.

use jiff::Timestamp;

use super::{
    blocks::{Block, Shape},
    front_matter::FrontMatter,
    sections::{self, Passage, Role},
};
use crate::{
    error::Result,
    ingest::{DateOrder, time},
    lexicon::text::{self, patterns},
};

patterns! {
    END_ENTRY = r"^(?:incident )?(?:resolved|ended)\b";
}

/// The block that holds the title, and the blocks after it.
pub fn split_title(blocks: &[Block]) -> (Option<&Block>, &[Block]) {
    let is_title = |block: &Block| match sections::label(block) {
        // "Outage of the impact API" is a title; "Impact" is not.
        Some((role, value)) if value.is_empty() && role != Role::Title => {
            block.shape == Shape::Heading(1) && text::word_count(&block.text) > 3
        }
        Some((Role::Title, "")) => false,
        Some(_) => block.shape == Shape::Heading(1),
        None => matches!(block.shape, Shape::Heading(_)),
    };
    // Breadcrumbs and banners may stand above it.
    let is_banner = |block: &&Block| block.is_link || block.is_aside;
    let start = blocks.iter().take_while(is_banner).filter(|b| b.shape == Shape::Text).count();
    match blocks.get(start..).and_then(<[Block]>::split_first) {
        Some((first, rest)) if is_title(first) => (Some(first), rest),
        Some((first, rest)) if !rest.is_empty() && is_title_line(first) => (Some(first), rest),
        _ => (None, blocks),
    }
}

fn is_title_line(block: &Block) -> bool {
    block.shape == Shape::Text
        && block.depth == 0
        && block.text.len() < 120
        && !block.text.ends_with(['.', ':'])
        && text::sentences(&block.text).len() == 1
        && sections::label(block).is_none()
}

pub struct Facts<'a> {
    pub front: &'a FrontMatter,
    pub passages: &'a [Passage<'a>],
    pub order: Option<DateOrder>,
}

impl Facts<'_> {
    pub fn texts(&self, roles: &[Role]) -> impl Iterator<Item = &str> {
        let is_wanted = |p: &&Passage| roles.contains(&p.role) && p.block.shape != Shape::Code;
        self.passages.iter().filter(is_wanted).map(|passage| passage.text)
    }

    /// From front matter, else from a label.
    pub fn stated(&self, keys: &[&str], role: Role) -> String {
        let labelled = || self.texts(&[role]).next().map(str::to_owned);
        self.front.get(keys).or_else(labelled).filter(|v| !text::is_blank(v)).unwrap_or_default()
    }

    pub fn id(&self) -> String {
        // A draft's id is faildna's own, and one in twenty of those has no digit.
        let drafted = self.front.get(&["faildna"]).and_then(|_| self.front.get(&["id"]));
        let id = self.stated(&["incidentid", "id", "incident", "reference"], Role::Id);
        let labelled = || self.stated(&[], Role::Title);
        let is_name = |id: &String| id.len() <= 64 && !id.contains([' ', '/']);
        let is_id = |id: &String| is_name(id) && id.contains(|c: char| c.is_ascii_digit());
        (drafted.filter(is_name))
            .or_else(|| Some(id).filter(is_id))
            .or_else(|| Some(labelled()).filter(is_id))
            .unwrap_or_default()
    }

    /// Only a field that names one service counts: a guess would hide a failure from the rest.
    pub fn service(&self) -> String {
        let keys =
            ["service", "services", "affected", "affectedservices", "component", "components"];
        let name = self.stated(&keys, Role::Service);
        let is_list =
            name.contains([',', ';', '&', '(']) || name.contains(" and ") || name.contains(" / ");
        let is_one = self.front.get(&keys).is_some() || self.texts(&[Role::Service]).count() == 1;
        let is_vague =
            ["all", "multiple", "various", "several", "many", "none"].iter().any(|word| {
                name.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(word))
            });
        if is_list || !is_one || is_vague || text::word_count(&name) > 3 {
            return String::new();
        }
        name.trim_end_matches('.').to_owned()
    }

    pub fn end(&self) -> Option<Timestamp> {
        let keys = ["endedat", "ended", "end", "endtime", "resolvedat", "resolvedwhen", "resolved"];
        let entries = self.texts(&[Role::Timeline]).filter(|text| END_ENTRY.is_match(text));
        let mut written = self.texts(&[Role::End]).chain(entries);
        let stated = self.front.get(&keys).and_then(|value| self.read(&value));
        stated.or_else(|| written.find_map(|text| time::find(text, self.order)))?.ok()
    }

    pub fn read(&self, value: &str) -> Option<Result<Timestamp>> {
        time::parse_time(value, self.order).ok().map(Ok).or_else(|| time::find(value, self.order))
    }
}

//! Org mode.

use super::{
    escape,
    inline::{Mark, Style, link},
    page::{Indents, Page, split_at_bars, until},
};
use crate::lexicon::text::patterns;

patterns! {
    pub CLUES = r"(?m)^[ \t]*#\+[a-z_]+[: \n]|^[ \t]*:(?:properties|logbook):|^\*{2,4} [^*\n]+$
        |[<\[]\d{4}-\d\d-\d\d [a-z]{2,3}[ >\]]";
    HEADING = r"^(\*+) +(?-i:(TODO|NEXT|WAITING|DONE|CANCELLED) )?(?:\[#[a-c]\] )?(.*?)(?:\s+:[\w@:]+:)?\s*$";
    SETTING = r"^#\+(\w+):\s*(.*)";
    BLOCK = r"^#\+begin_(\w+)";
    PROPERTY = r"^:([\w-]+):\s+(.+)";
    DRAWER = r"^:\w+:$|^(?-i:CLOCK|CLOSED|SCHEDULED|DEADLINE):|^#(?: |$)|^#\+|^-{5,}$";
    ITEM = r"^(\s*)(?:[-+*]|\d+[.)]) +(.*)";
    STAMP = r"[<\[](\d{4}-\d\d-\d\d)(?: [^\s\d>\]]+)?( \d\d?:\d\d(?:-\d\d?:\d\d)?)?[>\]]";
}

static MARKS: [Mark; 8] = [
    Mark::anywhere("[[", "]]", Style::Rewritten(linked)),
    Mark::anywhere("[fn:", "]", Style::Hidden),
    Mark::around_words("=", Style::Literal),
    Mark::around_words("~", Style::Literal),
    Mark::around_words("*", Style::Bold),
    Mark::around_words("/", Style::Rewritten(slanted)),
    Mark::around_words("_", Style::Plain),
    Mark::around_words("+", Style::Hidden),
];

pub fn to_markdown(text: &str) -> String {
    let (mut page, mut indents) = (Page::new(&MARKS), Indents::default());
    let mut title_levels = 0;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let line = STAMP.replace_all(line, "$1$2");
        let bare = line.trim();
        if let Some(parts) = HEADING.captures(&line) {
            let part = |number| parts.get(number).map_or("", |part| part.as_str());
            match part(2) {
                "TODO" | "NEXT" | "WAITING" => page.item(1, &format!("[ ] {}", part(3))),
                _ => page.heading(part(1).len() + title_levels, part(3)),
            }
        } else if let Some((_, [name])) = BLOCK.captures(bare).map(|parts| parts.extract()) {
            let closes = |line: &str| line.to_ascii_lowercase().starts_with("#+end_");
            match name.to_ascii_lowercase().as_str() {
                "src" | "example" => page.code(&until(&mut lines, closes).join("\n")),
                "comment" | "export" => drop(until(&mut lines, closes)),
                _ => page.end_block(),
            }
        } else if let Some((_, [name, value])) = SETTING.captures(bare).map(|parts| parts.extract())
        {
            match name.to_ascii_lowercase().as_str() {
                "title" => {
                    page.heading(1, value);
                    title_levels = 1;
                }
                "date" | "author" | "service" => page.field(name, value),
                _ => {}
            }
            page.end_block();
        } else if let Some((_, [name, value])) =
            PROPERTY.captures(bare).map(|parts| parts.extract())
        {
            // Org gives every entry an id, which is not the incident's.
            if !["id", "custom_id"].iter().any(|own| own.eq_ignore_ascii_case(name)) {
                page.field(&name.replace('_', " "), value);
            }
        } else if DRAWER.is_match(bare) {
            page.end_block();
        } else if let Some(first) = bare.strip_prefix(": ") {
            let more = std::iter::from_fn(|| lines.next_if(|next| next.trim().starts_with(": ")));
            let more = more.filter_map(|line| line.trim().strip_prefix(": "));
            page.code(&[first].into_iter().chain(more).collect::<Vec<_>>().join("\n"));
        } else if let Some(cells) = bare.strip_prefix('|') {
            if !cells.starts_with('-') {
                page.row(split_at_bars(cells.strip_suffix('|').unwrap_or(cells)));
            }
        } else if let Some((_, [indent, text])) = ITEM.captures(&line).map(|parts| parts.extract())
        {
            page.item(indents.depth(indent.len()), &text.replacen(" :: ", ": ", 1));
        } else {
            if !line.starts_with(' ') {
                page.end_item();
            }
            page.line(bare);
        }
    }
    page.finish()
}

fn linked(inside: &str) -> Option<String> {
    let (target, label) = inside.split_once("][").unwrap_or((inside, ""));
    Some(link(label, target))
}

/// `/var/log/` is a path, whatever Org makes of it.
fn slanted(inside: &str) -> Option<String> {
    (!inside.contains('/')).then(|| escape(inside))
}

//! MediaWiki's wikitext.

use super::{
    escape,
    inline::{Mark, Style, link},
    page::{Page, split_at_bars, split_at_code, until},
};
use crate::lexicon::text::{self, after, patterns};

patterns! {
    pub CLUES = r"(?m)^={1,6} ?[^=\n]+={1,6}[ \t]*$|^\{\|[^\n]*$|'''[^'\n]+'''|\[\[category:|^__[a-z]*toc__";
    CODE = r"<(pre|syntaxhighlight|source)\b[^<>]*>";
    UNSHOWN = r"(?s)<!--.*?(?:-->|$)|<ref\b[^<>]*/>|<ref\b[^<>]*>[^<]*</ref>|(?-i:__[A-Z]+__)
        |</?(?:span|div|font|small|big|center|u|sup|sub|mark|blockquote|p|b|i|noinclude|includeonly
        |onlyinclude|references|section|gallery)\b[^<>]*>";
    LINE_BREAK = r"<br ?/?>|&nbsp;";
    HEADING = r"^(={1,6})\s*(.*?)\s*=+$";
    ITEM = r"^([*#:]*[*#]) *(.*)";
    CELL_OPTIONS = r#"^\s*(?:[a-z-]+=(?:"[^"]*"|[^\s|]+)\s*)+\|"#;
    MEDIA = r"^(?:category|file|image):";
}

static MARKS: [Mark; 10] = [
    Mark::anywhere("<nowiki>", "</nowiki>", Style::Literal),
    Mark::anywhere("<code>", "</code>", Style::Plain),
    Mark::anywhere("<tt>", "</tt>", Style::Plain),
    Mark::anywhere("<s>", "</s>", Style::Hidden),
    Mark::anywhere("<del>", "</del>", Style::Hidden),
    Mark::anywhere("[[", "]]", Style::Rewritten(page_link)),
    Mark::anywhere("[", "]", Style::Rewritten(web_link)),
    Mark::anywhere("'''''", "'''''", Style::Bold),
    Mark::anywhere("'''", "'''", Style::Bold),
    Mark::anywhere("''", "''", Style::Italic),
];

pub fn to_markdown(text: &str) -> String {
    let mut page = Page::new(&MARKS);
    for (prose, code) in split_at_code(text, &CODE, |name| format!("</{name}>")) {
        write_prose(&mut page, prose);
        code.inspect(|code| page.code(&decoded(code)));
    }
    page.finish()
}

fn write_prose(page: &mut Page, prose: &str) {
    let shown = UNSHOWN.replace_all(prose, "");
    let prose = without_templates(&decoded(&LINE_BREAK.replace_all(&shown, " ")));
    let mut lines = prose.lines();
    while let Some(line) = lines.next() {
        let bare = line.trim();
        if let Some((_, [marks, text])) = HEADING.captures(bare).map(|parts| parts.extract()) {
            page.heading(marks.len(), text);
        } else if let Some((_, [marks, text])) = ITEM.captures(bare).map(|parts| parts.extract()) {
            page.item(marks.len(), text);
        } else if bare.starts_with("{|") {
            write_table(page, &until(&mut lines, |line| line.starts_with("|}")));
        } else if let Some(term) = bare.strip_prefix(';') {
            let (name, value) = term.split_once(": ").unwrap_or((term, ""));
            page.field(&name.replace("'''", ""), value);
        } else if let Some(indented) = bare.strip_prefix(':') {
            page.line(indented.trim_start_matches(':'));
        } else if bare.starts_with("----") {
            page.end_block();
        } else {
            page.end_item();
            page.line(bare);
        }
    }
}

fn decoded(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

/// Keeps what a template was given. One that is never closed stays as text.
fn without_templates(prose: &str) -> String {
    let (mut kept, mut written, mut start, mut depth) = (String::new(), 0, 0, 0_usize);
    patterns! { BRACES = r"\{\{|\}\}"; }
    for braces in BRACES.find_iter(prose) {
        if braces.as_str() == "{{" {
            start = if depth == 0 { braces.start() } else { start };
            depth += 1;
        } else if depth == 1 {
            kept.push_str(prose.get(written..start).unwrap_or_default());
            kept.push_str(&template(prose.get(start + 2..braces.start()).unwrap_or_default()));
            (written, depth) = (braces.end(), 0);
        } else {
            depth = depth.saturating_sub(1);
        }
    }
    kept + after(prose, written)
}

/// An infobox becomes terms, and a template within a sentence its unnamed arguments.
fn template(inside: &str) -> String {
    let arguments = split_at_bars(inside).into_iter().skip(1);
    let flat = |value: &str| {
        text::squeeze(
            &value
                .replace("{{", "")
                .replace("}}", "")
                .replace("[[", "")
                .replace("]]", "")
                .replace('|', " "),
        )
    };
    if !inside.trim().contains('\n') {
        return arguments
            .filter(|argument| !argument.contains('='))
            .map(flat)
            .collect::<Vec<_>>()
            .join(" ");
    }
    let term = |argument: &str| match argument.split_once('=') {
        Some((_, value)) if value.trim().is_empty() => String::new(),
        Some((name, value)) => {
            format!("\n;{}: {}\n", name.trim().replace(['_', '-'], " "), flat(value))
        }
        None => format!("\n{}\n", flat(argument)),
    };
    arguments.map(term).collect()
}

fn write_table(page: &mut Page, lines: &[&str]) {
    page.end_block();
    for row in lines.split(|line| line.trim().starts_with("|-")) {
        let mut cells: Vec<String> = Vec::new();
        for line in row.iter().map(|line| line.trim()).filter(|line| !line.starts_with("|+")) {
            match (line.strip_prefix(['|', '!']), cells.last_mut()) {
                (Some(line), _) => {
                    let parts = line.split("||").flat_map(|part| part.split("!!"));
                    cells.extend(parts.map(|cell| CELL_OPTIONS.replace(cell, "").into_owned()));
                }
                (None, Some(cell)) => cell.extend([" ", line.trim_start_matches(['*', '#'])]),
                (None, None) => {}
            }
        }
        if !cells.is_empty() {
            page.row(cells);
        }
    }
    page.end_block();
}

fn page_link(inside: &str) -> Option<String> {
    let (target, label) = inside.split_once('|').unwrap_or((inside, ""));
    Some(if MEDIA.is_match(target) { String::new() } else { link(label, target) })
}

fn web_link(inside: &str) -> Option<String> {
    let (target, label) = inside.split_once(' ').unwrap_or((inside, ""));
    let is_link = target.starts_with("http") || target.starts_with("//");
    is_link.then(|| if label.is_empty() { escape(target) } else { link(label, target) })
}

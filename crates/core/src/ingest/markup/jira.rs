//! The wiki markup of Jira and of Confluence's older pages.

use super::{
    escape,
    inline::{Mark, Style, link},
    page::{Page, split_at_bars, split_at_code},
};
use crate::lexicon::text::patterns;

patterns! {
    pub CLUES = r"(?m)^[ \t]*(?-i:h[1-6]\. |bq\. )|^\|\|[^|\n]+\|\||\{(?:code|noformat|panel|quote|color)[:}]
        |\[[^\[\]|\n]+\|https?://|\[~[\w:.@-]+\]|\{[*_+-]\}|![^!|\n]+\.(?:png|jpe?g|gif)[|!]";
    /// Too weak to tell a whole document by.
    pub FIELD_CLUES = r"(?m)^ ?# [^\n]+\n ?# |\{\{[a-z/-][^{}\n]*\}\}|(?:^| )\+[a-z][^+\n]*[a-z]\+(?:[ .,]|$)
        |(?:^| )-[a-z]{3,}(?: [^ \n]+){2,40}[a-z.]-(?:[ .,]|$)";
    CODE = r"\{(code|noformat)(?::[^{}\n]*)?\}";
    BOX = r"\{(?:panel|quote|info|note|warning|tip|expand|section|column|excerpt|toc)(?::([^{}\n]*))?\}";
    BOX_TITLE = r"(?:^|\|)title=([^|]*)";
    /// Colours, anchors, images and the icons that are typed as `(/)` and `(x)`.
    DECORATION = r"\{(?:color|anchor)(?::[^{}\n]*)?\}|\{\}|![^!|\n]+\.(?:png|jpe?g|gif|svg)(?:\|[^!\n]*)?!
        |(?:^| )\((?:[/!?]|on|off|flag)\)";
    HEADING = r"^h([1-6])\.\s*(.*)";
    ITEM = r"^([*#]+|-) +(.*)";
    ESCAPED = r"\\([-+*_!?#^~\[\]{}()])";
}

static MARKS: [Mark; 11] = [
    Mark::anywhere("{{", "}}", Style::Literal),
    Mark::anywhere("{*}", "{*}", Style::Bold),
    Mark::anywhere("{_}", "{_}", Style::Italic),
    Mark::anywhere("{+}", "{+}", Style::Plain),
    Mark::anywhere("{-}", "{-}", Style::Hidden),
    Mark::anywhere("[", "]", Style::Rewritten(bracketed)),
    Mark::around_words("*", Style::Bold),
    Mark::around_words("_", Style::Italic),
    Mark::around_words("+", Style::Plain),
    Mark::around_words("??", Style::Plain),
    Mark::around_words("-", Style::Hidden),
];

pub fn to_markdown(text: &str) -> String {
    let mut page = Page::new(&MARKS);
    for (prose, code) in split_at_code(text, &CODE, |name| format!("{{{name}}}")) {
        write_prose(&mut page, prose);
        code.inspect(|code| page.code(code));
    }
    page.finish()
}

fn write_prose(page: &mut Page, prose: &str) {
    let unboxed = BOX.replace_all(prose, |tag: &regex::Captures| {
        let title = tag.get(1).and_then(|options| BOX_TITLE.captures(options.as_str())?.get(1));
        title.map_or("\n\n".to_owned(), |title| format!("\n\n*{}*\n\n", title.as_str().trim()))
    });
    for line in unboxed.lines() {
        let line = DECORATION.replace_all(line, "").replace(r"\\", " ");
        let line = ESCAPED.replace_all(line.trim(), "$1");
        if let Some((_, [level, text])) = HEADING.captures(&line).map(|parts| parts.extract()) {
            page.heading(level.parse().unwrap_or(1), text);
        } else if let Some((_, [marks, text])) = ITEM.captures(&line).map(|parts| parts.extract()) {
            page.item(marks.len(), text);
        } else if line.starts_with('|') {
            let cells = line.replace("||", "|");
            page.row(split_at_bars(cells.trim_matches('|')));
        } else if line.starts_with("----") {
            page.end_block();
        } else {
            page.line(line.strip_prefix("bq. ").unwrap_or(&line));
        }
    }
}

/// A link, a mention or an attachment; `[16:04]` and `[ERROR]` are text.
fn bracketed(inside: &str) -> Option<String> {
    match inside.split_once('|') {
        Some((label, target)) => Some(link(label, target.split('|').next().unwrap_or(target))),
        None if inside.starts_with("~accountid:") => Some("someone".to_owned()),
        None if inside.starts_with("http") => Some(link("", inside)),
        None => inside.strip_prefix(['~', '^']).map(escape),
    }
}

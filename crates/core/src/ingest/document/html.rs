//! HTML exports to Markdown.

use htmd::HtmlToMarkdown;

use crate::{
    error::{Error, Result},
    ingest::limits,
    lexicon::text::patterns,
};

patterns! {
    START = r"(?s)^\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*
        <(?:(?<page>!doctype html|html|head|body|meta)|div|h[1-3]|p|table|article|section)\b";
    MARKDOWN_HEADING = r"(?m)^#{1,3} ";
    TAG = r#"<(?<close>/)?(?<name>[a-z][a-z0-9:-]*)(?:[^<>"']|"[^"]*"|'[^']*')*"#;
    UNREAD = r"(?s)<!--.*?(?:-->|$)|<script\b.*?(?:</script>|$)|<svg\b.*?(?:</svg>|$)";
    TITLE = r"<title[^>]*>([^<]+)</title>";
    TABLE_TAG = r"<(/?)(table|thead|tbody|tr|td|th)\b[^>]*>";
}

/// Elements that need no closing tag, and so say nothing about depth.
const FLAT: [&str; 18] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr", "p", "tr", "td", "th", "option",
];
/// The converter recurses once for each level of nesting.
const STACK_BYTES: usize = 64 << 20;

pub fn is_html(text: &str) -> bool {
    START
        .captures(text)
        .is_some_and(|start| start.name("page").is_some() || !MARKDOWN_HEADING.is_match(text))
}

pub fn to_markdown(html: &str) -> Result<String> {
    let html = &*UNREAD.replace_all(html, "");
    if is_too_deep(html) {
        return Err(Error::new(format!("HTML nested more than {} deep", limits::HTML_DEPTH))
            .hint("save it as Markdown or plain text"));
    }
    let skipped = vec!["head", "style", "nav", "footer", "img", "noscript"];
    // Google Docs marks no header row, and a table without one would lose its rows.
    let html_with_headers = with_header_rows(html);
    let convert =
        || HtmlToMarkdown::builder().skip_tags(skipped).build().convert(html_with_headers.as_str());
    let markdown = std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, convert);
        thread.ok()?.join().ok()?.ok()
    })
    .ok_or_else(|| Error::new("cannot read this HTML").hint("save it as Markdown or plain text"))?;
    let has_title = markdown
        .lines()
        .find(|line| line.starts_with("# "))
        .is_some_and(|heading| super::sections::role_named(heading).is_none());
    Ok(match TITLE.captures(html).and_then(|title| title.get(1)) {
        Some(title) if !has_title => format!("# {}\n\n{markdown}", title.as_str().trim()),
        _ => markdown,
    })
}

/// Makes the first row of each table its header, and no other.
fn with_header_rows(html: &str) -> String {
    let mut rows = 0;
    let rewrite = |tag: &regex::Captures| {
        let (_, [close, name]) = tag.extract();
        let name = name.to_ascii_lowercase();
        match (close, name.as_str()) {
            (_, "thead" | "tbody") => return String::new(),
            (_, "td" | "th") => return format!("<{close}{}>", if rows == 1 { "th" } else { "td" }),
            ("", "table") => rows = 0,
            ("", "tr") => rows += 1,
            _ => {}
        }
        format!("<{close}{name}>")
    };
    TABLE_TAG.replace_all(html, rewrite).into_owned()
}

/// The parser's time grows with the square of the depth, so the depth is estimated first.
fn is_too_deep(html: &str) -> bool {
    let mut open: Vec<String> = Vec::new();
    for tag in TAG.captures_iter(html) {
        let Some(name) = tag.name("name").map(|name| name.as_str().to_ascii_lowercase()) else {
            continue;
        };
        let is_list = |name: &str| matches!(name, "ul" | "ol" | "dl");
        if tag.name("close").is_some() {
            match open.iter().rposition(|other| *other == name) {
                Some(at) if is_list(&name) => open.truncate(at),
                Some(at) => drop(open.remove(at)),
                None => {}
            }
        } else if !FLAT.contains(&name.as_str()) {
            let is_term = |name: &str| matches!(name, "dd" | "dt");
            // A list item closes the one before it.
            open.pop_if(|last| name == "li" && last == "li" || is_term(&name) && is_term(last));
            open.push(name);
        }
        if open.len() > limits::HTML_DEPTH {
            return true;
        }
    }
    false
}

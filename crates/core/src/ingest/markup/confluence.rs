//! Confluence's storage format, as ordinary HTML.

use regex::Captures;

use crate::lexicon::text::patterns;

patterns! {
    CLUES = r#"</?(?:ac|ri):[a-z-]+[ >/]|<time datetime="[^"]*" ?/>"#;
    CDATA = r"(?s)<!\[CDATA\[(.*?)(?:\]\]>|$)";
    /// Settings, prompts to the writer, struck text, and the second copy of a panel.
    UNSHOWN = ["ac:placeholder", "ac:task-id", "ac:task-uuid", "ac:task-status", "ac:adf-attribute",
        "ac:adf-fallback", "ac:image", "del", "s"]
        .map(|name| format!("<{name}(?: [^<>]*[^<>/])?>(?s:.*?)(?:</{name}>|$)"))
        .join("|") + r"|<span [^<>]*line-through[^<>]*>[^<]*</span>";
    PARAMETER = r"(?s)<ac:parameter\b([^<>]*?)(?:/>|>(.*?)(?:</ac:parameter>|$))";
    SHOWN_PARAMETER = r#"ac:name="(?:title|key)""#;
    TIME = r#"<time\b[^<>]*\bdatetime="([^"]*)"[^<>]*(?:/>|>\s*</time>)"#;
    /// A link with a body shows the body alone.
    BARE_LINK = r#"<ri:[^<>]*ri:(?:content-title|filename)="([^"]*)"[^<>]*>\s*(?:</ri:[a-z-]+>\s*)?</ac:link>"#;
    TAG = r"<(/?)((?:ac|ri):[a-z-]+)[^<>]*?(/?)>";
}

pub fn is_storage_format(text: &str) -> bool {
    text.trim_start().starts_with('<') && CLUES.is_match(text)
}

pub fn to_html(storage: &str) -> String {
    let html = CDATA.replace_all(storage, |data: &Captures| {
        let (_, [text]) = data.extract();
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    });
    let html = UNSHOWN.replace_all(&html, "");
    let html = PARAMETER.replace_all(&html, |parameter: &Captures| {
        let part = |number| parameter.get(number).map_or("", |part| part.as_str());
        if SHOWN_PARAMETER.is_match(part(1)) { format!("{} ", part(2)) } else { String::new() }
    });
    let html = TIME.replace_all(&html, "$1");
    let html = BARE_LINK.replace_all(&html, r#"<a href="page">$1</a>"#);
    let html = TAG.replace_all(&html, |tag: &Captures| {
        let (_, [close, name, empty]) = tag.extract();
        match (name, close.is_empty()) {
            ("ri:user", true) => "someone",
            _ if !empty.is_empty() => "",
            ("ac:plain-text-body", true) => "<pre><code>",
            ("ac:plain-text-body", false) => "</code></pre>",
            ("ac:task-list", true) => "<ul>",
            ("ac:task-list", false) => "</ul>",
            ("ac:task-body", true) => "<li>☐ ",
            ("ac:task-body", false) => "</li>",
            ("ac:rich-text-body" | "ac:layout-cell" | "ac:adf-content", true) => "<div>",
            ("ac:rich-text-body" | "ac:layout-cell" | "ac:adf-content", false) => "</div>",
            _ => "",
        }
    });
    html.into_owned()
}

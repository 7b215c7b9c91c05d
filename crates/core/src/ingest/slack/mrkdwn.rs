//! Slack's markup as plain text and code.

use regex::Captures;

use super::lists::Directory;
use crate::lexicon::text::{self, patterns};

patterns! {
    REFERENCE = r"<([^<>|\s]+)(?:\|([^<>]*))?>";
    STRUCK = r"(^|[\s(])~[^~\s](?:[^~\n]*[^~\s])?~($|[\s.,;:!?)])";
    BOLD = r"(^|[\s(_])\*([^*\s](?:[^*\n]*[^*\s])?)\*($|[\s.,;:!?)_])";
    ITALIC = r"(^|[\s(])_([^_\s](?:[^_\n]*[^_\s])?)_($|[\s.,;:!?)])";
    EMOJI = r"(^|\s)(?::[a-z0-9_+'-]*[a-z+][a-z0-9_+'-]*: ?)+($|[\s.,!?])";
    LINE_MARK = r"^(?:&gt;|[•◦▪>])+\s*";
}

#[derive(Debug, PartialEq)]
pub enum Piece {
    Line(String),
    Code(String),
}

pub fn pieces(mrkdwn: &str, directory: &Directory) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let fences = mrkdwn.matches("```").count();
    for (at, part) in mrkdwn.split("```").enumerate() {
        if at % 2 == 1 && at < fences {
            pieces.push(Piece::Code(unescape(&resolve(part, directory))));
        } else {
            let lines = part.lines().map(|line| plain(line, directory));
            pieces.extend(lines.filter(|line| !line.is_empty()).map(Piece::Line));
        }
    }
    pieces
}

pub fn plain(mrkdwn: &str, directory: &Directory) -> String {
    let mut line = resolve(&LINE_MARK.replace(mrkdwn.trim(), ""), directory);
    // Twice, because neighbours share the space between them.
    for _ in 0..2 {
        for (mark, kept) in [(&STRUCK, "$1$2"), (&BOLD, "$1$2$3"), (&ITALIC, "$1$2$3")] {
            line = mark.replace_all(&line, kept).into_owned();
        }
    }
    text::squeeze(&unescape(&EMOJI.replace_all(&line, "$1$2").replace('`', "")))
}

/// Mentions, channels and links.
fn resolve(mrkdwn: &str, directory: &Directory) -> String {
    let name = |found: &Captures| {
        let target = found.get(1).map_or("", |target| target.as_str());
        let label = found.get(2).map(|label| label.as_str()).filter(|label| !label.is_empty());
        match target.split_at_checked(1) {
            Some((mark @ ("@" | "#"), id)) => {
                format!("{mark}{}", directory.name(id).or(label).unwrap_or(id))
            }
            Some(("!", _)) => label.unwrap_or_default().to_owned(),
            _ => label.unwrap_or(target).to_owned(),
        }
    };
    REFERENCE.replace_all(mrkdwn, name).into_owned()
}

fn unescape(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

//! The stored story: plain text with its headings, which a reader can go through again at any time.
//!
//! ```text
//! ## Timeline            a section
//! ### 10:05 Restarted    any other heading
//! A paragraph, list item or row.
//!     a line of code
//! ```

use std::collections::HashSet;

use regex::Captures;

use super::{
    blocks::Shape,
    sections::{self, Passage, Role},
};
use crate::{
    domain::{Incident, scrub, words},
    ingest::limits,
    lexicon::text::{self, patterns},
    reading::{Line, LineShape, Section},
};

const SECTION: &str = "## ";
const HEADING: &str = "### ";
const CODE: &str = "    ";
/// What follows it is kept to be found, and is not read.
const UNREAD: &str = "## Other words in the document";
/// A fix is a command or two; the rest of a block is its output.
const CODE_LINES_READ: usize = 3;
const SENTENCE_CHARS: usize = 1_000;

/// The heading written for each section whose own name does not tell it.
const NAMES: [(Role, Section, &str); 12] = [
    (Role::Summary, Section::Summary, "Summary"),
    (Role::Symptoms, Section::Symptoms, "Impact"),
    (Role::Cause, Section::Cause, "Cause"),
    (Role::Background, Section::Background, "Background"),
    (Role::Timeline, Section::Timeline, "Timeline"),
    (Role::Tried, Section::Tried, "Tried"),
    (Role::DidNotWork, Section::DidNotWork, "What did not work"),
    (Role::Resolution, Section::Resolution, "Resolution"),
    (Role::Lessons, Section::Lessons, "Lessons"),
    (Role::FollowUp, Section::FollowUp, "Action items"),
    (Role::Appendix, Section::Appendix, "Appendix"),
    (Role::Other, Section::Other, "More"),
];

fn role_under(heading: &str) -> Role {
    match sections::role_named(heading) {
        Some(Role::Remediation) => Role::Resolution,
        Some(role) if !role.is_fact() => role,
        _ => Role::Other,
    }
}

/// A story as `details` and `extras` hold it.
#[derive(Default)]
pub struct Outline {
    pub details: String,
    pub extras: String,
}

impl Outline {
    pub fn of(passages: &[&Passage]) -> Self {
        let (later, story): (Vec<_>, Vec<_>) =
            passages.iter().partition(|passage| passage.role == Role::FollowUp);
        let whole = write(&story);
        let room = text::clip(&whole, limits::DETAILS_CHARS);
        let is_cut = room.len() < whole.len();
        let details = room.rsplit_once('\n').filter(|_| is_cut).map_or(room, |(lines, _)| lines);
        let rest = text::after(&whole, details.len()).trim_start_matches('\n');
        let extras = format!("{rest}\n{}", write(&later));
        Self { details: details.to_owned(), extras: extras.trim_matches('\n').to_owned() }
    }
}

fn write(passages: &[&Passage]) -> String {
    let (mut lines, mut role) = (Vec::new(), Role::Opening);
    for passage in passages {
        let mut text = text::tidy(passage.text);
        let is_heading = matches!(passage.block.shape, Shape::Heading(_));
        let wanted = match passage.role {
            Role::Opening if role != Role::Opening => Role::Summary,
            own => own,
        };
        match passage.heading.map(text::tidy) {
            Some(name) if role_under(&name) == wanted => lines.push(format!("{SECTION}{name}")),
            None if wanted != role && is_heading && role_under(&text) == wanted => {
                lines.push(format!("{SECTION}{}", std::mem::take(&mut text)));
            }
            name => {
                let usual = NAMES.iter().find(|(named, ..)| *named == wanted && wanted != role);
                lines.extend(usual.map(|(.., usual)| format!("{SECTION}{usual}")));
                lines.extend(name.map(|name| format!("{HEADING}{name}")));
            }
        }
        role = wanted;
        if passage.block.shape == Shape::Code {
            let code = passage.text.lines().map(text::tidy).filter(|line| !line.is_empty());
            lines.extend(code.map(|line| format!("{CODE}{line}")));
        } else if !text.is_empty() {
            lines.push(if is_heading { format!("{HEADING}{text}") } else { text });
        }
    }
    lines.join("\n")
}

/// Adds to `extras` each word of `source` that the record lacks, so that whatever grep finds in
/// the file is found. Returns whether all of it fitted.
pub fn keep_other_words(incident: &mut Incident, source: &str) -> bool {
    let Incident { title, symptoms, cause, details, extras, .. } = &*incident;
    let stored = [title, symptoms, cause, details, extras];
    let mut known: HashSet<String> = stored.into_iter().flat_map(|t| words::split(t)).collect();
    // Scrubbed whole, since a word alone does not show that it was a password.
    let source = scrub::text(&without_credentials_in_links(source));
    let is_known = |word: &&str| {
        words::split(word).into_iter().filter(|part| known.insert(part.clone())).count() == 0
    };
    let source: Vec<_> = source.split_whitespace().collect();
    let runs = source.split(is_known).filter(|run| !run.is_empty()).map(|run| run.join(" "));
    // Without the mark, a word that lands behind `password:` would be scrubbed in its turn.
    let others = runs.collect::<Vec<_>>().join(" … ");
    if !others.is_empty() {
        let extras = format!("{}\n{UNREAD}\n{others}", incident.extras);
        extras.trim_start_matches('\n').clone_into(&mut incident.extras);
    }
    let kept = text::clip(&incident.extras, limits::EXTRAS_CHARS).len();
    let fits = kept == incident.extras.len();
    incident.extras.truncate(kept);
    fits
}

/// A link's user, query and fragment may hold a credential that has no telling name.
fn without_credentials_in_links(text: &str) -> String {
    patterns! {
        USER = r"://[^/\s@]*@";
        QUERY = r"(https?://[^\s?#]*)([?#][^\s)\]>]*)";
        /// Here even a word or a number may be one.
        NAMED = r"((?:pw|pass|key|auth|code|sig|token|secret|pin|otp)[a-z_]*=)[^&]*";
        ESCAPE_OR_WORD = r"%[0-9a-f]{2}|[^%?#&=;,:+]+";
    }
    let word = |word: &Captures| {
        let (word, []) = word.extract();
        let is_escape = word.starts_with('%');
        if !is_escape && scrub::is_unmistakable(word) { "…" } else { word }.to_owned()
    };
    let link = |link: &Captures| {
        let (_, [address, query]) = link.extract();
        address.to_owned() + &ESCAPE_OR_WORD.replace_all(&NAMED.replace_all(query, "$1"), word)
    };
    QUERY.replace_all(&USER.replace_all(text, "://"), link).into_owned()
}

/// The sentences of a stored story, as a reader takes them.
pub fn lines<'a>(details: &'a str, extras: &'a str) -> Vec<Line<'a>> {
    let (mut lines, mut section, mut code_lines) = (Vec::new(), Section::Opening, 0);
    for row in details.lines().chain(extras.lines()).take_while(|row| *row != UNREAD) {
        code_lines = if row.starts_with(CODE) { code_lines + 1 } else { 0 };
        if let Some(name) = row.strip_prefix(SECTION) {
            let named = NAMES.iter().find(|(role, ..)| *role == role_under(name));
            section = named.map_or(Section::Other, |(_, section, _)| *section);
        }
        let heading = row.strip_prefix(SECTION).or(row.strip_prefix(HEADING));
        let (shape, sentences) = match heading {
            _ if code_lines > CODE_LINES_READ => continue,
            _ if code_lines > 0 => (LineShape::Code, vec![row.trim()]),
            Some(heading) => (LineShape::Heading, vec![heading]),
            None => (LineShape::Text, text::sentences(row)),
        };
        let worded = sentences.into_iter().filter(|text| text.contains(char::is_alphabetic));
        lines.extend(worded.enumerate().map(|(at, sentence)| Line {
            text: text::clip(sentence, SENTENCE_CHARS),
            section,
            shape,
            starts_paragraph: at == 0,
        }));
    }
    lines
}

//! What each block is about, going by the headings and labels above it.

pub use super::names::role_named;
use super::{
    blocks::{Block, Shape, TIMED},
    names,
};
use crate::{
    ingest::time,
    lexicon::text::{self, patterns},
};

const COLONS: [char; 2] = [':', '：'];
/// What may stand between a label and its value.
const SEPARATORS: [char; 6] = [' ', ':', '：', '-', '–', '—'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Before any section.
    Opening,
    Summary,
    Symptoms,
    Cause,
    Background,
    Timeline,
    Tried,
    DidNotWork,
    Resolution,
    /// The fix in some templates, and the action items in others.
    Remediation,
    Lessons,
    FollowUp,
    Appendix,
    /// Under a heading that says nothing to these rules.
    Other,
    Title,
    Id,
    Start,
    Date,
    End,
    Service,
    Alert,
    /// Authors, severity and the like.
    Paperwork,
}

impl Role {
    /// Holds one short value, not narrative.
    pub fn is_fact(self) -> bool {
        use Role::*;
        matches!(self, Title | Id | Start | Date | End | Service | Alert | Paperwork)
    }

    /// A section that marks a document as an incident report.
    pub fn tells_an_incident(self) -> bool {
        use Role::*;
        matches!(
            self,
            Summary | Symptoms | Cause | Timeline | Tried | DidNotWork | Resolution | Remediation
        )
    }
}

patterns! {
    PAST_TENSE = r"^\W*(?:\w+ ){0,2}\w+(?:ed|ing)\b|\b(?:was|were|did|had)\b";
    INSTRUCTION = r"^(?:describe|list|report|explain|summari[sz]e|give|provide|write|include|note|run a
        |detail|identify|what|who|how|to be done)\b";
    DONE = r"^\W*(?:\d\S* )*(?:we )?\w{3,}ed\b";
}

/// A known label at the start of a block, and the text after it.
pub fn label(block: &Block) -> Option<(Role, &str)> {
    let bold = block.bold.trim();
    let (name, value) = match &block.shape {
        Shape::Code => return None,
        _ if block.is_update => return None,
        Shape::Row { cells, .. } => match cells.as_slice() {
            [name, value] => (without_prompt(name), value.as_str()),
            _ => return None,
        },
        _ if !bold.is_empty() && !bold.trim_end_matches(COLONS).contains(COLONS) => {
            let value = block.text.strip_prefix(bold)?;
            let is_set_off = bold.ends_with([':', '：', '.', '?']) || !value.starts_with(' ');
            (is_set_off
                || value.trim_start().starts_with(char::is_uppercase)
                || value.starts_with([' ']) && value.trim_start().starts_with([':', '-', '–', '—']))
            .then_some((bold, value))?
        }
        _ => match text::clip(&block.text, 60).find(COLONS) {
            Some(colon) => block.text.split_at_checked(colon)?,
            // A short line among plain text serves as a heading.
            None if block.depth == 0 && !block.text.ends_with('.') => (block.text.as_str(), ""),
            None => return None,
        },
    };
    let is_marked = !bold.is_empty() || matches!(block.shape, Shape::Heading(_));
    if TIMED.is_match(name) || text::word_count(name) > if is_marked { 8 } else { 4 } {
        return None;
    }
    if names::needs_a_date(name) && time::find(text::clip(value, 50), None).is_none() {
        return None;
    }
    Some((role_named(name)?, value.trim_start_matches(SEPARATORS)))
}

/// Templates put a hint under a row's label: `Root cause  Note the final root cause.`
fn without_prompt(cell: &str) -> &str {
    let mut starts = cell.match_indices(' ').take(4).map(|(at, _)| at);
    let is_hint = |rest: &str| {
        rest.starts_with(char::is_uppercase) && text::word_count(rest) > 3 && is_prompt(rest)
    };
    starts.find(|at| is_hint(text::after(cell, at + 1))).map_or(cell, |at| text::before(cell, at))
}

/// A template's instruction or question to the writer.
pub fn is_prompt(text: &str) -> bool {
    text.ends_with('?') || INSTRUCTION.is_match(text)
}

/// A block in its section, without the label that named the section.
pub struct Passage<'a> {
    pub role: Role,
    pub text: &'a str,
    pub block: &'a Block,
    /// The heading or label that opened a section just before it.
    pub heading: Option<&'a str>,
}

/// A heading or label, and how far it reaches.
struct Scope {
    role: Role,
    /// Headings have their level; labels rank below them, by their depth in lists.
    rank: usize,
}

const LABEL_RANK: usize = 10;

/// People also tick off what they did during the incident.
fn is_step_taken(task: &Block, section: Role) -> bool {
    use Role::*;
    section == Tried
        || matches!(section, Resolution | Timeline | DidNotWork) && DONE.is_match(&task.text)
}

/// `blocks` is one incident, without its title.
pub fn assign(blocks: &[Block]) -> Vec<Passage<'_>> {
    let mut scopes: Vec<Scope> = Vec::new();
    let (mut passages, mut heading) = (Vec::new(), None);
    for block in blocks {
        let named = label(block);
        let rank = match block.shape {
            Shape::Heading(level) => level,
            _ => LABEL_RANK + block.depth,
        };
        let is_heading = rank < LABEL_RANK;
        let opens_section = block.is_update || named.is_some_and(|(role, _)| !role.is_fact());
        // A label in a list covers only the items below it.
        scopes.retain(|scope| {
            scope.rank < rank || !is_heading && !opens_section && scope.rank == LABEL_RANK
        });
        let outer = scopes.last().map_or(Role::Opening, |scope| scope.role);
        let (role, text) = match named {
            // "Detection" and "Mitigation" also head groups of action items.
            _ if outer == Role::FollowUp => (outer, block.text.as_str()),
            // Among the lessons, these judge the response and not a remedy.
            Some((Role::DidNotWork, value)) if outer == Role::Lessons => (outer, value),
            Some((Role::Resolution, ""))
                if outer == Role::Lessons && block.text.to_lowercase().starts_with("what") =>
            {
                (outer, "")
            }
            Some((Role::Title | Role::Paperwork, _)) if outer == Role::Timeline && !is_heading => {
                (outer, block.text.as_str())
            }
            Some((role, value)) if role.is_fact() && text::word_count(value) > 20 => (outer, value),
            Some(named) => named,
            None if block.is_update || is_heading && TIMED.is_match(&block.text) => {
                (Role::Timeline, block.text.as_str())
            }
            None if is_heading && outer == Role::Opening => (Role::Other, block.text.as_str()),
            None if block.is_task && !is_step_taken(block, outer) => {
                (Role::FollowUp, block.text.as_str())
            }
            None if matches!(outer, Role::Opening | Role::Summary)
                && TIMED.is_match(&block.text) =>
            {
                (Role::Timeline, block.text.as_str())
            }
            None => (outer, block.text.as_str()),
        };
        let is_under_heading = scopes.iter().any(|s| s.rank < LABEL_RANK && s.role != Role::Other);
        let reaches_on =
            text.is_empty() || !role.is_fact() && (block.depth > 0 || !is_under_heading);
        if is_heading && (text.is_empty() || !role.is_fact())
            || named.is_some() && reaches_on
            || block.is_update
        {
            scopes.push(Scope { role, rank });
        } else if named.is_none() && outer.is_fact() && block.depth == 0 {
            // "Date" above a paragraph covers that paragraph alone.
            scopes.pop();
        }
        if !role.is_fact() && text.len() < block.text.len() {
            let name = without_prompt(text::before(&block.text, block.text.len() - text.len()));
            heading = Some(name.trim_end_matches([' ', '|']).trim_end_matches(SEPARATORS));
        }
        if !text.is_empty() || matches!(block.shape, Shape::Row { .. }) {
            let role = match role {
                Role::Remediation if block.depth > 0 && !PAST_TENSE.is_match(text) => {
                    Role::FollowUp
                }
                Role::Remediation => Role::Resolution,
                other => other,
            };
            passages.push(Passage { role, text, block, heading: heading.take() });
        }
    }
    passages
}

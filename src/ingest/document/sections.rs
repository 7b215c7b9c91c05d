//! What each block is about, going by the headings and labels above it.

use std::sync::LazyLock;

use regex::RegexSet;

use super::blocks::{Block, Shape, TIMED};
use crate::lexicon::text::{self, patterns};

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

/// Matched against a whole name in lower case; the first that fits wins.
const NAMES: [(Role, &str); 20] = [
    (Role::Title, "title|subject|incident( title| name)?"),
    (Role::Id, "(incident |ticket )?(id|number|ref|reference)"),
    (
        Role::Start,
        "(incident |outage |impact )?(start(ed)?|began)( at| date| time| date time)?\
         |(first )?(detected|occurred)( at| on)?|(incident|outage) (date|from)|date of (the )?(incident|outage)",
    ),
    (
        Role::Date,
        "dates?( (and )?time)?|when|duration|time ?frame|(incident|outage) (window|period)",
    ),
    (
        Role::End,
        "(incident |outage |impact )?(end(ed)?( at| date| time| date time)?|resolved( at| on)?)|(incident|outage) until",
    ),
    (
        Role::Service,
        "(affected |impacted )?(service|system|application|component)s?( affected| impacted| name)?",
    ),
    (Role::Alert, "alert ?name"),
    (
        Role::Paperwork,
        "authors?|owners?|(report |incident |postmortem )?(status|severity|lead|commander)|priority\
         |(created|written|prepared|reviewed) by|by|last (modified|updated)|published|tags|teams?\
         |(postmortem|report|review|retro|publication) (date|held)|(postmortem )?attendees|participants|responders\
         |reviewers?|(mean )?time to [a-z]+|(table of )?contents|slack( thread| channel)?|from|to|cc",
    ),
    (
        Role::DidNotWork,
        "(what|things( we tried)? that) (did not|didnt|doesnt) (work|help)|what failed to help\
         |(failed|unsuccessful) (attempts|fixes|mitigations|remediations)|dead ends",
    ),
    (
        Role::Lessons,
        ".*(lessons?|learnings|takeaways|went (well|wrong|poorly|badly)|lucky|go (so )?well|worked well\
         |gone better|we learn(ed|t)).*|retrospective|reflections?|the (good|bad|ugly)",
    ),
    (
        Role::FollowUp,
        ".*(action (items?|points?|plan)|follow ?ups?|next steps|prevent(ion|ive|ative|ing)\
         |improvements?|recommendations?|corrective|(moving|going) forward|future|to ?dos?\
         |(long|short|medium) term|were (doing|changing)|we (are doing|will do)|review actions\
         |open questions|planned|remediation (items|plan)).*|actions|actionables|tasks",
    ),
    (
        Role::Tried,
        "(what|things) (we|i|was) (tried|did|done)|(actions?|steps) (taken|tried)|attempts?|tried\
         |(attempted|mitigation|remediation) (fixes|attempts|steps)|troubleshooting",
    ),
    (
        Role::Timeline,
        ".*(time ?line|chronology|(key|chain of|sequence of) events).*|(incident |our )?response\
         |investigation|context|events|updates|details|diagnosis",
    ),
    (Role::Remediation, "remediations?|mitigations"),
    (
        Role::Resolution,
        "(the |our |incident |immediate |temporary |final )?(resolution|mitigations?|recovery|fix(es)?\
         |remediation|solution|solving|workaround|stabili[sz]ation|restoration)( and [a-z]+| steps| summary| notes)?|(fixed|resolved) by\
         |how (we|was it|it was|did we) (fix|resolv|mitigat|recover).*|what (worked|fixed it|helped)\
         |immediate actions.*|(root )?cause and (mitigation|resolution|fix|remediation)",
    ),
    (
        Role::Cause,
        ".*(root causes?|contributing (factors?|conditions)|what caused|(five|5) whys).*|why.*\
         |(the |identified |probable |underlying )?(causes?|triggers?|reason)|rca|(technical )?analysis( of causes)?",
    ),
    (
        Role::Symptoms,
        "(.* )?(symptoms?|impact)( .*)?|detection|identified|(the )?(problem|issue)( statement)?\
         |what (we|users|customers) (saw|noticed)|affected users|observed( behaviou?r)?|alerts?|fault",
    ),
    (
        Role::Summary,
        "(.* )?(summary|overview|description)|tl ?dr|what happened|abstract|introduction",
    ),
    (Role::Background, "background|lead ?up|architecture|glossary"),
    (Role::Appendix, "appendix.*|references|links|supporting .*|(.* )?chat logs?|conclusions?"),
];

#[expect(clippy::expect_used, reason = "the patterns are constants, and tests use them")]
static NAME_SET: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(NAMES.map(|(_, names)| format!("^(?:{names})$"))).expect("valid patterns")
});

patterns! {
    PAST_TENSE = r"^\W*(?:\w+ ){0,2}\w+(?:ed|ing)\b|\b(?:was|were|did|had)\b";
    DECORATION = r"\([^)]*\)|^[0-9.]+ |['’]";
}

pub fn role_named(name: &str) -> Option<Role> {
    if name.len() > 70 {
        return None;
    }
    let bare = DECORATION.replace_all(name, "").to_lowercase().replace('&', " and ");
    let words: Vec<_> =
        bare.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let first = NAME_SET.matches(&words.join(" ")).into_iter().next()?;
    NAMES.get(first).map(|(role, _)| *role)
}

/// A known label at the start of a block, and the text after it.
pub fn label(block: &Block) -> Option<(Role, &str)> {
    let bold = block.bold.trim();
    let (name, value) = match &block.shape {
        Shape::Code => return None,
        Shape::Row { cells, .. } => match cells.as_slice() {
            [name, value] => (name.as_str(), value.as_str()),
            _ => return None,
        },
        _ if !bold.is_empty() && !bold.trim_end_matches(':').contains(':') => {
            let value = block.text.strip_prefix(bold)?;
            let is_set_off = bold.ends_with([':', '.', '?']) || !value.starts_with(' ');
            (is_set_off
                || value.trim_start().starts_with(char::is_uppercase)
                || value.starts_with([' ']) && value.trim_start().starts_with([':', '-', '–', '—']))
            .then_some((bold, value))?
        }
        _ => match text::clip(&block.text, 60).find(':') {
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
    Some((role_named(name)?, value.trim_start_matches([' ', ':', '-', '–', '—'])))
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
        let opens_section = named.is_some_and(|(role, _)| !role.is_fact());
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
            None if is_heading && TIMED.is_match(&block.text) => {
                (Role::Timeline, block.text.as_str())
            }
            None if is_heading && outer == Role::Opening => (Role::Other, block.text.as_str()),
            None if block.is_task && outer != Role::Tried => (Role::FollowUp, block.text.as_str()),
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
        if is_heading && (text.is_empty() || !role.is_fact()) || named.is_some() && reaches_on {
            scopes.push(Scope { role, rank });
        } else if named.is_none() && outer.is_fact() && block.depth == 0 {
            // "Date" above a paragraph covers that paragraph alone.
            scopes.pop();
        }
        if !role.is_fact() && text.len() < block.text.len() {
            let name = text::before(&block.text, block.text.len() - text.len());
            heading = Some(name.trim_end_matches([' ', ':', '-', '–', '—', '|']));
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

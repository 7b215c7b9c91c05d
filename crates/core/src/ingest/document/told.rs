//! The days that a report's text names, and how much each sounds like the incident's start.

use super::{
    blocks::Shape,
    sections::{Passage, Role},
};
use crate::{
    ingest::{
        DateOrder,
        time::mentions::{self, Day, Mention},
    },
    lexicon::text::{self, patterns},
};

/// Enough for any report, and a pasted log costs no more.
const MOST_MENTIONS: usize = 300;

patterns! {
    /// A line that does a label's work.
    DECLARED = r"^(?:the |this )?(?:incident|outage|impact) (?:began|started|start)(?: at| on)?:? $";
    BYLINE = r"^(?:posted|published|written|(?:last )?(?:updated|modified|edited)|date published|by )|\bmin(?:ute)? read\b";
    TROUBLE = r"\b(?:outage|incident|down(?:time)?\b|fail|experienced|suffered|unavailab|unreachab|degrad
        |disrupt|interrupt|error|impact|affect|alert|alarm|paged?\b|noticed|detected|issues?\b|problem|unable
        |stuck|delay|reported|crash|lost|loss|stall|halt|stopp|offline|broke|attack|exploit|began|occurred|happened|latency|slow
        |ausfall|störung|panne|caída|falla|falha|indisp|kesinti|awari|storing)|сбо|инцидент|故障|异常|障害|장애";
    ONSET = r"\b(?:began|started|starting|beginning|since|between|from)\b";
    /// Said before a date, these make it the day of something else.
    OTHER_EVENT = r"\b(?:deploy|releas|introduc|merged|issued|renewed|upgraded|launched|shipped|created|added
        |previous|similar|prior|earlier (?:incident|outage)|until|through|resolved|restored|fixed|recovered
        |ended|will|scheduled|due|deadline|published|updated|see)";
    RANGE_END = r"(?:\b(?:and|to|till|until|through)|[-–—])(?: on| the| about| around| \w+day,?| [0-9:]+ ?(?:[ap]m)?(?: [a-z]{3,4})?)* ?$";
    ROUTINE = r"^[^,]*, (?:we|an? \w+|\w+) (?:\w+ ){0,2}(?:deployed|released|merged|upgraded|launched|shipped|introduced|rolling out|rolled out)\b";
}

pub struct Told {
    pub day: Day,
    pub weight: i32,
    /// Its line does the work of a label.
    pub is_declared: bool,
    pub is_in_timeline: bool,
    /// By how many days it may come before the day that the report is about, and be its start.
    pub leads_by_days: i32,
}

pub fn in_passages(passages: &[Passage], order: Option<DateOrder>) -> Vec<Told> {
    let is_prose =
        |p: &&Passage| !p.role.is_fact() && p.block.shape != Shape::Code && !is_byline(p);
    let mut told: Vec<Told> = Vec::new();
    for passage in passages.iter().filter(is_prose) {
        let text = mentions::without_full_stops(&text::tidy(passage.text));
        for sentence in passage.heading.into_iter().chain(text::sentences(&text)) {
            if told.len() > MOST_MENTIONS {
                return told;
            }
            for (place, mention) in mentions::in_sentence(sentence, order).iter().enumerate() {
                let opens_passage = text.starts_with(sentence);
                let setting = Setting {
                    sentence,
                    role: passage.role,
                    place,
                    is_first: told.is_empty(),
                    opens_passage,
                    opens_timeline: !told.iter().any(|one| one.is_in_timeline),
                };
                told.extend(weigh(mention, &setting));
            }
        }
    }
    told
}

/// A line that dates the writing, and tells nothing.
pub fn is_byline(passage: &Passage) -> bool {
    let (text, words) = (passage.text, text::word_count(passage.text));
    let is_bare_line = passage.role == Role::Opening
        && passage.block.shape == Shape::Text
        && words <= 10
        && (text.is_ascii() || text.len() < 60)
        && !text.ends_with(['.', '。', '!', ':']);
    passage.role == Role::Paperwork
        || (is_bare_line || words <= 14 && BYLINE.is_match(text)) && !TROUBLE.is_match(text)
}

/// Where a mention stands.
struct Setting<'a> {
    sentence: &'a str,
    role: Role,
    /// Among the dates of its sentence.
    place: usize,
    /// Of the whole report.
    is_first: bool,
    opens_passage: bool,
    /// No other day stands before it in a timeline.
    opens_timeline: bool,
}

fn weigh(mention: &Mention, setting: &Setting) -> Option<Told> {
    let Setting { sentence, role, place, is_first, opens_passage, opens_timeline } = *setting;
    let is_relative = matches!(mention.day, Day::Weekday { .. } | Day::Yesterday);
    // Further in, "on Tuesday" counts from some other day than that of writing.
    if is_relative && !is_first {
        return None;
    }
    let section = match role {
        Role::Opening | Role::Summary | Role::Symptoms => 4,
        Role::Timeline | Role::Other => 2,
        Role::Cause | Role::Tried | Role::DidNotWork | Role::Resolution => 0,
        _ => -6,
    };
    let lead = &mention.lead;
    let near = text::after(lead, lead.floor_char_boundary(lead.len().saturating_sub(50)));
    let (is_trouble, is_other) = (TROUBLE.is_match(sentence), OTHER_EVENT.is_match(near));
    let is_routine = ROUTINE.is_match(sentence);
    let signs = [
        (is_trouble, 4),
        (ONSET.is_match(near), 1),
        (text::word_count(lead) <= 6, 1),
        (is_first && !is_relative, 2),
        (is_first && !is_relative && text::word_count(lead) <= 3, 1),
        (place > 0, -2),
        (place > 0 && RANGE_END.is_match(lead), -8),
        (is_other, -5),
        (is_routine, -2),
    ];
    let is_onset = is_trouble && !is_other && !is_routine && !is_relative && place == 0;
    Some(Told {
        day: mention.day,
        weight: section
            + signs.iter().filter(|(is_there, _)| *is_there).map(|(_, weight)| weight).sum::<i32>(),
        is_declared: is_first && opens_passage && DECLARED.is_match(lead),
        is_in_timeline: role == Role::Timeline,
        leads_by_days: match section {
            4 if is_onset && (is_first || ONSET.is_match(near)) => 10,
            2.. if is_onset && opens_timeline => 1,
            _ => 0,
        },
    })
}

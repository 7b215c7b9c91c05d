//! When the incident began. A report also names the day on which it was written, the day of the
//! change that was at fault, and deadlines.

use std::collections::HashMap;

use jiff::{Timestamp, civil::Date};

use super::{
    blocks::Shape,
    facts::Facts,
    sections::{Passage, Role},
};
use crate::{
    domain::Guess,
    error::Result,
    ingest::time::{
        self, day_of,
        mentions::{self, Day, Mention},
    },
    lexicon::text::{self, patterns},
};

const START_KEYS: [&str; 8] = [
    "startedat",
    "started",
    "start",
    "starttime",
    "startdate",
    "incidentdate",
    "incidentstart",
    "occurredat",
];
const WRITTEN_KEYS: [&str; 7] =
    ["created", "published", "publishedat", "publishdate", "pubdate", "createdat", "datepublished"];
/// A report copied from an older one often keeps that one's title.
const STALE_TITLE_DAYS: i32 = 45;
/// A stated date that wins by no more than this over an earlier one may be the day of writing.
const CLOSE_CALL: i32 = 2;
/// Enough for any report, and a pasted log costs no more.
const MOST_MENTIONS: usize = 300;

patterns! {
    /// A line that does a label's work.
    DECLARED = r"^(?:(?:the |this )?(?:incident|outage|impact) (?:began|started|start)|(?:first )?detected)(?: at| on)?:? $";
    BYLINE = r"^(?:posted|published|written|(?:last )?(?:updated|modified|edited)|date published|by )|\bmin(?:ute)? read\b";
    UPDATE_STAMP = r"^posted\b";
    TROUBLE = r"\b(?:outage|incident|down(?:time)?\b|fail|experienced|suffered|unavailab|unreachab|degrad
        |disrupt|interrupt|error|impact|affect|alert|alarm|paged?\b|noticed|detected|issues?\b|problem|unable
        |stuck|reported|crash|lost|loss|stall|halt|stopp|offline|broke|attack|exploit|began|occurred|happened|latency|slow
        |ausfall|störung|panne|caída|falla|falha|indisp|kesinti|awari|storing)|сбо|инцидент|故障|异常|障害|장애";
    ONSET = r"\b(?:began|started|starting|beginning|since|between|from)\b";
    /// Said before a date, these make it the day of something else.
    OTHER_EVENT = r"\b(?:deploy|releas|introduc|merged|issued|renewed|upgraded|launched|shipped|created|added
        |previous|similar|prior|earlier (?:incident|outage)|until|through|resolved|restored|fixed|recovered
        |ended|will|scheduled|due|deadline|published|updated|see)";
    RANGE_END = r"(?:\b(?:and|to|till|until|through)|[-–—])(?: on| the| about| around| \w+day,?| [0-9:]+ ?(?:[ap]m)?(?: [a-z]{3,4})?)* ?$";
    ROUTINE = r"^[^,]*, (?:we|an? \w+|\w+) (?:\w+ ){0,2}(?:deployed|released|merged|upgraded|launched|shipped|introduced|rolling out|rolled out)\b";
    YEAR_IN_NAME = r"(?:^|[^0-9])(20[0-4]\d)(?:[^0-9]|$)";
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Start {
    pub at: Timestamp,
    pub guess: Option<Guess>,
}

/// A date that the report carries, and how much it counts for against the dates in its text.
#[derive(Clone, Copy)]
struct Dateline {
    at: Timestamp,
    weight: i32,
    guess: Option<Guess>,
}

/// A day in the text, and how much its sentence sounds like the start of the incident.
struct Told {
    day: Day,
    weight: i32,
    is_declared: bool,
}

impl Facts<'_> {
    /// A stated start wins. An ambiguous date is an error only if no other is clear.
    pub fn start(&self, title: &str, path: &str) -> Result<Option<Start>> {
        let told = self.told();
        let written = self.written(title, path, &told);
        let front = self.front.get(&START_KEYS);
        let labelled = front.as_deref().into_iter().chain(self.texts(&[Role::Start]));
        let declared =
            told.iter().filter(|told| told.is_declared).map(|told| told.day.seen_from(written));
        let mut stated = labelled.map(|value| self.date_in(value, written)).chain(declared);
        if let Some(at) = stated.find_map(|at| at) {
            return Ok(Some(Start { at, guess: None }));
        }
        let datelines = self.datelines(title, path, written);
        if let Some(error) = self
            .ambiguity(title)
            .filter(|_| datelines.iter().all(|line| line.guess == Some(Guess::Written)))
        {
            return Err(error);
        }
        Ok(likeliest(&datelines, &told, written))
    }

    /// Every start that an earlier release may have given the report, which then named it.
    pub fn former_starts(&self, title: &str, path: &str) -> Vec<Option<Timestamp>> {
        use Role::*;
        let first_in =
            |roles| self.texts(roles).find_map(|text| time::find(text, self.order)?.ok());
        let groups: [&[Role]; 6] =
            [&[Start], &[Date], &[Opening, Summary, Symptoms], &[Timeline], &[Other], &[Paperwork]];
        let anywhere = self.passages.iter().filter_map(|p| time::find(p.text, self.order)?.ok());
        let front = [&START_KEYS[..], &["date"], &WRITTEN_KEYS]
            .map(|keys| self.read(&self.front.get(keys)?)?.ok());
        let filed = [time::in_path(path), time::formerly_in_path(path)];
        let told = self.told();
        let written = self.written(title, path, &told);
        let opening = told
            .iter()
            .take(2)
            .filter_map(|told| time::midnight(day_of(told.day.seen_from(written)?)));
        let titled = time::find(title, self.order).and_then(Result::ok);
        let dates =
            groups.map(first_in).into_iter().chain(front).chain(filed).chain([titled]).flatten();
        let mut starts: Vec<_> = dates.chain(anywhere.take(4)).chain(opening).map(Some).collect();
        starts.extend(filed.iter().all(Option::is_none).then_some(None));
        starts.sort();
        starts.dedup();
        starts
    }

    /// The first day in a field's value.
    fn date_in(&self, value: &str, written: Option<Date>) -> Option<Timestamp> {
        let whole = self.read(value).and_then(Result::ok);
        match mentions::in_sentence(value, self.order).first().map(|first| first.day) {
            Some(day @ Day::Yearless { .. }) => day.seen_from(whole.map(day_of).or(written)),
            _ => whole,
        }
    }

    fn ambiguity(&self, title: &str) -> Option<crate::error::Error> {
        let front = [&START_KEYS[..], &["date"]].map(|keys| self.front.get(keys));
        let labelled = self.texts(&[Role::Start, Role::Date]).chain([title]);
        let mut stated = front.iter().flatten().map(String::as_str).chain(labelled);
        let first_told = || {
            self.texts(&[Role::Opening, Role::Summary, Role::Timeline])
                .find_map(|text| time::find(text, self.order))
        };
        stated.find_map(|value| self.read(value)?.err()).or_else(|| first_told()?.err())
    }

    /// About when it was written, which gives the other dates their year.
    fn written(&self, title: &str, path: &str, told: &[Told]) -> Option<Date> {
        let carried = self.datelines(title, path, None).into_iter().map(|line| line.at).next();
        let in_text = || told.iter().find_map(|told| told.day.in_full());
        let year_end = || {
            let year = [title, path].iter().find_map(|name| YEAR_IN_NAME.captures(name)?.get(1))?;
            // With the 45 days that a report may look ahead, this is the year's last day.
            Date::new(year.as_str().parse().ok()?, 11, 16).ok()
        };
        carried.or_else(in_text).map(day_of).or_else(year_end)
    }

    /// The most deliberate first.
    fn datelines(&self, title: &str, path: &str, written: Option<Date>) -> Vec<Dateline> {
        let front = |keys| self.date_in(&self.front.get(keys)?, written);
        let (dated, filed) = (front(&["date"]), time::in_path(path));
        let labelled = self.texts(&[Role::Date]).find_map(|value| self.date_in(value, written));
        let is_fresh =
            |at: &Timestamp| filed.is_none_or(|filed| days_between(*at, filed) <= STALE_TITLE_DAYS);
        let titled = self.date_in(title, written);
        let bylines: Vec<_> = self.passages.iter().filter(|passage| is_byline(passage)).collect();
        let date_of = |passage: &&Passage| time::find(passage.text, self.order)?.ok();
        let published = front(&WRITTEN_KEYS).or_else(|| bylines.iter().find_map(date_of));
        // A status page's first update is posted as the incident begins.
        let stamps = bylines.iter().filter(|passage| UPDATE_STAMP.is_match(passage.text));
        let first_update = stamps.clone().filter_map(date_of).min().filter(|_| stamps.count() > 1);
        let lines = [
            (labelled, 9, None),
            (dated, 7, None),
            (titled.filter(is_fresh), 9, None),
            (filed, 7, Some(Guess::Path)),
            (titled, 3, None),
            (published, 3, Some(Guess::Written)),
            (first_update, 7, Some(Guess::Text)),
        ];
        lines
            .into_iter()
            .filter_map(|(at, weight, guess)| Some(Dateline { at: at?, weight, guess }))
            .collect()
    }

    fn told(&self) -> Vec<Told> {
        let is_prose =
            |p: &&Passage| !p.role.is_fact() && p.block.shape != Shape::Code && !is_byline(p);
        let mut told = Vec::new();
        for passage in self.passages.iter().filter(is_prose) {
            let text = text::tidy(passage.text);
            for sentence in passage.heading.into_iter().chain(text::sentences(&text)) {
                for (place, mention) in
                    mentions::in_sentence(sentence, self.order).iter().enumerate()
                {
                    let is_relative = matches!(mention.day, Day::Weekday { .. } | Day::Yesterday);
                    if is_relative && !told.is_empty() {
                        continue;
                    }
                    let standing = match (place, told.is_empty()) {
                        (1.., _) if RANGE_END.is_match(&mention.lead) => -10,
                        (1.., _) => -2,
                        _ if is_relative => 0,
                        (_, true) if text::word_count(&mention.lead) <= 3 => 3,
                        (_, true) => 2,
                        (_, false) => 0,
                    };
                    let weight = weigh(mention, sentence, passage.role) + standing;
                    let is_declared = DECLARED.is_match(&mention.lead)
                        && text.starts_with(sentence)
                        && told.is_empty();
                    told.push(Told { day: mention.day, weight, is_declared });
                }
            }
            if told.len() > MOST_MENTIONS {
                break;
            }
        }
        told
    }
}

fn is_byline(passage: &Passage) -> bool {
    let (text, words) = (passage.text, text::word_count(passage.text));
    let is_bare_line = passage.role == Role::Opening
        && passage.block.shape == Shape::Text
        && words <= 10
        && text.is_ascii() | (text.len() < 60)
        && !text.ends_with(['.', '。', '!', ':'])
        && !TROUBLE.is_match(text);
    passage.role == Role::Paperwork
        || is_bare_line
        || words <= 14 && BYLINE.is_match(text) && !TROUBLE.is_match(text)
}

fn weigh(mention: &Mention, sentence: &str, role: Role) -> i32 {
    let section = match role {
        Role::Opening | Role::Summary | Role::Symptoms => 4,
        Role::Timeline | Role::Other => 2,
        Role::Cause | Role::Tried | Role::DidNotWork | Role::Resolution => 0,
        _ => -6,
    };
    let near = text::after(
        &mention.lead,
        mention.lead.floor_char_boundary(mention.lead.len().saturating_sub(50)),
    );
    let signs = [
        (TROUBLE.is_match(sentence), 4),
        (ONSET.is_match(near), 1),
        (text::word_count(&mention.lead) <= 6, 1),
        (OTHER_EVENT.is_match(near), -5),
        (ROUTINE.is_match(sentence), -2),
    ];
    section + signs.iter().filter(|(is_there, _)| *is_there).map(|(_, weight)| weight).sum::<i32>()
}

/// Each day has the weight of its best dateline and of its best sentence together.
fn likeliest(datelines: &[Dateline], told: &[Told], written: Option<Date>) -> Option<Start> {
    let told: Vec<_> =
        told.iter().filter_map(|told| Some((told.day.seen_from(written)?, told.weight))).collect();
    let mut in_text: HashMap<Date, (i32, i32)> = HashMap::new();
    for (at, weight) in &told {
        let (best, count) = in_text.entry(day_of(*at)).or_insert((*weight, 0));
        (*best, *count) = ((*best).max(*weight), *count + 1);
    }
    let support = |at| in_text.get(&day_of(at)).map(|(best, count)| best + (count - 1).min(2));
    let carried = datelines.iter().map(|line| {
        let guess = line.guess.filter(|guess| *guess != Guess::Path || support(line.at).is_none());
        let same_day = datelines.iter().filter(|other| day_of(other.at) == day_of(line.at));
        let weight = same_day.map(|other| other.weight).max().unwrap_or(line.weight);
        (Start { at: line.at, guess }, weight + support(line.at).unwrap_or(0).max(0))
    });
    let mentioned = told.iter().map(|(at, _)| {
        let distance = datelines.first().map_or(0, |line| distance_penalty(*at, line));
        (Start { at: *at, guess: Some(Guess::Text) }, support(*at).unwrap_or(0) - distance)
    });
    let days: Vec<_> = carried.chain(mentioned).collect();
    // Of equals, the first.
    let (mut start, weight) = *days.iter().min_by_key(|(_, weight)| -weight)?;
    let is_close = |(other, close): &(Start, i32)| {
        day_of(other.at) < day_of(start.at) && weight - close <= CLOSE_CALL
    };
    if start.guess.is_none() && days.iter().any(is_close) {
        start.guess = Some(Guess::Written);
    }
    Some(start)
}

/// A report is written after its incident, and mostly within weeks.
fn distance_penalty(at: Timestamp, dateline: &Dateline) -> i32 {
    let is_loose = dateline.guess == Some(Guess::Written);
    match days_between(at, dateline.at) {
        ..0 => 6,
        0..=31 => 0,
        32..=120 => 2,
        _ if is_loose => 2,
        _ => 7,
    }
}

fn days_between(earlier: Timestamp, later: Timestamp) -> i32 {
    (day_of(later) - day_of(earlier)).get_days()
}

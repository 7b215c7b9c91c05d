//! Every day that a sentence names, with its year or without.

use std::ops::Range;

use jiff::{
    Timestamp, ToSpan,
    civil::{Date, Weekday},
};

use super::{
    DAY, DAY_FIRST, DateOrder, MONTH, MONTH_FIRST, NUMERIC, YEAR_FIRST, could_be_version, date_of,
    day_of, in_path, locate, midnight, month_of, months, number, plain,
};
use crate::lexicon::text::{self, after, before, patterns};

const MOST_IN_A_SENTENCE: usize = 4;
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

patterns! {
    DAY_AND_MONTH = format!(r"\b{DAY}(?: of| de|\.)? {MONTH}");
    MONTH_AND_DAY = format!(r"\b{MONTH}\.? (?:the )?{DAY}\b");
    IN_CHARACTERS = r"(?<month>\d{1,2}) ?[月월] ?(?<day>\d{1,2}) ?[日号일]";
    /// "March 2026" has no day, and in "May 10:30" the number is an hour.
    NO_DAY = r"^(?:[:.]\d|%)";
    RELATIVE = r"\b(?:(?<past>last|this past)|on|early|late|this) (?<weekday>mon|tues|wednes|thurs|fri|satur|sun)day\b
        |\b(?:yesterday|last night)\b";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Day {
    Full(Timestamp),
    Yearless {
        month: i8,
        day: i8,
    },
    /// "On Tuesday" may be the day of writing, and "last Tuesday" may not.
    Weekday {
        weekday: Weekday,
        may_be_today: bool,
    },
    Yesterday,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    pub day: Day,
    /// The words of the sentence that stand before it.
    pub lead: String,
}

impl Day {
    pub fn in_full(self) -> Option<Timestamp> {
        if let Self::Full(moment) = self { Some(moment) } else { None }
    }

    /// Which day a text means that was written at about `written`.
    pub fn seen_from(self, written: Option<Date>) -> Option<Timestamp> {
        match self {
            Self::Full(moment) => Some(moment),
            Self::Yesterday => midnight(written?.yesterday().ok()?),
            Self::Weekday { weekday, may_be_today } => {
                let from = if may_be_today { written?.tomorrow().ok()? } else { written? };
                midnight(from.nth_weekday(-1, weekday).ok()?)
            }
            Self::Yearless { month, day } => {
                // A report also names days soon to come.
                let latest = written?.checked_add(45.days()).ok()?;
                let in_year =
                    |year| Date::new(year, month, day).ok().filter(|date| *date <= latest);
                midnight(in_year(latest.year()).or_else(|| in_year(latest.year() - 1))?)
            }
        }
    }
}

/// So that neither `Sept. 18` nor `18. März` ends a sentence.
pub fn without_full_stops(text: &str) -> String {
    patterns! {
        STOPPED = format!(r"\b{MONTH}\. \d|\d\. (?<next>[a-zà-ž]{{3,12}})\.? (?:19|20)\d\d");
    }
    let unstopped = STOPPED.replace_all(text, |parts: &regex::Captures| {
        let name = parts.name("name").or(parts.name("next")).map_or("", |name| name.as_str());
        let whole = parts.get(0).map_or("", |whole| whole.as_str());
        let is_date = months::number(name).is_some()
            && (months::is_unmistakable(name) || parts.name("next").is_some());
        if is_date { whole.replace('.', "") } else { whole.to_owned() }
    });
    unstopped.into_owned()
}

/// In the order in which they stand. Ambiguous dates are left out.
pub fn in_sentence(sentence: &str, order: Option<DateOrder>) -> Vec<Mention> {
    let sentence = plain(text::clip(sentence, 1_000));
    let mention = |(span, day): (Range<usize>, Day)| Mention {
        day,
        lead: before(&sentence, span.start).to_owned(),
    };
    let (mut found, mut at) = (Vec::new(), 0);
    while found.len() < MOST_IN_A_SENTENCE {
        let Some((span, day)) = first_day(after(&sentence, at), order) else { break };
        found.push(mention((at + span.start..at + span.end, day)));
        at += span.end;
    }
    if found.is_empty() {
        found.extend(relative(&sentence).map(mention));
    }
    found
}

/// The dates of one report lie close together, and mostly in only one reading of `08/01/2026`.
pub fn order_by_nearness(report: &str, path: &str) -> Option<DateOrder> {
    const NEAR_DAYS: i32 = 7;
    const MOST_DATES: usize = 50;
    let numeric = NUMERIC.captures_iter(report).filter(|parts| !could_be_version(parts));
    let numeric: Vec<_> = numeric
        .take(MOST_DATES)
        .filter(|parts| matches!(date_of(parts, None), Some(Err(_))))
        .collect();
    if numeric.is_empty() {
        return None;
    }
    let clear = [&YEAR_FIRST, &DAY_FIRST, &MONTH_FIRST]
        .map(|form| form.captures_iter(report).take(MOST_DATES));
    let clear = clear.into_iter().flatten().filter_map(|parts| date_of(&parts, None)?.ok());
    let clear: Vec<_> = clear.chain(in_path(path).map(day_of)).collect();
    let fits = |order| {
        let dates: Vec<_> =
            numeric.iter().filter_map(|parts| date_of(parts, Some(order))?.ok()).collect();
        dates.iter().any(|date| {
            let mut others = dates.iter().filter(|other| *other != date).chain(&clear);
            others.any(|other| (*other - *date).get_days().abs() <= NEAR_DAYS)
        })
    };
    match (fits(DateOrder::Dmy), fits(DateOrder::Mdy)) {
        (true, false) => Some(DateOrder::Dmy),
        (false, true) => Some(DateOrder::Mdy),
        _ => None,
    }
}

fn first_day(text: &str, order: Option<DateOrder>) -> Option<(Range<usize>, Day)> {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let full = locate(text, order, false).and_then(|(span, moment)| Some((span, moment.ok()?)));
    let yearless = yearless(before(text, full.as_ref().map_or(text.len(), |(span, _)| span.start)));
    yearless.or_else(|| {
        let (span, moment) = full?;
        Some((span.clone(), Day::Full(on_the_written_day(moment, text.get(span)?))))
    })
}

/// An evening in California is the next day in UTC, but a clock in prose is no sure start, and
/// people know an incident by the day that its report names.
fn on_the_written_day(moment: Timestamp, written: &str) -> Timestamp {
    let day = super::written_day(written).filter(|day| *day != day_of(moment));
    let is_next_to = |day: &Date| (*day - day_of(moment)).get_days().abs() == 1;
    day.filter(is_next_to).and_then(midnight).unwrap_or(moment)
}

fn yearless(text: &str) -> Option<(Range<usize>, Day)> {
    let first = |form: &regex::Regex| {
        form.captures_iter(text).find_map(|parts| {
            let span = parts.get(0)?.range();
            let is_month =
                parts.name("name").is_none_or(|name| months::is_unmistakable(name.as_str()));
            let (month, day) = (month_of(&parts)?, number(&parts, "day")?);
            let is_clock =
                NO_DAY.is_match(after(text, span.end)) || before(text, span.start).ends_with(':');
            let exists = Date::new(2024, month, day).is_ok();
            (is_month && !is_clock && exists).then_some((span, Day::Yearless { month, day }))
        })
    };
    [&DAY_AND_MONTH, &MONTH_AND_DAY, &IN_CHARACTERS]
        .iter()
        .filter_map(|form| first(form))
        .min_by_key(|(span, _)| span.start)
}

fn relative(sentence: &str) -> Option<(Range<usize>, Day)> {
    let parts = RELATIVE.captures(sentence)?;
    let span = parts.get(0)?.range();
    let Some(name) = parts.name("weekday") else { return Some((span, Day::Yesterday)) };
    let name = name.as_str().to_ascii_lowercase();
    let (_, number) = WEEKDAYS.iter().zip(0..).find(|(known, _)| name.starts_with(**known))?;
    let weekday = Weekday::from_monday_zero_offset(number).ok()?;
    Some((span, Day::Weekday { weekday, may_be_today: parts.name("past").is_none() }))
}

//! Dates and times as people and spreadsheets write them.

mod clock;
pub mod mentions;
mod months;

use std::{ops::Range, str::FromStr};

use clock::clock;
use jiff::{
    Timestamp,
    civil::{Date, Time},
    tz::{Offset, TimeZone},
};
use regex::{Captures, Regex};

use crate::{
    error::{Error, Result},
    lexicon::text::{self, after, before, patterns},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    Dmy,
    Mdy,
}

impl FromStr for DateOrder {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "dmy" => Ok(Self::Dmy),
            "mdy" => Ok(Self::Mdy),
            _ => Err(format!("unknown date order {text:?}; use dmy or mdy")),
        }
    }
}

/// Any word: [`months::number`] says whether it is a month.
const MONTH: &str = "(?<name>[a-zà-žа-яіїє]{3,12}|[一二三四五六七八九十]{1,2}月)";
const YEAR: &str = r"(?:19|20)\d\d";
/// One day, or the first of two.
const DAY: &str = r"(?<day>\d{1,2})(?:st|nd|rd|th|er|º)?
    (?:(?:\.? ?[-–&] ?| and | to )(?:the )?\d{1,2}(?:st|nd|rd|th)?)?";

patterns! {
    YEAR_FIRST = format!(r"(?:\b|_)(?<year>{YEAR})(?:[-/._]| ?[年년] ?|\. )(?:(?<month>\d{{1,2}})|{MONTH})
        (?:[-/._]| ?[月월] ?|\. )(?<day>\d{{1,2}})(?: ?[日号일]|\b|[_a-z])");
    DAY_FIRST = format!(r"\b{DAY}(?: of| de|\.)? {MONTH}\.?,?(?: del?| of)? (?<year>{YEAR})\b
        (?: ?(?:года|г\.|r\.))?");
    DAY_FIRST_JOINED = format!(r"\b(?<day>\d{{1,2}})[-/.]?{MONTH}\.?[-/.]?(?<year>{YEAR}|\d\d)\b");
    MONTH_FIRST = format!(r"\b{MONTH}\.?[ /-]{DAY}(?:, ?|[ /-])
        (?:(?<clock>\d\d:\d\d:\d\d(?: [a-z]{{3,4}})?) )?(?:(?<year>{YEAR})|['’](?<short_year>\d\d))\b");
    NUMERIC = format!(r"\b(?<first>\d{{1,2}})(?<mark>[-/.])(?<second>\d{{1,2}})[-/.]
        (?<year>{YEAR}|\d\d)\b");
    COMPACT = format!(r"(?:^|[/_ -])(?<year>{YEAR})(?<month>[01]\d)(?<day>[0-3]\d)(?:\b|_)");
    NUMERIC_IN_PATH = format!(r"(?:^|[/_ -])(?<first>\d\d)(?<mark>[-.])(?<second>\d\d)[-.](?<year>{YEAR})(?:\b|_)");
    FILLER = r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|on|at|the|utc|gmt|z|\([^()0-9]+\)|[ ,.'@])*$";
    /// A weekday in any language.
    WORD_BEFORE = r"^[a-zà-žа-я-]{2,14}\.?,? (?:den |le )?$";
    CLOSING_ZONE = r"\([^()]+\)$";
}

/// Reads a value that is a date or a moment and nothing else. No zone means UTC.
pub fn parse_time(text: &str, order: Option<DateOrder>) -> Result<Timestamp> {
    if let Ok(moment) = text.parse() {
        return Ok(moment);
    }
    if let Some(moment) = text.parse().ok().and_then(|civil| TimeZone::UTC.to_timestamp(civil).ok())
    {
        return Ok(moment);
    }
    let value = start_of_range(&plain(text::clip(text, 100)));
    if let Some(moment) = from_number(&value) {
        return Ok(moment);
    }
    let (span, moment) = locate(&value, order, true).ok_or_else(|| not_a_date(&value))?;
    let (lead, rest) = (before(&value, span.start), after(&value, span.end));
    let is_whole = (FILLER.is_match(lead)
        || WORD_BEFORE.is_match(lead) && months::is_weekday(lead))
        && FILLER.is_match(rest);
    if is_whole { moment } else { Err(not_a_date(&value)) }
}

/// The first date in running text, or an error if that date is ambiguous.
pub fn find(text: &str, order: Option<DateOrder>) -> Option<Result<Timestamp>> {
    locate(&plain(text::clip(text, 2_000)), order, false).map(|(_, moment)| moment)
}

/// The date in a file's path, which has no time of day.
pub fn in_path(path: &str) -> Option<Timestamp> {
    let forms =
        [&YEAR_FIRST, &COMPACT, &DAY_FIRST_JOINED, &MONTH_FIRST, &DAY_FIRST, &NUMERIC_IN_PATH];
    let last_in = |path: &str| {
        let dates = |form: &Regex| {
            form.captures_iter(path).filter_map(|parts| date_of(&parts, None)?.ok()).last()
        };
        forms.iter().find_map(|form| dates(form))
    };
    // The file's own name is nearer to it than its folder's.
    midnight(path.rsplit('/').next().and_then(last_in).or_else(|| last_in(path))?)
}

/// As release 0.1 read a path, for which `2025-05/2025-05-26` was the 20th.
pub fn formerly_in_path(path: &str) -> Option<Timestamp> {
    patterns! {
        UNBOUNDED = format!(r"(?:\b|_)(?<year>{YEAR})[-/._](?<month>\d\d?)[-/._](?<day>\d\d?)");
    }
    midnight(date_of(&UNBOUNDED.captures_iter(path).last()?, None)?.ok()?)
}

pub fn midnight(date: Date) -> Option<Timestamp> {
    combine(date, Time::midnight(), 0)
}

pub fn day_of(moment: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(moment).date()
}

/// With the hyphens, digits and brackets that the patterns know.
fn plain(text: &str) -> String {
    let narrow = |letter: char| match letter {
        '\u{2010}' | '\u{2011}' | '\u{2212}' => '-',
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(letter) - 0xfee0).unwrap_or(letter),
        _ => letter,
    };
    text::squeeze(text).chars().map(narrow).collect()
}

/// Notion writes `start → end`, with the zone after either.
fn start_of_range(value: &str) -> String {
    let Some((start, end)) = value.split_once(" → ") else { return value.to_owned() };
    match CLOSING_ZONE.find(end).filter(|_| !CLOSING_ZONE.is_match(start)) {
        Some(zone) => format!("{start} {}", zone.as_str()),
        None => start.to_owned(),
    }
}

/// Gathers what the dates of one file say about their order.
#[derive(Debug, Default, Clone, Copy)]
pub struct OrderClues {
    day_first: bool,
    month_first: bool,
}

impl OrderClues {
    pub fn of(text: &str) -> Self {
        let mut clues = Self::default();
        clues.note(text);
        clues
    }

    pub fn note(&mut self, text: &str) {
        for parts in NUMERIC.captures_iter(text).filter(|parts| !could_be_version(parts)) {
            match (number::<i8>(&parts, "first"), number::<i8>(&parts, "second")) {
                (Some(13..=31), Some(1..=12)) => self.day_first = true,
                (Some(1..=12), Some(13..=31)) => self.month_first = true,
                _ => {}
            }
        }
    }

    pub fn order(self) -> Option<DateOrder> {
        match (self.day_first, self.month_first) {
            (true, false) => Some(DateOrder::Dmy),
            (false, true) => Some(DateOrder::Mdy),
            _ => None,
        }
    }
}

fn not_a_date(value: &str) -> Error {
    Error::new(format!("cannot read {value:?} as a date"))
        .hint("write it like 2026-03-01 or 2026-03-01T03:10:00+01:00")
}

/// Unix seconds or milliseconds, or a spreadsheet's count of days; each only in a plausible range.
fn from_number(value: &str) -> Option<Timestamp> {
    const SPREADSHEET_DAYS_TO_1970: f64 = 25_569.0;
    let number: f64 = value.replace(',', ".").parse().ok()?;
    let milliseconds = match number {
        3e4..7e4 => ((number - SPREADSHEET_DAYS_TO_1970) * 86_400.0).round() * 1e3,
        5e8..5e9 => number * 1e3,
        5e11..5e12 => number,
        _ => return None,
    };
    Timestamp::from_millisecond(milliseconds as i64).ok()
}

/// `1.14.10` is a date only where a date is expected.
fn could_be_version(parts: &Captures) -> bool {
    parts.name("mark").is_some_and(|mark| mark.as_str() != "/")
        && parts.name("year").is_some_and(|year| year.len() == 2)
}

fn locate(
    text: &str,
    order: Option<DateOrder>,
    expected: bool,
) -> Option<(Range<usize>, Result<Timestamp>)> {
    let forms = [&YEAR_FIRST, &DAY_FIRST, &DAY_FIRST_JOINED, &MONTH_FIRST, &NUMERIC, &COMPACT];
    let mut candidates = forms.iter().take(if expected { 6 } else { 5 }).filter_map(|form| {
        let mut matches = form.captures_iter(text);
        matches.find_map(|parts| {
            let date = date_of(&parts, order).filter(|_| expected || !could_be_version(&parts))?;
            Some((parts.get(0)?.range(), parts.name("clock"), date))
        })
    });
    let (mut span, inner_clock, date) =
        if expected { candidates.next() } else { candidates.min_by_key(|(span, ..)| span.start) }?;
    let date = match date {
        Ok(date) => date,
        Err(error) => return Some((0..text.len(), Err(error))),
    };
    let clock = if let Some(inner) = inner_clock {
        clock(inner.as_str())
    } else if let Some(following) = clock(after(text, span.end)) {
        span.end += following.length;
        Some(following)
    } else {
        let leading = clock(before(text, span.start));
        let leading =
            leading.filter(|c| FILLER.is_match(after(before(text, span.start), c.length)));
        leading.inspect(|_| span.start = 0)
    };
    let (time, offset) = clock.map_or((Time::midnight(), 0), |clock| (clock.time, clock.offset));
    Some((span, Ok(combine(date, time, offset)?)))
}

/// The day of a date as it is written, whatever its zone.
fn written_day(text: &str) -> Option<Date> {
    let forms = [&YEAR_FIRST, &DAY_FIRST, &DAY_FIRST_JOINED, &MONTH_FIRST];
    forms.iter().find_map(|form| date_of(&form.captures(text)?, None)?.ok())
}

fn combine(date: Date, time: Time, offset: i32) -> Option<Timestamp> {
    TimeZone::fixed(Offset::from_seconds(offset).ok()?).to_timestamp(date.to_datetime(time)).ok()
}

fn number<T: FromStr>(parts: &Captures, name: &str) -> Option<T> {
    parts.name(name)?.as_str().parse().ok()
}

fn month_of(parts: &Captures) -> Option<i8> {
    number(parts, "month").or_else(|| months::number(parts.name("name")?.as_str()))
}

/// `None` when no such day exists.
fn date_of(parts: &Captures, order: Option<DateOrder>) -> Option<Result<Date>> {
    let year = match number(parts, "year").or_else(|| number(parts, "short_year"))? {
        year @ 0..70 => year + 2000,
        year @ 70..100 => year + 1900,
        year => year,
    };
    let date = |month, day| Date::new(year, month, day).ok();
    let Some((first, second)) = number(parts, "first").zip(number(parts, "second")) else {
        return date(month_of(parts)?, number(parts, "day")?).map(Ok);
    };
    // Nobody who puts the month first writes dots.
    let order = order.or((parts.name("mark")?.as_str() == ".").then_some(DateOrder::Dmy));
    match (date(second, first), date(first, second), order) {
        (Some(dmy), Some(mdy), None) if dmy != mdy => {
            let message = format!("{:?} could be {dmy} or {mdy}", parts.get(0)?.as_str());
            Some(Err(Error::new(message).hint("pass --date-order dmy or --date-order mdy")))
        }
        (dmy, mdy, Some(DateOrder::Mdy)) => mdy.or(dmy).map(Ok),
        (dmy, mdy, _) => dmy.or(mdy).map(Ok),
    }
}

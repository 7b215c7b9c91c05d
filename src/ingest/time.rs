//! Dates and times as people and spreadsheets write them.

use std::{ops::Range, str::FromStr};

use jiff::{
    Timestamp,
    civil::{Date, Time},
    tz::{Offset, TimeZone},
};
use regex::Captures;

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

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH: &str = "(?<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?\
    |aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
const YEAR: &str = r"(?:19|20)\d\d";
const DAY: &str = r"(?<day>\d{1,2})(?:st|nd|rd|th)?(?: ?[-–] ?\d{1,2}(?:st|nd|rd|th)?)?";

/// Hours from UTC. CST and IST each name several zones, and are left out.
#[rustfmt::skip]
const ZONES: [(&str, i32); 25] = [
    ("z", 0), ("utc", 0), ("gmt", 0), ("wet", 0), ("bst", 1), ("west", 1), ("cet", 1), ("cest", 2),
    ("eet", 2), ("eest", 3), ("msk", 3), ("sgt", 8), ("hkt", 8), ("jst", 9), ("kst", 9),
    ("aest", 10), ("aedt", 11), ("nzst", 12), ("edt", -4), ("est", -5), ("cdt", -5), ("mdt", -6),
    ("mst", -7), ("pdt", -7), ("pst", -8),
];

patterns! {
    YEAR_FIRST = format!(r"(?:\b|_)(?<year>{YEAR})(?:[-/._]|年|\. )(?:(?<month>\d{{1,2}})|{MONTH})
        (?:[-/._]|月|\. )(?<day>\d{{1,2}})日?");
    DAY_FIRST = format!(r"\b{DAY}(?: of|\.)? {MONTH}\.?,? (?<year>{YEAR})\b");
    DAY_FIRST_JOINED = format!(r"\b(?<day>\d{{1,2}})[-/.]?{MONTH}[-/.]?(?<year>{YEAR}|\d\d)\b");
    MONTH_FIRST = format!(r"\b{MONTH}\.?[ /-]{DAY}(?:, ?|[ /-])
        (?:(?<clock>\d\d:\d\d:\d\d(?: [a-z]{{3,4}})?) )?(?<year>{YEAR})\b");
    NUMERIC = format!(r"\b(?<first>\d{{1,2}})(?<mark>[-/.])(?<second>\d{{1,2}})[-/.]
        (?<year>{YEAR}|\d\d)\b");
    COMPACT = format!(r"(?:^|[/_ -])(?<year>{YEAR})(?<month>[01]\d)(?<day>[0-3]\d)(?:\b|_)");
    CLOCK = r"^(?:[ ,t_@(–—-]|at |from |around )*(?<hour>\d{1,2})
        (?:[:.h](?<minute>\d\d)(?:[:.](?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?)?)?
        (?: ?(?<half>[ap])\.?m\b\.?)?";
    ZONE = r"^ ?\(?(?<name>[a-z]{1,4}\b)?
        (?: ?(?<sign>[-+])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?\b)?\)?";
    OPENING_DAY = format!(r"^(?:on|between|from|starting)\b[a-z, ]{{0,25}}? (?<date>{MONTH}\.? \d\d?)\b");
    FILLER = r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|on|at|the|utc|gmt|z|\([a-z ]+\)|[ ,.'])*$";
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
    let value = text::squeeze(text::clip(text, 100));
    if let Some(moment) = from_number(&value) {
        return Ok(moment);
    }
    let (span, moment) = locate(&value, order, true).ok_or_else(|| not_a_date(&value))?;
    let is_whole = [before(&value, span.start), after(&value, span.end)]
        .iter()
        .all(|rest| rest.is_empty() || FILLER.is_match(rest));
    if is_whole { moment } else { Err(not_a_date(&value)) }
}

/// The first date in running text, or an error if that date is ambiguous.
pub fn find(text: &str, order: Option<DateOrder>) -> Option<Result<Timestamp>> {
    locate(text::clip(text, 2_000), order, false).map(|(_, moment)| moment)
}

/// The date in a file's path, which has no time of day.
pub fn in_path(path: &str) -> Option<Timestamp> {
    let date = [&YEAR_FIRST, &COMPACT, &DAY_FIRST_JOINED, &MONTH_FIRST]
        .iter()
        .find_map(|form| date_of(&form.captures_iter(path).last()?, None)?.ok())?;
    combine(date, Time::midnight(), 0)
}

/// The day that opens a text such as "On the evening of Feb 23", if it is shortly before `reported`.
pub fn opening_day(text: &str, reported: Timestamp) -> Option<Timestamp> {
    const FORTNIGHT: i64 = 14 * 86_400;
    let day = OPENING_DAY.captures(text)?.name("date")?.as_str();
    let day = parse_time(&format!("{day} {}", reported.strftime("%Y")), None).ok()?;
    (86_400..=FORTNIGHT).contains(&(reported.as_second() - day.as_second())).then_some(day)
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

fn combine(date: Date, time: Time, offset: i32) -> Option<Timestamp> {
    TimeZone::fixed(Offset::from_seconds(offset).ok()?).to_timestamp(date.to_datetime(time)).ok()
}

fn number<T: FromStr>(parts: &Captures, name: &str) -> Option<T> {
    parts.name(name)?.as_str().parse().ok()
}

/// `None` when no such day exists.
fn date_of(parts: &Captures, order: Option<DateOrder>) -> Option<Result<Date>> {
    let year = match number(parts, "year")? {
        year @ 0..70 => year + 2000,
        year @ 70..100 => year + 1900,
        year => year,
    };
    let date = |month, day| Date::new(year, month, day).ok();
    let Some((first, second)) = number(parts, "first").zip(number(parts, "second")) else {
        let month = number(parts, "month").or_else(|| {
            let name = parts.name("name")?.as_str().to_ascii_lowercase();
            (1..).zip(MONTHS).find(|(_, month)| name.starts_with(month)).map(|(number, _)| number)
        })?;
        return date(month, number(parts, "day")?).map(Ok);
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

struct Clock {
    time: Time,
    /// Seconds ahead of UTC.
    offset: i32,
    length: usize,
}

/// The time of day with which `text` starts.
fn clock(text: &str) -> Option<Clock> {
    let parts = CLOCK.captures(text)?;
    let hour: i8 = number(&parts, "hour")?;
    let hour = match parts.name("half") {
        Some(half) if hour <= 12 => {
            hour % 12 + if half.as_str().eq_ignore_ascii_case("p") { 12 } else { 0 }
        }
        _ => parts.name("minute").and(Some(hour))?,
    };
    let part = |name| number(&parts, name).unwrap_or(0);
    let nanoseconds =
        parts.name("fraction").and_then(|f| format!("{:0<9}", f.as_str()).parse().ok());
    let time = Time::new(hour, part("minute"), part("second"), nanoseconds.unwrap_or(0)).ok()?;
    let end = parts.get(0)?.end();
    let (offset, length) = zone(after(text, end), parts.name("second").is_some()).unwrap_or((0, 0));
    Some(Clock { time, offset, length: end + length })
}

fn zone(text: &str, follows_seconds: bool) -> Option<(i32, usize)> {
    let parts = ZONE.captures(text)?;
    let named = match parts.name("name") {
        Some(name) => Some(ZONES.iter().find(|z| z.0.eq_ignore_ascii_case(name.as_str()))?.1),
        None => None,
    };
    let is_west = parts.name("sign").is_some_and(|sign| sign.as_str() == "-");
    let hours = number::<i32>(&parts, "hours").filter(|hours| *hours <= 14);
    let length = parts.get(0)?.end();
    // In running text, `10:00-11:30` is a span of time.
    if is_west && named.is_none() && !follows_seconds && length < text.len() {
        return None;
    }
    let Some(hours) = hours else { return Some((named? * 3600, length)) };
    let seconds = hours * 3600 + number(&parts, "minutes").unwrap_or(0) * 60;
    Some((if is_west { -seconds } else { seconds }, length))
}

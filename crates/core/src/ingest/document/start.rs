//! When the incident began. A report also names the day on which it was written, the day of the
//! change that was at fault, and deadlines.

use std::collections::HashMap;

use jiff::{Timestamp, civil::Date};

use super::{
    facts::Facts,
    sections::{Passage, Role},
    told::{Told, is_byline},
};
use crate::{
    domain::Guess,
    error::Result,
    ingest::time::{
        self, day_of,
        mentions::{self, Day},
    },
    lexicon::text::patterns,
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

patterns! {
    UPDATE_STAMP = r"^posted\b";
    DETECTED = r"^(?:first )?detected";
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

impl Facts<'_> {
    /// A stated start wins. An ambiguous date is an error only if no other is clear.
    pub fn start(&self, title: &str, path: &str, told: &[Told]) -> Result<Option<Start>> {
        let written = self.written(title, path, told);
        let front = self.front.get(&START_KEYS);
        let labelled = front.as_deref().into_iter().chain(self.start_labels(false));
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
        Ok(likeliest(&datelines, told, written))
    }

    /// Every start that an earlier release may have given the report, which then named it.
    pub fn former_starts(&self, title: &str, path: &str, told: &[Told]) -> Vec<Option<Timestamp>> {
        use Role::*;
        let first_in =
            |roles| self.texts(roles).find_map(|text| time::find(text, self.order)?.ok());
        let groups: [&[Role]; 6] =
            [&[Start], &[Date], &[Opening, Summary, Symptoms], &[Timeline], &[Other], &[Paperwork]];
        let anywhere = self.passages.iter().filter_map(|p| time::find(p.text, self.order)?.ok());
        let front = [&START_KEYS[..], &["date"], &WRITTEN_KEYS]
            .map(|keys| self.read(&self.front.get(keys)?)?.ok());
        let filed = [time::in_path(path), time::formerly_in_path(path)];
        let written = self.written(title, path, told);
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

    /// An incident may have begun long before it was detected.
    fn start_labels(&self, of_detection: bool) -> impl Iterator<Item = &str> {
        let is_wanted = move |p: &&Passage| {
            p.role == Role::Start && DETECTED.is_match(&p.block.text) == of_detection
        };
        self.passages.iter().filter(is_wanted).map(|passage| passage.text)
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
        let mut labels = self.start_labels(true).chain(self.texts(&[Role::Date]));
        let labelled = labels.find_map(|value| self.date_in(value, written));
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
}

/// Each day has the weight of its best dateline and of its best sentence together.
fn likeliest(datelines: &[Dateline], told: &[Told], written: Option<Date>) -> Option<Start> {
    let told: Vec<_> =
        told.iter().filter_map(|told| Some((told.day.seen_from(written)?, told))).collect();
    let mut in_text: HashMap<Date, (i32, i32)> = HashMap::new();
    for (at, told) in &told {
        let (best, count) = in_text.entry(day_of(*at)).or_insert((told.weight, 0));
        (*best, *count) = ((*best).max(told.weight), *count + 1);
    }
    let support = |at| in_text.get(&day_of(at)).map(|(best, count)| best + (count - 1).min(2));
    let has_timeline = told.iter().any(|(_, told)| told.is_in_timeline);
    let carried = datelines.iter().map(|line| {
        let guess = line.guess.filter(|guess| *guess != Guess::Path || support(line.at).is_none());
        let same_day = datelines.iter().filter(|other| day_of(other.at) == day_of(line.at));
        let weight = same_day.map(|other| other.weight).max().unwrap_or(line.weight);
        // A dated timeline names the days of the incident.
        let unsupported = if has_timeline { -2 } else { 0 };
        (Start { at: line.at, guess }, weight + support(line.at).map_or(unsupported, |s| s.max(0)))
    });
    let from_text = |at| Start { at, guess: Some(Guess::Text) };
    let mentioned = told.iter().map(|(at, _)| {
        let distance = datelines.first().map_or(0, |line| distance_penalty(*at, line));
        (from_text(*at), support(*at).unwrap_or(0) - distance)
    });
    let days: Vec<_> = carried.chain(mentioned).collect();
    // Of equals, the first.
    let (mut start, weight) = *days.iter().min_by_key(|(_, weight)| -weight)?;
    // An incident of several days is often named after its worst or its last.
    let is_onset = |(at, told): &&(Timestamp, &Told)| {
        (1..=told.leads_by_days).contains(&days_between(*at, start.at))
    };
    if let Some(onset) = told.iter().filter(is_onset).map(|(at, _)| *at).min() {
        return Some(from_text(onset));
    }
    let is_close = |(other, close): &(Start, i32)| {
        day_of(other.at) < day_of(start.at) && weight - close <= CLOSE_CALL
    };
    let is_off_the_timeline = has_timeline && support(start.at).is_none();
    if start.guess.is_none() && (is_off_the_timeline || days.iter().any(is_close)) {
        start.guess = Some(Guess::Written);
    }
    Some(start)
}

/// A report is written after its incident, and mostly within weeks.
fn distance_penalty(at: Timestamp, dateline: &Dateline) -> i32 {
    match days_between(at, dateline.at) {
        ..0 => 6,
        0..=31 => 0,
        32..=120 => 2,
        _ if dateline.guess.is_some() => 3,
        _ => 7,
    }
}

fn days_between(earlier: Timestamp, later: Timestamp) -> i32 {
    (day_of(later) - day_of(earlier)).get_days()
}

//! What `grep -i` would find. Keywords are stems of whole words in the story, so they miss part of
//! an identifier, a stop word, and all that stands in a link or an action item.

use std::cmp::Reverse;

use memchr::memmem::Finder;

use super::tokens::{chunks, humps, is_unspaced};
use super::{Statistics, rarity, vocabulary};
use crate::lexicon::stem;
use crate::{
    domain::{Attempt, Incident, words::fold},
    sorting::Sorting,
};

/// Some of a query's needles, a bit each, by their index.
pub type NeedleSet = u32;

const LONGEST_BYTES: usize = 400;
/// Anything shorter turns up inside other words by chance: `oom` in `room`.
const SHORTEST_PART: usize = 5;
/// An English word of less weight is in every report.
const LIGHTEST: f32 = 0.5;
/// One of less weight than this is a hit only where the memory holds it seldom.
const UNUSUAL: f32 = 0.75;
const SELDOM_ONE_IN: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// The whole query.
    Phrase,
    /// `ERR_LOCK`, `db-3`, `0x5f`, `TooManyParts`.
    Identifier,
    Unusual,
    Ordinary,
}

/// Something to look for.
#[derive(Debug, Clone)]
pub struct Needle {
    pub written: String,
    /// Folded.
    pub(super) text: String,
    /// It does not count inside a longer word.
    pub is_whole: bool,
    pub(super) kind: Kind,
    finder: Finder<'static>,
}

impl Needle {
    fn new(written: &str, kind: Kind) -> Self {
        let text = searchable([written]);
        let is_short = text.len() < SHORTEST_PART && text.is_ascii();
        let is_whole = kind == Kind::Ordinary || kind != Kind::Phrase && is_short;
        let written = written.split_whitespace().collect::<Vec<_>>().join(" ");
        Self { finder: Finder::new(&text).into_owned(), written, text, is_whole, kind }
    }

    /// Where it first is in a [`searchable`] text.
    pub(super) fn find(&self, text: &[u8]) -> Option<usize> {
        let is_edge = |at: Option<usize>| {
            !at.and_then(|at| text.get(at)).is_some_and(u8::is_ascii_alphanumeric)
        };
        let stands_alone =
            |at: usize| is_edge(at.checked_sub(1)) && is_edge(Some(at + self.text.len()));
        self.finder.find_iter(text).find(|at| !self.is_whole || stands_alone(*at))
    }
}

/// The whole query, and those of its words that may be rare, the most unusual first.
#[derive(Debug, Clone)]
pub struct Needles(Vec<Needle>);

impl Needles {
    pub(super) fn new(symptoms: &str, alert: &str) -> Self {
        let phrases = [symptoms, alert].map(|text| text.trim().trim_matches(['"', '\'', '`']));
        let mut found: Vec<_> = phrases.iter().map(|text| (Kind::Phrase, text.trim())).collect();
        found.extend(whole_words(symptoms).filter_map(|word| Some((kind_of(word)?, word))));
        found.retain(|(_, text)| (1..=LONGEST_BYTES).contains(&text.len()));
        found.order_by_key(|(kind, _)| *kind);
        let mut needles: Vec<Needle> = Vec::new();
        for (kind, text) in found {
            // Links are stored without their scheme.
            let bare = text.strip_prefix("https://").or(text.strip_prefix("http://"));
            let needle = Needle::new(bare.filter(|rest| !rest.is_empty()).unwrap_or(text), kind);
            if !needle.text.is_empty() && needles.iter().all(|known| known.text != needle.text) {
                needles.push(needle);
            }
            if needles.len() == NeedleSet::BITS as usize {
                break;
            }
        }
        Self(needles)
    }

    pub fn all(&self) -> &[Needle] {
        &self.0
    }

    /// Those that a [`searchable`] text holds.
    pub fn found_in(&self, text: &[u8]) -> NeedleSet {
        self.found_among(NeedleSet::MAX, text)
    }

    pub fn found_among(&self, set: NeedleSet, text: &[u8]) -> NeedleSet {
        self.set(|at, needle| set >> at & 1 == 1 && needle.find(text).is_some())
    }

    /// Those with a digit, such as a host or an id.
    pub fn numbered(&self) -> NeedleSet {
        self.set(|_, needle| is_numbered(&needle.text) && !needle.text.contains(' '))
    }

    /// Whether the folded text of one of `set` passes a test.
    pub fn any_of(&self, set: NeedleSet, passes: impl Fn(&str) -> bool) -> bool {
        self.set(|at, needle| set >> at & 1 == 1 && passes(&needle.text)) != 0
    }

    /// Those of `set` that a text has the letters of, if only inside a word.
    pub fn lettered_in(&self, set: NeedleSet, text: &[u8]) -> NeedleSet {
        self.set(|at, needle| set >> at & 1 == 1 && needle.finder.find(text).is_some())
    }

    /// Those for which an incident is shown, whatever else it says.
    pub fn telling(&self, statistics: &Statistics) -> NeedleSet {
        // "It's broken" asks for no less than "broken" does.
        let is_alone = self.0.iter().filter(|needle| needle.kind != Kind::Phrase).count() == 1;
        self.set(|at, needle| {
            needle.kind != Kind::Ordinary
                || is_alone
                || statistics.holders_of(at) * SELDOM_ONE_IN <= statistics.documents
        })
    }

    /// The members of `set` with their indexes, the rarest in this memory first.
    pub fn rarest_first(&self, set: NeedleSet, statistics: &Statistics) -> Vec<(usize, &Needle)> {
        let mut members: Vec<_> =
            self.0.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1).collect();
        members.order_by_key(|(at, needle)| {
            (statistics.holders_of(*at), needle.kind, Reverse(needle.text.len()))
        });
        members
    }

    /// The query is one identifier. Whoever asks for `security_exception` wants no incident that
    /// merely mentions security.
    pub(super) fn is_one_name(&self) -> bool {
        self.0.first().is_some_and(|first| {
            first.kind == Kind::Phrase
                && chunks(&first.written).nth(1).is_none()
                && kind_of(&first.written) == Some(Kind::Identifier)
        })
    }

    pub(super) fn of_kind(&self, kind: Kind) -> NeedleSet {
        self.set(|_, needle| needle.kind == kind)
    }

    fn set(&self, is_in: impl Fn(usize, &Needle) -> bool) -> NeedleSet {
        let members = self.0.iter().enumerate().filter(|(at, needle)| is_in(*at, needle));
        members.fold(0, |set, (at, _)| set | 1 << at)
    }
}

/// Each word, and its parts: `index:lock_timeout` and `https://db.example.org/x` hold names of their own.
pub fn whole_words(text: &str) -> impl Iterator<Item = &str> {
    chunks(text).flat_map(|chunk| {
        let parts = chunk.split([':', '/', '@', '\\']);
        let words = parts.clone().flat_map(|part| part.split('.'));
        std::iter::once(chunk).chain(parts).chain(words)
    })
}

/// `None` for a word that says nothing on its own.
fn kind_of(word: &str) -> Option<Kind> {
    let folded = fold(word);
    let unit = folded.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    // An amount is another each night.
    let is_amount = unit.len() < folded.len() && vocabulary::is_unit(unit);
    if word.chars().count() < 3 && !word.starts_with(is_unspaced) || is_amount {
        return None;
    }
    if word.contains(|c: char| !c.is_alphabetic()) || humps(word).nth(1).is_some() {
        return Some(Kind::Identifier);
    }
    if vocabulary::is_filler(&folded) || vocabulary::is_calendar(&folded) {
        return None;
    }
    let stem = stem(&folded);
    match rarity::listed(&stem).unwrap_or(rarity::RARE) {
        UNUSUAL.. => Some(Kind::Unusual),
        LIGHTEST.. => Some(Kind::Ordinary),
        _ => vocabulary::fault("", &stem).map(|_| Kind::Ordinary),
    }
}

pub fn is_numbered(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

/// Folded, a line each, with single spaces.
pub fn searchable<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut joined = String::new();
    for text in texts {
        for word in text.split_whitespace() {
            joined.push_str(word);
            joined.push(' ');
        }
        joined.pop().into_iter().for_each(|_| joined.push('\n'));
    }
    joined.pop();
    fold(&joined)
}

/// All that people wrote about an incident. What a screen shows anyway comes last.
pub fn texts_of(incident: &Incident) -> Vec<&str> {
    let mut texts: Vec<&str> = Vec::new();
    for record in incident.records() {
        let cause =
            [&record.cause].into_iter().chain(record.cause_by.iter().map(|by| &by.replaces));
        let told = [&record.symptoms, &record.details].into_iter().chain(cause);
        texts.extend(told.chain(record.notes.iter().map(|note| &note.text)).map(String::as_str));
        let attempts = record.attempts.iter().flat_map(Attempt::with_retellings);
        texts.extend(attempts.flat_map(texts_of_attempt));
        let named = [&record.extras, &record.title, &record.alert, &record.service].into_iter();
        let values = record.labels.values().chain(record.environment.values());
        // A generated id would hold any short number by chance.
        let id = Some(&record.id).filter(|id| !record.key.as_str().starts_with(*id));
        texts.extend(named.chain(values).chain(&record.runbook_url).chain(id).map(String::as_str));
    }
    texts.retain(|text| !text.is_empty());
    texts
}

pub fn texts_of_attempt(attempt: &Attempt) -> impl Iterator<Item = &str> {
    let words = if attempt.quote.is_empty() { &attempt.action } else { &attempt.quote };
    let given = attempt.params.values().chain(&attempt.command);
    [words, &attempt.note].into_iter().chain(given).map(String::as_str)
}

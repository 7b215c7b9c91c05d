//! All that the gate can learn from one incident, but for its words, in about 150 bytes.
//!
//! After the version, the key and the fixed fields come the service, the environments and the
//! attempts. Numbers are little-endian, and a text follows its length.

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::SUMMARY_VERSION;
use crate::domain::{
    Attempt, Basis, Environment, Incident, Key, Moment, Outcome, Status, Step, UNVERIFIED, moment,
    words,
};

const KEY_BYTES: usize = 26;
const ATTEMPT_BYTES: usize = 26;
/// Checking the order of more attempts than this, pair by pair, is not worth it.
const MOST_CHECKED_FOR_ORDER: usize = 32;

const UNIQUE: u8 = 1;
const OPEN: u8 = 2;
const HAS_ATTEMPTS: u8 = 4;
const HAS_FAILURE: u8 = 8;

const FAILED: u8 = 1;
const WORKED: u8 = 2;
const CONFIRMED: u8 = 4;
const PROSE: u8 = 8;
const HAS_STEPS: u8 = 16;

/// How well an incident does as the sample of its wording. The stores' queries use the numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It is closed, and nothing was tried.
    WithoutEvidence = 0,
    /// Nothing can stand for it, nor it for another.
    Unique = 1,
    Plain = 2,
}

#[derive(Debug, Clone, Copy)]
pub struct Summary<'a> {
    pub bytes: &'a [u8],
    pub key: &'a str,
    flags: u8,
    pub started: Moment,
    /// Its last activity.
    pub active: Moment,
    /// Its last attempt that did harm.
    pub harmed: Moment,
    /// Equal for incidents that are shown under one cause, with the same signs.
    pub cause: u64,
    pub service: &'a [u8],
    environments: &'a [u8],
    attempts: &'a [[u8; ATTEMPT_BYTES]],
}

/// One active attempt.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tried {
    /// As [`action_of`] gives it.
    pub action: u64,
    /// Equal for attempts of which the gate says the same, in one environment and on one service.
    pub fact: u64,
    pub at: Moment,
    pub environment: usize,
    flags: u8,
}

impl Tried {
    pub fn has_failed(self) -> bool {
        self.flags & FAILED != 0
    }

    pub fn has_steps(self) -> bool {
        self.flags & HAS_STEPS != 0
    }

    /// How it is known to have worked; 0 if it is not.
    pub fn success(self) -> u8 {
        if self.flags & WORKED == 0 { 0 } else { self.flags & (CONFIRMED | PROSE) }
    }
}

fn hash(value: &impl Serialize) -> u64 {
    let hash = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
    u64::from_le_bytes(hash.first_chunk().copied().unwrap_or_default())
}

fn flags<const N: usize>(all: [(u8, bool); N]) -> u8 {
    all.into_iter().filter(|(_, is_set)| *is_set).fold(0, |flags, (flag, _)| flags | flag)
}

/// Equal for attempts that are linked to the same actions of any catalogue.
pub fn action_of(attempt: &Attempt) -> u64 {
    let relinked = attempt.corrections.iter().filter(|one| {
        one.action != attempt.action && one.outcome.is_failure() && one.basis.confirms()
    });
    let relinked: Vec<_> = relinked.map(|one| &one.action).collect();
    let steps: Vec<_> =
        attempt.steps.iter().map(|step| (&step.action, &step.params, &step.command)).collect();
    hash(&(&attempt.action, &attempt.command, attempt.kind, attempt.outcome, steps, relinked))
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| run.trim_start_matches('0'))
}

fn fact_of(incident: &Incident, attempt: &Attempt, was_live: bool) -> u64 {
    let Attempt { confirmed, basis, inferred, params, partial, ran, typed, .. } = attempt;
    let last_note = attempt.corrections.last().map_or(&attempt.note, |last| &last.note);
    let told = |step: &Step| {
        let place = incident.active_attempts().position(|other| other.id == step.attempt);
        (place, step.added_later)
    };
    let first = incident.first_step_of(attempt);
    let steps = (!attempt.steps.is_empty()).then(|| {
        let told: Vec<_> = attempt.steps.iter().map(told).collect();
        (told, incident.signs_of(first), first.basis, first.is_confirmed_failure())
    });
    // A parameter is of that day if the incident's own words have it, or a number of it.
    let is_named = |value: &String| {
        let said = [&incident.title, &incident.symptoms, &incident.cause].into_iter();
        let mut said = said.chain(incident.labels.values());
        let shares_a_number =
            |text: &String| numbers(text).any(|one| numbers(value).any(|own| own == one));
        (said.clone().any(|text| words::holds(text, value)), said.any(shares_a_number))
    };
    hash(&(
        action_of(attempt),
        (confirmed, basis, inferred, params, partial, ran, typed),
        (attempt.at.is_some(), incident.started_at.is_some(), attempt.quote.is_empty(), was_live),
        (last_note == UNVERIFIED, attempt.could_not_finish(), attempt.was_undone()),
        (incident.signs_of(attempt), steps, params.values().map(is_named).collect::<Vec<_>>()),
    ))
}

/// Each attempt is known to have come after those that are listed before it, and after no other.
fn is_in_plain_order(incident: &Incident) -> bool {
    let attempts = &incident.attempts;
    let is_plain = |(at, earlier): (usize, &Attempt)| {
        let mut later = attempts.iter().skip(at + 1);
        later.all(|later| incident.in_order(earlier, later) && !incident.in_order(later, earlier))
    };
    attempts.iter().all(|attempt| attempt.after.is_none() && attempt.before.is_empty())
        || attempts.len() <= MOST_CHECKED_FOR_ORDER && attempts.iter().enumerate().all(is_plain)
}

fn push_text(bytes: &mut Vec<u8>, text: &[u8]) {
    bytes.extend((text.len() as u32).to_le_bytes());
    bytes.extend(text);
}

fn take_text<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(take(bytes)?);
    bytes.split_off(..length as usize)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// The bytes that [`Summary::read`] reads. They change whenever the incident's words do, so a
/// reader can tell that an incident is still what its summary says.
pub fn summarise(incident: &Incident) -> Vec<u8> {
    let active = || incident.active_attempts();
    let was_live = incident.was_live();
    let mut environments: Vec<&Environment> = Vec::new();
    let mut attempts = Vec::new();
    for attempt in active() {
        let environment = attempt.environment.as_ref().unwrap_or(&incident.environment);
        let place = environments.iter().position(|known| *known == environment);
        attempts.extend(action_of(attempt).to_le_bytes());
        attempts.extend(fact_of(incident, attempt, was_live).to_le_bytes());
        attempts.extend(moment(attempt.at.or(incident.started_at)).to_le_bytes());
        attempts.push(place.unwrap_or(environments.len()) as u8);
        attempts.push(flags([
            (FAILED, attempt.outcome.is_failure()),
            (WORKED, attempt.outcome == Outcome::Success),
            (CONFIRMED, attempt.confirmed),
            (PROSE, attempt.basis == Basis::Prose),
            (HAS_STEPS, !attempt.steps.is_empty()),
        ]));
        environments.extend(place.is_none().then_some(environment));
    }
    let is_unique = !incident.merged.is_empty()
        || !incident.same_as.is_empty()
        || incident.superseded
        || environments.len() > usize::from(u8::MAX)
        || active().any(|attempt| attempt.service.is_some() || !attempt.retellings.is_empty())
        || !is_in_plain_order(incident);
    let harmful = active().filter(|attempt| attempt.outcome == Outcome::Harmful);
    let harmed = harmful.filter_map(|attempt| attempt.at.or(incident.started_at)).max();
    let cause = words::split(incident.known_cause());
    let fix = active().filter(|fix| fix.outcome == Outcome::Success && cause.is_empty()).last();
    let Incident { alert, title, symptoms, details, labels, .. } = incident;
    let said = (alert, title, symptoms, incident.description().cause, details, labels);

    let mut bytes = vec![SUMMARY_VERSION];
    bytes.extend(incident.key.as_str().bytes().chain([0; KEY_BYTES]).take(KEY_BYTES));
    bytes.push(flags([
        (UNIQUE, is_unique),
        (OPEN, incident.status == Status::Open),
        (HAS_ATTEMPTS, !incident.attempts.is_empty()),
        (HAS_FAILURE, active().any(|attempt| attempt.outcome.is_failure())),
    ]));
    for at in [incident.started_at, incident.last_activity(), harmed] {
        bytes.extend(moment(at).to_le_bytes());
    }
    bytes.extend(hash(&(&cause, fix.map(Attempt::words), incident.first_signs())).to_le_bytes());
    bytes.extend((hash(&said) as u32).to_le_bytes());
    push_text(&mut bytes, incident.service.as_bytes());
    let mut listed = Vec::new();
    for environment in environments.into_iter().filter(|_| !is_unique) {
        push_text(&mut listed, &serde_json::to_vec(environment).unwrap_or_default());
    }
    push_text(&mut bytes, &listed);
    bytes.extend(attempts.into_iter().filter(|_| !is_unique));
    bytes
}

impl<'a> Summary<'a> {
    /// `None` if it is malformed. One that another version made is unique, and so is read in full.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let mut rest = bytes;
        let [version] = take(&mut rest)?;
        let key = str::from_utf8(rest.split_off(..KEY_BYTES)?).ok()?;
        let [started, active, harmed] = [Moment::MIN; 3];
        let (cause, service, environments, attempts) = Default::default();
        let flags = UNIQUE;
        let unknown = Self {
            bytes,
            key,
            flags,
            started,
            active,
            harmed,
            cause,
            service,
            environments,
            attempts,
        };
        if version != SUMMARY_VERSION {
            return Some(unknown);
        }
        let [flags] = take(&mut rest)?;
        let mut time = || take(&mut rest).map(Moment::from_le_bytes);
        let (started, active, harmed) = (time()?, time()?, time()?);
        let (cause, _words) = (u64::from_le_bytes(take(&mut rest)?), take::<4>(&mut rest)?);
        let (service, environments) = (take_text(&mut rest)?, take_text(&mut rest)?);
        let attempts = rest.as_chunks().0;
        Some(Self {
            flags,
            started,
            active,
            harmed,
            cause,
            service,
            environments,
            attempts,
            ..unknown
        })
    }

    pub fn rank(&self) -> Rank {
        match self.flags {
            flags if flags & UNIQUE != 0 => Rank::Unique,
            flags if flags & (OPEN | HAS_ATTEMPTS) == 0 => Rank::WithoutEvidence,
            _ => Rank::Plain,
        }
    }

    pub fn incident(&self) -> Option<Key> {
        Key::parse(self.key)
    }

    pub fn is_open(&self) -> bool {
        self.flags & OPEN != 0
    }

    /// Among incidents that match equally well, the greater is the one to see.
    pub fn interest(&self) -> impl Ord + use<'a> {
        let has = |flag| self.flags & flag != 0;
        (has(HAS_FAILURE), has(HAS_ATTEMPTS), self.started, std::cmp::Reverse(self.key))
    }

    /// Each attempt's [`action_of`].
    pub fn actions(&self) -> impl Iterator<Item = u64> {
        self.attempts().map(|tried| tried.action)
    }

    /// As JSON.
    pub(super) fn environments(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let mut rest = self.environments;
        std::iter::from_fn(move || take_text(&mut rest))
    }

    pub(super) fn attempts(&self) -> impl Iterator<Item = Tried> + use<'a> {
        self.attempts.iter().filter_map(|bytes| {
            let rest = &mut bytes.as_slice();
            let (action, fact) = (u64::from_le_bytes(take(rest)?), u64::from_le_bytes(take(rest)?));
            let (at, [environment, flags]) = (Moment::from_le_bytes(take(rest)?), take(rest)?);
            Some(Tried { action, fact, at, environment: environment.into(), flags })
        })
    }
}

//! How long each fix has held.

use std::time::Duration;

use jiff::Timestamp;

use super::{Assessment, Match, causes};
use crate::{
    domain::{Attempt, Incident, Moment, Occurrences, Outcome, moment},
    sorting::Sorting,
};

#[derive(Debug, Clone, Copy)]
pub struct Held<'a> {
    pub attempt: &'a Attempt,
    pub span: Duration,
    /// The least that it, or a fix that it stands for, has held.
    pub shortest: Duration,
    /// The same cause has come back since.
    pub is_over: bool,
}

/// The fixes in the incidents of one cause, in the order of time. Each held until that cause was
/// next seen, or else until `now`.
pub(super) fn of_cause<'a>(incidents: &[&'a Incident], now: Timestamp) -> Vec<Held<'a>> {
    let starts = incidents.iter().map(|incident| moment(incident.started_at));
    let attempts =
        incidents.iter().flat_map(|one| one.active_attempts().map(move |own| (*one, own, None)));
    spans(attempts, starts.collect(), now)
}

fn spans<'a>(
    attempts: impl Iterator<Item = (&'a Incident, &'a Attempt, Option<&'a Occurrences>)>,
    mut starts: Vec<Moment>,
    now: Timestamp,
) -> Vec<Held<'a>> {
    starts.sort_unstable();
    let next = |at| starts.get(starts.partition_point(|start| *start <= at));
    let span_from = |at: Moment| {
        let micros = next(at).copied().unwrap_or(moment(Some(now))).saturating_sub(at);
        Duration::from_secs(u64::try_from(micros / 1_000_000).unwrap_or(0))
    };
    let held = |(incident, attempt, alike): (&Incident, &'a Attempt, Option<&Occurrences>)| {
        if let Some(span) = attempt.held_for() {
            return Some((
                moment(Some(attempt.at?)),
                Held { attempt, span, shortest: span, is_over: true },
            ));
        }
        let at = attempt
            .finished_at()
            .or(incident.started_at)
            .filter(|_| attempt.outcome == Outcome::Success)?;
        let at = moment(Some(at));
        let span = span_from(at);
        let shortest =
            alike.into_iter().flat_map(Occurrences::times).map(span_from).fold(span, Duration::min);
        Some((at, Held { attempt, span, shortest, is_over: next(at).is_some() }))
    };
    let mut fixes: Vec<_> = attempts.filter_map(held).collect();
    fixes.order_by_key(|(at, _)| *at);
    fixes.into_iter().map(|(_, held)| held).collect()
}

impl Assessment {
    /// Of every fix of this problem.
    pub fn holds(&self) -> Vec<Held<'_>> {
        let mut holds = Vec::new();
        for group in causes::grouped(&self.matches) {
            let starts = group.iter().flat_map(|found| found.starts());
            let attempts = group.iter().flat_map(|Match { incident, repeats, .. }| {
                let alike = move |at| repeats.as_ref().and_then(|own| own.attempts.get(at));
                incident
                    .active_attempts()
                    .enumerate()
                    .map(move |(at, own)| (&**incident, own, alike(at)))
            });
            holds.extend(spans(attempts, starts.collect(), self.now));
        }
        holds
    }
}

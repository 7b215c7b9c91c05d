//! How long each fix has held.

use std::time::Duration;

use jiff::Timestamp;

use super::{Assessment, causes};
use crate::domain::{Attempt, Incident, Outcome, time};

#[derive(Debug, Clone, Copy)]
pub struct Held<'a> {
    pub attempt: &'a Attempt,
    pub span: Duration,
    /// The same cause has come back since.
    pub is_over: bool,
}

/// The fixes in the incidents of one cause, in the order of time. Each held until that cause was
/// next seen, or else until `now`.
pub(super) fn of_cause<'a>(incidents: &[&'a Incident], now: Timestamp) -> Vec<Held<'a>> {
    let mut starts: Vec<_> = incidents.iter().filter_map(|incident| incident.started_at).collect();
    starts.sort();
    let held = |attempt: &'a Attempt, incident: &Incident| {
        if let Some(span) = attempt.held_for() {
            return Some((attempt.at?, Held { attempt, span, is_over: true }));
        }
        let at = attempt
            .finished_at()
            .or(incident.started_at)
            .filter(|_| attempt.outcome == Outcome::Success)?;
        let next = starts.get(starts.partition_point(|start| *start <= at));
        Some((
            at,
            Held { attempt, span: time::since(at, *next.unwrap_or(&now)), is_over: next.is_some() },
        ))
    };
    let fixes = incidents.iter().flat_map(|incident| {
        incident.active_attempts().filter_map(move |attempt| held(attempt, incident))
    });
    let mut fixes: Vec<_> = fixes.collect();
    fixes.sort_by_key(|(at, _)| *at);
    fixes.into_iter().map(|(_, held)| held).collect()
}

impl Assessment {
    /// Of every fix of this problem.
    pub fn holds(&self) -> Vec<Held<'_>> {
        let mut holds = Vec::new();
        for group in causes::grouped(&self.matches) {
            let incidents: Vec<_> = group.iter().map(|found| &found.incident).collect();
            holds.extend(of_cause(&incidents, self.now));
        }
        holds
    }
}

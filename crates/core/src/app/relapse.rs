//! A fix that did not hold: its success becomes temporary, and its incident opens again.

use std::time::Duration;

use jiff::Timestamp;

use super::{App, Assessment, Match, Problem, open::is_on};
use crate::{
    domain::{
        Action, Attempt, Basis, Correction, Event, HOLD_FOR, Incident, Outcome, Status, time, words,
    },
    error::Result,
    lexicon,
};

/// A closed incident whose fix may not have held.
pub(super) struct RecentFix<'a> {
    pub incident: &'a Incident,
    pub attempt: &'a Attempt,
    /// The action that it was, if it was one.
    pub action: Option<&'a Action>,
    pub back_at: Timestamp,
}

impl RecentFix<'_> {
    pub fn held_for(&self) -> Duration {
        time::since(self.attempt.finished_at().unwrap_or(self.back_at), self.back_at)
    }
}

/// The incident on this very outage that was fixed last, with its fix.
pub(super) fn last_fixed<'a>(
    matches: &'a [Match],
    service: &str,
) -> Option<(&'a Incident, &'a Attempt)> {
    let closed = matches.iter().filter(|found| {
        (found.is_same_outage || found.is_current)
            && found.incident.status == Status::Closed
            && is_on(&found.incident, service)
    });
    (closed.filter_map(|found| Some((found.is_current, &*found.incident, found.incident.fix()?))))
        .max_by_key(|(is_named, _, fix)| (*is_named, fix.finished_at()))
        .map(|(_, incident, fix)| (incident, fix))
}

impl Assessment {
    /// The last fix of this problem, if it is within its `hold_for`, and neither a sign nor the environment differs.
    pub(super) fn recent_fix(&self) -> Option<RecentFix<'_>> {
        // An alert or a `record` may have opened an incident. Once faildna has run something in
        // it, the question has been put.
        let alerted = self.current().filter(|current| current.status == Status::Open);
        if alerted.is_some_and(|incident| incident.attempts.iter().any(|attempt| attempt.ran)) {
            return None;
        }
        let back_at = alerted.and_then(|incident| incident.started_at).unwrap_or(self.now);
        let (incident, attempt) = last_fixed(&self.matches, &self.problem.service)?;
        let ruling =
            self.ruling.attempts.iter().flatten().find(|ruling| ruling.id == attempt.id)?;
        let (fixed_at, action) = (attempt.finished_at()?, self.action_of(attempt, &ruling.linked));
        let hold_for = action.map_or(HOLD_FOR, |one| one.hold_for);
        (fixed_at <= back_at
            && time::since(fixed_at, back_at) < hold_for
            && self
                .ruling
                .sign_distance
                .difference(incident.signs_of(incident.first_step_of(attempt)))
                .is_none()
            && ruling.doubts.iter().all(|doubt| doubt.drift().is_none()))
        .then_some(RecentFix { incident, attempt, action, back_at })
    }

    /// For a front end that runs no `verify`, and so cannot tell whether the problem is back.
    pub fn relapse_hint(&self) -> Option<String> {
        self.recent_fix().map(|fix| advice(fix.incident, fix.attempt, fix.held_for()))
    }

    fn action_of(&self, attempt: &Attempt, linked: &[String]) -> Option<&Action> {
        match linked {
            [name] if *name == attempt.words() || !attempt.steps.is_empty() => {
                Some(&self.ruling.action(name)?.action)
            }
            _ => None,
        }
    }
}

impl App {
    /// Returns the attempt as it now stands.
    pub(super) async fn relapse(
        &self,
        incident: &Incident,
        fix: &Attempt,
        back_at: Timestamp,
        basis: Basis,
        note: &str,
    ) -> Result<Attempt> {
        let correction = Correction {
            outcome: Outcome::Temporary,
            basis,
            back_at: Some(back_at),
            note: note.to_owned(),
            ..fix.restated()
        };
        let corrected = self.correct(incident, fix, correction).await?;
        if incident.status == Status::Closed && incident.fix().is_some_and(|last| last.id == fix.id)
        {
            let mut reopening = self.change_to(Status::Open, incident);
            if let Event::Status(change) = &mut reopening {
                change.at = Some(back_at);
            }
            self.write(&incident.key, &[reopening]).await?;
        }
        Ok(corrected)
    }
}

/// For someone who opens an incident soon after its problem was fixed.
pub(super) fn hint(matches: &[Match], problem: &Problem, at: Timestamp) -> Option<String> {
    let (incident, fix) = last_fixed(matches, &problem.service)?;
    let span = time::since(fix.finished_at().filter(|then| *then < at)?, at);
    (span < HOLD_FOR).then(|| advice(incident, fix, span))
}

fn advice(incident: &Incident, fix: &Attempt, held_for: Duration) -> String {
    format!(
        "{} fixed this {} earlier; if it is back: faildna record --incident {} --outcome temporary",
        words::excerpt(&fix.words(), 60),
        time::span(held_for),
        incident.id
    )
}

/// The success that a person's `temporary` is about: the named incident's, or else yesterday's.
pub(super) fn fix_taken_back<'a>(
    reported: &Attempt,
    current: Option<&'a Incident>,
    matches: &'a [Match],
    problem: &Problem,
    at: Timestamp,
) -> Option<(&'a Incident, &'a Attempt)> {
    const DAY_SECONDS: i64 = 24 * 3600;
    let is_it = |fix: &&Attempt| {
        reported.outcome == Outcome::Temporary
            && reported.basis == Basis::Person
            && fix.outcome == Outcome::Success
            && [&fix.action, &fix.words()]
                .iter()
                .any(|words| lexicon::stems(words) == lexicon::stems(&reported.action))
    };
    if let Some(incident) = current {
        return incident.active_attempts().filter(is_it).last().map(|fix| (incident, fix));
    }
    last_fixed(matches, &problem.service).filter(|(_, fix)| {
        let age = fix.finished_at().map(|then| at.as_second() - then.as_second());
        is_it(fix) && age.is_some_and(|age| (0..DAY_SECONDS).contains(&age))
    })
}

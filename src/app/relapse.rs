//! A fix that did not hold: its success becomes temporary, and its incident opens again.

use jiff::Timestamp;

use super::{App, Assessment, Match, open::is_on};
use crate::{
    domain::{Action, Attempt, Basis, Correction, Incident, Kind, Outcome, Status, time},
    error::Result,
};

/// A closed incident whose fix may not have held.
pub(super) struct RecentFix<'a> {
    pub incident: &'a Incident,
    pub attempt: &'a Attempt,
    /// The action that it was, if it was one.
    pub action: Option<&'a Action>,
    pub back_at: Timestamp,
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
    (closed.filter_map(|found| Some((found.is_current, &found.incident, found.incident.fix()?))))
        .max_by_key(|(is_named, _, fix)| (*is_named, fix.finished_at()))
        .map(|(_, incident, fix)| (incident, fix))
}

impl Assessment {
    /// The last fix of this problem, if it is within its `hold_for` and no sign differs.
    pub(super) fn recent_fix(&self) -> Option<RecentFix<'_>> {
        // An alert may have opened an incident before anyone looked.
        let alerted = self.current().filter(|current| current.status == Status::Open);
        if alerted.is_some_and(|incident| !incident.attempts.is_empty()) {
            return None;
        }
        let back_at = alerted.and_then(|incident| incident.started_at).unwrap_or(self.now);
        let (incident, attempt) = last_fixed(&self.matches, &self.problem.service)?;
        let (fixed_at, action) = (attempt.finished_at()?, self.action_of(attempt));
        let hold_for =
            action.map_or(Action::manual("", Kind::Other, "").hold_for, |one| one.hold_for);
        (fixed_at <= back_at
            && time::since(fixed_at, back_at) < hold_for
            && self.ruling.sign_distance.difference(incident.signs_of(attempt)).is_none())
        .then_some(RecentFix { incident, attempt, action, back_at })
    }

    fn action_of(&self, attempt: &Attempt) -> Option<&Action> {
        let mut rulings = self.ruling.attempts.iter().flatten();
        match rulings.find(|ruling| ruling.id == attempt.id)?.linked.as_slice() {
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
            self.write(&incident.key, &[self.change_to(Status::Open, incident)]).await?;
        }
        Ok(corrected)
    }
}

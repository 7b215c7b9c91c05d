//! What only a person may do to the memory: close, give a cause, confirm, retract, merge, forget.

use super::{
    App,
    problem::{LONGEST_CAUSE, LONGEST_TEXT, bounded},
};
use crate::{
    domain::{
        Attempt, Basis, Correction, Entry, Event, Incident, Kind, Link, Outcome, Retraction,
        Status, words,
    },
    error::{Error, Result},
};

/// The reason on the record when a person says that what was read as a failure was none.
const CORRECTED: &str = "read as a failure, and corrected on review";

/// What to change in an attempt while confirming it.
#[derive(Debug, Clone, Default)]
pub struct Amendment {
    pub outcome: Option<Outcome>,
    /// A catalogue action to link it to.
    pub action: Option<String>,
    pub kind: Option<Kind>,
    /// Why it was misread. It may be empty.
    pub reason: String,
}

impl App {
    /// Whether it was open.
    pub async fn close_incident(&self, incident: &Incident) -> Result<bool> {
        if incident.status == Status::Open {
            self.write(&incident.key, &[self.change_to(Status::Closed, incident)]).await?;
        }
        Ok(incident.status == Status::Open)
    }

    /// Whether that is news. An empty cause is none.
    pub async fn state_cause(&self, incident: &Incident, cause: &str) -> Result<bool> {
        bounded("the cause", cause, LONGEST_CAUSE)?;
        let cause = words::excerpt(cause, LONGEST_CAUSE);
        let is_news = !cause.is_empty() && cause != incident.known_cause();
        if is_news {
            let number = incident.cause_by.as_ref().map_or(0, |by| by.number).saturating_add(1);
            self.write(&incident.key, &[Event::Cause { cause, number, stamp: self.stamp() }])
                .await?;
        }
        Ok(is_news)
    }

    pub async fn confirm(
        &self,
        incident: &Incident,
        attempt: &Attempt,
        amendment: &Amendment,
    ) -> Result<Attempt> {
        let service = incident.known_service();
        let catalogue = &self.config.catalogue;
        // Linking says what was done, so it needs no service even where running would.
        let find = |name: &String| {
            catalogue.find(name).map_or_else(|| catalogue.require(name, service), Ok)
        };
        let linked = amendment.action.as_ref().map(find).transpose()?;
        bounded("the reason", &amendment.reason, LONGEST_TEXT)?;
        let is_lifted =
            attempt.outcome.is_failure() && amendment.outcome.is_some_and(|new| !new.is_failure());
        let correction = Correction {
            note: match amendment.reason.trim() {
                "" if is_lifted => CORRECTED.to_owned(),
                reason => reason.to_owned(),
            },
            action: linked.map_or(&attempt.action, |action| &action.name).clone(),
            kind: amendment.kind.or(linked.map(|action| action.kind)).unwrap_or(attempt.kind),
            outcome: amendment.outcome.unwrap_or(attempt.outcome),
            basis: Basis::Person,
            ..attempt.restated()
        };
        let lift = format!("lift it with `faildna retract {} --reason TEXT`", attempt.id);
        if attempt.confirmed && attempt.outcome.is_failure() && !correction.outcome.is_failure() {
            return Err(Error::usage(format!("{} is a confirmed failure", attempt.id)).hint(lift));
        }
        if let Some(name) = self.freed_by(&correction, attempt, service) {
            return Err(Error::usage(format!("{} is a confirmed failure of {name}", attempt.id))
                .hint(format!("if it was something else, {lift}, and record that")));
        }
        self.correct(incident, attempt, correction).await
    }

    /// An action that a confirmed failure would no longer hold back. Saying which action of its kind
    /// it was frees none: it settles a guess.
    fn freed_by(&self, correction: &Correction, attempt: &Attempt, service: &str) -> Option<&str> {
        let mut corrected = attempt.clone();
        corrected.apply(correction);
        let [before, after] =
            [attempt, &corrected].map(|one| self.config.catalogue.links(one, service));
        let settles_a_guess = !before.iter().any(Link::is_by_name)
            && after.iter().any(|new| {
                new.is_by_name() && before.iter().any(|old| old.action.name == new.action.name)
            });
        let is_kept = |old: &&Link| {
            after.iter().any(|new| {
                new.action.name == old.action.name && new.is_by_name() >= old.is_by_name()
            })
        };
        let lost = before.iter().find(|old| !is_kept(old))?;
        (attempt.is_confirmed_failure() && !settles_a_guess).then_some(&lost.action.name)
    }

    /// Whether it still stood.
    pub async fn retract(
        &self,
        incident: &Incident,
        attempt: &Attempt,
        reason: &str,
    ) -> Result<bool> {
        bounded("the reason", reason, LONGEST_TEXT)?;
        if reason.trim().is_empty() {
            return Err(Error::usage("a retraction needs a reason")
                .hint("say why it no longer holds, with --reason"));
        }
        if attempt.retracted.is_none() {
            let stamp = self.stamp();
            let retraction =
                Retraction { reason: reason.trim().to_owned(), author: stamp.author, at: stamp.at };
            self.write(
                &incident.key,
                &[Event::Retraction { attempt: attempt.id.clone(), retraction }],
            )
            .await?;
        }
        Ok(attempt.retracted.is_none())
    }

    /// Makes `from` another record of `into`. Whether they were apart.
    pub async fn merge(&self, from: &Incident, into: &Incident) -> Result<bool> {
        if from.key != into.key {
            let merge = Event::Merge { from: from.key.clone(), into: into.key.clone() };
            self.store
                .append(&[Entry::seal(&from.key, &merge, "")?, Entry::seal(&into.key, &merge, "")?])
                .await?;
        }
        Ok(from.key != into.key)
    }

    /// Erases an incident and all its records. Whether the files are free of it already.
    pub async fn forget(&self, incident: &Incident) -> Result<bool> {
        let log = self.store.log_of([incident.key.clone()]).await?;
        let erasure = |record: &Incident| {
            Entry::seal(&record.key, &Event::Forget { contents: log.contents(&record.key) }, "")
        };
        let erasures = incident.records().map(erasure).collect::<Result<Vec<_>>>()?;
        self.store.append(&[self.bridge_over(incident).await?, erasures].concat()).await?;
        self.store.finish_wipe().await
    }
}

//! Reading the signs, keeping a reading, and taking a person's word on past ones.

use super::{
    App, Assessment, Problem,
    problem::{LONGEST_TEXT, bounded},
};
use crate::{
    domain::{Attempt, Event, Incident, Reading, SignNote, SignValues, Signs, Status},
    error::{Blame, Error, Result},
    exec::{self, Measured, Probed, SignReader},
};

/// `None` if `signs` are no news.
pub(super) fn new_reading(
    incident: &Incident,
    measured: &Measured,
    signs: Signs,
) -> Option<Reading> {
    let is_news = !measured.0.is_empty()
        && incident.status == Status::Open
        && *incident.latest_signs() != signs;
    let number = incident.last_reading.as_ref().map_or(0, |last| last.number).saturating_add(1);
    is_news.then(|| Reading { number, at: Some(super::now()), signs })
}

impl App {
    /// The probes and the signs, side by side.
    pub(super) async fn measure(&self, problem: &Problem) -> (Probed, Measured) {
        let reader = SignReader {
            tables: &self.config.signs,
            service: &problem.service,
            known: &exec::unprobed(&self.config.probes.of(&problem.service), &problem.environment),
            runner: &self.runner,
            secrets: &self.secrets(),
        };
        reader.read(self.probe(problem), &problem.withheld_signs).await
    }

    /// The signs of a problem's service, now. It stores nothing.
    pub async fn read_signs(&self, problem: Problem) -> Result<Measured> {
        let problem = problem.checked()?;
        self.learn_secrets(&problem.environment, &problem.service);
        Ok(self.measure(&problem).await.1)
    }

    /// Stores `signs` as an open incident's last reading, for a later `record`. A host that has
    /// none configured leaves the others' reading alone.
    pub(super) async fn keep_reading(
        &self,
        incident: &Incident,
        assessment: &Assessment,
        signs: Signs,
    ) -> Result<()> {
        match new_reading(incident, &assessment.signs, signs) {
            Some(reading) => self.write(&incident.key, &[Event::Reading(reading)]).await,
            None => Ok(()),
        }
    }

    /// Says what the signs were before some past attempts. It can set a failure aside, so it takes
    /// a reason, as a retraction does.
    pub async fn note_signs(
        &self,
        incident: &Incident,
        attempts: &[Attempt],
        signs: &SignValues,
        reason: &str,
    ) -> Result<()> {
        bounded("the reason", reason, LONGEST_TEXT)?;
        self.require_signs(signs)?;
        if reason.trim().is_empty() {
            return Err(
                Error::usage("adding signs needs a reason").hint("say how you know, with --reason")
            );
        }
        let stamp = self.stamp();
        let event = |attempt: &Attempt| Event::SignNote {
            attempt: attempt.id.clone(),
            note: SignNote {
                number: attempt.sign_notes.last().map_or(0, |last| last.number).saturating_add(1),
                at: stamp.at,
                signs: signs.clone(),
                reason: reason.trim().to_owned(),
                author: stamp.author.clone(),
            },
        };
        self.write(&incident.key, &attempts.iter().map(event).collect::<Vec<_>>()).await
    }

    /// A misspelt sign would be stored, and never compared. A host with no signs cannot tell.
    pub(super) fn require_signs(&self, given: &SignValues) -> Result<()> {
        let tables = &self.config.signs;
        for name in given.keys() {
            bounded("a sign's name", name, 160)?;
            if let Err(mut error) = tables.require(name)
                && tables.names().next().is_some()
            {
                error.blame = Blame::Usage;
                return Err(error);
            }
        }
        Ok(())
    }
}

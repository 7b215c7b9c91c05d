//! What only a person can settle, asked when it first bears on the decision.

use super::{News, Session};
use crate::{
    app::Assessment,
    domain::{Event, Incident, Key},
    error::Result,
};

/// Before the first action. After each, there may be one more.
pub(super) const MOST_QUESTIONS: usize = 2;
const NOT_THIS_ONE: &str = "\"not this one\", at the prompt";

impl Session<'_> {
    fn may_ask(&self) -> bool {
        self.is_attended() && !self.request.dry_run && self.questions_left > 0
    }

    /// "Is this INC-87 again?", once for an outage. Whether it was answered.
    pub(super) async fn ask_if_same(&mut self, assessment: &Assessment) -> Result<bool> {
        let Some(found) = assessment.likely_recurrence().filter(|_| self.may_ask()) else {
            return Ok(false);
        };
        let (incident, mut asked) = (self.incident(assessment).await?, self.app.asked());
        let question = [incident.key.as_str(), "same_as"];
        if asked.has(question) {
            return Ok(false);
        }
        asked.add(question);
        // Whoever skips one wants to see the fix.
        let left = std::mem::take(&mut self.questions_left) - 1;
        let other = found.incident.key.clone();
        match self.operator.is_same_problem(assessment, found) {
            Some(true) => {
                self.inquiry.problem.same_as = Some(other.to_string());
                self.keep_same_as(&incident).await?;
            }
            Some(false) => self.set_aside(&incident, vec![other]).await?,
            None => return Ok(false),
        }
        self.questions_left = left;
        Ok(true)
    }

    /// Stores that this outage is the incident that the request names, if it names one.
    pub(super) async fn keep_same_as(&mut self, incident: &Incident) -> Result<()> {
        if let Some(other) = self.app.state_named_problem(incident, &self.inquiry.problem).await? {
            self.operator.tell(News::SameAs { other: &other });
        }
        Ok(())
    }

    /// "Not this one". It takes back a yes that was given for this outage.
    pub(super) async fn set_aside(&mut self, incident: &Incident, others: Vec<Key>) -> Result<()> {
        let incident = self.app.incident(incident.key.as_str()).await?;
        for other in self.app.same_problems(&incident).await? {
            if others.iter().any(|key| other.has_key(key)) {
                self.app.retract_same_problem(&incident, &other, NOT_THIS_ONE).await?;
                self.inquiry.problem.same_as = None;
            }
        }
        let event = |other| Event::NotSame { other, stamp: self.app.stamp() };
        self.app.write(&incident.key, &others.into_iter().map(event).collect::<Vec<_>>()).await
    }

    /// Puts the reading that the next step rests on to the person. Whether it was answered.
    pub(super) async fn ask_about_reading(
        &mut self,
        assessment: &Assessment,
        chosen: Option<&str>,
    ) -> Result<bool> {
        if !self.may_ask() || self.request.override_reason.is_some() {
            return Ok(false);
        }
        let mut asked = self.app.asked();
        let guess = match &self.request.action {
            Some(name) => (assessment.ruling.action(name))
                .and_then(|ruling| assessment.withholding_guess(ruling, &asked)),
            None => assessment.deciding_guess(chosen, &asked),
        };
        let Some(guess) = guess else { return Ok(false) };
        let is_answered = self.app.check_guess(guess, &mut asked, self.operator).await?.is_some();
        self.questions_left = if is_answered { self.questions_left - 1 } else { 0 };
        Ok(is_answered)
    }
}

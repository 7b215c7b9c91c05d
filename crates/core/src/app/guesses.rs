//! Which readings of prose are worth a question, and what a person's answer puts on the record.

use super::{Amendment, App, Asked, Assessment, Match, Operator, Problem};
use crate::{
    domain::{Attempt, Incident, Outcome, Status},
    error::Result,
    gate::{ActionRuling, Reason, Verdict},
    sorting::Sorting,
};

/// The reason on the record when a person rejects a reading with one key.
pub const MISREAD: &str = "rejected on review";
const MOST_AT_THE_CLOSE: usize = 3;

/// An attempt that was read from prose, and that nobody has checked.
#[derive(Debug, Clone, Copy)]
pub struct Guess<'a> {
    pub incident: &'a Incident,
    pub attempt: &'a Attempt,
    pub stake: Stake<'a>,
}

/// Why it matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stake<'a> {
    /// This action is to be avoided, or is held back, because of it.
    Withholds(&'a str),
    /// This action is proposed because of it.
    Supports(&'a str),
    NextTime,
}

/// What a person makes of a reading. An empty reason is none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Check {
    Right,
    Misread { reason: String },
    WentOtherwise { outcome: Outcome, reason: String },
}

impl Guess<'_> {
    /// The report states this failure outright, so one stray key must not lift it.
    pub fn takes_a_reason(&self) -> bool {
        self.attempt.outcome.is_failure() && !self.attempt.inferred
    }

    fn question(&self) -> [&str; 2] {
        [self.incident.key.as_str(), &self.attempt.id]
    }
}

/// Confirming a success would close an incident that is open.
fn can_be_asked(guess: &Guess, asked: &Asked) -> bool {
    guess.attempt.is_unchecked_reading()
        && guess.attempt.outcome != Outcome::Unknown
        && guess.incident.status == Status::Closed
        && !asked.has(guess.question())
}

impl Assessment {
    /// The reading that bears most on the choice of `proposed`: one that withholds a likely fix,
    /// else the proposal's own ground, else one that withholds anything.
    pub(super) fn deciding_guess<'a>(
        &'a self,
        proposed: Option<&str>,
        asked: &Asked,
    ) -> Option<Guess<'a>> {
        let proposed = proposed.and_then(|name| self.ruling.action(name));
        // A proven fix is not kept waiting.
        if proposed.is_some_and(|ruling| ruling.verdict == Verdict::Use) {
            return None;
        }
        let withheld = |is_promising: bool| {
            let all = self.ruling.actions().iter();
            all.filter(move |one| one.is_promising == is_promising)
                .filter_map(|one| self.withholding_guess(one, asked))
        };
        let ground = proposed.filter(|ruling| ruling.offered).and_then(|ruling| {
            let (incident, attempt) = self.cited(ruling).next()?;
            let guess = Guess { incident, attempt, stake: Stake::Supports(name_of(ruling)) };
            (attempt.outcome == Outcome::Success && can_be_asked(&guess, asked)).then_some(guess)
        });
        withheld(true).chain(ground).chain(withheld(false)).next()
    }

    /// A reading that withholds an action, unless something firmer withholds it anyway.
    pub(super) fn withholding_guess<'a>(
        &'a self,
        ruling: &'a ActionRuling,
        asked: &Asked,
    ) -> Option<Guess<'a>> {
        let stake = Stake::Withholds(name_of(ruling));
        let failures = || self.cited(ruling).filter(|(_, attempt)| attempt.outcome.is_failure());
        let is_firm = failures().any(|(_, attempt)| !attempt.is_unchecked_reading());
        if ruling.offered || ruling.has_nothing_to_treat || is_firm {
            return None;
        }
        let mut guesses = failures().map(|(incident, attempt)| Guess { incident, attempt, stake });
        guesses.find(|guess| can_be_asked(guess, asked))
    }

    /// The attempts that a verdict cites, the most telling first.
    fn cited<'a>(
        &'a self,
        ruling: &'a ActionRuling,
    ) -> impl Iterator<Item = (&'a Incident, &'a Attempt)> {
        ruling.reasons.iter().filter_map(|reason| {
            let Reason::Attempt(cited) = reason else { return None };
            let incidents = self.matches.iter().map(|found| &*found.incident);
            let mut named = incidents.filter(|incident| incident.id == cited.incident);
            named.find_map(|incident| Some((incident, incident.attempt(&cited.attempt)?)))
        })
    }
}

fn name_of(ruling: &ActionRuling) -> &str {
    if ruling.is_by_hand { "a fix by hand" } else { &ruling.action.name }
}

impl App {
    /// Puts one reading to a person, and stores the answer. `None` if they skipped it.
    pub(super) async fn check_guess(
        &self,
        guess: Guess<'_>,
        asked: &mut Asked,
        operator: &mut dyn Operator,
    ) -> Result<Option<Check>> {
        if !operator.is_present() {
            return Ok(None);
        }
        asked.add(guess.question());
        let Some(check) = operator.check(guess) else { return Ok(None) };
        // The question may have stood for long, and a teammate may have answered it since.
        let incident = self.incident(guess.incident.key.as_str()).await?;
        let attempt = incident.attempt(&guess.attempt.id).filter(|one| one.is_unchecked_reading());
        let Some(attempt) = attempt else { return Ok(Some(check)) };
        match &check {
            Check::Misread { reason } | Check::WentOtherwise { reason, .. }
                if guess.takes_a_reason() && reason.trim().is_empty() =>
            {
                return Ok(None);
            }
            Check::Right => drop(self.confirm(&incident, attempt, &Amendment::default()).await?),
            Check::Misread { reason } => {
                let reason = if reason.trim().is_empty() { MISREAD } else { reason };
                self.retract(&incident, attempt, reason).await?;
            }
            Check::WentOtherwise { outcome, reason } => {
                let (outcome, reason) = (Some(*outcome), reason.clone());
                let amendment = Amendment { outcome, reason, ..Amendment::default() };
                self.confirm(&incident, attempt, &amendment).await?;
            }
        }
        Ok(Some(check))
    }

    /// At the close: a few readings of this problem's reports, failures first. A skip ends it.
    pub(super) async fn check_guesses_of(
        &self,
        matches: &[Match],
        operator: &mut dyn Operator,
    ) -> Result<()> {
        let mut asked = self.asked();
        let same = matches.iter().filter(|found| found.is_same()).map(|found| &*found.incident);
        let guesses = same.flat_map(|incident| {
            let guess = move |attempt| Guess { incident, attempt, stake: Stake::NextTime };
            incident.active_attempts().map(guess)
        });
        let mut guesses: Vec<_> = guesses.filter(|guess| can_be_asked(guess, &asked)).collect();
        guesses.order_by_key(|guess| !guess.attempt.outcome.is_failure());
        for guess in guesses.into_iter().take(MOST_AT_THE_CLOSE) {
            if self.check_guess(guess, &mut asked, operator).await?.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// The questions as an incident ends: its cause, and then the readings of its problem.
    pub async fn ask_at_the_close(&self, id: &str, operator: &mut dyn Operator) -> Result<()> {
        let incident = self.incident(id).await?;
        let problem = Problem { incident: Some(incident.key.to_string()), ..Problem::default() };
        let matches = self.recall(&self.inquire(problem).await?, super::now()).await?.matches;
        if incident.known_cause().is_empty()
            && let Some(cause) = operator.cause(&super::causes::named(&matches))
        {
            self.state_cause(&incident, &cause).await?;
        }
        self.check_guesses_of(&matches, operator).await
    }
}

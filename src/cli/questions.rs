//! The questions that only a person can settle: which problem this is, and what a report meant.

use std::time::Duration;

use faildna::{
    app::{App, Assessment, Check, Guess, Match, Operator, Stake},
    domain::{Incident, Outcome, time, words},
    error::Result,
};

use super::{
    cause, output, prompt,
    render::{clipped, passages, width},
};

/// "INC-87  2026-03-01  Checkout down overnight"
fn heading(incident: &Incident) -> String {
    let date = incident.started_at.map(time::date).unwrap_or_default();
    let date = if incident.title.contains(&date) { String::new() } else { date };
    let facts = [incident.id.clone(), date, incident.title_or_headline()];
    facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join("  ")
}

pub fn is_same_problem(assessment: &Assessment, found: &Match) -> Option<bool> {
    let incident = &found.incident;
    let mut screen = clipped("", &heading(incident), width(), 2);
    for (label, text, most) in
        [("  seen: ", incident.symptoms.as_str(), 3), ("  cause: ", incident.known_cause(), 2)]
    {
        if !text.is_empty() && !words::holds(&screen.concat(), text) {
            screen.extend(clipped(label, &words::excerpt(text, 600), width(), most));
        }
    }
    let lines = passages::best(assessment.passages(found), [1, 0, 1]);
    for passage in passages::unseen(lines, &screen.concat()) {
        let label = format!("  {}", passages::label(&passage, incident));
        screen.extend(clipped(&label, &format!("\"{}\"", passage.text), width(), 2));
    }
    output::aside(&screen.join("\n"));
    let question = format!(
        "Is this {} again? If so, what failed there is withheld.\n[y]es [n]o, Enter skips",
        words::excerpt(&incident.id, 40)
    );
    let answer = prompt::letter(&question, &[("yes", true), ("no", false)]);
    output::aside("\n");
    answer
}

/// With `patience`, no answer in that time is a skip.
pub fn check(guess: Guess, patience: Option<Duration>) -> Option<Check> {
    let Guess { incident, attempt, stake } = guess;
    let why = match stake {
        Stake::Withholds(name) => format!("{name} is withheld on a reading of this report:"),
        Stake::Supports(name) => format!("{name} is suggested on a reading of this report:"),
        Stake::NextTime => "For next time, was this report read rightly?".to_owned(),
    };
    let head = [why, heading(incident)].map(|line| clipped("", &line, width(), 1).concat());
    let context = passages::in_context(incident, attempt);
    prompt::is_possible().then(|| output::aside(&format!("{}\n{context}", head.join("\n"))))?;
    let (claim, otherwise) = match attempt.outcome {
        Outcome::Success => ("fixed it", ("failed", Outcome::Failure)),
        Outcome::Harmful => ("made it worse", ("worked", Outcome::Success)),
        Outcome::Temporary => ("helped only for a while", ("worked", Outcome::Success)),
        Outcome::Failure | Outcome::Unknown => ("did not help", ("worked", Outcome::Success)),
    };
    let question = format!(
        "Read as: \"{}\" {claim}. Right?\n[y]es [n]o, misread [{}]{}, Enter skips",
        words::excerpt(&attempt.action, 100),
        otherwise.0.get(..1)?,
        otherwise.0.get(1..)?
    );
    let choices = [("yes", 'y'), ("no", 'n'), ("misread", 'n'), (otherwise.0, 'o')];
    let reason = || match guess.takes_a_reason() {
        true => prompt::text("That lifts a failure. Why? It goes on the record; Enter keeps it."),
        false => Some(String::new()),
    };
    let check = match prompt::letter_within(&question, &choices, patience) {
        Some('y') => Some(Check::Right),
        Some('n') => reason().map(|reason| Check::Misread { reason }),
        Some(_) => reason().map(|reason| Check::WentOtherwise { outcome: otherwise.1, reason }),
        None => None,
    };
    output::aside("\n");
    check
}

/// Whoever has just ended an incident.
struct Closer {
    patience: Option<Duration>,
}

impl Operator for Closer {
    fn cause(&mut self, earlier: &[String]) -> Option<String> {
        cause::ask(earlier, self.patience)
    }

    fn check(&mut self, guess: Guess) -> Option<Check> {
        check(guess, self.patience)
    }

    fn is_present(&self) -> bool {
        prompt::is_possible()
    }
}

/// Its cause, and a few readings of its problem's reports.
pub async fn at_the_close(app: &App, id: &str, patience: Option<Duration>) -> Result<()> {
    if prompt::is_possible() {
        app.ask_at_the_close(id, &mut Closer { patience }).await?;
    }
    Ok(())
}

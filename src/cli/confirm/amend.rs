//! Adding what a reader missed, and editing an incident's symptoms and cause.

use std::collections::BTreeSet;

use faildna::{
    app::{Amendment, App, story},
    domain::{Attempt, Incident, Key, Outcome, words},
    error::{Blame, Error, Result},
};

use super::Args;
use crate::cli::{output, prompt, render};

#[derive(Default)]
pub struct Amended {
    pub added: Vec<Attempt>,
    /// "symptoms", "cause".
    pub edited: BTreeSet<&'static str>,
}

pub async fn by_flags(app: &App, incident: &Incident, args: &Args) -> Result<Amended> {
    let mut amended = Amended::default();
    if args.cause.as_ref().is_some_and(|cause| cause.trim().is_empty()) {
        return Err(Error::usage("the cause is empty").hint("say it in a few words"));
    }
    let missed = [(&args.add_fix, Outcome::Success), (&args.add_failure, Outcome::Failure)];
    for (line, usual) in missed {
        let Some(line) = line else { continue };
        let (quote, outcome) = (app.line_of(incident, line)?, args.outcome.unwrap_or(usual));
        amended.added.push(app.add_missed(incident, &quote, outcome, &args.amendment()).await?);
    }
    if let Some(symptoms) = &args.symptoms {
        amended.edited.extend(app.state_symptoms(incident, symptoms).await?.then_some("symptoms"));
    }
    if let Some(cause) = &args.cause {
        amended.edited.extend(app.state_cause(incident, cause).await?.then_some("cause"));
    }
    Ok(amended)
}

pub fn numbered(lines: &[&str]) -> String {
    let line = |(line, number): (&&str, usize)| render::labelled(&format!("{number:>3}  "), line);
    lines.iter().zip(1..).map(line).collect()
}

/// Until the person is done with this incident.
pub async fn by_asking(app: &App, key: &Key, amended: &mut Amended) -> Result<()> {
    let incident = app.incident(key.as_str()).await?;
    let facts =
        [("  symptoms  ", incident.symptoms.as_str()), ("  cause     ", incident.known_cause())];
    let facts = facts.map(|(label, text)| render::labelled(label, &words::excerpt(text, 300)));
    let lines = numbered(&story::picked_lines(&incident));
    output::aside(&format!("\n{}\n{}{lines}", incident.id, facts.concat()));
    let question = "Anything missed? Add a [f]ix or what [d]id not help; edit the [s]ymptoms or \
        the [c]ause. Enter for no.";
    let choices = [("fix", 'f'), ("did", 'd'), ("symptoms", 's'), ("cause", 'c'), ("no", 'n')];
    while let Some(choice) = prompt::letter(question, &choices).filter(|choice| *choice != 'n') {
        match amend_once(app, &app.incident(key.as_str()).await?, choice, amended).await {
            Err(error) if error.blame == Blame::Usage => output::error(&error),
            other => other?,
        }
    }
    Ok(())
}

async fn amend_once(
    app: &App,
    incident: &Incident,
    choice: char,
    amended: &mut Amended,
) -> Result<()> {
    let question = match choice {
        's' => "What was seen first, as you would type it in an outage?",
        'c' => "What was the cause?",
        _ => "Which line tells of it? Type its number, or a few words of any line.",
    };
    let Some(answer) = prompt::text(question) else { return Ok(()) };
    match choice {
        's' => amended
            .edited
            .extend(app.state_symptoms(incident, &answer).await?.then_some("symptoms")),
        'c' => amended.edited.extend(app.state_cause(incident, &answer).await?.then_some("cause")),
        _ => {
            let quote = app.line_of(incident, &answer)?;
            output::aside(&render::labelled("  > ", &quote));
            let question = "What was done? An action's name or a few words; Enter takes the line.";
            let Some(done) = prompt::ask(question, |done| Ok(done.to_owned())) else {
                return Ok(());
            };
            let how = Amendment {
                action: Some(done).filter(|done| !done.is_empty()),
                ..Amendment::default()
            };
            let outcome = if choice == 'f' { Outcome::Success } else { Outcome::Failure };
            amended.added.push(app.add_missed(incident, &quote, outcome, &how).await?);
        }
    }
    Ok(())
}

//! Putting one unconfirmed attempt to a person.

use faildna::{
    app::{Amendment, App},
    domain::{Attempt, Incident, Key, words},
    error::Result,
};

use super::amend::{self, Amended};
use crate::cli::{output, prompt, render};

const QUESTION: &str = "[a]ccept [c]orrect the outcome [l]ink to an action [r]eject [S]kip [q]uit
[e]dit the incident: a missed fix or failure, its symptoms, its cause";
const CHOICES: [(&str, char); 8] = [
    ("accept", 'a'),
    // As at `decide`'s question.
    ("yes", 'a'),
    ("correct", 'c'),
    ("link", 'l'),
    ("reject", 'r'),
    ("skip", 's'),
    ("quit", 'q'),
    ("edit", 'e'),
];

pub enum Answer {
    Accept(Amendment),
    Reject,
    Skip,
    Quit,
}

pub async fn ask(
    app: &App,
    incident: &Key,
    attempt: &Attempt,
    position: &str,
    amended: &mut Amended,
) -> Result<Answer> {
    // The queue holds no stories.
    let screen = screen(app, &app.incident(incident.as_str()).await?, attempt, position);
    output::aside(&screen);
    loop {
        let amendment = match prompt::letter(QUESTION, &CHOICES) {
            Some('a') => Some(Amendment::default()),
            Some('c') => prompt::outcome("How did it go?")
                .map(|outcome| Amendment { outcome: Some(outcome), ..Amendment::default() }),
            Some('l') => pick_action(app)
                .map(|name| Amendment { action: Some(name), ..Amendment::default() }),
            Some('e') => {
                amend::by_asking(app, incident, amended).await?;
                output::aside(&screen);
                None
            }
            Some('r') => return Ok(Answer::Reject),
            Some('s') | None if prompt::is_possible() => return Ok(Answer::Skip),
            _ => return Ok(Answer::Quit),
        };
        if let Some(amendment) = amendment {
            return Ok(Answer::Accept(amendment));
        }
    }
}

fn screen(app: &App, incident: &Incident, attempt: &Attempt, position: &str) -> String {
    let linked = app.config.catalogue.named_by(attempt, incident.known_service());
    let linked: Vec<_> = linked.into_iter().map(|action| action.name.as_str()).collect();
    let linked =
        if linked.is_empty() { "none in the catalogue".to_owned() } else { linked.join(", ") };
    let about = format!("{}\n{}", incident.title_or_headline(), incident.known_source());
    let inferred = if attempt.inferred { ", inferred" } else { "" };
    let reading = format!("{} ({}): {}{inferred}", attempt.action, attempt.kind, attempt.outcome);
    [
        "\n".to_owned(),
        render::labelled(&format!("{position}  "), about.trim()),
        render::passages::in_context(incident, attempt),
        render::labelled("  read as  ", &reading),
        render::labelled("  action   ", &linked),
    ]
    .concat()
}

fn pick_action(app: &App) -> Option<String> {
    let actions = app.config.catalogue.actions();
    let rows: Vec<_> = (actions.iter())
        .map(|action| vec![action.name.clone(), words::excerpt(&action.description, 55)])
        .collect();
    Some(actions.get(prompt::pick("Which action was it?", &rows)?)?.name.clone())
}

use super::{Context, Exit, output, progress::Bars, prompt, render};
use faildna::{
    app::{Amendment, App, SCHEMA},
    domain::{Attempt, Incident, Kind, Outcome, words},
    error::{Error, Result},
    lexicon::parse_outcome,
    store::Access,
};
use serde_json::json;

const MISREAD: &str = "rejected on review";

/// Go through the attempts read from prose or reported remotely
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna confirm
  faildna confirm --list --json
  faildna confirm 7k2m9xqa --outcome temporary --action restart_service
  faildna confirm 7k2m9xqa --reject")]
pub struct Args {
    /// Attempts to accept, correct or reject without asking
    #[arg(value_name = "ATTEMPT", conflicts_with_all = ["list", "incident"])]
    ids: Vec<String>,
    /// Correct the outcome
    #[arg(long, short, requires = "ids", value_parser = parse_outcome)]
    outcome: Option<Outcome>,
    /// Link to this catalogue action
    #[arg(long, short, value_name = "NAME", requires = "ids")]
    action: Option<String>,
    /// Correct the kind
    #[arg(long, requires = "ids")]
    kind: Option<Kind>,
    /// It was misread: retract it
    #[arg(long, requires = "ids", conflicts_with_all = ["outcome", "action", "kind"])]
    reject: bool,
    /// Only list what is unconfirmed, failures first
    #[arg(long, conflicts_with = "yes")]
    list: bool,
    /// Only this incident's attempts
    #[arg(long, value_name = "ID")]
    incident: Option<String>,
    /// Accept all that is unconfirmed, as it stands
    #[arg(long, short)]
    yes: bool,
}

#[derive(Default)]
struct Tally {
    confirmed: Vec<String>,
    rejected: Vec<String>,
}

enum Answer {
    Accept(Amendment),
    Reject,
    Skip,
    Quit,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let mut queue = Vec::new();
    for id in &args.ids {
        queue.push(app.attempt(id).await?);
    }
    if args.ids.is_empty() {
        queue = unconfirmed(&app, args.incident.as_deref()).await?;
    }
    let asks = args.ids.is_empty() && !args.yes;
    if asks && (args.list || !prompt::is_possible()) {
        list(&queue, context);
        let is_answered = args.list || context.json || queue.is_empty();
        let needs_person = Error::needs_person("there is no terminal to ask on")
            .hint("name the attempts, or pass --yes");
        return if is_answered { Ok(Exit::Done) } else { Err(needs_person) };
    }
    let mut tally = Tally::default();
    for ((incident, attempt), number) in queue.iter().zip(1..) {
        let answer = match (asks, args.reject) {
            (true, _) => ask(&app, incident, attempt, &format!("{number}/{}", queue.len())),
            (false, true) => Answer::Reject,
            (false, false) => Answer::Accept(Amendment {
                outcome: args.outcome,
                action: args.action.clone(),
                kind: args.kind,
            }),
        };
        match answer {
            Answer::Accept(amendment) => {
                tally.confirmed.push(app.confirm(incident, attempt, &amendment).await?.id)
            }
            Answer::Reject if attempt.confirmed => {
                return Err(Error::usage(format!("{} is confirmed", attempt.id))
                    .hint("use `faildna retract`, with a reason"));
            }
            Answer::Reject => tally
                .rejected
                .extend(app.retract(incident, attempt, MISREAD).await?.then(|| attempt.id.clone())),
            Answer::Skip => {}
            Answer::Quit => break,
        }
    }
    let what = format!("{} confirmed, {} rejected", tally.confirmed.len(), tally.rejected.len());
    context
        .changed(&app, json!({"confirmed": tally.confirmed, "rejected": tally.rejected}), &what)
        .await
}

/// Failures first: a wrong one hides a fix.
async fn unconfirmed(app: &App, incident: Option<&str>) -> Result<Vec<(Incident, Attempt)>> {
    let incidents = match incident {
        Some(id) => vec![app.incident(id).await?],
        None => app.incidents(&Bars::default()).await?,
    };
    let mut queue = Vec::new();
    for mut incident in incidents {
        incident.details.clear();
        let waiting = incident
            .active_attempts()
            .filter(|attempt| !attempt.confirmed && !attempt.is_unsettled());
        queue.extend(waiting.map(|attempt| (incident.clone(), attempt.clone())));
    }
    queue.sort_by_key(|(_, attempt)| {
        (!attempt.outcome.is_failure(), attempt.outcome == Outcome::Unknown)
    });
    Ok(queue)
}

fn list(queue: &[(Incident, Attempt)], context: &Context) {
    let item = |(incident, attempt): &(Incident, Attempt)| {
        json!({
            "id": attempt.id, "incident": incident.id, "source": incident.known_source(),
            "action": attempt.action, "kind": attempt.kind, "outcome": attempt.outcome, "quote": attempt.quote,
        })
    };
    context.print(
        &json!({"schema": SCHEMA, "attempts": queue.iter().map(item).collect::<Vec<_>>()}),
        || {
            let row = |(_, attempt): &(Incident, Attempt)| {
                vec![
                    attempt.id.clone(),
                    attempt.outcome.to_string(),
                    if attempt.quote.is_empty() { &attempt.action } else { &attempt.quote }.clone(),
                ]
            };
            render::table(queue.iter().map(row))
                + &format!("{} unconfirmed\n", words::count(queue.len(), "attempt"))
        },
    );
}

fn ask(app: &App, incident: &Incident, attempt: &Attempt, position: &str) -> Answer {
    let catalogue = &app.config.catalogue;
    let linked: Vec<_> = catalogue
        .named_by(attempt, incident.known_service())
        .into_iter()
        .map(|action| action.name.as_str())
        .collect();
    let source = incident.known_source();
    let mut screen = format!(
        "\n{}",
        render::labelled(
            &format!("{position}  "),
            format!("{}\n{source}", incident.title_or_headline()).trim()
        )
    );
    screen.extend(
        (!attempt.quote.is_empty()).then(|| render::labelled("  quote    ", &attempt.quote)),
    );
    screen += &render::labelled(
        "  read as  ",
        &format!("{} ({}): {}", attempt.action, attempt.kind, attempt.outcome),
    );
    screen += &render::labelled(
        "  action   ",
        &if linked.is_empty() { "none in the catalogue".to_owned() } else { linked.join(", ") },
    );
    output::aside(&screen);
    loop {
        let choices = [
            ("accept", 'a'),
            ("correct", 'c'),
            ("link", 'l'),
            ("reject", 'r'),
            ("skip", 's'),
            ("quit", 'q'),
        ];
        let amendment = match prompt::letter(
            "[a]ccept [c]orrect the outcome [l]ink to an action [r]eject [S]kip [q]uit",
            &choices,
        ) {
            Some('a') => Some(Amendment::default()),
            Some('c') => prompt::outcome("How did it go?")
                .map(|outcome| Amendment { outcome: Some(outcome), ..Amendment::default() }),
            Some('l') => {
                let rows: Vec<_> = catalogue
                    .actions()
                    .iter()
                    .map(|action| {
                        vec![action.name.clone(), words::excerpt(&action.description, 55)]
                    })
                    .collect();
                let action = prompt::pick("Which action was it?", &rows)
                    .and_then(|at| catalogue.actions().get(at));
                action.map(|action| Amendment {
                    action: Some(action.name.clone()),
                    ..Amendment::default()
                })
            }
            Some('r') => return Answer::Reject,
            Some('s') | None if prompt::is_possible() => return Answer::Skip,
            _ => return Answer::Quit,
        };
        if let Some(amendment) = amendment {
            return Answer::Accept(amendment);
        }
    }
}

mod amend;
mod attempt;
mod list;
mod queue;

use amend::Amended;
use attempt::Answer;
use faildna::{
    app::{Amendment, App, MISREAD, SCHEMA},
    domain::{Attempt, Incident, Kind, Outcome, words},
    error::{Error, Result},
    lexicon::parse_outcome,
    store::Access,
};
use queue::Queue;
use serde_json::json;

use super::{
    Context, Exit,
    output::{self, JsonList},
    prompt, render,
    spool::Spool,
    sync,
};

/// Check what was read from prose or reported remotely, and add what was missed
#[derive(clap::Args)]
#[command(
    before_help = "Examples:
  faildna confirm --incident INC-87
  faildna confirm --list --json
  faildna confirm 7k2m9xqa --outcome temporary --action restart_service
  faildna confirm 7k2m9xqa --reject
  faildna confirm --incident INC-87 --add-fix 2 --action kill_idle_sessions
  faildna confirm --incident INC-87 --symptoms \"checkout returns 503s\"",
    group = clap::ArgGroup::new("attempts").args(["ids", "add_fix", "add_failure"]),
    group = clap::ArgGroup::new("edits")
        .args(["add_fix", "add_failure", "symptoms", "cause"])
        .multiple(true)
        .requires("incident")
        .conflicts_with_all(["list", "yes"])
)]
pub struct Args {
    /// Attempts to accept, correct or reject without asking
    #[arg(value_name = "ATTEMPT", conflicts_with_all = ["list", "incident"])]
    ids: Vec<String>,
    /// Correct the outcome
    #[arg(long, short, requires = "attempts", value_parser = parse_outcome)]
    outcome: Option<Outcome>,
    /// Link to this catalogue action; for an added one, any words will do
    #[arg(long, short, value_name = "NAME", requires = "attempts")]
    action: Option<String>,
    /// Correct the kind
    #[arg(long, requires = "attempts")]
    kind: Option<Kind>,
    /// It was misread: retract it
    #[arg(long, requires = "ids", conflicts_with_all = ["outcome", "action", "kind"])]
    reject: bool,
    /// Why it is corrected or rejected; kept on the record
    #[arg(long, value_name = "TEXT", requires = "ids")]
    reason: Option<String>,
    /// Only list what is unconfirmed, failures first; with --incident, its lines too
    #[arg(long, conflicts_with = "yes")]
    list: bool,
    /// Only this incident's attempts
    #[arg(long, value_name = "ID")]
    incident: Option<String>,
    /// Accept all that is unconfirmed, as it stands
    #[arg(long, short)]
    yes: bool,
    /// Add a fix that was missed: its line's number in --list, or some of its words
    #[arg(long, value_name = "LINE")]
    add_fix: Option<String>,
    /// Add a failure that was missed, likewise
    #[arg(long, value_name = "LINE")]
    add_failure: Option<String>,
    /// What was seen first; the incident is matched by this from now on
    #[arg(long, value_name = "TEXT")]
    symptoms: Option<String>,
    /// What caused the incident, in one line
    #[arg(long, value_name = "TEXT")]
    cause: Option<String>,
}

#[derive(Default)]
struct Tally {
    confirmed: Spool<String>,
    rejected: Vec<String>,
    amended: Amended,
}

impl Args {
    fn amendment(&self) -> Amendment {
        Amendment {
            outcome: self.outcome,
            action: self.action.clone(),
            kind: self.kind,
            reason: self.reason.clone().unwrap_or_default(),
        }
    }

    fn asks(&self) -> bool {
        self.ids.is_empty() && !self.yes
    }

    fn has_edits(&self) -> bool {
        [&self.add_fix, &self.add_failure, &self.symptoms, &self.cause].iter().any(|e| e.is_some())
    }
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let named = match &args.incident {
        Some(id) => Some(app.incident(id).await?),
        None => None,
    };
    let mut tally = Tally::default();
    if let Some(incident) = named.as_ref().filter(|_| args.has_edits()) {
        tally.amended = amend::by_flags(&app, incident, &args).await?;
        return report(&app, tally, context).await;
    }
    let asks = args.asks();
    if asks && (args.list || !prompt::is_possible()) {
        let count = list::print(&app, named.as_ref(), context).await?;
        let is_answered = args.list || context.json || count == 0;
        let needs_person = Error::needs_person("there is no terminal to ask on")
            .hint("name the attempts, or pass --yes");
        return if is_answered { Ok(Exit::Done) } else { Err(needs_person) };
    }
    let mut given = Vec::new();
    for id in &args.ids {
        let (incident, attempt) = app.attempt(id).await?;
        given.push((incident, vec![attempt]));
    }
    let keep = |incident: &Incident, attempts: Vec<&Attempt>| {
        (incident.clone(), attempts.into_iter().cloned().collect())
    };
    let queue = match given.is_empty() {
        true => Queue::unconfirmed(&app, named.as_ref(), keep).await?,
        false => Queue::of(given)?,
    };
    let is_through = go_through(&app, queue, &args, &mut tally).await?;
    if let Some(incident) = &named
        && asks
        && is_through
        && !context.json
    {
        amend::by_asking(&app, &incident.key, &mut tally.amended).await?;
    }
    report(&app, tally, context).await
}

/// `false` if the person quits.
async fn go_through(
    app: &App,
    queue: Queue<(Incident, Vec<Attempt>)>,
    args: &Args,
    tally: &mut Tally,
) -> Result<bool> {
    let (count, mut numbers) = (queue.attempts, 1..);
    for item in queue.into_items() {
        let (incident, attempts) = &item?;
        for (attempt, number) in attempts.iter().zip(&mut numbers) {
            let answer = match (args.asks(), args.reject) {
                (true, _) => {
                    let position = format!("{number}/{count}");
                    attempt::ask(app, &incident.key, attempt, &position, &mut tally.amended).await?
                }
                (false, true) => Answer::Reject,
                (false, false) => Answer::Accept(args.amendment()),
            };
            match answer {
                Answer::Accept(amendment) => {
                    tally.confirmed.push(&app.confirm(incident, attempt, &amendment).await?.id)?
                }
                Answer::Reject if attempt.confirmed => {
                    return Err(Error::usage(format!("{} is confirmed", attempt.id))
                        .hint("use `faildna retract`, with a reason"));
                }
                Answer::Reject => {
                    let reason = args.reason.as_deref().unwrap_or(MISREAD);
                    let stood = app.retract(incident, attempt, reason).await?;
                    tally.rejected.extend(stood.then(|| attempt.id.clone()));
                }
                Answer::Skip => {}
                Answer::Quit => return Ok(false),
            }
        }
    }
    Ok(true)
}

async fn report(app: &App, tally: Tally, context: &Context) -> Result<Exit> {
    let Tally { confirmed, rejected, amended: Amended { added, edited } } = tally;
    let checked = format!("{} confirmed, {} rejected", confirmed.count(), rejected.len());
    let is_only_amended = confirmed.count() + rejected.len() == 0 && added.len() + edited.len() > 0;
    let parts = Some(checked).filter(|_| !is_only_amended).into_iter();
    let parts = parts.chain(added.iter().map(|one| {
        format!("added {}: {} [{}]", words::excerpt(&one.action, 40), one.outcome, one.id)
    }));
    let parts: Vec<_> = parts.chain(edited.iter().map(|what| format!("{what} edited"))).collect();
    let added: Vec<_> = added.iter().map(|attempt| &attempt.id).collect();
    let status = app.store.status().await?;
    if context.json {
        let mut list = JsonList::open(json!({"schema": SCHEMA}), "confirmed");
        confirmed.into_items().try_for_each(|id| id.map(|id| list.push(&id)))?;
        list.close(
            &json!({"rejected": rejected, "added": added, "edited": edited, "store": status}),
        );
    } else {
        output::result(&render::done(&parts.join(", "), &status));
    }
    sync::warn_if_waiting(&status);
    Ok(Exit::Done)
}

use super::{
    Context, Exit,
    args::{self, ProblemArgs},
    output,
    progress::Bars,
    prompt, render,
};
use faildna::{
    app::{App, Problem, RecordRequest},
    domain::{Incident, Kind, Outcome, Status, words},
    error::{Error, Result},
    ingest,
    lexicon::parse_outcome,
    store::Access,
};
use jiff::Timestamp;

/// Store what you did and how it went, or settle an attempt left unknown
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna record \"503s\" -s checkout --action restart_service --outcome failure
  faildna record \"disk full\" --action \"deleted old logs\" --outcome success
  faildna record --incident INC-212 --outcome success")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// A catalogue action, or what you did in your own words
    #[arg(long, short)]
    action: Option<String>,
    /// success, failure, harmful, temporary or unknown
    #[arg(long, short, value_parser = parse_outcome)]
    outcome: Option<Outcome>,
    /// The kind of a free-text action, such as restart or rollback
    #[arg(long)]
    kind: Option<Kind>,
    /// A parameter that the action was given; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = args::pair)]
    param: Vec<(String, String)>,
    /// When, if not just now: a time, or "2h ago". Nothing is probed then
    #[arg(long, value_name = "TIME", value_parser = time)]
    at: Option<Timestamp>,
    /// Anything that the next person should know
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// What a sign was before it [default: the open incident's last reading]
    #[arg(long, value_name = "NAME=VALUE", value_parser = args::sign)]
    sign: Vec<(String, Option<bool>)>,
    /// What caused the incident, in one line
    #[arg(long, value_name = "TEXT")]
    cause: Option<String>,
}

fn time(text: &str) -> Result<Timestamp> {
    let ago =
        text.trim().strip_suffix("ago").and_then(|span| span.trim().parse::<jiff::Span>().ok());
    let ago = ago.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    ago.and_then(|ago| faildna::app::now().checked_sub(ago).ok())
        .map_or_else(|| ingest::parse_time(text, None), Ok)
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let (config, is_described) = (context.config()?, !args.problem.is_empty());
    let Some(mut problem) = args.problem.resolve(&config)? else { return Ok(Exit::Nothing) };
    let is_complete = is_described
        && args.outcome.is_some()
        && (args.action.is_some() || problem.incident.is_some());
    if !is_complete && !prompt::is_possible() {
        return Err(incomplete());
    }
    let app = context.open_with(config, Access::Write).await?;
    if !is_described {
        ask_for_problem(&app, &mut problem).await?;
    }
    let action = match (args.action, &problem.incident) {
        (Some(action), _) => Some(action),
        (None, Some(id)) => sole_unknown(&app.incident(id).await?),
        (None, None) => None,
    };
    let action = action
        .or_else(|| prompt::text("What did you do? Give an action's name, or your own words."))
        .ok_or_else(incomplete)?;
    let outcome = args
        .outcome
        .or_else(|| prompt::outcome(&format!("How did {action} go?")))
        .ok_or_else(incomplete)?;
    let (params, note) = (args.param.into_iter().collect(), args.note.unwrap_or_default());
    let recorded = app
        .record(RecordRequest {
            problem,
            action,
            outcome,
            kind: args.kind,
            params,
            at: args.at,
            note,
            signs: args.sign.into_iter().collect(),
            cause: args.cause.unwrap_or_default(),
            remote: None,
            key: None,
        })
        .await?;
    context.print(&recorded, || {
        let verb = if recorded.settled { "Settled" } else { "Recorded" };
        let state = if recorded.closed { "closed" } else { "open" };
        let what = format!(
            "{verb} {}: {} [{}]",
            words::excerpt(&recorded.action, 60),
            recorded.outcome,
            recorded.attempt
        );
        let signs = (!recorded.signs.is_empty()).then(|| {
            render::labelled("signs before it: ", &render::signs::stored(&recorded.signs))
        });
        render::done(&format!("{what} in {}, {state}", recorded.incident), &recorded.store)
            + &signs.unwrap_or_default()
    });
    recorded.notes.iter().for_each(|note| output::note(note));
    super::sync::warn_if_waiting(&recorded.store);
    // Flags alone may be a script's, which must not meet a question.
    if recorded.closed && !is_complete {
        super::cause::ask_about(&app, &recorded.incident, None).await?;
    }
    // Last, so that the record is safe and shown before anything is downloaded.
    if let Err(error) = app.fetch_model_if_missing(&Bars::default()).await {
        output::warning(&error.to_string());
    }
    Ok(Exit::Done)
}

fn incomplete() -> Error {
    Error::usage("record needs the problem, the action and the outcome")
        .hint("pass SYMPTOMS or --incident ID, --action and --outcome")
}

fn sole_unknown(incident: &Incident) -> Option<String> {
    let mut actions: Vec<_> = incident
        .active_attempts()
        .filter(|attempt| attempt.outcome == Outcome::Unknown)
        .map(|attempt| &attempt.action)
        .collect();
    actions.dedup();
    (actions.len() == 1).then(|| actions.pop().cloned())?
}

async fn ask_for_problem(app: &App, problem: &mut Problem) -> Result<()> {
    let mut open = app.incidents(&Bars::default()).await?;
    open.retain(|incident| incident.status == Status::Open);
    open.truncate(9);
    let row = |incident: &Incident| {
        vec![incident.id.clone(), incident.service.clone(), words::excerpt(incident.headline(), 60)]
    };
    let rows: Vec<_> = open
        .iter()
        .map(row)
        .chain([vec!["new".to_owned(), String::new(), "another problem".to_owned()]])
        .collect();
    let picked = if open.is_empty() {
        None
    } else {
        open.get(prompt::pick("Which incident?", &rows).ok_or_else(incomplete)?)
    };
    match picked {
        Some(incident) => problem.incident = Some(incident.key.to_string()),
        None => problem.symptoms = prompt::text("What was wrong?").ok_or_else(incomplete)?,
    }
    Ok(())
}

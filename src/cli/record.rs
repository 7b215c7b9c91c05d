use std::path::PathBuf;

use super::{
    Context, Exit,
    args::{self, ProblemArgs},
    history, incidents, output,
    progress::Bars,
    prompt, render,
};
use faildna::{
    app::RecordRequest,
    domain::{Incident, Kind, Outcome},
    error::{Error, Result},
    lexicon::parse_outcome,
    store::Access,
};
use jiff::Timestamp;

/// Store what you did and how it went, or settle an attempt left unknown
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna record \"503s\" -s checkout --action restart_service --outcome failure
  faildna record \"disk full\" --action \"deleted old logs\" --outcome success
  faildna record --incident INC-212 -a restart -o success --with link_release
  faildna record --incident INC-212 --outcome temporary
  faildna record --from-history")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// A catalogue action, or what you did in your own words
    #[arg(long, short)]
    action: Option<String>,
    /// success, failure, harmful, temporary or unknown
    #[arg(long, short, value_parser = parse_outcome)]
    outcome: Option<Outcome>,
    /// An earlier step of the same fix: an action or an attempt; repeatable
    #[arg(long, value_name = "ACTION")]
    with: Vec<String>,
    /// The kind of a free-text action, such as restart or rollback
    #[arg(long)]
    kind: Option<Kind>,
    /// A parameter that the action was given; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = args::pair)]
    param: Vec<(String, String)>,
    /// When, if not just now: a time, or "2h ago". Nothing is probed then
    #[arg(long, value_name = "TIME", value_parser = args::time)]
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
    /// Pick what you did from your bash, zsh, fish or atuin history
    #[arg(long, conflicts_with_all = ["action", "with", "kind", "param", "at", "note", "sign"])]
    from_history: bool,
    /// The history to read [default: each that is found]
    #[arg(long, value_name = "FILE", requires = "from_history")]
    history_file: Option<PathBuf>,
    /// The listed commands to store, as in 2,3
    #[arg(long, value_name = "NUMBERS", requires_all = ["from_history", "outcome"])]
    keep: Option<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    if args.from_history {
        let app = context.open(Access::Write).await?;
        let Some(problem) = incidents::described_or_open(args.problem, &app, context).await? else {
            return Ok(Exit::Nothing);
        };
        let (file, cause) = (args.history_file, args.cause.unwrap_or_default());
        let request = history::Request { file, keep: args.keep, outcome: args.outcome, cause };
        return history::record(request, problem, &app, context).await;
    }
    let (config, is_described) = (context.config()?, !args.problem.is_empty());
    let Some(mut problem) = args.problem.resolve(&config)? else { return Ok(Exit::Nothing) };
    let of_this_shell = context.variables.incident().filter(|_| !is_described);
    problem.incident = of_this_shell.map(str::to_owned).or(problem.incident);
    let is_described = is_described || of_this_shell.is_some();
    let is_complete = is_described
        && args.outcome.is_some()
        && (args.action.is_some() || problem.incident.is_some());
    if !is_complete && !prompt::is_possible() {
        return Err(incomplete());
    }
    let app = context.open_with(config, Access::Write).await?;
    if !is_described {
        problem = incidents::ask(&app, problem).await?;
    }
    let action = match (args.action, &problem.incident) {
        (Some(action), _) => Some(action),
        (None, Some(id)) => {
            let incident = app.incident(id).await?;
            let fix = incident.fix().filter(|_| args.outcome == Some(Outcome::Temporary));
            fix.map(|fix| fix.action.clone()).or_else(|| sole_unknown(&incident))
        }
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
            with: args.with,
            is_typed: false,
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
    context.print(&recorded, || render::recorded(&recorded));
    recorded.notes.iter().for_each(|note| output::note(note));
    super::sync::warn_if_waiting(&recorded.store);
    // Flags alone may be a script's, which must not meet a question.
    if recorded.closed && !is_complete {
        super::questions::at_the_close(&app, &recorded.incident, None).await?;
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
        .filter(|attempt| attempt.outcome == Outcome::Unknown && !attempt.partial)
        .map(|attempt| &attempt.action)
        .collect();
    actions.dedup();
    (actions.len() == 1).then(|| actions.pop().cloned())?
}

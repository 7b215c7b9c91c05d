use std::{process::ExitStatus, time::Duration};

use faildna::{
    app::{Typed, Watch},
    domain::Outcome,
    error::{Error, Result},
    lexicon::parse_outcome,
    store::Access,
};

use super::{
    Context, Exit, args::ProblemArgs, incidents, mattered, operator::Terminal, output, prompt,
    render, signals,
};

/// How long a warning stands before the command runs.
pub const PAUSE: Duration = Duration::from_secs(3);

/// Run one command of your own, and record it on the open incident
#[derive(clap::Args)]
#[command(
    before_help = "Examples:
  faildna run -- redis-cli flushall
  faildna run --incident INC-212 --outcome success -- ./fix.sh",
    after_help = "The command has your terminal, and its exit status is faildna's. It is stored
only with --outcome, or once you say that it mattered."
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Store it with this outcome, without asking
    #[arg(long, short, value_parser = parse_outcome)]
    outcome: Option<Outcome>,
    /// The command and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let opening = async {
        let app = context.open(Access::Write).await?;
        let problem = incidents::described_or_open(args.problem, &app, context).await?;
        Ok((app, problem))
    };
    let not_run = |error: Error| error.at("the command was not run");
    let (app, Some(problem)) = opening.await.map_err(not_run)? else { return Ok(Exit::Nothing) };
    let mut terminal = Terminal::new(true, args.outcome.is_none());
    let watch = app.watch(problem, &mut terminal).await.map_err(not_run)?;
    let line = shell_words::join(&args.command);
    if let Some(objection) = watch.objection(&line) {
        output::aside(&render::objection(&objection));
        if prompt::is_possible() {
            output::aside(&render::countdown(PAUSE));
            tokio::time::sleep(PAUSE).await;
        }
    }
    watch.started(&line, &std::env::current_dir().unwrap_or_default(), true);
    let status = match in_foreground(&args.command).await {
        Ok(status) => status,
        Err(error) => {
            output::diagnostic(
                "error: ",
                &format!("cannot run {}: {error}", args.command.first().map_or("", String::as_str)),
            );
            return Ok(Exit::Passed(if error.kind() == std::io::ErrorKind::NotFound {
                127
            } else {
                126
            }));
        }
    };
    watch.finished(status.into()).await;
    // Whatever goes wrong from here on, the caller is owed the command's own status.
    if let Err(error) = keep(&app, &watch, args.outcome).await {
        output::error(&error.at("the command ran, but was not recorded"));
    }
    Ok(Exit::Passed(status))
}

async fn keep(app: &faildna::app::App, watch: &Watch<'_>, told: Option<Outcome>) -> Result<()> {
    let (mut typed, is_passing) = watch.end().await;
    let has_run_well = typed.iter().all(|typed: &Typed| typed.status == Some(0));
    let outcome = match told {
        Some(Outcome::Success) if !has_run_well => {
            output::note("it did not exit with 0, so its outcome is stored as unknown");
            Some(Outcome::Unknown)
        }
        Some(outcome) => Some(outcome),
        None if prompt::is_possible() => {
            let verify = is_passing
                .map(|passes| if passes { "verify passes now. " } else { "verify still fails. " });
            prompt::outcome(&format!(
                "{}Enter stores nothing.\nHow did it go?",
                verify.unwrap_or_default()
            ))
        }
        None => {
            output::note("nothing was stored; --outcome says how it went");
            return Ok(());
        }
    };
    if told == Some(Outcome::Success) && has_run_well && is_passing == Some(false) {
        typed.iter_mut().for_each(|typed| typed.is_unverified = true);
        let id = &watch.incident.id;
        output::note(&format!(
            "verify still fails, so this earns only review; if it stays so: faildna record --incident {id} --outcome temporary"
        ));
    }
    let stored = match outcome {
        Some(outcome) => mattered::store(app, &watch.problem(), &typed, &[0], outcome).await?,
        None => Vec::new(),
    };
    stored.iter().for_each(|recorded| output::aside(&render::recorded(recorded)));
    mattered::conclude(app, &stored, told.is_none()).await
}

/// Its exit status, as a shell gives it.
async fn in_foreground(command: &[String]) -> std::io::Result<u8> {
    let (program, arguments) = command.split_first().ok_or(std::io::ErrorKind::InvalidInput)?;
    let mut child = tokio::process::Command::new(program);
    Ok(shell_status(signals::wait_for(child.args(arguments)).await?))
}

fn shell_status(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return u8::try_from(128 + signal).unwrap_or(1);
    }
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}

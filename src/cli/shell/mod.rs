//! The person's own shell, with hooks that tell faildna what is typed in it.

#[cfg(unix)]
mod launch;
#[cfg(unix)]
mod link;
#[cfg(unix)]
mod session;

use std::path::PathBuf;

use faildna::{
    app::SCHEMA,
    error::{Error, Result},
    store::Access,
};
use serde_json::json;
#[cfg(unix)]
pub use session::work;

use super::{Context, Exit, args::ProblemArgs, incidents, output, prompt};

/// Work on an incident in your own bash, zsh or fish, and keep what mattered
#[derive(clap::Args)]
#[command(
    before_help = "Examples:
  faildna shell
  faildna shell \"503s, too many connections\" --service checkout",
    after_help = "It starts $SHELL. A command that you begin with a space is never seen, and
nothing is stored until you leave and say which commands mattered."
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// For the shell's hooks: the socket to pass standard input to
    #[arg(long, hide = true, value_name = "SOCKET")]
    tell: Option<PathBuf>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    #[cfg(unix)]
    if let Some(socket) = &args.tell {
        return Ok(if link::tell(socket) { Exit::Avoid } else { Exit::Done });
    }
    if !prompt::is_possible() {
        return Err(Error::usage("a shell needs a terminal")
            .hint("from a script: faildna run --outcome OUTCOME -- COMMAND"));
    }
    let app = context.open(Access::Write).await?;
    let Some(problem) = incidents::described_or_open(args.problem, &app, context).await? else {
        return Ok(Exit::Nothing);
    };
    let stored = work(&app, problem, context, false).await?;
    if context.json {
        output::json(&json!({"schema": SCHEMA, "recorded": stored}));
    }
    Ok(Exit::Done)
}

#[cfg(not(unix))]
pub async fn work(
    _: &faildna::app::App,
    _: faildna::app::Problem,
    _: &Context,
    _: bool,
) -> Result<Vec<faildna::app::Recorded>> {
    Err(Error::usage("the shell's hooks need Unix").hint("use `faildna run -- COMMAND`"))
}

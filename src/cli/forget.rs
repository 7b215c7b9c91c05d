use faildna::{
    domain::words,
    error::{Error, Result},
    store::Access,
};
use serde_json::json;

use super::{Context, Exit, output, prompt};

/// Erase an incident for good, here and for the team
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna forget INC-212
  faildna forget INC-212 --yes")]
pub struct Args {
    /// The incident
    id: String,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let incident = app.incident(&args.id).await?;
    let failures =
        incident.active_attempts().filter(|attempt| attempt.outcome.is_failure()).count();
    let question = format!(
        "{} ({}) holds {}.\nIt cannot be imported again. Forget it?",
        incident.id,
        words::excerpt(incident.headline(), 60),
        words::count(failures, "failure")
    );
    if !args.yes && !prompt::yes(&question) {
        return Err(Error::needs_person(format!("{} was not forgotten", incident.id))
            .hint("pass --yes, or confirm it on a terminal"));
    }
    let wiped = app.forget(&incident).await?;
    if !wiped {
        output::warning(
            "another process has the memory open, so old pages may remain until the next write",
        );
    }
    context
        .changed(
            &app,
            json!({"incident": incident.id, "wiped": wiped}),
            &format!("Forgot {}", incident.id),
        )
        .await
}

use std::{io::IsTerminal, time::Duration};

use faildna::{error::Result, store::Access};
use serde_json::json;

use super::{Context, Exit, cause};

/// A script on a terminal may close an incident too, with nobody watching.
const PATIENCE: Duration = Duration::from_secs(30);

/// Close an incident that ended without a recorded success, or give its cause
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna close INC-212
  faildna close INC-212 --cause \"redis out of memory\"")]
pub struct Args {
    /// The incident
    id: String,
    /// What caused it, in one line; with "" it is not asked for
    #[arg(long, value_name = "TEXT")]
    cause: Option<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let incident = app.incident(&args.id).await?;
    let is_new_cause =
        app.state_cause(&incident, args.cause.as_deref().unwrap_or_default()).await?;
    let was_open = app.close_incident(&incident).await?;
    let what = match (was_open, is_new_cause) {
        (true, _) => format!("Closed {}", incident.id),
        (false, true) => format!("Recorded the cause of {}", incident.id),
        (false, false) => format!("{} was closed already", incident.id),
    };
    let fields = json!({"incident": incident.id, "changed": was_open || is_new_cause});
    let exit = context.changed(&app, fields, &what).await?;
    if was_open && args.cause.is_none() && !context.json && std::io::stdout().is_terminal() {
        cause::ask_about(&app, incident.key.as_str(), Some(PATIENCE)).await?;
    }
    Ok(exit)
}

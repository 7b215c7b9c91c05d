use std::{io::IsTerminal, time::Duration};

use faildna::{error::Result, store::Access};
use serde_json::json;

use super::{Context, Exit, questions};

/// A script on a terminal may close an incident too, with nobody watching.
const PATIENCE: Duration = Duration::from_secs(30);

/// Close an incident that ended without a recorded success, or give its cause
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna close INC-212
  faildna close INC-212 --cause \"redis out of memory\"
  faildna close INC-212 --same-as INC-87")]
pub struct Args {
    /// The incident
    id: String,
    /// What caused it, in one line; with "" nothing is asked
    #[arg(long, value_name = "TEXT")]
    cause: Option<String>,
    /// It was that incident's problem again; its wording matches that from now on
    #[arg(long, value_name = "ID")]
    same_as: Option<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let incident = app.incident(&args.id).await?;
    let mut joined = None;
    if let Some(id) = &args.same_as {
        let other = app.incident(id).await?;
        joined = app.state_same_problem(&incident, &other).await?.then_some(other.id);
    }
    let is_new_cause =
        app.state_cause(&incident, args.cause.as_deref().unwrap_or_default()).await?;
    let was_open = app.close_incident(&incident).await?;
    let what = match (was_open, is_new_cause) {
        (true, _) => format!("Closed {}", incident.id),
        (false, true) => format!("Recorded the cause of {}", incident.id),
        (false, false) => format!("{} was closed already", incident.id),
    };
    let changed = was_open || is_new_cause || joined.is_some();
    let what =
        what + &joined.map(|id| format!("; it is now one problem with {id}")).unwrap_or_default();
    let fields = json!({"incident": incident.id, "changed": changed});
    let exit = context.changed(&app, fields, &what).await?;
    if was_open && args.cause.is_none() && !context.json && std::io::stdout().is_terminal() {
        questions::at_the_close(&app, incident.key.as_str(), Some(PATIENCE)).await?;
    }
    Ok(exit)
}

use faildna::{domain::words, error::Result, store::Access};
use serde_json::json;

use super::{Context, Exit};

/// Take an attempt out of the evidence, which lifts its avoid for good
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna retract 7k2m9xqa --reason \"the leak that defeated it is fixed\"
  faildna retract INC-212 --same-as INC-87 --reason \"that was the CDN\"")]
pub struct Args {
    /// The attempt, as recall and show print it; with --same-as, an incident
    id: String,
    /// Take back that the incident is the same problem as this other one
    #[arg(long, value_name = "ID")]
    same_as: Option<String>,
    /// Why it no longer holds; kept on the record
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    if let Some(other) = &args.same_as {
        let (one, other) = (app.incident(&args.id).await?, app.incident(other).await?);
        let changed = app.retract_same_problem(&one, &other, &args.reason).await?;
        let what = match changed {
            true => format!("Retracted that {} is {} again", one.id, other.id),
            false => format!("Nobody's word stands that {} is {} again", one.id, other.id),
        };
        let fields = json!({"incident": one.id, "same_as": other.id, "changed": changed});
        return context.changed(&app, fields, &what).await;
    }
    let (incident, attempt) = app.attempt(&args.id).await?;
    let changed = app.retract(&incident, &attempt, &args.reason).await?;
    let which =
        format!("{}: {} in {}", words::excerpt(&attempt.action, 60), attempt.outcome, incident.id);
    let what = if changed {
        format!("Retracted {which}")
    } else {
        format!("{which} was retracted already")
    };
    context
        .changed(
            &app,
            json!({"incident": incident.id, "attempt": attempt.id, "changed": changed}),
            &what,
        )
        .await
}

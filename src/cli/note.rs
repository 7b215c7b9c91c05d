use std::path::Path;

use faildna::{error::Result, store::Access};
use serde_json::json;

use super::{Context, Exit, args};

/// Leave a note on an incident, for whoever comes next
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna note INC-212 \"replica lag is falling; do not fail over\"")]
pub struct Args {
    /// The incident
    id: String,
    /// The note; - reads standard input
    #[arg(required = true)]
    text: Vec<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let text = if args.text == ["-"] { args::read(Path::new("-"))? } else { args.text.join(" ") };
    let app = context.open(Access::Read).await?;
    let incident = app.incident(&args.id).await?;
    app.add_note(&incident, &text).await?;
    let fields = json!({"incident": incident.id, "changed": true});
    context.changed(&app, fields, &format!("Noted on {}", incident.id)).await
}

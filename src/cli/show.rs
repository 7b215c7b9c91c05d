use faildna::{app::SCHEMA, domain::Incident, error::Result, store::Access};
use serde::Serialize;

use super::{Context, Exit, output, render};

/// Show one incident and its attempts
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna show INC-212
  faildna show INC-212 --markdown > postmortem.md")]
pub struct Args {
    /// An incident's id, or the id of one of its attempts
    id: String,
    /// Draft its postmortem, which ingest reads back as this incident
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

#[derive(Serialize)]
struct Shown<'a> {
    schema: u32,
    #[serde(flatten)]
    incident: &'a Incident,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let incident = match app.incident(&args.id).await {
        Ok(incident) => incident,
        Err(error) => app.attempt(&args.id).await.map_err(|_| error)?.0,
    };
    let status = app.store.status().await?;
    if args.markdown {
        output::result(&render::markdown::draft(&incident));
    } else {
        let store = render::store(&status, faildna::app::now());
        context.print(&Shown { schema: SCHEMA, incident: &incident }, || {
            format!("{}\n{}", render::incident::full(&incident), render::wrapped(&store))
        });
    }
    Ok(Exit::Done)
}

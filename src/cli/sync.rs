use faildna::{
    app::SCHEMA,
    error::Result,
    store::{Access, StoreStatus},
};
use serde_json::json;

use super::{Context, Exit, output, progress::Bars, render};

/// Exchange everything with the team database now
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna sync
  faildna sync --personal")]
pub struct Args {
    /// Also upload this machine's personal memory to the team
    #[arg(long)]
    personal: bool,
    /// Upload the mirror to a new database at the old one's address
    #[arg(long)]
    adopt: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let (app, bars) = (context.open(Access::Read).await?, Bars::default());
    app.store.finish_index(&bars).await?;
    if args.adopt {
        app.store.adopt().await?;
    }
    if args.personal {
        app.store.take_personal(&bars).await?;
    }
    let exchanged = app.store.sync(&bars).await?;
    app.store.index_team(&bars).await?;
    let backlog = app.embed_backlog(&bars).await?;
    backlog.problem.iter().for_each(|problem| output::warning(&problem.to_string()));
    if exchanged.restored {
        output::note("the server had lost entries, as after a restore, so all were offered again");
    }
    let status = app.store.status().await?;
    let report = json!({"schema": SCHEMA, "pushed": exchanged.pushed, "pulled": exchanged.pulled, "restored": exchanged.restored, "store": status});
    context.print(&report, || {
        render::done(&format!("Pushed {}, pulled {}", exchanged.pushed, exchanged.pulled), &status)
    });
    Ok(Exit::Done)
}

/// Says so when a write has not reached the team.
pub fn warn_if_waiting(status: &StoreStatus) {
    if let Some(problem) = status.problem.as_ref().filter(|_| status.waiting > 0) {
        output::warning(&format!("stored here, and waiting to go to the team database: {problem}"));
    }
}

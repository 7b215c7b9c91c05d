use faildna::{app::SCHEMA, domain::words, error::Result, store::Access};
use serde_json::json;

use super::{Context, Exit, progress::Bars, render};

/// Fetch the model, rebuild the index, and embed what lacks vectors
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna reindex")]
pub struct Args {}

pub async fn run(context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let backlog = app.reindex(&Bars::default()).await?;
    let status = app.store.status().await?;
    let report = json!({"schema": SCHEMA, "embedded": backlog.embedded, "unembedded": backlog.unembedded, "store": status});
    context.print(&report, || {
        render::done(&format!("Embedded {}", words::count(backlog.embedded, "text")), &status)
    });
    backlog.problem.map_or(Ok(Exit::Done), Err)
}

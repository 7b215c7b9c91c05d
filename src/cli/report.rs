use faildna::{error::Result, store::Access};
use jiff::Timestamp;

use super::{Context, Exit, args, output, progress::Bars, render};

/// Show what recurs, how long it takes, and which fixes are wearing out
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna report --since 7d
  faildna report --since 2026-03-01 --service checkout --markdown")]
pub struct Args {
    /// The start of the period: a date, or how long ago
    #[arg(long, value_name = "TIME", default_value = "7d", value_parser = args::time)]
    since: Timestamp,
    /// Only this service's
    #[arg(long, short)]
    service: Option<String>,
    /// Print it as Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let trends = app.trends(args.since, args.service.as_deref(), &Bars::default()).await?;
    let status = app.store.status().await?;
    context.print(&trends, || {
        if args.markdown {
            return render::trends::markdown(&trends);
        }
        format!(
            "{}\n{}",
            render::trends::screen(&trends),
            render::wrapped(&render::store(&status, trends.until))
        )
    });
    if !trends.degraded.is_empty() {
        output::note("some incidents were grouped by keywords alone; `faildna doctor` says why");
    }
    Ok(Exit::Done)
}

use faildna::{error::Result, store::Access};

use super::{Context, Exit, render};

/// Show what is open, what has been tried, and the notes: for a handover
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna status
  faildna status --service checkout --json")]
pub struct Args {
    /// Only this service's
    #[arg(long, short)]
    service: Option<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let status = context.open(Access::Read).await?.status(args.service.as_deref()).await?;
    context.print(&status, || render::status::screen(&status, faildna::app::now()));
    Ok(Exit::Done)
}

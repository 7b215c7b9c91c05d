use faildna::{
    domain::Incident,
    error::Result,
    store::{Access, Order, StoreKind},
};

use super::{Context, Exit, output, progress::Bars};

/// Write the whole memory as JSON Lines, which ingest reads back
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna export > memory.jsonl")]
pub struct Args {}

pub async fn run(context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let bars = Bars::default();
    let mut pages = app.pages(Order::OldestFirst, &bars).await?;
    while output::is_read()
        && let Some(page) = pages.next_page().await?
    {
        let line = |incident: &Incident| incident.to_json() + "\n";
        output::raw(page.iter().map(line).collect::<String>().as_bytes());
    }
    drop(pages);
    if app.store.status().await?.kind == StoreKind::Mirror {
        output::warning("the team database is out of reach, so this is only what the mirror holds");
    }
    if app.store.has_unreadable().await? {
        output::warning(
            "entries that a newer faildna wrote are left out; export with that version",
        );
    }
    Ok(Exit::Done)
}

use faildna::{
    app::{SCHEMA, is_since, now},
    domain::{Incident, Status, same_service, time, words},
    error::Result,
    store::Access,
};
use jiff::Timestamp;
use serde_json::json;

use super::{Context, Exit, args, progress::Bars, render};

const SHOWN: usize = 50;

/// List the remembered incidents, the newest first
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna list --open
  faildna list --service checkout --since 7d --json")]
pub struct Args {
    /// Only this service's
    #[arg(long, short)]
    service: Option<String>,
    /// Only those still open
    #[arg(long)]
    open: bool,
    /// Only those since a date, or since how long ago, as in 7d
    #[arg(long, value_name = "TIME", value_parser = args::time)]
    since: Option<Timestamp>,
    /// The most to list [default: 50 on a terminal, else all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let mut incidents = app.incidents(&Bars::default()).await?;
    incidents.retain(|incident| {
        (!args.open || incident.status == Status::Open)
            && args.since.is_none_or(|since| is_since(incident, since))
            && args.service.as_ref().is_none_or(|service| {
                incident.records().any(|record| same_service(&record.service, service))
            })
    });
    let total = incidents.len();
    let is_read_by_eye = !context.json && std::io::IsTerminal::is_terminal(&std::io::stdout());
    incidents.truncate(args.limit.unwrap_or(if is_read_by_eye { SHOWN } else { total }));
    incidents
        .iter_mut()
        .for_each(|incident| (incident.details, incident.extras) = Default::default());
    let status = app.store.status().await?;
    context.print(
        &json!({"schema": SCHEMA, "total": total, "incidents": incidents, "store": status}),
        || {
            let count = words::count(total, "incident");
            let count = if incidents.len() < total {
                format!("{} of {count}; --limit shows more", incidents.len())
            } else {
                count
            };
            rows(&incidents) + &render::done(&count, &status)
        },
    );
    Ok(Exit::Done)
}

/// One line an incident, so that grep works.
fn rows(incidents: &[Incident]) -> String {
    let widest = |cell: fn(&Incident) -> &str, most: usize| {
        incidents
            .iter()
            .map(|incident| render::columns(cell(incident)))
            .max()
            .unwrap_or(0)
            .min(most)
    };
    let (id_width, service_width) =
        (widest(|incident| &incident.id, 26), widest(|incident| &incident.service, 14));
    let row = |incident: &Incident| {
        let tried = incident.active_attempts().count();
        let line = format!(
            "{:id_width$}  {:10}  {:6}  {:>2} tried  {}{}{}",
            incident.id,
            incident.started_at.map(time::date).unwrap_or_default(),
            render::incident::status(incident),
            tried,
            console::pad_str(&incident.service, service_width, console::Alignment::Left, Some("~"))
                + if service_width > 0 { "  " } else { "" },
            if incident.is_stale(now()) { "(stale) " } else { "" },
            words::excerpt(&incident.title_or_headline(), 120),
        );
        format!("{}\n", console::truncate_str(&line, render::width(), "..."))
    };
    incidents.iter().map(row).collect()
}

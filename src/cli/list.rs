use faildna::{
    app::{SCHEMA, now},
    domain::{Incident, time, words},
    error::Result,
    store::{Access, Filter},
};
use jiff::Timestamp;
use serde_json::json;

use super::{
    Context, Exit, args,
    output::{self, JsonList},
    progress::Bars,
    render,
};

const SHOWN: usize = 50;
const ROWS_A_PAGE: usize = 1000;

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
    let filter = Filter { service: args.service, open: args.open, since: args.since };
    let bars = Bars::default();
    let (total, mut pages) = app.listing(filter, &bars).await?;
    let is_read_by_eye = !context.json && std::io::IsTerminal::is_terminal(&std::io::stdout());
    let most = args.limit.unwrap_or(if is_read_by_eye { SHOWN } else { total }).min(total);
    let head = json!({"schema": SCHEMA, "total": total});
    let mut list = context.json.then(|| JsonList::open(head, "incidents"));
    let (mut rows, mut shown) = (Rows::default(), 0);
    while shown < most
        && output::is_read()
        && let Some(page) = pages.next_page().await?
    {
        for mut incident in page.into_iter().take(most - shown) {
            (incident.details, incident.extras) = Default::default();
            match &mut list {
                Some(list) => list.push(&incident),
                None => rows.push(&incident),
            }
            shown += 1;
        }
    }
    drop(pages);
    let status = app.store.status().await?;
    if let Some(list) = list {
        list.close(&json!({"store": status}));
        return Ok(Exit::Done);
    }
    rows.print();
    let count = words::count(total, "incident");
    let count =
        if shown < total { format!("{shown} of {count}; --limit shows more") } else { count };
    output::result(&render::done(&count, &status));
    Ok(Exit::Done)
}

/// One line an incident, so that grep works. In a long list, a column may widen between pages.
#[derive(Default)]
struct Rows {
    rows: Vec<Row>,
    id_width: usize,
    service_width: usize,
}

struct Row {
    id: String,
    facts: String,
    service: String,
    title: String,
}

impl Rows {
    fn push(&mut self, incident: &Incident) {
        self.id_width = self.id_width.max(render::columns(&incident.id)).min(26);
        self.service_width = self.service_width.max(render::columns(&incident.service)).min(14);
        let facts = format!(
            "{:10}  {:6}  {:>2} tried",
            incident.started_at.map(time::date).unwrap_or_default(),
            render::incident::status(incident),
            incident.active_attempts().count(),
        );
        let stale = if incident.is_stale(now()) { "(stale) " } else { "" };
        let title = format!("{stale}{}", words::excerpt(&incident.title_or_headline(), 120));
        let (id, service) = (incident.id.clone(), incident.service.clone());
        self.rows.push(Row { id, facts, service, title });
        if self.rows.len() >= ROWS_A_PAGE {
            self.print();
        }
    }

    fn print(&mut self) {
        let (id_width, service_width) = (self.id_width, self.service_width);
        let gap = if service_width > 0 { "  " } else { "" };
        let line = |Row { id, facts, service, title }| {
            let service =
                console::pad_str(&service, service_width, console::Alignment::Left, Some("~"));
            let line = format!("{id:id_width$}  {facts}  {service}{gap}{title}");
            format!("{}\n", console::truncate_str(&line, render::width(), "..."))
        };
        output::result(&self.rows.drain(..).map(line).collect::<String>());
    }
}

use faildna::{
    app::{Filter, SCHEMA, now},
    domain::{Incident, time, words},
    error::Result,
    store::Access,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Context, Exit, args,
    output::{self, JsonList},
    progress::Bars,
    render,
    spool::Spool,
};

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
        && let Some(page) = pages.next().await?
    {
        for mut incident in page.into_iter().take(most - shown) {
            (incident.details, incident.extras) = Default::default();
            match &mut list {
                Some(list) => list.push(&incident),
                None => rows.push(&incident)?,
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
    rows.print()?;
    let count = words::count(total, "incident");
    let count =
        if shown < total { format!("{shown} of {count}; --limit shows more") } else { count };
    output::result(&render::done(&count, &status));
    Ok(Exit::Done)
}

/// One line an incident, so that grep works. The columns are known only after the last.
#[derive(Default)]
struct Rows {
    rows: Spool<Row>,
    id_width: usize,
    service_width: usize,
}

#[derive(Serialize, Deserialize)]
struct Row {
    id: String,
    facts: String,
    service: String,
    title: String,
}

impl Rows {
    fn push(&mut self, incident: &Incident) -> Result<()> {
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
        self.rows.push(&Row { id, facts, service, title })
    }

    fn print(self) -> Result<()> {
        const BYTES_AT_ONCE: usize = 64 << 10;
        let Self { rows, id_width, service_width } = self;
        let (gap, mut text) = (if service_width > 0 { "  " } else { "" }, String::new());
        for row in rows.into_items().take_while(|_| output::is_read()) {
            let Row { id, facts, service, title } = row?;
            let service =
                console::pad_str(&service, service_width, console::Alignment::Left, Some("~"));
            let line = format!("{id:id_width$}  {facts}  {service}{gap}{title}");
            text += &console::truncate_str(&line, render::width(), "...");
            text.push('\n');
            if text.len() >= BYTES_AT_ONCE {
                output::result(&std::mem::take(&mut text));
            }
        }
        output::result(&text);
        Ok(())
    }
}

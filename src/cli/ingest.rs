use std::path::PathBuf;

use faildna::{
    app::{Change, Extract, Ignored, ImportRequest, Imported, Preview, Remark, RemarkKind},
    domain::{time, words},
    error::Result,
    ingest::{DateOrder, Options},
    store::Access,
};

use super::{Context, Exit, args, output, progress::Bars, render};

/// More than this many skipped files are only counted.
const MOST_SKIPS_SHOWN: usize = 20;
/// Of ignored columns and keys: the names of one file, and the files.
const MOST_NAMES_SHOWN: usize = 15;
const MOST_LISTS_SHOWN: usize = 20;

/// Import postmortems, exports and records; safe to repeat
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna ingest ./postmortems --dry-run
  faildna ingest jira.csv --map service=Component --date-order dmy
  faildna ingest tonight.md --incident INC-212
  faildna ingest --reread")]
pub struct Args {
    /// Files or folders; - reads standard input
    #[arg(required_unless_present = "reread", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read the stored reports again, keeping what people have confirmed or retracted
    #[arg(long, conflicts_with_all = ["paths", "service", "env", "map", "date_order"])]
    reread: bool,
    /// Show what would be imported, and store nothing
    #[arg(long, short = 'n')]
    dry_run: bool,
    /// The service of the incidents that name none
    #[arg(long, short)]
    service: Option<String>,
    /// A fact about their environment at the time; repeatable
    #[arg(long, short, value_name = "KEY=VALUE", value_parser = args::pair)]
    env: Vec<(String, String)>,
    /// Which column or key holds a field; repeatable
    #[arg(long, value_name = "FIELD=COLUMN", value_parser = args::pair)]
    map: Vec<(String, String)>,
    /// How to read 01/02/2026: dmy or mdy
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// Join the document to this incident; with --reread, read only it
    #[arg(long, value_name = "ID")]
    incident: Option<String>,
    /// What reads prose: rules is the quickest, and the chat model the most accurate
    #[arg(long, value_name = "READER", value_parser = ["learned", "rules", "model"], default_value = "learned")]
    extract: String,
    /// Leave the embedding to a later `faildna reindex`
    #[arg(long)]
    no_embed: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let request = ImportRequest {
        options: Options { map: args.map, date_order: args.date_order },
        service: args.service.unwrap_or_default().trim().to_owned(),
        environment: args.env.into_iter().collect(),
        incident: args.incident,
        extract: match args.extract.as_str() {
            "rules" => Extract::Rules,
            "model" => Extract::Model,
            _ => Extract::Learned,
        },
        reread: args.reread,
        dry_run: args.dry_run,
        no_embed: args.no_embed,
        paths: args.paths,
    };
    // A mistyped path must not leave an empty memory behind, which `check` would take for a real one.
    let has_input = request.paths.iter().any(|path| path.as_os_str() == "-" || path.exists());
    let app = context
        .open(if has_input && !request.dry_run { Access::Write } else { Access::Read })
        .await?;
    let imported = app.import(&request, &Bars::default()).await?;
    let mut skips = 0;
    for remark in &imported.remarks {
        skips += usize::from(remark.kind == RemarkKind::Skipped);
        if remark.kind != RemarkKind::Skipped || skips <= MOST_SKIPS_SHOWN {
            show(remark);
        }
    }
    if skips > MOST_SKIPS_SHOWN {
        output::note(&format!("{} more were skipped; --json lists them", skips - MOST_SKIPS_SHOWN));
    }
    if imported.unworded_reuses() > 0 {
        let count = words::count(imported.unworded_reuses(), "more id");
        output::warning(&format!("{count} reused likewise; --json lists them"));
    }
    show_ignored(&imported.ignored);
    let status = app.store.status().await?;
    context.print(&imported, || {
        imported.incidents.iter().map(preview).collect::<String>()
            + &render::done(&summary(&imported), &status)
    });
    if let Some(problem) = &imported.backlog.problem {
        output::warning(&format!(
            "everything is stored, and keywords find it, but not all is embedded: {problem}"
        ));
    }
    if !imported.dry_run {
        advise(&imported, &request, app.config.model.as_ref().map(|model| model.name.as_str()));
    }
    super::sync::warn_if_waiting(&status);
    Ok(Exit::error_if(imported.failed > 0))
}

fn advise(imported: &Imported, request: &ImportRequest, model: Option<&str>) {
    if imported.unconfirmed > 0 {
        let count = words::count(imported.unconfirmed, "attempt");
        output::note(&format!(
            "{count} read from prose cannot earn use until confirmed; `decide` asks when one matters, and `faildna confirm` goes through all"
        ));
    }
    if imported.not_english > 0 {
        let count = words::count(imported.not_english, "report");
        output::note(&format!(
            "only a chat model reads the fixes in {count} not in English (--extract model)"
        ));
    }
    if let Some(model) =
        model.filter(|_| imported.without_model > 0 && request.extract != Extract::Model)
    {
        output::note(&format!(
            "a capable chat model reads reports more accurately; to send them to {model}: faildna ingest --reread --extract model"
        ));
    }
}

fn show(remark: &Remark) {
    let place = match (remark.file.as_str(), remark.line) {
        ("", _) => String::new(),
        (file, Some(line)) => format!("{file}:{line}: "),
        (file, None) => format!("{file}: "),
    };
    let label = match remark.kind {
        RemarkKind::Skipped => "skipped: ",
        RemarkKind::Failed => "failed: ",
        RemarkKind::Warning => "warning: ",
    };
    output::diagnostic(label, &(place + &remark.message));
}

/// Files that have the same names share a line.
fn show_ignored(ignored: &[Ignored]) {
    let mut lists: Vec<(&Ignored, usize)> = Vec::new();
    for file in ignored {
        match lists.iter_mut().find(|(first, _)| first.names == file.names) {
            Some((_, others)) => *others += 1,
            None => lists.push((file, 0)),
        }
    }
    for (Ignored { file, names }, others) in lists.iter().take(MOST_LISTS_SHOWN) {
        let files = match others {
            0 => file.clone(),
            _ => format!("{file} and {}", words::count(*others, "more file")),
        };
        let mut shown = names.get(..MOST_NAMES_SHOWN).unwrap_or(names).join(", ");
        if names.len() > MOST_NAMES_SHOWN {
            shown += &format!(" and {} more", names.len() - MOST_NAMES_SHOWN);
        }
        output::diagnostic("ignored: ", &format!("{files}: {}", words::excerpt(&shown, 1_000)));
    }
    let is_cut = lists.len() > MOST_LISTS_SHOWN
        || ignored.iter().any(|file| file.names.len() > MOST_NAMES_SHOWN);
    if !lists.is_empty() {
        let rest = if is_cut { ", and --json lists more" } else { "" };
        output::note(&format!("--map FIELD=NAME reads an ignored column or key{rest}"));
    }
}

fn summary(imported: &Imported) -> String {
    let Imported { new, updated, unchanged, skipped, failed, .. } = imported;
    let dry = if imported.dry_run { "Dry run: " } else { "" };
    format!(
        "{dry}{new} new, {updated} updated, {unchanged} unchanged, {skipped} skipped, {failed} failed"
    )
}

fn preview(Preview { change, incident }: &Preview) -> String {
    let change = match change {
        Change::New => "new",
        Change::Updated => "updated",
        Change::Unchanged => return String::new(),
    };
    let date = incident.started_at.map_or("no date".to_owned(), time::date);
    let guess = incident.start_guessed_from.map(|guess| format!("\ndate: {}", guess.describe()));
    let headline = words::excerpt(incident.headline(), 100);
    let head = render::labelled(
        &format!("{change:<8}"),
        &format!("{date}  {headline}\n{}{}", incident.source, guess.unwrap_or_default()),
    );
    let attempt = |attempt: &faildna::domain::Attempt| {
        render::labelled(
            &format!("        {:<10}", attempt.outcome),
            &format!("{} ({})", attempt.action, attempt.kind),
        )
    };
    head + &incident.attempts.iter().map(attempt).collect::<String>()
}

use faildna::{
    app::{Backtest, Replayed},
    domain::{time, words},
    error::Result,
    store::Access,
};

use super::{Context, Exit, output, progress::Bars, render};

/// Replay your history: what would the gate have stopped, or hidden?
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna backtest
  faildna backtest --json")]
pub struct Args {
    /// The most attempts to list under each heading [default: 10 on a terminal,
    /// else all]; --json lists all
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let backtest = app.backtest(context.json, &Bars::default()).await?;
    let status = app.store.status().await?;
    let is_read_by_eye = std::io::IsTerminal::is_terminal(&std::io::stdout());
    let limit = args.limit.unwrap_or(if is_read_by_eye { 10 } else { usize::MAX });
    context.print(&backtest, || {
        let replayed = format!(
            "Replayed {}, each knowing only those before it",
            words::count(backtest.incidents, "incident")
        );
        render::done(&replayed, &status) + &sections(&backtest, limit)
    });
    if backtest.undated > 0 {
        output::note(&format!(
            "{} left out for want of a date",
            words::count(backtest.undated, "incident")
        ));
    }
    if !backtest.degraded.is_empty() {
        output::warning(
            "some incidents were matched by keywords alone; run `faildna reindex` first",
        );
    }
    Ok(Exit::Done)
}

fn sections(backtest: &Backtest, limit: usize) -> String {
    let section = |(heading, attempts, total): (&str, &Vec<Replayed>, usize)| {
        let row = |attempt: &Replayed| {
            let why = attempt.reasons.first().map_or("", String::as_str);
            let cause = match attempt.cause.as_str() {
                "" => String::new(),
                cause => format!("\ncause: {}", words::excerpt(cause, 100)),
            };
            vec![
                format!("  {}", time::date(attempt.started_at)),
                attempt.incident.clone(),
                format!("{}{cause}\nearlier: {why}", words::excerpt(&attempt.action, 80)),
            ]
        };
        format!(
            "\n{heading}: {} of {total}\n{}",
            attempts.len(),
            render::table(attempts.iter().take(limit).map(row))
        )
    };
    [
        ("Failed attempts that it would have stopped", &backtest.stopped, backtest.failures),
        (
            "Failed attempts that it would have marked use",
            &backtest.wrongly_trusted,
            backtest.failures,
        ),
        ("Working fixes that it would have suggested", &backtest.suggested, backtest.successes),
        (
            "Working fixes that it would have wrongly withheld",
            &backtest.wrongly_withheld,
            backtest.successes,
        ),
    ]
    .map(section)
    .concat()
}

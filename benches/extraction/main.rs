//! How well each reader reads labelled postmortems. `docs/reading.md` explains the figures.
//!
//!     cargo bench --bench extraction                    the rules, and the learned reader after `training/retrain`
//!     cargo bench --bench extraction -- model [COUNT]   also the configured chat model, on the first COUNT reports
//!     cargo bench --bench extraction -- export FILE     also what any release has imported and exported

mod corpus;
mod inputs;
mod score;
mod unseen;

use std::{fs, path::Path, sync::Arc};

use corpus::Label;
use faildna::{
    app::read_with_model,
    config::{Config, Variables},
    domain::Incident,
    embed::{Embedder, local::LocalModel},
    ingest::story_lines,
    progress::Silent,
    provider::Provider,
};
use tokio::runtime::Runtime;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|one| !one.starts_with('-')).collect();
    let (mode, value) = (arguments.first().map(String::as_str), arguments.get(1));
    let (config, runtime) = (Config::load(None, &Variables::of_process())?, Runtime::new()?);
    let embedder = Embedder::new(&config.embedding);
    let model: Arc<LocalModel> =
        runtime.block_on(embedder.local_model(&config.local_model, Some(&Silent)))?;
    if let (Some("inputs"), Some(list)) = (mode, value) {
        return inputs::write(Path::new(list), &model);
    }
    let (folder, mut labels) = corpus::load()?;
    if let (Some("model"), Some(count)) = (mode, value) {
        labels.sort_by_key(|label| !label.is_held_out());
        labels.truncate(count.parse()?);
    }
    let first_in = |label: &Label| {
        Ok(corpus::incidents(&folder.join(&label.file))?.into_iter().next().unwrap_or_default())
    };
    let by_rules: Vec<Incident> = labels.iter().map(first_in).collect::<Result<_>>()?;
    let learned =
        labels.iter().zip(&by_rules).map(|(label, read)| unseen::read(label, read.clone(), &model));
    let learned: Vec<_> = learned.collect::<Result<_>>()?;
    match cases(&labels, &learned, |_| true) {
        read if read.len() == labels.len() && mode.is_none() => unseen::save(&read)?,
        read if read.is_empty() => println!(
            "The shipped weights have seen the labelled reports; `training/retrain` makes ones that have not."
        ),
        _ => {}
    }
    let mut readers = vec![("learned".to_owned(), learned)];
    match (mode, value) {
        (Some("model"), _) => {
            let chat =
                Provider::new(config.model.ok_or("set a chat model under [model] in the config")?);
            readers.push((chat.name().to_owned(), runtime.block_on(by_model(&chat, &by_rules))));
        }
        (Some("export"), Some(file)) => {
            readers.push(("the export".to_owned(), exported(file, &labels)?))
        }
        _ => {}
    }
    readers.push(("rules".to_owned(), by_rules.into_iter().map(Some).collect()));
    for (title, is_held_out) in [("Tuning", false), ("Held out", true)] {
        let is_in = |label: &Label| label.is_held_out() == is_held_out;
        let rows = readers.iter().map(|(name, read)| (name, cases(&labels, read, is_in)));
        let rows: Vec<_> = rows.filter(|(_, cases)| !cases.is_empty()).collect();
        if let Some((_, all)) = rows.last() {
            score::heading(title, all.len());
            rows.iter().for_each(|(name, cases)| score::row(name, cases));
            println!("  date right: {}", score::dates(all));
        }
    }
    Ok(())
}

fn cases<'a>(
    labels: &'a [Label],
    read: &'a [Option<Incident>],
    is_in: impl Fn(&Label) -> bool,
) -> Vec<(&'a Label, &'a Incident)> {
    labels
        .iter()
        .zip(read)
        .filter_map(|(label, read)| Some((label, read.as_ref()?)))
        .filter(|(label, _)| is_in(label))
        .collect()
}

/// A report that the model cannot read counts as one in which it found nothing.
async fn by_model(chat: &Provider, reports: &[Incident]) -> Vec<Option<Incident>> {
    let mut read = Vec::new();
    for report in reports {
        let findings = read_with_model(chat, &story_lines(&report.details, &report.extras)).await;
        let findings = findings.inspect_err(|failure| eprintln!("{}: {failure}", report.source));
        read.push(Some(Incident {
            attempts: findings.unwrap_or_default().attempts,
            ..Incident::default()
        }));
    }
    read
}

fn exported(file: &str, labels: &[Label]) -> Result<Vec<Option<Incident>>> {
    let records: Vec<Incident> = fs::read_to_string(file)?
        .lines()
        .map(serde_json::from_str)
        .collect::<serde_json::Result<_>>()?;
    let of =
        |label: &Label| records.iter().find(|record| record.source.ends_with(&label.file)).cloned();
    Ok(labels.iter().map(|label| Some(of(label).unwrap_or_default())).collect())
}

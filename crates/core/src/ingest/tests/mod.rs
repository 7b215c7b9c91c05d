//! Each importer, from bytes in a file to items.

mod alerts;
mod any_input;
mod containers;
mod documents;
mod exports;
mod files;
mod markups;
mod records;
mod senders;
mod starts;
mod tables;
mod times;
mod updates;

use std::{fs, ops::ControlFlow, path::Path};

use super::{Found, Input, Item, Omission, Options, read};
use crate::domain::{Incident, Outcome};

fn fixture(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/import");
    fs::read_to_string(folder.join(name)).unwrap()
}

/// Without the names that were ignored, which nearly every export has.
fn items_with(name: &str, content: impl AsRef<[u8]>, options: &Options) -> Vec<Item> {
    let mut items = all_items(name, content, options);
    items.retain(|item| !matches!(item, Item::Omitted(Omission::Names(_))));
    items
}

fn all_items(name: &str, content: impl AsRef<[u8]>, options: &Options) -> Vec<Item> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, content).unwrap();
    let mut items = Vec::new();
    read(&Input::File { path, source: format!("reports/{name}") }, options, &mut |item| {
        items.push(item);
        ControlFlow::Continue(())
    });
    items
}

fn items(name: &str, content: impl AsRef<[u8]>) -> Vec<Item> {
    items_with(name, content, &Options::default())
}

fn only_found(items: Vec<Item>) -> Vec<Found> {
    let found = |item| match item {
        Item::Found { found, .. } => *found,
        other => panic!("expected an incident: {other:?}"),
    };
    items.into_iter().map(found).collect()
}

fn found(name: &str, content: impl AsRef<[u8]>) -> Vec<Found> {
    only_found(items(name, content))
}

fn incident(name: &str, content: impl AsRef<[u8]>) -> Incident {
    let [found] = found(name, content).try_into().unwrap();
    found.incident
}

/// A line for each item, such as `3 failed: no action`.
fn outline(items: &[Item]) -> Vec<String> {
    let at = |line: &Option<usize>| line.map_or("-".to_owned(), |line| line.to_string());
    let describe = |item: &Item| match item {
        Item::Found { line, found } => format!("{line} {}", found.incident.headline()),
        Item::Skipped { line, reason } => format!("{} skipped: {reason}", at(line)),
        Item::Failed { line, error } => format!("{} failed: {}", at(line), error.message),
        Item::Warning { line, message } => format!("{} warning: {message}", at(line)),
        Item::Omitted(Omission::Names(names)) => format!("- ignored: {}", names.join(", ")),
        Item::Omitted(Omission::Pages(sign)) => format!("- more pages: {sign}"),
    };
    items.iter().map(describe).collect()
}

fn tried(incident: &Incident) -> Vec<(&str, Outcome)> {
    incident.attempts.iter().map(|attempt| (attempt.action.as_str(), attempt.outcome)).collect()
}

fn start(incident: &Incident) -> String {
    incident.started_at.map(|start| start.to_string()).unwrap_or_default()
}

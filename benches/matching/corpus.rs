//! The corpus's reports, as incidents.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use faildna::domain::Incident;
use faildna::ingest::{self, Item};
use serde::de::DeserializeOwned;

use crate::Result;

const HELD_OUT: &str = include_str!("../../training/held-out.txt");

/// Those in `folders`, each with its path in the corpus as its source. The shipped reader was
/// trained on some, so `FAILDNA_READ_CORPUS` may name native records that others read.
pub fn reports(corpus: &Path, folders: &[&str]) -> Result<Vec<Incident>> {
    let mut incidents = Vec::new();
    if let Some(file) = std::env::var_os("FAILDNA_READ_CORPUS") {
        incidents = lines::<Incident>(Path::new(&file))?;
        incidents.retain(|one| folders.iter().any(|folder| one.source.starts_with(folder)));
        return Ok(incidents);
    }
    let paths: Vec<_> = folders.iter().map(|folder| corpus.join(folder)).collect();
    let prefix = format!("{}/", corpus.display()).replace("//", "/");
    for input in ingest::walk(&paths) {
        ingest::read(&input?, &ingest::Options::default(), &mut |item| {
            if let Item::Found { found, .. } = item {
                let source = found.incident.source.replace(&prefix, "");
                incidents.push(Incident { source, ..found.incident });
            }
            ControlFlow::Continue(())
        });
    }
    Ok(incidents)
}

pub fn lines<T: DeserializeOwned>(file: &Path) -> Result<Vec<T>> {
    let text = fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
    Ok(text.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?)
}

/// Of a path in the corpus.
pub fn organisation(file: &str) -> &str {
    file.split('/').nth(1).unwrap_or(file)
}

pub fn is_held_out(file: &str) -> bool {
    HELD_OUT.lines().any(|name| name == organisation(file))
}

//! The labelled reports.

use std::{ops::ControlFlow, path::Path};

use faildna::{
    domain::Incident,
    ingest::{self, Item, Options},
};

use crate::Result;

/// As the rules read them.
pub fn incidents(file: &Path) -> Result<Vec<Incident>> {
    let mut incidents = Vec::new();
    for input in ingest::walk(&[file.to_owned()]) {
        ingest::read(&input?, &Options::default(), &mut |item| {
            if let Item::Found { found, .. } = item {
                incidents.push(found.incident);
            }
            ControlFlow::Continue(())
        });
    }
    Ok(incidents)
}

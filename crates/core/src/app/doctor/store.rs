//! Whether the store can be written to, and the team reached.

use super::{App, Finding};
use crate::{domain::words, error::Error, files, store::StoreKind};

impl App {
    pub(super) async fn diagnose_store(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        let dir = &self.config.data_dir;
        if let Err(error) = files::check_room(dir) {
            let message = format!("nothing can be recorded in {}: {error}", dir.display());
            let error = Error::new(message).hint(files::mend_writing(&error));
            findings.push(Finding::of("store", Err(error)));
        }
        if self.store.has_unreadable().await == Ok(true) {
            findings.push(Finding::warning(
                "store",
                "a newer version wrote entries, so nothing earns use".to_owned(),
                "upgrade faildna",
            ));
        }
        let Some(status) =
            self.store.status().await.ok().filter(|status| status.kind != StoreKind::Personal)
        else {
            return findings;
        };
        let versions = match &status.problem {
            Some(problem) => Err(Error::new(format!(
                "{}, with {} waiting",
                status.location,
                words::count(status.waiting as usize, "entry")
            ))
            .hint(problem)),
            None => self.store.team_versions().await,
        };
        let describe = |(postgres, pgvector)| {
            format!(
                "{}: PostgreSQL {postgres}, pgvector {pgvector}; the mirror is complete",
                status.location
            )
        };
        findings.push(Finding::of("team", versions.map(describe)));
        if status.problem.is_none() && self.store.is_team_indexed().await == Ok(false) {
            findings.push(Finding::warning(
                "team",
                "its index is missing or behind, so a host with an empty mirror is degraded"
                    .to_owned(),
                "run `faildna init` as the role that owns the schema",
            ));
        }
        findings
    }
}

//! Checking by day what has to work at night. It runs probes and signs, but never an action.

mod actions;
mod memory;
mod models;
mod probes;
mod secrets;
mod store;

use serde::Serialize;

use super::App;
use crate::{
    domain::{scrub, words},
    error::{Error, Result},
    progress::Progress,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Ok,
    Warning,
    Failed,
}

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub level: Level,
    pub message: String,
    /// How to mend it.
    pub fix: Option<String>,
}

impl Finding {
    pub fn of(check: &'static str, result: Result<String>) -> Self {
        match result {
            Ok(message) => Self { check, level: Level::Ok, message, fix: None },
            Err(error) => Self {
                check,
                level: Level::Failed,
                message: scrub::text(&error.message),
                fix: error.hint.as_deref().map(scrub::text),
            },
        }
    }

    fn warning(check: &'static str, message: String, fix: impl Into<String>) -> Self {
        Self { level: Level::Warning, ..Self::of(check, Err(Error::new(message).hint(fix))) }
    }
}

impl App {
    pub async fn diagnose(&self, progress: &dyn Progress) -> Vec<Finding> {
        let stored = async { self.store.check_integrity().await.and(self.survey(progress).await) };
        let (stored, chooser, probes) =
            tokio::join!(stored, self.diagnose_chooser(), self.diagnose_probes());
        let summary = stored.as_ref().map_err(Clone::clone).map(|survey| {
            let count = words::count(survey.incidents, "incident");
            format!("{count} in {}", self.store.path().display())
        });
        let mut findings = vec![Finding::of("store", summary)];
        findings.extend(self.diagnose_store().await);
        findings.extend(self.diagnose_embedder().await);
        findings.push(chooser);
        findings.extend(probes);
        findings.extend(self.diagnose_actions());
        if let Ok(survey) = stored {
            findings.extend(survey.findings());
            let secrets = self.diagnose_secrets().await;
            findings.push(secrets.unwrap_or_else(|error| Finding::of("secrets", Err(error))));
        }
        findings
    }
}

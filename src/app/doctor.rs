//! Checking by day what has to work at night. It runs probes and signs, but never an action.

use serde::Serialize;

use super::{App, Problem};
use crate::{
    domain::{Action, Incident, Outcome, known_signs, scrub, words},
    error::{Error, Result},
    exec::{Measured, is_installed},
    files,
    progress::Progress,
    provider::Patience,
    store::StoreKind,
    wording,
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
        let stored =
            async { self.store.check_integrity().await.and(self.incidents(progress).await) };
        let (stored, chooser, probes) =
            tokio::join!(stored, self.diagnose_chooser(), self.diagnose_probes());
        let summary = |incidents: &Vec<Incident>| {
            format!(
                "{} in {}",
                words::count(incidents.len(), "incident"),
                self.store.path().display()
            )
        };
        let mut findings =
            vec![Finding::of("store", stored.as_ref().map(summary).map_err(Clone::clone))];
        findings.extend(self.diagnose_store().await);
        findings.extend(self.diagnose_embedder().await);
        findings.push(chooser);
        findings.extend(probes);
        findings.extend(self.diagnose_actions());
        findings.extend(stored.iter().flat_map(|incidents| self.diagnose_attempts(incidents)));
        findings.extend(stored.iter().flat_map(|incidents| self.diagnose_treats(incidents)));
        if let Ok(incidents) = &stored {
            findings.push(self.diagnose_secrets(incidents).await);
        }
        findings
    }

    /// After the probes, whose values may be secrets. It names incidents, never their words.
    async fn diagnose_secrets(&self, incidents: &[Incident]) -> Finding {
        const MOST_NAMED: usize = 10;
        let keys = match self.keys_with_secrets().await {
            Ok(keys) if !keys.is_empty() => keys,
            none => return Finding::of("secrets", none.map(|_| "none found in the memory".into())),
        };
        let holds_one = |one: &&Incident| one.records().any(|record| keys.contains(&record.key));
        let ids: Vec<_> = incidents.iter().filter(holds_one).map(|one| one.id.as_str()).collect();
        let named = ids.iter().copied().take(MOST_NAMED);
        let named: Vec<_> = named.chain((ids.len() > MOST_NAMED).then_some("...")).collect();
        let message = format!(
            "an earlier version stored what look like secrets, in {} ({})",
            words::count(ids.len(), "incident"),
            named.join(", ")
        );
        let fix = "`faildna show ID` has [redacted] in their place; rotate them, then run \
            `faildna doctor --remove-secrets`";
        Finding::warning("secrets", message, fix)
    }

    async fn diagnose_store(&self) -> Vec<Finding> {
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
        findings
    }

    async fn diagnose_embedder(&self) -> Vec<Finding> {
        let space = async {
            self.embedder.files().map(crate::embed::ModelFiles::verify).transpose()?;
            let patience = self.embedder.patience_for_a_check();
            Ok(self.embedder.embed_one("service unavailable", patience).await?.0)
        };
        let space = match space.await {
            Ok(space) => space,
            Err(error) if self.embedder.files().is_some() => {
                return vec![Finding::of("embedder", Err(error))];
            }
            Err(error) => {
                return vec![Finding::of(
                    "embedder",
                    Err(error.hint("check [embedding] in the config, and its key")),
                )];
            }
        };
        let mut findings = vec![Finding::of(
            "embedder",
            Ok(format!("{}, {} dimensions", space.name, space.dimensions)),
        )];
        let leaning = |why: String, hint: &str| {
            Finding::warning("embedder", format!("{why}, so `same` leans on keywords"), hint)
        };
        findings.extend(match self.calibrate(&space, Patience::Brief).await {
            Ok(None) => None,
            Ok(Some(known)) if known.is_usable() => {
                Some(Finding::of("embedder", Ok(format!("calibrated: {known}"))))
            }
            Ok(Some(known)) => Some(leaning(
                format!("{} does not tell problems apart ({known})", space.name),
                "choose another model under [embedding]",
            )),
            Err(error) => Some(leaning(
                format!("{} is not calibrated ({})", space.name, error.message),
                "run `faildna reindex`",
            )),
        });
        let counts = async {
            Ok::<_, Error>(
                self.store.unembedded(&space.key()).await?.len()
                    + self.store.count_refused(&space.key()).await? as usize,
            )
        };
        findings.push(match counts.await {
            Ok(missing @ 1..) => Finding::warning(
                "vectors",
                format!("{} without vectors", words::count(missing, "incident")),
                "run `faildna reindex`",
            ),
            counted => {
                Finding::of("vectors", counted.map(|_| "every incident is embedded".to_owned()))
            }
        });
        findings
    }

    async fn diagnose_chooser(&self) -> Finding {
        let Some(model) = &self.model else {
            return Finding::of(
                "chooser",
                Ok("no model is configured, so the built-in ranker chooses".to_owned()),
            );
        };
        let failed = |failure| {
            Error::new(format!("{}: {failure}", model.name()))
                .hint("check [model] in the config, and its key")
        };
        let reply = model.ping().await;
        Finding::of("chooser", reply.map(|()| format!("{} answers", model.name())).map_err(failed))
    }

    pub(super) async fn diagnose_probes(&self) -> Vec<Finding> {
        let (mut findings, mut on_signs) = (Vec::new(), Vec::new());
        for service in std::iter::once("").chain(self.config.probes.services()) {
            let (probed, signs) =
                self.measure(&Problem { service: service.to_owned(), ..Problem::default() }).await;
            let prefix = if service.is_empty() { String::new() } else { format!("{service}: ") };
            on_signs.extend(diagnose_signs(&prefix, &signs));
            // A shared probe may need a service, and is then tried with each.
            for (key, why) in
                probed.failures.iter().filter(|(_, why)| !why.starts_with("{service}"))
            {
                let error = Error::new(format!("{prefix}{key} is unknown: {why}"));
                findings.push(Finding::of(
                    "probes",
                    Err(error
                        .hint("mend its probe; until then no fix that depends on it earns use")),
                ));
            }
            let known = scrub::pairs(&probed.environment)
                .into_iter()
                .filter(|(_, value)| !value.is_empty());
            let known: Vec<_> =
                known.map(|(key, value)| format!("{key}={}", words::excerpt(&value, 30))).collect();
            findings.extend(
                (!known.is_empty())
                    .then(|| Finding::of("probes", Ok(format!("{prefix}{}", known.join(" "))))),
            );
        }
        if findings.is_empty() {
            let message =
                "no environment is configured, so no fix earns use without --env".to_owned();
            findings.push(Finding::warning("probes", message, "add keys under [environment]"));
        }
        findings.extend(on_signs);
        findings
    }

    fn diagnose_actions(&self) -> Vec<Finding> {
        let catalogue = &self.config.catalogue;
        if catalogue.is_built_in() {
            return vec![Finding::of(
                "actions",
                Ok("none configured, so the built-in manual steps apply".to_owned()),
            )];
        }
        let mut findings: Vec<_> =
            catalogue.actions().iter().flat_map(|action| self.diagnose_action(action)).collect();
        if findings.is_empty() {
            findings.push(Finding::of(
                "actions",
                Ok(format!(
                    "{}, with every program installed",
                    words::count(catalogue.actions().len(), "action")
                )),
            ));
        }
        findings
    }

    fn diagnose_action(&self, action: &Action) -> Vec<Finding> {
        let commands = || [&action.run, &action.verify, &action.undo].into_iter().flatten();
        let programs: std::collections::BTreeSet<_> =
            commands().filter_map(|command| command.written().into_iter().next()).collect();
        let missing = programs.into_iter().filter(|program| {
            !program.contains('{') && !is_installed(program, self.config.command_dir())
        });
        let failed = |program| {
            Err(Error::new(format!("{}: {program} is not installed", action.name))
                .hint("install it, or give its full path"))
        };
        let mut findings: Vec<_> =
            missing.map(|program| Finding::of("actions", failed(program))).collect();
        let probes = &self.config.probes;
        let is_configured = |key: &str| {
            std::iter::once("")
                .chain(probes.services())
                .any(|service| probes.of(service).contains_key(key))
        };
        let keys = commands()
            .flat_map(|command| command.environment_keys())
            .chain(action.depends_on.iter().map(String::as_str));
        for key in keys.filter(|key| !is_configured(key)).collect::<std::collections::BTreeSet<_>>()
        {
            let message = format!("{} needs {key}, which is not configured", action.name);
            findings.push(Finding::warning(
                "actions",
                message,
                format!("add it under [environment], or always pass --env {key}=VALUE"),
            ));
        }
        findings
    }

    /// Such an action is held back on the very cause that it has cured.
    fn diagnose_treats(&self, incidents: &[Incident]) -> Vec<Finding> {
        let refuted = |action: &Action| {
            let has_cured = |incident: &&Incident| {
                incident.active_attempts().any(|attempt| {
                    let signs = incident.signs_of(attempt);
                    (attempt.outcome, attempt.confirmed, &attempt.action)
                        == (Outcome::Success, true, &action.name)
                        && action.treats.iter().all(|name| signs.get(name) == Some(&false))
                })
            };
            let incident =
                incidents.iter().filter(|_| !action.treats.is_empty()).find(has_cured)?;
            let message = format!(
                "{} worked in {}, where all that it treats was no",
                action.name, incident.id
            );
            Some(Finding::warning(
                "signs",
                message,
                "add that cause's sign to its treats, or leave treats out",
            ))
        };
        self.config.catalogue.actions().iter().filter_map(refuted).collect()
    }

    fn diagnose_attempts(&self, incidents: &[Incident]) -> Vec<Finding> {
        let attempts = || {
            incidents.iter().flat_map(|incident| {
                incident.active_attempts().map(move |attempt| (incident, attempt))
            })
        };
        let unsettled = attempts().filter(|(_, attempt)| attempt.is_unsettled()).take(10).map(
            |(incident, attempt)| {
                let fix = format!(
                    "faildna record --incident {} --action {} --outcome OUTCOME",
                    incident.id, attempt.action
                );
                Finding::warning(
                    "attempts",
                    format!("{} in {} is unsettled", attempt.action, incident.id),
                    fix,
                )
            },
        );
        let mut findings: Vec<_> = unsettled.collect();
        let failures = || {
            attempts().map(|(_, attempt)| attempt).filter(|attempt| attempt.outcome.is_failure())
        };
        let unconfirmed = failures().filter(|attempt| !attempt.confirmed).count();
        if unconfirmed > 0 {
            findings.push(Finding::warning(
                "attempts",
                format!("{} unconfirmed", words::count(unconfirmed, "failure")),
                "run `faildna confirm`",
            ));
        }
        let names: std::collections::BTreeMap<_, _> = failures()
            .filter(|attempt| attempt.confirmed)
            .map(|attempt| (&attempt.action, attempt))
            .collect();
        let is_unlinked = |attempt: &&crate::domain::Attempt| {
            self.config.catalogue.named_by(attempt, "").is_empty()
        };
        let unlinked: Vec<_> = names
            .into_values()
            .filter(is_unlinked)
            .take(5)
            .map(|attempt| words::excerpt(&attempt.action, 30))
            .collect();
        if !unlinked.is_empty() {
            let message = format!("failures that name no action: {}", unlinked.join(", "));
            findings.push(Finding::warning(
                "attempts",
                message,
                "if an action was renamed, add the old name to its aliases",
            ));
        }
        if findings.is_empty() {
            findings.push(Finding::of("attempts", Ok("none is unsettled".to_owned())));
        }
        findings
    }
}

fn diagnose_signs(prefix: &str, measured: &Measured) -> Vec<Finding> {
    let unknown = |(name, why): (&String, &String)| {
        let message = format!("{prefix}{name} is unknown: {why}");
        if why.starts_with("{service}") {
            Finding::warning(
                "signs",
                format!("{prefix}{name} needs a service"),
                "try it with `faildna signs --service NAME`",
            )
        } else {
            Finding::of(
                "signs",
                Err(Error::new(message).hint("mend it; until then it tells no cause from another")),
            )
        }
    };
    let known = known_signs(&measured.values());
    let values: Vec<_> = known
        .iter()
        .map(|(name, value)| format!("{name}={}", wording::sign(Some(*value))))
        .collect();
    let summary = (!values.is_empty())
        .then(|| Finding::of("signs", Ok(format!("{prefix}{}", values.join(" ")))));
    measured.unknown().map(unknown).chain(summary).collect()
}

//! What is wrong now, as the caller describes it.

use std::collections::{BTreeMap, HashMap};

use crate::{
    config::Config,
    domain::{Environment, Incident, Labels, scrub},
    error::{Error, Result},
    ingest::Alert,
    matching::labels,
};

pub(super) const LONGEST_TEXT: usize = 64 << 10;
pub(super) const LONGEST_CAUSE: usize = 2000;
const LONGEST_NAME: usize = 256;
const MOST_KEYS: usize = 200;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Problem {
    pub symptoms: String,
    /// The name of the alert rule, if an alert fired.
    pub alert: String,
    pub service: String,
    /// The exporter that an alert's `service` label names. Release 0.1 stored incidents under it.
    pub former_service: String,
    /// Of the alert.
    pub labels: Labels,
    /// Values that take the place of their probes.
    pub environment: Environment,
    /// The signs that are not to be read, each with why.
    pub withheld_signs: BTreeMap<String, String>,
    /// The id of the incident that this is part of.
    pub incident: Option<String>,
    /// The id of a past incident that a person says is this problem. No remote caller may set it.
    pub same_as: Option<String>,
    pub runbook_url: Option<String>,
}

impl Problem {
    /// What a remembered incident was, as if it were happening now.
    pub(super) fn of(incident: &Incident) -> Self {
        let symptoms =
            if incident.symptoms.is_empty() { incident.headline() } else { &incident.symptoms };
        Self {
            symptoms: symptoms.chars().take(LONGEST_TEXT / 4).collect(),
            alert: incident.alert.clone(),
            service: incident.known_service().to_owned(),
            labels: incident.labels.clone(),
            ..Self::default()
        }
    }

    /// Fills in from `alert` whatever the caller left out.
    #[must_use]
    pub fn with_alert(mut self, alert: &Alert, config: &Config) -> Self {
        let label =
            |name: &str| alert.labels.get(name).filter(|value| !value.trim().is_empty()).cloned();
        let kept = alert.labels.iter().filter(|(name, value)| {
            !name.starts_with("__") && name.len().max(value.len()) <= LONGEST_NAME
        });
        self.labels =
            kept.take(MOST_KEYS).map(|(name, value)| (name.clone(), value.clone())).collect();
        if self.service.is_empty() {
            self.service = service_of(&alert.labels, config);
            self.note_former_service(config);
        }
        let mapped: Vec<(&str, &str)> = match &config.alerts.environment {
            Some(map) => map.iter().map(|(key, name)| (key.as_str(), name.as_str())).collect(),
            None => {
                let configured = config.probes.of(&self.service);
                let usual = ["cluster", "environment", "env", "region"];
                // With keys configured, a further one would be unknown in every typed incident.
                let keys = if configured.is_empty() {
                    usual.to_vec()
                } else {
                    configured.into_keys().collect()
                };
                keys.into_iter().map(|key| (key, key)).collect()
            }
        };
        let labelled =
            mapped.into_iter().filter_map(|(key, name)| Some((key.to_owned(), label(name)?)));
        self.environment = labelled.chain(self.environment).collect();
        self.symptoms =
            [alert.symptoms.as_str(), self.symptoms.as_str()].join("\n").trim().to_owned();
        self.alert.clone_from(&alert.name);
        self.runbook_url.clone_from(&alert.runbook_url);
        self
    }

    pub(super) fn note_former_service(&mut self, config: &Config) {
        let first = service_labels(&self.labels, config).next();
        self.former_service =
            first.filter(|name| labels::is_exporter(name)).cloned().unwrap_or_default();
    }

    /// Each problem once, in order, with the alerts that tell of it. One rule firing for twenty
    /// pods is one problem. Each is `self`, filled in from the first of its alerts.
    pub fn with_each<'a>(
        &self,
        alerts: &'a [Alert],
        config: &Config,
    ) -> Vec<(Self, Vec<&'a Alert>)> {
        let (mut problems, mut places) = (Vec::<(Self, Vec<_>)>::new(), HashMap::new());
        for alert in alerts {
            let problem = self.clone().with_alert(alert, config);
            let Self { service, environment, labels, .. } = &problem;
            let identity =
                (&alert.name, service.clone(), environment.clone(), labels::identity(labels));
            let place = *places.entry(identity).or_insert(problems.len());
            match problems.get_mut(place).filter(|_| !alert.name.is_empty()) {
                Some((_, known)) => known.push(alert),
                None => problems.push((problem, vec![alert])),
            }
        }
        problems
    }

    /// Within its limits, and with secrets out of its words. The environment stays as it is,
    /// because commands need it.
    pub fn checked(self) -> Result<Self> {
        bounded("the symptoms", &self.symptoms, LONGEST_TEXT)?;
        bounded("the service", &self.service, LONGEST_NAME)?;
        bounded("the alert's name", &self.alert, LONGEST_NAME * 4)?;
        if self.environment.len() > MOST_KEYS {
            return Err(Error::usage(format!("the environment has over {MOST_KEYS} keys"))
                .hint("keep those that matter"));
        }
        for (key, value) in &self.environment {
            bounded("an environment key", key, LONGEST_NAME)?;
            bounded("an environment value", value, LONGEST_NAME * 16)?;
        }
        let clean = |text: &str| scrub::text(text).trim().to_owned();
        Ok(Self {
            symptoms: clean(&self.symptoms),
            alert: clean(&self.alert),
            service: clean(&self.service),
            labels: scrub::pairs(&self.labels),
            runbook_url: self.runbook_url.as_deref().map(clean),
            ..self
        })
    }
}

fn service_labels<'a>(labels: &'a Labels, config: &'a Config) -> impl Iterator<Item = &'a String> {
    config
        .alerts
        .service
        .iter()
        .filter_map(|name| labels.get(name))
        .filter(|value| !value.trim().is_empty())
}

/// An exporter names itself in the alerts about everything that it measures.
fn service_of(labels: &Labels, config: &Config) -> String {
    let named = || service_labels(labels, config);
    let is_exported = named().chain(labels.get("job")).any(|name| labels::is_exporter(name));
    (named().find(|name| !labels::is_exporter(name)).cloned())
        .or_else(|| labels::workload(labels).filter(|_| is_exported))
        .or_else(|| labels::service_behind(named().next()?))
        .unwrap_or_default()
}

pub(super) fn bounded(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.len() > limit {
        return Err(Error::usage(format!(
            "{what}: {} bytes is over the limit of {limit}",
            text.len()
        ))
        .hint("shorten it"));
    }
    Ok(())
}

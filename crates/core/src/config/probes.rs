//! `[environment]` and `[services.NAME.environment]`.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use super::{Variables, file, locate::Source};
use crate::{
    domain::{CommandTemplate, Precision, Precisions, Secrets, same_service},
    error::{Error, Result},
};

/// Where the value of one environment key comes from.
#[derive(Debug, Clone)]
pub enum Probe {
    Value(String),
    Command {
        run: CommandTemplate,
        timeout: Duration,
    },
    /// The hash of the file's content.
    File {
        path: PathBuf,
        timeout: Duration,
    },
}

type Table = BTreeMap<String, (Probe, Precision)>;

#[derive(Debug, Clone, Default)]
pub struct Probes {
    shared: Table,
    by_service: BTreeMap<String, Table>,
    secrets: Secrets,
}

impl Probes {
    fn entries(&self, service: &str) -> impl Iterator<Item = (&String, &(Probe, Precision))> {
        let own = self.by_service.iter().filter(move |(name, _)| same_service(name, service));
        self.shared.iter().chain(own.flat_map(|(_, table)| table))
    }

    pub fn of(&self, service: &str) -> BTreeMap<&str, &Probe> {
        self.entries(service).map(|(key, (probe, _))| (key.as_str(), probe)).collect()
    }

    pub fn precisions(&self, service: &str) -> Precisions {
        self.entries(service).map(|(key, (_, precision))| (key.clone(), *precision)).collect()
    }

    /// The fixed values that their key, or the variable that they come from, marks as secret.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// The services that have keys of their own.
    pub fn services(&self) -> impl Iterator<Item = &str> {
        self.by_service.keys().map(String::as_str)
    }
}

pub(super) fn read(
    shared: toml::Table,
    services: BTreeMap<String, file::Service>,
    source: &Source,
    variables: &Variables,
) -> Result<Probes> {
    let mut secrets = Secrets::default();
    let mut table = |written: toml::Table, above: &[&str]| -> Result<Table> {
        let entry = |(key, value): (String, toml::Value)| {
            let variable = value.get("var").and_then(toml::Value::as_str).map(str::to_owned);
            let probe = probe(value, source, variables)
                .map_err(|error| source.at(&[above, &[&key]].concat(), error))?;
            if let (Probe::Value(value), _) = &probe {
                variable.iter().chain([&key]).for_each(|name| secrets.learn(name, value));
            }
            Ok((key, probe))
        };
        written.into_iter().map(entry).collect()
    };
    let shared = table(shared, &["environment"])?;
    let service = |(name, service): (String, file::Service)| {
        let table = table(service.environment, &["services", &name, "environment"])?;
        Ok((name, table))
    };
    let by_service = services.into_iter().map(service).collect::<Result<_>>()?;
    Ok(Probes { shared, by_service, secrets })
}

fn probe(value: toml::Value, source: &Source, variables: &Variables) -> Result<(Probe, Precision)> {
    let written = match value {
        toml::Value::Table(table) => table.try_into().map_err(|error: toml::de::Error| {
            Error::new(error.message().replace("unknown field", "unknown key"))
                .hint("see docs/configuration.md")
        })?,
        value => file::Probe { value: Some(value), ..file::Probe::default() },
    };
    let timeout = written.timeout.map_or(Duration::from_secs(3), Duration::from);
    let probe = match (written.value, written.var, written.run, written.file) {
        (Some(value), None, None, None) => Probe::Value(file::scalar(&value).ok_or_else(|| {
            Error::new("expected text or a whole number").hint("put it in quotes")
        })?),
        (None, Some(name), None, None) => {
            Probe::Value(variables.get(&name).unwrap_or_default().to_owned())
        }
        (None, None, Some(run), None) => {
            Probe::Command { run: CommandTemplate::parse(&run.0, |_| false)?, timeout }
        }
        (None, None, None, Some(path)) => Probe::File { path: source.resolve(&path), timeout },
        _ => {
            return Err(Error::new("a probe needs one source")
                .hint("give exactly one of run, file, var and value"));
        }
    };
    Ok((probe, written.precision))
}

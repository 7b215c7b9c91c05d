//! Reading the environment as it is now.

use std::{collections::BTreeMap, io::Read, path::PathBuf, time::Duration};

use futures_util::future::join_all;
use sha2::{Digest, Sha256};

use super::{Ending, Runner, process::Stream};
use crate::{
    config::Probe,
    domain::{CommandTemplate, Environment, Params, Secrets, Values, digest, time, words},
};

/// Longer output is kept as its hash.
const LONGEST_VALUE: usize = 200;
const MOST_OUTPUT: usize = 4 << 20;

#[derive(Debug, Clone, Default)]
pub struct Probed {
    /// Not yet scrubbed. A probe that failed gives an empty value, which is unknown.
    pub environment: Environment,
    /// Why, by key.
    pub failures: BTreeMap<String, String>,
}

/// The values that are fixed or given.
pub fn unprobed(probes: &BTreeMap<&str, &Probe>, given: &Environment) -> Environment {
    let fixed = probes.iter().filter_map(|(key, probe)| match probe {
        Probe::Value(value) => Some(((*key).to_owned(), value.clone())),
        _ => None,
    });
    fixed.chain(given.clone()).collect()
}

/// Runs every probe side by side. A key in `given` is not probed.
pub async fn probe(
    probes: BTreeMap<&str, &Probe>,
    given: &Environment,
    service: &str,
    runner: &Runner,
    secrets: &Secrets,
) -> Probed {
    let known = unprobed(&probes, given);
    let values = Values { service, environment: &known, params: &Params::new() };
    let pending: Vec<_> = probes.into_iter().filter(|(key, _)| !known.contains_key(*key)).collect();
    let results =
        join_all(pending.iter().map(|(_, probe)| read(probe, values, runner, secrets))).await;
    let mut probed = Probed { environment: known.clone(), failures: BTreeMap::new() };
    for ((key, _), result) in pending.into_iter().zip(results) {
        probed.failures.extend(result.clone().err().map(|why| (key.to_owned(), why)));
        probed.environment.insert(key.to_owned(), result.unwrap_or_default());
    }
    probed
}

async fn read(
    probe: &Probe,
    values: Values<'_>,
    runner: &Runner,
    secrets: &Secrets,
) -> Result<String, String> {
    match probe {
        Probe::Value(value) => Ok(value.clone()),
        Probe::Command { run, timeout } => output(run, *timeout, values, runner, secrets).await,
        Probe::File { path, timeout } => hash_file(path.clone(), *timeout).await,
    }
}

async fn output(
    run: &CommandTemplate,
    limit: Duration,
    values: Values<'_>,
    runner: &Runner,
    secrets: &Secrets,
) -> Result<String, String> {
    let command = run.render(values).map_err(|error| error.message)?;
    match runner.capture(&command, limit, secrets).await.output()? {
        "" => Err("it printed nothing".to_owned()),
        value if value.len() > LONGEST_VALUE => Ok(digest(&[value])),
        value => Ok(value.to_owned()),
    }
}

/// How a read-only command ended, and what it wrote.
pub(super) struct Printed {
    pub ending: Ending,
    stdout: String,
    /// The first line of stderr, scrubbed.
    complaint: String,
}

impl Printed {
    /// Trimmed, if it exited with 0.
    pub fn output(&self) -> Result<&str, String> {
        match self.ending {
            Ending::Succeeded if self.stdout.len() > MOST_OUTPUT => {
                Err("it printed over 4 MiB".to_owned())
            }
            Ending::Succeeded => Ok(self.stdout.trim()),
            _ => Err(self.failure()),
        }
    }

    pub fn failure(&self) -> String {
        match self.complaint.as_str() {
            "" => format!("it {}", self.ending),
            complaint => format!("it {}: {complaint}", self.ending),
        }
    }
}

impl Runner {
    pub(super) async fn capture(
        &self,
        command: &[String],
        limit: Duration,
        secrets: &Secrets,
    ) -> Printed {
        let (mut stdout, mut complaint) = (String::new(), String::new());
        let keep = |stream, line: String| match stream {
            Stream::Out if stdout.len() <= MOST_OUTPUT => stdout += &(line + "\n"),
            Stream::Err if complaint.is_empty() => {
                complaint = words::excerpt(&secrets.text(&line), 120)
            }
            _ => {}
        };
        let ending = self.run(command, limit, keep).await;
        Printed { ending, stdout, complaint }
    }
}

async fn hash_file(path: PathBuf, limit: Duration) -> Result<String, String> {
    let shown = path.display().to_string();
    let hash = tokio::task::spawn_blocking(move || -> std::io::Result<String> {
        let (mut file, mut hasher, mut buffer) =
            (std::fs::File::open(path)?, Sha256::new(), vec![0; 64 << 10]);
        while let Some(chunk) =
            file.read(&mut buffer).map(|read| buffer.get(..read).filter(|_| read > 0))?
        {
            hasher.update(chunk);
        }
        Ok(hasher.finalize().iter().take(6).map(|byte| format!("{byte:02x}")).collect())
    });
    match tokio::time::timeout(limit, hash).await {
        Ok(Ok(result)) => result.map_err(|error| format!("{shown}: {error}")),
        _ => Err(format!("{shown} was not read within {}", time::span(limit))),
    }
}

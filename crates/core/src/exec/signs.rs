//! Reading the signs as they are now. Whatever goes wrong makes a sign unknown, and never no.

use std::{collections::BTreeMap, time::Duration};

use futures_util::{FutureExt, future::join_all};
use tokio::time::Instant;

use super::{Ending, Probed, Runner, probe::Printed, prometheus::Client};
use crate::{
    config::{Sign, SignTables, Test},
    domain::{Environment, Params, Secrets, SignValues, Values, time, words},
};

/// What each sign gave: yes or no with what was measured, or why it is unknown.
#[derive(Debug, Clone, Default)]
pub struct Measured(pub BTreeMap<String, Result<Measurement, String>>);

#[derive(Debug, Clone)]
pub struct Measurement {
    pub is_yes: bool,
    /// Such as `93, above 80`.
    pub basis: String,
}

impl Measured {
    pub fn values(&self) -> SignValues {
        let value = |result: &Result<Measurement, _>| Some(result.as_ref().ok()?.is_yes);
        self.0.iter().map(|(name, result)| (name.clone(), value(result))).collect()
    }

    /// Each unknown sign, with why.
    pub fn unknown(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter().filter_map(|(name, result)| Some((name, result.as_ref().err()?)))
    }
}

/// What signs are read with.
pub struct SignReader<'a> {
    pub tables: &'a SignTables,
    pub service: &'a str,
    /// The values that need no probe.
    pub known: &'a Environment,
    pub runner: &'a Runner,
    pub secrets: &'a Secrets,
}

impl SignReader<'_> {
    /// Runs `probing` and every sign but the `withheld` side by side. A sign waits only for a probe
    /// whose value it needs, and that counts against its time.
    pub async fn read(
        &self,
        probing: impl Future<Output = Probed>,
        withheld: &BTreeMap<String, String>,
    ) -> (Probed, Measured) {
        let (started, probing) = (Instant::now(), probing.shared());
        let signs = self.tables.of(self.service);
        let has_query = signs.values().any(|sign| sign.is_query);
        let client = self.tables.prometheus.as_ref().filter(|_| has_query).map(Client::new);
        let mut reading = Vec::new();
        for (name, sign) in &signs {
            let (client, probing, why_not) =
                (client.as_ref(), probing.clone(), withheld.get(*name));
            reading.push(async move {
                why_not.cloned().map_or(Ok(()), Err)?;
                let (mut environment, mut secrets) = (self.known.clone(), self.secrets.clone());
                if sign.template.environment_keys().any(|key| !self.known.contains_key(key)) {
                    environment = probing.await.environment;
                    secrets.learn_all(&environment);
                }
                let values = Values {
                    service: self.service,
                    environment: &environment,
                    params: &Params::new(),
                };
                let limit = sign.timeout.saturating_sub(started.elapsed());
                let result = self.measure(sign, values, client, limit, &secrets).await;
                result.map_err(|why| words::excerpt(&secrets.text(&why), 200))
            });
        }
        let (probed, results) = tokio::join!(probing, join_all(reading));
        (probed, Measured(signs.keys().map(|name| (*name).to_owned()).zip(results).collect()))
    }

    async fn measure(
        &self,
        sign: &Sign,
        values: Values<'_>,
        client: Option<&Client>,
        limit: Duration,
        secrets: &Secrets,
    ) -> Result<Measurement, String> {
        let late = || format!("it timed out after {}", time::span(sign.timeout));
        if let Some(client) = client.filter(|_| sign.is_query) {
            let query = sign.template.render_query(values).map_err(|error| error.message)?;
            let asked = self.runner.interrupt.or(tokio::time::timeout(limit, client.query(&query)));
            let series = asked.await.ok_or("it was interrupted")?.map_err(|_| late())??;
            return of_series(&series, sign.test.as_ref());
        }
        let command = sign.template.render(values).map_err(|error| error.message)?;
        match self.runner.capture(&command, limit, secrets).await {
            Printed { ending: Ending::TimedOut(_), .. } => Err(late()),
            printed => of_command(&printed, sign.test.as_ref(), secrets),
        }
    }
}

fn of_command(
    printed: &Printed,
    test: Option<&Test>,
    secrets: &Secrets,
) -> Result<Measurement, String> {
    let measured = |is_yes, basis: &str| Ok(Measurement { is_yes, basis: basis.to_owned() });
    match (test, &printed.ending) {
        (None, Ending::Succeeded) => measured(true, "exit 0"),
        (None, Ending::Failed(Some(1))) => measured(false, "exit 1"),
        (None, _) => Err(printed.failure()),
        (Some(Test::Matches(pattern)), _) => {
            let is_yes = pattern.is_match(printed.output()?);
            measured(is_yes, if is_yes { "it matches" } else { "no match" })
        }
        (Some(_), _) => {
            let output = printed.output()?;
            match output.trim_end_matches('%').trim().parse::<f64>() {
                Ok(number) => of_series(&[number], test),
                Err(_) if output.is_empty() => Err("it printed nothing".to_owned()),
                Err(_) => Err(format!(
                    "it printed {:?}, which is not one number",
                    words::excerpt(&secrets.text(output), 40)
                )),
            }
        }
    }
}

/// Yes if any of them passes. No is certain only if all of them are numbers.
fn of_series(series: &[f64], test: Option<&Test>) -> Result<Measurement, String> {
    let numbers = || series.iter().copied().filter(|number| number.is_finite());
    let (extreme, side, line) = match test {
        Some(Test::Above(line)) => (numbers().reduce(f64::max), "above", line),
        Some(Test::Below(line)) => (numbers().reduce(f64::min), "below", line),
        _ => {
            return Ok(Measurement {
                is_yes: !series.is_empty(),
                basis: format!("{} series", series.len()),
            });
        }
    };
    let is_yes =
        extreme.is_some_and(|number| if side == "above" { number > *line } else { number < *line });
    match extreme {
        Some(number) if is_yes || numbers().count() == series.len() => {
            let (number, not) =
                ((number * 1000.0).round() / 1000.0, if is_yes { "" } else { "not " });
            Ok(Measurement { is_yes, basis: format!("{number}, {not}{side} {line}") })
        }
        _ if series.is_empty() => Err("the query gave no series to compare".to_owned()),
        _ => Err("its value is not a finite number".to_owned()),
    }
}

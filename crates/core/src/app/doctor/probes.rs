//! Runs the probes and signs of every service.

use super::{App, Finding};
use crate::{
    app::Problem,
    domain::{known_signs, scrub, words},
    error::Error,
    exec::Measured,
    wording,
};

impl App {
    pub(in crate::app) async fn diagnose_probes(&self) -> Vec<Finding> {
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

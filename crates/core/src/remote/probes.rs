//! Probes and signs run with this host's credentials, so a remote caller must not aim them.

use crate::{
    app::Problem,
    config::{Config, Probe, Sign},
    domain::{CommandTemplate, same_service},
};

/// Marks as unknown each key or sign that would take an unsafe value from the caller, and says so.
pub(super) fn withhold_unsafe(mut problem: Problem, config: &Config) -> (Problem, Vec<String>) {
    let probes = config.probes.of(&problem.service);
    let is_service_safe = is_plain_name(&problem.service)
        || config.probes.services().any(|known| same_service(known, &problem.service));
    let is_callers_own = |key: &&str| match (problem.environment.get(*key), probes.get(key)) {
        (Some(given), Some(Probe::Value(configured))) => given != configured,
        (given, _) => given.is_some(),
    };
    let aimed_by =
        |command: &CommandTemplate| match command.environment_keys().find(&is_callers_own) {
            Some(used) => Some(format!("env.{used}")),
            None => (!is_service_safe
                && command.written().iter().any(|word| word.contains("{service}")))
            .then(|| "service".to_owned()),
        };
    let mut withheld = Vec::new();
    for (key, probe) in probes.iter().filter(|(key, _)| !problem.environment.contains_key(**key)) {
        if let Probe::Command { run, .. } = probe {
            withheld.extend(aimed_by(run).map(|value| (*key, value)));
        }
    }
    let sign = |(name, sign): (&str, &Sign)| {
        Some((
            name.to_owned(),
            format!("it is not read with this caller's {}", aimed_by(&sign.template)?),
        ))
    };
    problem.withheld_signs =
        config.signs.of(&problem.service).into_iter().filter_map(sign).collect();
    let note = |(key, value): (&str, String)| {
        problem.environment.insert(key.to_owned(), String::new());
        format!(
            "{key} is unknown: its probe is not run with this caller's {value}; give {key} in `env`"
        )
    };
    let notes = withheld.into_iter().map(note).collect();
    (problem, notes)
}

/// It cannot be a flag, a path, a URL, a domain or an address.
fn is_plain_name(service: &str) -> bool {
    service.chars().next().is_none_or(|first| first.is_ascii_alphabetic())
        && service.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter))
}

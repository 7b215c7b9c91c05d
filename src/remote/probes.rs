//! Probes run with this host's credentials, so a remote caller must not aim them.

use crate::{
    app::Problem,
    config::{Config, Probe},
    domain::same_service,
};

/// Marks as unknown each key whose probe would take an unsafe value from the caller, and says so.
pub(super) fn withhold_unsafe(mut problem: Problem, config: &Config) -> (Problem, Vec<String>) {
    let probes = config.probes.of(&problem.service);
    let is_service_safe = is_plain_name(&problem.service)
        || config.probes.services().any(|known| same_service(known, &problem.service));
    let is_callers_own = |key: &&str| match (problem.environment.get(*key), probes.get(key)) {
        (Some(given), Some(Probe::Value(configured))) => given != configured,
        (given, _) => given.is_some(),
    };
    let mut withheld = Vec::new();
    for (key, probe) in probes.iter().filter(|(key, _)| !problem.environment.contains_key(**key)) {
        let Probe::Command { run, .. } = probe else { continue };
        if let Some(used) = run.environment_keys().find(is_callers_own) {
            withheld.push((*key, format!("env.{used}")));
        } else if !is_service_safe && run.written().iter().any(|word| word.contains("{service}")) {
            withheld.push((*key, "service".to_owned()));
        }
    }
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

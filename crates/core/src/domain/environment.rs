//! Comparing the environment of a past attempt with today's.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Environment, scrub::REDACTED, words};

/// How much of a value has to be equal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Precision {
    #[default]
    Exact,
    Major,
    Minor,
}

pub type Precisions = BTreeMap<String, Precision>;

impl Precision {
    fn reduce(self, value: &str) -> String {
        let parts = match self {
            Self::Exact => return value.to_owned(),
            Self::Major => 1,
            Self::Minor => 2,
        };
        // "k8s v1.29.3" is version 1.29.3, so a dotted number goes before a bare one.
        let numbers =
            || value.split(|c: char| !c.is_ascii_digit() && c != '.').map(|n| n.trim_matches('.'));
        match numbers().find(|n| n.contains('.')).or_else(|| numbers().find(|n| !n.is_empty())) {
            Some(version) => version.split('.').take(parts).collect::<Vec<_>>().join("."),
            None => value.to_owned(),
        }
    }
}

/// A key that is not known to be equal. `None` is unknown.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Drift {
    pub key: String,
    pub then: Option<String>,
    pub now: Option<String>,
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [then, now] =
            [&self.then, &self.now].map(|value| value.as_deref().map(|v| words::excerpt(v, 40)));
        match (then, now) {
            (Some(then), Some(now)) => write!(f, "{} {then} -> {now}", self.key),
            (Some(then), None) => write!(f, "{} was {then}, now unknown", self.key),
            (None, Some(now)) => write!(f, "{} was unknown, now {now}", self.key),
            (None, None) => write!(f, "{} unknown", self.key),
        }
    }
}

/// The differences on `keys`, or on every key if that is empty. `None` if nothing was compared.
pub fn drift(
    then: &Environment,
    now: &Environment,
    keys: &[String],
    precisions: &Precisions,
) -> Option<Vec<Drift>> {
    let keys: BTreeSet<&String> = if keys.is_empty() {
        then.keys().chain(now.keys()).collect()
    } else {
        keys.iter().collect()
    };
    let known = |environment: &Environment, key: &String| {
        let value = environment.get(key).map(|value| value.trim());
        let value = value.filter(|value| !value.is_empty() && !value.contains(REDACTED))?;
        Some(precisions.get(key).copied().unwrap_or_default().reduce(value))
    };
    // Most values are equal as they stand.
    let may_differ = |key: &&&String| {
        let value = then.get(**key).filter(|value| Some(*value) == now.get(**key));
        value.is_none_or(|value| value.trim().is_empty() || value.contains(REDACTED))
    };
    let differences = keys
        .iter()
        .filter(may_differ)
        .map(|key| Drift { key: (*key).clone(), then: known(then, key), now: known(now, key) })
        .filter(|drift| drift.then.is_none() || drift.then != drift.now);
    (!keys.is_empty()).then(|| differences.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_found_in_what_programs_print() {
        for (precision, value, reduced) in [
            (Precision::Major, "16.4 (Debian 16.4-1)", "16"),
            (Precision::Minor, "k8s v1.29.3", "1.29"),
            (Precision::Major, "PostgreSQL 14", "14"),
            (Precision::Major, "stable", "stable"),
            (Precision::Exact, "16.4", "16.4"),
        ] {
            assert_eq!(precision.reduce(value), reduced);
        }
    }

    #[test]
    fn unknown_equals_nothing_not_even_itself() {
        for value in ["", "postgres://a:[redacted]@db"] {
            let environment = Environment::from([("db".into(), value.into())]);
            let found = drift(&environment, &environment, &[], &Precisions::new());
            assert_eq!(found, Some(vec![Drift { key: "db".into(), then: None, now: None }]));
        }
    }
}

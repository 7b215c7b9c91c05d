//! Typed parameters: the only part of a command that a model or an operator fills in.

use std::fmt;

use regex::Regex;

#[derive(Debug, Clone)]
pub struct Param {
    pub accepts: ParamType,
    pub default: Option<String>,
    /// The label of an alert that gives its value.
    pub from: Option<String>,
    pub description: String,
}

#[derive(Debug, Clone)]
pub enum ParamType {
    Choice(Vec<String>),
    Integer {
        min: i64,
        max: i64,
    },
    /// Anchored at both ends.
    Text(Regex),
}

impl ParamType {
    /// The value as it goes into a command, or what is wrong with it.
    pub fn check(&self, value: &str) -> Result<String, String> {
        let accepted = match self {
            Self::Choice(choices) => choices.iter().find(|choice| *choice == value).cloned(),
            Self::Integer { min, max } => value
                .trim()
                .parse()
                .ok()
                .filter(|n| (min..=max).contains(&n))
                .map(|n: i64| n.to_string()),
            Self::Text(pattern) => (pattern.is_match(value)
                && !value.contains(super::scrub::REDACTED))
            .then(|| value.to_owned()),
        };
        accepted.ok_or_else(|| format!("{:?} is not {self}", super::words::excerpt(value, 60)))
    }
}

impl fmt::Display for ParamType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Choice(choices) => write!(f, "one of {}", choices.join(", ")),
            Self::Integer { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Text(pattern) => write!(f, "text that matches {pattern}"),
        }
    }
}

//! How an attempt went.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Ordered from best to worst: between concurrent reports, the greater wins.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Success,
    /// Not run to the end, or nobody checked.
    #[default]
    Unknown,
    /// The problem came back.
    Temporary,
    /// It did not help.
    Failure,
    /// It made things worse.
    Harmful,
}

impl Outcome {
    pub const ALL: [Self; 5] =
        [Self::Success, Self::Failure, Self::Harmful, Self::Temporary, Self::Unknown];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Unknown => "unknown",
            Self::Temporary => "temporary",
            Self::Failure => "failure",
            Self::Harmful => "harmful",
        }
    }

    /// Whether the gate answers this outcome with avoid.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failure | Self::Harmful)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

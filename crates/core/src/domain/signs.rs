//! Signs: read-only measurements that tell one cause of a problem from another.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Those that are known: yes or no.
pub type Signs = BTreeMap<String, bool>;
/// Every sign that was asked about. `None` is unknown.
pub type SignValues = BTreeMap<String, Option<bool>>;

pub fn known_signs(values: &SignValues) -> Signs {
    values.iter().filter_map(|(name, value)| Some((name.clone(), (*value)?))).collect()
}

/// `signs`, with `values` in the place of its own.
pub fn overlaid(signs: &Signs, values: &SignValues) -> Signs {
    let own = signs.iter().map(|(name, value)| (name.clone(), Some(*value)));
    known_signs(&own.chain(values.clone()).collect())
}

/// The signs as they were read while an incident was open.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// One more than the last that its reader knew of, so that no clocks are compared.
    pub number: u32,
    pub at: Option<Timestamp>,
    pub signs: Signs,
}

/// A person's word on what the signs were before a past attempt.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct SignNote {
    /// One more than the last that its author knew of.
    pub number: u32,
    pub at: Option<Timestamp>,
    pub signs: SignValues,
    pub reason: String,
    pub author: String,
}

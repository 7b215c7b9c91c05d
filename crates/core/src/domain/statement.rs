//! What a person says of a whole incident afterwards. It outlives every later import.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Incident, Key};
use crate::sorting::Sorting;

/// Who put an incident's symptoms into their own words.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct SymptomsBy {
    /// One more than the last statement that its author knew of.
    pub number: u32,
    pub at: Option<Timestamp>,
    pub author: String,
}

/// "This is `other` again", or the taking back of that. The two stay separate incidents.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SameAs {
    pub other: Key,
    /// One more than the last word on this pair that its author knew of.
    pub number: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retracted: bool,
    /// Why it was taken back.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    pub author: String,
    pub at: Option<Timestamp>,
}

impl SameAs {
    /// The last word on each other incident. Between concurrent ones, failures go on binding.
    pub fn latest(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut all: Vec<_> = all.into_iter().collect();
        all.order_by_key(|one| {
            let rest = (one.at, one.author.clone(), one.reason.clone());
            (one.other.clone(), std::cmp::Reverse(one.number), one.retracted, rest)
        });
        all.dedup_by(|later, first| later.other == first.other);
        all
    }
}

impl Incident {
    pub fn has_key(&self, key: &Key) -> bool {
        self.records().any(|record| record.key == *key)
    }

    /// The other incidents that a person has said are this problem.
    pub fn same_problems(&self) -> impl Iterator<Item = &Key> {
        let standing = self.same_as.iter().filter(|said| !said.retracted);
        standing.map(|said| &said.other).filter(|key| !self.has_key(key))
    }

    pub fn is_same_problem_as(&self, other: &Self) -> bool {
        self.same_problems().any(|key| other.has_key(key))
    }
}

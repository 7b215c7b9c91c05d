//! A step together with what the text says of it.

use super::steps::Step;
use crate::{
    domain::{Kind, Outcome},
    lexicon::text::patterns,
};

/// How an outcome is known, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    None,
    /// From the order of events, or the section's heading.
    Implied,
    /// From a report on the system soon after.
    Observed,
    Stated,
}

/// Where a sentence stands in its section.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub sentence: usize,
    /// Its paragraph, list item or row.
    pub entry: usize,
}

pub struct Remedy<'a> {
    pub step: Step,
    pub outcome: Outcome,
    pub support: Support,
    pub sentence: &'a str,
    pub place: Place,
    /// The outcome comes from its own sentence.
    pub is_judged_in_place: bool,
}

impl Remedy<'_> {
    pub fn settle(&mut self, outcome: Outcome, support: Support) {
        (self.outcome, self.support) = (outcome, support);
    }

    pub fn is_open(&self) -> bool {
        self.support == Support::None
    }

    pub fn has_kind(&self) -> bool {
        self.step.kind != Kind::Other
    }

    pub fn is_trial(&self) -> bool {
        patterns! {
            TENTATIVE = r"\b(?:tr(?:y|ies|ied|ying)|attempt\w*|initially|at first)\b";
        }
        TENTATIVE.is_match(self.sentence)
    }

    pub fn worked(&self) -> bool {
        self.outcome == Outcome::Success
    }
}

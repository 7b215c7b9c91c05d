//! The order in which matches are shown. Unlike `same`, it may depend on what else is stored.

use super::literal::Kind;
use super::{Comparison, Query};

/// How much of the keyword score is for holding the incident's title.
const TITLE: f32 = 0.1;
/// Equal signatures score above this, and everything else below.
const SIGNED: f32 = 0.95;
/// Likewise for an incident that holds the whole query, letter for letter.
const QUOTED: f32 = 0.9;

/// What a store learns of its whole memory while it scans.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Statistics {
    pub documents: usize,
    /// How many documents hold each of [`Query::terms`], in that order.
    pub frequencies: Vec<u32>,
    /// How many hold each of [`Query::needles`].
    pub holders: Vec<usize>,
}

impl Statistics {
    pub(super) fn holders_of(&self, needle: usize) -> usize {
        self.holders.get(needle).copied().unwrap_or(0)
    }
}

/// From 0 to 1; higher is shown first. A word that is common in this memory counts for less.
pub fn order_score(query: &Query, comparison: &Comparison, statistics: &Statistics) -> f32 {
    let (mut held, mut total) = (0.0, 0.0);
    for (at, ((_, weight), credit)) in
        query.terms().iter().zip(&comparison.overlap.credits).enumerate()
    {
        // A word that nothing holds tells no two incidents apart, so it is not made the heaviest.
        let frequency = statistics.frequencies.get(at).map_or(1, |count| (*count).max(1)) as f32;
        let others = (statistics.documents as f32 - frequency).max(0.0);
        let weight = weight.powf(0.75) * ((others + 0.5) / (frequency + 0.5)).ln_1p();
        held += weight * credit;
        total += weight;
    }
    let support = if total > 0.0 { held / total } else { 0.0 };
    let score = comparison.score((1.0 - TITLE) * support + TITLE * comparison.overlap.title);
    match comparison.has_equal_signature() {
        true => SIGNED + (1.0 - SIGNED) * score,
        false if comparison.hits & query.needles().of_kind(Kind::Phrase) != 0 => {
            QUOTED + (SIGNED - QUOTED) * score
        }
        false => QUOTED * score,
    }
}

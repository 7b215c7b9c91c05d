//! The order in which matches are shown. Unlike `same`, it may depend on what else is stored.

use super::literal::Kind;
use super::{Comparison, Query};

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
    // A word that nothing holds tells no two incidents apart, so it is not made the heaviest.
    let rarity = |frequency: usize| {
        let others = statistics.documents.saturating_sub(frequency.max(1));
        ((others as f32 + 0.5) / (frequency.max(1) as f32 + 0.5)).ln_1p()
    };
    let terms = query.terms().iter().zip(&comparison.overlap.credits).enumerate();
    let terms = terms.map(|(at, ((_, weight), credit))| {
        let frequency = statistics.frequencies.get(at).map_or(1, |count| *count as usize);
        ((weight * query.weight).powf(0.75) * rarity(frequency), *credit)
    });
    // The keywords of `security_exception` are two common words, so it also counts as itself.
    let names = query.needles().of_kind(Kind::Identifier);
    let names = (0..query.needles().all().len()).filter(|at| names >> at & 1 == 1);
    let names = names
        .filter(|at| statistics.holders_of(*at) > 0)
        .map(|at| (rarity(statistics.holders_of(at)), f32::from(comparison.hits >> at & 1 == 1)));
    let (held, total) = terms.chain(names).fold((0.0, 0.0), |(held, total), (weight, credit)| {
        (held + weight * credit, total + weight)
    });
    let support = if total > 0.0 { held / total } else { 0.0 };
    let score = comparison.weakened(comparison.resemblance(support));
    match comparison.has_equal_signature() {
        true => SIGNED + (1.0 - SIGNED) * score,
        false if comparison.hits & query.needles().of_kind(Kind::Phrase) != 0 => {
            QUOTED + (SIGNED - QUOTED) * score
        }
        false => QUOTED * score,
    }
}

//! The problem being asked about, analysed once.

use std::collections::BTreeMap;

use super::literal::Kind;
use super::overlap::{self, TermSet};
use super::terms::Term;
use super::text::{Analysis, Text};
use super::tokens::tokens;
use super::{Cutoff, NeedleSet, Needles, Statistics, Thresholds, passages, signature};
use crate::{domain::Description, sorting::Sorting};

const MOST_TERMS: usize = TermSet::BITS as usize;
/// How many terms keep their whole weight.
const LEADING_TERMS: usize = 20;
/// A query with more terms than this was pasted, and shares boilerplate with much else.
const TYPED_TERMS: f32 = 32.0;

#[derive(Debug, Clone)]
pub struct Query {
    passage: String,
    signatures: Vec<u64>,
    terms: Vec<(u32, f32)>,
    needles: Needles,
    /// What the weights summed to before they were scaled: how much the query says.
    pub(super) weight: f32,
    /// For each term, the terms that stand next to it.
    pub(super) neighbours: Vec<TermSet>,
    pub(super) english: bool,
    pub(super) analysis: Analysis,
}

impl Query {
    pub fn new(symptoms: &str, alert: &str) -> Self {
        let description = Description { symptoms, alert, ..Description::default() };
        let analysis = Analysis::new(&description);
        let weights = weights(&analysis);
        let weight: f32 = weights.iter().map(|(_, weight)| weight).sum();
        let terms: Vec<_> = weights.into_iter().map(|(hash, own)| (hash, own / weight)).collect();
        let english = analysis.opening().all(Text::is_english);
        Self {
            passage: passages::lasting_opening(&description),
            signatures: signatures(&description, &analysis),
            neighbours: overlap::neighbours(&terms, &analysis),
            needles: Needles::new(symptoms, alert),
            english,
            terms,
            weight,
            analysis,
        }
    }

    /// The one text to embed. Empty only when the query is blank.
    pub fn passage(&self) -> &str {
        &self.passage
    }

    /// Sorted.
    pub fn signatures(&self) -> &[u64] {
        &self.signatures
    }

    /// Sorted by hash, with weights that sum to 1. Empty when the text has no keyword.
    pub fn terms(&self) -> &[(u32, f32)] {
        &self.terms
    }

    pub fn needles(&self) -> &Needles {
        &self.needles
    }

    /// 0 for a typed query, and 1 more each time that a paste doubles in length.
    pub(super) fn padding(&self) -> f32 {
        (self.terms.len() as f32 / TYPED_TERMS).log2().max(0.0)
    }

    /// The words that must have a hit among the first few matches: each on its own, the rarest
    /// first. A paste has too many that are rare by chance.
    pub fn rare_needles(&self, statistics: &Statistics) -> Vec<NeedleSet> {
        let ordinary = self.needles.of_kind(Kind::Ordinary);
        let wanted = if self.padding() > 0.0 { 0 } else { !ordinary };
        self.needles.rarest_first(wanted, statistics).iter().map(|(at, _)| 1 << at).collect()
    }

    /// Whether both are alerts, and of different names.
    pub fn is_other_alert(&self, name: &str) -> bool {
        let both = self.analysis.alert_signature.zip(signature::of_alert(name));
        both.is_some_and(|(ours, theirs)| ours != theirs)
    }

    pub fn cutoff(&self, thresholds: &Thresholds) -> Cutoff {
        thresholds.cutoff()
    }
}

/// An alert's name may be typed as symptoms, on either side.
fn signatures(d: &Description, analysis: &Analysis) -> Vec<u64> {
    let mut signatures = analysis.signatures.clone();
    signatures.extend(signature::of_parts(d.symptoms));
    signatures.extend(signature::of_alert(d.symptoms));
    for name in [d.alert].into_iter().chain(signature::leading_name(d.symptoms)) {
        signatures.extend(signature::of_alert(name));
        signatures.extend(signature::of_text(name, &tokens(name)));
    }
    signatures.sort_unstable();
    signatures.dedup();
    signatures
}

/// The heaviest terms, by hash. A long paste makes its point at the start, or as a Python
/// traceback does, at the very end; what lies between is mostly the framework's.
fn weights(analysis: &Analysis) -> Vec<(u32, f32)> {
    let terms: Vec<&Term> = analysis.opening().flat_map(|text| &text.terms).collect();
    let mut weights = BTreeMap::new();
    for (at, term) in terms.iter().enumerate().filter(|(_, term)| term.is_keyword()) {
        let depth = at.min(LEADING_TERMS + 3 * (terms.len() - at)).max(LEADING_TERMS);
        let weight = term.weight * (LEADING_TERMS as f32 / depth as f32).powf(0.75);
        weights
            .entry(term.hash)
            .and_modify(|old: &mut f32| *old = old.max(weight))
            .or_insert(weight);
    }
    let mut weights: Vec<(u32, f32)> = weights.into_iter().collect();
    weights.order_by(|a, b| b.1.total_cmp(&a.1));
    weights.truncate(MOST_TERMS);
    weights.sort_unstable_by_key(|(hash, _)| *hash);
    weights
}

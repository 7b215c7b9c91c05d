//! What a store keeps of an incident in order to nominate it.

use super::{page, signature, text::Analysis};
use crate::domain::Description;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Keywords {
    pub signatures: Vec<u64>,
    /// Sorted and unique.
    pub terms: Vec<u32>,
}

impl Keywords {
    pub fn of(d: &Description) -> Self {
        let analysis = Analysis::new(d);
        let mut terms: Vec<u32> =
            analysis.whole().flat_map(|text| &text.terms).map(|term| term.hash).collect();
        terms.sort_unstable();
        terms.dedup();
        let mut signatures = analysis.signatures;
        // Enough to be nominated. Which of them is the name shows only beside today's alert.
        signatures.extend(page::possible_names(d).filter_map(signature::of_alert));
        signatures.sort_unstable();
        signatures.dedup();
        Self { signatures, terms }
    }
}

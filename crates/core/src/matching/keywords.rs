//! What a store keeps of a wording in order to nominate it.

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
        Self::analysed(d, &Analysis::new(d))
    }

    pub(super) fn analysed(d: &Description, analysis: &Analysis) -> Self {
        let terms = analysis.whole().flat_map(|text| &text.terms).filter(|term| term.is_keyword());
        let mut terms: Vec<u32> = terms.map(|term| term.hash).collect();
        terms.sort_unstable();
        terms.dedup();
        let mut signatures = analysis.signatures.clone();
        // Enough to be nominated. Which of them is the name shows only beside today's alert.
        signatures.extend(page::possible_names(d).filter_map(signature::of_alert));
        signatures.sort_unstable();
        signatures.dedup();
        Self { signatures, terms }
    }
}

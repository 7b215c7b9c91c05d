//! Which of a query's terms an incident holds, and how firmly.

use super::Query;
use super::terms::Term;
use super::text::{Analysis, Text};

/// Terms of a query, a bit each, by their index.
pub type TermSet = u128;

/// In a text of this many words, one mention says that it is about the word.
const SHORT_WORDS: f32 = 30.0;
/// Each time this many more words halve what one mention says.
const DILUTING_WORDS: f32 = 300.0;
/// Symptoms that run on for longer than this are a story, not a summary.
const OPENING_WORDS: usize = 150;

#[derive(Debug, Clone)]
pub struct Overlap {
    /// The share of the query's weight that the incident holds anywhere.
    pub coverage: f32,
    /// Coverage, less what may be chance. Never more than coverage.
    pub support: f32,
    /// From 0 to 1 for each of the query's terms: support is their weighted sum.
    pub credits: Vec<f32>,
    /// The share of the title's weight that the query holds, if there is a title.
    pub title: Option<f32>,
    /// 1 for a record of a few lines, falling towards 0 for a long document.
    pub brevity: f32,
}

impl Overlap {
    /// Half of a term's credit is for being frequent for the length of the text, a quarter for
    /// being in its opening, and a quarter for standing by the same neighbour as in the query.
    pub fn new(query: &Query, incident: &Analysis) -> Self {
        let mut counts = vec![0.0_f32; query.terms().len()];
        let (mut opening, mut phrased, mut words): (TermSet, TermSet, usize) = (0, 0, 0);
        let opening_texts = incident.opening().count();
        for (field, text) in incident.whole().enumerate() {
            let mut recent: [TermSet; 2] = [0; 2];
            for held in held_by_word(query.terms(), text) {
                for term in members(held) {
                    let beside =
                        query.neighbours.get(term).map_or(0, |n| n & (recent[0] | recent[1]));
                    phrased |= if beside == 0 { 0 } else { beside | 1 << term };
                    counts.get_mut(term).into_iter().for_each(|count| *count += 1.0);
                }
                opening |= if field < opening_texts && words < OPENING_WORDS { held } else { 0 };
                recent = [held, recent[0]];
                words += 1;
            }
        }
        let dilution = (words as f32 - SHORT_WORDS).max(0.0) / DILUTING_WORDS;
        let credit = |(term, &count): (usize, &f32)| {
            let quarter = |set: TermSet| if set >> term & 1 == 1 { 0.25 } else { 0.0 };
            let frequent = if count > 0.0 { count / (count + dilution) } else { 0.0 };
            frequent / 2.0 + quarter(opening) + quarter(phrased)
        };
        let credits: Vec<f32> = counts.iter().enumerate().map(credit).collect();
        let weighed = || query.terms().iter().map(|(_, weight)| weight).zip(&credits);
        Self {
            coverage: weighed().filter(|(_, credit)| **credit > 0.0).map(|(w, _)| w).sum(),
            support: weighed().map(|(weight, credit)| weight * credit).sum(),
            title: (!incident.title.tokens.is_empty())
                .then(|| share_held(query.terms(), &incident.title.terms)),
            brevity: (SHORT_WORDS / words.max(1) as f32).min(1.0),
            credits,
        }
    }
}

pub fn neighbours(terms: &[(u32, f32)], query: &Analysis) -> Vec<TermSet> {
    let mut neighbours = vec![0; terms.len()];
    for text in query.opening() {
        for (left, right) in held_by_word(terms, text).zip(held_by_word(terms, text).skip(1)) {
            for (term, beside) in
                members(left).map(|t| (t, right)).chain(members(right).map(|t| (t, left)))
            {
                neighbours.get_mut(term).into_iter().for_each(|set| *set |= beside);
            }
        }
    }
    neighbours
}

pub fn position(terms: &[(u32, f32)], term: &Term) -> Option<usize> {
    terms.binary_search_by_key(&term.hash, |(hash, _)| *hash).ok()
}

/// For each keyword of a text in turn, the query terms that it gives.
fn held_by_word(terms: &[(u32, f32)], text: &Text) -> impl Iterator<Item = TermSet> {
    text.terms.chunk_by(|a, b| a.token == b.token).map(move |word| {
        word.iter().filter_map(|term| position(terms, term)).fold(0, |set, at| set | 1 << at)
    })
}

fn members(mut set: TermSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

fn share_held(query: &[(u32, f32)], terms: &[Term]) -> f32 {
    let held = terms.iter().filter(|term| position(query, term).is_some());
    let total: f32 = terms.iter().map(|term| term.weight).sum();
    held.map(|term| term.weight).sum::<f32>() / total.max(1.0)
}

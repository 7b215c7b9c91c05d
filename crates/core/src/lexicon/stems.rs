//! English words, compared whatever their ending.

use std::collections::HashSet;

use rust_stemmers::{Algorithm, Stemmer};

use crate::domain::words::fold;

/// The English stem of a folded word.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// The stems of a short phrase, in order, without articles.
pub fn stems(phrase: &str) -> Vec<String> {
    const FILLERS: [&str; 8] = ["the", "a", "an", "our", "its", "their", "we", "s"];
    fold(phrase)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && !FILLERS.contains(word))
        .map(stem)
        .collect()
}

/// The share of their distinct words that two texts have in common, from 0 to 1.
pub fn overlap(one: &str, other: &str) -> f32 {
    let [one, other] = [one, other].map(|text| stems(text).into_iter().collect::<HashSet<_>>());
    one.intersection(&other).count() as f32 / one.union(&other).count().max(1) as f32
}

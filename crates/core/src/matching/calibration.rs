//! Puts any embedder's cosines on the local model's scale, where the thresholds were measured.
//!
//! One model gives two unrelated texts 0.1, and another 0.8. So each is measured on a few built-in
//! texts whose relations are known.

use std::fmt;

use super::Vector;

const TEXTS: &str = include_str!("calibration.txt");

/// The local model's mean cosines on these texts.
const LOCAL: Calibration = Calibration { unrelated: 170, related: 509, translated: 0 };
/// With less between unrelated and related texts, a cosine is mostly rounding.
const LEAST_SPREAD: i16 = 20;
/// A multilingual model tells this many translations in a thousand from every other problem.
const MULTILINGUAL: i16 = 850;

/// In thousandths, which every store holds exactly.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Calibration {
    /// The mean cosine of two different problems.
    pub unrelated: i16,
    /// The mean cosine of a problem with its rewording and its neighbour: about where `same` is
    /// decided, so the scale is truest there.
    pub related: i16,
    /// The share of translations that are nearest to their own English text.
    pub translated: i16,
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [unrelated, related] = [self.unrelated, self.related].map(|n| f32::from(n) / 1000.0);
        let languages = if self.is_multilingual() { "multilingual" } else { "English only" };
        write!(f, "unrelated texts score {unrelated:.2}, related ones {related:.2}; {languages}")
    }
}

fn problems() -> impl Iterator<Item = Vec<&'static str>> {
    TEXTS.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(" | ").collect())
}

impl Calibration {
    /// Changes with the texts, or with what is made of them.
    pub const VERSION: u32 = 1;

    pub fn texts() -> Vec<String> {
        problems().flatten().map(str::to_owned).collect()
    }

    /// From a vector for each of [`Self::texts`]; `None` where the provider refused one.
    pub fn of(vectors: &[Option<Vector>]) -> Option<Self> {
        let mut rest = vectors.iter().map(Option::as_ref);
        let problems: Vec<Vec<_>> =
            problems().map(|texts| rest.by_ref().take(texts.len()).collect()).collect();
        let stored: Vec<_> = problems.iter().map(|own| Some((*own.first()?)?.to_bytes())).collect();
        let (mut unrelated, mut related, mut translated) = (Vec::new(), Vec::new(), Vec::new());
        for (problem, own) in problems.iter().enumerate() {
            for (column, vector) in own.iter().enumerate() {
                let cosine = |at: usize| Some((*vector)?.cosine(stored.get(at)?.as_ref()?));
                let Some(with_own) = cosine(problem) else { continue };
                let mut others = (0..stored.len()).filter(|at| *at != problem).filter_map(cosine);
                match column {
                    0 => {}
                    1 | 2 => {
                        related.push(with_own);
                        unrelated.extend(others.filter(|_| column == 1));
                    }
                    _ => translated.push(f32::from(others.all(|other| other < with_own))),
                }
            }
        }
        let mean = |values: &[f32]| {
            (values.iter().sum::<f32>() / values.len().max(1) as f32 * 1000.0).round() as i16
        };
        (related.len() > problems.len()).then(|| Self {
            unrelated: mean(&unrelated),
            related: mean(&related),
            translated: mean(&translated),
        })
    }

    pub fn to_numbers(self) -> [i16; 3] {
        [self.unrelated, self.related, self.translated]
    }

    pub fn from_numbers(numbers: &[i16]) -> Option<Self> {
        let [unrelated, related, translated] = *numbers else { return None };
        let is_sound = numbers.iter().all(|number| (-1000..=1000).contains(number));
        is_sound.then_some(Self { unrelated, related, translated })
    }

    /// Whether the model tells related texts from unrelated ones at all.
    pub fn is_usable(self) -> bool {
        self.related - self.unrelated >= LEAST_SPREAD
    }

    pub fn is_multilingual(self) -> bool {
        self.is_usable() && self.translated >= MULTILINGUAL
    }

    /// `factor * cosine + shift` is what the local model would say.
    pub(super) fn factor_and_shift(self) -> (f32, f32) {
        let spread = |of: Self| f32::from(of.related - of.unrelated);
        let factor = spread(LOCAL) / spread(self);
        (factor, (f32::from(LOCAL.unrelated) - factor * f32::from(self.unrelated)) / 1000.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::embed::local::tests::MODEL;

    #[test]
    fn the_local_model_is_the_scale_and_is_not_multilingual() {
        let vectors = MODEL.embed(&Calibration::texts()).unwrap();
        let vectors: Vec<_> = vectors.iter().map(|values| Vector::quantize(values)).collect();
        let measured = Calibration::of(&vectors).unwrap();
        let (factor, shift) = measured.factor_and_shift();
        assert!((factor - 1.0).abs() < 0.03 && shift.abs() < 0.02, "{measured:?}");
        assert!(!measured.is_multilingual());
    }

    #[test]
    fn refused_texts_give_none_and_equal_vectors_nothing_usable() {
        let count = Calibration::texts().len();
        assert_eq!(Calibration::of(&vec![None; count]), None);
        let constant = Calibration::of(&vec![Vector::quantize(&[1.0, 2.0]); count]).unwrap();
        assert!(!constant.is_usable() && !constant.is_multilingual());
    }
}

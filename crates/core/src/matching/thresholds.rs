//! Where the lines are drawn, with and without an embedding model.

use super::Calibration;

/// Keeps rounding in a store's own arithmetic from hiding a match.
const ROUNDING: f32 = 0.005;

/// `keywords + slope * cosine >= floor`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Line {
    pub slope: f32,
    pub floor: f32,
}

impl Line {
    /// How far above the line a match is.
    pub fn margin(self, keywords: f32, cosine: f32) -> f32 {
        keywords + self.slope * cosine - self.floor
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Thresholds {
    /// For `same`, on coverage. This is the cutoff.
    pub(super) covered: Line,
    /// Added to that for a short record, where naming the service alone scores high.
    pub(super) brevity: f32,
    /// For `same`, on support. The harder test for a long document, which holds words by chance.
    pub(super) supported: Line,
    /// For `same`, on resemblance. It takes the place of support for a report with vectors.
    pub(super) resembling: Option<f32>,
    /// On support.
    pub(super) similar: Line,
    /// On support. Above it, an incident is still shown if it ranks among the first.
    pub(super) weak: Line,
    /// From the embedder's cosines to the local model's.
    factor: f32,
    shift: f32,
    /// Its cosines mean something in any language, and between two.
    pub(super) is_multilingual: bool,
}

const MINI_LM: Thresholds = Thresholds {
    covered: Line { slope: 1.5, floor: 1.28 },
    brevity: 0.16,
    supported: Line { slope: 0.5, floor: 0.6 },
    resembling: Some(0.51),
    similar: Line { slope: 1.0, floor: 0.72 },
    weak: Line { slope: 1.0, floor: 0.45 },
    factor: 1.0,
    shift: 0.0,
    is_multilingual: false,
};

const KEYWORDS: Thresholds = Thresholds {
    covered: Line { slope: 0.0, floor: 0.57 },
    brevity: 0.06,
    supported: Line { slope: 0.0, floor: 0.4 },
    similar: Line { slope: 0.0, floor: 0.25 },
    resembling: None,
    weak: Line { slope: 0.0, floor: 0.1 },
    ..MINI_LM
};

/// Some models put every pair of texts above 0.7, so a cosine moves the keyword lines only a little.
const UNCALIBRATED: Thresholds = Thresholds {
    covered: Line { slope: 0.2, floor: 0.71 },
    brevity: 0.06,
    supported: Line { slope: 0.2, floor: 0.54 },
    similar: Line { slope: 0.3, floor: 0.43 },
    ..KEYWORDS
};

/// What a store must nominate: `coverage + slope * cosine >= floor`, or without a vector,
/// `coverage >= keyword_floor`. Nothing else can be the same problem, bar an equal signature.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cutoff {
    pub slope: f32,
    pub floor: f32,
    pub keyword_floor: f32,
}

impl Thresholds {
    pub fn local() -> Self {
        MINI_LM
    }

    pub fn calibrated(calibration: Calibration) -> Self {
        if !calibration.is_usable() {
            return KEYWORDS;
        }
        let (factor, shift) = calibration.factor_and_shift();
        Self { factor, shift, is_multilingual: calibration.is_multilingual(), ..MINI_LM }
    }

    pub fn uncalibrated() -> Self {
        UNCALIBRATED
    }

    pub fn keywords_only() -> Self {
        KEYWORDS
    }

    /// An embedder's cosine, on the scale of the lines.
    pub(super) fn rescaled(&self, cosine: f32) -> f32 {
        (self.factor * cosine + self.shift).min(1.0)
    }

    /// Whether a wording with this coverage and this cosine of its embedder's can be shown at all.
    pub fn may_be_shown(&self, coverage: f32, cosine: f32) -> bool {
        let cosine = self.rescaled(cosine).max(0.0);
        let support = if self.is_multilingual { coverage.max(cosine) } else { coverage };
        self.weak.margin(support, cosine) >= -ROUNDING
    }

    /// Below this `coverage + slope * cosine`, by the [`Cutoff`]'s slope, nothing is similar.
    pub fn least_affinity_of_a_look_alike(&self) -> f32 {
        match self.is_multilingual || self.covered.slope < self.similar.slope {
            true => 0.0,
            false => self.similar.floor - self.covered.slope * self.shift - ROUNDING,
        }
    }

    /// The stores know only the embedder's own cosines.
    pub(super) fn cutoff(&self) -> Cutoff {
        Cutoff {
            slope: self.covered.slope * self.factor,
            floor: self.covered.floor - self.covered.slope * self.shift - ROUNDING,
            keyword_floor: KEYWORDS.covered.floor - ROUNDING,
        }
    }
}

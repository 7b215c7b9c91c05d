//! Where the lines are drawn, for each embedding model.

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
    /// On support.
    pub(super) similar: Line,
    measured: bool,
}

const MINI_LM: Thresholds = Thresholds {
    covered: Line { slope: 1.5, floor: 1.28 },
    brevity: 0.16,
    supported: Line { slope: 0.5, floor: 0.6 },
    similar: Line { slope: 1.0, floor: 0.72 },
    measured: true,
};

const KEYWORDS: Thresholds = Thresholds {
    covered: Line { slope: 0.0, floor: 0.57 },
    brevity: 0.06,
    supported: Line { slope: 0.0, floor: 0.4 },
    similar: Line { slope: 0.0, floor: 0.25 },
    measured: true,
};

/// Some models put every pair of texts above 0.7, so a cosine moves the keyword lines only a little.
const UNMEASURED: Thresholds = Thresholds {
    covered: Line { slope: 0.2, floor: 0.71 },
    brevity: 0.06,
    supported: Line { slope: 0.2, floor: 0.54 },
    similar: Line { slope: 0.3, floor: 0.43 },
    measured: false,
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
    pub fn for_model(name: &str) -> Self {
        let bare = name.rsplit('/').next().unwrap_or(name);
        if bare.eq_ignore_ascii_case("all-MiniLM-L6-v2") { MINI_LM } else { UNMEASURED }
    }

    pub fn keywords_only() -> Self {
        KEYWORDS
    }

    pub fn is_measured(&self) -> bool {
        self.measured
    }

    pub(super) fn cutoff(&self) -> Cutoff {
        Cutoff {
            slope: self.covered.slope,
            floor: self.covered.floor - ROUNDING,
            keyword_floor: KEYWORDS.covered.floor - ROUNDING,
        }
    }
}

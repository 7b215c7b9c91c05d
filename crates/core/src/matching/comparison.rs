//! One query against one incident.

use std::cmp::Reverse;

use serde::Serialize;

use super::conflict::{self, Conflict};
use super::overlap::{self, Overlap};
use super::text::{Analysis, Text};
use super::{NeedleSet, Query, Statistics, Thresholds};
use crate::{
    domain::{Description, words},
    sorting::Sorting,
};

/// A query must weigh as much as two rare ones, or as this share of all that the incident says.
const ENOUGH_WEIGHT: f32 = 2.0;
const ENOUGH_SHARE: f32 = 0.35;
/// What each reason for doubt adds to both lines for `same`.
const DOUBT: f32 = 0.15;
/// What a conflict leaves of a match's strength.
const WEAKENED: f32 = 0.85;
/// How much more meaning counts than keywords.
const MEANING: f32 = 2.0;
/// The title's share of the keywords' part, and the opening's share of the meaning's.
const TITLE: f32 = 0.25;
const OPENING: f32 = 1.0 / 3.0;
/// A cosine that two unrelated incidents often reach.
const CHANCE: f32 = 0.3;
const WORDS_EXPLAINED: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Unrelated,
    /// Shown as similar, but too slight for the gate: it bears on no verdict.
    Weak,
    Similar,
    Same,
}

#[derive(Debug, Clone)]
pub struct Comparison {
    pub relation: Relation,
    /// From 0 to 1, from the two texts alone.
    pub strength: f32,
    /// The query's needles that the incident holds, and is shown for.
    pub hits: NeedleSet,
    hit_words: Vec<String>,
    pub(super) overlap: Overlap,
    signature: Option<&'static str>,
    shared_words: Vec<String>,
    /// Of the nearest passage, as far as it is trusted.
    cosine: Option<f32>,
    /// Of the title and symptoms.
    opening_cosine: f32,
    /// It has a story, in passages of its own.
    is_report: bool,
    /// One of the two is in English and the other is not, and the embedder knows both.
    pub is_translated: bool,
    slope: f32,
    /// 1 when the query says enough; less for one such as "errors".
    substance: f32,
    padding: f32,
    other_alert: bool,
    conflicts: Vec<Conflict>,
}

impl Query {
    /// `cosines` has one entry for each of the incident's passages, or none without vectors.
    pub fn compare(&self, d: &Description, cosines: &[f32], thresholds: &Thresholds) -> Comparison {
        let incident = Analysis::new(d);
        let overlap = Overlap::new(self, &incident);
        // To an English model, any two texts in another language look alike.
        let most = if self.english || thresholds.is_multilingual { 1.0 } else { overlap.coverage };
        let finite = cosines.iter().filter(|cosine| cosine.is_finite());
        let mut trusted = finite.map(|cosine| thresholds.rescaled(*cosine).min(most));
        let cosine = trusted.clone().reduce(f32::max);
        let lines = if cosine.is_some() { *thresholds } else { Thresholds::keywords_only() };
        let enough = ENOUGH_SHARE * incident.weight_up_to(ENOUGH_WEIGHT / ENOUGH_SHARE);
        let other_alert = conflict::of_alerts(&self.analysis, &incident);
        let signature = self.shared_signature(&incident).filter(|_| !other_alert);
        let mut comparison = Comparison {
            relation: Relation::Same,
            strength: 1.0,
            hits: 0,
            hit_words: Vec::new(),
            signature,
            shared_words: self.shared_words(&overlap),
            cosine,
            opening_cosine: trusted.next().unwrap_or(0.0),
            is_report: cosines.len() > 1,
            is_translated: lines.is_multilingual
                && self.english != incident.opening().all(Text::is_english),
            slope: lines.similar.slope,
            substance: (self.weight / enough.max(f32::EPSILON)).min(1.0),
            padding: self.padding(),
            other_alert,
            conflicts: Vec::new(),
            overlap,
        };
        if signature.is_none() {
            comparison.conflicts = conflict::of_texts(&self.analysis, &incident);
            if comparison.is_same(&lines) {
                comparison.conflicts.extend(conflict::of_templates(&self.analysis, &incident));
            }
            if comparison.is_same(&lines) && self.english && !comparison.is_translated {
                comparison.conflicts.extend(conflict::of_complaints(&self.analysis, &incident));
            }
            comparison.relation = comparison.relation(&lines, self.needles().is_one_name());
            comparison.strength = comparison.own_strength();
        }
        comparison
    }

    /// Adds the literal hits in an incident's searchable text. They make it weak at most.
    pub fn add_hits(&self, to: &mut Comparison, text: &str, statistics: &Statistics) {
        let needles = self.needles();
        to.hits = needles.found_in(text.as_bytes()) & needles.telling(statistics);
        let named = needles.rarest_first(to.hits, statistics).into_iter().take(WORDS_EXPLAINED);
        to.hit_words = named.map(|(_, needle)| words::excerpt(&needle.written, 60)).collect();
        if to.hits != 0 {
            to.relation = to.relation.max(Relation::Weak);
        }
    }

    fn shared_signature(&self, incident: &Analysis) -> Option<&'static str> {
        let shared = incident.signatures.iter().find(|hash| self.signatures().contains(hash))?;
        Some(match Some(*shared) == incident.alert_signature {
            true => "the same alert name",
            false => "the same signature: equal but for hosts, ids, times and counts",
        })
    }

    /// As the query spells them, the most telling first.
    fn shared_words(&self, overlap: &Overlap) -> Vec<String> {
        let mut words: Vec<(f32, &str)> = Vec::new();
        for text in self.analysis.opening() {
            for word in text.terms.chunk_by(|a, b| a.token == b.token).take(500) {
                let worth = word.iter().filter_map(|term| {
                    let at = overlap::position(self.terms(), term)?;
                    Some(self.terms().get(at)?.1 * overlap.credits.get(at)?)
                });
                let token = word.first().and_then(|term| text.tokens.get(term.token));
                words.extend(token.map(|token| (worth.sum(), &*token.text)));
            }
        }
        words.retain(|(worth, _)| *worth > 0.0);
        words.order_by_key(|(worth, word)| (Reverse(worth.to_bits()), *word));
        words.dedup_by_key(|(_, word)| *word);
        words.into_iter().take(WORDS_EXPLAINED).map(|(_, word)| word.to_owned()).collect()
    }
}

impl Comparison {
    /// For two rules that share a stand-in name.
    pub fn mark_as_other_alert(&mut self) {
        self.relation = self.relation.min(Relation::Similar);
        (self.signature, self.other_alert) = (None, true);
        self.strength = self.own_strength();
    }

    /// Why the match was made, and what speaks against it, a short line each.
    pub fn explain(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.signature.map(str::to_owned));
        lines.push(match self.shared_words.is_empty() {
            true => "no shared keywords".to_owned(),
            false => format!(
                "shares {:.0}% of the keywords: {}",
                self.overlap.coverage * 100.0,
                self.shared_words.join(", ")
            ),
        });
        if self.relation == Relation::Weak && !self.hit_words.is_empty() {
            lines.push(format!("holds {}", self.hit_words.join(", ")));
        }
        lines.extend(self.cosine.map(|cosine| format!("meaning: cosine {cosine:.2}")));
        lines.extend(self.other_alert.then(|| "a different alert name".to_owned()));
        lines.extend(self.conflicts.iter().map(Conflict::to_string));
        if self.signature.is_none() && self.substance < 1.0 {
            lines.push("the symptoms say too little to be sure".to_owned());
        }
        if self.relation == Relation::Weak {
            lines.push("too slight a match to bear on any verdict".to_owned());
        }
        lines
    }

    fn is_same(&self, lines: &Thresholds) -> bool {
        let cosine = self.cosine.unwrap_or(0.0);
        let covered = lines.covered.margin(self.overlap.coverage, cosine)
            - lines.brevity * self.overlap.brevity;
        // Some passage of a long report is near any query, so its symptoms and title must be too.
        let supported = match lines.resembling.filter(|_| self.is_report) {
            Some(floor) => (self.resemblance(self.support()) - floor) * (1.0 + MEANING),
            None => lines.supported.margin(self.support(), cosine),
        };
        let ruled_out = self.other_alert || self.conflicts.iter().any(|conflict| conflict.decisive);
        !ruled_out
            && self.substance >= 1.0
            && covered.min(supported) >= DOUBT * (self.conflicts.len() as f32 + self.padding)
    }

    fn relation(&self, lines: &Thresholds, is_lookup: bool) -> Relation {
        let (support, cosine) = (self.support() * self.substance, self.cosine.unwrap_or(0.0));
        if self.is_same(lines) {
            Relation::Same
        } else if lines.similar.margin(support, cosine) >= 0.0 {
            Relation::Similar
        } else if lines.weak.margin(support, cosine) >= 0.0 && !is_lookup {
            Relation::Weak
        } else {
            Relation::Unrelated
        }
    }

    /// Two languages share no keywords, so there the meaning stands in for them.
    fn support(&self) -> f32 {
        let meaning = self.cosine.filter(|_| self.is_translated);
        self.overlap.support.max(meaning.map_or(0.0, |cosine| cosine - CHANCE))
    }

    fn own_strength(&self) -> f32 {
        let meaning = self.slope * self.cosine.unwrap_or(0.0);
        self.weakened((self.support() * self.substance + meaning) / (1.0 + self.slope))
    }

    /// Keywords and meaning together, each with a share for what the incident says was seen.
    pub(super) fn resemblance(&self, support: f32) -> f32 {
        // A short record is no worse a match for having a title.
        let title = self.overlap.title.filter(|own| *own > support || self.overlap.brevity < 0.5);
        let keywords = (1.0 - TITLE) * support + TITLE * title.unwrap_or(support);
        let meaning = (1.0 - OPENING) * self.cosine.unwrap_or(0.0) + OPENING * self.opening_cosine;
        let weight = MEANING * self.slope;
        (keywords * self.substance + weight * meaning) / (1.0 + weight)
    }

    /// From 0 to 1.
    pub(super) fn weakened(&self, score: f32) -> f32 {
        let disputed = self.other_alert || !self.conflicts.is_empty();
        (score * if disputed { WEAKENED } else { 1.0 }).clamp(0.0, 1.0)
    }

    pub(super) fn has_equal_signature(&self) -> bool {
        self.signature.is_some()
    }
}

//! The few sentences that say what was seen.

use super::{
    Line, LineShape,
    learned::{Scores, ranked},
};
use crate::lexicon::{
    overlap,
    text::{self, patterns},
};

const MOST_SENTENCES: usize = 4;
const MOST_CHARS: usize = 600;
/// After the best sentence, one must be this likely to be a symptom, and this much of the best.
const LEAST: f32 = 0.15;
const LEAST_SHARE: f32 = 0.5;
/// Of their words, how many two sentences share if one only repeats the other.
const ALIKE: f32 = 0.75;

patterns! {
    /// The date and time with which a timeline's entry starts.
    STAMP = r"^(?:[^a-z]*(?:\b|\d)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b)?
        [^a-z]*\d[:h.]\d\d(?::\d\d)?(?: ?[ap]m\b)?(?: ?(?:utc|gmt|z|[pmce][sd]?t|ces?t|bst)\b)?[\])]?[ |:,–—-]+";
    CLAUSE_OF_CAUSE = r",? \b(?:due to|because|(?:which |and )?(?:was|were) caused by|as a result of)\b";
}

/// In the order of the report.
pub(super) fn likeliest(lines: &[Line], scores: &[Scores]) -> String {
    let is_told = |(at, _): &(usize, f32)| {
        let is_remedy = scores.get(*at).is_some_and(|score| score.remedy > score.symptom.max(0.5));
        let has_words = |line: &Line| {
            text::word_count(line.text) >= if line.shape == LineShape::Heading { 4 } else { 2 }
        };
        !is_remedy && lines.get(*at).is_some_and(has_words)
    };
    let ranked: Vec<_> =
        ranked(scores.iter().map(|score| score.symptom)).into_iter().filter(is_told).collect();
    let least = ranked.first().map_or(0.0, |(_, best)| best.min(LEAST.max(best * LEAST_SHARE)));
    let likely = ranked.into_iter().take_while(|(_, chance)| *chance >= least);
    joined(likely.map(|(at, _)| at), lines)
}

/// The first of these lines that fit, without their times and causes.
pub(super) fn joined(chosen: impl Iterator<Item = usize>, lines: &[Line]) -> String {
    let (mut kept, mut room) = (Vec::<(usize, &str)>::new(), MOST_CHARS);
    for (at, line) in chosen.filter_map(|at| Some((at, lines.get(at)?))) {
        let seen = text::clip(what_was_seen(line.text), MOST_CHARS);
        let length = seen.chars().count();
        if kept.len() < MOST_SENTENCES
            && length <= room
            && kept.iter().all(|(_, known)| overlap(known, seen) < ALIKE)
        {
            kept.push((at, seen));
            room -= length;
        }
    }
    kept.sort_unstable();
    let ended = |(_, seen): (usize, &str)| {
        format!("{seen}{}", if seen.ends_with(['.', '!', '?']) { ' ' } else { '\n' })
    };
    kept.into_iter().map(ended).collect::<String>().trim_end().to_owned()
}

fn what_was_seen(sentence: &str) -> &str {
    let entry = text::after(sentence, STAMP.find(sentence).map_or(0, |stamp| stamp.end()));
    let effect =
        CLAUSE_OF_CAUSE.find(entry).map_or(entry, |cause| text::before(entry, cause.start()));
    [effect, entry]
        .into_iter()
        .find(|part| text::word_count(part) >= 4)
        .unwrap_or(if entry.is_empty() { sentence } else { entry })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reading::Section;

    #[test]
    fn times_causes_and_repeats_are_left_out() {
        let texts = [
            "27 July 2021 14:37 UTC - The shop's health check is DOWN",
            "[9:05 am] The shop's health check is down.",
            "May 3, 10:00 | Orders failed at 10:05 for everyone, because the disk was full.",
            "Market 5 at 10:00 gave 0.25% errors.",
        ];
        let (section, shape) = (Section::Timeline, LineShape::Text);
        let lines = texts.map(|text| Line { text, section, shape, starts_paragraph: true });
        assert_eq!(
            joined([3, 0, 1, 2].into_iter(), &lines),
            "The shop's health check is DOWN\nOrders failed at 10:05 for everyone\nMarket 5 at 10:00 gave 0.25% errors."
        );
    }
}

//! What the learned reader is told about a sentence besides its words. Retrain after any change.

use super::{Line, LineShape, Section, rules};
use crate::{
    domain::{Kind, Outcome},
    lexicon::{remedies, text::patterns},
};

const SECTIONS: [Section; 13] = [
    Section::Opening,
    Section::Summary,
    Section::Symptoms,
    Section::Cause,
    Section::Background,
    Section::Timeline,
    Section::Tried,
    Section::DidNotWork,
    Section::Resolution,
    Section::Lessons,
    Section::FollowUp,
    Section::Appendix,
    Section::Other,
];

patterns! {
    TIMED = r"^.{0,24}\b\d\d?[:h]\d\d\b";
}

/// A row of equal length for each line.
pub fn of(lines: &[Line]) -> Vec<Vec<f32>> {
    let found = rules::follow(lines);
    let row = |(at, line): (usize, &Line)| {
        let own: Vec<_> = found.iter().filter(|remedy| remedy.line == at).collect();
        let (cues, named) = (rules::cues::find(line.text), remedies::kinds_named(line.text));
        let has_cue = |outcome, is_verdict| {
            cues.iter().any(|cue| (cue.outcome, cue.is_verdict) == (outcome, is_verdict))
        };
        let flags = (SECTIONS.map(|section| line.section == section).into_iter())
            .chain([line.shape == LineShape::Heading, line.shape == LineShape::Code])
            .chain([line.starts_paragraph, TIMED.is_match(line.text), line.text.ends_with('?')])
            .chain(Outcome::ALL.map(|outcome| has_cue(outcome, true)))
            .chain(Outcome::ALL.map(|outcome| has_cue(outcome, false)))
            .chain(Outcome::ALL.map(|outcome| own.iter().any(|one| one.outcome == outcome)))
            .chain([own.iter().any(|one| one.is_stated)])
            .chain(Kind::ALL.map(|kind| own.iter().any(|one| one.kind == kind)))
            .chain(Kind::ALL.map(|kind| named.contains(&kind)));
        let scaled = |count: usize| (count as f32).ln_1p() / 5.0;
        let amounts = [
            at as f32 / lines.len() as f32,
            scaled(at),
            scaled(lines.len()),
            scaled(line.text.len()),
        ];
        amounts.into_iter().chain(flags.map(f32::from)).collect()
    };
    lines.iter().enumerate().map(row).collect()
}

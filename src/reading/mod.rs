//! Reads what was seen, what was tried and how it went, from English sentences.
//!
//! `rules` find what a sentence states outright. `claims` is what a chat model may say.

pub mod claims;
pub mod features;
mod remedy;
mod rules;

use crate::{
    domain::{Attempt, Outcome},
    lexicon::text,
};

const QUOTE_CHARS: usize = 400;
/// The learned reader stops here, which bounds its time. The rules read on.
pub const MOST_LINES: usize = 600;

/// What a heading says about the lines under it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    /// Before any heading.
    Opening,
    Summary,
    Symptoms,
    Cause,
    Background,
    Timeline,
    Tried,
    DidNotWork,
    Resolution,
    Lessons,
    FollowUp,
    Appendix,
    /// Its heading says nothing known.
    Other,
}

impl Section {
    /// It looks back: a step counts only with a verdict in its own sentence.
    fn is_commentary(self) -> bool {
        matches!(self, Self::Cause | Self::Lessons | Self::Appendix)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineShape {
    Text,
    Heading,
    Code,
}

/// One sentence of a report, or one line of its code.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub section: Section,
    pub shape: LineShape,
    pub starts_paragraph: bool,
}

/// The attempts in a report by the rules alone, in the order of the story.
pub fn attempts(lines: &[Line]) -> Vec<Attempt> {
    remedy::attempts(rules::remedies(lines), lines)
}

pub fn quote(sentence: &str) -> &str {
    text::clip(sentence, QUOTE_CHARS)
}

/// The outcome in a few free words, such as a table's "errors continued".
pub fn outcome_in(remark: &str) -> Outcome {
    let outcomes: Vec<_> = rules::cues::find(quote(remark)).iter().map(|cue| cue.outcome).collect();
    match (outcomes.first(), outcomes.iter().max()) {
        (Some(Outcome::Success), Some(Outcome::Failure)) => Outcome::Temporary,
        (_, worst) => worst.copied().unwrap_or_default(),
    }
}

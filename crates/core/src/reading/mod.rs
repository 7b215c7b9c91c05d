//! Reads what was seen, what was tried and how it went, from English sentences.
//!
//! `rules` find what a sentence states outright. `learned` turns a network's scores, for which the
//! rules give `features`, into the rest. `claims` does the same for a chat model's answer.

pub mod claims;
pub mod features;
mod learned;
mod phrase;
mod remedy;
mod rules;
mod stated;
mod symptoms;

pub use learned::{Scores, findings};

use crate::{
    domain::{Attempt, Incident, Outcome, Passage, words},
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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line<'a> {
    pub text: &'a str,
    pub section: Section,
    pub shape: LineShape,
    pub starts_paragraph: bool,
}

/// What a reader made of a report.
#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// Empty if it found none.
    pub symptoms: String,
    pub attempts: Vec<Attempt>,
    pub passages: Vec<Passage>,
}

impl Findings {
    /// Replaces what an earlier reader found, and nothing that the record's writer gave as such.
    pub fn apply(self, record: &mut Incident, reader: &str) {
        let Some(read) = &mut record.extraction else { return };
        reader.clone_into(&mut read.by);
        if read.symptoms && !self.symptoms.is_empty() {
            record.symptoms = self.symptoms;
        }
        // Beside a table of attempts, guessed lines would only contradict it.
        if read.attempts {
            (record.attempts, record.passages) = (self.attempts, self.passages);
        }
    }
}

/// The learned reader knows no other language, and would point at lines at random.
pub fn is_english(lines: &[Line]) -> bool {
    const ENGLISH: &str = "the and was were to of is it we that for with not on at";
    const OTHERS: &str = "der das und nicht wurde ist mit auf le la les et des une est pas el los las \
        que del una por não foi uma il che della het een niet och att inte się nie ve bir için ile yang dan";
    let prose = || lines.iter().filter(|line| line.shape != LineShape::Code).map(|line| line.text);
    let letters = || prose().flat_map(str::chars).filter(|c| c.is_alphabetic());
    let words: Vec<_> = prose().flat_map(words::split).collect();
    let count = |list| {
        let list = words::split(list);
        words.iter().filter(|word| list.contains(word)).count()
    };
    letters().filter(|c| !c.is_ascii()).count() * 20 < letters().count()
        && count(OTHERS) <= count(ENGLISH)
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

//! Reads what was tried, and how it went, from English sentences.
//!
//! `steps` finds what people did and `cues` how things went; `thread` pairs them within a section,
//! `implied` fills the gaps, and `retelling` joins the sections into one story.

pub mod claims;
mod cues;
mod grammar;
mod implied;
mod remedy;
mod retelling;
mod senses;
mod setback;
mod steps;
mod thread;
mod tokens;

#[cfg(test)]
mod tests;

use remedy::{Remedy, Support};

use crate::{
    domain::{Attempt, Basis, MOST_ATTEMPTS, Outcome},
    lexicon::text,
};

const QUOTE_CHARS: usize = 300;

/// What a section's heading says about the steps in it. The first that has any sets their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectionKind {
    Timeline,
    Tried,
    DidNotWork,
    /// Running text under no telling heading.
    Narrative,
    /// Steps here worked unless it says otherwise.
    Resolution,
    /// A step counts only with its outcome.
    Summary,
    /// Causes and lessons: a step counts only with a verdict in its own sentence.
    Commentary,
}

/// The attempts in a document's paragraphs, in the order of the story.
pub fn attempts(paragraphs: &[(SectionKind, &str)]) -> Vec<Attempt> {
    let mut sections: Vec<_> = paragraphs.iter().map(|(section, _)| *section).collect();
    sections.sort_unstable();
    sections.dedup();
    let mut story: Vec<Remedy> = Vec::new();
    for section in sections {
        let entries: Vec<_> =
            paragraphs.iter().filter(|(v, _)| *v == section).map(|(_, text)| *text).collect();
        let mut steps = thread::follow(section, &entries);
        implied::settle(section, &mut steps);
        implied::drop_doubtful(section, &mut steps);
        let steps = retelling::without_repeats(steps);
        if story.is_empty() {
            story = steps;
        } else {
            retelling::merge(&mut story, steps);
        }
    }
    implied::credit_last_remedy(&mut story, paragraphs);
    // Where a fix with a kind is known, the other things done around it are details.
    let has_named_fix = story.iter().any(|remedy| remedy.has_kind() && remedy.worked());
    story.retain(|remedy| {
        !(has_named_fix
            && !remedy.has_kind()
            && remedy.worked()
            && remedy.support < Support::Stated)
    });
    story.into_iter().take(MOST_ATTEMPTS).map(attempt).collect()
}

fn attempt(remedy: Remedy) -> Attempt {
    Attempt {
        action: remedy.step.action,
        kind: remedy.step.kind,
        outcome: remedy.outcome,
        quote: quote(remedy.sentence).to_owned(),
        basis: Basis::Prose,
        ..Attempt::default()
    }
}

pub fn quote(sentence: &str) -> &str {
    text::clip(sentence, QUOTE_CHARS)
}

/// The outcome in a few free words, such as a table's "errors continued".
pub fn outcome_in(remark: &str) -> Outcome {
    let outcomes: Vec<_> = cues::find(quote(remark)).iter().map(|cue| cue.outcome).collect();
    match (outcomes.first(), outcomes.iter().max()) {
        (Some(Outcome::Success), Some(Outcome::Failure)) => Outcome::Temporary,
        (_, worst) => worst.copied().unwrap_or_default(),
    }
}

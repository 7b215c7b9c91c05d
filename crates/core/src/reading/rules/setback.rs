//! Failures told by contrast alone: "we rebooted it, but the disk would not mount".

use super::{cues, steps::Step};
use crate::{
    domain::Outcome,
    lexicon::text::{self, patterns},
};

patterns! {
    CONTRAST = r"\b(?:but|however|only to)\b";
    REGRET = r"^(?:[^a-z]|[ap]m\b|utc\b)*(?:unfortunately|sadly|alas)\b";
    TRYING = r"\b(?:tr(?:y|ies|ied|ying)|attempt\w*)\b";
    BAD_NEWS = r"n['’]t\b|\b(?:not|no|never|cannot|unable|again|fail\w*|crash\w*|stuck|hung|hangs?
        |time[sd] out|unhealthy|unresponsive|oom\w*|r[au]ns? out|blocked|overwhelm\w*|unrelated)\b";
    /// A fix that took long, or had a price, is still a fix.
    RESERVATION = r"^ not (?:the|on|in|for)\b|\b(?:t(?:ook|akes?)|tell|inform\w*|slow(?:ly|er)|yet|not before
        |data loss|lost|notif\w+|communicat\w+|document\w*|forg[eo]t\w*|some|all|should|will|may|might|long[- ]term)\b";
}

/// Whether the step's own sentence goes on to say that it came to nothing.
pub fn follows(step: &Step, sentence: &str) -> bool {
    let Some(contrast) = CONTRAST.find_at(sentence, step.span.start) else { return false };
    let rest = text::after(sentence, contrast.end());
    let is_trial = TRYING.is_match(text::before(sentence, contrast.start()));
    (is_trial || BAD_NEWS.is_match(rest)) && is_unrelieved(rest)
}

/// Whether the sentence says so of the one before it.
pub fn opens(sentence: &str) -> bool {
    REGRET.is_match(sentence) && BAD_NEWS.is_match(sentence) && is_unrelieved(sentence)
}

fn is_unrelieved(news: &str) -> bool {
    let statement = news.split_once(" so ").map_or(news, |(statement, _)| statement);
    !RESERVATION.is_match(statement)
        && !cues::KNOWLEDGE.is_match(statement)
        && cues::find(statement).iter().all(|cue| cue.outcome > Outcome::Unknown)
}

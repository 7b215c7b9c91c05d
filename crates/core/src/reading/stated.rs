//! Where the rules and the network disagree: the rules win on plain words, and lose on long sentences.

use super::{Line, Section, learned::Scores, remedy::Remedy, rules::cues};
use crate::{domain::Outcome, lexicon::text};

/// Below this, a sentence tells of no such thing, whatever the rules found in it.
const VETO: f32 = 0.1;
/// The rules seldom misread a sentence of up to so many words.
const PLAIN_WORDS: usize = 16;

fn is_plain(line: &Line) -> bool {
    line.section == Section::DidNotWork || text::word_count(line.text) <= PLAIN_WORDS
}

/// Those of the rules' remedies whose outcome is stated, and that stand.
pub(super) fn believed(found: &[Remedy], lines: &[Line], scores: &[Scores]) -> Vec<Remedy> {
    let stands = |remedy: &&Remedy| {
        lines.get(remedy.line).zip(scores.get(remedy.line)).is_none_or(|(line, score)| match remedy
            .outcome
        {
            Outcome::Success => score.fix >= VETO,
            Outcome::Unknown => false,
            _ => score.setback >= VETO || is_plain(line),
        })
    };
    found.iter().filter(|remedy| remedy.is_stated).filter(stands).cloned().collect()
}

/// The scores, without a guess that a line's own words, remedies or heading contradict.
pub(super) fn heeded(stated: &[Remedy], lines: &[Line], scores: &[Scores]) -> Vec<Scores> {
    let heed = |(at, (line, score)): (usize, (&Line, &Scores))| {
        let own = stated.iter().filter(|one| one.line == at).map(|one| one.outcome);
        let listed = (line.section == Section::DidNotWork).then_some(Outcome::Failure);
        let (cues, mut score) = (cues::find(line.text), score.clone());
        let mut news: Vec<_> = own.chain(listed).collect();
        if news.is_empty() && !cues.iter().any(|cue| cue.is_verdict) {
            return score;
        }
        news.extend(cues.iter().map(|cue| cue.outcome));
        if news.iter().all(|one| *one > Outcome::Unknown)
            && (is_plain(line) || score.setback > score.fix)
        {
            score.fix = 0.0;
        } else if news.iter().all(|one| *one == Outcome::Success)
            && (is_plain(line) || score.fix > score.setback)
        {
            score.setback = 0.0;
        }
        score
    };
    lines.iter().zip(scores).enumerate().map(heed).collect()
}

/// Whether a line says that something was the fix, though perhaps in words that name no kind.
pub(super) fn names_the_fix(line: &Line) -> bool {
    line.section == Section::Resolution
        || cues::find(line.text).iter().any(|cue| cue.outcome == Outcome::Success)
}

/// The change that set the incident off is worded like a remedy.
pub(super) fn tells_the_onset(line: &Line) -> bool {
    crate::lexicon::text::patterns! {
        ONSET = r"\b(?:and|then|when) (?:\w+ ){1,4}(?:began|started) (?:to )?(?:fail|crash|tim(?:e|ing) out|return)";
    }
    ONSET.is_match(line.text)
}

//! Follows a section sentence by sentence, pairing each cue with the steps that it speaks of.

use super::{
    SectionKind,
    cues::{self, Cue},
    grammar::Reading,
    remedy::{Place, Remedy, Support},
    setback,
    steps::{self, Step},
};
use crate::{
    domain::{Kind, MOST_ATTEMPTS, Outcome},
    lexicon::text::{self, patterns},
};

/// How many sentences on a cue can still be about a step.
const VERDICT_REACH: usize = 3;
const RECOVERY_REACH: usize = 20;
const SENTENCE_CHARS: usize = 1_000;

patterns! {
    CONTRAST = r"\b(?:but|however|yet|after)\b";
    TURN = r"\b(?:but|so|however|instead)\b";
    /// Work for the future, even when it is already done.
    PREVENTION = r"\b(?:(?:prevent|avoid)\w* (?:\w+ ){0,4}(?:re-?o?c?curr\w+|similar|again|repeat)|future
        |ha(?:ve|s) since|going forward|long(?:er)?[- ]term|(?:are|re) (?:also )?working (?:to|on))\b";
    ALL_STEPS = r"\b(?:neither|none of)\b|^nothing\b";
    /// What stands before a verdict that has no subject of its own.
    BACK_REFERENCE = r"(?:^|[,;:–—>→-]|\b(?:this|that|it|which|but|and|with))
        [ ]?(?:(?:also|finally|still|only|did|does|has|had|was|is|there) ?)*$";
}

pub fn follow<'a>(section: SectionKind, entries: &[&'a str]) -> Vec<Remedy<'a>> {
    let mut thread =
        Thread { section, remedy: Vec::new(), place: Place::default(), has_seen_trouble: false };
    for entry in entries {
        thread.place.entry += 1;
        for sentence in text::sentences(entry) {
            thread.place.sentence += 1;
            if thread.remedy.len() < MOST_ATTEMPTS && !sentence.ends_with('?') {
                thread.read(text::clip(sentence, SENTENCE_CHARS));
            }
        }
    }
    thread.remedy
}

struct Thread<'a> {
    section: SectionKind,
    remedy: Vec<Remedy<'a>>,
    place: Place,
    has_seen_trouble: bool,
}

impl<'a> Thread<'a> {
    fn read(&mut self, sentence: &'a str) {
        let mut steps = steps::find(sentence);
        if !self.has_seen_trouble
            && matches!(
                self.section,
                SectionKind::Timeline | SectionKind::Narrative | SectionKind::Summary
            )
        {
            // What was done before the first sign of trouble brought it on.
            if let Some(onset) = cues::ONSET.find(sentence) {
                self.remedy.retain(|remedy| !remedy.is_open());
                steps.retain(|step| step.span.start > onset.start());
            }
            self.has_seen_trouble = cues::TROUBLE.is_match(sentence);
            if !self.has_seen_trouble && cues::find(sentence).is_empty() {
                steps.retain(|step| !is_routine(step));
            }
        }
        if steps.is_empty() && self.remedy.is_empty() {
            return;
        }
        let cues = cues::find(sentence);
        steps.retain(|step| self.counts(step, sentence, &cues));
        let is_regret = steps.is_empty() && cues.is_empty() && setback::opens(sentence);
        let mut cues = cues.iter().peekable();
        let mut ahead = None;
        for step in steps {
            while let Some(cue) = cues.next_if(|cue| cue.span.start <= step.span.start) {
                ahead = Some(cue).filter(|cue| cue.looks_ahead && !self.has_open_step_here());
                if ahead.is_none() {
                    self.apply(cue, sentence);
                }
            }
            self.add(step, sentence, ahead);
        }
        cues.for_each(|cue| self.apply(cue, sentence));
        self.note_setbacks(is_regret);
    }

    fn note_setbacks(&mut self, is_regret: bool) {
        let here = self.place.sentence;
        let since = here - usize::from(is_regret);
        for remedy in
            self.remedy.iter_mut().rev().take_while(|remedy| remedy.place.sentence >= since)
        {
            if remedy.is_open()
                && remedy.has_kind()
                && !remedy.step.is_under_way
                && (is_regret || setback::follows(&remedy.step, remedy.sentence))
            {
                remedy.is_judged_in_place = !is_regret;
                remedy.settle(Outcome::Failure, Support::Observed);
            }
        }
    }

    fn counts(&self, step: &Step, sentence: &str, cues: &[Cue]) -> bool {
        let start = step.span.start;
        let lead = text::before(sentence, start);
        let is_part_of =
            |cue: &Cue| cue.span.start == start || !cue.is_verdict && cue.span.contains(&start);
        let is_judged_by = |cue: &Cue| match step.kind {
            _ if cue.span.start <= start => cue.looks_ahead && cue.span.end <= start,
            Kind::Other => is_verdict_on(step, cue, sentence),
            _ => cue.is_verdict || cue.outcome == Outcome::Success || CONTRAST.is_match(sentence),
        };
        let is_listed = matches!(
            self.section,
            SectionKind::Tried | SectionKind::DidNotWork | SectionKind::Resolution
        ) && step.kind != Kind::Other
            && text::word_count(lead) <= 3;
        let is_trigger = cues.is_empty() && steps::has_consequence(sentence, step);
        let is_prevention = PREVENTION.is_match(sentence) && !cues.iter().any(|cue| cue.is_verdict);
        !is_trigger
            && !is_prevention
            && !cues.iter().any(is_part_of)
            && (step.reading == Reading::Done
                || is_listed
                || cues.iter().any(is_judged_by)
                || cues::CONCESSION.is_match(lead))
    }

    fn has_open_step_here(&self) -> bool {
        self.remedy
            .last()
            .is_some_and(|last| last.place.sentence == self.place.sentence && last.is_open())
    }

    fn add(&mut self, step: Step, sentence: &'a str, ahead: Option<&Cue>) {
        let (outcome, support) = match ahead {
            _ if cues::CONCESSION.is_match(text::before(sentence, step.span.start)) => {
                (Outcome::Failure, Support::Stated)
            }
            Some(cue)
                if cue.is_verdict
                    && (step.kind != Kind::Other || cue.outcome == Outcome::Success) =>
            {
                (cue.outcome, Support::Stated)
            }
            Some(cue) => (cue.outcome, Support::Observed),
            None => (Outcome::Unknown, Support::None),
        };
        let is_judged_in_place = ahead.is_some();
        self.remedy.push(Remedy {
            step,
            outcome,
            support,
            sentence,
            place: self.place,
            is_judged_in_place,
        });
    }

    /// A cue speaks of the latest steps: those of its own sentence, else of the last one with any.
    fn apply(&mut self, cue: &Cue, sentence: &str) {
        let here = self.place.sentence;
        let is_recovery = cue.outcome == Outcome::Success && !cue.is_verdict;
        // A recovery is owed to the last real remedy, not to the tidying after it.
        let is_tidying = |remedy: &Remedy| {
            is_recovery && !remedy.has_kind() && remedy.is_open() && remedy.place.sentence != here
        };
        let Some(latest) = self.remedy.iter().rposition(|remedy| !is_tidying(remedy)) else {
            return;
        };
        let Some((last, last_start, has_open)) = self
            .remedy
            .get(latest)
            .map(|remedy| (remedy.place, remedy.step.span.start, remedy.is_open()))
        else {
            return;
        };
        if here - last.sentence > self.reach(cue, last) {
            return;
        }
        let lead = sentence.get(last_start..cue.span.end).unwrap_or_default();
        if last.sentence == here && cue.outcome != Outcome::Success && gives_the_reason(lead) {
            return;
        }
        let is_about_all =
            cue.is_verdict && cue.outcome == Outcome::Failure && ALL_STEPS.is_match(sentence);
        let is_meant = |remedy: &&mut Remedy| {
            let is_beside_last =
                remedy.place.entry == last.entry && last.sentence - remedy.place.sentence <= 1;
            remedy.place.sentence == last.sentence || is_about_all || is_recovery && is_beside_last
        };
        for remedy in self.remedy.iter_mut().take(latest + 1).rev().take_while(is_meant) {
            // In "we tried one thing, but then did another, which worked", only the last did.
            let between = sentence.get(remedy.step.span.start..last_start).unwrap_or_default();
            if remedy.place.sentence == here && !is_about_all && TURN.is_match(between) {
                break;
            } else if remedy.is_open() {
                settle(remedy, cue, sentence, here - remedy.place.sentence);
            } else if has_open {
                break;
            } else {
                revise(remedy, cue, remedy.place.sentence == here);
            }
        }
    }

    fn reach(&self, cue: &Cue, step: Place) -> usize {
        match self.section {
            SectionKind::Commentary => 0,
            // The next paragraph may be another section, which tells the story from its start.
            SectionKind::Summary
                if self.place.entry != step.entry
                    && !cue.is_verdict
                    && cue.outcome != Outcome::Success =>
            {
                0
            }
            SectionKind::Resolution if cue.outcome == Outcome::Failure && !cue.is_verdict => 1,
            SectionKind::Timeline if cue.outcome == Outcome::Success => RECOVERY_REACH,
            SectionKind::Timeline if self.place.entry - step.entry <= 1 => 2 * VERDICT_REACH,
            _ => VERDICT_REACH,
        }
    }
}

/// In "we restarted the pods that were still failing", the bad news came before the step.
fn gives_the_reason(since_step: &str) -> bool {
    patterns! {
        SUBORDINATE = r"\b(?:because|since|as (?:it|they|the)|to (?:stop|prevent|keep|avoid)|which had(?: not|n.t)|that)\b";
        NEW_STATEMENT = r"[,;:–—]| - |\b(?:but|however|yet|and)\b";
        REPORTING = r"\b(?:but|and|however|though|found|saw|see|confirm\w*|notic\w+|observ\w+|reali[sz]\w+|report\w*|even)[, ]*$|[,;:–—-] ?$";
    }
    SUBORDINATE.find_iter(since_step).last().is_some_and(|word| {
        let is_pronoun =
            word.as_str() == "that" && REPORTING.is_match(text::before(since_step, word.start()));
        !is_pronoun && !NEW_STATEMENT.is_match(text::after(since_step, word.end()))
    })
}

/// The kind of change that starts most incidents.
fn is_routine(step: &Step) -> bool {
    matches!(step.kind, Kind::DeployFix | Kind::ConfigChange) && !step.action.contains("fix")
}

/// "Reindexing fixed it" and "we reindexed, which fixed it", but not "we reindexed; the restart fixed it".
fn is_verdict_on(step: &Step, cue: &Cue, sentence: &str) -> bool {
    cue.is_verdict && (cue.span.start <= step.span.end || refers_back(cue, sentence))
}

fn refers_back(cue: &Cue, sentence: &str) -> bool {
    BACK_REFERENCE.is_match(text::before(sentence, cue.span.start))
}

/// Gives an open step the outcome of a cue that comes `distance` sentences after it.
fn settle(remedy: &mut Remedy, cue: &Cue, sentence: &str, distance: usize) {
    if remedy.step.is_under_way && !cue.is_verdict && cue.outcome != Outcome::Success {
        return;
    }
    // What was only attempted is not credited with a recovery much later.
    if distance > VERDICT_REACH && cue.outcome == Outcome::Success && remedy.is_trial() {
        return;
    }
    let is_stated = match distance {
        0 => cue.is_verdict && remedy.has_kind() || is_verdict_on(&remedy.step, cue, sentence),
        1 => cue.is_verdict && (remedy.has_kind() || refers_back(cue, sentence)),
        _ => false,
    };
    remedy.is_judged_in_place = distance == 0;
    remedy.settle(cue.outcome, if is_stated { Support::Stated } else { Support::Observed });
}

/// Later news can spoil an outcome, but not mend one.
fn revise(remedy: &mut Remedy, cue: &Cue, is_same_sentence: bool) {
    remedy.outcome = match (remedy.outcome, cue.outcome) {
        (Outcome::Success, Outcome::Temporary) => Outcome::Temporary,
        (Outcome::Success, Outcome::Failure) if is_same_sentence && !cue.is_verdict => {
            Outcome::Temporary
        }
        (Outcome::Failure, Outcome::Harmful) => Outcome::Harmful,
        // It helped in part, and then not even that.
        (Outcome::Unknown, worse) if is_same_sentence => worse.max(Outcome::Unknown),
        (unchanged, _) => unchanged,
    };
}

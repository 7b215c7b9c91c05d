//! Follows a report sentence by sentence, pairing each cue with the steps that it speaks of.

use super::{
    cues::{self, Cue},
    grammar::Certainty,
    setback,
    steps::{self, Step},
};
use crate::{
    domain::{Kind, Outcome},
    lexicon::text::{self, patterns},
    reading::{Line, LineShape, Section, remedy::Remedy},
};

/// How many sentences on a cue can still be about a step.
const REACH: usize = 3;
const RECOVERY_REACH: usize = 12;

patterns! {
    CONTRAST = r"\b(?:but|however|yet|after)\b";
    TURN = r"\b(?:but|so|however|instead)\b";
    /// Work for the future, even when it is already done; and the change that did the damage.
    NO_REMEDY = r"\b(?:(?:prevent|avoid)\w* (?:\w+ ){0,4}(?:re-?o?c?curr\w+|similar|again|repeat)|future
        |ha(?:ve|s) since|going forward|long(?:er)?[- ]term|caus(?:ed|es|ing)|broke|led to|leading to)\b";
    TROUBLE = r"\b(?:outage|down|fail\w*|errors?|crash\w*|time[sd]? ?outs?|timing out|slow|latency|unavailable
        |alert\w*|paged|unreachable|degrad\w+|broken?|stuck|full|oom\w*|problems?|issues?|[45]\d\ds?)\b";
    ONSET = r"\b(?:(?:alert|alarm|page)\w* (?:\w+ ){0,4}(?:fire|trigger)\w*|paged|(?:went|goes) down
        |(?:start|beg[aiu]n)\w* (?:\w+ ){0,2}(?:fail|error|tim\w+ out|crash|spik|return|ris|climb)\w*
        |(?:outage|incident|impact) (?:beg[ia]n|start)\w*|(?:errors?|rates?|latency) (?:spik|climb|ros|ris|jump)\w*)\b";
    DENIAL = r"\b(?:not|never)\b";
    ALL_STEPS = r"\b(?:neither|none of)\b|^nothing\b";
    /// What stands before a verdict that has no subject of its own.
    BACK_REFERENCE = r"(?:^|[,;:–—>→-]|\b(?:this|that|it|which|but|and|with))
        [ ]?(?:(?:also|finally|still|only|did|does|has|had|was|is|there) ?)*$";
    /// In "we restarted the pods that were still failing", the bad news came before the step.
    REASON = r"\b(?:because|since|as (?:it|they|the)|to (?:stop|prevent|keep|avoid)
        |(?:that|which) (?:w(?:ere|as)|are|is|had|kept) (?:still|not|\w+ing))\b(?:[^,;:b]|\Bb|b[^u])*$";
}

struct Told {
    step: Step,
    line: usize,
    /// `None` until a cue speaks of it.
    outcome: Option<Outcome>,
    is_stated: bool,
}

pub fn follow(lines: &[Line]) -> Vec<Remedy> {
    let (mut remedies, mut start) = (Vec::new(), 0);
    for section in lines.chunk_by(|one, next| one.section == next.section) {
        let is_told = |(_, line): &(usize, &Line)| {
            !matches!(line.section, Section::FollowUp | Section::Background)
                && line.shape != LineShape::Code
                && !line.text.ends_with('?')
        };
        let mut told = Vec::new();
        for (at, line) in (start..).zip(section).filter(is_told) {
            read(line, at, &mut told);
        }
        // What was done before the trouble set in brought it on.
        let trouble = (start..).zip(section).find(|(_, line)| TROUBLE.is_match(line.text));
        let onset = trouble.and_then(|(at, line)| Some((at, ONSET.find(line.text)?)));
        let onset = onset.filter(|(_, words)| !DENIAL.is_match(words.as_str()));
        let onset = onset.map(|(at, words)| (at, words.start()));
        told.retain(|one| onset.is_none_or(|onset| onset < (one.line, one.step.span.start)));
        remedies.extend(told.into_iter().map(|Told { step, line, outcome, is_stated }| Remedy {
            action: step.action,
            kind: step.kind,
            outcome: outcome.unwrap_or_default(),
            is_stated,
            line,
        }));
        start += section.len();
    }
    remedies
}

fn read(line: &Line, at: usize, told: &mut Vec<Told>) {
    let mut steps = steps::find(line.text);
    if steps.is_empty() && told.last().is_none_or(|last| at - last.line > RECOVERY_REACH) {
        return;
    }
    let all_cues = cues::find(line.text);
    steps.retain(|step| counts(step, line, &all_cues));
    let is_regret = steps.is_empty() && all_cues.is_empty() && setback::opens(line.text);
    let (mut cues, mut ahead) = (all_cues.iter().peekable(), None);
    for step in steps {
        while let Some(cue) = cues.next_if(|cue| cue.span.start <= step.span.start) {
            let has_open_step = told.last().is_some_and(|t| t.line == at && t.outcome.is_none());
            ahead = Some(cue).filter(|cue| cue.looks_ahead && !has_open_step);
            if ahead.is_none() {
                apply(cue, line, at, told);
            }
        }
        let is_conceded = cues::CONCESSION.is_match(text::before(line.text, step.span.start));
        let outcome = is_conceded.then_some(Outcome::Failure).or(ahead.map(|cue| cue.outcome));
        told.push(Told { step, line: at, outcome, is_stated: outcome.is_some() });
    }
    cues.for_each(|cue| apply(cue, line, at, told));
    let recent = told.iter_mut().rev().take_while(|t| t.line + usize::from(is_regret) >= at);
    for one in recent.filter(|t| t.outcome.is_none() && !t.step.is_under_way) {
        let has_failed = is_regret || one.line == at && setback::follows(&one.step, line.text);
        if has_failed || line.section == Section::DidNotWork {
            (one.outcome, one.is_stated) = (Some(Outcome::Failure), true);
        }
    }
}

fn counts(step: &Step, line: &Line, cues: &[Cue]) -> bool {
    let (start, lead) = (step.span.start, text::before(line.text, step.span.start));
    let is_part_of =
        |cue: &Cue| cue.span.start == start || !cue.is_verdict && cue.span.contains(&start);
    let is_judged_by = |cue: &Cue| match step.kind {
        _ if cue.span.start <= start => cue.looks_ahead && cue.span.end <= start,
        Kind::Other => {
            let refers_back = BACK_REFERENCE.is_match(text::before(line.text, cue.span.start));
            cue.is_verdict && (cue.span.start <= step.span.end || refers_back)
        }
        _ => cue.is_verdict || cue.outcome == Outcome::Success || CONTRAST.is_match(line.text),
    };
    let is_listed = text::word_count(lead) <= 3
        && matches!(line.section, Section::Tried | Section::DidNotWork | Section::Resolution);
    let is_done = step.certainty == Certainty::Done && !line.section.is_commentary();
    !cues.iter().any(is_part_of)
        && (cues.iter().any(|cue| cue.is_verdict) || !NO_REMEDY.is_match(line.text))
        && (is_done
            || is_listed
            || cues.iter().any(is_judged_by)
            || cues::CONCESSION.is_match(lead))
}

/// A cue speaks of the latest steps: those of its own sentence, else of the last one with any.
fn apply(cue: &Cue, line: &Line, at: usize, told: &mut [Told]) {
    let Some(last) = told.last() else { return };
    let (last_line, last_start, has_open) =
        (last.line, last.step.span.start, last.outcome.is_none());
    let is_good = cue.outcome == Outcome::Success;
    let reach = match line.section {
        section if section.is_commentary() => 0,
        Section::Timeline if is_good => RECOVERY_REACH,
        _ => REACH,
    };
    let since_step = line.text.get(last_start..cue.span.end).filter(|_| last_line == at);
    if at - last_line > reach || !is_good && since_step.is_some_and(|text| REASON.is_match(text)) {
        return;
    }
    let is_about_all = cue.is_verdict && !is_good && ALL_STEPS.is_match(line.text);
    for one in told.iter_mut().rev().take_while(|one| one.line == last_line || is_about_all) {
        // In "we tried one thing, but then did another, which worked", only the last did.
        let between = line.text.get(one.step.span.start..last_start).filter(|_| one.line == at);
        if !is_about_all && between.is_some_and(|between| TURN.is_match(between)) {
            break;
        }
        one.outcome = Some(match (one.outcome, cue.outcome) {
            (None, _) if one.step.is_under_way && !cue.is_verdict && !is_good => continue,
            (None, news) => {
                one.is_stated = at - one.line <= 1 || is_about_all;
                news
            }
            _ if has_open => break,
            // Later news can spoil an outcome, but not mend one.
            (Some(Outcome::Success), Outcome::Temporary) => Outcome::Temporary,
            (Some(Outcome::Success), Outcome::Failure) if one.line == at && !cue.is_verdict => {
                Outcome::Temporary
            }
            (Some(Outcome::Failure), Outcome::Harmful) => Outcome::Harmful,
            (Some(Outcome::Unknown), worse) if one.line == at => worse.max(Outcome::Unknown),
            (Some(unchanged), _) => unchanged,
        });
    }
}

//! Telling an instruction from a warning, a condition or something to look at.

use std::ops::Range;

use crate::lexicon::text;

text::patterns! {
    BREAK = r"[.!?;](\s+|$)|[,:]\s+|\s(and|or|then|but)\s";
    END_OF_THOUGHT = r"[.!?;]|but";
    WARNING = r"\b(do\s+not|don['’]t|never|must\s+not|mustn['’]t|should\s+not|shouldn['’]t|no\s+need\s+to)\b
        |^\W*avoid\b";
    URGING = r"\b(not|don['’]t|never)\s+(wait|hesitate|delay|forget|panic)\b";
    INSTEAD = r"^\W*(just|instead|simply)\b|\binstead\W*$";
    ASIDE = r"\b(instead\s+of|rather\s+than|without|if|unless|before|after)\b";
    CONDITION = r"^\W*(if|when|unless|once|after|before|until|instead\s+of|rather\s+than)\b";
    LOOKING = r"^\W*(check|look|see|verify|confirm|watch|ensure|make\s+sure|note|count|find)\b";
}

pub(super) struct Clause {
    pub span: Range<usize>,
    pub mood: Mood,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mood {
    Instruction,
    /// A condition, or something to look at. A command in it is still run.
    Remark,
    /// What not to do.
    Warning,
}

pub(super) fn clauses(paragraph: &str) -> Vec<Clause> {
    let breaks = BREAK.find_iter(paragraph).map(|found| (found.range(), found.as_str()));
    let end = (paragraph.len()..paragraph.len(), ".");
    let (mut clauses, mut start, mut is_warned) = (Vec::new(), 0, false);
    for (gap, mark) in breaks.chain([end]) {
        let words = paragraph.get(start..gap.start).unwrap_or_default();
        let ends_thought = END_OF_THOUGHT.is_match(mark);
        let is_condition = CONDITION.is_match(words);
        // An aside at the end of an instruction is no part of it.
        let aside =
            ASIDE.find(words).filter(|_| !is_condition).map_or(words.len(), |at| at.start());
        is_warned &= !INSTEAD.is_match(words);
        is_warned |= !is_condition
            && WARNING.is_match(text::before(words, aside))
            && !URGING.is_match(words);
        let mood = if is_warned {
            Mood::Warning
        } else if LOOKING.is_match(words) || (is_condition && !ends_thought) {
            Mood::Remark
        } else {
            Mood::Instruction
        };
        let aside_mood = if is_warned { Mood::Warning } else { Mood::Remark };
        clauses.push(Clause { span: start..start + aside, mood });
        clauses.push(Clause { span: start + aside..gap.end, mood: aside_mood });
        (start, is_warned) = (gap.end, is_warned && !ends_thought);
    }
    clauses.retain(|clause| !clause.span.is_empty());
    clauses
}

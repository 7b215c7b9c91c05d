//! A report tells of one attempt several times. This keeps each once, with its firmest outcome.

use super::remedy::{Remedy, Support};
use crate::{domain::Outcome, lexicon::text};

/// Within a section: "decided to roll back", "rolling back" and "the rollback did not help".
pub fn without_repeats(steps: Vec<Remedy>) -> Vec<Remedy> {
    let mut kept: Vec<Remedy> = Vec::new();
    for mut told in steps {
        let previous = kept.iter().enumerate().rfind(|(_, earlier)| is_same_remedy(earlier, &told));
        match previous {
            Some((at, earlier))
                if earlier.support <= Support::Implied && told.support > earlier.support =>
            {
                let earlier = kept.remove(at);
                if is_terse(&told) {
                    told.step.action = earlier.step.action;
                }
                kept.push(told);
            }
            Some((_, earlier)) if adds_nothing(&told, earlier) => {}
            _ => kept.push(told),
        }
    }
    kept
}

/// Adds what another section says, unless the story has it already.
pub fn merge<'a>(story: &mut Vec<Remedy<'a>>, section: Vec<Remedy<'a>>) {
    let lacks_fix = !story.iter().any(Remedy::worked);
    section.into_iter().for_each(|told| add(story, told, lacks_fix));
}

fn add<'a>(story: &mut Vec<Remedy<'a>>, told: Remedy<'a>, lacks_fix: bool) {
    let is_bad = |told: &Remedy| told.outcome > Outcome::Unknown;
    let is_vague =
        |known: &Remedy| !known.has_kind() && !told.has_kind() && told.support < Support::Stated;
    let agrees = |known: &Remedy| {
        told.is_open() || known.outcome == told.outcome || is_bad(known) && is_bad(&told)
    };
    if story.iter().any(|known| (is_same_remedy(known, &told) || is_vague(known)) && agrees(known))
    {
        return;
    }
    // Something ended the incident, and the report says that it was this.
    let is_only_fix = told.worked() && lacks_fix;
    match story.iter_mut().rfind(|known| is_same_remedy(known, &told)) {
        Some(known)
            if is_only_fix && known.support < Support::Stated && !known.is_judged_in_place =>
        {
            *known = told
        }
        Some(known) if known.support <= told.support.min(Support::Implied) => *known = told,
        // A heading does not outweigh what the timeline said.
        Some(known)
            if told.support == Support::Implied && known.step.action == told.step.action => {}
        _ => {
            // What failed came before what worked.
            let first_fix = story.iter().position(Remedy::worked).filter(|_| is_bad(&told));
            story.insert(first_fix.unwrap_or(story.len()), told);
        }
    }
}

fn is_same_remedy(a: &Remedy, b: &Remedy) -> bool {
    let is_name = |told: &Remedy| told.step.action.contains('_') && !told.step.action.contains(' ');
    a.step.kind == b.step.kind
        && (a.step.action == b.step.action || a.has_kind() && !(is_name(a) && is_name(b)))
}

/// "Rollback" says less than "rolled back release 41".
fn is_terse(told: &Remedy) -> bool {
    let action = told.step.action.trim_start_matches("the ");
    text::word_count(action) < 2 && !action.contains('_')
}

fn adds_nothing(told: &Remedy, earlier: &Remedy) -> bool {
    let is_distinct = told.support == Support::Stated
        && told.step.action != earlier.step.action
        && told.sentence != earlier.sentence
        && !is_terse(told);
    told.is_open() || told.outcome == earlier.outcome && !is_distinct
}

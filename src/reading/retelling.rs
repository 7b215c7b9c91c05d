//! A report tells of one attempt several times. This keeps each once, with its firmest outcome.

use super::remedy::{Remedy, Support};
use crate::{domain::Outcome, lexicon::text};

/// Within a section: "decided to roll back", "rolling back" and "the rollback did not help".
pub fn without_repeats(steps: Vec<Remedy>) -> Vec<Remedy> {
    let mut kept: Vec<Remedy> = Vec::new();
    for mut remedy in steps {
        let previous =
            kept.iter().enumerate().rfind(|(_, earlier)| is_same_remedy(earlier, &remedy));
        match previous {
            Some((at, earlier))
                if earlier.support <= Support::Implied && remedy.support > earlier.support =>
            {
                let earlier = kept.remove(at);
                if is_terse(&remedy) {
                    remedy.step.action = earlier.step.action;
                }
                kept.push(remedy);
            }
            Some((_, earlier)) if adds_nothing(&remedy, earlier) => {}
            _ => kept.push(remedy),
        }
    }
    kept
}

/// Adds what another section says, unless the story has it already.
pub fn merge<'a>(story: &mut Vec<Remedy<'a>>, section: Vec<Remedy<'a>>) {
    let lacks_fix = !story.iter().any(Remedy::worked);
    section.into_iter().for_each(|remedy| add(story, remedy, lacks_fix));
}

fn add<'a>(story: &mut Vec<Remedy<'a>>, remedy: Remedy<'a>, lacks_fix: bool) {
    let is_bad = |remedy: &Remedy| remedy.outcome > Outcome::Unknown;
    let is_vague = |known: &Remedy| {
        !known.has_kind() && !remedy.has_kind() && remedy.support < Support::Stated
    };
    let agrees = |known: &Remedy| {
        remedy.is_open() || known.outcome == remedy.outcome || is_bad(known) && is_bad(&remedy)
    };
    if story
        .iter()
        .any(|known| (is_same_remedy(known, &remedy) || is_vague(known)) && agrees(known))
    {
        return;
    }
    // Something ended the incident, and the report says that it was this.
    let is_only_fix = remedy.worked() && lacks_fix;
    match story.iter_mut().rfind(|known| is_same_remedy(known, &remedy)) {
        Some(known)
            if is_only_fix && known.support < Support::Stated && !known.is_judged_in_place =>
        {
            *known = remedy
        }
        Some(known) if known.support <= remedy.support.min(Support::Implied) => *known = remedy,
        // A heading does not outweigh what the timeline said.
        Some(known)
            if remedy.support == Support::Implied && known.step.action == remedy.step.action => {}
        _ => {
            // What failed came before what worked.
            let first_fix = story.iter().position(Remedy::worked).filter(|_| is_bad(&remedy));
            story.insert(first_fix.unwrap_or(story.len()), remedy);
        }
    }
}

fn is_same_remedy(a: &Remedy, b: &Remedy) -> bool {
    let is_name =
        |remedy: &Remedy| remedy.step.action.contains('_') && !remedy.step.action.contains(' ');
    a.step.kind == b.step.kind
        && (a.step.action == b.step.action || a.has_kind() && !(is_name(a) && is_name(b)))
}

/// "Rollback" says less than "rolled back release 41".
fn is_terse(remedy: &Remedy) -> bool {
    let action = remedy.step.action.trim_start_matches("the ");
    text::word_count(action) < 2 && !action.contains('_')
}

fn adds_nothing(remedy: &Remedy, earlier: &Remedy) -> bool {
    let is_distinct = remedy.support == Support::Stated
        && remedy.step.action != earlier.step.action
        && remedy.sentence != earlier.sentence
        && !is_terse(remedy);
    remedy.is_open() || remedy.outcome == earlier.outcome && !is_distinct
}

//! Several attempts side by side: `Action 1, Outcome 1, Action 2, ...`, or the pair repeated.

use std::collections::BTreeMap;

use super::{Field, Meaning, Names, names::name_sets, plain};
use crate::{lexicon::text::patterns, sorting::Sorting};

/// A column's part in one of its row's attempts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    /// Attempts are in the order of these numbers.
    pub attempt: usize,
    pub field: Field,
}

const ACTION_WORDS: &str = "attempts, attempt, actions, action, fixes, fix, steps, step, try, \
    mitigation, remediation, remedy, solution, workaround, intervention, response, fix applied, \
    action performed, attempted action, what we did, what we tried, what was tried, \
    what was done, steps taken, maßnahme, aktion, acción, ação, azione, actie, действие, 対応, 措施";

name_sets! {
    /// These name an action only beside an outcome.
    ACTIONS = ACTION_WORDS;
    OUTCOMES = "outcomes, results, effect, helped, did it help, ergebnis, résultat, resultado, \
        esito, risultato, resultaat, результат, 結果, 结果";
}

patterns! {
    MAY_BE_OUTCOME = "outcome|r.sult|effect|work|help|success|ergebnis|esito|risult|результат|結果|结果";
    ORDINAL = r"(?<digits>\d{1,4})(?:st|nd|rd|th)?|^(?<word>first|second|third|fourth|fifth)";
}

/// Below every known name.
const LOOSE: usize = usize::MAX;

struct Part {
    column: usize,
    field: Field,
    rank: usize,
}

/// The slot of each name. All are `None` for a lone action and outcome under their usual names.
pub fn find(names: &[&str], known: &Names) -> Vec<Option<Slot>> {
    let mut slots = vec![None; names.len()];
    if known.mapped_columns().next().is_none() && !names.iter().any(|n| may_be_outcome(n)) {
        return slots;
    }
    let mut by_number: BTreeMap<Option<usize>, Vec<Part>> = BTreeMap::new();
    for (column, name) in names.iter().enumerate() {
        if let Some((number, field, rank)) = part_named(name, known) {
            by_number.entry(number).or_default().push(Part { column, field, rank });
        }
    }
    let attempts: Vec<_> = by_number.values().flat_map(|parts| attempts_among(parts)).collect();
    let is_usual = |part: &&Part| {
        let meaning = names.get(part.column).and_then(|name| known.former_meaning(name));
        meaning.and_then(|meaning| meaning.field()) == Some(part.field)
    };
    let has_outcome = attempts.iter().flatten().any(|part| part.field == Field::Outcome);
    if !has_outcome || attempts.len() == 1 && attempts.iter().flatten().all(is_usual) {
        return slots;
    }
    for (attempt, parts) in attempts.iter().enumerate() {
        for Part { column, field, .. } in parts {
            if let Some(slot) = slots.get_mut(*column) {
                *slot = Some(Slot { attempt, field: *field });
            }
        }
    }
    slots
}

pub fn may_be_outcome(name: &str) -> bool {
    MAY_BE_OUTCOME.is_match(name)
}

/// Such as `remediations`.
pub fn is_about_actions(name: &str) -> bool {
    let name = plain(name);
    ACTIONS.has(&name) || ACTIONS.has(name.trim_end_matches('s'))
}

/// What a name means among names that are all about one attempt.
pub fn meaning_in_attempt(name: &str, known: &Names) -> Option<Meaning> {
    let is_time = known.meaning(name).and_then(|meaning| meaning.field()) == Some(Field::StartedAt);
    let part = part_named(name, known).map(|(_, field, rank)| Meaning::Field(field, rank));
    part.or(is_time.then_some(Meaning::Field(Field::At, LOOSE)))
}

/// The number in a name, and the field and rank of the rest of it.
fn part_named(name: &str, known: &Names) -> Option<(Option<usize>, Field, usize)> {
    const WORDS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
    let ordinal = ORDINAL.captures(name);
    let number = ordinal.as_ref().and_then(|parts| match parts.name("word") {
        Some(word) => Some(WORDS.iter().position(|w| w.eq_ignore_ascii_case(word.as_str()))? + 1),
        None => parts.name("digits")?.as_str().parse().ok(),
    });
    match known.meaning(name) {
        Some(Meaning::Field(field, rank)) if field.is_of_an_attempt() => {
            return Some((number, field, rank));
        }
        Some(Meaning::Field(_, 0) | Meaning::EnvironmentKey(_)) => return None,
        _ => {}
    }
    let bare = ORDINAL.replace(name, "");
    let custom = bare.strip_prefix("Custom field (");
    let bare = plain(custom.unwrap_or(&bare));
    let field_of = |bare: &str, is_tied: bool| match known.meaning(bare).and_then(|m| m.field()) {
        Some(field) if field.is_of_an_attempt() => Some(field),
        Some(Field::StartedAt) if is_tied => Some(Field::At),
        _ if ACTIONS.has(bare) => Some(Field::Action),
        _ => OUTCOMES.has(bare).then_some(Field::Outcome),
    };
    // `Fix 1 result`, and a flattened `attempts.0.outcome`.
    let mut endings = ACTION_WORDS.split(", ").filter_map(|word| bare.strip_prefix(word));
    let field = field_of(&bare, number.is_some());
    Some((number, field.or_else(|| endings.find_map(|rest| field_of(rest, true)))?, LOOSE))
}

/// The attempts that the columns of one number make up.
fn attempts_among(parts: &[Part]) -> Vec<Vec<&Part>> {
    let of = |field| -> Vec<_> { parts.iter().filter(|part| part.field == field).collect() };
    let (mut actions, outcomes) = (of(Field::Action), of(Field::Outcome));
    let best = actions.iter().map(|part| part.rank).min();
    if outcomes.is_empty() && best == Some(LOOSE) {
        return Vec::new();
    }
    // Otherwise they are rival names for one column, such as `Action` and `Step`.
    if actions.len() != outcomes.len() || best == Some(0) {
        actions.retain(|part| Some(part.rank) == best);
        actions.truncate(if best == Some(LOOSE) { 1 } else { usize::MAX });
    }
    let mut attempts: Vec<_> = actions.iter().map(|action| vec![*action]).collect();
    use Field::*;
    for mut columns in [Outcome, Kind, At, Author, Note, Confirmed].map(of) {
        let is_one_each = columns.len() == actions.len();
        if actions.len() == 1 {
            columns.order_by_key(|part| part.rank);
            columns.truncate(1);
        }
        for (place, part) in columns.into_iter().enumerate() {
            let above = actions.partition_point(|action| action.column < part.column);
            let owner =
                if is_one_each || actions.len() == 1 { Some(place) } else { above.checked_sub(1) };
            owner.and_then(|at| attempts.get_mut(at)).into_iter().for_each(|own| own.push(part));
        }
    }
    attempts
}

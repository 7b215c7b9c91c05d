//! Each rule looks for one way in which two descriptions differ. What only one of them mentions is
//! no difference: people say more or less.

use std::collections::BTreeSet;

use super::{
    english,
    words::{Role, Statement, Word},
};
use crate::{
    domain::Difference,
    lexicon,
    matching::{codes, vocabulary},
};

type Rule = fn(&Statement, &Statement) -> Option<Difference>;

pub const FIRM: [Rule; 11] = [
    ports,
    error_codes,
    paths,
    flags,
    names,
    opposites,
    negation,
    amounts,
    extent,
    direction,
    exchange,
];

pub(super) fn difference(what: &str, then: &str, now: &str) -> Difference {
    Difference { what: what.to_owned(), then: then.to_owned(), now: now.to_owned() }
}

/// Each side has one that the other lacks.
fn of_sets(
    what: &str,
    then: &BTreeSet<String>,
    now: &BTreeSet<String>,
    agree: fn(&str, &str) -> bool,
) -> Option<Difference> {
    let own = |ours: &BTreeSet<String>, theirs: &BTreeSet<String>| {
        ours.iter().find(|one| !theirs.iter().any(|other| agree(one, other))).cloned()
    };
    Some(difference(what, &own(then, now)?, &own(now, then)?))
}

fn ports(then: &Statement, now: &Statement) -> Option<Difference> {
    of_sets("port", &then.ports, &now.ports, super::ports_agree)
}

fn error_codes(then: &Statement, now: &Statement) -> Option<Difference> {
    of_sets("code", &then.codes, &now.codes, codes::agree)
}

fn paths(then: &Statement, now: &Statement) -> Option<Difference> {
    of_sets("", &then.paths, &now.paths, str::eq)
}

fn flags(then: &Statement, now: &Statement) -> Option<Difference> {
    of_sets("", &then.flags, &now.flags, str::eq)
}

/// The words of `ours` that tell, and that `theirs` has nowhere, with their positions.
pub(super) fn own_words<'a>(
    ours: &'a Statement,
    theirs: &'a Statement,
) -> impl Iterator<Item = (usize, &'a Word)> {
    ours.words.iter().enumerate().filter(|(_, word)| word.tells() && !theirs.mentions(word))
}

fn names(then: &Statement, now: &Statement) -> Option<Difference> {
    let own = |ours, theirs| {
        let is_name =
            |word: &Word| word.role == Role::Name || vocabulary::backend(&word.text).is_some();
        own_words(ours, theirs).map(|(_, word)| word).find(|word| is_name(word))
    };
    let both = own(then, now).zip(own(now, then));
    let (then, now) = both
        .or_else(|| longer_name(then, now))
        .or_else(|| longer_name(now, then).map(|(now, then)| (then, now)))?;
    Some(difference("", &then.shown, &now.shown))
}

/// `orders-worker-2` in one text, where the other has `orders-2` and no worker.
fn longer_name<'a>(ours: &'a Statement, theirs: &'a Statement) -> Option<(&'a Word, &'a Word)> {
    let parts =
        |statement: &'a Statement| statement.words.iter().filter(|word| word.role == Role::Name);
    let is_plain = |word: &&Word| word.role == Role::Name && !word.shown.contains(['.', '/', ':']);
    own_words(ours, theirs).map(|(_, word)| word).filter(is_plain).find_map(|extra| {
        let first = parts(ours).find(|word| word.shown == extra.shown)?;
        Some((
            extra,
            (theirs.words.iter())
                .filter(|word| is_plain(word) || word.is_labelled)
                .find(|word| word.root == first.root && word.shown.starts_with(&word.text))?,
        ))
    })
}

fn opposites(then: &Statement, now: &Statement) -> Option<Difference> {
    let sides = |statement: &Statement| -> Vec<((usize, usize), String)> {
        let affirmed = statement.words.iter().filter(|word| !word.is_negated);
        affirmed.filter_map(|word| Some((english::side(&word.text)?, word.text.clone()))).collect()
    };
    let (then, now) = (sides(then), sides(now));
    let lacks =
        |sides: &[((usize, usize), String)], side| sides.iter().all(|(own, _)| *own != side);
    then.iter().filter(|(side, _)| lacks(&now, *side)).find_map(|((group, _), was)| {
        let (_, is) = now.iter().find(|(side, _)| side.0 == *group && lacks(&then, *side))?;
        Some(difference("", was, is))
    })
}

fn negation(then: &Statement, now: &Statement) -> Option<Difference> {
    let denied = |ours: &Statement, theirs: &Statement| {
        let says = |statement: &Statement, root: &str, is_negated| {
            statement.words.iter().any(|word| word.root == root && word.is_negated == is_negated)
        };
        // "Connecting fails" says what "cannot connect" does.
        let denies_otherwise = theirs.words.iter().any(|word| {
            (word.is_negated || english::is_trouble(&word.root))
                && !ours.words.iter().any(|own| own.root == word.root)
        });
        let is_affirmed =
            |word: &&Word| says(theirs, &word.root, false) && !says(theirs, &word.root, true);
        let word = ours.words.iter().filter(|word| word.is_negated).find(is_affirmed)?;
        (!denies_otherwise || english::is_trouble(&word.root)).then(|| word.text.clone())
    };
    match (denied(then, now), denied(now, then)) {
        (Some(word), _) => Some(difference("", &format!("not {word}"), &word)),
        (_, Some(word)) => Some(difference("", &word, &format!("not {word}"))),
        _ => None,
    }
}

/// Another count is the same problem. None at all, or the other side of normal, is not.
fn amounts(then: &Statement, now: &Statement) -> Option<Difference> {
    let says =
        |test: fn(&str) -> bool| then.words.iter().chain(&now.words).any(|word| test(&word.root));
    let (is_relative, is_share_of_errors) = (says(english::is_baseline), says(english::is_trouble));
    let differ = |was: Role, is: Role| match (was, is) {
        (Role::Number(a), Role::Number(b)) => (a == 0.0) != (b == 0.0),
        (Role::Percentage(a), Role::Percentage(b)) => {
            let (low, high) = (a.min(b), a.max(b));
            low == 0.0 && high > 10.0
                || is_relative && low < 100.0 && high > 100.0
                || !is_share_of_errors && low <= 10.0 && high >= 90.0
        }
        _ => false,
    };
    let amounts = |statement: &Statement| -> Vec<(usize, Role)> {
        let roles = statement.words.iter().map(|word| word.role).enumerate();
        roles
            .filter(|(at, role)| {
                matches!(role, Role::Number(_) | Role::Percentage(_))
                    && !follows_one_of_many(statement, *at)
            })
            .collect()
    };
    let (before, after) = (amounts(then), amounts(now));
    let pairs = before.iter().flat_map(|was| after.iter().map(move |is| (was, is)));
    let stands_alike =
        |was: usize, is: usize| shared_neighbours(then, was, now, is).next().is_some();
    // With "0 of 3" in both, the 0 of one and the 3 of the other are no pair.
    let has_match = |own: Role, others: &[(usize, Role)]| {
        others.iter().any(|(_, other)| {
            std::mem::discriminant(other) == std::mem::discriminant(&own) && !differ(own, *other)
        })
    };
    let (was, is) = pairs
        .filter(|(was, is)| {
            differ(was.1, is.1) && !(has_match(was.1, &after) && has_match(is.1, &before))
        })
        .find(|(was, is)| stands_alike(was.0, is.0))?;
    let shown = |statement: &Statement, (at, role): (usize, Role)| {
        let sign = if matches!(role, Role::Percentage(_)) { "%" } else { "" };
        Some(format!("{}{sign}", statement.words.get(at)?.text))
    };
    Some(difference("", &shown(then, *was)?, &shown(now, *is)?))
}

/// Equal for two amounts that [`amounts`] never tells apart, whatever they are compared with.
pub(super) fn band(amount: Role) -> char {
    match amount {
        Role::Number(0.0) => '0',
        Role::Percentage(0.0) => 'a',
        Role::Percentage(..=10.0) => 'b',
        Role::Percentage(..90.0) => 'c',
        Role::Percentage(..100.0) => 'd',
        Role::Percentage(100.0) => 'e',
        Role::Percentage(_) => 'g',
        _ => '1',
    }
}

/// `partition 0` is no amount, and `host zeus` no other thing.
pub(super) fn follows_one_of_many(statement: &Statement, at: usize) -> bool {
    let before = at.checked_sub(1).and_then(|before| statement.words.get(before));
    before.is_some_and(|word| lexicon::is_one_of_many(&word.text))
}

/// One of nine is a bad member, and nine of nine is something else.
fn extent(then: &Statement, now: &Statement) -> Option<Difference> {
    let (was, is) = share(then).zip(share(now))?;
    let shown = |(part, all)| format!("{part} of {all}");
    (share_band(then) * share_band(now) < 0).then(|| difference("", &shown(was), &shown(is)))
}

fn share(statement: &Statement) -> Option<(f64, f64)> {
    statement.words.windows(3).find_map(|words| match words {
        [Word { role: Role::Number(part), .. }, of, Word { role: Role::Number(all), .. }]
            if of.text == "of" && *all > 2.0 =>
        {
            Some((*part, *all))
        }
        [every, Word { role: Role::Number(all), .. }, _] if every.text == "all" => {
            Some((*all, *all))
        }
        _ => None,
    })
}

/// 1 for all of them, -1 for a few, and else 0.
pub(super) fn share_band(statement: &Statement) -> i8 {
    match share(statement) {
        Some((part, all)) if part == all => 1,
        Some((part, all)) if part * 3.0 <= all => -1,
        _ => 0,
    }
}

/// From one to the other, and the other way round.
fn direction(then: &Statement, now: &Statement) -> Option<Difference> {
    let route = |statement: &Statement| {
        let after = |lead: &str| {
            statement
                .words
                .iter()
                .skip_while(|word| word.text != lead)
                .find(|word| word.tells())
                .cloned()
        };
        after("from").zip(after("to")).filter(|(from, to)| from.root != to.root)
    };
    let ((from, to), (new_from, new_to)) = route(then).zip(route(now))?;
    (from.root == new_to.root && to.root == new_from.root)
        .then(|| difference("from", &from.shown, &new_from.shown))
}

/// Word for word the same, but for the one that calls and the one that is called.
fn exchange(then: &Statement, now: &Statement) -> Option<Difference> {
    let pairs = then.words.iter().zip(&now.words).enumerate();
    let changed: Vec<_> =
        pairs.filter(|(_, (was, is))| was.root != is.root && was.tells()).collect();
    let [(first, (was, is)), (last, (then_called, now_called))] = changed[..] else { return None };
    let relates = |word: &Word| {
        word.is_negated || english::is_verb(&word.text) || vocabulary::is_preposition(&word.text)
    };
    let is_exchanged = was.root == now_called.root && is.root == then_called.root;
    (is_exchanged && then.words.get(first + 1..last)?.iter().any(relates))
        .then(|| difference("", &was.shown, &is.shown))
}

/// The nearest word on each side that `other` has too, past any that it lacks.
fn neighbours<'a>(statement: &'a Statement, at: usize, other: &Statement) -> [Option<&'a Word>; 2] {
    const REACH: usize = 3;
    let (before, after) = statement.words.split_at_checked(at).unwrap_or_default();
    let is_landmark = |word: &&Word| word.tells() || english::is_state(&word.root);
    [
        before.iter().rev().filter(is_landmark).take(REACH).find(|word| other.mentions(word)),
        after.iter().skip(1).filter(is_landmark).take(REACH).find(|word| other.mentions(word)),
    ]
}

pub(super) fn shared_neighbours<'a>(
    then: &'a Statement,
    was: usize,
    now: &'a Statement,
    is: usize,
) -> impl Iterator<Item = &'a Word> {
    let theirs = neighbours(now, is, then);
    let ours = neighbours(then, was, now).into_iter().flatten();
    ours.filter(move |word| theirs.iter().flatten().any(|other| other.root == word.root))
}

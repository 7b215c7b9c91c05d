//! The actions that a sentence names.

use std::collections::BTreeSet;

use super::Catalogue;
use crate::{
    domain::{Action, Kind},
    lexicon::{self, remedies},
};

/// How many other words may stand between two of a name's own.
const GAP: usize = 3;
const JOINERS: [&str; 8] = ["and", "then", "also", "plus", "after", "befor", "with", "follow"];
/// They may stand before a step's verb.
const LEADS: [&str; 7] = ["i", "did", "ran", "tri", "later", "final", "by"];

impl Catalogue {
    /// `restart` is not mentioned where its words are only a part of `restart_proxy`.
    pub(super) fn mentioned(&self, text: &str) -> Vec<&Action> {
        // An identifier is some action's name: restart_service_db is not restart_service.
        if !text.trim().contains(char::is_whitespace) {
            let names = text.split(['+', ',', '/', '&', ';']);
            return names.filter_map(|name| self.find(name)).collect();
        }
        let stems = stems_with_breaks(text);
        let found: Vec<_> = (self.with_phrases())
            .flat_map(|(action, phrases)| phrases.iter().map(move |phrase| (action, phrase)))
            .flat_map(|(action, phrase)| {
                places(&stems, phrase).into_iter().map(move |at| (action, at))
            })
            .collect();
        let is_whole = |own: &BTreeSet<usize>| {
            !found.iter().any(|(_, other)| other.len() > own.len() && other.is_superset(own))
        };
        let mut actions: Vec<_> =
            found.iter().filter(|(_, at)| is_whole(at)).map(|(action, _)| *action).collect();
        actions.dedup_by_key(|action| &action.name);
        actions
    }
}

/// Punctuation between steps counts as "and".
fn stems_with_breaks(text: &str) -> Vec<String> {
    let is_step =
        |part: &str| lexicon::stems(part).first().is_some_and(|stem| remedies::is_verb(stem));
    // A slash joins steps in `restart/rollback`, and not in `deploy/web`.
    let split = |word: &str| {
        if word.split('/').all(is_step) { word.replace('/', ",") } else { word.to_owned() }
    };
    let text = text.split_whitespace().map(split).collect::<Vec<_>>().join(" ");
    lexicon::stems(&text.replace([',', ';', '+', '&'], " and "))
}

/// Whether a further step starts after the word at `at`.
fn is_break(stems: &[String], at: usize) -> bool {
    let is_one_of = |words: &[&str], stem: &String| words.contains(&stem.as_str());
    let mut following = stems.iter().skip(at + 1).skip_while(|stem| is_one_of(&LEADS, stem));
    stems.get(at).is_some_and(|stem| is_one_of(&JOINERS, stem))
        && following.next().is_some_and(|stem| remedies::is_verb(stem))
}

/// Where the words of `phrase` stand, for each of its first few occurrences within one step.
fn places(stems: &[String], phrase: &[String]) -> Vec<BTreeSet<usize>> {
    const MOST: usize = 8;
    let Some((first, rest)) = phrase.split_first() else { return Vec::new() };
    let from = |start: usize| {
        rest.iter().try_fold(BTreeSet::from([start]), |mut places, wanted| {
            let last = *places.last()?;
            let mut near = (last + 1..=last + 1 + GAP)
                .take_while(|at| stems.get(*at) == Some(wanted) || !is_break(stems, *at));
            places.insert(near.find(|at| stems.get(*at) == Some(wanted))?);
            Some(places)
        })
    };
    (0..stems.len())
        .filter(|at| stems.get(*at) == Some(first))
        .filter_map(from)
        .take(MOST)
        .collect()
}

/// The kind of each step of `text` that starts with a remedy's verb.
pub(super) fn kinds_of_steps(text: &str) -> Vec<Kind> {
    let stems = stems_with_breaks(text);
    let starts = std::iter::once(0)
        .chain((0..stems.len()).filter(|at| is_break(&stems, *at)).map(|at| at + 1));
    let kind = |start: usize| {
        let end = (start..stems.len()).find(|at| is_break(&stems, *at)).unwrap_or(stems.len());
        let step = stems.get(start..end)?;
        let verb = step.iter().position(|stem| !LEADS.contains(&stem.as_str()))?;
        Some(remedies::mention_at(step, verb)?.kind)
    };
    starts.filter_map(kind).collect()
}

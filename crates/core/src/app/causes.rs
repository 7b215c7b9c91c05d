//! The past incidents on a problem, grouped by cause and held against today's signs.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Assessment, Match};
use crate::{
    domain::{Incident, Outcome, words},
    sorting::Sorting,
};

#[derive(Debug, Clone)]
pub struct Cause<'a> {
    /// Empty if nobody has said. Such incidents are grouped by what fixed them.
    pub words: &'a str,
    /// The latest first.
    pub matches: Vec<&'a Match>,
    pub fit: Fit,
}

/// How the nearest of a cause's incidents compares with today, best first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Matches,
    /// No sign is known both then and now.
    Unknown,
    Differs {
        distance: u32,
        sign: String,
        was: bool,
    },
}

impl Cause<'_> {
    pub fn times(&self) -> usize {
        times(&self.matches)
    }
}

fn times(matches: &[&Match]) -> usize {
    matches.iter().map(|found| found.times()).sum()
}

impl Assessment {
    /// The likeliest first.
    pub fn causes(&self) -> Vec<Cause<'_>> {
        let cause = |matches: Vec<_>| {
            let latest: &Match = matches.first().copied()?;
            let fit = matches
                .iter()
                .map(|found| self.fit(&found.incident))
                .min_by_key(|fit| (*fit == Fit::Unknown, fit.clone()))?;
            Some(Cause { words: latest.incident.known_cause(), matches, fit })
        };
        let mut causes: Vec<_> = grouped(&self.matches).into_iter().filter_map(cause).collect();
        causes.order_by_key(|cause| {
            let best_score = cause.matches.iter().map(|found| found.score.max(0.0).to_bits()).max();
            let latest = cause.matches.first().and_then(|found| found.incident.started_at);
            (cause.fit.clone(), Reverse((cause.times(), best_score, latest)))
        });
        causes
    }

    fn fit(&self, incident: &Incident) -> Fit {
        let (sign_distance, then) = (&self.ruling.sign_distance, incident.first_signs());
        match (sign_distance.to(then), sign_distance.difference(then)) {
            (None, _) => Fit::Unknown,
            (Some(distance), Some((sign, was))) => Fit::Differs { distance, sign, was },
            (Some(_), None) => Fit::Matches,
        }
    }
}

pub(super) fn grouped(matches: &[Match]) -> Vec<Vec<&Match>> {
    let past = matches.iter().filter(|found| found.is_same() && !found.is_current);
    by_cause(past.collect(), |found| &*found.incident)
}

/// Each group has the latest first.
pub(super) fn by_cause<T>(mut all: Vec<&T>, incident: fn(&T) -> &Incident) -> Vec<Vec<&T>> {
    all.order_by_key(|one| Reverse(incident(one).started_at));
    let mut groups = BTreeMap::<_, Vec<&T>>::new();
    for one in all {
        let cause = words::split(incident(one).known_cause());
        let fixes = incident(one).active_attempts().filter(|fix| fix.outcome == Outcome::Success);
        let fix = fixes.last().filter(|_| cause.is_empty()).map(|fix| fix.words());
        groups.entry((cause, fix)).or_default().push(one);
    }
    groups.into_values().collect()
}

/// Those that someone has put into words.
pub(super) fn words(causes: &[Cause]) -> Vec<String> {
    causes.iter().map(|cause| cause.words.to_owned()).filter(|words| !words.is_empty()).collect()
}

/// The same without today's signs to order them by: the commonest first.
pub(super) fn named(matches: &[Match]) -> Vec<String> {
    let mut groups = grouped(matches);
    groups.order_by_key(|group| Reverse(times(group)));
    let causes = groups.iter().filter_map(|group| Some(group.first()?.incident.known_cause()));
    causes.filter(|cause| !cause.is_empty()).map(str::to_owned).collect()
}

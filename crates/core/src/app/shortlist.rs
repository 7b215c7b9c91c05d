//! Which matches are kept, which of them the gate weighs, and in what order they are shown.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::{Match, SHOWN, recall::current};
use crate::{
    domain::{HARM_COUNTS_FOR, Incident, Key, Outcome, time},
    matching::{NeedleSet, Relation},
    sorting::Sorting,
};

/// More look-alikes than this would put every action under review.
pub(super) const MOST_SIMILAR: usize = 12;
/// So many places at the top are never given to a rare word.
const BY_RANK_ALONE: usize = 3;

/// Without those of which a person has said "not this one".
pub(super) fn drop_ruled_out(matches: &mut Vec<Match>, pinned: Option<&Key>) {
    let ruled_out =
        current(&*matches, pinned).map(|incident| incident.not_same.clone()).unwrap_or_default();
    matches.retain(|found| !found.incident.records().any(|one| ruled_out.contains(&one.key)));
}

/// The gate gets every `same`, the strongest `similar`, and any with recent harm. The others are
/// weak, and stay if they are literal hits or rank among the first `wanted`.
pub(super) fn shortlist(mut matches: Vec<Match>, wanted: usize, now: Timestamp) -> Vec<Match> {
    matches.order_by_key(|found| by_merit(found.comparison.strength, &found.incident));
    let similar = matches.iter_mut().filter(|found| !found.is_same() && !found.is_weak());
    for found in similar.skip(MOST_SIMILAR).filter(|one| !has_recent_harm(&one.incident, now)) {
        found.comparison.relation = Relation::Weak;
    }
    matches.order_by_key(|found| by_merit(found.score, &found.incident));
    let mut places = 0..;
    matches.retain(|found| {
        places.next() < Some(wanted) || !found.is_weak() || found.comparison.hits != 0
    });
    matches
}

/// The best first. Among look-alikes, the one with a failure is the one to see.
pub(super) fn by_merit(merit: f32, incident: &Incident) -> impl Ord + use<> {
    let has_failure = incident.active_attempts().any(|attempt| attempt.outcome.is_failure());
    let interest = (has_failure, !incident.attempts.is_empty(), incident.started_at);
    (Reverse((merit.max(0.0).to_bits(), interest)), incident.key.clone())
}

/// Gives the last places on the first screen to the best holders of words that none before them
/// holds. `rare` has a needle each, the rarest first.
pub(super) fn promote_rare_hits(matches: &mut [Match], rare: &[NeedleSet]) {
    for place in BY_RANK_ALONE..SHOWN {
        let holder = |needle| matches.iter().position(|found| found.comparison.hits & needle != 0);
        let hidden = rare.iter().filter_map(holder).find(|at| *at >= place);
        if let Some(passed) = hidden.and_then(|at| matches.get_mut(place..=at)) {
            passed.rotate_right(1);
        }
    }
}

pub(super) fn has_recent_harm(incident: &Incident, now: Timestamp) -> bool {
    let harmful = incident.active_attempts().filter(|attempt| attempt.outcome == Outcome::Harmful);
    harmful
        .filter_map(|attempt| attempt.at.or(incident.started_at))
        .any(|at| time::is_within(at, HARM_COUNTS_FOR, now))
}

//! The attempts that the records and entries of one incident tell of, each under an id of its own.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    attempts::{Sourced, combine},
    order::Earlier,
    stream::{Places, Stream, detached, distinct_id, is_namesake},
};
use crate::{
    domain::{Attempt, Incident, same_service},
    sorting::Sorting,
};

/// The attempts of merged records, each with its stream. The first record is the root.
pub(super) fn attempts_of(streams: &[&Stream], records: &[Incident]) -> Vec<Attempt> {
    let mut services =
        records.iter().filter(|record| !record.superseded).map(|record| &record.service);
    let service = services.find(|service| !service.is_empty()).map_or("", String::as_str);
    let placed = |mut attempt: Attempt, record: &Incident| {
        if !same_service(&record.service, service) {
            attempt.service.get_or_insert_with(|| record.service.clone());
        }
        attempt
    };
    let (mut sourced, mut live) = (Vec::<Sourced>::new(), Vec::new());
    let (mut corrections, mut retractions, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut places, mut lists) = (Places::default(), Vec::new());
    for (position, (stream, record)) in streams.iter().zip(records).enumerate() {
        let mut own = match position {
            0 => record.attempts.clone(),
            _ => record.attempts.iter().map(|attempt| detached(attempt, record)).collect(),
        };
        own.extend(stream.orphans(record, streams.iter().flat_map(|stream| &stream.corrections)));
        let is_taken = |attempt: &&Attempt| {
            let mut known = places.of(&attempt.id).filter_map(|at| sourced.get(at));
            known.any(|known| is_namesake(&known.attempt, attempt))
        };
        let renamed: BTreeMap<_, _> = own
            .iter()
            .filter(is_taken)
            .map(|attempt| (attempt.id.clone(), distinct_id(attempt)))
            .collect();
        let id = |id: &String| renamed.get(id).unwrap_or(id).clone();
        if position > 0 {
            lists.push((position, record.attempts.iter().map(|one| id(&one.id)).collect()));
        }
        for mut attempt in own {
            if !renamed.is_empty() {
                attempt.id = id(&attempt.id);
                attempt.after = attempt.after.map(|after| after.iter().map(id).collect());
                attempt.before = attempt.before.iter().map(id).collect();
                attempt.after_those_of = attempt.after_those_of.as_ref().map(id);
            }
            for one in Sourced::all_in(placed(attempt, record), Some(position)) {
                places.push(&one.attempt.id);
                sourced.push(one);
            }
        }
        // What was recorded live has the signs that were read for it, whatever the record says since.
        let as_read = |attempt: &Attempt| Attempt {
            signs: Some(attempt.signs.clone().unwrap_or_default()),
            ..attempt.clone()
        };
        live.extend(stream.attempts.iter().map(|attempt| placed(as_read(attempt), record)));
        notes.extend(stream.sign_notes.iter().map(|(attempt, one)| (id(attempt), one.clone())));
        corrections
            .extend(stream.corrections.iter().map(|(attempt, one)| (id(attempt), one.clone())));
        retractions
            .extend(stream.retractions.iter().map(|(attempt, one)| (id(attempt), one.clone())));
    }
    for one in in_time(live).into_iter().flat_map(|attempt| Sourced::all_in(attempt, None)) {
        places.push(&one.attempt.id);
        sourced.push(one);
    }
    for (id, steps) in streams.iter().flat_map(|stream| &stream.steps) {
        // Of two people's accounts, the one that leaves less out.
        for at in places.of(id) {
            if let Some(Sourced { attempt, .. }) = sourced.get_mut(at)
                && (steps.len(), steps) > (attempt.steps.len(), &attempt.steps)
            {
                attempt.steps.clone_from(steps);
            }
        }
    }
    for (id, note) in notes {
        if let Some(noted) = places.of(&id).next().and_then(|at| sourced.get_mut(at)) {
            noted.attempt.sign_notes.push(note);
        }
    }
    combine(sourced, &lists, corrections, retractions)
}

/// Within one second, the one that knew of more is the later.
fn in_time(mut live: Vec<Attempt>) -> Vec<Attempt> {
    let mut earlier = Earlier::default();
    if live.iter().any(|attempt| attempt.after_those_of.is_some()) {
        earlier.add_stated(live.iter());
    }
    live.order_by_key(|attempt| {
        let known = earlier.count(attempt).or(attempt.after.as_ref().map(BTreeSet::len));
        (attempt.at, known, attempt.id.clone())
    });
    live
}

//! What the other attempts of its incident change about one: that its action went on to work, or
//! that it was a step of a sequence. Which attempts bear on each other depends on the catalogue.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::{HashMap, quality::FixedState};
use smallvec::SmallVec;

use super::{action_of, summary::Tried};
use crate::domain::{Action, Attempt, Link};

/// The actions that an attempt is evidence about, each by its place in the catalogue.
struct Reach {
    linked: Vec<usize>,
    named: Vec<usize>,
    is_in_a_sequence: bool,
}

/// By [`action_of`].
#[derive(Default)]
pub struct Reaches(HashMap<u64, Reach>);

impl Reaches {
    pub fn knows(&self, action: u64) -> bool {
        self.0.contains_key(&action)
    }

    /// `links` gives an attempt's links to `actions`, and is asked only about a new one.
    pub fn learn<'a>(
        &mut self,
        attempt: &Attempt,
        actions: &[Action],
        links: impl FnOnce() -> Vec<Link<'a>>,
    ) {
        self.0.entry(action_of(attempt)).or_insert_with(|| {
            let links = links();
            let place = |link: &Link| actions.iter().position(|one| one.name == link.action.name);
            let is_a_step = |link: &Link| {
                let mut steps = actions.iter().flat_map(|action| &action.steps);
                !link.action.steps.is_empty() || steps.any(|step| step.name == link.action.name)
            };
            Reach {
                linked: links.iter().filter_map(place).collect(),
                named: links.iter().filter(|link| link.is_by_name()).filter_map(place).collect(),
                is_in_a_sequence: links.iter().any(is_a_step),
            }
        });
    }

    /// Adds its context to each attempt's fact. Returns whether any is part of a sequence.
    pub(super) fn set_in_context(&self, attempts: &mut [Tried]) -> bool {
        if attempts.len() == 1 && !attempts.iter().any(|tried| tried.has_steps()) {
            return attempts.iter().any(|tried| self.is_in_a_sequence(*tried));
        }
        // Steps may name any attempt before them. What is not known may be anything.
        let is_tied = attempts.iter().any(|one| one.has_steps() || !self.knows(one.action));
        let is_chained = |tried: Tried| is_tied || self.is_in_a_sequence(tried);
        let (mut chain, mut links) = (FixedState::default().build_hasher(), 0);
        for tried in attempts.iter().filter(|tried| is_chained(**tried)) {
            tried.fact.hash(&mut chain);
            links += 1;
        }
        let (chain, has_chain) = (chain.finish(), links > 0);
        let failed = attempts.iter().filter(|tried| tried.has_failed());
        let mut failed: SmallVec<[_; 8]> =
            failed.filter_map(|one| self.0.get(&one.action)).flat_map(|own| &own.linked).collect();
        failed.sort_unstable();
        failed.dedup();
        let mut worked_later: SmallVec<[(usize, u8); 8]> = SmallVec::new();
        for tried in attempts.iter_mut().rev() {
            let reach = self.0.get(&tried.action);
            let linked = reach.filter(|_| tried.has_failed()).map_or(&[][..], |own| &own.linked);
            let mut own: SmallVec<[_; 4]> =
                worked_later.iter().filter(|(at, _)| linked.contains(at)).collect();
            // Such a success is told with the failure, and not counted beside it.
            let has_failed_too = tried.success() != 0
                && reach.is_some_and(|own| own.named.iter().any(|at| failed.contains(&at)));
            if !own.is_empty() || has_failed_too || is_chained(*tried) {
                own.sort_unstable();
                let place = is_chained(*tried).then_some((chain, links));
                links -= usize::from(place.is_some());
                let fact = (tried.fact, &own, has_failed_too, place);
                tried.fact = FixedState::default().hash_one(fact);
            }
            drop(own);
            for at in reach.filter(|_| tried.success() != 0).iter().flat_map(|own| &own.named) {
                if !worked_later.contains(&(*at, tried.success())) {
                    worked_later.push((*at, tried.success()));
                }
            }
        }
        has_chain
    }

    fn is_in_a_sequence(&self, tried: Tried) -> bool {
        self.0.get(&tried.action).is_none_or(|reach| reach.is_in_a_sequence)
    }
}

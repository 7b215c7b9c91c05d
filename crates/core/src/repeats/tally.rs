//! Sorting attempts into the classes that the gate cannot tell apart.

use std::{cmp::Reverse, collections::hash_map::Entry, hash::Hash};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Reaches, Summary};
use crate::domain::{Environment, Moment, Occurrences, Precisions, drift, same_service};

/// No text has this byte.
const SEPARATOR: u8 = 0xff;

/// Where the problem is today. It decides which services and environments are alike.
#[derive(Clone, Copy)]
pub struct Here<'a> {
    pub service: &'a str,
    pub former_service: &'a str,
    pub environment: &'a Environment,
    pub precisions: &'a Precisions,
}

/// An attempt that the gate has to be given.
pub struct StandIn<T> {
    pub incident: T,
    /// Its place among the incident's active attempts.
    pub attempt: usize,
    /// Its whole class, itself included; none if another stands for that.
    pub occurrences: Occurrences,
}

/// `G` names a group of incidents that match any problem equally. `T` leads to an incident, and is
/// ordered like its key.
pub struct Tally<G, T> {
    groups: HashMap<G, HashMap<(usize, u64), Class<T>>>,
    places: Places,
}

struct Class<T> {
    times: Occurrences,
    latest: Latest<T>,
}

impl<T: Clone + Ord> Class<T> {
    fn new(most: usize) -> Self {
        Self { times: Occurrences::default(), latest: Latest { attempts: Vec::new(), most } }
    }

    fn add_all(&mut self, other: &Self) {
        self.times.add_all(&other.times);
        for (Reverse(at), incident, attempt) in &other.latest.attempts {
            self.latest.offer(*at, incident, *attempt);
        }
    }
}

/// The gate cites the latest attempt, and no rule looks further back than that. One does for a
/// sequence: it asks for the latest in another incident.
struct Latest<T> {
    attempts: Vec<(Reverse<Moment>, T, usize)>,
    most: usize,
}

impl<T: Clone + Ord> Latest<T> {
    fn offer(&mut self, at: Moment, incident: &T, attempt: usize) {
        let is_ahead = |(own, holder, place): &(Reverse<Moment>, T, usize)| {
            (*own, holder, *place) < (Reverse(at), incident, attempt)
        };
        let place = self.attempts.partition_point(is_ahead);
        if place < self.most {
            self.attempts.insert(place, (Reverse(at), incident.clone(), attempt));
            self.attempts.truncate(self.most);
        }
    }
}

/// Each different pair of a service and an environment, numbered.
#[derive(Default)]
struct Places {
    numbers: HashMap<Vec<u8>, usize>,
    all: Vec<(String, Environment)>,
    scratch: Vec<u8>,
}

impl Places {
    fn number(&mut self, service: &[u8], environment: &[u8]) -> usize {
        self.scratch.clear();
        [service, &[SEPARATOR], environment]
            .into_iter()
            .for_each(|part| self.scratch.extend_from_slice(part));
        if let Some(number) = self.numbers.get(&self.scratch) {
            return *number;
        }
        let environment = serde_json::from_slice(environment).unwrap_or_default();
        self.numbers.insert(self.scratch.clone(), self.all.len());
        self.all.push((String::from_utf8_lossy(service).into_owned(), environment));
        self.all.len() - 1
    }

    /// All that the gate asks of one: whose service it is, and which keys have changed since.
    fn seen_from(&self, number: usize, here: Here) -> Option<impl Hash + Eq + use<>> {
        let (service, then) = self.all.get(number)?;
        let whose = ["", here.service, here.former_service].map(|ours| same_service(service, ours));
        let changes = drift(then, here.environment, &[], here.precisions);
        Some((whose, changes.map(|all| all.into_iter().map(|one| one.key).collect::<Vec<_>>())))
    }
}

impl<G, T> Default for Tally<G, T> {
    fn default() -> Self {
        Self { groups: HashMap::default(), places: Places::default() }
    }
}

impl<G: Hash + Eq, T: Clone + Ord> Tally<G, T> {
    /// `reaches` should know each of its attempts, or the classes are finer than they need be.
    pub fn add(&mut self, group: G, incident: &T, summary: &Summary, reaches: &Reaches) {
        let mut attempts: SmallVec<[_; 8]> = summary.attempts().collect();
        let most = if reaches.set_in_context(&mut attempts) { 2 } else { 1 };
        let places: SmallVec<[_; 2]> =
            summary.environments().map(|one| self.places.number(summary.service, one)).collect();
        let classes = self.groups.entry(group).or_default();
        for (at, tried) in attempts.into_iter().enumerate() {
            let place = places.get(tried.environment).copied().unwrap_or(usize::MAX);
            let class = classes.entry((place, tried.fact)).or_insert_with(|| Class::new(most));
            class.times.add(tried.at);
            class.latest.offer(tried.at, incident, at);
        }
    }

    pub fn join(mut self, other: Self) -> Self {
        let mut places = vec![usize::MAX; other.places.all.len()];
        for (place, number) in &other.places.numbers {
            let mut parts = place.splitn(2, |byte| *byte == SEPARATOR);
            let (service, environment) =
                (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
            places
                .get_mut(*number)
                .into_iter()
                .for_each(|own| *own = self.places.number(service, environment));
        }
        for (group, classes) in other.groups {
            let own = self.groups.entry(group).or_default();
            for ((place, fact), class) in classes {
                match own.entry((places.get(place).copied().unwrap_or(usize::MAX), fact)) {
                    Entry::Occupied(known) => known.into_mut().add_all(&class),
                    Entry::Vacant(new) => drop(new.insert(class)),
                }
            }
        }
        self
    }

    /// The stand-ins for `groups`. Each comes with what it is to today's problem, and the classes
    /// of groups that are the same to it are joined.
    pub fn stand_ins<'a, B: Hash + Eq + Copy>(
        &self,
        groups: impl IntoIterator<Item = (&'a G, B)>,
        here: Here,
    ) -> Vec<StandIn<T>>
    where
        G: 'a,
    {
        let (mut views, mut view_of) = (HashMap::default(), HashMap::default());
        let mut joined = HashMap::<_, Class<T>>::default();
        for (group, bearing) in groups {
            for ((place, fact), class) in self.groups.get(group).into_iter().flatten() {
                let view = *view_of.entry(*place).or_insert_with(|| {
                    let next = views.len();
                    *views.entry(self.places.seen_from(*place, here)).or_insert(next)
                });
                let all = joined.entry((bearing, view, *fact));
                all.or_insert_with(|| Class::new(class.latest.most)).add_all(class);
            }
        }
        let stand_ins = |Class { latest, times: mut occurrences }: Class<T>| {
            latest.attempts.into_iter().map(move |(_, incident, attempt)| StandIn {
                incident,
                attempt,
                occurrences: std::mem::take(&mut occurrences),
            })
        };
        joined.into_values().flat_map(stand_ins).collect()
    }
}

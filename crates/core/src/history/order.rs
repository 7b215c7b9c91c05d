//! Which attempts each one came after, in a size that grows with their number and not its square.
//! A long `after` leaves out what another attempt's holds, and names that one in `after_those_of`.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::{domain::Attempt, sorting::Sorting};

/// Up to this many, `after` names them all, as release 0.1 does.
pub const MOST_NAMED: usize = 16;

/// The whole set of earlier attempts, for each attempt that states one.
#[derive(Default)]
pub(super) struct Earlier {
    ids: Vec<String>,
    numbers: HashMap<String, usize>,
    sets: HashMap<String, Set>,
}

impl Earlier {
    /// Those that came before in a record's list, for each id that `goes_by_it`.
    pub fn add_list(&mut self, ids: &[String], goes_by_it: impl Fn(&str) -> bool) {
        let mut so_far = Set::default();
        for id in ids {
            if goes_by_it(id) {
                self.sets.entry(id.clone()).or_insert_with(|| so_far.clone());
            }
            so_far.insert(self.number(id));
        }
    }

    /// What they say themselves.
    pub fn add_stated<'a>(&mut self, attempts: impl Iterator<Item = &'a Attempt>) {
        let stating: Vec<_> = attempts.filter(|one| one.after.is_some()).collect();
        let mut waiting: HashMap<_, _> = stating.iter().map(|one| (&one.id, *one)).collect();
        for attempt in stating {
            let (mut chain, mut next) = (Vec::new(), Some(&attempt.id));
            while let Some(one) = next.and_then(|id| waiting.remove(id)) {
                chain.push(one);
                next = one.after_those_of.as_ref();
            }
            let mut set = next.and_then(|id| self.sets.get(id)).cloned().unwrap_or_default();
            for one in chain.into_iter().rev() {
                one.after.iter().flatten().for_each(|id| set.insert(self.number(id)));
                self.sets.insert(one.id.clone(), set.clone());
            }
        }
    }

    pub fn count(&self, attempt: &Attempt) -> Option<usize> {
        self.sets.get(&attempt.id).map(Set::len)
    }

    /// Gives each its set, in a form that depends only on the sets and on the order of `attempts`.
    /// It refers only to these, so nothing is lost with an attempt that the fold has dropped.
    pub fn write(&self, attempts: &mut [Attempt]) {
        let all = attempts.iter().flat_map(Attempt::with_retellings);
        let mut sets: Vec<_> = all.filter_map(|one| self.sets.get_key_value(&one.id)).collect();
        sets.order_by_key(|(_, set)| set.len());
        // Few are referred to, so that `Incident::in_order` has few to follow.
        let (mut bases, mut forms) = (Vec::<(&String, &Set)>::new(), HashMap::new());
        for (id, set) in sets {
            let is_long = set.len() > MOST_NAMED;
            let base = bases.iter().rev().find(|(_, base)| is_long && base.is_within(set)).copied();
            let after = self.named(set, base.map_or(&Set::default(), |(_, base)| base));
            bases.extend((after.len() >= MOST_NAMED).then_some((id, set)));
            forms.insert(id, (Some(after), base.map(|(id, _)| id.clone())));
        }
        let mut rewrite = |attempt: &mut Attempt| {
            if let Some(form) = forms.remove(&attempt.id) {
                (attempt.after, attempt.after_those_of) = form;
            }
        };
        for attempt in attempts {
            rewrite(attempt);
            attempt.retellings.iter_mut().for_each(&mut rewrite);
        }
    }

    fn number(&mut self, id: &str) -> usize {
        if let Some(number) = self.numbers.get(id) {
            return *number;
        }
        self.numbers.insert(id.to_owned(), self.ids.len());
        self.ids.push(id.to_owned());
        self.ids.len() - 1
    }

    fn named(&self, set: &Set, except: &Set) -> BTreeSet<String> {
        set.without(except).filter_map(|number| self.ids.get(number).cloned()).collect()
    }
}

/// Whether the fold may have to put its `after` another way.
pub(super) fn is_long(attempt: &Attempt) -> bool {
    attempt.after_those_of.is_some()
        || attempt.after.as_ref().is_some_and(|after| after.len() > MOST_NAMED)
}

/// As the fold would put them.
pub(super) fn shortened(mut attempts: Vec<Attempt>) -> Vec<Attempt> {
    if attempts.iter().flat_map(Attempt::with_retellings).any(is_long) {
        let mut earlier = Earlier::default();
        earlier.add_stated(attempts.iter().flat_map(Attempt::with_retellings));
        earlier.write(&mut attempts);
    }
    attempts
}

/// Shortens the `after` of an attempt that is about to join the `live` ones under its key.
/// `known` are all that its incident has.
pub(super) fn shorten_new(attempt: &mut Attempt, live: &[Attempt], known: &[Attempt]) {
    let Some(after) = &mut attempt.after else { return };
    let (mut earlier, mut own) = (Earlier::default(), Set::default());
    earlier.add_stated(live.iter());
    after.iter().for_each(|id| own.insert(earlier.number(id)));
    let bases = earlier.sets.iter().filter(|(_, set)| set.is_within(&own));
    let Some((base, set)) = bases.max_by_key(|(id, set)| (set.len(), *id)) else { return };
    // Release 0.1 reads only `after`, and may drop an attempt that it does not name as a copy of
    // the new one, failure or not. It drops none that has been corrected or retracted.
    let is_safe = |one: &&Attempt| !one.corrections.is_empty() || one.retracted.is_some();
    let safe: HashSet<_> = known.iter().filter(is_safe).map(|one| &one.id).collect();
    let mut implied = earlier.named(set, &Set::default());
    implied.retain(|id| safe.contains(id));
    if implied.len() >= MOST_NAMED {
        after.retain(|id| !implied.contains(id));
        attempt.after_those_of = Some(base.clone());
    }
}

/// Small numbers, a bit each.
#[derive(Clone, Default)]
struct Set(Vec<u64>);

impl Set {
    fn insert(&mut self, number: usize) {
        self.0.resize(self.0.len().max(number / 64 + 1), 0);
        self.0.get_mut(number / 64).into_iter().for_each(|word| *word |= 1 << (number % 64));
    }

    fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn without(&self, other: &Self) -> impl Iterator<Item = usize> {
        let theirs = other.0.iter().chain(std::iter::repeat(&0));
        let words = self.0.iter().zip(theirs).map(|(own, theirs)| own & !theirs);
        words.enumerate().filter(|(_, word)| *word != 0).flat_map(|(at, word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| at * 64 + bit)
        })
    }

    fn is_within(&self, other: &Self) -> bool {
        self.without(other).next().is_none()
    }
}

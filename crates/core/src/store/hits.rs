//! The incidents that hold a query's words literally, as either store counts them.

use crate::{
    matching::{NeedleSet, Needles, Statistics},
    sorting::Sorting,
};

/// The incidents that hold exactly these needles.
pub(super) struct Group<T> {
    pub needles: NeedleSet,
    pub count: usize,
    /// As many as are wanted, the latest first.
    pub latest: Vec<T>,
}

pub(super) struct Hits<T>(pub Vec<Group<T>>);

impl<T: Clone> Hits<T> {
    /// How many incidents hold any of `needles`.
    pub fn count(&self, needles: NeedleSet) -> usize {
        self.0.iter().filter(|group| group.needles & needles != 0).map(|group| group.count).sum()
    }

    /// How many incidents hold each needle.
    pub fn holders(&self, needles: &Needles) -> Vec<usize> {
        (0..needles.all().len()).map(|at| self.count(1 << at)).collect()
    }

    /// `wanted` of them, by their rarest word, and at least one for each word.
    pub fn nominees(&self, needles: &Needles, statistics: &Statistics, wanted: usize) -> Vec<T> {
        let mut groups: Vec<_> = self.0.iter().collect();
        groups.order_by_key(|group| std::cmp::Reverse(group.needles.count_ones()));
        let (mut nominees, mut done) = (Vec::new(), 0);
        for (at, _) in needles.rarest_first(needles.telling(statistics), statistics) {
            let own = groups.iter().filter(|one| one.needles >> at & 1 == 1);
            let new = own.filter(|one| one.needles & done == 0).flat_map(|one| &one.latest);
            let room = wanted.saturating_sub(nominees.len()).max(1);
            nominees.extend(new.take(room).cloned());
            done |= 1 << at;
        }
        nominees
    }
}

//! Stable sorts that share one copy of the algorithm. The standard library's are compiled anew at
//! each call, which for this crate is a tenth of an optimised build.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// `key` is called once for each item.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let order = order_of(self, &mut compare);
        arrange(self, order);
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<_> = self.iter().map(key).collect();
            arrange(self, order_of(&keys, &mut K::cmp));
        }
    }
}

/// For each place, where its item is now.
fn order_of<T>(items: &[T], compare: &mut impl FnMut(&T, &T) -> Ordering) -> Vec<usize> {
    sorted_places(items.len(), &mut |one, other| {
        items.get(one).zip(items.get(other)).map_or(Ordering::Equal, |(a, b)| compare(a, b))
    })
}

#[inline(never)]
fn sorted_places(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..count).collect();
    places.sort_by(|one, other| compare(*one, *other));
    places
}

/// Follows each cycle of `order`, and marks a place as done by pointing it at itself.
fn arrange<T>(items: &mut [T], mut order: Vec<usize>) {
    for start in 0..order.len() {
        let mut place = start;
        while let Some(from) = order.get_mut(place).map(|from| std::mem::replace(from, place))
            && from != start
            && from != place
        {
            items.swap(place, from);
            place = from;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn they_agree_with_the_standard_sort(items in prop::collection::vec((0..9_u8, any::<u8>()), 0..80)) {
            let (mut expected, mut by, mut by_key) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|(key, _)| *key);
            by.order_by(|one, other| one.0.cmp(&other.0));
            by_key.order_by_key(|(key, _)| *key);
            prop_assert_eq!((&by, &by_key), (&expected, &expected));
        }
    }
}

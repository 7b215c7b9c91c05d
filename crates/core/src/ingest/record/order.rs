//! Puts what a file lists into the order in which it happened.

use jiff::Timestamp;

use crate::sorting::Sorting;

/// For one list. If it runs backwards it is reversed, so that ties and undated items follow suit.
pub fn oldest_first<T>(mut items: Vec<(Option<Timestamp>, T)>) -> Vec<T> {
    let times: Vec<_> = items.iter().filter_map(|(time, _)| *time).collect();
    if times.first() > times.last() && times.is_sorted_by(|above, below| above >= below) {
        items.reverse();
    }
    merged(items)
}

/// For several lists in a row, each in order already. An undated item keeps its place.
pub fn merged<T>(items: Vec<(Option<Timestamp>, T)>) -> Vec<T> {
    let places: Vec<_> = items.iter().map(|(time, _)| time.is_some()).collect();
    let (mut dated, undated): (Vec<_>, Vec<_>) =
        items.into_iter().partition(|(time, _)| time.is_some());
    dated.order_by_key(|(time, _)| *time);
    let (mut dated, mut undated) = (dated.into_iter(), undated.into_iter());
    let next = |is_dated| if is_dated { dated.next() } else { undated.next() };
    places.into_iter().filter_map(next).map(|(_, item)| item).collect()
}

/// Whether times of day may have passed midnight, as from 23:50 to 00:10, and so give no order.
fn may_pass_midnight(clocks: impl Iterator<Item = Timestamp>) -> bool {
    const HALF_A_DAY: u64 = 12 * 3600;
    let seconds: Vec<_> = clocks.map(Timestamp::as_second).collect();
    seconds.iter().zip(seconds.iter().skip(1)).any(|(one, next)| one.abs_diff(*next) > HALF_A_DAY)
}

/// When an attempt was made.
#[derive(Clone, Copy)]
pub struct Moment {
    pub time: Timestamp,
    /// The file gives only the time of day.
    pub is_clock_alone: bool,
}

pub fn by_moment<T>(items: Vec<(Option<Moment>, T)>) -> Vec<T> {
    let moments = items.iter().filter_map(|(moment, _)| *moment);
    let is_unclear = may_pass_midnight(moments.filter(|m| m.is_clock_alone).map(|m| m.time));
    let timed = |(moment, item): (Option<Moment>, T)| {
        (moment.filter(|_| !is_unclear).map(|moment| moment.time), item)
    };
    oldest_first(items.into_iter().map(timed).collect())
}

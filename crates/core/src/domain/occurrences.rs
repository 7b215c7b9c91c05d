//! The times of many attempts that are alike, for one of them to stand for.

use std::sync::Arc;

use jiff::Timestamp;

/// A time as one number, by which an unknown one comes before any other.
pub type Moment = i64;

pub fn moment(at: Option<Timestamp>) -> Moment {
    at.map_or(Moment::MIN, Timestamp::as_microsecond)
}

/// Runs of times, which are shared so that counting them again copies nothing.
#[derive(Debug, Clone, Default)]
pub struct Occurrences(Vec<Arc<Run>>);

#[derive(Debug, Clone, Default)]
struct Run {
    times: Vec<Moment>,
    is_unsorted: bool,
}

impl Run {
    /// `is_early` holds for the times up to some moment.
    fn count(&self, is_early: impl Fn(&Moment) -> bool) -> usize {
        match self.is_unsorted {
            true => self.times.iter().filter(|at| is_early(at)).count(),
            false => self.times.partition_point(is_early),
        }
    }
}

impl Occurrences {
    /// A run that someone else holds is copied, so runs are kept short.
    pub fn add(&mut self, at: Moment) {
        const LONGEST_RUN: usize = 2048;
        let Some(run) = self.0.last_mut().filter(|run| run.times.len() < LONGEST_RUN) else {
            return self.0.push(Arc::new(Run { times: vec![at], is_unsorted: false }));
        };
        let run = Arc::make_mut(run);
        run.is_unsorted |= run.times.last() > Some(&at);
        run.times.push(at);
        if run.times.len() == LONGEST_RUN && std::mem::take(&mut run.is_unsorted) {
            run.times.sort_unstable();
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|run| run.times.len()).sum()
    }

    pub fn count_before(&self, at: Option<Timestamp>) -> usize {
        let at = moment(at);
        self.0.iter().map(|run| run.count(|own| *own < at)).sum()
    }

    pub fn count_after(&self, at: Option<Timestamp>) -> usize {
        let at = moment(at);
        self.0.iter().map(|run| run.times.len() - run.count(|own| *own <= at)).sum()
    }

    /// Those that are known, in no order.
    pub fn times(&self) -> impl Iterator<Item = Moment> {
        self.0.iter().flat_map(|run| run.times.iter().copied()).filter(|at| *at != Moment::MIN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_counted_in_whatever_order_they_came() {
        let (mut rising, mut mixed) = (Occurrences::default(), Occurrences::default());
        for at in 0..5000 {
            rising.add(at);
            mixed.add(at * 7919 % 5000);
        }
        let middle = Timestamp::from_microsecond(1234).ok();
        for times in [rising, mixed] {
            assert_eq!((times.count_before(middle), times.count_after(middle)), (1234, 3765));
        }
    }
}

//! The times of many attempts that are alike, for one of them to stand for.

use std::sync::Arc;

use jiff::Timestamp;

/// A time as one number, by which an unknown one comes before any other.
pub type Moment = i64;

pub fn moment(at: Option<Timestamp>) -> Moment {
    at.map_or(Moment::MIN, Timestamp::as_microsecond)
}

/// Sorted runs, which are shared so that counting them again copies nothing.
#[derive(Debug, Clone, Default)]
pub struct Occurrences(Vec<Arc<Vec<Moment>>>);

impl Occurrences {
    /// A run that someone else holds is copied, so runs are kept short.
    pub fn add(&mut self, at: Moment) {
        const LONGEST_RUN: usize = 2048;
        match self.0.last_mut().filter(|run| run.len() < LONGEST_RUN).map(Arc::make_mut) {
            Some(run) => run.insert(run.partition_point(|own| *own <= at), at),
            None => self.0.push(Arc::new(vec![at])),
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|run| run.len()).sum()
    }

    pub fn count_before(&self, at: Option<Timestamp>) -> usize {
        self.0.iter().map(|run| run.partition_point(|own| *own < moment(at))).sum()
    }

    pub fn count_after(&self, at: Option<Timestamp>) -> usize {
        self.0.iter().map(|run| run.len() - run.partition_point(|own| *own <= moment(at))).sum()
    }

    /// Those that are known.
    pub fn times(&self) -> impl Iterator<Item = Moment> {
        self.0.iter().flat_map(|run| run.iter().copied()).filter(|at| *at != Moment::MIN)
    }
}

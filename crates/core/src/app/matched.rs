//! A remembered incident, as it stands to the problem at hand.

use std::sync::Arc;

use crate::{
    domain::{Difference, Incident, Key, Moment, Occurrences, moment},
    gate::{Evidence, Relevance},
    linking::Linker,
    matching::{Comparison, Relation},
};

#[derive(Debug, Clone)]
pub struct Match {
    pub incident: Arc<Incident>,
    pub comparison: Comparison,
    pub score: f32,
    /// It is the open incident.
    pub is_current: bool,
    /// It is `same`, and near enough in its details to be this very outage.
    pub(super) is_same_outage: bool,
    /// Where it names other things than the problem does, although it is `same`.
    pub differences: Vec<Difference>,
    /// Set if it is one of so many that only some were read.
    pub repeats: Option<Repeats>,
}

/// What an incident counts for. Each list has itself in it, or is empty because another's does.
#[derive(Debug, Clone, Default)]
pub struct Repeats {
    /// For each of its active attempts, those that are like it.
    pub(super) attempts: Vec<Occurrences>,
    /// Of the incidents with its cause and signs.
    pub(super) starts: Vec<Moment>,
    /// Of the same, with spaces between them: they are many, and seldom wanted.
    pub(super) keys: String,
}

impl Match {
    /// How many incidents it counts as.
    pub fn times(&self) -> usize {
        self.repeats.as_ref().map_or(1, |repeats| repeats.starts.len())
    }

    /// Of those incidents.
    pub fn keys(&self) -> Vec<Key> {
        match &self.repeats {
            Some(repeats) => repeats.keys.split(' ').filter_map(Key::parse).collect(),
            None => vec![self.incident.key.clone()],
        }
    }

    pub(super) fn starts(&self) -> impl Iterator<Item = Moment> {
        let alone = self.repeats.is_none().then(|| moment(self.incident.started_at));
        self.repeats.iter().flat_map(|repeats| repeats.starts.iter().copied()).chain(alone)
    }

    pub fn is_same(&self) -> bool {
        self.is_current || self.comparison.relation == Relation::Same
    }

    /// It is shown as similar, for a word or for its rank, but bears on no verdict.
    pub fn is_weak(&self) -> bool {
        !self.is_current && self.comparison.relation <= Relation::Weak
    }

    pub(super) fn evidence<'a>(&'a self, linker: &mut Linker<'a>) -> Evidence<'a> {
        let relevance = match (self.is_current, self.is_same()) {
            (true, _) => Relevance::Current,
            (false, true) => Relevance::Same,
            (false, false) => Relevance::Similar,
        };
        Evidence {
            incident: &self.incident,
            relevance,
            strength: self.comparison.strength,
            differences: &self.differences,
            attempts: linker
                .attempts_counted(&self.incident, self.repeats.as_ref().map(|own| &*own.attempts)),
        }
    }
}

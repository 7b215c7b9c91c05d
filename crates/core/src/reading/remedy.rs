//! A remedy as one sentence tells it, and how its retellings become one attempt.

use std::cmp::Reverse;

use super::{Line, Section, quote};
use crate::{
    domain::{Attempt, Basis, Kind, MOST_ATTEMPTS, Outcome},
    lexicon::text,
    sorting::Sorting,
};

#[derive(Debug, Clone)]
pub(super) struct Remedy {
    pub action: String,
    pub kind: Kind,
    pub outcome: Outcome,
    /// Its own sentence, the next one or its heading says how it went.
    pub is_stated: bool,
    /// The index of its sentence.
    pub line: usize,
}

impl Remedy {
    pub fn is_setback(&self) -> bool {
        self.outcome > Outcome::Unknown
    }

    /// "Rollback" says less than "rolled back release 41".
    fn is_terse(&self) -> bool {
        text::word_count(self.action.trim_start_matches("the ")) < 2 && !self.action.contains('_')
    }

    /// Whether it says nothing that `kept` does not. Two stated failures of one kind are both kept
    /// if they name different things, since each may bind another action.
    fn retells(&self, kept: &Self) -> bool {
        let is_distinct = self.is_stated
            && !self.is_terse()
            && (self.is_setback() || self.action.contains('_') || self.kind == Kind::Other)
            && crate::lexicon::overlap(&self.action, &kept.action) < 0.5;
        let agrees = self.outcome == Outcome::Unknown
            || self.is_setback() == kept.is_setback()
            || kept.is_stated && !self.is_stated && self.action == kept.action;
        self.kind == kept.kind && agrees && !is_distinct
    }
}

/// Each remedy once, in the order of the story. Of equally firm tellings, the first given is kept.
pub(super) fn attempts(mut remedies: Vec<Remedy>, lines: &[Line]) -> Vec<Attempt> {
    remedies.truncate(MOST_ATTEMPTS);
    let mut firmest_first: Vec<_> = remedies.into_iter().enumerate().collect();
    firmest_first.order_by_key(|(_, one)| {
        (
            one.outcome == Outcome::Unknown,
            !one.is_stated,
            Reverse(one.outcome.is_failure()),
            one.is_terse(),
        )
    });
    let mut kept: Vec<(usize, Remedy)> = Vec::new();
    for (at, remedy) in firmest_first {
        match kept.iter_mut().find(|(_, kept)| remedy.retells(kept)) {
            Some((_, kept)) if kept.is_terse() && !remedy.is_terse() => kept.action = remedy.action,
            Some(_) => {}
            None => kept.push((at, remedy)),
        }
    }
    // A summary tells the ending first, and the lessons look back on what failed.
    let is_in_order = |line: &Line| matches!(line.section, Section::Timeline | Section::Tried);
    let has_order = lines.iter().any(is_in_order);
    kept.order_by_key(|(at, one)| {
        let part = match lines.get(one.line) {
            Some(line) if !has_order || is_in_order(line) => 1,
            _ if one.is_setback() => 0,
            _ => 2,
        };
        (part, one.line, *at)
    });
    let attempt = |(_, remedy): (usize, Remedy)| Attempt {
        quote: lines.get(remedy.line).map_or("", |line| quote(line.text)).to_owned(),
        inferred: !remedy.is_stated && remedy.outcome != Outcome::Unknown,
        action: remedy.action,
        kind: remedy.kind,
        outcome: remedy.outcome,
        basis: Basis::Prose,
        ..Attempt::default()
    };
    kept.into_iter().map(attempt).collect()
}

//! The rules: they find what a sentence states outright, such as "restarting did not help".
//!
//! `steps` finds what people did, `cues` how things went, and `thread` pairs them. What they find
//! is an input of the learned reader, and all there is without it.

pub(super) mod cues;
mod grammar;
mod senses;
mod setback;
mod steps;
mod thread;
mod tokens;

#[cfg(test)]
mod tests;

pub(super) use thread::follow;

use super::{Line, Section, remedy::Remedy};
use crate::domain::{Kind, Outcome};

/// Remedies that are tried in turn until one works. The others are often parts of one larger fix.
const TRIED_IN_TURN: [Kind; 5] =
    [Kind::Restart, Kind::Rollback, Kind::Scale, Kind::FlushCache, Kind::Failover];

/// The remedies by the rules alone, with the outcomes that a heading or a later fix implies.
pub(super) fn remedies(lines: &[Line]) -> Vec<Remedy> {
    let mut remedies = follow(lines);
    let mut next_fix: Option<(Kind, Section)> = None;
    for remedy in remedies.iter_mut().rev() {
        let Some(&Line { section, .. }) = lines.get(remedy.line) else { continue };
        let is_superseded = next_fix.is_some_and(|(kind, of)| kind != remedy.kind && of == section);
        remedy.outcome = match remedy.outcome {
            Outcome::Unknown if remedy.is_stated => Outcome::Unknown,
            Outcome::Unknown if section == Section::Resolution => Outcome::Success,
            Outcome::Unknown if is_superseded && TRIED_IN_TURN.contains(&remedy.kind) => {
                Outcome::Failure
            }
            told => told,
        };
        next_fix =
            (remedy.outcome == Outcome::Success).then_some((remedy.kind, section)).or(next_fix);
    }
    remedies
}

//! What is remembered and what may be done, as plain values. No I/O and no clock.

mod action;
mod attempt;
mod command;
mod entry;
mod environment;
mod id;
mod incident;
mod kind;
mod link;
mod occurrences;
mod outcome;
mod param;
mod passage;
pub mod scrub;
mod secrets;
mod sequence;
mod signs;
mod statement;
pub mod time;
pub mod words;

pub use action::{Action, HOLD_FOR, Risk};
pub use attempt::{Attempt, Basis, Correction, Retraction, UNDONE, UNFINISHED, UNVERIFIED};
pub use command::{CommandTemplate, Values, command_line};
pub use entry::{Entry, Event, FORMAT, Stamp};
pub use environment::{Drift, Precision, Precisions, drift};
pub use id::{Key, digest, short_digest};
pub use incident::{
    CauseBy, Description, Environment, Guess, HARM_COUNTS_FOR, Incident, Labels, MOST_ATTEMPTS,
    Note, Origin, Params, Reader, STALE_AFTER, Status, StatusChange,
};
pub use kind::Kind;
pub use link::{Difference, Link, LinkStrength, LinkedAttempt, Variation};
pub use occurrences::{Moment, Occurrences, moment};
pub use outcome::Outcome;
pub use param::{Param, ParamType};
pub use passage::{Extraction, PASSAGES_A_ROLE, Passage, PassageRole};
pub use secrets::Secrets;
pub use sequence::{MOST_STEPS, Step, THEN, sequence_name};
pub use signs::{Reading, SignNote, SignValues, Signs, known_signs, overlaid};
pub use statement::{SameAs, SymptomsBy};

/// Service names are compared without regard to case or surrounding space.
pub fn same_service(one: &str, other: &str) -> bool {
    if one == other {
        return true;
    }
    match (one.trim(), other.trim()) {
        (one, other) if one.is_ascii() && other.is_ascii() => one.eq_ignore_ascii_case(other),
        (one, other) => words::fold(one) == words::fold(other),
    }
}

//! What is remembered and what may be done, as plain values. No I/O and no clock.

mod action;
mod command;
mod entry;
mod environment;
mod id;
mod incident;
mod kind;
mod link;
mod outcome;
mod param;
pub mod scrub;
mod secrets;
mod signs;
pub mod time;
pub mod words;

pub use action::{Action, Risk};
pub use command::{CommandTemplate, Values, command_line};
pub use entry::{Entry, Event, FORMAT, Stamp};
pub use environment::{Drift, Precision, Precisions, drift};
pub use id::{Key, digest, short_digest};
pub use incident::{
    Attempt, Basis, CauseBy, Correction, Description, Environment, HARM_COUNTS_FOR, Incident,
    Labels, MOST_ATTEMPTS, Origin, Params, Reader, Retraction, Status, UNFINISHED,
};
pub use kind::Kind;
pub use link::{Difference, Link, LinkStrength, LinkedAttempt, Variation};
pub use outcome::Outcome;
pub use param::{Param, ParamType};
pub use secrets::Secrets;
pub use signs::{Reading, SignNote, SignValues, Signs, known_signs, overlaid};

/// Service names are compared without regard to case or surrounding space.
pub fn same_service(one: &str, other: &str) -> bool {
    words::fold(one.trim()) == words::fold(other.trim())
}

//! A problem that has come back thousands of times holds few different facts. Pure.
//!
//! A store keeps a [`Summary`] of each incident under its wording. A [`Tally`] sorts their attempts
//! into classes that the gate cannot tell apart, and names the latest of each. Only those incidents
//! are read, and the gate is told how many each attempt stands for.

mod reach;
mod summary;
mod tally;

pub use reach::Reaches;
pub use summary::{Rank, Summary, action_of, summarise};
pub use tally::{Here, StandIn, Tally};

/// Changes whenever the same incident would give another [`Summary`].
pub const SUMMARY_VERSION: u8 = 1;

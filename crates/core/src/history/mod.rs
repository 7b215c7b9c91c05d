//! Current state as a pure function of the log, and the entries that an import adds to it.

mod attempts;
mod fold;
mod gather;
mod order;
#[cfg(test)]
mod order_tests;
mod readings;
mod redact;
#[cfg(test)]
mod reread_tests;
mod retelling;
mod revise;
mod statements;
mod stream;
#[cfg(test)]
mod tests;

pub use fold::{Log, merge_partners};
pub use order::MOST_NAMED;
pub use redact::{redaction, scrubbed};
pub use revise::{Kept, Likeness, Revision, revise};
pub use statements::restate_symptoms;
pub use stream::ID_SUFFIX;

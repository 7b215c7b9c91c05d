//! Which catalogue action some words, or a command line, are about. Pure, and a guess: the gate
//! is told how firm each link is.

mod about_to_run;
mod attempt;
mod catalogue;
mod command;
mod mention;
mod options;
mod params;
mod passwords;
mod reading_only;
mod repeat;
mod sequence;
pub mod shell;
mod spelling;
#[cfg(test)]
mod tests;
mod tools;

pub use attempt::Linker;
pub use catalogue::Catalogue;
pub use command::Recognised;
pub use passwords::without_passwords;
pub use reading_only::{only_edits_files, only_reads};
pub use repeat::was_command;

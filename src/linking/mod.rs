//! Which catalogue action some words, or a command line, are about. Pure, and a guess: the gate
//! is told how firm each link is.

mod catalogue;
pub mod shell;

pub use catalogue::Catalogue;

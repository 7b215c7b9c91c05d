//! The inside of the `faildna` command.
//!
//! The supported interfaces are the command line, its JSON, and the HTTP and MCP front ends.
//! The modules here serve the binary, the tests and the benchmarks, and may change in any release.
#![doc(hidden)]

pub mod app;
pub mod choose;
pub mod config;
mod cores;
pub mod domain;
pub mod embed;
pub mod error;
pub mod exec;
pub mod files;
pub mod gate;
pub mod history;
pub mod ingest;
pub mod lexicon;
pub mod linking;
pub mod matching;
pub mod progress;
pub mod provider;
pub mod reading;
pub mod remote;
pub mod repeats;
pub mod store;
#[cfg(test)]
mod testing;
pub mod wording;

//! All of the `faildna` command but its front ends. It may change in any release.
//!
//! An `async fn` is compiled where it is awaited, and the front ends are built unoptimised. So the
//! operations that must be fast return a boxed future, which is compiled here. Conversely,
//! `#[inline]` leaves a large function that need not be fast to the front ends.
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
mod sorting;
pub mod store;
#[cfg(test)]
mod testing;
pub mod wording;

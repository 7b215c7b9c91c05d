//! The integration tests, linked as one binary. They drive the real `faildna`.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::string_slice,
    clippy::panic,
    reason = "a test fails by panicking"
)]

mod support;

mod asking;
mod chooser;
mod decide;
mod drills;
mod format;
mod gate;
mod import;
mod manual;
mod mcp;
mod misread;
mod night;
mod privacy;
mod providers;
mod reader;
mod recall;
mod runbooks;
mod scale;
mod screens;
mod search;
mod serve;
mod signs;
mod streaming;
mod team;
mod terminal;
mod verdicts;

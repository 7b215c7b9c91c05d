//! What the tests and the benchmarks share.
#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod chat;
pub mod daemon;
pub mod dashscope;
pub mod pairs;
pub mod postgres;
pub mod proxy;
mod sandbox;
pub mod terminal;
pub mod tools;

pub use sandbox::*;

//! The inside of the `faildna` command.
//!
//! The supported interfaces are the command line, its JSON, and the HTTP and MCP front ends.
//! The modules here serve the binary, the tests and the benchmarks, and may change in any release.
#![doc(hidden)]

pub use faildna_core::*;

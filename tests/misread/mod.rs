//! Files, alerts and secrets as they really come, through the binary.

mod alerts;
mod containers;
mod documents;
mod exports;
pub mod secrets;

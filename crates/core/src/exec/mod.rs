//! Measuring and acting: probes, signs, actions and their checks. Each is bounded in time.

mod interrupt;
mod plan;
mod probe;
mod process;
mod prometheus;
mod signs;
mod verify;

pub use interrupt::Interrupt;
pub use plan::{Plan, PlannedStep};
pub use probe::{Probed, probe, unprobed};
pub use process::{Ending, Runner, is_installed};
pub use signs::{Measured, Measurement, SignReader};
pub use verify::{Check, Health};

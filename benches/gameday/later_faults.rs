//! Faults that were written after the rules were frozen, with their actions and signs.

use crate::{
    faults::Fault,
    runbook::{Action, Sign},
};

pub const FAULTS: &[Fault] = &[];
pub const ACTIONS: &[Action] = &[];
pub const SIGNS: &[Sign] = &[];

//! Runs the learned reader's network over the local model's token states.

use super::local::{LocalModel, Tokens, on_every_core};
use crate::{error::Result, reading::Line};

/// What the network is given for each line. Training starts from this.
pub fn tokens(model: &LocalModel, lines: &[Line]) -> Result<Vec<Tokens>> {
    on_every_core(lines, |line, pool| model.tokens(line.text, pool))
}

//! The lines to show for a match.

use super::{Assessment, Match};
use crate::domain::Passage;

impl Assessment {
    /// Worked out on demand, because few of the matches are ever shown.
    pub fn passages(&self, found: &Match) -> Vec<Passage> {
        found.incident.best_passages()
    }
}

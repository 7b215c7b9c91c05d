//! The lines to show for a match.

use super::{Assessment, Match};
use crate::domain::{PASSAGES_A_ROLE, Passage, PassageRole};

impl Assessment {
    /// Worked out on demand, because few of the matches are ever shown.
    pub fn passages(&self, found: &Match) -> Vec<Passage> {
        let lines = self.query.lines(&found.incident, &self.searched.statistics, PASSAGES_A_ROLE);
        let hits = lines.into_iter().map(|text| Passage { role: PassageRole::Match, text });
        found.incident.best_passages().into_iter().chain(hits).collect()
    }
}

//! The lines of a report that are worth a tired person's time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attempt, Incident, Outcome};

pub const PASSAGES_A_ROLE: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Passage {
    pub role: PassageRole,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PassageRole {
    /// It may tell what worked.
    Fix,
    /// It may tell what did not.
    Failed,
    /// The query's words are in it. Never stored.
    Match,
}

/// What was read from a record's prose, and so may be read again by a better reader.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extraction {
    /// [`Self::RULES`], [`Self::MODEL`], or the learned reader's name and version.
    pub by: String,
    /// Otherwise its writer gave them as such.
    pub symptoms: bool,
    /// Otherwise its writer listed them in a table.
    pub attempts: bool,
}

impl Extraction {
    pub const RULES: &str = "rules";
    /// A chat model.
    pub const MODEL: &str = "model";
}

impl PassageRole {
    fn of(attempt: &Attempt) -> Option<Self> {
        match attempt.outcome {
            Outcome::Success => Some(Self::Fix),
            Outcome::Unknown => None,
            Outcome::Temporary | Outcome::Failure | Outcome::Harmful => Some(Self::Failed),
        }
    }
}

impl Incident {
    /// The fix lines and then the failed ones, the best first. A person's word beats the reader's:
    /// a line that they confirmed leads, and one that they rejected or corrected leaves its role.
    pub fn best_passages(&self) -> Vec<Passage> {
        [PassageRole::Fix, PassageRole::Failed]
            .into_iter()
            .flat_map(|role| {
                let passage = move |text: &str| Passage { role, text: text.to_owned() };
                self.lines_for(role).into_iter().map(passage)
            })
            .collect()
    }

    fn lines_for(&self, role: PassageRole) -> Vec<&str> {
        let has_role = |attempt: &&Attempt| PassageRole::of(attempt) == Some(role);
        let quotes = |confirmed: bool| {
            let own = self.active_attempts().filter(has_role);
            own.filter(move |one| one.confirmed == confirmed).map(|one| one.quote.as_str())
        };
        let is_overruled = |line: &str| {
            let mut judged = (self.attempts.iter())
                .filter(|one| one.quote == line && (one.confirmed || one.retracted.is_some()));
            judged.next().is_some() && quotes(true).chain(quotes(false)).all(|own| own != line)
        };
        let picked = self.records().flat_map(|record| &record.passages);
        let picked = picked.filter(|one| one.role == role).map(|one| one.text.as_str());
        let mut lines = Vec::new();
        for line in quotes(true).chain(picked).chain(quotes(false)) {
            if lines.len() == PASSAGES_A_ROLE {
                break;
            } else if !line.is_empty() && !lines.contains(&line) && !is_overruled(line) {
                lines.push(line);
            }
        }
        lines
    }
}

//! Attempts, and what is said about them later. Like incidents, they are the stored format.

use std::{collections::BTreeSet, time::Duration};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Environment, Kind, Outcome, Params, SignNote, Signs, Step, sequence_name, time};

/// Starts the note on a run that broke off. Every release writes it, so it is part of the format.
pub const UNFINISHED: &str = "the command ";
/// The note on a success that was declared before its command ran, and that `verify` denied.
pub const UNVERIFIED: &str = "verify still failed";
/// The note on an attempt whose undo has run.
pub const UNDONE: &str = "undone";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    pub id: String,
    /// A catalogue name, or free text.
    pub action: String,
    pub kind: Kind,
    pub outcome: Outcome,
    pub confirmed: bool,
    pub basis: Basis,
    /// A reader guessed the outcome from the story around it: no sentence states it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
    /// An earlier version of its document stated this failure, so no reading may call it inferred.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stated_before: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub author: String,
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub params: Params,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// If it took several steps: all of them, in order. Its outcome is that of the whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// A person said that it needs another step. Its outcome is unknown.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Set where a merge has put it into another service's incident.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// `None` takes the incident's; an empty one is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
    /// Just before it. `None` takes the incident's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signs: Option<Signs>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sign_notes: Vec<SignNote>,
    /// The words that it was read from.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub quote: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// faildna itself started the command.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ran: bool,
    /// Its action is a shell line that a person typed, and that is not in the catalogue.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub typed: bool,
    /// Why a person ran it against an avoid.
    #[serde(rename = "override", skip_serializing_if = "String::is_empty")]
    pub override_reason: String,
    /// The attempts known to have come before. `None` means all that are listed before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<BTreeSet<String>>,
    /// It also came after all that this other attempt came after, which `after` then leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_those_of: Option<String>,
    /// Attempts known to have come later, though recorded earlier.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub before: BTreeSet<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<Correction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retracted: Option<Retraction>,
    /// This failure again, as a merged document puts it. They are not counted twice.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub retellings: Vec<Attempt>,
}

impl Attempt {
    pub fn with_retellings(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.retellings)
    }

    /// A format-1 client would misjudge it.
    pub(super) fn needs_format_2(&self) -> bool {
        self.signs.as_ref().is_some_and(|signs| !signs.is_empty()) || !self.steps.is_empty()
    }

    /// All that was done: its action, and any steps before that.
    pub fn words(&self) -> String {
        match self.steps.last() {
            Some(last) if last.action == self.action => {
                sequence_name(self.steps.iter().map(|step| step.action.as_str()))
            }
            _ => self.action.clone(),
        }
    }

    /// Its steps, or itself as the only one.
    pub fn as_steps(&self) -> Vec<Step> {
        let mut steps = self.steps.clone();
        if steps.is_empty() {
            let (action, params) = (self.action.clone(), self.params.clone());
            steps.push(Step { action, params, command: self.command.clone(), ..Step::default() });
        }
        for step in &mut steps {
            step.added_later = false;
            if step.attempt.is_empty() {
                step.attempt.clone_from(&self.id);
            }
        }
        steps
    }

    pub fn was_undone(&self) -> bool {
        self.corrections.iter().any(|correction| correction.note == UNDONE)
    }

    /// When `verify` confirmed it, or else when it was done.
    pub fn finished_at(&self) -> Option<Timestamp> {
        let verified = self
            .corrections
            .iter()
            .find(|one| (one.basis, one.outcome) == (Basis::Verify, Outcome::Success));
        verified.and_then(|one| one.at).or(self.at)
    }

    /// How long a fix held before the problem came back.
    pub fn held_for(&self) -> Option<Duration> {
        let back_at = self.corrections.iter().find_map(|correction| correction.back_at)?;
        (self.outcome == Outcome::Temporary).then_some(time::since(self.finished_at()?, back_at))
    }

    /// It worked, if only for a while.
    pub fn has_helped(&self) -> bool {
        matches!(self.outcome, Outcome::Success | Outcome::Temporary)
    }

    /// It was read from prose, and no person has said whether rightly.
    pub fn is_unchecked_reading(&self) -> bool {
        self.basis == Basis::Prose && !self.confirmed && self.retracted.is_none()
    }

    /// A failure that only a retraction can lift.
    pub fn is_confirmed_failure(&self) -> bool {
        self.outcome.is_failure() && self.confirmed && self.retracted.is_none()
    }

    /// faildna started the command, and it failed, timed out or was cut off.
    pub fn could_not_finish(&self) -> bool {
        self.ran
            && self.is_unsettled()
            && self.corrections.last().is_none_or(|last| last.note.starts_with(UNFINISHED))
    }

    /// The start of a correction that supersedes all known ones and changes nothing yet.
    pub fn restated(&self) -> Correction {
        Correction {
            supersedes: self.corrections.iter().map(|earlier| earlier.id.clone()).collect(),
            action: self.action.clone(),
            kind: self.kind,
            outcome: self.outcome,
            basis: self.basis,
            partial: self.partial,
            ..Correction::default()
        }
    }

    pub fn apply(&mut self, correction: &Correction) {
        let last = self.steps.last_mut().filter(|last| last.action == self.action);
        last.into_iter().for_each(|last| last.action.clone_from(&correction.action));
        self.action.clone_from(&correction.action);
        self.kind = correction.kind;
        self.outcome = correction.outcome;
        self.basis = correction.basis;
        self.partial = correction.partial && correction.outcome == Outcome::Unknown;
        self.confirmed = correction.basis.confirms();
        self.inferred &= !self.confirmed;
    }

    /// faildna started or proposed it, and nobody has said how it went.
    pub fn is_unsettled(&self) -> bool {
        self.outcome == Outcome::Unknown && self.basis == Basis::Runner && self.retracted.is_none()
    }
}

/// How an outcome is known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// A field of a structured record.
    #[default]
    Record,
    Person,
    /// A verify check.
    Verify,
    /// The runner, which saw no result.
    Runner,
    /// Read from a document's sentences, by rules or by a model.
    Prose,
    /// Reported over HTTP or MCP.
    Remote,
}

impl Basis {
    pub fn confirms(self) -> bool {
        matches!(self, Self::Record | Self::Person | Self::Verify)
    }
}

/// A later statement about an attempt. It restates all that it can change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Correction {
    pub id: String,
    /// The corrections that its author had seen.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub supersedes: BTreeSet<String>,
    pub action: String,
    pub kind: Kind,
    pub outcome: Outcome,
    pub basis: Basis,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// When the problem came back, if this turns a success into a temporary one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub back_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
    pub author: String,
    pub at: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Retraction {
    pub reason: String,
    pub author: String,
    pub at: Option<Timestamp>,
}

//! Fixes that take several steps.

use serde::{Deserialize, Serialize};

use super::{Action, Attempt, Kind, Outcome, Params, Risk};

pub const MOST_STEPS: usize = 10;
/// Between the steps, in the name of a sequence that has none of its own.
pub const THEN: &str = ", then ";

/// One step of an attempt.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// A catalogue name, or free text.
    pub action: String,
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub params: Params,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// The id of the attempt that it was recorded as, if it was.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub attempt: String,
    /// An edit added it once its failure was on record, so that failure stands.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub added_later: bool,
}

impl Step {
    /// Whether naming this step says that `failure` was only a part of the fix.
    pub fn explains(&self, failure: &Attempt) -> bool {
        let is_it = self.attempt == failure.id
            || (&self.action, &self.params) == (&failure.action, &failure.params);
        is_it
            && !self.added_later
            && failure.outcome == Outcome::Failure
            && failure.steps.is_empty()
    }
}

pub fn sequence_name<'a>(steps: impl Iterator<Item = &'a str>) -> String {
    steps.collect::<Vec<_>>().join(THEN)
}

impl Action {
    /// `steps` as one action. Signs are read before the first, and `verify` runs after the last.
    pub fn sequence(steps: Vec<Self>) -> Self {
        let name = sequence_name(steps.iter().map(|step| step.name.as_str()));
        let is_described = steps.iter().any(|step| !step.description.is_empty());
        let descriptions: Vec<_> = steps
            .iter()
            .filter(|_| is_described)
            .map(|step| if step.description.is_empty() { &step.name } else { &step.description })
            .map(String::as_str)
            .collect();
        let mut whole = Self::manual(&name, Kind::Other, &descriptions.join("; "));
        if let Some(first) = steps.first() {
            (whole.treats, whole.unless) = (first.treats.clone(), first.unless.clone());
        }
        if let Some(checked) = steps.iter().rfind(|step| step.verify.is_some()) {
            (whole.verify, whole.verify_for, whole.steady_for) =
                (checked.verify.clone(), checked.verify_for, checked.steady_for);
        }
        // A step that names no keys depends on all of them.
        if steps.iter().all(|step| !step.depends_on.is_empty()) {
            whole.depends_on = steps.iter().flat_map(|step| step.depends_on.clone()).collect();
            whole.depends_on.sort();
            whole.depends_on.dedup();
        }
        if steps.iter().any(|step| step.risk == Risk::High) {
            whole.risk = Risk::High;
        }
        whole.hold_for = steps.iter().map(|step| step.hold_for).max().unwrap_or(whole.hold_for);
        whole.params = steps.iter().flat_map(|step| step.params.clone()).collect();
        Self { steps, ..whole }
    }

    /// Its steps, or itself as the only one.
    pub fn parts(&self) -> &[Self] {
        if self.steps.is_empty() { std::slice::from_ref(self) } else { &self.steps }
    }

    /// A person has to do it, or one of its steps.
    pub fn is_manual(&self) -> bool {
        self.parts().iter().any(|part| part.run.is_none())
    }
}

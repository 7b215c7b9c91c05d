//! The gate's reasons for a program to read.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    domain::Outcome,
    gate::{Citation, Doubt, Hold, Reason},
    wording,
};

/// Further types may be added.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ReasonReport {
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub text: String,
    /// The attempt that it cites, if it cites one.
    pub incident: Option<String>,
    pub attempt: Option<String>,
    pub outcome: Option<Outcome>,
    pub doubts: Vec<DoubtReport>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct DoubtReport {
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub text: String,
    /// The sign, parameter, label or environment key that it is about.
    pub name: Option<String>,
}

impl ReasonReport {
    pub fn all(reasons: &[Reason], now: Timestamp) -> Vec<Self> {
        reasons
            .iter()
            .zip(wording::reasons(reasons, now))
            .map(|(reason, text)| Self::of(reason, text))
            .collect()
    }

    fn of(reason: &Reason, text: String) -> Self {
        let (kind, cited): (_, Option<&Citation>) = match reason {
            Reason::Attempt(cited) => ("attempt", Some(cited)),
            Reason::AnotherCause { first, .. } => ("another_cause", Some(first)),
            Reason::More(_) => ("more_attempts", None),
            Reason::AlsoWorked { .. } => ("also_worked", None),
            Reason::Held(Hold::ForAPerson) => ("held_for_a_person", None),
            Reason::Held(Hold::WhileUnsettled) => ("held_while_unsettled", None),
            Reason::Held(Hold::AfterRun(_)) => ("held_after_run", None),
            Reason::Held(Hold::NothingToTreat(_)) => ("nothing_to_treat", None),
            Reason::Held(Hold::OnlyAStep(_)) => ("only_a_step", None),
            Reason::Held(Hold::StepFailed(_)) => ("step_failed", None),
            Reason::Held(Hold::FailedBeside) => ("failed_in_open_incident", None),
            Reason::Varies(_) => ("other_form", None),
            Reason::FailedWith(_) => ("failed_with_other_params", None),
            Reason::NotInCatalogue => ("not_in_catalogue", None),
        };
        Self {
            kind,
            text,
            incident: cited.map(|cited| cited.incident.clone()),
            attempt: cited.map(|cited| cited.attempt.clone()),
            outcome: cited.map(|cited| cited.outcome),
            doubts: cited.iter().flat_map(|cited| &cited.doubts).map(DoubtReport::of).collect(),
        }
    }
}

impl DoubtReport {
    fn of(doubt: &Doubt) -> Self {
        let (kind, name) = match doubt {
            Doubt::Similar => ("similar_incident", None),
            Doubt::OtherService(_) => ("other_service", None),
            Doubt::ServiceUnknown => ("service_unknown", None),
            Doubt::Differs(_) => ("symptoms_differ", None),
            Doubt::Drifted(drift) => ("environment_differs", Some(&drift.key)),
            Doubt::NoEnvironment => ("environment_unknown", None),
            Doubt::SignDiffers { name, .. } => ("sign_differs", Some(name)),
            Doubt::SignUnknown(name) => ("sign_unknown", Some(name)),
            Doubt::CommandChanged => ("command_changed", None),
            Doubt::ParamInvalid { name, .. } => ("param_invalid", Some(name)),
            Doubt::ParamDated { name, .. } => ("param_of_that_day", Some(name)),
            Doubt::LabelUnusable { label } => ("label_unusable", Some(label)),
            Doubt::Unconfirmed => ("unconfirmed", None),
            Doubt::Inferred => ("inferred", None),
            Doubt::LooselyLinked => ("loosely_linked", None),
            Doubt::NeededAnotherStep => ("needed_another_step", None),
            Doubt::Unverified => ("unverified", None),
            Doubt::NotAlone => ("not_alone", None),
            Doubt::NotInCatalogue => ("not_in_catalogue", None),
            Doubt::Degraded => ("degraded", None),
        };
        Self { kind, text: wording::doubt(doubt), name: name.cloned() }
    }
}

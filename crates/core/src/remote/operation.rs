//! The operations that HTTP and MCP offer, with their descriptions and schemas.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Map, Value};

use super::request;
use crate::app::{CheckReport, DecideReport, RecallReport, Recorded, ShowReport, StatusReport};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Recall,
    Check,
    Decide,
    Record,
    Show,
    Status,
}

impl Operation {
    pub const ALL: [Self; 6] =
        [Self::Recall, Self::Check, Self::Decide, Self::Record, Self::Show, Self::Status];

    pub fn name(self) -> &'static str {
        match self {
            Self::Recall => "recall",
            Self::Check => "check",
            Self::Decide => "decide",
            Self::Record => "record",
            Self::Show => "show",
            Self::Status => "status",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Recall => {
                "Find past incidents like this one, with a verdict on each action: avoid (it \
                 failed on this problem), review (a person should judge), use (it worked here, and \
                 nothing has changed) or untried. Each match's `passages` are a guess at the lines \
                 of its report that matter. An empty answer means that nothing is known."
            }
            Self::Check => {
                "Give the verdict on one action, or one command, before it is taken. Go ahead \
                 only if `allowed` is true. Nothing is run."
            }
            Self::Decide => {
                "Advise on the next action, chosen among those that memory does not withhold. \
                 `choice` is null if none fits. Nothing is run or stored."
            }
            Self::Record => {
                "Store what was tried and how it went. It is unconfirmed: a failure withholds the \
                 action at once, and a success earns only review until a person confirms it."
            }
            Self::Show => {
                "Give one incident: its symptoms, its cause, what was tried, the lines of its \
                 report that may matter, and the notes on it."
            }
            Self::Status => {
                "List the incidents that are open, with what has been tried in each and the notes \
                 on it, and those that were fixed in the last day."
            }
        }
    }

    pub fn request_schema(self) -> Map<String, Value> {
        let settings = SchemaSettings::draft2020_12().for_deserialize();
        let mut schema = match self {
            Self::Recall => schema_of::<request::Recall>(settings),
            Self::Check => schema_of::<request::Check>(settings),
            Self::Decide => schema_of::<request::Decide>(settings),
            Self::Record => schema_of::<request::Record>(settings),
            Self::Show => schema_of::<request::Show>(settings),
            Self::Status => schema_of::<request::Status>(settings),
        };
        schema.insert("additionalProperties".to_owned(), false.into());
        schema
    }

    #[inline]
    pub fn report_schema(self) -> Map<String, Value> {
        match self {
            Self::Recall => report_schema::<RecallReport>(),
            Self::Check => report_schema::<CheckReport>(),
            Self::Decide => report_schema::<DecideReport>(),
            Self::Record => report_schema::<Recorded>(),
            Self::Show => report_schema::<ShowReport>(),
            Self::Status => report_schema::<StatusReport>(),
        }
    }
}

pub fn report_schema<T: JsonSchema>() -> Map<String, Value> {
    schema_of::<T>(SchemaSettings::draft2020_12().for_serialize())
}

/// Without references, which many MCP clients do not follow.
fn schema_of<T: JsonSchema>(mut settings: SchemaSettings) -> Map<String, Value> {
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let schema = settings.into_generator().into_root_schema_for::<T>();
    schema.as_object().cloned().unwrap_or_default()
}

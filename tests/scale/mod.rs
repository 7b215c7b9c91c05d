//! A memory in which the same few problems have come back many times.

mod clocks;
mod flood;
mod histories;
mod repeats;
mod stand_ins;
mod upgrade;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::{SYMPTOMS, incident, with};

fn hours_ago(hours: i64) -> Timestamp {
    faildna::app::now() - SignedDuration::from_hours(hours)
}

/// The `number`th page of [`SYMPTOMS`], each on another pod and three hours before the last.
fn page(number: usize, attempts: &[(&str, &str)]) -> Value {
    let symptoms = format!("{SYMPTOMS} on checkout-{number}, {} times", 1000 + number);
    let fields = json!({"symptoms": symptoms, "started_at": hours_ago(3 * (number as i64 + 1))});
    with(incident(&format!("P-{number}"), attempts), fields)
}

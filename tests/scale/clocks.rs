//! Records from a host whose clock is far ahead.

use serde_json::{Value, json};

use super::{hours_ago, page};
use crate::{
    gate::CATALOGUE,
    support::{Sandbox, with},
};

const MONTHS_AHEAD: i64 = -24 * 200;

fn ran(number: usize, outcome: &str, hours: i64) -> Value {
    let attempt = json!({"action": "restart_service", "outcome": outcome, "ran": true, "at": hours_ago(hours)});
    with(page(number, &[]), json!({"attempts": [attempt]}))
}

#[test]
fn a_run_dated_months_ahead_holds_nothing_and_hides_no_real_one() {
    let sandbox = Sandbox::new(CATALOGUE);
    let verdict = || sandbox.on_outage("recall", &[]).verdict("restart_service");
    let mut pages: Vec<_> = (0..100).map(|number| ran(number, "success", 50)).collect();
    pages.push(ran(100, "success", MONTHS_AHEAD));
    sandbox.ingest(&pages);
    assert_eq!(verdict(), "use");
    sandbox.ingest(&[ran(101, "success", 0)]);
    assert_eq!(verdict(), "held");
}

#[test]
fn harm_on_a_look_alike_counts_if_a_time_zone_could_explain_its_date() {
    for (hours, verdict) in [(MONTHS_AHEAD, "use"), (-9, "review")] {
        let sandbox = Sandbox::new(CATALOGUE);
        let alike =
            json!({"symptoms": "checkout returns 429s, too many connections from postgres"});
        sandbox.ingest(&[ran(0, "success", 50), with(ran(1, "harmful", hours), alike)]);
        assert_eq!(sandbox.on_outage("recall", &[]).verdict("restart_service"), verdict);
    }
}

#[test]
fn a_failure_binds_whatever_its_date() {
    let sandbox = Sandbox::new(CATALOGUE);
    sandbox.ingest(&[ran(0, "success", 50), ran(1, "failure", MONTHS_AHEAD)]);
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("restart_service"), "avoid");
}

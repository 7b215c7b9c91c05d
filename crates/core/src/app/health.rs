//! What the service's `verify` commands say, when no action is being run.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use super::{App, Assessment};
use crate::{
    domain::{Incident, Signs, Values},
    exec::{Check, Health},
    sorting::Sorting,
};

const MOST_CHECKS: usize = 4;
/// One that hangs is failing, and a person is waiting.
const LONGEST_CHECK: Duration = Duration::from_secs(2);

/// What each check said, the one whose actions have most to do with this problem first.
#[derive(Default)]
pub(super) struct Checked(Vec<(Check, Health)>);

impl Checked {
    pub fn first_failing(self) -> Option<Check> {
        self.0.into_iter().find(|(_, health)| *health == Health::Failing).map(|(check, _)| check)
    }

    /// Today's signs, unless someone has mended the outage since the last reading.
    pub fn signs_of_outage(&self, incident: &Incident, assessment: &Assessment) -> Signs {
        let is_healthy =
            !self.0.is_empty() && self.0.iter().all(|(_, health)| *health == Health::Passing);
        if is_healthy && have_signs_only_cleared(incident, assessment) {
            incident.latest_signs().clone()
        } else {
            assessment.known_signs()
        }
    }
}

fn have_signs_only_cleared(incident: &Incident, assessment: &Assessment) -> bool {
    let (last, now) = (incident.latest_signs(), assessment.known_signs());
    let has_changed_to =
        |value: bool| now.iter().any(|(name, is)| *is == value && last.get(name) == Some(&!value));
    has_changed_to(false) && !has_changed_to(true)
}

impl App {
    /// Runs the checks only if they can change the answer.
    pub(super) async fn signs_of_outage(
        &self,
        incident: &Incident,
        assessment: &Assessment,
    ) -> Signs {
        let checked = if have_signs_only_cleared(incident, assessment) {
            self.run_checks(assessment).await
        } else {
            Checked::default()
        };
        checked.signs_of_outage(incident, assessment)
    }

    pub(super) async fn run_checks(&self, assessment: &Assessment) -> Checked {
        let (service, environment) = (&assessment.problem.service, &assessment.probed.environment);
        let mut checks = BTreeMap::<Vec<String>, (usize, Check)>::new();
        for ruling in assessment.ruling.actions() {
            let params = &ruling.action.with_defaults(&ruling.params);
            let values = Values { service, environment, params };
            if let Ok(Some(check)) = Check::of(&ruling.action, values, &self.secrets()) {
                let weight =
                    if ruling.incidents.is_empty() && ruling.treated.is_empty() { 1 } else { 10 };
                checks.entry(check.command().to_vec()).or_insert((0, check)).0 += weight;
            }
        }
        let mut checks: Vec<_> = checks.into_values().collect();
        checks.order_by_key(|(weight, _)| Reverse(*weight));
        let run = async |(_, check): (usize, Check)| {
            let health = tokio::time::timeout(LONGEST_CHECK, self.runner.health(&check)).await;
            (check, health.unwrap_or(Health::Failing))
        };
        Checked(futures_util::future::join_all(checks.into_iter().take(MOST_CHECKS).map(run)).await)
    }
}

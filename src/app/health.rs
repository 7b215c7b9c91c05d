//! What the service's `verify` commands say, when no action is being run.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use super::{App, Assessment};
use crate::{
    domain::{Incident, Signs, Values},
    exec::{Check, Health},
};

const MOST_CHECKS: usize = 4;
/// One that hangs is failing, and a person is waiting.
const LONGEST_CHECK: Duration = Duration::from_secs(2);

impl App {
    /// Of the service's checks that fail, the one whose actions have most to do with this problem.
    pub(super) async fn failing_check(&self, assessment: &Assessment) -> Option<Check> {
        let mut checked = self.run_checks(assessment).await.into_iter();
        checked.find(|(_, health)| *health == Health::Failing).map(|(check, _)| check)
    }

    /// The signs of the outage: today's, unless someone has mended it since the last reading.
    pub(super) async fn signs_of_outage(
        &self,
        incident: &Incident,
        assessment: &Assessment,
    ) -> Signs {
        let (last, now) = (incident.latest_signs(), assessment.known_signs());
        let has_changed_to = |value: bool| {
            now.iter().any(|(name, is)| *is == value && last.get(name) == Some(&!value))
        };
        if !has_changed_to(false) || has_changed_to(true) {
            return now;
        }
        let checked = self.run_checks(assessment).await;
        let is_healthy = checked.iter().all(|(_, health)| *health == Health::Passing);
        if is_healthy && !checked.is_empty() { last.clone() } else { now }
    }

    /// The most relevant first.
    async fn run_checks(&self, assessment: &Assessment) -> Vec<(Check, Health)> {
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
        checks.sort_by_key(|(weight, _)| Reverse(*weight));
        let run = async |(_, check): (usize, Check)| {
            let health = tokio::time::timeout(LONGEST_CHECK, self.runner.health(&check)).await;
            (check, health.unwrap_or(Health::Failing))
        };
        futures_util::future::join_all(checks.into_iter().take(MOST_CHECKS).map(run)).await
    }
}

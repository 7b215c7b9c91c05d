//! A delivery of alerts, grouped into problems.

use std::{io::Write, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Answer, Fault, Remote, callers_fault, probes};
use crate::{
    app::{Channel, Firing, Handled, Problem, SCHEMA, now},
    domain::{Key, scrub, time, words},
    error::Error,
    files,
    ingest::{Alert, parse_alerts},
};

const PROBLEMS_AT_ONCE: usize = 4;
/// An incident dated from an older start would soon be too old for the engineer to join.
const OLDEST_START: Duration = Duration::from_secs(6 * 3600);

#[derive(Debug, Serialize, JsonSchema)]
pub struct Delivery {
    pub schema: u32,
    /// One for each problem: a rule that fires for twenty pods is one.
    pub alerts: Vec<Handled>,
    /// Alerts that were resolved, suppressed or listed twice.
    pub ignored: usize,
    /// Why an alert could not be taken in.
    pub rejected: Vec<String>,
    /// What else was left out, or has to be done by a person.
    pub notes: Vec<String>,
}

impl Remote {
    pub async fn deliver<C: Channel>(
        &self,
        payload: &str,
        channel: Option<Arc<C>>,
    ) -> Answer<Delivery> {
        let mut alerts = parse_alerts(payload).map_err(callers_fault)?;
        if let Some(link) = &alerts.subscription_link {
            alerts.notes.push(self.keep_subscription_link(link)?);
        }
        let remote = self.for_request();
        self.in_turn(async move {
            let firings = remote.group(&alerts.firing);
            let work: Vec<_> =
                firings.into_iter().map(|one| remote.handle(one, channel.as_deref())).collect();
            // One that fails does not keep the others from the engineer.
            let results: Vec<_> = stream::iter(work).buffered(PROBLEMS_AT_ONCE).collect().await;
            let mut delivery = Delivery {
                schema: SCHEMA,
                alerts: Vec::new(),
                ignored: alerts.dropped,
                rejected: Vec::new(),
                notes: alerts.notes,
            };
            for result in results {
                match result {
                    Ok(handled) => delivery.alerts.push(handled),
                    Err(refused) if refused.fault == Fault::Request => {
                        delivery.rejected.push(scrub::text(&refused.error.to_string()));
                    }
                    Err(refused) => return Err(refused),
                }
            }
            if !delivery.alerts.is_empty() {
                remote.team_has_all().await?;
            }
            Ok(delivery)
        })
        .await
    }

    /// faildna fetches no link that a caller gives it, and the log takes no token.
    fn keep_subscription_link(&self, link: &str) -> Answer<String> {
        let path = self.app.config.data_dir.join("sns-subscription.txt");
        let write = || {
            let mut file = files::private_file(&path)?;
            file.set_len(0).and_then(|()| writeln!(file, "{link}"))
        };
        write().map_err(|error| {
            Error::new(format!("cannot keep SNS's link in {}: {error}", path.display()))
                .hint("check the folder's permissions and free space, and subscribe again")
        })?;
        Ok(format!("to confirm the SNS subscription, open the link in {}", path.display()))
    }

    fn group(&self, alerts: &[Alert]) -> Vec<Firing> {
        let now = now();
        let key = |alert: &Alert| {
            // Without a start, firings of one alert are told apart by the day.
            let start =
                alert.started_at.map_or_else(|| time::date(now), |at| at.as_second().to_string());
            Key::of(&["alert", &alert.fingerprint, &start])
        };
        let is_recent = |at: &Timestamp| *at <= now && time::since(*at, now) < OLDEST_START;
        let firing = |(problem, alerts): (Problem, Vec<&Alert>)| Firing {
            problem,
            started_at: alerts.first().and_then(|a| a.started_at).filter(is_recent).unwrap_or(now),
            keys: alerts.into_iter().map(key).collect(),
        };
        Problem::default().with_each(alerts, &self.app.config).into_iter().map(firing).collect()
    }

    async fn handle(&self, mut firing: Firing, channel: Option<&impl Channel>) -> Answer<Handled> {
        let app = &self.app;
        (firing.problem, _) = probes::withhold_unsafe(firing.problem.checked()?, &app.config);
        let service = &firing.problem.service;
        let _turn = self.write_lock(service).await;
        let Some(guard) = app.lock_opening(service).await? else {
            let error = Error::new(format!(
                "another faildna is busy with the alerts of {}",
                words::excerpt(service, 50)
            ));
            return Err(Fault::Unavailable.of(error.hint("deliver it again")));
        };
        let handled = app.take_in(&firing, channel).await;
        guard.release().await;
        handled?.map_err(|error| Fault::NotPosted.of(error))
    }
}

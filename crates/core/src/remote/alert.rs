//! A delivery of alerts, grouped into problems.

use std::{io::Write, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Answer, Fault, Remote, callers_fault, probes};
use crate::{
    app::{Channel, Firing, Handled, Problem, SCHEMA, Taken, now},
    domain::{Key, scrub, time, words},
    error::Error,
    files,
    ingest::{Alert, parse_alerts},
    store::Text,
};

/// Each holds a file open, for its service's lock.
const PROBLEMS_A_WRITE: usize = 100;
const POSTS_AT_ONCE: usize = 4;
/// With more than this, a delivery is answered once it is stored, and embedded and posted afterwards.
const PROBLEMS_AWAITED: usize = 32;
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
    /// `warn` hears of what goes wrong after the answer.
    pub async fn deliver<C: Channel>(
        &self,
        payload: &str,
        channel: Option<Arc<C>>,
        warn: fn(&str),
    ) -> Answer<Delivery> {
        let mut alerts = parse_alerts(payload).map_err(callers_fault)?;
        if let Some(link) = &alerts.subscription_link {
            alerts.notes.push(self.keep_subscription_link(link)?);
        }
        let remote = Arc::new(self.for_request());
        self.in_turn(async move {
            let mut delivery = Delivery {
                schema: SCHEMA,
                alerts: Vec::new(),
                ignored: alerts.dropped,
                rejected: Vec::new(),
                notes: alerts.notes,
            };
            let (mut taken, stored) =
                remote.take_in(remote.group(&alerts.firing), &mut delivery).await;
            let texts: Vec<_> = taken.iter_mut().filter_map(|one| one.text.take()).collect();
            let is_flood = taken.len() > PROBLEMS_AWAITED;
            if !is_flood {
                remote.app.embed_texts(&texts).await?;
            }
            // One that fails does not keep the others from the engineer.
            let posted =
                remote.post_all(&mut taken, channel.as_deref().filter(|_| !is_flood)).await;
            delivery.alerts = taken.iter().map(|one| one.handled.clone()).collect();
            if is_flood {
                let unposted =
                    taken.iter().filter(|one| one.is_unposted && channel.is_some()).count();
                delivery.notes.extend((unposted > 0).then(|| {
                    format!("the verdicts on {unposted} problems are posted after this answer")
                }));
                tokio::spawn(Arc::clone(&remote).finish_flood(texts, taken, channel, warn));
            }
            stored.and(posted)?;
            if !delivery.alerts.is_empty() {
                remote.team_has_all().await?;
            }
            Ok(delivery)
        })
        .await
    }

    /// What a sender cannot wait for. A post that fails, or is cut short, is made at its next delivery.
    async fn finish_flood<C: Channel>(
        self: Arc<Self>,
        texts: Vec<Text>,
        mut taken: Vec<Taken>,
        channel: Option<Arc<C>>,
        warn: fn(&str),
    ) {
        taken.iter_mut().for_each(Taken::forget_measurements);
        if let Ok(_turn) = self.shared.turns.acquire().await
            && let Err(error) = self.app.embed_texts(&texts).await
        {
            warn(&format!("some alerts have no vectors: {error}"));
        }
        if let Err(refused) = self.post_all(&mut taken, channel.as_deref()).await {
            warn(&format!("not all verdicts were posted: {}", refused.error));
        }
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

    /// Those that were stored, and the first fault that is not the sender's.
    async fn take_in(
        &self,
        firings: Vec<Firing>,
        delivery: &mut Delivery,
    ) -> (Vec<Taken>, Answer<()>) {
        let mut reject = |error: Error| delivery.rejected.push(scrub::text(&error.to_string()));
        let checked = |firing: Firing| {
            let (problem, _) = probes::withhold_unsafe(firing.problem.checked()?, &self.app.config);
            Ok(Firing { problem, ..firing })
        };
        let mut firings: Vec<_> =
            firings.into_iter().filter_map(|one| checked(one).map_err(&mut reject).ok()).collect();
        let (mut taken, mut stored) = (Vec::new(), Ok(()));
        while !firings.is_empty() {
            let batch: Vec<_> = firings.drain(..firings.len().min(PROBLEMS_A_WRITE)).collect();
            let services: Vec<_> = batch.iter().map(|one| one.problem.service.clone()).collect();
            match self.locked(&services, self.app.take_in(batch)).await {
                Ok(all) => {
                    taken.extend(all.into_iter().filter_map(|one| one.map_err(&mut reject).ok()))
                }
                Err(refused) => stored = stored.and(Err(refused)),
            }
        }
        (taken, stored)
    }

    async fn post_all(&self, taken: &mut [Taken], channel: Option<&impl Channel>) -> Answer<()> {
        let Some(channel) = channel else { return Ok(()) };
        let unposted = taken.iter_mut().filter(|one| one.is_unposted);
        let posts: Vec<_> = unposted.map(|one| self.post(one, channel)).collect();
        let results: Vec<_> = stream::iter(posts).buffered(POSTS_AT_ONCE).collect().await;
        results.into_iter().collect()
    }

    async fn post(&self, taken: &mut Taken, channel: &impl Channel) -> Answer<()> {
        let service = [taken.handled.service.clone()];
        let app = self.app.for_task();
        let posted = self.locked(&service, Box::pin(app.post(taken, channel))).await?;
        posted.map_err(|error| Fault::NotPosted.of(error))
    }

    /// Runs `work` while nobody else, on any host, opens an incident on `services`.
    async fn locked<T>(
        &self,
        services: &[String],
        work: impl Future<Output = Result<T, Error>>,
    ) -> Answer<T> {
        let services: Vec<_> = services.iter().map(String::as_str).collect();
        let _turns = self.write_locks(&services).await;
        let Some(guard) = self.app.lock_opening(&services).await? else {
            let names = words::excerpt(&services.join(", "), 50);
            let error = Error::new(format!("another faildna is busy with the alerts of {names}"));
            return Err(Fault::Unavailable.of(error.hint("deliver it again")));
        };
        let result = work.await;
        guard.release().await;
        Ok(result?)
    }
}

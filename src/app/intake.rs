//! Taking in an alert: each firing opens or joins an incident once, and is posted once.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{App, Assessment, Problem, journal::Conditions};
use crate::{
    domain::{Entry, Event, Incident, Key, Status},
    error::Result,
    progress::Silent,
    store::Depth,
};

/// Where the verdicts on a new alert go.
pub trait Channel: Send + Sync + 'static {
    fn post(
        &self,
        incident: &str,
        assessment: &Assessment,
    ) -> impl Future<Output = Result<()>> + Send;
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Handled {
    pub alert: String,
    pub service: String,
    /// Null if it was forgotten.
    pub incident: Option<String>,
    pub status: Intake,
    /// Whether this delivery posted the verdicts.
    pub posted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Intake {
    Opened,
    Joined,
    Repeated,
}

/// One problem, and a key for each firing of it.
pub struct Firing {
    pub problem: Problem,
    pub started_at: Timestamp,
    pub keys: Vec<Key>,
}

impl App {
    /// Opens or joins the firing's incident, and posts its verdicts unless that was done before.
    /// The inner error is the channel's: the incident is stored all the same.
    pub async fn take_in(
        &self,
        firing: &Firing,
        channel: Option<&impl Channel>,
    ) -> Result<Result<Handled>> {
        let problem = firing.problem.clone();
        self.store.contact(Depth::Brief, &Silent).await;
        let log = self.store.log_of(firing.keys.clone()).await?;
        let keys = || firing.keys.iter().filter(|key| !log.is_forgotten(key));
        let new: Vec<_> = keys().filter(|key| log.alerted(key).is_none()).collect();
        let unposted: Vec<_> =
            keys().filter(|key| !matches!(log.alerted(key), Some((true, _)))).collect();
        let mut handled = Handled {
            alert: problem.alert.clone(),
            service: problem.service.clone(),
            incident: None,
            status: Intake::Repeated,
            posted: false,
        };
        let inquiry = self.inquire(problem).await?;
        let (mut assessment, mut incident) = (None, None);
        if let Some(&key) = new.first() {
            let assessed = assessment.insert(self.reassess(&inquiry).await?);
            let known = assessed.current().cloned().or_else(|| log.incident(key));
            handled.status = if known.is_some() { Intake::Joined } else { Intake::Opened };
            let signs = assessed.known_signs();
            let joined = match known {
                Some(known) => self.keep_reading(&known, assessed, signs).await.map(|()| known)?,
                None => {
                    self.open_incident(
                        &inquiry,
                        key.clone(),
                        Conditions { environment: &assessed.environment, signs: &signs },
                        firing.started_at,
                    )
                    .await?
                }
            };
            self.mark(&new, incident.insert(joined), false).await?;
        } else if let Some((_, key)) = keys().filter_map(|key| log.alerted(key)).min() {
            incident = self.store.log_of([key.clone()]).await?.incident(key);
        }
        handled.incident = incident.as_ref().map(|incident| incident.id.clone());
        let open =
            incident.filter(|incident| incident.status == Status::Open && !unposted.is_empty());
        if let Some((channel, incident)) = channel.zip(open) {
            let assessment = match assessment {
                Some(assessment) => assessment,
                None => self.reassess(&inquiry).await?,
            };
            if let Err(error) = channel.post(&incident.id, &assessment).await {
                return Ok(Err(error));
            }
            self.mark(&unposted, &incident, true).await?;
            handled.posted = true;
        }
        Ok(Ok(handled))
    }

    async fn mark(&self, firings: &[&Key], incident: &Incident, posted: bool) -> Result<()> {
        let event = Event::Alerted { incident: incident.key.clone(), posted };
        let entries: Result<Vec<_>> =
            firings.iter().map(|key| Entry::seal(key, &event, "")).collect();
        self.store.append(&entries?).await
    }
}

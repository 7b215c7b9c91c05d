//! Posting the verdicts on an alert, once for each firing.

use super::{
    App, Assessment, Taken,
    intake::{alerted, unposted},
};
use crate::{domain::Status, error::Result, progress::Silent, store::Depth};

/// Where the verdicts on a new alert go.
pub trait Channel: Send + Sync + 'static {
    fn post(
        &self,
        incident: &str,
        assessment: &Assessment,
    ) -> impl Future<Output = Result<()>> + Send;
}

impl App {
    /// Unless another delivery has done so meanwhile. The caller holds the lock on opening for its
    /// service. The inner error is the channel's.
    pub async fn post(&self, taken: &mut Taken, channel: &impl Channel) -> Result<Result<()>> {
        self.store.contact(Depth::Brief, &Silent).await;
        let log = self.store.log_of(taken.keys.clone()).await?;
        let unposted = unposted(&taken.keys, &log);
        let Some((_, key)) = unposted.iter().find_map(|key| log.alerted(key)) else {
            return Ok(Ok(()));
        };
        let incident = self.store.log_of([key.clone()]).await?.incident(key);
        let Some(incident) = incident.filter(|one| one.status == Status::Open) else {
            return Ok(Ok(()));
        };
        let assessment = match taken.measured.take() {
            Some(measured) => self.assess_with(&taken.inquiry, async { measured }).await?,
            None => self.reassess(&taken.inquiry).await?,
        };
        if let Err(error) = channel.post(&incident.id, &assessment).await {
            return Ok(Err(error));
        }
        self.store.append(&alerted(&unposted, &incident.key, true)?).await?;
        taken.handled.posted = true;
        Ok(Ok(()))
    }
}

//! Measuring a provider's embedder, once. No answer waits for that.

use std::time::Duration;

use super::App;
use crate::{
    embed::Space,
    error::{Error, Result},
    matching::{Calibration, Thresholds},
    provider::{self, Patience},
};

/// For all of the requests, while a person is at the prompt.
const BRIEF: Duration = Duration::from_secs(8);

impl App {
    /// `None` for a provider's embedder that is not calibrated yet.
    pub(super) async fn thresholds(&self, space: &Space) -> Option<Thresholds> {
        if self.embedder.files().is_some() {
            return Some(Thresholds::local());
        }
        self.store.calibration(space).await.ok().flatten().map(Thresholds::calibrated)
    }

    /// Measures the embedder, unless this host or its team has. The local model needs none.
    pub(super) async fn calibrate(
        &self,
        space: &Space,
        patience: Patience,
    ) -> Result<Option<Calibration>> {
        if self.embedder.files().is_some() {
            return Ok(None);
        }
        let own = match self.store.calibration(space).await? {
            Some(known) if patience == Patience::Brief => return Ok(Some(known)),
            Some(known) => known,
            None => self.measure_embedder(space, patience).await?,
        };
        Ok(self.store.agree_on_calibration(space, Some(own)).await)
    }

    async fn measure_embedder(&self, space: &Space, patience: Patience) -> Result<Calibration> {
        let embed = self.embedder.embed(Calibration::texts(), space, patience);
        let vectors = match patience {
            Patience::Long => embed.await?,
            Patience::Brief => (tokio::time::timeout(BRIEF, embed).await)
                .map_err(|_| self.embedder.failed(&provider::silence(BRIEF)))??,
        };
        Calibration::of(&vectors).ok_or_else(|| {
            Error::new(format!("{} refused most of the texts that calibrate it", space.name))
                .hint("`faildna reindex` asks again")
        })
    }
}

//! Bringing the indexes up to date, for commands that nobody is waiting for in an outage.

use super::{Depth, Store, team};
use crate::{
    error::Result,
    progress::{Progress, Task},
};

impl Store {
    /// Indexes what an upgrade has left in the file.
    pub async fn finish_index(&self, progress: &dyn Progress) -> Result<()> {
        self.local.finish_index(progress).await.map(drop)
    }

    pub async fn rebuild_index(&self, progress: &dyn Progress) -> Result<()> {
        self.local.rebuild_index(progress).await
    }

    /// For work on the whole memory: finishes the index after an upgrade, and exchanges everything.
    pub async fn catch_up(&self, progress: &dyn Progress) -> Result<()> {
        self.finish_index(progress).await?;
        self.contact(Depth::Full, progress).await;
        self.noted(self.index_team(progress).await);
        Ok(())
    }

    /// Brings the team's index up to date, if there is a team and this host may.
    pub async fn index_team(&self, progress: &dyn Progress) -> Result<()> {
        let Some(team) = self.reachable_team() else { return Ok(()) };
        let (mut session, mut before) = (team.session().await?, None);
        let watch = session.watch.patient();
        while let Ok(Some(left @ 1..)) =
            watch.answer(team::index::advance(&mut session.db, Depth::Full.batch())).await?
        {
            match before.replace(left) {
                None => progress.start(Task::Index, Some(left)),
                Some(before) => progress.advance(before.saturating_sub(left)),
            }
        }
        progress.finish();
        team.release(session);
        Ok(())
    }
}

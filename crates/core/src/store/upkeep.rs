//! Bringing the indexes up to date, for commands that nobody is waiting for in an outage.

use futures_util::future::BoxFuture;

use super::{Depth, Store, team};
use crate::{
    error::Result,
    progress::{Progress, Task},
};

impl Store {
    /// Indexes what an upgrade has left in the file.
    pub fn finish_index<'a>(&'a self, progress: &'a dyn Progress) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move { self.local.finish_index(progress).await.map(drop) })
    }

    pub fn rebuild_index<'a>(&'a self, progress: &'a dyn Progress) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.local.rebuild_index(progress))
    }

    /// For work on the whole memory: finishes the index after an upgrade, and exchanges everything.
    pub async fn catch_up(&self, progress: &dyn Progress) -> Result<()> {
        self.finish_index(progress).await?;
        self.contact(Depth::Full, progress).await;
        self.noted(self.index_team(progress).await);
        Ok(())
    }

    /// Brings the team's index up to date, if there is a team and this host may.
    pub fn index_team<'a>(&'a self, progress: &'a dyn Progress) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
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
        })
    }
}

//! Setting a team database up, and moving a memory into it.

use std::path::Path;

use super::{
    Access, PERSONAL, Store,
    local::Local,
    sync::blame,
    team::{self, schema},
};
use crate::{
    error::{Error, Result},
    progress::Progress,
};

impl Store {
    /// Creates or migrates the team's schema, and brings its index up to date.
    pub async fn migrate_team(&self, progress: &dyn Progress) -> Result<()> {
        let team = self.required_team()?;
        let migrate = async {
            let mut session = team.session().await?;
            session.watch = session.watch.patient();
            session.watch.run(schema::migrate(&mut session.db)).await?;
            // A member who may not add it can still work, and `doctor` says who has to.
            drop(session.watch.answer(schema::add_wordings(&mut session.db)).await?);
            team.release(session);
            self.index_team(progress).await
        };
        migrate.await.map_err(|error| blame(team, error))
    }

    /// The versions of the team's PostgreSQL and pgvector.
    pub async fn team_versions(&self) -> Result<(String, String)> {
        let team = self.required_team()?;
        let mut session = team.session().await?;
        let versions = session.watch.run(schema::versions(&mut session.db)).await?;
        team.release(session);
        Ok(versions)
    }

    /// Whether a host with an empty mirror can search the team's memory in full.
    pub async fn is_team_indexed(&self) -> Result<bool> {
        let team = self.required_team()?;
        let mut session = team.session().await?;
        let tail = session.watch.run(team::index::tail(&mut session.db)).await?;
        team.release(session);
        Ok(tail.is_some())
    }

    /// Makes the mirror belong to whichever database is at the team's address.
    pub async fn adopt(&self) -> Result<()> {
        self.required_team()?;
        self.local.start_over().await
    }

    /// Copies the personal memory's log and vectors into the mirror, to go up with the next sync.
    /// The personal file stays as it is. Returns how many entries were new.
    pub async fn take_personal(&self, progress: &dyn Progress) -> Result<usize> {
        self.required_team()?;
        let personal = Local::open(&self.dir.join(PERSONAL), Access::Read).await?;
        if personal.is_absent {
            return Err(no_personal_memory(personal.path()));
        }
        let (mut added, mut page) = (0, personal.entries_after(0).await?);
        while let Some(&(last, _)) = page.last() {
            let entries: Vec<_> = page.into_iter().map(|(_, entry)| entry).collect();
            added += self.local.append(&entries, false).await?;
            page = personal.entries_after(last).await?;
        }
        personal.finish_index(progress).await?;
        let (mut vectors, mut last) = personal.vectors_after(0).await?;
        while !vectors.is_empty() {
            self.local.save_vectors(&vectors, false).await?;
            (vectors, last) = personal.vectors_after(last).await?;
        }
        personal.close().await;
        Ok(added)
    }
}

fn no_personal_memory(path: &Path) -> Error {
    Error::new(format!("there is no personal memory at {}", path.display()))
        .hint("check FAILDNA_DATA_DIR")
}

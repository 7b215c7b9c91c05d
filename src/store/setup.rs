//! Setting a team database up, and moving a memory into it.

use std::path::Path;

use super::{
    Access, PERSONAL, Store,
    local::Local,
    sync::blame,
    team::{self, schema},
};
use crate::error::{Error, Result};

impl Store {
    /// Creates or migrates the team's schema.
    pub async fn migrate_team(&self) -> Result<()> {
        let team = self.required_team()?;
        let migrate = async {
            let mut session = team.session().await?;
            let watch = session.watch.patient();
            watch.run(schema::migrate(&mut session.db)).await?;
            while watch
                .answer(team::log::renew_index(&mut session.db))
                .await?
                .is_ok_and(|renewed| renewed > 0)
            {}
            team.release(session);
            Ok(())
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

    /// Makes the mirror belong to whichever database is at the team's address.
    pub async fn adopt(&self) -> Result<()> {
        self.required_team()?;
        self.local.start_over().await
    }

    /// Copies the personal memory's log and vectors into the mirror, to go up with the next sync.
    /// The personal file stays as it is. Returns how many entries were new.
    pub async fn take_personal(&self) -> Result<usize> {
        self.required_team()?;
        let personal = Local::open(&self.dir.join(PERSONAL), Access::Read).await?;
        if personal.is_absent {
            return Err(no_personal_memory(personal.path()));
        }
        let (mut added, mut page) = (0, personal.entries_after(0).await?);
        while let Some(&(last, _)) = page.last() {
            let entries: Vec<_> = page.into_iter().map(|(_, entry)| entry).collect();
            added += self.local.append(&entries, false).await?;
            let texts = personal
                .texts_of(&entries.iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>())
                .await?;
            self.local.save_vectors(&personal.all_vectors(&texts).await?, false).await?;
            page = personal.entries_after(last).await?;
        }
        personal.close().await;
        Ok(added)
    }
}

fn no_personal_memory(path: &Path) -> Error {
    Error::new(format!("there is no personal memory at {}", path.display()))
        .hint("check FAILDNA_DATA_DIR")
}

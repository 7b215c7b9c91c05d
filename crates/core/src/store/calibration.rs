//! An embedder's calibration, kept with its space. In a team, the first to be stored is everyone's.

use super::{Store, team};
use crate::{embed::Space, error::Result, matching::Calibration};

/// No model's space starts like this, so no search reads it as a vector.
fn name(space: &Space) -> String {
    format!("calibration {} of {}", Calibration::VERSION, space.key())
}

impl Store {
    /// The file's, or else the team's.
    pub async fn calibration(&self, space: &Space) -> Result<Option<Calibration>> {
        let stored = self.local.numbers(&name(space)).await?;
        match Calibration::from_numbers(&stored) {
            None => Ok(self.agree_on_calibration(space, None).await),
            known => Ok(known),
        }
    }

    /// Offers `own` to the team, and keeps whichever the team then has. A file that cannot be
    /// written only costs asking again.
    pub async fn agree_on_calibration(
        &self,
        space: &Space,
        own: Option<Calibration>,
    ) -> Option<Calibration> {
        let (name, mut agreed) = (name(space), own);
        if let Some(team) = self.reachable_team() {
            let ask = async {
                let mut session = team.session().await?;
                let (watch, db) = (session.watch, &mut session.db);
                let mut theirs = watch.run(team::vectors::numbers(db, &name)).await?;
                if let Some(own) = own.filter(|_| theirs.is_empty()) {
                    let numbers = own.to_numbers();
                    // A read-only role is refused, and keeps its own.
                    drop(watch.answer(team::vectors::offer_numbers(db, &name, &numbers)).await?);
                    theirs = watch.run(team::vectors::numbers(db, &name)).await?;
                }
                team.release(session);
                Ok(theirs)
            };
            agreed =
                Calibration::from_numbers(&self.noted(Box::pin(ask).await).unwrap_or_default())
                    .or(own);
        }
        drop(self.local.save_numbers(&name, &agreed?.to_numbers()).await);
        agreed
    }
}

//! One action at a time on a service: a file lock on this host, and a lease for the team.

use std::{
    fs::{File, TryLockError},
    io::{Read, Write},
    sync::Arc,
};

use tokio::task::JoinHandle;

use super::{
    Store, nonce,
    team::{
        Team,
        lease::{self, Lease},
    },
};
use crate::{
    domain::{scrub, short_digest, words},
    error::{Error, Result},
    files,
};

pub enum Lock {
    Held(ServiceGuard),
    /// With who holds it, in their own words.
    Busy(String),
}

/// Dropping it frees the file at once, and the lease when its term ends.
pub struct ServiceGuard {
    file: File,
    lease: Option<(Arc<Team>, Lease, JoinHandle<()>)>,
}

impl Store {
    /// With the team out of reach, only this host is locked.
    pub async fn lock_service(&self, service: &str, holder: &str) -> Result<Lock> {
        let (service, holder) =
            (short_digest(&[&words::fold(service.trim())]), scrub::text(holder));
        let path = self.dir.join(format!("service-{service}.lock"));
        let unusable = |error: std::io::Error| {
            Error::new(format!("cannot lock {}: {error}", path.display()))
                .hint("check the folder's permissions and free space")
                .caused_by(error)
        };
        let mut file = files::private_file(&path).map_err(unusable)?;
        match file.try_lock() {
            Ok(()) => file
                .set_len(0)
                .and_then(|()| file.write_all(holder.as_bytes()))
                .map_err(unusable)?,
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
            Err(TryLockError::WouldBlock) => {
                let mut other = String::new();
                drop(file.read_to_string(&mut other));
                return Ok(Lock::Busy(if other.is_empty() {
                    "someone is running an action".to_owned()
                } else {
                    other
                }));
            }
        }
        let mut guard = ServiceGuard { file, lease: None };
        if let Some(team) = self.team.as_ref().filter(|_| !self.is_resting()) {
            let lease = Lease { service, token: nonce()?, holder };
            match self.noted(take(team, &lease).await) {
                Some(Some(other)) => return Ok(Lock::Busy(other)),
                Some(None) => {
                    let renewing = tokio::spawn(keep_renewing(Arc::clone(team), lease.clone()));
                    guard.lease = Some((Arc::clone(team), lease, renewing));
                }
                None => {}
            }
        }
        Ok(Lock::Held(guard))
    }
}

async fn take(team: &Team, lease: &Lease) -> Result<Option<String>> {
    let mut session = team.session().await?;
    let other = match session.watch.answer(lease::take(&mut session.db, lease)).await? {
        Ok(other) => other,
        // A role that may only read takes no lease, but still respects one.
        Err(_) => session.watch.run(lease::holder(&mut session.db, lease)).await?,
    };
    team.release(session);
    Ok(other)
}

async fn keep_renewing(team: Arc<Team>, lease: Lease) {
    loop {
        tokio::time::sleep(lease::TERM / 4).await;
        // The action may have taken the database down; the next turn tries again.
        drop(take(&team, &lease).await);
    }
}

impl ServiceGuard {
    pub async fn release(mut self) {
        if let Some((team, lease, renewing)) = self.lease.take() {
            renewing.abort();
            if let Ok(mut session) = team.session().await
                && session.watch.run(lease::give_up(&mut session.db, &lease)).await.is_ok()
            {
                team.release(session);
            }
        }
    }
}

impl Drop for ServiceGuard {
    fn drop(&mut self) {
        self.lease.iter().for_each(|(_, _, renewing)| renewing.abort());
        drop(self.file.set_len(0));
    }
}

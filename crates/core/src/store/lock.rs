//! One action at a time on a service: a file lock on this host, and a lease for the team.

use std::{
    collections::BTreeSet,
    fs::{File, TryLockError},
    io::{Read, Write},
    path::Path,
    sync::Arc,
    time::Duration,
};

use tokio::{
    sync::watch,
    task::JoinHandle,
    time::{Instant, sleep, timeout_at},
};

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

/// Time to stop a command before another host may take the lease.
const MARGIN: Duration = Duration::from_secs(3);
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub enum Lock {
    Held(ServiceGuard),
    /// With who holds it, in their own words.
    Busy(String),
}

/// Dropping it frees the files at once, and the lease when its term ends.
pub struct ServiceGuard {
    files: Vec<File>,
    lease: Option<(Arc<Team>, Lease, JoinHandle<()>)>,
    /// Why the lease is no longer held.
    loss: watch::Sender<Option<String>>,
}

impl Store {
    /// With the team out of reach, only this host is locked.
    pub async fn lock_service(&self, service: &str, holder: &str) -> Result<Lock> {
        self.lock_services(&[service], holder).await
    }

    /// All of them, or none.
    pub async fn lock_services(&self, services: &[impl AsRef<str>], holder: &str) -> Result<Lock> {
        let digest = |service: &str| short_digest(&[&words::fold(service.trim())]);
        let services: BTreeSet<_> = services.iter().map(|name| digest(name.as_ref())).collect();
        let holder = scrub::text(holder);
        let mut guard =
            ServiceGuard { files: Vec::new(), lease: None, loss: watch::Sender::new(None) };
        for service in &services {
            match lock_file(&self.dir.join(format!("service-{service}.lock")), &holder)? {
                Ok(file) => guard.files.push(file),
                Err(other) => return Ok(Lock::Busy(other)),
            }
        }
        if let Some(team) = self.team.as_ref().filter(|_| !self.is_resting()) {
            let lease = Lease { services: services.into_iter().collect(), token: nonce()?, holder };
            let asked_at = Instant::now();
            match self.noted(take(team, &lease).await) {
                Some(Some(other)) => return Ok(Lock::Busy(other)),
                Some(None) => {
                    let (renewal, loss) = (
                        renew_until_lost(Arc::clone(team), lease.clone(), asked_at),
                        guard.loss.clone(),
                    );
                    let renewing =
                        tokio::spawn(async move { drop(loss.send_replace(Some(renewal.await))) });
                    guard.lease = Some((Arc::clone(team), lease, renewing));
                }
                None => {}
            }
        }
        Ok(Lock::Held(guard))
    }
}

/// The inner error is who holds it.
fn lock_file(path: &Path, holder: &str) -> Result<std::result::Result<File, String>> {
    let unusable = |error: std::io::Error| {
        Error::new(format!("cannot lock {}: {error}", path.display()))
            .hint(files::mend_writing(&error))
            .caused_by(error)
    };
    let mut file = files::private_file(path).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => {
            file.set_len(0).and_then(|()| file.write_all(holder.as_bytes())).map_err(unusable)?;
            Ok(Ok(file))
        }
        Err(TryLockError::Error(error)) => Err(unusable(error)),
        Err(TryLockError::WouldBlock) => {
            let mut other = String::new();
            drop(file.read_to_string(&mut other));
            Ok(Err(if other.is_empty() {
                "someone is running an action".to_owned()
            } else {
                other
            }))
        }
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

/// Returns why it was lost. The database starts a term later than this host asked for it, so no
/// other host has the lease before the deadline here.
async fn renew_until_lost(team: Arc<Team>, lease: Lease, mut renewed_at: Instant) -> String {
    let mut pause = lease::TERM / 4;
    loop {
        let renewal = async {
            sleep(pause).await;
            (Instant::now(), take(&team, &lease).await)
        };
        match timeout_at(renewed_at + lease::TERM - MARGIN, renewal).await {
            Ok((asked_at, Ok(None))) => (renewed_at, pause) = (asked_at, lease::TERM / 4),
            Ok((_, Ok(Some(other)))) => return format!("the lease on this service was lost, and {other}"),
            // The action may be restarting the database.
            Ok((_, Err(_))) => pause = RETRY_AFTER,
            Err(_) => return "the lease on this service was lost while the team database was out of reach".to_owned(),
        }
    }
}

impl ServiceGuard {
    /// Why another host may now act on the service, if one may.
    pub fn loss(&self) -> Option<String> {
        self.loss.borrow().clone()
    }

    pub async fn lost(&self) {
        // The sender lives in `self`, so the wait cannot fail.
        drop(self.loss.subscribe().wait_for(Option::is_some).await);
    }

    pub async fn release(mut self) {
        if let Some((team, lease, renewing)) = self.lease.take() {
            renewing.abort();
            if self.loss().is_none()
                && let Ok(mut session) = team.session().await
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
        self.files.iter().for_each(|file| drop(file.set_len(0)));
    }
}

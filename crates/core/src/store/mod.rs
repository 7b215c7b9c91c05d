//! The memory: a local SQLite file, and perhaps a team's PostgreSQL database behind it.
//!
//! Writes go to the file first, and reads come from it. With a team, the file is a mirror. If it
//! is behind, the team database nominates candidates too, and they are fetched before they are read.

mod calibration;
mod derived;
mod hits;
mod indexed;
mod local;
mod lock;
mod read;
mod search;
mod setup;
mod status;
mod sync;
mod team;
mod upkeep;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Instant,
};

use derived::Derived;
pub use derived::{Embedded, Mark, Text, row_opening};
pub use indexed::{Sample, Summaries};
pub use local::Access;
use local::Local;
pub use lock::{Lock, ServiceGuard};
pub use read::{Filter, Order, Place, Version};
pub use search::{Candidates, IndexGap, Meaning};
use status::Link;
pub use status::{StoreKind, StoreStatus};
pub use sync::{Depth, Exchanged};
use team::Team;

use crate::{
    config::Config,
    domain::{Entry, Event, digest},
    error::{Error, Result},
    progress::Silent,
};

const PERSONAL: &str = "memory.db";

pub struct Store {
    local: Local,
    team: Option<Arc<Team>>,
    dir: PathBuf,
    /// The embedding model whose vectors a mirror keeps.
    model: String,
    link: Mutex<Link>,
    /// The latest failure of any request, so that the others do not each wait for a dead server.
    last_failure: Arc<Mutex<Option<(Instant, Error)>>>,
    syncing: Arc<tokio::sync::Mutex<()>>,
}

impl Store {
    /// Opens the file. The team database is not contacted yet.
    pub async fn open(config: &Config, access: Access, model: String) -> Result<Self> {
        let team = config.database.as_ref().map(Team::new).transpose()?.map(Arc::new);
        // A file for each team database, so that personal memory never uploads by accident.
        let path = config
            .data_dir
            .join(team.as_ref().map_or(PERSONAL.to_owned(), |team| team.mirror_name()));
        // Even a reader needs a mirror to fetch into.
        let access = if team.is_some() && !path.exists() { Access::Write } else { access };
        Ok(Self {
            local: Local::open(&path, access).await?,
            team,
            dir: config.data_dir.clone(),
            model,
            link: Mutex::default(),
            last_failure: Arc::default(),
            syncing: Arc::default(),
        })
    }

    /// The same stores, with its own record of how the team database answered.
    pub fn for_request(&self) -> Self {
        Self {
            local: self.local.clone(),
            team: self.team.clone(),
            dir: self.dir.clone(),
            model: self.model.clone(),
            link: Mutex::default(),
            last_failure: Arc::clone(&self.last_failure),
            syncing: Arc::clone(&self.syncing),
        }
    }

    /// For a server, whose requests read side by side.
    pub async fn open_readers(&self) {
        self.local.open_readers().await;
    }

    pub fn path(&self) -> &Path {
        self.local.path()
    }

    pub fn has_team(&self) -> bool {
        self.team.is_some()
    }

    /// The one write path: sealed entries, durable on return, and then offered to the team.
    pub async fn append(&self, entries: &[Entry]) -> Result<()> {
        self.append_locally(entries).await?;
        self.contact(Depth::Brief, &Silent).await;
        Ok(())
    }

    /// Durable on return. The team gets them at the next contact.
    pub async fn append_locally(&self, entries: &[Entry]) -> Result<()> {
        self.local.append(entries, false).await.map(drop)
    }

    /// Like [`Self::append_locally`], for an import, which has each entry's event at hand.
    pub async fn append_parsed(&self, sealed: Vec<(Entry, Event)>) -> Result<()> {
        let derive =
            |(entry, event): (Entry, _)| (Derived::of_event(&entry.incident, event), entry);
        let (derived, entries): (Vec<_>, Vec<_>) = sealed.into_iter().map(derive).unzip();
        self.local.append_derived(&entries, &derived, false).await.map(drop)
    }

    pub async fn save_vectors(&self, vectors: &[Embedded]) -> Result<()> {
        self.local.save_vectors(vectors, false).await
    }

    /// Whether the files are free of all that was forgotten.
    pub async fn finish_wipe(&self) -> Result<bool> {
        self.local.finish_wipe().await
    }

    pub async fn check_integrity(&self) -> Result<()> {
        self.local.check_integrity().await
    }

    /// The number of texts that the provider would not embed.
    pub async fn count_refused(&self, space: &str) -> Result<u64> {
        self.local.count_refused(space).await
    }

    pub async fn close(&self) {
        if let Some(team) = &self.team {
            team.close().await;
        }
        self.local.close().await;
    }
}

/// A database may not notice a flipped bit inside a value, and that could turn a failure into nothing.
fn intact(entry: Entry) -> sqlx::Result<Entry> {
    if entry.id != entry.content_digest() {
        return Err(sqlx::Error::Decode(
            format!("entry {} does not match its id", entry.id).into(),
        ));
    }
    Ok(entry)
}

/// A digest that no other call, here or elsewhere, will return.
pub fn nonce() -> Result<String> {
    let random = || {
        getrandom::u64()
            .map_err(|error| Error::new(format!("the system gives no random numbers: {error}")))
    };
    Ok(digest(&[&random()?.to_string(), &random()?.to_string()]))
}

//! Incidents made ready to be compared. A server keeps them from one request to the next, for as long
//! as their entries do not change.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::App;
use crate::{
    cores,
    domain::{Incident, Key, Secrets},
    error::Result,
    matching::literal,
    repeats::summarise,
    sorting::Sorting,
    store::{Text, Version},
};

const MOST_BYTES_KEPT: usize = 32 << 20;

pub(super) struct Folded {
    /// Scrubbed by today's rules, as today's words are.
    pub incident: Arc<Incident>,
    /// Of each record as it is stored, since the vectors are those of the stored words.
    pub texts: Vec<Text>,
    pub summary: Vec<u8>,
    pub searchable: String,
}

impl Folded {
    pub fn all(stored: &[Incident], secrets: &Secrets) -> Vec<Arc<Self>> {
        cores::compute(stored, |stored| {
            let incident = Arc::new(secrets.rescrubbed(stored));
            Arc::new(Self {
                texts: stored.records().map(|record| Text::of(&record.description())).collect(),
                summary: summarise(stored),
                searchable: literal::searchable(literal::texts_of(&incident)),
                incident,
            })
        })
    }

    /// Roughly.
    fn bytes(&self) -> usize {
        let named =
            self.incident.attempts.iter().map(|one| one.after.as_ref().map_or(0, BTreeSet::len));
        2000 + 3 * self.searchable.len() + named.map(|ids| 1000 + 64 * ids).sum::<usize>()
    }
}

#[derive(Default)]
pub(super) struct Kept(Mutex<Shelf>);

#[derive(Default)]
struct Shelf {
    /// Each with the secrets that were taken out of it, which differ between requests.
    incidents: HashMap<Key, (Version, Secrets, Arc<Folded>)>,
    bytes: usize,
}

impl Kept {
    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, key: &Key, version: Version, secrets: &Secrets) -> Option<Arc<Folded>> {
        let shelf = self.shelf();
        let (own, hidden, folded) = shelf.incidents.get(key)?;
        (*own == version && hidden == secrets).then(|| Arc::clone(folded))
    }

    fn put(&self, version: Version, secrets: &Secrets, folded: &Arc<Folded>) {
        let mut shelf = self.shelf();
        if shelf.bytes > MOST_BYTES_KEPT {
            *shelf = Shelf::default();
        }
        let new = (version, secrets.clone(), Arc::clone(folded));
        let old = shelf.incidents.insert(folded.incident.key.clone(), new);
        shelf.bytes = shelf.bytes + folded.bytes() - old.map_or(0, |(.., old)| old.bytes());
    }
}

impl App {
    /// The incidents that `keys` are, or were merged into, each once.
    pub(super) async fn folded(&self, keys: Vec<Key>) -> Result<Vec<Arc<Folded>>> {
        let secrets = self.secrets();
        let Some(kept) = self.kept.as_ref().filter(|_| !keys.is_empty()) else {
            return Ok(Folded::all(&self.store.log_of(keys).await?.into_incidents(), &secrets));
        };
        // The versions come first, so a write in between costs only another reading.
        let (mut versions, mut all) = (self.store.versions(keys).await?, Vec::new());
        versions.retain(|key, version| {
            kept.get(key, *version, &secrets).map(|one| all.push(one)).is_none()
        });
        let log = self.store.log_of(versions.keys().cloned().collect::<Vec<_>>()).await?;
        for folded in Folded::all(&log.into_incidents(), &secrets) {
            // A merged incident changes with the entries of other keys too, which may not have arrived.
            let version = versions
                .get(&folded.incident.key)
                .filter(|_| folded.incident.merged.is_empty() && !self.store.is_behind());
            version.into_iter().for_each(|version| kept.put(*version, &secrets, &folded));
            all.push(folded);
        }
        all.order_by(|one, other| one.incident.key.cmp(&other.incident.key));
        Ok(all)
    }
}

//! Finding incidents and attempts by what a person types.

use super::App;
use crate::{
    domain::{Attempt, Incident, words},
    error::{Error, Result},
    history::ID_SUFFIX,
    progress::Silent,
    store::Depth,
};

impl App {
    /// The incident with this id, or whose key starts with it.
    pub async fn incident(&self, id: &str) -> Result<Incident> {
        self.store.contact(Depth::Brief, &Silent).await;
        self.find_incident(id).await?.ok_or_else(|| {
            Error::new(format!("no incident has the id {:?}", words::excerpt(id, 60)))
                .hint("`faildna list` shows them")
        })
    }

    pub async fn find_incident(&self, id: &str) -> Result<Option<Incident>> {
        let mut found = self.store.log_of(self.store.keys_named(id).await?).await?.into_incidents();
        let wanted = words::fold(id.trim());
        let is_named = |incident: &Incident| {
            incident.records().any(|record| words::fold(&record.id) == wanted)
        };
        if found.iter().any(is_named) {
            found.retain(is_named);
        }
        if found.len() > 1 {
            let choices: Vec<_> = found
                .iter()
                .take(5)
                .map(|one| format!("{} ({})", one.key, words::excerpt(one.headline(), 30)))
                .collect();
            return Err(Error::usage(format!("{} incidents have the id {id:?}", found.len()))
                .hint(format!("use a key: {}", choices.join(", "))));
        }
        Ok(found.pop().map(|incident| self.without_secrets(incident)))
    }

    /// The attempt with this id, which may be written `INCIDENT/ATTEMPT`.
    pub async fn attempt(&self, id: &str) -> Result<(Incident, Attempt)> {
        self.store.contact(Depth::Brief, &Silent).await;
        let mut found = self.find_attempts(id).await?;
        if found.is_empty() && !self.store.status().await?.complete {
            self.store.contact(Depth::Full, &Silent).await;
            found = self.find_attempts(id).await?;
        }
        if let [(one, _), _, ..] = found.as_slice() {
            return Err(Error::usage(format!("{} attempts have the id {id:?}", found.len()))
                .hint(format!("name its incident too, as in {}/{id}", one.id)));
        }
        match (found.pop(), self.find_incident(id).await.ok().flatten()) {
            (Some(found), _) => Ok(found),
            (None, Some(incident)) => sole_attempt(incident),
            (None, None) => {
                Err(Error::new(format!("no attempt has the id {:?}", words::excerpt(id, 60)))
                    .hint("`faildna show INCIDENT` lists an incident's attempts"))
            }
        }
    }

    async fn find_attempts(&self, id: &str) -> Result<Vec<(Incident, Attempt)>> {
        let (incidents, id) = match id.rsplit_once('/') {
            Some((incident, id)) => (self.find_incident(incident).await?.into_iter().collect(), id),
            None => {
                // The log has it under the id that its own record gave it.
                let mut keys = self.store.keys_with_attempt(id).await?;
                if let Some((own, _)) = id.rsplit_once(ID_SUFFIX) {
                    keys.extend(self.store.keys_with_attempt(own).await?);
                }
                (self.store.log_of(keys).await?.into_incidents(), id)
            }
        };
        Ok(incidents
            .into_iter()
            .filter_map(|incident: Incident| {
                incident.attempt(id).cloned().map(|attempt| (incident, attempt))
            })
            .collect())
    }

    pub(super) fn without_secrets(&self, incident: Incident) -> Incident {
        self.secrets().rescrubbed(&incident)
    }
}

/// An incident's id will do for an attempt's when there is no doubt which is meant.
fn sole_attempt(incident: Incident) -> Result<(Incident, Attempt)> {
    match incident.attempts.as_slice() {
        [only] => Ok((incident.clone(), only.clone())),
        attempts => {
            let choices: Vec<_> = attempts
                .iter()
                .take(8)
                .map(|a| format!("{} ({}, {})", a.id, words::excerpt(&a.action, 30), a.outcome))
                .collect();
            Err(Error::usage(format!(
                "{} is an incident with {}",
                incident.id,
                words::count(attempts.len(), "attempt")
            ))
            .hint(format!("give an attempt's id: {}", choices.join(", "))))
        }
    }
}

//! Taking secrets out of entries that are stored already. An entry cannot change, because its id
//! is its digest, so a scrubbed copy takes its place and a `redaction` entry deletes it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Log;
use crate::{
    domain::{Entry, Event, Key, Secrets},
    error::Result,
};

/// `entry` as it would be stored today, under its old id. `None` if it holds no secret.
pub fn scrubbed(entry: &Entry, secrets: &Secrets) -> Option<Entry> {
    let body: Value = serde_json::from_str(&entry.body).ok()?;
    let (mut clean, source) = (body.clone(), secrets.text(&entry.source));
    secrets.json(&mut clean);
    let has_secret = clean != body || source != entry.source;
    // A newer version's entry may mean anything.
    (has_secret && entry.event().is_some()).then(|| Entry {
        body: clean.to_string(),
        source,
        ..entry.clone()
    })
}

/// The entries to append so that those under `key` hold no secret. `group` has them, and those of
/// the incidents merged with it. Empty if there is no secret, or if an outcome would change.
pub fn redaction(key: &Key, group: &[Entry], secrets: &Secrets) -> Result<Vec<Entry>> {
    let mut waiting: Vec<_> = group.iter().filter(|entry| entry.incident == *key).collect();
    let (mut new_ids, mut copies) = (BTreeMap::new(), Vec::new());
    // An edit names the entries that it supersedes, so it follows them when their ids change.
    while !waiting.is_empty() {
        let ids: BTreeSet<_> = waiting.iter().map(|entry| &entry.id).collect();
        let is_ready = |entry: &&Entry| supersedes(entry).iter().all(|id| !ids.contains(id));
        let (ready, later): (Vec<_>, _) = waiting.into_iter().partition(is_ready);
        for entry in ready {
            if let Some(copy) = copy_of(entry, &new_ids, secrets) {
                new_ids.insert(entry.id.clone(), copy.id.clone());
                copies.push(copy);
            }
        }
        waiting = later;
    }
    let kept = group.iter().filter(|entry| !new_ids.contains_key(&entry.id));
    if copies.is_empty() || outcomes(key, group) != outcomes(key, kept.chain(&copies)) {
        return Ok(Vec::new());
    }
    // Last, so that no host deletes an entry before it has the copy.
    let deletion = Event::Redaction { entries: new_ids.into_keys().collect() };
    copies.push(Entry::seal(key, &deletion, "")?);
    Ok(copies)
}

fn supersedes(entry: &Entry) -> BTreeSet<String> {
    match entry.event() {
        Some(Event::Incident { supersedes, .. }) => supersedes,
        _ => BTreeSet::new(),
    }
}

fn copy_of(entry: &Entry, new_ids: &BTreeMap<String, String>, secrets: &Secrets) -> Option<Entry> {
    let mut earlier = supersedes(entry);
    let renamed: Vec<_> = earlier.iter().filter_map(|id| new_ids.get(id).cloned()).collect();
    let unchanged = || (!renamed.is_empty()).then(|| entry.clone());
    let mut copy = scrubbed(entry, secrets).or_else(unchanged)?;
    if entry.kind == Event::INCIDENT
        && let Ok(Value::Object(mut body)) = serde_json::from_str(&copy.body)
    {
        // Its own original too, which an older version of faildna does not delete.
        earlier.extend(renamed.into_iter().chain([entry.id.clone()]));
        body.insert("supersedes".to_owned(), earlier.into_iter().collect());
        copy.body = Value::Object(body).to_string();
    }
    copy.id = copy.content_digest();
    (copy.id != entry.id).then_some(copy)
}

/// How many attempts of each standing the incident has.
fn outcomes<'a>(
    key: &Key,
    entries: impl IntoIterator<Item = &'a Entry>,
) -> Vec<(&'static str, bool, bool)> {
    let attempts = Log::of(entries).incident(key).unwrap_or_default().attempts;
    let mut outcomes: Vec<_> = attempts
        .iter()
        .map(|one| (one.outcome.as_str(), one.confirmed, one.retracted.is_some()))
        .collect();
    outcomes.sort_unstable();
    outcomes
}

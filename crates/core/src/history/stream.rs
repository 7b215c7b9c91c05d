//! All that the log holds under one key, and the one record that it amounts to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::readings::is_same_sentence;
use crate::domain::{
    Attempt, Correction, Incident, Key, Note, Reading, Retraction, SameAs, SignNote, StatusChange,
    Step, same_service, words,
};

#[derive(Debug, Clone, Default)]
pub(super) struct Stream {
    /// By entry id.
    pub records: BTreeMap<String, Incident>,
    pub superseded: BTreeSet<String>,
    pub attempts: Vec<Attempt>,
    pub corrections: Vec<(String, Correction)>,
    pub retractions: Vec<(String, Retraction)>,
    pub sign_notes: Vec<(String, SignNote)>,
    pub steps: Vec<(String, Vec<Step>)>,
    pub notes: Vec<Note>,
    pub status_change: Option<StatusChange>,
    pub last_reading: Option<Reading>,
    /// The latest statement of the cause: its number, time, words and author.
    pub cause: Option<(u32, Option<Timestamp>, String, String)>,
    pub not_same: BTreeSet<Key>,
    pub same_as: Vec<SameAs>,
    pub merges: BTreeSet<(Key, Key)>,
    pub alerted: Option<(bool, Key)>,
    pub closed: bool,
    pub forgotten: bool,
}

impl Stream {
    /// The records that nothing supersedes: several after concurrent edits.
    pub fn heads(&self) -> impl Iterator<Item = (&String, &Incident)> {
        self.records.iter().filter(|(id, _)| !self.superseded.contains(*id))
    }

    /// The words of one head, and the attempts of all, so that no edit hides another's failure.
    pub fn record(&self) -> Option<Incident> {
        let mut heads = self.heads().map(|(_, record)| record).filter(|_| !self.forgotten);
        let mut record = heads.next()?.clone();
        for other in heads {
            for attempt in &mut record.attempts {
                attempt.signs.get_or_insert_with(|| record.signs.clone());
            }
            let mut places = Places::default();
            record.attempts.iter().for_each(|attempt| places.push(&attempt.id));
            for mut attempt in other.attempts.iter().map(|attempt| taken_out(attempt, other)) {
                let is_another = |known: &Attempt| {
                    is_namesake(known, &attempt) && !self.is_one_judged_reading(known, &attempt)
                };
                if places.of(&attempt.id).filter_map(|at| record.attempts.get(at)).any(is_another) {
                    attempt.id = distinct_id(&attempt);
                }
                places.push(&attempt.id);
                record.attempts.push(attempt);
            }
        }
        // An import on a host that had not heard of a person's words must not undo them.
        let restated = self.records.values().filter(|one| one.symptoms_by.is_some());
        if let Some(last) = restated.max_by_key(|one| &one.symptoms_by) {
            record.symptoms.clone_from(&last.symptoms);
            record.symptoms_by.clone_from(&last.symptoms_by);
        }
        record.same_as =
            SameAs::latest(self.records.values().flat_map(|one| one.same_as.iter().cloned()));
        Some(record)
    }

    /// Two readers' words for a sentence on which a person has had the last one.
    fn is_one_judged_reading(&self, one: &Attempt, other: &Attempt) -> bool {
        let corrected = self.corrections.iter().map(|(id, _)| id);
        let mut judged = corrected.chain(self.retractions.iter().map(|(id, _)| id));
        one.basis == other.basis && is_same_sentence(one, other) && judged.any(|id| *id == one.id)
    }

    /// The attempts that an edit dropped while, on another host, a person confirmed them.
    pub fn orphans<'a>(
        &self,
        record: &Incident,
        corrections: impl Iterator<Item = &'a (String, Correction)>,
    ) -> Vec<Attempt> {
        if self.records.len() < 2 {
            return Vec::new();
        }
        let confirmed = corrections.filter(|(_, one)| one.basis.confirms());
        let mut ids: BTreeSet<_> = confirmed.map(|(id, _)| id).collect();
        for kept in record.attempts.iter().flat_map(Attempt::with_retellings) {
            ids.remove(&kept.id);
        }
        let mut orphans = BTreeMap::new();
        for old in self.records.values() {
            let dropped = old.attempts.iter().filter(|attempt| ids.remove(&attempt.id));
            orphans.extend(dropped.map(|attempt| (&attempt.id, taken_out(attempt, old))));
        }
        orphans.into_values().collect()
    }

    /// The other services, and the concurrent wordings, under which one of `failures` was stored.
    pub fn former_records(&self, record: &Incident, failures: &[&Attempt]) -> Vec<Incident> {
        let failed: HashSet<_> = failures.iter().map(|failure| &failure.id).collect();
        let has_failed_live = self.attempts.iter().any(|own| failed.contains(&own.id));
        let holds_a_failure = |old: &Incident| {
            let is_one =
                |own: &Attempt| failed.contains(&own.id) || failed.contains(&distinct_id(own));
            has_failed_live || !failed.is_empty() && old.attempts.iter().any(is_one)
        };
        let differs = |id: &String, old: &Incident| {
            is_renamed(old, record) || !self.superseded.contains(id) && is_reworded(old, record)
        };
        let others =
            self.records.iter().filter(|(id, old)| differs(id, old) && holds_a_failure(old));
        others.map(|(_, old)| former(old)).collect()
    }
}

/// Giving a service to an incident that had none is no renaming.
pub(super) fn is_renamed(old: &Incident, new: &Incident) -> bool {
    !old.service.is_empty() && !same_service(&old.service, &new.service)
}

pub(super) fn is_reworded(old: &Incident, new: &Incident) -> bool {
    let said = |record: &Incident| {
        [&record.alert, &record.title, &record.symptoms].map(|text| words::split(text))
    };
    said(old) != said(new)
}

/// What an earlier version was recognised by, as a record of its own.
pub(super) fn former(old: &Incident) -> Incident {
    let key = Key::of(&[
        "superseded",
        old.key.as_str(),
        &old.service,
        &old.alert,
        &old.title,
        &old.symptoms,
    ]);
    Incident {
        id: key.short(),
        title: old.title.clone(),
        symptoms: old.symptoms.clone(),
        service: old.service.clone(),
        alert: old.alert.clone(),
        labels: old.labels.clone(),
        started_at: old.started_at,
        key,
        superseded: true,
        ..Incident::default()
    }
}

/// Two attempts that share an id, as ones that people number do, and are not one attempt.
pub(super) fn is_namesake(one: &Attempt, other: &Attempt) -> bool {
    let is_restated = !one.corrections.is_empty() || !other.corrections.is_empty();
    one.id == other.id && (one.params != other.params || one.action != other.action && !is_restated)
}

/// Separates an id from what [`distinct_id`] adds to it.
pub const ID_SUFFIX: char = '@';

/// The id for an attempt whose own is another's.
pub(super) fn distinct_id(attempt: &Attempt) -> String {
    let params = attempt.params.iter().flat_map(|(name, value)| [name.as_str(), value]);
    let said: Vec<_> =
        [attempt.action.as_str(), attempt.outcome.as_str()].into_iter().chain(params).collect();
    format!("{}{ID_SUFFIX}{}", attempt.id, crate::domain::short_digest(&said))
}

/// Where each id is in a list that may hold one twice.
#[derive(Default)]
pub(super) struct Places {
    by_id: HashMap<String, Vec<usize>>,
    count: usize,
}

impl Places {
    pub fn push(&mut self, id: &str) {
        self.by_id.entry(id.to_owned()).or_default().push(self.count);
        self.count += 1;
    }

    pub fn of(&self, id: &str) -> impl Iterator<Item = usize> {
        self.by_id.get(id).into_iter().flatten().copied()
    }
}

/// An attempt with the environment and signs that it took from its record.
pub(super) fn detached(attempt: &Attempt, record: &Incident) -> Attempt {
    let mut attempt = attempt.clone();
    attempt.environment.get_or_insert_with(|| record.environment.clone());
    attempt.signs.get_or_insert_with(|| record.signs.clone());
    attempt
}

/// For one that leaves its list behind: it also says outright what its place there implied.
fn taken_out(attempt: &Attempt, record: &Incident) -> Attempt {
    let earlier = record.attempts.iter().take_while(|other| other.id != attempt.id);
    let mut attempt = detached(attempt, record);
    attempt.after.get_or_insert_with(|| earlier.map(|other| other.id.clone()).collect());
    attempt
}

//! Which incident an id means, when people and trackers may give one id to several.
//!
//! The first incident with an id has the key that the id gives. Another is stored under a key of
//! its own, with an alias by which the id finds it again. So is one that release 0.1 knew otherwise.

use super::{
    identify::{Known, Seen, Taken, shared_words},
    prepare::{KnownBy, Prepared},
};
use crate::{
    domain::{Incident, Key, Origin, same_service, words},
    ingest::likeness::{MOST_NAMESAKES, has_another_service, is_days_apart, shared_wording},
    lexicon::text,
    store::Mark,
};

/// An unrelated incident has the record's id.
pub(super) enum Reuse {
    /// Both are kept. This is the headline of the other.
    KeptApart(String),
    Refused(String),
}

/// An incident that has an id already.
struct Namesake {
    key: Key,
    record: Incident,
    /// It came from the file that is being read, in an earlier import.
    is_from_same_file: bool,
    source: String,
}

impl Known {
    /// The incident that a record with an id repeats word for word, if any.
    pub(super) fn repeated(&self, prepared: &Prepared, key: &Key, alias: &Origin) -> Option<Key> {
        let is_repeat = |(old, _): (Incident, _)| {
            let new = &prepared.record;
            (&old.title, &old.symptoms, old.started_at)
                == (&new.title, &new.symptoms, new.started_at)
                && (new.service.is_empty() || same_service(&old.service, &new.service))
        };
        let aliased = self.marked_with(Mark::Content(&alias.content)).next();
        aliased.or_else(|| self.log.record(key).is_some_and(is_repeat).then_some(key)).cloned()
    }

    /// The key of a record with an id that repeats no stored one.
    pub(super) fn by_id(
        &self,
        prepared: &Prepared,
        (key, alias): (&Key, &Origin),
        taken: &Taken,
        seen: &Seen,
    ) -> (Key, Option<Reuse>) {
        let mut keys: Vec<_> = self.marked_with(Mark::Place(&alias.place)).collect();
        keys.extend(taken.set_apart_from(key));
        keys.retain(|other| *other != key);
        keys.sort();
        keys.dedup();
        let spare = Key::of(&["content", &alias.content]);
        if keys.len() >= MOST_NAMESAKES - 1 && !keys.contains(&&spare) {
            let id = &prepared.record.id;
            let why =
                format!("more than {MOST_NAMESAKES} incidents have the id {id}; give each its own");
            return (spare, Some(Reuse::Refused(why)));
        }
        let namesake = |key: &Key| self.namesake_at(key, prepared, taken, seen);
        let first = namesake(key);
        let others: Vec<_> = keys.into_iter().filter_map(namesake).collect();
        let alike =
            others.iter().chain(&first).filter_map(|old| Some((likeness(prepared, old)?, old)));
        if let Some((_, old)) = alike.max_by(|(one, _), (other, _)| one.total_cmp(other)) {
            return (old.key.clone(), None);
        }
        // Nothing is left to compare with, and it may be this very one.
        if self.log.is_forgotten(key) {
            return (key.clone(), None);
        }
        if let Some(former) = self.former_by_id(prepared, taken, seen) {
            return (former, None);
        }
        match first {
            Some(first) => (spare, Some(reuse(prepared, &first))),
            None => (key.clone(), None),
        }
    }

    /// Where release 0.1 put a record that it knew by another id, or by none.
    fn former_by_id(&self, prepared: &Prepared, taken: &Taken, seen: &Seen) -> Option<Key> {
        let former = prepared.formerly.as_deref()?;
        let is_free = |key: &Key| !taken.has(key) && !seen.is_claimed(key);
        let KnownBy::Id { key, .. } = &former.known_by else {
            let has_no_id =
                |key: &Key| self.log.record(key).is_none_or(|(old, _)| old.id == key.short());
            return self.as_formerly(former, |key| is_free(key) && has_no_id(key));
        };
        let is_own = |old: Namesake| {
            let links = [&prepared.record.source, &old.source];
            let is_elsewhere = links.iter().all(|link| text::is_url(link)) && links[0] != links[1];
            !is_elsewhere && likeness(prepared, &old).is_some()
        };
        let stored = || self.namesake_at(key, prepared, taken, seen).filter(|_| is_free(key));
        (self.log.is_forgotten(key) || stored().is_some_and(is_own)).then(|| key.clone())
    }

    fn namesake_at(
        &self,
        key: &Key,
        new: &Prepared,
        taken: &Taken,
        seen: &Seen,
    ) -> Option<Namesake> {
        let (record, source, is_earlier_import) = match taken.holder(key) {
            Some(holder) => (holder.record.clone(), holder.link_or_file().to_owned(), false),
            None => {
                let (record, _) = self.log.record(key)?;
                let source = record.source.clone();
                (record, source, !seen.is_claimed(key))
            }
        };
        // A file's source starts at whichever folder was imported.
        let last_parts =
            |source: &str| source.rsplit('/').take(2).map(str::to_owned).collect::<Vec<_>>();
        let is_from_same_file =
            is_earlier_import && last_parts(&source) == last_parts(new.link_or_file());
        Some(Namesake { key: key.clone(), record, is_from_same_file, source })
    }
}

/// How much `old` looks like an earlier version of the record; `None` if it is another incident.
/// The more of their facts disagree, the more of their words must agree.
fn likeness(prepared: &Prepared, namesake: &Namesake) -> Option<f32> {
    let (new, old, is_from_same_file) =
        (&prepared.record, &namesake.record, namesake.is_from_same_file);
    let wording = shared_wording(new, old);
    if text::is_url(&new.source) && new.source == namesake.source {
        return Some(1.0 + wording);
    }
    let keeps_attempts = old.attempts.iter().all(|old| {
        new.attempts.iter().any(|new| (&new.action, new.outcome) == (&old.action, old.outcome))
    });
    let began_together = new.started_at.is_some() && new.started_at == old.started_at;
    let is_to_the_minute = new.started_at.is_some_and(|at| at.as_second() % 86_400 != 0);
    let is_one_service = !new.service.is_empty() && same_service(&new.service, &old.service);
    let has_tracker = matches!(prepared.known_by, KnownBy::Id { is_of_tracker: true, .. });
    let needed = match (has_another_service(new, old), is_days_apart(new, old)) {
        (true, true) if is_from_same_file => 0.75,
        (true, true) => return None,
        _ if began_together && (is_from_same_file || has_tracker && is_to_the_minute) => 0.0,
        (true, false) if is_from_same_file || began_together || keeps_attempts => 0.75,
        (true, false) => return None,
        (false, true) if is_from_same_file => 0.5,
        (false, true) => 0.75,
        (false, false) if is_from_same_file && keeps_attempts => 0.0,
        (false, false) if began_together && is_to_the_minute && is_one_service => 0.0,
        (false, false) if is_from_same_file || began_together => 0.25,
        (false, false) => 0.5,
    };
    // Release 0.1 may have taken other words of the record for its symptoms.
    (wording >= needed || shared_words(new, old) >= needed.max(0.6))
        .then_some(wording + f32::from(u8::from(is_one_service) + u8::from(began_together)) / 4.0)
}

fn reuse(prepared: &Prepared, first: &Namesake) -> Reuse {
    let (new, old) = (&prepared.record, &first.record);
    let headline = words::excerpt(old.headline(), 40);
    // A tracker's id cannot be changed, but one that people chose can.
    let is_a_slip = matches!(prepared.known_by, KnownBy::Id { is_foreign: false, .. })
        && first.source != prepared.source
        && is_days_apart(new, old)
        && shared_words(new, old) < 0.2;
    if is_a_slip {
        return Reuse::Refused(format!(
            "{} is already the id of {headline:?}; give this one another",
            new.id
        ));
    }
    Reuse::KeptApart(headline)
}

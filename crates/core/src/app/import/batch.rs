//! One commit's worth of an import.

use std::time::{Duration, Instant};

use super::{
    Change, Preview, RemarkKind, Run,
    identify::{Claim, Known, is_document, shared_words},
    prepare::{KnownBy, Prepared},
    reuse::Reuse,
};
use crate::{
    domain::{Attempt, Entry, Event, Incident, Key, Reader, same_service, time, words},
    error::Result,
    history::{Kept, Revision, revise},
    ingest::likeness::has_another_service,
    lexicon,
    store::Mark,
};

const DAY: i64 = 24 * 3600;
const MOST_WORK_LOST: Duration = Duration::from_secs(2);
/// A dry run lists this many incidents, and counts the rest.
const MOST_PREVIEWS: usize = 10_000;

/// An entry with its event, so that nothing has to parse it again.
type Sealed = (Entry, Event);

fn sealed(key: &Key, event: Event, source: &str) -> Result<Sealed> {
    Ok((Entry::seal_scrubbed(key, &event, source)?, event))
}

impl Run<'_> {
    pub(super) async fn commit(&mut self, batch: Vec<Prepared>) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let mut known = Known::load(&self.app.store, &batch, &mut self.seen).await?;
        let mut entries = Vec::with_capacity(batch.len());
        let (secrets, mut appended) = (self.app.secrets(), Instant::now());
        for ((key, reuse), mut prepared) in known.keys(&batch, &self.seen).into_iter().zip(batch) {
            prepared.record = secrets.hide_in(prepared.record);
            self.progress.advance(1);
            if let Some((kind, why)) = self.objection(&prepared, &key, reuse.as_ref(), &known) {
                match kind {
                    Some(kind) => {
                        self.summary.remark(kind, &prepared.file, Some(prepared.line), &why)
                    }
                    None => self.summary.unchanged += 1,
                }
                continue;
            }
            self.warn_of_unknown_signs(&prepared);
            if let Some(Reuse::KeptApart(other)) = &reuse {
                self.summary.reused_id(&prepared, other);
            }
            let previous = known.log.record(&key).map(|(record, _)| record);
            if let KnownBy::Id { key: own, alias, .. } = &prepared.known_by
                && *own != key
                && key.short() != prepared.record.id
            {
                prepared.record.origin = Some(alias.clone());
            }
            let was_slow = self.extract(&mut prepared, previous.as_ref()).await;
            self.take(prepared, previous, &key, &mut known, &mut entries).await?;
            // What a model has read should survive an interruption.
            if was_slow && appended.elapsed() >= MOST_WORK_LOST {
                self.append(std::mem::take(&mut entries)).await?;
                appended = Instant::now();
            }
        }
        self.append(entries).await
    }

    async fn append(&self, entries: Vec<Sealed>) -> Result<()> {
        if self.request.dry_run {
            return Ok(());
        }
        let heralds = entries
            .iter()
            .filter_map(|(entry, event)| Some(sealed(&entry.incident, event.herald()?, "")));
        let heralds = heralds.collect::<Result<Vec<_>>>()?;
        self.app.store.append_parsed(heralds.into_iter().chain(entries).collect()).await
    }

    /// Why a record is not imported. Without a kind, it only repeats an earlier one.
    fn objection(
        &mut self,
        prepared: &Prepared,
        key: &Key,
        reuse: Option<&Reuse>,
        known: &Known,
    ) -> Option<(Option<RemarkKind>, String)> {
        let record = &prepared.record;
        let is_foreign = matches!(prepared.known_by, KnownBy::Id { is_foreign: true, .. });
        if known.log.is_forgotten(key) {
            // Nothing is left to tell it from another incident with its id.
            let is_numbered = prepared.formerly.is_some() && record.id.parse::<u64>().is_ok();
            let doubt = match &prepared.known_by {
                KnownBy::Id { key: own, is_of_tracker, .. } if own == key && !is_of_tracker => {
                    "; if this is another incident, give it another id"
                }
                KnownBy::Id { key: own, .. } if own != key && is_numbered => {
                    "; if this is another repository's issue, rename its file"
                }
                _ => "",
            };
            return Some((
                Some(RemarkKind::Skipped),
                format!("it was forgotten, and stays so{doubt}"),
            ));
        }
        if let Some(Reuse::Refused(why)) = reuse {
            return Some((Some(RemarkKind::Failed), why.clone()));
        }
        match self.seen.claim(key, record) {
            Claim::First => None,
            Claim::Repeat => Some((None, String::new())),
            // Exports of overlapping periods repeat an incident in different states.
            Claim::Conflict if is_foreign => {
                let why = format!("{} came earlier in this import", record.id);
                Some((Some(RemarkKind::Skipped), why))
            }
            Claim::Conflict => {
                let why = format!(
                    "an earlier record of this import is the same incident ({}); give each its own id",
                    record.id
                );
                Some((Some(RemarkKind::Failed), why))
            }
        }
    }

    async fn take(
        &mut self,
        mut prepared: Prepared,
        previous: Option<Incident>,
        key: &Key,
        known: &mut Known,
        entries: &mut Vec<Sealed>,
    ) -> Result<()> {
        // A copy under another name is no edit.
        if let (Some(origin), Some(old)) =
            (&mut prepared.record.origin, previous.and_then(|old| old.origin))
            && origin.content == old.content
        {
            origin.place = old.place;
        }
        let written = entries.len();
        let listed: Vec<_> = known
            .log
            .incident(key)
            .into_iter()
            .flat_map(|stored| stored.merged)
            .map(|record| record.key)
            .collect();
        for other in std::mem::take(&mut prepared.record.merged) {
            if !listed.contains(&other.key) {
                entries.extend(restore_merged(known, other, key)?);
            }
        }
        let revision = revise(&known.log, key, prepared.record.clone(), lexicon::overlap);
        let is_new = matches!(revision, Revision::New(_));
        if let Revision::Updated { former, .. } = &revision {
            for old in former {
                self.warn_if_renamed(old, &prepared);
                entries.extend(restore_merged(known, old.clone(), key)?);
            }
        }
        entries.extend(self.seal(revision, key, &mut prepared)?);
        let merges = self.merges(&prepared, key, known, is_new).await?;
        // A draft that comes back is more about an incident that is known already.
        let is_draft = prepared.retells.is_some() && !merges.is_empty();
        entries.extend(merges);

        let own = entries.get(written..).unwrap_or_default();
        let (change, count) = match (is_new && !is_draft, own.is_empty()) {
            (true, _) => (Change::New, &mut self.summary.new),
            (false, false) => (Change::Updated, &mut self.summary.updated),
            (false, true) => (Change::Unchanged, &mut self.summary.unchanged),
        };
        *count += 1;
        let Prepared { record, source, .. } = prepared;
        if is_new {
            known.note(&record, key, own);
        }
        if self.request.dry_run && self.summary.incidents.len() < MOST_PREVIEWS {
            let source = if record.source.is_empty() { source } else { record.source.clone() };
            self.summary.incidents.push(Preview {
                change,
                incident: Incident {
                    source,
                    details: String::new(),
                    extras: String::new(),
                    ..record
                },
            });
        }
        Ok(())
    }

    /// A misspelt sign is stored, and never compared. A host with no signs cannot tell.
    fn warn_of_unknown_signs(&mut self, prepared: &Prepared) {
        let (record, tables) = (&prepared.record, &self.app.config.signs);
        let own = record.attempts.iter().filter_map(|attempt| attempt.signs.as_ref());
        let mut names = own.chain([&record.signs]).flat_map(|signs| signs.keys());
        if tables.names().next().is_some()
            && let Some(error) = names.find_map(|name| tables.require(name).err())
        {
            self.summary.remark(
                RemarkKind::Warning,
                &prepared.file,
                Some(prepared.line),
                &error.to_string(),
            );
        }
    }

    fn warn_if_renamed(&mut self, old: &Incident, prepared: &Prepared) {
        let (from, to) = (&old.service, &prepared.record.service);
        if has_another_service(old, &prepared.record) {
            let why = format!(
                "its service was {from}, so its failures count for both {from} and {to}; `faildna retract` lifts one"
            );
            self.summary.remark(RemarkKind::Warning, &prepared.file, Some(prepared.line), &why);
        }
    }

    /// The stated cause is the one line by which incidents are grouped, and the draft may be older.
    fn warn_of_another_cause(&mut self, retold: &Incident, draft: &Prepared) {
        let (stated, written) = (words::split(&retold.cause), words::split(&draft.record.cause));
        if !stated.is_empty()
            && !written.is_empty()
            && !written.windows(stated.len()).any(|part| part == stated)
        {
            let why = format!(
                "the cause of {0} stays {1:?}; to change it: faildna close {0} --cause TEXT",
                retold.id,
                words::excerpt(&retold.cause, 40)
            );
            self.summary.remark(RemarkKind::Warning, &draft.file, None, &why);
        }
    }

    /// The entry for a revision, if it has one. `prepared` gets the record as revised, with its ids.
    fn seal(
        &mut self,
        revision: Revision,
        key: &Key,
        prepared: &mut Prepared,
    ) -> Result<Option<Sealed>> {
        let (event, kept) = match revision {
            Revision::Unchanged => return Ok(None),
            Revision::New(event) => (event, Vec::new()),
            Revision::Updated { event, kept, .. } => (event, kept),
        };
        for (what, failure) in kept {
            let why = kept_because(what, &failure);
            self.summary.remark(RemarkKind::Warning, &prepared.file, Some(prepared.line), &why);
        }
        if let Event::Incident { record, .. } = &event {
            self.summary.attempts += record.attempts.len();
            // A draft's rows mostly repeat what is confirmed already.
            let is_news = |attempt: &&Attempt| !attempt.confirmed && prepared.retells.is_none();
            self.summary.unconfirmed += record.attempts.iter().filter(is_news).count();
            let is_local = record.origin.as_ref().is_some_and(|one| one.reader == Reader::Rules);
            self.summary.without_model += usize::from(is_local && prepared.retells.is_none());
            prepared.record.clone_from(record);
        }
        sealed(key, event, &prepared.source).map(Some)
    }

    /// Joins a record to the incident that it is known to be a record of.
    async fn merges(
        &mut self,
        prepared: &Prepared,
        key: &Key,
        known: &Known,
        is_new: bool,
    ) -> Result<Vec<Sealed>> {
        let record = &prepared.record;
        let retold = match &prepared.retells {
            Some(id) => self.app.find_incident(id).await?,
            None => None,
        };
        retold.iter().for_each(|retold| self.warn_of_another_cause(retold, prepared));
        match (
            self.into.clone().or(retold.map(|incident| incident.key)),
            known.namesake(record, key).filter(|_| is_new),
        ) {
            (Some(into), _) => join(known, key, &into),
            (None, Some(other)) if is_document(record) => join(known, key, &other.key),
            (None, Some(document)) => join(known, &document.key, key),
            (None, None) if is_new && is_document(record) => {
                self.suggest_merge(record, &prepared.file).await.map(|()| Vec::new())
            }
            (None, None) => Ok(Vec::new()),
        }
    }

    /// Points out a live record from the time that a new document is about.
    async fn suggest_merge(&mut self, record: &Incident, file: &str) -> Result<()> {
        let Some(start) = record.started_at else { return Ok(()) };
        let day = |days: i64| {
            jiff::Timestamp::from_second(start.as_second() + days * DAY).ok().map(time::date)
        };
        let dates: Vec<_> = [-1, 0, 1].into_iter().filter_map(day).collect();
        let nights = self
            .app
            .store
            .marked(&dates.iter().map(|date| Mark::Night(date)).collect::<Vec<_>>())
            .await?;
        let live =
            self.app.store.log_of(nights.into_iter().map(|(_, key)| key)).await?.into_incidents();
        let fits = |live: &&Incident| {
            live.merged.is_empty()
                && (live.service.is_empty()
                    || record.service.is_empty()
                    || same_service(&live.service, &record.service))
        };
        if let Some(live) = live
            .iter()
            .filter(fits)
            .max_by(|a, b| shared_words(record, a).total_cmp(&shared_words(record, b)))
        {
            let (id, headline) = (&live.id, words::excerpt(live.headline(), 40));
            let why = format!(
                "its time overlaps {id} ({headline}); if they are one incident: faildna merge {} {id}",
                record.id
            );
            self.summary.remark(RemarkKind::Warning, file, None, &why);
        }
        Ok(())
    }
}

/// The entries that bring back a record which an export lists as merged.
fn restore_merged(known: &Known, other: Incident, into: &Key) -> Result<Vec<Sealed>> {
    let key = other.key.clone();
    let opening = match revise(&known.log, &key, other, lexicon::overlap) {
        _ if known.log.is_forgotten(&key) => return Ok(Vec::new()),
        Revision::New(event) => Some(sealed(&key, event, "")?),
        Revision::Unchanged | Revision::Updated { .. } => None,
    };
    Ok(opening.into_iter().chain(join(known, &key, into)?).collect())
}

/// The entries that merge two incidents, unless they are one already.
fn join(known: &Known, from: &Key, into: &Key) -> Result<Vec<Sealed>> {
    let is_joined = known
        .log
        .incident(from)
        .is_some_and(|incident| incident.records().any(|other| other.key == *into));
    let merge = Event::Merge { from: from.clone(), into: into.clone() };
    let sides = [from, into].into_iter().filter(|_| !is_joined && from != into);
    sides.map(|side| sealed(side, merge.clone(), "")).collect()
}

fn kept_because(what: Kept, failure: &Attempt) -> String {
    let (action, id) = (words::excerpt(&failure.action, 40), &failure.id);
    let rest = match what {
        Kept::Whole => format!(
            "is gone from the file, but still counts; to lift it: faildna retract {id} --reason TEXT"
        ),
        Kept::Signs => format!(
            "keeps its signs; to change them: faildna signs {id} --sign NAME=yes --reason TEXT"
        ),
        Kept::Alone => format!(
            "is now a step of the fix, but still counts; to lift it: faildna retract {id} --reason TEXT"
        ),
    };
    format!("the failure of {action} {rest}")
}

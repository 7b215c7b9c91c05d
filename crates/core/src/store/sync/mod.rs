//! Sync is set union: push what the team lacks, pull what the mirror lacks.

mod plan;

use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use jiff::Timestamp;
pub use plan::{Depth, SMALL_BATCH};
use plan::{Mismatch, Plan, within};
use serde::Serialize;

use super::{
    Store,
    local::Bookmark,
    team::{self, Session, Team, cards::Card},
};
use crate::{
    domain::{Entry, Event},
    error::{Error, Result},
    progress::{Progress, Task},
};

/// The server ends a transaction whose next message takes too long to arrive.
const ENTRY_BYTES_A_STEP: usize = 1 << 20;
/// Each byte travels as a number of four.
const VECTOR_BYTES_A_STEP: usize = ENTRY_BYTES_A_STEP / 4;
/// How long a brief contact goes on pulling, and then pushing.
const BRIEF: Duration = Duration::from_secs(1);

/// A write that takes the log past a multiple of this moves the team's index on.
const INDEX_EVERY: i64 = 50;

fn has_time(depth: Depth, since: Instant) -> bool {
    depth == Depth::Full || since.elapsed() < BRIEF
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Exchanged {
    pub pushed: usize,
    pub pulled: usize,
    /// The server had lost writes, so everything was offered again.
    pub restored: bool,
}

impl Store {
    /// Exchanges with the team if there is one. If it is down, the mirror will answer.
    pub fn contact<'a>(&'a self, depth: Depth, progress: &'a dyn Progress) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            let Some(team) = &self.team else { return };
            let _turn = self.syncing.lock().await;
            if !self.is_resting() {
                self.noted(self.exchange(team, depth, progress).await);
                progress.finish();
            }
        })
    }

    /// A full exchange, whose failure is an error.
    pub fn sync<'a>(&'a self, progress: &'a dyn Progress) -> BoxFuture<'a, Result<Exchanged>> {
        Box::pin(async move {
            let team = self.required_team()?;
            let _turn = self.syncing.lock().await;
            let exchanged = self.exchange(team, Depth::Full, progress).await;
            progress.finish();
            self.noted(exchanged.clone());
            let refusal = self.link().refusal.clone();
            exchanged
                .and_then(|exchanged| refusal.map_or(Ok(exchanged), Err))
                .map_err(|error| blame(team, error))
        })
    }

    async fn exchange(
        &self,
        team: &Team,
        depth: Depth,
        progress: &dyn Progress,
    ) -> Result<Exchanged> {
        let mut session = team.session().await?;
        let known = self.local.bookmark().await?;
        let head = session.watch.run(team::log::head(&mut session.db, &known.checkpoint)).await?;
        let now = Timestamp::from_second(Timestamp::now().as_second()).ok();
        let Plan { starts_over, urgent_after, mut bookmark } =
            plan::plan(head, &known, depth, now).map_err(|mismatch| self.explain(mismatch))?;
        let mut exchanged = Exchanged { restored: starts_over, ..Exchanged::default() };
        if starts_over {
            self.local.start_over().await?;
        }
        if depth == Depth::Full {
            session.watch = session.watch.patient();
        }
        exchanged.pulled += self.pull_urgent(&mut session, urgent_after).await?;
        // Saved before the pull marks entries as shared, so that a server which later loses them
        // is noticed.
        if starts_over || bookmark != known {
            self.local.advance(&bookmark, &[]).await?;
        }
        // Pull first: an incident that a teammate has forgotten must not be uploaded again.
        exchanged.pulled += self.pull(&mut session, &mut bookmark, depth, progress).await?;
        let had_caught_up = bookmark.cursor >= bookmark.checkpoint.sequence;
        let pushed = self.push(&mut session, &mut bookmark, depth, progress).await?;
        if had_caught_up {
            // What others wrote during the push.
            exchanged.pulled += self.pull(&mut session, &mut bookmark, depth, progress).await?;
        }
        self.regained();
        let mut link = self.link();
        link.behind = Some(bookmark.cursor).filter(|cursor| *cursor < bookmark.checkpoint.sequence);
        link.refusal = pushed.as_ref().err().cloned();
        exchanged.pushed = pushed.unwrap_or(0);
        team.release(session);
        Ok(exchanged)
    }

    /// Reads the log towards the checkpoint. Returns how many entries were new.
    async fn pull(
        &self,
        session: &mut Session<'_>,
        bookmark: &mut Bookmark,
        depth: Depth,
        progress: &dyn Progress,
    ) -> Result<usize> {
        let (started, mut pulled) = (Instant::now(), 0);
        let steps = plan::pull_steps(bookmark, depth);
        if steps.len() > 1 {
            progress.start(
                Task::Sync,
                (bookmark.checkpoint.sequence - bookmark.cursor).try_into().ok(),
            );
        }
        for last in steps.into_iter().take_while(|_| has_time(depth, started)) {
            let between = team::log::between(&mut session.db, bookmark.cursor, last);
            let entries = session.watch.run(between).await?;
            pulled += self.absorb(session, &entries).await?;
            progress.advance((last - bookmark.cursor).unsigned_abs());
            bookmark.cursor = last;
            self.local.advance(bookmark, &[]).await?;
        }
        Ok(pulled)
    }

    async fn pull_urgent(&self, session: &mut Session<'_>, after: Option<i64>) -> Result<usize> {
        let Some(after) = after else { return Ok(0) };
        let urgent = team::log::urgent(&mut session.db, after);
        self.local.append(&session.watch.run(urgent).await?, true).await
    }

    fn explain(&self, mismatch: Mismatch) -> Error {
        match mismatch {
            Mismatch::NewerSchema => {
                Error::new("its schema is a newer faildna's").hint("upgrade faildna")
            }
            Mismatch::OlderSchema => {
                Error::new("its schema is an older faildna's").hint("run `faildna init`")
            }
            Mismatch::OtherTeam => {
                Error::new("it is not the database that this mirror was filled from").hint(format!(
                    "`faildna sync --adopt` uploads the mirror into it; or move {} aside",
                    self.path().display()
                ))
            }
        }
    }

    /// The inner error is a refusal by a server that is otherwise well.
    async fn push(
        &self,
        session: &mut Session<'_>,
        bookmark: &mut Bookmark,
        depth: Depth,
        progress: &dyn Progress,
    ) -> Result<Result<usize>> {
        let started = Instant::now();
        let (mut pushed, waiting) = (0, self.local.count_waiting().await?);
        if waiting > depth.batch() as u64 {
            progress.start(Task::Sync, Some(waiting));
        }
        while has_time(depth, started) {
            let entries = self.local.waiting(depth.batch() as u32).await?;
            let entries = within(entries, ENTRY_BYTES_A_STEP, |entry| entry.body.len());
            if entries.is_empty() {
                // A vector is accepted only after its incident.
                if self.push_some_vectors(session, depth).await? {
                    continue;
                }
                break;
            }
            let cards = Card::all(&entries);
            let answer = match session
                .watch
                .answer(team::log::push(&mut session.db, &entries, &cards))
                .await?
            {
                Ok(answer) => answer,
                Err(refusal) => return Ok(Err(refusal)),
            };
            let is_due = answer.previous / INDEX_EVERY != answer.latest.sequence / INDEX_EVERY;
            let urgent_after = plan::advance_past_push(bookmark, answer.previous, answer.latest);
            self.pull_urgent(session, urgent_after).await?;
            self.local
                .advance(
                    bookmark,
                    &entries.iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>(),
                )
                .await?;
            progress.advance(entries.len() as u64);
            pushed += answer.added;
            let erased = entries
                .iter()
                .filter(|one| [Event::FORGET, Event::REDACTION].contains(&&*one.kind));
            let erased: Vec<_> = erased.map(|entry| entry.incident.to_string()).collect();
            if !erased.is_empty() {
                drop(session.watch.answer(team::index::erase(&mut session.db, erased)).await?);
            }
            if is_due {
                // Readers make up for an index that is a little behind.
                drop(
                    session
                        .watch
                        .answer(team::index::advance(&mut session.db, depth.batch()))
                        .await?,
                );
            }
        }
        Ok(Ok(pushed))
    }

    /// Whether any went up. A refusal loses nothing, and is a read-only role's daily lot.
    async fn push_some_vectors(&self, session: &mut Session<'_>, depth: Depth) -> Result<bool> {
        let vectors = self.local.waiting_vectors(depth.batch() as u32).await?;
        let vectors = within(vectors, VECTOR_BYTES_A_STEP, |embedded| embedded.data.len());
        if vectors.is_empty()
            || session.watch.answer(team::vectors::push(&mut session.db, &vectors)).await?.is_err()
        {
            return Ok(false);
        }
        self.local.mark_vectors_shared(&vectors).await.map(|()| true)
    }

    /// Stores entries that came from the team, with their vectors. Returns how many were new.
    pub(super) async fn absorb(
        &self,
        session: &mut Session<'_>,
        entries: &[Entry],
    ) -> Result<usize> {
        let added = self.local.append(entries, true).await?;
        if added > 0 {
            let incidents = entries.iter().map(|entry| &entry.incident).collect();
            let texts = self.local.texts_lacking(&self.model, &incidents).await?;
            self.absorb_vectors(session, &texts).await?;
        }
        Ok(added)
    }

    pub(super) async fn absorb_vectors(
        &self,
        session: &mut Session<'_>,
        texts: &[String],
    ) -> Result<()> {
        for texts in texts.chunks(SMALL_BATCH) {
            let vectors =
                session.watch.run(team::vectors::pull(&mut session.db, &self.model, texts)).await?;
            self.local.save_vectors(&vectors, true).await?;
        }
        Ok(())
    }

    pub(super) fn required_team(&self) -> Result<&Team> {
        self.team
            .as_deref()
            .ok_or_else(|| Error::new("there is no team database").hint("set FAILDNA_DATABASE_URL"))
    }
}

pub(super) fn blame(team: &Team, error: Error) -> Error {
    error.at(format!("team database {}", team.address()))
}

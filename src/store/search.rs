//! Nominating candidates. What they are to the query is for the matcher to say.

use super::{Store, hits::Hits, sync::SMALL_BATCH, team};
use crate::{
    domain::Key,
    embed::Space,
    error::Result,
    matching::{Needles, Query, Statistics, Thresholds, Vector},
};

/// How many are nominated for being the closest, however far that is.
pub(super) const BEST: usize = 40;
/// Covers the rounding that differs between the stores and the matcher.
pub(super) const SLACK: f32 = 1e-3;
/// Up to this many index rows without vectors are simply nominated, and embedded on the spot.
pub(super) const FEW_UNEMBEDDED: usize = 24;

/// The query as the embedder sees it.
#[derive(Debug, Clone)]
pub struct Meaning {
    pub space: Space,
    pub vector: Vector,
    pub thresholds: Thresholds,
    pub is_calibrated: bool,
}

#[derive(Debug, Default)]
pub struct Candidates {
    /// Every incident that may be the same problem and holds evidence, and the closest others.
    pub keys: Vec<Key>,
    pub statistics: Statistics,
    /// How many incidents are literal hits, among `keys` or not.
    pub hits: usize,
    /// The team database did not finish looking for them.
    pub lacks_team_hits: bool,
    /// Incidents without vectors, if they are too many to be among `keys`.
    pub unembedded: usize,
    /// The team's index is another version's, and the mirror cannot make up for it.
    pub is_index_foreign: bool,
}

impl Store {
    /// Keywords and texts are scanned while `meaning` is still being worked out. The `wanted`
    /// rarest literal hits are nominated too.
    pub async fn candidates<'a>(
        &self,
        query: &Query,
        wanted: usize,
        meaning: impl Future<Output = Option<&'a Meaning>>,
    ) -> Result<Candidates> {
        let needles = query.needles();
        // Boxed, or the futures overflow a worker's stack in a debug build.
        let (closest, own, team) = tokio::join!(
            Box::pin(self.closest(query, meaning)),
            self.local.hits(needles, wanted),
            Box::pin(self.team_hits(needles, wanted)),
        );
        let (mut found, own) = (closest?, own?);
        found.lacks_team_hits = team.is_err();
        let team = team.unwrap_or(Hits(Vec::new()));
        let holders = own.holders(needles).into_iter().zip(team.holders(needles));
        found.statistics.holders = holders.map(|(own, team)| own.max(team)).collect();
        let positions = own.nominees(needles, &found.statistics, wanted);
        found.keys.extend(self.local.keys_at(&positions, &[]).await?);
        found.keys.extend(team.nominees(needles, &found.statistics, wanted));
        let telling = needles.telling(&found.statistics);
        found.hits = own.count(telling).max(team.count(telling));
        Ok(found)
    }

    /// By keywords and meaning.
    async fn closest<'a>(
        &self,
        query: &Query,
        meaning: impl Future<Output = Option<&'a Meaning>>,
    ) -> Result<Candidates> {
        let (scores, meaning) = tokio::join!(self.local.score_keywords(query), meaning);
        let mut scores = scores?;
        let cutoff = query
            .cutoff(&meaning.map_or_else(Thresholds::keywords_only, |meaning| meaning.thresholds));
        let locally = async {
            match meaning {
                Some(meaning) => {
                    self.local.score_meaning(&mut scores, &meaning.space, &meaning.vector).await
                }
                None => Ok(()),
            }
        };
        let remotely = async {
            let team = self.reachable_team()?;
            let nominate = async {
                let mut session = team.session().await?;
                let nominated = session
                    .watch
                    .run(team::search::nominate(&mut session.db, query, meaning, &cutoff))
                    .await?;
                team.release(session);
                Ok(nominated)
            };
            self.noted(nominate.await)
        };
        let (scored, remote) = tokio::join!(locally, remotely);
        scored?;

        let (mut best, others) = scores.nominees(&cutoff);
        let missing = if meaning.is_some() { scores.unembedded() } else { Vec::new() };
        let mut unembedded = missing.len();
        best.extend(missing.iter().filter(|_| missing.len() <= FEW_UNEMBEDDED));
        let mut statistics = scores.statistics;
        statistics.documents =
            statistics.documents.max(remote.as_ref().map_or(0, |remote| remote.documents));
        let mut keys = self.local.keys_at(&best, &others).await?;
        let mut is_index_foreign = false;
        if let Some(remote) = remote {
            keys.extend(remote.keys);
            let is_behind = self.link().behind.is_some();
            is_index_foreign = remote.has_foreign_rows && is_behind;
            let is_covered = !remote.has_foreign_rows && self.local.count_waiting().await? == 0;
            // Each store makes up for the other's missing vectors, if it holds every entry.
            unembedded = match (is_covered, is_behind) {
                (true, true) => remote.unembedded,
                (true, false) => unembedded.min(remote.unembedded),
                (false, true) => unembedded.max(remote.unembedded),
                (false, false) => unembedded,
            };
            if let Some(some) = missing.chunks(SMALL_BATCH).next() {
                self.fetch_vectors(&self.local.texts_at(some).await?).await;
            }
        }
        let unembedded = if unembedded > FEW_UNEMBEDDED { unembedded } else { 0 };
        Ok(Candidates { keys, statistics, unembedded, is_index_foreign, ..Candidates::default() })
    }

    /// There are none to add if the mirror holds everything. This reads all of the team's text, so
    /// running out of time is no sign that the server is lost.
    async fn team_hits(&self, needles: &Needles, wanted: usize) -> Result<Hits<Key>> {
        let is_behind = self.link().behind.is_some();
        let Some(team) = self.reachable_team().filter(|_| is_behind) else {
            return Ok(Hits(Vec::new()));
        };
        let mut session = team.session().await?;
        let hits = session.watch.run(team::words::hits(&mut session.db, needles, wanted)).await?;
        team.release(session);
        Ok(hits)
    }
}

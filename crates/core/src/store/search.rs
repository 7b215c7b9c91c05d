//! Nominating candidates. What they are to the query is for the matcher to say.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{
    Sample, Store, Summaries,
    hits::Hits,
    local::Shelves,
    sync::SMALL_BATCH,
    team::{
        self,
        search::{Nominated, Search},
    },
};
use crate::{
    domain::Key,
    embed::Space,
    error::Result,
    matching::{Needles, Query, Statistics, Thresholds, Vector},
};

/// How many are nominated for being the closest, however far that is.
pub(super) const BEST: usize = 40;
/// And how many more, of those under which harm was done lately.
pub(super) const MOST_HARMED: usize = 100;
/// The server looks for exact words in so many of its latest entries.
const SEARCHED_ON_THE_SERVER: i64 = 10_000;
/// Covers the rounding that differs between the stores and the matcher.
pub(super) const SLACK: f32 = 1e-3;
/// Up to this many wordings without vectors are simply nominated, and embedded on the spot.
pub(super) const FEW_UNEMBEDDED: usize = 24;

/// The query as the embedder sees it.
#[derive(Debug, Clone)]
pub struct Meaning {
    pub space: Space,
    pub vector: Vector,
    pub thresholds: Thresholds,
    pub is_calibrated: bool,
}

pub(super) fn thresholds(meaning: Option<&Meaning>) -> Thresholds {
    meaning.map_or_else(Thresholds::keywords_only, |meaning| meaning.thresholds)
}

/// Why an index may have missed something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IndexGap {
    /// The file's still lacks so many entries, since an upgrade.
    Unfinished(u64),
    /// The team's is missing, far behind or another version's, and the mirror cannot make up for it.
    Team,
}

#[derive(Debug, Default)]
pub struct Candidates {
    /// Every wording that may be the same problem and has evidence, and the closest others.
    pub samples: Vec<Sample>,
    /// Incidents that are nominated for their own sake.
    pub keys: Vec<Key>,
    pub statistics: Statistics,
    /// How many incidents are literal hits, among `keys` or not.
    pub hits: usize,
    /// The team database did not look for them everywhere.
    pub lacks_team_hits: bool,
    /// Wordings without vectors, if they are too many to be among `samples`.
    pub unembedded: usize,
    pub index_gap: Option<IndexGap>,
    /// Some samples are the team's.
    is_shared: bool,
}

impl Store {
    /// Keywords and texts are scanned while `meaning` is still being worked out. The `wanted`
    /// rarest literal hits are nominated too.
    pub async fn candidates<'a>(
        &self,
        query: &Query,
        wanted: usize,
        harmed_since: Timestamp,
        meaning: impl Future<Output = Option<&'a Meaning>>,
    ) -> Result<Candidates> {
        let needles = query.needles();
        // Boxed, or the futures overflow a worker's stack in a debug build.
        let (closest, own, team) = tokio::join!(
            Box::pin(self.closest(query, harmed_since, meaning)),
            self.local.hits(needles, wanted),
            Box::pin(self.team_hits(needles, wanted)),
        );
        let (mut found, own) = (closest?, own?);
        found.lacks_team_hits = !team.as_ref().is_ok_and(|(_, is_whole)| *is_whole);
        let team = team.map_or(Hits(Vec::new()), |(hits, _)| hits);
        let holders = own.holders(needles).into_iter().zip(team.holders(needles));
        found.statistics.holders = holders.map(|(own, team)| own.max(team)).collect();
        let positions = own.nominees(needles, &found.statistics, wanted);
        found.keys.extend(self.local.keys_at(&positions).await?);
        found.keys.extend(team.nominees(needles, &found.statistics, wanted));
        let telling = needles.telling(&found.statistics);
        found.hits = own.count(telling).max(team.count(telling));
        Ok(found)
    }

    /// By keywords and meaning.
    pub async fn closest<'a>(
        &self,
        query: &Query,
        harmed_since: Timestamp,
        meaning: impl Future<Output = Option<&'a Meaning>>,
    ) -> Result<Candidates> {
        let is_behind = self.is_behind();
        let keywords = async {
            let tail = if is_behind { self.fetch_unindexed().await } else { None };
            (tail, self.local.score_keywords(query, Shelves::Current).await)
        };
        let ((mut tail, scores), meaning) = tokio::join!(keywords, meaning);
        let (mut scores, unindexed) = (scores?, self.local.count_unindexed().await?);
        let mut keys = Vec::new();
        if unindexed > 0 {
            keys = self.local.index_likely(query, meaning).await?;
            scores = self.local.score_keywords(query, Shelves::Current).await?;
        }
        if let Some(meaning) = meaning {
            self.local.score_meaning(&mut scores, meaning, Shelves::Current).await?;
        }
        let harmed = self.local.harmed_since(harmed_since).await?;
        let (mut best, others) = scores.nominees(query, &thresholds(meaning), &harmed);
        let missing = if meaning.is_some() { scores.unembedded() } else { Vec::new() };
        best.extend(missing.iter().filter(|_| missing.len() <= FEW_UNEMBEDDED));
        let mut found = Candidates {
            samples: self.local.samples(&best, &others).await?,
            keys,
            statistics: scores.statistics,
            unembedded: missing.len(),
            index_gap: (unindexed > 0).then_some(IndexGap::Unfinished(unindexed)),
            ..Candidates::default()
        };
        if let Some(some) = missing.chunks(SMALL_BATCH).next().filter(|_| self.has_team()) {
            self.fetch_vectors(&self.local.texts_at(some).await?).await;
        }
        // A mirror that holds every entry and vector needs no second opinion.
        if !is_behind && missing.len() > FEW_UNEMBEDDED {
            tail = self.fetch_unindexed().await;
        }
        let is_team_indexed = tail.is_some();
        let search = Search { query, meaning, harmed_since };
        if (is_behind || is_team_indexed)
            && let Some(remote) = self.nominate_in_team(&search, is_team_indexed).await
        {
            // Each store makes up for the other's missing vectors, if its index has every entry.
            let is_covered = tail == Some(0) && self.local.count_waiting().await? == 0;
            found.unembedded = match (is_covered, is_behind) {
                (true, true) => remote.unembedded,
                (true, false) => found.unembedded.min(remote.unembedded),
                (false, true) => found.unembedded.max(remote.unembedded),
                (false, false) => found.unembedded,
            };
            found.index_gap = found.index_gap.or((!is_team_indexed).then_some(IndexGap::Team));
            found.statistics.documents = found.statistics.documents.max(remote.documents);
            found.is_shared = is_team_indexed;
            found.keys.extend(remote.keys);
            found.samples = joined(found.samples, remote.samples);
        }
        found.unembedded = if found.unembedded > FEW_UNEMBEDDED { found.unembedded } else { 0 };
        Ok(found)
    }

    /// Fetches the incidents that the team's index lacks, and returns how many they are. `None` if
    /// it cannot be relied on.
    async fn fetch_unindexed(&self) -> Option<usize> {
        let team = self.reachable_team()?;
        let ask = async {
            let mut session = team.session().await?;
            let tail = session.watch.run(team::index::tail(&mut session.db)).await?;
            team.release(session);
            Ok(tail)
        };
        let keys = self.noted(ask.await)??;
        let count = keys.len();
        // With the incidents that they were merged with.
        self.each_entry_of(keys, |_| ()).await.ok().map(|()| count)
    }

    async fn nominate_in_team(&self, search: &Search<'_>, is_indexed: bool) -> Option<Nominated> {
        let team = self.reachable_team()?;
        let nominate = async {
            let mut session = team.session().await?;
            let nominated = match is_indexed {
                true => session.watch.run(search.by_wording(&mut session.db)).await?,
                false => session.watch.run(search.by_card(&mut session.db)).await?,
            };
            team.release(session);
            Ok(nominated)
        };
        self.noted(nominate.await)
    }

    /// Of some of the `candidates`' wordings; with `harmed_since`, only of incidents with such harm.
    /// Both stores may have one of an incident, and the two may differ.
    pub async fn summaries(
        &self,
        candidates: &Candidates,
        wordings: &[i64],
        harmed_since: Option<Timestamp>,
    ) -> Result<Vec<Summaries>> {
        if wordings.is_empty() {
            return Ok(Vec::new());
        }
        let remote = async {
            let team = self.reachable_team().filter(|_| candidates.is_shared)?;
            let ask = async {
                let mut session = team.session().await?;
                let ask = team::search::summaries(&mut session.db, wordings, harmed_since);
                let summaries = session.watch.run(ask).await?;
                team.release(session);
                Ok(summaries)
            };
            self.noted(ask.await)
        };
        let (own, remote) = tokio::join!(self.local.summaries(wordings, harmed_since), remote);
        Ok(own?.into_iter().chain(remote.unwrap_or_default()).collect())
    }

    /// There are none to add if the mirror holds everything. With them, whether all was searched.
    /// This reads a lot of text, so running out of time is no sign that the server is lost.
    async fn team_hits(&self, needles: &Needles, wanted: usize) -> Result<(Hits<Key>, bool)> {
        let behind = self.link().behind;
        let Some((team, cursor)) = self.reachable_team().zip(behind) else {
            return Ok((Hits(Vec::new()), true));
        };
        let after = self.local.bookmark().await?.checkpoint.sequence - SEARCHED_ON_THE_SERVER;
        let mut session = team.session().await?;
        let hits = team::words::hits(&mut session.db, needles, wanted, after);
        let hits = session.watch.run(hits).await?;
        team.release(session);
        Ok((hits, after <= cursor))
    }
}

/// One for each wording. The file's is at hand, so it goes first.
fn joined(own: Vec<Sample>, theirs: Vec<Sample>) -> Vec<Sample> {
    let mut samples: BTreeMap<_, _> = own.into_iter().map(|one| (one.first.wording, one)).collect();
    for other in theirs {
        let known = samples.entry(other.first.wording).or_insert_with(|| other.clone());
        known.has_more |= other.has_more || known.first.packed != other.first.packed;
    }
    samples.into_values().collect()
}

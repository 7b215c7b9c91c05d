//! Scoring every wording against a query. Nothing is approximate, so nothing can be hidden.

use futures_util::TryStreamExt;
use sqlx::Row;

use super::{Local, blocks};
use crate::{
    error::Result,
    matching::{Query, Statistics, Thresholds},
    store::search::{BEST, MOST_HARMED, Meaning, SLACK},
};

/// Which index is read. The former one has a row for each entry, numbered by its position.
#[derive(Clone, Copy)]
pub enum Shelves {
    Current,
    Former,
}

#[derive(Debug, Clone, Copy)]
struct Score {
    number: i64,
    coverage: f32,
    has_signature: bool,
    /// It has been embedded, or refused.
    is_settled: bool,
    cosine: Option<f32>,
}

/// In order of their numbers.
pub struct Scores {
    rows: Vec<Score>,
    pub statistics: Statistics,
}

impl Scores {
    /// The numbers of the best few, and of the others that might be the same problem. Recent harm
    /// counts on a mere look-alike, so the best of the `harmed` are among the former, whatever
    /// crowd of closer ones there is.
    pub fn nominees(
        &self,
        query: &Query,
        thresholds: &Thresholds,
        harmed: &[i64],
    ) -> (Vec<i64>, Vec<i64>) {
        let cutoff = query.cutoff(thresholds);
        let affinity = |score: &Score| score.coverage + cutoff.slope * score.cosine.unwrap_or(0.0);
        let passes = |score: &&Score| {
            let floor = if score.cosine.is_some() { cutoff.floor } else { cutoff.keyword_floor };
            score.has_signature || affinity(score) >= floor - SLACK
        };
        let may_be_shown = |score: &&Score| match score.cosine {
            _ if score.has_signature => true,
            Some(cosine) => thresholds.may_be_shown(score.coverage, cosine),
            None => score.coverage > 0.0,
        };
        let best_of = |mut all: Vec<&Score>, most: usize| {
            if all.len() > most {
                let rank =
                    |score: &Score| affinity(score) + f32::from(u8::from(score.has_signature));
                all.select_nth_unstable_by(most, |a, b| {
                    rank(b).total_cmp(&rank(a)).then(b.number.cmp(&a.number))
                });
            }
            all.into_iter().take(most).map(|score| score.number).collect::<Vec<_>>()
        };
        let shown = || self.rows.iter().filter(may_be_shown);
        let is_harmed = |score: &&Score| harmed.binary_search(&score.number).is_ok();
        let mut best = best_of(shown().collect(), BEST);
        best.extend(best_of(shown().filter(is_harmed).collect(), MOST_HARMED));
        (best, self.rows.iter().filter(passes).map(|score| score.number).collect())
    }

    pub fn unembedded(&self) -> Vec<i64> {
        self.rows.iter().filter(|score| !score.is_settled).map(|score| score.number).collect()
    }
}

impl Local {
    pub async fn score_keywords(&self, query: &Query, shelves: Shelves) -> Result<Scores> {
        let terms = query.terms();
        // Rules out nearly every term with one look, before the search.
        let mut may_be_wanted = vec![false; 1 << 12];
        let slot = |term: u32| term as usize % (1 << 12);
        terms.iter().for_each(|(term, _)| {
            may_be_wanted.get_mut(slot(*term)).into_iter().for_each(|flag| *flag = true)
        });
        let (mut rows, mut frequencies) = (Vec::new(), vec![0; terms.len()]);
        let score = |number, data: &[u8]| {
            let (signatures, own) = blocks::unpack_keywords(data)?;
            let mut coverage = 0.0;
            for term in own.iter().map(|bytes| u32::from_le_bytes(*bytes)) {
                if may_be_wanted.get(slot(term)) == Some(&true)
                    && let Ok(at) = terms.binary_search_by_key(&term, |(term, _)| *term)
                {
                    coverage += terms.get(at)?.1;
                    *frequencies.get_mut(at)? += 1;
                }
            }

            let has_signature = signatures
                .iter()
                .any(|bytes| query.signatures().binary_search(&u64::from_le_bytes(*bytes)).is_ok());
            rows.push(Score { number, coverage, has_signature, is_settled: false, cosine: None });
            Some(())
        };
        self.scan(blocks::KEYWORDS, shelves, score).await?;

        let statistics = Statistics { documents: rows.len(), frequencies, holders: Vec::new() };
        Ok(Scores { statistics, rows })
    }

    pub async fn score_meaning(
        &self,
        scores: &mut Scores,
        Meaning { space, vector: query, .. }: &Meaning,
        shelves: Shelves,
    ) -> Result<()> {
        let mut rows = scores.rows.iter_mut().peekable();
        let score = |number, data: &[u8]| {
            while rows.next_if(|keywords| keywords.number < number).is_some() {}
            if let Some(keywords) = rows.next_if(|keywords| keywords.number == number) {
                keywords.is_settled = true;
                keywords.cosine = data
                    .chunks_exact(space.dimensions)
                    .map(|passage| query.cosine(passage))
                    .reduce(f32::max);
            }
            Some(())
        };
        self.scan(&space.key(), shelves, score).await
    }

    async fn scan(
        &self,
        space: &str,
        shelves: Shelves,
        mut visit: impl FnMut(i64, &[u8]) -> Option<()> + Send,
    ) -> Result<()> {
        self.each_block(space, shelves, |block| blocks::for_each(block, &mut visit)).await
    }

    /// `visit` gives `None` for a block that is malformed.
    pub(super) async fn each_block(
        &self,
        space: &str,
        shelves: Shelves,
        mut visit: impl FnMut(&[u8]) -> Option<()> + Send,
    ) -> Result<()> {
        let query = match shelves {
            Shelves::Current => "SELECT data FROM blocks WHERE space = ? ORDER BY shelf",
            Shelves::Former => "SELECT data FROM former_shelves WHERE space = ? ORDER BY shelf",
        };
        self.explained(async {
            let mut db = self.reader().await;
            let mut rows = sqlx::query(query).bind(space).fetch(&mut *db);
            while let Some(row) = rows.try_next().await? {
                visit(row.try_get(0)?).ok_or_else(blocks::malformed)?;
            }
            Ok(())
        })
        .await
    }
}

//! Scoring every index row against a query. Nothing is approximate, so nothing can be hidden.

use futures_util::TryStreamExt;
use sqlx::Row;

use super::{Local, blocks};
use crate::{
    embed::Space,
    error::Result,
    matching::{Cutoff, Query, Statistics, Vector},
    store::search::{BEST, SLACK},
};

#[derive(Debug, Clone, Copy)]
struct Score {
    position: i64,
    coverage: f32,
    has_signature: bool,
    /// It has been embedded, or refused.
    is_settled: bool,
    cosine: Option<f32>,
}

/// In order of position.
pub struct Scores {
    rows: Vec<Score>,
    pub statistics: Statistics,
}

impl Scores {
    /// The positions of the best few, and of the others that might be the same problem.
    pub fn nominees(&self, cutoff: &Cutoff) -> (Vec<i64>, Vec<i64>) {
        let affinity = |score: &Score| score.coverage + cutoff.slope * score.cosine.unwrap_or(0.0);
        let passes = |score: &&Score| {
            let floor = if score.cosine.is_some() { cutoff.floor } else { cutoff.keyword_floor };
            score.has_signature || affinity(score) >= floor - SLACK
        };
        let mut best: Vec<_> =
            self.rows.iter().filter(|score| score.has_signature || affinity(score) > 0.0).collect();
        if best.len() > BEST {
            let rank = |score: &Score| affinity(score) + f32::from(u8::from(score.has_signature));
            best.select_nth_unstable_by(BEST, |a, b| {
                rank(b).total_cmp(&rank(a)).then(b.position.cmp(&a.position))
            });
            best.truncate(BEST);
        }
        let best: Vec<_> = best.iter().map(|score| score.position).collect();
        let others = self.rows.iter().filter(passes).map(|score| score.position);
        let others = others.filter(|position| !best.contains(position)).collect();
        (best, others)
    }

    pub fn unembedded(&self) -> Vec<i64> {
        self.rows.iter().filter(|score| !score.is_settled).map(|score| score.position).collect()
    }
}

impl Local {
    pub async fn score_keywords(&self, query: &Query) -> Result<Scores> {
        let terms = query.terms();
        // Rules out nearly every term with one look, before the search.
        let mut may_be_wanted = vec![false; 1 << 12];
        let slot = |term: u32| term as usize % (1 << 12);
        terms.iter().for_each(|(term, _)| {
            may_be_wanted.get_mut(slot(*term)).into_iter().for_each(|flag| *flag = true)
        });
        let (mut rows, mut frequencies) = (Vec::new(), vec![0; terms.len()]);
        let score = |position, data: &[u8]| {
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
            rows.push(Score { position, coverage, has_signature, is_settled: false, cosine: None });
            Some(())
        };
        self.scan(blocks::KEYWORDS, score).await?;

        let statistics = Statistics { documents: rows.len(), frequencies, holders: Vec::new() };
        Ok(Scores { statistics, rows })
    }

    pub async fn score_meaning(
        &self,
        scores: &mut Scores,
        space: &Space,
        query: &Vector,
    ) -> Result<()> {
        let mut rows = scores.rows.iter_mut().peekable();
        let score = |position, data: &[u8]| {
            while rows.next_if(|keywords| keywords.position < position).is_some() {}
            if let Some(keywords) = rows.next_if(|keywords| keywords.position == position) {
                keywords.is_settled = true;
                keywords.cosine = data
                    .chunks_exact(space.dimensions)
                    .map(|passage| query.cosine(passage))
                    .reduce(f32::max);
            }
            Some(())
        };
        self.scan(&space.key(), score).await
    }

    pub(super) async fn scan(
        &self,
        space: &str,
        mut visit: impl FnMut(i64, &[u8]) -> Option<()> + Send,
    ) -> Result<()> {
        self.explained(async {
            let mut rows = sqlx::query("SELECT data FROM shelves WHERE space = ? ORDER BY shelf")
                .bind(space)
                .fetch(&self.pool);
            while let Some(row) = rows.try_next().await? {
                blocks::for_each(row.try_get(0)?, &mut visit).ok_or_else(blocks::malformed)?;
            }
            Ok(())
        })
        .await
    }
}

//! Reading nominated incidents, and comparing each with the problem.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use jiff::Timestamp;

use super::{
    App, Gap, Match,
    compare::{self, Bearing, Compared},
    folded::Folded,
    recall::{Inquiry, has_key},
};
use crate::{
    cores,
    domain::{Incident, Key, Status, same_service, words},
    error::Result,
    matching::{Relation, Statistics, Thresholds, Today, order_score},
    repeats::Summary,
    store::{Meaning, Text},
};

pub(super) struct Nominees<'a> {
    pub app: &'a App,
    pub inquiry: &'a Inquiry,
    /// When the problem is: it decides which open incidents it joins.
    pub at: Timestamp,
    statistics: &'a Statistics,
    today: Today,
    asked: foldhash::HashSet<String>,
    /// By key.
    read: BTreeMap<String, (Arc<Folded>, Match)>,
    unembedded: usize,
}

impl<'a> Nominees<'a> {
    pub fn new(
        app: &'a App,
        inquiry: &'a Inquiry,
        statistics: &'a Statistics,
        at: Timestamp,
    ) -> Self {
        let today = Today::new(&inquiry.problem.symptoms, &inquiry.problem.alert);
        let (asked, read) = Default::default();
        Self { app, inquiry, at, statistics, today, asked, read, unembedded: 0 }
    }

    /// Whether it was looked for, even in vain.
    pub fn was_asked(&self, key: &str) -> bool {
        self.asked.contains(key)
    }

    pub fn matches(&self) -> impl Iterator<Item = &Match> {
        self.read.values().map(|(_, found)| found)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Match> {
        self.read.get_mut(key).map(|(_, found)| found)
    }

    /// If its incident has been read, and is still what the summary says.
    pub fn summarised_by(&self, summary: &Summary) -> Option<&Match> {
        let (own, found) = self.was_asked(summary.key).then(|| self.read.get(summary.key))??;
        (own.summary == summary.bytes).then_some(found)
    }

    pub fn bearing(&self, found: &Match) -> Bearing {
        Bearing::of(found, &self.inquiry.problem, &self.today)
    }

    pub async fn read(&mut self, keys: impl IntoIterator<Item = Key>) -> Result<()> {
        let keys: Vec<_> =
            keys.into_iter().filter(|key| self.asked.insert(key.to_string())).collect();
        self.add(self.app.folded(keys).await?).await
    }

    pub async fn add(&mut self, mut incidents: Vec<Arc<Folded>>) -> Result<()> {
        incidents.retain(|one| !self.read.contains_key(one.incident.key.as_str()));
        if incidents.is_empty() {
            return Ok(());
        }
        // The team's index may still hold what was merged as incidents of their own.
        let records = incidents.iter().flat_map(|one| one.incident.records());
        self.asked.extend(records.map(|record| record.key.to_string()));
        let meaning = self.app.meaning(self.inquiry).await.as_ref().ok();
        let vectors = match meaning {
            Some(meaning) => {
                let texts: Vec<_> = incidents.iter().flat_map(|one| &one.texts).collect();
                self.app.vectors_of(texts, &meaning.space).await?
            }
            None => HashMap::new(),
        };
        let compared = cores::compute(&incidents, |folded| {
            let (compared, lacks_vectors) = self.compare(folded, meaning, &vectors);
            let (incident, problem) = (Arc::clone(&folded.incident), &self.inquiry.problem);
            (compare::to_match(incident, compared, problem, &self.today), lacks_vectors)
        });
        for (folded, (found, lacks_vectors)) in incidents.into_iter().zip(compared) {
            self.unembedded += lacks_vectors;
            let Some(mut found) = found else { continue };
            found.is_current = self.is_current(&found);
            self.read.insert(found.incident.key.to_string(), (folded, found));
        }
        Ok(())
    }

    /// Each record's comparison, and how many of them suffer from the lack of vectors.
    fn compare(
        &self,
        Folded { incident, texts, searchable, .. }: &Folded,
        meaning: Option<&Meaning>,
        vectors: &HashMap<String, Vec<u8>>,
    ) -> (Vec<Compared>, usize) {
        let Inquiry { query, problem, .. } = self.inquiry;
        let thresholds = meaning.map_or_else(Thresholds::keywords_only, |one| one.thresholds);
        let mut gaps = 0;
        let compare = |(record, text): (&Incident, &Text)| {
            let stored = vectors.get(&text.id);
            let cosines: Vec<_> = match meaning.zip(stored) {
                Some((meaning, data)) => (data.chunks_exact(meaning.space.dimensions))
                    .map(|passage| meaning.vector.cosine(passage))
                    .collect(),
                None => Vec::new(),
            };
            let mut comparison =
                query.compare(&compare::described(record, problem), &cosines, &thresholds);
            query.add_hits(&mut comparison, searchable, self.statistics);
            // A text that the provider refuses is a gap only where its words make it matter.
            let is_gap = cosines.is_empty()
                && (stored.is_none() || comparison.relation == Relation::Similar);
            gaps += usize::from(meaning.is_some() && is_gap && !text.passages.is_empty());
            Compared { score: order_score(query, &comparison, self.statistics), comparison }
        };
        (incident.records().zip(texts).map(compare).collect(), gaps)
    }

    fn is_current(&self, Match { incident, is_same_outage, .. }: &Match) -> bool {
        self.inquiry.pinned.as_ref().is_some_and(|key| has_key(incident, key))
            || *is_same_outage
                && incident.status == Status::Open
                && same_service(&incident.service, &self.inquiry.problem.service)
                && !incident.is_stale(self.at)
    }

    /// What the embedder has left out. The store knows of `unembedded` texts without vectors.
    pub async fn gaps(&self, unembedded: usize) -> Vec<(Gap, String)> {
        let failed = self.app.meaning(self.inquiry).await.as_ref().err();
        let failed =
            failed.map(|error| (Gap::Embedder, format!("matched by keywords alone: {error}")));
        let lacking =
            Some(self.unembedded.max(unembedded)).filter(|count| *count > 0).map(|count| {
                let count = words::count(count, "incident");
                let why = format!(
                    "{count} matched by keywords alone, for lack of vectors; run `faildna reindex`"
                );
                (Gap::Vectors, why)
            });
        failed.into_iter().chain(lacking).collect()
    }

    /// Without those that are unrelated.
    pub fn into_matches(self) -> Vec<Match> {
        let is_related =
            |one: &Match| one.is_current || one.comparison.relation != Relation::Unrelated;
        self.read.into_values().map(|(_, found)| found).filter(is_related).collect()
    }
}

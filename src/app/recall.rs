//! Finding the incidents that match a problem.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use jiff::Timestamp;
use tokio::sync::OnceCell;

use super::{
    App, Gap, Match, Problem, SHOWN,
    compare::{self, Compared},
    shortlist,
};
use crate::{
    cores,
    domain::{Action, HARM_COUNTS_FOR, Incident, Key, Status, same_service, time, words},
    embed::Space,
    error::{Error, Result},
    matching::{Query, Relation, Statistics, Thresholds, Today, Vector, literal, order_score},
    progress::Silent,
    store::{Depth, Mark, Meaning, Text},
};

/// Bounds the work after a month of nothing but harm.
const MOST_HARMED: usize = 100;

/// A problem made ready for searching. It is embedded once, however often it is asked.
pub(super) struct Inquiry {
    pub problem: Problem,
    pub query: Query,
    /// The incident that this is known to be part of.
    pub pinned: Option<Key>,
    /// One that was asked for by its steps, and that memory may not know.
    pub sequence: Option<Action>,
    /// How many matches will be shown.
    pub wanted: usize,
    vector: OnceCell<Result<(Space, Vector)>>,
    meaning: OnceCell<Result<Meaning>>,
}

pub(super) struct Recalled {
    /// In the order in which they are shown.
    pub matches: Vec<Match>,
    pub gaps: Vec<(Gap, String)>,
    pub searched: Searched,
}

/// What a search learnt of the whole memory.
#[derive(Debug, Clone)]
pub(super) struct Searched {
    pub statistics: Statistics,
    /// How many literal hits there are beyond the matches.
    pub further_hits: usize,
    pub lacks_team_hits: bool,
    pub is_uncalibrated: bool,
}

impl Recalled {
    /// The incident that new attempts belong to.
    pub fn current(&self, pinned: Option<&Key>) -> Option<&Incident> {
        current(&self.matches, pinned)
    }
}

pub(super) fn current<'a>(matches: &'a [Match], pinned: Option<&Key>) -> Option<&'a Incident> {
    let open = matches.iter().filter(|found| found.is_current).map(|found| &found.incident);
    open.min_by_key(|incident| {
        (!pinned.is_some_and(|key| has_key(incident, key)), incident.started_at, &incident.key)
    })
}

pub(super) fn has_key(incident: &Incident, key: &Key) -> bool {
    incident.records().any(|record| record.key == *key)
}

impl App {
    pub(super) async fn inquire(&self, problem: Problem) -> Result<Inquiry> {
        let mut problem = problem.checked()?;
        self.learn_secrets(&problem.environment, &problem.service);
        problem.symptoms = self.secrets().text(&problem.symptoms);
        let mut pinned = None;
        if let Some(id) = &problem.incident {
            let incident = self.incident(id).await?;
            let service = incident.known_service();
            if problem.service.is_empty() {
                service.clone_into(&mut problem.service);
            } else if !service.is_empty()
                && !incident.records().any(|record| same_service(&record.service, &problem.service))
            {
                return Err(Error::usage(format!(
                    "{} is on service {service}, not {}",
                    incident.id, problem.service
                ))
                .hint("leave out --service or --incident"));
            }
            if problem.symptoms.is_empty() && problem.alert.is_empty() {
                (problem.symptoms, problem.alert, problem.labels) =
                    (incident.symptoms, incident.alert, incident.labels);
                problem.note_former_service(&self.config);
            }
            problem.runbook_url = problem.runbook_url.or(incident.runbook_url);
            pinned = Some(incident.key);
        } else if problem.symptoms.is_empty() && problem.alert.is_empty() {
            return Err(Error::usage("there are no symptoms")
                .hint("describe what is wrong, or pass --alert FILE"));
        }
        Ok(Inquiry {
            query: Query::new(&problem.symptoms, &problem.alert),
            problem,
            pinned,
            sequence: None,
            wanted: SHOWN,
            vector: OnceCell::new(),
            meaning: OnceCell::new(),
        })
    }

    async fn vector<'a>(&self, inquiry: &'a Inquiry) -> &'a Result<(Space, Vector)> {
        inquiry.vector.get_or_init(|| Box::pin(self.embed_query(inquiry.query.passage()))).await
    }

    /// After the team was contacted, since it may have to be asked for the calibration.
    pub(super) async fn meaning<'a>(&self, inquiry: &'a Inquiry) -> &'a Result<Meaning> {
        let calibrated = async {
            let (space, vector) = self.vector(inquiry).await.clone()?;
            let known = self.thresholds(&space).await;
            let thresholds = known.unwrap_or_else(Thresholds::uncalibrated);
            Ok(Meaning { space, vector, thresholds, is_calibrated: known.is_some() })
        };
        inquiry.meaning.get_or_init(|| Box::pin(calibrated)).await
    }

    /// `at` is when the problem is: it decides which open incidents it joins.
    pub(super) async fn recall(&self, inquiry: &Inquiry, at: Timestamp) -> Result<Recalled> {
        tokio::join!(self.vector(inquiry), async {
            self.store.contact(Depth::Brief, &Silent).await;
            let mut recalled = self.search(inquiry, at, |_| true).await?;
            self.add_other_wordings(inquiry, at, &mut recalled).await?;
            Ok(recalled)
        })
        .1
    }

    /// Recent harm counts on a mere look-alike, so no crowd of closer ones may push it out.
    async fn recently_harmed(&self, at: Timestamp) -> Result<Vec<Key>> {
        const DAY: Duration = Duration::from_secs(24 * 3600);
        let days = std::iter::successors(at.checked_add(DAY).ok(), |day| day.checked_sub(DAY).ok());
        let dates: Vec<_> =
            days.take(HARM_COUNTS_FOR.div_duration_f64(DAY) as usize + 2).map(time::date).collect();
        let marked = self
            .store
            .marked(&dates.iter().map(|date| Mark::Harm(date)).collect::<Vec<_>>())
            .await?;
        Ok(marked.into_iter().rev().take(MOST_HARMED).map(|(_, key)| key).collect())
    }

    /// Like [`Self::recall`], among the incidents that `admits`, and without a sync.
    pub(super) async fn search(
        &self,
        inquiry: &Inquiry,
        at: Timestamp,
        admits: impl Fn(&Incident) -> bool,
    ) -> Result<Recalled> {
        let query = &inquiry.query;
        let candidates = self
            .store
            .candidates(query, inquiry.wanted, async { self.meaning(inquiry).await.as_ref().ok() })
            .await?;
        let log = self
            .store
            .log_of(
                candidates
                    .keys
                    .into_iter()
                    .chain(inquiry.pinned.clone())
                    .chain(self.recently_harmed(at).await?),
            )
            .await?;
        let mut incidents = log.into_incidents();
        incidents.retain(admits);

        let mut gaps = Vec::new();
        let texts = on_every_core(&incidents, |incident| -> Vec<Text> {
            incident.records().map(|record| Text::of(&record.description())).collect()
        });
        // Today's words are scrubbed by today's rules. The vectors are those of the stored words.
        let secrets = self.secrets();
        let incidents = on_every_core(&incidents, |incident| secrets.rescrubbed(incident));
        let meaning = self.meaning(inquiry).await.as_ref();
        let vectors = match meaning {
            Ok(meaning) => self.vectors_of(texts.iter().flatten(), &meaning.space).await?,
            Err(error) => {
                gaps.push((Gap::Embedder, format!("matched by keywords alone: {error}")));
                HashMap::new()
            }
        };
        let thresholds =
            meaning.map_or_else(|_| Thresholds::keywords_only(), |meaning| meaning.thresholds);
        let today = Today::new(&inquiry.problem.symptoms, &inquiry.problem.alert);
        let unembedded = AtomicUsize::new(0);
        let pairs: Vec<_> = incidents.iter().zip(&texts).collect();
        let compared = on_every_core(&pairs, |(incident, texts)| -> Vec<Compared> {
            let searchable = literal::searchable(literal::texts_of(incident));
            let compare = |(record, text): (&Incident, &Text)| {
                let stored = vectors.get(&text.id);
                let cosines: Vec<_> = match (meaning, stored) {
                    (Ok(meaning), Some(data)) => data
                        .chunks_exact(meaning.space.dimensions)
                        .map(|passage| meaning.vector.cosine(passage))
                        .collect(),
                    _ => Vec::new(),
                };
                let description = compare::described(record, &inquiry.problem);
                let mut comparison = query.compare(&description, &cosines, &thresholds);
                query.add_hits(&mut comparison, &searchable, &candidates.statistics);
                // A text that the provider refuses is a gap only where its words make it matter.
                let is_gap = cosines.is_empty()
                    && (stored.is_none() || comparison.relation == Relation::Similar);
                if meaning.is_ok() && is_gap && !text.passages.is_empty() {
                    unembedded.fetch_add(1, Ordering::Relaxed);
                }
                Compared {
                    score: order_score(query, &comparison, &candidates.statistics),
                    comparison,
                }
            };
            incident.records().zip(*texts).map(compare).collect()
        });
        let mut matches = Vec::new();
        for (incident, compared) in incidents.into_iter().zip(compared) {
            let Some(mut found) = compare::to_match(incident, compared, &inquiry.problem, &today)
            else {
                continue;
            };
            found.is_current =
                inquiry.pinned.as_ref().is_some_and(|key| has_key(&found.incident, key))
                    || (found.is_same_outage
                        && is_joinable(&found.incident, &inquiry.problem.service, at));
            if found.is_current || found.comparison.relation != Relation::Unrelated {
                matches.push(found);
            }
        }
        let unembedded = unembedded.into_inner().max(candidates.unembedded);
        if unembedded > 0 {
            let count = words::count(unembedded, "incident");
            gaps.push((
                Gap::Vectors,
                format!(
                    "{count} matched by keywords alone, for lack of vectors; run `faildna reindex`"
                ),
            ));
        }
        if candidates.is_index_foreign {
            gaps.push((
                Gap::Index,
                "another version of faildna indexed the team's memory; run `faildna sync`"
                    .to_owned(),
            ));
        }
        let hits = matches.iter().filter(|found| found.comparison.hits != 0);
        let hits = hits.map(|found| found.incident.records().filter(|one| !one.superseded).count());
        let further_hits = candidates.hits.saturating_sub(hits.sum());
        shortlist::drop_ruled_out(&mut matches, inquiry.pinned.as_ref());
        let mut matches = shortlist::shortlist(matches, inquiry.wanted, at);
        shortlist::promote_rare_hits(&mut matches, &query.rare_needles(&candidates.statistics));
        let is_uncalibrated = meaning.is_ok_and(|meaning| !meaning.is_calibrated);
        let searched = Searched {
            statistics: candidates.statistics,
            further_hits,
            lacks_team_hits: candidates.lacks_team_hits,
            is_uncalibrated,
        };
        Ok(Recalled { matches, gaps, searched })
    }
}

fn is_joinable(incident: &Incident, service: &str, at: Timestamp) -> bool {
    incident.status == Status::Open
        && same_service(&incident.service, service)
        && !incident.is_stale(at)
}

/// Splitting long reports into words is most of a search's time.
fn on_every_core<I: Sync, T: Send>(items: &[I], run: impl Fn(&I) -> T + Sync) -> Vec<T> {
    cores::map(items, || (), |item, ()| run(item))
}

//! Finding the incidents that match a problem.

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use tokio::sync::OnceCell;

use super::{App, Gap, Match, Problem, SHOWN, nominees::Nominees, shortlist, stand_ins::Extent};
use crate::{
    domain::{Action, Environment, HARM_COUNTS_FOR, Incident, Key, same_service, words},
    embed::Space,
    error::{Error, Result},
    matching::{Query, Statistics, Thresholds, Vector},
    progress::Silent,
    repeats::Here,
    store::{Candidates, Depth, IndexGap, Meaning},
};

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
    /// The same, for those of this very problem, which have no limit.
    pub listed: usize,
    vector: OnceCell<Result<(Space, Vector)>>,
    meaning: OnceCell<Result<Meaning>>,
}

pub(super) struct Recalled {
    /// In the order in which they are shown.
    pub matches: Vec<Match>,
    pub gaps: Vec<(Gap, String)>,
    pub searched: Searched,
    /// The wordings of which all that is the same problem is among the matches, or counted by them.
    pub same_wordings: Vec<i64>,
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

pub(super) fn current<'a>(
    matches: impl IntoIterator<Item = &'a Match>,
    pinned: Option<&Key>,
) -> Option<&'a Incident> {
    let open = matches.into_iter().filter(|found| found.is_current).map(|found| &*found.incident);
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
            listed: SHOWN,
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

    /// What the stores offer. It needs no probe, so it can run beside them.
    pub(super) async fn nominate(&self, inquiry: &Inquiry, at: Timestamp) -> Result<Candidates> {
        let ask = async {
            self.store.contact(Depth::Brief, &Silent).await;
            self.candidates(inquiry, at).await
        };
        tokio::join!(self.vector(inquiry), Box::pin(ask)).1
    }

    /// Like [`Self::nominate`], without a sync.
    pub(super) fn candidates<'a>(
        &'a self,
        inquiry: &'a Inquiry,
        at: Timestamp,
    ) -> BoxFuture<'a, Result<Candidates>> {
        Box::pin(async move {
            let meaning = async { self.meaning(inquiry).await.as_ref().ok() };
            self.store.candidates(&inquiry.query, inquiry.wanted, harmed_since(at), meaning).await
        })
    }

    /// For a caller that asks for no verdict. `at` is when the problem is.
    pub(super) async fn recall(&self, inquiry: &Inquiry, at: Timestamp) -> Result<Recalled> {
        self.recall_among(self.nominate(inquiry, at).await?, inquiry, at, &Environment::new()).await
    }

    /// `environment` is the one in which the gate will judge the matches.
    pub(super) fn recall_among<'a>(
        &'a self,
        candidates: Candidates,
        inquiry: &'a Inquiry,
        at: Timestamp,
        environment: &'a Environment,
    ) -> BoxFuture<'a, Result<Recalled>> {
        Box::pin(async move {
            let Problem { service, former_service, .. } = &inquiry.problem;
            let precisions = &self.config.probes.precisions(service);
            let here = Here { service, former_service, environment, precisions };
            let (recalled, is_joined) = self
                .search_every_wording(
                    candidates,
                    inquiry,
                    at,
                    Extent::Verdicts { here, is_wary: false },
                )
                .await?;
            // A sequence that one wording has taught may have failed, step by step, under another.
            let mut tried = recalled.matches.iter().flat_map(|found| &found.incident.attempts);
            let has_sequences = tried.any(|attempt| !attempt.steps.is_empty());
            let has_stand_ins = recalled.matches.iter().any(|found| found.repeats.is_some());
            if is_joined && has_stand_ins && has_sequences {
                let (candidates, extent) =
                    (self.candidates(inquiry, at).await?, Extent::Verdicts { here, is_wary: true });
                return Ok(self.search_every_wording(candidates, inquiry, at, extent).await?.0);
            }
            Ok(recalled)
        })
    }

    /// With whether people have joined others to this one.
    async fn search_every_wording(
        &self,
        candidates: Candidates,
        inquiry: &Inquiry,
        at: Timestamp,
        extent: Extent<'_>,
    ) -> Result<(Recalled, bool)> {
        let mut recalled = Box::pin(self.search(candidates, inquiry, at, extent)).await?;
        let is_joined =
            Box::pin(self.add_other_wordings(inquiry, at, extent, &mut recalled)).await?;
        Ok((recalled, is_joined))
    }

    /// The matches among `candidates`, in this one wording of the problem.
    pub(super) async fn search(
        &self,
        mut candidates: Candidates,
        inquiry: &Inquiry,
        at: Timestamp,
        extent: Extent<'_>,
    ) -> Result<Recalled> {
        let statistics = std::mem::take(&mut candidates.statistics);
        let mut nominees = Nominees::new(self, inquiry, &statistics, at);
        let samples = candidates.samples.iter().flat_map(|sample| sample.first.keys());
        let keys: Vec<_> =
            samples.chain(candidates.keys.clone()).chain(inquiry.pinned.clone()).collect();
        nominees.read(keys).await?;
        let same_wordings = nominees.read_repeats(&candidates, extent).await?;
        let mut gaps = nominees.gaps(candidates.unembedded).await;
        gaps.extend(candidates.index_gap.map(|gap| (Gap::Index, describe(gap))));
        let mut matches = nominees.into_matches();
        let hits = matches.iter().filter(|found| found.comparison.hits != 0);
        let hits = hits.map(|found| found.incident.records().filter(|one| !one.superseded).count());
        let further_hits = candidates.hits.saturating_sub(hits.sum());
        shortlist::drop_ruled_out(&mut matches, inquiry.pinned.as_ref());
        let mut matches = shortlist::shortlist(matches, inquiry.wanted, at);
        shortlist::promote_rare_hits(&mut matches, &inquiry.query.rare_needles(&statistics));
        let meaning = self.meaning(inquiry).await.as_ref();
        let searched = Searched {
            statistics,
            further_hits,
            lacks_team_hits: candidates.lacks_team_hits,
            is_uncalibrated: meaning.is_ok_and(|meaning| !meaning.is_calibrated),
        };
        Ok(Recalled { matches, gaps, searched, same_wordings })
    }
}

pub(super) fn harmed_since(at: Timestamp) -> Timestamp {
    at.checked_sub(HARM_COUNTS_FOR).unwrap_or(Timestamp::MIN)
}

fn describe(gap: IndexGap) -> String {
    match gap {
        IndexGap::Unfinished(entries) => format!(
            "since the upgrade, {} not indexed yet, so only the likeliest were read; \
            `faildna reindex` finishes it",
            words::count(entries as usize, "entry") + if entries == 1 { " is" } else { " are" }
        ),
        IndexGap::Team => {
            "the team's index is behind, or another version's; run `faildna sync`".to_owned()
        }
    }
}

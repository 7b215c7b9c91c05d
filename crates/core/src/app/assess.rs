//! Recall, probes, signs and the gate, side by side: the answer that every front end gives.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    App, Fit, Match, Problem, now,
    recall::{self, Inquiry, Searched},
};
use crate::{
    choose::Briefing,
    config::Config,
    cores,
    domain::{
        Environment, Incident, Key, STALE_AFTER, Signs, known_signs, same_service, scrub, time,
        words,
    },
    error::Result,
    exec::{self, Measured, Probed},
    gate::{self, Evidence, Relevance, Ruling, Situation},
    linking::{Catalogue, Linker},
    matching::Query,
    store::{StoreKind, StoreStatus},
};

const MOST_BESIDE: u32 = 20;
/// Bounds the work that one caller can ask for.
const MOST_SHOWN: usize = 1000;

/// A part that is missing from an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    Embedder,
    Vectors,
    TeamDatabase,
    /// A search index is unfinished, or another version's.
    Index,
    /// A newer version wrote entries that this one cannot read.
    NewerEntries,
    /// More incidents are joined to the problem than one answer reads.
    SameAs,
}

/// What the gate is given: each match, with its attempts linked to the catalogue's actions. A weak
/// one has none, or one shared word would bring a stranger's fix or harm into the proposal.
fn evidence<'a>(
    matches: &'a [Match],
    beside: impl IntoIterator<Item = &'a Incident>,
    problem: &'a Problem,
    catalogue: &'a Catalogue,
) -> Vec<Evidence<'a>> {
    let mut linker = Linker::new(catalogue, &problem.service, &problem.symptoms, &problem.labels);
    let mut evidence: Vec<_> = matches.iter().map(|found| found.evidence(&mut linker)).collect();
    for (evidence, _) in evidence.iter_mut().zip(matches).filter(|(_, found)| found.is_weak()) {
        evidence.attempts.clear();
    }
    evidence.extend(beside.into_iter().map(|incident| Evidence {
        incident,
        relevance: Relevance::OpenBeside,
        strength: 0.0,
        differences: &[],
        attempts: linker.attempts_of(incident),
    }));
    evidence
}

/// A weak match's attempts are shown too, so they are ruled on, apart from every action.
fn rule_on_weak<'a>(
    ruling: &mut Ruling,
    matches: &'a [Match],
    mut linker: Linker<'a>,
    situation: &Situation,
) {
    let situation = Situation { actions: &[], ..*situation };
    for (rulings, found) in ruling.attempts.iter_mut().zip(matches).filter(|(_, m)| m.is_weak()) {
        *rulings = gate::judge(&[found.evidence(&mut linker)], &situation).attempts.concat();
    }
}

#[derive(Debug, Clone)]
pub struct Assessment {
    pub problem: Problem,
    /// Scrubbed, to show and to store.
    pub environment: Environment,
    pub signs: Measured,
    /// All of them, best first. `ruling.attempts` is in the same order.
    pub matches: Vec<Match>,
    /// The other incidents that are open on the service, the latest activity first.
    pub also_open: Vec<Arc<Incident>>,
    pub ruling: Ruling,
    pub gaps: Vec<(Gap, String)>,
    pub store: StoreStatus,
    pub now: Timestamp,
    pub(super) probed: Probed,
    pub(super) pinned: Option<Key>,
    pub(super) query: Query,
    pub(super) searched: Searched,
    /// How many matches the caller lists, if it lists them.
    listed: Option<usize>,
}

impl Assessment {
    /// The open incident that this problem is part of.
    pub fn current(&self) -> Option<&Incident> {
        recall::current(&self.matches, self.pinned.as_ref())
    }

    /// The other open incidents that are recent enough to be this outage.
    pub fn joinable(&self) -> impl Iterator<Item = &Incident> {
        self.also_open.iter().map(Arc::as_ref).filter(|incident| !incident.is_stale(self.now))
    }

    /// Today's signs, as they are stored.
    pub(super) fn known_signs(&self) -> Signs {
        known_signs(&self.signs.values())
    }

    pub fn is_degraded(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// What the caller should know that does not degrade the answer.
    pub fn notes(&self) -> Vec<String> {
        let probes = self
            .probed
            .failures
            .iter()
            .map(|(key, why)| scrub::text(&format!("{key} is unknown: {why}")));
        let signs =
            self.signs.unknown().map(|(name, why)| format!("the sign {name} is unknown: {why}"));
        let status = &self.store;
        let is_online = status.kind == StoreKind::Team;
        let refusal = status
            .problem
            .iter()
            .filter(|_| is_online)
            .map(|why| format!("the team database refuses writes: {why}"));
        let partial = (is_online && !status.complete)
            .then(|| "the mirror holds only part of the team's memory; `faildna sync` fills it for an outage".to_owned());
        let uncalibrated = (self.searched.is_uncalibrated && !status.is_void).then(|| {
            "the embedder is not calibrated yet, so `same` leans on keywords; run `faildna reindex`".to_owned()
        });
        let unsearched = (is_online && self.searched.lacks_team_hits).then(|| {
            "not all of the team's memory was searched for exact words, so a mention may be missing; run `faildna sync`".to_owned()
        });
        let notes =
            probes.chain(signs).chain(refusal).chain(partial).chain(unsearched).chain(uncalibrated);
        notes
            .chain(self.set_aside())
            .chain(self.service_typo())
            .chain(self.unlisted_hits())
            .collect()
    }

    /// Whoever comes next must not take their absence for a clean record.
    fn set_aside(&self) -> Option<String> {
        let count = self.current().map(|open| open.not_same.len()).filter(|count| *count > 0)?;
        let incidents = words::count(count, "past incident");
        Some(format!("{incidents} set aside as not this problem; --same-as ID brings one back"))
    }

    fn unlisted_hits(&self) -> Option<String> {
        let hidden = self.matches.iter().skip(self.listed?).filter(|one| one.comparison.hits != 0);
        let more = hidden.count() + self.searched.further_hits;
        let (incidents, them) = match more {
            0 => return None,
            1 => ("incident holds", "it"),
            _ => ("incidents hold", "them"),
        };
        Some(format!("{more} more {incidents} words of the query; a higher --limit lists {them}"))
    }

    /// Another named service's failures do not bind, so a slip of the finger would lift them.
    fn service_typo(&self) -> Option<String> {
        let typed = &self.problem.service;
        let services = || {
            self.matches
                .iter()
                .filter(|found| !found.is_weak())
                .map(|found| found.incident.known_service())
        };
        // `api-v2` is no slip for `api-v1`.
        let letters = |name: &str| name.replace(char::is_numeric, "");
        let near = services()
            .find(|known| words::is_typo_of(typed, known) && letters(typed) != letters(known))?;
        (!services().any(|known| same_service(known, typed))).then(|| {
            format!("these incidents are on {near}, not {typed}; did you mean --service {near}?")
        })
    }

    pub(super) fn briefing<'a>(&'a self, config: &'a Config) -> Briefing<'a> {
        let problem = &self.problem;
        let causes = self.causes();
        let mut likely = causes
            .iter()
            .filter(|cause| !matches!(cause.fit, Fit::Differs { .. }))
            .map(|cause| cause.words);
        Briefing {
            symptoms: if problem.symptoms.is_empty() { &problem.alert } else { &problem.symptoms },
            service: &problem.service,
            signs: self.signs.values(),
            sign_descriptions: config
                .signs
                .of(&problem.service)
                .into_iter()
                .map(|(name, sign)| (name, sign.description.as_str()))
                .collect(),
            known_cause: likely.find(|cause| !cause.is_empty()).unwrap_or_default(),
            incidents: self.matches.iter().map(|found| &*found.incident).collect(),
            catalogue: config.catalogue.actions(),
            now: self.now,
        }
    }
}

impl App {
    /// What memory says about a problem. It stores nothing.
    pub async fn assess(&self, problem: Problem) -> Result<Assessment> {
        self.reassess(&self.inquire(problem).await?).await
    }

    /// For a caller that lists the first `limit` matches: there are that many if memory has them,
    /// and a note counts the literal hits that are left out.
    pub async fn assess_to_list(&self, problem: Problem, limit: usize) -> Result<Assessment> {
        let mut inquiry = self.inquire(problem).await?;
        inquiry.wanted = limit.clamp(inquiry.wanted, MOST_SHOWN);
        inquiry.listed = limit.max(inquiry.listed);
        Ok(Assessment { listed: Some(limit), ..self.reassess(&inquiry).await? })
    }

    pub(super) async fn probe(&self, problem: &Problem) -> Probed {
        let Problem { service, environment, .. } = problem;
        let probes = self.config.probes.of(service);
        let probed = exec::probe(probes, environment, service, &self.runner, &self.secrets()).await;
        self.learn_secrets(&probed.environment, service);
        probed
    }

    /// Without those of which a person has said "not this one".
    pub(super) async fn open_beside(
        &self,
        matches: &[Match],
        inquiry: &Inquiry,
    ) -> Result<Vec<Arc<Incident>>> {
        let current = recall::current(matches, inquiry.pinned.as_ref());
        let service = inquiry.problem.service.as_str();
        let mut open = self.open_here(Some(service), None, MOST_BESIDE).await?;
        // Where either person has named no service, it may be the same one.
        let (elsewhere, lately) =
            ((!service.is_empty()).then_some(""), now().checked_sub(STALE_AFTER).ok());
        let unsure = self.open_here(elsewhere, lately, MOST_BESIDE).await?;
        for incident in unsure.into_iter().filter(|incident| !incident.is_stale(now())) {
            if open.iter().all(|known| known.key != incident.key) {
                open.push(incident);
            }
        }
        open.retain(|incident| {
            !matches.iter().any(|found| found.is_current && found.incident.key == incident.key)
                && current.is_none_or(|current| !current.not_same.contains(&incident.key))
        });
        Ok(open)
    }

    pub(super) async fn reassess(&self, inquiry: &Inquiry) -> Result<Assessment> {
        self.assess_with(inquiry, self.measure(&inquiry.problem)).await
    }

    pub(super) async fn assess_with(
        &self,
        inquiry: &Inquiry,
        measured: impl Future<Output = (Probed, Measured)>,
    ) -> Result<Assessment> {
        let (problem, now) = (&inquiry.problem, now());
        let (candidates, (probed, signs)) =
            tokio::join!(Box::pin(self.nominate(inquiry, now)), measured);
        let secrets = self.secrets();
        let environment = secrets.pairs(&probed.environment);
        let recalled = self.recall_among(candidates?, inquiry, now, &environment).await?;
        let recall::Recalled { matches, mut gaps, searched, .. } = recalled;
        let status = self.store.status().await?;
        if status.kind == StoreKind::Mirror {
            gaps.push((Gap::TeamDatabase, out_of_reach(&status, now)));
        }
        if self.store.has_unreadable().await? {
            gaps.push((
                Gap::NewerEntries,
                "a newer faildna wrote entries that this one cannot read; upgrade".to_owned(),
            ));
        }
        let also_open = self.open_beside(&matches, inquiry).await?;
        let weighed = matches.iter().filter(|found| !found.is_weak());
        let tried = weighed.flat_map(|found| found.incident.active_attempts());
        let catalogue = self.config.catalogue.with_sequence(inquiry.sequence.as_ref());
        let catalogue = catalogue.with_sequences_of(tried, &problem.service);
        let situation = Situation {
            service: &problem.service,
            environment: &environment,
            signs: &signs.values(),
            precisions: &self.config.probes.precisions(&problem.service),
            former_service: &problem.former_service,
            labels: &problem.labels,
            actions: catalogue.actions(),
            now,
            degraded: !gaps.is_empty(),
        };
        let beside = also_open.iter().map(Arc::as_ref).filter(|incident| !incident.is_stale(now));
        let ruling = cores::aside(|| {
            let mut ruling =
                gate::judge(&evidence(&matches, beside, problem, &catalogue), &situation);
            let linker =
                Linker::new(&catalogue, &problem.service, &problem.symptoms, &problem.labels);
            rule_on_weak(&mut ruling, &matches, linker, &situation);
            ruling
        });
        // A probe may have fetched a secret that the symptoms hold.
        let problem = Problem { symptoms: secrets.text(&problem.symptoms), ..problem.clone() };
        let pinned = inquiry.pinned.clone();
        Ok(Assessment {
            problem,
            environment,
            signs,
            matches,
            also_open,
            ruling,
            gaps,
            store: status,
            now,
            probed,
            pinned,
            query: inquiry.query.clone(),
            searched,
            listed: None,
        })
    }
}

fn out_of_reach(status: &StoreStatus, now: Timestamp) -> String {
    let age = match status.synced_at {
        Some(at) if status.complete => {
            format!("last synced {} ago", time::span(time::since(at, now)))
        }
        Some(at) => {
            format!("only partly filled, last synced {} ago", time::span(time::since(at, now)))
        }
        None => "never synced".to_owned(),
    };
    let waiting = match status.waiting {
        0 => String::new(),
        entries => format!(", {} waiting", words::count(entries as usize, "entry")),
    };
    format!(
        "answered from the mirror ({age}{waiting}). Team database: {}",
        status.problem.as_deref().unwrap_or_default()
    )
}

//! Replaying the memory in time order: what would the gate have said, knowing only the past?

mod past;

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use past::{Past, Remembered};
use serde::Serialize;

use super::{App, Gap, Problem, ReasonReport, SCHEMA};
use crate::{
    cores,
    domain::{Attempt, Incident, Outcome, Signs},
    error::Result,
    gate::{self, Situation, Verdict},
    linking::{Catalogue, Linker},
    progress::{Progress, Task},
    repeats::{Here, action_of},
    store::{Filter, Order},
    wording,
};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Backtest {
    pub schema: u32,
    pub degraded: Vec<Gap>,
    /// Those with a date and an attempt.
    pub incidents: usize,
    /// Left out, because they have no place in time.
    pub undated: usize,
    pub failures: usize,
    pub successes: usize,
    /// Failed attempts that the gate would have withheld.
    pub stopped: Vec<Replayed>,
    /// Working fixes that it would have offered as having worked before.
    pub suggested: Vec<Replayed>,
    /// Working fixes that it would have withheld.
    pub wrongly_withheld: Vec<Replayed>,
    /// Failed attempts that it would have marked use.
    pub wrongly_trusted: Vec<Replayed>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Replayed {
    pub incident: String,
    pub started_at: Timestamp,
    pub attempt: String,
    pub action: String,
    pub outcome: Outcome,
    pub verdict: Verdict,
    pub reasons: Vec<String>,
    pub typed_reasons: Vec<ReasonReport>,
    /// Just before it.
    pub signs: Signs,
    /// Of its incident.
    pub cause: String,
}

impl App {
    pub async fn backtest(&self, progress: &dyn Progress) -> Result<Backtest> {
        let (total, mut pages) = self.listing(Filter::default(), progress).await?;
        progress.start(Task::Read, None);
        // History may name actions that today's catalogue does not; they are judged all the same.
        let (mut names, mut sequences) = (BTreeSet::new(), HashMap::new());
        while let Some(page) = pages.next().await? {
            for incident in &page {
                for attempt in incident.active_attempts() {
                    let name = &attempt.action;
                    if !name.contains(char::is_whitespace)
                        && name.contains(['_', '-'])
                        && !names.contains(name)
                    {
                        names.insert(name.clone());
                    }
                    if !attempt.steps.is_empty() {
                        let service = incident.known_service().to_owned();
                        sequences
                            .entry((action_of(attempt), service))
                            .or_insert_with(|| attempt.clone());
                    }
                }
            }
            progress.advance(page.len() as u64);
        }
        let catalogue = self.config.catalogue.clone().extended(names.iter().map(String::as_str));
        let with_sequences =
            sequences.iter().fold(catalogue.clone(), |all, ((_, service), attempt)| {
                all.with_sequences_of([attempt].into_iter(), service).into_owned()
            });

        let (mut backtest, mut past) =
            (Backtest { schema: SCHEMA, ..Backtest::default() }, Past::new(with_sequences));
        let mut pages = self.pages_of(Filter::default(), Order::OldestFirst);
        progress.start(Task::Replay, Some(total as u64));
        while let Some(page) = pages.next().await? {
            progress.advance(page.len() as u64);
            let wordings = cores::compute(&page, Remembered::wordings_and_summary);
            for (incident, (wordings, summary)) in page.into_iter().zip(wordings) {
                let has_attempts = incident.active_attempts().next().is_some();
                let Some(start) = incident.started_at else {
                    backtest.undated += usize::from(has_attempts);
                    continue;
                };
                let remembered = Remembered { incident, wordings, summary };
                past.move_on_to(start);
                if has_attempts {
                    self.replay(&remembered, start, &catalogue, &mut past, &mut backtest).await?;
                }
                past.add(remembered);
            }
        }
        progress.finish();
        Ok(backtest)
    }

    async fn replay(
        &self,
        remembered: &Remembered,
        start: Timestamp,
        catalogue: &Catalogue,
        past: &mut Past,
        backtest: &mut Backtest,
    ) -> Result<()> {
        let (incident, problem) = (&remembered.incident, Problem::of(&remembered.incident));
        let Some(gaps) = past.compare_with(self, remembered, start).await? else { return Ok(()) };
        for gap in &gaps {
            backtest.degraded.extend(Some(*gap).filter(|gap| !backtest.degraded.contains(gap)));
        }
        backtest.incidents += 1;
        let service = incident.known_service();
        let (precisions, configured) =
            (&self.config.probes.precisions(service), self.config.signs.of(service));
        // It failed alone, but stopping it would have stopped the fix.
        let sequences: Vec<_> =
            incident.active_attempts().filter(|fix| !fix.steps.is_empty()).collect();
        let was_a_step =
            |attempt: &Attempt| sequences.iter().any(|fix| incident.was_step_of(attempt, fix));
        let conditions = |attempt| {
            let environment = Option::as_ref(&(attempt as &Attempt).environment);
            (environment.unwrap_or(&incident.environment), incident.signs_of(attempt))
        };
        let attempts: Vec<_> = incident.active_attempts().filter(|one| !was_a_step(one)).collect();
        for attempts in attempts.chunk_by(|one, other| conditions(one) == conditions(other)) {
            let Some((environment, then)) = attempts.first().map(|first| conditions(first)) else {
                continue;
            };
            let here = Here { service, former_service: "", environment, precisions };
            let witnesses = past.witnesses(remembered, here, start);
            let tried = witnesses.iter().flat_map(|one| one.incident().active_attempts());
            let catalogue = &*catalogue.with_sequences_of(tried, service);
            let mut linker = Linker::new(catalogue, service, &problem.symptoms, &problem.labels);
            let evidence: Vec<_> = witnesses.iter().map(|one| one.evidence(&mut linker)).collect();
            let situation = Situation {
                service,
                signs: &configured
                    .keys()
                    .map(|name| ((*name).to_owned(), then.get(*name).copied()))
                    .collect(),
                environment,
                precisions,
                former_service: "",
                labels: &incident.labels,
                actions: catalogue.actions(),
                now: start,
                degraded: !gaps.is_empty(),
            };
            let ruling = gate::judge(&evidence, &situation);
            attempts
                .iter()
                .for_each(|one| backtest.count(incident, start, one, &ruling, catalogue));
        }
        Ok(())
    }
}

impl Backtest {
    fn count(
        &mut self,
        incident: &Incident,
        started_at: Timestamp,
        attempt: &Attempt,
        ruling: &gate::Ruling,
        catalogue: &Catalogue,
    ) {
        let (failed, worked) = (attempt.outcome.is_failure(), attempt.outcome == Outcome::Success);
        self.failures += usize::from(failed);
        self.successes += usize::from(worked);
        let links = catalogue.links(attempt, incident.known_service());
        let rulings = links
            .iter()
            .filter(|link| link.is_by_name())
            .filter_map(|link| ruling.action(&link.action.name));
        let Some(ruling) = rulings.max_by_key(|ruling| (ruling.verdict, !ruling.offered)) else {
            return;
        };
        let list = match (ruling.offered, ruling.verdict) {
            (false, _) if failed => &mut self.stopped,
            (false, _) if worked => &mut self.wrongly_withheld,
            (true, Verdict::Use) if failed => &mut self.wrongly_trusted,
            (true, _) if worked && ruling.worked.is_some() => &mut self.suggested,
            _ => return,
        };
        list.push(Replayed {
            incident: incident.id.clone(),
            started_at,
            attempt: attempt.id.clone(),
            action: attempt.words(),
            outcome: attempt.outcome,
            verdict: ruling.verdict,
            reasons: wording::reasons(&ruling.reasons, started_at),
            typed_reasons: ReasonReport::all(&ruling.reasons, started_at),
            signs: incident.signs_of(attempt).clone(),
            cause: incident.known_cause().to_owned(),
        });
    }
}

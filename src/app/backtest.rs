//! Replaying the memory in time order: what would the gate have said, knowing only the past?

use jiff::Timestamp;
use serde::Serialize;

use super::{App, Gap, Problem, ReasonReport, SCHEMA, assess};
use crate::{
    domain::{Attempt, Incident, Outcome, Signs},
    error::Result,
    gate::{self, Situation, Verdict},
    linking::Catalogue,
    progress::{Progress, Task},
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
        let mut incidents = self.incidents(progress).await?;
        incidents.retain(|incident| incident.active_attempts().next().is_some());
        incidents.reverse();
        // History may name actions that today's catalogue does not; they are judged all the same.
        let recorded = incidents
            .iter()
            .flat_map(Incident::active_attempts)
            .map(|attempt| attempt.action.as_str());
        let names: std::collections::BTreeSet<_> = recorded
            .filter(|name| !name.contains(char::is_whitespace) && name.contains(['_', '-']))
            .collect();
        let catalogue = self.config.catalogue.clone().extended(names);
        let mut backtest = Backtest { schema: SCHEMA, ..Backtest::default() };
        progress.start(Task::Replay, Some(incidents.len() as u64));
        for incident in &incidents {
            match incident.started_at {
                Some(start) => self.replay(incident, start, &catalogue, &mut backtest).await?,
                None => backtest.undated += 1,
            }
            progress.advance(1);
        }
        progress.finish();
        Ok(backtest)
    }

    async fn replay(
        &self,
        incident: &Incident,
        start: Timestamp,
        catalogue: &Catalogue,
        backtest: &mut Backtest,
    ) -> Result<()> {
        let service = incident.known_service();
        let Ok(inquiry) = self.inquire(Problem::of(incident)).await else { return Ok(()) };
        let mut recalled = self
            .search(&inquiry, start, |other| other.started_at.is_some_and(|at| at < start))
            .await?;
        recalled.matches.retain(|found| !found.is_weak());
        for found in &mut recalled.matches {
            found.is_current = false;
            found.incident.attempts.retain(|attempt| attempt.at.is_none_or(|at| at < start));
        }
        for (gap, _) in &recalled.gaps {
            backtest.degraded.extend(Some(*gap).filter(|gap| !backtest.degraded.contains(gap)));
        }
        let past = recalled.matches.iter().flat_map(|found| found.incident.active_attempts());
        let catalogue = &*catalogue.with_sequences_of(past, service);
        let evidence = assess::evidence(&recalled.matches, [], &inquiry.problem, catalogue);
        let precisions = &self.config.probes.precisions(service);
        backtest.incidents += 1;
        // It failed alone, but stopping it would have stopped the fix.
        let was_a_step = |attempt: &Attempt| {
            incident.active_attempts().any(|fix| incident.was_step_of(attempt, fix))
        };
        for attempt in incident.active_attempts().filter(|attempt| !was_a_step(attempt)) {
            let environment = attempt.environment.as_ref().unwrap_or(&incident.environment);
            let (then, configured) = (incident.signs_of(attempt), self.config.signs.of(service));
            let situation = Situation {
                service,
                signs: &configured
                    .into_keys()
                    .map(|name| (name.to_owned(), then.get(name).copied()))
                    .collect(),
                environment,
                precisions,
                former_service: "",
                labels: &incident.labels,
                actions: catalogue.actions(),
                now: start,
                degraded: !recalled.gaps.is_empty(),
            };
            backtest.count(
                incident,
                start,
                attempt,
                &gate::judge(&evidence, &situation),
                catalogue,
            );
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

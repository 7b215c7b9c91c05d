//! Judging the attempts of one incident by what came before it.

use std::{ops::Range, sync::Arc};

use jiff::Timestamp;

use super::{
    Backtest, Replayed,
    past::{Past, Remembered, Witness},
};
use crate::{
    app::{Problem, ReasonReport},
    config::Config,
    domain::{Attempt, Environment, Incident, Outcome, Signs},
    gate::{self, ActionRuling, Situation, Verdict},
    linking::{Catalogue, Linker},
    repeats::Here,
    wording,
};

/// Attempts in a row that had one environment and the same signs, and so get one ruling.
pub(super) struct Step {
    today: Arc<Remembered>,
    start: Timestamp,
    attempts: Range<usize>,
    witnesses: Vec<Witness>,
    is_degraded: bool,
}

fn conditions<'a>(incident: &'a Incident, attempt: &'a Attempt) -> (&'a Environment, &'a Signs) {
    (attempt.environment.as_ref().unwrap_or(&incident.environment), incident.signs_of(attempt))
}

impl Step {
    pub fn all(
        today: &Arc<Remembered>,
        start: Timestamp,
        is_degraded: bool,
        past: &Past,
        config: &Config,
    ) -> Vec<Self> {
        let (incident, service) = (&today.incident, today.incident.known_service());
        let (precisions, mut end) = (&config.probes.precisions(service), 0);
        let runs =
            incident.attempts.chunk_by(|a, b| conditions(incident, a) == conditions(incident, b));
        let step = |run: &[Attempt]| {
            end += run.len();
            let (environment, _) = conditions(incident, run.first()?);
            let here = Here { service, former_service: "", environment, precisions };
            let witnesses = past.witnesses(today, here, start);
            Some(Self {
                today: Arc::clone(today),
                start,
                attempts: end - run.len()..end,
                witnesses,
                is_degraded,
            })
        };
        runs.filter_map(step).collect()
    }

    /// What it adds to the whole.
    pub fn judge(&self, catalogue: &Catalogue, config: &Config, is_typed: bool) -> Backtest {
        let (incident, mut found) = (&self.today.incident, Backtest::default());
        let attempts = incident.attempts.get(self.attempts.clone()).unwrap_or_default();
        let Some((environment, then)) = attempts.first().map(|one| conditions(incident, one))
        else {
            return found;
        };
        let Problem { service, symptoms, labels, .. } = &Problem::of(incident);
        let tried = self.witnesses.iter().flat_map(|one| one.incident().active_attempts());
        let catalogue = &*catalogue.with_sequences_of(tried, service);
        let mut linker = Linker::new(catalogue, service, symptoms, labels);
        let evidence: Vec<_> = self.witnesses.iter().map(|one| one.evidence(&mut linker)).collect();
        let configured = config.signs.of(service).into_keys();
        let situation = Situation {
            service,
            signs: &configured.map(|name| (name.to_owned(), then.get(name).copied())).collect(),
            environment,
            precisions: &config.probes.precisions(service),
            former_service: "",
            labels,
            actions: catalogue.actions(),
            now: self.start,
            degraded: self.is_degraded,
        };
        let ruling = gate::judge(&evidence, &situation);
        // It failed alone, but stopping it would have stopped the fix.
        let sequences: Vec<_> =
            incident.active_attempts().filter(|fix| !fix.steps.is_empty()).collect();
        let was_a_step =
            |attempt: &Attempt| sequences.iter().any(|fix| incident.was_step_of(attempt, fix));
        for attempt in attempts.iter().filter(|one| one.retracted.is_none() && !was_a_step(one)) {
            let (failed, worked) =
                (attempt.outcome.is_failure(), attempt.outcome == Outcome::Success);
            found.failures += usize::from(failed);
            found.successes += usize::from(worked);
            let named = catalogue.named_by(attempt, service).into_iter();
            let rulings = named.filter_map(|action| ruling.action(&action.name));
            let Some(ruling) = rulings.max_by_key(|ruling| (ruling.verdict, !ruling.offered))
            else {
                continue;
            };
            let list = match (ruling.offered, ruling.verdict) {
                (false, _) if failed => &mut found.stopped,
                (false, _) if worked => &mut found.wrongly_withheld,
                (true, Verdict::Use) if failed => &mut found.wrongly_trusted,
                (true, _) if worked && ruling.worked.is_some() => &mut found.suggested,
                _ => continue,
            };
            list.push(self.replayed(attempt, ruling, is_typed));
        }
        found
    }

    fn replayed(&self, attempt: &Attempt, ruling: &ActionRuling, is_typed: bool) -> Replayed {
        let incident = &self.today.incident;
        Replayed {
            incident: incident.id.clone(),
            started_at: self.start,
            attempt: attempt.id.clone(),
            action: attempt.words(),
            outcome: attempt.outcome,
            verdict: ruling.verdict,
            reasons: wording::reasons(&ruling.reasons, self.start),
            typed_reasons: if is_typed {
                ReasonReport::all(&ruling.reasons, self.start)
            } else {
                Vec::new()
            },
            signs: incident.signs_of(attempt).clone(),
            cause: incident.known_cause().to_owned(),
        }
    }
}

//! Replaying the memory in time order: what would the gate have said, knowing only the past?

mod past;
mod step;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use futures_util::future::LocalBoxFuture;
use jiff::Timestamp;
use past::{Past, Remembered};
use serde::Serialize;
use step::Step;

use super::{App, Gap, Pages, ReasonReport, SCHEMA};
use crate::{
    cores,
    domain::{Outcome, Signs},
    error::Result,
    gate::Verdict,
    linking::Catalogue,
    progress::{Progress, Task},
    repeats::action_of,
    store::{Filter, Order},
};

/// So many steps are made ready in turn, and then judged on every core.
const STEPS_AT_ONCE: usize = 64;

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
    /// The typed reasons are most of the result's size, and are left out unless it `is_typed`.
    pub fn backtest<'a>(
        &'a self,
        is_typed: bool,
        progress: &'a dyn Progress,
    ) -> LocalBoxFuture<'a, Result<Backtest>> {
        Box::pin(async move {
            let (total, pages) = self.listing(Filter::default(), progress).await?;
            let [catalogue, with_sequences] = self.catalogues_of_history(pages, progress).await?;
            let mut backtest = Backtest { schema: SCHEMA, ..Backtest::default() };
            let (mut past, mut steps) = (Past::new(with_sequences), Vec::new());
            let judge = |steps: Vec<Step>| {
                cores::compute(&steps, |step| step.judge(&catalogue, &self.config, is_typed))
            };
            let mut pages = self.pages_of(Filter::default(), Order::OldestFirst);
            progress.start(Task::Replay, Some(total as u64));
            while let Some(page) = pages.next_page().await? {
                progress.advance(page.len() as u64);
                let wordings = cores::compute(&page, Remembered::wordings_and_summary);
                for (incident, (wordings, summary)) in page.into_iter().zip(wordings) {
                    let has_attempts = incident.active_attempts().next().is_some();
                    let Some(start) = incident.started_at else {
                        backtest.undated += usize::from(has_attempts);
                        continue;
                    };
                    let today = Arc::new(Remembered { incident, wordings, summary });
                    past.move_on_to(start);
                    if has_attempts
                        && let Some(gaps) = past.compare_with(self, &today, start).await?
                    {
                        steps.extend(Step::all(
                            &today,
                            start,
                            !gaps.is_empty(),
                            &past,
                            &self.config,
                        ));
                        backtest.add(Backtest {
                            incidents: 1,
                            degraded: gaps,
                            ..Backtest::default()
                        });
                    }
                    past.add(today);
                    if steps.len() >= STEPS_AT_ONCE {
                        judge(std::mem::take(&mut steps))
                            .into_iter()
                            .for_each(|part| backtest.add(part));
                    }
                }
            }
            judge(steps).into_iter().for_each(|part| backtest.add(part));
            progress.finish();
            Ok(backtest)
        })
    }

    /// History may name actions that today's catalogue does not; they are judged all the same. The
    /// second also has every sequence that was ever tried.
    async fn catalogues_of_history(
        &self,
        pages: Pages<'_>,
        progress: &dyn Progress,
    ) -> Result<[Catalogue; 2]> {
        let (mut pages, mut names, mut sequences) = (pages, BTreeSet::new(), HashMap::new());
        progress.start(Task::Read, None);
        while let Some(page) = pages.next_page().await? {
            for (incident, attempt) in
                page.iter().flat_map(|one| one.active_attempts().map(move |own| (one, own)))
            {
                let name = &attempt.action;
                if !name.contains(char::is_whitespace) && name.contains(['_', '-']) {
                    names.insert(name.clone());
                }
                if !attempt.steps.is_empty() {
                    let kind = (action_of(attempt), incident.known_service().to_owned());
                    sequences.entry(kind).or_insert_with(|| attempt.clone());
                }
            }
            progress.advance(page.len() as u64);
        }
        let catalogue = self.config.catalogue.clone().extended(names.iter().map(String::as_str));
        let with_sequences =
            sequences.iter().fold(catalogue.clone(), |all, ((_, service), attempt)| {
                all.with_sequences_of([attempt].into_iter(), service).into_owned()
            });
        Ok([catalogue, with_sequences])
    }
}

impl Backtest {
    fn add(&mut self, mut part: Self) {
        for gap in part.degraded {
            self.degraded.extend(Some(gap).filter(|gap| !self.degraded.contains(gap)));
        }
        self.incidents += part.incidents;
        self.failures += part.failures;
        self.successes += part.successes;
        self.stopped.append(&mut part.stopped);
        self.suggested.append(&mut part.suggested);
        self.wrongly_withheld.append(&mut part.wrongly_withheld);
        self.wrongly_trusted.append(&mut part.wrongly_trusted);
    }
}

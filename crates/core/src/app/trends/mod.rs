//! The morning after: what recurs, how long it takes, and which fixes are wearing out.

mod wear;

use std::{cmp::Reverse, collections::HashSet, sync::Arc, time::Duration};

use jiff::Timestamp;
use serde::Serialize;
pub use wear::{AlikeCauses, HoldingLess, StoppedWorking};

use super::{App, Gap, Problem, SCHEMA, causes, now, open::is_on, stand_ins::Extent};
use crate::{
    domain::{Incident, Outcome, Status, same_service, time},
    error::Result,
    progress::{Progress, Task},
    repeats::Summary,
    sorting::Sorting,
    store::{Filter, Order},
};

const DAY: u64 = 24 * 3600;
const MOST_BUCKETS: u64 = 60;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Trends {
    pub schema: u32,
    pub degraded: Vec<Gap>,
    pub since: Timestamp,
    pub until: Timestamp,
    #[serde(flatten)]
    pub all: Tally,
    pub open: usize,
    /// The ids of the open incidents, of any age, in which nothing has happened for a day.
    pub stale: Vec<String>,
    /// How many began in each stretch of `bucket_days`, the oldest first.
    pub buckets: Vec<usize>,
    pub bucket_days: u64,
    /// The most frequent first.
    pub problems: Vec<ProblemTrend>,
    pub stopped_working: Vec<StoppedWorking>,
    pub holding_less: Vec<HoldingLess>,
    pub overrides: Vec<Override>,
    pub alike_causes: Vec<AlikeCauses>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Tally {
    pub incidents: usize,
    /// From the start to the fix, over those that have both.
    pub median_recovery_seconds: Option<u64>,
    pub longest_recovery_seconds: Option<u64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ProblemTrend {
    pub problem: String,
    pub service: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// How often it was seen before the period.
    pub earlier: usize,
    pub causes: Vec<CauseTrend>,
}

#[derive(Debug, Clone, Serialize)]
pub struct CauseTrend {
    /// Empty if nobody has said. Such incidents are grouped by what fixed them.
    pub cause: String,
    /// The latest.
    pub fix: Option<String>,
    /// All of them, the latest first.
    pub fixes: Vec<FixCount>,
    #[serde(flatten)]
    pub tally: Tally,
    pub ids: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct FixCount {
    pub fix: String,
    pub times: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Override {
    pub incident: String,
    pub action: String,
    pub outcome: Outcome,
    pub reason: String,
    pub author: String,
    pub at: Option<Timestamp>,
}

impl Tally {
    fn of(incidents: &[&Incident]) -> Self {
        Self::of_durations(&incidents.iter().map(|one| one.duration()).collect::<Vec<_>>())
    }

    fn of_durations(incidents: &[Option<Duration>]) -> Self {
        let mut seconds: Vec<_> = incidents.iter().flatten().map(Duration::as_secs).collect();
        seconds.sort_unstable();
        let middle =
            seconds.get(seconds.len().saturating_sub(1) / 2).zip(seconds.get(seconds.len() / 2));
        Self {
            incidents: incidents.len(),
            median_recovery_seconds: middle.map(|(low, high)| low.midpoint(*high)),
            longest_recovery_seconds: seconds.last().copied(),
        }
    }
}

impl CauseTrend {
    /// `group` has its latest first.
    fn of(group: &[&Incident]) -> Self {
        let mut fixes = Vec::<FixCount>::new();
        for fix in group.iter().filter_map(|one| Some(one.fix()?.words())) {
            match fixes.iter_mut().find(|known| known.fix == fix) {
                Some(known) => known.times += 1,
                None => fixes.push(FixCount { fix, times: 1 }),
            }
        }
        Self {
            cause: group.first().map_or("", |one| one.known_cause()).to_owned(),
            fix: fixes.first().map(|latest| latest.fix.clone()),
            fixes,
            tally: Tally::of(group),
            ids: group.iter().map(|one| one.id.clone()).collect(),
        }
    }
}

/// It began, or something happened in it, at `since` or later.
fn is_since(incident: &Incident, since: Timestamp) -> bool {
    incident.last_activity() >= Some(since)
}

impl App {
    pub async fn trends(
        &self,
        since: Timestamp,
        service: Option<&str>,
        progress: &dyn Progress,
    ) -> Result<Trends> {
        let filter =
            Filter { service: service.map(str::to_owned), since: Some(since), open: false };
        let (total, mut pages) = self.listing(filter.clone(), progress).await?;
        let is_wanted =
            |incident: &&Incident| service.is_none_or(|service| is_on(incident, service));
        let mut trends = Trends { schema: SCHEMA, since, until: now(), ..Trends::default() };
        trends.make_buckets();
        progress.start(Task::Replay, Some(total as u64));
        let (mut grouped, mut durations) = (HashSet::new(), Vec::new());
        while let Some(page) = pages.next_page().await? {
            for incident in page.iter().filter(is_wanted) {
                durations.push(incident.duration());
                trends.count(incident);
                if grouped.insert(incident.key.to_string()) {
                    let mut problem =
                        self.same_problem(incident, &grouped, &mut trends.degraded).await?;
                    problem.retain(|other| grouped.insert(other.key.to_string()));
                    trends.add_problem(&[incident].into_iter().chain(&problem).collect::<Vec<_>>());
                }
            }
            progress.advance(page.len() as u64);
        }
        progress.finish();
        trends.all = Tally::of_durations(&durations);
        let mut open =
            self.pages_of(Filter { open: true, since: None, ..filter }, Order::NewestFirst);
        while let Some(page) = open.next_page().await? {
            let stale = page.iter().filter(is_wanted).filter(|one| one.is_stale(trends.until));
            trends.stale.extend(stale.map(|incident| incident.id.clone()).collect::<Vec<_>>());
        }
        trends.problems.order_by_key(|problem| Reverse((problem.tally.incidents, problem.earlier)));
        Ok(trends)
    }

    /// The incidents of any time on the same problem and service, in any of its wordings. Those
    /// whose keys are `grouped` already need not be among them.
    async fn same_problem(
        &self,
        incident: &Incident,
        grouped: &HashSet<String>,
        degraded: &mut Vec<Gap>,
    ) -> Result<Vec<Incident>> {
        let mut same = self.same_words(incident, grouped, degraded).await?;
        let known: Vec<_> = same.iter().chain([incident]).collect();
        let mut joined = self.joined_to(&known, &[].into()).await?.incidents;
        joined.retain(|other| is_on(other, incident.known_service()));
        for other in joined.iter().take(super::wordings::MOST_WORDINGS) {
            same.extend(self.same_words(other, grouped, degraded).await?);
        }
        Ok([same, joined].concat())
    }

    async fn same_words(
        &self,
        incident: &Incident,
        grouped: &HashSet<String>,
        degraded: &mut Vec<Gap>,
    ) -> Result<Vec<Incident>> {
        let Ok(inquiry) = self.inquire(Problem::of(incident)).await else { return Ok(Vec::new()) };
        let service = incident.known_service();
        let is_new = |one: &Summary| {
            !grouped.contains(one.key)
                && same_service(&String::from_utf8_lossy(one.service), service)
        };
        let candidates = self.candidates(&inquiry, now()).await?;
        let recalled = self.search(candidates, &inquiry, now(), Extent::Each(&is_new)).await?;
        for (gap, _) in recalled.gaps {
            degraded.extend(Some(gap).filter(|gap| !degraded.contains(gap)));
        }
        let same = recalled.matches.into_iter().filter(|found| found.is_same_outage);
        Ok(same
            .map(|found| Arc::unwrap_or_clone(found.incident))
            .filter(|other| is_on(other, service))
            .collect())
    }
}

impl Trends {
    fn make_buckets(&mut self) {
        let days = time::since(self.since, self.until).as_secs().div_ceil(DAY).max(1);
        self.bucket_days = days.div_ceil(MOST_BUCKETS);
        self.buckets = vec![0; days.div_ceil(self.bucket_days) as usize];
    }

    fn count(&mut self, incident: &Incident) {
        self.open += usize::from(incident.status == Status::Open);
        self.overrides.extend(overrides(incident));
        let last = self.buckets.len().saturating_sub(1);
        if let Some(start) = incident.started_at {
            let at = time::since(self.since, start).as_secs() / DAY / self.bucket_days;
            self.buckets.get_mut(last.min(at as usize)).into_iter().for_each(|count| *count += 1);
        }
    }

    /// `history` has all of the problem's incidents, its latest first.
    fn add_problem(&mut self, history: &[&Incident]) {
        let Some(latest) = history.first() else { return };
        let problem = match latest.known_alert() {
            "" => latest.title_or_headline(),
            alert => alert.to_owned(),
        };
        let since = self.since;
        let recent: Vec<_> = history.iter().copied().filter(|one| is_since(one, since)).collect();
        let mut causes: Vec<_> = causes::by_cause(recent.clone(), |one| one)
            .iter()
            .map(|group| CauseTrend::of(group))
            .collect();
        causes.order_by_key(|cause| Reverse(cause.tally.incidents));
        let groups = causes::by_cause(history.to_vec(), |one| one);
        self.stopped_working.extend(wear::stopped_working(&problem, history, since));
        self.holding_less.extend(wear::holding_less(&problem, history, &groups, since, self.until));
        self.alike_causes.extend(wear::alike_causes(&problem, &groups));
        self.problems.push(ProblemTrend {
            problem,
            service: latest.known_service().to_owned(),
            tally: Tally::of(&recent),
            earlier: history.len() - recent.len(),
            causes,
        });
    }
}

fn overrides(incident: &Incident) -> impl Iterator<Item = Override> {
    let overridden = incident.attempts.iter().filter(|attempt| !attempt.override_reason.is_empty());
    overridden.map(|attempt| Override {
        incident: incident.id.clone(),
        action: attempt.action.clone(),
        outcome: attempt.outcome,
        reason: attempt.override_reason.clone(),
        author: attempt.author.clone(),
        at: attempt.at,
    })
}

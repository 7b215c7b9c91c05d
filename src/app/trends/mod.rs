//! The morning after: what recurs, how long it takes, and which fixes are wearing out.

mod wear;

use std::{cmp::Reverse, collections::HashSet};

use jiff::Timestamp;
use serde::Serialize;
pub use wear::{AlikeCauses, HoldingLess, StoppedWorking};

use super::{App, Gap, Problem, SCHEMA, causes, now, open::is_on};
use crate::{
    domain::{Incident, Outcome, Status, time},
    error::Result,
    progress::{Progress, Task},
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
        let mut seconds: Vec<_> =
            incidents.iter().filter_map(|one| Some(one.duration()?.as_secs())).collect();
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
pub fn is_since(incident: &Incident, since: Timestamp) -> bool {
    incident.last_activity() >= Some(since)
}

impl App {
    pub async fn trends(
        &self,
        since: Timestamp,
        service: Option<&str>,
        progress: &dyn Progress,
    ) -> Result<Trends> {
        let (until, mut incidents) = (now(), self.incidents(progress).await?);
        incidents.retain(|incident| service.is_none_or(|service| is_on(incident, service)));
        let recent: Vec<_> =
            incidents.iter().filter(|incident| is_since(incident, since)).collect();
        let stale = incidents.iter().filter(|incident| incident.is_stale(until));
        let mut trends = Trends {
            schema: SCHEMA,
            since,
            until,
            all: Tally::of(&recent),
            open: recent.iter().filter(|incident| incident.status == Status::Open).count(),
            stale: stale.map(|incident| incident.id.clone()).collect(),
            overrides: recent.iter().flat_map(|incident| overrides(incident)).collect(),
            ..Trends::default()
        };
        trends.fill_buckets(&recent);
        progress.start(Task::Replay, Some(recent.len() as u64));
        let mut grouped = HashSet::new();
        for incident in recent {
            if grouped.insert(incident.key.clone()) {
                let mut problem = self.same_problem(incident, &mut trends.degraded).await?;
                problem.retain(|other| grouped.insert(other.key.clone()));
                trends.add_problem(&[incident].into_iter().chain(&problem).collect::<Vec<_>>());
            }
            progress.advance(1);
        }
        progress.finish();
        trends.problems.sort_by_key(|problem| Reverse((problem.tally.incidents, problem.earlier)));
        Ok(trends)
    }

    /// The incidents of any time on the same problem and service, in any of its wordings.
    async fn same_problem(
        &self,
        incident: &Incident,
        degraded: &mut Vec<Gap>,
    ) -> Result<Vec<Incident>> {
        let mut same = self.same_words(incident, degraded).await?;
        let known: Vec<_> = same.iter().chain([incident]).collect();
        let mut joined = self.joined_to(&known, &[].into()).await?.incidents;
        joined.retain(|other| is_on(other, incident.known_service()));
        for other in joined.iter().take(super::wordings::MOST_WORDINGS) {
            same.extend(self.same_words(other, degraded).await?);
        }
        Ok([same, joined].concat())
    }

    async fn same_words(
        &self,
        incident: &Incident,
        degraded: &mut Vec<Gap>,
    ) -> Result<Vec<Incident>> {
        let Ok(inquiry) = self.inquire(Problem::of(incident)).await else { return Ok(Vec::new()) };
        let service = incident.known_service();
        let recalled = self.search(&inquiry, now(), |other| is_on(other, service)).await?;
        for (gap, _) in recalled.gaps {
            degraded.extend(Some(gap).filter(|gap| !degraded.contains(gap)));
        }
        let same = recalled.matches.into_iter().filter(|found| found.is_same_outage);
        Ok(same.map(|found| found.incident).collect())
    }
}

impl Trends {
    fn fill_buckets(&mut self, recent: &[&Incident]) {
        let days = time::since(self.since, self.until).as_secs().div_ceil(DAY).max(1);
        self.bucket_days = days.div_ceil(MOST_BUCKETS);
        self.buckets = vec![0; days.div_ceil(self.bucket_days) as usize];
        let last = self.buckets.len().saturating_sub(1);
        for start in recent.iter().filter_map(|incident| incident.started_at) {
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
        causes.sort_by_key(|cause| Reverse(cause.tally.incidents));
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

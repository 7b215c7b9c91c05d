//! Why a verdict is what it is, as data.

use std::{collections::HashSet, time::Duration};

use jiff::Timestamp;

use super::{Relevance, Verdict, attempt::Finding};
use crate::domain::{Difference, Drift, LinkStrength, Outcome, Variation};

/// How many attempts are cited for one action; the rest are counted.
pub(super) const CITED: usize = 2;

#[derive(Debug, Clone, PartialEq)]
pub enum Reason {
    Attempt(Box<Citation>),
    /// How many further attempts had each outcome.
    More(Vec<(Outcome, usize)>),
    /// Successes beside a failure, for the person who may retract it.
    AlsoWorked {
        times: usize,
        is_since: bool,
        failure: String,
    },
    /// Failures that the signs set aside.
    AnotherCause {
        first: Box<Citation>,
        times: usize,
    },
    Held(Hold),
    Varies(Variation),
    /// It failed only with these parameters, which are not the ones asked for.
    FailedWith(Vec<(String, String)>),
    NotInCatalogue,
}

/// Why no chooser sees an action that is under review.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Hold {
    ForAPerson,
    WhileUnsettled,
    AfterRun(Duration),
    /// Every sign that it treats is no.
    NothingToTreat(Vec<String>),
    /// It was not the whole of the fix, which is named if it is known.
    OnlyAStep(Option<String>),
    /// It has never worked as a whole, and this step of it is to be avoided.
    StepFailed(String),
    /// It has just failed in another open incident of this service.
    FailedBeside,
}

/// Why an attempt earns only review.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Doubt {
    Similar,
    OtherService(String),
    ServiceUnknown,
    Differs(Difference),
    Drifted(Drift),
    NoEnvironment,
    SignDiffers {
        name: String,
        was: bool,
    },
    SignUnknown(String),
    CommandChanged,
    /// The action no longer accepts this value.
    ParamInvalid {
        name: String,
        value: String,
    },
    /// The value names something of that day.
    ParamDated {
        name: String,
        value: String,
    },
    /// Today's alert gives no valid value for it.
    LabelUnusable {
        label: String,
    },
    Unconfirmed,
    /// A reader guessed that it failed: the report does not say so.
    Inferred,
    /// `verify` still failed after it.
    Unverified,
    /// It fits the action by kind, or says more than the action's name does.
    LooselyLinked,
    /// It was one of several things done together.
    NotAlone,
    /// It failed alone, and was then part of the fix.
    NeededAnotherStep,
    NotInCatalogue,
    Degraded,
}

impl Doubt {
    pub fn drift(&self) -> Option<&Drift> {
        if let Self::Drifted(drift) = self { Some(drift) } else { None }
    }
}

/// One attempt, as far as a reason needs it.
#[derive(Debug, Clone, PartialEq)]
pub struct Citation {
    pub attempt: String,
    /// What was done, in its own words.
    pub words: String,
    pub link: Option<LinkStrength>,
    pub outcome: Outcome,
    pub confirmed: bool,
    pub at: Option<Timestamp>,
    pub author: String,
    pub incident: String,
    pub is_current: bool,
    pub verdict: Verdict,
    pub doubts: Vec<Doubt>,
    pub later_worked: bool,
    /// faildna started it, and nobody has said how it went.
    pub is_unsettled: bool,
    pub could_not_finish: bool,
    pub needs_another_step: bool,
    /// Until the problem came back.
    pub held_for: Option<Duration>,
    /// The note of its last correction.
    pub last_note: Option<String>,
}

impl Citation {
    pub(super) fn of(finding: &Finding) -> Self {
        let attempt = finding.attempt();
        Self {
            attempt: attempt.id.clone(),
            words: attempt.words(),
            link: finding.link.map(|link| link.strength),
            outcome: attempt.outcome,
            confirmed: attempt.confirmed,
            at: finding.at(),
            author: attempt.author.clone(),
            incident: finding.evidence.incident.id.clone(),
            is_current: finding.evidence.relevance == Relevance::Current,
            verdict: finding.verdict,
            doubts: finding.doubts.clone(),
            later_worked: finding.later_worked,
            is_unsettled: attempt.is_unsettled(),
            could_not_finish: attempt.could_not_finish(),
            needs_another_step: attempt.partial,
            held_for: attempt.held_for(),
            last_note: attempt.corrections.last().map(|correction| correction.note.clone()),
        }
    }
}

pub(super) fn citing(findings: &[&Finding]) -> Vec<Reason> {
    let cited = findings.get(..CITED).unwrap_or(findings);
    let count = |outcome| {
        let has_it = |f: &&&Finding| f.attempt().outcome == outcome;
        let all: usize = findings.iter().filter(has_it).map(|f| f.times()).sum();
        (outcome, all.saturating_sub(cited.iter().filter(has_it).count()))
    };
    let counts: Vec<_> =
        Outcome::ALL.into_iter().map(count).filter(|(_, more)| *more > 0).collect();
    (cited.iter().map(|finding| Reason::Attempt(Box::new(Citation::of(finding)))))
        .chain((!counts.is_empty()).then_some(Reason::More(counts)))
        .collect()
}

pub(super) fn also_worked(failures: &[&Finding], successes: &[&Finding]) -> Option<Reason> {
    let last_failure = failures.iter().filter_map(|finding| finding.at()).max();
    // That it worked later in the failure's own incident is said with the failure.
    let said = failures.iter().filter(|failure| failure.later_worked);
    let said: HashSet<_> = said.map(|failure| &failure.evidence.incident.key).collect();
    let is_said = |success: &Finding| said.contains(&success.evidence.incident.key);
    let is_on_other_signs = |success: &Finding| {
        success.doubts.iter().any(|doubt| matches!(doubt, Doubt::SignDiffers { .. }))
    };
    let successes: Vec<_> = successes
        .iter()
        .filter(|f| f.binds && f.is_by_name() && !is_said(f) && !is_on_other_signs(f))
        .collect();
    let since =
        last_failure.map_or(0, |at| successes.iter().map(|f| f.times_after(Some(at))).sum());
    let failure = failures.first()?.attempt().id.clone();
    let times = if since > 0 { since } else { successes.iter().map(|f| f.times()).sum() };
    (times > 0).then_some(Reason::AlsoWorked { times, is_since: since > 0, failure })
}

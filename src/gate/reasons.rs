//! Findings in words.

use std::fmt;

use jiff::Timestamp;

use super::{
    Relevance, Verdict,
    attempt::{Doubt, Finding},
};
use crate::domain::{LinkStrength, Outcome, time, words};

/// How many attempts are spelled out for one action; the rest are counted.
pub(super) const SHOWN: usize = 2;

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Similar => f.write_str("only a similar incident"),
            Self::OtherService(service) => write!(f, "on service {}", words::excerpt(service, 40)),
            Self::ServiceUnknown => f.write_str("service not known to be the same"),
            Self::Drifted(drift) => drift.fmt(f),
            Self::NoEnvironment => f.write_str("environment unknown"),
            Self::CommandChanged => f.write_str("the command changed"),
            Self::Unconfirmed => f.write_str("unconfirmed"),
            Self::LooselyLinked => f.write_str("may not be this action"),
            Self::Degraded => f.write_str("this answer is degraded"),
        }
    }
}

pub(super) fn of(findings: &[&Finding], now: Timestamp) -> Vec<String> {
    let mut reasons: Vec<_> =
        findings.iter().take(SHOWN).map(|finding| sentence(finding, now)).collect();
    let rest = |outcome: Outcome| {
        let times = findings.iter().skip(SHOWN).filter(|f| f.attempt.outcome == outcome).count();
        (times > 0).then(|| format!("{} {}", verb(outcome), words::count(times, "more time")))
    };
    let rest: Vec<_> = Outcome::ALL.into_iter().filter_map(rest).collect();
    reasons.extend((!rest.is_empty()).then(|| rest.join(", ")));
    reasons
}

fn verb(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Success => "worked",
        Outcome::Failure => "failed",
        Outcome::Harmful => "made it worse",
        Outcome::Temporary => "helped only for a while",
        Outcome::Unknown => "tried with no known result",
    }
}

fn sentence(finding: &Finding, now: Timestamp) -> String {
    let attempt = finding.attempt;
    let mut text = String::new();
    if finding.link.is_none_or(|link| link.strength != LinkStrength::Name) {
        text += &format!("\"{}\" ", words::excerpt(&attempt.action, 70));
    }
    let is_current = finding.evidence.relevance == Relevance::Current;
    text += if is_current && attempt.is_unsettled() { "started" } else { verb(attempt.outcome) };
    if let Some(at) = finding.at() {
        text += &format!(" {}", time::when(at, now));
    }
    text += &match (is_current, attempt.author.as_str()) {
        (true, "") => " (this incident)".to_owned(),
        (true, author) => format!(" (this incident, {author})"),
        (false, _) => format!(" ({})", finding.evidence.incident.id),
    };
    let mut remarks: Vec<_> = finding.doubts.iter().map(ToString::to_string).collect();
    match finding.verdict {
        Verdict::Use => text += ", same environment",
        Verdict::Avoid => {
            let notes = [
                (finding.later_worked, "then worked in that incident"),
                (finding.link.is_some() && !finding.is_by_name(), "same kind of action"),
                (!attempt.confirmed, "unconfirmed"),
            ];
            remarks.extend(
                notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| (*note).to_owned()),
            );
        }
        _ if is_current && attempt.is_unsettled() => {
            let last_word = attempt.corrections.last().map(|correction| correction.note.clone());
            remarks.push(last_word.unwrap_or("still running, or no result recorded".to_owned()));
        }
        _ => {}
    }
    if remarks.is_empty() { text } else { format!("{text}; {}", remarks.join(", ")) }
}

/// Successes stand beside a failure, for the person who may retract it.
pub(super) fn worked_too(failures: &[&Finding], successes: &[&Finding]) -> Option<String> {
    let last_failure = failures.iter().filter_map(|finding| finding.at()).max();
    let successes: Vec<_> =
        successes.iter().filter(|finding| finding.binds && finding.is_by_name()).collect();
    // That it worked later in the failure's own incident is said with the failure.
    let successes: Vec<_> = successes
        .into_iter()
        .filter(|success| {
            !failures.iter().any(|failure| {
                failure.later_worked
                    && failure.evidence.incident.key == success.evidence.incident.key
            })
        })
        .collect();
    let since =
        successes.iter().filter(|f| last_failure.is_some() && f.at() > last_failure).count();
    let tally = match (since, successes.len()) {
        (_, 0) => return None,
        (0, times) => format!("also worked {}", words::count(times, "time")),
        (times, _) => format!("worked {} since", words::count(times, "time")),
    };
    let id = &failures.first()?.attempt.id;
    Some(format!("{tally}; to lift: faildna retract {id} --reason TEXT"))
}

pub(super) fn unlinked_failures(findings: &[Finding], now: Timestamp) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let unlinked = findings.iter().filter(|f| f.verdict == Verdict::Avoid && !f.is_by_name());
    unlinked
        .filter(|f| seen.insert(&f.attempt.action))
        .map(|finding| sentence(finding, now))
        .collect()
}

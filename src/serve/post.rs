//! The verdicts on an alert, as a chat message.

use std::cmp::Reverse;

use faildna::{
    app::{Assessment, Cause, Fit},
    domain::{Incident, scrub, words},
    gate::Verdict,
    wording,
};

const MOST_ROWS: usize = 12;
const MOST_INCIDENTS: usize = 3;

pub fn message(incident: &str, assessment: &Assessment) -> String {
    let (problem, ruling) = (&assessment.problem, &assessment.ruling);
    let names =
        [problem.alert.as_str(), &problem.service].into_iter().filter(|name| !name.is_empty());
    let title: Vec<_> = names.map(plain).chain([format!("incident {}", plain(incident))]).collect();
    let mut lines =
        vec![format!("*{}*", title.join(", ")), format!("Symptoms: {}", plain(&problem.symptoms))];
    lines.extend(sign_lines(assessment));
    lines.extend(assessment.relapse_hint().map(|hint| format!("*BACK?* {}", plain(&hint))));
    let mut actions: Vec<_> = ruling.with_evidence().collect();
    actions.sort_by_key(|action| {
        Reverse((action.verdict == Verdict::Avoid, action.verdict == Verdict::Use))
    });
    let failures = ruling.unlinked_failures().iter().take(MOST_INCIDENTS);
    lines.extend(
        failures.map(|failure| {
            format!("*FAILED* {}", plain(&wording::citation(failure, assessment.now)))
        }),
    );
    lines.extend(actions.iter().take(MOST_ROWS).map(|action| {
        let verdict = action.verdict.to_string().to_uppercase();
        let name = if action.is_by_hand { "by hand" } else { &action.action.name };
        let treats = action.treated.iter().map(|sign| format!("it treats {sign}"));
        let reasons = wording::reasons(&action.reasons, assessment.now)
            .into_iter()
            .chain(treats)
            .collect::<Vec<_>>()
            .join("; ");
        format!("*{verdict}* {}: {}", plain(name), plain(&reasons))
    }));
    lines.extend(
        (actions.len() > MOST_ROWS).then(|| format!("and {} more", actions.len() - MOST_ROWS)),
    );
    let past: Vec<_> = assessment.matches.iter().filter(|found| !found.is_current).collect();
    let causes = assessment.causes();
    lines.extend(causes.iter().take(MOST_INCIDENTS).filter_map(cause_line));
    let similar = past.iter().filter(|found| !found.is_same());
    for found in similar.take(MOST_INCIDENTS.saturating_sub(causes.len())) {
        lines.push(format!("Similar to {}", story(&found.incident)));
    }
    lines.extend(
        (past.is_empty() && actions.is_empty())
            .then(|| "Nothing like this is remembered.".to_owned()),
    );
    lines.extend(
        assessment
            .joinable()
            .take(MOST_INCIDENTS)
            .map(|other| format!("Also open on this service: {}", story(other))),
    );
    lines.extend(assessment.gaps.iter().map(|(_, why)| format!("*DEGRADED* {}", plain(why))));
    lines.extend(problem.runbook_url.iter().map(|url| format!("Runbook: {}", plain(url))));
    lines.push(format!("Next: `faildna decide --incident {}`", plain(incident)));
    lines.join("\n")
}

fn sign_lines(assessment: &Assessment) -> Vec<String> {
    let values = assessment.signs.values();
    let named = |wanted| {
        let names: Vec<_> = values
            .iter()
            .filter(|(_, value)| **value == wanted)
            .map(|(name, _)| name.as_str())
            .collect();
        (!names.is_empty()).then(|| {
            format!("Signs that are {}: {}", wording::sign(wanted), plain(&names.join(", ")))
        })
    };
    [Some(true), Some(false), None].into_iter().filter_map(named).collect()
}

fn story(incident: &Incident) -> String {
    let story = match incident.known_cause() {
        "" => incident.title_or_headline(),
        cause => format!("caused by: {cause}"),
    };
    format!("{}, {}", plain(&incident.id), plain(&story))
}

fn cause_line(cause: &Cause) -> Option<String> {
    let times = (cause.times() > 1).then(|| words::count(cause.times(), "time"));
    let fit = match &cause.fit {
        Fit::Matches => Some("*signs match*".to_owned()),
        Fit::Unknown => None,
        Fit::Differs { sign, was, .. } => {
            Some(format!("{} was {}", plain(sign), wording::sign(Some(*was))))
        }
    };
    let remarks: String =
        times.into_iter().chain(fit).map(|remark| format!(" ({remark})")).collect();
    Some(format!("Same as {}{remarks}", story(&cause.matches.first()?.incident)))
}

/// One line that can mention nobody and disguise no link. Mattermost reads a bare `@channel` too.
fn plain(text: &str) -> String {
    let line = words::excerpt(&scrub::text(text), 300);
    let escapes = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("@", "@\u{200b}"),
        ("](", "]\u{200b}("),
        ("`", "'"),
    ];
    escapes.iter().fold(line, |line, (markup, escaped)| line.replace(markup, escaped))
}

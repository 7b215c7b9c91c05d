//! What is open, for whoever comes next.

use faildna::{
    app::{Assessment, IncidentReport, StatusReport, TriedReport},
    domain::{Outcome, time, words},
};
use jiff::Timestamp;

use super::{clipped, labelled, signs, spread, width};

const MOST_RECENT: usize = 8;
const MOST_STALE: usize = 10;

fn ago(at: Option<Timestamp>, now: Timestamp) -> String {
    at.map_or_else(
        || "at some time".to_owned(),
        |at| format!("{} ago", time::span(time::since(at, now))),
    )
}

fn by(author: &str, at: Option<Timestamp>, now: Timestamp) -> String {
    format!("{author} {}", ago(at, now)).trim_start().to_owned()
}

fn tried(attempt: &TriedReport, now: Timestamp) -> String {
    let how = match (attempt.held_seconds, attempt.outcome) {
        (Some(seconds), _) => {
            format!("held only {}", time::span(std::time::Duration::from_secs(seconds)))
        }
        _ if attempt.needs_another_step => "needs another step".to_owned(),
        (_, Outcome::Unknown) => "has no result yet".to_owned(),
        (_, outcome) => faildna::wording::verb(outcome).to_owned(),
    };
    format!(
        "{} {how} ({})",
        words::excerpt(&attempt.action, 100),
        by(&attempt.author, attempt.at, now)
    )
}

fn lines(lines: Vec<String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}

fn heading(word: &str, incident: &IncidentReport, aside: &str) -> String {
    let parts = [incident.id.as_str(), &incident.service, &words::excerpt(&incident.title, 120)];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    spread(&format!("{word:<6}{}", parts.join("  ")), aside) + "\n"
}

pub fn screen(status: &StatusReport, now: Timestamp) -> String {
    let (stale, open): (Vec<_>, Vec<_>) = status.open.iter().partition(|incident| incident.stale);
    let mut text = String::new();
    for incident in &open {
        text += &heading("OPEN", incident, &format!("began {}", ago(incident.started_at, now)));
        text.extend(
            (!incident.signs.is_empty())
                .then(|| labelled("      signs  ", &signs::stored(&incident.signs))),
        );
        text += &story(incident, now);
        text += "\n";
    }
    for incident in stale.iter().take(MOST_STALE) {
        text += &heading(
            "STALE",
            incident,
            &format!("last touched {}", ago(incident.last_activity, now)),
        );
        text.extend(
            incident
                .notes
                .last()
                .map(|note| lines(clipped("      note   ", &note.text, width(), 2))),
        );
    }
    if let Some(first) = stale.first() {
        let more = stale
            .len()
            .checked_sub(MOST_STALE)
            .filter(|more| *more > 0)
            .map(|more| format!("and {more} more; "));
        text += &labelled(
            "      ",
            &format!("{}if one is over: faildna close {}", more.unwrap_or_default(), first.id),
        );
        text += "\n";
    }
    for incident in status.just_fixed.iter().take(MOST_RECENT) {
        let fix = incident.attempts.iter().rfind(|attempt| attempt.outcome == Outcome::Success);
        text += &heading("fixed", incident, &ago(fix.and_then(|fix| fix.at), now));
        text.extend(fix.map(|fix| lines(clipped("      by     ", &fix.action, width(), 1))));
        text.extend(
            incident
                .notes
                .last()
                .map(|note| lines(clipped("      note   ", &note.text, width(), 2))),
        );
    }
    let count = match (status.open.len(), stale.len()) {
        (0, _) => "Nothing is open".to_owned(),
        (open, 0) => format!("{open} open"),
        (open, stale) => format!("{open} open, {stale} of them stale"),
    };
    text + &super::done(&count, &status.store)
}

/// The latest attempts and notes, in the order of time.
fn story(incident: &IncidentReport, now: Timestamp) -> String {
    let attempts =
        incident.attempts.iter().map(|one| (one.at, labelled("      tried  ", &tried(one, now))));
    let notes = incident.notes.iter().map(|note| {
        (
            note.at,
            labelled(
                "      note   ",
                &format!("{} ({})", note.text, by(&note.author, note.at, now)),
            ),
        )
    });
    let mut told: Vec<_> = attempts.chain(notes).collect();
    told.sort_by_key(|(at, _)| *at);
    let earlier = told.len().saturating_sub(MOST_RECENT);
    let opening = match (earlier, told.len()) {
        (_, 0) => "      nothing has been tried\n".to_owned(),
        (0, _) => String::new(),
        _ => format!("      {earlier} earlier: faildna show {}\n", incident.id),
    };
    opening + &told.into_iter().skip(earlier).map(|(_, line)| line).collect::<String>()
}

/// For the top of a screen: the last note on this incident, and what else is open on the service.
pub fn handover(assessment: &Assessment) -> Vec<String> {
    let now = assessment.now;
    let note = assessment.current().and_then(|incident| incident.notes.last());
    let note = note.map(|note| format!("{}: {}", by(&note.author, note.at, now), note.text));
    let mut lines: Vec<_> =
        note.iter().flat_map(|note| clipped("note  ", note, width(), 2)).collect();
    let most_others = if lines.is_empty() { 2 } else { 1 };
    let others: Vec<_> = assessment.joinable().map(|one| IncidentReport::of(one, now)).collect();
    for other in others.iter().take(most_others) {
        let other = IncidentReport { service: String::new(), ..other.clone() };
        lines.push(
            heading("OPEN", &other, &format!("began {}", ago(other.started_at, now)))
                .trim_end()
                .to_owned(),
        );
        let mut attempts: Vec<_> = other.attempts.iter().rev().collect();
        attempts.sort_by_key(|attempt| !attempt.outcome.is_failure());
        let told = attempts.iter().map(|attempt| tried(attempt, now));
        let told: Vec<_> =
            told.chain(other.notes.last().map(|note| format!("\"{}\"", note.text))).collect();
        lines.extend(
            clipped("      ", &told.join("; "), width(), 1)
                .into_iter()
                .filter(|_| !told.is_empty()),
        );
    }
    let stale: Vec<_> = assessment
        .also_open
        .iter()
        .filter(|one| one.is_stale(now))
        .map(|one| one.id.as_str())
        .collect();
    let rest = [
        (others.len() > most_others).then(|| format!("{} more", others.len() - most_others)),
        (!stale.is_empty()).then(|| format!("stale: {}", words::excerpt(&stale.join(", "), 30))),
    ];
    let rest: Vec<_> = rest.into_iter().flatten().collect();
    lines.extend(
        (!rest.is_empty()).then(|| format!("OPEN  {}; see `faildna status`", rest.join("; "))),
    );
    lines
}

//! The draft of a postmortem, which `ingest` reads back as the same incident.

use faildna::{
    domain::{Attempt, Incident, sequence_name, time},
    wording,
};
use jiff::Timestamp;

use super::incident::{commands, minute, outcome};

/// JSON's strings are YAML's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Text that stays text: no heading, link, tag or table cell can come of it.
pub fn escaped(text: &str) -> String {
    let letters: Vec<char> =
        text.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
    let is_in_word = |at: usize| {
        [at.wrapping_sub(1), at + 1]
            .iter()
            .all(|at| letters.get(*at).is_some_and(|c| c.is_alphanumeric()))
    };
    let escape = |(at, letter): (usize, &char)| {
        let is_markup = "\\`*[]<>|#&~".contains(*letter)
            || (*letter == '_' && !is_in_word(at))
            || (at == 0 && "-+=".contains(*letter));
        is_markup.then_some('\\').into_iter().chain([*letter])
    };
    letters.iter().enumerate().flat_map(escape).collect()
}

pub fn draft(incident: &Incident) -> String {
    let mut text = format!("---\nfaildna: {}\nid: {}\n", incident.key, quoted(&incident.id));
    text.extend(incident.started_at.map(|at| format!("date: {at}\n")));
    text.extend(incident.duration().map(|span| format!("lasted: {}\n", time::span(span))));
    let service = incident.known_service();
    text.extend((!service.is_empty()).then(|| format!("service: {}\n", quoted(service))));
    let alert = incident.known_alert();
    text.extend((!alert.is_empty()).then(|| format!("alert: {}\n", quoted(alert))));
    if !incident.environment.is_empty() {
        text += "environment:\n";
        text.extend(
            incident
                .environment
                .iter()
                .map(|(key, value)| format!("  {}: {}\n", quoted(key), quoted(value))),
        );
    }
    text += &format!(
        "---\n\n# {}\n\n## Symptoms\n\n{}\n\n",
        escaped(&incident.title_or_headline()),
        escaped(&incident.symptoms)
    );
    text += &timeline(incident);
    let cause = escaped(incident.known_cause());
    text + &format!(
        "\n## Cause\n\n{}\n\n## Follow-up\n{}",
        if cause.is_empty() { "<!-- What went wrong, and why? -->" } else { &cause },
        appendix(incident)
    )
}

/// `ingest` reads no attempt from an appendix, so a note cannot turn into evidence.
fn appendix(incident: &Incident) -> String {
    let said = |author: &str, at: Option<Timestamp>, text: &str| {
        let by = format!("{} {author}", at.map(minute).unwrap_or_default());
        escaped(&format!("({}) {text}", by.trim()))
    };
    let duration =
        incident.duration().map(|span| format!("The duration was {}.", time::span(span)));
    let first = incident.attempts.iter().map(|attempt| incident.signs_of(attempt));
    let signs = [&incident.signs].into_iter().chain(first).find(|signs| !signs.is_empty());
    let signs = signs.map(|signs| {
        let each =
            signs.iter().map(|(name, value)| format!("{name} {}", wording::sign(Some(*value))));
        format!("Signs at the start: {}.", escaped(&each.collect::<Vec<_>>().join(", ")))
    });
    let overridden = incident.attempts.iter().filter(|attempt| !attempt.override_reason.is_empty());
    let overrides = overridden.map(|one| {
        format!(
            "Override of {} {}",
            escaped(&one.action),
            said(&one.author, one.at, &one.override_reason)
        )
    });
    let notes = incident
        .notes
        .iter()
        .map(|note| format!("Note {}", said(&note.author, note.at, &note.text)));
    let items = duration.into_iter().chain(signs).chain(overrides).chain(notes);
    let items: String = items.map(|item| format!("- {item}\n")).collect();
    if items.is_empty() { items } else { format!("\n## Appendix\n\n{items}") }
}

fn timeline(incident: &Incident) -> String {
    let has_steps = incident.active_attempts().any(|attempt| !attempt.steps.is_empty());
    let (name, rule) = if has_steps { (" Steps in order |", "---|") } else { ("", "") };
    let rows = incident.active_attempts().map(|attempt| {
        let steps = sequence_name(attempt.steps.iter().map(|step| step.action.as_str()));
        let steps = has_steps.then(|| format!(" {} |", escaped(&steps)));
        format!("{}{}\n", row(attempt), steps.unwrap_or_default())
    });
    format!(
        "## Timeline\n\n| Time | Action | Kind | Outcome | Note |{name}\n|---|---|---|---|---|{rule}\n{}",
        rows.collect::<String>()
    )
}

fn row(attempt: &Attempt) -> String {
    let command = commands(attempt).join("; ");
    let remark = Some(outcome(attempt)).filter(|words| words != attempt.outcome.as_str());
    let remark = remark.unwrap_or_default();
    let notes = [&attempt.author, &remark, &command].into_iter().map(String::as_str);
    let notes = notes.filter(|note| !note.is_empty()).chain(super::incident::notes(attempt));
    let note = escaped(&notes.collect::<Vec<_>>().join("; "));
    let time = attempt.at.map(|at| at.to_string()).unwrap_or_default();
    format!(
        "| {time} | {} | {} | {} | {note} |",
        escaped(&attempt.action),
        attempt.kind,
        attempt.outcome
    )
}

//! One incident, in full.

use faildna::{
    app::story,
    domain::{Attempt, Basis, Environment, Incident, Status, command_line, time, words},
};
use jiff::Timestamp;

use super::{labelled, passages};

pub fn minute(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

fn started(incident: &Incident) -> String {
    match (incident.started_at.map(minute), incident.start_guessed_from) {
        (Some(at), Some(guess)) => format!("{at} ({})", guess.describe()),
        (at, _) => at.unwrap_or_default(),
    }
}

pub fn status(incident: &Incident) -> &'static str {
    if incident.status == Status::Open { "open" } else { "closed" }
}

pub fn outcome(attempt: &Attempt) -> String {
    match attempt.held_for() {
        _ if attempt.partial => "needs another step".to_owned(),
        Some(span) => format!("temporary, held {}", time::span(span)),
        None => attempt.outcome.to_string(),
    }
}

pub fn pairs(pairs: &Environment) -> String {
    pairs
        .iter()
        .map(|(key, value)| format!("{key}={}", if value.is_empty() { "?" } else { value }))
        .collect::<Vec<_>>()
        .join(" ")
}

fn fields(indent: &str, fields: &[(&str, &str)]) -> String {
    let given = fields.iter().filter(|(_, value)| !value.is_empty());
    given.map(|(name, value)| labelled(&format!("{indent}{name:<12}"), value)).collect()
}

fn title(incident: &Incident) -> String {
    labelled(&format!("{}  ", words::excerpt(&incident.id, 30)), &incident.title_or_headline())
}

/// A block's further lines are indented, and a heading is set off.
pub fn story(incident: &Incident) -> String {
    let mut text = title(incident) + &fields("  ", &[("source", incident.known_source())]) + "\n";
    for block in story::whole(incident).lines() {
        if (block.is_empty() || block.starts_with("## ")) && !text.ends_with("\n\n") {
            text.push('\n');
        }
        if !block.trim().is_empty() {
            text += labelled("  ", block).strip_prefix("  ").unwrap_or(block);
        }
    }
    text
}

/// `same_problems` are those that a person has joined to it.
pub fn full(incident: &Incident, same_problems: &[Incident]) -> String {
    let mut text = title(incident);
    let same: Vec<_> = same_problems.iter().map(|other| other.id.as_str()).collect();
    let merged: Vec<_> = incident
        .merged
        .iter()
        .filter(|record| !record.superseded && record.id != incident.id)
        .map(|record| record.id.as_str())
        .collect();
    let former = incident.merged.iter().filter(|record| record.superseded);
    let former: Vec<_> = former
        .map(|record| {
            format!("{}  {}", record.service, words::excerpt(record.headline(), 100))
                .trim()
                .to_owned()
        })
        .collect();
    text += &fields(
        "  ",
        &[
            ("status", status(incident)),
            ("service", incident.known_service()),
            ("started", &started(incident)),
            ("lasted", &incident.duration().map(time::span).unwrap_or_default()),
            ("alert", &incident.alert),
            ("labels", &pairs(&incident.labels)),
            ("symptoms", &words::excerpt(&incident.symptoms, 1500)),
            ("cause", incident.known_cause()),
            ("environment", &pairs(&incident.environment)),
            ("signs", &super::signs::stored(&incident.signs)),
            ("source", incident.known_source()),
            ("merged with", &merged.join(", ")),
            ("same as", &same.join(", ")),
            ("formerly", &former.join("\n")),
        ],
    );
    if incident.attempts.is_empty() {
        text += "\nNo attempt is recorded.\n";
    }
    text.extend(incident.attempts.iter().map(|one| format!("\n{}", attempt(one))));
    let lines = passages::unseen(incident.best_passages(), &text);
    if !lines.is_empty() {
        text += &format!("\n{}", passages::lines("", &lines, incident));
    }
    if incident.records().any(|record| !record.details.is_empty()) {
        text += &format!("\nThe whole report: faildna show {} --story\n", incident.id);
    }
    for note in &incident.notes {
        let at = note.at.map(minute).unwrap_or_default();
        text += &format!(
            "\nnote  {}\n{}",
            format!("{at} {}", note.author).trim(),
            labelled("  ", &note.text)
        );
    }
    text
}

/// Of each of its steps.
pub fn commands(attempt: &Attempt) -> Vec<String> {
    let steps = attempt.as_steps().into_iter().filter(|step| !step.command.is_empty());
    steps.map(|step| command_line(&step.command)).collect()
}

pub fn notes(attempt: &Attempt) -> impl Iterator<Item = &str> {
    let kept = attempt.stated_before.then_some("stated in an earlier version of its document");
    let later = attempt.corrections.iter().map(|correction| correction.note.as_str());
    [attempt.note.as_str()].into_iter().chain(kept).chain(later).filter(|note| !note.is_empty())
}

pub fn attempt(attempt: &Attempt) -> String {
    let basis = match attempt.basis {
        _ if attempt.confirmed && attempt.basis == Basis::Record => "from a record",
        Basis::Person => "confirmed by a person",
        Basis::Verify => "confirmed by its check",
        Basis::Runner => "unsettled",
        Basis::Record => "unconfirmed",
        Basis::Prose if attempt.inferred => "unconfirmed, inferred from prose",
        Basis::Prose => "unconfirmed, read from prose",
        Basis::Remote => "unconfirmed, reported remotely",
    };
    let retracted = if attempt.retracted.is_some() { "RETRACTED " } else { "" };
    let head = labelled(
        &format!("{}  ", words::excerpt(&attempt.id, 30)),
        &format!("{retracted}{}: {} ({basis})", attempt.words(), outcome(attempt)),
    );
    let by = |author: &str, at: Option<Timestamp>| {
        [at.map(minute).unwrap_or_default(), author.to_owned()].join(" ").trim().to_owned()
    };
    let retraction = attempt.retracted.as_ref().map(|retraction| {
        format!("{} ({})", retraction.reason, by(&retraction.author, retraction.at))
    });
    let retold: Vec<_> =
        attempt.retellings.iter().map(|again| format!("{} [{}]", again.action, again.id)).collect();
    let noted: Vec<_> = attempt
        .sign_notes
        .iter()
        .map(|note| format!("{} ({})", note.reason, by(&note.author, note.at)))
        .collect();
    head + &fields(
        "  ",
        &[
            ("kind", attempt.kind.as_str()),
            ("service", attempt.service.as_deref().unwrap_or_default()),
            ("when", &by(&attempt.author, attempt.at)),
            ("command", &commands(attempt).join("\n")),
            ("parameters", &pairs(&attempt.params)),
            ("environment", &attempt.environment.as_ref().map(pairs).unwrap_or_default()),
            ("signs", &attempt.signs.as_ref().map(super::signs::stored).unwrap_or_default()),
            ("signs noted", &noted.join("\n")),
            ("quote", &attempt.quote),
            ("retold as", &retold.join("\n")),
            ("note", &notes(attempt).collect::<Vec<_>>().join("; ")),
            ("override", &attempt.override_reason),
            ("retracted", &retraction.unwrap_or_default()),
        ],
    )
}

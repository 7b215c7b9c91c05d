//! What memory says about a problem.

use faildna::{
    app::{Assessment, Match},
    domain::{PASSAGES_A_ROLE, Status, time, words},
    gate::{ActionRuling, AttemptRuling, Doubt, Hold, Reason, Verdict},
    wording,
};
use jiff::Timestamp;

use super::{labelled, passages, signs, spread, store, table, width, wrapped};

/// Beyond this many rows, actions that rest on similar incidents alone are only named.
const MOST_WEAK_ROWS: usize = 3;
const MOST_ATTEMPTS: usize = 8;
/// Stands for the name of a fix that is not in the catalogue.
const BY_HAND: &str = "by hand";

/// Everything: the heading, each verdict, and the best `limit` matches.
pub fn whole(assessment: &Assessment, limit: usize, detail: Detail) -> String {
    screen(&[heading(assessment), actions(assessment), matches(assessment, limit, detail)])
}

/// Where it is, the symptoms, the signs, and whatever is missing.
pub fn heading(assessment: &Assessment) -> String {
    let mut text = place(assessment)
        + "\n"
        + &wrapped(&words::excerpt(&symptoms(assessment), 2 * width() - 12));
    text.extend(
        signs::now(&assessment.signs.values(), usize::MAX).into_iter().map(|line| line + "\n"),
    );
    text.extend(assessment.gaps.iter().map(|(_, why)| labelled("DEGRADED ", why)));
    text.extend(assessment.problem.runbook_url.iter().map(|url| format!("Runbook: {url}\n")));
    text.extend(super::status::handover(assessment).into_iter().map(|line| line + "\n"));
    text
}

pub fn symptoms(assessment: &Assessment) -> String {
    let parts = [assessment.problem.alert.as_str(), assessment.problem.symptoms.as_str()];
    words::excerpt(
        &parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": "),
        400,
    )
}

/// One line with the service, the open incident, the environment and the store.
pub fn place(assessment: &Assessment) -> String {
    let problem = &assessment.problem;
    let open = assessment.current().map(|incident| match (incident.status, incident.started_at) {
        (Status::Open, Some(start)) => {
            format!("{} open {}", incident.id, time::span(time::since(start, assessment.now)))
        }
        _ => incident.id.clone(),
    });
    let value = |(key, value): (&String, &String)| {
        format!(
            "{key}={}",
            if value.is_empty() { "?".to_owned() } else { words::excerpt(value, 24) }
        )
    };
    let environment = assessment.environment.iter().map(value).collect::<Vec<_>>().join(" ");
    let parts = [problem.service.clone(), open.unwrap_or_default(), environment];
    let left = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  ");
    let right = store(&assessment.store, assessment.now);
    if left.is_empty() { right } else { spread(&left, &right) }
}

/// A command to copy gets a line of its own.
pub fn reason_lines(reasons: &[String]) -> String {
    reasons.join("\n").replace(": faildna ", ":\nfaildna ")
}

pub fn name(ruling: &ActionRuling) -> &str {
    if ruling.is_by_hand { BY_HAND } else { &ruling.action.name }
}

fn verdict_row(ruling: &ActionRuling, most_reasons: usize, now: Timestamp) -> Vec<String> {
    let mut reasons = wording::reasons(&ruling.reasons, now);
    reasons.truncate(most_reasons);
    reasons.extend(
        ruling
            .treated
            .iter()
            .filter(|_| ruling.verdict == Verdict::Untried)
            .map(|sign| format!("it treats {sign}")),
    );
    vec![ruling.verdict.to_string().to_uppercase(), name(ruling).to_owned(), reason_lines(&reasons)]
}

/// Every action that there is evidence about, the most dangerous first.
fn actions(assessment: &Assessment) -> String {
    let ruling = &assessment.ruling;
    let mut rows: Vec<_> = ruling.with_evidence().collect();
    rows.sort_by_key(|action| {
        std::cmp::Reverse((
            action.verdict,
            !action.offered,
            action.worked.as_ref().map(|worked| worked.merit),
        ))
    });
    let rests_on_same = |action: &ActionRuling| {
        assessment
            .matches
            .iter()
            .any(|found| found.is_same() && action.incidents.contains(&found.incident.key))
    };
    // Look-alikes must not push the same problem's own story off the screen.
    let mut room = if assessment.matches.iter().any(|found| found.is_same() && !found.is_current) {
        0
    } else {
        MOST_WEAK_ROWS
    };
    let (mut shown, mut named) = (Vec::new(), Vec::new());
    for action in rows {
        let has_just_failed = action.reasons.contains(&Reason::Held(Hold::FailedBeside));
        if rests_on_same(action) || has_just_failed || !action.treated.is_empty() {
            shown.push(verdict_row(action, usize::MAX, assessment.now));
        } else if room > 0 {
            room -= 1;
            shown.push(verdict_row(action, 1, assessment.now));
        } else if !action.is_by_hand {
            named.push(action.action.name.as_str());
        }
    }
    let mut text = unlinked_failures(assessment) + &table(shown);
    if !named.is_empty() {
        text +=
            &labelled("REVIEW  ", &format!("from similar incidents only: {}", named.join(", ")));
    }
    text
}

pub fn unlinked_failures(assessment: &Assessment) -> String {
    let failures = assessment.ruling.unlinked_failures();
    let mut text: String = failures
        .iter()
        .take(5)
        .map(|failure| wording::citation(failure, assessment.now))
        .map(|failure| labelled("FAILED  ", &format!("not in the catalogue: {failure}")))
        .collect();
    if let Some(more @ 1..) = failures.len().checked_sub(5) {
        text += &format!("FAILED  and {more} more that name no catalogue action\n");
    }
    text
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Attempts,
    Explained,
}

/// The best `limit` matches.
fn matches(assessment: &Assessment, limit: usize, detail: Detail) -> String {
    if assessment.matches.is_empty() {
        return "No past incident matches.\n".to_owned();
    }
    let shown = assessment.matches.iter().zip(&assessment.ruling.attempts).take(limit);
    let best = assessment.matches.iter().position(|found| !found.is_current);
    let mut text = shown
        .enumerate()
        .map(|(at, (found, rulings))| {
            one_match(assessment, found, rulings, detail, Some(at) == best)
        })
        .collect::<Vec<_>>()
        .join("\n");
    let same = |found: &&Match| found.is_same();
    let all: usize = assessment.matches.iter().filter(same).map(Match::times).sum();
    let hidden = all.saturating_sub(assessment.matches.iter().take(limit).filter(same).count());
    if hidden > 0 {
        text += &format!("and {hidden} more on the same problem, which the verdicts include\n");
    }
    text
}

fn one_match(
    assessment: &Assessment,
    found: &Match,
    rulings: &[AttemptRuling],
    detail: Detail,
    is_best: bool,
) -> String {
    const INDENT: &str = "        ";
    let incident = &found.incident;
    let facts = [
        incident.id.clone(),
        incident
            .started_at
            .map(time::date)
            .filter(|date| !incident.title.contains(date))
            .unwrap_or_default(),
        incident.known_service().to_owned(),
    ];
    let facts: Vec<_> = facts
        .into_iter()
        .chain([words::excerpt(&incident.title_or_headline(), 100)])
        .filter(|fact| !fact.is_empty())
        .collect();
    let label = match (found.is_current, found.is_same()) {
        (true, _) => "open    ",
        (false, true) => "same    ",
        (false, false) => "similar ",
    };
    let mut text = labelled(label, &facts.join("  "));
    let (cause, source) = (incident.known_cause(), incident.known_source());
    if !cause.is_empty() {
        text += &labelled(INDENT, &format!("cause: {}", words::excerpt(cause, 2 * width() - 36)));
    }
    if !source.is_empty() {
        text += &labelled(INDENT, source);
    }
    if let ids @ [_, ..] = assessment.same_as(found).as_slice() {
        let ids = words::excerpt(&ids.join(", "), 100);
        text += &labelled(INDENT, &format!("one problem with {ids}, on a person's word"));
    }
    let most = if is_best { [PASSAGES_A_ROLE; 3] } else { [1, 0, 1] };
    let lines = passages::best(assessment.passages(found), most);
    if detail == Detail::Explained {
        text.extend(found.comparison.explain().iter().map(|line| labelled("        why: ", line)));
    }
    let attempts: Vec<_> = incident.active_attempts().zip(rulings).collect();
    for (attempt, ruling) in attempts.iter().take(MOST_ATTEMPTS) {
        let words = if attempt.quote.is_empty() {
            attempt.words()
        } else {
            let is_a_passage = lines.iter().any(|line| line.text == attempt.quote);
            let quote = words::excerpt(&attempt.quote, if is_a_passage { 400 } else { 130 });
            let of_the_line = attempts.iter().filter(|(other, _)| other.quote == attempt.quote);
            match of_the_line.count() {
                1 => format!("\"{quote}\""),
                _ => format!("\"{quote}\" ({})", attempt.kind),
            }
        };
        let mut doubts = ruling.doubts.clone();
        doubts.retain(|doubt| *doubt != Doubt::Similar);
        let is_guess = attempt.inferred && !attempt.confirmed && attempt.outcome.is_failure();
        if is_guess && !doubts.contains(&Doubt::Inferred) {
            doubts.push(Doubt::Inferred);
        }
        let outcome = if ruling.is_of_another_cause {
            "failed on another cause".to_owned()
        } else {
            super::incident::outcome(attempt)
        };
        let remarks: Vec<_> =
            std::iter::once(outcome).chain(doubts.iter().map(wording::doubt)).collect();
        text += &labelled(
            &format!("{INDENT}{:<8}", ruling.verdict),
            &format!("{words}: {} [{}]", remarks.join(", "), attempt.id),
        );
    }
    if let Some(more @ 1..) = attempts.len().checked_sub(MOST_ATTEMPTS) {
        text += &format!("{INDENT}and {more} more: faildna show {}\n", incident.id);
    }
    let lines = passages::unseen(lines, &(symptoms(assessment) + &text));
    text + &passages::lines(INDENT, &lines, incident)
}

/// The parts of a screen that are not empty, a blank line apart.
pub fn screen(parts: &[String]) -> String {
    parts.iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join("\n")
}

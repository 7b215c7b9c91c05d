//! What memory says about a problem.

use console::measure_text_width;
use faildna::{
    app::{Assessment, Match, Proposal},
    domain::{Attempt, Outcome, Status, time, words},
    gate::{ActionRuling, AttemptRuling, Doubt, Reason, Verdict},
    wording,
};
use jiff::Timestamp;

use super::{command, labelled, store, table, width, wrapped};

/// Beyond this many rows, actions that rest on similar incidents alone are only named.
const MOST_WEAK_ROWS: usize = 3;
const MOST_ATTEMPTS: usize = 8;
/// Stands for the name of a fix that is not in the catalogue.
pub const BY_HAND: &str = "by hand";

/// The service, the open incident, the store, the symptoms, and whatever is missing.
pub fn heading(assessment: &Assessment) -> String {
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
    let parts = [problem.service.clone(), environment, open.unwrap_or_default()];
    let left = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  ");
    let right = store(&assessment.store, assessment.now);
    let mut text = match width().checked_sub(measure_text_width(&left) + right.len()) {
        _ if left.is_empty() => wrapped(&right),
        Some(gap @ 2..) => format!("{left}{}{right}\n", " ".repeat(gap)),
        _ => wrapped(&left) + &wrapped(&right),
    };
    let symptoms = [problem.alert.as_str(), problem.symptoms.as_str()]
        .into_iter()
        .filter(|part| !part.is_empty());
    text += &wrapped(&words::excerpt(&symptoms.collect::<Vec<_>>().join(": "), 2 * width() - 12));
    text.extend(assessment.gaps.iter().map(|(_, why)| labelled("DEGRADED ", why)));
    text
}

/// A command to copy gets a line of its own.
pub fn reason_lines(reasons: &[String]) -> String {
    reasons.join("\n").replace(": faildna ", ":\nfaildna ")
}

fn name(ruling: &ActionRuling) -> &str {
    if ruling.is_by_hand { BY_HAND } else { &ruling.action.name }
}

fn verdict_row(ruling: &ActionRuling, most_reasons: usize, now: Timestamp) -> Vec<String> {
    let mut reasons = wording::reasons(&ruling.reasons, now);
    reasons.truncate(most_reasons);
    vec![ruling.verdict.to_string().to_uppercase(), name(ruling).to_owned(), reason_lines(&reasons)]
}

/// Every action that there is evidence about, the most dangerous first.
pub fn actions(assessment: &Assessment) -> String {
    let ruling = &assessment.ruling;
    let mut rows: Vec<_> = ruling
        .actions()
        .iter()
        .chain(ruling.by_hand())
        .filter(|action| action.verdict != Verdict::Untried)
        .collect();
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
        if rests_on_same(action) {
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
    /// Only the fixes that no row above stands for in their own words.
    Brief,
    Attempts,
    Explained,
}

/// The best `limit` matches.
pub fn matches(assessment: &Assessment, limit: usize, detail: Detail) -> String {
    let is_news = |found: &Match| detail != Detail::Brief || !found.is_current;
    let all: Vec<_> = assessment
        .matches
        .iter()
        .zip(&assessment.ruling.attempts)
        .filter(|(found, _)| is_news(found))
        .collect();
    if all.is_empty() {
        let runbook = assessment.problem.runbook_url.iter().map(|url| format!("Runbook: {url}\n"));
        return std::iter::once(format!(
            "No {} incident matches.\n",
            if assessment.matches.is_empty() { "past" } else { "other" }
        ))
        .chain(runbook)
        .collect();
    }
    // The cause behind an avoid is what lets a person say "not this one", so it is never cut.
    let withheld = assessment
        .ruling
        .actions()
        .iter()
        .filter(|action| !action.offered && detail == Detail::Brief);
    let cited: Vec<_> = withheld.filter_map(|action| action.incidents.first()).collect();
    let shown: Vec<_> = all
        .iter()
        .enumerate()
        .filter(|(at, (found, _))| *at < limit || cited.contains(&&found.incident.key))
        .collect();
    let blocks: Vec<_> =
        shown.iter().map(|(_, (found, rulings))| one_match(found, rulings, detail)).collect();
    let mut text = blocks.join(if detail == Detail::Brief { "" } else { "\n" });
    let hidden = all.iter().filter(|(found, _)| found.is_same()).count()
        - shown.iter().filter(|(_, (found, _))| found.is_same()).count();
    if hidden > 0 {
        text += &format!("and {hidden} more on the same problem, which the verdicts include\n");
    }
    text
}

fn one_match(found: &Match, rulings: &[AttemptRuling], detail: Detail) -> String {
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
    if detail == Detail::Explained {
        text.extend(found.comparison.explain().iter().map(|line| labelled("        why: ", line)));
    }
    let is_shown = |(attempt, ruling): &(&Attempt, &AttemptRuling)| {
        detail != Detail::Brief
            || (attempt.outcome == Outcome::Success
                && (ruling.linked.is_empty()
                    || (found.is_same() && !ruling.linked.contains(&attempt.action))))
    };
    let mut attempts: Vec<_> = incident.active_attempts().zip(rulings).filter(is_shown).collect();
    // One sentence can tell of two fixes, and the brief form shows only the sentence.
    attempts.dedup_by(|(one, _), (other, _)| {
        detail == Detail::Brief && !one.quote.is_empty() && one.quote == other.quote
    });
    for (attempt, ruling) in attempts.iter().take(MOST_ATTEMPTS) {
        let words = if attempt.quote.is_empty() {
            attempt.action.clone()
        } else {
            format!("\"{}\"", words::excerpt(&attempt.quote, 130))
        };
        text += &match detail {
            Detail::Brief => labelled("        fix: ", &words),
            _ => {
                let doubts = ruling.doubts.iter().filter(|doubt| **doubt != Doubt::Similar);
                let remarks: Vec<_> = std::iter::once(attempt.outcome.to_string())
                    .chain(doubts.map(wording::doubt))
                    .collect();
                labelled(
                    &format!("{INDENT}{:<8}", ruling.verdict),
                    &format!("{words}: {} [{}]", remarks.join(", "), attempt.id),
                )
            }
        };
    }
    if let Some(more @ 1..) = attempts.len().checked_sub(MOST_ATTEMPTS) {
        text += &format!("{INDENT}and {more} more: faildna show {}\n", incident.id);
    }
    text
}

/// The parts of a screen that are not empty, a blank line apart.
pub fn screen(parts: &[String]) -> String {
    parts.iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join("\n")
}

pub fn proposal(proposal: &Proposal, now: Timestamp) -> String {
    let (choice, action) = (&proposal.choice, proposal.choice.permit.action());
    let ruling = choice.permit.ruling();
    let verdict = ruling.verdict;
    let mut text = labelled(
        "Next: ",
        &format!("{} [{verdict}] ({}: {})", name(ruling), choice.by, choice.why),
    );
    // Right above the prompt, because the table may have scrolled away.
    if matches!(verdict, Verdict::Review | Verdict::Avoid) {
        let reasons = wording::reasons(&ruling.reasons, now);
        let is_on_this_form =
            |reason: &Reason| matches!(reason, Reason::Varies(_) | Reason::FailedWith(_));
        let shown = reasons
            .iter()
            .zip(&ruling.reasons)
            .enumerate()
            .filter(|(at, (_, reason))| *at == 0 || is_on_this_form(reason));
        text.extend(shown.map(|(_, (words, _))| labelled("  mind    ", words)));
    }
    let then = ruling.worked.as_ref().filter(|worked| worked.words != action.name);
    text.extend(then.filter(|_| verdict == Verdict::Use && !action.is_generic).map(|worked| {
        labelled("  then    ", &format!("\"{}\"", words::excerpt(&worked.words, 140)))
    }));
    match &proposal.plan {
        Ok(plan) => {
            text += &match plan.run() {
                Some(run) => command("  run     ", run, ""),
                None => labelled(
                    "  by hand ",
                    &match then {
                        // A built-in step says less than the person who took it did.
                        Some(worked) if action.is_generic => words::excerpt(&worked.words, 300),
                        _ if action.description.is_empty() => words::excerpt(&action.name, 300),
                        _ => action.description.clone(),
                    },
                ),
            };
            text.extend(plan.verify().map(|verify| {
                command("  verify  ", verify, &format!(", up to {}", time::span(action.verify_for)))
            }));
        }
        Err(error) => text += &labelled("  cannot run: ", &error.to_string()),
    }
    text
}

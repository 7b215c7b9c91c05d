//! One reader's figures on some labelled reports.

use std::collections::BTreeSet;

use faildna::domain::{Attempt, Incident, Outcome, PassageRole, words};

use crate::corpus::Label;

/// A report that was skipped is an empty incident.
type Case<'a> = (&'a Label, &'a Incident);

pub fn heading(title: &str, reports: usize) {
    println!(
        "\n{:<24}{:<15}{:<15}{:<28}{:<28}avoid: P",
        format!("{title}, {reports}"),
        "fix line",
        "failed line",
        "failed: P, R",
        "fixes: P, R"
    );
}

pub fn row(reader: &str, cases: &[Case]) {
    let (is_fix, is_setback) = (|one| one == Outcome::Success, |one| one > Outcome::Unknown);
    let both =
        |(right, found, labelled)| format!("{} {}", share(right, found), share(right, labelled));
    let (right, binding, _) =
        kinds(cases, is_setback, |one| one.outcome.is_failure() && !one.inferred);
    println!(
        "  {reader:<22}{:<15}{:<15}{:<28}{:<28}{}",
        lines(cases, PassageRole::Fix, is_fix),
        lines(cases, PassageRole::Failed, is_setback),
        both(kinds(cases, is_setback, |_| true)),
        both(kinds(cases, is_fix, |_| true)),
        share(right, binding),
    );
}

pub fn dates(cases: &[Case]) -> String {
    let dated =
        || cases.iter().filter_map(|(label, read)| Some((label.date.as_ref()?, read.started_at)));
    let right =
        dated().filter(|(date, start)| start.is_some_and(|at| at.to_string().starts_with(*date)));
    share(right.count(), dated().count())
}

fn share(part: usize, whole: usize) -> String {
    format!("{:.2} {part}/{whole}", part as f64 / whole.max(1) as f64)
}

/// Of the reports that have such a remedy, in how many a line that is shown tells of one.
fn lines(cases: &[Case], role: PassageRole, counts: fn(Outcome) -> bool) -> String {
    let letters = |text: &str| words::split(text).concat();
    let is_shown = |(label, read): &Case| {
        let own = label.attempts.iter().filter(|one| counts(one.outcome));
        let wanted: Vec<_> = own.flat_map(|one| &one.sentences).map(|one| letters(one)).collect();
        let mut shown = read
            .best_passages()
            .into_iter()
            .filter(|one| one.role == role)
            .map(|one| letters(&one.text));
        // The labeller split sentences in its own way.
        let is_wanted = |line: String| {
            wanted.iter().any(|one| line.contains(one) || line.len() >= 20 && one.contains(&line))
        };
        (!wanted.is_empty()).then(|| shown.any(is_wanted))
    };
    let shown: Vec<_> = cases.iter().filter_map(is_shown).collect();
    share(shown.iter().filter(|is| **is).count(), shown.len())
}

/// How many (report, kind) pairs are right, were found, and are labelled.
fn kinds(
    cases: &[Case],
    counts: fn(Outcome) -> bool,
    is_taken: fn(&Attempt) -> bool,
) -> (usize, usize, usize) {
    cases.iter().fold((0, 0, 0), |(right, found, labelled), (label, read)| {
        let wanted: BTreeSet<_> =
            label.attempts.iter().filter(|a| counts(a.outcome)).map(|a| a.kind).collect();
        let own: BTreeSet<_> = read
            .attempts
            .iter()
            .filter(|a| counts(a.outcome) && is_taken(a))
            .map(|a| a.kind)
            .collect();
        (right + own.intersection(&wanted).count(), found + own.len(), labelled + wanted.len())
    })
}

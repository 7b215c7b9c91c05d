//! The report, as a screen or as Markdown.

use std::time::Duration;

use faildna::{
    app::{Tally, Trends},
    domain::{time, words},
    wording,
};

use super::{columns, labelled, markdown::escaped, spread, width};

const MOST_ROWS: usize = 10;
const WIDEST_BAR: usize = 12;

fn span(seconds: u64) -> String {
    time::span(Duration::from_secs(seconds))
}

/// Nothing is a dot, so that a quiet day differs from a day with one.
fn sparkline(values: impl Iterator<Item = u64> + Clone) -> String {
    const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let most = values.clone().max().unwrap_or(0).max(1);
    let level = |value: u64| {
        (value * 8).div_ceil(most).checked_sub(1).and_then(|at| LEVELS.get(at as usize))
    };
    values.map(|value| level(value).copied().unwrap_or('·')).collect()
}

fn bar(count: usize, most: usize) -> String {
    "█".repeat((count * WIDEST_BAR.min(most)).div_ceil(most.max(1)))
}

fn recovery(tally: &Tally) -> String {
    tally.median_recovery_seconds.map(span).unwrap_or_default()
}

fn summary(trends: &Trends) -> Vec<String> {
    let (from, to) = (time::date(trends.since), time::date(trends.until));
    let mut lines = vec![format!(
        "{} from {from} to {to}, {} still open",
        words::count(trends.all.incidents, "incident"),
        trends.open
    )];
    if trends.all.incidents > 0 {
        let each = if trends.bucket_days == 1 {
            "day".to_owned()
        } else {
            format!("{} days", trends.bucket_days)
        };
        lines.push(format!(
            "Each {each}: {}",
            sparkline(trends.buckets.iter().map(|count| *count as u64))
        ));
    }
    lines.extend(trends.all.longest_recovery_seconds.map(|longest| {
        format!(
            "Time to recovery: {} at the median, {} at the longest",
            recovery(&trends.all),
            span(longest)
        )
    }));
    lines
}

/// A problem's or a cause's name, how often it was seen, and its time to recovery.
struct Count {
    is_cause: bool,
    name: String,
    times: usize,
    recovery: String,
}

fn recurring(trends: &Trends) -> (Vec<Count>, Option<String>) {
    let recurring = trends.problems.iter().filter(|one| one.tally.incidents + one.earlier > 1);
    let mut counts = Vec::new();
    for problem in recurring.clone().take(MOST_ROWS) {
        let place = if problem.service.is_empty() {
            String::new()
        } else {
            format!("{}: ", problem.service)
        };
        let earlier = (problem.earlier > 0).then(|| format!(" (and {} earlier)", problem.earlier));
        let name = format!(
            "{place}{}{}",
            words::excerpt(&problem.problem, 60),
            earlier.unwrap_or_default()
        );
        counts.push(Count {
            is_cause: false,
            name,
            times: problem.tally.incidents,
            recovery: recovery(&problem.tally),
        });
        counts.extend(problem.causes.iter().take(MOST_ROWS).map(|cause| {
            let name = match (cause.cause.as_str(), &cause.fix) {
                ("", None) => "no cause or fix recorded".to_owned(),
                ("", Some(fix)) => format!("fixed by {fix}"),
                (words, None) => words.to_owned(),
                (words, _) if cause.fixes.len() > 1 => {
                    let fixes =
                        cause.fixes.iter().map(|one| format!("{} ({})", one.fix, one.times));
                    format!(
                        "{}; {}",
                        words::excerpt(words.trim_end_matches('.'), 60),
                        fixes.collect::<Vec<_>>().join(", ")
                    )
                }
                (words, Some(fix)) => {
                    format!("{}; {fix}", words::excerpt(words.trim_end_matches('.'), 60))
                }
            };
            Count {
                is_cause: true,
                name: words::excerpt(&name, 120),
                times: cause.tally.incidents,
                recovery: recovery(&cause.tally),
            }
        }));
        if let Some(others @ [_, ..]) = problem.causes.get(MOST_ROWS..) {
            counts.push(Count {
                is_cause: true,
                name: words::count(others.len(), "other cause"),
                times: others.iter().map(|cause| cause.tally.incidents).sum(),
                recovery: String::new(),
            });
        }
    }
    let rest = recurring.count().saturating_sub(MOST_ROWS);
    (
        counts,
        (rest > 0).then(|| format!("{} not listed; --json has all", words::count(rest, "problem"))),
    )
}

/// The headings that have something under them.
fn findings(trends: &Trends) -> Vec<(&'static str, Vec<String>)> {
    let on = |action: &str, problem: &str| {
        format!("{} on {}", words::excerpt(action, 60), words::excerpt(problem, 50))
    };
    let stopped = trends.stopped_working.iter().map(|one| {
        let before = words::count(one.worked_before, "time");
        format!(
            "{}: worked {before}, then {} ({})",
            on(&one.action, &one.problem),
            wording::verb(one.outcome),
            one.incident
        )
    });
    let fading = trends.holding_less.iter().map(|one| {
        let spans: Vec<_> = one.held_seconds.iter().copied().map(span).collect();
        format!(
            "{}: {} {}",
            on(&one.action, &one.problem),
            sparkline(one.held_seconds.iter().copied()),
            spans.join(", ")
        )
    });
    let overrides = trends.overrides.iter().map(|one| {
        let by = [one.incident.as_str(), &one.author].join(" ");
        format!(
            "{} {} ({}): \"{}\"",
            one.action,
            wording::verb(one.outcome),
            by.trim_end(),
            words::excerpt(&one.reason, 200)
        )
    });
    let alike = trends.alike_causes.iter().map(|one| {
        let [first, second] = one.causes.each_ref().map(|cause| words::excerpt(cause, 60));
        format!("{}: \"{first}\" and \"{second}\"", words::excerpt(&one.problem, 50))
    });
    let once =
        trends.problems.iter().filter(|one| one.tally.incidents + one.earlier == 1).map(|one| {
            let ids = one.causes.iter().flat_map(|cause| &cause.ids).map(String::as_str);
            let recovery = recovery(&one.tally);
            let facts: Vec<_> = ids
                .chain([one.service.as_str(), &recovery])
                .filter(|fact| !fact.is_empty())
                .collect();
            format!("{} ({})", words::excerpt(&one.problem, 50), facts.join(", "))
        });
    let stale = (!trends.stale.is_empty()).then(|| words::excerpt(&trends.stale.join(", "), 300));
    let mut findings: Vec<(_, Vec<_>)> = vec![
        ("Seen once", once.collect()),
        ("Fixes that stopped working", stopped.collect()),
        ("Fixes that hold ever more briefly", fading.collect()),
        ("Overrides", overrides.collect()),
        ("Causes that no sign tells apart", alike.collect()),
        ("Stale: open, and untouched for a day", stale.into_iter().collect()),
    ];
    findings.retain(|(_, items)| !items.is_empty());
    for (_, items) in &mut findings {
        let rest = items.split_off(items.len().min(MOST_ROWS)).len();
        items.extend((rest > 0).then(|| format!("and {rest} more; --json has all")));
    }
    findings
}

pub fn screen(trends: &Trends) -> String {
    let mut text: String = summary(trends).iter().map(|line| labelled("", line)).collect();
    let (counts, rest) = recurring(trends);
    let most = counts.iter().map(|count| count.times).max().unwrap_or(0);
    let bars = WIDEST_BAR.min(most);
    let right = |times: &str, bar: &str, recovery: &str| {
        format!("{times:>5} {bar}{:1$} {recovery:>8}", "", bars - columns(bar))
    };
    if !counts.is_empty() {
        text += &format!("\n{}\n", spread("What recurs", &right("times", "", "recovery")));
    }
    for count in &counts {
        let name = format!("{}{}", if count.is_cause { "    " } else { "  " }, count.name);
        let bar = if count.is_cause { bar(count.times, most) } else { String::new() };
        text += spread(&name, &right(&count.times.to_string(), &bar, &count.recovery)).trim_end();
        text += "\n";
    }
    text.extend(rest.map(|rest| labelled("  ", &words::excerpt(&rest, width()))));
    for (heading, items) in findings(trends) {
        text += &format!("\n{heading}\n");
        text.extend(items.iter().map(|item| labelled("  - ", item)));
    }
    text
}

pub fn markdown(trends: &Trends) -> String {
    let list = |items: &[String]| {
        items.iter().map(|item| format!("- {}\n", escaped(item))).collect::<String>()
    };
    let mut text = format!("# Incident report\n\n{}", list(&summary(trends)));
    let (counts, rest) = recurring(trends);
    let most = counts.iter().map(|count| count.times).max().unwrap_or(0);
    if !counts.is_empty() {
        text += "\n## What recurs\n\n| Problem | Cause; fix | Times | | Recovery |\n|---|---|--:|---|--:|\n";
    }
    for Count { is_cause, name, times, recovery } in &counts {
        let (name, bar) = (escaped(name), bar(*times, most));
        text += &if *is_cause {
            format!("| | {name} | {times} | {bar} | {recovery} |\n")
        } else {
            format!("| **{name}** | | {times} | | {recovery} |\n")
        };
    }
    text.extend(rest.map(|rest| format!("\n{rest}.\n")));
    text.extend(
        findings(trends)
            .iter()
            .map(|(heading, items)| format!("\n## {heading}\n\n{}", list(items))),
    );
    text
}

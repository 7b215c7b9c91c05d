//! Asking which of the commands that a person typed mattered, and storing those.

use faildna::{
    app::{App, Problem, Recorded, Typed, now},
    domain::{Outcome, time, words},
    error::Result,
    linking::shell,
};

use super::{output, prompt, questions, render};

/// Those before have scrolled off the screen when the question is asked.
const ROWS_IN_VIEW: usize = 20;

/// Numbered, with the likely ones marked.
pub fn listing(app: &App, listed: &[Typed]) -> String {
    let likely = Typed::likely(listed);
    let row = |(at, typed): (usize, &Typed)| {
        let remark = match typed.status {
            _ if typed.ended_the_outage => "then verify passed".to_owned(),
            Some(status @ 1..) => format!("exit {status}"),
            _ => typed
                .at
                .map(|at| format!("{} ago", time::span(time::since(at, now()))))
                .unwrap_or_default(),
        };
        let mark = if likely.contains(&at) { '*' } else { ' ' };
        let line = words::excerpt(&shell::on_one_line(&app.scrubbed_line(&typed.line)), 200);
        render::spread(&format!("{:>2} {mark} {line}", at + 1), &remark).trim_end().to_owned()
            + "\n"
    };
    let all = || listed.iter().enumerate();
    let rows: String = all().map(row).collect();
    if likely.iter().all(|at| listed.len() - at <= ROWS_IN_VIEW) {
        return rows;
    }
    rows + "Marked above:\n"
        + &all().filter(|(at, _)| likely.contains(at)).map(row).collect::<String>()
}

/// `outcome` is known if `verify` or a flag has given it. Returns what was stored.
pub async fn ask(
    app: &App,
    problem: &Problem,
    listed: &[Typed],
    outcome: Option<Outcome>,
) -> Result<Vec<Recorded>> {
    output::aside(&listing(app, listed));
    let question = if outcome == Some(Outcome::Success) {
        "Which commands fixed it?"
    } else {
        "Which commands mattered?"
    };
    let picked =
        prompt::several(question, listed.len(), &Typed::likely(listed)).unwrap_or_default();
    let Some(&last) = picked.last() else { return Ok(Vec::new()) };
    let Some(outcome) = outcome.or_else(|| prompt::outcome("How did it go?")) else {
        return Ok(Vec::new());
    };
    let was_tried_first = |(at, typed): (usize, &Typed)| {
        at < last && !picked.contains(&at) && typed.status.is_none_or(|status| status == 0)
    };
    let mut failed = Vec::new();
    if outcome == Outcome::Success && listed.iter().enumerate().any(was_tried_first) {
        failed = prompt::several("Which others were tried, and did not help?", listed.len(), &[])
            .unwrap_or_default();
        failed.retain(|at| !picked.contains(at));
    }
    let mut stored = store(app, problem, listed, &failed, Outcome::Failure).await?;
    // The first may have opened the incident.
    let incident = problem.incident.clone().or(stored.first().map(|first| first.incident.clone()));
    stored.extend(
        store(app, &Problem { incident, ..problem.clone() }, listed, &picked, outcome).await?,
    );
    Ok(stored)
}

/// Commands that worked are one fix. Those that did not have each failed.
pub async fn store(
    app: &App,
    problem: &Problem,
    listed: &[Typed],
    picked: &[usize],
    outcome: Outcome,
) -> Result<Vec<Recorded>> {
    let commands: Vec<_> = picked.iter().filter_map(|at| listed.get(*at)).collect();
    let is_one_fix = matches!(outcome, Outcome::Success | Outcome::Temporary);
    let mut stored = Vec::new();
    for steps in commands.chunks(if is_one_fix { commands.len().max(1) } else { 1 }) {
        stored.push(app.record_typed(problem, steps, outcome).await?);
    }
    Ok(stored)
}

/// Says what can be done next, and with `asks`, asks for the cause of an incident that is fixed.
pub async fn conclude(app: &App, stored: &[Recorded], asks: bool) -> Result<()> {
    let Some(last) = stored.last() else {
        output::aside("Nothing was stored.\n");
        return Ok(());
    };
    super::sync::warn_if_waiting(&last.store);
    if last.outcome == Outcome::Success {
        let catalogue = &app.config.catalogue;
        let mut steps = last.steps.iter().chain([&last.action]);
        if catalogue.is_built_in() || steps.any(|step| catalogue.find(step).is_none()) {
            output::note(&format!(
                "to let faildna run it next time: faildna promote {}",
                last.attempt
            ));
        }
        if asks {
            questions::at_the_close(app, &last.incident, None).await?;
        }
    }
    Ok(())
}

//! `record --from-history`: picking what was done from a shell's history.

use std::{path::PathBuf, time::Duration};

use faildna::{
    app::{App, Problem, SCHEMA, Typed, now},
    domain::{Incident, Outcome, Status},
    error::{Error, Result},
    ingest::shell_history,
};
use jiff::Timestamp;
use serde_json::json;

use super::{Context, Exit, mattered, output, prompt, render};

/// People are often at work before they open the incident, and after it closes.
const MARGIN: Duration = Duration::from_secs(30 * 60);
/// How far back to look when there is no incident yet.
const A_NIGHT: Duration = Duration::from_secs(6 * 3600);
/// Of a file without times.
const LAST_LINES: usize = 40;

pub struct Request {
    pub file: Option<PathBuf>,
    /// Numbers from the listing.
    pub keep: Option<String>,
    pub outcome: Option<Outcome>,
    pub cause: String,
}

pub async fn record(
    request: Request,
    mut problem: Problem,
    app: &App,
    context: &Context,
) -> Result<Exit> {
    let incident = app.assess(problem.clone()).await?.current().cloned();
    if let Some(incident) = &incident {
        problem.incident = Some(incident.key.to_string());
        problem.environment =
            incident.environment.clone().into_iter().chain(problem.environment).collect();
    }
    let files = request.file.map_or_else(|| context.variables.history_files(), |file| vec![file]);
    let listed = Typed::shortlist(typed_in(&files, hours_of(incident.as_ref())).await?);
    if listed.is_empty() {
        output::note("the history has no command from this incident's hours that changes anything");
        output::note("bash writes its history when it exits; `history -a` does so now");
        return Ok(Exit::Nothing);
    }
    let stored = match (&request.keep, request.outcome) {
        (Some(numbers), Some(outcome)) => {
            let picked = prompt::positions(numbers, listed.len()).map_err(|why| {
                Error::usage(format!("--keep: {why}")).hint("leave it out to see the list")
            })?;
            mattered::store(app, &problem, &listed, &picked, outcome).await?
        }
        _ if prompt::is_possible() => {
            mattered::ask(app, &problem, &listed, request.outcome).await?
        }
        _ => {
            let command = |(typed, number): (&Typed, usize)| json!({"number": number, "command": app.scrubbed_line(&typed.line), "at": typed.at, "exit": typed.status});
            let commands: Vec<_> = listed.iter().zip(1..).map(command).collect();
            context.print(&json!({"schema": SCHEMA, "commands": commands}), || {
                mattered::listing(app, &listed)
            });
            output::note("nothing was stored; add --keep NUMBERS and --outcome OUTCOME");
            return Ok(Exit::NeedsPerson);
        }
    };
    if let Some(last) = stored.last() {
        app.state_cause(&app.incident(&last.incident).await?, &request.cause).await?;
    }
    context.print(&json!({"schema": SCHEMA, "recorded": stored}), || {
        stored.iter().map(render::recorded).collect()
    });
    mattered::conclude(app, &stored, request.keep.is_none()).await?;
    Ok(if stored.is_empty() { Exit::NeedsPerson } else { Exit::Done })
}

fn hours_of(incident: Option<&Incident>) -> (Timestamp, Timestamp) {
    let now = now();
    let start = incident.and_then(|incident| incident.started_at);
    let closed = incident.filter(|incident| incident.status == Status::Closed);
    // One that was closed with nothing recorded has no known end.
    let end = closed.and_then(|one| {
        one.ended_at.or(one.fix().and_then(|fix| fix.at)).or(start?.checked_add(A_NIGHT).ok())
    });
    (
        start.map_or(now.checked_sub(A_NIGHT), |start| start.checked_sub(MARGIN)).unwrap_or(now),
        end.and_then(|end| end.checked_add(MARGIN).ok()).unwrap_or(Timestamp::MAX),
    )
}

async fn typed_in(files: &[PathBuf], (from, to): (Timestamp, Timestamp)) -> Result<Vec<Typed>> {
    if files.is_empty() {
        return Err(Error::new("there is no history of bash, zsh, fish or atuin")
            .hint("name the file with --history-file"));
    }
    let mut commands = Vec::new();
    for file in files {
        let mut own = match shell_history::read(file, from).await {
            Err(error) if files.len() > 1 => {
                output::warning(&error.to_string());
                continue;
            }
            read => read?,
        };
        let written = std::fs::metadata(file).and_then(|file| file.modified()).ok();
        let was_in_use =
            written.and_then(|at| Timestamp::try_from(at).ok()).is_none_or(|at| at >= from);
        if own.last().is_some_and(|last| last.at.is_none()) && was_in_use {
            output::note(&format!("{} has no times, so its last lines are listed", file.display()));
            own.drain(..own.len().saturating_sub(LAST_LINES));
            own.retain(|command| command.at.is_none_or(|at| from <= at));
        } else {
            own.retain(|command| command.at.is_some_and(|at| (from..=to).contains(&at)));
        }
        commands.extend(own);
    }
    // Of a command that a shell and atuin both kept, atuin's has the exit status and comes last.
    commands.sort_by_key(|command| (command.at, command.status.is_some()));
    let typed = |shell_history::Command { line, at, status }| Typed {
        line,
        at: at.map(|at: Timestamp| at.min(now())),
        status,
        ..Typed::default()
    };
    Ok(commands.into_iter().map(typed).collect())
}

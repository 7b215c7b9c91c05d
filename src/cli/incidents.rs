//! Finding out which incident a command is about, when its flags do not say.

use faildna::{
    app::{App, Problem, now},
    domain::{Incident, words},
    error::{Error, Result},
};

use super::{Context, args::ProblemArgs, prompt, render};

const MOST_LISTED: usize = 9;

/// The problem that `args` describe; else this shell's incident, or the one that is open.
pub async fn described_or_open(
    args: ProblemArgs,
    app: &App,
    context: &Context,
) -> Result<Option<Problem>> {
    let is_described = !args.is_empty();
    let Some(mut problem) = args.resolve(&app.config)? else { return Ok(None) };
    if is_described {
        return Ok(Some(problem));
    }
    if let Some(id) = context.variables.incident() {
        return Ok(Some(Problem { incident: Some(id.to_owned()), ..problem }));
    }
    let open = open_on(app, &problem).await?;
    match open.iter().filter(|incident| !incident.is_stale(now())).collect::<Vec<_>>().as_slice() {
        [only] => problem.incident = Some(only.key.to_string()),
        recent if !prompt::is_possible() => {
            let open = words::count(recent.len(), "incident");
            return Err(Error::usage(format!(
                "faildna cannot tell which incident this is for: {open} open"
            ))
            .hint("pass --incident ID, or the symptoms; `faildna status` shows what is open"));
        }
        _ => problem = ask(app, problem).await?,
    }
    Ok(Some(problem))
}

async fn open_on(app: &App, problem: &Problem) -> Result<Vec<Incident>> {
    app.open_incidents(Some(problem.service.as_str()).filter(|service| !service.is_empty())).await
}

/// One of the open incidents, or new symptoms.
pub async fn ask(app: &App, problem: Problem) -> Result<Problem> {
    let unknown = || Error::usage("no incident was given").hint("pass SYMPTOMS or --incident ID");
    let mut open = open_on(app, &problem).await?;
    open.truncate(MOST_LISTED);
    let row = |incident: &Incident| {
        vec![
            incident.id.clone(),
            incident.service.clone(),
            words::excerpt(incident.headline(), render::width() / 2),
        ]
    };
    let new = ["new", "", "another problem"].map(String::from).to_vec();
    let rows: Vec<_> = open.iter().map(row).chain([new]).collect();
    let at = if open.is_empty() {
        0
    } else {
        prompt::pick("Which incident?", &rows).ok_or_else(unknown)?
    };
    Ok(match open.get(at) {
        Some(incident) => Problem { incident: Some(incident.key.to_string()), ..problem },
        None => {
            Problem { symptoms: prompt::text("What was wrong?").ok_or_else(unknown)?, ..problem }
        }
    })
}

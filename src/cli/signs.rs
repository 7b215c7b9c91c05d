use faildna::{
    app::{App, Problem, SCHEMA},
    domain::{SignValues, words},
    error::{Error, Result},
    store::Access,
    wording,
};
use serde_json::json;

use super::{Context, Exit, args, output, render, signals};

/// Read the signs now, or say what they were at a past attempt
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna signs --service checkout
  faildna signs INC-87 --sign app_down=no --reason \"it was up, says the graph\"")]
pub struct Args {
    /// A past attempt, or an incident for all of its attempts
    #[arg(requires_all = ["sign", "reason"], conflicts_with_all = ["service", "env"])]
    id: Option<String>,
    /// What a sign was then: yes, no or unknown; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = args::sign, requires = "id")]
    sign: Vec<(String, Option<bool>)>,
    /// How you know; kept on the record
    #[arg(long, value_name = "TEXT", requires = "id")]
    reason: Option<String>,
    /// The service whose signs to read
    #[arg(long, short)]
    service: Option<String>,
    /// A fact about the environment, in place of its probe; repeatable
    #[arg(long, short, value_name = "KEY=VALUE", value_parser = args::pair)]
    env: Vec<(String, String)>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    if let Some(id) = &args.id {
        return note(
            &app,
            id,
            &args.sign.into_iter().collect(),
            &args.reason.unwrap_or_default(),
            context,
        )
        .await;
    }
    signals::forward(app.interrupt().clone());
    let service = args.service.unwrap_or_default();
    let problem = Problem {
        service: service.clone(),
        environment: args.env.into_iter().collect(),
        ..Problem::default()
    };
    let (measured, signs) = (app.read_signs(problem).await?, app.config.signs.of(&service));
    let description = |name: &str| signs.get(name).map_or("", |sign| &sign.description);
    let details = measured.0.iter().map(|(name, result)| {
        let why = result.as_ref().map_or_else(|why| why, |found| &found.basis);
        (name, json!({"description": description(name), "why": why}))
    });
    let details: std::collections::BTreeMap<_, _> = details.collect();
    let report = json!({"schema": SCHEMA, "service": service, "signs": measured.values(), "details": details});
    context.print(&report, || {
        render::table(measured.0.iter().map(|(name, result)| {
            let why = result.as_ref().map_or_else(|why| why, |found| &found.basis);
            let about = match description(name) {
                "" => why.clone(),
                description => format!("{description} ({why})"),
            };
            let value = result.as_ref().ok().map(|found| found.is_yes);
            vec![name.clone(), render::signs::value(value).replace('?', "unknown"), about]
        }))
    });
    if measured.0.is_empty() {
        output::note(
            "no sign is configured for this service; add some under [signs], or pass --service",
        );
    }
    Ok(Exit::Done)
}

async fn note(
    app: &App,
    id: &str,
    signs: &SignValues,
    reason: &str,
    context: &Context,
) -> Result<Exit> {
    let (incident, attempts) = match app.incident(id).await {
        Ok(incident) => (incident.clone(), incident.attempts),
        Err(_) => app.attempt(id).await.map(|(incident, attempt)| (incident, vec![attempt]))?,
    };
    if attempts.is_empty() {
        return Err(
            Error::usage(format!("{} has no attempt", incident.id)).hint("record one, with --sign")
        );
    }
    app.note_signs(&incident, &attempts, signs, reason).await?;
    let said: Vec<_> =
        signs.iter().map(|(name, value)| format!("{name}={}", wording::sign(*value))).collect();
    let what = format!(
        "Noted {} on {} in {}",
        said.join(" "),
        words::count(attempts.len(), "attempt"),
        incident.id
    );
    let ids: Vec<_> = attempts.iter().map(|attempt| &attempt.id).collect();
    context
        .changed(app, json!({"incident": incident.id, "attempts": ids, "changed": true}), &what)
        .await
}

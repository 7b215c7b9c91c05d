use faildna::{
    app::{DecideReport, DecideRequest, Decision, End, Problem},
    domain::Status,
    error::{Error, Result},
    store::Access,
};

use super::{
    Context, Exit,
    args::{self, Allowed, ProblemArgs},
    operator::Terminal,
    output, shell, signals,
};

/// Show the evidence, choose, ask, run, verify and record
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna decide \"503s, too many connections\" --service checkout
  amtool alert -o json | faildna decide --alert -
  faildna decide \"disk full\" --service db --yes
  faildna decide \"503s\" --action restart_service --override \"new cause\"")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Only advise: run nothing and store nothing
    #[arg(long, short = 'n')]
    dry_run: bool,
    /// Run one action that is marked use, without asking
    #[arg(long, short)]
    yes: bool,
    /// Propose this action, instead of the chooser's
    #[arg(long, short, value_name = "NAME")]
    action: Option<String>,
    /// A parameter of --action; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = args::pair, requires = "action")]
    param: Vec<(String, String)>,
    /// What else --yes may run; all but healthy need --action
    #[arg(long, value_delimiter = ',', value_name = "VERDICTS")]
    allow: Vec<Allowed>,
    /// Run --action once although it is marked avoid, on the record
    #[arg(long = "override", value_name = "REASON", requires = "action")]
    override_reason: Option<String>,
    /// The most matches that --json lists
    #[arg(long, value_name = "N", default_value_t = args::SHOWN)]
    limit: usize,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    if args.action.is_none() && args.allow.iter().any(|listed| *listed != Allowed::Healthy) {
        return Err(
            Error::usage("--allow is for an action that you name").hint("add --action NAME")
        );
    }
    let config = context.config()?;
    let Some(problem) = args.problem.resolve(&config)? else { return Ok(Exit::Nothing) };
    let may_write = !args.dry_run && (args.yes || super::prompt::is_possible());
    let app =
        context.open_with(config, if may_write { Access::Write } else { Access::Read }).await?;
    signals::forward(app.interrupt().clone());
    let mut request = DecideRequest {
        problem,
        dry_run: args.dry_run,
        yes: args.yes,
        action: args.action,
        params: args.param.into_iter().collect(),
        allow: args::allow(&args.allow),
        allows_healthy: args.allow.contains(&Allowed::Healthy),
        override_reason: args.override_reason,
    };
    let mut attempts = Vec::new();
    let mut decision = loop {
        let mut decision =
            app.decide(request.clone(), &mut Terminal::new(context.json, may_write)).await?;
        attempts.append(&mut decision.attempts);
        let Some(key) = decision.wants_shell.as_ref().map(ToString::to_string) else {
            break decision;
        };
        let problem =
            Problem { incident: Some(key.clone()), ..decision.assessment.problem.clone() };
        let problem = Problem { environment: request.problem.environment, ..problem };
        let stored =
            shell::work(&app, problem.clone(), context, true).await.unwrap_or_else(|error| {
                output::error(&error);
                Vec::new()
            });
        let incident = app.incident(&key).await?;
        attempts.extend(
            stored.iter().filter_map(|recorded| incident.attempt(&recorded.attempt)).cloned(),
        );
        if incident.status == Status::Closed {
            break Decision { end: End::Fixed, ..decision };
        }
        request = DecideRequest { problem, ..DecideRequest::default() };
    };
    if decision.end != End::Fixed && !attempts.is_empty() {
        decision.end = End::Unresolved;
    }
    decision.attempts = attempts;
    if context.json {
        output::json(&DecideReport::of(&decision, args.limit));
    }
    if let Some(id) = decision.incident.as_ref().filter(|_| decision.end == End::Declined) {
        output::note(&format!("{id} stays open; when it is over: faildna close {id}"));
    }
    if !decision.attempts.is_empty() {
        super::sync::warn_if_waiting(&app.store.status().await?);
    }
    Ok(decision.end.into())
}

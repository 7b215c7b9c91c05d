use faildna::{
    app::{DecideReport, DecideRequest, End},
    error::{Error, Result},
    store::Access,
};

use super::{
    Context, Exit,
    args::{self, Allowed, ProblemArgs},
    operator::Terminal,
    output, signals,
};

/// In an outage: show the evidence, choose, ask, run, verify and record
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
    let request = DecideRequest {
        problem,
        dry_run: args.dry_run,
        yes: args.yes,
        action: args.action,
        params: args.param.into_iter().collect(),
        allow: args::allow(&args.allow),
        allows_healthy: args.allow.contains(&Allowed::Healthy),
        override_reason: args.override_reason,
    };
    let decision = app.decide(request, &mut Terminal::new(context.json, may_write)).await?;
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

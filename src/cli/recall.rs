use faildna::{app::RecallReport, error::Result, store::Access};

use super::{
    Context, Exit,
    args::{self, ProblemArgs},
    output,
    render::evidence::{self, Detail},
};

/// Show the past incidents that match, and the verdict on each fix
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna recall \"503s, too many connections\" --service checkout
  faildna recall --alert alert.json --explain
  kubectl logs deploy/checkout --tail 20 | faildna recall -")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The most incidents to show; the verdicts rest on all of them
    #[arg(long, value_name = "N", default_value_t = args::SHOWN)]
    limit: usize,
    /// Say why each incident matched
    #[arg(long)]
    explain: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let config = context.config()?;
    let Some(problem) = args.problem.resolve(&config)? else { return Ok(Exit::Nothing) };
    let app = context.open_with(config, Access::Read).await?;
    let assessment = app.assess_to_list(problem, args.limit).await?;
    let detail = if args.explain { Detail::Explained } else { Detail::Attempts };
    context.print(&RecallReport::of(&assessment, args.limit), || {
        evidence::whole(&assessment, args.limit, detail)
    });
    assessment.notes().iter().for_each(|note| output::note(note));
    if assessment.store.is_void && !context.json {
        output::note("the memory is empty; `faildna ingest FOLDER` imports your postmortems");
    }
    Ok(if assessment.matches.is_empty() { Exit::Nothing } else { Exit::Done })
}

use std::path::{Path, PathBuf};

use faildna::{
    app::{Assessment, CheckReport, RunbookReport, StepReport, UnknownCommand},
    domain::words,
    error::{Error, Result},
    gate::{Allow, Refusal, Verdict},
    ingest::runbook::Runbook,
    store::Access,
};

use super::{
    Context, Exit,
    args::{self, Allowed, ProblemArgs},
    output,
    render::{self, evidence},
};

/// Give the verdict on one action as an exit code, for runbooks
#[derive(clap::Args)]
#[command(
    before_help = "Examples:
  faildna check \"503s\" --service checkout --action restart_service
  faildna check \"503s\" --allow review,untried -- systemctl restart checkout
  faildna check --runbook runbooks/checkout-503.md --service checkout",
    after_help = "Exit status: 0 use or allowed, 3 avoid, 4 review, 5 untried, 1 no memory.
With --runbook, that of the worst step; an untried step is 0.
A failure that names no action, or a degraded runbook check, gives 4."
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The catalogue action
    #[arg(long, short, value_name = "NAME")]
    action: Option<String>,
    /// A parameter of --action; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = args::pair, requires = "action")]
    param: Vec<(String, String)>,
    /// Report the failed and stale steps of a Markdown or shell runbook; its
    /// title stands in for missing symptoms
    #[arg(long, value_name = "FILE", conflicts_with_all = ["action", "command"])]
    runbook: Option<PathBuf>,
    /// What else exits with 0
    #[arg(long, value_delimiter = ',', value_name = "VERDICTS")]
    allow: Vec<Allowed>,
    /// A command line to look up in the catalogue; it is not run
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub async fn run(mut args: Args, context: &mut Context) -> Result<Exit> {
    if let Some(path) = args.runbook.take() {
        return check_runbook(&path, args, context).await;
    }
    // With --action, what follows -- can only be symptoms that start with a dash.
    if args.action.is_some() && args.problem.is_empty() {
        args.problem.symptoms = std::mem::take(&mut args.command);
    }
    if args.action.is_some() != args.command.is_empty() {
        return Err(Error::usage("check takes one thing to judge")
            .hint("pass --action NAME, --runbook FILE, or a command after --"));
    }
    let config = context.config()?;
    let Some(problem) = args.problem.resolve(&config)? else { return Ok(Exit::Nothing) };
    let (app, allow) = (context.open_with(config, Access::Read).await?, args::allow(&args.allow));
    let (assessment, answer) = match &args.action {
        Some(action) => {
            app.check(problem, action, &args.param.into_iter().collect(), allow).await?
        }
        None => app.check_command(problem, &args.command, allow).await?,
    };
    let report = CheckReport::of(&assessment, &answer, args::SHOWN);
    context.print(&report, || screen(&assessment, &report));
    print_notes(&assessment, allow);
    if answer.refusal() == Some(&Refusal::UnlinkedFailure) {
        report.refusal.iter().for_each(|refusal| output::note(refusal));
    }
    Ok(Exit::of_check(&answer))
}

async fn check_runbook(path: &Path, mut args: Args, context: &mut Context) -> Result<Exit> {
    let file = path.display().to_string();
    let runbook = Runbook::parse(&args::read(path)?, &file).map_err(|error| error.at(&file))?;
    if args.problem.is_empty() {
        if runbook.symptoms.is_empty() {
            return Err(Error::usage(format!("{file} has no title to take the symptoms from"))
                .hint("give them: faildna check SYMPTOMS --runbook FILE"));
        }
        args.problem.symptoms = vec![runbook.symptoms.clone()];
    }
    args.problem.service.get_or_insert_with(|| runbook.service.clone());
    let config = context.config()?;
    let Some(problem) = args.problem.resolve(&config)? else { return Ok(Exit::Nothing) };
    let (app, allow) = (context.open_with(config, Access::Read).await?, args::allow(&args.allow));
    let (assessment, report) = app.check_runbook(problem, &runbook, &file, allow).await?;
    context.print(&report, || runbook_screen(&assessment, &report));
    assessment.notes().iter().chain(&report.refusal).for_each(|note| output::note(note));
    if assessment.matches.is_empty() {
        output::note("no past incident matches these symptoms, so every step is untried");
    }
    Ok(match report.verdict {
        _ if report.allowed => Exit::Done,
        Verdict::Avoid => Exit::Avoid,
        _ => Exit::NeedsPerson,
    })
}

fn print_notes(assessment: &Assessment, allow: Allow) {
    assessment.notes().iter().chain(&assessment.relapse_hint()).for_each(|note| output::note(note));
    if assessment.is_degraded() && allow != Allow::default() && !allow.degraded {
        output::note("--allow is ignored in a degraded answer, unless it lists degraded");
    }
}

fn runbook_screen(assessment: &Assessment, report: &RunbookReport) -> String {
    let count = |verdict| report.steps.iter().filter(|step| step.verdict == verdict).count();
    // The place is never wrapped: editors and CI annotations look for FILE:LINE.
    let finding = |step: &StepReport| {
        let verdict = step.verdict.to_string().to_uppercase();
        let lines = [&step.text].into_iter().chain(&step.reasons);
        let place = format!("{}:{}: {verdict} {}", report.runbook, step.line, step.action);
        format!("{}\n", place.trim_end())
            + &lines.map(|line| render::labelled("    ", line)).collect::<String>()
    };
    let unknown = |command: &UnknownCommand| {
        format!("{}:{}: not in the catalogue\n", report.runbook, command.line)
            + &render::labelled("    ", &command.text)
    };
    let doubtful = report.steps.iter().filter(|step| step.verdict >= Verdict::Review);
    evidence::screen(&[
        evidence::heading(assessment),
        evidence::unlinked_failures(assessment) + &doubtful.map(finding).collect::<String>(),
        report.unknown_commands.iter().map(unknown).collect(),
        render::wrapped(&format!(
            "{} recognised: {} avoid, {} review, {} use, {} untried",
            words::count(report.steps.len(), "step"),
            count(Verdict::Avoid),
            count(Verdict::Review),
            count(Verdict::Use),
            count(Verdict::Untried)
        )),
    ])
}

fn screen(assessment: &Assessment, checked: &CheckReport) -> String {
    let reasons = if checked.reasons.is_empty() {
        "nothing is known about it".to_owned()
    } else {
        evidence::reason_lines(&checked.reasons)
    };
    let row = [checked.verdict.to_string().to_uppercase()]
        .into_iter()
        .chain(checked.action.clone())
        .chain([reasons]);
    evidence::screen(&[
        evidence::heading(assessment),
        evidence::unlinked_failures(assessment) + &render::table([row.collect()]),
    ])
}

//! One alert with two causes, through the real import and the real decide loop, in a throwaway memory.

mod shop;

use std::{path::Path, sync::Arc, time::Duration};

use faildna::{
    app::{
        Amendment, App, Assessment, DecideReport, DecideRequest, Decision, End, ImportRequest,
        Judgement, News, Operator, Problem, Reply, Unsure,
    },
    config::Config,
    domain::{Incident, Outcome},
    error::{Error, Result},
    exec::Plan,
    provider::http,
    store::{Access, Order},
};

use self::shop::{Culprit, Shop};
use super::{
    Context, Exit, args, operator::Terminal, output, progress::Bars, prompt, render, signals,
};

const POSTMORTEMS: [(&str, &str); 3] = [
    (
        "2025-11-20-checkout-pool.md",
        include_str!("../../../examples/postmortems/2025-11-20-checkout-pool.md"),
    ),
    (
        "2026-03-01-checkout-leak.md",
        include_str!("../../../examples/postmortems/2026-03-01-checkout-leak.md"),
    ),
    (
        "2026-05-09-search-certificate.md",
        include_str!("../../../examples/postmortems/2026-05-09-search-certificate.md"),
    ),
];
const SYMPTOMS: &str = "checkout 503s, \"too many connections\" from postgres";

/// See one alert with two causes, on a really broken service; keeps nothing
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna demo
  faildna demo --yes")]
pub struct Args {
    /// Answer the prompts itself, as it does without a terminal
    #[arg(long, short)]
    yes: bool,
    /// The demo's own actions and checks: one request to its service
    #[arg(long, hide = true)]
    call: Option<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    if let Some(target) = args.call {
        return call(&target).await;
    }
    let dir = tempfile::Builder::new().prefix("faildna-demo-").tempdir().map_err(cannot_set_up)?;
    let shop = Shop::start().await.map_err(cannot_set_up)?;
    let app = App::open(config(dir.path(), &shop)?, Access::Write).await?;
    signals::forward(app.interrupt().clone());
    let ended =
        story(&app, &shop, dir.path(), args.yes || !prompt::is_possible(), context.json).await;
    app.close().await;
    ended
}

fn config(dir: &Path, shop: &Shop) -> Result<Config> {
    let program = std::env::current_exe().map_err(cannot_set_up)?;
    // A short name keeps the commands on the screen readable.
    #[cfg(unix)]
    let program = std::os::unix::fs::symlink(&program, dir.join("faildna"))
        .map_or(program, |()| "./faildna".into());
    let text = include_str!("config.toml")
        .replace("\"PROGRAM\"", &serde_json::Value::from(program.to_string_lossy()).to_string())
        .replace("ADDRESS", &shop.address.to_string());
    // Nothing of the user's: not their config, their memory or their team.
    let kept = ["HF_ENDPOINT", "FAILDNA_MODEL_DIR"]
        .into_iter()
        .filter_map(|name| Some((name.to_owned(), std::env::var(name).ok()?)));
    let own = [
        ("FAILDNA_DATA_DIR", dir.to_string_lossy().into_owned()),
        ("FAILDNA_AUTHOR", "you".to_owned()),
    ];
    Config::parse(
        &text,
        &dir.join("config.toml"),
        &kept.chain(own.map(|(name, value)| (name.to_owned(), value))).collect(),
    )
}

async fn story(
    app: &App,
    shop: &Arc<Shop>,
    dir: &Path,
    is_automatic: bool,
    json: bool,
) -> Result<Exit> {
    let say = |text: &str| output::aside(&render::wrapped(text));
    say(
        "1. Importing three postmortems into a throwaway memory. In one, INC-87, a restart failed, and ending idle sessions worked.",
    );
    if app.interrupt().or(remember(app, dir)).await.transpose()?.is_none() {
        return Ok(Exit::NeedsPerson);
    }
    let night = async |culprit, cause| {
        shop.break_by(culprit).await;
        say(&format!("\n$ faildna decide '{SYMPTOMS}'\n"));
        outage(app, is_automatic, json, cause).await
    };
    say(
        "\n2. A service on this machine has just broken, with the same words as in INC-87. The cause is another: its own workers hang.",
    );
    let mut decision = night(Culprit::HungWorkers, "The workers deadlocked.").await?;
    if decision.end == End::Fixed {
        say("\n3. The same words again. This time the report job leaks connections.");
        decision = night(Culprit::ReportJob, "The nightly report job leaked connections.").await?;
    }
    if json {
        output::json(&DecideReport::of(&decision, args::SHOWN));
    } else if let Some(id) = &decision.incident {
        say(&format!("\nThe memory now holds what really happened.\n\n$ faildna show {id}"));
        output::result(&render::incident::full(&app.incident(id).await?, &[]));
    }
    say("\nThe demo's memory is deleted now. To start your own: faildna ingest FOLDER");
    Ok(decision.end.into())
}

async fn outage(
    app: &App,
    is_automatic: bool,
    json: bool,
    cause: &'static str,
) -> Result<Decision> {
    let problem = Problem {
        symptoms: SYMPTOMS.to_owned(),
        service: "checkout".to_owned(),
        ..Problem::default()
    };
    let request = DecideRequest { problem, ..DecideRequest::default() };
    let mut terminal = Terminal::new(json, !is_automatic);
    if is_automatic {
        app.decide(request, &mut Automatic { terminal, cause }).await
    } else {
        app.decide(request, &mut terminal).await
    }
}

async fn remember(app: &App, dir: &Path) -> Result<()> {
    let folder = dir.join("postmortems");
    std::fs::create_dir(&folder).map_err(cannot_set_up)?;
    POSTMORTEMS
        .iter()
        .try_for_each(|(name, text)| std::fs::write(folder.join(name), text))
        .map_err(cannot_set_up)?;
    let imported = app
        .import(
            &ImportRequest { paths: vec![folder], ..ImportRequest::default() },
            &Bars::default(),
        )
        .await?;
    imported.backlog.problem.iter().for_each(|problem| output::warning(&problem.to_string()));
    let bars = Bars::default();
    let mut pages = app.pages(Order::NewestFirst, &bars).await?;
    while let Some(page) = pages.next_page().await? {
        for incident in &page {
            vouch_for(app, incident).await?;
        }
    }
    Ok(())
}

/// What a person does with `faildna confirm`: vouch for each attempt, and name its action.
/// And with `faildna signs`: say what was measured that night.
async fn vouch_for(app: &App, incident: &Incident) -> Result<()> {
    for attempt in &incident.attempts {
        let links = app.config.catalogue.links(attempt, &incident.service);
        let action = links.first().map(|link| link.action.name.clone());
        app.confirm(incident, attempt, &Amendment { action, ..Amendment::default() }).await?;
    }
    if incident.id == "INC-87" {
        let signs = [("idle_sessions", true), ("workers_hung", false)]
            .map(|(name, value)| (name.to_owned(), Some(value)));
        app.note_signs(incident, &incident.attempts, &signs.into(), "the postmortem says so")
            .await?;
    }
    Ok(())
}

/// Says yes to each proposal, and believes the check.
struct Automatic {
    terminal: Terminal,
    cause: &'static str,
}

impl Operator for Automatic {
    fn is_present(&self) -> bool {
        true
    }

    fn tell(&mut self, news: News) {
        self.terminal.tell(news);
    }

    fn approve(&mut self, _: &Assessment, plan: Option<&Plan>) -> Reply {
        plan.map_or(Reply::No, |_| {
            output::aside("Run it? yes (the demo answers for you)");
            Reply::Yes
        })
    }

    fn cause(&mut self, _: &[String]) -> Option<String> {
        output::aside(&format!("What was the cause? {}", self.cause));
        Some(self.cause.to_owned())
    }

    fn judge(&mut self, unsure: Unsure) -> Judgement {
        if unsure == Unsure::StillFailing {
            Judgement::Outcome(Outcome::Failure)
        } else {
            Judgement::Later
        }
    }
}

async fn call(target: &str) -> Result<Exit> {
    let url = format!("http://{target}");
    if !http::is_loopback(&url) {
        return Err(
            Error::usage("--call reaches only the demo's own service").hint("run `faildna demo`")
        );
    }
    let failed = |why: String| Error::new(why).hint("run `faildna demo`");
    let response =
        http::client(&url).map_err(failed)?.get(&url).timeout(Duration::from_secs(5)).send().await;
    let response = response.map_err(|error| failed(http::describe(error)))?;
    let has_failed = !response.status().is_success();
    output::result(&response.text().await.unwrap_or_default());
    Ok(Exit::error_if(has_failed))
}

fn cannot_set_up(error: std::io::Error) -> Error {
    Error::new(format!("cannot set up the demo: {error}"))
        .hint("it needs a writable temporary folder and a loopback port")
}

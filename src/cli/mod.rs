//! The command line. Each subcommand has a file; what they print is in `render`.

mod args;
mod backtest;
mod cause;
mod check;
mod close;
mod completions;
mod confirm;
mod decide;
mod demo;
mod doctor;
mod exit;
mod export;
mod forget;
mod help;
mod history;
mod hook;
mod incidents;
mod ingest;
mod init;
mod list;
mod loading;
mod mattered;
mod mcp;
mod merge;
mod note;
mod operator;
mod output;
mod picks;
mod progress;
mod promote;
mod prompt;
mod questions;
mod recall;
mod record;
mod reindex;
mod render;
mod report;
mod retract;
mod run;
mod serve;
mod shell;
mod show;
mod signals;
mod signs;
mod spool;
mod status;
mod sync;

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use clap::{Parser, Subcommand};
use exit::Exit;
use faildna::{
    app::App,
    config::{Config, Variables},
    error::{Error, Result},
    store::Access,
};
use futures_util::{FutureExt, future::LocalBoxFuture};

/// Remembers what was tried in past incidents, and withholds what failed
#[derive(Parser)]
#[command(
    name = "faildna",
    version,
    max_term_width = 80,
    disable_help_subcommand = true,
    before_help = "Examples:
  faildna demo
  faildna ingest ./postmortems
  faildna decide \"503s, too many connections\" --service checkout",
    after_help = "Exit status:
  0 done        3 avoid                5 untried, nothing recalled or chosen
  1 error       4 review, declined,    6 an action ran, and the problem is not
  2 usage         or needs a person      known to be gone"
)]
struct Cli {
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    /// The config file [default: FAILDNA_CONFIG, else the user's]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Global options")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Decide(decide::Args),
    Recall(recall::Args),
    Record(record::Args),
    Check(check::Args),
    Signs(signs::Args),
    Shell(shell::Args),
    Run(run::Args),
    Status(status::Args),
    Note(note::Args),
    Ingest(ingest::Args),
    List(list::Args),
    Show(show::Args),
    Close(close::Args),
    Report(report::Args),
    Promote(promote::Args),
    Confirm(confirm::Args),
    Retract(retract::Args),
    Merge(merge::Args),
    Forget(forget::Args),
    Export(export::Args),
    Init(init::Args),
    Doctor(doctor::Args),
    Demo(demo::Args),
    Sync(sync::Args),
    Reindex(reindex::Args),
    Backtest(backtest::Args),
    Serve(serve::Args),
    Mcp(mcp::Args),
    Hook(hook::Args),
    Completions(completions::Args),
}

/// What every subcommand is given.
struct Context {
    json: bool,
    config_flag: Option<PathBuf>,
    variables: Variables,
    /// Kept so that it is closed however the subcommand ends.
    opened: Option<Arc<App>>,
}

impl Context {
    fn config(&self) -> Result<Config> {
        Config::load(self.config_flag.as_deref(), &self.variables)
    }

    async fn open(&mut self, access: Access) -> Result<Arc<App>> {
        self.open_with(self.config()?, access).await
    }

    async fn open_with(&mut self, config: Config, access: Access) -> Result<Arc<App>> {
        Ok(Arc::clone(self.opened.insert(Arc::new(App::open(config, access).await?))))
    }

    /// Prints a result: as JSON if that was asked for, else as `text` renders it.
    fn print(&self, result: &impl serde::Serialize, text: impl FnOnce() -> String) {
        if self.json { output::json(result) } else { output::result(&text()) }
    }

    /// Reports a change to the memory, and whether the team has it.
    async fn changed(&self, app: &App, mut fields: serde_json::Value, what: &str) -> Result<Exit> {
        let status = app.store.status().await?;
        if let Some(fields) = fields.as_object_mut() {
            fields.shift_insert(0, "schema".to_owned(), faildna::app::SCHEMA.into());
            fields.insert("store".to_owned(), serde_json::json!(status));
        }
        self.print(&fields, || render::done(what, &status));
        sync::warn_if_waiting(&status);
        Ok(Exit::Done)
    }
}

/// Boxed one by one: as one future, all of them would be on the stack at every poll.
fn dispatch(command: Command, context: &mut Context) -> LocalBoxFuture<'_, Result<Exit>> {
    match command {
        Command::Decide(args) => Box::pin(decide::run(args, context)),
        Command::Recall(args) => Box::pin(recall::run(args, context)),
        Command::Record(args) => Box::pin(record::run(args, context)),
        Command::Check(args) => Box::pin(check::run(args, context)),
        Command::Signs(args) => Box::pin(signs::run(args, context)),
        Command::Shell(args) => Box::pin(shell::run(args, context)),
        Command::Run(args) => Box::pin(run::run(args, context)),
        Command::Status(args) => Box::pin(status::run(args, context)),
        Command::Note(args) => Box::pin(note::run(args, context)),
        Command::Report(args) => Box::pin(report::run(args, context)),
        Command::Promote(args) => Box::pin(promote::run(args, context)),
        Command::Hook(_) => Box::pin(hook::run(context).map(Ok)),
        Command::Ingest(args) => Box::pin(ingest::run(args, context)),
        Command::List(args) => Box::pin(list::run(args, context)),
        Command::Show(args) => Box::pin(show::run(args, context)),
        Command::Close(args) => Box::pin(close::run(args, context)),
        Command::Confirm(args) => Box::pin(confirm::run(args, context)),
        Command::Retract(args) => Box::pin(retract::run(args, context)),
        Command::Merge(args) => Box::pin(merge::run(args, context)),
        Command::Forget(args) => Box::pin(forget::run(args, context)),
        Command::Export(_) => Box::pin(export::run(context)),
        Command::Init(args) => Box::pin(init::run(args, context)),
        Command::Doctor(doctor::Args { wait_for: Some(section), .. }) => {
            Box::pin(async move { loading::wait_for(&section, context).await })
        }
        Command::Doctor(args) => Box::pin(doctor::run(args, context)),
        Command::Demo(args) => Box::pin(demo::run(args, context)),
        Command::Sync(args) => Box::pin(sync::run(args, context)),
        Command::Reindex(_) => Box::pin(reindex::run(context)),
        Command::Backtest(args) => Box::pin(backtest::run(args, context)),
        Command::Serve(args) => Box::pin(serve::run(args, context)),
        Command::Mcp(_) => Box::pin(mcp::run(context)),
        Command::Completions(args) => Box::pin(async move { completions::run(&args, context) }),
    }
}

pub fn main() -> ExitCode {
    let cli = match help::try_parse::<Cli>() {
        Ok(cli) => cli,
        // To a coding agent, 2 means "block this command".
        Err(error) if error.use_stderr() && hook::is_called() => {
            return hook::misused(&error).into();
        }
        Err(error) => return output::usage(&error).into(),
    };
    loading::wait_in_the_background(cli.config.clone());
    let mut context = Context {
        json: cli.json,
        config_flag: cli.config,
        variables: Variables::of_process(),
        opened: None,
    };
    // Prompts block this thread, so the workers keep a lease alive and hear signals meanwhile.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let ended =
        runtime.map_err(|error| Error::new(format!("cannot start: {error}"))).and_then(|runtime| {
            let ended = runtime.block_on(dispatch(cli.command, &mut context));
            context.opened.iter().for_each(|app| runtime.block_on(app.close()));
            // A name lookup or a read that never returns must not keep the process alive.
            runtime.shutdown_background();
            ended
        });
    // Freeing the model takes longer than letting the system do it.
    std::mem::forget(context);
    let exit = ended.and_then(output::delivered).unwrap_or_else(|error| {
        output::error(&error);
        Exit::from(error.blame)
    });
    exit.into()
}

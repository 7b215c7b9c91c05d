//! The operations, one to a file. The command line, HTTP and MCP are thin layers over these.

mod amend;
mod asked;
mod assess;
mod backtest;
mod calibration;
mod causes;
mod check;
mod compare;
mod curate;
mod decide;
mod describe;
mod doctor;
mod embedding;
mod folded;
mod guard;
mod guesses;
mod health;
mod holding;
mod import;
mod intake;
mod journal;
mod lookup;
mod matched;
mod nominees;
mod open;
mod opening;
mod pages;
mod passages;
mod posting;
mod problem;
mod recall;
mod record;
mod relapse;
mod reopen;
mod report;
mod runbook;
mod same_as;
mod shortlist;
mod signs;
mod stand_ins;
mod steps;
mod stored_secrets;
pub mod story;
mod trends;
mod typed;
mod watch;
mod wordings;

use std::sync::{Arc, Mutex, PoisonError};

use asked::Asked;
pub use assess::{Assessment, Gap};
pub use backtest::{Backtest, Replayed};
pub use causes::{Cause, Fit};
pub use curate::Amendment;
pub use decide::{
    DecideRequest, Decision, End, Judgement, News, Operator, Proposal, Question, Reply, Unattended,
    Unsure,
};
pub use doctor::{Finding, Level};
pub use embedding::Backlog;
pub use guard::Objection;
pub use guesses::{Check, Guess, MISREAD, Stake};
pub use holding::Held;
pub use import::{
    Change, Extract, Ignored, ImportRequest, Imported, Preview, Remark, RemarkKind, ReusedId,
    read_with_model,
};
pub use intake::{Firing, Handled, Taken};
use jiff::Timestamp;
pub use journal::fresh_key;
pub use matched::{Match, Repeats};
pub use pages::Pages;
pub use posting::Channel;
pub use problem::Problem;
pub use record::{RecordRequest, Recorded};
pub use report::{
    CheckReport, DecideReport, IncidentReport, ReasonReport, RecallReport, SCHEMA, SHOWN,
    ShowReport, StatusReport, TriedReport,
};
pub use runbook::{RunbookReport, StepReport, UnknownCommand};
pub use stored_secrets::Removal;
pub use trends::{Tally, Trends};
pub use typed::Typed;
pub use watch::Watch;

use crate::{
    config::Config,
    domain::{Environment, Secrets, Stamp},
    embed::Embedder,
    error::Result,
    exec::{Interrupt, Runner},
    provider::Provider,
    store::{Access, Store},
};

pub struct App {
    pub config: Arc<Config>,
    pub store: Store,
    embedder: Arc<Embedder>,
    model: Option<Arc<Provider>>,
    runner: Runner,
    /// The config's, and those that this request has given or probed.
    secrets: Mutex<Secrets>,
    /// Shared by a server's requests.
    kept: Option<Arc<folded::Kept>>,
}

impl App {
    pub async fn open(config: Config, access: Access) -> Result<Self> {
        let embedder = Embedder::new(&config.embedding);
        Ok(Self {
            store: Store::open(&config, access, embedder.name()).await?,
            model: config.model.clone().map(Provider::new).map(Arc::new),
            runner: Runner {
                dir: config.command_dir().map(Into::into),
                interrupt: Interrupt::default(),
            },
            embedder: Arc::new(embedder),
            secrets: Mutex::new(config.secrets()),
            config: Arc::new(config),
            kept: None,
        })
    }

    /// The same memory and models, for one of several requests that run side by side. What it
    /// learns about the team database is its own, so no other request can clear its "degraded".
    pub fn for_request(&self) -> Self {
        Self {
            config: Arc::clone(&self.config),
            store: self.store.for_request(),
            embedder: Arc::clone(&self.embedder),
            model: self.model.clone(),
            runner: self.runner.clone(),
            secrets: Mutex::new(self.config.secrets()),
            kept: Some(self.kept.clone().unwrap_or_default()),
        }
    }

    /// For one of several tasks of a request: it knows the secrets that the request has learnt.
    pub fn for_task(&self) -> Self {
        Self { secrets: Mutex::new(self.secrets()), ..self.for_request() }
    }

    /// Raising it stops whatever command is running, and the wait for a model.
    pub fn interrupt(&self) -> &Interrupt {
        &self.runner.interrupt
    }

    pub async fn close(&self) {
        self.store.close().await;
    }

    fn secrets(&self) -> Secrets {
        self.secrets.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn learn_secrets(&self, values: &Environment, service: &str) {
        let mut secrets = self.secrets.lock().unwrap_or_else(PoisonError::into_inner);
        secrets.learn_all(values);
        secrets.disregard(service);
    }

    fn stamp(&self) -> Stamp {
        Stamp { author: self.config.author.clone(), at: Some(now()) }
    }
}

/// To the second, which is all that a record needs.
pub fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}

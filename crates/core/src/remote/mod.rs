//! The operations as HTTP and MCP callers get them: advice, and unconfirmed records.

mod alert;
mod operation;
mod probes;
mod record;
mod request;

use std::{sync::Arc, time::Duration};

pub use alert::Delivery;
use futures_util::future::BoxFuture;
pub use operation::{Operation, report_schema};
use serde::Serialize;
use serde_json::{Map, Value, json};
use tokio::sync::{Mutex, MutexGuard, Semaphore};

use crate::{
    app::{
        App, CheckReport, DecideReport, DecideRequest, Problem, RecallReport, SCHEMA, ShowReport,
        Unattended,
    },
    domain::{Incident, scrub, time, words},
    error::{Blame, Error},
    progress::Silent,
    store::Depth,
};

/// How many requests are worked on together. The others wait their turn.
const AT_ONCE: u32 = 16;
const LONGEST_QUEUEING: Duration = Duration::from_secs(60);
const LONGEST_WORK: Duration = Duration::from_secs(60);
const WRITE_LOCKS: usize = 32;

/// Why a request got no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Request,
    NotFound,
    /// The same request may succeed later.
    Unavailable,
    /// The verdicts on an alert could not be posted.
    NotPosted,
    Internal,
}

#[derive(Debug, Clone)]
pub struct Refused {
    pub fault: Fault,
    pub error: Error,
}

pub type Answer<T> = Result<T, Refused>;

impl Fault {
    fn of(self, error: Error) -> Refused {
        Refused { fault: self, error }
    }
}

impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        if error.blame == Blame::Failure { Fault::Internal } else { Fault::Request }.of(error)
    }
}

fn callers_fault(mut error: Error) -> Error {
    error.blame = Blame::Usage;
    error
}

/// An error as callers read it.
pub fn error_json(error: &Error) -> Value {
    json!({
        "schema": SCHEMA,
        "error": scrub::text(&error.message),
        "next": error.hint.as_deref().map(scrub::text),
    })
}

pub struct Remote {
    app: App,
    shared: Arc<Shared>,
}

/// What all requests have in common.
struct Shared {
    request_schemas: [Map<String, Value>; Operation::ALL.len()],
    turns: Arc<Semaphore>,
    /// Two first reports of one outage must not open an incident each.
    write_locks: [Mutex<()>; WRITE_LOCKS],
    unacknowledged: record::Unacknowledged,
}

impl Remote {
    pub fn new(app: &App) -> Arc<Self> {
        let shared = Arc::new(Shared {
            request_schemas: Operation::ALL.map(Operation::request_schema),
            turns: Arc::new(Semaphore::new(AT_ONCE as usize)),
            write_locks: Default::default(),
            unacknowledged: record::Unacknowledged::default(),
        });
        Arc::new(Self { app: app.for_request(), shared })
    }

    fn for_request(&self) -> Self {
        Self { app: self.app.for_request(), shared: Arc::clone(&self.shared) }
    }

    /// The report that `--json` would print. `caller` is the author of what is recorded.
    pub fn call(
        &self,
        operation: Operation,
        request: Value,
        caller: String,
    ) -> BoxFuture<'_, Answer<String>> {
        Box::pin(async move {
            let remote = self.for_request();
            self.in_turn(async move {
                let [recall, check, decide, record, show, status] = &remote.shared.request_schemas;
                match operation {
                    Operation::Recall => {
                        to_json(remote.recall(request::read(request, recall)?).await)
                    }
                    Operation::Check => to_json(remote.check(request::read(request, check)?).await),
                    Operation::Decide => {
                        to_json(remote.decide(request::read(request, decide)?).await)
                    }
                    Operation::Record => {
                        to_json(remote.record(request::read(request, record)?, caller).await)
                    }
                    Operation::Show => to_json(remote.show(request::read(request, show)?).await),
                    Operation::Status => {
                        let request::Status { service } = request::read(request, status)?;
                        to_json(Ok(remote
                            .app
                            .status(service.as_deref().filter(|name| !name.is_empty()))
                            .await?))
                    }
                }
            })
            .await
        })
    }

    /// Waits for the work that is under way, and starts no more.
    pub async fn finish(&self) {
        let _all = self.shared.turns.acquire_many(AT_ONCE).await;
        self.shared.turns.close();
    }

    /// Runs `work` as a task of its own, so that a caller who hangs up cannot stop it halfway.
    async fn in_turn<T: Send + 'static>(
        &self,
        work: impl Future<Output = Answer<T>> + Send + 'static,
    ) -> Answer<T> {
        let work = Box::pin(work);
        let waited =
            tokio::time::timeout(LONGEST_QUEUEING, Arc::clone(&self.shared.turns).acquire_owned());
        let Ok(Ok(turn)) = waited.await else {
            let error = Error::new("faildna is too busy, or is stopping").hint("try again");
            return Err(Fault::Unavailable.of(error));
        };
        let task = tokio::spawn(async move {
            let _turn = turn;
            work.await
        });
        match tokio::time::timeout(LONGEST_WORK, task).await {
            Ok(Ok(answer)) => answer,
            Ok(Err(_)) => {
                Err(Error::new("the request crashed").hint("please report this bug").into())
            }
            Err(_) => Err(Fault::Unavailable.of(Error::new(format!(
                "there was no answer within {}",
                time::span(LONGEST_WORK)
            ))
            .hint("a write may still complete, so retry it under the same idempotency key"))),
        }
    }

    /// Always in one order, so that two requests never wait for each other.
    async fn write_locks(&self, services: &[&str]) -> Vec<MutexGuard<'_, ()>> {
        let sum =
            |service: &&str| words::fold(service.trim()).bytes().map(usize::from).sum::<usize>();
        let wanted: Vec<_> = services.iter().map(|service| sum(service) % WRITE_LOCKS).collect();
        let mut guards = Vec::new();
        for (at, lock) in self.shared.write_locks.iter().enumerate() {
            if wanted.contains(&at) {
                guards.push(lock.lock().await);
            }
        }
        guards
    }

    /// The caller's problem, safe to probe, and notes on the probes that are not run.
    async fn problem(&self, fields: request::ProblemFields) -> Answer<(Problem, Vec<String>)> {
        let mut problem = fields.resolve(&self.app.config)?.checked()?;
        if let Some(id) = &problem.incident {
            let incident = self.incident(id).await?;
            // An earlier caller may have chosen it, so it is checked like this one's.
            if problem.service.is_empty() {
                incident.known_service().clone_into(&mut problem.service);
            }
        }
        Ok(probes::withhold_unsafe(problem, &self.app.config))
    }

    async fn incident(&self, id: &str) -> Answer<Incident> {
        self.app.store.contact(Depth::Brief, &Silent).await;
        self.app.find_incident(id).await?.ok_or_else(|| {
            let error = Error::new(format!("no incident has the id {:?}", words::excerpt(id, 60)));
            Fault::NotFound.of(error.hint("take one from `recall` or `status`"))
        })
    }

    async fn show(&self, request: request::Show) -> Answer<ShowReport> {
        Ok(ShowReport::of(&self.incident(&request.id).await?, request.story, crate::app::now()))
    }

    async fn recall(&self, request: request::Recall) -> Answer<RecallReport> {
        let (problem, notes) = self.problem(request.problem).await?;
        let assessment = self.app.assess_to_list(problem, request.limit).await?;
        let mut report = RecallReport::of(&assessment, request.limit);
        report.notes.extend(notes);
        Ok(report)
    }

    async fn check(&self, request: request::Check) -> Answer<CheckReport> {
        let allow = request.allow();
        let (problem, notes) = self.problem(request.about.problem).await?;
        let (assessment, checked) = match (&request.action, &request.command) {
            (Some(action), None) => {
                self.app.check(problem, action, &request.params.0, allow).await?
            }
            (None, Some(command)) if !command.is_empty() => {
                self.app.check_command(problem, command, allow).await?
            }
            _ => {
                let error = Error::usage("check takes one thing to judge");
                return Err(error.hint("give `action` or `command`").into());
            }
        };
        let mut report = CheckReport::of(&assessment, &checked, request.about.limit);
        report.recall.notes.extend(notes);
        Ok(report)
    }

    async fn decide(&self, request: request::Decide) -> Answer<DecideReport> {
        let (problem, notes) = self.problem(request.about.problem).await?;
        let advice = DecideRequest { problem, dry_run: true, ..DecideRequest::default() };
        let mut decision = self.app.decide(advice, &mut Unattended).await?;
        decision.notes.extend(notes);
        Ok(DecideReport::of(&decision, request.about.limit))
    }
}

fn to_json(report: Answer<impl Serialize>) -> Answer<String> {
    serde_json::to_string(&report?)
        .map_err(|error| Error::new(format!("cannot write the answer: {error}")).into())
}

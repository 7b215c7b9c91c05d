//! Ollama loads a model at its first request, and aborts the load if the client hangs up. A model
//! that takes longer to load than `timeout` would never answer, so someone else has to wait for it.

use std::{
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use super::Job;

pub(super) const LONGEST_LOAD: Duration = Duration::from_secs(180);

type Waiter = Box<dyn Fn(Job) + Send + Sync>;
static WAITER: OnceLock<Waiter> = OnceLock::new();

/// Names who takes over when a request is given up. It has to outlive the command.
pub fn leave_slow_loads_to(waiter: impl Fn(Job) + Send + Sync + 'static) {
    drop(WAITER.set(Box::new(waiter)));
}

/// What this process knows of one model.
#[derive(Debug, Default)]
pub(super) struct Loading {
    has_answered: AtomicBool,
    handed_over: Mutex<Option<Instant>>,
}

impl Loading {
    pub fn has_answered(&self) -> bool {
        self.has_answered.load(Ordering::Relaxed)
    }

    pub fn watch(&self, job: Job) -> Request<'_> {
        Request { loading: self, job, is_waiting: true }
    }
}

/// Hands the load over if it is dropped unanswered, whichever timeout did that.
pub(super) struct Request<'a> {
    loading: &'a Loading,
    job: Job,
    is_waiting: bool,
}

impl Request<'_> {
    pub fn end(mut self, is_answered: bool) {
        self.loading.has_answered.fetch_or(is_answered, Ordering::Relaxed);
        self.is_waiting = false;
    }
}

impl Drop for Request<'_> {
    fn drop(&mut self) {
        if self.is_waiting
            && let (Some(waiter), Ok(mut last)) = (WAITER.get(), self.loading.handed_over.lock())
            && last.is_none_or(|last| last.elapsed() > LONGEST_LOAD)
        {
            *last = Some(Instant::now());
            waiter(self.job);
        }
    }
}

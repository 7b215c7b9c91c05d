//! The OpenAI-compatible API, as Qwen, OpenAI, Ollama and llama.cpp each speak it.

mod chat;
mod embeddings;
mod failure;
pub mod http;
mod loading;

use std::{sync::Arc, time::Duration};

use backon::{ExponentialBuilder, Retryable};
pub use chat::{Message, json_objects};
pub use failure::{Cause, Failure};
pub use loading::leave_slow_loads_to;
use loading::{LONGEST_LOAD, Loading};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use crate::{
    config::{Dialect, Endpoint},
    domain::{scrub, time},
};

/// 2,048 vectors of 3,072 numbers, with room to spare.
const LARGEST_ANSWER: usize = 192 << 20;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// How long a call may take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// Someone is waiting: the configured timeout covers the call and its retries.
    Brief,
    /// An import: throttling, which usually clears within a minute, is waited out.
    Long,
}

/// What a model is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Chat,
    Embedding,
}

impl Job {
    /// Of the config.
    pub fn section(self) -> &'static str {
        match self {
            Self::Chat => "model",
            Self::Embedding => "embedding",
        }
    }

    fn path(self) -> &'static str {
        match self {
            Self::Chat => "chat/completions",
            Self::Embedding => "embeddings",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Provider {
    loading: Arc<Loading>,
    endpoint: Endpoint,
    client: std::sync::OnceLock<Result<reqwest::Client, String>>,
}

impl Provider {
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint, client: std::sync::OnceLock::new(), loading: Arc::default() }
    }

    pub fn name(&self) -> &str {
        &self.endpoint.name
    }

    pub fn timeout(&self) -> Duration {
        self.endpoint.timeout
    }

    fn loads_on_demand(&self) -> bool {
        self.endpoint.dialect == Dialect::Ollama
    }

    /// `doctor` waits for a model to load, and for nothing else.
    pub fn patience_for_a_check(&self) -> Patience {
        if self.loads_on_demand() { Patience::Long } else { Patience::Brief }
    }

    /// Waits until the model has been loaded, by asking for as little as possible.
    pub async fn load(&self, job: Job) -> Result<(), Failure> {
        let body = match job {
            Job::Chat => json!({
                "model": self.name(), "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1,
            }),
            Job::Embedding => json!({"model": self.name(), "input": ["Hi"]}),
        };
        self.send(job, &body, LONGEST_LOAD, LARGEST_ANSWER).await.map(drop)
    }

    /// The configured timeout has passed without an answer.
    pub fn timed_out(&self) -> Failure {
        let failure = silence(self.timeout());
        if !self.loads_on_demand() {
            return failure;
        }
        let hint = "if Ollama was loading the model, that goes on in the background";
        Failure::new(failure.cause, &format!("{failure} ({hint})"))
    }

    async fn post(
        &self,
        job: Job,
        mut body: Value,
        patience: Patience,
        largest: usize,
    ) -> Result<Value, Failure> {
        scrub::json(&mut body);
        let timeout = self.endpoint.timeout;
        let (first_pause, throttled_retries, each, whole) = match patience {
            // The limit on the whole comes first, so that a silence has one outcome.
            Patience::Brief => (Duration::from_millis(200), 2, timeout * 2, timeout),
            Patience::Long => {
                let may_load = self.loads_on_demand() && !self.loading.has_answered();
                let each = (timeout * 6).max(if may_load { LONGEST_LOAD } else { Duration::ZERO });
                (Duration::from_millis(500), 7, each, each + Duration::from_secs(120))
            }
        };
        let backoff = ExponentialBuilder::new()
            .with_min_delay(first_pause)
            .with_max_delay(LONGEST_PAUSE)
            .with_max_times(throttled_retries);
        let mut faults = 0;
        let retried = (|| self.send(job, &body, each, largest))
            .retry(backoff)
            .when(|failure| {
                faults += u8::from(failure.cause == Cause::Fault);
                failure.cause == Cause::Throttled || (failure.cause == Cause::Fault && faults <= 2)
            })
            .adjust(|failure, pause| {
                pause.map(|pause| {
                    failure.retry_after.map_or(pause, |asked| asked.clamp(pause, LONGEST_PAUSE))
                })
            });
        let request = self.loads_on_demand().then(|| self.loading.watch(job));
        let answer = tokio::time::timeout(whole, retried).await.map_err(|_| match patience {
            Patience::Brief => self.timed_out(),
            Patience::Long => silence(whole),
        })?;
        if let Some(request) = request {
            request.end(answer.is_ok());
        }
        answer
    }

    async fn send(
        &self,
        job: Job,
        body: &Value,
        limit: Duration,
        largest: usize,
    ) -> Result<Value, Failure> {
        let endpoint = &self.endpoint;
        let client = self.client.get_or_init(|| http::client(&endpoint.base_url));
        let client = client.as_ref().map_err(|why| Failure::new(Cause::Unavailable, why))?;
        let mut request =
            client.post(format!("{}/{}", endpoint.base_url, job.path())).timeout(limit).json(body);
        if let Some(key) = &endpoint.key {
            request = request.bearer_auth(key.expose_secret());
        } else if let Some(variable) =
            endpoint.key_variable.as_ref().filter(|_| !http::is_loopback(&endpoint.base_url))
        {
            return Err(Failure::new(Cause::Unavailable, &format!("{variable} is not set")));
        }
        let lost = |error: reqwest::Error| match error {
            error if error.is_timeout() => silence(limit),
            error if error.is_connect() => Failure::new(Cause::Unavailable, &http::describe(error)),
            error => Failure::new(Cause::Fault, &http::describe(error)),
        };
        let mut response = request.send().await.map_err(lost)?;
        let mut answer = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(lost)? {
            answer.extend_from_slice(&chunk);
            if answer.len() > largest {
                return Err(Failure::new(Cause::Unavailable, "the answer is far too long"));
            }
        }
        if !response.status().is_success() {
            return Err(Failure::of_response(
                response.status(),
                response.headers(),
                &answer,
                endpoint,
                job,
            ));
        }
        serde_json::from_slice(&answer)
            .map_err(|_| Failure::new(Cause::Unavailable, "the answer is not JSON; check base_url"))
    }
}

pub fn silence(limit: Duration) -> Failure {
    Failure::new(Cause::Unavailable, &format!("no answer within {}", time::span(limit)))
}

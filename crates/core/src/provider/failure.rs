//! Which errors are worth another try.

use std::{fmt, time::Duration};

use reqwest::{StatusCode, header::HeaderMap};
use secrecy::ExposeSecret;
use serde_json::Value;

use super::{Job, http};
use crate::{
    config::{Dialect, Endpoint, OPENAI_CHAT_MODEL},
    domain::{scrub, words},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// A rate limit: wait, and try again.
    Throttled,
    /// A server error or a dropped connection, which may pass.
    Fault,
    /// This request will never do, though another may.
    Rejected,
    /// No request will do for now: no key, no credit, no such model, no answer.
    Unavailable,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
    pub(super) retry_after: Option<Duration>,
}

impl Failure {
    pub fn new(cause: Cause, message: &str) -> Self {
        Self { cause, message: words::excerpt(&scrub::text(message), 240), retry_after: None }
    }

    pub(super) fn of_response(
        status: StatusCode,
        headers: &HeaderMap,
        body: &[u8],
        endpoint: &Endpoint,
        job: Job,
    ) -> Self {
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        // Gemini puts its error in a list.
        let error = body.get("error").or(body.pointer("/0/error")).unwrap_or(&body);
        let field = |name| error.get(name).and_then(Value::as_str).unwrap_or_default();
        let (code, mut message) =
            (field("code"), error.as_str().unwrap_or(field("message")).to_owned());
        if let Some(key) = &endpoint.key {
            message = message.replace(key.expose_secret(), scrub::REDACTED);
        }
        let said = format!("{code} {} {message}", field("type")).to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| said.contains(word));
        // The same code is a token rate for Qwen, and an unpaid bill for OpenAI.
        let is_unpaid = says(&["arrearage", "billoverdue", "commoditynotpurchased"])
            || (says(&["free"]) && says(&["quota", "tier"]))
            || (says(&["insufficient_quota"]) && endpoint.dialect != Dialect::Qwen);
        // A parameter can be deprecated too.
        let is_retired = status == StatusCode::GONE
            || status.is_client_error()
                && says(&[&endpoint.name.to_lowercase(), "model_"])
                && says(&["deprecated", "decommissioned", "retired", "shut down", "no longer"])
                && !says(&["parameter"]);
        let is_unknown = says(&["model_not_found", "modelnotfound"])
            || status == StatusCode::NOT_FOUND && says(&["model"]);
        if is_retired || is_unknown {
            let advice = about_the_model(endpoint, job, is_retired);
            let message = format!("{advice} (HTTP {} {code} {message})", status.as_u16());
            return Self::new(Cause::Unavailable, &message);
        }
        let cause = match status.as_u16() {
            _ if is_unpaid => Cause::Unavailable,
            429 => Cause::Throttled,
            400 | 413 | 422 => Cause::Rejected,
            // llama.cpp's answer to a long input, which no retry mends.
            500 if says(&["too large", "batch size"]) => Cause::Rejected,
            408 | 500 | 502..=599 => Cause::Fault,
            _ => Cause::Unavailable,
        };
        let advice = match (status.as_u16(), endpoint.key_variable.as_deref()) {
            (401, Some(variable)) if endpoint.dialect == Dialect::Qwen => {
                format!(" (check {variable} and its region)")
            }
            (401, variable) => format!(" (check {})", variable.unwrap_or("api_key_env")),
            _ => String::new(),
        };
        Self {
            retry_after: http::retry_after(headers),
            ..Self::new(cause, &format!("HTTP {} {code}{advice} {message}", status.as_u16()))
        }
    }
}

fn about_the_model(endpoint: &Endpoint, job: Job, is_retired: bool) -> String {
    let fault = match endpoint.dialect {
        _ if is_retired => "the provider has retired this model",
        Dialect::Ollama => return format!("Ollama lacks it: run `ollama pull {}`", endpoint.name),
        _ => "this model is retired, misspelt or closed to this key",
    };
    let then = match job {
        Job::Embedding => ", then run `faildna reindex`".to_owned(),
        Job::Chat if endpoint.name.starts_with("gpt-") && endpoint.name != OPENAI_CHAT_MODEL => {
            format!(", such as {OPENAI_CHAT_MODEL}")
        }
        Job::Chat => String::new(),
    };
    format!("{fault}: set another `name` under [{}]{then}", job.section())
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

//! Instant queries over Prometheus's HTTP API.

use secrecy::ExposeSecret;
use serde_json::Value;

use crate::{config::Prometheus, provider::http};

const MOST_BYTES: usize = 4 << 20;

pub(super) struct Client {
    server: Prometheus,
    http: Result<reqwest::Client, String>,
}

impl Client {
    pub fn new(server: &Prometheus) -> Self {
        Self { server: server.clone(), http: http::client(server.url.expose_secret()) }
    }

    /// The latest value of each series. The caller bounds the wait.
    pub async fn query(&self, query: &str) -> Result<Vec<f64>, String> {
        let mut url = reqwest::Url::parse(self.server.url.expose_secret())
            .map_err(|error| error.to_string())?;
        url.set_path(&format!("{}/api/v1/query", url.path().trim_end_matches('/')));
        url.query_pairs_mut().append_pair("query", query);
        let mut request = self.http.as_ref().map_err(Clone::clone)?.get(url);
        if let Some(token) = &self.server.token {
            request = request.bearer_auth(token.expose_secret());
        }
        let mut response = request.send().await.map_err(http::describe)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(http::describe)? {
            body.extend_from_slice(&chunk);
            if body.len() > MOST_BYTES {
                return Err("Prometheus answered with over 4 MiB; aggregate the query".to_owned());
            }
        }
        let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
        match answer.get("error").and_then(Value::as_str) {
            Some(error) => Err(format!("Prometheus refused it: {error}")),
            None if !response.status().is_success() => {
                Err(format!("Prometheus answered {}", response.status()))
            }
            None => series(&answer).ok_or_else(|| {
                "the answer is not a Prometheus result; check prometheus.url".to_owned()
            }),
        }
    }
}

fn series(answer: &Value) -> Option<Vec<f64>> {
    let number = |sample: &Value| sample.get(1)?.as_str()?.parse().ok();
    // A native histogram has no one value.
    let latest = |series: &Value| {
        let sample = series.get("value").or_else(|| series.get("values")?.as_array()?.last());
        sample.and_then(number).unwrap_or(f64::NAN)
    };
    let result = answer.pointer("/data/result")?;
    match answer.pointer("/data/resultType")?.as_str()? {
        "vector" | "matrix" => Some(result.as_array()?.iter().map(latest).collect()),
        "scalar" => Some(vec![number(result)?]),
        _ => None,
    }
}

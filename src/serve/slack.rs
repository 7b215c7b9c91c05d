//! Posting to a Slack-compatible webhook, at the pace that Slack allows.

use std::time::Duration;

use faildna::{
    app::{Assessment, Channel},
    domain::time,
    error::{Error, Result},
    provider::http,
};
use reqwest::{StatusCode, redirect::Policy};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use tokio::{
    sync::Mutex,
    time::{Instant, sleep_until, timeout_at},
};

use super::post::message;

const LONGEST_POST: Duration = Duration::from_secs(5);
const BETWEEN_POSTS: Duration = Duration::from_secs(1);
/// How long a post may wait for its turn. Its delivery, and its service's other alerts, wait too.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// A longer `Retry-After` is not believed.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const MOST_REDIRECTS: usize = 3;
const SETTING: &str = "FAILDNA_NOTIFY_URL or serve.notify_url";

pub struct Slack {
    /// Whoever has it can post, so it is in no message.
    url: SecretString,
    client: reqwest::Client,
    /// Locked until a post is answered, so that a 429 holds back those behind it.
    next_turn: Mutex<Instant>,
}

impl Slack {
    pub fn new(url: SecretString) -> Result<Self> {
        if !reqwest::Url::parse(url.expose_secret())
            .is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
        {
            return Err(Error::new("the notify URL is not an http or https URL")
                .hint(format!("check {SETTING}")));
        }
        // Any other redirect drops the message. Slack sends an unknown webhook to a page of help.
        let keeping_the_body = Policy::custom(|redirect| {
            let keeps_it = matches!(redirect.status().as_u16(), 307 | 308);
            match keeps_it && redirect.previous().len() <= MOST_REDIRECTS {
                true => redirect.follow(),
                false => redirect.stop(),
            }
        });
        let client = http::builder(url.expose_secret()).redirect(keeping_the_body).build();
        let client = client.map_err(|error| {
            Error::new(format!("cannot prepare to post: {}", http::describe(error)))
                .hint("check the system's certificates")
        })?;
        Ok(Self { url, client, next_turn: Mutex::new(Instant::now()) })
    }

    async fn send(&self, body: &Value) -> Result<(), String> {
        let deadline = Instant::now() + LONGEST_WAIT;
        let mut next_turn = (timeout_at(deadline, self.next_turn.lock()).await)
            .map_err(|_| "too many posts are waiting for the channel")?;
        while *next_turn <= deadline {
            sleep_until(*next_turn).await;
            let request = self.client.post(self.url.expose_secret()).timeout(LONGEST_POST);
            let response = request.json(body).send().await;
            *next_turn = Instant::now() + BETWEEN_POSTS;
            let response = response.map_err(http::describe)?;
            match response.status() {
                status if status.is_success() => return Ok(()),
                StatusCode::TOO_MANY_REQUESTS => {
                    let asked = http::retry_after(response.headers()).unwrap_or_default();
                    *next_turn = Instant::now() + asked.clamp(BETWEEN_POSTS, LONGEST_PAUSE);
                }
                status if status.is_redirection() => {
                    return Err(format!(
                        "the channel answered {status}, a redirect, as Slack does for an unknown webhook"
                    ));
                }
                status => return Err(format!("the channel answered {status}")),
            }
        }
        let left = next_turn.duration_since(Instant::now()).as_secs() + 1;
        Err(format!(
            "the channel's rate limit lasts another {}",
            time::span(Duration::from_secs(left))
        ))
    }
}

impl Channel for Slack {
    async fn post(&self, incident: &str, assessment: &Assessment) -> Result<()> {
        let body = json!({"text": message(incident, assessment), "unfurl_links": false});
        self.send(&body).await.map_err(|why| {
            Error::new(format!(
                "incident {incident} is open, but its verdicts were not posted: {why}"
            ))
            .hint(format!("the next delivery tries again; check {SETTING}"))
        })
    }
}

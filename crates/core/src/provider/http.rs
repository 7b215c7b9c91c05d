//! The HTTP client that every outgoing request uses.

use std::{error::Error as _, net::IpAddr, time::Duration};

use reqwest::header::HeaderMap;

/// A client for requests to `url`, trusting the system's certificates.
pub fn client(url: &str) -> Result<reqwest::Client, String> {
    builder(url).build().map_err(describe)
}

pub fn builder(url: &str) -> reqwest::ClientBuilder {
    // A second installation fails, and changes nothing.
    #[expect(deprecated, reason = "the other provider takes minutes to compile")]
    drop(rustls::crypto::ring::default_provider().install_default());
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("faildna/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(5));
    if is_loopback(url) {
        builder = builder.no_proxy();
        // Reading the system's certificates takes longer than a local server does to answer.
        if url.starts_with("http:") {
            builder = builder.tls_certs_only([]);
        }
    }
    builder
}

/// How long a server asks to be left alone, in any of the ways to say it.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    let span = |number: &str, unit: f64| {
        Duration::try_from_secs_f64(number.parse::<f64>().ok()? * unit).ok()
    };
    let until = |date: &str| {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok()?;
        Some(Duration::try_from(date.duration_since(jiff::Timestamp::now())).unwrap_or_default())
    };
    // Hugging Face: `RateLimit: "resolvers";r=0;t=55`.
    let reset = || header("ratelimit")?.split(';').find_map(|part| part.trim().strip_prefix("t="));
    (header("retry-after-ms").and_then(|number| span(number, 0.001)))
        .or_else(|| header("retry-after").and_then(|text| span(text, 1.0).or_else(|| until(text))))
        .or_else(|| span(reset()?, 1.0))
}

pub fn is_loopback(url: &str) -> bool {
    let url = reqwest::Url::parse(url).ok();
    url.as_ref().and_then(reqwest::Url::host_str).is_some_and(|host| {
        host == "localhost"
            || host
                .trim_matches(['[', ']'])
                .parse::<IpAddr>()
                .is_ok_and(|address| address.is_loopback())
    })
}

/// The root cause, and never the URL, which may hold a secret.
pub fn describe(error: reqwest::Error) -> String {
    let host = error.url().and_then(|url| url.host_str()).map(str::to_owned);
    let error = error.without_url();
    let cause = std::iter::successors(error.source(), |cause| (*cause).source()).last();
    let cause = cause.map_or_else(|| error.to_string(), ToString::to_string);
    host.map_or(cause.clone(), |host| format!("{host}: {cause}"))
}

//! `faildna serve` under 32 clients on loopback: `cargo bench --bench serve -- [SECONDS]`.
//!
//! A quarter of the requests write. Then one webhook brings a thousand alerts.
//! It fails on any error, and on any lost or doubled write.
//! With `FAILDNA_TEST_DATABASE_URL` the memory is a new team database on that server.
#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    clippy::panic,
    reason = "it fails by panicking"
)]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/serve/server.rs"]
mod server;
#[path = "../tests/support/mod.rs"]
mod support;

use std::{
    collections::BTreeSet,
    process::{Command, ExitCode},
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use serde_json::{Value, json};
use server::Server;
use support::{Sandbox, block_on, postgres, tools};

const CLIENTS: usize = 32;
const FLOOD: usize = 1000;
const SERVICES: usize = 20;
const MEMORY_SAMPLES: u32 = 6;
const PARTS: [&str; 10] = [
    "postgres", "redis", "kafka", "nginx", "etcd", "vault", "mysql", "envoy", "rabbitmq", "haproxy",
];
const TROUBLES: [&str; 10] = [
    "refuses new connections, the pool is exhausted",
    "is out of disk space and rejects writes",
    "was killed for lack of memory",
    "has an expired TLS certificate",
    "replication lag keeps growing",
    "cannot resolve its peers in DNS",
    "is throttled with CPU saturated",
    "crashes on start after the upgrade",
    "serves stale data",
    "rejects the password with 401",
];
const ACTIONS: [&str; 4] = ["restart", "rollback", "scale", "failover"];

/// The `number`th of a hundred outages.
fn outage(number: usize) -> Value {
    let number = number % (PARTS.len() * TROUBLES.len());
    let symptoms = format!("{} {}", PARTS[number % PARTS.len()], TROUBLES[number / PARTS.len()]);
    json!({"symptoms": symptoms, "service": format!("service{}", number % SERVICES)})
}

#[derive(Default)]
struct Tally {
    latencies: Vec<Duration>,
    acknowledged: Vec<String>,
    errors: Vec<String>,
}

async fn client(server: &Server, number: usize, deadline: Instant) -> Tally {
    let (http, mut tally) = (server.client(), Tally::default());
    for turn in (number..).take_while(|_| Instant::now() < deadline) {
        let action = ACTIONS[turn / 4 % ACTIONS.len()];
        let (path, fields) = match turn % 4 {
            0 => ("/v1/recall", json!({})),
            1 => ("/v1/check", json!({"action": action})),
            2 => ("/v1/decide", json!({})),
            _ => ("/v1/record", json!({"action": action, "outcome": "temporary"})),
        };
        let body = support::with(outage(number * 7 + turn * 13), fields);
        let (request, started) = (http.post(server.url(path)).json(&body), Instant::now());
        let answer = async {
            request
                .timeout(Duration::from_secs(150))
                .send()
                .await?
                .error_for_status()?
                .bytes()
                .await
        };
        match answer.await {
            Ok(report) if path == "/v1/record" => {
                let report: Value = serde_json::from_slice(&report).unwrap();
                tally.acknowledged.push(report["attempt"].as_str().unwrap().to_owned());
            }
            // Parsing the others would take the cores that the server is measured on.
            Ok(report) => assert!(report.starts_with(b"{\"schema\"")),
            Err(error) => tally.errors.push(error.to_string()),
        }
        tally.latencies.push(started.elapsed());
    }
    tally
}

/// Resident memory in MiB, at even steps.
fn watch_memory(server: &Server, length: Duration) -> Vec<u64> {
    let sample = |_| {
        std::thread::sleep(length / MEMORY_SAMPLES);
        let process = server.process.id().to_string();
        let kibibytes = std::fs::read_to_string(format!("/proc/{process}/status"))
            .map(|status| status.split("VmRSS:").nth(1).unwrap().to_owned())
            .or_else(|_| tools::run(Command::new("ps").args(["-o", "rss=", "-p", &process])));
        kibibytes.unwrap().split_whitespace().next().unwrap().parse::<u64>().unwrap() / 1024
    };
    (0..MEMORY_SAMPLES).map(sample).collect()
}

fn seeded_memory() -> Sandbox {
    let sandbox = match std::env::var_os("FAILDNA_TEST_DATABASE_URL") {
        Some(_) => postgres::member(&postgres::team().unwrap(), ""),
        None => Sandbox::new(""),
    };
    let past = |number: usize| {
        let attempts = json!([{"action": ACTIONS[number % ACTIONS.len()], "outcome": "failure"}]);
        support::with(outage(number), json!({"id": format!("INC-{number}"), "attempts": attempts}))
    };
    sandbox.ingest(&(0..PARTS.len() * TROUBLES.len()).map(past).collect::<Vec<_>>());
    sandbox
}

fn attempt_ids(sandbox: &Sandbox) -> BTreeSet<String> {
    let attempts = sandbox
        .export()
        .into_iter()
        .flat_map(|incident| incident["attempts"].as_array().cloned().unwrap());
    attempts.map(|attempt| attempt["id"].as_str().unwrap().to_owned()).collect()
}

/// The seconds that one delivery takes, with an alert for each of a thousand services.
fn flood(server: &Server) -> f64 {
    let alert = |number: usize| {
        let [part, other, third] = [1, 10, 100].map(|step| PARTS[number / step % PARTS.len()]);
        let service = format!("{part}-{other}-{third}");
        json!({
            "labels": {"alertname": "TargetDown", "service": service, "instance": format!("10.0.0.{}:9100", number % 250)},
            "annotations": {"summary": format!("{service} {}", TROUBLES[number % 7])},
        })
    };
    let delivery = json!({"status": "firing", "alerts": (0..FLOOD).map(alert).collect::<Vec<_>>()});
    let started = Instant::now();
    let answer = server.post("/v1/webhook", &delivery).ok();
    let seconds = started.elapsed().as_secs_f64();
    let opened =
        answer["alerts"].as_array().unwrap().iter().filter(|one| one["status"] == "opened");
    assert_eq!(opened.count(), FLOOD);
    seconds
}

fn main() -> ExitCode {
    let seconds = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(60);
    let (length, sandbox) = (Duration::from_secs(seconds), seeded_memory());
    let (seeded, server, started) =
        (attempt_ids(&sandbox), Server::start(&sandbox), Instant::now());
    let (tallies, memory) = std::thread::scope(|scope| {
        let memory = scope.spawn(|| watch_memory(&server, length));
        let clients = (0..CLIENTS).map(|number| client(&server, number, started + length));
        (block_on(join_all(clients)), memory.join().unwrap())
    });
    let elapsed = started.elapsed();
    let flooded = flood(&server);
    // Killed outright: what was acknowledged must not depend on a clean stop.
    drop(server);

    let stored = &attempt_ids(&sandbox) - &seeded;
    let acknowledged: BTreeSet<_> =
        tallies.iter().flat_map(|tally| tally.acknowledged.clone()).collect();
    let (lost, extra) = ((&acknowledged - &stored).len(), (&stored - &acknowledged).len());
    let errors: Vec<_> = tallies.iter().flat_map(|tally| &tally.errors).collect();
    let mut latencies: Vec<_> = tallies.iter().flat_map(|tally| tally.latencies.clone()).collect();
    latencies.sort_unstable();
    let percentile = |percent: usize| {
        latencies.get(latencies.len() * percent / 100).map_or(0, Duration::as_millis)
    };

    println!("{CLIENTS} clients for {:.0} s", elapsed.as_secs_f64());
    println!(
        "requests   {}, {:.0} a second",
        latencies.len(),
        latencies.len() as f64 / elapsed.as_secs_f64()
    );
    println!("latency    p50 {} ms, p99 {} ms", percentile(50), percentile(99));
    println!("errors     {}", errors.len());
    println!("writes     {} acknowledged, {lost} lost, {extra} unacknowledged", acknowledged.len());
    println!("webhook    {FLOOD} alerts in {flooded:.1} s");
    println!("RSS (MiB)  {memory:?}");
    errors.iter().take(5).for_each(|error| eprintln!("error: {error}"));
    eprint!("{}", sandbox.read("serve.log"));
    if errors.is_empty() && lost + extra == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

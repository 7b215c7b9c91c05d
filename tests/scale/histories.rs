//! Random histories of one problem. Most incidents are of a few common kinds, so that the one which
//! decides a verdict is rare, and may be of any age.

use proptest::{collection::vec, option, prelude::*, sample::select};
use serde_json::{Value, json};

use super::hours_ago;

pub const CONFIG: &str = r#"
[environment]
postgres = "16"

[signs.down]
run = ["sh", "-c", "exit $(cat down)"]
[signs.full]
run = ["sh", "-c", "exit $(cat full)"]

[actions.restart_app]
treats = ["down"]
aliases = ["bounce"]
run = ["true"]
[actions.flush_redis]
treats = ["full"]
run = ["true"]
[actions.roll_back]
run = ["true"]
hold_for = "6h"
[actions.drain_host]
run = ["echo", "{host}"]
params.host = { type = "text", pattern = "[a-z0-9-]+" }
[actions.fail_over]
run = ["true"]
[actions.warm_cache]
run = ["true"]
[actions.fail_over_warm]
steps = ["fail_over", "warm_cache"]
"#;
const ACTIONS: [&str; 9] = [
    "restart_app",
    "bounce",
    "flush_redis",
    "roll_back",
    "drain_host",
    "fail_over",
    "warm_cache",
    "fail_over_warm",
    "rang the vendor",
];
/// The first two are one problem, the third names another port, and the last only looks alike.
pub const WORDINGS: [&str; 4] = [
    "checkout returns 503s on web-{host}, {count} connections refused by db-1:5432",
    "{count} connections refused by db-2:5432, checkout on web-{host} returns 503s",
    "checkout returns 503s on web-{host}, {count} connections refused by db-1:6432",
    "checkout returns 429s on web-{host}, {count} connections refused by db-1:5432",
];

pub fn worded(wording: &str, host: usize, count: usize) -> String {
    wording.replace("{host}", &host.to_string()).replace("{count}", &count.to_string())
}

fn attempt(outcomes: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let rarely = |chance| prop::bool::weighted(chance);
    let parts =
        (select(&ACTIONS[..]), select(outcomes), rarely(0.1), rarely(0.15), rarely(0.1), 1..3);
    parts.prop_map(|(action, outcome, is_unconfirmed, ran, has_steps, host)| {
        let mut attempt = json!({"action": action, "outcome": outcome, "ran": ran});
        if is_unconfirmed {
            (attempt["confirmed"], attempt["basis"]) = (json!(false), json!("remote"));
        }
        if action == "drain_host" {
            attempt["params"] = json!({"host": format!("web-{host}")});
        } else if has_steps && action == "flush_redis" {
            attempt["steps"] = json!([{"action": "roll_back"}, {"action": action}]);
        }
        attempt
    })
}

/// An incident without its id, words and time.
fn kind(outcomes: &'static [&'static str]) -> impl Strategy<Value = Value> + Clone {
    let parts = (
        select(&[0, 0, 0, 1, 1, 2, 3][..]),
        select(&["checkout", "checkout", "checkout", "Checkout", "search", "mail", ""][..]),
        select(&["16", "16", "16", "15", "14", ""][..]),
        [option::weighted(0.8, any::<bool>()), option::weighted(0.8, any::<bool>())],
        select(&["", "", "a leak", "a bad release"][..]),
        prop::bool::weighted(0.1),
        vec(attempt(outcomes), 0..4),
    );
    let build = |(wording, service, postgres, [down, full], cause, is_open, attempts): (
        usize,
        _,
        _,
        [_; 2],
        _,
        _,
        _,
    )| {
        json!({
            "symptoms": WORDINGS[wording], "service": service, "environment": {"postgres": postgres},
            "signs": {"down": down, "full": full}, "cause": cause, "attempts": attempts,
            "status": if is_open { "open" } else { "closed" },
        })
    };
    parts.prop_map(build).boxed()
}

/// Native records, with the ids `H-0` and up.
pub fn history(length: usize) -> impl Strategy<Value = Vec<Value>> {
    let common = vec(kind(&["success", "success", "success", "success", "unknown"]), 6);
    let rare = kind(&["failure", "failure", "harmful", "temporary", "success", "success"]);
    let page =
        (option::weighted(0.07, rare), 0..6_usize, 1..40_usize, 1000..9000_usize, -30..2400_i64);
    (common, vec(page, length)).prop_map(|(common, pages)| {
        let record =
            |(number, (rare, kind, host, count, age)): (usize, (Option<Value>, usize, _, _, _))| {
                let mut record = rare.unwrap_or_else(|| common[kind].clone());
                record["id"] = json!(format!("H-{number}"));
                record["symptoms"] =
                    json!(worded(record["symptoms"].as_str().unwrap(), host, count));
                // No two at one moment, and none near the edge of a hold.
                let at = hours_ago(age) - jiff::SignedDuration::from_secs(1200 + number as i64);
                record["started_at"] = json!(at);
                for attempt in record["attempts"].as_array_mut().unwrap() {
                    attempt["at"] = json!(at);
                }
                record
            };
        pages.into_iter().enumerate().map(record).collect()
    })
}

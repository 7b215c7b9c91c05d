//! A stream of real outages, met by ten arms whose memories grow as it goes.
//!
//!     cargo bench --bench gameday -- [--seed N] [--outages N] [--arm PART,PART] [FLAG...]
//!
//! The shop, its faults and its runbook are model-written. `--first-faults` leaves out those that
//! the rules were not tuned on, `--lessons` plays fixes of two steps and relapses instead, and
//! `--log` lists each night. The rules were tuned on the first faults, with seeds 1 and 2.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "as in a test")]

mod arms;
mod faults;
mod later_faults;
mod later_shop;
mod lessons;
mod operator;
mod oracle;
mod outage;
mod report;
mod runbook;
mod shop;
mod stage;
mod stream;
mod supervisor;
#[path = "../../tests/support/mod.rs"]
mod support;

use arms::ARMS;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Result {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let has = |flag: &str| args.iter().any(|arg| arg == flag);
    let value = |flag: &str| args.iter().skip_while(|arg| *arg != flag).nth(1);
    if let Some(role) = value(shop::ROLE_FLAG) {
        shop::play(role);
    }
    let later = if has("--first-faults") { &[] } else { later_faults::FAULTS };
    let faults: Vec<_> = faults::FAULTS.iter().chain(later).collect();
    let seed = value("--seed").map_or(Ok(3), |seed| seed.parse())?;
    let count = value("--outages")
        .map_or(Ok(if has("--lessons") { 48 } else { 150 }), |count| count.parse())?;
    let nights = if has("--lessons") {
        stream::nights_of_lessons(seed, count)
    } else {
        stream::nights(&faults, seed, count)
    };
    let is_wanted = |arm: &&arms::Arm| {
        value("--arm").is_none_or(|parts| parts.split(',').any(|part| arm.name.contains(part)))
    };
    let arms: Vec<_> = ARMS.iter().filter(is_wanted).collect();
    let played = std::thread::scope(|scope| {
        let threads: Vec<_> = arms.iter().map(|arm| scope.spawn(|| arm.play(&nights))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or(Err("it panicked".into())))
            .collect::<Vec<_>>()
    });
    // One arm's accident must not cost the others' half hour.
    let (finished, broken): (Vec<_>, Vec<_>) =
        arms.into_iter().zip(played).partition(|(_, played)| played.is_ok());
    let (arms, played): (Vec<_>, Vec<_>) =
        finished.into_iter().map(|(arm, played)| (arm, played.unwrap())).unzip();
    if has("--log") {
        report::log(&arms, &nights, &played);
    }
    if has("--lessons") {
        report::lessons(&arms, &nights, &played)
    } else {
        report::tables(&arms, &nights, &played)
    }
    broken.into_iter().try_for_each(|(arm, played)| {
        played.map(drop).map_err(|error| format!("{}: {error}", arm.name).into())
    })
}

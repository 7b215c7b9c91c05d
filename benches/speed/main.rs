//! Whole cold processes, side by side, on generated incidents.
//!
//!     cargo bench --bench speed -- [SECTION...] [NAME=NUMBER...]
//!
//! The sections are [`SECTIONS`], and the names those of [`Options`].
//! The stores stay in `target/tmp/speed`; `ingest` makes them
//! anew. A wrong or degraded answer fails the run. A missed speed target is only reported.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "as in a test")]

mod embed;
mod history;
mod hook;
mod ingest;
mod measure;
mod pages;
mod python;
mod recall;
mod server;
mod signs;
mod stores;
#[path = "../../tests/support/mod.rs"]
mod support;
mod team;
mod vectors;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Section = fn(&Options) -> Result;

/// `ingest` is first because it leaves the stores that the others read.
const SECTIONS: [(&str, Section); 10] = [
    ("ingest", ingest::run),
    ("recall", recall::run),
    ("embed", embed::run),
    ("team", team::run),
    ("signs", signs::run),
    ("hook", hook::run),
    ("pages", pages::run),
    ("whole", pages::whole),
    ("backtest", pages::backtest),
    ("server", server::run),
];

struct Options {
    /// Incidents in the two big stores.
    medium: usize,
    large: usize,
    /// Incidents in the store whose wordings repeat.
    pages: usize,
    /// Timed runs of each kind of `recall`.
    rounds: usize,
    /// Texts to embed.
    texts: usize,
    /// Queries to check against brute force.
    queries: usize,
}

fn main() -> Result {
    let mut options = Options {
        medium: 10_000,
        large: 100_000,
        pages: 1_000_000,
        rounds: 7,
        texts: 256,
        queries: 16,
    };
    let mut wanted = Vec::new();
    for arg in std::env::args().skip(1).filter(|arg| arg != "--bench") {
        let (name, number) = arg.split_once('=').unwrap_or((&arg, ""));
        let option = match name {
            "medium" => &mut options.medium,
            "large" => &mut options.large,
            "pages" if !number.is_empty() => &mut options.pages,
            "rounds" => &mut options.rounds,
            "texts" => &mut options.texts,
            "queries" => &mut options.queries,
            _ if SECTIONS.iter().any(|(section, _)| *section == arg) => {
                wanted.push(arg);
                continue;
            }
            _ => return Err(format!("{arg} is neither a section nor an option").into()),
        };
        *option = number.parse::<std::num::NonZero<usize>>()?.get();
    }
    let build = if cfg!(debug_assertions) { "UNOPTIMISED" } else { "optimised" };
    println!("{build} build, {} cores", measure::cores());
    for (name, run) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            let (result, seconds) = measure::timed(|| run(&options));
            result?;
            println!("({name} took {seconds:.0} s)");
        }
    }
    Ok(())
}

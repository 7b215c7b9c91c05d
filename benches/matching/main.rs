//! How well incidents are ranked and marked `same`, beside BM25, vectors and their hybrid.
//!
//!     cargo bench --bench matching -- [PART]... [--tuning] [--misses] [--uncalibrated]
//!
//! The parts are recurrences, short, languages, postmortems, duplicates, alerts and literal.
//! Recurrences and rare words are held out by organisation; the other cases alternate. `--tuning`
//! hides the held-out figures, and `--misses` lists the tuning cases that went wrong. The embedder
//! is the config's.

mod alerts;
mod corpus;
mod duplicates;
mod embedder;
mod languages;
mod literal;
mod memory;
mod postmortems;
mod recurrences;
mod report;
mod short;

use std::path::PathBuf;

use embedder::Embedder;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let parts: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    let corpus =
        std::env::var_os("FAILDNA_CORPUS").map_or("../shared/corpus".into(), PathBuf::from);
    if !corpus.is_dir()
        && ["recurrences", "postmortems", "duplicates", "alerts", "literal"].into_iter().any(wanted)
    {
        println!("skipped: no corpus at {}; set FAILDNA_CORPUS", corpus.display());
        return Ok(());
    }
    let mut embedder = Embedder::load()?;
    if wanted("recurrences") {
        recurrences::run(&corpus, &mut embedder)?;
    }
    if wanted("short") {
        short::run(&mut embedder)?;
    }
    if wanted("languages") {
        languages::run(&mut embedder)?;
    }
    if wanted("postmortems") {
        postmortems::run(&corpus, &mut embedder)?;
    }
    if wanted("duplicates") {
        duplicates::run(&corpus, &mut embedder)?;
    }
    if wanted("alerts") {
        alerts::run(&corpus, &mut embedder)?;
    }
    if wanted("literal") {
        literal::run(&corpus)?;
    }
    Ok(())
}

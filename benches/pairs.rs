//! How often a fix earns `use` on a different problem, and on a true repeat.
//!
//!     cargo bench --bench pairs -- [--misses] [BINARY]
//!
//! `BINARY` is another faildna to measure beside this one.
#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    clippy::panic,
    reason = "it fails by panicking"
)]

#[path = "../tests/support/mod.rs"]
mod support;

use support::{BINARY, pairs};

const HELD_OUT: &str = include_str!("../tests/fixtures/pairs/held-out.txt");

fn main() {
    let (flags, others): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg.starts_with('-'));
    for binary in [BINARY].into_iter().chain(others.iter().map(String::as_str)) {
        println!("{binary}");
        for (half, file) in [("tuning", pairs::TUNING), ("held out", HELD_OUT)] {
            let pairs = pairs::parse(file);
            let answers: Vec<_> = pairs.iter().zip(pairs::earn_use(binary, &pairs)).collect();
            let [different, repeats] = [false, true].map(|is_repeat| {
                let own = || answers.iter().filter(|(pair, _)| pair.is_repeat == is_repeat);
                format!("{} of {}", own().filter(|(_, is_use)| *is_use).count(), own().count())
            });
            println!("  {half:<9} use on different problems: {different}; on repeats: {repeats}");
            if flags.iter().any(|flag| flag == "--misses") {
                for (pair, _) in answers.iter().filter(|(pair, is_use)| pair.is_repeat != *is_use) {
                    println!("    {} | {}", pair.then, pair.now);
                }
            }
        }
    }
}

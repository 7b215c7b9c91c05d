//! Figures, each for the tuning half, the held-out half and both.

use faildna::matching::Comparison;

use crate::memory::Method;

pub const JUDGES: [Method; 2] = [Method::Ours, Method::WithoutModel];
pub const METHODS: [Method; 5] =
    [Method::Ours, Method::WithoutModel, Method::Bm25, Method::Vectors, Method::Hybrid];

/// `--tuning` keeps them out of sight while something is being tuned.
pub fn shows_held_out() -> bool {
    std::env::args().all(|arg| arg != "--tuning")
}

pub fn shows_misses() -> bool {
    std::env::args().any(|arg| arg == "--misses")
}

pub fn heading(title: &str) {
    println!("\n{title:<66}{:>17}{:>17}{:>17}", "tuning", "held out", "all");
}

/// How many cases are true.
pub fn share(what: &str, method: Method, cases: impl IntoIterator<Item = bool>) {
    mean(what, method, cases.into_iter().map(usize::from));
}

/// The sum over the cases, their number, and the mean.
pub fn mean(what: &str, method: Method, cases: impl IntoIterator<Item = usize>) {
    halves(what, method, [false, true].into_iter().cycle().zip(cases));
}

/// Like [`mean`], for cases that say whether they are held out.
pub fn halves(what: &str, method: Method, cases: impl IntoIterator<Item = (bool, usize)>) {
    let cases: Vec<_> = cases.into_iter().collect();
    let cell = |wanted: &[bool]| {
        if wanted.contains(&true) && !shows_held_out() {
            return String::new();
        }
        let half = cases.iter().filter(|(is_held_out, _)| wanted.contains(is_held_out));
        let (sum, count) = (half.clone().map(|(_, value)| value).sum::<usize>(), half.count());
        format!("{sum}/{count} {:.2}", sum as f32 / count.max(1) as f32)
    };
    let name = match method {
        Method::Ours => "faildna",
        Method::WithoutModel => "no model",
        Method::Bm25 => "BM25 only",
        Method::Vectors => "vector only",
        Method::Hybrid => "hybrid",
    };
    let [tuning, held_out, all] = [&[false][..], &[true], &[false, true]].map(cell);
    println!("  {what:<52}{name:<12}{tuning:>17}{held_out:>17}{all:>17}");
}

/// Shows a wrong answer, if asked to and the case is in the tuning half.
pub fn miss(case: usize, method: Method, texts: [&str; 2], comparison: &Comparison) {
    if case.is_multiple_of(2) && method == Method::Ours && shows_misses() {
        let [asked, stored] = texts;
        println!("    {:?}: {asked:.200} | {stored:.200}", comparison.relation);
        println!("        {}", comparison.explain().join("; "));
    }
}

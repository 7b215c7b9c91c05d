//! Sharing work out among the processor's cores.

use std::{
    num::NonZero,
    panic::resume_unwind,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

/// `run` on each item, in order. Each thread has its own `state`, and takes the next item that is free.
pub fn map<I: Sync, S, T: Send>(
    items: &[I],
    state: impl Fn() -> S + Sync,
    run: impl Fn(&I, &S) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = || -> Vec<(usize, T)> {
        let (state, turns) =
            (state(), std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)));
        turns.map_while(|at| Some((at, run(items.get(at)?, &state)))).collect()
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let mut results = thread::scope(|scope| {
        // If no thread can be started, this one does it all.
        let helpers =
            (1..cores.min(items.len())).map(|_| thread::Builder::new().spawn_scoped(scope, work));
        let helpers: Vec<_> = helpers.flatten().collect();
        let mut results = work();
        results.extend(
            helpers
                .into_iter()
                .flat_map(|one| one.join().unwrap_or_else(|panic| resume_unwind(panic))),
        );
        results
    });
    results.sort_unstable_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}

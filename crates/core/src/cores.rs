//! Sharing work out among the processor's cores.

use std::{
    num::NonZero,
    panic::resume_unwind,
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use tokio::runtime::{Handle, RuntimeFlavor};

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
/// The calls of [`compute`] that are under way.
static BUSY: AtomicUsize = AtomicUsize::new(0);

/// Runs `work` without keeping other tasks from their turn: those of this worker move to another.
pub fn aside<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}

/// [`map`] for async code. A thread is not worth starting for a few items, nor while other requests
/// have the cores.
pub fn compute<I: Sync, T: Send>(items: &[I], run: impl Fn(&I) -> T + Sync) -> Vec<T> {
    const FEW: usize = 3;
    if items.is_empty() {
        return Vec::new();
    }
    aside(|| {
        let is_alone = BUSY.fetch_add(1, Ordering::Relaxed) == 0;
        let results = match is_alone && items.len() > FEW {
            true => map(items, || (), |item, ()| run(item)),
            false => items.iter().map(&run).collect(),
        };
        BUSY.fetch_sub(1, Ordering::Relaxed);
        results
    })
}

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
    let mut results = thread::scope(|scope| {
        // If no thread can be started, this one does it all.
        let helpers =
            (1..CORES.min(items.len())).map(|_| thread::Builder::new().spawn_scoped(scope, work));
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

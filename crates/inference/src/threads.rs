//! Keeping a network to one core.

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Left alone, each matrix product is split among all cores. That is the quickest way through one
/// text, but many are done sooner one to a core.
pub struct OneThread(Option<ThreadPool>);

impl Default for OneThread {
    fn default() -> Self {
        Self(ThreadPoolBuilder::new().num_threads(1).build().ok())
    }
}

impl OneThread {
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

//! How long work reports on itself, without knowing the terminal.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Counted in bytes; the others count items.
    Download,
    Read,
    Index,
    Embed,
    Sync,
    Replay,
}

pub trait Progress: Sync {
    fn start(&self, _task: Task, _total: Option<u64>) {}
    fn advance(&self, _amount: u64) {}
    fn finish(&self) {}
}

pub struct Silent;

impl Progress for Silent {}

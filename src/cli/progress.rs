//! Progress bars on stderr. They draw nothing unless it is a terminal.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use faildna::progress::{Progress, Task};
use indicatif::{ProgressBar, ProgressStyle};

#[derive(Default)]
pub struct Bars(Mutex<Option<ProgressBar>>);

impl Bars {
    fn replace(&self, bar: Option<ProgressBar>) {
        let old =
            std::mem::replace(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner), bar);
        old.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Progress for Bars {
    fn start(&self, task: Task, total: Option<u64>) {
        let template = match task {
            Task::Download => "Downloading the embedding model [{bar:20}] {bytes}/{total_bytes}",
            Task::Read => "Reading {spinner} {human_pos} incidents",
            Task::Index => "Indexing [{bar:30}] {human_pos}/{human_len}, {eta} left",
            Task::Embed => "Embedding [{bar:30}] {human_pos}/{human_len}, {eta} left",
            Task::Sync => "Syncing [{bar:30}] {human_pos}/{human_len}",
            Task::Replay => "Replaying [{bar:30}] {human_pos}/{human_len}, {eta} left",
        };
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> ").tick_chars("-\\|/ "));
        }
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        self.replace(Some(bar));
    }

    fn advance(&self, amount: u64) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .for_each(|bar| bar.inc(amount));
    }

    fn finish(&self) {
        self.replace(None);
    }
}

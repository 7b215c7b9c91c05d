//! The whole memory, a page at a time.

use super::App;
use crate::{domain::Incident, error::Result, progress::Progress};

/// By the start. Those without one count as the oldest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    NewestFirst,
    OldestFirst,
}

pub struct Pages<'a> {
    _app: &'a App,
    rest: Vec<Incident>,
}

impl App {
    pub async fn pages(&self, order: Order, progress: &dyn Progress) -> Result<Pages<'_>> {
        let mut rest = self.incidents(progress).await?;
        if order == Order::OldestFirst {
            rest.reverse();
        }
        Ok(Pages { _app: self, rest })
    }
}

impl Pages<'_> {
    /// `None` after the last.
    pub async fn next(&mut self) -> Result<Option<Vec<Incident>>> {
        let page: Vec<_> = self.rest.drain(..self.rest.len().min(256)).collect();
        Ok(Some(page).filter(|page| !page.is_empty()))
    }
}

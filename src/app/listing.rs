//! The incidents that `list` shows.

use jiff::Timestamp;

use super::{App, Order, Pages, is_since};
use crate::{
    domain::{Incident, Status, same_service},
    error::Result,
    progress::{Progress, Silent},
};

#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub service: Option<String>,
    /// Only those still open.
    pub open: bool,
    pub since: Option<Timestamp>,
}

impl Filter {
    fn admits(&self, incident: &Incident) -> bool {
        (!self.open || incident.status == Status::Open)
            && self.since.is_none_or(|since| is_since(incident, since))
            && self.service.as_ref().is_none_or(|service| {
                incident.records().any(|record| same_service(&record.service, service))
            })
    }
}

pub struct Listing<'a> {
    pages: Pages<'a>,
    filter: Filter,
}

impl App {
    /// How many there are, and the pages of them, the newest first.
    pub async fn listing(
        &self,
        filter: Filter,
        progress: &dyn Progress,
    ) -> Result<(usize, Listing<'_>)> {
        let (mut total, mut all) = (0, self.pages(Order::NewestFirst, progress).await?);
        while let Some(page) = all.next().await? {
            total += page.iter().filter(|incident| filter.admits(incident)).count();
        }
        drop(all);
        Ok((total, Listing { pages: self.pages(Order::NewestFirst, &Silent).await?, filter }))
    }
}

impl Listing<'_> {
    /// `None` after the last. A page may be empty.
    pub async fn next(&mut self) -> Result<Option<Vec<Incident>>> {
        let mut page = self.pages.next().await?;
        page.iter_mut().for_each(|page| page.retain(|incident| self.filter.admits(incident)));
        Ok(page)
    }
}

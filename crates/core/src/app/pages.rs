//! The whole memory, a page at a time.

use std::collections::HashMap;

use futures_util::future::BoxFuture;

use super::App;
use crate::{
    cores,
    domain::Incident,
    error::Result,
    progress::Progress,
    sorting::Sorting,
    store::{Filter, Order, Place},
};

/// The first page is small, since someone may be waiting for it alone.
const FIRST_PAGE: u32 = 64;
const FULL_PAGE: u32 = 512;

/// The memory may be read and written between two pages.
pub struct Pages<'a> {
    app: &'a App,
    filter: Filter,
    order: Order,
    last: Option<Place>,
}

impl App {
    pub async fn pages(&self, order: Order, progress: &dyn Progress) -> Result<Pages<'_>> {
        self.store.catch_up(progress).await?;
        Ok(self.pages_of(Filter::default(), order))
    }

    /// How many there are, and the pages of them, the newest first.
    pub async fn listing(
        &self,
        filter: Filter,
        progress: &dyn Progress,
    ) -> Result<(usize, Pages<'_>)> {
        self.store.catch_up(progress).await?;
        Ok((self.store.count_incidents(&filter).await?, self.pages_of(filter, Order::NewestFirst)))
    }

    /// As far as this host's file knows.
    pub(super) fn pages_of(&self, filter: Filter, order: Order) -> Pages<'_> {
        Pages { app: self, filter, order, last: None }
    }
}

impl Pages<'_> {
    /// `None` after the last.
    pub fn next_page(&mut self) -> BoxFuture<'_, Result<Option<Vec<Incident>>>> {
        Box::pin(async move {
            let (store, size) =
                (&self.app.store, if self.last.is_none() { FIRST_PAGE } else { FULL_PAGE });
            let places = store.places(&self.filter, self.order, self.last.as_ref(), size).await?;
            let Some(last) = places.last() else { return Ok(None) };
            self.last = Some(last.clone());
            let log = store.log_of(places.iter().map(|place| place.key.clone())).await?;
            let mut incidents = log.into_incidents();
            let order: HashMap<_, _> = places.iter().map(|place| &place.key).zip(0..).collect();
            incidents.order_by_key(|incident| order.get(&incident.key).copied());
            let secrets = self.app.secrets();
            Ok(Some(cores::compute(&incidents, |incident| secrets.rescrubbed(incident))))
        })
    }
}

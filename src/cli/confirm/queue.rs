//! The attempts that wait for a person, however many there are.

use faildna::{
    app::App,
    domain::{Attempt, Incident, Outcome},
    error::Result,
    store::Order,
};
use serde::{Serialize, de::DeserializeOwned};

use crate::cli::{progress::Bars, spool::Spool};

/// Failures first: a wrong one hides a fix. Those without an outcome come last.
pub struct Queue<T> {
    ranks: [Spool<T>; 3],
    pub attempts: usize,
}

fn rank(attempt: &Attempt) -> usize {
    usize::from(!attempt.outcome.is_failure()) + usize::from(attempt.outcome == Outcome::Unknown)
}

impl<T: Serialize + DeserializeOwned> Queue<T> {
    /// Of `named`, or else of every incident. `keep` makes an item of an incident's attempts of one rank.
    pub async fn unconfirmed(
        app: &App,
        named: Option<&Incident>,
        mut keep: impl FnMut(&Incident, Vec<&Attempt>) -> T,
    ) -> Result<Self> {
        let mut queue = Self { ranks: Default::default(), attempts: 0 };
        if let Some(incident) = named {
            queue.add(incident.clone(), &mut keep)?;
            return Ok(queue);
        }
        let bars = Bars::default();
        let mut pages = app.pages(Order::NewestFirst, &bars).await?;
        while let Some(page) = pages.next_page().await? {
            page.into_iter().try_for_each(|incident| queue.add(incident, &mut keep))?;
        }
        Ok(queue)
    }

    fn add(
        &mut self,
        mut incident: Incident,
        keep: &mut impl FnMut(&Incident, Vec<&Attempt>) -> T,
    ) -> Result<()> {
        (incident.details, incident.extras) = Default::default();
        for (at, spool) in self.ranks.iter_mut().enumerate() {
            let waits = |one: &&Attempt| !one.confirmed && !one.is_unsettled() && rank(one) == at;
            let waiting: Vec<_> = incident.active_attempts().filter(waits).collect();
            if !waiting.is_empty() {
                self.attempts += waiting.len();
                spool.push(&keep(&incident, waiting))?;
            }
        }
        Ok(())
    }

    /// These attempts, in this order.
    pub fn of(items: impl IntoIterator<Item = T>) -> Result<Self> {
        let mut first = Spool::default();
        items.into_iter().try_for_each(|item| first.push(&item))?;
        Ok(Self { attempts: first.count(), ranks: [first, Spool::default(), Spool::default()] })
    }

    pub fn into_items(self) -> impl Iterator<Item = Result<T>> {
        self.ranks.into_iter().flat_map(Spool::into_items)
    }
}

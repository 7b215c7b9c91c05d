//! An outage that two people have put in different words. What failed under either counts.

use jiff::Timestamp;

use super::{
    App, Problem,
    recall::{Inquiry, Recalled},
};
use crate::{
    domain::{Difference, Incident, words},
    error::Result,
};

const MOST_WORDINGS: usize = 3;

impl App {
    /// Adds the incidents that are the same problem under the other wordings of the open one.
    /// Their successes earn only review.
    pub(super) async fn add_other_wordings(
        &self,
        inquiry: &Inquiry,
        at: Timestamp,
        recalled: &mut Recalled,
    ) -> Result<()> {
        let is_live = |record: &&Incident| record.origin.is_none() && !record.superseded;
        let current = recalled.current(inquiry.pinned.as_ref());
        let Some(joined) =
            current.filter(|incident| incident.merged.iter().any(|one| is_live(&one)))
        else {
            return Ok(());
        };
        let (own, key) = (&inquiry.problem, joined.key.clone());
        let mut others: Vec<_> = joined.records().filter(is_live).map(Problem::of).collect();
        others.retain(|other| (&other.symptoms, &other.alert) != (&own.symptoms, &own.alert));
        for other in others.into_iter().take(MOST_WORDINGS) {
            let mut other = self.inquire(Problem { service: own.service.clone(), ..other }).await?;
            other.pinned = Some(key.clone());
            let now = format!("\"{}\"", words::excerpt(&own.symptoms, 38));
            let found = self.search(&other, at, |_| true).await?;
            for mut found in
                found.matches.into_iter().filter(|one| one.is_same() && !one.is_current)
            {
                let is_it = |known: &super::Match| known.incident.key == found.incident.key;
                if !recalled.matches.iter().any(|known| is_it(known) && known.is_same()) {
                    recalled.matches.retain(|known| !is_it(known));
                    let then = format!("\"{}\"", words::excerpt(found.incident.headline(), 38));
                    found.differences.push(Difference {
                        what: String::new(),
                        then,
                        now: now.clone(),
                    });
                    found.is_same_outage = false;
                    recalled.matches.push(found);
                }
            }
        }
        Ok(())
    }
}

//! Which incidents hold secrets. It names incidents, never their words.

use std::hash::{BuildHasher, RandomState};

use super::{App, Finding};
use crate::{
    domain::{Incident, words},
    error::Result,
    progress::Silent,
    store::Order,
};

const MOST_NAMED: usize = 10;

impl App {
    /// After the probes, whose values may be secrets.
    pub(super) async fn diagnose_secrets(&self) -> Result<Finding> {
        // Eight bytes each, because every incident may hold one.
        let (hasher, mut hashes) = (RandomState::new(), Vec::new());
        self.each_key_with_secrets(|key| hashes.push(hasher.hash_one(key))).await?;
        if hashes.is_empty() {
            return Ok(Finding::of("secrets", Ok("none found in the memory".into())));
        }
        hashes.sort_unstable();
        let is_found =
            |record: &Incident| hashes.binary_search(&hasher.hash_one(&record.key)).is_ok();
        let (mut count, mut named) = (0, Vec::new());
        let mut pages = self.pages(Order::NewestFirst, &Silent).await?;
        while let Some(page) = pages.next_page().await? {
            for incident in page.into_iter().filter(|one| one.records().any(is_found)) {
                count += 1;
                named.extend((count <= MOST_NAMED).then_some(incident.id));
            }
        }
        named.extend((count > MOST_NAMED).then(|| "...".to_owned()));
        let message = format!(
            "an earlier version stored what look like secrets, in {} ({})",
            words::count(count, "incident"),
            named.join(", ")
        );
        let fix = "`faildna show ID` has [redacted] in their place; rotate them, then run \
            `faildna doctor --remove-secrets`";
        Ok(Finding::warning("secrets", message, fix))
    }
}

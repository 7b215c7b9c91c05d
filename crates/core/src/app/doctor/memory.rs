//! What the stored incidents say about the config, and what in them waits for a person.

use std::collections::BTreeMap;

use super::{App, Finding};
use crate::{
    domain::{Action, Attempt, Incident, Outcome, words},
    error::Result,
    linking::Catalogue,
    progress::Progress,
    store::Order,
};

const MOST_UNSETTLED: usize = 10;
const MOST_UNLINKED: usize = 5;
/// Linking is slow and names repeat, so this many are gathered before it is done.
const MOST_NAMES: usize = 4096;

/// It does not grow with the memory.
pub(super) struct Survey<'a> {
    catalogue: &'a Catalogue,
    pub incidents: usize,
    unsettled: Vec<Finding>,
    unconfirmed: usize,
    /// A confirmed failure for each wording that may name no action.
    failures: BTreeMap<String, Attempt>,
    /// For each action, the first incident that belies its `treats`.
    belied: Vec<(&'a Action, Option<String>)>,
}

impl App {
    pub(super) async fn survey(&self, progress: &dyn Progress) -> Result<Survey<'_>> {
        let mut survey = Survey::new(&self.config.catalogue);
        let mut pages = self.pages(Order::NewestFirst, progress).await?;
        while let Some(page) = pages.next_page().await? {
            page.iter().for_each(|incident| survey.add(incident));
        }
        Ok(survey)
    }
}

impl<'a> Survey<'a> {
    fn new(catalogue: &'a Catalogue) -> Self {
        let treating = catalogue.actions().iter().filter(|action| !action.treats.is_empty());
        Self {
            catalogue,
            incidents: 0,
            unsettled: Vec::new(),
            unconfirmed: 0,
            failures: BTreeMap::new(),
            belied: treating.map(|action| (action, None)).collect(),
        }
    }

    fn add(&mut self, incident: &Incident) {
        self.incidents += 1;
        for attempt in incident.active_attempts() {
            if attempt.is_unsettled() && self.unsettled.len() < MOST_UNSETTLED {
                self.unsettled.push(unsettled(incident, attempt));
            }
            self.unconfirmed += usize::from(attempt.outcome.is_failure() && !attempt.confirmed);
            if attempt.is_confirmed_failure() {
                self.failures.insert(attempt.action.clone(), attempt.clone());
            }
        }
        if self.failures.len() >= MOST_NAMES {
            self.keep_first_unlinked();
        }
        for (action, first) in self.belied.iter_mut().filter(|(_, first)| first.is_none()) {
            *first = has_cured_another_cause(action, incident).then(|| incident.id.clone());
        }
    }

    fn keep_first_unlinked(&mut self) {
        let all = std::mem::take(&mut self.failures).into_iter();
        let unlinked = all.filter(|(_, attempt)| self.catalogue.named_by(attempt, "").is_empty());
        self.failures = unlinked.take(MOST_UNLINKED).collect();
    }

    pub fn findings(mut self) -> Vec<Finding> {
        self.keep_first_unlinked();
        let mut findings = self.unsettled;
        if self.unconfirmed > 0 {
            let message = format!("{} unconfirmed", words::count(self.unconfirmed, "failure"));
            findings.push(Finding::warning("attempts", message, "run `faildna confirm`"));
        }
        let unlinked: Vec<_> = self.failures.keys().map(|name| words::excerpt(name, 30)).collect();
        if !unlinked.is_empty() {
            let message = format!("failures that name no action: {}", unlinked.join(", "));
            let fix = "if an action was renamed, add the old name to its aliases";
            findings.push(Finding::warning("attempts", message, fix));
        }
        if findings.is_empty() {
            findings.push(Finding::of("attempts", Ok("none is unsettled".to_owned())));
        }
        findings.extend(self.belied.into_iter().filter_map(|(action, id)| {
            let message =
                format!("{} worked in {}, where all that it treats was no", action.name, id?);
            let fix = "add that cause's sign to its treats, or leave treats out";
            Some(Finding::warning("signs", message, fix))
        }));
        findings
    }
}

fn unsettled(incident: &Incident, attempt: &Attempt) -> Finding {
    let (id, action) = (&incident.id, &attempt.action);
    let fix = format!("faildna record --incident {id} --action {action} --outcome OUTCOME");
    Finding::warning("attempts", format!("{action} in {id} is unsettled"), fix)
}

/// Such an action is held back on the very cause that it has cured.
fn has_cured_another_cause(action: &Action, incident: &Incident) -> bool {
    incident.active_attempts().any(|attempt| {
        let signs = incident.signs_of(attempt);
        (attempt.outcome, attempt.confirmed, &attempt.action)
            == (Outcome::Success, true, &action.name)
            && action.treats.iter().all(|name| signs.get(name) == Some(&false))
    })
}
